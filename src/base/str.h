/* A view of bytes that someone else owns. It need not end in a NUL. */
#ifndef TX_BASE_STR_H
#define TX_BASE_STR_H

#include <string.h>

#include "trigex/trigex.h"

typedef struct tx_str {
    const char *data; /* never NULL */
    size_t length;
} tx_str;

#define TX_STR(literal) ((tx_str){"" literal, sizeof(literal) - 1})
#define TX_NOWHERE ((size_t)-1)

/* Triggernometry's stand-in for a line break, which is what templates see until the very end. */
#define TX_LINE_BREAK "⏎"

static inline tx_str tx_str_of(const char *string)
{
    return (tx_str){string, strlen(string)};
}

/* Text as the public API takes it: NULL is empty, and the length may be TX_STRLEN. */
static inline tx_str tx_str_given(const char *text, size_t length)
{
    return !text ? TX_STR("") : length == TX_STRLEN ? tx_str_of(text) : (tx_str){text, length};
}

static inline tx_str tx_str_slice(tx_str text, size_t start, size_t end)
{
    return (tx_str){text.data + start, end - start};
}

static inline tx_str tx_str_from(tx_str text, size_t start)
{
    return tx_str_slice(text, start, text.length);
}

/* Most names and values are a few bytes long, for which a call to memcmp is the larger cost. One
 * of a constant size compiles to a single comparison. */
static inline bool tx_str_equal(tx_str a, tx_str b)
{
    size_t n = a.length;
    if (n != b.length)
        return false;
    if (n < 4)
        return n == 0 || (a.data[0] == b.data[0] && a.data[n / 2] == b.data[n / 2] &&
                          a.data[n - 1] == b.data[n - 1]);
    if (memcmp(a.data + n - 4, b.data + n - 4, 4) != 0)
        return false;
    return n <= 8 ? memcmp(a.data, b.data, 4) == 0 : memcmp(a.data, b.data, n - 4) == 0;
}

static inline bool tx_str_is(tx_str text, const char *string)
{
    return tx_str_equal(text, tx_str_of(string));
}

static inline bool tx_str_starts(tx_str text, tx_str prefix)
{
    return text.length >= prefix.length && memcmp(text.data, prefix.data, prefix.length) == 0;
}

static inline bool tx_str_ends(tx_str text, tx_str suffix)
{
    return text.length >= suffix.length &&
           tx_str_starts(tx_str_from(text, text.length - suffix.length), suffix);
}

static inline bool tx_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char tx_ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool tx_is_letter_or_digit(char c)
{
    return tx_is_digit(c) || (tx_ascii_lower(c) >= 'a' && tx_ascii_lower(c) <= 'z');
}

/* Whether the byte may be in a name, where any character beyond ASCII counts as a letter. */
static inline bool tx_is_word_byte(char c)
{
    return tx_is_letter_or_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* Equality that ignores ASCII case, as the names of functions, prefixes and members do. */
bool tx_str_equal_nocase(tx_str a, tx_str b);

/* Offsets of the first or last occurrence, or TX_NOWHERE. */
size_t tx_str_find_char(tx_str text, char c);
size_t tx_str_find_last_char(tx_str text, char c);
size_t tx_str_find(tx_str text, tx_str needle);

static inline bool tx_str_has(tx_str text, char c)
{
    return tx_str_find_char(text, c) != TX_NOWHERE;
}

static inline bool tx_str_contains(tx_str text, tx_str part)
{
    return tx_str_find(text, part) != TX_NOWHERE;
}

/* Cuts the text at the first mark, which neither side keeps. If there is none, the result is false,
 * `before` is the whole text and `after` is empty. */
bool tx_str_cut(tx_str text, tx_str mark, tx_str *before, tx_str *after);

/* Takes the text up to the first mark, or all of it, and leaves what follows the mark. */
static inline tx_str tx_take_until(tx_str *text, char mark)
{
    tx_str taken;
    tx_str_cut(*text, (tx_str){&mark, 1}, &taken, text);
    return taken;
}

static inline bool tx_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* How many bytes at the start of the text are not in the set, as strcspn() counts them. */
size_t tx_length_before(tx_str text, const char *set);

/* Whether the text has the part in it, in either ASCII case. */
bool tx_str_has_nocase(tx_str text, tx_str part);

/* Trimming drops blanks: Unicode white space and TX_LINE_BREAK. Most texts have a visible ASCII
 * character at their edges, and need neither of these two calls. */
tx_str tx_drop_leading_blanks(tx_str text);
tx_str tx_drop_trailing_blanks(tx_str text);

static inline tx_str tx_trim_start(tx_str text)
{
    return text.length == 0 || (signed char)text.data[0] > ' ' ? text
                                                               : tx_drop_leading_blanks(text);
}

static inline tx_str tx_trim_end(tx_str text)
{
    return text.length == 0 || (signed char)text.data[text.length - 1] > ' '
               ? text
               : tx_drop_trailing_blanks(text);
}

static inline tx_str tx_trim(tx_str text)
{
    return tx_trim_end(tx_trim_start(text));
}

/* Takes the next name off a list such as "θ angle". False when none is left. */
bool tx_next_name(tx_str *names, tx_str *name);
tx_str tx_first_name(const char *names);

/* Whether such a list has the name, exactly or else in either ASCII case. */
static inline bool tx_is_named(const char *names, tx_str name, bool exactly)
{
    for (const char *alias = names;; alias++) {
        size_t same = 0;
        while (same < name.length && (unsigned char)alias[same] > ' ' &&
               (exactly ? alias[same] == name.data[same]
                        : tx_ascii_lower(alias[same]) == tx_ascii_lower(name.data[same])))
            same++;
        if (same == name.length && (unsigned char)alias[same] <= ' ')
            return true;
        alias = strchr(alias + same, ' ');
        if (!alias)
            return false;
    }
}

uint32_t tx_hash(tx_str text);

#endif
