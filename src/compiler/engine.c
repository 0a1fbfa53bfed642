#include "compiler/engine.h"

const tx_binding *tx_scope_name(const tx_scope *scope, tx_str name)
{
    for (size_t i = scope->binding_count; i-- > 0;) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (!binding->function && tx_str_equal(binding->name, name))
            return binding;
    }
    return NULL;
}

const tx_function *tx_scope_function(const tx_scope *scope, tx_str name)
{
    for (size_t i = scope->engine->calls_host ? scope->binding_count : 0; i-- > 0;) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (binding->function && tx_str_equal_nocase(binding->name, name))
            return &binding->function->row;
    }
    return tx_find_function(&scope->engine->functions, name);
}
