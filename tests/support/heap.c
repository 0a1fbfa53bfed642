#include "support/heap.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

/* The largest blocks are mostly room to grow into, and touching it all would be slow. */
static void scribble(header *block)
{
    enum { MOST = 1 << 16 };
    void *(*volatile fill)(void *, int, size_t) = memset; /* or it is dropped before a free */
    fill(block + 1, 0xA5, block->size < MOST ? block->size : MOST);
}

static bool refuses(heap *memory, size_t old_size, size_t new_size)
{
    memory->requests++;
    bool is_due = memory->keeps_failing ? memory->requests >= memory->fail_at
                                        : memory->requests == memory->fail_at;
    return (memory->fail_at > 0 && is_due) ||
           (memory->cap > 0 && memory->in_use - old_size + new_size > memory->cap);
}

void *heap_allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    heap *memory = user;
    header *old = block ? (header *)block - 1 : NULL, *fresh = NULL;
    size_t true_size = old ? old->size : 0;
    memory->misuses += old_size != true_size || (!old && new_size == 0);

    if (new_size > 0) {
        fresh = refuses(memory, true_size, new_size) ? NULL : malloc(sizeof *fresh + new_size);
        if (!fresh) {
            memory->refusals++;
            return NULL;
        }
        fresh->size = new_size;
        scribble(fresh);
        if (old)
            memcpy(fresh + 1, block, true_size < new_size ? true_size : new_size);
    }
    if (old)
        scribble(old);
    free(old);
    memory->in_use += new_size - true_size;
    memory->peak = memory->in_use > memory->peak ? memory->in_use : memory->peak;
    return fresh ? fresh + 1 : NULL;
}

tx_engine *heap_engine(heap *memory, const tx_services *services)
{
    return tx_engine_new(&(tx_config){sizeof(tx_config), heap_allocate, memory, services});
}
