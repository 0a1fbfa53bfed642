/* The requests and replies of `trigex batch`, which docs/command-line.md describes. */
#ifndef TRIGEX_CLI_BATCH_H
#define TRIGEX_CLI_BATCH_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "cli/text_file.h"

/* Answers each line of the input. A request's state is laid over `base_state`, which may be NULL.
 * Returns an exit status: an error reply is no failure, but being unable to read or write is. */
int batch_serve(text_file *input, FILE *output, json_t *base_state, bool always_paste);

#endif
