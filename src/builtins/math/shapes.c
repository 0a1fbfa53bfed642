/* Points against the shapes of attacks, over the geometry library. */
#include "builtins/math/rows.h"
#include "trigex/geometry.h"

#define V(index) tx_vec2_at(a + (index))

/* A run of arguments is laid out as the points that it spells. */
static const tx_vec2 *as_points(const double *args)
{
    _Static_assert(sizeof(tx_vec2) == 2 * sizeof(double), "a vector is two numbers");
    return (const tx_vec2 *)(const void *)args;
}

static tx_cone cone_of(const double *a)
{
    return (tx_cone){V(0), tx_heading_vector(a[2]), a[3], a[4]};
}

static tx_rect rect_of(const double *a)
{
    return (tx_rect){V(0), tx_heading_vector(a[2]), a[3], a[4]};
}

TX_NUMBER_FUNCTION(in_circle, tx_circle_contains((tx_circle){V(0), a[2]}, V(3)))
TX_NUMBER_FUNCTION(in_donut, tx_donut_contains((tx_donut){V(0), a[2], a[3]}, V(4)))
TX_NUMBER_FUNCTION(in_cone, tx_cone_contains(cone_of(a), V(5)))
TX_NUMBER_FUNCTION(in_rect, tx_rect_contains(rect_of(a), V(5)))
TX_NUMBER_FUNCTION(in_polygon, tx_polygon_contains(as_points(a), n / 2 - 1, V(n - 2)))

static tx_vec2 support(const double *a, size_t n)
{
    size_t farthest;
    return tx_support_point(as_points(a + 2), n / 2 - 1, V(0), &farthest) ? V(2 + 2 * farthest)
                                                                          : tx_vec2_make(NAN, NAN);
}

static double time_to_reach(const double *a, size_t n)
{
    (void)n;
    double seconds;
    return tx_circle_time_to_reach((tx_circle){V(4), a[6]}, V(0), V(2), &seconds) ? seconds : -1;
}

#define POINT_TEST .means = TX_MEANS_TRUTH, .added = "*"

/* clang-format off */
const tx_function tx_shape_functions[] = {
    {{"IsPointInCircle", "centre, r, p", "1 if p is in the circle. For every shape, an edge is inside.",
      "IsPointInCircle(vec(100, 100), 5, vec(103, 104))", "1"},
     "vnv", .callee.number = in_circle, POINT_TEST},
    {{"IsPointInDonut", "centre, inner, outer, p", "1 if p is between the two radii.",
      "IsPointInDonut(vec(100, 100), 6, 20, vec(103, 104))", "0"},
     "vnnv", .callee.number = in_donut, POINT_TEST},
    {{"IsPointInCone", "source, θ, spread, r, p",
      "1 if p is in the cone that faces θ. spread is the full opening angle.",
      "IsPointInCone(vec(100, 100), 0, 90°, 20, vec(103, 108))", "1"},
     "vnnnv", .callee.number = in_cone, POINT_TEST},
    {{"IsPointInRect", "source, θ, halfWidth, length, p", "1 if p is in the line attack that reaches that length from the source toward θ.",
      "IsPointInRect(vec(100, 100), 0, 4, 10, vec(103, 112))", "0"},
     "vnnnv", .callee.number = in_rect, POINT_TEST},
    {{"IsPointInPolygon", "q1, q2, q3, ..., p", "1 if p is in the polygon that has those corners.",
      "IsPointInPolygon(vec(0, 0), vec(9, 0), vec(0, 9), vec(2, 2))", "1"},
     "vvvvv*", .callee.number = in_polygon, POINT_TEST},
    {{"support", "v, p, ...", "The first of the points that lies farthest along v.",
      "support(vec(1, 0), vec(2, 9), vec(5, 1))", "5, 1"},
     "vvv*", .callee.vector = support, .added = "*"},
    {{"TimeToReach", "p, v, centre, r",
      "The seconds until p, at velocity v, is in the circle; -1 if it never is.",
      "TimeToReach(vec(80, 100), vec(5, 0), vec(100, 100), 5)", "3"},
     "vvvn", .callee.number = time_to_reach, .added = "*"},
    {.takes = NULL},
};
/* clang-format on */
