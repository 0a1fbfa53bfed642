#ifndef TRIGEX_TESTS_SAMPLE_STATE_H
#define TRIGEX_TESTS_SAMPLE_STATE_H

#include "trigex/trigex.h"

/* Reads the state that the reference's examples run on. Aborts if it cannot. */
void read_sample_state(tx_state *state);

#endif
