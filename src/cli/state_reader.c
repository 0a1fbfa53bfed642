/* From JSON to a state. Every refusal starts with the path of the key: entities[2].Heading. */
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/state_file.h"
#include "cli/stores.h"

/* Short rows are padded, so a small file could otherwise ask for a vast table. */
enum { TABLE_CELL_LIMIT = 4 * 1024 * 1024, ID_DIGITS = 8 };

typedef struct reader {
    tx_state *state;
    name_list *names;
    problem *why;
    tx_error error;
} reader;

/* A value and the way to it. */
typedef struct node {
    json_t *value;
    const struct node *parent; /* NULL for the root */
    const char *key;           /* NULL in an array */
    size_t index;
} node;

static node member(const node *object, const char *key)
{
    return (node){json_object_get(object->value, key), object, key, 0};
}

static node element(const node *array, size_t index)
{
    return (node){json_array_get(array->value, index), array, NULL, index};
}

static void print_path(FILE *stream, const node *at)
{
    if (!at->parent)
        return;
    print_path(stream, at->parent);
    if (at->key)
        fprintf(stream, "%s%.80s", at->parent->parent ? "." : "", at->key);
    else
        fprintf(stream, "[%zu]", at->index);
}

PRINTF_LIKE(3) static bool refuse(reader *in, const node *at, const char *format, ...)
{
    problem *why = in->why;
    *why = (problem){0};
    FILE *stream = must_have(fmemopen(why->message, sizeof why->message - 1, "w"));
    print_path(stream, at);
    fputs(at->parent ? ": " : "", stream);
    va_list values;
    va_start(values, format);
    vfprintf(stream, format, values);
    va_end(values);
    fclose(stream);
    return false;
}

static bool expect(reader *in, const node *at, bool fits, const char *wanted)
{
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null",
    };
    if (fits)
        return true;
    char number[TX_NUMBER_SIZE];
    shortest_number(json_number_value(at->value), number);
    return refuse(in, at, "expected %s, not %s", wanted,
                  json_is_number(at->value) ? number : types[json_typeof(at->value)]);
}

static bool expect_object(reader *in, const node *at)
{
    return expect(in, at, json_is_object(at->value), "an object");
}

static bool expect_array(reader *in, const node *at)
{
    return expect(in, at, json_is_array(at->value), "an array");
}

/* Passes on what the library thought of the value. */
static bool accepted(reader *in, const node *at, tx_status status)
{
    return status == TX_OK || refuse(in, at, "%s", in->error.message);
}

static bool read_whole(reader *in, const node *at, double low, double high, double *number)
{
    *number = json_number_value(at->value);
    if (json_is_number(at->value) && *number == floor(*number) && *number >= low && *number <= high)
        return true;
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a whole number from %.0f to %.0f", low, high);
    return expect(in, at, false, wanted);
}

/* ---- Stores ---- */

typedef struct text_value {
    const char *text;
    size_t length;
    char digits[TX_NUMBER_SIZE];
} text_value;

static bool read_text(reader *in, const node *at, text_value *out)
{
    *out = (text_value){json_string_value(at->value), json_string_length(at->value), ""};
    if (!json_is_number(at->value))
        return expect(in, at, json_is_string(at->value), "a string or a number");

    if (json_is_integer(at->value))
        snprintf(out->digits, sizeof out->digits, "%" JSON_INTEGER_FORMAT,
                 json_integer_value(at->value));
    else
        shortest_number(json_real_value(at->value), out->digits);
    out->text = out->digits;
    out->length = strlen(out->digits);
    return true;
}

static bool read_scalar(reader *in, const node *at, tx_store store)
{
    text_value v;
    return read_text(in, at, &v) &&
           accepted(in, at, tx_set(in->state, store, at->key, v.text, v.length, &in->error));
}

static bool start_collection(reader *in, const node *at, tx_store store)
{
    return accepted(in, at, tx_set_empty(in->state, store, at->key, &in->error));
}

static bool read_list(reader *in, const node *list, tx_store store)
{
    bool ok = expect_array(in, list) && start_collection(in, list, store);
    for (size_t i = 0; ok && i < json_array_size(list->value); i++) {
        node item = element(list, i);
        text_value v;
        ok = read_text(in, &item, &v) &&
             accepted(in, &item,
                      tx_list_push(in->state, store, list->key, v.text, v.length, &in->error));
    }
    return ok;
}

static bool read_dict(reader *in, const node *dict, tx_store store)
{
    if (!expect_object(in, dict) || !start_collection(in, dict, store))
        return false;
    node item = {.parent = dict};
    json_object_foreach (dict->value, item.key, item.value) {
        text_value v;
        if (!read_text(in, &item, &v) ||
            !accepted(
                in, &item,
                tx_dict_set(in->state, store, dict->key, item.key, v.text, v.length, &in->error)))
            return false;
    }
    return true;
}

/* Gives the table its full size at once, rather than have it grow cell by cell. */
static bool size_table(reader *in, const node *table, tx_store store)
{
    size_t width = 0;
    size_t height = json_array_size(table->value);
    for (size_t i = 0; i < height; i++) {
        node row = element(table, i);
        if (!expect(in, &row, json_is_array(row.value), "a row as an array"))
            return false;
        if (json_array_size(row.value) > width)
            width = json_array_size(row.value);
    }
    if (width > 0 && height > TABLE_CELL_LIMIT / width)
        return refuse(in, table, "past the limit of %d cells in a table", TABLE_CELL_LIMIT);
    return width == 0 ||
           accepted(in, table,
                    tx_table_set(in->state, store, table->key, width, height, "", 0, &in->error));
}

