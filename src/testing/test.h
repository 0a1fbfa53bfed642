/* What the files for pack tests share. read.c turns a test's text into steps and lists its runs,
 * steps.c carries out one step, run.c plays a run, and verdict.c judges and counts it. make.c
 * writes a test from a log, with the help of reduce.c and disguise.c.
 *
 * A function here that returns false has filled test->error. */
#ifndef TX_TESTING_TEST_H
#define TX_TESTING_TEST_H

#include "base/builder.h"
#include "base/map.h"
#include "trigex/pack_test.h"

/* The types of log line that decide how a test is played. */
enum { TX_ZONE_LINE = 1, TX_PLAYER_LINE = 2 };

/* In the order of the keywords in read.c. */
typedef enum tx_test_verb {
    TX_TEST_PACK,
    TX_TEST_VARY,
    TX_TEST_SET,
    TX_TEST_SEATS,
    TX_TEST_WAIT,
    TX_TEST_SEND,
    TX_TEST_FIRE,
    TX_TEST_SAYS,
    TX_TEST_HOLDS,
    TX_TEST_LOG
} tx_test_verb;

/* Who reads a name that is set or varied. */
typedef enum tx_test_reader {
    TX_READ_BY_ALL,   /* a variable, or an entity's property */
    TX_READ_IN_DICT,  /* one key of a dict, such as a pack's setting: pd:raid[mode] */
    TX_READ_BY_TEST,  /* a plain name */
    TX_READ_AS_PLAYER /* `_me`, which the world follows */
} tx_test_reader;

/* A line of a test that does something. It owns nothing, and its texts end in a NUL. */
typedef struct tx_test_step {
    tx_test_verb verb;
    tx_test_reader reader;
    tx_store store; /* of the name that is set or varied */
    bool is_plain;  /* the text is neither a formula nor a template */
    bool is_needed; /* reduce.c knows that it cannot be left out */
    size_t line;
    const char *source;     /* the whole line */
    tx_str text;            /* what follows the keyword, or the whole of a log line */
    const tx_part *trigger; /* that a plain `fire` has found */
    size_t axis;            /* of a `vary` or a `set`: how many `vary`s come before it */

    /* Of a log line, as far as its placeholders let them be known; otherwise -1. */
    int64_t type, local_ms;
    int64_t reached_ms; /* the latest time up to and with this line */
    bool joins_next;    /* a position that comes later holds for it, as fight/backlog.h tells */
} tx_test_step;

/* A call-out that came or is expected. */
typedef struct tx_test_call_out {
    tx_str text;
    size_t line;
    tx_report report; /* of one that came; its texts are gone */
    double clock;     /* the world's time then */
} tx_test_call_out;

typedef struct tx_test_call_outs {
    tx_test_call_out *items;
    size_t count, capacity;
} tx_test_call_outs;

/* All that one run gathers. It lives in the test's scratch arena. */
typedef struct tx_test_pass {
    const tx_sweep_value *const *row;
    tx_report_fn *report;
    void *user;
    bool ticks;            /* `report` gets TX_REPORT_TICKs */
    bool is_stopped;       /* the callback has heard enough */
    size_t most_call_outs; /* any more are not kept, since a loop may give millions */
    bool has_started_up, has_had_line, is_out_of_memory;
    const tx_program *program; /* of the step at hand, unless that is plain */
    size_t acting_line;        /* of the latest `send` or `fire` */
    size_t bad_line;           /* a log line that could not be read, or 0 */
    const char *doubt;         /* a note that may explain a failure */
    tx_test_call_outs expected, came;
    tx_test_failure failure; /* its kind is NULL until there is one */
    tx_test_run run;
} tx_test_pass;

struct tx_test {
    tx_allocator allocator;
    tx_arena arena, scratch;
    tx_error error;

