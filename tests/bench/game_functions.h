/* What a host would write in C for an evaluator that lacks the game's functions. The formulas that
 * compiled_c.c compiles include this too. */
#ifndef TRIGEX_BENCH_GAME_FUNCTIONS_H
#define TRIGEX_BENCH_GAME_FUNCTIONS_H

#include <math.h>

static inline double modulo(double a, double b)
{
    return a - b * floor(a / b);
}

static inline double roundir(double heading, double sectors)
{
    double count = fabs(sectors);
    return modulo(floor((heading * (0.5 / M_PI) + 0.5) * count + (sectors < 0 ? 0 : 0.5)), count);
}

static inline double roundvec(double dx, double dy, double sectors)
{
    return roundir(atan2(dx, dy), sectors);
}

static inline double dir2rad(double sector, double sectors)
{
    return 2 * M_PI * modulo((sector + (sectors < 0 ? 0.5 : 0)) / fabs(sectors), 1) - M_PI;
}

static inline double relangle(double from, double to)
{
    double turn = to - from;
    return turn - 2 * M_PI * floor(turn * (0.5 / M_PI) + 0.5);
}

static inline double inray(double dx, double dy, double heading, double half_width)
{
    double sine = sin(heading), cosine = cos(heading);
    return (fabs(dx * cosine - dy * sine) <= half_width) & (dx * sine + dy * cosine >= 0);
}

#endif
