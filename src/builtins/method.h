/* The builtins of templates: string functions, the methods of collections, the members of entities
 * and special names. Each is a tx_method: one table row and one function. */
#ifndef TX_BUILTINS_METHOD_H
#define TX_BUILTINS_METHOD_H

#include "base/builder.h"
#include "base/error.h"
#include "state/collection.h"

typedef struct tx_call tx_call;
typedef struct tx_method tx_method;
typedef struct tx_entity_cursor tx_entity_cursor;

/* What a builtin needs of the layers above it. Each fails by filling call->error. */
typedef struct tx_hooks {
    /* The service's compiled regex, which someone else keeps and frees; NULL on failure. This is
     * the only hook that a `prepare` may use. */
    void *(*regex)(tx_call *call, tx_str pattern);

    /* Computes text as a formula. */
    bool (*evaluate)(tx_call *call, tx_str formula, double *number);

    /* Sets *found to the first entity of the cursor that the filter selects, or to NULL. */
    bool (*filter)(tx_call *call, tx_str filter, tx_entity_cursor *cursor, const tx_entity **found);
} tx_hooks;

/* What a builtin works with. Its text may hold lone surrogates (see utf8.h), and it does not turn
 * line breaks into TX_LINE_BREAK or back: the VM does. */
struct tx_call {
    /* For the whole run. */
    tx_arena *arena; /* lasts until the next run */
    size_t text_left, text_limit, regex_steps;
    size_t regex_searches; /* so far, and how long the later ones have taken */
    double regex_ms;
    const tx_services *services; /* every default is filled in */
    const tx_state *state;       /* may be NULL */
    const tx_host *host;         /* never NULL, though its callbacks may be */
    const tx_hooks *hooks;
    uint64_t random; /* see base/random.h */
    tx_error *error; /* never NULL; the VM adds the span */

    /* For this call. Every value has its text, except that a formula argument has only .number. */
    const tx_method *method;
    tx_value subject; /* a string function's text, or a special name's whole body */
    const tx_value *args;
    size_t count; /* within the row's bounds */
    const tx_collection *collection;
    const tx_entity *entity; /* NULL is the missing entity */
    void *regex;

    /* The answer: made by tx_value_of() or tx_value_of_number(), or a copy of a value that lasts
     * for the run. */
    tx_value result;
    bool missed; /* set by a look-up that found nothing, and so gave "" */
};

enum { TX_ANY_COUNT = 255 };
#define TX_ARG(index) (1U << (index))
#define TX_ALL_ARGS 0xFFFFFFFFU

struct tx_method {
    tx_topic topic;
    bool (*run)(tx_call *call);
    int variant; /* tells apart the rows that share a function */
    uint8_t min_args, max_args;
    bool ignores_args;     /* any number may be written, and none is passed */
    uint32_t formula_args; /* TX_ARG()s that are computed first; bit 31 covers all later ones */

    /* Work that is done once if it can be: sets call->collection or call->regex for `run`. It
     * reads the subject and the TX_ARG()s in prepared_args, and no state. If those are constant it
     * runs when the program is compiled, and otherwise before each `run`. May be NULL. */
    uint32_t prepared_args;
    bool (*prepare)(tx_call *call);
};

/* The rows of one kind, from TX_TOPIC_STRING_FUNCTION on; NULL past the last. */
const tx_method *tx_method_at(tx_topic_kind kind, size_t index);

/* By name or alias. Special names are case-sensitive; all others ignore case. */
const tx_method *tx_find_method(tx_topic_kind kind, tx_str name);

/* A builder that may take what is left of the text limit, and its end: charges the limit, or fails
 * with the builder's limit or memory error. */
tx_builder tx_start_text(tx_call *call);
bool tx_finish_text(tx_call *call, tx_builder *builder, tx_str *text);

#endif
