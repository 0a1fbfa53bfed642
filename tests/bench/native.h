/* The game's functions as a host would write them for an evaluator that lacks them. They skip
 * trigex's tolerances and exact ties, which only makes them quicker. */
#ifndef TRIGEX_BENCH_NATIVE_H
#define TRIGEX_BENCH_NATIVE_H

#include <math.h>

static inline double native_round(double a)
{
    return floor(a + 0.5);
}

static inline double native_mod(double a, double b)
{
    return a - b * floor(a / b);
}

static inline double native_roundir(double heading, double sectors)
{
    return native_mod(native_round((heading * (0.5 / M_PI) + 0.5) * sectors), sectors);
}

static inline double native_roundvec(double dx, double dy, double sectors)
{
    return native_roundir(atan2(dx, dy), sectors);
}

static inline double native_relangle(double from, double to)
{
    double turn = to - from;
    return turn - 2 * M_PI * native_round(turn * (0.5 / M_PI));
}

static inline double native_inray(double x0, double y0, double heading, double half_width, double x,
                                  double y)
{
    double dx = x - x0, dy = y - y0, sine = sin(heading), cosine = cos(heading);
    int within_width = fabs(dx * cosine - dy * sine) <= half_width;
    int ahead = dx * sine + dy * cosine >= 0;
    return within_width & ahead;
}

#endif
