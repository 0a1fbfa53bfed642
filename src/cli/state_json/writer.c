/* From a state to JSON. What is empty or at its default is left out. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/state_file.h"
#include "cli/stores.h"

/* The object's member, which is made if it is missing. */
static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return must_have(json_object_get(object, key));
}

typedef struct store_writer {
    json_t *root;
    const store_info *store;
} store_writer;

static void write_item(void *user, const tx_item *item)
{
    const store_writer *out = user;
    store_shape shape = out->store->shape;
    json_t *section =
        out->store->is_persistent ? member(out->root, "persistent", json_object) : out->root;
    json_t *store = member(section, out->store->key, json_object);
    json_t *text = item->text ? json_of_bytes(item->text, item->length) : NULL;
    if (shape == SHAPE_TEXT) {
        json_object_set_new(store, item->name, text);
        return;
    }

    json_t *collection = member(store, item->name, shape == SHAPE_DICT ? json_object : json_array);
    if (!text)
        return;
    if (shape == SHAPE_DICT) {
        json_object_set_new(collection, item->key, text);
    } else if (shape == SHAPE_LIST) {
        json_array_append_new(collection, text);
    } else {
        if (item->row > json_array_size(collection))
            json_array_append_new(collection, json_array());
        json_array_append_new(json_array_get(collection, item->row - 1), text);
    }
}

static json_t *json_of_id(uint32_t id)
{
    return json_sprintf("%X", id);
}

/* 9.81 rather than 9.8100004196167, which is the same float. */
static json_t *json_of_float(float number)
{
    char text[TX_NUMBER_SIZE];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        double rounded = strtod(text, NULL);
        if ((float)rounded == number && fabs(rounded) <= FLT_MAX)
            return json_real(rounded);
    }
    return json_real(number);
}

static json_t *json_of_property(const tx_entity *entity, int property)
{
    double number = tx_entity_number(entity, property);
    switch (tx_property_type_of(property)) {
    case TX_PROPERTY_TEXT:
        return json_of_text(tx_entity_text(entity, property));
    case TX_PROPERTY_ID:
        return json_of_id((uint32_t)number);
    case TX_PROPERTY_REAL:
        return json_of_float((float)number);
    default:
        return json_real(number);
    }
}

static json_t *json_of_entity(const tx_entity *entity, const tx_entity *blank)
{
    json_t *object = must_have(json_object());
    for (int property = 0; tx_property_name(property); property++) {
        if (tx_entity_number(entity, property) != tx_entity_number(blank, property) ||
            strcmp(tx_entity_text(entity, property), tx_entity_text(blank, property)) != 0)
            json_object_set_new(object, tx_property_name(property),
                                json_of_property(entity, property));
    }
    size_t count = 0;
    const tx_effect *effects = tx_entity_effects(entity, &count);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(member(object, "Statuses", json_array),
                              json_pack("{sisosi}", "ID", effects[i].id, "Timer",
                                        json_of_float(effects[i].timer), "Stack",
                                        effects[i].stack));
    return object;
}

json_t *entity_to_json(const tx_entity *entity)
{
    workspace scratch;
    workspace_init(&scratch, false);
    json_t *object = json_of_entity(entity, must_have(tx_entity_add(scratch.state, 0, NULL)));
    workspace_free(&scratch);
    return object;
}

static void write_entities(json_t *root, const tx_state *state)
{
    if (tx_player(state))
        json_object_set_new(root, "me", json_of_id(tx_player(state)));

    uint32_t party[TX_PARTY_SIZE];
    size_t party_size = tx_party_order(state, party);
    for (size_t i = 0; i < party_size; i++)
        json_array_append_new(member(root, "party", json_array), json_of_id(party[i]));

    for (tx_entity *each = tx_entity_next(state, NULL); each; each = tx_entity_next(state, each))
        json_array_append_new(member(root, "entities", json_array), entity_to_json(each));
}

json_t *state_to_json(const tx_state *state, const name_list *names)
{
    json_t *root = must_have(json_pack("{si}", "version", STATE_FILE_VERSION));
    for (size_t i = 0; i < names->count; i++)
        json_object_set_new(member(root, "names", json_object), names->items[i].name,
                            json_of_result(&names->items[i].value));
    for (size_t store = 0; store < STORE_COUNT; store++)
        tx_state_visit(state, (tx_store)store, write_item, &(store_writer){root, &stores[store]});
    write_entities(root, state);
    return root;
}
