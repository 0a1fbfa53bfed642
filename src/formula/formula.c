/* Compiling a formula: one pass over the tree builds the graph. Calls are lowered here too. */
#include "formula/lower.h"

/* Compiling takes a few hundred bytes for each token, so tokens have a limit that goes with that of
 * the source. */
enum { SOURCE_PER_TOKEN = 8, LEAST_TOKENS = 1 << 16 };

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
    const size_t *limits = scope->engine->limits;
    return (tx_lexer_settings){find_function, scope, limits[TX_LIMIT_NESTING],
                               limits[TX_LIMIT_SOURCE] / SOURCE_PER_TOKEN + LEAST_TOKENS};
}

/* ---- Calls: fitting the arguments to a function's parameters ---- */

/* Reports the last vector among the arguments as being where a number is needed. */
static bool fail_vector(tx_compiler *compiler, uint32_t call)
{
    uint32_t argument = call - 1;
    while (compiler->terms[argument].value.y == TX_NO_REF)
        argument = tx_previous_sibling(&compiler->tree, argument);
    return tx_fail_vector(compiler, argument, call);
}

static TX_COLD bool fail_count(tx_compiler *compiler, uint32_t node, size_t count)
{
    const tx_token *name = tx_node_token(&compiler->tree, node);
    const tx_function *function = name->function;
    tx_arity counts = tx_arity_of(function);
    size_t written = compiler->tree.nodes[node].child_count;
    if (count > written && tx_takes_count(function, written) && function->takes[0] == 'n' &&
        !tx_next_overload(function))
        return fail_vector(compiler, node);

    compiler->has_surplus = count > counts.most && !tx_next_overload(function);
    const char *problem = tx_next_overload(function) ? N_("the wrong number of")
                          : count < counts.least     ? N_("too few")
                          : count > counts.most      ? N_("too many")
                                                     : N_("an odd number of");
    tx_set_error(compiler->error, TX_ERROR_ARGUMENTS,
                 count > written
                     ? N_("%s arguments for '%.*s': %lu given, counting a vector as two")
                     : N_("%s arguments for '%.*s': %lu given"),
                 problem, TX_QUOTE(name->text), (unsigned long)count);
    tx_hint_signature(compiler->error, function);
    return tx_blame(compiler, node);
}

typedef struct arguments {
    uint32_t *nodes;
    size_t node_count;
    tx_ref *numbers;
    size_t count;
    size_t missing; /* numbers that holes are expected to bring, as in d(${xy}, 0, 0) */
} arguments;

static bool is_raw(const tx_compiler *compiler, uint32_t node)
{
    return tx_node_token(&compiler->tree, node)->flags & TX_TOKEN_RAW;
}

static bool is_unread_hole(const tx_compiler *compiler, uint32_t node)
{
    const tx_term *term = &compiler->terms[node];
    return term->kind == TX_TERM_HOLE && term->value.x == TX_NO_REF && !is_raw(compiler, node);
}

/* Counts the numbers among the arguments, a vector as two. A hole that is known to bring a pair
 * counts as one here, and adds the other to args->missing. */
static size_t count_numbers(tx_compiler *compiler, arguments *args)
{
    size_t count = args->node_count;
    for (size_t i = 0; i < args->node_count; i++) {
        uint32_t node = args->nodes[i];
        if (is_unread_hole(compiler, node))
            args->missing +=
                (compiler->tree.tokens[compiler->terms[node].token].flags & TX_TOKEN_PAIR) != 0;
        else if (!is_raw(compiler, node))
            count += tx_value_of_node(compiler, node).y != TX_NO_REF;
    }
    return count;
}

static tx_ref read_raw(tx_compiler *compiler, const tx_function *function, uint32_t node)
{
    const tx_token *token = tx_node_token(&compiler->tree, node);
    if (token->kind == TX_T_WORD)
        return tx_constant(&compiler->graph, function->read(token->text));
    return tx_add_load(
        compiler, (tx_load){.shape = TX_SHAPE_RAW, .hole = token->hole, .read = function->read});
}

