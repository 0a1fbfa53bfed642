/* A whole log played to packs: its pulls, what each player hears, and what differs from an earlier
 * run. `trigex simulate` and the workbench only show what this gives them.
 *
 *     tx_timeline *timeline = tx_timeline_new(simulator);
 *     tx_timeline_start(timeline, &(tx_timeline_plan){.pull = 2}, &error);
 *     const tx_timeline_summary *summary = tx_timeline_summarize(timeline);
 *     while (!summary->is_over) {
 *         size_t length = read from the log at summary->position, into bytes;
 *         tx_timeline_feed(timeline, bytes, length, &error);
 *         const tx_row *rows = tx_timeline_take_rows(timeline, &count);
 *     }
 *
 * To list a log's pulls, play it on a simulator that has no packs. A timeline belongs to one log
 * and one thread. Its texts are English; tx_translate() knows the verbs and outcomes. */
#ifndef TRIGEX_TIMELINE_H
#define TRIGEX_TIMELINE_H

#include "simulate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_timeline tx_timeline;

/* Every run starts from the simulator as it is now, and is played on that simulator, so its state,
 * world and VM show how far the run has come. Its callback hears each note once, and the other
 * reports of the chosen pull. Packs may be added, replaced or removed between calls. The last two
 * end the run, and drop the rows that have not been taken.
 *
 * In a run for "all", each player has a copy of the simulator. tx_simulator_send(), _fire() and
 * _enable() then act for the player whose report is being heard. At any other time between the
 * first line and the end of the run, they give TX_ERROR_USAGE.
 *
 * A simulator has one timeline at a time, and must outlive it. NULL when out of memory. */
TX_API tx_timeline *tx_timeline_new(tx_simulator *simulator);
TX_API void tx_timeline_free(tx_timeline *timeline);

/* ---- Running ---- */

/* All zero plays the whole log as the simulator's own player. */
typedef struct tx_timeline_plan {
    double stop_time; /* unless it is 0, the run ends this many ms after the first line */
    double tick; /* unless it is 0, a TX_REPORT_TICK follows a line at most this often, in ms */

    /* A name or an ID, as for tx_world_set_player(), or "all" for each member of the party. */
    const char *player;

    /* Only this pull is shown, and the run ends with it. What came before still counts, as it may
     * have set variables. */
    uint32_t pull;

    /* The timeline keeps the state from shortly before each pull that it comes to. A later run
     * with the same packs and player then starts there, and gives the same rows much sooner. */
    bool keeps_states;

    /* A kept state is used even though the packs have changed since, as if they had been edited in
     * the game just before the pull. The summary then says `is_provisional`, since an edit may
     * also change what earlier pulls leave behind. A run without this option settles that. */
    bool allows_provisional;

    /* Unless it is NULL, this trigger is fired when the log ends, and the run goes on until nothing
     * is queued. If no line has come, the party of tx_simulator_stand_in() is in combat, and every
     * zone filter passes; that counts as the timeline's log. A `stop_time` then counts from the
     * firing. */
    const tx_part *fire;

    /* Unless it is 0, the log counts for `fire` as ending this many ms after its first line. With
     * `pull` it must be given, and nothing is fired if the pull has ended by then. */
    double fire_time;
} tx_timeline_plan;

/* Begins a run, and forgets the rows, counts, expected effects and watched triggers of the last. */
TX_API tx_status tx_timeline_start(tx_timeline *timeline, const tx_timeline_plan *plan,
                                   tx_error *error);

/* Takes the log's next bytes, from the summary's `position` on and cut anywhere. A length of 0 ends
 * the log, and the clock then runs on for TX_RUN_ON. A damaged line gets a "log-line" note. Once
 * the run is over, bytes are ignored. */
TX_API tx_status tx_timeline_feed(tx_timeline *timeline, const void *bytes, size_t length,
                                  tx_error *error);

/* For a host that reads the lines itself: tx_simulator_play() and tx_simulator_run_until() for the
 * timeline, and the end of the run. No states are kept this way. */
