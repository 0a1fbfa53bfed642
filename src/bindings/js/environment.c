/* The parts of the C library that wasi-libc does wrongly or slowly for this module. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Expat asks for its debugging switches, and wasi-libc would exit on finding no environment. */
char *getenv(const char *name)
{
    (void)name;
    return NULL;
}

#ifdef __wasm__
#include <wasm_simd128.h>

enum { WASM_PAGE = 1 << 16, VECTOR = sizeof(v128_t), LONGEST_SHORT_COPY = 512 };

/* Growing the memory empties JavaScript's views of it, so library.ts then makes new ones. */
__attribute__((import_module("host"), import_name("renewViews"))) void renew_views(void);

static bool grow_memory(size_t pages)
{
    if (__builtin_wasm_memory_grow(0, pages) == SIZE_MAX)
        return false;
    renew_views();
    return true;
}

/* Each growth sets V8's garbage collector going, so the memory at least doubles while it can. Pages
 * that are never written cost nothing. */
void *sbrk(intptr_t increment)
{
    static size_t used;
    size_t pages = __builtin_wasm_memory_size(0), start = used ? used : pages * WASM_PAGE;
    size_t needed = (size_t)(((uint64_t)start + (size_t)increment + WASM_PAGE - 1) / WASM_PAGE);
    if (increment < 0 ||
        (needed > pages && !grow_memory(needed > 2 * pages ? needed - pages : pages) &&
         !grow_memory(needed - pages)))
        return (void *)-1;
    used = start + (size_t)increment;
    return (void *)start;
}

/* Most copies are short. For those, the instruction memory.copy is slow, as it leaves WebAssembly,
 * so only this file is compiled to use it. */
void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    char *out = to;
    const char *in = from;
    if (size > LONGEST_SHORT_COPY)
        return __builtin_memcpy(to, from, size);
    if (size < VECTOR) {
        while (size--)
            *out++ = *in++;
        return to;
    }
    for (size_t at = 0; at < size - VECTOR; at += VECTOR)
        wasm_v128_store(out + at, wasm_v128_load(in + at));
    wasm_v128_store(out + size - VECTOR, wasm_v128_load(in + size - VECTOR));
    return to;
}

void *memchr(const void *block, int wanted, size_t size)
{
    const unsigned char *at = block;
    for (; size >= VECTOR; at += VECTOR, size -= VECTOR) {
        v128_t equal = wasm_i8x16_eq(wasm_v128_load(at), wasm_i8x16_splat((int8_t)wanted));
        if (wasm_v128_any_true(equal))
            return (void *)(at + __builtin_ctz((unsigned)wasm_i8x16_bitmask(equal)));
    }
    for (; size > 0; at++, size--)
        if (*at == (unsigned char)wanted)
            return (void *)at;
    return NULL;
}
#endif
