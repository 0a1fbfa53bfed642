#include "base/str.h"

#include "base/utf8.h"

bool tx_str_equal_nocase(tx_str a, tx_str b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (tx_ascii_lower(a.data[i]) != tx_ascii_lower(b.data[i]))
            return false;
    return true;
}

size_t tx_str_find_char(tx_str text, char c)
{
    const char *found = memchr(text.data, c, text.length);
    return found ? (size_t)(found - text.data) : TX_NOWHERE;
}

size_t tx_str_find_last_char(tx_str text, char c)
{
    for (size_t i = text.length; i-- > 0;)
        if (text.data[i] == c)
            return i;
    return TX_NOWHERE;
}

static size_t find_short(tx_str text, tx_str needle)
{
    size_t starts = text.length - needle.length + 1;
    for (size_t at = 0; at < starts; at++) {
        size_t skip = tx_str_find_char(tx_str_slice(text, at, starts), needle.data[0]);
        if (skip == TX_NOWHERE)
            break;
        at += skip;
        if (tx_str_starts(tx_str_from(text, at), needle))
            return at;
    }
    return TX_NOWHERE;
}

/* A rolling hash keeps "aaa...ab" in "aaa...a" from taking quadratic time. */
static size_t find_long(tx_str text, tx_str needle)
{
    const uint64_t base = 0x01000193, prime = 0xFFFFFFFB;
    uint64_t wanted = 0, window = 0, leading = 1;
    for (size_t i = 0; i < needle.length; i++) {
        wanted = (wanted * base + (unsigned char)needle.data[i]) % prime;
        window = (window * base + (unsigned char)text.data[i]) % prime;
        leading = leading * base % prime;
    }
    for (size_t at = 0;; at++) {
        if (window == wanted && tx_str_starts(tx_str_from(text, at), needle))
            return at;
        if (at + needle.length == text.length)
            return TX_NOWHERE;
        uint64_t leaving = (prime - leading) * (unsigned char)text.data[at];
        window = (window * base + leaving + (unsigned char)text.data[at + needle.length]) % prime;
    }
}

size_t tx_str_find(tx_str text, tx_str needle)
{
    if (needle.length == 0 || needle.length > text.length)
        return needle.length == 0 ? 0 : TX_NOWHERE;
    return needle.length <= 64 ? find_short(text, needle) : find_long(text, needle);
}

bool tx_str_cut(tx_str text, tx_str mark, tx_str *before, tx_str *after)
{
    size_t at = tx_str_find(text, mark);
    *before = tx_str_slice(text, 0, at == TX_NOWHERE ? text.length : at);
    *after = tx_str_from(text, at == TX_NOWHERE ? text.length : at + mark.length);
    return at != TX_NOWHERE;
}

size_t tx_length_before(tx_str text, const char *set)
{
    size_t length = 0;
    while (length < text.length && !tx_is_one_of(text.data[length], set))
        length++;
    return length;
}

bool tx_str_has_nocase(tx_str text, tx_str part)
{
    for (size_t at = 0; at + part.length <= text.length; at++)
        if (tx_str_equal_nocase(tx_str_slice(text, at, at + part.length), part))
            return true;
    return false;
}

/* The length of the blank that the text starts with, or 0. The text need not be valid UTF-8. */
static size_t leading_blank(tx_str text)
{
    unsigned char first = (unsigned char)text.data[0];
    if (first < 0x80)
        return first == ' ' || (first >= '\t' && first <= '\r');
    size_t length = first == 0xC2 ? 2 : first >= 0xE1 && first <= 0xE3 ? 3 : 0;
    size_t at = 0;
    return length > 0 && length <= text.length && tx_is_blank(tx_utf8_next(text, &at)) ? length : 0;
}

tx_str tx_drop_leading_blanks(tx_str text)
{
    for (size_t blank; text.length > 0 && (blank = leading_blank(text)) > 0;)
        text = tx_str_from(text, blank);
    return text;
}

tx_str tx_drop_trailing_blanks(tx_str text)
{
    while (text.length > 0) {
        size_t last = tx_utf8_floor(text, text.length - 1);
        if (leading_blank(tx_str_from(text, last)) != text.length - last)
            break;
        text.length = last;
    }
    return text;
}

bool tx_next_name(tx_str *names, tx_str *name)
{
    size_t end = 0;
    while (end < names->length && names->data[end] != ' ')
        end++;
    *name = tx_str_slice(*names, 0, end);
    *names = tx_str_from(*names, end < names->length ? end + 1 : end);
    return end > 0;
}

tx_str tx_first_name(const char *names)
{
    return (tx_str){names, strcspn(names, " ")};
}

uint32_t tx_hash(tx_str text)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = text.length, word;
    size_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 29;
    }
    for (word = 0; at < text.length; at++)
        word = word << 8 | (unsigned char)text.data[at];
    hash = (hash ^ word) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}
