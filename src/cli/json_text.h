/* JSON as the command reads and writes it, on top of Jansson. */
#ifndef TRIGEX_CLI_JSON_TEXT_H
#define TRIGEX_CLI_JSON_TEXT_H

#include <jansson.h>
#include <stdio.h>

#include "trigex/trigex.h"

/* Any value, without repeated keys. An integer beyond 64 bits makes all numbers reals. */
json_t *json_parse(const char *text, size_t length, json_error_t *error);

/* The fewest digits that read back as the same double: 0.1, 2, 1e+30. */
void shortest_number(double number, char text[TX_NUMBER_SIZE]);

/* A string of any bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_of_bytes(const char *text, size_t length);
json_t *json_of_text(const char *text);

/* A number, [x, y] or a string. */
json_t *json_of_result(const tx_result *result);

/* {"message", "start", "end", "code"}, and "hint" and "pasted" if the error has them. */
json_t *json_of_error(const tx_error *error);

/* Writes a value on one line, with numbers at their shortest. Characters that a terminal would
 * obey are written as \u escapes. */
void json_write(FILE *stream, json_t *value);

/* The same, with a line feed; it also releases the value. */
void json_write_line(FILE *stream, json_t *value);

/* The same for a file that people read and edit. It does not release the value. */
void json_write_indented(FILE *stream, json_t *value);

#endif
