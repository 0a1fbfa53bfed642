/* Plays a log file for a command: it opens and streams the file under a progress bar, prints the
 * warnings, and serves --me, --zone, --at and --save-state. */
#ifndef TRIGEX_CLI_FIGHT_LOG_H
#define TRIGEX_CLI_FIGHT_LOG_H

#include "cli/workspace.h"
#include "trigex/fight.h"

extern const option me_option, zone_option, at_option, save_state_option;

typedef struct fight_log {
    const invocation *call; /* its first operand is the log */
    workspace *space;       /* what --save-state writes */
    tx_world *world;        /* set by fight_log_start(); the owner frees it */
    bool needs_player;      /* a log that names no player then gets a warning */
    bool only_saves;        /* reading then stops once the state is saved */
    double run_on_ms;       /* how long the clock goes on after the last line */

    /* `line` applies the line to the world. `advance` runs all that is due up to a time: that of
     * --at, and the end of the run-on. Each returns whether to go on. */
    void *user;
    bool (*line)(void *user, const tx_line *line);
    bool (*advance)(void *user, double time);

    /* The rest is filled in on the way. */
    const char *path;   /* of the file, while it is read */
    const char *player; /* that the world was asked for */
    size_t lines, warnings;
    double first_time, last_time, utc_offset;
    double save_time;
    bool is_save_due, reached_save_time, could_not_save;
} fight_log;

/* Refuses a bad --at, and a --save-state that would replace anything but a state file. Call it
 * before the slow work. Returns an exit status. */
int fight_log_check_options(const invocation *call);

/* Makes the world of the workspace's state, in the zone of --zone. `player` is a name, an ID or
 * NULL, as --me gives it. */
void fight_log_start(fight_log *log, const char *player);

/* Reads the whole log. Returns an exit status, having reported any failure. */
int fight_log_play(fight_log *log);

/* The same for a command that was given no log: it only runs on, and saves. */
int fight_log_finish(fight_log *log);

/* Prints a diagnostic at a line of the log. */
void fight_log_report(const fight_log *log, size_t line_number, diagnostic report);

#endif
