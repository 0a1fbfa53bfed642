/* An entity: a player, an NPC or an object. It lies in a state, or a host filled it for one run. */
#ifndef TX_STATE_ENTITY_H
#define TX_STATE_ENTITY_H

#include <math.h>

#include "base/arena.h"
#include "state/properties.h"
#include "state/state.h"

/* Keeps an entity's timers up to date only when it is looked at, so that moving the clock of a
 * fight costs nothing. tx_entity_find() and tx_entity_next() refresh the entity that they give. */
typedef struct tx_tracker {
    void (*refresh)(struct tx_tracker *tracker);
    void (*release)(struct tx_tracker *tracker); /* before its entity is freed */
} tx_tracker;

struct tx_entity {
    tx_registered node;
    double numbers[TX_P_COUNT]; /* by property; that of PluginSource is the number of its word */
    int64_t address;            /* in full, which a double cannot hold */
    tx_value name, world_name;  /* stored texts */
    tx_effect *effects;
    size_t effect_count, effect_capacity;

    tx_tracker *tracker; /* may be NULL */
    tx_allocator allocator;
    const tx_state *state;  /* NULL if a host fills it */
    bool ran_out_of_memory; /* which fails the run even if that host does not look */
};

extern const tx_entity tx_missing_entity;

static inline uint32_t tx_entity_id(const tx_entity *entity)
{
    return (uint32_t)entity->numbers[TX_P_ID];
}

static inline tx_entity *tx_refreshed(tx_entity *entity)
{
    if (entity && entity->tracker)
        entity->tracker->refresh(entity->tracker);
    return entity;
}

/* tx_entity_next() for a look-up, which goes on to the state's bases if it has no entities. */
static inline const tx_entity *tx_entity_after(const tx_state *state, const tx_entity *entity)
{
    return entity ? tx_refreshed((tx_entity *)entity->node.next)
                  : tx_entity_next(tx_state_with_entities(state), NULL);
}

/* Rounds a coordinate to the four decimals that it prints with. False from 1000 up, where a float
 * no longer holds them all, so that printing changes it further. */
static inline bool tx_round_coordinate(double *coordinate)
{
    *coordinate = rint(*coordinate * 1e4) / 1e4 + 0.0;
    return fabs(*coordinate) < 1000;
}

/* tx_entity_find() without the refresh. */
tx_entity *tx_entity_as_stored(const tx_state *state, uint32_t id);

/* An entity for a host to fill, which lasts as long as the arena. NULL when out of memory. */
tx_entity *tx_blank_entity(tx_arena *arena);

/* Makes such an entity blank again, and keeps its buffers. */
void tx_wipe_entity(tx_entity *entity);

#endif
