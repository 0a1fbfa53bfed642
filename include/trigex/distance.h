/* Distances between two points of any number of dimensions, each an array of that many
 * coordinates. With no dimensions the distance is 0. */
#ifndef TRIGEX_DISTANCE_H
#define TRIGEX_DISTANCE_H

#include <stddef.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In a straight line. */
TX_API double tx_distance_euclidean(const double *a, const double *b, size_t dimensions);

/* The sum of the distances along the axes. */
TX_API double tx_distance_manhattan(const double *a, const double *b, size_t dimensions);

/* The largest distance along one axis. */
TX_API double tx_distance_chebyshev(const double *a, const double *b, size_t dimensions);

#ifdef __cplusplus
}
#endif

#endif
