/* The operators on numbers and vectors. */
#include "formula/lower.h"

typedef enum vector_rule {
    NUMBERS_ONLY,
    BOTH_ALIKE,  /* a + b */
    EITHER_SIDE, /* v * k, k * v */
    LEFT_SIDE,   /* v / k */
    COMPARES     /* a = b */
} vector_rule;

typedef struct operator_row {
    const tx_callee *callee;
    tx_op op;   /* where there is no callee */
    tx_op then; /* applied to the result */
    bool swaps, gives_truth;
    vector_rule vectors;
} operator_row;

#define TEST .gives_truth = true

/* clang-format off */
static const operator_row operators[] = {
    [TX_T_ROOT]          = {.op = TX_OP_SQRT},
    [TX_T_NOT]           = {.op = TX_OP_NOT, TEST},
    [TX_T_BIT_NOT]       = {.callee = &tx_bit_not},
    [TX_T_TIGHT]         = {.op = TX_OP_MUL, .vectors = EITHER_SIDE},
    [TX_T_POWER]         = {.op = TX_OP_POWER},
    [TX_T_REMAINDER]     = {.op = TX_OP_REMAINDER},
    [TX_T_MODULO]        = {.op = TX_OP_MODULO},
    [TX_T_DIVIDE]        = {.op = TX_OP_DIV, .vectors = LEFT_SIDE},
    [TX_T_FLOOR_DIVIDE]  = {.op = TX_OP_DIV, .then = TX_OP_FLOOR},
    [TX_T_TIMES]         = {.op = TX_OP_MUL, .vectors = EITHER_SIDE},
    [TX_T_DEGREES]       = {.op = TX_OP_MUL, .vectors = EITHER_SIDE},
    [TX_T_MINUS]         = {.op = TX_OP_SUB, .vectors = BOTH_ALIKE},
    [TX_T_PLUS]          = {.op = TX_OP_ADD, .vectors = BOTH_ALIKE},
    [TX_T_SHIFT_LEFT]    = {.callee = &tx_shift_left},
    [TX_T_SHIFT_RIGHT]   = {.callee = &tx_shift_right},
    [TX_T_GREATER]       = {.op = TX_OP_ABOVE, TEST},
    [TX_T_AT_LEAST_SIGN] = {.op = TX_OP_NOT_ABOVE, .swaps = true, TEST},
    [TX_T_AT_LEAST]      = {.op = TX_OP_NOT_ABOVE, .swaps = true, TEST},
    [TX_T_LESS]          = {.op = TX_OP_ABOVE, .swaps = true, TEST},
    [TX_T_AT_MOST_SIGN]  = {.op = TX_OP_NOT_ABOVE, TEST},
    [TX_T_AT_MOST]       = {.op = TX_OP_NOT_ABOVE, TEST},
    [TX_T_EQUAL]         = {.op = TX_OP_EQUAL, TEST, .vectors = COMPARES},
    [TX_T_UNEQUAL_SIGN]  = {.op = TX_OP_UNEQUAL, TEST, .vectors = COMPARES},
    [TX_T_UNEQUAL]       = {.op = TX_OP_UNEQUAL, TEST, .vectors = COMPARES},
    [TX_T_NEAR]          = {.op = TX_OP_NEAR, TEST},
    [TX_T_NOT_NEAR]      = {.op = TX_OP_NEAR, .then = TX_OP_NOT, TEST},
    [TX_T_BIT_AND]       = {.callee = &tx_bit_and},
    [TX_T_BIT_XOR]       = {.callee = &tx_bit_xor},
    [TX_T_BIT_OR]        = {.callee = &tx_bit_or},
    [TX_T_AND]           = {.op = TX_OP_AND, TEST},
    [TX_T_XOR]           = {.op = TX_OP_XOR, TEST},
    [TX_T_OR]            = {.op = TX_OP_OR, TEST},
};
/* clang-format on */

