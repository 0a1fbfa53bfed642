#include "base/arena.h"

enum { SMALLEST_BLOCK = 256, LARGEST_STEP = 4 << 20, MOST_KEPT = 1 << 20 };

struct tx_arena_block {
    tx_arena_block *older;
    size_t size; /* of the whole block */
    double memory[];
};

static void use(tx_arena *arena, char *memory, size_t size)
{
    arena->next = memory;
    arena->end = memory ? memory + (size & ~(size_t)7) : NULL;
}

void tx_arena_init(tx_arena *arena, const tx_allocator *allocator, void *buffer, size_t size)
{
    *arena = (tx_arena){.allocator = *allocator, .buffer = buffer, .buffer_size = size};
    use(arena, buffer, size);
}

void tx_arena_free(tx_arena *arena)
{
    while (arena->blocks) {
        tx_arena_block *block = arena->blocks;
        arena->blocks = block->older;
        tx_free(&arena->allocator, block, block->size);
    }
    use(arena, arena->buffer, arena->buffer_size);
}

size_t tx_arena_size(const tx_arena *arena)
{
    size_t size = 0;
    for (const tx_arena_block *block = arena->blocks; block; block = block->older)
        size += block->size;
    return size;
}

static bool add_block(tx_arena *arena, size_t room)
{
    tx_arena_block *block = tx_alloc(&arena->allocator, sizeof *block + room);
    if (!block)
        return false;
    block->older = arena->blocks;
    block->size = sizeof *block + room;
    arena->blocks = block;
    use(arena, (char *)block->memory, room);
    return true;
}

void tx_arena_reset(tx_arena *arena)
{
    tx_arena_block *newest = arena->blocks;
    arena->is_full = false;
    if (!newest) {
        use(arena, arena->buffer, arena->buffer_size);
    } else if (!newest->older && newest->size <= MOST_KEPT) {
        use(arena, (char *)newest->memory, newest->size - sizeof *newest);
    } else {
        size_t size = tx_arena_size(arena) + arena->buffer_size;
        tx_arena_free(arena);
        /* One block that would have held it all. If there is none to be had, the next use asks. */
        if (size <= MOST_KEPT - sizeof *newest)
            add_block(arena, size);
    }
}

void *tx_arena_alloc_block(tx_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4)
        return NULL;
    size_t step = 2 * (arena->blocks ? arena->blocks->size : arena->buffer_size);
    step = step < SMALLEST_BLOCK ? SMALLEST_BLOCK : step > LARGEST_STEP ? LARGEST_STEP : step;
    size = tx_arena_align(size);
    if (arena->limit > 0 && tx_arena_size(arena) + size > arena->limit) {
        arena->is_full = true;
        return NULL;
    }
    if (!add_block(arena, size < step / 2 ? step : size + step / 2))
        return NULL;
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *tx_arena_zeroed(tx_arena *arena, size_t count, size_t item_size)
{
    void *memory = tx_arena_array(arena, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *tx_arena_copy(tx_arena *arena, const void *from, size_t size)
{
    void *memory = tx_arena_alloc(arena, size);
    return memory && size > 0 ? memcpy(memory, from, size) : memory;
}

char *tx_arena_string(tx_arena *arena, tx_str text)
{
    char *copy = tx_arena_alloc(arena, text.length + 1);
    if (!copy)
        return NULL;
    copy[text.length] = '\0';
    return memcpy(copy, text.data, text.length);
}

void *tx_arena_resize(tx_arena *arena, void *memory, size_t old_size, size_t new_size)
{
    char *start = memory;
    bool is_latest = start && start + tx_arena_align(old_size) == arena->next;
    if (is_latest && new_size < (size_t)(arena->end - start)) {
        arena->next = start + tx_arena_align(new_size);
        return memory;
    }
    if (start && new_size <= old_size)
        return memory;
    void *moved = tx_arena_alloc(arena, new_size);
    return moved && start ? memcpy(moved, memory, old_size) : moved;
}

static void *allocate_in_arena(void *arena, void *block, size_t old_size, size_t new_size)
{
    return new_size == 0 ? NULL : tx_arena_resize(arena, block, old_size, new_size);
}

tx_allocator tx_arena_allocator(tx_arena *arena)
{
    return (tx_allocator){allocate_in_arena, arena};
}

bool tx_arena_reserve(tx_arena *arena, void *items, size_t *capacity, size_t needed,
                      size_t item_size)
{
    return tx_reserve(&(tx_allocator){allocate_in_arena, arena}, items, capacity, needed,
                      item_size);
}
