/* Rotations held as a sine and a cosine, so that applying one needs no trigonometry.
 *
 * Angles are radians; a positive one turns +x toward +y. */
#ifndef TRIGEX_ROTATION_H
#define TRIGEX_ROTATION_H

#include "mat2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_rotation {
    double sine, cosine;
} tx_rotation;

static inline tx_rotation tx_rotation_make(double sine, double cosine)
{
    tx_rotation r = {sine, cosine};
    return r;
}

#define TX_ROTATION_IDENTITY tx_rotation_make(0, 1)

/* Quarter turns are exact. */
TX_API tx_rotation tx_rotation_from_angle(double angle);

/* The rotation that points +x along direction. Undefined for a zero vector. */
TX_API bool tx_rotation_toward(tx_vec2 direction, tx_rotation *out);

/* In [-π, π). */
TX_API double tx_rotation_angle(tx_rotation r);

/* Removes the drift in size that many compositions leave. Undefined if both fields are zero. */
TX_API bool tx_rotation_renormalize(tx_rotation r, tx_rotation *out);

/* Adds the angles. */
static inline tx_rotation tx_rotation_compose(tx_rotation a, tx_rotation b)
{
    return tx_rotation_make(a.sine * b.cosine + a.cosine * b.sine,
                            a.cosine * b.cosine - a.sine * b.sine);
}

static inline tx_rotation tx_rotation_invert(tx_rotation r)
{
    return tx_rotation_make(-r.sine, r.cosine);
}

static inline tx_mat2 tx_rotation_to_mat2(tx_rotation r)
{
    return tx_mat2_make(r.cosine, -r.sine, r.sine, r.cosine);
}

static inline tx_vec2 tx_rotation_apply(tx_rotation r, tx_vec2 v)
{
    return tx_mat2_apply(tx_rotation_to_mat2(r), v);
}

static inline tx_vec2 tx_rotation_apply_inverse(tx_rotation r, tx_vec2 v)
{
    return tx_rotation_apply(tx_rotation_invert(r), v);
}

#ifdef __cplusplus
}
#endif

#endif
