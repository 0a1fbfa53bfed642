/* Drives the built command through a pseudo-terminal of 100 by 40 cells. */
#ifndef TRIGEX_TESTS_PSEUDO_TERMINAL_H
#define TRIGEX_TESTS_PSEUDO_TERMINAL_H

#include <sys/types.h>

typedef struct pty {
    pid_t child;
    int descriptor;
    char seen[1 << 18]; /* all that it has printed, without carriage returns */
    size_t length;
    size_t matched; /* where the last expected text ended */
} pty;

/* Both lists end with NULL. The environment has TERM=xterm, the C locale, a scratch HOME and the
 * settings, which are NAME=VALUE. The result lasts until the next start. */
pty *pty_start(const char *const *arguments, const char *const *settings);

void pty_type(pty *terminal, const char *keys);

/* Waits for the text to appear after the last match, and fails the test if it does not. */
void pty_expect(pty *terminal, const char *text);

/* Reads what is left, and returns the exit status. */
int pty_finish(pty *terminal);

#endif
