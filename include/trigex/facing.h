/* The rest of the library in terms of game headings: radians, south 0, east π/2 (heading.h). */
#ifndef TRIGEX_FACING_H
#define TRIGEX_FACING_H

#include "heading.h"
#include "transform.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The vector of that length and heading. */
static inline tx_vec2 tx_heading_polar(double length, double heading)
{
    return tx_vec2_scale(tx_heading_vector(heading), length);
}

/* Adds to the heading of v. Quarter turns are exact. */
static inline tx_vec2 tx_heading_rotate(tx_vec2 v, double turn)
{
    return tx_vec2_rotate(v, -turn);
}

/* The rotation of an entity or camera with that heading: local -y is ahead and +x is its right
 * hand, so facing north is no rotation. Exact for the four compass points. */
TX_API tx_rotation tx_heading_rotation(double heading);

/* The frame of an entity at origin, with the axes of tx_heading_rotation. */
static inline tx_transform tx_heading_frame(tx_vec2 origin, double heading, double scale)
{
    return tx_transform_make(origin, tx_heading_rotation(heading), scale);
}

/* Where the lines through p and q cross, ahead or behind. Undefined if they are parallel. */
TX_API bool tx_heading_intersect(tx_vec2 p, double p_heading, tx_vec2 q, double q_heading,
                                 tx_vec2 *out);

/* tx_point_velocity with a turn rate in heading per second. */
TX_API tx_vec2 tx_heading_point_velocity(tx_vec2 point, tx_vec2 centre, tx_vec2 velocity,
                                         double turn_rate);

#ifdef __cplusplus
}
#endif

#endif
