/* Cutting up what people type in assignments and at the prompt: words, lists and quotes.
 *
 * A quote opens only at the start of a value, so that a name such as Y'shtola needs no care. There
 * are no escapes. */
#ifndef TX_BASE_TYPING_H
#define TX_BASE_TYPING_H

#include "base/error.h"

/* Takes off a pair of matching quotes. */
tx_str tx_unquoted(tx_str text);

/* Whether the text has a quote at a place where one could open. */
bool tx_may_open_quote(tx_str text);

/* The length of the word at the start. Quotes and brackets keep blanks inside it, and so does the
 * comma of "100, 95". */
size_t tx_word_length(tx_str text);

/* Takes the next word off the text, without a comma that ends it. False when none is left. */
bool tx_take_word(tx_str *text, tx_str *word);

/* A text that is being cut at a separator. */
typedef struct tx_fields {
    tx_str rest, separator;
    bool heeds_brackets; /* a separator inside brackets is then protected, as it is by quotes */
    bool is_done;
} tx_fields;

/* The offset of the next separator that nothing protects, or TX_NOWHERE. */
size_t tx_find_separator(const tx_fields *fields);

/* The fields between the first of these separators that the text has, which are listed with spaces
 * between: ", ，" takes the full-width comma only where there is no ASCII one. */
tx_fields tx_fields_of(tx_str text, const char *separators, bool heeds_brackets);

/* Fails if the text has both its ASCII separator and the full-width form of that, with nothing to
 * protect either. "左，右, 中" may be meant as two items or as three. */
bool tx_check_separators(const tx_fields *fields, tx_error *error);

/* Takes the next field, trimmed. Empty text has one. False after the last. */
bool tx_take_field(tx_fields *fields, tx_str *field);

/* Splits NAME=VALUE at the first "=" or "＝" that is not within the brackets of a name such as
 * _entity[HP=1].X. Nothing is trimmed. False if there is no name or no such sign. */
bool tx_split_assignment(tx_str text, tx_str *name, tx_str *value);

/* The same for the looser form of `:set`, where blanks may stand for the sign and a name with
 * blanks goes in double quotes. The name loses those quotes, and the value is trimmed. */
bool tx_split_setting(tx_str line, tx_str *name, tx_str *value);

#endif
