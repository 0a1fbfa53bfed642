/* Triggernometry's distances, headings, projections and directions, over the geometry library. */
#include "builtins/function.h"
#include "trigex/distance.h"
#include "trigex/heading.h"

static double roundir(const double *a, size_t n)
{
    double sector;
    return tx_heading_round(a[0], a[1], n > 2 ? tx_digit_count(a[2]) : 0, &sector) ? sector : NAN;
}

static double lerped_sector(const double *a, tx_turn turn)
{
    double sector;
    return tx_sector_lerp(a[0], a[1], a[2], a[3], turn, &sector) ? sector : NAN;
}

TX_NUMBER_FUNCTION(euclidean, tx_distance_euclidean(a, a + n / 2, n / 2))
TX_NUMBER_FUNCTION(manhattan, tx_distance_manhattan(a, a + n / 2, n / 2))
TX_NUMBER_FUNCTION(chebyshev, tx_distance_chebyshev(a, a + n / 2, n / 2))
TX_NUMBER_FUNCTION(is_between, tx_heading_is_between(a[0], a[1], a[2]))
TX_NUMBER_FUNCTION(lerp_angle, tx_heading_lerp(a[0], a[1], a[2], TX_TURN_SHORTEST))
TX_NUMBER_FUNCTION(lerp_angle_ccw, tx_heading_lerp(a[0], a[1], a[2], TX_TURN_COUNTERCLOCKWISE))
TX_NUMBER_FUNCTION(lerp_angle_cw, tx_heading_lerp(a[0], a[1], a[2], TX_TURN_CLOCKWISE))
TX_NUMBER_FUNCTION(lerp_dir, lerped_sector(a, TX_TURN_SHORTEST))
TX_NUMBER_FUNCTION(lerp_dir_ccw, lerped_sector(a, TX_TURN_COUNTERCLOCKWISE))
TX_NUMBER_FUNCTION(lerp_dir_cw, lerped_sector(a, TX_TURN_CLOCKWISE))

static tx_refs offset(tx_graph *graph, const tx_ref *from, const tx_ref *to)
{
    tx_ref x = TX_OPERATE(graph, SUB, to[0], from[0]);
    return (tx_refs){x, TX_OPERATE(graph, SUB, to[1], from[1])};
}

static tx_refs build_distance(tx_graph *graph, const tx_ref *a, size_t n)
{
    static const tx_callee any_dimensions = {euclidean, .name = "d"};
    return n == 4 ? tx_scalar(TX_OPERATE(graph, DISTANCE, a[0], a[2], a[1], a[3]))
                  : tx_call_out(graph, &any_dimensions, a, n, TX_NO_REF);
}

static tx_refs build_manhattan(tx_graph *graph, const tx_ref *a, size_t n)
{
    static const tx_callee any_dimensions = {manhattan, .name = "L1d"};
    return n == 4 ? tx_scalar(TX_OPERATE(graph, MANHATTAN, a[0], a[2], a[1], a[3]))
                  : tx_call_out(graph, &any_dimensions, a, n, TX_NO_REF);
}

static tx_refs build_chebyshev(tx_graph *graph, const tx_ref *a, size_t n)
{
    static const tx_callee any_dimensions = {chebyshev, .name = "L∞d"};
    return n == 4 ? tx_scalar(TX_OPERATE(graph, CHEBYSHEV, a[0], a[2], a[1], a[3]))
                  : tx_call_out(graph, &any_dimensions, a, n, TX_NO_REF);
}

static tx_refs build_angle(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return tx_scalar(TX_OPERATE(graph, BEARING, a[2], a[0], a[3], a[1]));
}

static tx_refs build_projd(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_refs facing = tx_facing(graph, a[2]);
    return tx_scalar(TX_OPERATE(graph, PROJECT, a[3], a[0], facing.x, a[4], a[1], facing.y));
}

static tx_refs build_projh(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_refs facing = tx_facing(graph, a[2]), v = offset(graph, a, a + 3);
    return tx_scalar(
        TX_OPERATE(graph, ABS, TX_OPERATE(graph, CROSS, v.x, v.y, facing.x, facing.y)));
}

static tx_refs build_in_ray(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_refs facing = tx_facing(graph, a[2]), v = offset(graph, a, a + 4);
    return tx_scalar(TX_OPERATE(graph, IN_RAY, v.x, v.y, facing.x, facing.y, a[3]));
}

static bool has_quick_sectors(const tx_graph *graph, tx_ref sectors)
{
    double n;
    return tx_is_constant(graph, sectors, &n) && n == rint(n) && n != 0 &&
           fabs(n) <= TX_MOST_QUICK_SECTORS;
}

static tx_refs build_roundir(tx_graph *graph, const tx_ref *a, size_t n)
{
    static const tx_callee general = {roundir, .name = "roundir"};
    if (n > 2 || !has_quick_sectors(graph, a[1]))
        return tx_call_out(graph, &general, a, n, TX_NO_REF);
    const tx_graph_value heading = graph->values[a[0]];
    const tx_ref *of = heading.operands;
    if (heading.op == TX_OP_BEARING) {
        tx_refs v = offset(graph, (const tx_ref[]){of[1], of[3]}, (const tx_ref[]){of[0], of[2]});
        return tx_scalar(TX_OPERATE(graph, ROUND_VEC, v.x, v.y, a[1]));
    }
    if (heading.op == TX_OP_HEADING)
        return tx_scalar(TX_OPERATE(graph, ROUND_VEC, of[0], of[1], a[1]));
    return tx_scalar(TX_OPERATE(graph, ROUND_DIR, a[0], a[1]));
}

