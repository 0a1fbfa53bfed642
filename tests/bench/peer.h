/* What every contestant implements. It names nothing of trigex, so that a change in the library
 * never recompiles ExprTk. */
#ifndef TRIGEX_BENCH_PEER_H
#define TRIGEX_BENCH_PEER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { INPUT_COUNT = 4 };
#define INPUT_NAMES "xyht"

typedef struct log_text {
    char text[15];
    unsigned char length;
} log_text;

/* Results are stored, not summed: a running sum would chain each call to the one before. */
typedef struct table {
    size_t rows;
    const double *numbers[INPUT_COUNT];
    const log_text *texts[INPUT_COUNT];
    double *results;
} table;

typedef struct peer {
    const char *name;
    /* `uses` has a bit for each input that the formula reads. Prints why and exits on failure. */
    void *(*prepare)(const char *form, unsigned uses);
    void (*run)(void *prepared, unsigned uses, const table *data);
    void (*release)(void *prepared);
} peer;

/* A function of the game that the peers lack, written in C as their hosts would. One of the
 * pointers is set. The table ends with a row that has no name. */
typedef struct helper {
    const char *name;
    double (*of_1)(double);
    double (*of_2)(double, double);
    double (*of_3)(double, double, double);
    double (*of_4)(double, double, double, double);
} helper;

extern const helper helpers[];

extern const peer exprtk_scalar, exprtk_text, muparser_scalar, compiled_c;

/* Defines a peer's `run` from an inline loop(prepared, uses, data). Each set of inputs gets a
 * copy of the loop in which `uses` is a constant, so FOR_USED costs nothing but its body. */
#define TIMING_LOOP static inline __attribute__((always_inline)) void
// NOLINTBEGIN(bugprone-macro-parentheses): `input` is being declared
#define FOR_USED(input, uses) \
    _Pragma("GCC unroll 4") for (int input = 0; (input) < INPUT_COUNT; \
                                 (input)++) if ((uses) >> (input)&1)
// NOLINTEND(bugprone-macro-parentheses)
#define LOOP_CASE(loop, uses) \
    case (uses): \
        loop(prepared, uses, *data); \
        break;
#define LOOP_CASES(loop, first) \
    LOOP_CASE(loop, first) \
    LOOP_CASE(loop, (first) + 1) \
    LOOP_CASE(loop, (first) + 2) \
    LOOP_CASE(loop, (first) + 3)
#define DEFINE_RUN(name, loop) \
    static void name(void *prepared, unsigned uses, const table *data) \
    { \
        switch (uses) { \
            LOOP_CASES(loop, 0) \
            LOOP_CASES(loop, 4) \
            LOOP_CASES(loop, 8) \
            LOOP_CASES(loop, 12) \
        } \
    }

#ifdef __cplusplus
}
#endif

#endif
