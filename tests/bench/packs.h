/* One expression from a real trigger pack, with two states whose values have the same shapes. */
#ifndef TRIGEX_BENCH_PACKS_H
#define TRIGEX_BENCH_PACKS_H

#include <jansson.h>

#include "bench.h"

/* The caller frees the state. `values` may be NULL. */
tx_state *load_state(tx_engine *engine, json_t *values);

/* Gives each value another of the same shape, and returns how many changed. */
size_t vary_values(tx_engine *engine, const tx_program *program, json_t *values);

#endif
