/* A ball rolls across a turning platform while a boss aims a cone to the north. The ball moves in
 * the platform's frame, and the transform tree tells where that is in the arena. */
#include <stdio.h>
#include <stdlib.h>

#include <trigex/geometry.h>

#define STEP_SECONDS 0.5
#define STEP_COUNT 8
#define PLATFORM_TURN_RATE (TX_PI / 4) /* heading per second */

typedef struct {
    tx_transform_node storage[2];
    tx_transform_tree tree;
    tx_transform_id platform_id, ball_id;
    tx_body ball;
} scene;

static const tx_vec2 arena_centre = {100, 100};

/* It starts facing north, where its axes are the arena's. */
static tx_transform platform_at(double seconds)
{
    return tx_heading_frame(arena_centre, TX_PI + PLATFORM_TURN_RATE * seconds, 1);
}

static bool set_up(scene *s)
{
    const double mass = 2;
    const double inertia = 1;
    tx_transform start = tx_transform_make(tx_vec2_make(4, 0), TX_ROTATION_IDENTITY, 1);
    if (!tx_body_make(start, mass, inertia, &s->ball))
        return false;
    tx_body_apply_local_impulse(&s->ball, tx_vec2_make(4, 0), TX_VEC2_ZERO);

    tx_transform_tree_init(&s->tree, s->storage, sizeof s->storage / sizeof s->storage[0]);
    return tx_transform_tree_add(&s->tree, TX_TRANSFORM_WORLD, platform_at(0), &s->platform_id) &&
           tx_transform_tree_add(&s->tree, s->platform_id, start, &s->ball_id);
}

static bool step_to(scene *s, double seconds, tx_transform *ball_in_arena)
{
    return tx_body_step(&s->ball, TX_VEC2_ZERO, INFINITY, STEP_SECONDS) &&
           tx_transform_tree_set_local(&s->tree, s->ball_id, s->ball.transform) &&
           tx_transform_tree_set_local(&s->tree, s->platform_id, platform_at(seconds)) &&
           tx_transform_tree_world(&s->tree, s->ball_id, ball_in_arena);
}

int main(void)
{
    const tx_cone cleave = {
        .source = arena_centre,
        .facing = tx_heading_vector(TX_PI),
        .spread = TX_PI / 2,
        .radius = 20,
    };
    scene s;
    if (!set_up(&s)) {
        fputs("cannot set up the scene\n", stderr);
        return EXIT_FAILURE;
    }

    for (int step = 1; step <= STEP_COUNT; step++) {
        double seconds = step * STEP_SECONDS;
        tx_transform ball;
        if (!step_to(&s, seconds, &ball)) {
            fputs("cannot move the ball\n", stderr);
            return EXIT_FAILURE;
        }
        printf("%.1f s  %6.2f, %6.2f  %s\n", seconds, ball.position.x, ball.position.y,
               tx_cone_contains(cleave, ball.position) ? "hit" : "safe");
    }
    return EXIT_SUCCESS;
}
