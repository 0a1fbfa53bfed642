/* The parts of the benchmark. main.c says how to run it. */
#ifndef TRIGEX_BENCH_H
#define TRIGEX_BENCH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <trigex/trigex.h>

#include "cli/diagnostic.h"
#include "peer.h"

typedef struct options {
    uint64_t seed;
    const char *formulas;  /* a file to read in place of drawing them, or NULL */
    const char *only_peer; /* or NULL */
    const char *packs;     /* a folder */
    int rounds;            /* or 0 for each section's own number */
    bool verbose;
} options;

/* The section NAME is the function bench_NAME. */
#define SECTIONS(X) \
    X(scalar) \
    X(limit) \
    X(smooth) \
    X(real) \
    X(text) X(column) X(compile) X(growth) X(packs) X(filters) X(replay) X(simulate) X(hosts)
#define DECLARE_SECTION(name) void bench_##name(const options *chosen);
SECTIONS(DECLARE_SECTION)

/* ---- measure.c ---- */

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *must(void *pointer);
void must_pass(tx_status status, const tx_error *error);

/* The processor time of this thread, which other programs do not add to. */
double now_ns(void);

/* For the best of many rounds of microseconds. The other clock is slow to read, and in a virtual
 * machine it can stand still for that long. */
double wall_ns(void);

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

/* pack-NAME.jsonl in the folder of real expressions. If there is none, says so and gives NULL. */
FILE *open_pack_file(const options *chosen, const char *name);

/* ---- notation.c. Every text that it returns is the caller's to free. ---- */

typedef enum dialect { TRIGEX, EXPRTK, LUA, MUPARSER, COMPILED_C, DIALECT_COUNT } dialect;
typedef enum result_kind { NUMBER, TEST } result_kind;
enum { MOST_OPERANDS = 6 };

typedef struct notation {
    size_t weight;

    /* A letter for each: n a number, c a condition, t a threshold for the first operand, and the
     * constants k (a small whole number), p (a power) and s (a number of sectors). */
    const char *operands;
    const char *forms[DIALECT_COUNT]; /* $1 is the first operand */
    result_kind gives;
} notation;

/* Ends with a row that has no operands. */
extern const notation notations[];

char *fill_form(const char *form, char **operands);
char *number_text(double number);

/* NULL if the formula has something that the table lacks. */
char *translate(const tx_engine *engine, const char *source, dialect into);

/* ---- formulas.c ---- */

typedef struct formula {
    char *texts[DIALECT_COUNT];
    unsigned uses;
} formula;

typedef struct formula_set {
    const char *name;
    formula *at;
    size_t count;
} formula_set;

/* Those drawn from the seed, unless the options name a file. */
formula_set main_formulas(const options *chosen);

/* Those of real packs that the peers can express, with inputs in place of their placeholders. */
formula_set real_formulas(const options *chosen);
void free_formulas(formula_set *set);

/* The source with `${x}` for x, which the caller frees. Sets a bit for each input that it reads. */
char *to_placeholders(const char *source, unsigned *uses);

/* ---- inputs.c ---- */

table random_table(size_t rows);
table smooth_table(size_t rows);
void free_table(table *data);

/* ---- The contestants ---- */

extern const peer trigex_scalar, trigex_text, trigex_columns, trigex_compile;
extern const peer luajit_scalar, luajit_compile;

/* An engine with the inputs bound to slots 0 to 3. */
tx_engine *new_engine(void);

/* For every VM that is made afterwards. */
void choose_simd(tx_simd wanted);

#endif
