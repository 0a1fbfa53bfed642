#include "support/geometry_check.h"

/* Far enough over an edge to be outside. */
#define STEP 1e-7

static const tx_vec2 centre = {100, 100};
static const tx_vec2 square[] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}};

static tx_vec2 around(double distance, double heading)
{
    return tx_vec2_add(centre, tx_heading_polar(distance, heading));
}

static void round_edges_are_inside(void **state)
{
    (void)state;
    tx_circle circle = {centre, 7};
    tx_donut donut = {centre, 7, 12};
    for (int degrees = 0; degrees < 360; degrees += 5) {
        double heading = degrees * TX_PI / 180;
        assert_true(tx_circle_contains(circle, around(7, heading)));
        assert_false(tx_circle_contains(circle, around(7 + STEP, heading)));
        assert_true(tx_donut_contains(donut, around(7, heading)));
        assert_true(tx_donut_contains(donut, around(12, heading)));
        assert_false(tx_donut_contains(donut, around(7 - STEP, heading)));
        assert_false(tx_donut_contains(donut, around(12 + STEP, heading)));
    }
    assert_false(tx_circle_contains((tx_circle){centre, -1}, centre));
}

static void the_edges_of_a_cone_are_inside(void **state)
{
    (void)state;
    for (int degrees = -180; degrees <= 180; degrees += 15) {
        double heading = degrees * TX_PI / 180;
        for (int opening = 0; opening < 360; opening += 30) {
            double half = opening * TX_PI / 360;
            tx_cone cone = {centre, tx_heading_vector(heading), 2 * half, 20};
            assert_true(tx_cone_contains(cone, centre));
            assert_true(tx_cone_contains(cone, around(20, heading + half)));
            assert_true(tx_cone_contains(cone, around(0.001, heading - half)));
            assert_false(tx_cone_contains(cone, around(20 + STEP, heading)));
            assert_false(tx_cone_contains(cone, around(5, heading + half + STEP)));
            assert_false(tx_cone_contains(cone, around(5, heading - half - STEP)));
            assert_false(tx_cone_contains(cone, around(5, heading + TX_PI)));
        }
    }
    assert_true(tx_cone_contains((tx_cone){centre, {0, 1}, 2 * TX_PI, 20}, vec(100, 90)));
}

static void the_edges_of_a_rectangle_are_inside(void **state)
{
    (void)state;
    tx_rect east = {centre, tx_heading_vector(TX_PI / 2), 5, 40};
    const tx_vec2 corners[] = {{100, 95}, {100, 105}, {140, 95}, {140, 105}};
    for (size_t i = 0; i < 4; i++)
        assert_true(tx_rect_contains(east, corners[i]));
    assert_false(tx_rect_contains(east, vec(100 - STEP, 100)));
    assert_false(tx_rect_contains(east, vec(140 + STEP, 100)));
    assert_false(tx_rect_contains(east, vec(120, 95 - STEP)));
    assert_false(tx_rect_contains(east, vec(120, 105 + STEP)));
}

static void a_concave_polygon_in_either_winding(void **state)
{
    (void)state;
    const tx_vec2 notched[2][5] = {{{0, 0}, {4, 0}, {4, 4}, {2, 1}, {0, 4}},
                                   {{0, 4}, {2, 1}, {4, 4}, {4, 0}, {0, 0}}};
    for (size_t i = 0; i < 2; i++) {
        assert_true(tx_polygon_contains(notched[i], 5, vec(1, 1)));
        assert_true(tx_polygon_contains(notched[i], 5, vec(4, 4)));
        assert_true(tx_polygon_contains(notched[i], 5, vec(2.2, 1.3)));
        assert_false(tx_polygon_contains(notched[i], 5, vec(2, 1 + STEP)));
        assert_false(tx_polygon_contains(notched[i], 5, vec(-1, 4)));
        assert_false(tx_polygon_contains(notched[i], 5, vec(-1, 0)));
    }
    assert_true(tx_polygon_contains(square, 2, vec(1, 0)));
    assert_false(tx_polygon_contains(square, 1, vec(1, 0)));
    assert_false(tx_polygon_contains(NULL, 0, vec(0, 0)));
}

