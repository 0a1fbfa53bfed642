/* Shorthand for the tables of this folder. */
#ifndef TX_BUILTINS_MATH_ROWS_H
#define TX_BUILTINS_MATH_ROWS_H

#include "builtins/function.h"

/* Defines a callee that is one expression of its arguments, a[0] on, and perhaps their count n. */
#define TX_CALLEE(type, name, value) \
    static type name(const double *a, size_t n) \
    { \
        (void)n; \
        return value; \
    }
#define TX_NUMBER_FUNCTION(name, value) TX_CALLEE(double, name, value)
#define TX_VECTOR_FUNCTION(name, value) TX_CALLEE(tx_vec2, name, value)

/* The vector that starts at an argument. */
static inline tx_vec2 tx_vec2_at(const double *args)
{
    return tx_vec2_make(args[0], args[1]);
}

/* A count of digits is cut toward zero; far outside 0 to 15 the exact count does not matter. */
static inline int tx_digit_count(double digits)
{
    return (int)fmax(-100, fmin(digits, 100));
}

#endif
