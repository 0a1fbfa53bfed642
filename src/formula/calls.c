/* Function calls: fitting the arguments to a row's parameters. */
#include "formula/lower.h"

/* What a row's `takes` says of the count, in plain numbers. */
typedef struct arity {
    size_t least, most; /* most may be SIZE_MAX */
    size_t step;
} arity;

static size_t width_of(char letter)
{
    return letter == 'v' ? 2 : 1;
}

static arity arity_of(const tx_function *function)
{
    if (function->callee.host) {
        const tx_host_function *host = (const void *)function;
        return (arity){host->min_args, host->max_args, 1};
    }
    if (function->takes[0] == 'h')
        return (arity){2, SIZE_MAX, 2};
    arity counts = {0, 0, 1};
    bool is_optional = false;
    for (const char *letter = function->takes; *letter; letter++) {
        if (letter[1] == '*')
            return (arity){counts.least, SIZE_MAX, width_of(*letter)};
        is_optional |= *letter == '|';
        counts.most += *letter == '|' ? 0 : width_of(*letter);
        counts.least += is_optional ? 0 : width_of(*letter);
    }
    return counts;
}

static bool accepts(arity counts, size_t count)
{
    return count >= counts.least && count <= counts.most &&
           (counts.step == 1 || (count - counts.least) % counts.step == 0);
}

/* Whether the number at this position and the next belong together. */
static bool pair_may_start(const char *takes, size_t position, size_t count)
{
    if (takes[0] == 'h')
        return position + 1 != count / 2;
    for (const char *letter = takes; *letter; letter++) {
        if (*letter == '|')
            continue;
        size_t width = width_of(*letter);
        if (letter[1] == '*' || position < width)
            return *letter == 'm' || (*letter == 'v' && position % 2 == 0);
        position -= width;
    }
    return false;
}

static const tx_function *next_overload(const tx_function *function)
{
    const tx_function *next = function + 1;
    if (function->callee.host || !next->topic.names)
        return NULL;
    return strcmp(next->topic.names, function->topic.names) == 0 ? next : NULL;
}

bool tx_hint_signature(tx_error *error, const tx_function *function)
{
    tx_str name = tx_first_name(function->topic.names);
    const tx_function *other = next_overload(function);
    arity counts = arity_of(function);
    if (function->callee.host)
        return counts.most == SIZE_MAX
                   ? tx_hint(error, "it takes %lu or more numbers", (unsigned long)counts.least)
               : counts.most == counts.least
                   ? tx_hint(error, "it takes %lu", (unsigned long)counts.least)
                   : tx_hint(error, "it takes %lu to %lu numbers", (unsigned long)counts.least,
                             (unsigned long)counts.most);
    if (!other)
        return tx_hint(error, "it is %.*s(%s)", TX_QUOTE(name), function->topic.params);
    return tx_hint(error, "it is %.*s(%s) or %.*s(%s)", TX_QUOTE(name), function->topic.params,
                   TX_QUOTE(name), other->topic.params);
}

/* Blames the last vector among the arguments. */
static bool fail_vector(tx_draft *draft, uint32_t call)
{
    uint32_t argument = call - 1;
    while (draft->terms[argument].value.y == TX_NO_REF)
        argument = tx_previous_sibling(&draft->tree, argument);
    return tx_fail_vector(draft, argument, call);
}

static TX_COLD bool fail_count(tx_draft *draft, uint32_t node, size_t count)
{
    const tx_token *name = tx_node_token(&draft->tree, node);
    const tx_function *function = name->function;
    arity counts = arity_of(function);
    size_t written = draft->tree.nodes[node].child_count;
    if (count > written && accepts(counts, written) && function->takes[0] == 'n' &&
        !next_overload(function))
        return fail_vector(draft, node);

    draft->has_surplus = count > counts.most && !next_overload(function);
    const char *problem = next_overload(function) ? "the wrong number of"
                          : count < counts.least  ? "too few"
                          : count > counts.most   ? "too many"
                                                  : "an odd number of";
    tx_set_error(draft->error, TX_ERROR_ARGUMENTS, "%s arguments for '%.*s': %lu given%s", problem,
                 TX_QUOTE(name->text), (unsigned long)count,
                 count > written ? ", counting a vector as two" : "");
    tx_hint_signature(draft->error, function);
    return tx_blame(draft, node);
}

typedef struct arguments {
    uint32_t *nodes;
    size_t node_count;
    tx_ref *numbers;
    size_t count;
    size_t missing; /* numbers that holes are expected to bring, as in d(${xy}, 0, 0) */
} arguments;

