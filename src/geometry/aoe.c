#include "trigex/aoe.h"

#include "geometry/internal.h"

static bool at_most(double distance, double limit)
{
    return distance <= limit + TX_TOLERANCE;
}

bool tx_circle_contains(tx_circle circle, tx_vec2 point)
{
    return at_most(safe_length(tx_vec2_sub(point, circle.centre)), circle.radius);
}

bool tx_donut_contains(tx_donut donut, tx_vec2 point)
{
    double distance = safe_length(tx_vec2_sub(point, donut.centre));
    return at_most(donut.inner_radius, distance) && at_most(distance, donut.outer_radius);
}

bool tx_cone_contains(tx_cone cone, tx_vec2 point)
{
    tx_vec2 offset = tx_vec2_sub(point, cone.source);
    double distance = safe_length(offset);
    if (!at_most(distance, cone.radius))
        return false;
    if (at_most(distance, 0))
        return true;

    /* Compared as arcs through the point, so the tolerance is a length here too. */
    double turn = atan2(tx_ray_height(offset, cone.facing), tx_ray_distance(offset, cone.facing));
    return at_most(turn * distance, cone.spread / 2 * distance);
}

bool tx_rect_contains(tx_rect rect, tx_vec2 point)
{
    tx_vec2 offset = tx_vec2_sub(point, rect.source);
    double ahead = tx_ray_distance(offset, rect.facing);
    return at_most(0, ahead) && at_most(ahead, rect.length) &&
           at_most(tx_ray_height(offset, rect.facing), rect.half_width);
}

bool tx_circle_time_to_reach(tx_circle circle, tx_vec2 start, tx_vec2 velocity, double *seconds)
{
    if (tx_circle_contains(circle, start))
        return deliver_number(0, seconds);

    tx_vec2 course;
    if (!tx_vec2_normalize(velocity, &course))
        return false;
    tx_vec2 to_centre = tx_vec2_sub(circle.centre, start);
    double ahead = tx_ray_distance(to_centre, course);
    double aside = tx_ray_height(to_centre, course);
    if (ahead < 0 || !at_most(aside, circle.radius))
        return false;

    double half_chord = sqrt(fmax(0, (circle.radius - aside) * (circle.radius + aside)));
    return deliver_number((ahead - half_chord) / safe_length(velocity), seconds);
}

bool tx_circle_sweep(tx_circle circle, tx_vec2 from, tx_vec2 to, double *fraction)
{
    double reached;
    if (tx_circle_time_to_reach(circle, from, tx_vec2_sub(to, from), &reached) && reached <= 1)
        return deliver_number(reached, fraction);
    /* A move that ends on the edge can round to just over 1. */
    return tx_circle_contains(circle, to) && deliver_number(1, fraction);
}
