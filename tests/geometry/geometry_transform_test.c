#include <stdlib.h>

#include "support/geometry_check.h"

static tx_transform shift(double x)
{
    return tx_transform_make(vec(x, 0), TX_ROTATION_IDENTITY, 1);
}

static tx_transform_id add(tx_transform_tree *tree, tx_transform_id parent, tx_transform local)
{
    tx_transform_id id = TX_TRANSFORM_WORLD;
    assert_true(tx_transform_tree_add(tree, parent, local, &id));
    return id;
}

static tx_transform world_of(tx_transform_tree *tree, tx_transform_id id)
{
    tx_transform world = TX_TRANSFORM_IDENTITY;
    assert_true(tx_transform_tree_world(tree, id, &world));
    return world;
}

static void matrix_arithmetic(void **state)
{
    (void)state;
    tx_mat2 a = tx_mat2_make(1, 2, 3, 4), b = tx_mat2_make(5, 6, 7, 8);
    assert_vec2_exact(tx_mat2_add(a, b).x, vec(6, 10));
    assert_vec2_exact(tx_mat2_add(a, b).y, vec(8, 12));
    assert_vec2_exact(tx_mat2_multiply(a, b).x, vec(19, 43));
    assert_vec2_exact(tx_mat2_multiply(a, b).y, vec(22, 50));
    assert_vec2_exact(tx_mat2_transpose(a).x, vec(1, 2));
    assert_vec2_exact(tx_mat2_apply(TX_MAT2_IDENTITY, vec(5, 6)), vec(5, 6));
    assert_near(tx_mat2_determinant(a), -2, 0);
}

static void singularity_does_not_depend_on_units(void **state)
{
    (void)state;
    tx_mat2 inverse;
    assert_false(tx_mat2_invert(TX_MAT2_ZERO, &inverse));
    assert_false(tx_mat2_invert(tx_mat2_make(3, 4, 6, 8), &inverse));
    assert_false(tx_mat2_invert(tx_mat2_make(0.1, 0.3, 0.7, 2.1), &inverse));
    assert_false(tx_mat2_invert(tx_mat2_make(INFINITY, 0, 0, 1), &inverse));
    const double units[] = {1e-200, 1e-6, 1, 1e200};
    for (size_t i = 0; i < 4; i++) {
        double u = units[i];
        tx_vec2 solution;
        assert_true(
            tx_mat2_solve(tx_mat2_make(u, 2 * u, 3 * u, 4 * u), vec(5 * u, 11 * u), &solution));
        assert_vec2_near(solution, vec(1, 2));
    }
}

static void rotations(void **state)
{
    (void)state;
    tx_rotation eighth = tx_rotation_from_angle(TX_PI / 4), r;
    assert_vec2_near(tx_rotation_apply(eighth, TX_VEC2_ONE), vec(0, sqrt(2)));
    assert_vec2_near(tx_rotation_apply_inverse(eighth, TX_VEC2_ONE), vec(sqrt(2), 0));
    assert_near(tx_rotation_angle(tx_rotation_compose(eighth, eighth)), TX_PI / 2, ROUNDING);
    assert_true(tx_rotation_renormalize(tx_rotation_make(0.66, 0.88), &r));
    assert_vec2_near(vec(r.sine, r.cosine), vec(0.6, 0.8));
    assert_false(tx_rotation_renormalize(tx_rotation_make(0, 0), &r));
}

static void a_direction_is_not_moved(void **state)
{
    (void)state;
    tx_transform t = tx_transform_make(vec(10, 20), tx_rotation_from_angle(TX_PI / 2), 2);
    assert_vec2_exact(tx_transform_direction(t, vec(1, 0)), vec(0, 2));
    assert_vec2_exact(tx_transform_point(t, vec(1, 0)), vec(10, 22));
}

static void a_scale_of_zero_has_no_way_back(void **state)
{
    (void)state;
    tx_transform flat = tx_transform_make(TX_VEC2_ONE, TX_ROTATION_IDENTITY, 0), inverse;
    tx_vec2 out;
    assert_false(tx_transform_inverse_point(flat, TX_VEC2_ONE, &out));
    assert_false(tx_transform_invert(flat, &inverse));
    assert_false(tx_camera_from_screen((tx_camera){.rotation = {0, 1}}, TX_VEC2_ONE, &out));
}

static void only_similarities_come_from_a_matrix(void **state)
{
    (void)state;
    const tx_mat3 refused[] = {
        {{{0, 0, 0}, {0, 0, 0}, {0, 0, 1}}},   /* collapses */
        {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},  /* mirrors */
        {{{1, 0.1, 0}, {0, 1, 0}, {0, 0, 1}}}, /* shears */
        {{{1, 0, 0}, {0, 2, 0}, {0, 0, 1}}},   /* scales unevenly */
        {{{1, 0, 0}, {0, 1, 0}, {0.1, 0, 1}}}, /* has perspective */
        {{{1, 0, NAN}, {0, 1, 0}, {0, 0, 1}}},
    };
    tx_transform t;
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++)
        assert_false(tx_transform_from_mat3(refused[i], &t));
    assert_true(tx_transform_from_mat3((tx_mat3){{{0, -2, 5}, {2, 0, 6}, {0, 0, 1}}}, &t));
    assert_transform_near(t, tx_transform_make(vec(5, 6), tx_rotation_make(1, 0), 2));
}

