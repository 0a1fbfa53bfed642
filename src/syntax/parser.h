/* What the actions of grammar/formula_parser.y call. */
#ifndef TX_SYNTAX_PARSER_H
#define TX_SYNTAX_PARSER_H

#include "syntax/tree.h"

typedef struct tx_parser {
    tx_tree *tree;
    tx_arena *arena;
    tx_error *error;
    size_t stack_size;
    bool failed;
} tx_parser;

/* The node takes the latest `child_count` subtrees, and reaches at least to `last_token`. */
static inline void tx_add_node(tx_parser *parser, tx_node_kind kind, uint32_t token,
                               uint32_t child_count, uint32_t last_token)
{
    tx_tree *tree = parser->tree;
    tx_node *nodes = tree->nodes;
    uint32_t index = tree->count++, first = index;
    tx_span span = {tree->tokens[token].span.start, tree->tokens[last_token].span.end};
    if (child_count > 0 && token == last_token && kind != TX_NODE_MEMBER)
        span.end = nodes[index - 1].span.end;
    for (uint32_t i = 0; i < child_count; i++) {
        tx_node *child = &nodes[first - 1];
        child->parent = index;
        span.start = child->span.start < span.start ? child->span.start : span.start;
        first = child->first;
    }
    nodes[index] =
        (tx_node){(uint8_t)kind, false, tree->tokens[token].kind, token, child_count, first,
                  TX_NO_NODE,    span};
}

/* Brackets make a number of what could still be text. Around anything else they only group, which
 * the shape of the tree says already. */
static inline void tx_add_brackets(tx_parser *parser, uint32_t open, uint32_t close)
{
    tx_tree *tree = parser->tree;
    tx_node *inner = &tree->nodes[tree->count - 1];
    if (inner->kind == TX_NODE_LEAF || inner->kind == TX_NODE_SIGN ||
        inner->symbol == TX_T_OR_ELSE) {
        tx_add_node(parser, TX_NODE_GROUP, open, 1, close);
        return;
    }
    inner->is_bracketed = true;
    inner->span = (tx_span){tree->tokens[open].span.start, tree->tokens[close].span.end};
}

#define tx_add_leaf(parser, token) tx_add_node(parser, TX_NODE_LEAF, token, 0, token)
#define tx_add_sign(parser, token) tx_add_node(parser, TX_NODE_SIGN, token, 1, token)
#define tx_add_binary(parser, token) tx_add_node(parser, TX_NODE_BINARY, token, 2, token)

void *tx_grow_parser_stack(tx_parser *parser, void *stack, size_t size);
void tx_parser_out_of_memory(tx_parser *parser);
void tx_parser_reject(tx_parser *parser, uint32_t token);

void tx_drive_parser(tx_parser *parser, const tx_token *tokens, size_t count);

#endif