    tx_test_step *steps;
    size_t step_count, step_capacity;
    tx_map programs;   /* of the steps that have run, by the address of their source */
    int64_t latest_ms; /* of the log lines so far, which gives a parsed one its date */
    tx_test_pack *packs;
    size_t pack_count, pack_capacity;

    /* A row of `axis_count` values for each run. The map has each value once. */
    const tx_sweep_value **rows;
    size_t axis_count, row_capacity;
    tx_map values;

    /* The test's expressions have an engine of their own, so that triggers cannot see its names. */
    tx_engine *own_engine;
    tx_vm *vm;
    tx_state *names, *state;
    tx_simulator *simulator;
    tx_simulator *start; /* a copy from before the first run */
    const char *lack;    /* the note on a pack that those of the test need, or NULL */
    tx_log *log;
    tx_test_pass pass;
    bool is_playing;

    tx_test_summary summary;
    bool *is_counted; /* for each run */
    tx_test_group *groups;
    size_t group_capacity;
};

/* ---- read.c ---- */

/* A test without steps. NULL when out of memory. */
tx_test *tx_new_test(const tx_engine *engine);

/* Reads one line, and adds a step unless it is blank, a comment or faulty. */
bool tx_add_test_line(tx_test *test, size_t number, tx_str line);

/* A copy with a NUL, in which no-break spaces are plain ones. If memory runs out, it is empty and
 * the pass says so. */
tx_str tx_keep_plain(tx_test *test, tx_arena *arena, tx_str text);

/* Makes the step the place of test->error, whose span was in the step's text. Returns false. */
bool tx_blame_step(tx_test *test, const tx_test_step *step);

/* ---- steps.c ---- */

bool tx_take_step(tx_test *test, tx_test_step *step);

/* Gives the name of a `vary` its value for this run. */
bool tx_give_varied(tx_test *test, const tx_test_step *step);

/* Sets the steps' `joins_next`. Call it whenever the steps have changed. */
void tx_join_late_positions(tx_test *test);

/* Runs on after the last step, until nothing is queued. */
bool tx_run_on(tx_test *test);

/* ---- run.c ---- */

/* Takes the simulator back to the start, and brings in the stand-in party if the test needs it.
 * `player` is a name, an ID or NULL. */
bool tx_begin_pass(tx_test *test, tx_test_pass pass, const char *player);

/* Takes all steps, and runs on. */
bool tx_finish_pass(tx_test *test);

/* ---- verdict.c ---- */

/* The callback of the test's simulator. `user` is the test. */
void tx_hear_test(void *user, const tx_report *report);

/* The trimmed words of a report that `says` is about: one that is spoken or shown. Otherwise "". */
tx_str tx_said_in(const tx_report *report);

void tx_add_call_out(tx_test *test, tx_test_call_outs *list, tx_test_call_out call_out);

/* Only a run's first failure is kept. `report` is what a trigger gave, and may be NULL. */
void tx_fail_run(tx_test *test, const char *kind, size_t line, const tx_error *why,
                 const tx_report *report);

/* Judges the pass that has been played as the run with that index, and counts it in the summary.
 * `player` is the step that varies `_me`, or NULL. */
bool tx_judge_run(tx_test *test, size_t index, const tx_test_step *player);

/* ---- reduce.c ---- */

/* The call-outs that a test is being made for. What is NULL or 0 does not narrow them down. */
typedef struct tx_test_goal {
    const tx_part *trigger;
    size_t log_line;
    double start, end; /* on the world's clock; the end itself is outside */

    const char *player; /* as the steps name the one who is to get them */
    size_t pull_line;   /* of the log, at which their pull starts */
} tx_test_goal;

/* Plays all steps, and counts the goal's call-outs. */
bool tx_count_wanted(tx_test *test, const tx_test_goal *goal, size_t *count);

/* The same, but if there are any, only the steps that matter to them are left, and the pass is as
 * those have played. */
bool tx_reduce_test(tx_test *test, const tx_test_goal *goal, size_t *count);

#endif
