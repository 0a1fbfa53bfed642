#include "trigex/facing.h"

#include "trigex/motion.h"
#include "trigex/polygon.h"

/* The angle is π - heading; the subtraction itself would round. */
tx_rotation tx_heading_rotation(double heading)
{
    tx_rotation turned = tx_rotation_from_angle(heading);
    return tx_rotation_make(turned.sine, -turned.cosine);
}

/* tx_heading_vector, exact for the compass points. */
static tx_vec2 exact_facing(double heading)
{
    return tx_heading_rotate(TX_VEC2_UNIT_Y, heading);
}

bool tx_heading_intersect(tx_vec2 p, double p_heading, tx_vec2 q, double q_heading, tx_vec2 *out)
{
    return tx_line_intersect(p, exact_facing(p_heading), q, exact_facing(q_heading), out);
}

tx_vec2 tx_heading_point_velocity(tx_vec2 point, tx_vec2 centre, tx_vec2 velocity, double turn_rate)
{
    return tx_point_velocity(point, centre, velocity, -turn_rate);
}
