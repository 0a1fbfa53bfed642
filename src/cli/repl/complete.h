/* What Tab offers. */
#ifndef TRIGEX_CLI_REPL_COMPLETE_H
#define TRIGEX_CLI_REPL_COMPLETE_H

#include "cli/workspace.h"

/* Any of the choices may replace the end of the line, from `start` on. */
typedef struct completion {
    size_t start;
    char **choices; /* sorted, without repeats */
    size_t count;
} completion;

/* The line is what stands left of the cursor. */
completion complete(const workspace *space, const char *line);
void completion_free(completion *found);

/* How many bytes all the choices share at their start, ignoring ASCII case. */
size_t completion_shared(const completion *found);

#endif
