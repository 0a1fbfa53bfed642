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
        return awaits_colon(tokens, at) ? "the ':' that goes with '?'" : "an operator";
    default:
        return "a number, a name or '('";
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
    *tree = (tx_tree){source, tokens->at, tx_arena_array(arena, tokens->count, sizeof(tx_node)), 0};
    if (!tree->nodes)
        return tx_fail_memory(error);
    tx_parser parser = {.tree = tree, .arena = arena, .error = error};
    tx_drive_parser(&parser, tokens->at, tokens->count);
    return !parser.failed;
}
