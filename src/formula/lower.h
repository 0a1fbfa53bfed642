/* Lowering turns a formula's tree into a graph. Each tx_lower_ function sets the term of one node,
 * whose children have theirs already. Each file below calls only those before it. */
#ifndef TX_FORMULA_LOWER_H
#define TX_FORMULA_LOWER_H

#include "formula/formula.h"

static inline bool tx_set_term(tx_compiler *compiler, uint32_t node, tx_refs value,
                               tx_meaning meaning)
{
    bool is_vector = value.y != TX_NO_REF;
    compiler->terms[node] = (tx_term){.kind = is_vector ? TX_TERM_VECTOR : TX_TERM_NUMBER,
                                      .meaning = is_vector ? TX_MEANS_VECTOR : meaning,
                                      .value = value};
    return true;
}

static inline bool tx_set_number(tx_compiler *compiler, uint32_t node, tx_ref value,
                                 tx_meaning meaning)
{
    return tx_set_term(compiler, node, tx_scalar(value), meaning);
}

/* The result of a step as the formula's arithmetic keeps it. */
static inline tx_ref tx_as_kept(tx_compiler *compiler, tx_ref exact)
{
    tx_ref kept = compiler->has_addition ? exact : tx_rounded(&compiler->graph, exact);
    compiler->has_rounded |= kept != exact;
    return kept;
}

/* Points the error at a node's text. Returns false, so that a caller can `return` it. */
static inline bool tx_blame(const tx_compiler *compiler, uint32_t node)
{
    return tx_at(compiler->error, compiler->tree.nodes[node].span);
}

static inline bool tx_is_pasted_sign(const tx_tree *tree, uint32_t node)
{
    return tx_node_token(tree, node)->flags & TX_TOKEN_PASTED_SIGN;
}

/* Which of a node's children may go uncomputed. */
static inline tx_laziness tx_laziness_of(const tx_tree *tree, uint32_t node)
{
    const tx_token *token = tx_node_token(tree, node);
    const tx_function *function = token->function;
    return function ? function->laziness : tx_operator_of(token->kind)->laziness;
}

/* Whether a node is a side of a choice, or a later operand of && or ||. */
static inline bool tx_is_side(const tx_tree *tree, uint32_t node)
{
    uint32_t parent = tree->nodes[node].parent;
    return parent != TX_NO_NODE && tx_laziness_of(tree, parent) != TX_EAGER &&
           tree->nodes[node].first != tree->nodes[parent].first;
}

/* ---- diagnose.c. Most of these fill in the error and return false. ---- */

/* `user` is the operator or function that wanted a number. */
TX_COLD bool tx_fail_vector(const tx_compiler *compiler, uint32_t node, uint32_t user);
bool tx_fail_unknown_function(const tx_compiler *compiler, const tx_token *word);

/* After lowering a node has failed. An unknown name below it counted as one number, which may be
 * why the types or the count were wrong, so this reports that name instead. */
TX_COLD bool tx_blame_unknown_name(const tx_compiler *compiler, uint32_t node);

/* If Triggernometry refuses a node that trigex accepts, describes that in *message, at its place.
 */
bool tx_is_refused_by_game(const tx_compiler *compiler, uint32_t node, tx_error *message);

bool tx_hint_signature(tx_error *error, const tx_function *function);

/* ---- operands.c ---- */

bool tx_lower_leaf(tx_compiler *compiler, uint32_t node);
bool tx_lower_member(tx_compiler *compiler, uint32_t node);

/* The bound vector that a word such as boss.x starts with, or NULL. */
const tx_binding *tx_owner_of_member(const tx_scope *scope, tx_str word);

/* Gives a word or a hole its value. */
void tx_read_as_number(tx_compiler *compiler, uint32_t node);

/* A node as a number or a vector. Plain text is a number that always fails. */
static inline tx_refs tx_value_of_node(tx_compiler *compiler, uint32_t node)
{
    if (compiler->terms[node].value.x == TX_NO_REF)
        tx_read_as_number(compiler, node);
    return (tx_refs){compiler->terms[node].value.x, compiler->terms[node].value.y};
}

static inline bool tx_number_of_node(tx_compiler *compiler, uint32_t node, uint32_t user,
                                     tx_ref *number)
{
    tx_refs value = tx_value_of_node(compiler, node);
    *number = value.x;
    return value.y == TX_NO_REF || tx_fail_vector(compiler, node, user);
}

/* Whether a word could be used as a number at all. */
bool tx_is_numeric_word(tx_compiler *compiler, uint32_t node);

/* Adds a load, and returns its first register. If it fills two, call tx_pasted() for the other. */
tx_ref tx_add_load(tx_compiler *compiler, tx_load load);
tx_ref tx_load_number(tx_compiler *compiler, uint32_t token);

/* Whether a minus pasted into this leaf would apply after an operator that minds the sign. */
bool tx_sign_applies_late(const tx_tree *tree, uint32_t leaf);

/* ---- operators.c ---- */

bool tx_lower_prefix(tx_compiler *compiler, uint32_t node);
bool tx_lower_sign(tx_compiler *compiler, uint32_t node);
bool tx_lower_binary(tx_compiler *compiler, uint32_t node);
bool tx_lower_choice(tx_compiler *compiler, uint32_t node); /* also if() */

/* ---- sides.c ---- */

/* Makes the result fail if Triggernometry would stop on a side of a choice that is not taken. */
bool tx_compute_both_sides(tx_compiler *compiler);

#endif
