/* JSON as the command reads and writes it, on top of Jansson. */
#ifndef TRIGEX_CLI_JSON_TEXT_H
#define TRIGEX_CLI_JSON_TEXT_H

#include <jansson.h>
#include <stdio.h>

#include "trigex/trigex.h"

/* A string of any bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_of_bytes(const char *text, size_t length);
json_t *json_of_text(const char *text);

/* These add a member to an object. A NULL text adds none. */
void put_text(json_t *object, const char *key, const char *text);
void put_integer(json_t *object, const char *key, double number);

/* A number, [x, y] or a string. */
json_t *json_of_result(const tx_result *result);

/* {"message", "start", "end", "code"}, and "hint" and "pasted" if the error has them. */
json_t *json_of_error(const tx_error *error);

/* Writes a value on one line, with numbers at their shortest. Characters that a terminal would
 * obey are written as \u escapes. */
void json_write(FILE *stream, json_t *value);

/* The same, with a line feed; it also releases the value. */
void json_write_line(FILE *stream, json_t *value);

#endif
