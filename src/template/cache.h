/* What a VM keeps of the formulas and regexes that it had to compile at run time. Both caches have
 * a fixed number of entries, and the formulas a largest size. */
#ifndef TX_TEMPLATE_CACHE_H
#define TX_TEMPLATE_CACHE_H

#include "formula/formula.h"

enum { TX_FORMULA_SETS = 128, TX_FORMULA_WAYS = 2, TX_CACHED_REGEXES = 16 };

typedef struct tx_cached_formula tx_cached_formula;

typedef struct tx_formula_cache {
    tx_cached_formula *entries[TX_FORMULA_SETS][TX_FORMULA_WAYS]; /* the latest used first */
} tx_formula_cache;

/* NULL if there is none. It lasts until the next is added. */
const tx_formula *tx_find_formula(tx_formula_cache *cache, tx_str key);

/* Keeps a copy, unless it is too large. False when out of memory. */
bool tx_keep_formula(tx_formula_cache *cache, const tx_allocator *allocator, tx_str key,
                     const tx_formula *formula);
void tx_free_formulas(tx_formula_cache *cache, const tx_allocator *allocator);

typedef struct tx_regex_cache {
    struct tx_cached_regex {
        char *pattern;
        size_t length;
        void *regex;
    } entries[TX_CACHED_REGEXES];
    size_t next; /* to be replaced */
} tx_regex_cache;

/* Finds or compiles it. It lasts until the next call. */
void *tx_cached_regex(tx_regex_cache *cache, const tx_engine *engine, tx_str pattern,
                      tx_error *error);
void tx_free_regexes(tx_regex_cache *cache, const tx_engine *engine);

#endif
