/* Where the evaluator has a way of its own to a result, it must arrive where the plain way does:
 * the builtins against the geometry library, and each shortcut against what it stands for. */
#include <stdio.h>
#include <string.h>

#include "bytecode/opcodes.h"
#include "support/check.h"
#include "support/generate_trial.h"
#include "support/random.h"
#include "trigex/geometry.h"

enum { SLOTS = 10 };

static tx_engine *engine;
static tx_vm *vm;

/* The bare names are a to j. */
static int set_up(void **unused)
{
    (void)unused;
    engine = tx_engine_new(NULL);
    for (int slot = 0; slot < SLOTS; slot++)
        tx_bind_number(engine, (char[]){(char)('a' + slot), 0}, NULL);
    vm = tx_vm_new(engine, NULL);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    tx_vm_free(vm);
    tx_engine_free(engine);
    return 0;
}

/* ---- The builtins against C ---- */

#define V(index) tx_vec2_make(a[index], a[(index) + 1])
#define POINTS(index) ((const tx_vec2[]){V(index), V((index) + 2), V((index) + 4), V((index) + 6)})
#define FACING(index) tx_heading_vector(a[index])
#define CAMERA ((tx_camera){V(2), tx_heading_rotation(a[4]), a[5], V(6)})
#define UNDEFINED tx_vec2_make(NAN, NAN)
#define NUMBER(value) tx_vec2_make(value, 0)
#define IF_DEFINED(call) ((call) ? out : UNDEFINED)

