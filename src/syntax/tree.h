/* The syntax tree of a formula.
 *
 * The nodes lie in one array, each after its children. So the root is the last, and one pass from
 * the front sees operands before their operator: a chain of any length needs no recursion. */
#ifndef TX_SYNTAX_TREE_H
#define TX_SYNTAX_TREE_H

#include "base/builder.h"
#include "syntax/tokens.h"

typedef enum tx_node_kind {
    TX_NODE_LEAF,
    TX_NODE_GROUP, /* (a), where a is a word, has a sign or is the result of ?? */
    TX_NODE_MEMBER,
    TX_NODE_PREFIX,
    TX_NODE_SIGN,
    TX_NODE_BINARY,
    TX_NODE_CHOICE,
    TX_NODE_CALL
} tx_node_kind;

#define TX_NO_NODE UINT32_MAX

typedef struct tx_node {
    uint8_t kind; /* a tx_node_kind */
    bool is_bracketed;
    tx_token_kind symbol; /* the kind of its token */
    uint32_t token;       /* the word, the operator or the function */
    uint32_t child_count; /* the last child is the node before this one */
    uint32_t first;       /* where its subtree starts */
    uint32_t parent;
    tx_span span;
} tx_node;

typedef struct tx_tree {
    tx_str source;
    const tx_token *tokens;
    tx_node *nodes;
    uint32_t count;
    tx_span ignored; /* as in tx_tokens */
} tx_tree;

bool tx_parse_formula(tx_str source, const tx_tokens *tokens, tx_arena *arena, tx_tree *tree,
                      tx_error *error);

static inline const tx_token *tx_node_token(const tx_tree *tree, uint32_t node)
{
    return &tree->tokens[tree->nodes[node].token];
}

/* The child before this one. There must be one. */
static inline uint32_t tx_previous_sibling(const tx_tree *tree, uint32_t node)
{
    return tree->nodes[node].first - 1;
}

static inline uint32_t tx_left_child(const tx_tree *tree, uint32_t binary)
{
    return tx_previous_sibling(tree, binary - 1);
}

/* The operator of a binary node; TX_T_END for any other node, and for TX_NO_NODE. */
static inline tx_token_kind tx_binary_operator(const tx_tree *tree, uint32_t node)
{
    bool is_binary = node != TX_NO_NODE && tree->nodes[node].kind == TX_NODE_BINARY;
    return is_binary ? tree->nodes[node].symbol : TX_T_END;
}

/* The same, but TX_T_END if brackets keep the node apart from the operators around it. */
static inline tx_token_kind tx_bare_operator(const tx_tree *tree, uint32_t node)
{
    return node != TX_NO_NODE && tree->nodes[node].is_bracketed ? TX_T_END
                                                                : tx_binary_operator(tree, node);
}

/* Lists a node's children from the left. */
void tx_list_children(const tx_tree *tree, uint32_t node, uint32_t *children);

/* Writes the formula with all its brackets, to show how it was read. False when out of memory. */
bool tx_add_bracketed(tx_builder *text, const tx_tree *tree, tx_arena *scratch);

#endif
