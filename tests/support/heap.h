/* An allocator for the library that keeps accounts, and fails when told to. One thread at a time.
 */
#ifndef TRIGEX_TESTS_HEAP_H
#define TRIGEX_TESTS_HEAP_H

#include "trigex/trigex.h"

typedef struct heap {
    size_t cap;         /* the most bytes in use at once; 0 for no cap */
    size_t fail_at;     /* the request to refuse, counting from 1; 0 for none */
    bool keeps_failing; /* refuse those after it too */

    size_t requests, refusals;
    size_t in_use, peak;
    size_t misuses; /* calls with a wrong old_size, or for no block and no bytes */
} heap;

/* A tx_allocate_fn whose user is a heap. A block that grows always moves, and both new and freed
 * bytes are scribbled on, so that reading either shows. */
void *heap_allocate(void *user, void *block, size_t old_size, size_t new_size);

/* services may be NULL. */
tx_engine *heap_engine(heap *memory, const tx_services *services);

#endif
