#include "support/random.h"

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    *state += 0x9E3779B97F4A7C15U;
    uint64_t bits = *state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

size_t random_below(uint64_t *state, size_t limit)
{
    return (size_t)(random_next(state) % limit);
}

double random_between(uint64_t *state, double low, double high)
{
    double fraction = (double)(random_next(state) >> 11) * 0x1p-53;
    return low + (high - low) * fraction;
}
