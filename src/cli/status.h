/* How the command ends. */
#ifndef TRIGEX_CLI_STATUS_H
#define TRIGEX_CLI_STATUS_H

#include "cli/language.h"
#include "cli/system/system.h"

enum {
    STATUS_OK = 0,
    STATUS_FAULT = 1,  /* in an expression or a pack */
    STATUS_TROUBLE = 2 /* usage, or input and output */
};

/* Prints "trigex: MESSAGE" on standard error, safely for a terminal. Returns STATUS_TROUBLE. */
int complain(const char *format, ...) TX_PRINTF(1);

/* Why something failed, in words for the user. */
typedef struct problem {
    char message[512];
} problem;

/* Sets the message. Returns false, for `return fail_with(...)`. */
bool fail_with(problem *why, const char *format, ...) TX_PRINTF(2);

#endif
