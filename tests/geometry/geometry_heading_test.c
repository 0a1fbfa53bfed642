#include "support/geometry_check.h"

static double rounded(double heading, double n, int digits)
{
    double sector = NAN;
    assert_true(tx_heading_round(heading, n, digits, &sector));
    return sector;
}

static double sector_between(double a, double b, double n, double t, tx_turn turn)
{
    double sector = NAN;
    assert_true(tx_sector_lerp(a, b, n, t, turn, &sector));
    return sector;
}

static void south_is_zero_and_east_is_positive(void **state)
{
    (void)state;
    assert_near(tx_heading_of(vec(0, 1)), 0, 0);
    assert_near(tx_heading_toward(vec(100, 100), vec(120, 100)), TX_PI / 2, 0);
    assert_vec2_near(tx_heading_polar(2, -TX_PI / 2), vec(-2, 0));
    assert_vec2_exact(tx_heading_rotate(vec(0, 3), TX_PI / 2), vec(3, 0));
    assert_near(tx_heading_from_angle(0), TX_PI / 2, 0);
    assert_vec2_near(tx_vec2_rotate(TX_VEC2_UNIT_X, tx_heading_to_angle(-2)),
                     tx_heading_vector(-2));
}

static void negative_zero_is_not_observable(void **state)
{
    (void)state;
    assert_near(tx_heading_of(vec(-0.0, -1)), TX_PI, 0);
    assert_near(tx_heading_of(vec(-0.0, -0.0)), 0, 0);
    assert_false(signbit(rounded(3, 4, 0)));
}

static void remainders_and_wrapping(void **state)
{
    (void)state;
    assert_near(tx_remainder(-9, 4), -1, 0);
    assert_near(tx_modulo(-9, 4), 3, 0);
    assert_near(tx_modulo(9, -4), -3, 0);
    assert_near(tx_heading_wrap(TX_PI), -TX_PI, 0);
    assert_near(tx_heading_relative(3, -3), 2 * TX_PI - 6, ROUNDING);
}

static void arcs_include_their_ends_and_may_pass_north(void **state)
{
    (void)state;
    assert_true(tx_heading_is_between(-2.75, TX_PI / 2, -TX_PI / 2));
    assert_false(tx_heading_is_between(0, TX_PI / 2, -TX_PI / 2));
    assert_true(tx_heading_is_between(1, 1, 2));
    assert_true(tx_heading_is_between(2, 1, 2));
    assert_true(tx_heading_is_between(-TX_PI, 1, TX_PI));
    assert_false(tx_heading_is_between(2.1, 1, 2));
    assert_false(tx_heading_is_between(0, NAN, 2));
}

static void rays(void **state)
{
    (void)state;
    tx_vec2 south = tx_heading_vector(0);
    assert_near(tx_ray_distance(vec(-3, -4), south), -4, 0);
    assert_near(tx_ray_height(vec(-3, -4), south), 3, 0);
    assert_true(tx_ray_contains(vec(5, 0), south, 5));
    assert_true(tx_ray_contains(vec(0, 1e9), south, 5));
    assert_false(tx_ray_contains(vec(5 + 1e-12, 1), south, 5));
    assert_false(tx_ray_contains(vec(0, -1e-12), south, 5));
}

static void sectors(void **state)
{
    (void)state;
    assert_near(rounded(1.4, 4, 0), 3, 0);
    assert_near(rounded(0.8, 8, 0), 5, 0);
    assert_near(rounded(0.8, -4, 0), 2, 0);
    assert_near(rounded(0.8, 8, 2), 5.02, 0);
    assert_near(rounded(0.8, 8, -1), 4 + 3.2 / TX_PI, ROUNDING);
    for (int n = -12; n <= 12; n++) {
        for (int sector = 0; sector < (n < 0 ? -n : n); sector++)
            assert_near(rounded(tx_sector_heading(sector, n), n, 0), sector, 0);
    }
    double sector;
    assert_false(tx_heading_round(1, 0, 0, &sector));
    assert_false(tx_heading_round(1, 4, 16, &sector));
}

