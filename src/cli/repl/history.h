/* The entries of earlier runs, kept in $XDG_STATE_HOME/trigex/history. */
#ifndef TRIGEX_CLI_REPL_HISTORY_H
#define TRIGEX_CLI_REPL_HISTORY_H

#include <histedit.h>

typedef struct entry_history {
    History *entries;
    char *path; /* NULL if there is nowhere to keep it */
} entry_history;

entry_history open_history(void);
void close_history(entry_history *past);

/* Also writes it to the file at once, after what other prompts have written meanwhile. */
void add_to_history(entry_history *past, const char *entry);

#endif
