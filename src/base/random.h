/* SplitMix64: a small generator whose whole state is one word that the caller keeps. */
#ifndef TX_BASE_RANDOM_H
#define TX_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t tx_random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* From 0 up to but not including bound, which must not be 0. */
static inline uint64_t tx_random_below(uint64_t *state, uint64_t bound)
{
    return tx_random_bits(state) % bound;
}

#endif
