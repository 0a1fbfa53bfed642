/* A state's entities, its player and party, and the properties of one entity. */
#include <float.h>

#include "state/entity.h"
#include "state/jobs.h"
#include "state/state.h"

/* ---- The list ---- */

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

tx_entity *tx_entity_find(const tx_state *state, uint32_t id)
{
    return tx_refreshed(tx_entity_as_stored(state, id));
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
    return tx_refreshed((tx_entity *)(entity  ? entity->node.next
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

/* ---- Properties ---- */

enum { MOST_EFFECTS = 1 << 16 };

#define AS_ROW(key, name, aliases, form, result, help) {name, name aliases, TX_FORM_##form},
static const struct {
    const char *name, *names;
    tx_property_form form;
} properties[] = {TX_PROPERTIES(AS_ROW)};

static const struct {
    tx_property_type type;
    double least, most;
    const char *expected;
} forms[] = {
    [TX_FORM_TEXT] = {TX_PROPERTY_TEXT, 1, 0, N_("text")},
    [TX_FORM_SOURCE] = {TX_PROPERTY_TEXT, 1, 0, N_("None, XivPlugin or OverlayPlugin")},
    [TX_FORM_ID] = {TX_PROPERTY_ID, 0, UINT32_MAX, N_("an ID of up to 8 hex digits")},
    [TX_FORM_REAL] = {TX_PROPERTY_REAL, -FLT_MAX, FLT_MAX, N_("a number that fits a 32-bit float")},
    [TX_FORM_COORDINATE] = {TX_PROPERTY_REAL, -FLT_MAX, FLT_MAX,
                            N_("a number that fits a 32-bit float")},
    [TX_FORM_INTEGER] = {TX_PROPERTY_INTEGER, INT32_MIN, UINT32_MAX, N_("an integer of 32 bits")},
    [TX_FORM_ADDRESS] = {TX_PROPERTY_INTEGER, -0x1p63, 0x1p63 - 1024, N_("an integer of 64 bits")},
    [TX_FORM_FLAG] = {TX_PROPERTY_FLAG, 0, 1, N_("1 or 0")},
};

static const char *const plugin_sources[] = {"None", "XivPlugin", "OverlayPlugin"};

const tx_entity tx_missing_entity = {
    .numbers = {[TX_P_JOB_ID] = -1, [TX_P_MARKER_ID] = -1},
    .name = TX_NO_STORED_TEXT,
    .world_name = TX_NO_STORED_TEXT,
};

static bool is_property(int property)
{
    return property >= 0 && property < TX_P_COUNT;
}

int tx_property(const char *name)
{
    tx_str wanted = tx_str_given(name, TX_STRLEN);
    for (int property = 0; property < TX_P_COUNT; property++)
        if (tx_is_named(properties[property].names, wanted, false))
            return property;
    return -1;
}

const char *tx_property_name(int property)
{
    return is_property(property) ? properties[property].name : NULL;
}

tx_property_type tx_property_type_of(int property)
{
    return is_property(property) ? forms[properties[property].form].type : TX_PROPERTY_TEXT;
}

/* ---- Reading ---- */

double tx_entity_number(const tx_entity *entity, int property)
{
    bool is_number = entity && tx_property_type_of(property) != TX_PROPERTY_TEXT;
    return is_number ? entity->numbers[property] : 0;
}

const char *tx_entity_text(const tx_entity *entity, int property)
{
    switch (entity ? property : -1) {
    case TX_P_NAME:
        return entity->name.data;
    case TX_P_WORLD_NAME:
        return entity->world_name.data;
    case TX_P_PLUGIN_SOURCE:
        return plugin_sources[(size_t)entity->numbers[TX_P_PLUGIN_SOURCE]];
    default:
        return "";
    }
}

const tx_effect *tx_entity_effects(const tx_entity *entity, size_t *count)
{
    if (count)
        *count = entity ? entity->effect_count : 0;
    return entity ? entity->effects : NULL;
}

/* ---- Changing ---- */

static tx_status check_change(const tx_entity *entity, int property, tx_error *error)
{
    if (entity && is_property(property))
        return entity->state ? tx_check_changeable(entity->state, error) : TX_OK;
    return tx_fail_status(error, TX_ERROR_USAGE,
                          entity ? N_("there is no such property") : N_("there is no such entity"));
}

static tx_status refuse_value(int property, tx_str value, tx_error *error)
{
    return tx_fail_status(error, TX_ERROR_VALUE, "%s must be %s, not '%.*s'",
                          properties[property].name, forms[properties[property].form].expected,
                          TX_QUOTE(value));
}

static bool fits(int property, double number)
{
    tx_property_form form = properties[property].form;
    return number >= forms[form].least && number <= forms[form].most &&
           (forms[form].type == TX_PROPERTY_REAL || number == (double)(int64_t)number);
}

static tx_status store_number(tx_entity *entity, int property, double number, tx_error *error)
{
    if (property == TX_P_ID && entity->state && number != entity->numbers[TX_P_ID])
        return tx_fail_status(error, TX_ERROR_USAGE,
                              "the ID of an entity in a state cannot be changed");
    bool is_real = forms[properties[property].form].type == TX_PROPERTY_REAL;
    entity->numbers[property] = is_real ? (double)(float)number : number + 0.0;
    if (property == TX_P_ADDRESS)
        entity->address = (int64_t)number;
    return TX_OK;
}

tx_status tx_entity_set_number(tx_entity *entity, int property, double number, tx_error *error)
{
    tx_status status = check_change(entity, property, error);
    if (status != TX_OK)
        return status;
    if (fits(property, number))
        return store_number(entity, property, number, error);
    char text[TX_NUMBER_SIZE];
    return refuse_value(property, (tx_str){text, tx_format_number(number, text)}, error);
}

static tx_status store_name(tx_entity *entity, tx_value *name, tx_value value, tx_error *error)
{
    value.traits |= TX_IS_GAME_TEXT;
    if (tx_store_text(&entity->allocator, name, &value, error))
        return TX_OK;
    entity->ran_out_of_memory = true;
    return TX_ERROR_MEMORY;
}

/* The number that a property keeps for this text. */
static bool read_number(int property, tx_str text, double *number)
{
    uint64_t bits;
    bool truth;
    switch (properties[property].form) {
    case TX_FORM_SOURCE:
        for (size_t i = 0; i < TX_COUNT(plugin_sources); i++) {
            *number = (double)i;
            if (tx_str_equal_nocase(text, tx_str_of(plugin_sources[i])))
                return true;
        }
        return false;
    case TX_FORM_ID:
        if (!tx_read_bits(tx_trim(text), 4, &bits))
            return false;
        *number = (double)bits;
        return fits(property, *number);
    case TX_FORM_FLAG:
        if (!tx_read_truth(text, &truth))
            break;
        *number = truth;
        return true;
    default:
        break;
    }
    return tx_read_float_text(text, number) && fits(property, *number);
}

tx_status tx_entity_set_text(tx_entity *entity, int property, const char *text, size_t length,
                             tx_error *error)
{
    tx_status status = check_change(entity, property, error);
    if (status != TX_OK)
        return status;
    tx_value value;
    if (!tx_accept_text(text, length, &value, error))
        return tx_why_refused(text, length);
    if (properties[property].form == TX_FORM_TEXT)
        return store_name(entity, property == TX_P_NAME ? &entity->name : &entity->world_name,
                          value, error);

    int64_t address;
    if (property == TX_P_ADDRESS && tx_read_strict_int64(tx_value_text(&value), &address)) {
        entity->address = address;
        entity->numbers[property] = (double)address;
        return TX_OK;
    }
    double number = property == TX_P_JOB_ID ? tx_find_job(NULL, tx_value_text(&value)) : -1;
    return number >= 0 || read_number(property, tx_value_text(&value), &number)
               ? store_number(entity, property, number, error)
               : refuse_value(property, tx_value_text(&value), error);
}

uint32_t tx_entity_id(const tx_entity *entity)
{
    return (uint32_t)entity->numbers[TX_P_ID];
}

bool tx_has_default(const tx_entity *entity, int property)
{
    const tx_entity *blank = &tx_missing_entity;
    return tx_entity_number(entity, property) == tx_entity_number(blank, property) &&
           strcmp(tx_entity_text(entity, property), tx_entity_text(blank, property)) == 0;
}

tx_status tx_entity_set_effects(tx_entity *entity, const tx_effect *effects, size_t count,
                                tx_error *error)
{
    tx_status status = check_change(entity, TX_P_ID, error);
    if (status != TX_OK)
        return status;
    if (count > MOST_EFFECTS || (count > 0 && !effects))
        return tx_fail_status(error, TX_ERROR_USAGE, "the statuses must be an array of at most %d",
                              MOST_EFFECTS);
    if (count > 0) {
        if (!TX_RESERVE(&entity->allocator, entity->effects, entity->effect_capacity, count)) {
            entity->ran_out_of_memory = true;
            return tx_memory_status(error);
        }
        memmove(entity->effects, effects, count * sizeof *effects);
    }
    entity->effect_count = count;
    return TX_OK;
}

/* ---- Entities that a host fills ---- */

tx_entity *tx_blank_entity(tx_arena *arena)
{
    tx_entity *entity = tx_arena_copy(arena, &tx_missing_entity, sizeof *entity);
    if (entity)
        entity->allocator = tx_arena_allocator(arena);
    return entity;
}

void tx_wipe_entity(tx_entity *entity)
{
    memcpy(entity->numbers, tx_missing_entity.numbers, sizeof entity->numbers);
    entity->address = 0;
    entity->effect_count = 0;
    tx_overwrite_text(&entity->name, &TX_EMPTY_VALUE);
    tx_overwrite_text(&entity->world_name, &TX_EMPTY_VALUE);
}
