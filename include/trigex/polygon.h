/* Lines, sets of points and polygons. A polygon is an array of its corners in either winding,
 * without the first repeated. Touching counts as inside or overlapping, to within TX_TOLERANCE. */
#ifndef TRIGEX_POLYGON_H
#define TRIGEX_POLYGON_H

#include <stddef.h>

#include "transform.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where two endless lines cross. Undefined if a direction is (0, 0) or they are parallel, which
 * is when the sine of their angle is below TX_TOLERANCE. */
TX_API bool tx_line_intersect(tx_vec2 p, tx_vec2 p_direction, tx_vec2 q, tx_vec2 q_direction,
                              tx_vec2 *out);

/* The point between a and b that is nearest to point. a and b may be equal. */
TX_API tx_vec2 tx_segment_nearest(tx_vec2 a, tx_vec2 b, tx_vec2 point);

/* The index of the point farthest along direction; the first of those that tie to within
 * TX_TOLERANCE. Along (0, 0) they all tie. Undefined for no points. */
TX_API bool tx_support_point(const tx_vec2 *points, size_t count, tx_vec2 direction, size_t *index);

/* The polygon may be concave. If it crosses itself, the even-odd rule applies. One corner is a
 * point, two are a segment, and none contain nothing. */
TX_API bool tx_polygon_contains(const tx_vec2 *corners, size_t count, tx_vec2 point);

/* The separating-axis test. Both polygons must be convex; points and segments are allowed, and
 * a polygon of no corners overlaps nothing. */
TX_API bool tx_convex_overlap(const tx_vec2 *a, size_t a_count, const tx_vec2 *b, size_t b_count);

/* Transforms count points. world may be the same array as local. */
TX_API void tx_transform_points(tx_transform t, const tx_vec2 *local, size_t count, tx_vec2 *world);

/* A box whose sides follow the axes. */
typedef struct tx_bounds {
    tx_vec2 lower, upper;
} tx_bounds;

/* The smallest box round the transformed points. Undefined for no points. */
TX_API bool tx_bounds_of(tx_transform t, const tx_vec2 *points, size_t count, tx_bounds *out);

TX_API bool tx_bounds_contains(tx_bounds bounds, tx_vec2 point);
TX_API bool tx_bounds_overlap(tx_bounds a, tx_bounds b);

#ifdef __cplusplus
}
#endif

#endif
