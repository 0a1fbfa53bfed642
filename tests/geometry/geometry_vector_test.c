#include "support/geometry_check.h"

static void arithmetic(void **state)
{
    (void)state;
    tx_vec2 v = vec(3, -4), out;
    assert_vec2_exact(tx_vec2_add(v, TX_VEC2_ONE), vec(4, -3));
    assert_vec2_exact(tx_vec2_sub(v, TX_VEC2_UNIT_Y), vec(3, -5));
    assert_vec2_exact(tx_vec2_negate(v), vec(-3, 4));
    assert_vec2_exact(tx_vec2_perp(v), vec(-4, -3));
    assert_vec2_exact(tx_vec2_cross_scalar(v, 2), vec(-8, -6));
    assert_near(tx_vec2_length_squared(v), 25, 0);
    assert_near(tx_vec2_distance(v, vec(8, 8)), 13, 0);
    assert_true(tx_vec2_divide(v, 2, &out));
    assert_vec2_exact(out, vec(1.5, -2));
    assert_true(tx_vec2_project(v, vec(0, 7), &out));
    assert_vec2_exact(out, vec(0, -4));
}

static void comparisons(void **state)
{
    (void)state;
    assert_true(tx_vec2_equal(vec(1, 0), vec(1, -0.0)));
    assert_false(tx_vec2_equal(vec(1, 0), vec(1, 1e-12)));
    assert_true(tx_vec2_near(vec(1, 0), vec(1, 1e-12)));
    assert_false(tx_vec2_near(vec(1, 0), vec(1, 1e-8)));
    assert_false(tx_vec2_almost_equal(vec(1, 0), vec(1, 0.006), 2));
    assert_true(tx_vec2_almost_equal(vec(1, 0), vec(40, 0), -2));
    assert_false(tx_vec2_almost_equal(vec(NAN, 0), vec(NAN, 0), 2));
}

static void undefined_results_leave_the_output_alone(void **state)
{
    (void)state;
    const tx_vec2 directionless[] = {{0, 0}, {1e-16, 0}, {NAN, 1}};
    tx_vec2 out = vec(7, 7);
    for (size_t i = 0; i < 3; i++) {
        assert_false(tx_vec2_normalize(directionless[i], &out));
        assert_false(tx_vec2_with_length(directionless[i], 2, &out));
        assert_false(tx_vec2_project(TX_VEC2_ONE, directionless[i], &out));
        assert_false(tx_vec2_angle(directionless[i], &out.x));
        assert_false(tx_vec2_angle_between(TX_VEC2_ONE, directionless[i], &out.x));
    }
    assert_false(tx_vec2_divide(TX_VEC2_ONE, 0, &out));
    assert_false(tx_vec2_clamp_length(TX_VEC2_ONE, -1, &out));
    assert_vec2_exact(out, vec(7, 7));
}

static void a_huge_vector_keeps_its_direction(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_true(tx_vec2_normalize(vec(3e200, 4e200), &out));
    assert_vec2_near(out, vec(0.6, 0.8));
    assert_true(tx_vec2_clamp_length(vec(3e200, 4e200), 5, &out));
    assert_vec2_near(out, vec(3, 4));
}

static void clamping_only_shortens(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_true(tx_vec2_clamp_length(vec(3, 4), 6, &out));
    assert_vec2_exact(out, vec(3, 4));
    assert_true(tx_vec2_clamp_length(vec(3, 4), 2.5, &out));
    assert_vec2_near(out, vec(1.5, 2));
    assert_true(tx_vec2_clamp_length(TX_VEC2_ZERO, 0, &out));
    assert_vec2_exact(out, TX_VEC2_ZERO);
}

static void angles_exclude_plus_pi(void **state)
{
    (void)state;
    double angle;
    assert_true(tx_vec2_angle(vec(-1, 0), &angle));
    assert_near(angle, -TX_PI, 0);
    assert_true(tx_vec2_angle_between(vec(0, 2), vec(3, 3), &angle));
    assert_near(angle, -TX_PI / 4, ROUNDING);
}

