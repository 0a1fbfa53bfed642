/* Holes, and what a pasted minus does to the formula around it.
 *
 * The lexer puts a sign token before a hole, so the grammar gives it the reach that a typed sign
 * would have. Mostly that comes to the same as the hole's own negative value. */
#include "formula/lower.h"

tx_ref tx_add_load(tx_draft *draft, tx_load load)
{
    tx_load *loads = tx_arena_grow(draft->arena, draft->loads, &draft->load_capacity,
                                   draft->load_count + 1, sizeof *loads);
    draft->graph.out_of_memory |= !loads;
    if (loads) {
        draft->loads = loads;
        loads[draft->load_count++] = load;
    }
    return tx_pasted(&draft->graph);
}

tx_ref tx_load_number(tx_draft *draft, uint32_t token)
{
    const tx_token *hole = &draft->tree.tokens[token];
    bool follows_bracket = token >= 2 && hole[-2].kind == TX_T_CLOSE &&
                           hole[-1].kind == TX_T_TIMES && hole[-1].span.start == hole[-1].span.end;
    if (follows_bracket)
        return tx_add_load(draft, (tx_load){.shape = TX_SHAPE_UNSIGNED, .hole = hole->hole});
    tx_ref *number = &draft->hole_numbers[hole->hole];
    if (*number == 0)
        *number = tx_add_load(draft, (tx_load){.shape = TX_SHAPE_NUMBER, .hole = hole->hole});
    return *number;
}

bool tx_order_loads(tx_draft *draft)
{
    for (size_t i = 0; i < draft->load_count; i++)
        if (draft->loads[i].shape != TX_SHAPE_NUMBER || draft->loads[i].hole >= draft->load_count)
            return false;
    for (uint32_t hole = 0; hole < draft->load_count; hole++) {
        draft->loads[hole].hole = hole;
        draft->graph.values[draft->hole_numbers[hole]].index = hole;
    }
    return draft->load_count == draft->hole_count;
}

static bool is_pasted_sign(const tx_tree *tree, uint32_t node)
{
    return tx_node_token(tree, node)->flags & TX_TOKEN_PASTED_SIGN;
}

bool tx_sign_applies_late(const tx_tree *tree, uint32_t leaf)
{
    uint32_t token = tree->nodes[leaf].token;
    if (token == 0 || !(tree->tokens[token - 1].flags & TX_TOKEN_PASTED_SIGN))
        return false;
    for (uint32_t node = tree->nodes[leaf].parent; !is_pasted_sign(tree, node);
         node = tree->nodes[node].parent) {
        tx_token_kind op = tx_binary_operator(tree, node);
        if (op == TX_T_POWER || op == TX_T_MODULO || op == TX_T_FLOOR_DIVIDE)
            return true;
    }
    return false;
}

/* The hole's number, for its sign. */
static tx_ref sign_source(tx_draft *draft, uint32_t sign)
{
    return tx_load_number(draft, draft->tree.nodes[sign].token + 1);
}

bool tx_lower_pasted_sign(tx_draft *draft, uint32_t node)
{
    const tx_tree *tree = &draft->tree;
    draft->terms[node] = draft->terms[node - 1];
    if (tree->nodes[node - 1].kind == TX_NODE_LEAF ||
        !tx_sign_applies_late(tree, tree->nodes[node].first))
        return true;
    tx_refs value = draft->terms[node].value;
    tx_ref sign = sign_source(draft, node);
    value.x = TX_OPERATE(&draft->graph, WITH_SIGN, value.x, sign);
    if (value.y != TX_NO_REF)
        value.y = TX_OPERATE(&draft->graph, WITH_SIGN, value.y, sign);
    return tx_set_term(draft, node, value, TX_MEANS_NUMBER);
}

/* ---- Sums ----
 *
 * Minus is tighter than plus, so a + ${x} - b is a + (3 - b) for 3, but (a - 3) - b for -3. The
 * two round differently, and that shows in the fifteenth digit. */

typedef struct summand {
    uint32_t node;
    bool is_subtracted;
} summand;

static bool adds(tx_token_kind op)
{
    return op == TX_T_PLUS || op == TX_T_MINUS;
}

