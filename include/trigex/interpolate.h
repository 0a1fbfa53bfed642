/* Paths from a, at t = 0, to b, at t = 1. t is never clamped. */
#ifndef TRIGEX_INTERPOLATE_H
#define TRIGEX_INTERPOLATE_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

static inline double tx_lerp(double a, double b, double t)
{
    return a + (b - a) * t;
}

static inline tx_vec2 tx_vec2_lerp(tx_vec2 a, tx_vec2 b, double t)
{
    return tx_vec2_make(tx_lerp(a.x, b.x, t), tx_lerp(a.y, b.y, t));
}

/* The lerp, rescaled to the lerp of the two lengths. Undefined where the lerp is zero and that
 * length is not, as halfway between opposite vectors. */
TX_API bool tx_vec2_nlerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out);

/* Turns through the smaller angle at a steady rate and lerps the length. A negative t means
 * abs(t) the long way round.
 *
 * Each to within 1e-6, and in this order: a t of 0 or 1 gives that end; a vector of no length is
 * undefined; parallel vectors are lerped; opposite vectors are undefined. */
TX_API bool tx_vec2_slerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out);

typedef enum tx_slerp_way { TX_SLERP_SHORT_WAY, TX_SLERP_LONG_WAY } tx_slerp_way;

/* tx_vec2_slerp by a named way round. A negative t goes back beyond a. */
TX_API bool tx_vec2_slerp_via(tx_vec2 a, tx_vec2 b, double t, tx_slerp_way way, tx_vec2 *out);

#ifdef __cplusplus
}
#endif

#endif
