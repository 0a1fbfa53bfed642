/* Finds the few regexes that a text could match, among thousands, in one pass over the text.
 *
 * Nearly every trigger's regex needs some literal text, such as an ability's ID. It is filed under
 * three or four bytes of that, its key, and is a candidate only for a text that seems to have all
 * its literals.
 *
 * Which keys are rare depends on the log, so the index learns it. A regex that is often found in
 * vain moves to a key of some literal that the text lacked, and so comes to rest under a rare one.
 */
#ifndef TX_SIMULATION_INDEX_H
#define TX_SIMULATION_INDEX_H

#include "regex/pattern.h"

typedef struct tx_posting tx_posting;

/* All zero is an empty one. It lives in the arena that it is given. */
typedef struct tx_regex_index {
    struct tx_key_tables *tables;
    tx_posting *unfiled; /* those that need no literal of three bytes */
    uint64_t searches;
} tx_regex_index;

/* Files a valid pattern under the caller's number for it. False when out of memory. */
bool tx_index_regex(tx_regex_index *index, tx_arena *arena, tx_str pattern, uint32_t number);

/* Writes the number of each regex that might match, once and in no order, and returns how many. */
size_t tx_find_candidates(tx_regex_index *index, tx_str text, uint32_t *numbers);

#endif
