#include "formula/engine.h"

uint64_t tx_next_serial(const tx_engine *engine)
{
    /* Starting from the engine's address keeps those of two engines apart as well. */
    uint64_t start = (uint64_t)(uintptr_t)engine * 0x9E3779B97F4A7C15U;
    return (start + atomic_fetch_add_explicit(&((tx_engine *)engine)->program_count, 1,
                                              memory_order_relaxed))
               << 1 |
           1;
}

size_t tx_bindings_in(const tx_scope *scope)
{
    size_t count = scope->engine->binding_count;
    while (count > 0 && scope->engine->bindings[count - 1].version >= scope->version)
        count--;
    return count;
}

const tx_binding *tx_scope_name(const tx_scope *scope, tx_str name)
{
    for (size_t i = tx_bindings_in(scope); i-- > 0;) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (tx_str_equal(binding->name, name) && !binding->function)
            return binding;
    }
    return NULL;
}

const tx_function *tx_scope_function(const tx_scope *scope, tx_str name)
{
    for (size_t i = scope->engine->calls_host ? tx_bindings_in(scope) : 0; i-- > 0;) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (binding->function && tx_str_equal_nocase(binding->name, name))
            return &binding->function->row;
    }
    return tx_find_function(&scope->engine->functions, name);
}
