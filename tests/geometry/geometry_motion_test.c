#include "support/geometry_check.h"

/* At (10, 0), a quarter turn on, twice its local size; mass 2, inertia 4. */
static tx_body turned_body(void)
{
    tx_transform t = tx_transform_make(vec(10, 0), tx_rotation_from_angle(TX_PI / 2), 2);
    tx_body body;
    assert_true(tx_body_make(t, 2, 4, &body));
    return body;
}

static void a_step_moves_by_the_new_and_capped_velocity(void **state)
{
    (void)state;
    tx_motion start = {{1, 1}, {2, 0}}, next;
    assert_true(tx_motion_step(start, vec(2, 0), vec(0, 4), INFINITY, 2, &next));
    assert_vec2_exact(next.velocity, vec(6, 8));
    assert_vec2_exact(next.position, vec(13, 17));
    assert_true(tx_motion_step(start, vec(2, 0), vec(0, 4), 5, 2, &next));
    assert_vec2_near(next.position, vec(7, 9));
    assert_false(tx_motion_step(start, vec(2, 0), vec(0, 4), -1, 2, &next));
}

static void friction_is_the_same_at_any_frame_rate(void **state)
{
    (void)state;
    for (int frames = 1; frames <= 144; frames++) {
        tx_vec2 velocity = vec(10, -20);
        for (int i = 0; i < frames; i++)
            assert_true(tx_damp(velocity, 0.9, 1.0 / frames, &velocity));
        assert_vec2_near(velocity, vec(9, -18));
    }
    tx_vec2 out;
    assert_false(tx_damp(TX_VEC2_ONE, -1, 0.5, &out));
}

static void a_jump_peaks_at_its_height(void **state)
{
    (void)state;
    double speed;
    assert_true(tx_jump_speed(9.8, 2, &speed));
    assert_vec2_near(tx_predict(vec(5, 1), vec(0, speed), vec(0, -9.8), speed / 9.8), vec(5, 3));
    assert_false(tx_jump_speed(9.8, -2, &speed));
}

static void knockback_needs_a_direction(void **state)
{
    (void)state;
    tx_vec2 out;
    assert_true(tx_knockback(vec(103, 104), vec(100, 100), 10, &out));
    assert_vec2_near(out, vec(109, 112));
    assert_false(tx_knockback(TX_VEC2_ONE, TX_VEC2_ONE, 10, &out));
}

static void pixels_and_metres(void **state)
{
    (void)state;
    double metres;
    assert_near(tx_metres_to_pixels(5, 64), 320, 0);
    assert_true(tx_pixels_to_metres(96, 64, &metres));
    assert_near(metres, 1.5, 0);
    assert_false(tx_pixels_to_metres(96, 0, &metres));
}

static void a_cooldown_ends_on_time(void **state)
{
    (void)state;
    tx_cooldown cooldown = {1, 0};
    assert_true(tx_cooldown_use(&cooldown));
    tx_cooldown_advance(&cooldown, NAN);
    tx_cooldown_advance(&cooldown, -5);
    for (int frame = 0; frame < 10; frame++) {
        assert_false(tx_cooldown_use(&cooldown));
        tx_cooldown_advance(&cooldown, 0.1);
    }
    assert_true(tx_cooldown_use(&cooldown));
}

static void fixed_steps_carry_the_rest_and_drop_a_stall(void **state)
{
    (void)state;
    tx_fixed_step timer = {0.1, 0};
    assert_int_equal(tx_fixed_step_advance(&timer, 0.3, 5), 3);
    assert_int_equal(tx_fixed_step_advance(&timer, 0.06, 5), 0);
    assert_int_equal(tx_fixed_step_advance(&timer, 0.06, 5), 1);
    assert_int_equal(tx_fixed_step_advance(&timer, 60, 5), 5);
    assert_int_equal(tx_fixed_step_advance(&timer, INFINITY, 5), 0);
    assert_near(timer.pending, 0.02, ROUNDING);
    assert_int_equal(tx_fixed_step_advance(&(tx_fixed_step){0, 0}, 1, 5), 0);
}

