/* What the files that turn a formula's tree into a graph share. Each tx_lower_ function sets the
 * term of one node, whose children have theirs already. */
#ifndef TX_FORMULA_LOWER_H
#define TX_FORMULA_LOWER_H

#include "formula/formula.h"

static inline bool tx_set_term(tx_draft *draft, uint32_t node, tx_refs value, tx_meaning meaning)
{
    bool is_vector = value.y != TX_NO_REF;
    draft->terms[node] = (tx_term){.kind = is_vector ? TX_TERM_VECTOR : TX_TERM_NUMBER,
                                   .meaning = is_vector ? TX_MEANS_VECTOR : meaning,
                                   .value = value};
    return true;
}

static inline bool tx_set_number(tx_draft *draft, uint32_t node, tx_ref value, tx_meaning meaning)
{
    return tx_set_term(draft, node, tx_scalar(value), meaning);
}

static inline bool tx_blame(const tx_draft *draft, uint32_t node)
{
    return tx_at(draft->error, draft->tree.nodes[node].span);
}

/* ---- words.c ---- */

bool tx_lower_leaf(tx_draft *draft, uint32_t node);
bool tx_lower_member(tx_draft *draft, uint32_t node);

/* Gives a word or a hole its value. */
void tx_read_as_number(tx_draft *draft, uint32_t node);

/* A node as a number or a vector. Plain text is a number that always fails. */
static inline tx_refs tx_value_of_node(tx_draft *draft, uint32_t node)
{
    if (draft->terms[node].value.x == TX_NO_REF)
        tx_read_as_number(draft, node);
    return (tx_refs){draft->terms[node].value.x, draft->terms[node].value.y};
}

/* `user` is the operator or function that wanted a number. Returns false. */
TX_COLD bool tx_fail_vector(const tx_draft *draft, uint32_t node, uint32_t user);

static inline bool tx_number_of_node(tx_draft *draft, uint32_t node, uint32_t user, tx_ref *number)
{
    tx_refs value = tx_value_of_node(draft, node);
    *number = value.x;
    return value.y == TX_NO_REF || tx_fail_vector(draft, node, user);
}

/* Whether a word could be used as a number at all. */
bool tx_is_numeric_word(tx_draft *draft, uint32_t node);

/* ---- holes.c ---- */

/* Adds a load, and returns its first register. A second is the next tx_pasted(). */
tx_ref tx_add_load(tx_draft *draft, tx_load load);
tx_ref tx_load_number(tx_draft *draft, uint32_t token);
bool tx_lower_pasted_sign(tx_draft *draft, uint32_t node);

/* Inner calls load first. If each hole is loaded once, as a number, this gives the loads and their
 * registers the order of the source, which the VM's short cuts expect. */
bool tx_order_loads(tx_draft *draft);

/* Whether a pasted minus would apply after an operator that treats it differently: ^ %% or //. */
bool tx_sign_applies_late(const tx_tree *tree, uint32_t leaf);

/* Lowers the top of a chain of + and - again, if pasted signs can regroup it. */
bool tx_regroup_sum(tx_draft *draft, uint32_t node);

/* ---- operators.c, text_operators.c, calls.c ---- */

bool tx_lower_prefix(tx_draft *draft, uint32_t node);
bool tx_lower_sign(tx_draft *draft, uint32_t node);
bool tx_lower_binary(tx_draft *draft, uint32_t node);
bool tx_lower_choice(tx_draft *draft, uint32_t node); /* also if() */
bool tx_lower_same_text(tx_draft *draft, uint32_t node);
bool tx_lower_or_else(tx_draft *draft, uint32_t node);
bool tx_lower_call(tx_draft *draft, uint32_t node);

/* Which of a node's children may go uncomputed. */
tx_laziness tx_laziness_of(const tx_tree *tree, uint32_t node);

/* Sets the hint to the function's signature. Returns false. */
bool tx_hint_signature(tx_error *error, const tx_function *function);

/* ---- diagnose.c ---- */

bool tx_fail_unknown_function(const tx_draft *draft, const tx_token *word);

#endif
