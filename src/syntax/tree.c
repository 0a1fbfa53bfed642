#include "syntax/parser.h"

void tx_list_children(const tx_tree *tree, uint32_t node, uint32_t *children)
{
    uint32_t child = node - 1;
    for (uint32_t i = tree->nodes[node].child_count; i-- > 0;) {
        children[i] = child;
        child = tx_previous_sibling(tree, child);
    }
}

void *tx_grow_parser_stack(tx_parser *parser, void *stack, size_t size)
{
    void *grown = tx_arena_resize(parser->arena, stack, stack ? parser->stack_size : 0, size);
    if (grown)
        parser->stack_size = size;
    else
        tx_parser_out_of_memory(parser);
    return grown;
}

void tx_parser_out_of_memory(tx_parser *parser)
{
    parser->failed = !tx_fail_memory(parser->error);
}

/* Whether a '?' in the same group as this token still waits for its ':'. */
static bool awaits_colon(const tx_token *tokens, uint32_t at)
{
    size_t depth = 0, colons = 0;
    while (at-- > 0 && (depth > 0 || !tx_opens_group(tokens[at].kind))) {
        depth += tokens[at].kind == TX_T_CLOSE;
        depth -= tokens[at].kind == TX_T_OPEN;
        colons += depth == 0 && tokens[at].kind == TX_T_COLON;
        if (depth == 0 && tokens[at].kind == TX_T_QUESTION && colons-- == 0)
            return true;
    }
    return false;
}

static const char *expectation(const tx_token *tokens, uint32_t at)
{
    switch (at == 0 ? TX_T_END : tokens[at - 1].kind) {
    case TX_T_WORD:
    case TX_T_HOLE:
    case TX_T_NOTHING:
    case TX_T_CLOSE:
    case TX_T_MEMBER:
        return awaits_colon(tokens, at) ? N_("the ':' that goes with '?'") : N_("an operator");
    default:
        return N_("a number, a name or '('");
    }
}

void tx_parser_reject(tx_parser *parser, uint32_t token)
{
    if (parser->failed)
        return;
    parser->failed = true;
    const tx_token *found = &parser->tree->tokens[token];
    const char *expected = expectation(parser->tree->tokens, token);
    if (found->kind == TX_T_END)
        tx_set_error(parser->error, TX_ERROR_SYNTAX, "expected %s, but the formula ends", expected);
    else
        tx_set_error(parser->error, TX_ERROR_SYNTAX, "expected %s, but found '%.*s'", expected,
                     TX_QUOTE(tx_str_in(parser->tree->source, found->span)));
    if (found->kind == TX_T_COMMA)
        tx_set_hint(parser->error, "a comma only separates a function's arguments");
    tx_at(parser->error, found->span);
}

bool tx_parse_formula(tx_str source, const tx_tokens *tokens, tx_arena *arena, tx_tree *tree,
                      tx_error *error)
{
    *tree = (tx_tree){source, tokens->at, tx_arena_array(arena, tokens->count, sizeof(tx_node)), 0,
                      tokens->ignored};
    if (!tree->nodes)
        return tx_fail_memory(error);
    tx_parser parser = {.tree = tree, .arena = arena, .error = error};
    tx_drive_parser(&parser, tokens->at, tokens->count);
    return !parser.failed;
}

/* ---- Writing a tree out ---- */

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
