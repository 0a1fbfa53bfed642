/* Turns the opcode lists into inline functions, op_ADD and so on, for the files that execute them.
 *
 * A file that defines TX_FOR_COLUMNS first gets forms that a compiler can vectorise. They make no
 * call for a rare hard case but give NaN, and the scalar loop does that row again. */
#ifndef TX_BYTECODE_ARITHMETIC_H
#define TX_BYTECODE_ARITHMETIC_H

#ifdef TX_FOR_COLUMNS
#define TX_HARD_REMAINDER(a, b) NAN
#endif

#include "base/memory.h"
#include "bytecode/opcodes.h"
#include "trigex/heading.h"
#include "trigex/interpolate.h"

/* 0 for finite numbers, otherwise NaN. Adding it keeps a failure from being hidden. */
static TX_INLINE double taint(double a)
{
    return a * 0;
}

static TX_INLINE double taint2(double a, double b)
{
    return a * 0 * b;
}

static TX_INLINE double truth(bool holds)
{
    return holds ? 1.0 : 0.0;
}

#if defined(__SSE2__) && !defined(TX_FOR_COLUMNS)
#include <emmintrin.h>

/* Compilers turn the plain form into a jump, which positions in an arena make unpredictable. */
static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    __m128d mask = _mm_cmplt_sd(_mm_set_sd(b), _mm_set_sd(a));
    return _mm_cvtsd_f64(
        _mm_or_pd(_mm_and_pd(mask, _mm_set_sd(then)), _mm_andnot_pd(mask, _mm_set_sd(otherwise))));
}
#else
static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    return a > b ? then : otherwise;
}
#endif

static TX_INLINE double if_zero(double a, double then, double otherwise)
{
    return if_greater(TX_TOLERANCE, fabs(a), then, otherwise);
}

#define VEC(x, y) tx_vec2_make(x, y)

/* The heading of (x, y) in turns, to within 2e-6; NaN for (0, 0). The coefficients are those of
 * Abramowitz and Stegun's formula 4.4.47 for the arc tangent. */
static TX_INLINE double estimate_turns(double x, double y)
{
    const double turn = 2 * TX_PI;
    double sum = fabs(x) + fabs(y), t = (fabs(x) - fabs(y)) / sum, s = t * t;
    double low = 0.9998660 / turn - 0.3302995 / turn * s;
    double high = 0.1801410 / turn - 0.0851330 / turn * s + 0.0208351 / turn * (s * s);
    double from_east = 0.125 - t * (low + s * s * high);
    return copysign(0.25 - copysign(from_east, y), x) + taint(sum);
}

/* roundvec(x, y, n) for a whole n up to TX_MOST_QUICK_SECTORS. Only a point that is almost on the
 * border of two sectors needs the real arc tangent. */
static TX_INLINE double round_vector(double x, double y, double n)
{
    double sectors = fabs(n);
    double estimate = estimate_turns(x, y) * sectors + (sectors - truth(n < 0)) / 2;
    double nearest = rint(estimate);
    double sector = if_greater(sectors, nearest, nearest, 0);
#ifdef TX_FOR_COLUMNS
    return if_greater(0.4998, fabs(estimate - nearest), sector, NAN);
#else
    if (TX_LIKELY(fabs(estimate - nearest) < 0.4998))
        return sector;
    return rint(tx_heading_sector(tx_heading_of(VEC(x, y)), n)) + taint2(x, y);
#endif
}

#define TX_PARAMETERS_1 double a
#define TX_PARAMETERS_2 TX_PARAMETERS_1, double b
#define TX_PARAMETERS_3 TX_PARAMETERS_2, double c
#define TX_PARAMETERS_4 TX_PARAMETERS_3, double d
#define TX_PARAMETERS_5 TX_PARAMETERS_4, double e

/* TX_OPERANDS_3(get) is get(0), get(1), get(2). */
#define TX_OPERANDS_1(get) get(0)
#define TX_OPERANDS_2(get) TX_OPERANDS_1(get), get(1)
#define TX_OPERANDS_3(get) TX_OPERANDS_2(get), get(2)
#define TX_OPERANDS_4(get) TX_OPERANDS_3(get), get(3)
#define TX_OPERANDS_5(get) TX_OPERANDS_4(get), get(4)

#define OP(name, ...) op_##name(__VA_ARGS__)
#define TX_AS_FUNCTION(name, arity, value) \
    static TX_INLINE double op_##name(TX_PARAMETERS_##arity) \
    { \
        return value; \
    }
TX_OPCODES(TX_AS_FUNCTION)
#undef TX_AS_FUNCTION

#endif
