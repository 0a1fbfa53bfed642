/* The parts of the benchmark. main.c says how to run it. */
#ifndef TRIGEX_BENCH_H
#define TRIGEX_BENCH_H

#include <stdbool.h>
#include <stdint.h>
#include <trigex/trigex.h>

#include "cli/status.h"
#include "peer.h"

typedef struct options {
    char **formulas; /* the formulas to run; all if there are none */
    size_t formula_count;
    const char *only_peer; /* or NULL */
    const char *packs;     /* a folder */
    int rounds;            /* or 0 for each section's own number */
    bool verbose;
} options;

/* ---- measure.c ---- */

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *must(void *pointer);
void must_succeed(tx_status status, const tx_error *error);
double now_ns(void);

typedef struct geometric_mean {
    double log_sum;
    size_t count;
} geometric_mean;

void mean_add(geometric_mean *mean, double value);
double mean_of(geometric_mean mean);

/* Keeps a `name ratio` line for the end of the output. */
void record_ratio(const char *work, const char *other, double ratio);
void print_ratios(void);

typedef struct memory_use {
    size_t calls, bytes, peak;
} memory_use;

tx_engine *counting_engine(memory_use *use);

/* ---- formulas.c ---- */

enum { MAX_FORMS = 8, MAX_FORMULAS = 32, LINE_SIZE = 256 };

typedef struct formula {
    char name[LINE_SIZE], source[LINE_SIZE];
    unsigned uses;
    struct {
        char peer[LINE_SIZE], text[LINE_SIZE];
    } forms[MAX_FORMS];
    size_t form_count;
} formula;

/* Reads the formulas that the options choose, with the peers' forms of them. */
size_t load_formulas(const options *chosen, formula formulas[MAX_FORMULAS]);

/* Writes the source with `${x}` for x, and returns the inputs that it reads. */
unsigned to_placeholders(const char *source, char text[4 * LINE_SIZE]);

/* ---- inputs.c ---- */

table random_table(size_t rows);
table smooth_table(size_t rows);
void free_table(table *data);

/* ---- The contestants ---- */

/* trigex is given a formula's source and C its name; the others have forms.tsv. */
extern const peer trigex_scalar, trigex_text, trigex_columns, trigex_compile;
extern const peer luajit_scalar, luajit_compile, c_scalar;
extern const peer vector_c_portable, vector_c_avx2, vector_c_avx512;

/* The instructions that trigex_columns uses. choose_simd dies if the machine lacks them. */
tx_simd chosen_simd(void);
void choose_simd(tx_simd wanted);
size_t compiled_size(const char *source);

/* ---- contest.c ---- */

enum { MAX_PEERS = 5 };

typedef struct contest {
    const char *name, *title;
    const peer *peers[MAX_PEERS]; /* trigex first; NULL for one that is missing */
    table data;
    size_t slices; /* each is timed alone, so that few are disturbed */
    int rounds;
} contest;

void run_contest(const contest *rules, const options *chosen);

/* ---- The other sections ---- */

void bench_growth(const options *chosen);
void bench_packs(const options *chosen);
void bench_replay(const options *chosen);

#endif
