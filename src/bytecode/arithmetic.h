/* Turns the opcode lists into inline functions, op_ADD and so on, for the files that execute them.
 *
 * A file that defines TX_FOR_COLUMNS first gets forms that a compiler can vectorise. They make no
 * call for a rare hard case but give NaN, and the plain loop does that row again. TX_FOR_LINKS does
 * the same for remainders and rounding alone. */
#ifndef TX_BYTECODE_ARITHMETIC_H
#define TX_BYTECODE_ARITHMETIC_H

#include <math.h>

#include "base/memory.h"

#if (defined(TX_FOR_COLUMNS) || defined(TX_FOR_LINKS)) && defined(__FMA__)
/* The reciprocal errs on the large side, even if it is subnormal. So the quotient is right or else,
 * rarely, too large; and then what is left has the wrong sign. */
static TX_INLINE double remainder_by_reciprocal(double a, double b)
{
    double reciprocal = (1 + 0x1p-50) / b;
    double rest = fma(-trunc(a * reciprocal), b, a);
    return rest * copysign(1, a) >= 0 ? rest : NAN;
}
#define TX_REMAINDER remainder_by_reciprocal
#define TX_ROUND_15 tx_round_quickly
#else
#define TX_ROUND_15 tx_round_to_15_digits
#endif

#if defined(TX_FOR_COLUMNS) && defined(__FMA__)
#include "bytecode/series.h"
#define TX_SINE(a) sine_by_series(a, 0)
#define TX_COSINE(a) sine_by_series(a, 0.5)
#define TX_EXP(a) exp_by_series(a)
#else
#define TX_SINE(a) tx_sine_and_cosine(a).x
#define TX_COSINE(a) tx_sine_and_cosine(a).y
#define TX_EXP(a) checked(exp(a), a)
#endif

#include "bytecode/code.h"
#include "bytecode/rounding.h"
#include "bytecode/trigonometry.h"
#include "trigex/interpolate.h"

/* value + zero × a, where zero is 0 or NaN. That is exact, so fusing it changes no result. */
static TX_INLINE double add_nothing(double value, double zero, double a)
{
#ifdef __FMA__
    return fma(zero, a, value);
#else
    return value + zero * a;
#endif
}

/* The value, or NaN unless the others are finite: this keeps a failure from being hidden. */
static TX_INLINE double checked(double value, double a)
{
    return add_nothing(value, 0, a);
}

static TX_INLINE double checked2(double value, double a, double b)
{
    return add_nothing(value, a * 0, b);
}

static TX_INLINE double if_zero(double a, double then, double otherwise)
{
    return if_greater(TX_TOLERANCE, fabs(a), then, otherwise);
}

/* Each product's rounding error is carried along, so this gives what pow() does, in less time. */
static TX_INLINE double whole_power(double a, int exponent)
{
    double high = a, low = 0;
#pragma GCC unroll 4
    for (int i = 1; i < exponent; i++) {
        double product = high * a;
        low = low * a + fma(high, a, -product);
        high = product;
    }
    return high + low;
}

/* The exponents that have instructions of their own must give the same when they are not constant.
 */
static TX_INLINE double power(double a, double b)
{
    if (b == 2)
        return a * a;
    return b == 3 || b == 4 || b == 5 ? whole_power(a, (int)b) : checked2(pow(a, b), a, b);
}

/* Rounds `a` only if that could change how it compares with b. Rounding moves it by less than
 * 10^-14 of itself; the factor is split so that a number which could round to infinity counts as
 * near. */
static TX_INLINE double round_if_near(double a, double b)
{
    return TX_LIKELY(fabs(a - b) > 2 * TX_TOLERANCE + fabs(a) * 10 * 1e-15) ? a : TX_ROUND_15(a);
}

#define VEC(x, y) tx_vec2_make(x, y)

