#include "cli/json_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/shortest.h"
#include "base/utf8.h"
#include "cli/diagnostic.h"
#include "cli/terminal.h"

json_t *json_of_bytes(const char *text, size_t length)
{
    if (tx_utf8_fault((tx_str){text, length}) == TX_NOWHERE)
        return must_have(json_stringn_nocheck(text, length));

    tx_str given = {text, length};
    char *mended = must_have(malloc(length * 3 + TX_UTF8_MAX)); /* U+FFFD takes three bytes */
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code_point = tx_utf8_next(given, &at);
        used += tx_utf8_encode(tx_is_surrogate(code_point) ? TX_REPLACEMENT_CHARACTER : code_point,
                               mended + used);
    }
    json_t *string = must_have(json_stringn(mended, used));
    free(mended);
    return string;
}

json_t *json_of_text(const char *text)
{
    return json_of_bytes(text, strlen(text));
}

json_t *json_of_result(const tx_result *result)
{
    if (result->type == TX_TEXT)
        return json_of_bytes(result->text, result->length);
    return must_have(result->type == TX_VECTOR ? json_pack("[ff]", result->x, result->y)
                                               : json_real(result->x));
}

static json_t *json_of_span(const char *key, const char *text, size_t start, size_t end)
{
    return must_have(json_pack("{sosIsI}", key, json_of_text(text), "start", (json_int_t)start,
                               "end", (json_int_t)end));
}

json_t *json_of_error(const tx_error *error)
{
    json_t *object = json_of_span("message", translated(error->message), error->start, error->end);
    json_object_set_new(object, "code", json_string(tx_status_name(error->code)));
    if (*error->hint)
        json_object_set_new(object, "hint", json_of_text(translated(error->hint)));
    if (*error->pasted)
        json_object_set_new(
            object, "pasted",
            json_of_span("text", error->pasted, error->pasted_start, error->pasted_end));
    return object;
}

/* Jansson escapes only what JSON requires, which leaves DEL, C1 and bidi controls raw. */
static void write_leaf(FILE *stream, const json_t *value)
{
    char *text = must_have(json_dumps(value, JSON_ENCODE_ANY));
    size_t length = strlen(text);
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        if ((unsigned char)text[at] < 0x7F) {
            at++;
            continue;
        }
        character c = character_at(text + at, length - at);
        if (c.is_escaped) {
            fwrite(text + written, 1, at - written, stream);
            fprintf(stream, "\\u%04X", (unsigned)c.code_point);
            written = at + c.length;
        }
        at += c.length;
    }
    fwrite(text + written, 1, length - written, stream);
    free(text);
}

typedef struct layout {
    bool is_spaced;
    int depth; /* of indentation; -1 on one line */
} layout;

static void write_value(FILE *stream, json_t *value, layout form);

static bool is_container(const json_t *value)
{
    return json_is_object(value) || json_is_array(value);
}

static layout inside(layout form)
{
    return (layout){form.is_spaced, form.depth < 0 ? -1 : form.depth + 1};
}

static void separate(FILE *stream, bool needs_comma, layout form)
{
    if (needs_comma)
        fputs(form.is_spaced && form.depth < 0 ? ", " : ",", stream);
    if (form.depth >= 0)
        fprintf(stream, "\n%*s", 2 * form.depth, "");
}

static void write_array(FILE *stream, json_t *array, layout form)
{
    if (!is_container(json_array_get(array, 0)))
        form.depth = -1;
    fputc('[', stream);
    for (size_t i = 0; i < json_array_size(array); i++) {
        separate(stream, i > 0, inside(form));
        write_value(stream, json_array_get(array, i), inside(form));
    }
    separate(stream, false, form);
    fputc(']', stream);
}

static void write_object(FILE *stream, json_t *object, layout form)
{
    if (json_object_size(object) == 0)
        form.depth = -1;
    const char *key = NULL;
    json_t *member = NULL;
    size_t count = 0;
    fputc('{', stream);
    json_object_foreach (object, key, member) {
        separate(stream, count++ > 0, inside(form));
        json_t *name = json_of_text(key);
        write_leaf(stream, name);
        json_decref(name);
        fputs(form.is_spaced ? ": " : ":", stream);
        write_value(stream, member, inside(form));
    }
    separate(stream, false, form);
    fputc('}', stream);
}

/* Jansson has one precision for a whole document, at which 0.8 is 0.80000000000000004 or π is
 * cut short. So the containers are walked here. */
static void write_value(FILE *stream, json_t *value, layout form)
{
    if (json_is_object(value)) {
        write_object(stream, value, form);
    } else if (json_is_array(value)) {
        write_array(stream, value, form);
    } else if (json_is_real(value)) {
        char text[TX_NUMBER_SIZE];
        tx_format_shortest(json_real_value(value), text);
        fputs(text, stream);
    } else {
        write_leaf(stream, value);
    }
}

void json_write(FILE *stream, json_t *value)
{
    write_value(stream, value, (layout){false, -1});
}

void json_write_line(FILE *stream, json_t *value)
{
    json_write(stream, must_have(value));
    fputc('\n', stream);
    json_decref(value);
}

void json_write_indented(FILE *stream, json_t *value)
{
    write_value(stream, value, (layout){true, 0});
    fputc('\n', stream);
}