/* A name, a formula, and the same in C. A function that may be undefined writes to `out`. */
/* clang-format off */
#define BUILTINS(X) \
    X(vec, "vec(a,b)", V(0)) \
    X(polar, "polar(a,b)", tx_heading_polar(a[0], a[1])) \
    X(length, "vec(a,b).r", NUMBER(tx_vec2_length(V(0)))) \
    X(heading, "vec(a,b).θ", NUMBER(tx_heading_of(V(0)))) \
    X(near, "vec(a,b) = vec(c,d)", NUMBER(tx_vec2_near(V(0), V(2)))) \
    X(sum, "vec(a,b) + vec(c,d)", tx_vec2_add(V(0), V(2))) \
    X(scaled, "(vec(a,b) - vec(c,d)) * e", tx_vec2_scale(tx_vec2_sub(V(0), V(2)), a[4])) \
    X(dot, "dot(a,b,c,d)", NUMBER(tx_vec2_dot(V(0), V(2)))) \
    X(cross, "cross(a,b,c,d)", NUMBER(tx_vec2_cross(V(0), V(2)))) \
    X(perp, "perp(a,b)", tx_vec2_perp(V(0))) \
    X(normalize, "normalize(a,b)", IF_DEFINED(tx_vec2_normalize(V(0), &out))) \
    X(lerp, "lerp(a,b,c)", NUMBER(tx_lerp(a[0], a[1], a[2]))) \
    X(lerp2, "lerp(vec(a,b),vec(c,d),e)", tx_vec2_lerp(V(0), V(2), a[4])) \
    X(nlerp, "nlerp(a,b,c,d,e)", IF_DEFINED(tx_vec2_nlerp(V(0), V(2), a[4], &out))) \
    X(slerp, "slerp(a,b,c,d,e)", IF_DEFINED(tx_vec2_slerp(V(0), V(2), a[4], &out))) \
    X(with_length, "withlength(a,b,c)", IF_DEFINED(tx_vec2_with_length(V(0), a[2], &out))) \
    X(clamp, "clamplength(a,b,c)", IF_DEFINED(tx_vec2_clamp_length(V(0), a[2], &out))) \
    X(rotate, "rotate(a,b,c)", tx_heading_rotate(V(0), a[2])) \
    X(world, "ToWorld(a,b,c,d,e)", tx_transform_point(tx_heading_frame(V(2), a[4], 1), V(0))) \
    X(world_scaled, "ToWorld(a,b,c,d,e,f)", \
      tx_transform_point(tx_heading_frame(V(2), a[4], a[5]), V(0))) \
    X(local, "ToLocal(a,b,c,d,e,f)", \
      IF_DEFINED(tx_transform_inverse_point(tx_heading_frame(V(2), a[4], a[5]), V(0), &out))) \
    X(screen, "ToScreen(a,b,c,d,e,f,g,h)", tx_camera_to_screen(CAMERA, V(0))) \
    X(from_screen, "FromScreen(a,b,c,d,e,f,g,h)", \
      IF_DEFINED(tx_camera_from_screen(CAMERA, V(0), &out))) \
    X(solve, "solve(a,b,c,d,e,f)", \
      IF_DEFINED(tx_mat2_solve(tx_mat2_from_columns(V(0), V(2)), V(4), &out))) \
    X(intersect, "intersect(a,b,c,d,e,f)", \
      IF_DEFINED(tx_heading_intersect(V(0), a[2], V(3), a[5], &out))) \
    X(support, "support(a,b,c,d,e,f,g,h,i,j)", support_of(POINTS(2), V(0))) \
    X(circle, "IsPointInCircle(a,b,c,d,e)", \
      NUMBER(tx_circle_contains((tx_circle){V(0), a[2]}, V(3)))) \
    X(donut, "IsPointInDonut(a,b,c,d,e,f)", \
      NUMBER(tx_donut_contains((tx_donut){V(0), a[2], a[3]}, V(4)))) \
    X(cone, "IsPointInCone(a,b,c,d,e,f,g)", \
      NUMBER(tx_cone_contains((tx_cone){V(0), FACING(2), a[3], a[4]}, V(5)))) \
    X(rect, "IsPointInRect(a,b,c,d,e,f,g)", \
      NUMBER(tx_rect_contains((tx_rect){V(0), FACING(2), a[3], a[4]}, V(5)))) \
    X(polygon, "IsPointInPolygon(a,b,c,d,e,f,g,h,i,j)", \
      NUMBER(tx_polygon_contains(POINTS(0), 4, V(8)))) \
    X(ray, "IsPointInRay(a,b,c,d,e,f)", \
      NUMBER(tx_ray_contains(tx_vec2_sub(V(4), V(0)), FACING(2), a[3]))) \
    X(predict, "predict(a,b,c,d,e)", tx_predict(V(0), V(2), TX_VEC2_ZERO, a[4])) \
    X(accelerated, "predict(a,b,c,d,e,f,g)", tx_predict(V(0), V(2), V(4), a[6])) \
    X(damp, "damp(a,b,c,d)", IF_DEFINED(tx_damp(V(0), a[2], a[3], &out))) \
    X(knockback, "knockback(a,b,c,d,e)", IF_DEFINED(tx_knockback(V(0), V(2), a[4], &out))) \
    X(jump, "JumpSpeed(a,b)", IF_DEFINED(tx_jump_speed(a[0], a[1], &out.x))) \
    X(reach, "TimeToReach(a,b,c,d,e,f,g)", \
      tx_circle_time_to_reach((tx_circle){V(4), a[6]}, V(0), V(2), &out.x) ? out : NUMBER(-1)) \
    X(velocity, "PointVelocity(a,b,c,d,e,f,g)", tx_heading_point_velocity(V(0), V(2), V(4), a[6])) \
    X(distance, "d(a,b,c,d)", NUMBER(tx_distance_euclidean(a, a + 2, 2))) \
    X(distance3, "d(a,b,c,d,e,f)", NUMBER(tx_distance_euclidean(a, a + 3, 3))) \
    X(manhattan, "L1d(a,b,c,d)", NUMBER(tx_distance_manhattan(a, a + 2, 2))) \
    X(chebyshev, "L∞d(a,b,c,d)", NUMBER(tx_distance_chebyshev(a, a + 2, 2))) \
    X(toward, "θ(a,b,c,d)", NUMBER(tx_heading_toward(V(0), V(2)))) \
    X(relative, "relθ(a,b)", NUMBER(tx_heading_relative(a[0], a[1]))) \
    X(between, "isθbetween(a,b,c)", NUMBER(tx_heading_is_between(a[0], a[1], a[2]))) \
    X(ahead, "projd(a,b,c,d,e)", NUMBER(tx_ray_distance(tx_vec2_sub(V(3), V(0)), FACING(2)))) \
    X(aside, "projh(a,b,c,d,e)", NUMBER(tx_ray_height(tx_vec2_sub(V(3), V(0)), FACING(2)))) \
    X(roundir, "roundir(a,b)", IF_DEFINED(tx_heading_round(a[0], a[1], 0, &out.x))) \
    X(digits, "roundir(a,b,2)", IF_DEFINED(tx_heading_round(a[0], a[1], 2, &out.x))) \
    X(roundvec, "roundvec(a,b,c)", \
      IF_DEFINED(tx_heading_round(tx_heading_of(V(0)), a[2], 0, &out.x))) \
    X(dir2rad, "dir2rad(a,b)", NUMBER(tx_sector_heading(a[0], a[1]))) \
    X(angle, "LerpAngle(a,b,c)", NUMBER(tx_heading_lerp(a[0], a[1], a[2], TX_TURN_SHORTEST))) \
    X(angle_cw, "LerpAngleCW(a,b,c)", NUMBER(tx_heading_lerp(a[0], a[1], a[2], TX_TURN_CLOCKWISE))) \
    X(angle_ccw, "LerpAngleCCW(a,b,c)", \
      NUMBER(tx_heading_lerp(a[0], a[1], a[2], TX_TURN_COUNTERCLOCKWISE))) \
    X(dir, "LerpDir(a,b,c,d)", \
      IF_DEFINED(tx_sector_lerp(a[0], a[1], a[2], a[3], TX_TURN_SHORTEST, &out.x))) \
    X(dir_cw, "LerpDirCW(a,b,c,d)", \
      IF_DEFINED(tx_sector_lerp(a[0], a[1], a[2], a[3], TX_TURN_CLOCKWISE, &out.x))) \
    X(dir_ccw, "LerpDirCCW(a,b,c,d)", \
      IF_DEFINED(tx_sector_lerp(a[0], a[1], a[2], a[3], TX_TURN_COUNTERCLOCKWISE, &out.x)))
