#include "trigex/transform.h"

#include "geometry/internal.h"

#define MATRIX_TOLERANCE 1e-6

bool tx_transform_inverse_direction(tx_transform t, tx_vec2 world, tx_vec2 *local)
{
    return tx_vec2_divide(tx_rotation_apply_inverse(t.rotation, world), t.scale, local);
}

bool tx_transform_inverse_point(tx_transform t, tx_vec2 world, tx_vec2 *local)
{
    return tx_transform_inverse_direction(t, tx_vec2_sub(world, t.position), local);
}

tx_transform tx_transform_compose(tx_transform parent, tx_transform child)
{
    return tx_transform_make(tx_transform_point(parent, child.position),
                             tx_rotation_compose(parent.rotation, child.rotation),
                             parent.scale * child.scale);
}

bool tx_transform_invert(tx_transform t, tx_transform *out)
{
    tx_transform inverse = {.rotation = tx_rotation_invert(t.rotation)};
    if (!deliver_number(1 / t.scale, &inverse.scale) ||
        !tx_transform_inverse_point(t, TX_VEC2_ZERO, &inverse.position))
        return false;
    *out = inverse;
    return true;
}

tx_mat3 tx_transform_to_mat3(tx_transform t)
{
    tx_vec2 x_axis = tx_transform_direction(t, TX_VEC2_UNIT_X);
    tx_vec2 y_axis = tx_transform_direction(t, TX_VEC2_UNIT_Y);
    return (tx_mat3){{
        {x_axis.x, y_axis.x, t.position.x},
        {x_axis.y, y_axis.y, t.position.y},
        {0, 0, 1},
    }};
}

static tx_vec2 column(const tx_mat3 *m, int index)
{
    return tx_vec2_make(m->entry[0][index], m->entry[1][index]);
}

static bool is_affine(const tx_mat3 *m)
{
    const double *last = m->entry[2];
    return fabs(last[0]) <= MATRIX_TOLERANCE && fabs(last[1]) <= MATRIX_TOLERANCE &&
           fabs(last[2] - 1) <= MATRIX_TOLERANCE;
}

bool tx_transform_from_mat3(tx_mat3 m, tx_transform *out)
{
    double scale = safe_length(column(&m, 0));
    tx_vec2 x_axis, y_axis, position;
    if (!is_affine(&m) || !isfinite(scale) || !tx_vec2_divide(column(&m, 0), scale, &x_axis) ||
        !tx_vec2_divide(column(&m, 1), scale, &y_axis) || !deliver_vec2(column(&m, 2), &position))
        return false;
    if (tx_vec2_distance(tx_vec2_perp(y_axis), x_axis) > MATRIX_TOLERANCE)
        return false;
    *out = tx_transform_make(position, tx_rotation_make(x_axis.y, x_axis.x), scale);
    return true;
}
