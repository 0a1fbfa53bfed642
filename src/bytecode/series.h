/* The sine, cosine and exponential of columns, as Taylor series that a compiler can vectorise. They
 * are quicker than calls to a vector library, and within three units in the last place. They need a
 * fused multiply-add, and give NaN for what is out of their range. */
#ifndef TX_BYTECODE_SERIES_H
#define TX_BYTECODE_SERIES_H

#include <string.h>

#include "base/memory.h"
#include "trigex/heading.h"

/* Adding this rounds to a whole number, and leaves it in the lowest bits. */
#define TX_ROUNDER 0x1.8p52

/* 1/first! + z/(first + step)! + z²/(first + 2 step)! and so on, for an even count of terms. They
 * are summed in two chains, since a single one would keep the processor waiting. */
static TX_INLINE double taylor_terms(double z, int first, int step, int count)
{
    double coefficients[22] = {1};
#pragma GCC unroll 32
    for (int n = 1; n < 22; n++)
        coefficients[n] = coefficients[n - 1] / n;
    int n = first + (count - 2) * step;
    double even = coefficients[n], odd = coefficients[n + step];
#pragma GCC unroll 32
    while ((n -= 2 * step) >= first) {
        even = fma(even, z * z, coefficients[n]);
        odd = fma(odd, z * z, coefficients[n + step]);
    }
    return fma(odd, z, even);
}

/* Adds the whole number in `rounded` to the bits of the value, from bit `place` up. */
static TX_INLINE double add_to_bits(double value, double rounded, int place)
{
    uint64_t bits, whole;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&whole, &rounded, sizeof whole);
    bits += whole << place;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* sin(angle + lead × π). Each half turn that is taken off the angle flips the sign bit. */
static TX_INLINE double sine_by_series(double angle, double lead)
{
    static const double pi[] = {TX_PI, 1.2246467991473532e-16, -2.9947698097183397e-33};
    double rounded = fma(angle, 1 / TX_PI, lead) + TX_ROUNDER;
    double back = lead - (rounded - TX_ROUNDER);
    double rest = fma(back, pi[2], fma(back, pi[1], fma(back, pi[0], angle))), z = -rest * rest;
    double sine = fma(rest * z, taylor_terms(z, 3, 2, 10), rest);
    return fabs(angle) < 1e13 ? add_to_bits(sine, rounded, 63) : NAN;
}

/* Each log 2 that is taken off adds one to the exponent. */
static TX_INLINE double exp_by_series(double a)
{
    static const double log_of_2[] = {0.6931471805599453, 2.3190468138462996e-17};
    double rounded = fma(a, 1 / log_of_2[0], TX_ROUNDER), back = TX_ROUNDER - rounded;
    double rest = fma(back, log_of_2[1], fma(back, log_of_2[0], a));
    double power = 1 + fma(rest * rest, taylor_terms(rest, 2, 1, 12), rest);
    double beyond = a < -746 ? a - a : NAN; /* 0 if it underflows */
    return fabs(a) < 708 ? add_to_bits(power, rounded, 52) : beyond;
}

#endif
