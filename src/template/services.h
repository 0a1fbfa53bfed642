/* The services that this build brings. */
#ifndef TX_TEMPLATE_SERVICES_H
#define TX_TEMPLATE_SERVICES_H

#include "base/memory.h"

/* About 100 ms of PCRE2's backtracking. */
enum { TX_DEFAULT_REGEX_STEPS = 10000000 };

/* Copies a host's table, which may be NULL, and fills in what it left out. The allocator is kept
 * by its address, in `reserved`, and must last for as long as the table compiles regexes. */
tx_services tx_complete_services(const tx_services *given, const tx_allocator *allocator);

#endif