/* Whether the node is part of a longer chain of + and -. */
static bool is_inner_sum(const tx_tree *tree, uint32_t node)
{
    return adds(tx_bare_operator(tree, node)) &&
           adds(tx_binary_operator(tree, tree->nodes[node].parent));
}

/* Lists the summands under a node from the last to the first. */
static size_t list_summands(const tx_tree *tree, uint32_t top, summand *summands)
{
    size_t count = 0;
    for (uint32_t end = top; end > tree->nodes[top].first;) {
        uint32_t node = end - 1;
        end = is_inner_sum(tree, node) ? node : tree->nodes[node].first;
        if (is_inner_sum(tree, node))
            continue;
        /* Its operator is that of the lowest sum that it starts the right side of. */
        uint32_t side = node;
        while (side != top && side + 1 != tree->nodes[side].parent)
            side = tree->nodes[side].parent;
        bool is_subtracted =
            side != top && tx_binary_operator(tree, tree->nodes[side].parent) == TX_T_MINUS;
        if (summands)
            summands[count] = (summand){node, is_subtracted};
        count++;
    }
    return count;
}

/* A sum is a total of finished groups, and the group that subtractions still go to. */
typedef struct running_sum {
    tx_ref total; /* TX_NO_REF at first */
    tx_ref group;
} running_sum;

static tx_ref closed(tx_graph *graph, running_sum sum)
{
    return sum.total == TX_NO_REF ? sum.group : TX_OPERATE(graph, ADD, sum.total, sum.group);
}

static running_sum add_either_way(tx_draft *draft, running_sum sum, summand next, tx_ref value)
{
    tx_graph *graph = &draft->graph;
    running_sum minus = {sum.total == TX_NO_REF ? tx_constant(graph, 0) : sum.total, 0};
    minus.group = tx_operate(graph, next.is_subtracted ? TX_OP_SUB : TX_OP_ADD,
                             (const tx_ref[]){sum.group, value});
    running_sum plus = {closed(graph, sum), 0};
    plus.group = next.is_subtracted ? TX_OPERATE(graph, NEGATE, value) : value;

    running_sum if_negative = next.is_subtracted ? plus : minus;
    running_sum otherwise = next.is_subtracted ? minus : plus;
    tx_ref sign = sign_source(draft, next.node);
    sum.total = TX_OPERATE(graph, IF_MINUS, sign, if_negative.total, otherwise.total);
    sum.group = TX_OPERATE(graph, IF_MINUS, sign, if_negative.group, otherwise.group);
    return sum;
}

static tx_ref sum_up(tx_draft *draft, const summand *summands, size_t count, bool of_y)
{
    const tx_tree *tree = &draft->tree;
    tx_graph *graph = &draft->graph;
    running_sum sum = {TX_NO_REF, TX_NO_REF};
    for (size_t i = count; i-- > 0;) {
        summand next = summands[i];
        tx_ref value = of_y ? draft->terms[next.node].value.y : draft->terms[next.node].value.x;
        bool is_pasted = is_pasted_sign(tree, next.node);
        bool ends_group = i == 0 || (!summands[i - 1].is_subtracted &&
                                     !is_pasted_sign(tree, summands[i - 1].node));
        if (sum.group == TX_NO_REF)
            sum.group = value;
        else if (is_pasted && !(ends_group && sum.total == TX_NO_REF))
            sum = add_either_way(draft, sum, next, value);
        else if (next.is_subtracted)
            sum.group = TX_OPERATE(graph, SUB, sum.group, value);
        else
            sum = (running_sum){closed(graph, sum), value};
    }
    return closed(graph, sum);
}

bool tx_regroup_sum(tx_draft *draft, uint32_t node)
{
    const tx_tree *tree = &draft->tree;
    if (!adds(tx_binary_operator(tree, node)) || is_inner_sum(tree, node))
        return true;
    size_t count = list_summands(tree, node, NULL);
    summand *summands = tx_arena_array(draft->arena, count, sizeof *summands);
    if (!summands)
        return tx_fail_memory(draft->error);
    list_summands(tree, node, summands);
    tx_refs *value = &draft->terms[node].value;
    value->x = sum_up(draft, summands, count, false);
    if (value->y != TX_NO_REF)
        value->y = sum_up(draft, summands, count, true);
    return true;
}
