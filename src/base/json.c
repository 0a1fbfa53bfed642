#include "base/json.h"

#include "base/number.h"
#include "base/utf8.h"

void tx_write_json_string(tx_str text, void (*put)(void *user, tx_str piece), void *user)
{
    static const char named[] = "\"\\\b\f\n\r\t", names[] = "\"\\bfnrt";
    size_t written = 0;
    put(user, TX_STR("\""));
    for (size_t at = 0, next = 0; at < text.length; at = next) {
        uint32_t c = tx_utf8_next(text, &next);
        if (!tx_is_control(c) && c != '"' && c != '\\' && c != 0xFDD0)
            continue;
        const char *name = memchr(named, text.data[at], sizeof named - 1);
        char escape[2 + TX_NUMBER_SIZE] = {'\\', (char)(name ? names[name - named] : 'u')};
        put(user, tx_str_slice(text, written, at));
        put(user, (tx_str){escape, 2 + (name ? 0 : tx_format_hex(c, 4, escape + 2))});
        written = next;
    }
    put(user, tx_str_from(text, written));
    put(user, TX_STR("\""));
}

/* No list of a state is longer. */
enum { MOST_ITEMS = 1 << 24 };

#if TX_HAVE_JANSSON

/* Two bytes of JSON can take a kilobyte, in Jansson and then as an entity, so the values are
 * counted first, each by the mark that comes with it. The weights follow the memory. */
bool tx_check_json_size(const char *text, size_t length, size_t most_values, tx_error *error)
{
    static const uint8_t weights[UINT8_MAX + 1] = {[','] = 1, [':'] = 2, ['['] = 3, ['{'] = 8};
    size_t count = 0, commas_in_a_row = 0;
    bool is_in_string = false;
    for (size_t at = 0; at < length && count <= most_values; at++) {
        is_in_string ^= text[at] == '"';
        size_t weight = is_in_string ? 0 : weights[(unsigned char)text[at]];
        count += weight;
        commas_in_a_row = weight > 1 ? 0 : commas_in_a_row + weight;
        if (commas_in_a_row == MOST_ITEMS)
            return tx_fail(error, TX_ERROR_LIMIT, "a list is past the limit of %d items",
                           MOST_ITEMS);
        at += text[at] == '\\';
    }
    return count <= most_values ||
           tx_fail(error, TX_ERROR_LIMIT,
                   "too many values: the limit is %zu, where a key counts as 2, an array as 3 and "
                   "an object as 8",
                   most_values);
}

json_t *tx_parse_json(const char *text, size_t length, json_error_t *error)
{
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES;
    json_t *value = json_loadb(text, length, flags, error);
    if (!value && json_error_code(error) == json_error_numeric_overflow)
        value = json_loadb(text, length, flags | JSON_DECODE_INT_AS_REAL, error);
    return value;
}

#endif
