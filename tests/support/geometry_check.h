/* Assertions on vectors and transforms. */
#ifndef TRIGEX_TESTS_GEOMETRY_CHECK_H
#define TRIGEX_TESTS_GEOMETRY_CHECK_H

#include "support/check.h"
#include "trigex/geometry.h"

/* Room for rounding in a few steps on numbers the size of an arena. */
#define ROUNDING 1e-10

#define assert_vec2_near(actual, expected) \
    check_vec2(actual, expected, ROUNDING, __FILE__, __LINE__)
#define assert_vec2_exact(actual, expected) check_vec2(actual, expected, 0, __FILE__, __LINE__)
#define assert_transform_near(actual, expected) \
    check_transform(actual, expected, __FILE__, __LINE__)

static inline tx_vec2 vec(double x, double y)
{
    return tx_vec2_make(x, y);
}

static inline void check_vec2(tx_vec2 actual, tx_vec2 expected, double tolerance, const char *file,
                              int line)
{
    check_near(actual.x, expected.x, tolerance, file, line);
    check_near(actual.y, expected.y, tolerance, file, line);
}

static inline void check_transform(tx_transform actual, tx_transform expected, const char *file,
                                   int line)
{
    check_vec2(actual.position, expected.position, ROUNDING, file, line);
    check_near(actual.rotation.sine, expected.rotation.sine, ROUNDING, file, line);
    check_near(actual.rotation.cosine, expected.rotation.cosine, ROUNDING, file, line);
    check_near(actual.scale, expected.scale, ROUNDING, file, line);
}

#endif
