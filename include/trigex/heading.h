/* The game's angles. x is east and y is south. A heading is in radians and grows
 * counterclockwise on the map: south 0, east π/2, north ±π, west -π/2. Any multiple of 2π may be
 * added to an argument.
 *
 * These functions give the answers that existing triggers expect. Exact ties depend on the order
 * of their operations, so no formula here may be rearranged. */
#ifndef TRIGEX_HEADING_H
#define TRIGEX_HEADING_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TX_PI 3.14159265358979323846

/* What fmod gives, several times sooner: it has the sign of a, and is NaN if b is 0 or infinite.
 * Subtracting is exact whenever quotient × b is, which it is if b has no more bits than a float. */
static inline double tx_remainder(double a, double b)
{
    double quotient = trunc(a / b);
    double most = (double)(float)b == b ? 268435456.0 : 2.0;
    return fabs(quotient) <= most ? a - quotient * b : fmod(a, b);
}

/* A vectorised loop can name a remainder of its own, which makes no call. */
#ifndef TX_REMAINDER
#define TX_REMAINDER tx_remainder
#endif

/* (a % b + b) % b: it has the sign of b, and is NaN if b is 0 or infinite. */
static inline double tx_modulo(double a, double b)
{
    double sum = TX_REMAINDER(a, b) + b;
    double rest = sum - (fabs(sum) >= fabs(b) ? b : 0.0);
    return rest == b ? 0.0 : rest; /* the sum can round up to 2b */
}

/* The same heading in [-π, π). */
static inline double tx_heading_wrap(double heading)
{
    return tx_modulo(heading + TX_PI, 2 * TX_PI) - TX_PI;
}

/* The shorter turn between two headings, in [-π, π). Positive is to the left. */
static inline double tx_heading_relative(double from, double to)
{
    return tx_heading_wrap(to - from);
}

/* From and to the angles of the other headers. Both results lie in [-π, π). */
TX_API double tx_heading_from_angle(double angle);
TX_API double tx_heading_to_angle(double heading);

/* In [-π, π]; due north is π and (0, 0) gives 0. Adding 0.0 clears a negative zero, which would
 * otherwise turn either answer into another. */
static inline double tx_heading_of(tx_vec2 v)
{
    return atan2(v.x + 0.0, v.y + 0.0);
}

/* The heading at which one point sees another; 0 if they are equal. */
static inline double tx_heading_toward(tx_vec2 from, tx_vec2 to)
{
    return tx_heading_of(tx_vec2_sub(to, from));
}

/* The unit vector of a heading: what the other functions call a facing. */
static inline tx_vec2 tx_heading_vector(double heading)
{
    return tx_vec2_make(sin(heading), cos(heading));
}

/* Whether heading lies on the counterclockwise arc between from and to, ends included. */
TX_API bool tx_heading_is_between(double heading, double from, double to);

/* A ray starts at the origin of offset and runs along facing, a unit vector. */

/* How far ahead offset is; negative behind. */
static inline double tx_ray_distance(tx_vec2 offset, tx_vec2 facing)
{
    return tx_vec2_dot(offset, facing);
}

/* How far to either side offset is. */
static inline double tx_ray_height(tx_vec2 offset, tx_vec2 facing)
{
    return fabs(tx_vec2_cross(offset, facing));
}

/* There is no far end and no tolerance; tx_rect_contains has both. */
static inline bool tx_ray_contains(tx_vec2 offset, tx_vec2 facing, double half_width)
{
    bool within_width = tx_ray_height(offset, facing) <= half_width;
    bool ahead = tx_ray_distance(offset, facing) >= 0;
    return within_width & ahead;
}

/* The circle is cut into abs(n) sectors, numbered counterclockwise from 0. Sector 0 is centred
 * on north if n is positive, and begins at north if n is negative. An n of 0 gives NaN from the
 * two inline functions. */

/* The sector number before rounding, in [-0.5, abs(n) - 0.5). */
static inline double tx_heading_sector(double heading, double n)
{
    double sector = (heading / TX_PI + 1) / 2 * fabs(n) - (n < 0 ? 0.5 : 0.0);
    return tx_modulo(sector + 0.5, fabs(n)) - 0.5;
}

/* The heading of a sector's centre, in [-π, π). The sector may be a fraction. */
static inline double tx_sector_heading(double sector, double n)
{
    return -TX_PI + 2 * TX_PI * tx_modulo((sector + (n < 0 ? 0.5 : 0.0)) / fabs(n), 1);
}

/* The sector number rounded to that many decimal digits, ties to even; not rounded if digits is
 * negative. Undefined if n is 0 or digits is above 15. */
TX_API bool tx_heading_round(double heading, double n, int digits, double *sector);

typedef enum tx_turn { TX_TURN_SHORTEST, TX_TURN_COUNTERCLOCKWISE, TX_TURN_CLOCKWISE } tx_turn;

/* The heading a fraction t of the way from a to b, in [-π, π). t is not clamped. */
TX_API double tx_heading_lerp(double a, double b, double t, tx_turn turn);

/* The same for sector numbers. The result lies in [0, n), or in [-0.5, abs(n) - 0.5) if n is
 * negative. Undefined if n is 0. */
TX_API bool tx_sector_lerp(double a, double b, double n, double t, tx_turn turn, double *sector);

#ifdef __cplusplus
}
#endif

#endif