static void the_first_of_tied_points_is_the_support(void **state)
{
    (void)state;
    size_t index;
    assert_true(tx_support_point(square, 4, vec(1e-12, 1e-12), &index));
    assert_int_equal(index, 2);
    assert_true(tx_support_point(square, 4, tx_heading_vector(TX_PI / 2), &index));
    assert_int_equal(index, 1);
    assert_true(tx_support_point(square, 4, TX_VEC2_ZERO, &index));
    assert_int_equal(index, 0);
    assert_false(tx_support_point(NULL, 0, TX_VEC2_ONE, &index));
    assert_false(tx_support_point(square, 4, vec(NAN, 0), &index));
}

static void touching_and_degenerate_polygons(void **state)
{
    (void)state;
    const tx_vec2 touching[] = {{3, 1}, {3, 3}, {1, 3}};
    const tx_vec2 apart[] = {{3, 1 + STEP}, {3, 3}, {1, 3}};
    const tx_vec2 on_a_line[] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}};
    assert_true(tx_convex_overlap(square, 4, touching, 3));
    assert_false(tx_convex_overlap(square, 4, apart, 3));
    assert_true(tx_convex_overlap(square, 4, &on_a_line[1], 1));
    assert_false(tx_convex_overlap(on_a_line, 2, &on_a_line[2], 2));
    assert_false(tx_convex_overlap(on_a_line, 1, &on_a_line[1], 1));
    assert_false(tx_convex_overlap(square, 4, NULL, 0));
}

static void bounds_follow_the_transform(void **state)
{
    (void)state;
    tx_transform t = tx_transform_make(centre, tx_rotation_from_angle(TX_PI / 4), sqrt(2));
    tx_bounds box;
    assert_true(tx_bounds_of(t, square, 4, &box));
    assert_vec2_near(box.lower, vec(98, 100));
    assert_vec2_near(box.upper, vec(102, 104));
    assert_true(tx_bounds_contains(box, vec(102, 104)));
    assert_false(tx_bounds_contains(box, vec(100, 104 + STEP)));
    assert_true(tx_bounds_overlap(box, (tx_bounds){{0, 101}, {200, 102}}));
    assert_false(tx_bounds_overlap(box, (tx_bounds){{0, 101}, {97, 102}}));
    assert_false(tx_bounds_of(t, NULL, 0, &box));
}

static void time_to_reach_a_circle(void **state)
{
    (void)state;
    tx_circle circle = {centre, 5};
    double seconds;
    assert_true(tx_circle_time_to_reach(circle, vec(80, 103), vec(2, 0), &seconds));
    assert_near(seconds, 8, ROUNDING);
    assert_true(
        tx_circle_time_to_reach(circle, vec(80, 105), tx_heading_polar(2, TX_PI / 2), &seconds));
    assert_near(seconds, 10, 1e-6);
    assert_true(tx_circle_time_to_reach(circle, vec(103, 104), TX_VEC2_ZERO, &seconds));
    assert_near(seconds, 0, 0);
    assert_false(tx_circle_time_to_reach(circle, vec(80, 106), vec(2, 0), &seconds));
    assert_false(tx_circle_time_to_reach(circle, vec(80, 100), vec(-2, 0), &seconds));
    assert_false(tx_circle_time_to_reach(circle, vec(80, 100), TX_VEC2_ZERO, &seconds));
}

static void a_fast_point_does_not_tunnel(void **state)
{
    (void)state;
    tx_circle circle = {centre, 1};
    double fraction;
    assert_true(tx_circle_sweep(circle, vec(0, 100), vec(1000, 100), &fraction));
    assert_near(fraction, 0.099, ROUNDING);
    assert_true(tx_circle_sweep(circle, vec(0, 100), vec(99 - 1e-10, 100), &fraction));
    assert_near(fraction, 1, 0);
    assert_false(tx_circle_sweep(circle, vec(0, 100), vec(98, 100), &fraction));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_edges_are_inside),
        cmocka_unit_test(the_edges_of_a_cone_are_inside),
        cmocka_unit_test(the_edges_of_a_rectangle_are_inside),
        cmocka_unit_test(a_concave_polygon_in_either_winding),
        cmocka_unit_test(the_first_of_tied_points_is_the_support),
        cmocka_unit_test(touching_and_degenerate_polygons),
        cmocka_unit_test(bounds_follow_the_transform),
        cmocka_unit_test(time_to_reach_a_circle),
        cmocka_unit_test(a_fast_point_does_not_tunnel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