static void a_diagonal_goes_to_the_even_sector(void **state)
{
    (void)state;
    assert_near(rounded(tx_heading_of(vec(1, 1)), 4, 0), 2, 0);
    assert_near(rounded(tx_heading_of(vec(-1, 1)), 4, 0), 2, 0);
    assert_near(rounded(tx_heading_of(vec(1, -1)), 4, 0), 0, 0);
    assert_near(rounded(tx_heading_of(vec(-1, -1)), 4, 0), 0, 0);
}

static void lerps_go_the_way_asked(void **state)
{
    (void)state;
    assert_near(tx_heading_lerp(3, -3, 0.25, TX_TURN_SHORTEST), 1.5 + TX_PI / 2, ROUNDING);
    assert_near(tx_heading_lerp(3, -3, 0.25, TX_TURN_CLOCKWISE), 1.5, ROUNDING);
    assert_near(tx_heading_lerp(1, 0, 0.5, TX_TURN_COUNTERCLOCKWISE), 0.5 - TX_PI, ROUNDING);
    assert_near(sector_between(5, 2, -8, 0.3, TX_TURN_SHORTEST), 4.1, ROUNDING);
    assert_near(sector_between(2, 6, 12, 0.3, TX_TURN_CLOCKWISE), 11.6, ROUNDING);
    assert_near(sector_between(3, 0, 4, 0.75, TX_TURN_COUNTERCLOCKWISE), 3.75, 0);
    assert_near(sector_between(3, 0, -4, 0.75, TX_TURN_COUNTERCLOCKWISE), -0.25, 0);
    double sector;
    assert_false(tx_sector_lerp(1, 2, 0, 0.5, TX_TURN_SHORTEST, &sector));
}

static void an_entity_has_minus_y_ahead_and_plus_x_on_its_right(void **state)
{
    (void)state;
    assert_transform_near(tx_heading_frame(TX_VEC2_ZERO, TX_PI, 1), TX_TRANSFORM_IDENTITY);
    tx_transform facing_east = tx_heading_frame(vec(100, 100), TX_PI / 2, 2);
    assert_vec2_exact(tx_transform_point(facing_east, vec(0, -5)), vec(110, 100));
    assert_vec2_exact(tx_transform_point(facing_east, vec(5, 0)), vec(100, 110));
    assert_vec2_near(tx_rotation_apply(tx_heading_rotation(1), vec(0, -1)), tx_heading_vector(1));
}

static void lines_cross_unless_parallel(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_true(tx_heading_intersect(vec(0, 0), 0, vec(5, -7), TX_PI / 2, &out));
    assert_vec2_exact(out, vec(0, -7));
    assert_true(tx_heading_intersect(vec(0, 0), TX_PI / 4, vec(4, 0), -TX_PI / 4, &out));
    assert_vec2_near(out, vec(2, 2));
    assert_false(tx_heading_intersect(vec(0, 0), 1, vec(5, 5), 1 + TX_PI, &out));
}

static void a_growing_heading_carries_south_toward_east(void **state)
{
    (void)state;
    assert_vec2_exact(tx_heading_point_velocity(vec(1, 3), vec(1, 1), vec(0, 5), 2), vec(4, 5));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(south_is_zero_and_east_is_positive),
        cmocka_unit_test(negative_zero_is_not_observable),
        cmocka_unit_test(remainders_and_wrapping),
        cmocka_unit_test(arcs_include_their_ends_and_may_pass_north),
        cmocka_unit_test(rays),
        cmocka_unit_test(sectors),
        cmocka_unit_test(a_diagonal_goes_to_the_even_sector),
        cmocka_unit_test(lerps_go_the_way_asked),
        cmocka_unit_test(an_entity_has_minus_y_ahead_and_plus_x_on_its_right),
        cmocka_unit_test(lines_cross_unless_parallel),
        cmocka_unit_test(a_growing_heading_carries_south_toward_east),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
