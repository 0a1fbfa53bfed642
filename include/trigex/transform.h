/* A local frame placed in the world: scale, then rotate, then move.
 *
 * A point is moved; a direction (an offset, a velocity) is only scaled and rotated. Every way
 * from the world back to the frame is undefined for a scale of 0. */
#ifndef TRIGEX_TRANSFORM_H
#define TRIGEX_TRANSFORM_H

#include "rotation.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_transform {
    tx_vec2 position; /* of the local origin, in world units */
    tx_rotation rotation;
    double scale; /* world units per local unit */
} tx_transform;

/* Indexed [row][column] and applied to the column (x, y, 1). */
typedef struct tx_mat3 {
    double entry[3][3];
} tx_mat3;

static inline tx_transform tx_transform_make(tx_vec2 position, tx_rotation rotation, double scale)
{
    tx_transform t = {position, rotation, scale};
    return t;
}

#define TX_TRANSFORM_IDENTITY tx_transform_make(TX_VEC2_ZERO, TX_ROTATION_IDENTITY, 1)

static inline tx_vec2 tx_transform_direction(tx_transform t, tx_vec2 local)
{
    return tx_vec2_scale(tx_rotation_apply(t.rotation, local), t.scale);
}

static inline tx_vec2 tx_transform_point(tx_transform t, tx_vec2 local)
{
    return tx_vec2_add(t.position, tx_transform_direction(t, local));
}

TX_API bool tx_transform_inverse_direction(tx_transform t, tx_vec2 world, tx_vec2 *local);
TX_API bool tx_transform_inverse_point(tx_transform t, tx_vec2 world, tx_vec2 *local);

/* The transform that applies child, then parent. */
TX_API tx_transform tx_transform_compose(tx_transform parent, tx_transform child);

TX_API bool tx_transform_invert(tx_transform t, tx_transform *out);

TX_API tx_mat3 tx_transform_to_mat3(tx_transform t);

/* The scale comes out positive. Undefined for a matrix that no transform gives: one that
 * collapses, mirrors, shears, scales unevenly or has a last row other than 0 0 1. Entries may be
 * off by a millionth, so a matrix that was stored as floats is accepted. */
TX_API bool tx_transform_from_mat3(tx_mat3 m, tx_transform *out);

#ifdef __cplusplus
}
#endif

#endif
