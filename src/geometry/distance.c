#include "trigex/distance.h"

#include <math.h>

double tx_distance_euclidean(const double *a, const double *b, size_t dimensions)
{
    double sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

double tx_distance_manhattan(const double *a, const double *b, size_t dimensions)
{
    double sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += fabs(a[i] - b[i]);
    return sum;
}

double tx_distance_chebyshev(const double *a, const double *b, size_t dimensions)
{
    double largest = 0;
    for (size_t i = 0; i < dimensions; i++) {
        double gap = fabs(a[i] - b[i]);
        if (gap > largest || isnan(gap)) /* fmax would hide a NaN */
            largest = gap;
    }
    return largest;
}
