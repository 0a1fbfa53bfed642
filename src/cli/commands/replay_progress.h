/* A bar on standard error, for a log that takes a while. */
#ifndef TRIGEX_CLI_REPLAY_PROGRESS_H
#define TRIGEX_CLI_REPLAY_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct progress_bar {
    uint64_t total; /* bytes; 0 turns the bar off */
    double next_draw;
    bool is_shown;
} progress_bar;

/* There is a bar only if standard error is a terminal and the input is a file. */
progress_bar progress_for(FILE *input);
void progress_update(progress_bar *bar, uint64_t position);

/* Call it before printing anything. The next update brings the bar back. */
void progress_hide(progress_bar *bar);

#endif
