/* Writing JSON's strings, and parsing JSON with Jansson, within limits. */
#ifndef TX_BASE_JSON_H
#define TX_BASE_JSON_H

#include "base/error.h"

/* Passes valid UTF-8 to `put` as a quoted string, in pieces. Besides what JSON demands, it escapes
 * what a terminal would obey, and TX_GAME_MARK, which could not be seen. */
void tx_write_json_string(tx_str text, void (*put)(void *user, tx_str piece), void *user);

#if TX_HAVE_JANSSON
#include <jansson.h>

/* Parsing this many values and making a state of them takes about 400 MB. */
enum { TX_MOST_JSON_VALUES = 3 << 20 };

/* Refuses a text with too many values or too long a list, without parsing it. */
bool tx_check_json_size(const char *text, size_t length, size_t most_values, tx_error *error);

/* Any value, without repeated keys. An integer beyond 64 bits makes all numbers reals. */
json_t *tx_parse_json(const char *text, size_t length, json_error_t *error);
#endif

#endif