static tx_refs build_roundvec(tx_graph *graph, const tx_ref *a, size_t n)
{
    const tx_ref args[] = {TX_OPERATE(graph, HEADING, a[0], a[1]), a[2], a[n - 1]};
    return build_roundir(graph, args, n - 1);
}

#define NEEDS_SECTORS .needs = N_("n must not be 0")
#define NEEDS_SECTORS_AND_DIGITS .needs = N_("n must not be 0, and digits must be at most 15")

/* clang-format off */
const tx_function tx_angle_functions[] = {
    {{"d distance", "x1, y1, ..., x2, y2, ...",
      "The straight distance between two points with any number of coordinates.",
      "d(100, 100, 103, 104)", "5"}, "h", .build = build_distance},
    {{"L1d ManhattanDistance", "x1, y1, ..., x2, y2, ...", "The sum of the distances along the axes.",
      "L1d(100, 100, 103, 96)", "7"}, "h", .build = build_manhattan},
    {{"L∞d ChebyshevDistance", "x1, y1, ..., x2, y2, ...", "The largest distance along one axis.",
      "L∞d(100, 100, 103, 96)", "4"}, "h", .build = build_chebyshev},

    {{"atan2 arctan2", "x, y", "The heading of (x, y). x comes first, since south is 0.",
      "atan2(0, -1) / π", "1"}, "v", .op = TX_OP_HEADING, .means = TX_MEANS_HEADING},
    {{"θ angle", "x1, y1, x2, y2", "The heading from point 1 to point 2: south 0, east π/2.",
      "θ(100, 100, 100, 80) / π", "1"}, "vv", .build = build_angle, .means = TX_MEANS_HEADING},
    {{"relθ relangle", "from, to",
      "The shorter turn between two headings, from -π up to π. Positive is to the left.",
      "round(radtodeg(relθ(170°, -170°)))", "20"}, "nn", .op = TX_OP_TURN},
    {{"isθbetween isanglebetween", "θ, from, to",
      "1 if θ is on the counterclockwise arc between two headings, ends included.",
      "isθbetween(π, 90°, -90°)", "1"},
     "nnn", .callee.number = is_between, .means = TX_MEANS_TRUTH},

    {{"ProjectDistance projd", "x0, y0, θ, x, y",
      "How far (x, y) is ahead of someone at (x0, y0) who faces θ. Negative behind.",
      "projd(100, 100, 0, 103, 108)", "8"}, "vnv", .build = build_projd},
    {{"ProjectHeight projh", "x0, y0, θ, x, y",
      "How far (x, y) is to either side of someone at (x0, y0) who faces θ.",
      "projh(100, 100, 0, 103, 108)", "3"}, "vnv", .build = build_projh},
    {{"IsPointInRay", "x0, y0, θ, halfWidth, x, y",
      "1 if (x, y) is in the endless line attack from (x0, y0) toward θ.",
      "IsPointInRay(19, 28, π/2, 5, 30, 30)", "1"},
     "vnnv", .build = build_in_ray, .means = TX_MEANS_TRUTH},

    {{"roundir RadToDir", "θ, n, digits=0",
      "The nearest of n directions, numbered counterclockwise from 0 at north. With a negative n, "
      "north lies between the last and the first. Negative digits leave it unrounded.",
      "roundir(0.8, -4)", "2"},
     "nn|n", .build = build_roundir, .means = TX_MEANS_DIRECTION, NEEDS_SECTORS_AND_DIGITS},
    {{"roundvec VecToDir", "dx, dy, n, digits=0", "roundir of the heading of (dx, dy).",
      "roundvec(8, -6, -4)", "3"},
     "vn|n", .build = build_roundvec, .means = TX_MEANS_DIRECTION, NEEDS_SECTORS_AND_DIGITS},
    {{"dir2rad DirToRad", "k, n", "The heading of direction k out of n: the reverse of roundir.",
      "round(radtodeg(dir2rad(3, 4)))", "90"},
     "nn", .op = TX_OP_SECTOR_HEADING, .means = TX_MEANS_HEADING, NEEDS_SECTORS},

    {{"LerpAngle", "a, b, t", "The heading a fraction t of the shorter way from a to b.",
      "LerpAngle(0, 1, 0.5)", "0.5"}, "nnn", .callee.number = lerp_angle, .means = TX_MEANS_HEADING},
    {{"LerpAngleCCW", "a, b, t", "LerpAngle, always turning counterclockwise.",
      "round(radtodeg(LerpAngleCCW(0, -90°, 0.5)))", "135"},
     "nnn", .callee.number = lerp_angle_ccw, .means = TX_MEANS_HEADING},
    {{"LerpAngleCW", "a, b, t", "LerpAngle, always turning clockwise.",
      "round(radtodeg(LerpAngleCW(0, 90°, 0.5)))", "-135"},
     "nnn", .callee.number = lerp_angle_cw, .means = TX_MEANS_HEADING},
    {{"LerpDir", "a, b, n, t", "The direction, out of n, a fraction t of the shorter way from a to b.",
      "LerpDir(7, 1, 8, 0.5)", "0"}, "nnnn", .callee.number = lerp_dir, NEEDS_SECTORS},
    {{"LerpDirCCW", "a, b, n, t", "LerpDir, always counting up.", "LerpDirCCW(1, 7, 8, 0.5)", "4"},
     "nnnn", .callee.number = lerp_dir_ccw, NEEDS_SECTORS},
    {{"LerpDirCW", "a, b, n, t", "LerpDir, always counting down.", "LerpDirCW(7, 1, 8, 0.5)", "4"},
     "nnnn", .callee.number = lerp_dir_cw, NEEDS_SECTORS},
    {.takes = NULL},
};
/* clang-format on */
