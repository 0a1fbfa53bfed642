/* A state's list of entities, its player and its party. */
#include "state/entity.h"
#include "state/state.h"

/* No two IDs have the same hash, so a node's hash stands for its ID. */
static uint32_t hash_id(uint32_t id)
{
    id = (id ^ id >> 16) * 0x9E3779B1U;
    return id ^ id >> 15;
}

tx_entity *tx_entity_as_stored(const tx_state *state, uint32_t id)
{
    uint32_t hash = hash_id(id);
    tx_registered *node = state ? tx_registry_chain(&state->entities, hash) : NULL;
    while (node && node->hash != hash)
        node = node->chain;
    return (tx_entity *)node;
}

static tx_entity *refreshed(tx_entity *entity)
{
    if (entity && entity->tracker)
        entity->tracker->refresh(entity->tracker);
    return entity;
}

tx_entity *tx_entity_find(const tx_state *state, uint32_t id)
{
    return refreshed(tx_entity_as_stored(state, id));
}

static void free_entity(tx_state *state, tx_entity *entity)
{
    if (entity->tracker)
        entity->tracker->release(entity->tracker);
    const tx_allocator *allocator = &state->allocator;
    tx_release_text(allocator, &entity->name);
    tx_release_text(allocator, &entity->world_name);
    tx_free(allocator, entity->effects, entity->effect_capacity * sizeof *entity->effects);
    tx_free(allocator, entity, sizeof *entity);
}

static tx_entity *add_entity(tx_state *state, uint32_t id)
{
    tx_entity *entity = tx_alloc(&state->allocator, sizeof *entity);
    if (!entity)
        return NULL;
    *entity = tx_missing_entity;
    entity->node.hash = hash_id(id);
    entity->numbers[TX_P_ID] = id;
    entity->allocator = state->allocator;
    entity->state = state;
    if (id != 0 && !tx_registry_hash(&state->entities, &state->allocator, &entity->node)) {
        free_entity(state, entity);
        return NULL;
    }
    tx_registry_list(&state->entities, &entity->node);
    return entity;
}

tx_entity *tx_entity_add(tx_state *state, uint32_t id, tx_error *error)
{
    if (tx_check_changeable(state, error) != TX_OK)
        return NULL;
    tx_entity *entity = tx_entity_as_stored(state, id);
    if (!entity && !(entity = add_entity(state, id)))
        tx_fail_memory(error);
    return entity;
}

tx_status tx_entity_remove(tx_state *state, uint32_t id)
{
    tx_status status = tx_check_changeable(state, NULL);
    tx_entity *entity = status == TX_OK ? tx_entity_as_stored(state, id) : NULL;
    if (entity) {
        tx_registry_unhash(&state->entities, &entity->node);
        tx_registry_unlist(&state->entities, &entity->node);
        free_entity(state, entity);
    }
    return status;
}

void tx_free_entities(tx_state *state)
{
    for (tx_registered *node = state->entities.first, *next; node; node = next) {
        next = node->next;
        free_entity(state, (tx_entity *)node);
    }
    tx_registry_free(&state->entities, &state->allocator);
}

tx_status tx_entity_remove_all(tx_state *state)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status == TX_OK)
        tx_free_entities(state);
    return status;
}

tx_entity *tx_entity_next(const tx_state *state, const tx_entity *entity)
{
    return refreshed((tx_entity *)(entity  ? entity->node.next
                                   : state ? state->entities.first
                                           : NULL));
}

const tx_state *tx_state_with_entities(const tx_state *state)
{
    while (state && !state->entities.first)
        state = state->base;
    return state;
}

const tx_state *tx_state_with_player(const tx_state *state)
{
    while (state && state->player == 0)
        state = state->base;
    return state;
}

const tx_state *tx_state_with_party(const tx_state *state)
{
    while (state && state->party_count == 0)
        state = state->base;
    return state;
}

tx_status tx_set_player(tx_state *state, uint32_t id)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status == TX_OK)
        state->player = id;
    return status;
}

uint32_t tx_player(const tx_state *state)
{
    return state ? state->player : 0;
}

tx_status tx_set_party_order(tx_state *state, const uint32_t *ids, size_t count)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status != TX_OK || count > TX_PARTY_SIZE || (count > 0 && !ids))
        return status != TX_OK ? status : TX_ERROR_USAGE;
    for (size_t i = 0; i < count; i++)
        state->party[i] = ids[i];
    state->party_count = count;
    return TX_OK;
}

size_t tx_party_order(const tx_state *state, uint32_t ids[TX_PARTY_SIZE])
{
    size_t count = state ? state->party_count : 0;
    for (size_t i = 0; i < count; i++)
        ids[i] = state->party[i];
    return count;
}