static void load_pair(tx_compiler *compiler, tx_term *hole)
{
    tx_load load = {.shape = TX_SHAPE_PAIR, .hole = compiler->tree.tokens[hole->token].hole};
    hole->value.x = tx_add_load(compiler, load);
    hole->value.y = tx_pasted(&compiler->graph);
}

static bool gather(tx_compiler *compiler, uint32_t call, const tx_function *function,
                   arguments *args, size_t total)
{
    for (size_t i = 0; i < args->node_count; i++) {
        uint32_t node = args->nodes[i];
        tx_ref *next = &args->numbers[args->count];
        size_t position = args->count++;
        bool is_pair = total > args->node_count && tx_takes_vector_at(function, position, total);
        if (is_pair && args->missing > 0 && is_unread_hole(compiler, node)) {
            load_pair(compiler, &compiler->terms[node]);
            args->missing--;
        }
        if (is_raw(compiler, node)) {
            *next = read_raw(compiler, function, node);
        } else if (is_pair && tx_value_of_node(compiler, node).y != TX_NO_REF) {
            *next = compiler->terms[node].value.x;
            args->numbers[args->count++] = compiler->terms[node].value.y;
        } else if (!tx_number_of_node(compiler, node, call, next)) {
            return false;
        }
    }
    return true;
}

static tx_refs compute(tx_compiler *compiler, const tx_function *function, const arguments *args)
{
    const tx_callee *callee = &function->callee;
    compiler->has_addition |= callee->host || (function->added && function->added[0] == '*');
    if (function->op)
        return tx_scalar(tx_operate(&compiler->graph, function->op, args->numbers));
    if (function->build)
        return function->build(&compiler->graph, args->numbers, args->count);
    if (callee->number || callee->vector || tx_has_effects(callee))
        return tx_call_out(&compiler->graph, callee, args->numbers, args->count,
                           compiler->condition);
    return tx_scalar(args->numbers[0]);
}

static const tx_function *choose_overload(const tx_function *first, size_t count)
{
    for (const tx_function *function = first; function; function = tx_next_overload(function))
        if (tx_takes_count(function, count))
            return function;
    return NULL;
}

/* f() has one argument, which is 0, except that a host's function may have none. */
static size_t count_arguments(const tx_tree *tree, uint32_t node)
{
    const tx_function *function = tx_node_token(tree, node)->function;
    bool is_empty =
        tree->nodes[node].child_count == 1 && tx_node_token(tree, node - 1)->kind == TX_T_NOTHING;
    return is_empty && function->callee.host ? 0 : tree->nodes[node].child_count;
}

static TX_FLATTEN bool lower_call(tx_compiler *compiler, uint32_t node)
{
    const tx_tree *tree = &compiler->tree;
    const tx_function *named = tx_node_token(tree, node)->function;
    size_t child_count = tree->nodes[node].child_count;
    if (named->laziness == TX_LAZY_IF)
        return child_count == 3 ? tx_lower_choice(compiler, node)
                                : fail_count(compiler, node, child_count);

    uint32_t *room = tx_arena_array(compiler->arena, child_count, 3 * sizeof *room);
    if (!room)
        return tx_fail_memory(compiler->error);
    arguments args = {room, count_arguments(tree, node), room + child_count, 0, 0};
    tx_list_children(tree, node, args.nodes);

    size_t given = count_numbers(compiler, &args);
    const tx_function *function = choose_overload(named, given + args.missing);
    while (!function && args.missing < args.node_count)
        function = choose_overload(named, given + ++args.missing);
    if (!function)
        return fail_count(compiler, node, given);
    if (!gather(compiler, node, function, &args, given + args.missing))
        return false;
    if (args.missing > 0)
        return fail_count(compiler, node, given);
    return tx_set_term(compiler, node, compute(compiler, function, &args), function->means);
}

/* ---- The whole tree ---- */

