/* Letter case, and the comparisons that depend on it. Beyond ASCII it comes from the services, and
 * is ignored if they are NULL. */
#ifndef TX_STATE_LETTER_CASE_H
#define TX_STATE_LETTER_CASE_H

#include "base/str.h"

/* TX_TO_UPPER or TX_TO_LOWER. The result is a code point whatever the service says. */
uint32_t tx_map_case(const tx_services *services, uint32_t code_point, tx_conversion conversion);

/* Equality that ignores case, beyond ASCII too where the services can. */
bool tx_equal_ignoring_case(const tx_services *services, tx_str a, tx_str b);

/* A hash that is the same for all texts that differ only in letter case. */
uint32_t tx_hash_ignoring_case(const tx_services *services, tx_str text);

/* Compares as Windows sorts text for an English-speaking user, giving -1, 0 or 1. Punctuation comes
 * before digits and digits before letters. Accents, then case, then hyphens and apostrophes only
 * break ties: a < A < á < b, and coop < co-op < cop. */
int tx_alphabetical_order(const tx_services *services, tx_str a, tx_str b, bool ignore_case);

#endif
