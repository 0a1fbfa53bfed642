#include "trigex/body.h"

#include "trigex/motion.h"

bool tx_body_make(tx_transform transform, double mass, double inertia, tx_body *out)
{
    tx_body body = {
        .transform = transform, .inverse_mass = 1 / mass, .inverse_inertia = 1 / inertia};
    if (mass < 0 || inertia < 0 || !isfinite(body.inverse_mass) || !isfinite(body.inverse_inertia))
        return false;
    *out = body;
    return true;
}

static double moment(const tx_body *body, tx_vec2 push, tx_vec2 world_point)
{
    return tx_vec2_cross(tx_vec2_sub(world_point, body->transform.position), push);
}

void tx_body_apply_force(tx_body *body, tx_vec2 force, tx_vec2 world_point)
{
    body->force = tx_vec2_add(body->force, force);
    body->torque += moment(body, force, world_point);
}

void tx_body_apply_force_at_local(tx_body *body, tx_vec2 force, tx_vec2 local_point)
{
    tx_body_apply_force(body, force, tx_transform_point(body->transform, local_point));
}

void tx_body_apply_local_force(tx_body *body, tx_vec2 local_force, tx_vec2 local_point)
{
    tx_vec2 force = tx_rotation_apply(body->transform.rotation, local_force);
    tx_body_apply_force_at_local(body, force, local_point);
}

void tx_body_apply_impulse(tx_body *body, tx_vec2 impulse, tx_vec2 world_point)
{
    body->velocity = tx_vec2_add_scaled(body->velocity, impulse, body->inverse_mass);
    body->angular_velocity += moment(body, impulse, world_point) * body->inverse_inertia;
}

void tx_body_apply_impulse_at_local(tx_body *body, tx_vec2 impulse, tx_vec2 local_point)
{
    tx_body_apply_impulse(body, impulse, tx_transform_point(body->transform, local_point));
}

void tx_body_apply_local_impulse(tx_body *body, tx_vec2 local_impulse, tx_vec2 local_point)
{
    tx_vec2 impulse = tx_rotation_apply(body->transform.rotation, local_impulse);
    tx_body_apply_impulse_at_local(body, impulse, local_point);
}

bool tx_body_step(tx_body *body, tx_vec2 gravity, double max_speed, double seconds)
{
    tx_motion motion = {body->transform.position, body->velocity};
    tx_vec2 acceleration = tx_vec2_scale(body->force, body->inverse_mass);
    if (body->inverse_mass == 0)
        gravity = TX_VEC2_ZERO;

    double spin = body->angular_velocity + body->torque * body->inverse_inertia * seconds;
    tx_rotation rotation =
        tx_rotation_compose(tx_rotation_from_angle(spin * seconds), body->transform.rotation);
    if (!tx_motion_step(motion, acceleration, gravity, max_speed, seconds, &motion) ||
        !tx_rotation_renormalize(rotation, &rotation))
        return false;

    body->transform.position = motion.position;
    body->transform.rotation = rotation;
    body->velocity = motion.velocity;
    body->angular_velocity = spin;
    body->force = TX_VEC2_ZERO;
    body->torque = 0;
    return true;
}

tx_vec2 tx_body_velocity_at(const tx_body *body, tx_vec2 world_point)
{
    return tx_point_velocity(world_point, body->transform.position, body->velocity,
                             body->angular_velocity);
}

tx_vec2 tx_body_velocity_at_local(const tx_body *body, tx_vec2 local_point)
{
    return tx_body_velocity_at(body, tx_transform_point(body->transform, local_point));
}

tx_relative_motion tx_body_relative_motion(const tx_body *body, const tx_body *observer)
{
    return (tx_relative_motion){
        .position = tx_vec2_sub(body->transform.position, observer->transform.position),
        .velocity = tx_vec2_sub(body->velocity, observer->velocity),
        .angular_velocity = body->angular_velocity - observer->angular_velocity,
    };
}
