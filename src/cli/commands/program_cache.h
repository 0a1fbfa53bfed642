/* Compiled programs of one engine, by their source. When it is full, it starts afresh. */
#ifndef TRIGEX_CLI_PROGRAM_CACHE_H
#define TRIGEX_CLI_PROGRAM_CACHE_H

#include "trigex/trigex.h"

enum { CACHE_PROGRAMS = 4096, CACHE_BYTES = 16 * 1024 * 1024 };

/* All zero is empty. */
typedef struct program_cache {
    struct cached_program *entries;
    size_t count, bytes;
} program_cache;

/* The program belongs to the cache, and lasts until the next call. NULL if it does not compile. */
const tx_program *cache_compile(program_cache *cache, const tx_engine *engine, tx_mode mode,
                                const char *source, size_t length, tx_error *error);

void cache_clear(program_cache *cache);

#endif
