/* What a trigger's regex can match, judging by its text. */
#ifndef TX_PACK_PATTERNS_H
#define TX_PACK_PATTERNS_H

#include "base/builder.h"
#include "base/error.h"

/* The pattern inside the group that ${name} reads, by name or number. False if there is not exactly
 * one such group. */
bool tx_find_group(tx_str pattern, tx_str name, tx_str *inside);

#endif
