#include "trigex/mat2.h"

#include "geometry/internal.h"

/* Divides a column by a power of two, which is exact, to bring its length near 1. Returns the
 * exponent. Products of such columns neither overflow nor underflow. */
static int balance(tx_vec2 *column)
{
    int exponent = 0;
    frexp(fmax(fabs(column->x), fabs(column->y)), &exponent);
    *column = tx_vec2_make(ldexp(column->x, -exponent), ldexp(column->y, -exponent));
    return exponent;
}

bool tx_mat2_solve(tx_mat2 m, tx_vec2 target, tx_vec2 *out)
{
    if (!is_finite_vec2(m.x) || !is_finite_vec2(m.y))
        return false;
    int x_exponent = balance(&m.x);
    int y_exponent = balance(&m.y);
    double determinant = tx_mat2_determinant(m);
    if (fabs(determinant) <= TX_TOLERANCE * tx_vec2_length(m.x) * tx_vec2_length(m.y))
        return false;

    double x = tx_vec2_cross(target, m.y) / determinant;
    double y = tx_vec2_cross(m.x, target) / determinant;
    return deliver_vec2(tx_vec2_make(ldexp(x, -x_exponent), ldexp(y, -y_exponent)), out);
}

bool tx_mat2_invert(tx_mat2 m, tx_mat2 *out)
{
    tx_mat2 inverse;
    if (!tx_mat2_solve(m, TX_VEC2_UNIT_X, &inverse.x) ||
        !tx_mat2_solve(m, TX_VEC2_UNIT_Y, &inverse.y))
        return false;
    *out = inverse;
    return true;
}