static bool is_raw(const tx_draft *draft, uint32_t node)
{
    return tx_node_token(&draft->tree, node)->flags & TX_TOKEN_RAW;
}

static bool is_unread_hole(const tx_draft *draft, uint32_t node)
{
    const tx_term *term = &draft->terms[node];
    return term->kind == TX_TERM_HOLE && term->value.x == TX_NO_REF && !is_raw(draft, node);
}

/* Also sets what is known to be missing. */
static size_t count_numbers(tx_draft *draft, arguments *args)
{
    size_t count = args->node_count;
    for (size_t i = 0; i < args->node_count; i++) {
        uint32_t node = args->nodes[i];
        if (is_unread_hole(draft, node))
            args->missing +=
                (draft->tree.tokens[draft->terms[node].token].flags & TX_TOKEN_PAIR) != 0;
        else if (!is_raw(draft, node))
            count += tx_value_of_node(draft, node).y != TX_NO_REF;
    }
    return count;
}

static tx_ref read_raw(tx_draft *draft, const tx_function *function, uint32_t node)
{
    const tx_token *token = tx_node_token(&draft->tree, node);
    if (token->kind == TX_T_WORD)
        return tx_constant(&draft->graph, function->read(token->text));
    return tx_add_load(
        draft, (tx_load){.shape = TX_SHAPE_RAW, .hole = token->hole, .read = function->read});
}

static void load_pair(tx_draft *draft, tx_term *hole)
{
    tx_load load = {.shape = TX_SHAPE_PAIR, .hole = draft->tree.tokens[hole->token].hole};
    hole->value.x = tx_add_load(draft, load);
    hole->value.y = tx_pasted(&draft->graph);
}

static bool gather(tx_draft *draft, uint32_t call, const tx_function *function, arguments *args,
                   size_t total)
{
    for (size_t i = 0; i < args->node_count; i++) {
        uint32_t node = args->nodes[i];
        tx_ref *next = &args->numbers[args->count];
        size_t position = args->count++;
        bool is_pair = total > args->node_count && pair_may_start(function->takes, position, total);
        if (is_pair && args->missing > 0 && is_unread_hole(draft, node)) {
            load_pair(draft, &draft->terms[node]);
            args->missing--;
        }
        if (is_raw(draft, node)) {
            *next = read_raw(draft, function, node);
        } else if (is_pair && tx_value_of_node(draft, node).y != TX_NO_REF) {
            *next = draft->terms[node].value.x;
            args->numbers[args->count++] = draft->terms[node].value.y;
        } else if (!tx_number_of_node(draft, node, call, next)) {
            return false;
        }
    }
    return true;
}

static tx_refs compute(tx_draft *draft, const tx_function *function, const arguments *args)
{
    const tx_callee *callee = &function->callee;
    if (function->op)
        return tx_scalar(tx_operate(&draft->graph, function->op, args->numbers));
    if (function->build)
        return function->build(&draft->graph, args->numbers, args->count);
    if (callee->number || callee->vector || tx_has_effects(callee))
        return tx_call_out(&draft->graph, callee, args->numbers, args->count, draft->guard);
    return tx_scalar(args->numbers[0]);
}

static const tx_function *choose_overload(const tx_function *first, size_t count)
{
    for (const tx_function *function = first; function; function = next_overload(function))
        if (accepts(arity_of(function), count))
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

TX_FLATTEN bool tx_lower_call(tx_draft *draft, uint32_t node)
{
    const tx_tree *tree = &draft->tree;
    const tx_function *named = tx_node_token(tree, node)->function;
    size_t child_count = tree->nodes[node].child_count;
    if (named->laziness == TX_LAZY_IF)
        return child_count == 3 ? tx_lower_choice(draft, node)
                                : fail_count(draft, node, child_count);

    uint32_t *room = tx_arena_array(draft->arena, child_count, 3 * sizeof *room);
    if (!room)
        return tx_fail_memory(draft->error);
    arguments args = {room, count_arguments(tree, node), room + child_count, 0, 0};
    tx_list_children(tree, node, args.nodes);

    size_t given = count_numbers(draft, &args);
    const tx_function *function = choose_overload(named, given + args.missing);
    while (!function && args.missing < args.node_count)
        function = choose_overload(named, given + ++args.missing);
    if (!function)
        return fail_count(draft, node, given);
    if (!gather(draft, node, function, &args, given + args.missing))
        return false;
    if (args.missing > 0)
        return fail_count(draft, node, given);
    return tx_set_term(draft, node, compute(draft, function, &args), function->means);
}
