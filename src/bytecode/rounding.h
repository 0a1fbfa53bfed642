/* Rounding to 15 significant digits, which Triggernometry does after every step of a formula
 * because it keeps each result as text.
 *
 * No text is needed. For 2/3 the scale is 10^15, the product 666666666666666.63 rounds to
 * 666666666666667, and dividing that by the scale gives 0.666666666666667. The next step of the
 * formula waits for all of this, so it is arranged for a short chain of dependencies. */
#ifndef TX_BYTECODE_ROUNDING_H
#define TX_BYTECODE_ROUNDING_H

#include "base/number.h"
#include "bytecode/trigonometry.h"

/* The numbers from 2^n up to 2^(n+1) hold at most one power of ten, so they need one of two scales.
 */
typedef struct tx_scales {
    _Alignas(64) double border; /* a row to a cache line, which also makes the index one shift */
    double below, above;        /* the scale on either side of the border */
    double below_inverse, above_inverse;
} tx_scales;

#define TX_TEN_TO(k) \
    (((k)&1 ? 1e1 : 1) * ((k)&2 ? 1e2 : 1) * ((k)&4 ? 1e4 : 1) * ((k)&8 ? 1e8 : 1) * \
     ((k)&16 ? 1e16 : 1))
#define TX_SCALES_OF(k) \
    { \
        1e15 / TX_TEN_TO(k), TX_TEN_TO(k), TX_TEN_TO((k)-1), 1 / TX_TEN_TO(k), \
            1 / TX_TEN_TO((k)-1) \
    }

/* The row for 2^n is at the low six bits of its biased exponent, which gives 0 a row as well. Its
 * larger scale is 10^(14 - floor(n log10(2))), written so that the division has no negative side.
 */
#define TX_ROW(n) [((n) + 1023) % 64] = TX_SCALES_OF(21 - ((n)*30103 + 700000) / 100000),
#define TX_4_ROWS(n) TX_ROW(n) TX_ROW((n) + 1) TX_ROW((n) + 2) TX_ROW((n) + 3)
#define TX_16_ROWS(n) TX_4_ROWS(n) TX_4_ROWS((n) + 4) TX_4_ROWS((n) + 8) TX_4_ROWS((n) + 12)

/* NULL unless the number is 0, or its magnitude is from 2^-16 up to 2^48. */
static TX_INLINE const tx_scales *tx_scales_for(double number)
{
    static const tx_scales rows[64] = {TX_16_ROWS(-16) TX_16_ROWS(0) TX_16_ROWS(16) TX_16_ROWS(32)};
    const uint64_t least = (uint64_t)(1023 - 16) << 53, beyond = (uint64_t)(1023 + 48) << 53;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t magnitude = bits << 1; /* taking 1 away turns 0 into the largest */
    return TX_LIKELY(magnitude - 1 >= least && magnitude < beyond) ? &rows[(bits >> 52) % 64]
                                                                   : NULL;
}

/* Gives NaN for the rare numbers that it cannot be sure of: those without scales, and those whose
 * product lands on a half. */
static TX_INLINE double tx_round_quickly(double number)
{
    const double no_fraction = 0x1.8p52; /* a sum of this size has no bits left for one */
    const tx_scales *row = tx_scales_for(number);
    if (!row)
        return NAN;
    double scale = if_greater(row->border, fabs(number), row->below, row->above);
#ifdef __FMA__
    /* The second product makes up for the inverse's error, to within 2^-100. No quotient of 15
     * digits by a scale up to 10^19 lies that near to halfway between two doubles, so this is
     * exactly what the division would give, in less time. */
    double inverse = if_greater(row->border, fabs(number), row->below_inverse, row->above_inverse);
    double digits = fma(number, scale, no_fraction) - no_fraction;
    double dropped = fma(number, scale, -digits);
    double rounded = fma(digits, inverse, number * fma(-inverse, scale, 1));
#else
    double digits = (number * scale + no_fraction) - no_fraction;
    double dropped = number * scale - digits, rounded = digits / scale;
#endif
    return TX_LIKELY(fabs(dropped) < 0.5) ? rounded : NAN;
}

/* The double nearest to the number's first 15 digits. A tie goes away from zero, as it does in .NET
 * Framework, which rounds up from a 16th digit of 5. Apart from that, this is strtod() of "%.15g".
 */
static TX_INLINE double tx_round_to_15_digits(double number)
{
    double rounded = tx_round_quickly(number);
    if (TX_LIKELY(!isnan(rounded)))
        return rounded;
    return isfinite(number) ? tx_decimal_value(tx_decimal_of(number, TX_DOUBLE_DIGITS)) : number;
}

#endif
