/* Plays a log through an arena, and evaluates a template on the lines that a regex matches. */
#ifndef TX_ACT_REPLAY_H
#define TX_ACT_REPLAY_H

#include <trigex/trigex.h>

#include "act/log.h"

typedef enum act_stage { ACT_STAGE_REGEX, ACT_STAGE_WHEN, ACT_STAGE_TEMPLATE } act_stage;

/* Any callback may be NULL. What one is given lasts for the call. */
typedef struct act_replay {
    tx_vm *vm; /* it reads the state; its host callbacks are replaced */
    tx_state *state;
    const char *viewer; /* as for act_arena_new() */

    const tx_regex *regex;  /* NULL only keeps the arena, and stops at the snapshot */
    bool network;           /* it sees raw lines, not parsed ones */
    const tx_program *when; /* may be NULL */
    const tx_program *text;
    const act_moment *snapshot_at; /* NULL is the end of the log */

    void *user;
    bool (*match)(void *user, size_t number, const act_line *line, act_text text); /* go on? */
    void (*failure)(void *user, size_t number, act_stage stage, const tx_error *error);
    void (*bad_line)(void *user, size_t number, const char *message);
    bool (*progress)(void *user, uint64_t position); /* as in act_log_visitor */

    /* The state is now as it was at snapshot_at. It is not called if that is before the log, or
     * over an hour after it. */
    void (*snapshot)(void *user);
} act_replay;

typedef struct act_replay_totals {
    size_t lines; /* sound ones */
    size_t bad_lines, matches, failures;
    act_moment first, last; /* if there were lines */
    bool found_viewer;
} act_replay_totals;

/* Returns false, with the cause in `failure`, if the log could not be read. */
bool act_replay_log(const act_replay *replay, FILE *file, act_replay_totals *totals,
                    char failure[ACT_PROBLEM_SIZE]);

#endif
