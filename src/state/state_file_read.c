/* From JSON to a state. Each function returns false once it has refused a value, with a message
 * that starts with the path of its key: entities[2].Heading. */
#include <math.h>
#include <stdio.h>

#include "base/decode.h"
#include "base/json.h"
#include "base/number.h"
#include "state/entity.h"
#include "state/state.h"
#include "trigex/state_file.h"

#if TX_HAVE_JANSSON

typedef struct reader {
    tx_state *state;
    tx_bare_name_fn *on_name;
    void *user;
    tx_map entity_ids;   /* those that the file has had so far */
    size_t padded_cells; /* likewise, of all tables */
    tx_error *error;
} reader;

/* A value and the way to it. */
typedef struct node {
    json_t *value;
    const struct node *parent; /* NULL for the root */
    const char *key;           /* NULL in an array */
    size_t index;
} node;

static node element(const node *array, size_t index)
{
    return (node){json_array_get(array->value, index), array, NULL, index};
}

static bool has_key(const node *at, const char *key)
{
    return tx_str_equal_nocase(tx_str_of(at->key), tx_str_of(key));
}

/* ---- Refusing ---- */

/* A path has at most five steps, and TX_QUOTE() keeps each short. */
enum { PATH_SIZE = 512 };

static size_t write_path(const node *at, char path[PATH_SIZE])
{
    size_t length = at->parent->parent ? write_path(at->parent, path) : 0;
    char *end = path + length;
    if (at->key)
        snprintf(end, PATH_SIZE - length, "%s%.*s", length ? "." : "",
                 TX_QUOTE(tx_str_of(at->key)));
    else
        snprintf(end, PATH_SIZE - length, "[%zu]", at->index);
    return strlen(path);
}

/* Puts the path before the message that the error has. */
static bool refuse_at(reader *in, const node *at)
{
    char path[PATH_SIZE];
    tx_error cause = *in->error;
    if (!at->parent)
        return false;
    write_path(at, path);
    return tx_fail(in->error, cause.code, "%s: %s", path, cause.message);
}

#define refuse_as(code, in, at, ...) \
    (tx_set_error((in)->error, code, __VA_ARGS__), refuse_at(in, at))
#define refuse(in, at, ...) refuse_as(TX_ERROR_VALUE, in, at, __VA_ARGS__)

static bool accepted(reader *in, const node *at, tx_status status)
{
    return status == TX_OK || refuse_at(in, at);
}

