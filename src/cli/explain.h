/* Shows how an expression was read and computed, and which traps changed its value. */
#ifndef TRIGEX_CLI_EXPLAIN_H
#define TRIGEX_CLI_EXPLAIN_H

#include <jansson.h>

#include "trigex/trigex.h"

/* Runs the program. *findings gets an array of {"kind", "text", "start", "end"}, with "code" and
 * "detail" where there are any; on failure too, as far as the run came. */
tx_status explain_run(tx_vm *vm, const tx_program *program, json_t **findings, tx_result *result,
                      tx_error *error);

/* Prints the findings on standard output. */
void explain_print(json_t *findings, const char *source, size_t length);

#endif
