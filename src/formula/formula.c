#include "formula/lower.h"

static tx_call_style find_function(const void *scope, tx_str word, const void **found,
                                   bool *has_effects)
{
    const tx_function *function = tx_scope_function(scope, word);
    *found = function;
    if (!function)
        return TX_NOT_A_CALL;
    *has_effects |= tx_has_effects(&function->callee);
    if (!function->read)
        return TX_CALL_WITH_FORMULAS;
    return function->takes[0] == 'T' ? TX_CALL_WITH_TEXT_ONLY : TX_CALL_WITH_TEXT_FIRST;
}

tx_lexer_settings tx_lexer_settings_for(const tx_scope *scope)
{
    return (tx_lexer_settings){find_function, scope, scope->engine->limits[TX_LIMIT_NESTING]};
}

static TX_INLINE bool lower_node(tx_draft *draft, uint32_t node)
{
    switch (draft->tree.nodes[node].kind) {
    case TX_NODE_LEAF:
        return tx_lower_leaf(draft, node);
    case TX_NODE_GROUP: {
        tx_refs inner = tx_value_of_node(draft, node - 1);
        return tx_set_term(draft, node, inner, draft->terms[node - 1].meaning);
    }
    case TX_NODE_MEMBER:
        return tx_lower_member(draft, node);
    case TX_NODE_PREFIX:
        return tx_lower_prefix(draft, node);
    case TX_NODE_SIGN:
        return tx_lower_sign(draft, node);
    case TX_NODE_BINARY:
        return tx_lower_binary(draft, node);
    case TX_NODE_CHOICE:
        return tx_lower_choice(draft, node);
    default:
        return tx_lower_call(draft, node);
    }
}

tx_laziness tx_laziness_of(const tx_tree *tree, uint32_t node)
{
    const tx_token *token = tx_node_token(tree, node);
    switch (token->kind) {
    case TX_T_QUESTION:
        return TX_LAZY_IF;
    case TX_T_AND:
        return TX_LAZY_AND;
    case TX_T_OR:
        return TX_LAZY_OR;
    case TX_T_FUNCTION:
        return ((const tx_function *)token->function)->laziness;
    default:
        return TX_EAGER;
    }
}

/* The bytecode computes both sides of every choice, which only a call with effects could notice.
 * So such a call gets a guard, and this works out the guard of what follows a node.
 * guards[n] is the one that was in force when node n was reached. */
static tx_ref guard_after(tx_draft *draft, uint32_t node, const tx_ref *guards)
{
    const tx_tree *tree = &draft->tree;
    uint32_t parent = tree->nodes[node].parent;
    tx_laziness laziness = parent == TX_NO_NODE ? TX_EAGER : tx_laziness_of(tree, parent);
    if (laziness == TX_EAGER || node + 1 == parent)
        return guards[tree->nodes[node].first];

    bool is_first = tree->nodes[node].first == tree->nodes[parent].first;
    bool before_else = laziness == TX_LAZY_IF && !is_first;
    uint32_t test = before_else ? tx_previous_sibling(tree, node) : node;
    tx_ref passes = tx_value_of_node(draft, test).x;
    if (before_else || laziness == TX_LAZY_OR)
        passes = TX_OPERATE(&draft->graph, NOT, passes);
    return TX_OPERATE(&draft->graph, AND, guards[tree->nodes[test].first], passes);
}

static bool lower_guarded(tx_draft *draft)
{
    tx_ref *guards = tx_arena_array(draft->arena, draft->tree.count, sizeof *guards);
    if (!guards)
        return tx_fail_memory(draft->error);
    draft->guard = tx_constant(&draft->graph, 1);
    for (uint32_t node = 0; node < draft->tree.count; node++) {
        guards[node] = draft->guard;
        draft->guard = guards[draft->tree.nodes[node].first];
        if (!lower_node(draft, node))
            return false;
        draft->guard = guard_after(draft, node, guards);
    }
    return true;
}

