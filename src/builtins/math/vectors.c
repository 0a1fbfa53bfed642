/* Vectors, and points against the shapes of attacks, over the geometry library. */
#include "builtins/function.h"
#include "trigex/geometry.h"

/* Defines a callee from a geometry function that writes to `out` unless it is undefined. */
#define PARTIAL_FUNCTION(name, is_defined) \
    static tx_vec2 name(const double *a, size_t n) \
    { \
        (void)n; \
        tx_vec2 out; \
        return (is_defined) ? out : tx_vec2_make(NAN, NAN); \
    }

#define V(index) tx_vec2_at(a + (index))

static tx_transform frame_of(const double *a, size_t n)
{
    return tx_heading_frame(V(2), a[4], n > 5 ? a[5] : 1);
}

static tx_camera camera_of(const double *a)
{
    return (tx_camera){V(2), tx_heading_rotation(a[4]), a[5], V(6)};
}

PARTIAL_FUNCTION(normalize, tx_vec2_normalize(V(0), &out))
PARTIAL_FUNCTION(with_length, tx_vec2_with_length(V(0), a[2], &out))
PARTIAL_FUNCTION(clamp_length, tx_vec2_clamp_length(V(0), a[2], &out))
PARTIAL_FUNCTION(nlerp, tx_vec2_nlerp(V(0), V(2), a[4], &out))
PARTIAL_FUNCTION(slerp, tx_vec2_slerp(V(0), V(2), a[4], &out))
PARTIAL_FUNCTION(to_local, tx_transform_inverse_point(frame_of(a, n), V(0), &out))
PARTIAL_FUNCTION(from_screen, tx_camera_from_screen(camera_of(a), V(0), &out))
PARTIAL_FUNCTION(solve, tx_mat2_solve(tx_mat2_from_columns(V(0), V(2)), V(4), &out))
PARTIAL_FUNCTION(intersect, tx_heading_intersect(V(0), a[2], V(3), a[5], &out))
PARTIAL_FUNCTION(damp, tx_damp(V(0), a[2], a[3], &out))
PARTIAL_FUNCTION(knockback, tx_knockback(V(0), V(2), a[4], &out))
TX_VECTOR_FUNCTION(rotate, tx_heading_rotate(V(0), a[2]))
TX_VECTOR_FUNCTION(to_world, tx_transform_point(frame_of(a, n), V(0)))
TX_VECTOR_FUNCTION(to_screen, tx_camera_to_screen(camera_of(a), V(0)))
TX_VECTOR_FUNCTION(predict, tx_predict(V(0), V(2), n > 5 ? V(4) : TX_VEC2_ZERO, a[n - 1]))
TX_VECTOR_FUNCTION(point_velocity, tx_heading_point_velocity(V(0), V(2), V(4), a[6]))

static double jump_speed(const double *a, size_t n)
{
    (void)n;
    double speed;
    return tx_jump_speed(a[0], a[1], &speed) ? speed : NAN;
}

static tx_refs build_vec(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)graph, (void)n;
    return (tx_refs){a[0], a[1]};
}

static tx_refs build_polar(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_refs facing = tx_facing(graph, a[1]);
    tx_ref x = TX_OPERATE(graph, MUL, facing.x, a[0]);
    return (tx_refs){x, TX_OPERATE(graph, MUL, facing.y, a[0])};
}

static tx_refs build_dot(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return tx_scalar(TX_OPERATE(graph, DOT, a[0], a[2], a[1], a[3]));
}

static tx_refs build_perp(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return (tx_refs){a[1], TX_OPERATE(graph, NEGATE, a[0])};
}

static tx_refs build_lerp(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_ref x = TX_OPERATE(graph, LERP, a[0], a[2], a[4]);
    return (tx_refs){x, TX_OPERATE(graph, LERP, a[1], a[3], a[4])};
}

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

#define ADDED .added = "*"
#define GIVES_VECTOR .means = TX_MEANS_VECTOR, ADDED
#define POINT_TEST .means = TX_MEANS_TRUTH, ADDED

