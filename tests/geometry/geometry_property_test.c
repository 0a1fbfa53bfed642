/* Laws that must hold for any input, tried on seeded random ones. */
#include "support/geometry_check.h"
#include "support/random.h"

#define TRIALS 20000
#define MAX_CORNERS 7
#define TREE_SIZE 24

static tx_vec2 random_point(uint64_t *seed, double reach)
{
    double x = random_between(seed, -reach, reach);
    return vec(x, random_between(seed, -reach, reach));
}

static tx_transform random_transform(uint64_t *seed, double reach)
{
    tx_vec2 position = random_point(seed, reach);
    tx_rotation rotation = tx_rotation_from_angle(random_between(seed, -10, 10));
    return tx_transform_make(position, rotation, exp(random_between(seed, -0.7, 0.7)));
}

static void local_and_world_round_trip(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        tx_transform t = random_transform(&seed, 100), other;
        tx_vec2 p = random_point(&seed, 100), back;
        assert_true(tx_transform_inverse_point(t, tx_transform_point(t, p), &back));
        assert_vec2_near(back, p);
        assert_true(tx_transform_inverse_direction(t, tx_transform_direction(t, p), &back));
        assert_vec2_near(back, p);
        assert_true(tx_transform_invert(t, &other));
        assert_transform_near(tx_transform_compose(other, t), TX_TRANSFORM_IDENTITY);
        assert_true(tx_transform_from_mat3(tx_transform_to_mat3(t), &other));
        assert_transform_near(other, t);

        tx_camera camera = {t.position, t.rotation, 30 * t.scale, random_point(&seed, 1000)};
        assert_true(tx_camera_from_screen(camera, tx_camera_to_screen(camera, p), &back));
        assert_vec2_near(back, p);
        assert_vec2_near(tx_polar_to_vec2(tx_polar_from_vec2(p)), p);
    }
}

static void inverse_times_matrix_is_the_identity(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        tx_vec2 first = random_point(&seed, 10);
        tx_mat2 m = tx_mat2_from_columns(first, random_point(&seed, 10)), inverse;
        if (fabs(tx_mat2_determinant(m)) < 0.1) /* would magnify rounding beyond ROUNDING */
            continue;
        assert_true(tx_mat2_invert(m, &inverse));
        assert_vec2_near(tx_mat2_multiply(inverse, m).x, TX_VEC2_UNIT_X);
        assert_vec2_near(tx_mat2_multiply(inverse, m).y, TX_VEC2_UNIT_Y);

        tx_vec2 v = random_point(&seed, 10), solution;
        assert_true(tx_mat2_solve(m, tx_mat2_apply(m, v), &solution));
        assert_vec2_near(solution, v);
    }
}

static void composing_is_applying_twice(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        tx_transform outer = random_transform(&seed, 100), inner = random_transform(&seed, 100);
        tx_vec2 p = random_point(&seed, 100);
        assert_vec2_near(tx_transform_point(tx_transform_compose(outer, inner), p),
                         tx_transform_point(outer, tx_transform_point(inner, p)));
        assert_vec2_near(tx_rotation_apply(tx_rotation_compose(outer.rotation, inner.rotation), p),
                         tx_rotation_apply(outer.rotation, tx_rotation_apply(inner.rotation, p)));
    }
}

/* A tree beside a model of it that caches nothing. The model is indexed by the tree's ids. */
typedef struct {
    tx_transform_tree tree;
    bool exists[TREE_SIZE];
    tx_transform_id parent[TREE_SIZE];
    tx_transform local[TREE_SIZE];
} modelled_tree;

static bool descends_from(const modelled_tree *m, tx_transform_id id, tx_transform_id ancestor)
{
    while (id != ancestor && id != TX_TRANSFORM_WORLD)
        id = m->parent[id];
    return id == ancestor;
}

static void add_node(modelled_tree *m, tx_transform_id parent, tx_transform local)
{
    tx_transform_id id;
    assert_true(tx_transform_tree_add(&m->tree, parent, local, &id));
    assert_false(m->exists[id]);
    m->exists[id] = true;
    m->parent[id] = parent;
    m->local[id] = local;
}

static void remove_node(modelled_tree *m, tx_transform_id id)
{
    assert_true(tx_transform_tree_remove(&m->tree, id));
    for (tx_transform_id i = 0; i < TREE_SIZE; i++)
        m->exists[i] = m->exists[i] && !descends_from(m, i, id);
}

static void move_node(modelled_tree *m, tx_transform_id id, tx_transform_id parent)
{
    bool is_cycle = descends_from(m, parent, id);
    assert_int_equal(tx_transform_tree_set_parent(&m->tree, id, parent), !is_cycle);
    if (!is_cycle)
        m->parent[id] = parent;
}

