/* Vectors held as a length and an angle. Turning one keeps its length exactly and scaling keeps
 * its angle, where a tx_vec2 would gather rounding errors.
 *
 * Angles are radians, 0 along +x and growing toward +y. */
#ifndef TRIGEX_POLAR_H
#define TRIGEX_POLAR_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_polar {
    double length; /* never negative */
    double angle;  /* in [-π, π); 0 and meaningless if the length is 0 */
} tx_polar;

/* Takes any angle. A negative length points the opposite way. */
TX_API tx_polar tx_polar_make(double length, double angle);

TX_API tx_polar tx_polar_from_vec2(tx_vec2 v);

/* Exact on the axes. */
TX_API tx_vec2 tx_polar_to_vec2(tx_polar p);

static inline bool tx_polar_is_zero(tx_polar p)
{
    return p.length < TX_TOLERANCE;
}

/* Undefined for a zero vector. */
TX_API bool tx_polar_angle(tx_polar p, double *out);

TX_API tx_polar tx_polar_rotate(tx_polar p, double angle);
TX_API tx_polar tx_polar_scale(tx_polar p, double factor);

/* If the angles are equal or one length is 0, only the lengths are added. */
TX_API tx_polar tx_polar_add(tx_polar a, tx_polar b);

#ifdef __cplusplus
}
#endif

#endif
