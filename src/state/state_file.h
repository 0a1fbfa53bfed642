/* The parts of reading a state file, for callers that have JSON of their own around one. */
#ifndef TX_STATE_STATE_FILE_H
#define TX_STATE_STATE_FILE_H

#include "trigex/state_file.h"

/* The fewest digits that read back as the same double: 0.1, 2, 1e+30. Returns the length. */
size_t tx_format_shortest(double number, char text[TX_NUMBER_SIZE]);

/* The same for a number that is a float: 9.81 rather than 9.8100004196167. */
size_t tx_format_shortest_float(double number, char text[TX_NUMBER_SIZE]);

/* The cells of a table that is given as text. */
enum { TX_MOST_CELLS = 4 << 20 };

#if TX_HAVE_JANSSON
#include <jansson.h>

/* Parsing this many values and making a state of them takes about 400 MB. */
enum { TX_MOST_JSON_VALUES = 3 << 20 };

/* Refuses a text with too many values or too long a list, without parsing it. */
bool tx_check_json_size(const char *text, size_t length, size_t most_values, tx_error *error);

/* Any value, without repeated keys. An integer beyond 64 bits makes all numbers reals. */
json_t *tx_parse_json(const char *text, size_t length, json_error_t *error);

/* The two steps of tx_state_read(). The first takes UTF-8; neither takes a NULL error. */
json_t *tx_parse_state_file(const char *text, size_t length, tx_error *error);
bool tx_state_read_json(tx_state *state, json_t *root, tx_bare_name_fn *on_name, void *user,
                        tx_error *error);
#endif

#endif
