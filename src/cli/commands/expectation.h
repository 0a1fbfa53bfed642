/* Compares a run's effects with those that an earlier `trigex simulate --json` printed. */
#ifndef TRIGEX_CLI_COMMANDS_EXPECTATION_H
#define TRIGEX_CLI_COMMANDS_EXPECTATION_H

#include "cli/json_text.h"

typedef struct expectation {
    FILE *stream;    /* for the differences */
    json_t *effects; /* NULL if nothing is expected */
    size_t next, differences;
} expectation;

/* Returns an exit status, having reported any failure. */
int expectation_load(expectation *e, const char *path);

/* Prints what is missing before this effect, and the effect if it is new. */
void expectation_meet(expectation *e, const json_t *effect);

/* Prints what is still missing, and the verdict. Returns an exit status. */
int expectation_conclude(expectation *e, const char *path);

#endif
