/* Finding the name that was probably meant. */
#ifndef TX_BASE_SUGGEST_H
#define TX_BASE_SUGGEST_H

#include "base/error.h"

typedef struct tx_suggestion {
    tx_str typed, best;
    size_t distance;
} tx_suggestion;

tx_suggestion tx_suggestion_for(tx_str typed);
void tx_consider(tx_suggestion *suggestion, tx_str candidate);

/* Considers each name of a list such as "θ angle". */
void tx_consider_names(tx_suggestion *suggestion, const char *names);

/* Sets the hint to "did you mean ...?" if a candidate was near enough. Returns false. */
bool tx_suggest(tx_error *error, const tx_suggestion *suggestion);

#endif
