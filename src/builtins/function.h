/* The functions and constants of formulas. Each is one table row, in src/builtins/math/. */
#ifndef TX_BUILTINS_FUNCTION_H
#define TX_BUILTINS_FUNCTION_H

#include "base/str.h"
#include "bytecode/graph.h"

/* The functions that leave some of their arguments uncomputed. */
typedef enum tx_laziness { TX_EAGER, TX_LAZY_IF, TX_LAZY_AND, TX_LAZY_OR } tx_laziness;

typedef struct tx_function {
    tx_topic topic;

    /* A letter for each parameter:
     *   n  a number                v  a vector, or two numbers
     *   t  raw text                m  a number; a vector may stand for any two of these
     *   T  raw text with commas    h  alone: two halves with equally many numbers
     * Those after a | are optional. A * repeats the letter before it, zero or more times.
     * If no count fits and the next row has the same names, that row is tried. */
    const char *takes;

    /* How it is computed, from its arguments as plain numbers: by one instruction, by a function
     * that builds it from several, or by a call. */
    tx_op op;
    tx_laziness laziness;
    tx_refs (*build)(tx_graph *graph, const tx_ref *args, size_t count);
    tx_callee callee;

    /* Makes the raw text a number, or NaN. Where nothing else is given, that is the result. */
    double (*read)(tx_str text);

    tx_meaning means;
    const char *needs; /* the hint when it fails */
    const char *added; /* those of its names that Triggernometry lacks, or "*" for all */
} tx_function;

/* A table ends with a row that has no names. */
extern const tx_function tx_arithmetic_functions[], tx_logic_functions[], tx_angle_functions[],
    tx_text_functions[], tx_vector_functions[], tx_shape_functions[];

/* All rows of all tables, from 0; NULL past the last. */
const tx_function *tx_function_at(size_t index);

/* Finds functions by name, in any letter case. */
typedef struct tx_function_index {
    struct tx_function_entry {
        const tx_function *function;
        tx_str name;
    } entries[512];
} tx_function_index;

void tx_index_functions(tx_function_index *index);
const tx_function *tx_find_function(const tx_function_index *index, tx_str name);

/* Whether Triggernometry lacks the function under this name. */
bool tx_is_added_name(const tx_function *function, tx_str name);

typedef struct tx_constant_row {
    tx_topic topic;
    double value;
} tx_constant_row;

/* From 0; NULL past the last. */
const tx_constant_row *tx_constant_at(size_t index);
const tx_constant_row *tx_find_constant(tx_str name, bool ignore_case);

/* What the bit operators and == call. */
extern const tx_callee tx_bit_not, tx_bit_and, tx_bit_or, tx_bit_xor, tx_shift_left, tx_shift_right,
    tx_same_digits;

#endif
