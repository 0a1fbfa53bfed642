/* Compiling a formula: tokens, then a tree, then a graph of values, then bytecode.
 *
 * A formula may have holes, where values are pasted. Each hole gets a load, which expects the
 * shape that the hole's place suggests. If every value has its shape, the bytecode gives what
 * pasting and parsing would; if not, the VM pastes and parses. */
#ifndef TX_FORMULA_FORMULA_H
#define TX_FORMULA_FORMULA_H

#include "formula/engine.h"
#include "syntax/tree.h"

typedef enum tx_shape {
    TX_SHAPE_NUMBER,         /* ${x} + 1, 0x${id} */
    TX_SHAPE_UNSIGNED,       /* (2)${x}, where a minus would subtract */
    TX_SHAPE_PRINTED,        /* ${x} == (a + b): a number, written as it would be printed */
    TX_SHAPE_PAIR,           /* d(${xy}, 0, 0): fills two registers */
    TX_SHAPE_NUMBER_OR_WORD, /* ${x} ?? 0: fills two, whether it is a number and which */
    TX_SHAPE_SAME_AS_WORD,   /* ${x} == in: fills one with the answer */
    TX_SHAPE_SAME_AS_HOLE,   /* ${x} == ${y}: likewise */
    TX_SHAPE_RAW             /* hex2dec(${x}): fills one with what the function reads */
} tx_shape;

typedef struct tx_load {
    tx_shape shape;
    uint32_t hole, other_hole;
    bool may_be_empty, other_may_be_empty; /* only at the edge of a group */
    tx_str word;
    double (*read)(tx_str text);
} tx_load;

/* How many registers it fills. */
static inline size_t tx_load_width(const tx_load *load)
{
    return load->shape == TX_SHAPE_PAIR || load->shape == TX_SHAPE_NUMBER_OR_WORD ? 2 : 1;
}

typedef struct tx_formula {
    const tx_code *code; /* NULL if only pasting will do */
    tx_load *loads;      /* they fill the pasted registers in order */
    size_t load_count;
} tx_formula;

typedef enum tx_term_kind {
    TX_TERM_NUMBER,
    TX_TERM_VECTOR,
    TX_TERM_WORD, /* text as it was typed: it is a number only once something needs one */
    TX_TERM_HOLE  /* likewise, and what it holds is not known yet */
} tx_term_kind;

/* The value of a node of the tree. */
typedef struct tx_term {
    tx_term_kind kind;
    tx_meaning meaning;
    tx_refs value;    /* for a word or a hole, TX_NO_REF until it is needed as a number */
    uint32_t token;   /* of a word or a hole */
    tx_ref discarded; /* of a word: the 1/x of `1.0 ?? 1/x`, whose failure still counts */
    bool is_negated;
    bool hides_text; /* a number made from a hole; an == on it would need the text */
    bool is_text;    /* a word that was needed as a number, and is none */
    bool is_lenient; /* a word such as 2π, which is a number here but not in Triggernometry */
    bool is_fatal;   /* its failure counts even on the side of a choice that is not taken */
} tx_term;

/* The state of one formula while it is compiled. Everything that it points to lies in the arena. */
typedef struct tx_compiler {
    const tx_scope *scope;
    tx_arena *arena;
    tx_error *error;

    tx_tree tree;
    tx_graph graph;
    tx_term *terms; /* one for each node */
    tx_refs result;
    tx_meaning meaning;

    tx_load *loads;
    size_t load_count, load_capacity;
    tx_ref *hole_numbers; /* so that a hole that repeats is loaded once */
    tx_ref condition;     /* 1 if a run reaches the node that is being lowered */

    /* A formula gets Triggernometry's arithmetic unless it has an addition: a bare name, a vector,
     * a host's function or one that only trigex has. Lowering finds that out as it goes. */
    bool has_addition;
    bool has_rounded; /* some step was rounded before an addition was met */

    bool must_paste;     /* no shape makes some hole safe, so every run has to paste */
    bool misread_symbol; /* a word with a look-alike in it was needed as a number */
    bool has_surplus;    /* it failed for too many arguments, which no pasted value can mend */
} tx_compiler;

/* For tx_tokenize(): finds the functions of the scope. */
tx_lexer_settings tx_lexer_settings_for(const tx_scope *scope);

/* Parses the tokens and builds the graph. Set the compiler's first three fields, and zero the rest.
 */
bool tx_build_graph(tx_compiler *compiler, tx_str source, const tx_tokens *tokens);

/* Whether the formula fails whatever its inputs are. If so, this fills in the error. */
bool tx_folds_to_failure(const tx_compiler *compiler);

/* The code of a formula that has no holes. It lies in the compiler's arena; NULL on failure. */
const tx_code *tx_emit_formula(tx_compiler *compiler);

/* Emits any formula into an arena, where it outlasts the compiler and the source. */
bool tx_keep_formula(tx_compiler *compiler, tx_arena *arena, tx_formula *formula);

/* The values of a run of tx_emit_traced()'s code. With no frame, only constants are known. */
typedef struct tx_trace {
    const tx_compiler *compiler;
    const uint32_t *registers;
    const double *frame;
} tx_trace;

/* 0 if it is not known. */
double tx_traced(const tx_trace *trace, tx_ref ref);

/* Finds the step where the result's failure began, and describes it in the compiler's error. */
void tx_diagnose(const tx_trace *trace);

/* Whether Triggernometry would put a number in the word's place: a constant or 0x10, not 16. */
bool tx_is_named_number(const tx_scope *scope, tx_str word);

/* Reads 0x1F, 0b101 or 0o17. */
bool tx_read_integer_word(tx_str word, double *number);

#endif
