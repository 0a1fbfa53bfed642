/* Alphabetical order, as Windows sorts text for an English-speaking user. */
#ifndef TX_BUILTINS_COLLECTION_ORDERING_H
#define TX_BUILTINS_COLLECTION_ORDERING_H

#include "base/str.h"

/* -1, 0 or 1. Punctuation comes before digits and digits before letters. Accents, then case, then
 * hyphens and apostrophes only break ties: a < A < á < b, and coop < co-op < cop. */
int tx_alphabetical_order(const tx_services *services, tx_str a, tx_str b, bool ignore_case);

#endif
