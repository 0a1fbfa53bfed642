/* The quick ways to set captures, which change with every log line. */
#include <limits.h>

#include "state/state.h"

static bool add_slot(tx_state *state, tx_entry *entry)
{
    if (state->slot_count == INT_MAX)
        return false;
    tx_entry **slots = tx_grow(&state->allocator, state->slots, &state->slot_capacity,
                               state->slot_count + 1, sizeof(tx_entry *));
    if (!slots)
        return false;
    state->slots = slots;
    entry->slot = (int)state->slot_count;
    slots[state->slot_count++] = entry;
    return true;
}

int tx_capture_slot(tx_state *state, const char *name, tx_error *error)
{
    if (tx_check_changeable(state, error) != TX_OK)
        return -1;
    if (!name) {
        tx_set_error(error, TX_ERROR_USAGE, "the name is NULL");
        return -1;
    }
    tx_str text = tx_str_of(name);
    tx_entry *entry =
        tx_open_entry(state, TX_CAPTURES, text, tx_name_hash(TX_CAPTURES, text), error);
    if (!entry)
        return -1;
    if (entry->slot < 0 && !add_slot(state, entry))
        tx_fail_memory(error);
    return entry->slot;
}

TX_COLD static tx_status refuse_slot(const tx_state *state, int slot, tx_error *error)
{
    tx_status status = tx_check_changeable(state, error);
    if (status != TX_OK)
        return status;
    tx_set_error(error, TX_ERROR_USAGE, "%d is not a capture slot of this state", slot);
    return TX_ERROR_USAGE;
}

tx_status tx_set_capture(tx_state *state, int slot, const char *text, size_t length,
                         tx_error *error)
{
    if (!state || tx_state_is_locked(state) || (size_t)slot >= state->slot_count)
        return refuse_slot(state, slot, error);
    tx_entry *entry = state->slots[slot];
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
    tx_entry *entry = tx_open_entry(state, TX_CAPTURES, name->text, name->hash, error);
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
    tx_registry *captures = &state->stores[TX_CAPTURES];
    while (captures->last)
        tx_unset_entry(state, TX_CAPTURES, (tx_entry *)captures->last);
    tx_value value = TX_EMPTY_VALUE;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || names[i].group != names[i - 1].group)
            value = tx_value_of(text_of(subject, groups[names[i].group]));
        value.traits |= TX_IS_GAME_TEXT;
        tx_entry *entry = tx_find_entry(state, TX_CAPTURES, names[i].text, names[i].hash);
        tx_overwrite_text(&entry->value, &value);
        tx_mark_set(state, TX_CAPTURES, entry);
    }
    tx_sweep_captures(state);
    return true;
}
