#include "cli/commands/program_cache.h"

#include <stdlib.h>
#include <string.h>

#include "cli/status.h"

enum { ENTRY_COUNT = 2 * CACHE_PROGRAMS };

typedef struct cached_program {
    tx_program *program; /* NULL in a free entry */
    tx_mode mode;
    char *source;
    size_t length;
} cached_program;

/* FNV-1a */
static size_t hash_of(const char *text, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash;
}

/* The entry that has this source, or the free one where it belongs. */
static cached_program *find(program_cache *cache, tx_mode mode, const char *source, size_t length)
{
    if (!cache->entries)
        cache->entries = must_have(calloc(ENTRY_COUNT, sizeof(cached_program)));
    for (size_t at = hash_of(source, length);; at++) {
        cached_program *entry = &cache->entries[at % ENTRY_COUNT];
        if (!entry->program || (entry->mode == mode && entry->length == length &&
                                memcmp(entry->source, source, length) == 0))
            return entry;
    }
}

const tx_program *cache_compile(program_cache *cache, const tx_engine *engine, tx_mode mode,
                                const char *source, size_t length, tx_error *error)
{
    const tx_program *known = find(cache, mode, source, length)->program;
    if (known)
        return known;
    tx_program *program = tx_compile(engine, mode, source, length, error);
    if (!program)
        return NULL;

    size_t bytes = length + tx_program_size(program);
    if (cache->count == CACHE_PROGRAMS || cache->bytes + bytes > CACHE_BYTES)
        cache_clear(cache);
    char *copy = memcpy(must_have(malloc(length + 1)), source, length);
    *find(cache, mode, source, length) = (cached_program){program, mode, copy, length};
    cache->count++;
    cache->bytes += bytes;
    return program;
}

void cache_clear(program_cache *cache)
{
    for (size_t i = 0; cache->count > 0 && i < ENTRY_COUNT; i++) {
        tx_program_free(cache->entries[i].program);
        free(cache->entries[i].source);
    }
    free(cache->entries);
    *cache = (program_cache){0};
}