static bool read_table(reader *in, const node *table, tx_store store)
{
    bool ok = expect_array(in, table) && start_collection(in, table, store) &&
              size_table(in, table, store);
    for (size_t y = 0; ok && y < json_array_size(table->value); y++) {
        node row = element(table, y);
        for (size_t x = 0; ok && x < json_array_size(row.value); x++) {
            node cell = element(&row, x);
            text_value v;
            ok = read_text(in, &cell, &v) &&
                 accepted(in, &cell,
                          tx_table_set(in->state, store, table->key, x + 1, y + 1, v.text, v.length,
                                       &in->error));
        }
    }
    return ok;
}

static bool read_store(reader *in, const node *at, bool is_persistent)
{
    static bool (*const readers[])(reader *, const node *, tx_store) = {
        [SHAPE_TEXT] = read_scalar,
        [SHAPE_LIST] = read_list,
        [SHAPE_DICT] = read_dict,
        [SHAPE_TABLE] = read_table,
    };
    size_t store = 0;
    while (stores[store].is_persistent != is_persistent || strcmp(stores[store].key, at->key) != 0)
        if (++store == STORE_COUNT)
            return refuse(in, at, "unknown key");

    if (!expect_object(in, at))
        return false;
    node item = {.parent = at};
    json_object_foreach (at->value, item.key, item.value)
        if (!readers[stores[store].shape](in, &item, (tx_store)store))
            return false;
    return true;
}

static bool read_persistent(reader *in, const node *at)
{
    node store = {.parent = at};
    json_object_foreach (at->value, store.key, store.value)
        if (!read_store(in, &store, true))
            return false;
    return expect_object(in, at);
}

/* ---- Entities ---- */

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
    if (strcmp(field->key, "Timer") == 0) {
        effect->timer = (float)number;
        return expect(in, field, json_is_number(field->value) && isfinite(effect->timer),
                      "a number of seconds");
    }
    uint16_t *target = strcmp(field->key, "ID") == 0      ? &effect->id
                       : strcmp(field->key, "Stack") == 0 ? &effect->stack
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
        if (strcmp(field.key, "Statuses") == 0)
            ok = ok && read_effects(in, &field, entity);
        else if (tx_property(field.key) != id_property)
            ok = ok && read_property(in, &field, entity);
    }
    return ok;
}

static bool read_entities(reader *in, const node *list)
{
    bool ok = expect_array(in, list);
    for (size_t i = 0; ok && i < json_array_size(list->value); i++) {
        node entity = element(list, i);
        ok = read_entity(in, &entity);
    }
    return ok;
}

static bool read_player(reader *in, const node *at)
{
    uint32_t id = 0;
    if (!read_id(in, at, &id))
        return false;
    tx_set_player(in->state, id);
    return true;
}

static bool read_party(reader *in, const node *list)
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

/* ---- The whole ---- */

static bool read_name(reader *in, const node *at)
{
    json_t *x = json_array_get(at->value, 0);
    json_t *y = json_array_get(at->value, 1);
    tx_result value = {.type = TX_NUMBER, .x = json_number_value(at->value)};
    if (json_array_size(at->value) == 2 && json_is_number(x) && json_is_number(y))
        value =
            (tx_result){.type = TX_VECTOR, .x = json_number_value(x), .y = json_number_value(y)};
    else if (!expect(in, at, json_is_number(at->value), "a number or [x, y]"))
        return false;
    names_set(in->names, at->key, value);
    return true;
}

static bool read_names(reader *in, const node *at)
{
    if (json_object_size(at->value) > TX_INPUT_SLOTS)
        return refuse(in, at, "past the limit of %d names", TX_INPUT_SLOTS);
    node name = {.parent = at};
    json_object_foreach (at->value, name.key, name.value)
        if (!read_name(in, &name))
            return false;
    return expect_object(in, at);
}

static bool read_version(reader *in, const node *at)
{
    double version = json_number_value(at->value);
    if (version > STATE_FILE_VERSION)
        return refuse(in, at, "version %g needs a newer trigex; this one reads up to version %d",
                      version, STATE_FILE_VERSION);
    return expect(in, at, version == STATE_FILE_VERSION, "the number 1");
}

static bool read_section(reader *in, const node *at)
{
    static const struct {
        const char *key;
        bool (*read)(reader *in, const node *at);
    } sections[] = {
        {"version", read_version}, {"names", read_names}, {"persistent", read_persistent},
        {"me", read_player},       {"party", read_party}, {"entities", read_entities},
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (strcmp(at->key, sections[i].key) == 0)
            return sections[i].read(in, at);
    return read_store(in, at, false);
}

bool state_from_json(json_t *root, tx_state *state, name_list *names, problem *why)
{
    reader in = {.state = state, .names = names, .why = why};
    node top = {.value = root};

    /* First, since a newer file is likely to have keys that are unknown here. */
    node version = member(&top, "version");
    if (version.value && !read_version(&in, &version))
        return false;

    node section = {.parent = &top};
    json_object_foreach (root, section.key, section.value)
        if (!read_section(&in, &section))
            return false;
    return expect_object(&in, &top);
}
