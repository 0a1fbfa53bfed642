/* The functions, constants and operators of formulas. Each is one table row, in src/builtins/math/.
 */
#ifndef TX_BUILTINS_FUNCTION_H
#define TX_BUILTINS_FUNCTION_H

#include "base/str.h"
#include "bytecode/graph.h"
#include "syntax/tokens.h"
#include "trigex/heading.h"

/* The functions and operators that leave some of their arguments uncomputed. */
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

typedef struct tx_host_function {
    tx_function row; /* first, so that a token's function leads back here */
    size_t min_args, max_args;
} tx_host_function;

/* How many numbers a function takes: from `least` to `most`, in steps. `most` may be SIZE_MAX. */
typedef struct tx_arity {
    size_t least, most, step;
} tx_arity;

tx_arity tx_arity_of(const tx_function *function);
bool tx_takes_count(const tx_function *function, size_t count);

/* Whether, in a call with `count` numbers, a vector may fill this position and the next. */
bool tx_takes_vector_at(const tx_function *function, size_t position, size_t count);

/* The next row with the same names, or NULL. */
const tx_function *tx_next_overload(const tx_function *function);

/* A table ends with a row that has no names. */
extern const tx_function tx_arithmetic_functions[], tx_logic_functions[], tx_angle_functions[],
    tx_text_functions[], tx_vector_functions[];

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

/* ---- Operators ---- */

typedef enum tx_vector_rule {
    TX_NUMBERS_ONLY,
    TX_VECTORS_ON_BOTH_SIDES, /* a + b */
    TX_VECTOR_ON_EITHER_SIDE, /* v * k, k * v */
    TX_VECTOR_ON_LEFT_SIDE,   /* v / k */
    TX_VECTORS_COMPARED       /* a = b */
} tx_vector_rule;

/* What an operator means. Its spelling and its precedence are in the grammar. */
typedef struct tx_operator {
    tx_op op;   /* the instruction that computes it, unless it has a callee */
    tx_op then; /* an instruction to apply to the result */
    tx_callee callee;
    bool swaps; /* the instruction takes the right operand first */
    tx_meaning means;
    tx_vector_rule vectors;
    tx_laziness laziness;

    /* Other languages give * // / %% and % one level. Here they have five, and 1 is the loosest. */
    int product_level;
    bool minds_sign; /* (-a) op b may differ from -(a op b) */

    /* Says why it failed for these operands, or gives NULL if the result is merely too large. */
    const char *(*failure)(double left, double right);
} tx_operator;

/* The row for a kind of token. It is all zero for a token that is no operator. */
const tx_operator *tx_operator_of(tx_token_kind kind);

/* `right` is TX_NO_REF for a prefix operator. */
tx_ref tx_build_operator(tx_graph *graph, const tx_operator *row, tx_ref left, tx_ref right);

/* Computes an operator that has no callee. */
double tx_apply_operator(const tx_operator *row, double left, double right);

/* ---- Shorthand for the tables ---- */

/* Defines a callee that is one expression of its arguments, a[0] on, and perhaps their count n. */
#define TX_CALLEE(type, name, value) \
    static type name(const double *a, size_t n) \
    { \
        (void)n; \
        return value; \
    }
#define TX_NUMBER_FUNCTION(name, value) TX_CALLEE(double, name, value)
#define TX_VECTOR_FUNCTION(name, value) TX_CALLEE(tx_vec2, name, value)

/* The vector that starts at an argument. */
static inline tx_vec2 tx_vec2_at(const double *args)
{
    return tx_vec2_make(args[0], args[1]);
}

/* Cuts toward zero, after moving the tolerance away from it. NaN beyond 64 bits. */
static inline double tx_truncate(double number)
{
    double whole = trunc(number + copysign(TX_TOLERANCE, number));
    return whole >= -0x1p63 && whole < 0x1p63 ? whole : NAN;
}

/* A count of digits is cut toward zero; far outside 0 to 15 the exact count does not matter. */
static inline int tx_digit_count(double digits)
{
    return (int)fmax(-100, fmin(digits, 100));
}

#endif
