/* Rounding to 15 significant digits, which Triggernometry does after every step of a formula
 * because it keeps each result as text. This is inline, since the VM does it as often. */
#ifndef TX_BASE_ROUNDING_H
#define TX_BASE_ROUNDING_H

#include <math.h>

#include "base/memory.h"
#include "base/number.h"

/* 10^-8 to 10^22. Those from 1 up are exact, so a product or quotient with one rounds correctly. */
enum { TX_LEAST_POWER = -8, TX_LARGEST_POWER = 22 };
static inline double tx_power_of_ten(int64_t exponent)
{
    static const double powers[] = {1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1,
                                    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return powers[exponent - TX_LEAST_POWER];
}

/* floor(log10(|number|)) or one less, from the binary exponent alone. 0 counts as 1. */
static TX_INLINE int tx_estimate_exponent(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    int binary = bits << 1 ? (int)(bits << 1 >> 53) - 1023 : 0;
    return (int)((unsigned)(binary * 78913 + (400 << 18)) >> 18) -
           400; /* 78913 / 2^18 ≈ log10(2) */
}

/* a × b + c, with a single rounding where the processor can. */
static TX_INLINE double tx_multiply_add(double a, double b, double c)
{
#ifdef __FMA__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* The same result as tx_round_to_15_digits() for any number, by way of its decimal digits. */
TX_COLD double tx_round_through_decimal(double number);

/* The double nearest to the number's first 15 digits. A tie goes away from zero, as in .NET
 * Framework; apart from that, this is strtod() of "%.15g". NaN and the infinities stay as they are.
 *
 * For 2/3 the scale is 10^15, the product 666666666666666.63 rounds to 666666666666667, and
 * dividing by the scale gives 0.666666666666667. A product that lands on a half might have been
 * rounded to it, so that takes the slow way, as does a number whose scale would not be exact. */
static TX_INLINE double tx_round_to_15_digits(double number)
{
    const double no_fraction = 0x1.8p52; /* a sum of this size has no bits left for one */
    int exponent = tx_estimate_exponent(number);
    if (!TX_LIKELY(exponent >= TX_LEAST_POWER && exponent < TX_DOUBLE_DIGITS - 1))
        return tx_round_through_decimal(number);
    exponent += fabs(number) >= tx_power_of_ten(exponent + 1);
    double scale = tx_power_of_ten(TX_DOUBLE_DIGITS - 1 - exponent);
    double digits = tx_multiply_add(number, scale, no_fraction) - no_fraction;
    if (!TX_LIKELY(fabs(tx_multiply_add(number, scale, -digits)) < 0.5))
        return tx_round_through_decimal(number);
    return digits / scale;
}

#endif
