#include "cli/json_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/language.h"
#include "cli/system/system.h"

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

void put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_of_text(text));
}

void put_integer(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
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
    put_text(object, "code", tx_status_name(error->code));
    put_text(object, "hint", *error->hint ? translated(error->hint) : NULL);
    if (*error->pasted)
        json_object_set_new(
            object, "pasted",
            json_of_span("text", error->pasted, error->pasted_start, error->pasted_end));
    return object;
}

static void put(void *stream, tx_str piece)
{
    fwrite(piece.data, 1, piece.length, stream);
}

static void write_array(FILE *stream, json_t *array)
{
    fputc('[', stream);
    for (size_t i = 0; i < json_array_size(array); i++) {
        fputs(i > 0 ? "," : "", stream);
        json_write(stream, json_array_get(array, i));
    }
    fputc(']', stream);
}

static void write_object(FILE *stream, json_t *object)
{
    const char *key = NULL;
    json_t *member = NULL;
    size_t count = 0;
    fputc('{', stream);
    json_object_foreach (object, key, member) {
        fputs(count++ > 0 ? "," : "", stream);
        tx_write_json_string(tx_str_of(key), put, stream);
        fputc(':', stream);
        json_write(stream, member);
    }
    fputc('}', stream);
}

/* Jansson has one precision for a whole document, at which 0.8 is 0.80000000000000004 or π is
 * cut short, and it leaves raw what a terminal would obey. So the value is walked here. */
void json_write(FILE *stream, json_t *value)
{
    char digits[TX_NUMBER_SIZE];
    if (json_is_object(value))
        write_object(stream, value);
    else if (json_is_array(value))
        write_array(stream, value);
    else if (json_is_string(value))
        tx_write_json_string((tx_str){json_string_value(value), json_string_length(value)}, put,
                             stream);
    else if (json_is_real(value))
        put(stream, (tx_str){digits, tx_format_shortest(json_real_value(value), digits)});
    else if (json_is_integer(value))
        put(stream, (tx_str){digits, tx_format_integer(json_integer_value(value), digits)});
    else
        fputs(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null", stream);
}

void json_write_line(FILE *stream, json_t *value)
{
    json_write(stream, must_have(value));
    fputc('\n', stream);
    json_decref(value);
}
