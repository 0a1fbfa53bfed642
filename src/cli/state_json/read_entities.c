/* Entities, the player and the party order. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/state_json/reader.h"

enum { ID_DIGITS = 8 };

static bool read_whole(reader *in, const node *at, double low, double high, double *number)
{
    *number = json_number_value(at->value);
    if (json_is_number(at->value) && *number == floor(*number) && *number >= low && *number <= high)
        return true;
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a whole number from %.0f to %.0f", low, high);
    return expect(in, at, false, wanted);
}

bool parse_entity_id(const char *text, size_t length, uint32_t *id)
{
    char digits[ID_DIGITS + 1] = "";
    if (length == 0 || length > ID_DIGITS)
        return false;
    for (size_t i = 0; i < length; i++) {
        if (!isxdigit((unsigned char)text[i]))
            return false;
        digits[i] = text[i];
    }
    *id = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

/* A number is refused: no one could tell whether 40000001 was meant as hex. */
static bool read_id(reader *in, const node *at, uint32_t *id)
{
    if (!expect(in, at, json_is_string(at->value), "an ID as a string of hex digits"))
        return false;
    const char *text = json_string_value(at->value);
    return parse_entity_id(text, json_string_length(at->value), id) ||
           refuse(in, at, "expected an ID of 1 to 8 hex digits, not \"%.40s\"", text);
}

static bool read_effect_field(reader *in, const node *field, tx_effect *effect)
{
    double number = json_number_value(field->value);
    if (strcasecmp(field->key, "Timer") == 0) {
        effect->timer = (float)number;
        return expect(in, field, json_is_number(field->value) && isfinite(effect->timer),
                      "a number of seconds");
    }
    uint16_t *target = strcasecmp(field->key, "ID") == 0      ? &effect->id
                       : strcasecmp(field->key, "Stack") == 0 ? &effect->stack
                                                              : NULL;
    if (!target)
        return refuse(in, field, "unknown key; a status has ID, Timer and Stack");
    if (!read_whole(in, field, 0, UINT16_MAX, &number))
        return false;
    *target = (uint16_t)number;
    return true;
}

static bool read_effects(reader *in, const node *list, tx_entity *entity)
{
    size_t count = json_array_size(list->value);
    tx_effect *effects = must_have(calloc(count + 1, sizeof *effects));
    bool ok = expect_array(in, list);
    for (size_t i = 0; ok && i < count; i++) {
        node effect = element(list, i);
        node field = {.parent = &effect};
        ok = expect_object(in, &effect);
        json_object_foreach (effect.value, field.key, field.value)
            ok = ok && read_effect_field(in, &field, &effects[i]);
    }
    ok = ok && accepted(in, list, tx_entity_set_effects(entity, effects, count, &in->error));
    free(effects);
    return ok;
}

static bool read_property(reader *in, const node *at, tx_entity *entity)
{
    int property = tx_property(at->key);
    if (property < 0)
        return refuse(in, at, "unknown key; an entity has only its stored properties");

    tx_property_type type = tx_property_type_of(property);
    double number = json_number_value(at->value);
    text_value v;
    if (type == TX_PROPERTY_TEXT)
        return read_text(in, at, &v) &&
               accepted(in, at, tx_entity_set_text(entity, property, v.text, v.length, &in->error));
    if (type == TX_PROPERTY_ID) {
        uint32_t id = 0;
        if (!read_id(in, at, &id))
            return false;
        number = id;
    } else if (type == TX_PROPERTY_FLAG && json_is_boolean(at->value)) {
        number = json_is_true(at->value);
    } else if (!expect(in, at, json_is_number(at->value), "a number")) {
        return false;
    }
    return accepted(in, at, tx_entity_set_number(entity, property, number, &in->error));
}

static bool read_entity(reader *in, const node *at)
{
    if (!expect_object(in, at))
        return false;
    int id_property = tx_property("ID");
    uint32_t id = 0;
    node field = {.parent = at};
    json_object_foreach (at->value, field.key, field.value) {
        if (tx_property(field.key) != id_property)
            continue;
        if (!read_id(in, &field, &id))
            return false;
        if (id != 0 && tx_entity_find(in->state, id))
            return refuse(in, &field, "an earlier entity has the ID %X too", id);
    }

    tx_entity *entity = must_have(tx_entity_add(in->state, id, NULL));
    bool ok = true;
    json_object_foreach (at->value, field.key, field.value) {
        if (strcasecmp(field.key, "Statuses") == 0)
            ok = ok && read_effects(in, &field, entity);
        else if (tx_property(field.key) != id_property)
            ok = ok && read_property(in, &field, entity);
    }
    return ok;
}

bool read_entities(reader *in, const node *list)
{
    bool ok = expect_array(in, list);
    for (size_t i = 0; ok && i < json_array_size(list->value); i++) {
        node entity = element(list, i);
        ok = read_entity(in, &entity);
    }
    return ok;
}

bool read_player(reader *in, const node *at)
{
    uint32_t id = 0;
    if (!read_id(in, at, &id))
        return false;
    tx_set_player(in->state, id);
    return true;
}

bool read_party(reader *in, const node *list)
{
    uint32_t ids[TX_PARTY_SIZE] = {0};
    size_t count = json_array_size(list->value);
    if (count > TX_PARTY_SIZE)
        return refuse(in, list, "a party has at most %d members", TX_PARTY_SIZE);
    for (size_t i = 0; i < count; i++) {
        node id = element(list, i);
        if (!read_id(in, &id, &ids[i]))
            return false;
    }
    tx_set_party_order(in->state, ids, count);
    return expect_array(in, list);
}