static inline tx_ref apply(tx_graph *graph, const operator_row *row, tx_ref a, tx_ref b)
{
    const tx_ref operands[] = {row->swaps ? b : a, row->swaps ? a : b};
    if (row->callee)
        return tx_call_out(graph, row->callee, operands, b == TX_NO_REF ? 1 : 2, TX_NO_REF).x;
    tx_ref result = tx_operate(graph, row->op, operands);
    return row->then ? tx_operate(graph, row->then, &result) : result;
}

static bool set_result(tx_draft *draft, uint32_t node, const operator_row *row, tx_ref result)
{
    return tx_set_number(draft, node, result, row->gives_truth ? TX_MEANS_TRUTH : TX_MEANS_NUMBER);
}

static int prefix_looseness(tx_token_kind kind)
{
    return kind == TX_T_NOT ? 1 : kind == TX_T_BIT_NOT ? 2 : 0;
}

/* Prefix operators have levels too, so Triggernometry tries the √ of √!x while !x is still text. */
static bool check_prefix_order(const tx_draft *draft, uint32_t node)
{
    const tx_token *outer = tx_node_token(&draft->tree, node), *inner = outer + 1;
    while (tx_is_sign(inner->kind))
        inner++;
    if (prefix_looseness(inner->kind) <= prefix_looseness(outer->kind))
        return true;
    tx_str source = draft->tree.source;
    tx_set_error(draft->error, TX_ERROR_SYNTAX, "expected brackets around '%.*s' after '%.*s'",
                 TX_QUOTE(tx_str_in(source, draft->tree.nodes[node - 1].span)),
                 TX_QUOTE(tx_str_in(source, outer->span)));
    return tx_blame(draft, node - 1);
}

bool tx_lower_prefix(tx_draft *draft, uint32_t node)
{
    const operator_row *row = &operators[tx_node_token(&draft->tree, node)->kind];
    tx_ref operand;
    return check_prefix_order(draft, node) && tx_number_of_node(draft, node - 1, node, &operand) &&
           set_result(draft, node, row, apply(&draft->graph, row, operand, TX_NO_REF));
}

bool tx_lower_sign(tx_draft *draft, uint32_t node)
{
    uint8_t flags = tx_node_token(&draft->tree, node)->flags;
    if (flags & TX_TOKEN_PASTED_SIGN)
        return tx_lower_pasted_sign(draft, node);
    const tx_term *operand = &draft->terms[node - 1];
    if (operand->kind == TX_TERM_WORD) {
        draft->terms[node] = *operand;
        draft->terms[node].is_negated ^= flags & TX_TOKEN_NEGATIVE;
        return true;
    }
    tx_refs value = tx_value_of_node(draft, node - 1);
    if (flags & TX_TOKEN_NEGATIVE) {
        value.x = TX_OPERATE(&draft->graph, NEGATE, value.x);
        value.y = value.y == TX_NO_REF ? TX_NO_REF : TX_OPERATE(&draft->graph, NEGATE, value.y);
    }
    tx_set_term(draft, node, value, TX_MEANS_NUMBER);
    draft->terms[node].hides_text = operand->kind == TX_TERM_HOLE;
    return true;
}

static bool fail_mixed(const tx_draft *draft, uint32_t node, const char *rule)
{
    tx_set_error(draft->error, TX_ERROR_TYPE, "%s", rule);
    return tx_blame(draft, node);
}

