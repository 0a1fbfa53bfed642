#include "cli/state_json/reader.h"

#include <stdarg.h>
#include <string.h>

#include "cli/json_text.h"

node element(const node *array, size_t index)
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

bool refuse(reader *in, const node *at, const char *format, ...)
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

bool expect(reader *in, const node *at, bool fits, const char *wanted)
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

bool expect_object(reader *in, const node *at)
{
    return expect(in, at, json_is_object(at->value), "an object");
}

bool expect_array(reader *in, const node *at)
{
    return expect(in, at, json_is_array(at->value), "an array");
}

bool accepted(reader *in, const node *at, tx_status status)
{
    return status == TX_OK || refuse(in, at, "%s", in->error.message);
}

bool read_text(reader *in, const node *at, text_value *out)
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
    node version = {json_object_get(root, "version"), &top, "version", 0};
    if (version.value && !read_version(&in, &version))
        return false;

    node section = {.parent = &top};
    json_object_foreach (root, section.key, section.value)
        if (!read_section(&in, &section))
            return false;
    return expect_object(&in, &top);
}
