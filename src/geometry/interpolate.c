#include "trigex/interpolate.h"

#include "geometry/internal.h"

#define SLERP_TOLERANCE 1e-6

bool tx_vec2_nlerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out)
{
    tx_vec2 between = tx_vec2_lerp(a, b, t);
    double length = tx_lerp(safe_length(a), safe_length(b), t);
    if (tx_vec2_is_zero(between) && fabs(length) < TX_TOLERANCE)
        return deliver_vec2(between, out);
    return tx_vec2_with_length(between, length, out);
}

static bool slerp_end(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out)
{
    if (fabs(t) < SLERP_TOLERANCE)
        return deliver_vec2(a, out);
    return fabs(t - 1) < SLERP_TOLERANCE && deliver_vec2(b, out);
}

static bool slerp_arc(tx_vec2 a, tx_vec2 b, double t, tx_slerp_way way, tx_vec2 *out)
{
    double a_length = safe_length(a);
    double b_length = safe_length(b);
    double turn;
    if (a_length < SLERP_TOLERANCE || b_length < SLERP_TOLERANCE ||
        !tx_vec2_angle_between(a, b, &turn))
        return false;
    if (fabs(turn) < SLERP_TOLERANCE)
        return deliver_vec2(tx_vec2_lerp(a, b, t), out);
    if (TX_PI - fabs(turn) < SLERP_TOLERANCE)
        return false;

    if (way == TX_SLERP_LONG_WAY)
        turn -= copysign(2 * TX_PI, turn);
    return tx_vec2_with_length(tx_vec2_rotate(a, turn * t), tx_lerp(a_length, b_length, t), out);
}

bool tx_vec2_slerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out)
{
    tx_slerp_way way = t < 0 ? TX_SLERP_LONG_WAY : TX_SLERP_SHORT_WAY;
    return slerp_end(a, b, t, out) || slerp_arc(a, b, fabs(t), way, out);
}

bool tx_vec2_slerp_via(tx_vec2 a, tx_vec2 b, double t, tx_slerp_way way, tx_vec2 *out)
{
    return slerp_end(a, b, t, out) || slerp_arc(a, b, t, way, out);
}