static TX_NOINLINE bool lower_on_vectors(tx_draft *draft, uint32_t node, const operator_row *row,
                                         tx_refs a, tx_refs b)
{
    tx_graph *graph = &draft->graph;
    bool both = a.y != TX_NO_REF && b.y != TX_NO_REF;
    if (row->vectors == BOTH_ALIKE && !both)
        return fail_mixed(draft, node, "a vector and a number cannot be added or subtracted");
    if (row->vectors == COMPARES && !both)
        return fail_mixed(draft, node, "a vector cannot be compared with a number");
    if (row->vectors == EITHER_SIDE && both)
        return fail_mixed(draft, node, "two vectors cannot be multiplied: use dot or cross");

    tx_ref x = apply(graph, row, a.x, b.x);
    tx_ref y = apply(graph, row, a.y == TX_NO_REF ? a.x : a.y, b.y == TX_NO_REF ? b.x : b.y);
    if (row->vectors != COMPARES)
        return tx_set_term(draft, node, (tx_refs){x, y}, TX_MEANS_VECTOR);
    tx_op combine = row->op == TX_OP_EQUAL ? TX_OP_MIN : TX_OP_MAX;
    return set_result(draft, node, row, tx_operate(graph, combine, (const tx_ref[]){x, y}));
}

static bool lower_operator(tx_draft *draft, uint32_t node, const operator_row *row)
{
    uint32_t left = tx_left_child(&draft->tree, node), right = node - 1;
    tx_refs a = tx_value_of_node(draft, left), b = tx_value_of_node(draft, right);
    if (row->vectors == NUMBERS_ONLY && !tx_number_of_node(draft, left, node, &a.x))
        return false;
    if ((row->vectors == NUMBERS_ONLY || row->vectors == LEFT_SIDE) &&
        !tx_number_of_node(draft, right, node, &b.x))
        return false;
    if (a.y != TX_NO_REF || b.y != TX_NO_REF)
        return lower_on_vectors(draft, node, row, a, b);
    return set_result(draft, node, row, apply(&draft->graph, row, a.x, b.x));
}

/* In nosuch(1), the lexer saw a word times a bracket. */
static TX_NOINLINE bool check_not_a_call(tx_draft *draft, uint32_t node)
{
    const tx_token *product = tx_node_token(&draft->tree, node), *word = product - 1;
    uint32_t before = tx_left_child(&draft->tree, node);
    while (draft->tree.nodes[before].kind != TX_NODE_LEAF && word->kind == TX_T_WORD)
        before--;
    bool is_call = word->kind == TX_T_WORD && product[1].kind == TX_T_OPEN &&
                   draft->terms[before].kind == TX_TERM_WORD && !tx_is_numeric_word(draft, before);
    return !is_call || tx_fail_unknown_function(draft, word);
}

TX_FLATTEN bool tx_lower_binary(tx_draft *draft, uint32_t node)
{
    tx_token_kind kind = draft->tree.nodes[node].symbol;
    if (kind == TX_T_SAME_TEXT)
        return tx_lower_same_text(draft, node);
    if (kind == TX_T_OR_ELSE)
        return tx_lower_or_else(draft, node);
    if (kind == TX_T_TIGHT && !check_not_a_call(draft, node))
        return false;
    return lower_operator(draft, node, &operators[kind]) &&
           (draft->load_count == 0 || tx_regroup_sum(draft, node));
}

bool tx_lower_choice(tx_draft *draft, uint32_t node)
{
    tx_graph *graph = &draft->graph;
    uint32_t children[3];
    tx_list_children(&draft->tree, node, children);
    tx_ref condition;
    if (!tx_number_of_node(draft, children[0], node, &condition))
        return false;
    tx_refs yes = tx_value_of_node(draft, children[1]), no = tx_value_of_node(draft, children[2]);
    if ((yes.y == TX_NO_REF) != (no.y == TX_NO_REF))
        return fail_mixed(draft, node, "a choice must be between two numbers or two vectors");

    tx_refs chosen = tx_scalar(TX_OPERATE(graph, IF, condition, yes.x, no.x));
    if (yes.y != TX_NO_REF)
        chosen.y = TX_OPERATE(graph, IF, condition, yes.y, no.y);
    tx_meaning meaning = draft->terms[children[1]].meaning;
    bool is_shared = meaning == draft->terms[children[2]].meaning;
    return tx_set_term(draft, node, chosen, is_shared ? meaning : TX_MEANS_NUMBER);
}