static void quarter_turns_are_exact(void **state)
{
    (void)state;
    tx_vec2 expected = vec(0.1, 7);
    for (int quarters = -40; quarters <= 40; quarters++) {
        assert_vec2_exact(tx_vec2_rotate(vec(0.1, 7), quarters * TX_PI / 2), expected);
        assert_vec2_exact(tx_vec2_rotate(vec(0.1, 7), quarters * 90 * (TX_PI / 180)), expected);
        expected = vec(-expected.y, expected.x);
    }
    assert_near(tx_vec2_rotate(TX_VEC2_UNIT_X, 1e-20).y, 1e-20, 0);
    assert_true(isnan(tx_vec2_rotate(TX_VEC2_ONE, INFINITY).x));
}

static void nlerp_through_zero(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_false(tx_vec2_nlerp(vec(1, 0), vec(-1, 0), 0.5, &out));
    assert_true(tx_vec2_nlerp(TX_VEC2_ZERO, vec(3, 4), 0, &out));
    assert_vec2_exact(out, TX_VEC2_ZERO);
}

static void slerp_of_degenerate_vectors(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_true(tx_vec2_slerp(vec(1, 0), vec(-1, 0), 1e-7, &out));
    assert_vec2_exact(out, vec(1, 0));
    assert_true(tx_vec2_slerp(TX_VEC2_ZERO, vec(-1, 0), 1 + 1e-7, &out));
    assert_vec2_exact(out, vec(-1, 0));
    assert_false(tx_vec2_slerp(vec(1, 0), vec(-1, 1e-7), 0.5, &out));
    assert_false(tx_vec2_slerp(vec(1, 0), vec(-1, 0), -1, &out));
    assert_false(tx_vec2_slerp(vec(1e-7, 0), vec(0, 1), 0.5, &out));
    assert_false(tx_vec2_slerp(vec(1, 0), vec(0, 1), NAN, &out));
}

static void polar_operations_lose_nothing(void **state)
{
    (void)state;
    tx_polar p = tx_polar_make(0.3, 0.1);
    assert_near(p.angle, 0.1, 0);
    assert_near(tx_polar_scale(tx_polar_scale(p, 1e-20), 1e20).angle, 0.1, 0);
    assert_near(tx_polar_add(p, p).angle, 0.1, 0);
    assert_near(tx_polar_add(p, p).length, 0.6, 0);
    assert_near(tx_polar_add(tx_polar_make(0, 2), p).angle, 0.1, 0);
    assert_near(tx_polar_add(p, tx_polar_make(0, 2)).angle, 0.1, 0);
    for (int i = 0; i < 1000; i++) {
        p = tx_polar_rotate(p, 0.7);
        assert_true(p.angle >= -TX_PI && p.angle < TX_PI);
    }
    assert_near(p.length, 0.3, 0);
    assert_near(p.angle, remainder(700.1, 2 * TX_PI), ROUNDING);
}

static void polar_signs_sums_and_zero(void **state)
{
    (void)state;
    tx_polar east = tx_polar_make(3, 0);
    tx_polar west = tx_polar_scale(east, -1);
    assert_near(west.length, 3, 0);
    assert_near(west.angle, -TX_PI, 0);
    assert_vec2_near(tx_polar_to_vec2(tx_polar_add(east, tx_polar_make(4, TX_PI / 2))), vec(3, 4));
    double angle;
    assert_false(tx_polar_angle(tx_polar_add(east, west), &angle));
    assert_false(tx_polar_angle(tx_polar_from_vec2(TX_VEC2_ZERO), &angle));
}

static void distances_in_three_dimensions(void **state)
{
    (void)state;
    const double a[] = {1, 1, 1}, b[] = {3, -5, 4}, broken[] = {NAN, 0, 0};
    assert_near(tx_distance_euclidean(a, b, 3), 7, 0);
    assert_near(tx_distance_manhattan(a, b, 3), 11, 0);
    assert_near(tx_distance_chebyshev(a, b, 3), 6, 0);
    assert_true(isnan(tx_distance_chebyshev(a, broken, 3)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(comparisons),
        cmocka_unit_test(undefined_results_leave_the_output_alone),
        cmocka_unit_test(a_huge_vector_keeps_its_direction),
        cmocka_unit_test(clamping_only_shortens),
        cmocka_unit_test(angles_exclude_plus_pi),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(nlerp_through_zero),
        cmocka_unit_test(slerp_of_degenerate_vectors),
        cmocka_unit_test(polar_operations_lose_nothing),
        cmocka_unit_test(polar_signs_sums_and_zero),
        cmocka_unit_test(distances_in_three_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
