/* The settings that programs are compiled and run with. */
#ifndef TX_FORMULA_ENGINE_H
#define TX_FORMULA_ENGINE_H

#include <stdatomic.h>

#include "base/arena.h"
#include "builtins/function.h"

enum { TX_LIMIT_COUNT = TX_LIMIT_REGEX_STEPS + 1 };

/* A bare name, or else a host's function. */
typedef struct tx_binding {
    tx_str name;    /* ends in a NUL; the binding owns it */
    size_t version; /* of the engine just before this was bound */
    uint32_t slot;
    bool is_vector;
    bool is_hidden; /* the name has since been bound as the other type */
    const tx_host_function *function;
} tx_binding;

struct tx_engine {
    tx_allocator allocator;
    tx_services services; /* every default is filled in */
    bool calls_host;      /* some service or function is the host's */
    size_t limits[TX_LIMIT_COUNT];

    /* The oldest binding is first, and a later one hides an earlier one of the same name. */
    tx_binding *bindings;
    size_t binding_count, binding_capacity;
    size_t version; /* how often something has been bound or unbound */
    bool is_slot_taken[TX_INPUT_SLOTS];
    tx_arena arena; /* holds the host's functions */

    tx_function_index functions;
    _Atomic uint64_t program_count; /* the only field that compiling changes */
};

/* Fails if the text is too long to be parsed. */
static inline bool tx_check_length(const tx_engine *engine, tx_str text, tx_error *error)
{
    size_t limit = engine->limits[TX_LIMIT_SOURCE];
    return text.length <= limit || tx_fail_limit(error, TX_LIMIT_SOURCE, limit);
}

/* An odd number that no other program of the engine has. */
uint64_t tx_next_serial(const tx_engine *engine);

/* An engine as it stood when a program was compiled. What that program pastes and parses later
 * must not see newer bindings. */
typedef struct tx_scope {
    const tx_engine *engine;
    size_t version;   /* that the engine had then */
    bool is_for_game; /* what Triggernometry refuses is an error */
} tx_scope;

static inline tx_scope tx_current_scope(const tx_engine *engine)
{
    return (tx_scope){engine, engine->version, false};
}

/* The game has none of the host's names or functions. */
static inline tx_scope tx_game_scope(const tx_engine *engine)
{
    return (tx_scope){engine, 0, true};
}

/* How many of the engine's bindings the scope sees. They are the first ones. */
size_t tx_bindings_in(const tx_scope *scope);

const tx_binding *tx_scope_name(const tx_scope *scope, tx_str name);
const tx_function *tx_scope_function(const tx_scope *scope, tx_str name);

#endif
