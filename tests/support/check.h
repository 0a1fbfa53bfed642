/* cmocka, with the headers it needs first, and a comparison of doubles. */
#ifndef TRIGEX_TESTS_CHECK_H
#define TRIGEX_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Fails unless actual is within tolerance of expected. A NaN always fails. cmocka's own
 * assert_float_equal narrows to float. */
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *file,
                              int line)
{
    if (actual == expected || fabs(actual - expected) <= tolerance)
        return;
    print_error("got %.17g, expected %.17g within %g\n", actual, expected, tolerance);
    _fail(file, line);
}

#endif
