#include "trigex/vec2.h"

#include "geometry/internal.h"
#include "trigex/rotation.h"

bool tx_vec2_almost_equal(tx_vec2 a, tx_vec2 b, int places)
{
    double half_unit = 0.5 * pow(10, -(double)places);
    return fabs(a.x - b.x) <= half_unit && fabs(a.y - b.y) <= half_unit;
}

bool tx_vec2_divide(tx_vec2 v, double divisor, tx_vec2 *out)
{
    return deliver_vec2(tx_vec2_make(v.x / divisor, v.y / divisor), out);
}

bool tx_vec2_angle(tx_vec2 v, double *out)
{
    return !tx_vec2_is_zero(v) && deliver_number(angle_of(v), out);
}

bool tx_vec2_angle_between(tx_vec2 a, tx_vec2 b, double *out)
{
    return tx_vec2_normalize(a, &a) && tx_vec2_normalize(b, &b) &&
           tx_vec2_angle(tx_vec2_make(tx_vec2_dot(a, b), tx_vec2_cross(a, b)), out);
}

bool tx_vec2_normalize(tx_vec2 v, tx_vec2 *out)
{
    double length = safe_length(v);
    return !tx_vec2_is_zero(v) && isfinite(length) && tx_vec2_divide(v, length, out);
}

bool tx_vec2_with_length(tx_vec2 v, double length, tx_vec2 *out)
{
    tx_vec2 unit;
    return tx_vec2_normalize(v, &unit) && deliver_vec2(tx_vec2_scale(unit, length), out);
}

bool tx_vec2_clamp_length(tx_vec2 v, double limit, tx_vec2 *out)
{
    double length = safe_length(v);
    if (!(limit >= 0) || !isfinite(length))
        return false;
    if (length > limit)
        v = tx_vec2_make(v.x / length * limit, v.y / length * limit);
    return deliver_vec2(v, out);
}

bool tx_vec2_project(tx_vec2 v, tx_vec2 axis, tx_vec2 *out)
{
    tx_vec2 unit;
    return tx_vec2_normalize(axis, &unit) &&
           deliver_vec2(tx_vec2_scale(unit, tx_vec2_dot(v, unit)), out);
}

tx_vec2 tx_vec2_rotate(tx_vec2 v, double angle)
{
    return tx_rotation_apply(tx_rotation_from_angle(angle), v);
}
