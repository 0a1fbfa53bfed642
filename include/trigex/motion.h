/* The motion of a point. Time is in seconds and lengths are in any one unit. Angular velocity is
 * in radians per second, positive from +x toward +y. */
#ifndef TRIGEX_MOTION_H
#define TRIGEX_MOTION_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_motion {
    tx_vec2 position, velocity;
} tx_motion;

/* One semi-implicit Euler step: the velocity gains acceleration and gravity, is capped, and then
 * moves the position. max_speed may be INFINITY; undefined if it is negative. */
TX_API bool tx_motion_step(tx_motion motion, tx_vec2 acceleration, tx_vec2 gravity,
                           double max_speed, double seconds, tx_motion *out);

/* Where a point will be under constant acceleration; exact, unlike stepping. */
static inline tx_vec2 tx_predict(tx_vec2 position, tx_vec2 velocity, tx_vec2 acceleration,
                                 double seconds)
{
    tx_vec2 coasted = tx_vec2_add_scaled(position, velocity, seconds);
    return tx_vec2_add_scaled(coasted, acceleration, seconds * seconds / 2);
}

/* Friction that is the same at any frame rate: keep is the part of the velocity left after one
 * second. Undefined where keep to the power of seconds is. */
TX_API bool tx_damp(tx_vec2 velocity, double keep, double seconds, tx_vec2 *out);

/* The point moved straight away from source; a negative distance pulls. Undefined if the two
 * coincide. */
TX_API bool tx_knockback(tx_vec2 point, tx_vec2 source, double distance, tx_vec2 *out);

/* The take-off speed that just reaches height. Undefined if the arguments' signs differ. */
TX_API bool tx_jump_speed(double gravity, double height, double *speed);

/* The velocity of a point fixed to something that moves at velocity and spins about centre. */
static inline tx_vec2 tx_point_velocity(tx_vec2 point, tx_vec2 centre, tx_vec2 velocity,
                                        double angular_velocity)
{
    tx_vec2 arm = tx_vec2_sub(point, centre);
    return tx_vec2_add(velocity, tx_vec2_cross_scalar(arm, -angular_velocity));
}

/* These two serve for speeds and accelerations too. For a vector, scale or divide it. */
static inline double tx_metres_to_pixels(double metres, double pixels_per_metre)
{
    return metres * pixels_per_metre;
}

/* Undefined if pixels_per_metre is 0. */
TX_API bool tx_pixels_to_metres(double pixels, double pixels_per_metre, double *metres);

#ifdef __cplusplus
}
#endif

#endif
