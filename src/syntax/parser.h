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
void tx_add_node(tx_parser *parser, tx_node_kind kind, uint32_t token, uint32_t child_count,
                 uint32_t last_token);

#define tx_add_leaf(parser, token) tx_add_node(parser, TX_NODE_LEAF, token, 0, token)
#define tx_add_sign(parser, token) tx_add_node(parser, TX_NODE_SIGN, token, 1, token)
#define tx_add_binary(parser, token) tx_add_node(parser, TX_NODE_BINARY, token, 2, token)

void *tx_grow_parser_stack(tx_parser *parser, void *stack, size_t size);
void tx_parser_out_of_memory(tx_parser *parser);
void tx_parser_reject(tx_parser *parser, uint32_t token);

void tx_run_parser(tx_parser *parser, const tx_token *tokens, size_t count);

#endif
