/* A state's life, and the entries of its stores. */
#include "state/state.h"

#include "state/letter_case.h"

enum { MOST_UNSET_CAPTURES = 1024 };

tx_state *tx_state_make(const tx_allocator *allocator, const tx_services *services)
{
    tx_state *state = tx_alloc_zeroed(allocator, sizeof *state);
    if (!state)
        return NULL;
    atomic_init(&state->locks, 0);
    state->allocator = *allocator;
    state->services = *services;
    state->services.reserved = &state->allocator; /* the engine's may go first */
    return state;
}

void tx_state_lock(tx_state *state)
{
    if (state)
        atomic_fetch_add_explicit(&state->locks, 1, memory_order_relaxed);
}

void tx_state_unlock(tx_state *state)
{
    if (state)
        atomic_fetch_sub_explicit(&state->locks, 1, memory_order_relaxed);
}

tx_status tx_check_changeable(const tx_state *state, tx_error *error)
{
    if (!state) {
        tx_set_error(error, TX_ERROR_USAGE, "there is no state to change");
        return TX_ERROR_USAGE;
    }
    if (!tx_state_is_locked(state))
        return TX_OK;
    tx_set_error(error, TX_ERROR_BUSY, "the state cannot change while it is being read");
    return TX_ERROR_BUSY;
}

/* ---- Finding ---- */

/* Letter case depends on a state's services, so a store that ignores it hashes for itself. */
uint32_t tx_name_hash(tx_store store, tx_str name)
{
    return store == TX_ENV ? 0 : tx_hash(name);
}

static tx_str name_of(const tx_entry *entry)
{
    return (tx_str){entry->name, entry->name_length};
}

TX_NOINLINE static tx_entry *find_ignoring_case(const tx_state *state, tx_str name)
{
    uint32_t hash = tx_hash_ignoring_case(&state->services, name);
    tx_registered *node = tx_registry_chain(&state->stores[TX_ENV], hash);
    while (node && (node->hash != hash ||
                    !tx_equal_ignoring_case(&state->services, name_of((tx_entry *)node), name)))
        node = node->chain;
    return (tx_entry *)node;
}

/* A loop, and no call, keeps the look-up from having to save registers. */
static inline bool has_name(const tx_entry *entry, tx_str name)
{
    if (entry->name_length != name.length)
        return false;
    for (size_t i = 0; i < name.length; i++)
        if (entry->name[i] != name.data[i])
            return false;
    return true;
}

static TX_INLINE tx_entry *find(const tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    if (store == TX_ENV)
        return find_ignoring_case(state, name);
    tx_registered *node = tx_registry_chain(&state->stores[store], hash);
    while (node && (node->hash != hash || !has_name((tx_entry *)node, name)))
        node = node->chain;
    return (tx_entry *)node;
}

tx_entry *tx_find_entry(const tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    return find(state, store, name, hash);
}

const tx_value *tx_state_value(const tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    const tx_entry *entry = state ? find(state, store, name, hash) : NULL;
    return entry && entry->is_set ? &entry->value : NULL;
}

const tx_collection *tx_state_collection(const tx_state *state, tx_store store, tx_str name,
                                         uint32_t hash)
{
    const tx_entry *entry = state ? find(state, store, name, hash) : NULL;
    return entry && entry->is_set ? &entry->collection.view : NULL;
}

bool tx_state_has_odd_captures(const tx_state *state)
{
    return state && state->odd_captures > 0;
}

/* ---- Adding and removing ---- */

static void free_entry(tx_state *state, tx_store store, tx_entry *entry)
{
    if (tx_holds_collections(store))
        tx_release_collection(&state->allocator, &entry->collection);
    else
        tx_release_text(&state->allocator, &entry->value);
    tx_free(&state->allocator, entry, sizeof *entry + entry->name_length + 1);
}

