/* A state's life, the entries of its stores, and the quick ways to set captures. */
#include "state/state.h"

#include <limits.h>
#include <math.h>

#include "base/arena.h"
#include "state/letter_case.h"

enum { MOST_UNSET_CAPTURES = 1024 };

static void *allocate_variable(void *user, void *block, size_t old_size, size_t new_size)
{
    tx_state *state = user;
    size_t others = state->variable_bytes - old_size;
    state->refused_bytes = new_size > old_size && others + new_size > state->most_bytes;
    if (state->refused_bytes)
        return NULL;
    block = state->allocator.allocate(state->allocator.user, block, old_size, new_size);
    if (block || new_size == 0)
        state->variable_bytes = others + new_size;
    return block;
}

tx_state *tx_state_make(const tx_allocator *allocator, const tx_services *services)
{
    tx_state *state = tx_alloc_zeroed(allocator, sizeof *state);
    if (!state)
        return NULL;
    atomic_init(&state->locks, 0);
    state->allocator = *allocator;
    state->services = *services;
    state->variable_allocator = (tx_allocator){allocate_variable, state};
    state->most_bytes = SIZE_MAX;
    state->most_items = TX_MOST_ITEMS;
    state->times[TX_TIME_NOW] = state->times[TX_TIME_FIRED] = NAN;
    state->cursor.name = (tx_value)TX_NO_STORED_TEXT;
    return state;
}

void tx_state_lock(tx_state *state)
{
    for (; state; state = state->base)
        atomic_fetch_add_explicit(&state->locks, 1, memory_order_relaxed);
}

void tx_state_unlock(tx_state *state)
{
    for (; state; state = state->base)
        atomic_fetch_sub_explicit(&state->locks, 1, memory_order_relaxed);
}

tx_status tx_check_changeable(const tx_state *state, tx_error *error)
{
    if (!state)
        return tx_fail_status(error, TX_ERROR_USAGE, "there is no state to change");
    if (!tx_state_is_locked(state))
        return TX_OK;
    return tx_fail_status(error, TX_ERROR_BUSY, "the state cannot change while it is being read");
}

tx_status tx_state_set_base(tx_state *state, tx_state *base)
{
    for (const tx_state *below = base; below; below = below->base)
        if (below == state)
            return TX_ERROR_USAGE;
    tx_status status = tx_check_changeable(state, NULL);
    if (status == TX_OK)
        state->base = base;
    return status;
}

tx_state *tx_state_base(const tx_state *state)
{
    return state ? state->base : NULL;
}

tx_status tx_state_set_limits(tx_state *state, size_t items, size_t bytes)
{
    tx_status status = items > TX_MOST_ITEMS ? TX_ERROR_USAGE : tx_check_changeable(state, NULL);
    if (status == TX_OK) {
        state->most_items = items;
        state->most_bytes = bytes;
    }
    return status;
}

tx_status tx_set_time(tx_state *state, tx_time which, double milliseconds)
{
    bool is_wrong = (unsigned)which > TX_TIME_FIRED || fabs(milliseconds) >= 1e15;
    tx_status status = is_wrong ? TX_ERROR_USAGE : tx_check_changeable(state, NULL);
    if (status == TX_OK)
        state->times[which] = milliseconds;
    return status;
}

/* ---- Finding ---- */

tx_store_entry *tx_find_loosely(const tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    hash = store == TX_ENV ? tx_hash_ignoring_case(&state->services, name) : hash;
    tx_registered *node = tx_registry_chain(&state->stores[store], hash);
    for (; node; node = node->chain) {
        tx_store_entry *entry = (tx_store_entry *)node;
        tx_str own = {entry->name, entry->name_length};
        if (node->hash == hash &&
            (tx_has_name(entry, name) ||
             (store == TX_ENV ? tx_equal_ignoring_case(&state->services, own, name)
                              : tx_same_special(own, name))))
            return entry;
    }
    return NULL;
}

double tx_state_time(const tx_state *state, tx_time which)
{
    while (state && isnan(state->times[which]))
        state = state->base;
    return state ? state->times[which] : NAN;
}

const tx_cursor *tx_state_cursor(const tx_state *state)
{
    while (state && !state->cursor.is_set)
        state = state->base;
    return state ? &state->cursor : NULL;
}

/* ---- Adding and removing ---- */

static void free_entry(tx_state *state, tx_store store, tx_store_entry *entry)
{
    const tx_allocator *allocator = tx_allocator_of(state, store);
    if (tx_holds_collections(store))
        tx_release_collection(allocator, &entry->collection);
    else
        tx_release_text(allocator, &entry->value);
    tx_free(allocator, entry, sizeof *entry + entry->name_length + 1);
}

static tx_store_entry *new_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash)
{
    tx_store_entry *entry =
        tx_alloc_zeroed(tx_allocator_of(state, store), sizeof *entry + name.length + 1);
    if (!entry)
        return NULL;
    memcpy(entry->name, name.data, name.length);
    entry->name_length = (uint32_t)name.length;
    entry->node.hash = store == TX_ENV ? tx_hash_ignoring_case(&state->services, name) : hash;
    entry->slot = -1;
    entry->is_shadowing = store == TX_CAPTURES && strpbrk(entry->name, ":[.") != NULL;
    if (tx_holds_collections(store))
        entry->collection.view.index.services = &state->services;
    else
        entry->value = (tx_value)TX_NO_STORED_TEXT;
    if (tx_registry_hash(&state->stores[store], &state->allocator, &entry->node))
        return entry;
    free_entry(state, store, entry);
    return NULL;
}

