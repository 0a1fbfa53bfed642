/* The regex functions of tx_services that this build brings: PCRE2's, or ones that refuse. */
#ifndef TX_REGEX_REGEX_SERVICE_H
#define TX_REGEX_REGEX_SERVICE_H

#include "trigex/trigex.h"

/* None of the four reads `user`, which is the host's. */
void tx_use_own_regexes(tx_services *services);

#endif