TX_API tx_status tx_timeline_play(tx_timeline *timeline, const tx_line *line, tx_error *error);
TX_API tx_status tx_timeline_run_until(tx_timeline *timeline, double time, tx_error *error);
TX_API tx_status tx_timeline_finish(tx_timeline *timeline, tx_error *error);

/* ---- Rows ---- */

typedef enum tx_row_change {
    TX_ROW_SAME = 0,
    TX_ROW_ADDED = 1,  /* an effect that was not expected */
    TX_ROW_REMOVED = 2 /* an expected effect that did not come */
} tx_row_change;

/* An effect, a step of the trace, or the end of a pull, whose `text` is the outcome. */
typedef struct tx_row {
    tx_report report;    /* without `context` and `player`; an error's message is its `text` */
    double clock;        /* its time on the log's own clock, for tx_format_clock() */
    const char *trigger; /* the name of its origin or else its trigger, or "" */

    /* With "all", the names of those who get this row, and whether that is the whole party. */
    const char *const *players;
    uint32_t player_count;
    bool is_for_everyone;

    /* A removed row has only what tx_timeline_expect() was given. */
    tx_row_change change;

    /* From 0: an effect's place among those that the callback has heard in this run, or a removed
     * row's place among the expected. */
    uint32_t index;
} tx_row;

/* The rows that have come since the last call, in order of time. They last until the timeline next
 * starts, plays, or gives rows. */
TX_API const tx_row *tx_timeline_take_rows(tx_timeline *timeline, size_t *count);

/* Compares this run with an earlier one: call it for each effect of that, after the start and
 * before the first line. A NULL `kind` adds no effect, for an earlier run that had none.
 *
 * Effects are the same if their time, kind, name, text and player are. So a trigger may be renamed
 * or moved, and the wording of an error may change. Texts are copied, and may be NULL. */
TX_API tx_status tx_timeline_expect(tx_timeline *timeline, double time, const char *trigger,
                                    const char *kind, const char *name, const char *text,
                                    const char *player);

/* ---- The summary ---- */

typedef struct tx_timeline_player {
    const char *name;
    uint32_t id;
} tx_timeline_player;

typedef struct tx_timeline_pull {
    tx_pull pull;
    double time;         /* when it began, in ms since the first line, as reports count */
    const char *outcome; /* "wipe", "victory", "left", "unsealed" or "unfinished" */

    /* The party as the pull began and ended, or without a party all players who were there. */
    const tx_timeline_player *players;
    size_t player_count;
} tx_timeline_pull;

/* A script or a callback. In the game it may have set variables or sent messages. */
typedef struct tx_not_run {
    const char *kind; /* "script" or "callback" */
    const char *name; /* of the script's trigger, or of the callback */
    size_t count;
} tx_not_run;

typedef struct tx_timeline_summary {
    /* The log, as far as any run has read it. */
    double first_time, utc_offset; /* of its first line */
    double length;                 /* ms from there to its last line */
    size_t lines;
    const tx_timeline_pull *pulls;
    size_t pull_count;
    const tx_timeline_player *players; /* of all pulls, and those at the log's end */
    size_t player_count;

    /* This run. With "all", what several players get counts for each of them. */
    double position; /* the byte of the log that tx_timeline_feed() needs next */
    size_t triggers_fired, firings;
    size_t call_outs, errors, other_effects;
    size_t differences; /* effects that were added or removed */
    const tx_not_run *not_run;
    size_t not_run_count;

    /* With "all", if the log lists no party: the name of its writer, or "" if it names no one. */
    const char *lone_player;
    bool is_over, is_provisional;

    /* A folder filters by the zone's name or ID, and the run ended without knowing that. */
    bool lacks_zone, lacks_zone_id;
} tx_timeline_summary;

/* The struct lasts as long as the timeline, and is kept up to date. Its arrays move as they grow.
 */
TX_API const tx_timeline_summary *tx_timeline_summarize(const tx_timeline *timeline);

/* How often a trigger has fired in what this run shows. */
TX_API size_t tx_timeline_fire_count(const tx_timeline *timeline, const tx_part *trigger);

#ifdef __cplusplus
}
#endif

#endif
