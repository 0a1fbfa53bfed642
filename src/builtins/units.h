/* UTF-16 positions in UTF-8 text.
 *
 * Only a character beyond U+FFFF is two units. Once each is split into its surrogates, a character
 * is a unit, and text can be cut and searched as .NET does it. */
#ifndef TX_BUILTINS_UNITS_H
#define TX_BUILTINS_UNITS_H

#include "base/utf8.h"
#include "builtins/call.h"

/* Each leaves text that needs no change where it is. */
bool tx_split_pairs(tx_call *call, tx_str *text);
bool tx_join_pairs(tx_call *call, tx_str *text);

/* The subject and the first argument, in a form in which bytes match just where units do. */
bool tx_comparable_texts(tx_call *call, tx_str *subject, tx_str *sought);

/* The offset that is `count` units on from `at`, in text whose pairs are split. */
size_t tx_skip_units(tx_str text, size_t at, size_t count);

/* The text as an array of units, in the arena. NULL on failure. */
uint16_t *tx_units_of(tx_call *call, tx_str text, size_t *count);

/* The unit that an argument stands for: itself if it is one unit long, or else its code. */
bool tx_unit_arg(tx_call *call, size_t index, bool strict, uint32_t *unit);

#endif
