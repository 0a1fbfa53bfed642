/* The shapes of area attacks, and whether a point is in one. polygon.h has the general shape.
 *
 * Edges count as inside, to within TX_TOLERANCE, so that rounding in a sine cannot move a point
 * off the edge it was put on. A shape with a negative radius, width or length is empty.
 *
 * A facing is a unit vector, such as tx_heading_vector gives. */
#ifndef TRIGEX_AOE_H
#define TRIGEX_AOE_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_circle {
    tx_vec2 centre;
    double radius;
} tx_circle;

typedef struct tx_donut {
    tx_vec2 centre;
    double inner_radius, outer_radius;
} tx_donut;

typedef struct tx_cone {
    tx_vec2 source; /* the tip, which is inside */
    tx_vec2 facing;
    double spread; /* the full opening angle in radians; 2π or more is a circle */
    double radius;
} tx_cone;

typedef struct tx_rect {
    tx_vec2 source; /* the middle of the near end */
    tx_vec2 facing;
    double half_width, length;
} tx_rect;

TX_API bool tx_circle_contains(tx_circle circle, tx_vec2 point);
TX_API bool tx_donut_contains(tx_donut donut, tx_vec2 point);
TX_API bool tx_cone_contains(tx_cone cone, tx_vec2 point);
TX_API bool tx_rect_contains(tx_rect rect, tx_vec2 point);

/* The first time t >= 0 at which start + velocity * t is in the circle: 0 if it starts there.
 * False if it never is. */
TX_API bool tx_circle_time_to_reach(tx_circle circle, tx_vec2 start, tx_vec2 velocity,
                                    double *seconds);

/* Whether a point that moves in a straight line touches the circle on the way, however thin the
 * circle is beside the step. If so, gives the part of the way, 0 to 1, covered by then. */
TX_API bool tx_circle_sweep(tx_circle circle, tx_vec2 from, tx_vec2 to, double *fraction);

#ifdef __cplusplus
}
#endif

#endif
