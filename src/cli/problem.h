/* Why reading or writing a file failed, in words for the user. */
#ifndef TRIGEX_CLI_PROBLEM_H
#define TRIGEX_CLI_PROBLEM_H

#include <stdbool.h>

#include "cli/status.h"

typedef struct problem {
    char message[512];
} problem;

/* Sets the message. Returns false, for `return fail_with(...)`. */
bool fail_with(problem *why, const char *format, ...) PRINTF_LIKE(2);

#endif