static tx_entry *add_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    tx_entry *entry = tx_alloc_zeroed(&state->allocator, sizeof *entry + name.length + 1);
    if (!entry)
        return NULL;
    memcpy(entry->name, name.data, name.length);
    entry->name_length = (uint32_t)name.length;
    entry->node.hash = store == TX_ENV ? tx_hash_ignoring_case(&state->services, name) : hash;
    entry->slot = -1;
    entry->is_odd = store == TX_CAPTURES && strpbrk(entry->name, ":[.") != NULL;
    if (tx_holds_collections(store))
        entry->collection.view.index.services = &state->services;
    else
        entry->value = (tx_value)TX_NO_STORED_TEXT;
    if (tx_registry_hash(&state->stores[store], &state->allocator, &entry->node))
        return entry;
    free_entry(state, store, entry);
    return NULL;
}

tx_entry *tx_open_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash,
                        tx_error *error)
{
    tx_entry *entry = tx_find_entry(state, store, name, hash);
    if (entry)
        return entry;
    if (name.length > TX_LONGEST_STORED_TEXT)
        tx_fail_too_long(error);
    else if (tx_check_utf8(name, "the name", error) &&
             !(entry = add_entry(state, store, name, hash)))
        tx_fail_memory(error);
    return entry;
}

void tx_unset_entry(tx_state *state, tx_store store, tx_entry *entry)
{
    if (entry->is_set) {
        entry->is_set = false;
        tx_registry_unlist(&state->stores[store], &entry->node);
        state->set_captures -= store == TX_CAPTURES;
        state->odd_captures -= entry->is_odd;
    }
    if (store != TX_CAPTURES) {
        tx_registry_unhash(&state->stores[store], &entry->node);
        free_entry(state, store, entry);
    }
}

static void free_unset_captures(tx_state *state, bool even_with_slots)
{
    tx_registry *captures = &state->stores[TX_CAPTURES];
    for (size_t i = 0; i < captures->bucket_count; i++) {
        for (tx_registered *node = captures->buckets[i], *chain; node; node = chain) {
            tx_entry *entry = (tx_entry *)node;
            chain = node->chain;
            if (!entry->is_set && (even_with_slots || entry->slot < 0)) {
                tx_registry_unhash(captures, node);
                free_entry(state, TX_CAPTURES, entry);
            }
        }
    }
}

void tx_sweep_captures(tx_state *state)
{
    size_t in_use = state->set_captures + state->slot_count;
    if (state->stores[TX_CAPTURES].hashed_count > 2 * in_use + MOST_UNSET_CAPTURES)
        free_unset_captures(state, false);
}

static void unset_store(tx_state *state, tx_store store)
{
    while (state->stores[store].last)
        tx_unset_entry(state, store, (tx_entry *)state->stores[store].last);
}

tx_status tx_unset_all(tx_state *state, tx_store store)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status != TX_OK || (unsigned)store >= TX_STORE_COUNT)
        return status != TX_OK ? status : TX_ERROR_USAGE;
    unset_store(state, store);
    tx_sweep_captures(state);
    return TX_OK;
}

tx_status tx_state_clear(tx_state *state)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status != TX_OK)
        return status;
    for (int store = 0; store < TX_STORE_COUNT; store++)
        unset_store(state, (tx_store)store);
    tx_sweep_captures(state);
    tx_free_entities(state);
    state->player = 0;
    state->party_count = 0;
    return TX_OK;
}

void tx_state_free(tx_state *state)
{
    if (!state)
        return;
    tx_allocator allocator = state->allocator;
    for (int store = 0; store < TX_STORE_COUNT; store++)
        unset_store(state, (tx_store)store);
    free_unset_captures(state, true);
    for (int store = 0; store < TX_STORE_COUNT; store++)
        tx_registry_free(&state->stores[store], &allocator);
    tx_free_entities(state);
    tx_free(&allocator, state->slots, state->slot_capacity * sizeof(tx_entry *));
    tx_free(&allocator, state, sizeof *state);
}
