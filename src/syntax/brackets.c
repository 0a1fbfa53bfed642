#include "syntax/brackets.h"

/* Whether the node gets brackets of its own. Those that were typed are left out. */
static bool is_bracketed(const tx_tree *tree, uint32_t node)
{
    tx_node_kind kind = tree->nodes[node].kind;
    if (kind == TX_NODE_LEAF || kind == TX_NODE_GROUP || kind == TX_NODE_CALL ||
        kind == TX_NODE_MEMBER)
        return false;
    uint32_t parent = tree->nodes[node].parent;
    while (parent != TX_NO_NODE && tree->nodes[parent].kind == TX_NODE_GROUP)
        parent = tree->nodes[parent].parent;
    return parent != TX_NO_NODE && tree->nodes[parent].kind != TX_NODE_CALL;
}

static void add_token(tx_builder *text, const tx_tree *tree, const tx_token *token)
{
    tx_str typed = tx_str_in(tree->source, token->span);
    if (token->kind == TX_T_WORD)
        tx_add(text,
               token > tree->tokens && token[-1].kind == TX_T_DEGREES ? TX_STR("1°") : token->text);
    else if (token->kind == TX_T_NOTHING)
        tx_add_char(text, '0');
    else if (tx_is_sign(token->kind))
        tx_add_char(text, token->flags & TX_TOKEN_NEGATIVE ? '-' : '+');
    else if (token->kind == TX_T_PLUS || token->kind == TX_T_MINUS)
        tx_add_char(text, token->kind == TX_T_PLUS ? '+' : '-');
    else if (token->kind == TX_T_DEGREES || typed.length == 0)
        tx_add_char(text, '*');
    else
        tx_add(text, typed);
}

/* What is written of a node before its first child. */
static void add_opening(tx_builder *text, const tx_tree *tree, uint32_t node)
{
    tx_node_kind kind = tree->nodes[node].kind;
    if (is_bracketed(tree, node))
        tx_add_char(text, '(');
    if (kind == TX_NODE_LEAF || kind == TX_NODE_PREFIX || kind == TX_NODE_SIGN ||
        kind == TX_NODE_CALL)
        add_token(text, tree, tx_node_token(tree, node));
    if (kind == TX_NODE_CALL)
        tx_add_char(text, '(');
}

/* What is written after a node's last child, and then before its next sibling. */
static void add_closing(tx_builder *text, const tx_tree *tree, uint32_t node)
{
    uint32_t parent = tree->nodes[node].parent;
    if (tree->nodes[node].kind == TX_NODE_MEMBER)
        add_token(text, tree, tx_node_token(tree, node));
    if (tree->nodes[node].kind == TX_NODE_CALL || is_bracketed(tree, node))
        tx_add_char(text, ')');
    if (parent == TX_NO_NODE || parent == node + 1)
        return;
    if (tree->nodes[parent].kind == TX_NODE_CALL) {
        tx_add(text, TX_STR(", "));
    } else if (tree->nodes[node].first != tree->nodes[parent].first) {
        tx_add(text, TX_STR(" : "));
    } else {
        tx_add_char(text, ' ');
        add_token(text, tree, tx_node_token(tree, parent));
        tx_add_char(text, ' ');
    }
}

bool tx_add_bracketed(tx_builder *text, const tx_tree *tree, tx_arena *scratch)
{
    uint32_t *opening = tx_arena_array(scratch, tree->count, sizeof *opening);
    if (!opening)
        return false;
    for (uint32_t node = 0; node < tree->count; node++) {
        size_t count = 0;
        for (uint32_t up = node; up != TX_NO_NODE && tree->nodes[up].first == node;
             up = tree->nodes[up].parent)
            opening[count++] = up;
        while (count > 0)
            add_opening(text, tree, opening[--count]);
        add_closing(text, tree, node);
    }
    return text->status == TX_OK;
}
