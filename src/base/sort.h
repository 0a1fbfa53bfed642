/* Sorting in place. The C library's qsort() may allocate behind the host's back. */
#ifndef TX_BASE_SORT_H
#define TX_BASE_SORT_H

#include <stddef.h>

typedef int tx_compare_fn(void *user, const void *a, const void *b);

/* It is not stable: where ties matter, the comparison must break them. */
void tx_sort(void *items, size_t count, size_t size, tx_compare_fn *compare, void *user);

#endif
