/* What `trigex simulate` prints for people: a timeline for each pull and a summary, or what differs
 * from an earlier run. */
#ifndef TRIGEX_CLI_COMMANDS_TIMELINE_H
#define TRIGEX_CLI_COMMANDS_TIMELINE_H

#include "cli/fight_log.h"
#include "cli/json_text.h"
#include "trigex/simulate.h"

/* Set the first three, and free it with timeline_free(). */
typedef struct timeline {
    fight_log *log;
    char *const *pack_paths;
    bool shows_all; /* plumbing too */

    bool has_heading;
    uint32_t pull;               /* of that heading */
    json_t *moment;              /* with several players, the rows that wait to be grouped */
    json_t *not_run, *explained; /* counts by what they count */
    size_t shown, folded, errors;
} timeline;

/* The form that --json prints. `player` may be NULL. */
json_t *json_of_report(const timeline *t, const tx_report *report, const char *player);

/* Prints a note, or the details of an error the first time that it is met, on standard error. */
void timeline_explain(timeline *t, const tx_report *report);

/* Takes an effect, a trace or the end of a pull. With a player, the row waits for timeline_flush(),
 * which groups equal rows and says for whom they are, unless that is all `players`. */
void timeline_add(timeline *t, const tx_report *report, const char *player);
void timeline_flush(timeline *t, size_t players);

void timeline_summarize(const timeline *t, size_t triggers_fired, size_t firings);
void timeline_free(timeline *t);

/* One line for the list of pulls, or its JSON. */
void print_pull(const fight_log *log, const tx_pull *pull, bool as_json);

/* A tx_report_fn for tx_simulator_why(); `user` is the timeline. */
void print_refusal(void *user, const tx_report *report);

/* ---- Comparing with the effects that an earlier `trigex simulate --json` printed ---- */

typedef struct expectation {
    FILE *stream;    /* for the differences */
    json_t *effects; /* NULL if nothing is expected */
    size_t next, differences;
} expectation;

/* Returns an exit status, having reported any failure. */
int expectation_load(expectation *e, const char *path);

/* Prints what is missing before this effect, and the effect if it is new. */
void expectation_meet(expectation *e, const json_t *effect);

/* Prints what is still missing, and the verdict. Returns an exit status. */
int expectation_conclude(expectation *e, const char *path);

#endif
