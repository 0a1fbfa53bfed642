/* a > b ? then : otherwise. Compilers turn that into a jump, which positions in an arena make
 * unpredictable; only in a loop that they vectorise is the plain form the best. */
#ifndef TX_FORMULA_CHOICE_H
#define TX_FORMULA_CHOICE_H

#include "base/memory.h"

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
#else
static TX_INLINE double if_greater(double a, double b, double then, double otherwise)
{
    return a > b ? then : otherwise;
}
#endif

#endif
