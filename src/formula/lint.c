/* What can be said of a formula that compiles: which names it reads, and which of trigex's
 * additions it uses. */
#include "base/number.h"
#include "formula/findings.h"

static void warn_addition(const tx_reporter *reporter, const tx_token *token, const char *what)
{
    tx_error message;
    tx_set_error(&message, TX_OK, "Triggernometry rejects %s '%.*s'", what, TX_QUOTE(token->text));
    tx_at(&message, token->span);
    tx_warn(reporter, "trigex-only", &message);
}

static void lint_word(const tx_reporter *reporter, const tx_draft *draft, const tx_token *word)
{
    size_t dot = tx_str_find_last_char(word->text, '.');
    const tx_binding *binding = tx_scope_name(draft->scope, word->text);
    if (!binding && dot != TX_NOWHERE)
        binding = tx_scope_name(draft->scope, tx_str_slice(word->text, 0, dot));
    if (binding)
        tx_report_read(reporter, TX_READ_INPUT, (int)binding->slot, binding->name, word->span);

    double number;
    bool has_signed_exponent = tx_str_has(word->text, '-') || tx_str_has(word->text, '+');
    bool is_alone = draft->tree.count == 1 ||
                    (draft->tree.count == 2 && draft->tree.nodes[1].kind == TX_NODE_SIGN);
    if (has_signed_exponent && !is_alone && tx_read_decimal(word->text, &number))
        warn_addition(reporter, word, "the signed exponent of");
}

/* In 2x the name is part of a longer word. */
static void lint_product(const tx_reporter *reporter, const tx_draft *draft, const tx_token *word)
{
    tx_str name = tx_str_from(word->text, tx_factor_length(word->text));
    const tx_binding *binding = tx_scope_name(draft->scope, name);
    if (binding)
        tx_report_read(reporter, TX_READ_INPUT, (int)binding->slot, binding->name, word->span);
    warn_addition(reporter, word, "the spelling");
}

void tx_lint_formula(const tx_reporter *reporter, const tx_draft *draft)
{
    for (uint32_t node = 0; node < draft->tree.count; node++) {
        const tx_token *token = tx_node_token(&draft->tree, node);
        const tx_term *term = &draft->terms[node];
        if (token->kind == TX_T_WORD && !(token->flags & TX_TOKEN_RAW))
            lint_word(reporter, draft, token);
        if (token->kind == TX_T_FUNCTION && tx_is_added_name(token->function, token->text))
            warn_addition(reporter, token, "the function");
        if (term->kind == TX_TERM_WORD && term->is_addition)
            lint_product(reporter, draft, &draft->tree.tokens[term->token]);
    }
    tx_report_traps(reporter, &(tx_trace){.draft = draft});
}
