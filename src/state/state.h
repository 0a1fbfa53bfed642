/* The inside of a state, and the look-ups that must be inline to be fast. */
#ifndef TX_STATE_STATE_H
#define TX_STATE_STATE_H

#include <stdatomic.h>

#include "base/map.h"
#include "state/collection.h"
#include "state/stored_text.h"

/* A name in a store. It is listed while it is set. A capture that is unset stays hashed, with its
 * buffer, since the next log line will most likely set it again. */
typedef struct tx_store_entry {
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
} tx_store_entry;

/* The item that a running action has reached; see tx_set_cursor(). */
typedef struct tx_cursor {
    bool is_set;
    tx_store store;
    tx_value name; /* a stored text */
    size_t column, row;
} tx_cursor;

struct tx_state {
    atomic_uint locks;
    tx_state *base;
    tx_store_entry **slots;
    size_t slot_count, slot_capacity;
    size_t set_captures, shadowing_captures;
    tx_allocator allocator;
    tx_registry stores[TX_STORE_COUNT];

    /* It passes requests on to `allocator`, counts the bytes and enforces their limit. */
    tx_allocator variable_allocator;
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

/* ---- Look-ups ----
 *
 * They neither change the state nor allocate, and go on to its bases for what it lacks. The state
 * may be NULL. Those that every placeholder makes are inline. */

/* The hash that a store files a name under, so that a program can work it out once. Letter case
 * depends on a state's services, so the env store, which ignores it, hashes for itself. */
static inline uint32_t tx_name_hash(tx_store store, tx_str name)
{
    return store == TX_ENV ? 0 : store == TX_SPECIALS ? tx_hash_special(name) : tx_hash(name);
}

/* Whether a name has only one spelling in that store. */
static inline bool tx_matches_exactly(tx_store store)
{
    return store != TX_ENV && store != TX_SPECIALS;
}

/* Whether the entry has that name. It compares in loops of its own, since a call to memcmp would
 * make every inlined look-up save its registers. */
static inline bool tx_has_name(const tx_store_entry *entry, tx_str name)
{
    if (entry->name_length != name.length)
        return false;
    size_t left = name.length;
    for (; left >= 4; left -= 4)
        if (memcmp(entry->name + left - 4, name.data + left - 4, 4) != 0)
            return false;
    for (; left > 0; left--)
        if (entry->name[left - 1] != name.data[left - 1])
            return false;
    return true;
}

/* Each gives the name's entry in this very state, set or not, or NULL if it has none. */
tx_store_entry *tx_find_loosely(const tx_state *state, tx_store store, tx_str name, uint32_t hash);

static TX_INLINE tx_store_entry *tx_find_entry(const tx_state *state, tx_store store, tx_str name,
                                               uint32_t hash)
{
    if (!TX_LIKELY(tx_matches_exactly(store)))
        return state->stores[store].first ? tx_find_loosely(state, store, name, hash) : NULL;
    tx_registered *node = tx_registry_chain(&state->stores[store], hash);
    while (node && (node->hash != hash || !tx_has_name((tx_store_entry *)node, name)))
        node = node->chain;
    return (tx_store_entry *)node;
}

/* These three give NULL if the name is not set. Captures are TX_IS_GAME_TEXT. */
static TX_INLINE const tx_store_entry *tx_state_entry(const tx_state *state, tx_store store,
                                                      tx_str name, uint32_t hash)
{
    for (; state; state = state->base) {
        const tx_store_entry *entry = tx_find_entry(state, store, name, hash);
        if (TX_LIKELY(entry && entry->is_set))
            return entry;
    }
    return NULL;
}

static TX_INLINE const tx_value *tx_state_value(const tx_state *state, tx_store store, tx_str name,
                                                uint32_t hash)
{
    const tx_store_entry *entry = tx_state_entry(state, store, name, hash);
    return entry ? &entry->value : NULL;
}

static inline const tx_collection *tx_state_collection(const tx_state *state, tx_store store,
                                                       tx_str name, uint32_t hash)
{
    const tx_store_entry *entry = tx_state_entry(state, store, name, hash);
    return entry ? &entry->collection.view : NULL;
}

/* Whether a capture's name holds ':', '[' or '.'. Captures are looked up first, so one named "v:x"
 * shadows the variable, and no compiled step can be trusted. */
static inline bool tx_has_shadowing_captures(const tx_state *state)
{
    while (state && state->shadowing_captures == 0)
        state = state->base;
    return state != NULL;
}

/* That time in the state or in its nearest base that has it; NaN if none has. */
double tx_state_time(const tx_state *state, tx_time which);

/* The cursor of the state or of its nearest base that has one; NULL if none has. */
const tx_cursor *tx_state_cursor(const tx_state *state);

/* The nearest state that has entities, a player, or a party order; NULL if none has. */
const tx_state *tx_state_with_entities(const tx_state *state);
const tx_state *tx_state_with_player(const tx_state *state);
const tx_state *tx_state_with_party(const tx_state *state);

/* ---- Changes ---- */

/* Between these two, every change to the state or its bases is refused. They nest, and are safe
 * across threads. */
void tx_state_lock(tx_state *state);
void tx_state_unlock(tx_state *state);

typedef struct tx_capture_name {
    tx_str text;
    uint32_t hash;
    size_t group; /* the number of the regex group that it stands for */
} tx_capture_name;

/* Makes the groups of a match in valid UTF-8 the only captures, or fails and changes nothing. */
bool tx_replace_captures(tx_state *state, const tx_capture_name *names, size_t count,
                         tx_str subject, const tx_group *groups, tx_error *error);

/* services has every default filled in. Both are copied. */
tx_state *tx_state_make(const tx_allocator *allocator, const tx_services *services);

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

/* Adds an entry that is not set yet, for a name that has none. NULL on failure. */
tx_store_entry *tx_add_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash,
                             tx_error *error);

/* Finds the name's entry, or adds it. */
static inline tx_store_entry *tx_open_entry(tx_state *state, tx_store store, tx_str name,
                                            uint32_t hash, tx_error *error)
{
    tx_store_entry *entry = tx_find_entry(state, store, name, hash);
    return entry ? entry : tx_add_entry(state, store, name, hash, error);
}

static inline void tx_mark_set(tx_state *state, tx_store store, tx_store_entry *entry)
{
    if (entry->is_set)
        return;
    entry->is_set = true;
    tx_registry_list(&state->stores[store], &entry->node);
    state->set_captures += store == TX_CAPTURES;
    state->shadowing_captures += entry->is_shadowing;
}

/* Unsets a name and frees its entry, except that a capture's is kept for the next log line. */
void tx_unset_entry(tx_state *state, tx_store store, tx_store_entry *entry);

/* Frees the unset captures that have no slot, once there are many. */
void tx_sweep_captures(tx_state *state);

void tx_free_entities(tx_state *state);

#endif
