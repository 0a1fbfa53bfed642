#include "base/utf8.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static size_t encoded_length(uint32_t code_point)
{
    return code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
}

/* The length of the character that the text starts with, or 0 if it is malformed. */
static size_t decode(tx_str text, uint32_t *code_point)
{
    unsigned char first = (unsigned char)text.data[0];
    size_t length = first < 0x80 ? 1 : first < 0xC0 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (length == 0 || length > text.length || first > 0xF4)
        return 0;
    uint32_t value = length == 1 ? first : first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text.data[i]))
            return 0;
        value = value << 6 | ((unsigned char)text.data[i] & 0x3FU);
    }
    *code_point = value;
    return value <= 0x10FFFF && encoded_length(value) == length ? length : 0;
}

static bool starts_with_eight_ascii(tx_str text)
{
    uint64_t word;
    if (text.length < sizeof word)
        return false;
    memcpy(&word, text.data, sizeof word);
    return (word & 0x8080808080808080U) == 0;
}

static size_t skip_ascii(tx_str text, size_t at)
{
    while (starts_with_eight_ascii(tx_str_from(text, at)))
        at += 8;
    while (at < text.length && (unsigned char)text.data[at] < 0x80)
        at++;
    return at;
}

/* Chinese and Japanese have three bytes to a character. After these first bytes, no such character
 * is too long for its value or a surrogate, so it need not be decoded. */
static bool starts_with_safe_triple(tx_str text)
{
    return text.length >= 3 && (unsigned char)text.data[0] >= 0xE1 &&
           (unsigned char)text.data[0] <= 0xEC && is_continuation(text.data[1]) &&
           is_continuation(text.data[2]);
}

size_t tx_utf8_fault(tx_str text)
{
    for (size_t at = skip_ascii(text, 0); at < text.length;) {
        tx_str rest = tx_str_from(text, at);
        if (starts_with_safe_triple(rest)) {
            at += 3;
            continue;
        }
        uint32_t code_point = 0;
        size_t length = (unsigned char)rest.data[0] < 0x80 ? 1 : decode(rest, &code_point);
        if (length == 0 || tx_is_surrogate(code_point))
            return at;
        at = skip_ascii(text, at + length);
    }
    return TX_NOWHERE;
}

uint32_t tx_utf8_next(tx_str text, size_t *at)
{
    uint32_t code_point = 0;
    size_t length = decode(tx_str_from(text, *at), &code_point);
    *at += length > 0 ? length : 1;
    return length > 0 ? code_point : TX_REPLACEMENT_CHARACTER;
}

size_t tx_utf8_encode(uint32_t code_point, char bytes[TX_UTF8_MAX])
{
    static const unsigned char first_bits[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = encoded_length(code_point);
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
    bytes[0] = (char)(first_bits[length] | code_point);
    return length;
}

size_t tx_utf8_floor(tx_str text, size_t at)
{
    while (at > 0 && at < text.length && is_continuation(text.data[at]))
        at--;
    return at;
}

size_t tx_copy_cut(char *to, size_t size, tx_str text)
{
    text = tx_utf8_cut(text, size - 1);
    memcpy(to, text.data, text.length);
    to[text.length] = '\0';
    return text.length;
}

void tx_utf8_reverse(char *to, tx_str text)
{
    for (size_t start = 0, end = 0; start < text.length; start = end) {
        tx_utf8_next(text, &end);
        memcpy(to + text.length - end, text.data + start, end - start);
    }
}

size_t tx_utf16_length(tx_str text)
{
    size_t units = 0;
    for (size_t i = 0; i < text.length; i++)
        units += (size_t)!is_continuation(text.data[i]) + ((unsigned char)text.data[i] >= 0xF0);
    return units;
}

size_t tx_utf8_mend(char *text, size_t length)
{
    tx_str from = {text, length};
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint32_t code_point = tx_utf8_next(from, &at);
        if (!tx_is_surrogate(code_point)) {
            while (start < at)
                text[written++] = text[start++];
            continue;
        }
        size_t after = at;
        uint32_t paired =
            at < length ? tx_join_surrogates(code_point, tx_utf8_next(from, &after)) : 0;
        at = paired ? after : at;
        written += tx_utf8_encode(paired ? paired : TX_REPLACEMENT_CHARACTER, text + written);
    }
    return written;
}

bool tx_is_blank(uint32_t code_point)
{
    switch (code_point) {
    case ' ':
    case 0x85:
    case 0xA0:
    case 0x1680:
    case 0x2028:
    case 0x2029:
    case 0x202F:
    case 0x205F:
    case 0x23CE:
    case 0x3000:
        return true;
    default:
        return (code_point >= '\t' && code_point <= '\r') ||
               (code_point >= 0x2000 && code_point <= 0x200A);
    }
}

bool tx_is_control(uint32_t c)
{
    return c < ' ' || (c >= 0x7F && c < 0xA0) || c == 0x061C || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}
