/* A seeded generator that gives the same numbers on every platform, so a failure can be rerun. */
#ifndef TRIGEX_TESTS_RANDOM_H
#define TRIGEX_TESTS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* The state is any number: start with `uint64_t seed = 1;` and pass &seed. */
uint64_t random_next(uint64_t *state);

/* In [0, limit); limit must not be 0. */
size_t random_below(uint64_t *state, size_t limit);

/* Evenly spread between low and high. */
double random_between(uint64_t *state, double low, double high);

#endif
