/* The host's allocator, and arrays that grow through it. */
#ifndef TX_BASE_MEMORY_H
#define TX_BASE_MEMORY_H

#include "trigex/trigex.h"

#define TX_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __GNUC__
#define TX_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TX_COLD __attribute__((cold, noinline))
#define TX_NOINLINE __attribute__((noinline))
#define TX_INLINE inline __attribute__((always_inline))
#define TX_FLATTEN __attribute__((flatten))
#else
#define TX_LIKELY(condition) (condition)
#define TX_COLD
#define TX_NOINLINE
#define TX_INLINE inline
#define TX_FLATTEN
#endif

static inline size_t tx_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t tx_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

typedef struct tx_allocator {
    tx_allocate_fn *allocate;
    void *user;
} tx_allocator;

tx_allocator tx_libc_allocator(void);

/* size must not be 0. Each returns NULL on failure. */
void *tx_alloc(const tx_allocator *allocator, size_t size);
void *tx_alloc_zeroed(const tx_allocator *allocator, size_t size);
void tx_free(const tx_allocator *allocator, void *block, size_t size);

/* Grows an array whose pointer, of any type, is stored at `items`. Call it through TX_RESERVE() or
 * TX_PUSH() of arena.h. */
bool tx_reserve(const tx_allocator *allocator, void *items, size_t *capacity, size_t needed,
                size_t item_size);

#endif
