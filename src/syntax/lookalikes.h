/* Characters that an input method types in place of ASCII ones: tabs, wide spaces, （ ） ， − × ÷.
 */
#ifndef TX_SYNTAX_LOOKALIKES_H
#define TX_SYNTAX_LOOKALIKES_H

#include "base/error.h"

/* The first one at or after `from`; an empty span if there is none. */
tx_span tx_find_lookalike(tx_str text, size_t from);

static inline bool tx_has_lookalike(tx_str text)
{
    return tx_find_lookalike(text, 0).end > 0;
}

/* Overwrites one with its ASCII form, padded with spaces so that no offset moves. */
void tx_replace_lookalike(char *text, tx_span found);

#endif
