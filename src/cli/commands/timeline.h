/* How `trigex simulate` prints what a tx_timeline gives it: rows under a heading for each pull, a
 * summary, or what differs from an earlier run. */
#ifndef TRIGEX_CLI_COMMANDS_TIMELINE_H
#define TRIGEX_CLI_COMMANDS_TIMELINE_H

#include "cli/fight_log.h"
#include "cli/json_text.h"
#include "trigex/timeline.h"

/* Set the first four, and free `explained` at the end. */
typedef struct timeline_printer {
    const fight_log *log;
    char *const *pack_paths;
    const tx_timeline_summary *summary;
    tx_map explained; /* the set of the notes and errors whose details have been printed */

    bool has_heading;
    uint32_t pull; /* of that heading */
} timeline_printer;

/* The line that --json prints. */
void print_report_as_json(const timeline_printer *p, const tx_report *report);

/* Prints a note, or the details of an error the first time that it is met, on standard error. */
void explain_report(timeline_printer *p, const tx_report *report);

/* `above` is the row that was printed just before, or NULL. */
void print_row(timeline_printer *p, const tx_row *row, const tx_row *above);

/* A row that was added or removed, after a + or a -. */
void print_difference(FILE *stream, const tx_row *row);

void print_summary(const timeline_printer *p, bool shows_all);

/* One line for the list of pulls, or its JSON. */
void print_pull(const fight_log *log, const tx_timeline_pull *listed, bool as_json);

/* A tx_report_fn for tx_simulator_why(); `user` is the printer. */
void print_refusal(void *user, const tx_report *report);

/* Has the timeline expect the effects that an earlier `trigex simulate --json` printed. Returns an
 * exit status, having reported any failure. */
int read_expected_effects(tx_timeline *timeline, const char *path);

#endif
