/* Memory that is handed out in order and given back all at once. */
#ifndef TX_BASE_ARENA_H
#define TX_BASE_ARENA_H

#include "base/memory.h"
#include "base/str.h"

typedef struct tx_arena_block tx_arena_block;

typedef struct tx_arena {
    char *next, *end;
    tx_arena_block *blocks; /* newest first */
    tx_allocator allocator;
    char *buffer; /* the owner's own memory, used before any block */
    size_t buffer_size;
    size_t limit; /* on the bytes of all blocks, or 0 for none */
    bool is_full; /* an allocation has failed for that limit since the last reset */
} tx_arena;

/* buffer may be NULL, and must otherwise be aligned for a double. */
void tx_arena_init(tx_arena *arena, const tx_allocator *allocator, void *buffer, size_t size);
void tx_arena_free(tx_arena *arena);

/* Takes everything back, but keeps a moderate amount, so that the same work does not allocate the
 * next time. */
void tx_arena_reset(tx_arena *arena);

/* The bytes held from the allocator. */
size_t tx_arena_size(const tx_arena *arena);

void *tx_arena_alloc_block(tx_arena *arena, size_t size);

static inline size_t tx_arena_align(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

/* Returns uninitialised memory, or NULL on failure. */
static inline void *tx_arena_alloc(tx_arena *arena, size_t size)
{
    if (size >= (size_t)(arena->end - arena->next))
        return tx_arena_alloc_block(arena, size);
    void *memory = arena->next;
    arena->next += tx_arena_align(size);
    return memory;
}

static inline void *tx_arena_array(tx_arena *arena, size_t count, size_t item_size)
{
    return count > SIZE_MAX / 4 / item_size ? NULL : tx_arena_alloc(arena, count * item_size);
}

void *tx_arena_zeroed(tx_arena *arena, size_t count, size_t item_size);
void *tx_arena_copy(tx_arena *arena, const void *from, size_t size);

/* Copies the text and ends it with a NUL. */
char *tx_arena_string(tx_arena *arena, tx_str text);

/* Grows or shrinks an allocation: in place if it is the latest, otherwise by copying. */
void *tx_arena_resize(tx_arena *arena, void *memory, size_t old_size, size_t new_size);

/* An allocator that takes from the arena, and gives nothing back. */
tx_allocator tx_arena_allocator(tx_arena *arena);

/* As tx_reserve(), in an arena. */
bool tx_arena_reserve(tx_arena *arena, void *items, size_t *capacity, size_t needed,
                      size_t item_size);

/* ---- Arrays that grow ----
 *
 * `memory` points to an arena or to an allocator. `items`, `count` and `capacity` are the owner's
 * variables, which start as zero and are updated in place. Both macros give false when memory runs
 * out, and then leave the array as it was. */

/* Makes room for `needed` items. */
#define TX_RESERVE(memory, items, capacity, needed) \
    _Generic((memory), tx_arena * \
             : tx_arena_reserve, default \
             : tx_reserve)(memory, &(items), &(capacity), needed, \
                           sizeof *(items)) /* NOLINT(*sizeof-expression) */

/* Appends the last argument, which is evaluated after the array has moved. */
#define TX_PUSH(memory, items, count, capacity, ...) \
    (TX_RESERVE(memory, items, capacity, (size_t)(count) + 1) && \
     ((items)[count] = (__VA_ARGS__), ++(count)))

#endif
