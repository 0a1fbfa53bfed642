/* Vectors and points of the plane, in any unit of length.
 *
 * Angles are radians, 0 along +x and growing toward +y; heading.h has the game's convention.
 *
 * Here and in the other geometry headers, a function whose result can be undefined returns bool.
 * It writes its output only when it returns true, and what it writes is finite. The other
 * functions are plain arithmetic, so a NaN or an overflow passes through them. */
#ifndef TRIGEX_VEC2_H
#define TRIGEX_VEC2_H

#include <math.h>
#include <stdbool.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A length below this is zero, and a point this near to an edge lies on it. */
#define TX_TOLERANCE 1e-9

typedef struct tx_vec2 {
    double x, y;
} tx_vec2;

static inline tx_vec2 tx_vec2_make(double x, double y)
{
    tx_vec2 v = {x, y};
    return v;
}

#define TX_VEC2_ZERO tx_vec2_make(0, 0)
#define TX_VEC2_UNIT_X tx_vec2_make(1, 0)
#define TX_VEC2_UNIT_Y tx_vec2_make(0, 1)
#define TX_VEC2_ONE tx_vec2_make(1, 1)

static inline tx_vec2 tx_vec2_add(tx_vec2 a, tx_vec2 b)
{
    return tx_vec2_make(a.x + b.x, a.y + b.y);
}

static inline tx_vec2 tx_vec2_sub(tx_vec2 a, tx_vec2 b)
{
    return tx_vec2_make(a.x - b.x, a.y - b.y);
}

static inline tx_vec2 tx_vec2_negate(tx_vec2 v)
{
    return tx_vec2_make(-v.x, -v.y);
}

static inline tx_vec2 tx_vec2_scale(tx_vec2 v, double factor)
{
    return tx_vec2_make(v.x * factor, v.y * factor);
}

/* a + b * factor */
static inline tx_vec2 tx_vec2_add_scaled(tx_vec2 a, tx_vec2 b, double factor)
{
    return tx_vec2_add(a, tx_vec2_scale(b, factor));
}

/* Positive if a and b point the same way, zero if they are perpendicular. */
static inline double tx_vec2_dot(tx_vec2 a, tx_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if the shorter turn from a to b increases the angle, zero if they are parallel. */
static inline double tx_vec2_cross(tx_vec2 a, tx_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* v turned by -π/2, which adds π/2 to its heading. */
static inline tx_vec2 tx_vec2_perp(tx_vec2 v)
{
    return tx_vec2_make(v.y, -v.x);
}

/* v × s, where s is a length along the z axis. Negate s for s × v. */
static inline tx_vec2 tx_vec2_cross_scalar(tx_vec2 v, double s)
{
    return tx_vec2_scale(tx_vec2_perp(v), s);
}

static inline double tx_vec2_length_squared(tx_vec2 v)
{
    return tx_vec2_dot(v, v);
}

/* Overflows to infinity beyond about 1e154. */
static inline double tx_vec2_length(tx_vec2 v)
{
    return sqrt(tx_vec2_length_squared(v));
}

static inline double tx_vec2_distance_squared(tx_vec2 a, tx_vec2 b)
{
    return tx_vec2_length_squared(tx_vec2_sub(b, a));
}

static inline double tx_vec2_distance(tx_vec2 a, tx_vec2 b)
{
    return tx_vec2_length(tx_vec2_sub(b, a));
}

/* Exact equality. */
static inline bool tx_vec2_equal(tx_vec2 a, tx_vec2 b)
{
    return (a.x == b.x) & (a.y == b.y);
}

/* Both components are below TX_TOLERANCE in size. Such a vector has no direction. */
static inline bool tx_vec2_is_zero(tx_vec2 v)
{
    return fabs(v.x) < TX_TOLERANCE && fabs(v.y) < TX_TOLERANCE;
}

/* a - b is zero: the `=` of expressions. */
static inline bool tx_vec2_near(tx_vec2 a, tx_vec2 b)
{
    return tx_vec2_is_zero(tx_vec2_sub(a, b));
}

/* Both components of a - b round to zero at that many decimal places. */
TX_API bool tx_vec2_almost_equal(tx_vec2 a, tx_vec2 b, int places);

/* Undefined for a divisor of 0. */
TX_API bool tx_vec2_divide(tx_vec2 v, double divisor, tx_vec2 *out);

/* The angle of v, in [-π, π). Undefined for a zero vector. */
TX_API bool tx_vec2_angle(tx_vec2 v, double *out);

/* The shorter turn from a to b, in [-π, π). Undefined if either is zero. */
TX_API bool tx_vec2_angle_between(tx_vec2 a, tx_vec2 b, double *out);

/* Undefined for a zero vector. */
TX_API bool tx_vec2_normalize(tx_vec2 v, tx_vec2 *out);

/* A negative length reverses v. Undefined for a zero vector. */
TX_API bool tx_vec2_with_length(tx_vec2 v, double length, tx_vec2 *out);

/* v, shortened if it is longer than limit. Undefined for a negative limit. */
TX_API bool tx_vec2_clamp_length(tx_vec2 v, double limit, tx_vec2 *out);

/* The part of v that lies along axis. Undefined for a zero axis. */
TX_API bool tx_vec2_project(tx_vec2 v, tx_vec2 axis, tx_vec2 *out);

/* Adds to the angle of v. Quarter turns are exact. */
TX_API tx_vec2 tx_vec2_rotate(tx_vec2 v, double angle);

#ifdef __cplusplus
}
#endif

#endif