static void an_impulse_off_centre_spins_the_body(void **state)
{
    (void)state;
    tx_body bodies[] = {turned_body(), turned_body(), turned_body()};
    tx_body_apply_impulse(&bodies[0], vec(-6, 0), vec(10, 2));
    tx_body_apply_impulse_at_local(&bodies[1], vec(-6, 0), vec(1, 0));
    tx_body_apply_local_impulse(&bodies[2], vec(0, 6), vec(1, 0));
    for (size_t i = 0; i < 3; i++) {
        assert_vec2_exact(bodies[i].velocity, vec(-3, 0));
        assert_near(bodies[i].angular_velocity, 3, 0);
        assert_vec2_exact(tx_body_velocity_at(&bodies[i], vec(10, 2)), vec(-9, 0));
        assert_vec2_exact(tx_body_velocity_at_local(&bodies[i], vec(-1, 0)), vec(3, 0));
    }
}

static void forces_add_up_and_last_one_step(void **state)
{
    (void)state;
    tx_body body = turned_body();
    tx_body_apply_force(&body, vec(-2, 0), vec(10, 2));
    tx_body_apply_force_at_local(&body, vec(-2, 0), vec(1, 0));
    tx_body_apply_local_force(&body, vec(0, 2), vec(1, 0));
    assert_false(tx_body_step(&body, TX_VEC2_ZERO, INFINITY, NAN));
    assert_true(tx_body_step(&body, vec(0, 4), INFINITY, 0.5));
    assert_true(tx_body_step(&body, TX_VEC2_ZERO, INFINITY, 0.5));
    assert_vec2_exact(body.transform.position, vec(8.5, 2));
    assert_near(tx_rotation_angle(body.transform.rotation), TX_PI / 2 + 1.5, ROUNDING);
}

static void an_infinite_mass_ignores_every_push(void **state)
{
    (void)state;
    tx_body wall;
    assert_false(tx_body_make(TX_TRANSFORM_IDENTITY, 0, 1, &wall));
    assert_false(tx_body_make(TX_TRANSFORM_IDENTITY, 1, -1, &wall));
    assert_true(tx_body_make(TX_TRANSFORM_IDENTITY, INFINITY, INFINITY, &wall));
    tx_body_apply_impulse(&wall, vec(5, 0), TX_VEC2_ONE);
    tx_body_apply_force(&wall, vec(5, 0), TX_VEC2_ONE);
    assert_true(tx_body_step(&wall, vec(0, 9.8), INFINITY, 1));
    assert_transform_near(wall.transform, TX_TRANSFORM_IDENTITY);
}

static void relative_motion_is_the_body_less_the_observer(void **state)
{
    (void)state;
    tx_body body = {.transform.position = {5, 5}, .velocity = {3, 0}, .angular_velocity = 2};
    tx_body observer = {.transform.position = {1, 2}, .velocity = {1, 1}, .angular_velocity = 3};
    tx_relative_motion relative = tx_body_relative_motion(&body, &observer);
    assert_vec2_exact(relative.position, vec(4, 3));
    assert_vec2_exact(relative.velocity, vec(2, -1));
    assert_near(relative.angular_velocity, -1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_moves_by_the_new_and_capped_velocity),
        cmocka_unit_test(friction_is_the_same_at_any_frame_rate),
        cmocka_unit_test(a_jump_peaks_at_its_height),
        cmocka_unit_test(knockback_needs_a_direction),
        cmocka_unit_test(pixels_and_metres),
        cmocka_unit_test(a_cooldown_ends_on_time),
        cmocka_unit_test(fixed_steps_carry_the_rest_and_drop_a_stall),
        cmocka_unit_test(an_impulse_off_centre_spins_the_body),
        cmocka_unit_test(forces_add_up_and_last_one_step),
        cmocka_unit_test(an_infinite_mass_ignores_every_push),
        cmocka_unit_test(relative_motion_is_the_body_less_the_observer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
