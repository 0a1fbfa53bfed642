/* Passing findings to the host, and finding those of a formula. */
#include "formula/findings.h"

#include "base/number.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "formula/lower.h"

enum { LONGEST_TEXT = 2000 };

/* A copy with a NUL, cut short with an ellipsis if need be. */
static const char *terminated(tx_str text, char copy[LONGEST_TEXT + sizeof "…"])
{
    size_t length = text.length <= LONGEST_TEXT ? text.length : tx_utf8_floor(text, LONGEST_TEXT);
    memcpy(copy, text.data, length);
    char *end = copy + tx_utf8_mend(copy, length);
    const char *ending = length < text.length ? "…" : "";
    memcpy(end, ending, strlen(ending) + 1);
    return copy;
}

void tx_report_finding(const tx_reporter *reporter, tx_finding_kind kind, const char *code,
                       tx_span span, tx_str text, tx_str detail)
{
    if (!reporter->report)
        return;
    char text_copy[LONGEST_TEXT + sizeof "…"], detail_copy[sizeof text_copy];
    span = reporter->locate ? reporter->locate(reporter->origin, span) : span;
    span = tx_whole_characters(reporter->typed, span);
    tx_finding finding = {
        kind,       code,    terminated(text, text_copy), terminated(detail, detail_copy),
        span.start, span.end};
    reporter->report(reporter->user, &finding);
}

static void report_message(const tx_reporter *reporter, tx_finding_kind kind, const char *code,
                           const tx_error *message)
{
    tx_report_finding(reporter, kind, code, tx_error_span(message), tx_str_of(message->message),
                      tx_str_of(message->hint));
}

void tx_report_error(const tx_reporter *reporter, const tx_error *error)
{
    tx_finding_kind kind = error->code == TX_ERROR_UNSUPPORTED ? TX_FINDING_NOTE : TX_FINDING_ERROR;
    report_message(reporter, kind, tx_status_name(error->code), error);
}

void tx_warn(const tx_reporter *reporter, const char *code, const tx_error *message)
{
    report_message(reporter, TX_FINDING_WARNING, code, message);
}

void tx_report_read(const tx_reporter *reporter, tx_read_kind kind, int store, tx_str name,
                    tx_span span)
{
    if (!reporter->visit)
        return;
    char copy[LONGEST_TEXT + sizeof "…"];
    tx_read read = {kind,       store,    name.data ? terminated(name, copy) : NULL,
                    span.start, span.end, ""};
    reporter->visit(reporter->user, &read);
}

/* ---- Traps: where a formula does not mean what it seems to ---- */

typedef struct search {
    const tx_reporter *reporter;
    const tx_trace *trace;
    const tx_tree *tree;
} search;

static double value_at(const search *in, uint32_t node)
{
    return tx_traced(in->trace, in->trace->compiler->terms[node].value.x);
}

static double compute(tx_token_kind op, double a, double b)
{
    return tx_apply_operator(tx_operator_of(op), a, b);
}

static int product_level(tx_token_kind op)
{
    return tx_operator_of(op)->product_level;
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
    warn(in, node, "precedence", N_("the operator on the right is applied first, as in a*(b%c)"),
         N_("add brackets to say which is meant"), value_at(in, node),
         compute(inner, from_left, value_at(in, right - 1)));
}

static void check_degrees(const search *in, uint32_t node)
{
    uint32_t left = tx_left_child(in->tree, node);
    tx_token_kind inner = tx_bare_operator(in->tree, left);
    if (product_level(inner) <= product_level(TX_T_TIMES))
        return;
    uint32_t dividend = tx_left_child(in->tree, left);
    if (inner == TX_T_DIVIDE && in->trace->compiler->terms[dividend].kind == TX_TERM_WORD &&
        !in->trace->frame)
        return; /* 360/8° is meant that way */
    double angle = value_at(in, left - 1) * value_at(in, node - 1);
    warn(in, node, "degrees", N_("° applies to the whole result, as in (x%90)°"),
         N_("put the angle in brackets: x%(90°)"), value_at(in, node),
         compute(inner, value_at(in, dividend), angle));
}