/* clang-format on */

static tx_vec2 support_of(const tx_vec2 points[4], tx_vec2 direction)
{
    size_t farthest;
    return tx_support_point(points, 4, direction, &farthest) ? points[farthest] : UNDEFINED;
}

#define AS_FUNCTION(name, formula, value) \
    static tx_vec2 c_##name(const double *a) \
    { \
        tx_vec2 out = TX_VEC2_ZERO; \
        return (void)out, (value); \
    }
BUILTINS(AS_FUNCTION)

static double arena_number(uint64_t *seed)
{
    double number = generate_number(seed);
    return fabs(number) < 1000 ? number : 0;
}

/* Returns whether the result is defined. */
static bool check_run(const char *formula, const tx_program *program, tx_vec2 expected)
{
    /* The VM has its own sine, cosine and arc tangent, whose last digit may differ. */
    double slack = uses_vector_library(program) ? 1e-12 : 0;
    tx_result got = {0};
    bool is_defined = isfinite(expected.x) && isfinite(expected.y);
    bool succeeded = tx_run(vm, program, &got, NULL) == TX_OK;
    const double *a = tx_vm_inputs(vm);
    double error =
        fabs(got.x - expected.x) + (got.type == TX_VECTOR ? fabs(got.y - expected.y) : 0);
    if (succeeded != is_defined || (succeeded && error > slack))
        fail_msg("%s on %.17g, %.17g, %.17g, %.17g...: %.17g, %.17g, not %.17g, %.17g", formula,
                 a[0], a[1], a[2], a[3], got.x, got.y, expected.x, expected.y);
    return succeeded;
}

static void builtins_equal_the_geometry_library(void **unused)
{
    (void)unused;
#define AS_ROW(name, formula, value) {formula, c_##name},
    static const struct {
        const char *formula;
        tx_vec2 (*in_c)(const double *a);
    } rows[] = {BUILTINS(AS_ROW)};
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT(rows); i++) {
        tx_program *program = tx_compile(engine, TX_FORMULA, rows[i].formula, TX_STRLEN, NULL);
        assert_non_null(program);
        int defined = 0;
        for (int run = 0; run < 5000; run++) {
            for (int slot = 0; slot < SLOTS; slot++)
                tx_vm_inputs(vm)[slot] = arena_number(&seed);
            defined += check_run(rows[i].formula, program, rows[i].in_c(tx_vm_inputs(vm)));
        }
        assert_true(defined > 2000);
        tx_program_free(program);
    }
}

/* ---- Shortcuts ---- */

static double nudged(double number, uint64_t *seed)
{
    double toward = random_below(seed, 2) ? INFINITY : -INFINITY;
    for (size_t steps = random_below(seed, 3); steps > 0; steps--)
        number = nextafter(number, toward);
    return number;
}

static double any_number(uint64_t *seed)
{
    if (random_below(seed, 2))
        return generate_number(seed);
    double digits = (double)(random_next(seed) >> (11 + random_below(seed, 53)));
    int reach = random_below(seed, 8) ? 60 : 1100;
    return ldexp(random_below(seed, 2) ? digits : -digits,
                 (int)random_below(seed, 2 * (size_t)reach) - reach);
}

