/* What a trigger's regex can match, judging by its text. */
#ifndef TX_PACK_PATTERNS_H
#define TX_PACK_PATTERNS_H

#include "base/builder.h"
#include "base/error.h"

/* Looks for a reason why the regex cannot do its job on the game's network or parsed lines: it is
 * for the other source or for a form that ACT no longer writes, or a slip makes it match nothing or
 * everything. Returns the code of the warning, with a message and a hint in `why`, or NULL. */
const char *tx_pattern_trouble(tx_str pattern, bool is_network, tx_error *why);

/* The pattern inside the group that ${name} reads, by name or number. False if there is not exactly
 * one such group. */
bool tx_find_group(tx_str pattern, tx_str name, tx_str *inside);

#endif
