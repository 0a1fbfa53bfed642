/* The loop that runs any formula's bytecode on one set of inputs. chain.h is the quicker way for
 * the usual, short ones. */
#ifndef TX_FORMULA_SCALAR_H
#define TX_FORMULA_SCALAR_H

#include "formula/code.h"
#include "formula/trigonometry.h"

/* What calls with effects need. Their results are logged, so that finding the cause of a failure
 * can run the formula again without calling the host twice. */
typedef struct tx_effects {
    tx_world world;
    double *log; /* has room for every call of the code */
    size_t count, replayed;
} tx_effects;

static inline size_t tx_most_calls(const tx_code *code)
{
    return code->size / (TX_CALL_ARGS * sizeof(uint32_t));
}

/* effects may be NULL if the code has none. */
double tx_execute(const uint32_t *instruction, double *frame, tx_effects *effects);

void tx_execute_call(const uint32_t *at, double *frame, tx_effects *effects);

static TX_INLINE void tx_execute_facing(const uint32_t *at, double *frame)
{
    tx_vec2 facing = tx_sine_and_cosine(frame[at[TX_FACING_HEADING]]);
    frame[at[TX_FACING_SINE]] = facing.x;
    frame[at[TX_FACING_COSINE]] = facing.y;
}

/* Fills in a frame's constants. Both have room for TX_QUICK_CONSTANTS, which usually is enough. */
static inline void tx_load_constants(const tx_code *code, double *frame)
{
    memcpy(frame + TX_FIRST_CONSTANT, code->constants, TX_QUICK_CONSTANTS * sizeof(double));
    for (uint32_t i = TX_QUICK_CONSTANTS; i < code->constant_count; i++)
        frame[TX_FIRST_CONSTANT + i] = code->constants[i];
}

#endif