static bool expect(reader *in, const node *at, bool fits, const char *wanted)
{
    static const char *const types[] = {
        [JSON_OBJECT] = N_("an object"), [JSON_ARRAY] = N_("an array"),
        [JSON_STRING] = N_("a string"),  [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",          [JSON_NULL] = "null",
    };
    if (fits)
        return true;
    char number[TX_NUMBER_SIZE];
    tx_format_shortest(json_number_value(at->value), number);
    return refuse(in, at, "expected %s, not %s", wanted,
                  json_is_number(at->value) ? number : types[json_typeof(at->value)]);
}

static bool expect_object(reader *in, const node *at)
{
    return expect(in, at, json_is_object(at->value), N_("an object"));
}

static bool expect_array(reader *in, const node *at)
{
    return expect(in, at, json_is_array(at->value), N_("an array"));
}

/* ---- Captures and variables ---- */

/* A string, or a number at its shortest. */
static bool text_of(reader *in, const node *at, char digits[TX_NUMBER_SIZE], tx_str *text)
{
    *text = (tx_str){json_string_value(at->value), json_string_length(at->value)};
    if (json_is_integer(at->value))
        *text = (tx_str){digits, tx_format_integer(json_integer_value(at->value), digits)};
    else if (json_is_real(at->value))
        *text = (tx_str){digits, tx_format_shortest(json_real_value(at->value), digits)};
    return expect(in, at, text->data != NULL, "a string or a number");
}

/* The value's path says which variable it belongs to, and where in it. */
static tx_status store_text(reader *in, const node *at, tx_store store, tx_str text)
{
    const node *up = at->parent;
    switch (tx_stores[store].kind) {
    case TX_LIST:
        return tx_list_push(in->state, store, up->key, text.data, text.length, in->error);
    case TX_DICT:
        return tx_dict_set(in->state, store, up->key, at->key, text.data, text.length, in->error);
    case TX_TABLE:
        return tx_table_set(in->state, store, up->parent->key, at->index + 1, up->index + 1,
                            text.data, text.length, in->error);
    default:
        return tx_set(in->state, store, at->key, text.data, text.length, in->error);
    }
}

static bool read_text(reader *in, const node *at, tx_store store)
{
    char digits[TX_NUMBER_SIZE];
    tx_str text;
    return text_of(in, at, digits, &text) && accepted(in, at, store_text(in, at, store, text));
}

/* Reads a list's items, or the cells of a table's row. */
static bool read_texts(reader *in, const node *array, tx_store store)
{
    for (size_t i = 0; i < json_array_size(array->value); i++) {
        node item = element(array, i);
        if (!read_text(in, &item, store))
            return false;
    }
    return expect_array(in, array);
}

static bool read_dict(reader *in, const node *dict, tx_store store)
{
    node item = {.parent = dict};
    json_object_foreach (dict->value, item.key, item.value)
        if (!read_text(in, &item, store))
            return false;
    return expect_object(in, dict);
}

/* Short rows are padded, so without a limit a small file could ask for vast tables. */
static bool read_table(reader *in, const node *table, tx_store store)
{
    size_t width = 0, height = json_array_size(table->value), given = 0;
    for (size_t y = 0; y < height; y++) {
        size_t cells = json_array_size(element(table, y).value);
        width = tx_larger(width, cells);
        given += cells;
    }
    if (width > 0 && height > (TX_MOST_CELLS - in->padded_cells) / width)
        return refuse_as(TX_ERROR_LIMIT, in, table,
                         "past the limit of %d cells, with the padding of all tables",
                         TX_MOST_CELLS);
    in->padded_cells += width * height - given;
    bool ok =
        expect_array(in, table) &&
        accepted(in, table, tx_resize(in->state, store, table->key, width, height, in->error));
    for (size_t y = 0; ok && y < height; y++) {
        node row = element(table, y);
        ok = read_texts(in, &row, store);
    }
    return ok;
}

static bool read_variable(reader *in, const node *at, tx_store store)
{
    typedef bool read_fn(reader *, const node *, tx_store);
    static read_fn *const readers[] = {[TX_SINGLE_VALUE] = read_text,
                                       [TX_LIST] = read_texts,
                                       [TX_DICT] = read_dict,
                                       [TX_TABLE] = read_table};
    return (!tx_holds_collections(store) ||
            accepted(in, at, tx_set_empty(in->state, store, at->key, in->error))) &&
           readers[tx_stores[store].kind](in, at, store);
}

static bool read_store(reader *in, const node *at)
{
    bool is_persistent = at->parent->parent != NULL;
    size_t store = 0;
    while (tx_stores[store].is_persistent != is_persistent ||
           strcmp(tx_stores[store].key, at->key) != 0)
        if (++store == TX_STORE_COUNT)
            return refuse_as(TX_ERROR_NAME, in, at, "unknown key");
    node item = {.parent = at};
    json_object_foreach (at->value, item.key, item.value)
        if (!read_variable(in, &item, (tx_store)store))
            return false;
    return expect_object(in, at);
}

static bool read_members(reader *in, const node *object, bool (*read)(reader *, const node *))
{
    node member = {.parent = object};
    json_object_foreach (object->value, member.key, member.value)
        if (!read(in, &member))
            return false;
    return expect_object(in, object);
}

static bool read_persistent(reader *in, const node *at)
{
    return read_members(in, at, read_store);
}

static bool read_name(reader *in, const node *at)
{
    json_t *x = json_array_get(at->value, 0), *y = json_array_get(at->value, 1);
    tx_bare_name name = {at->key, TX_NUMBER, json_number_value(at->value), 0};
    if (json_array_size(at->value) == 2 && json_is_number(x) && json_is_number(y))
        name = (tx_bare_name){at->key, TX_VECTOR, json_number_value(x), json_number_value(y)};
    else if (!expect(in, at, json_is_number(at->value), "a number or [x, y]"))
        return false;
    if (in->on_name)
        in->on_name(in->user, &name);
    return true;
}

static bool read_names(reader *in, const node *at)
{
    if (json_object_size(at->value) > TX_INPUT_SLOTS)
        return refuse_as(TX_ERROR_LIMIT, in, at, "past the limit of %d names", TX_INPUT_SLOTS);
    return read_members(in, at, read_name);
}

/* ---- Entities, the player and the party order ---- */

/* A number is refused: no one could tell whether 40000001 was meant as hex. */
static bool read_id(reader *in, const node *at, uint32_t *id)
{
    if (!expect(in, at, json_is_string(at->value), "an ID as a string of hex digits"))
        return false;
    tx_str text = {json_string_value(at->value), json_string_length(at->value)};
    uint64_t bits;
    if (text.length > 8 || !tx_read_bits(text, 4, &bits))
        return refuse(in, at, "expected an ID of 1 to 8 hex digits, not \"%.*s\"", TX_QUOTE(text));
    *id = (uint32_t)bits;
    return true;
}

static bool read_effect_field(reader *in, const node *field, tx_effect *effect)
{
    double number = json_number_value(field->value);
    bool is_number = json_is_number(field->value);
    if (has_key(field, "Timer")) {
        effect->timer = (float)number;
        return expect(in, field, is_number && isfinite(effect->timer), "a number of seconds");
    }
    if (!has_key(field, "ID") && !has_key(field, "Stack"))
        return refuse_as(TX_ERROR_NAME, in, field, "unknown key; a status has ID, Timer and Stack");
    if (!expect(in, field,
                is_number && number == floor(number) && number >= 0 && number <= UINT16_MAX,
                "a whole number from 0 to 65535"))
        return false;
    *(has_key(field, "ID") ? &effect->id : &effect->stack) = (uint16_t)number;
    return true;
}

static bool read_effects(reader *in, const node *list, tx_entity *entity)
{
    size_t count = json_array_size(list->value), size = (count + 1) * sizeof(tx_effect);
    tx_effect *effects = tx_alloc_zeroed(&in->state->allocator, size);
    if (!effects)
        return tx_fail_memory(in->error);
    bool ok = expect_array(in, list);
    for (size_t i = 0; ok && i < count; i++) {
        node effect = element(list, i);
        node field = {.parent = &effect};
        ok = expect_object(in, &effect);
        json_object_foreach (effect.value, field.key, field.value)
            ok = ok && read_effect_field(in, &field, &effects[i]);
    }
    ok = ok && accepted(in, list, tx_entity_set_effects(entity, effects, count, in->error));
    tx_free(&in->state->allocator, effects, size);
    return ok;
}

static bool read_property(reader *in, const node *at, tx_entity *entity)
{
    int property = tx_property(at->key);
    if (property < 0)
        return refuse_as(TX_ERROR_NAME, in, at,
                         "unknown key; an entity has only its stored properties");

    tx_property_type type = tx_property_type_of(property);
    double number = json_number_value(at->value);
    /* An address is set as text too, since it may have more bits than a double. */
    if (type == TX_PROPERTY_TEXT || (property == TX_P_ADDRESS && json_is_integer(at->value))) {
        char digits[TX_NUMBER_SIZE];
        tx_str text;
        return text_of(in, at, digits, &text) &&
               accepted(in, at,
                        tx_entity_set_text(entity, property, text.data, text.length, in->error));
    }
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
    return accepted(in, at, tx_entity_set_number(entity, property, number, in->error));
}

static bool read_entity(reader *in, const node *at)
{
    uint32_t id = 0;
    node field = {.parent = at};
    json_object_foreach (at->value, field.key, field.value) {
        if (!has_key(&field, "ID"))
            continue;
        if (!read_id(in, &field, &id))
            return false;
        if (id != 0 && tx_map_get(&in->entity_ids, TX_KEY(id)))
            return refuse(in, &field, "an earlier entity has the ID %X too", (unsigned)id);
    }
    if (!tx_map_put(&in->entity_ids, TX_KEY(id)))
        return tx_fail_memory(in->error);

    tx_entity *entity = expect_object(in, at) ? tx_entity_add(in->state, id, in->error) : NULL;
    bool ok = entity != NULL;
    json_object_foreach (at->value, field.key, field.value) {
        if (has_key(&field, "Statuses"))
            ok = ok && read_effects(in, &field, entity);
        else if (!has_key(&field, "ID"))
            ok = ok && read_property(in, &field, entity);
    }
    return ok;
}

static bool read_entities(reader *in, const node *list)
{
    for (size_t i = 0; i < json_array_size(list->value); i++) {
        node entity = element(list, i);
        if (!read_entity(in, &entity))
            return false;
    }
    return expect_array(in, list);
}

static bool read_player(reader *in, const node *at)
{
    uint32_t id = 0;
    return read_id(in, at, &id) && tx_set_player(in->state, id) == TX_OK;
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
    return expect_array(in, list) && tx_set_party_order(in->state, ids, count) == TX_OK;
}

/* ---- The whole file ---- */

static bool read_version(reader *in, const node *at)
{
    double version = json_number_value(at->value);
    char text[TX_NUMBER_SIZE];
    tx_format_shortest(version, text);
    if (version > TX_STATE_FILE_VERSION)
        return refuse_as(TX_ERROR_UNSUPPORTED, in, at,
                         "version %s needs a newer trigex; this one reads up to version %d", text,
                         TX_STATE_FILE_VERSION);
    return expect(in, at, version == TX_STATE_FILE_VERSION, "the number 1");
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
    for (size_t i = 0; i < TX_COUNT(sections); i++)
        if (strcmp(at->key, sections[i].key) == 0)
            return sections[i].read(in, at);
    return read_store(in, at);
}

tx_status tx_state_read_json(tx_state *state, json_t *root, tx_bare_name_fn *on_name, void *user,
                             tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    if (tx_check_changeable(state, error) != TX_OK)
        return error->code;
    reader in = {state, on_name, user, tx_map_of(&state->allocator, 0), 0, error};
    node top = {.value = root};

    /* The version comes first, since a newer file is likely to have keys that are unknown here. */
    node version = {json_object_get(root, "version"), &top, "version", 0};
    bool ok =
        (!version.value || read_version(&in, &version)) && read_members(&in, &top, read_section);
    tx_map_free(&in.entity_ids);
    return ok ? TX_OK : error->code;
}

static json_t *parse_state_file(const char *text, size_t length, tx_error *error)
{
    /* A saved file must open again however large it is, and has more bytes than values. */
    size_t most_values = length > TX_MOST_JSON_VALUES ? length : TX_MOST_JSON_VALUES;
    if (!tx_check_json_size(text, length, most_values, error))
        return NULL;
    json_error_t cause;
    json_t *root = tx_parse_json(text, length, &cause);
    if (!root)
        tx_set_error(error, TX_ERROR_SYNTAX, "line %d, column %d: invalid JSON: %s", cause.line,
                     cause.column, cause.text);
    return root;
}

tx_status tx_state_read(tx_state *state, const void *bytes, size_t length, tx_bare_name_fn *on_name,
                        void *user, tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    if (tx_check_changeable(state, error) != TX_OK)
        return error->code;
    tx_decoder decoder = tx_decoder_of(&state->allocator);
    tx_str text;
    json_t *root = tx_decode_file(&decoder, tx_str_given(bytes, length), NULL, NULL, &text, error)
                       ? parse_state_file(text.data, text.length, error)
                       : NULL;
    tx_decoder_free(&decoder);
    bool ok = root && tx_state_read_json(state, root, on_name, user, error) == TX_OK;
    json_decref(root);
    return ok ? TX_OK : error->code;
}

#else

tx_status tx_state_read(tx_state *state, const void *bytes, size_t length, tx_bare_name_fn *on_name,
                        void *user, tx_error *error)
{
    (void)state, (void)bytes, (void)length, (void)on_name, (void)user;
    return tx_fail_status(error, TX_ERROR_UNSUPPORTED,
                          "this build lacks Jansson, which reads state files");
}

tx_status tx_state_read_json(tx_state *state, struct json_t *root, tx_bare_name_fn *on_name,
                             void *user, tx_error *error)
{
    return tx_state_read(state, root, 0, on_name, user, error);
}

#endif
