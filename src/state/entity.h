/* An entity: a player, an NPC or an object. It lies in a state, or a host filled it for one run. */
#ifndef TX_STATE_ENTITY_H
#define TX_STATE_ENTITY_H

#include <math.h>

#include "base/arena.h"
#include "state/state.h"

/* How a property is checked and printed. */
typedef enum tx_property_form {
    TX_FORM_TEXT,
    TX_FORM_SOURCE, /* text to the host, but one of a few words */
    TX_FORM_ID,
    TX_FORM_REAL,
    TX_FORM_COORDINATE, /* a real that prints with at most 4 decimals */
    TX_FORM_INTEGER,
    TX_FORM_ADDRESS, /* an integer of 64 bits */
    TX_FORM_FLAG
} tx_property_form;

/* The stored properties. Their numbers, their checks and their rows in the table of members all
 * come from this list. A row has a key, a name, aliases, a form, the result of the reference's
 * example, and the help. */
#define TX_PROPERTIES(X) \
    X(NAME, "Name", "", TEXT, "Alpha Tank", "The name.") \
    X(ID, "ID", "", ID, "10FF0001", "The entity's ID, in hex.") \
    X(OWNER_ID, "OwnerID", "", ID, "0", "The ID of a pet's owner, in hex.") \
    X(TARGET_ID, "TargetID", "", ID, "40000001", "The ID of its target, in hex.") \
    X(CAST_TARGET_ID, "CastTargetID", "", ID, "40000001", \
      "The ID that its cast aims at, in hex; 0 unless it is casting.") \
    X(POS_X, "X", " PosX", COORDINATE, "103.5", "How far east it is.") \
    X(POS_Y, "Y", " PosY", COORDINATE, "91.25", "How far south it is.") \
    X(POS_Z, "Z", " PosZ", COORDINATE, "0", "How high it is.") \
    X(HEADING, "Heading", " H", COORDINATE, "1.5708", "Where it faces, in radians. South is 0.") \
    X(CAST_X, "CastX", " CastPosX", COORDINATE, "100", "The x that its cast aims at.") \
    X(CAST_Y, "CastY", " CastPosY", COORDINATE, "100", "The y that its cast aims at.") \
    X(CAST_Z, "CastZ", " CastPosZ", COORDINATE, "0", "The z that its cast aims at.") \
    X(RADIUS, "Radius", "", REAL, "0.5", "The radius of its hit box.") \
    X(CAST_TIME, "CastTime", "", REAL, "0.5", "Seconds since its cast began.") \
    X(MAX_CAST_TIME, "MaxCastTime", "", REAL, "1.5", "Seconds that its cast takes.") \
    X(CURRENT_HP, "CurrentHP", " HP", INTEGER, "75000", "Its HP.") \
    X(CURRENT_MP, "CurrentMP", " MP", INTEGER, "8000", "Its MP.") \
    X(CURRENT_CP, "CurrentCP", " CP", INTEGER, "0", "Its crafting points.") \
    X(CURRENT_GP, "CurrentGP", " GP", INTEGER, "0", "Its gathering points.") \
    X(MAX_HP, "MaxHP", "", INTEGER, "120000", "Its HP when full.") \
    X(MAX_MP, "MaxMP", "", INTEGER, "10000", "Its MP when full.") \
    X(MAX_CP, "MaxCP", "", INTEGER, "0", "Its crafting points when full.") \
    X(MAX_GP, "MaxGP", "", INTEGER, "0", "Its gathering points when full.") \
    X(ADDRESS, "Address", "", ADDRESS, "4096", "Where it lies in the game's memory.") \
    X(BNPC_ID, "BNpcID", "", INTEGER, "0", "The kind of NPC that it is.") \
    X(BNPC_NAME_ID, "BNpcNameID", "", INTEGER, "0", \
      "The number of an NPC's name, the same in every language.") \
    X(TYPE, "Type", "", INTEGER, "1", "1 for a player, 2 for a battle NPC, and so on.") \
    X(LEVEL, "Level", "", INTEGER, "100", "Its level.") \
    X(DISTANCE, "Distance", " EffectiveDistance", INTEGER, "0", \
      "The game's own range from the player, not one computed from coordinates.") \
    X(OBJECT_STATUS, "ObjectStatus", "", INTEGER, "0", "The game's status flags for the object.") \
    X(MODEL_STATUS, "ModelStatus", "", INTEGER, "0", \
      "The game's flags for its model; 0 when it is drawn.") \
    X(MONSTER_TYPE, "MonsterType", "", INTEGER, "0", "The game's class of monster.") \
    X(TRANSFORMATION_ID, "TransformationID", "", INTEGER, "0", "The form that it has taken.") \
    X(WEAPON_ID, "WeaponID", "", INTEGER, "0", "The state of its weapon's model.") \
    X(CAST_TYPE, "CastType", "", INTEGER, "1", "The kind of action that it casts.") \
    X(CAST_ID, "CastID", "", INTEGER, "7384", "The action that it casts, in decimal.") \
    X(CURRENT_WORLD_ID, "CurrentWorldID", "", INTEGER, "73", "The world that it is on.") \
    X(WORLD_ID, "WorldID", " HomeWorldID", INTEGER, "73", "Its home world.") \
    X(IS_TARGETABLE, "IsTargetable", "", FLAG, "1", "Whether it can be targeted.") \
    X(IS_ENEMY, "IsEnemy", "", FLAG, "0", "Whether it is an enemy.") \
    X(IS_AGGRESSIVE, "IsAggressive", "", FLAG, "0", "Whether it attacks on sight.") \
    X(IS_FRIEND, "IsFriend", "", FLAG, "0", "Whether it is on the friend list.") \
    X(IS_CASTING, "IsCasting", "", FLAG, "1", "Whether it is casting.") \
    X(IN_COMBAT, "InCombat", "", FLAG, "1", "Whether it is in combat.") \
    X(IN_PARTY, "InParty", "", FLAG, "1", "Whether it is in the party.") \
    X(IN_ALLIANCE, "InAlliance", "", FLAG, "0", "Whether it is in the alliance.") \
    X(JOB_ID, "JobID", "", INTEGER, "19", "The number of its job; -1 for none.") \
    X(MARKER_ID, "MarkerID", "", INTEGER, "0", \
      "The number of the marker over its head; -1 for none.") \
    X(WORLD_NAME, "WorldName", "", TEXT, "Adamantoise", \
      "The name of a player's or retainer's home world.") \
    X(PLUGIN_SOURCE, "PluginSource", "", SOURCE, "None", \
      "Where the data came from: None, XivPlugin or OverlayPlugin.")

#define TX_AS_PROPERTY_KEY(key, name, aliases, form, result, help) TX_P_##key,
typedef enum tx_property_key { TX_PROPERTIES(TX_AS_PROPERTY_KEY) TX_P_COUNT } tx_property_key;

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
