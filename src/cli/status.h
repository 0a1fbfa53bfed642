/* How the command ends, and the allocation that ends it when memory runs out. */
#ifndef TRIGEX_CLI_STATUS_H
#define TRIGEX_CLI_STATUS_H

#include <stddef.h>

enum {
    STATUS_OK = 0,
    STATUS_FAULT = 1,  /* in an expression or a pack */
    STATUS_TROUBLE = 2 /* usage, or input and output */
};

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* Prints "trigex: MESSAGE" on standard error, safely for a terminal. Returns STATUS_TROUBLE. */
int complain(const char *format, ...) PRINTF_LIKE(1);

/* Returns the block, or ends the process if it is NULL: must_have(malloc(size)). */
void *must_have(void *block) __attribute__((returns_nonnull));

/* printf into a new string, which the caller frees. */
char *format_text(const char *format, ...) PRINTF_LIKE(1);

#endif