/* The danger is a quotient that rounds up to a whole number, so half of these are nearly that. */
static void remainders_equal_fmod(void **unused)
{
    (void)unused;
    uint64_t seed = 6;
    for (int i = 0; i < 2000000; i++) {
        double b = any_number(&seed);
        double times = (double)(random_next(&seed) >> (34 + random_below(&seed, 30)));
        double a = i % 2 ? any_number(&seed) : nudged(b * (i % 4 ? times : -times), &seed);
        double rest = isinf(b) ? NAN : fmod(a, b), got = tx_remainder(a, b);
        if (got != rest && !(isnan(got) && isnan(rest)))
            fail_msg("tx_remainder(%a, %a) is %a, not %a", a, b, got, rest);
        if (isfinite(rest + b) && tx_modulo(a, b) != fmod(rest + b, b))
            fail_msg("tx_modulo(%a, %a) is %a, not %a", a, b, tx_modulo(a, b), fmod(rest + b, b));
    }
}

/* A point on or just beside a border between two of n sectors, or anywhere. */
static tx_vec2 point_for_sectors(int n, uint64_t *seed)
{
    if (random_below(seed, 2))
        return tx_vec2_make(any_number(seed), any_number(seed));
    double border = tx_sector_heading((double)random_below(seed, 64) + 0.5, n);
    double beside = random_between(seed, -1, 1) * pow(10, -random_between(seed, 2, 17));
    return tx_heading_polar(random_between(seed, 0, 50), border + beside);
}

static void roundvec_equals_roundir_of_the_arc_tangent(void **unused)
{
    (void)unused;
    uint64_t seed = 8;
    for (int n = -70; n <= 70; n += n == -1 ? 2 : 1) {
        char formula[40], of_heading[40];
        snprintf(of_heading, sizeof of_heading, "roundir(a, %d)", n);
        tx_program *roundir = tx_compile(engine, TX_FORMULA, of_heading, TX_STRLEN, NULL);
        snprintf(formula, sizeof formula, "roundvec(a, b, %d)", n);
        tx_program *program = tx_compile(engine, TX_FORMULA, formula, TX_STRLEN, NULL);
        for (int run = 0; run < 10000; run++) {
            tx_vec2 point = point_for_sectors(n, &seed);
            memcpy(tx_vm_inputs(vm), &point, sizeof point);
            double heading = tx_apply(TX_OP_HEADING, (double[TX_MOST_OPERANDS]){point.x, point.y});
            check_run(formula, program, NUMBER(rint(tx_heading_sector(heading, n))));

            /* roundir has a shortcut too, which must hold after any number of turns. */
            heading += 2 * TX_PI * (run % 2 ? 0 : rint(any_number(&seed)));
            tx_vm_inputs(vm)[0] = heading;
            check_run(of_heading, roundir, NUMBER(rint(tx_heading_sector(heading, n))));
        }
        tx_program_free(roundir);
        tx_program_free(program);
    }
}

static void assert_last_digits_at_most(tx_op op, double a, double b, double expected)
{
    double got = tx_apply(op, (double[TX_MOST_OPERANDS]){a, b});
    if (!(fabs(got - expected) <= 3 * (nextafter(fabs(expected), INFINITY) - fabs(expected))))
        fail_msg("instruction %d on %a, %a is %a, not %a", op, a, b, got, expected);
}

static void trigonometry_equals_the_c_library_but_for_the_last_digit(void **unused)
{
    (void)unused;
    uint64_t seed = 10;
    for (int i = 0; i < 300000; i++) {
        double near_axis = nudged(M_PI_2 * (double)random_below(&seed, 70000), &seed);
        double a = i % 4 ? any_number(&seed) : near_axis, b = any_number(&seed);
        if (!isfinite(a) || !isfinite(b))
            continue;
        assert_last_digits_at_most(TX_OP_SIN, a, 0, sin(a));
        assert_last_digits_at_most(TX_OP_COS, a, 0, cos(a));
        assert_last_digits_at_most(TX_OP_HEADING, a, b, tx_heading_of(tx_vec2_make(a, b)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtins_equal_the_geometry_library),
        cmocka_unit_test(remainders_equal_fmod),
        cmocka_unit_test(roundvec_equals_roundir_of_the_arc_tangent),
        cmocka_unit_test(trigonometry_equals_the_c_library_but_for_the_last_digit),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