tx_store_entry *tx_add_entry(tx_state *state, tx_store store, tx_str name, uint32_t hash,
                             tx_error *error)
{
    tx_store_entry *entry = NULL;
    if (name.length > TX_LONGEST_STORED_TEXT)
        tx_fail_too_long(error);
    else if (tx_check_utf8(name, "the name", error) &&
             !(entry = new_entry(state, store, name, hash)))
        tx_fail_memory(error);
    return entry;
}

void tx_unset_entry(tx_state *state, tx_store store, tx_store_entry *entry)
{
    if (entry->is_set) {
        entry->is_set = false;
        tx_registry_unlist(&state->stores[store], &entry->node);
        state->set_captures -= store == TX_CAPTURES;
        state->shadowing_captures -= entry->is_shadowing;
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
            tx_store_entry *entry = (tx_store_entry *)node;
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
        tx_unset_entry(state, store, (tx_store_entry *)state->stores[store].last);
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

static void clear(tx_state *state)
{
    for (int store = 0; store < TX_STORE_COUNT; store++)
        unset_store(state, (tx_store)store);
    tx_sweep_captures(state);
    tx_free_entities(state);
    state->player = 0;
    state->party_count = 0;
    state->times[TX_TIME_NOW] = state->times[TX_TIME_FIRED] = NAN;
    state->cursor.is_set = false;
}

tx_status tx_state_clear(tx_state *state)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status == TX_OK)
        clear(state);
    return status;
}

void tx_state_free(tx_state *state)
{
    if (!state)
        return;
    tx_allocator allocator = state->allocator;
    clear(state);
    free_unset_captures(state, true);
    for (int store = 0; store < TX_STORE_COUNT; store++)
        tx_registry_free(&state->stores[store], &allocator);
    tx_release_text(&allocator, &state->cursor.name);
    tx_free(&allocator, state->slots, state->slot_capacity * sizeof(tx_store_entry *));
    tx_free(&allocator, state, sizeof *state);
}

/* ---- Captures, which change with every log line ---- */

int tx_capture_slot(tx_state *state, const char *name, tx_error *error)
{
    if (tx_check_changeable(state, error) != TX_OK)
        return -1;
    if (!name)
        return tx_fail(error, TX_ERROR_USAGE, "the name is NULL"), -1;
    tx_str text = tx_str_of(name);
    tx_store_entry *entry =
        tx_open_entry(state, TX_CAPTURES, text, tx_name_hash(TX_CAPTURES, text), error);
    if (!entry)
        return -1;
    if (entry->slot >= 0)
        return entry->slot;
    if (state->slot_count == INT_MAX ||
        !TX_PUSH(&state->allocator, state->slots, state->slot_count, state->slot_capacity, entry))
        return tx_fail_memory(error), -1;
    entry->slot = (int)state->slot_count - 1;
    return entry->slot;
}

TX_COLD static tx_status refuse_slot(const tx_state *state, int slot, tx_error *error)
{
    tx_status status = tx_check_changeable(state, error);
    if (status != TX_OK)
        return status;
    return tx_fail_status(error, TX_ERROR_USAGE, "%d is not a capture slot of this state", slot);
}

tx_status tx_set_capture(tx_state *state, int slot, const char *text, size_t length,
                         tx_error *error)
{
    if (!state || tx_state_is_locked(state) || (size_t)slot >= state->slot_count)
        return refuse_slot(state, slot, error);
    tx_store_entry *entry = state->slots[slot];
    tx_value value;
    if (!tx_accept_text(text, length, &value, error))
        return tx_why_refused(text, length);
    value.traits |= TX_IS_GAME_TEXT;
    if (!tx_store_text(&state->allocator, &entry->value, &value, error))
        return TX_ERROR_MEMORY;
    tx_mark_set(state, TX_CAPTURES, entry);
    return TX_OK;
}

static tx_str text_of(tx_str subject, tx_group group)
{
    return group.start == SIZE_MAX ? TX_STR("") : tx_str_slice(subject, group.start, group.end);
}

static bool reserve_capture(tx_state *state, const tx_capture_name *name, size_t length,
                            tx_error *error)
{
    if (length > TX_LONGEST_STORED_TEXT)
        return tx_fail_too_long(error);
    tx_store_entry *entry = tx_open_entry(state, TX_CAPTURES, name->text, name->hash, error);
    return entry &&
           (tx_reserve_text(&state->allocator, &entry->value, length) || tx_fail_memory(error));
}

bool tx_replace_captures(tx_state *state, const tx_capture_name *names, size_t count,
                         tx_str subject, const tx_group *groups, tx_error *error)
{
    if (tx_check_changeable(state, error) != TX_OK)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!reserve_capture(state, &names[i], text_of(subject, groups[names[i].group]).length,
                             error))
            return false;

    /* Nothing can fail from here on. */
    unset_store(state, TX_CAPTURES);
    tx_value value = TX_EMPTY_VALUE;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || names[i].group != names[i - 1].group)
            value = tx_value_of(text_of(subject, groups[names[i].group]));
        value.traits |= TX_IS_GAME_TEXT;
        tx_store_entry *entry = tx_find_entry(state, TX_CAPTURES, names[i].text, names[i].hash);
        tx_overwrite_text(&entry->value, &value);
        tx_mark_set(state, TX_CAPTURES, entry);
    }
    tx_sweep_captures(state);
    return true;
}
