#include "trigex/polygon.h"

#include "geometry/internal.h"

/* The shadow of a shape on an axis. */
typedef struct {
    double low, high;
} interval;

static bool intervals_touch(interval a, interval b)
{
    return a.low <= b.high + TX_TOLERANCE && b.low <= a.high + TX_TOLERANCE;
}

bool tx_line_intersect(tx_vec2 p, tx_vec2 p_direction, tx_vec2 q, tx_vec2 q_direction, tx_vec2 *out)
{
    tx_mat2 directions = tx_mat2_from_columns(p_direction, q_direction);
    tx_vec2 steps;
    return tx_mat2_solve(directions, tx_vec2_sub(q, p), &steps) &&
           deliver_vec2(tx_vec2_add_scaled(p, p_direction, steps.x), out);
}

tx_vec2 tx_segment_nearest(tx_vec2 a, tx_vec2 b, tx_vec2 point)
{
    tx_vec2 segment = tx_vec2_sub(b, a);
    double along = tx_vec2_dot(tx_vec2_sub(point, a), segment);
    double whole = tx_vec2_length_squared(segment);
    if (along <= 0)
        return a;
    if (along >= whole)
        return b;
    return tx_vec2_add_scaled(a, segment, along / whole);
}

bool tx_support_point(const tx_vec2 *points, size_t count, tx_vec2 direction, size_t *index)
{
    if (count == 0)
        return false;
    double margin = TX_TOLERANCE * safe_length(direction);
    size_t farthest = 0;
    for (size_t i = 0; i < count; i++) {
        double lead = tx_vec2_dot(tx_vec2_sub(points[i], points[farthest]), direction);
        if (!isfinite(lead))
            return false;
        if (lead > margin)
            farthest = i;
    }
    *index = farthest;
    return true;
}

/* Whether the edge crosses the ray that runs from point toward +x. An end level with the ray
 * counts as lying on its -y side, so a corner on the ray is not counted twice. */
static bool crosses_ray(tx_vec2 a, tx_vec2 b, tx_vec2 point)
{
    if ((a.y > point.y) == (b.y > point.y))
        return false;
    return point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
}

bool tx_polygon_contains(const tx_vec2 *corners, size_t count, tx_vec2 point)
{
    bool inside = false;
    for (size_t i = 0, previous = count - 1; i < count; previous = i++) {
        tx_vec2 nearest = tx_segment_nearest(corners[previous], corners[i], point);
        if (tx_vec2_distance_squared(nearest, point) <= TX_TOLERANCE * TX_TOLERANCE)
            return true;
        if (crosses_ray(corners[previous], corners[i], point))
            inside = !inside;
    }
    return inside;
}

static interval shadow(const tx_vec2 *corners, size_t count, tx_vec2 axis)
{
    interval result = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double along = tx_vec2_dot(corners[i], axis);
        result = (interval){fmin(result.low, along), fmax(result.high, along)};
    }
    return result;
}

static bool axis_separates(tx_vec2 axis, const tx_vec2 *a, size_t a_count, const tx_vec2 *b,
                           size_t b_count)
{
    return !intervals_touch(shadow(a, a_count, axis), shadow(b, b_count, axis));
}

/* Tries the normal of each edge of a. */
static bool edge_separates(const tx_vec2 *a, size_t a_count, const tx_vec2 *b, size_t b_count)
{
    for (size_t i = 0, previous = a_count - 1; i < a_count; previous = i++) {
        tx_vec2 normal;
        if (tx_vec2_normalize(tx_vec2_perp(tx_vec2_sub(a[i], a[previous])), &normal) &&
            axis_separates(normal, a, a_count, b, b_count))
            return true;
    }
    return false;
}

bool tx_convex_overlap(const tx_vec2 *a, size_t a_count, const tx_vec2 *b, size_t b_count)
{
    /* Two points, or two segments on one line, have no edge normal that parts them. */
    if (axis_separates(TX_VEC2_UNIT_X, a, a_count, b, b_count) ||
        axis_separates(TX_VEC2_UNIT_Y, a, a_count, b, b_count))
        return false;
    return !edge_separates(a, a_count, b, b_count) && !edge_separates(b, b_count, a, a_count);
}

void tx_transform_points(tx_transform t, const tx_vec2 *local, size_t count, tx_vec2 *world)
{
    for (size_t i = 0; i < count; i++)
        world[i] = tx_transform_point(t, local[i]);
}

bool tx_bounds_of(tx_transform t, const tx_vec2 *points, size_t count, tx_bounds *out)
{
    if (count == 0)
        return false;
    tx_bounds box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        tx_vec2 p = tx_transform_point(t, points[i]);
        if (!is_finite_vec2(p))
            return false;
        box.lower = tx_vec2_make(fmin(box.lower.x, p.x), fmin(box.lower.y, p.y));
        box.upper = tx_vec2_make(fmax(box.upper.x, p.x), fmax(box.upper.y, p.y));
    }
    *out = box;
    return true;
}

bool tx_bounds_contains(tx_bounds bounds, tx_vec2 point)
{
    return tx_bounds_overlap(bounds, (tx_bounds){point, point});
}

bool tx_bounds_overlap(tx_bounds a, tx_bounds b)
{
    return intervals_touch((interval){a.lower.x, a.upper.x}, (interval){b.lower.x, b.upper.x}) &&
           intervals_touch((interval){a.lower.y, a.upper.y}, (interval){b.lower.y, b.upper.y});
}