static void ahead_of_the_camera_is_up_the_screen(void **state)
{
    (void)state;
    tx_camera camera = {vec(100, 100), tx_heading_rotation(TX_PI / 2), 10, vec(400, 300)};
    assert_vec2_exact(tx_camera_to_screen(camera, vec(105, 101)), vec(410, 250));
}

static void the_tree_recomputes_only_what_changed(void **state)
{
    (void)state;
    tx_transform_node storage[4];
    tx_transform_tree tree;
    tx_transform_tree_init(&tree, storage, 4);
    tx_transform_id root = add(&tree, TX_TRANSFORM_WORLD, shift(1));
    tx_transform_id arm = add(&tree, root, shift(10));
    tx_transform_id hand = add(&tree, arm, shift(100));
    add(&tree, root, shift(1000));
    assert_int_equal(tx_transform_tree_update(&tree), 4);
    assert_int_equal(tx_transform_tree_update(&tree), 0);

    assert_true(tx_transform_tree_set_local(&tree, arm, shift(20)));
    assert_int_equal(tx_transform_tree_update(&tree), 2);
    assert_true(tx_transform_tree_set_local(&tree, root, shift(2)));
    assert_transform_near(world_of(&tree, hand), shift(122));
    assert_int_equal(tx_transform_tree_update(&tree), 1);

    tx_transform local;
    assert_true(tx_transform_tree_set_world(&tree, hand, shift(30)));
    assert_true(tx_transform_tree_local(&tree, hand, &local));
    assert_transform_near(local, shift(8));
    assert_true(tx_transform_tree_set_world(&tree, root, shift(5)));
    assert_transform_near(world_of(&tree, hand), shift(33));
}

static void the_tree_refuses_what_it_cannot_do(void **state)
{
    (void)state;
    tx_transform_node storage[3];
    tx_transform_tree tree;
    tx_transform_tree_init(&tree, storage, 2);
    tx_transform flat = tx_transform_make(TX_VEC2_ZERO, TX_ROTATION_IDENTITY, 0);
    tx_transform_id root = add(&tree, TX_TRANSFORM_WORLD, flat);
    tx_transform_id child = add(&tree, root, shift(1)), id;
    assert_false(tx_transform_tree_set_parent(&tree, root, root));
    assert_false(tx_transform_tree_set_parent(&tree, root, child));
    assert_false(tx_transform_tree_set_parent(&tree, child, 2));
    assert_false(tx_transform_tree_set_world(&tree, child, shift(1)));
    assert_false(tx_transform_tree_remove(&tree, TX_TRANSFORM_WORLD));
    assert_false(tx_transform_tree_add(&tree, root, shift(1), &id));
    assert_false(tx_transform_tree_grow(&tree, storage, 1));
    assert_true(tx_transform_tree_grow(&tree, storage, 3));
    assert_true(tx_transform_tree_parent(&tree, add(&tree, child, shift(1)), &id));
    assert_int_equal(id, child);

    assert_true(tx_transform_tree_remove(&tree, root));
    assert_false(tx_transform_tree_set_local(&tree, child, shift(1)));
    assert_false(tx_transform_tree_add(&tree, child, shift(1), &id));
}

static void a_tree_may_be_very_deep(void **state)
{
    (void)state;
    const size_t depth = 200000;
    tx_transform_node *storage = test_malloc(depth * sizeof *storage);
    tx_transform_tree tree;
    tx_transform_tree_init(&tree, storage, depth);
    tx_transform_id root = add(&tree, TX_TRANSFORM_WORLD, shift(1)), leaf = root;
    for (size_t i = 1; i < depth; i++)
        leaf = add(&tree, leaf, shift(1));
    assert_transform_near(world_of(&tree, leaf), shift(200000));
    assert_true(tx_transform_tree_set_local(&tree, root, shift(2)));
    assert_transform_near(world_of(&tree, leaf), shift(200001));
    assert_true(tx_transform_tree_remove(&tree, root));
    assert_false(tx_transform_tree_remove(&tree, leaf));
    test_free(storage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_arithmetic),
        cmocka_unit_test(singularity_does_not_depend_on_units),
        cmocka_unit_test(rotations),
        cmocka_unit_test(a_direction_is_not_moved),
        cmocka_unit_test(a_scale_of_zero_has_no_way_back),
        cmocka_unit_test(only_similarities_come_from_a_matrix),
        cmocka_unit_test(ahead_of_the_camera_is_up_the_screen),
        cmocka_unit_test(the_tree_recomputes_only_what_changed),
        cmocka_unit_test(the_tree_refuses_what_it_cannot_do),
        cmocka_unit_test(a_tree_may_be_very_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
