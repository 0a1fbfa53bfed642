/* The places where a formula does not mean what it seems to. */
#include "base/number.h"
#include "formula/findings.h"
#include "formula/lower.h"

typedef struct search {
    const tx_reporter *reporter;
    const tx_trace *trace;
    const tx_tree *tree;
} search;

static double value_at(const search *in, uint32_t node)
{
    return tx_traced(in->trace, in->trace->draft->terms[node].value.x);
}

static double compute(tx_token_kind op, double a, double b)
{
    const double operands[TX_MOST_OPERANDS] = {a, b};
    switch (op) {
    case TX_T_POWER:
        return tx_apply(TX_OP_POWER, operands);
    case TX_T_REMAINDER:
        return tx_apply(TX_OP_REMAINDER, operands);
    case TX_T_MODULO:
        return tx_apply(TX_OP_MODULO, operands);
    case TX_T_DIVIDE:
        return a / b;
    case TX_T_FLOOR_DIVIDE:
        return floor(a / b + TX_TOLERANCE);
    default:
        return a * b;
    }
}

/* Warns unless a run shows that the expected reading gives the same. */
static void warn(const search *in, uint32_t node, const char *code, const char *problem,
                 const char *cure, double actual, double expected)
{
    tx_error message;
    char actual_text[TX_NUMBER_SIZE], expected_text[TX_NUMBER_SIZE];
    if (!in->trace->frame) {
        tx_set_error(&message, TX_OK, "%s", problem);
    } else if (fabs(actual - expected) >= TX_TOLERANCE) {
        tx_format_number(actual, actual_text);
        tx_format_number(expected, expected_text);
        tx_set_error(&message, TX_OK, "%s: this gives %s, not %s", problem, actual_text,
                     expected_text);
    } else {
        return;
    }
    tx_set_hint(&message, "%s", cure);
    tx_at(&message, in->tree->nodes[node].span);
    tx_warn(in->reporter, code, &message);
}

/* Among the operators that other languages give one level, from 1 for the loosest; else 0. */
static int product_level(tx_token_kind op)
{
    static const tx_token_kind levels[] = {TX_T_TIMES, TX_T_FLOOR_DIVIDE, TX_T_DIVIDE, TX_T_MODULO,
                                           TX_T_REMAINDER};
    for (size_t i = 0; i < TX_COUNT(levels); i++)
        if (levels[i] == op)
            return (int)i + 1;
    return 0;
}

static bool is_sign_node(const tx_tree *tree, uint32_t node)
{
    return tree->nodes[node].kind == TX_NODE_SIGN;
}

static void check_precedence(const search *in, uint32_t node, tx_token_kind op)
{
    uint32_t right = node - 1;
    double sign = 1;
    for (; is_sign_node(in->tree, right); right--)
        sign *= tx_node_token(in->tree, right)->flags & TX_TOKEN_NEGATIVE ? -1 : 1;
    tx_token_kind inner = tx_bare_operator(in->tree, right);
    if (product_level(inner) <= product_level(op) || (op == TX_T_TIMES && inner == TX_T_DIVIDE))
        return;
    double from_left = compute(op, value_at(in, tx_left_child(in->tree, node)),
                               sign * value_at(in, tx_left_child(in->tree, right)));
    warn(in, node, "precedence", "the operator on the right is applied first, as in a*(b%c)",
         "add brackets to say which is meant", value_at(in, node),
         compute(inner, from_left, value_at(in, right - 1)));
}

static void check_degrees(const search *in, uint32_t node)
{
    uint32_t left = tx_left_child(in->tree, node);
    tx_token_kind inner = tx_bare_operator(in->tree, left);
    if (product_level(inner) < product_level(TX_T_FLOOR_DIVIDE))
        return;
    uint32_t dividend = tx_left_child(in->tree, left);
    if (inner == TX_T_DIVIDE && in->trace->draft->terms[dividend].kind == TX_TERM_WORD &&
        !in->trace->frame)
        return; /* 360/8° is meant that way */
    double angle = value_at(in, left - 1) * value_at(in, node - 1);
    warn(in, node, "degrees", "° applies to the whole result, as in (x%90)°",
         "put the angle in brackets: x%(90°)", value_at(in, node),
         compute(inner, value_at(in, dividend), angle));
}

static bool read_side(const search *in, uint32_t node, double *number, bool *is_unusual)
{
    const tx_term *term = &in->trace->draft->terms[node];
    *number = value_at(in, node);
    if (term->kind != TX_TERM_WORD)
        return true;
    tx_str text = in->tree->tokens[term->token].text;
    if (!tx_read_decimal(text, number))
        return false;
    *is_unusual |= tx_str_has(text, '.');
    *number = term->is_negated ? -*number : *number;
    return true;
}

/* Whole numbers are nearly always written one way, so only a run can fault those. */
static void check_text_equality(const search *in, uint32_t node)
{
    double a, b;
    bool is_unusual = in->trace->frame != NULL;
    if (read_side(in, tx_left_child(in->tree, node), &a, &is_unusual) &&
        read_side(in, node - 1, &b, &is_unusual) && is_unusual)
        warn(in, node, "text-equality", "== compares text, so 1.0 and 1 differ",
             "compare numbers with a single =", value_at(in, node), fabs(a - b) < TX_TOLERANCE);
}

/* From the digits after a pasted minus, up to the first operator that minds the sign. */
static void check_pasted_sign(const search *in, uint32_t node)
{
    for (;;) {
        uint32_t parent = in->tree->nodes[node].parent;
        tx_token_kind op = tx_binary_operator(in->tree, parent);
        bool binds_first = product_level(op) > 0 || op == TX_T_POWER || op == TX_T_TIGHT;
        if (!binds_first || node + 1 == parent || in->tree->nodes[node].is_bracketed)
            return;
        if (op == TX_T_POWER || op == TX_T_MODULO || op == TX_T_FLOOR_DIVIDE) {
            warn(in, parent, "pasted-sign", "the minus of a pasted negative value is applied last",
                 "put the placeholder in brackets: (${x})", -value_at(in, parent),
                 compute(op, -value_at(in, node), value_at(in, parent - 1)));
            return;
        }
        node = parent;
    }
}

/* The leaves come in order, so *next moves through the signs once. */
static bool follows_pasted_sign(const search *in, uint32_t leaf, size_t *next)
{
    if (!in->trace->frame)
        return tx_sign_applies_late(in->tree, leaf);
    const tx_reporter *reporter = in->reporter;
    uint32_t start = in->tree->nodes[leaf].span.start;
    while (*next < reporter->sign_count && reporter->signs[*next] + 1 < start)
        ++*next;
    return *next < reporter->sign_count && reporter->signs[*next] + 1 == start;
}

void tx_report_traps(const tx_reporter *reporter, const tx_trace *trace)
{
    size_t next_sign = 0;
    const search in = {reporter, trace, &trace->draft->tree};
    for (uint32_t node = 0; node < in.tree->count; node++) {
        tx_token_kind op = tx_binary_operator(in.tree, node);
        if (product_level(op) > 0)
            check_precedence(&in, node, op);
        else if (op == TX_T_DEGREES)
            check_degrees(&in, node);
        else if (op == TX_T_SAME_TEXT)
            check_text_equality(&in, node);
        else if (in.tree->nodes[node].kind == TX_NODE_LEAF &&
                 follows_pasted_sign(&in, node, &next_sign))
            check_pasted_sign(&in, node);
    }
}
