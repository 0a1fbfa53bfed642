#include "state/copy.h"

#include "state/entity.h"
#include "state/game_text.h"

/* The value is copied with its traits, so text from the game stays marked as such. */
static bool copy_entry(tx_state *to, tx_store store, const tx_store_entry *from, tx_error *error)
{
    tx_str name = {from->name, from->name_length};
    tx_store_entry *entry = tx_open_entry(to, store, name, tx_name_hash(store, name), error);
    if (!entry)
        return false;
    tx_mark_set(to, store, entry);
    const tx_allocator *allocator = tx_allocator_of(to, store);
    if (!tx_holds_collections(store))
        return tx_store_both_forms(allocator, &entry->value, &from->value, error);
    tx_stored_collection *copy = &entry->collection;
    if (!tx_edit_copy(&(tx_edit){copy, allocator, TX_MOST_ITEMS, error}, &from->collection.view))
        return false;
    /* A dict's next keys must go to the places that they would take in the original. */
    for (size_t i = 0; i < from->collection.vacancy_count; i++)
        if (!TX_PUSH(allocator, copy->vacancies, copy->vacancy_count, copy->vacancy_capacity,
                     from->collection.vacancies[i]))
            return tx_fail_memory(error);
    return true;
}

bool tx_add_entity_copy(tx_state *to, const tx_entity *from, tx_error *error)
{
    tx_entity *entity = tx_entity_add(to, tx_entity_id(from), error);
    if (!entity)
        return false;
    memcpy(entity->numbers, from->numbers, sizeof entity->numbers);
    entity->address = from->address;
    /* A world relies on the room that it has reserved for statuses. */
    if (from->effect_capacity > 0) {
        if (!TX_RESERVE(&to->allocator, entity->effects, entity->effect_capacity,
                        from->effect_capacity))
            return tx_fail_memory(error);
        memmove(entity->effects, from->effects, from->effect_count * sizeof *from->effects);
    }
    entity->effect_count = from->effect_count;
    return tx_store_text(&to->allocator, &entity->name, &from->name, error) &&
           tx_store_text(&to->allocator, &entity->world_name, &from->world_name, error);
}

bool tx_assign_state(tx_state *to, const tx_state *from, tx_error *error)
{
    if (tx_check_changeable(to, error) != TX_OK)
        return false;
    tx_state_clear(to);
    for (tx_store store = 0; (int)store < TX_STORE_COUNT; store++)
        for (const tx_registered *node = from->stores[store].first; node; node = node->next)
            if (!copy_entry(to, store, (const tx_store_entry *)node, error))
                return false;
    for (const tx_registered *node = from->entities.first; node; node = node->next)
        if (!tx_add_entity_copy(to, (const tx_entity *)node, error))
            return false;
    memcpy(to->times, from->times, sizeof to->times);
    memcpy(to->party, from->party, sizeof to->party);
    to->party_count = from->party_count;
    to->player = from->player;
    return true;
}
