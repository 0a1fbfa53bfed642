/* Random expressions that follow the language's grammar, most of the time, and values for them. */
#ifndef TRIGEX_TESTS_GENERATE_H
#define TRIGEX_TESTS_GENERATE_H

#include <trigex/trigex.h>

enum { SAMPLE_VALUES = 6, SAMPLE_SIZE = 2048, SAMPLE_SEPARATOR = '\x1F' };

/* An expression, then the values of the names a to f, each after a SAMPLE_SEPARATOR. Any bytes
 * are a sample, so a fuzzer can mutate one and a failing one can be cut down blindly. */
typedef struct sample {
    size_t length;
    char bytes[SAMPLE_SIZE];
} sample;

/* The expression reads those values, the state of examples/state.json, the bare
 * numbers x and y, the bare vector p and the host function twice(). */
void generate_sample(uint64_t *seed, tx_mode mode, sample *out);

/* A formula of bare names and literals, with no placeholder and no values. */
void generate_plain_formula(uint64_t *seed, sample *out);

/* An input: often a small whole number or a multiple of π/4, so that ties occur; now and then
 * huge, tiny or not finite. */
double generate_number(uint64_t *seed);

#endif