/* clang-format off */
const tx_function tx_vector_functions[] = {
    {{"vec", "x, y", "The vector (x, y). Its parts are .x, .y, .r (length) and .θ or .heading.",
      "vec(3, 4).r", "5"}, "v", .build = build_vec, GIVES_VECTOR},
    {{"polar", "r, θ", "The vector of that length and heading.", "polar(5, 0)", "0, 5"},
     "nn", .build = build_polar, GIVES_VECTOR},
    {{"dot", "a, b", "The dot product: positive if two vectors point the same way.",
      "dot(vec(1, 2), vec(3, 4))", "11"}, "vv", .build = build_dot, ADDED},
    {{"cross", "a, b", "a.x * b.y - a.y * b.x: zero if two vectors are parallel.",
      "cross(vec(1, 2), vec(3, 4))", "-2"}, "vv", .op = TX_OP_CROSS, ADDED},
    {{"perp", "v", "v turned a quarter turn counterclockwise.", "perp(vec(1, 2))", "2, -1"},
     "v", .build = build_perp, GIVES_VECTOR},
    {{"normalize", "v", "v scaled to length 1.", "normalize(vec(3, 4))", "0.6, 0.8"},
     "v", .callee.vector = normalize, .needs = N_("a zero vector has no direction"), ADDED},
    {{"withlength", "v, r", "v scaled to length r.", "withlength(vec(3, 4), 10)", "6, 8"},
     "vn", .callee.vector = with_length, .needs = N_("a zero vector has no direction"), ADDED},
    {{"clamplength", "v, max", "v, shortened if it is longer than max.",
      "clamplength(vec(6, 8), 5)", "3, 4"},
     "vn", .callee.vector = clamp_length, .needs = N_("max must not be negative"), ADDED},
    {{"rotate", "v, θ", "v with θ added to its heading.", "rotate(vec(0, 5), 90°)", "5, 0"},
     "vn", .callee.vector = rotate, ADDED},

    {{"Lerp", "a, b, t", "The number a fraction t of the way from a to b.",
      "Lerp(10, 20, 0.25)", "12.5"}, "nnn", .op = TX_OP_LERP},
    {{"Lerp", "p, q, t", "The point a fraction t of the way from p to q.",
      "Lerp(vec(0, 0), vec(8, 4), 0.25)", "2, 1"}, "vvn", .build = build_lerp, GIVES_VECTOR},
    {{"nlerp", "a, b, t", "Lerp of two vectors, rescaled to the lerp of their lengths.",
      "nlerp(vec(3, 4), vec(-3, 4), 0.5)", "0, 5"},
     "vvn", .callee.vector = nlerp, .needs = N_("the lerp must not be a zero vector"), ADDED},
    {{"slerp", "a, b, t", "Turns a toward b at an even rate. A negative t goes the long way round.",
      "round(radtodeg(slerp(vec(0, 1), vec(1, 0), 1/3).θ))", "30"},
     "vvn", .callee.vector = slerp, .needs = N_("a and b must not be opposite or zero"), ADDED},

    {{"ToWorld", "p, origin, θ, scale=1",
      "Where a point is that is given as seen by someone at origin who faces θ: -y is ahead and +x "
      "is their right hand.", "ToWorld(vec(0, -5), vec(100, 100), 90°)", "105, 100"},
     "vvn|n", .callee.vector = to_world, ADDED},
    {{"ToLocal", "p, origin, θ, scale=1", "The reverse of ToWorld.",
      "ToLocal(vec(105, 100), vec(100, 100), 90°)", "0, -5"},
     "vvn|n", .callee.vector = to_local, .needs = N_("scale must not be 0"), ADDED},
    {{"ToScreen", "p, camera, θ, pixelsPerUnit, screenCentre",
      "Where p is on a radar that has the heading θ at its top.",
      "ToScreen(vec(100, 90), vec(100, 100), π, 10, vec(200, 200))", "200, 100"},
     "vvnnv", .callee.vector = to_screen, ADDED},
    {{"FromScreen", "p, camera, θ, pixelsPerUnit, screenCentre", "The reverse of ToScreen.",
      "FromScreen(vec(200, 100), vec(100, 100), π, 10, vec(200, 200))", "100, 90"},
     "vvnnv", .callee.vector = from_screen, .needs = N_("pixelsPerUnit must not be 0"), ADDED},
    {{"solve", "a, b, p", "The (s, t) for which s * a + t * b is p.",
      "solve(vec(2, 0), vec(0, 4), vec(6, 2))", "3, 0.5"},
     "vvv", .callee.vector = solve, .needs = N_("a and b must not be parallel"), ADDED},
    {{"intersect", "p, θ1, q, θ2", "Where the line through p along θ1 crosses that through q.",
      "intersect(vec(90, 80), 0, vec(120, 105), -90°)", "90, 105"},
     "vnvn", .callee.vector = intersect, .needs = N_("the lines must not be parallel"), ADDED},

    {{"predict", "p, v, t", "Where p is after t seconds at velocity v.",
      "predict(vec(100, 100), vec(2, -1), 3)", "106, 97"}, "vvn", .callee.vector = predict, ADDED},
    {{"predict", "p, v, a, t", "The same with an acceleration a.",
      "predict(vec(0, 0), vec(1, 0), vec(0, 2), 3)", "3, 9"},
     "vvvn", .callee.vector = predict, ADDED},
    {{"damp", "v, keep, t", "A velocity after t seconds of keeping that share of it each second.",
      "damp(vec(8, 4), 0.5, 2)", "2, 1"},
     "vnn", .callee.vector = damp, .needs = N_("keep must not be negative"), ADDED},
    {{"knockback", "p, source, distance", "p pushed straight away from the source.",
      "knockback(vec(103, 104), vec(100, 100), 10)", "109, 112"},
     "vvn", .callee.vector = knockback, .needs = N_("p must not be on the source"), ADDED},
    {{"PointVelocity", "p, centre, v, ω",
      "The velocity of the point p of a body that moves at v and turns by ω each second.",
      "PointVelocity(vec(0, 2), vec(0, 0), vec(1, 0), 3)", "7, 0"},
     "vvvn", .callee.vector = point_velocity, ADDED},
    {{"JumpSpeed", "g, height", "The launch speed that reaches that height under gravity g.",
      "JumpSpeed(10, 5)", "10"},
     "nn", .callee.number = jump_speed, .needs = N_("g * height must not be negative"), ADDED},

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
     "vvv*", .callee.vector = support, ADDED},
    {{"TimeToReach", "p, v, centre, r",
      "The seconds until p, at velocity v, is in the circle; -1 if it never is.",
      "TimeToReach(vec(80, 100), vec(5, 0), vec(100, 100), 5)", "3"},
     "vvvn", .callee.number = time_to_reach, ADDED},
    {.takes = NULL},
};
/* clang-format on */
