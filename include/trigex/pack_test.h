/* Tests for packs: a few log lines with placeholders, the values to try, and what should come of
 * them. docs/testing.md has the format.
 *
 *     tx_test *test = tx_test_read(engine, bytes, length, &error);
 *     for (size_t i = 0; (wanted = tx_test_wanted_pack(test, i)); i++)
 *         tx_test_add_pack(test, the host's pack for wanted->path, &error);
 *     for (size_t i = 0; i < tx_test_summarize(test)->run_count; i++)
 *         tx_test_play(test, i, NULL, NULL, &error);
 *
 * The summary then has the failures. An error's `start` and `end` are the test's line at fault,
 * from 1, or 0 for the whole test, and its `pasted` shows the place. Texts are English;
 * tx_translate() knows the messages and hints. The engine and the packs must outlive a test, which
 * is for one thread at a time. */
#ifndef TRIGEX_PACK_TEST_H
#define TRIGEX_PACK_TEST_H

#include "assign.h"
#include "simulate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_test tx_test;

/* ---- Reading ---- */

/* Reads the bytes of a test, in any UTF, and works out its runs. NULL on failure, which is
 * TX_ERROR_LIMIT if it has more than TX_TEST_MOST_RUNS. */
#define TX_TEST_MOST_RUNS 100000
TX_API tx_test *tx_test_read(const tx_engine *engine, const char *bytes, size_t length,
                             tx_error *error);
TX_API void tx_test_free(tx_test *test);

typedef struct tx_test_pack {
    const char *path; /* relative to the test, with forward slashes */
    size_t line;
} tx_test_pack;

/* The files that the test asks for, from index 0; NULL past the last. The host reads each and adds
 * it, before the first run. A configuration file's repositories go after it. */
TX_API const tx_test_pack *tx_test_wanted_pack(const tx_test *test, size_t index);
TX_API tx_status tx_test_add_pack(tx_test *test, const tx_pack *pack, tx_error *error);

/* ---- Running ---- */

typedef struct tx_test_failure {
    /* "says" for a wrong, missing or extra call-out, "holds", or "trigger" if one failed. */
    const char *kind;
    size_t line;          /* of the test */
    const char *source;   /* that line's text */
    const char *message;  /* a sentence that quotes the next two, cut short if they are long */
    const char *expected; /* a call-out, or "" */
    const char *came;     /* a call-out, or "" */
    const char *hint;     /* or "" */
    double time;          /* in ms since the run's first log line */

    /* The trigger that gave the call-out or failed, or NULL; the line is in that pack. */
    const tx_part *trigger;
    uint32_t pack; /* from 0 in the order of adding */
    size_t pack_line;

    /* Failures are alike if they have the same kind, line and trigger. This is their place among
     * the summary's groups. */
    size_t group;
} tx_test_failure;

/* One combination of the varied values. */
typedef struct tx_test_run {
    const tx_sweep_value *values; /* one for each `vary`, in the test's order */
    size_t value_count;
    const char *seat;  /* the label of `_me` if that is varied, such as "H1"; otherwise "" */
    const char *label; /* the other values that vary, as in "spot=3 side=in" */
    const tx_test_failure *failure; /* the first; NULL if the run passed */
} tx_test_run;

/* Plays one run, from index 0, in any order and as often as wanted; the summary counts it once.
 * The result lasts until the next run. NULL if the test is at fault, as when a formula has an
 * unknown name, or memory runs out.
 *
 * To show a run, give `report`, which is otherwise NULL. It hears all reports, whose `log_line` is
 * a line of the test. It also gets a TX_REPORT_TICK after each line and whenever something was due,
 * at which to list the entities and the floor of tx_test_simulator(). */
TX_API const tx_test_run *tx_test_play(tx_test *test, size_t index, tx_report_fn *report,
                                       void *user, tx_error *error);

/* The test's own simulator, as the latest run has left it. Its options may be set. */
TX_API tx_simulator *tx_test_simulator(tx_test *test);

typedef struct tx_test_group {
    tx_test_failure failure; /* of the first run that failed so */
    size_t first_run;
    const char *seat, *label; /* of that run */
    size_t count;             /* of runs */

    /* The values that all those runs have, as in "spot=3", or ""; and a bit for each other one. */
    const char *shared;
    uint64_t differing;
} tx_test_group;

typedef struct tx_test_summary {
    size_t run_count;
    size_t passed, failed; /* of the runs that have been played */
    const tx_test_group *groups;
    size_t group_count;
} tx_test_summary;

/* The struct lasts as long as the test, and is kept up to date. Its array moves as it grows. */
TX_API const tx_test_summary *tx_test_summarize(const tx_test *test);

/* ---- Making a test from a log ----
 *
 *     tx_test_maker *maker = tx_test_maker_new(engine, &(tx_test_plan){.pull = 2});
 *     tx_test_maker_add_pack(maker, pack, "raid.xml", &error);
 *     while (!tx_test_maker_has_enough(maker))
 *         tx_test_maker_feed(maker, the log's next bytes, length, &error);
 *     const char *text = tx_test_maker_write(maker, &error);
 *
 * The test passes, has only the lines that mattered, and is safe to publish: players are named for
 * their seats, and their IDs and worlds are replaced. */
typedef struct tx_test_maker tx_test_maker;

/* It is copied, but what it points to must outlive the maker. */
typedef struct tx_test_plan {
    uint32_t pull;      /* from 1; 0 is the whole log */
    const char *player; /* a name or an ID; NULL for whoever wrote the log */
    const char *seats;  /* as for tx_simulator_set_seats(), or NULL */

    /* Only the call-outs of this trigger, unless it is NULL; and unless `log_line` is 0, only those
     * that this line of the log led to. Both are in a call-out's report. */
    const tx_part *trigger;
    uint32_t log_line;

    /* The variables as the log begins, or NULL. Those that matter become `set` lines. */
    const tx_state *state;

    bool any_zone; /* the log's zone lines are left out, so that every zone filter passes */
} tx_test_plan;

/* NULL when out of memory. */
TX_API tx_test_maker *tx_test_maker_new(const tx_engine *engine, const tx_test_plan *plan);
TX_API void tx_test_maker_free(tx_test_maker *maker);

/* `path` goes into the test's `pack` line. It is NULL for a repository, which needs none. */
TX_API tx_status tx_test_maker_add_pack(tx_test_maker *maker, const tx_pack *pack, const char *path,
                                        tx_error *error);

/* Takes the log's next bytes, from its start and cut anywhere; a length of 0 ends it. The maker has
 * enough once the log or the pull has ended. A host that reads the lines itself gives those. */
TX_API tx_status tx_test_maker_feed(tx_test_maker *maker, const void *bytes, size_t length,
                                    tx_error *error);
TX_API tx_status tx_test_maker_take_line(tx_test_maker *maker, const tx_line *line,
                                         tx_error *error);
TX_API bool tx_test_maker_has_enough(const tx_test_maker *maker);

/* The test, which lasts as long as the maker. Call it once. It plays the lines many times, and may
 * take some seconds. NULL on failure: TX_ERROR_VALUE if there is no call-out to expect, or if a
 * trigger fails on the lines that matter. */
TX_API const char *tx_test_maker_write(tx_test_maker *maker, tx_error *error);

/* Whether the bytes are a test just as a maker wrote it, so that replacing it loses no one's work.
 */
TX_API bool tx_test_is_unedited(const char *bytes, size_t length);

#ifdef __cplusplus
}
#endif

#endif
