#include "trigex/rotation.h"

#include <float.h>

#include "geometry/internal.h"

/* Far beyond this, doubles are too sparse to tell a quarter turn from its neighbours. */
#define MAX_EXACT_QUARTERS 4096

tx_rotation tx_rotation_from_angle(double angle)
{
    static const tx_rotation quarter_turns[4] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    /* 3π/2 and 270° need not be the same double, so the last bit may differ. */
    double quarters = rint(angle / (TX_PI / 2));
    if (fabs(quarters) <= MAX_EXACT_QUARTERS &&
        fabs(angle - quarters * (TX_PI / 2)) <= fabs(angle) * DBL_EPSILON)
        return quarter_turns[(unsigned)(int)quarters % 4];
    return tx_rotation_make(sin(angle), cos(angle));
}

bool tx_rotation_toward(tx_vec2 direction, tx_rotation *out)
{
    tx_vec2 unit;
    if (!tx_vec2_normalize(direction, &unit))
        return false;
    *out = tx_rotation_make(unit.y, unit.x);
    return true;
}

double tx_rotation_angle(tx_rotation r)
{
    return angle_of(tx_vec2_make(r.cosine, r.sine));
}

bool tx_rotation_renormalize(tx_rotation r, tx_rotation *out)
{
    return tx_rotation_toward(tx_vec2_make(r.cosine, r.sine), out);
}