static TX_INLINE bool lower_exactly(tx_compiler *compiler, uint32_t node)
{
    switch (compiler->tree.nodes[node].kind) {
    case TX_NODE_LEAF:
        return tx_lower_leaf(compiler, node);
    case TX_NODE_GROUP: {
        tx_refs inner = tx_value_of_node(compiler, node - 1);
        return tx_set_term(compiler, node, inner, compiler->terms[node - 1].meaning);
    }
    case TX_NODE_MEMBER:
        return tx_lower_member(compiler, node);
    case TX_NODE_PREFIX:
        return tx_lower_prefix(compiler, node);
    case TX_NODE_SIGN:
        return tx_lower_sign(compiler, node);
    case TX_NODE_BINARY:
        return tx_lower_binary(compiler, node);
    case TX_NODE_CHOICE:
        return tx_lower_choice(compiler, node);
    default:
        return lower_call(compiler, node);
    }
}

/* Triggernometry rounds what an operator, a function or a bracket gives. It does not round a number
 * as it was typed or pasted, and a sign or a ?? hands on such a number as it is. */
static TX_INLINE bool lower_node(tx_compiler *compiler, uint32_t node)
{
    if (!lower_exactly(compiler, node))
        return false;
    const tx_node *at = &compiler->tree.nodes[node];
    tx_term *term = &compiler->terms[node];
    compiler->has_addition |= term->kind == TX_TERM_VECTOR;
    if (!compiler->has_addition && at->kind != TX_NODE_LEAF && at->kind != TX_NODE_SIGN &&
        at->symbol != TX_T_OR_ELSE && term->meaning != TX_MEANS_TRUTH)
        term->value.x = tx_as_kept(compiler, term->value.x);
    return true;
}

/* The bytecode computes both sides of every choice, but a host's function must not be called on the
 * side that is not taken. So such a call has a condition: a value that is 1 if a run reaches it. In
 * `a ? f(1) : g(2)` that is `a` for f, and `!a` for g. This works out the condition of whatever
 * follows a node. conditions[n] is the one that was in force when node n was reached. */
static tx_ref condition_after(tx_compiler *compiler, uint32_t node, const tx_ref *conditions)
{
    const tx_tree *tree = &compiler->tree;
    uint32_t parent = tree->nodes[node].parent;
    tx_laziness laziness = parent == TX_NO_NODE ? TX_EAGER : tx_laziness_of(tree, parent);
    if (laziness == TX_EAGER || node + 1 == parent)
        return conditions[tree->nodes[node].first];

    bool is_first = tree->nodes[node].first == tree->nodes[parent].first;
    bool before_else = laziness == TX_LAZY_IF && !is_first;
    uint32_t test = before_else ? tx_previous_sibling(tree, node) : node;
    tx_ref passes = tx_value_of_node(compiler, test).x;
    if (before_else || laziness == TX_LAZY_OR)
        passes = TX_OPERATE(&compiler->graph, NOT, passes);
    return TX_OPERATE(&compiler->graph, AND, conditions[tree->nodes[test].first], passes);
}

static bool lower_conditionally(tx_compiler *compiler)
{
    tx_ref *conditions = tx_arena_array(compiler->arena, compiler->tree.count, sizeof *conditions);
    if (!conditions)
        return tx_fail_memory(compiler->error);
    compiler->condition = tx_constant(&compiler->graph, 1);
    for (uint32_t node = 0; node < compiler->tree.count; node++) {
        conditions[node] = compiler->condition;
        compiler->condition = conditions[compiler->tree.nodes[node].first];
        if (!lower_node(compiler, node))
            return tx_blame_unknown_name(compiler, node);
        compiler->condition = condition_after(compiler, node, conditions);
    }
    return true;
}

static bool lower_plainly(tx_compiler *compiler)
{
    compiler->condition = TX_NO_REF;
    for (uint32_t node = 0; node < compiler->tree.count; node++)
        if (!lower_node(compiler, node))
            return tx_blame_unknown_name(compiler, node);
    return true;
}

/* The parser trips over the comma of distanse(1, 2), but the fault is the name. */
static bool blame_misspelt_call(const tx_compiler *compiler, const tx_tokens *tokens)
{
    size_t at = 0;
    while (at < tokens->count && (tokens->at[at].kind != TX_T_COMMA ||
                                  tokens->at[at].span.start != compiler->error->start))
        at++;
    if (at == tokens->count || compiler->error->code != TX_ERROR_SYNTAX)
        return false;
    const tx_token *open = tx_enclosing_bracket(tokens, at);
    if (!open || open < tokens->at + 2 || open[-1].kind != TX_T_TIGHT || open[-2].kind != TX_T_WORD)
        return false;
    return !tx_is_digit(open[-2].text.data[0]) && tx_fail_unknown_function(compiler, &open[-2]);
}