static bool read_side(const search *in, uint32_t node, double *number, bool *is_unusual)
{
    const tx_term *term = &in->trace->compiler->terms[node];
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
        warn(in, node, "text-equality", N_("== compares text, so 1.0 and 1 differ"),
             N_("compare numbers with a single ="), value_at(in, node), fabs(a - b) < TX_TOLERANCE);
}

static void check_surplus_bracket(const search *in)
{
    tx_span ignored = in->tree->ignored;
    if (ignored.end == 0)
        return;
    tx_error message;
    if (ignored.end - ignored.start == 1)
        tx_set_error(&message, TX_OK, "this ')' has no '(' before it, and is ignored");
    else
        tx_set_error(&message, TX_OK,
                     "this ')' has no '(' before it, so it and all that follows are ignored");
    tx_set_hint(&message, "remove it, or add the '(' that was meant");
    tx_at(&message, ignored);
    tx_warn(in->reporter, "surplus-bracket", &message);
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
        if (tx_operator_of(op)->minds_sign) {
            warn(in, parent, "pasted-sign",
                 N_("the minus of a pasted negative value is applied last"),
                 N_("put the placeholder in brackets: (${x})"), -value_at(in, parent),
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
    const search in = {reporter, trace, &trace->compiler->tree};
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
    check_surplus_bracket(&in);
}

/* ---- The names that a formula reads, and what in it Triggernometry would reject ---- */

/* The name starts after `factor` bytes, as in 2x, and may have a part after it, as in boss.x. */
static void report_bare_name(const tx_reporter *reporter, const tx_scope *scope,
                             const tx_token *word, size_t factor)
{
    tx_str name = tx_str_from(word->text, factor);
    const tx_binding *binding =
        tx_scope_name(scope, tx_str_slice(name, 0, tx_length_before(name, ".")));
    if (binding)
        tx_report_read(reporter, TX_READ_INPUT, (int)binding->slot, binding->name, word->span);
}

/* In ${x}＞3 the operator joins the word, which is then no number whatever is pasted. Without a
 * placeholder that is an error already, and == and len() take any text. */
static void lint_pasted_word(const tx_reporter *reporter, const tx_tree *tree, uint32_t node)
{
    const tx_token *word = tx_node_token(tree, node);
    tx_str wide = tx_str_in(word->text, tx_find_full_width(word->text, NULL));
    if (wide.length == 0 || word->flags & TX_TOKEN_RAW)
        return;
    while (tree->nodes[node].parent < tree->count && is_sign_node(tree, tree->nodes[node].parent))
        node = tree->nodes[node].parent;
    if (tx_binary_operator(tree, tree->nodes[node].parent) == TX_T_SAME_TEXT)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "'%.*s' is read as text, so this is no number", TX_QUOTE(wide));
    tx_hint_full_width(&message, wide);
    tx_at(&message, word->span);
    tx_warn(reporter, "full-width", &message);
}

void tx_lint_formula(const tx_reporter *reporter, const tx_compiler *compiler)
{
    for (uint32_t node = 0; node < compiler->tree.count; node++) {
        const tx_token *token = tx_node_token(&compiler->tree, node);
        const tx_term *term = &compiler->terms[node];
        if (token->kind == TX_T_WORD && !(token->flags & TX_TOKEN_RAW))
            report_bare_name(reporter, compiler->scope, token, 0);
        if (token->kind == TX_T_HOLE)
            lint_pasted_word(reporter, &compiler->tree, node);
        tx_error refusal;
        if (tx_is_refused_by_game(compiler, node, &refusal))
            tx_warn(reporter, "trigex-only", &refusal);
        const tx_token *word = &compiler->tree.tokens[term->token];
        if (term->kind == TX_TERM_WORD && term->is_lenient)
            report_bare_name(reporter, compiler->scope, word, tx_factor_length(word->text));
    }
    tx_report_traps(reporter, &(tx_trace){.compiler = compiler});
}
