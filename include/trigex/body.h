/* A rigid body whose centre of mass is its local origin. Time is in seconds, and lengths and
 * masses are in any one unit each. Angular velocity (radians per second) and torque are positive
 * from +x toward +y.
 *
 * "World" is the frame that the body's transform leads to: its parent's, in a transform tree.
 * Forces, impulses and velocities are world vectors unless a name says otherwise. */
#ifndef TRIGEX_BODY_H
#define TRIGEX_BODY_H

#include "transform.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_body {
    tx_transform transform;
    tx_vec2 velocity;
    double angular_velocity;
    double inverse_mass;    /* 0: no force, impulse or gravity changes the velocity */
    double inverse_inertia; /* 0: none changes the spin */
    tx_vec2 force;          /* gathered for the next step */
    double torque;
} tx_body;

typedef struct tx_relative_motion {
    tx_vec2 position, velocity;
    double angular_velocity;
} tx_relative_motion;

/* A body at rest. mass and inertia may be INFINITY; undefined unless both are positive. */
TX_API bool tx_body_make(tx_transform transform, double mass, double inertia, tx_body *out);

/* A force acts throughout the next step. */
TX_API void tx_body_apply_force(tx_body *body, tx_vec2 force, tx_vec2 world_point);
TX_API void tx_body_apply_force_at_local(tx_body *body, tx_vec2 force, tx_vec2 local_point);

/* A force that turns with the body, like a thruster's. The body's scale does not change it. */
TX_API void tx_body_apply_local_force(tx_body *body, tx_vec2 local_force, tx_vec2 local_point);

/* An impulse changes the velocities at once. */
TX_API void tx_body_apply_impulse(tx_body *body, tx_vec2 impulse, tx_vec2 world_point);
TX_API void tx_body_apply_impulse_at_local(tx_body *body, tx_vec2 impulse, tx_vec2 local_point);
TX_API void tx_body_apply_local_impulse(tx_body *body, tx_vec2 local_impulse, tx_vec2 local_point);

/* Moves as tx_motion_step does, turns likewise, and clears the force and torque. False, with the
 * body unchanged, if max_speed is negative or the result is not finite. */
TX_API bool tx_body_step(tx_body *body, tx_vec2 gravity, double max_speed, double seconds);

TX_API tx_vec2 tx_body_velocity_at(const tx_body *body, tx_vec2 world_point);
TX_API tx_vec2 tx_body_velocity_at_local(const tx_body *body, tx_vec2 local_point);

/* The body's position and velocities less the observer's, along the world's axes. */
TX_API tx_relative_motion tx_body_relative_motion(const tx_body *body, const tx_body *observer);

#ifdef __cplusplus
}
#endif

#endif
