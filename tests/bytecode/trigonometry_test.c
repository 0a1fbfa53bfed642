/* The evaluator's own sine, cosine and arc tangent, against the C library's long double ones. */
#include "bytecode/trigonometry.h"
#include "support/check.h"
#include "support/random.h"

enum { TRIALS = 300000 };

static double two_units(double value)
{
    return 2 * (nextafter(fabs(value), INFINITY) - fabs(value));
}

static double any_size(uint64_t *seed, double most_digits)
{
    return random_between(seed, -1, 1) * pow(10, random_between(seed, -most_digits, most_digits));
}

static void check_facing(double angle)
{
    tx_vec2 facing = tx_sine_and_cosine(angle);
    double sine = (double)sinl(angle), cosine = (double)cosl(angle);
    assert_near(facing.x, sine, two_units(sine));
    assert_near(facing.y, cosine, two_units(cosine));
}

static void sine_and_cosine_are_within_two_units(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        check_facing(random_between(&seed, -7, 7));
        check_facing(any_size(&seed, 7));
    }
    for (int degrees = -3600; degrees <= 3600; degrees++)
        check_facing(degrees * (TX_PI / 180));
}

static void check_heading(double x, double y)
{
    double expected = (double)atan2l(x, y);
    assert_near(tx_arc_tangent(x, y), expected, two_units(expected));
}

static void the_arc_tangent_is_within_two_units(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double x = random_between(&seed, -20, 20);
        check_heading(x, random_between(&seed, -20, 20));
        x = any_size(&seed, 300);
        check_heading(x, any_size(&seed, 300));
    }
}

/* Ties in roundvec depend on these. */
static void the_arc_tangent_is_exact_on_axes_and_diagonals(void **state)
{
    (void)state;
    static const double sides[] = {-1, -0.0, 0, 1}, lengths[] = {1e-300, 0.1, 1, 17.3, 1e300};
    for (size_t i = 0; i < 16 * TX_COUNT(lengths); i++) {
        tx_vec2 v = tx_vec2_scale(tx_vec2_make(sides[i % 4], sides[i / 4 % 4]), lengths[i / 16]);
        assert_near(tx_arc_tangent(v.x, v.y), tx_heading_of(v), 0);
    }
}

static void what_is_not_finite_has_no_angle(void **state)
{
    (void)state;
    static const double values[] = {INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < TX_COUNT(values); i++) {
        assert_true(isnan(tx_arc_tangent(values[i], 1)) && isnan(tx_arc_tangent(1, values[i])));
        tx_vec2 facing = tx_sine_and_cosine(values[i]);
        assert_true(isnan(facing.x) && isnan(facing.y));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_are_within_two_units),
        cmocka_unit_test(the_arc_tangent_is_within_two_units),
        cmocka_unit_test(the_arc_tangent_is_exact_on_axes_and_diagonals),
        cmocka_unit_test(what_is_not_finite_has_no_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
