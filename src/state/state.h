/* The inside of a state, for the files of this folder. */
#ifndef TX_STATE_STATE_H
#define TX_STATE_STATE_H

#include <stdatomic.h>

#include "base/map.h"
#include "state/lookup.h"
#include "state/stored_text.h"

/* A name in a store. It is listed while it is set. A capture that is unset stays hashed, with its
 * buffer, since the next log line will most likely set it again. */
typedef struct tx_entry {
    tx_registered node;
    uint32_t name_length;
    int slot; /* of a capture, or -1 */
    bool is_set;
    bool is_shadowing; /* see tx_has_shadowing_captures() */
    union {
        tx_value value;
        tx_stored_collection collection;
    };
    char name[];
} tx_entry;

struct tx_state {
    atomic_uint locks;
    tx_state *base;
    tx_entry **slots;
    size_t slot_count, slot_capacity;
    size_t set_captures, shadowing_captures;
    tx_allocator allocator;
    tx_registry stores[TX_STORE_COUNT];

    tx_allocator
        variable_allocator; /* the same, but it counts the bytes and enforces their limit */
    size_t variable_bytes, most_bytes, most_items;
    bool refused_bytes; /* the latest allocation failed for that limit */

    double times[TX_TIME_FIRED + 1];
    tx_cursor cursor;

    tx_registry entities;
    uint32_t player;
    uint32_t party[TX_PARTY_SIZE];
    size_t party_count;

    tx_services services;
};

static inline bool tx_state_is_locked(const tx_state *state)
{
    return atomic_load_explicit(&state->locks, memory_order_relaxed) != 0;
}

static inline const tx_allocator *tx_allocator_of(const tx_state *state, tx_store store)
{
    return store >= TX_SCALARS ? &state->variable_allocator : &state->allocator;
}

/* Says why a state may not be changed now, or gives TX_OK. */
tx_status tx_check_changeable(const tx_state *state, tx_error *error);

/* The name's entry, set or not; NULL if it has none. */
tx_entry *tx_find_entry(const tx_state *state, tx_store store, tx_str name, uint32_t hash);

/* The same, but adds one that is not set yet. NULL on failure. */
tx_entry *tx_open_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash,
                        tx_error *error);

static inline void tx_mark_set(tx_state *state, tx_store store, tx_entry *entry)
{
    if (entry->is_set)
        return;
    entry->is_set = true;
    tx_registry_list(&state->stores[store], &entry->node);
    state->set_captures += store == TX_CAPTURES;
    state->shadowing_captures += entry->is_shadowing;
}

/* Any entry but a capture's is freed. */
void tx_unset_entry(tx_state *state, tx_store store, tx_entry *entry);

/* Frees the unset captures that have no slot, once there are many. */
void tx_sweep_captures(tx_state *state);

void tx_free_entities(tx_state *state);

#endif
