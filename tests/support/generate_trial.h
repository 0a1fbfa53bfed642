/* Runs a sample in every way that must give one answer, and says where the answers differ. */
#ifndef TRIGEX_TESTS_GENERATE_TRIAL_H
#define TRIGEX_TESTS_GENERATE_TRIAL_H

#include "support/generate.h"

/* The slots of the bare names. */
enum { TRIAL_X, TRIAL_Y, TRIAL_P, TRIAL_SLOTS = TRIAL_P + 2 };

typedef struct trial {
    tx_engine *engine;
    tx_state *state;
    size_t host_calls;

    /* What the comparisons have seen, so that a test can tell that they had something to see. */
    size_t runs, successes, unpasted_successes, refusals, column_rows;

    char difference[1024];
} trial;

/* The state is examples/state.json, the clock stands still and the limits are low.
 * The trial must stay where it is. Aborts if it cannot be set up. */
void trial_open(trial *t);
void trial_close(trial *t);

/* Puts the sample's values in the state, starting with the name that is `shift` after a, and
 * returns the length of its expression. They go in every store: as a to f, in the collections
 * called `mine`, and in $2, _event and an entity's name. */
size_t trial_set_values(trial *t, const char *bytes, size_t length, size_t shift);

/* A VM with a fixed seed and inputs. */
tx_vm *trial_vm(const trial *t);

/* These return false, and describe the difference, if one is found. */

/* Compiled against TX_OPTION_ALWAYS_PASTE, tx_explain(), tx_run_number() and the same text as a
 * variable's value, to the bit. What does not compile must fail as that value too. */
bool trial_paths_agree(trial *t, tx_mode mode, const char *bytes, size_t length);

/* tx_run_columns() on each instruction set against tx_run(), to the bit. Of a formula with
 * trigonometry only the portable loop is asked that. */
bool trial_columns_agree(trial *t, const char *bytes, size_t length);

/* Whether the program, which has no placeholders, has an instruction that SLEEF may compute. */
bool uses_vector_library(const tx_program *program);

/* Equal, with the same sign if zero; or both NaN. */
bool same_bits(double a, double b);

#endif
