/* Parsing JSON with Jansson, within limits. */
#ifndef TX_BASE_JSON_H
#define TX_BASE_JSON_H

#include "base/error.h"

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
