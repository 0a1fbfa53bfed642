#include "trigex/polar.h"

#include "geometry/internal.h"

tx_polar tx_polar_make(double length, double angle)
{
    if (length == 0)
        return (tx_polar){0, 0};
    if (length < 0)
        angle -= copysign(TX_PI, angle);
    return (tx_polar){fabs(length), wrap_angle(angle)};
}

tx_polar tx_polar_from_vec2(tx_vec2 v)
{
    return tx_polar_make(safe_length(v), angle_of(v));
}

tx_vec2 tx_polar_to_vec2(tx_polar p)
{
    return tx_vec2_rotate(tx_vec2_make(p.length, 0), p.angle);
}

bool tx_polar_angle(tx_polar p, double *out)
{
    return !tx_polar_is_zero(p) && deliver_number(p.angle, out);
}

tx_polar tx_polar_rotate(tx_polar p, double angle)
{
    return tx_polar_make(p.length, p.angle + angle);
}

tx_polar tx_polar_scale(tx_polar p, double factor)
{
    return tx_polar_make(p.length * factor, p.angle);
}

tx_polar tx_polar_add(tx_polar a, tx_polar b)
{
    if (a.length == 0)
        return b;
    if (b.length == 0 || a.angle == b.angle)
        return tx_polar_make(a.length + b.length, a.angle);
    return tx_polar_from_vec2(tx_vec2_add(tx_polar_to_vec2(a), tx_polar_to_vec2(b)));
}