static bool lower_unguarded(tx_draft *draft)
{
    draft->guard = TX_NO_REF;
    for (uint32_t node = 0; node < draft->tree.count; node++)
        if (!lower_node(draft, node))
            return false;
    return true;
}

/* The parser trips over the comma of distanse(1, 2), but the fault is the name. */
static bool blame_misspelt_call(const tx_draft *draft, const tx_tokens *tokens)
{
    size_t at = 0;
    while (at < tokens->count &&
           (tokens->at[at].kind != TX_T_COMMA || tokens->at[at].span.start != draft->error->start))
        at++;
    if (at == tokens->count || draft->error->code != TX_ERROR_SYNTAX)
        return false;
    const tx_token *open = tx_enclosing_bracket(tokens, at);
    if (!open || open < tokens->at + 2 || open[-1].kind != TX_T_TIGHT || open[-2].kind != TX_T_WORD)
        return false;
    return !tx_is_digit(open[-2].text.data[0]) && tx_fail_unknown_function(draft, &open[-2]);
}

bool tx_draft_formula(tx_draft *draft, tx_str source, const tx_tokens *tokens)
{
    if (!tx_parse_formula(source, tokens, draft->arena, &draft->tree, draft->error))
        return blame_misspelt_call(draft, tokens);
    draft->terms = tx_arena_array(draft->arena, draft->tree.count, sizeof *draft->terms);
    draft->hole_numbers = tx_arena_zeroed(draft->arena, tokens->hole_count, sizeof(tx_ref));
    if (!draft->terms || !draft->hole_numbers ||
        !tx_graph_init(&draft->graph, draft->arena, draft->tree.count))
        return tx_fail_memory(draft->error);
    draft->hole_count = tokens->hole_count;
    draft->must_paste = tokens->is_unsettled;

    bool lowered = tokens->has_effects ? lower_guarded(draft) : lower_unguarded(draft);
    if (lowered) {
        uint32_t root = draft->tree.count - 1;
        draft->result = tx_value_of_node(draft, root);
        draft->meaning = draft->terms[root].meaning;
    }
    return draft->graph.out_of_memory ? tx_fail_memory(draft->error) : lowered;
}

bool tx_draft_always_fails(const tx_draft *draft)
{
    tx_refs result = draft->result;
    if (!tx_always_fails(&draft->graph, result.x) &&
        (result.y == TX_NO_REF || !tx_always_fails(&draft->graph, result.y)))
        return false;
    tx_diagnose(&(tx_trace){.draft = draft});
    return true;
}

bool tx_finish_formula(tx_draft *draft, tx_formula *formula)
{
    *formula = (tx_formula){0};
    if (draft->must_paste)
        return true;
    bool is_ordered = tx_order_loads(draft);
    const tx_code *code = tx_emit(&draft->graph, draft->result);
    *formula = (tx_formula){code, draft->loads, draft->load_count,
                            .takes_numbers = is_ordered && code && code->is_quick};
    return formula->code || tx_fail_memory(draft->error);
}

size_t tx_formula_size(const tx_formula *formula)
{
    size_t size = formula->code ? tx_arena_align(formula->code->size) : 0;
    for (size_t i = 0; i < formula->load_count; i++)
        size += sizeof(tx_load) + formula->loads[i].word.length;
    return size;
}

tx_formula tx_copy_formula(const tx_formula *formula, void *memory)
{
    if (!formula->code)
        return *formula;
    tx_load *loads = (void *)((char *)memory + tx_arena_align(formula->code->size));
    char *words = (char *)(loads + formula->load_count);
    for (size_t i = 0; i < formula->load_count; i++) {
        tx_str word = formula->loads[i].word;
        loads[i] = formula->loads[i];
        loads[i].word.data = word.length > 0 ? memcpy(words, word.data, word.length) : "";
        words += word.length;
    }
    return (tx_formula){memcpy(memory, formula->code, formula->code->size), loads,
                        formula->load_count, formula->takes_numbers};
}
