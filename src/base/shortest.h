/* Numbers for files and for JSON, which must read back as they were. */
#ifndef TX_BASE_SHORTEST_H
#define TX_BASE_SHORTEST_H

#include "trigex/trigex.h"

/* The fewest digits that read back as the same double: 0.1, 2, 1e+30. Returns the length. */
size_t tx_format_shortest(double number, char text[TX_NUMBER_SIZE]);

/* The same for a number that is a float: 9.81 rather than 9.8100004196167. */
size_t tx_format_shortest_float(double number, char text[TX_NUMBER_SIZE]);

#endif
