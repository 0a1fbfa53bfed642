/* What the files for pack tests share. read.c turns a test's text into steps and lists its runs,
 * run.c plays them, and make.c writes a test from a log.
 *
 * A function here that returns false has filled test->error. */
#ifndef TX_TESTING_TEST_H
#define TX_TESTING_TEST_H

#include "base/builder.h"
#include "base/map.h"
#include "trigex/pack_test.h"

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

/* A line of a test that does something. Its texts end in a NUL. */
typedef struct tx_test_step {
    tx_test_verb verb;
    tx_test_reader reader;
    tx_store store; /* of the name that is set or varied */
    size_t line;
    const char *source;     /* the whole line */
    tx_str text;            /* what follows the keyword, or the whole of a log line */
    tx_program *program;    /* of the text; NULL until it is needed, and if the text is plain */
    const tx_part *trigger; /* that a plain `fire` has found */
    size_t axis; /* of a `vary` or a `set`: how many `vary`s come before it; see also reduce.c */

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
    bool ticks;      /* `report` gets TX_REPORT_TICKs */
    bool is_stopped; /* the callback has heard enough */
    bool has_had_line, is_out_of_memory;
    size_t acting_line; /* of the latest `send` or `fire` */
    size_t bad_line;    /* a log line that could not be read, or 0 */
    const char *doubt;  /* the first warning about a log line */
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

/* Reads one line, and adds a step unless it is blank or a comment. */
bool tx_add_test_line(tx_test *test, size_t number, tx_str line);

/* A copy with a NUL, in which no-break spaces are plain ones. Its data is NULL without memory. */
tx_str tx_with_plain_spaces(tx_arena *arena, tx_str text);

/* Makes the step the place of test->error, whose span was in the step's text. Returns false. */
bool tx_blame_step(tx_test *test, const tx_test_step *step);

/* ---- run.c ---- */

/* The callback of the test's simulator. `user` is the test. */
void tx_hear_test(void *user, const tx_report *report);

/* The trimmed words of a report that `says` is about: one that is spoken or shown. Otherwise "". */
tx_str tx_said_in(const tx_report *report);

bool tx_compile_step(tx_test *test, tx_test_step *step);

/* Sets the steps' `joins_next`. Call it whenever the steps have changed. */
void tx_join_late_positions(tx_test *test);

/* Takes the simulator back to the start, and brings in the stand-in party if the test needs it.
 * `player` is a name, an ID or NULL. */
bool tx_begin_pass(tx_test *test, tx_test_pass pass, const char *player);
bool tx_take_step(tx_test *test, tx_test_step *step);

/* Takes all steps, and runs on until nothing is queued. */
bool tx_finish_pass(tx_test *test);

/* ---- reduce.c ---- */

/* Plays all steps, and counts the call-outs that the plan wants. */
bool tx_count_wanted(tx_test *test, const tx_test_plan *plan, const char *player, size_t *count);

/* Leaves only the steps that matter to the plan's call-outs, and the pass as those have played.
 * `pull_line` is the line of the log at which their pull starts. */
bool tx_reduce_test(tx_test *test, const tx_test_plan *plan, const char *player, size_t pull_line);

#endif
