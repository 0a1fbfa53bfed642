/* The formulas and regexes that a VM had to compile at run time. */
#include "template/vm.h"

#include "builtins/call.h"

/* With every entry this large, the cache holds 4 MiB. */
enum { LARGEST_FORMULA = 16 << 10 };

struct tx_cached_formula {
    size_t size;
    tx_str key;
    tx_formula formula;
    double memory[]; /* the formula's, then the key's */
};

const tx_formula *tx_find_formula(tx_formula_cache *cache, tx_str key)
{
    tx_cached_formula **set = cache->entries[tx_hash(key) % TX_FORMULA_SETS];
    for (size_t way = 0; way < TX_FORMULA_WAYS; way++) {
        tx_cached_formula *entry = set[way];
        if (entry && tx_str_equal(entry->key, key)) {
            set[way] = set[0];
            set[0] = entry;
            return &entry->formula;
        }
    }
    return NULL;
}

static void free_formula(const tx_allocator *allocator, tx_cached_formula *entry)
{
    if (entry)
        tx_free(allocator, entry, entry->size);
}

bool tx_keep_formula(tx_formula_cache *cache, const tx_allocator *allocator, tx_str key,
                     const tx_formula *formula)
{
    size_t formula_size = tx_formula_size(formula);
    size_t size = sizeof(tx_cached_formula) + formula_size + key.length;
    if (size > LARGEST_FORMULA)
        return true;
    tx_cached_formula *entry = tx_alloc(allocator, size);
    if (!entry)
        return false;
    entry->size = size;
    entry->formula = tx_copy_formula(formula, entry->memory);
    entry->key =
        (tx_str){memcpy((char *)entry->memory + formula_size, key.data, key.length), key.length};

    tx_cached_formula **set = cache->entries[tx_hash(key) % TX_FORMULA_SETS];
    free_formula(allocator, set[TX_FORMULA_WAYS - 1]);
    for (size_t way = TX_FORMULA_WAYS - 1; way > 0; way--)
        set[way] = set[way - 1];
    set[0] = entry;
    return true;
}

void tx_free_formulas(tx_formula_cache *cache, const tx_allocator *allocator)
{
    for (size_t set = 0; set < TX_FORMULA_SETS; set++)
        for (size_t way = 0; way < TX_FORMULA_WAYS; way++)
            free_formula(allocator, cache->entries[set][way]);
}

static void free_regex(const tx_engine *engine, const struct tx_cached_regex *entry)
{
    if (entry->regex)
        engine->services.regex_free(engine->services.user, entry->regex);
    tx_free(&engine->allocator, entry->pattern, entry->length + 1);
}

void *tx_cached_regex(tx_regex_cache *cache, const tx_engine *engine, tx_str pattern,
                      tx_error *error)
{
    for (size_t i = 0; i < TX_CACHED_REGEXES; i++) {
        const struct tx_cached_regex *entry = &cache->entries[i];
        if (entry->regex && tx_str_equal((tx_str){entry->pattern, entry->length}, pattern))
            return entry->regex;
    }
    struct tx_cached_regex added = {tx_alloc(&engine->allocator, pattern.length + 1),
                                    pattern.length, NULL};
    if (!added.pattern)
        return tx_fail_memory(error), NULL;
    memcpy(added.pattern, pattern.data, pattern.length);
    added.regex = tx_compile_regex(&engine->services, pattern, error);
    if (!added.regex)
        return free_regex(engine, &added), NULL;

    struct tx_cached_regex *replaced = &cache->entries[cache->next++ % TX_CACHED_REGEXES];
    free_regex(engine, replaced);
    *replaced = added;
    return added.regex;
}

void tx_free_regexes(tx_regex_cache *cache, const tx_engine *engine)
{
    for (size_t i = 0; i < TX_CACHED_REGEXES; i++)
        free_regex(engine, &cache->entries[i]);
}
