#include "trigex/motion.h"

#include "geometry/internal.h"

bool tx_motion_step(tx_motion motion, tx_vec2 acceleration, tx_vec2 gravity, double max_speed,
                    double seconds, tx_motion *out)
{
    tx_vec2 uncapped =
        tx_vec2_add_scaled(motion.velocity, tx_vec2_add(acceleration, gravity), seconds);
    tx_motion next;
    if (!tx_vec2_clamp_length(uncapped, max_speed, &next.velocity) ||
        !deliver_vec2(tx_vec2_add_scaled(motion.position, next.velocity, seconds), &next.position))
        return false;
    *out = next;
    return true;
}

bool tx_damp(tx_vec2 velocity, double keep, double seconds, tx_vec2 *out)
{
    return deliver_vec2(tx_vec2_scale(velocity, pow(keep, seconds)), out);
}

bool tx_knockback(tx_vec2 point, tx_vec2 source, double distance, tx_vec2 *out)
{
    tx_vec2 push;
    return tx_vec2_with_length(tx_vec2_sub(point, source), distance, &push) &&
           deliver_vec2(tx_vec2_add(point, push), out);
}

bool tx_jump_speed(double gravity, double height, double *speed)
{
    return deliver_number(sqrt(2 * gravity * height), speed);
}

bool tx_pixels_to_metres(double pixels, double pixels_per_metre, double *metres)
{
    return deliver_number(pixels / pixels_per_metre, metres);
}
