/* The sine, cosine and arc tangent of formulas.
 *
 * The C library's versions choose among ranges with jumps, and headings in an arena make those
 * unpredictable: they were most of the time of any geometry formula. These have no such jumps, are
 * within two units in the last place, and give the same bits on every target. The polynomials
 * interpolate at Chebyshev nodes. What is very large or small is left to the C library. */
#ifndef TX_BYTECODE_TRIGONOMETRY_H
#define TX_BYTECODE_TRIGONOMETRY_H

#include <string.h>

#include "base/memory.h"
#include "trigex/heading.h"

/* a > b ? then : otherwise. Compilers turn that into a jump, which positions in an arena make
 * unpredictable; only in a loop that they vectorise is the plain form the best. */
#if defined(__AVX__) && defined(__GNUC__) && !defined(TX_FOR_COLUMNS)
/* The intrinsics for this add moves between scalars and vectors. */
static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    double mask, chosen;
    __asm__("vcmpltsd %2, %1, %0" : "=x"(mask) : "x"(b), "xm"(a));
    __asm__("vblendvpd %3, %2, %1, %0" : "=x"(chosen) : "x"(otherwise), "x"(then), "x"(mask));
    return chosen;
}
#elif defined(__SSE2__) && !defined(TX_FOR_COLUMNS)
#include <emmintrin.h>

static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    __m128d mask = _mm_cmplt_sd(_mm_set_sd(b), _mm_set_sd(a));
    return _mm_cvtsd_f64(
        _mm_or_pd(_mm_and_pd(mask, _mm_set_sd(then)), _mm_andnot_pd(mask, _mm_set_sd(otherwise))));
}
#elif defined(__wasm_simd128__) && !defined(TX_FOR_COLUMNS)
#include <wasm_simd128.h>

static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    v128_t mask = wasm_f64x2_gt(wasm_f64x2_splat(a), wasm_f64x2_splat(b));
    return wasm_f64x2_extract_lane(
        wasm_v128_bitselect(wasm_f64x2_splat(then), wasm_f64x2_splat(otherwise), mask), 0);
}
#else
static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    return a > b ? then : otherwise;
}
#endif

/* c[0] + c[1] z + ... + c[5] z^5, in an order that keeps the chain of dependencies short. */
static TX_INLINE double six_terms(const double *c, double z)
{
    double square = z * z;
    return (c[0] + c[1] * z) + (square * (c[2] + c[3] * z) + square * square * (c[4] + c[5] * z));
}

/* The sine of so many quarter turns and a rest of up to π/4. After an odd number of them that is a
 * cosine; the tables choose, since a jump could not be predicted. */
static TX_INLINE double sine_after_quarters(uint64_t quarters, double rest)
{
    static const double terms[][6] = {
        {-0.16666666666666666, 0.008333333333330946, -0.000198412698367542, 2.7557316100283695e-06,
         -2.5051131372218632e-08, 1.5918095236696272e-10},
        {0.041666666666666664, -0.0013888888888887395, 2.480158729876295e-05,
         -2.755731727031051e-07, 2.087614597263508e-09, -1.1382611119025631e-11}};
    static const double signs[] = {1, 1, -1, -1};
    const double z = rest * rest, starts[] = {rest, 1 - 0.5 * z}, factors[] = {rest, z};
    size_t odd = quarters % 2;
    return signs[quarters % 4] * (starts[odd] + factors[odd] * z * six_terms(terms[odd], z));
}

/* As tx_heading_vector(). */
static TX_INLINE tx_vec2 tx_sine_and_cosine(double angle)
{
    /* These add up to π/2. The first two are so short that their multiples are exact. */
    static const double quarter_turn[] = {0x1.921fb54400000p+0, 0x1.0b4611a600000p-34,
                                          0x1.3198a2e037073p-69};
    if (!TX_LIKELY(fabs(angle) < 1e5))
        return tx_heading_vector(angle);

    /* Adding this rounds to a whole number, and leaves it in the lowest bits. */
    double shifted = angle * (2 / TX_PI) + 0x1.8p52, quarters = shifted - 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    double rest = angle - quarters * quarter_turn[0] - quarters * quarter_turn[1] -
                  quarters * quarter_turn[2];
    return tx_vec2_make(sine_after_quarters(bits, rest), sine_after_quarters(bits + 1, rest));
}

/* As tx_heading_of(), but NaN unless both are finite. It is exact on the axes and diagonals. */
static TX_INLINE double tx_arc_tangent(double x, double y)
{
    static const double terms[] = {
        -0.3333333333333333,  0.19999999999995513, -0.1428571428466518,   0.11111111015146714,
        -0.0909090457366906,  0.07692183087342026, -0.06664509989818045,  0.058581362519061465,
        -0.05085383488842832, 0.03922974453661223, -0.019174543572021335, 0};
    /* Eight wedges lie between south and north. Each is measured from an axis or a diagonal: its
     * heading, what a double cannot hold of that, and which way the measure runs. */
    static const struct wedge {
        double heading, remainder, way;
    } wedges[] = {
        {0.0, 0.0, 1},
        {0.7853981633974483, 3.061616997868383e-17, 1},
        {1.5707963267948966, 6.123233995736766e-17, -1},
        {0.7853981633974483, 3.061616997868383e-17, -1},
        {3.141592653589793, 1.2246467991473532e-16, -1},
        {2.356194490192345, 9.184850993605148e-17, -1},
        {1.5707963267948966, 6.123233995736766e-17, 1},
        {2.356194490192345, 9.184850993605148e-17, 1},
    };
    const double tangent = 0.41421356237309503; /* of π/8 */
    double east = fabs(x), along = fabs(y), size = east + along;
    if (!TX_LIKELY(size > 1e-290 && size < 1e290))
        return tx_heading_of(tx_vec2_make(x, y)) + x * 0 * y;

    double less = east < along ? east : along, more = east > along ? east : along;
    double border = more * tangent;
    const struct wedge *in = &wedges[(less > border) + 2 * (east > along) + 4 * (y < 0)];
    double t = if_greater(less, border, less - more, less) / if_greater(less, border, size, more);

    double z = t * t, cube = z * z * z;
    double beyond = t * z * (six_terms(terms, z) + cube * cube * six_terms(terms + 6, z));
    return copysign(in->heading + in->way * (t + (beyond + in->way * in->remainder)), x + 0.0);
}

#endif
