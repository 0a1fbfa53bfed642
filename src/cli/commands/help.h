/* Help on the commands and the builtins. */
#ifndef TRIGEX_CLI_HELP_H
#define TRIGEX_CLI_HELP_H

#include <jansson.h>

#include "cli/options.h"
#include "cli/problem.h"

void print_overview(FILE *stream, const command *const *commands);

/* Describes every builtin of that name, or lists a group such as "functions", or failing those,
 * lists the builtins whose name or description holds the word. False if there is nothing. */
bool print_topic_help(FILE *stream, const char *name, problem *why);

/* The words that name groups, after a lead such as "Groups:". */
void print_topic_groups(FILE *stream, const char *lead);

/* All the builtins as a Markdown page. It shows the examples' state unless that is NULL. */
void print_reference(FILE *stream, json_t *sample_state);

#endif
