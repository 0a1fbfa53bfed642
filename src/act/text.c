#include "act/text.h"

#include <stdio.h>
#include <stdlib.h>

size_t act_find(act_text text, const char *needle)
{
    for (size_t at = 0; at < text.length; at++) {
        const char *first = memchr(text.bytes + at, needle[0], text.length - at);
        if (!first)
            break;
        at = (size_t)(first - text.bytes);
        if (act_starts_with(act_from(text, at), needle))
            return at;
    }
    return text.length;
}

bool act_contains(act_text text, const char *needle)
{
    return act_find(text, needle) < text.length;
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool act_is_nocase(act_text text, const char *ascii)
{
    if (text.length != strlen(ascii))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (lower(text.bytes[i]) != lower(ascii[i]))
            return false;
    }
    return true;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

act_text act_trim(act_text text)
{
    while (text.length > 0 && is_space(text.bytes[0]))
        text = act_from(text, 1);
    while (text.length > 0 && is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

bool act_in_list(const char *list, const char *word)
{
    while (*list) {
        act_text item = {list, strcspn(list, " ")};
        if (act_is(item, word))
            return true;
        list += item.length + (list[item.length] == ' ');
    }
    return false;
}

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

size_t act_character_start(act_text text, size_t offset)
{
    if (offset >= text.length)
        return text.length;
    while (offset > 0 && is_continuation(text.bytes[offset]))
        offset--;
    return offset;
}

act_text act_head(act_text text, size_t most)
{
    return act_slice(text, 0, act_character_start(text, most));
}

/* The length of the non-ASCII character that the text starts with, or 0 if it is invalid. */
static size_t sequence_length(act_text text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned lead = (unsigned char)text.bytes[0];
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > text.length)
        return 0;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text.bytes[i]))
            return 0;
        code = code << 6 | ((unsigned char)text.bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

size_t act_valid_utf8(act_text text)
{
    size_t at = 0;
    while (at < text.length) {
        bool ascii = (unsigned char)text.bytes[at] < 0x80;
        size_t length = ascii ? 1 : sequence_length(act_from(text, at));
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

bool act_read_hex(act_text text, uint32_t *value)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        int c = lower(text.bytes[i]);
        int digit = act_is_digit(text.bytes[i]) ? c - '0' : c >= 'a' ? c - 'a' + 10 : 16;
        if (digit > 15 || sum >> 28)
            return false;
        sum = sum << 4 | (uint32_t)digit;
    }
    *value = sum;
    return text.length > 0;
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Where the first field ends if it is wholly in quotes; otherwise 0. */
static size_t quoted_field_end(act_text text, char separator)
{
    size_t at = 0;
    while (at < text.length && text.bytes[at] != separator && is_space(text.bytes[at]))
        at++;
    if (at == text.length || !is_quote(text.bytes[at]))
        return 0;
    const char *close = memchr(text.bytes + at + 1, text.bytes[at], text.length - at - 1);
    if (!close)
        return 0;
    at = (size_t)(close - text.bytes) + 1;
    while (at < text.length && text.bytes[at] != separator && is_space(text.bytes[at]))
        at++;
    return at == text.length || text.bytes[at] == separator ? at : 0;
}

act_text act_take_field(act_text *rest, char separator)
{
    size_t end = quoted_field_end(*rest, separator);
    if (end == 0)
        end = act_find(*rest, (char[]){separator, '\0'});
    act_text field = act_trim(act_slice(*rest, 0, end));
    *rest = end < rest->length ? act_from(*rest, end + 1) : (act_text){NULL, 0};
    if (field.length >= 2 && is_quote(field.bytes[0]) &&
        field.bytes[0] == field.bytes[field.length - 1])
        return act_slice(field, 1, field.length - 1);
    return field;
}

void *act_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    if (count > SIZE_MAX / 4 / item_size)
        return NULL;
    size_t wanted = 2 * count + 8;
    items = realloc(items, wanted * item_size);
    if (items)
        *capacity = wanted;
    return items;
}

void act_append(act_buffer *buffer, act_text text)
{
    size_t length = buffer->length + text.length;
    char *bytes = buffer->failed ? NULL : act_grow(buffer->bytes, length, &buffer->capacity, 1);
    if (!bytes) {
        buffer->failed = true;
        return;
    }
    memcpy(bytes + buffer->length, text.bytes, text.length);
    bytes[length] = '\0';
    buffer->bytes = bytes;
    buffer->length = length;
}

void act_truncate(act_buffer *buffer, size_t length)
{
    if (length >= buffer->length)
        return;
    buffer->length = length;
    buffer->bytes[length] = '\0';
}

act_text act_buffer_text(const act_buffer *buffer)
{
    return (act_text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void act_buffer_free(act_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (act_buffer){0};
}

enum { LONGEST_NAME = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. ASCII case is free. */
static size_t edit_distance(act_text a, act_text b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t change = lower(a.bytes[i - 1]) != lower(b.bytes[j - 1]);
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                a.bytes[i - 2] == b.bytes[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

act_nearest act_nearest_to(act_text typed)
{
    size_t allowed = typed.length < 3 ? 0 : typed.length < 12 ? 1 : 2;
    return (act_nearest){.typed = typed, .best = {"", 0}, .distance = allowed + 1};
}

void act_consider(act_nearest *nearest, act_text candidate)
{
    size_t shorter = least(nearest->typed.length, candidate.length);
    size_t longer = nearest->typed.length + candidate.length - shorter;
    if (longer > LONGEST_NAME || longer - shorter >= nearest->distance)
        return;
    size_t distance = edit_distance(nearest->typed, candidate);
    if (distance < nearest->distance) {
        nearest->distance = distance;
        nearest->best = candidate;
    }
}

void act_suggest(const act_nearest *nearest, char *hint, size_t size)
{
    if (nearest->best.length > 0)
        snprintf(hint, size, "did you mean '%.*s'?", ACT_QUOTE(nearest->best));
}
