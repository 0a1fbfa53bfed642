/* Shared by the geometry sources. */
#ifndef TRIGEX_GEOMETRY_INTERNAL_H
#define TRIGEX_GEOMETRY_INTERNAL_H

#include "trigex/heading.h"

static inline bool is_finite_vec2(tx_vec2 v)
{
    return isfinite(v.x) && isfinite(v.y);
}

/* The last step of a function that can be undefined: only a finite result reaches the caller. */
static inline bool deliver_number(double value, double *out)
{
    if (!isfinite(value))
        return false;
    *out = value;
    return true;
}

static inline bool deliver_vec2(tx_vec2 value, tx_vec2 *out)
{
    if (!is_finite_vec2(value))
        return false;
    *out = value;
    return true;
}

/* The length even where its square overflows or underflows. hypot is too slow for the rest. */
static inline double safe_length(tx_vec2 v)
{
    double squared = tx_vec2_length_squared(v);
    return isnormal(squared) ? sqrt(squared) : hypot(v.x, v.y);
}

/* The same angle in [-π, π). Unlike tx_heading_wrap, it does not round one that is in range. */
static inline double wrap_angle(double angle)
{
    if (angle >= -TX_PI && angle < TX_PI)
        return angle + 0.0;
    return tx_heading_wrap(angle);
}

static inline double angle_of(tx_vec2 v)
{
    return wrap_angle(atan2(v.y, v.x));
}

#endif
