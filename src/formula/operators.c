/* Lowering operators: signs, == and ??, and those that are a row of the table in builtins/math. */
#include "base/number.h"
#include "formula/lower.h"

/* ---- Pasted signs ----
 *
 * The lexer puts a sign token before each hole, so that the grammar gives a pasted minus the reach
 * of a typed one. Mostly that comes to the same as loading a negative number. */

/* The number in the hole after a pasted sign. Only its sign is wanted. */
static tx_ref sign_source(tx_compiler *compiler, uint32_t sign)
{
    return tx_load_number(compiler, compiler->tree.nodes[sign].token + 1);
}

static bool lower_pasted_sign(tx_compiler *compiler, uint32_t node)
{
    const tx_tree *tree = &compiler->tree;
    compiler->terms[node] = compiler->terms[node - 1];
    if (tree->nodes[node - 1].kind == TX_NODE_LEAF ||
        !tx_sign_applies_late(tree, tree->nodes[node].first))
        return true;
    tx_refs value = compiler->terms[node].value;
    tx_ref sign = sign_source(compiler, node);
    value.x = TX_OPERATE(&compiler->graph, WITH_SIGN, value.x, sign);
    if (value.y != TX_NO_REF)
        value.y = TX_OPERATE(&compiler->graph, WITH_SIGN, value.y, sign);
    return tx_set_term(compiler, node, value, TX_MEANS_NUMBER);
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

static tx_ref add_or_subtract(tx_compiler *compiler, tx_ref a, bool subtracts, tx_ref b)
{
    tx_op op = subtracts ? TX_OP_SUB : TX_OP_ADD;
    return tx_as_kept(compiler, tx_operate(&compiler->graph, op, (const tx_ref[]){a, b}));
}

static tx_ref closed(tx_compiler *compiler, running_sum sum)
{
    return sum.total == TX_NO_REF ? sum.group
                                  : add_or_subtract(compiler, sum.total, false, sum.group);
}

static running_sum add_either_way(tx_compiler *compiler, running_sum sum, summand next,
                                  tx_ref value)
{
    tx_graph *graph = &compiler->graph;
    running_sum minus = {sum.total == TX_NO_REF ? tx_constant(graph, 0) : sum.total, 0};
    minus.group = add_or_subtract(compiler, sum.group, next.is_subtracted, value);
    running_sum plus = {closed(compiler, sum), 0};
    plus.group = next.is_subtracted ? TX_OPERATE(graph, NEGATE, value) : value;

    running_sum if_negative = next.is_subtracted ? plus : minus;
    running_sum otherwise = next.is_subtracted ? minus : plus;
    tx_ref sign = sign_source(compiler, next.node);
    sum.total = TX_OPERATE(graph, IF_MINUS, sign, if_negative.total, otherwise.total);
    sum.group = TX_OPERATE(graph, IF_MINUS, sign, if_negative.group, otherwise.group);
    return sum;
}

static tx_ref sum_up(tx_compiler *compiler, const summand *summands, size_t count, bool of_y)
{
    const tx_tree *tree = &compiler->tree;
    running_sum sum = {TX_NO_REF, TX_NO_REF};
    for (size_t i = count; i-- > 0;) {
        summand next = summands[i];
        tx_ref value =
            of_y ? compiler->terms[next.node].value.y : compiler->terms[next.node].value.x;
        bool is_pasted = tx_is_pasted_sign(tree, next.node);
        bool ends_group = i == 0 || (!summands[i - 1].is_subtracted &&
                                     !tx_is_pasted_sign(tree, summands[i - 1].node));
        if (sum.group == TX_NO_REF)
            sum.group = value;
        else if (is_pasted && !(ends_group && sum.total == TX_NO_REF))
            sum = add_either_way(compiler, sum, next, value);
        else if (next.is_subtracted)
            sum.group = add_or_subtract(compiler, sum.group, true, value);
        else
            sum = (running_sum){closed(compiler, sum), value};
    }
    return closed(compiler, sum);
}

static bool regroup_sum(tx_compiler *compiler, uint32_t node)
{
    const tx_tree *tree = &compiler->tree;
    if (!adds(tx_binary_operator(tree, node)) || is_inner_sum(tree, node))
        return true;
    size_t count = list_summands(tree, node, NULL);
    summand *summands = tx_arena_array(compiler->arena, count, sizeof *summands);
    if (!summands)
        return tx_fail_memory(compiler->error);
    list_summands(tree, node, summands);
    tx_refs *value = &compiler->terms[node].value;
    value->x = sum_up(compiler, summands, count, false);
    if (value->y != TX_NO_REF)
        value->y = sum_up(compiler, summands, count, true);
    return true;
}

/* ---- == and ??, which look at their operands as text ---- */

static const tx_token *token_of(const tx_compiler *compiler, const tx_term *term)
{
    return &compiler->tree.tokens[term->token];
}

/* A minus becomes part of a word, or takes away the one that a filter's value starts with. */
static tx_str typed_text(tx_compiler *compiler, const tx_term *word)
{
    tx_str text = token_of(compiler, word)->text;
    if (!word->is_negated)
        return text;
    if (tx_str_starts(text, TX_STR("-")))
        return tx_str_from(text, 1);
    tx_builder negated = tx_builder_in(compiler->arena, text.length + 1);
    tx_add_char(&negated, '-');
    tx_add(&negated, text);
    compiler->graph.out_of_memory |= negated.status != TX_OK;
    return tx_builder_finish(&negated);
}

/* An empty value leaves nothing between two tokens, which only the edge of a group allows. */
static bool is_at_edge(const tx_compiler *compiler, const tx_term *hole)
{
    const tx_token *token = token_of(compiler, hole), *first = token;
    if (hole->token > 0 && token[-1].flags & TX_TOKEN_PASTED_SIGN)
        first--;
    bool starts = first == compiler->tree.tokens || tx_opens_group(first[-1].kind);
    return starts || (first[-1].kind == TX_T_SAME_TEXT && tx_closes_group(token[1].kind));
}

static tx_load load_for(const tx_compiler *compiler, tx_shape shape, const tx_term *hole)
{
    return (tx_load){.shape = shape,
                     .hole = token_of(compiler, hole)->hole,
                     .may_be_empty = is_at_edge(compiler, hole)};
}

static tx_ref same_digits(tx_compiler *compiler, tx_ref a, tx_ref b)
{
    return tx_build_operator(&compiler->graph, tx_operator_of(TX_T_SAME_TEXT), a, b);
}

static tx_ref compare_hole(tx_compiler *compiler, const tx_term *hole, const tx_term *other)
{
    tx_load load = load_for(compiler, TX_SHAPE_PRINTED, hole);
    if (other->kind == TX_TERM_NUMBER)
        return same_digits(compiler, tx_add_load(compiler, load), other->value.x);
    if (other->kind == TX_TERM_WORD) {
        load.shape = TX_SHAPE_SAME_AS_WORD;
        load.word = typed_text(compiler, other);
    } else {
        load.shape = TX_SHAPE_SAME_AS_HOLE;
        load.other_hole = token_of(compiler, other)->hole;
        load.other_may_be_empty = is_at_edge(compiler, other);
    }
    return tx_add_load(compiler, load);
}

static tx_ref compare_word(tx_compiler *compiler, const tx_term *word, const tx_term *other)
{
    tx_graph *graph = &compiler->graph;
    tx_str text = typed_text(compiler, word);
    if (other->kind == TX_TERM_WORD)
        return tx_constant(graph, tx_str_equal(text, typed_text(compiler, other)));
    double number;
    if (tx_read_printed(text, &number))
        return same_digits(compiler, tx_constant(graph, number), other->value.x);
    return TX_OPERATE(graph, KEEP, tx_constant(graph, 0), other->value.x);
}

static tx_ref with_discarded(tx_graph *graph, tx_ref value, const tx_term *term)
{
    bool has_discarded = term->kind == TX_TERM_WORD && term->discarded != TX_NO_REF;
    return has_discarded ? TX_OPERATE(graph, KEEP, value, term->discarded) : value;
}

static bool check_not_vector(tx_compiler *compiler, uint32_t operand, uint32_t node)
{
    return compiler->terms[operand].kind != TX_TERM_VECTOR ||
           tx_fail_vector(compiler, operand, node);
}

static bool lower_same_text(tx_compiler *compiler, uint32_t node)
{
    uint32_t left = tx_left_child(&compiler->tree, node), right = node - 1;
    if (!check_not_vector(compiler, left, node) || !check_not_vector(compiler, right, node))
        return false;
    const tx_term *a = &compiler->terms[left], *b = &compiler->terms[right];
    if (a->kind < b->kind) { /* so that a hole comes before a word, and a word before a number */
        a = b;
        b = &compiler->terms[left];
    }
    compiler->must_paste |= a->hides_text || b->hides_text;
    tx_ref same = a->kind == TX_TERM_HOLE   ? compare_hole(compiler, a, b)
                  : a->kind == TX_TERM_WORD ? compare_word(compiler, a, b)
                                            : same_digits(compiler, a->value.x, b->value.x);
    same = with_discarded(&compiler->graph, with_discarded(&compiler->graph, same, a), b);
    return tx_set_number(compiler, node, same, TX_MEANS_TRUTH);
}

/* The side that is not chosen is still computed, so its failure counts. Plain text is not one. */
static tx_ref as_discarded(tx_compiler *compiler, uint32_t node)
{
    const tx_term *term = &compiler->terms[node];
    if (term->kind == TX_TERM_WORD)
        return term->discarded;
    tx_refs value = tx_value_of_node(compiler, node);
    return value.y == TX_NO_REF ? value.x : TX_OPERATE(&compiler->graph, KEEP, value.x, value.y);
}

static bool lower_hole_or_else(tx_compiler *compiler, uint32_t node, const tx_term *hole)
{
    tx_graph *graph = &compiler->graph;
    tx_ref is_number = tx_add_load(compiler, load_for(compiler, TX_SHAPE_NUMBER_OR_WORD, hole));
    tx_ref number = tx_pasted(graph), discarded = as_discarded(compiler, node - 1);
    tx_refs otherwise = tx_value_of_node(compiler, node - 1);
    /* Pasting reads the right side only if it is needed, which matters unless it is a number. */
    const tx_term *right = &compiler->terms[node - 1];
    compiler->must_paste |= otherwise.y != TX_NO_REF || right->is_text || right->is_lenient;
    tx_ref chosen = TX_OPERATE(graph, IF, is_number, number, otherwise.x);
    tx_set_number(compiler, node,
                  discarded == TX_NO_REF ? chosen : TX_OPERATE(graph, KEEP, chosen, discarded),
                  TX_MEANS_NUMBER);
    compiler->terms[node].hides_text = true;
    return true;
}

static bool lower_or_else(tx_compiler *compiler, uint32_t node)
{
    const tx_term *left = &compiler->terms[tx_left_child(&compiler->tree, node)];
    tx_term *result = &compiler->terms[node];
    double number;
    if (left->kind == TX_TERM_HOLE)
        return lower_hole_or_else(compiler, node, left);
    if (left->kind == TX_TERM_WORD && !tx_read_decimal(token_of(compiler, left)->text, &number)) {
        *result = compiler->terms[node - 1];
        /* The hole now stands for the whole ??, so the tokens beside it say nothing about it. */
        compiler->must_paste |= result->kind == TX_TERM_HOLE;
        return true;
    }
    tx_ref discarded = as_discarded(compiler, node - 1);
    *result = *left;
    if (left->kind == TX_TERM_WORD)
        result->discarded = discarded;
    else if (discarded != TX_NO_REF)
        result->value.x = TX_OPERATE(&compiler->graph, KEEP, left->value.x, discarded);
    return true;
}

/* ---- The other operators ---- */

static int prefix_looseness(tx_token_kind kind)
{
    return kind == TX_T_NOT ? 1 : kind == TX_T_BIT_NOT ? 2 : 0;
}

/* Prefix operators have levels too, so Triggernometry tries the √ of √!x while !x is still text. */
static bool check_prefix_order(const tx_compiler *compiler, uint32_t node)
{
    const tx_token *outer = tx_node_token(&compiler->tree, node), *inner = outer + 1;
    while (tx_is_sign(inner->kind))
        inner++;
    if (prefix_looseness(inner->kind) <= prefix_looseness(outer->kind))
        return true;
    tx_str source = compiler->tree.source;
    tx_set_error(compiler->error, TX_ERROR_SYNTAX, "expected brackets around '%.*s' after '%.*s'",
                 TX_QUOTE(tx_str_in(source, compiler->tree.nodes[node - 1].span)),
                 TX_QUOTE(tx_str_in(source, outer->span)));
    return tx_blame(compiler, node - 1);
}

bool tx_lower_prefix(tx_compiler *compiler, uint32_t node)
{
    const tx_operator *row = tx_operator_of(tx_node_token(&compiler->tree, node)->kind);
    tx_ref operand;
    return check_prefix_order(compiler, node) &&
           tx_number_of_node(compiler, node - 1, node, &operand) &&
           tx_set_number(compiler, node,
                         tx_build_operator(&compiler->graph, row, operand, TX_NO_REF), row->means);
}

bool tx_lower_sign(tx_compiler *compiler, uint32_t node)
{
    uint8_t flags = tx_node_token(&compiler->tree, node)->flags;
    if (flags & TX_TOKEN_PASTED_SIGN)
        return lower_pasted_sign(compiler, node);
    const tx_term *operand = &compiler->terms[node - 1];
    if (operand->kind == TX_TERM_WORD) {
        compiler->terms[node] = *operand;
        compiler->terms[node].is_negated ^= flags & TX_TOKEN_NEGATIVE;
        return true;
    }
    tx_refs value = tx_value_of_node(compiler, node - 1);
    if (flags & TX_TOKEN_NEGATIVE) {
        value.x = TX_OPERATE(&compiler->graph, NEGATE, value.x);
        value.y = value.y == TX_NO_REF ? TX_NO_REF : TX_OPERATE(&compiler->graph, NEGATE, value.y);
    }
    tx_set_term(compiler, node, value, TX_MEANS_NUMBER);
    compiler->terms[node].hides_text = operand->kind == TX_TERM_HOLE;
    return true;
}

static bool fail_mixed(const tx_compiler *compiler, uint32_t node, const char *rule)
{
    tx_set_error(compiler->error, TX_ERROR_TYPE, "%s", rule);
    return tx_blame(compiler, node);
}

static TX_NOINLINE bool lower_on_vectors(tx_compiler *compiler, uint32_t node,
                                         const tx_operator *row, tx_refs a, tx_refs b)
{
    tx_graph *graph = &compiler->graph;
    bool both = a.y != TX_NO_REF && b.y != TX_NO_REF;
    if (row->vectors == TX_VECTORS_ON_BOTH_SIDES && !both)
        return fail_mixed(compiler, node, "a vector and a number cannot be added or subtracted");
    if (row->vectors == TX_VECTORS_COMPARED && !both)
        return fail_mixed(compiler, node, "a vector cannot be compared with a number");
    if (row->vectors == TX_VECTOR_ON_EITHER_SIDE && both)
        return fail_mixed(compiler, node, "two vectors cannot be multiplied: use dot or cross");

    tx_ref x = tx_build_operator(graph, row, a.x, b.x);
    tx_ref y =
        tx_build_operator(graph, row, a.y == TX_NO_REF ? a.x : a.y, b.y == TX_NO_REF ? b.x : b.y);
    if (row->vectors != TX_VECTORS_COMPARED)
        return tx_set_term(compiler, node, (tx_refs){x, y}, TX_MEANS_VECTOR);
    tx_op combine = row->op == TX_OP_EQUAL ? TX_OP_MIN : TX_OP_MAX;
    return tx_set_number(compiler, node, tx_operate(graph, combine, (const tx_ref[]){x, y}),
                         row->means);
}

static bool lower_operator(tx_compiler *compiler, uint32_t node, const tx_operator *row)
{
    uint32_t left = tx_left_child(&compiler->tree, node), right = node - 1;
    tx_refs a = tx_value_of_node(compiler, left), b = tx_value_of_node(compiler, right);
    if (row->vectors == TX_NUMBERS_ONLY && !tx_number_of_node(compiler, left, node, &a.x))
        return false;
    if ((row->vectors == TX_NUMBERS_ONLY || row->vectors == TX_VECTOR_ON_LEFT_SIDE) &&
        !tx_number_of_node(compiler, right, node, &b.x))
        return false;
    if (a.y != TX_NO_REF || b.y != TX_NO_REF)
        return lower_on_vectors(compiler, node, row, a, b);
    return tx_set_number(compiler, node, tx_build_operator(&compiler->graph, row, a.x, b.x),
                         row->means);
}

/* In nosuch(1), the lexer saw a word times a bracket. */
static TX_NOINLINE bool check_not_a_call(tx_compiler *compiler, uint32_t node)
{
    const tx_token *product = tx_node_token(&compiler->tree, node), *word = product - 1;
    uint32_t before = tx_left_child(&compiler->tree, node);
    while (compiler->tree.nodes[before].kind != TX_NODE_LEAF && word->kind == TX_T_WORD)
        before--;
    bool is_call = word->kind == TX_T_WORD && product[1].kind == TX_T_OPEN &&
                   compiler->terms[before].kind == TX_TERM_WORD &&
                   !tx_is_numeric_word(compiler, before);
    return !is_call || tx_fail_unknown_function(compiler, word);
}

TX_FLATTEN bool tx_lower_binary(tx_compiler *compiler, uint32_t node)
{
    tx_token_kind kind = compiler->tree.nodes[node].symbol;
    if (kind == TX_T_SAME_TEXT)
        return lower_same_text(compiler, node);
    if (kind == TX_T_OR_ELSE)
        return lower_or_else(compiler, node);
    if (kind == TX_T_TIGHT && !check_not_a_call(compiler, node))
        return false;
    return lower_operator(compiler, node, tx_operator_of(kind)) &&
           (compiler->load_count == 0 || regroup_sum(compiler, node));
}

bool tx_lower_choice(tx_compiler *compiler, uint32_t node)
{
    tx_graph *graph = &compiler->graph;
    uint32_t children[3];
    tx_list_children(&compiler->tree, node, children);
    tx_ref condition;
    if (!tx_number_of_node(compiler, children[0], node, &condition))
        return false;
    tx_refs yes = tx_value_of_node(compiler, children[1]),
            no = tx_value_of_node(compiler, children[2]);
    if ((yes.y == TX_NO_REF) != (no.y == TX_NO_REF))
        return fail_mixed(compiler, node, "a choice must be between two numbers or two vectors");

    tx_refs chosen = tx_scalar(TX_OPERATE(graph, IF, condition, yes.x, no.x));
    if (yes.y != TX_NO_REF)
        chosen.y = TX_OPERATE(graph, IF, condition, yes.y, no.y);
    tx_meaning meaning = compiler->terms[children[1]].meaning;
    bool is_shared = meaning == compiler->terms[children[2]].meaning;
    return tx_set_term(compiler, node, chosen, is_shared ? meaning : TX_MEANS_NUMBER);
}
