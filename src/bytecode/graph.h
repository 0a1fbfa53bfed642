/* A formula as a graph of values, on its way to bytecode.
 *
 * Building it folds constants and shares equal values. A value comes after its operands. If memory
 * runs out, the graph remembers that and goes on with placeholders, so callers check once. */
#ifndef TX_BYTECODE_GRAPH_H
#define TX_BYTECODE_GRAPH_H

#include "base/arena.h"
#include "bytecode/code.h"

typedef uint32_t tx_ref;
#define TX_NO_REF UINT32_MAX

/* A vector, or a number with TX_NO_REF for y. */
typedef struct tx_refs {
    tx_ref x, y;
} tx_refs;

static inline tx_refs tx_scalar(tx_ref x)
{
    return (tx_refs){x, TX_NO_REF};
}

/* Values that no instruction of their own computes. */
enum {
    TX_VALUE_CONSTANT = TX_OP_COUNT,
    TX_VALUE_INPUT,
    TX_VALUE_PASTED,
    TX_VALUE_SECOND /* the other result of the value before it */
};

typedef struct tx_graph_call {
    const tx_callee *callee;
    uint32_t count;
    tx_ref operands[]; /* the condition, then the arguments */
} tx_graph_call;

typedef struct tx_graph_value {
    uint32_t op;
    uint32_t count; /* of operands */
    union {
        tx_ref operands[TX_MOST_OPERANDS];
        double constant;
        uint32_t index; /* of an input or a pasted value */
        tx_graph_call *call;
    };
} tx_graph_value;

typedef struct tx_graph {
    tx_arena *arena;
    tx_graph_value *values;
    size_t count, capacity;
    tx_ref *table; /* finds equal values; twice the capacity, which is a power of two */
    uint32_t pasted_count;
    size_t argument_count;   /* of all calls */
    uint32_t most_arguments; /* of one */
    bool has_choice, out_of_memory;
} tx_graph;

bool tx_graph_init(tx_graph *graph, tx_arena *arena, size_t expected_values);

tx_ref tx_constant(tx_graph *graph, double number);
tx_ref tx_input(tx_graph *graph, uint32_t slot);

/* A new register that is filled before the code runs. They are numbered from 0. */
tx_ref tx_pasted(tx_graph *graph);

tx_ref tx_operate(tx_graph *graph, tx_op op, const tx_ref *operands);
#define TX_OPERATE(graph, name, ...) tx_operate(graph, TX_OP_##name, (const tx_ref[]){__VA_ARGS__})

/* The value rounded to 15 digits, which is the same value if it can have no more than those. */
tx_ref tx_rounded(tx_graph *graph, tx_ref ref);

/* The sine and cosine. */
tx_refs tx_facing(tx_graph *graph, tx_ref heading);

/* A callee with effects is called only if the condition is 1. TX_NO_REF means always. */
tx_refs tx_call_out(tx_graph *graph, const tx_callee *callee, const tx_ref *args, size_t count,
                    tx_ref condition);

static inline bool tx_is_constant(const tx_graph *graph, tx_ref ref, double *number)
{
    if (graph->values[ref].op != TX_VALUE_CONSTANT)
        return false;
    *number = graph->values[ref].constant;
    return true;
}

/* Whether it is known already that the value fails. */
static inline bool tx_always_fails(const tx_graph *graph, tx_ref ref)
{
    double number;
    return tx_is_constant(graph, ref, &number) && !isfinite(number);
}

/* A choice compares its first two operands, and gives the third if that holds, or else the fourth.
 */
static inline bool tx_chooses(uint32_t op)
{
    return op == TX_OP_IF_ABOVE || op == TX_OP_IF_EQUAL;
}

static inline const tx_ref *tx_operands_of(const tx_graph_value *value)
{
    return value->op == TX_OP_CALL ? value->call->operands : value->operands;
}

/* ---- emit.c ---- */

/* The code lies in the graph's arena; NULL when out of memory. */
tx_code *tx_emit(tx_graph *graph, tx_refs result);

/* Code that leaves every value in a register of its own, for explaining a run. (*registers)[ref]
 * says in which. The graph stays as it is. */
tx_code *tx_emit_traced(tx_graph *graph, tx_refs result, const uint32_t **registers);

#endif
