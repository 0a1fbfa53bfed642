#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *libc_allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size > 0)
        return block ? realloc(block, new_size) : malloc(new_size);
    free(block);
    return NULL;
}

tx_allocator tx_libc_allocator(void)
{
    return (tx_allocator){libc_allocate, NULL};
}

void *tx_alloc(const tx_allocator *allocator, size_t size)
{
    return allocator->allocate(allocator->user, NULL, 0, size);
}

void *tx_alloc_zeroed(const tx_allocator *allocator, size_t size)
{
    void *block = tx_alloc(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void tx_free(const tx_allocator *allocator, void *block, size_t size)
{
    if (block)
        allocator->allocate(allocator->user, block, size, 0);
}

bool tx_reserve(const tx_allocator *allocator, void *items, size_t *capacity, size_t needed,
                size_t item_size)
{
    void *array;
    memcpy(&array, items, sizeof array);
    if (array && needed <= *capacity)
        return true;
    if (needed > SIZE_MAX / 4 / item_size)
        return false;
    size_t wanted = tx_larger(needed, *capacity < 4 ? 4 : *capacity * 2);
    array = allocator->allocate(allocator->user, array, *capacity * item_size, wanted * item_size);
    if (!array)
        return false;
    memcpy(items, &array, sizeof array);
    *capacity = wanted;
    return true;
}
