/* UTF-8 in the library.
 *
 * Text from outside is checked once, on the way in. Inside, a slice may cut a surrogate pair, so
 * text may also hold a lone surrogate, encoded in three bytes like any other code point. What
 * leaves the library is mended first. */
#ifndef TX_BASE_UTF8_H
#define TX_BASE_UTF8_H

#include "base/str.h"

enum { TX_UTF8_MAX = 4, TX_REPLACEMENT_CHARACTER = 0xFFFD };

/* The offset of the first byte that is not valid UTF-8, or TX_NOWHERE. */
size_t tx_utf8_fault(tx_str text);

/* Decodes the code point at *at, which must be within the text, and moves past it. A byte that
 * starts no character is taken alone, as TX_REPLACEMENT_CHARACTER. */
uint32_t tx_utf8_next(tx_str text, size_t *at);

/* Returns the number of bytes written. */
size_t tx_utf8_encode(uint32_t code_point, char bytes[TX_UTF8_MAX]);

/* The start of the character that holds the byte at `at`; the length stays as it is. */
size_t tx_utf8_floor(tx_str text, size_t at);

/* As many whole characters as fit in that many bytes. */
static inline tx_str tx_utf8_cut(tx_str text, size_t most)
{
    return text.length <= most ? text : (tx_str){text.data, tx_utf8_floor(text, most)};
}

/* Copies as many as fit in `size` bytes with a NUL, and returns their length. */
size_t tx_copy_cut(char *to, size_t size, tx_str text);

/* Writes the text's characters in reverse order, which takes as many bytes. */
void tx_utf8_reverse(char *to, tx_str text);

size_t tx_utf16_length(tx_str text);

/* Joins the halves of surrogate pairs that have come together, and replaces lone ones. In place;
 * returns the new length, which is never greater. */
size_t tx_utf8_mend(char *text, size_t length);

/* Unicode white space, or TX_LINE_BREAK. */
bool tx_is_blank(uint32_t code_point);

/* Whether a terminal would obey it: a control character, a line separator or a bidi control. */
bool tx_is_control(uint32_t c);

static inline bool tx_is_surrogate(uint32_t code_point)
{
    return code_point >= 0xD800 && code_point <= 0xDFFF;
}

/* The character that two UTF-16 units spell, or 0 if they are not a surrogate pair. */
static inline uint32_t tx_join_surrogates(uint32_t high, uint32_t low)
{
    bool is_pair = high >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10;
    return is_pair ? 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)) : 0;
}

#endif
