/* Failures on the side of a choice that is not taken.
 *
 * Triggernometry computes both sides of ?:, if, &&, ||, and and or. An operator with no finite
 * result stops it at once, as plain text does where a number is needed, so `1 ? 2 : 1/0` fails. A
 * function gives NaN instead, which does no harm until an operator meets it: `1 ? 2 : sqrt(-1)`
 * is 2.
 *
 * The instruction for a choice hands on only the side that it takes. So this file finds the steps
 * on either side that would stop Triggernometry, and ties their failure to the result. */
#include "formula/lower.h"

/* What it means in Triggernometry if a node is NaN here. */
typedef enum nan_meaning {
    HAS_STOPPED,    /* the formula has failed already */
    IS_NAN_THERE,   /* a function gave it, and an operator would stop at it */
    IS_NUMBER_THERE /* it went through a comparison, which gave 0 or 1 */
} nan_meaning;

typedef struct node_facts {
    nan_meaning of_children; /* the largest among them */
    bool has_text_child, is_on_a_side;
} node_facts;

static bool is_arithmetic(const tx_tree *tree, uint32_t node)
{
    const tx_node *at = &tree->nodes[node];
    return (at->kind == TX_NODE_BINARY || at->kind == TX_NODE_PREFIX) &&
           at->symbol != TX_T_OR_ELSE && tx_operator_of(at->symbol)->means != TX_MEANS_TRUTH;
}

/* Whether a failure of this node stops Triggernometry wherever the node stands. Of all operators
 * and functions, only ?: leaves text unread, and then only the text that it does not choose. */
static bool is_fatal(const tx_compiler *compiler, uint32_t node, const node_facts *facts)
{
    const tx_tree *tree = &compiler->tree;
    const tx_function *function = tx_node_token(tree, node)->function;
    if (compiler->terms[node].is_text)
        return !tx_is_side(tree, node) ||
               tree->nodes[tree->nodes[node].parent].kind != TX_NODE_CHOICE;
    if (facts->of_children == IS_NUMBER_THERE)
        return false;
    return is_arithmetic(tree, node) || (function && function->read) ||
           (tree->nodes[node].kind == TX_NODE_CHOICE && facts->has_text_child);
}

static nan_meaning meaning_of_nan(const tx_compiler *compiler, uint32_t node, nan_meaning inherited)
{
    const tx_tree *tree = &compiler->tree;
    const tx_function *function = tx_node_token(tree, node)->function;
    if (compiler->terms[node].is_fatal)
        return HAS_STOPPED;
    if (inherited == HAS_STOPPED)
        return function && function->needs ? IS_NAN_THERE : HAS_STOPPED;
    tx_meaning means = function ? function->means : tx_operator_of(tree->nodes[node].symbol)->means;
    return means == TX_MEANS_TRUTH ? IS_NUMBER_THERE : inherited;
}

static void mark_fatal_nodes(tx_compiler *compiler, node_facts *facts)
{
    for (uint32_t node = 0; node + 1 < compiler->tree.count; node++) {
        compiler->terms[node].is_fatal = is_fatal(compiler, node, &facts[node]);
        nan_meaning own = meaning_of_nan(compiler, node, facts[node].of_children);
        node_facts *parent = &facts[compiler->tree.nodes[node].parent];
        parent->of_children = own > parent->of_children ? own : parent->of_children;
        parent->has_text_child |= compiler->terms[node].is_text;
    }
}

bool tx_compute_both_sides(tx_compiler *compiler)
{
    const tx_tree *tree = &compiler->tree;
    node_facts *facts = tx_arena_zeroed(compiler->arena, tree->count, sizeof *facts);
    if (!facts)
        return tx_fail_memory(compiler->error);
    mark_fatal_nodes(compiler, facts);
    for (uint32_t node = tree->count - 1; node-- > 0;) {
        uint32_t parent = tree->nodes[node].parent;
        facts[node].is_on_a_side = facts[parent].is_on_a_side || tx_is_side(tree, node);
        bool parent_reports_it = compiler->terms[parent].is_fatal && is_arithmetic(tree, parent);
        if (compiler->terms[node].is_fatal && facts[node].is_on_a_side && !parent_reports_it)
            compiler->result.x = TX_OPERATE(&compiler->graph, KEEP, compiler->result.x,
                                            compiler->terms[node].value.x);
    }
    return true;
}