static bool lower_tree(tx_compiler *compiler, const tx_tokens *tokens)
{
    compiler->hole_numbers = tx_arena_zeroed(compiler->arena, tokens->hole_count, sizeof(tx_ref));
    if (!compiler->hole_numbers ||
        !tx_graph_init(&compiler->graph, compiler->arena, compiler->tree.count))
        return tx_fail_memory(compiler->error);
    compiler->load_count = 0;
    bool skips_effects = compiler->has_addition && tokens->has_effects;
    if (!(skips_effects ? lower_conditionally(compiler) : lower_plainly(compiler)))
        return false;
    uint32_t root = compiler->tree.count - 1;
    compiler->result = tx_value_of_node(compiler, root);
    compiler->meaning = compiler->terms[root].meaning;
    return true;
}

/* Fails on the first node that Triggernometry refuses. A word such as 2π is passed over: the game
 * takes it for plain text, which fails only if a run needs it as a number. */
static bool check_for_game(const tx_compiler *compiler)
{
    for (uint32_t node = 0; node < compiler->tree.count; node++)
        if (!compiler->terms[node].is_lenient &&
            tx_is_refused_by_game(compiler, node, compiler->error))
            return false;
    return true;
}

bool tx_build_graph(tx_compiler *compiler, tx_str source, const tx_tokens *tokens)
{
    if (!tx_parse_formula(source, tokens, compiler->arena, &compiler->tree, compiler->error))
        return blame_misspelt_call(compiler, tokens);
    compiler->terms =
        tx_arena_array(compiler->arena, compiler->tree.count, sizeof *compiler->terms);
    if (!compiler->terms)
        return tx_fail_memory(compiler->error);
    compiler->must_paste = tokens->may_join_tokens;

    /* The tree is lowered for Triggernometry's arithmetic until an addition shows otherwise. It is
     * lowered again only if what came before the addition would have come out differently. */
    bool lowered =
        lower_tree(compiler, tokens) && (!compiler->scope->is_for_game || check_for_game(compiler));
    if (lowered && !compiler->has_addition)
        lowered = tx_compute_both_sides(compiler);
    else if (lowered && (compiler->has_rounded || tokens->has_effects))
        lowered = lower_tree(compiler, tokens);
    return compiler->graph.out_of_memory ? tx_fail_memory(compiler->error) : lowered;
}

bool tx_folds_to_failure(const tx_compiler *compiler)
{
    tx_refs result = compiler->result;
    if (!tx_always_fails(&compiler->graph, result.x) &&
        (result.y == TX_NO_REF || !tx_always_fails(&compiler->graph, result.y)))
        return false;
    tx_diagnose(&(tx_trace){.compiler = compiler});
    return true;
}

const tx_code *tx_emit_formula(tx_compiler *compiler)
{
    const tx_code *code = tx_emit(&compiler->graph, compiler->result);
    return code ? code : (tx_fail_memory(compiler->error), NULL);
}

bool tx_keep_formula(tx_compiler *compiler, tx_arena *arena, tx_formula *formula)
{
    *formula = (tx_formula){0};
    if (compiler->must_paste)
        return true;
    const tx_code *code = tx_emit_formula(compiler);
    if (!code)
        return false;
    code = tx_arena_copy(arena, code, code->size);
    tx_load *loads = tx_arena_array(arena, compiler->load_count, sizeof *loads);
    if (!code || !loads)
        return tx_fail_memory(compiler->error);
    for (size_t i = 0; i < compiler->load_count; i++) {
        loads[i] = compiler->loads[i];
        tx_str *word = &loads[i].word;
        word->data = word->length > 0 ? tx_arena_string(arena, *word) : "";
        if (!word->data)
            return tx_fail_memory(compiler->error);
    }
    *formula = (tx_formula){code, loads, compiler->load_count};
    return true;
}
