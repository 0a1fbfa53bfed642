/* Splitting text into arguments, the way every template function and collection does. */
#ifndef TX_SYNTAX_ARGUMENTS_H
#define TX_SYNTAX_ARGUMENTS_H

#include "base/builder.h"

typedef struct tx_splitter {
    tx_str rest, separator;
    bool done;
} tx_splitter;

typedef struct tx_field {
    tx_str text; /* a slice of what was split: trimmed, then unquoted */
    bool quoted;
} tx_field;

/* The separator must not be empty. All-blank text has no fields. Escapes are left as they are. */
tx_splitter tx_split(tx_str text, tx_str separator);
bool tx_next_field(tx_splitter *splitter, tx_field *field);

/* Trims, then removes one pair of matching quotes. */
tx_field tx_unquote(tx_str text);

/* Whether the text may hold an escape: __LB__, a full-width brace or one of their kin. */
bool tx_may_hold_escapes(tx_str text);

/* Replaces the escapes. The text is copied into the arena only if there are any; false when out of
 * memory. */
bool tx_unescape(tx_arena *arena, tx_str *text);

#endif
