/* Letter case: ASCII here, and the rest of Unicode through the services, unless they are NULL. */
#ifndef TX_STATE_LETTER_CASE_H
#define TX_STATE_LETTER_CASE_H

#include "base/str.h"

/* TX_TO_UPPER or TX_TO_LOWER. The result is a code point whatever the service says. */
uint32_t tx_map_case(const tx_services *services, uint32_t code_point, tx_conversion conversion);

/* Equality that ignores case, beyond ASCII too where the services can. */
bool tx_equal_ignoring_case(const tx_services *services, tx_str a, tx_str b);

/* The same for all texts that are equal in that way. */
uint32_t tx_hash_ignoring_case(const tx_services *services, tx_str text);

#endif
