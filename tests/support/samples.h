/* A state, and expressions over it that between them use most of the library. For tests that run
 * the same work under hard conditions. */
#ifndef TRIGEX_TESTS_SAMPLES_H
#define TRIGEX_TESTS_SAMPLES_H

#include "support/plugin.h"

typedef struct sample {
    tx_mode mode;
    const char *source;
    const char *outcome; /* as print_outcome() writes it */
} sample;

extern const sample samples[];
extern const size_t sample_count;

/* Binds x, the vector v and the function twice(). */
tx_status bind_sample_names(tx_engine *engine);

/* Sets their values and the host's callbacks. */
void prepare_sample_vm(tx_vm *vm);

tx_status fill_sample_state(tx_state *state);

/* A plugin that has had all three, and a seed. services may be NULL. */
plugin *open_with_samples(const tx_services *services);

#endif
