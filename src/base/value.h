/* A piece of text on its way into an expression, with what is known about it.
 *
 * Pasting makes a value part of the syntax around it. Its traits say in one word whether it could
 * change that syntax, and a number is read once, when it is stored. */
#ifndef TX_BASE_VALUE_H
#define TX_BASE_VALUE_H

#include "base/number.h"

enum tx_trait {
    /* What the text contains. A needless bit only costs a slower route, so each may be set when in
     * doubt, but a missing one would give a wrong result. */
    TX_HAS_COMMA = 1 << 0,
    TX_HAS_QUOTE = 1 << 1,
    TX_HAS_CHOICE_MARK = 1 << 2, /* ? : */
    TX_HAS_SQUARE_BRACKET = 1 << 3,
    TX_HAS_PARENTHESIS = 1 << 4,
    TX_HAS_DOT = 1 << 5,
    TX_HAS_ESCAPE = 1 << 6,         /* a full-width brace, or what could be part of __LB__ */
    TX_HAS_TEMPLATE_MARK = 1 << 7,  /* $ { } ¤, or their full-width forms */
    TX_HAS_RAW_LINE_BREAK = 1 << 8, /* CR or LF */
    TX_HAS_LINE_BREAK = 1 << 9,     /* TX_LINE_BREAK */
    TX_HAS_SURROGATE = 1 << 10,
    TX_IS_BLANK = 1 << 11, /* empty, or nothing but blanks */

    TX_IS_NUMBER = 1 << 12,      /* the text is a decimal number, and `number` is its value */
    TX_IS_UNPRINTED = 1 << 13,   /* there is no text yet: it is tx_format_number() of `number` */
    TX_IS_GAME_TEXT = 1 << 14,   /* anyone may have written it, so its template marks stay text */
    TX_IS_ACTIVE = 1 << 15,      /* its template marks count, so it must be scanned again */
    TX_HAS_MARKED_FORM = 1 << 16 /* a variable that holds game text; see state/game_text.h */
};

typedef struct tx_value {
    const char *data;
    uint32_t length;
    uint32_t traits;
    double number;
} tx_value;

#define TX_EMPTY_VALUE ((tx_value){"", 0, TX_IS_BLANK, 0})
#define TX_NUMBER_TRAITS (TX_IS_NUMBER | TX_HAS_DOT)

/* The TX_HAS_ traits and TX_IS_BLANK. */
uint32_t tx_traits_of(tx_str text);

bool tx_is_template_mark(uint32_t code_point);

/* The value borrows the text, which must be under 4 GiB. */
static inline tx_value tx_value_of(tx_str text)
{
    double number;
    return tx_read_decimal(text, &number)
               ? (tx_value){text.data, (uint32_t)text.length, TX_NUMBER_TRAITS, number}
               : (tx_value){text.data, (uint32_t)text.length, tx_traits_of(text), 0};
}

/* A number that is printed only if its text is needed. It must be below TX_PRINTABLE_BELOW, and one
 * that tx_as_printed() leaves as it is. */
static inline tx_value tx_value_of_number(double number)
{
    return (tx_value){"", 0, TX_NUMBER_TRAITS | TX_IS_UNPRINTED, number};
}

/* The text of a value. One that is TX_IS_UNPRINTED has none yet: use tx_spell() for those. */
static inline tx_str tx_value_text(const tx_value *value)
{
    return (tx_str){value->data, value->length};
}

/* The text of any value; an unprinted one is printed into `digits`. */
static inline tx_str tx_spell(const tx_value *value, char digits[TX_NUMBER_SIZE])
{
    return value->traits & TX_IS_UNPRINTED
               ? (tx_str){digits, tx_format_number(value->number, digits)}
               : tx_value_text(value);
}

#endif
