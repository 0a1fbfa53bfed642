/* 2×2 matrices, stored by column and applied to column vectors.
 *
 * A matrix is singular if a column is (0, 0) or the sine of the angle between its columns is
 * below TX_TOLERANCE. The test does not depend on the unit of length. */
#ifndef TRIGEX_MAT2_H
#define TRIGEX_MAT2_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_mat2 {
    tx_vec2 x, y; /* the columns: where (1, 0) and (0, 1) go */
} tx_mat2;

static inline tx_mat2 tx_mat2_from_columns(tx_vec2 x, tx_vec2 y)
{
    tx_mat2 m = {x, y};
    return m;
}

/* The entries in reading order. */
static inline tx_mat2 tx_mat2_make(double a11, double a12, double a21, double a22)
{
    return tx_mat2_from_columns(tx_vec2_make(a11, a21), tx_vec2_make(a12, a22));
}

#define TX_MAT2_ZERO tx_mat2_make(0, 0, 0, 0)
#define TX_MAT2_IDENTITY tx_mat2_make(1, 0, 0, 1)

static inline tx_mat2 tx_mat2_add(tx_mat2 a, tx_mat2 b)
{
    return tx_mat2_from_columns(tx_vec2_add(a.x, b.x), tx_vec2_add(a.y, b.y));
}

/* m times v */
static inline tx_vec2 tx_mat2_apply(tx_mat2 m, tx_vec2 v)
{
    return tx_vec2_add(tx_vec2_scale(m.x, v.x), tx_vec2_scale(m.y, v.y));
}

/* a times b, which applies b first. */
static inline tx_mat2 tx_mat2_multiply(tx_mat2 a, tx_mat2 b)
{
    return tx_mat2_from_columns(tx_mat2_apply(a, b.x), tx_mat2_apply(a, b.y));
}

static inline tx_mat2 tx_mat2_transpose(tx_mat2 m)
{
    return tx_mat2_make(m.x.x, m.x.y, m.y.x, m.y.y);
}

static inline double tx_mat2_determinant(tx_mat2 m)
{
    return tx_vec2_cross(m.x, m.y);
}

/* Undefined for a singular matrix. */
TX_API bool tx_mat2_invert(tx_mat2 m, tx_mat2 *out);

/* The v for which m times v is target. Undefined for a singular matrix. */
TX_API bool tx_mat2_solve(tx_mat2 m, tx_vec2 target, tx_vec2 *out);

#ifdef __cplusplus
}
#endif

#endif