static void edit_at_random(modelled_tree *m, uint64_t *seed)
{
    tx_transform_id id = random_below(seed, TREE_SIZE);
    tx_transform_id parent = random_below(seed, TREE_SIZE);
    if (!m->exists[parent])
        parent = TX_TRANSFORM_WORLD;
    size_t choice = random_below(seed, 20);
    if (!m->exists[id]) {
        add_node(m, parent, random_transform(seed, 10));
    } else if (choice == 0) {
        remove_node(m, id);
    } else if (choice == 1) {
        tx_transform_tree_update(&m->tree);
    } else if (choice < 10) {
        move_node(m, id, parent);
    } else {
        m->local[id] = random_transform(seed, 10);
        assert_true(tx_transform_tree_set_local(&m->tree, id, m->local[id]));
    }
}

static void the_tree_matches_direct_products(void **state)
{
    (void)state;
    uint64_t seed = 4;
    tx_transform_node storage[TREE_SIZE];
    modelled_tree m = {0};
    tx_transform_tree_init(&m.tree, storage, TREE_SIZE);
    for (int trial = 0; trial < TRIALS; trial++) {
        edit_at_random(&m, &seed);

        /* Reading one node leaves the others as dirty as they were. */
        tx_transform_id id = random_below(&seed, TREE_SIZE);
        tx_transform world, product = TX_TRANSFORM_IDENTITY;
        assert_int_equal(tx_transform_tree_world(&m.tree, id, &world), m.exists[id]);
        if (!m.exists[id])
            continue;
        for (; id != TX_TRANSFORM_WORLD; id = m.parent[id])
            product = tx_transform_compose(m.local[id], product);
        assert_transform_near(world, product);
    }
}

typedef struct {
    tx_vec2 corners[MAX_CORNERS];
    size_t count;
} polygon;

/* Points taken in order round an ellipse are convex. */
static polygon random_convex(uint64_t *seed)
{
    polygon p = {.count = 3 + random_below(seed, MAX_CORNERS - 2)};
    double share = (random_below(seed, 2) ? 2 : -2) * TX_PI / (double)p.count;
    double width = random_between(seed, 0.2, 3);
    for (size_t i = 0; i < p.count; i++) {
        double angle = ((double)i + random_between(seed, 0, 0.9)) * share;
        p.corners[i] = vec(width * cos(angle), sin(angle));
    }
    tx_transform_points(random_transform(seed, 2), p.corners, p.count, p.corners);
    return p;
}

static bool is_left_of_edge(const polygon *p, size_t edge, tx_vec2 point)
{
    tx_vec2 from = p->corners[edge], to = p->corners[(edge + 1) % p->count];
    return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
}

static bool straddles(const polygon *a, size_t a_edge, const polygon *b, size_t b_edge)
{
    return is_left_of_edge(b, b_edge, a->corners[a_edge]) !=
           is_left_of_edge(b, b_edge, a->corners[(a_edge + 1) % a->count]);
}

static bool edges_cross(const polygon *a, const polygon *b)
{
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            if (straddles(a, i, b, j) && straddles(b, j, a, i))
                return true;
        }
    }
    return false;
}

static bool encloses(const polygon *p, tx_vec2 point)
{
    size_t left = 0;
    for (size_t edge = 0; edge < p->count; edge++)
        left += is_left_of_edge(p, edge, point);
    return left == 0 || left == p->count;
}

static void separating_axes_agree_with_edge_crossings(void **state)
{
    (void)state;
    uint64_t seed = 5;
    int crossing = 0, nested = 0, apart = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        polygon a = random_convex(&seed), b = random_convex(&seed);
        bool cross = edges_cross(&a, &b);
        bool overlap = cross || encloses(&a, b.corners[0]) || encloses(&b, a.corners[0]);
        assert_int_equal(tx_convex_overlap(a.corners, a.count, b.corners, b.count), overlap);
        assert_int_equal(tx_polygon_contains(a.corners, a.count, b.corners[0]),
                         encloses(&a, b.corners[0]));
        crossing += cross;
        nested += overlap && !cross;
        apart += !overlap;
    }
    assert_true(crossing > 50 && nested > 50 && apart > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_and_world_round_trip),
        cmocka_unit_test(inverse_times_matrix_is_the_identity),
        cmocka_unit_test(composing_is_applying_twice),
        cmocka_unit_test(the_tree_matches_direct_products),
        cmocka_unit_test(separating_axes_agree_with_edge_crossings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