/* tx_ray_contains() as a number, and without the jumps that compilers make of a bool. */
static TX_INLINE double in_ray(tx_vec2 offset, tx_vec2 facing, double half_width)
{
    double ahead = tx_ray_distance(offset, facing), aside = tx_ray_height(offset, facing);
    double is_inside = if_greater(aside, half_width, 0, if_greater(0, ahead, 0, 1));
#ifdef TX_FOR_COLUMNS
    /* On an edge, the last digit of the facing decides, and that may not be the plain loop's. */
    double to_side = fabs(aside - half_width),
           to_edge = fabs(ahead) < to_side ? fabs(ahead) : to_side;
    return if_greater(to_edge, 1e-12 * (fabs(ahead) + aside), is_inside, NAN);
#else
    return is_inside;
#endif
}

/* The heading of (x, y) in turns, to within 2e-6; NaN for (0, 0). The coefficients are those of
 * Abramowitz and Stegun's formula 4.4.47 for the arc tangent. */
static TX_INLINE double estimate_turns(double x, double y)
{
    const double turn = 2 * TX_PI;
    double sum = fabs(x) + fabs(y), t = (fabs(x) - fabs(y)) / sum, s = t * t;
    double low = 0.9998660 / turn - 0.3302995 / turn * s;
    double high = 0.1801410 / turn - 0.0851330 / turn * s + 0.0208351 / turn * (s * s);
    double from_east = 0.125 - t * (low + s * s * high);
    return checked(copysign(0.25 - copysign(from_east, y), x), sum);
}

/* Rounds a heading in turns, from -1/2 to 1/2, to one of n sectors. False if it is so near a border
 * that only the exact arithmetic can tell. */
static TX_INLINE bool round_turns(double turns, double n, double *sector)
{
    double sectors = fabs(n);
    double estimate = turns * sectors + (sectors * 0.5 - if_greater(0, n, 0.5, 0));
    double nearest = rint(estimate);
    *sector = if_greater(sectors, nearest, nearest, 0);
    return fabs(estimate - nearest) < 0.4998;
}

#ifdef TX_FOR_COLUMNS
#define round_exactly(heading, n) NAN
#else
#define round_exactly(heading, n) rint(tx_heading_sector(heading, n))
#endif

static TX_INLINE double round_vector(double x, double y, double n)
{
    double sector;
    return TX_LIKELY(round_turns(estimate_turns(x, y), n, &sector))
               ? sector
               : round_exactly(tx_arc_tangent(x, y), n);
}

static TX_INLINE double round_heading(double heading, double n)
{
    double turns = heading * (0.5 / TX_PI), sector;
    bool is_clear = round_turns(turns - rint(turns), n, &sector);
    return TX_LIKELY(is_clear & (fabs(turns) < 1e6)) ? sector : round_exactly(heading, n);
}

#define TX_PARAMETERS_1 double a
#define TX_PARAMETERS_2 TX_PARAMETERS_1, double b
#define TX_PARAMETERS_3 TX_PARAMETERS_2, double c
#define TX_PARAMETERS_4 TX_PARAMETERS_3, double d
#define TX_PARAMETERS_5 TX_PARAMETERS_4, double e
#define TX_PARAMETERS_6 TX_PARAMETERS_5, double f

/* TX_OPERANDS_3(get) is get(0), get(1), get(2). */
#define TX_OPERANDS_1(get) get(0)
#define TX_OPERANDS_2(get) TX_OPERANDS_1(get), get(1)
#define TX_OPERANDS_3(get) TX_OPERANDS_2(get), get(2)
#define TX_OPERANDS_4(get) TX_OPERANDS_3(get), get(3)
#define TX_OPERANDS_5(get) TX_OPERANDS_4(get), get(4)
#define TX_OPERANDS_6(get) TX_OPERANDS_5(get), get(5)

static TX_INLINE void execute_facing(const uint32_t *at, double *frame)
{
    tx_vec2 facing = tx_sine_and_cosine(frame[at[TX_FACING_HEADING]]);
    frame[at[TX_FACING_SINE]] = facing.x;
    frame[at[TX_FACING_COSINE]] = facing.y;
}

#define OP(name, ...) op_##name(__VA_ARGS__)
#define TX_AS_FUNCTION(name, arity, value) \
    static TX_INLINE double op_##name(TX_PARAMETERS_##arity) \
    { \
        return value; \
    }
TX_OPCODES(TX_AS_FUNCTION)
TX_SKIP_OPCODES(TX_AS_FUNCTION)
#undef TX_AS_FUNCTION

#endif
