/* Saying why a formula failed. The VM only knows that it did, so this follows the failure from the
 * root of the tree down to the step whose operands were still fine. */
#include "base/number.h"
#include "base/suggest.h"
#include "formula/lower.h"

double tx_traced(const tx_trace *trace, tx_ref ref)
{
    double number = 0;
    if (ref == TX_NO_REF || tx_is_constant(&trace->compiler->graph, ref, &number) || !trace->frame)
        return number;
    return trace->frame[trace->registers[ref]];
}

static double number_at(const tx_trace *trace, uint32_t node)
{
    return tx_traced(trace, trace->compiler->terms[node].value.x);
}

static bool fails(const tx_trace *trace, uint32_t node)
{
    const tx_term *term = &trace->compiler->terms[node];
    bool discarded_fails =
        term->kind == TX_TERM_WORD && !isfinite(tx_traced(trace, term->discarded));
    return discarded_fails || !isfinite(number_at(trace, node)) ||
           !isfinite(tx_traced(trace, term->value.y));
}

/* The leftmost child whose failure counts, or TX_NO_NODE. */
static uint32_t failing_child(const tx_trace *trace, uint32_t node)
{
    const tx_tree *tree = &trace->compiler->tree;
    if (tx_laziness_of(tree, node) == TX_LAZY_IF) {
        uint32_t children[3];
        tx_list_children(tree, node, children);
        bool is_zero = fabs(number_at(trace, children[0])) < TX_TOLERANCE;
        return fails(trace, children[0]) ? children[0] : children[is_zero ? 2 : 1];
    }
    uint32_t found = TX_NO_NODE, child = node - 1;
    for (uint32_t i = 0; i < tree->nodes[node].child_count; i++) {
        found = fails(trace, child) ? child : found;
        child = tx_previous_sibling(tree, child);
    }
    return found;
}

bool tx_hint_signature(tx_error *error, const tx_function *function)
{
    tx_str name = tx_first_name(function->topic.names);
    const tx_function *other = tx_next_overload(function);
    tx_arity counts = tx_arity_of(function);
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

bool tx_fail_vector(const tx_compiler *compiler, uint32_t node, uint32_t user)
{
    const tx_token *token = tx_node_token(&compiler->tree, user);
    tx_set_error(compiler->error, TX_ERROR_TYPE, "'%.*s' needs a number here, but this is a vector",
                 TX_QUOTE(tx_str_in(compiler->tree.source, token->span)));
    if (token->function)
        tx_hint_signature(compiler->error, token->function);
    else
        tx_set_hint(compiler->error, "take its length with .r, or a part with .x or .y");
    return tx_blame(compiler, node);
}

static void consider_bindings(tx_suggestion *suggestion, const tx_scope *scope, bool functions)
{
    for (size_t i = 0; i < tx_bindings_in(scope); i++)
        if ((scope->engine->bindings[i].function != NULL) == functions)
            tx_consider(suggestion, scope->engine->bindings[i].name);
}

bool tx_fail_unknown_function(const tx_compiler *compiler, const tx_token *word)
{
    tx_set_error(compiler->error, TX_ERROR_NAME, "unknown function '%.*s'", TX_QUOTE(word->text));
    tx_suggestion suggestion = tx_suggestion_for(word->text);
    consider_bindings(&suggestion, compiler->scope, true);
    const tx_function *function;
    for (size_t i = 0; (function = tx_function_at(i)) != NULL; i++)
        tx_consider_names(&suggestion, function->topic.names);
    tx_suggest(compiler->error, &suggestion);
    return tx_at(compiler->error, word->span);
}

/* ---- What Triggernometry refuses ---- */

static bool refuse(tx_error *message, const char *what, tx_str text, tx_span place)
{
    tx_set_error(message, TX_ERROR_NOT_IN_GAME, "Triggernometry rejects %s '%.*s'", what,
                 TX_QUOTE(text));
    tx_at(message, place);
    return true;
}

/* Triggernometry takes the minus of 1e-5 for an operator, unless that number is the whole formula.
 */
static bool is_split_at_exponent(const tx_tree *tree, tx_str word)
{
    double number;
    tx_str rest = tx_str_from(word, word.length > 0);
    return (tx_str_has(rest, '-') || tx_str_has(rest, '+')) && tx_read_decimal(word, &number) &&
           !tx_read_float_text(tx_str_in(tree->source, tree->nodes[tree->count - 1].span), &number);
}

/* The token names the first overload, which for Lerp is not the added one that gives a vector. */
static bool is_added_call(const tx_token *name, const tx_term *result)
{
    return tx_is_added_name(name->function, name->text) ||
           (result->kind == TX_TERM_VECTOR && tx_next_overload(name->function));
}

/* Triggernometry puts a constant's digits in its place even in raw text, as in hex2dec(e). */
static bool is_replaced_in_raw_text(const tx_token *word)
{
    const tx_function *function = word[-2].function;
    return tx_find_constant(word->text, false) && isnan(function->read(TX_STR("2.7")));
}

bool tx_is_refused_by_game(const tx_compiler *compiler, uint32_t node, tx_error *message)
{
    const tx_tree *tree = &compiler->tree;
    const tx_token *token = tx_node_token(tree, node);
    const tx_term *term = &compiler->terms[node];
    if (term->kind == TX_TERM_WORD && term->is_lenient) {
        const tx_token *word = &tree->tokens[term->token];
        return refuse(message, N_("the spelling"), word->text, word->span);
    }
    if (token->kind == TX_T_TIGHT && token[1].kind == TX_T_WORD) /* the 2π of √2π */
        return refuse(message, N_("the spelling"), tx_str_in(tree->source, token[1].span),
                      token[1].span);
    if (token->kind == TX_T_FUNCTION && is_added_call(token, term))
        return refuse(message, N_("the function"), token->text, token->span);
    if (token->kind != TX_T_WORD)
        return false;
    if (token->flags & TX_TOKEN_RAW)
        return is_replaced_in_raw_text(token) &&
               refuse(message, N_("the constant"), token->text, token->span) &&
               !tx_hint(message, "write hex digits in capitals");
    return is_split_at_exponent(tree, token->text) &&
           refuse(message, N_("the signed exponent of"), token->text, token->span);
}

/* ---- Describing the step that failed ---- */

/* 1e999 is hex digits too, but hardly meant so. */
static bool has_exponent(tx_str word)
{
    double mantissa;
    size_t mark = tx_str_find_char(word, 'e');
    return mark != TX_NOWHERE && tx_read_decimal(tx_str_slice(word, 0, mark), &mantissa);
}

static bool starts_as_number(tx_str word)
{
    return word.length > 0 && (tx_is_digit(word.data[0]) || word.data[0] == '.');
}

static void describe_word(const tx_compiler *compiler, const tx_token *word)
{
    tx_error *error = compiler->error;
    uint64_t bits;
    if (word->text.length == 0)
        tx_set_error(error, TX_ERROR_VALUE, "expected a number, but the text is empty");
    else if (starts_as_number(word->text))
        tx_set_error(error, TX_ERROR_VALUE, "'%.*s' is not a number, or is too large",
                     TX_QUOTE(word->text));
    else
        tx_set_error(error, TX_ERROR_NAME,
                     "unknown name '%.*s': expected a number, but this is plain text",
                     TX_QUOTE(word->text));

    size_t dot = tx_str_find_last_char(word->text, '.');
    bool has_part = dot != TX_NOWHERE && !starts_as_number(word->text);
    tx_str name = has_part ? tx_str_slice(word->text, 0, dot) : word->text;
    tx_suggestion suggestion = tx_suggestion_for(name);
    consider_bindings(&suggestion, compiler->scope, false);
    const tx_constant_row *constant;
    for (size_t i = 0; (constant = tx_constant_at(i)) != NULL; i++)
        tx_consider_names(&suggestion, constant->topic.names);
    const tx_function *function = tx_scope_function(compiler->scope, word->text);
    if (has_part && tx_scope_name(compiler->scope, name))
        tx_set_hint(error, "only a vector has parts, and '%.*s' is a number", TX_QUOTE(name));
    else if (word->text.length > 1 && tx_read_bits(word->text, 4, &bits) &&
             !has_exponent(word->text))
        tx_set_hint(error, "hex digits need 0x before them");
    else if (suggestion.best.length > 0)
        tx_suggest(error, &suggestion);
    else if (function && word->text.length > 2)
        tx_hint_signature(error, function);
    tx_at(error, word->span);
}

bool tx_blame_unknown_name(const tx_compiler *compiler, uint32_t node)
{
    if (compiler->error->code != TX_ERROR_TYPE && compiler->error->code != TX_ERROR_ARGUMENTS)
        return false;
    for (uint32_t below = compiler->tree.nodes[node].first; below < node; below++) {
        const tx_term *term = &compiler->terms[below];
        if (term->kind != TX_TERM_WORD || term->value.x == TX_NO_REF || term->is_lenient ||
            !tx_always_fails(&compiler->graph, term->value.x))
            continue;
        const tx_token *word = &compiler->tree.tokens[term->token];
        if (word->text.length > 0 && !starts_as_number(word->text)) {
            describe_word(compiler, word);
            break;
        }
    }
    return false;
}

static void describe_call(const tx_compiler *compiler, const tx_token *name)
{
    const tx_function *function = name->function;
    if (function->callee.host)
        tx_set_error(compiler->error, TX_ERROR_HOST, "the host's function '%.*s' failed",
                     TX_QUOTE(name->text));
    else if (function->read && !isfinite(function->read(name[2].text)))
        tx_set_error(compiler->error, TX_ERROR_VALUE, "'%.*s' cannot read '%.*s'",
                     TX_QUOTE(name->text), TX_QUOTE(name[2].text));
    else
        tx_set_error(compiler->error, TX_ERROR_MATH,
                     "'%.*s' has no finite result for these arguments", TX_QUOTE(name->text));
    if (function->needs)
        tx_set_hint(compiler->error, "%s", function->needs);
}

static void describe(const tx_trace *trace, uint32_t node)
{
    const tx_compiler *compiler = trace->compiler;
    const tx_token *token = tx_node_token(&compiler->tree, node);
    if (token->kind == TX_T_FUNCTION) {
        describe_call(compiler, token);
    } else if (compiler->tree.nodes[node].kind == TX_NODE_LEAF) {
        tx_set_error(compiler->error, TX_ERROR_MATH, "the input '%.*s' is not a finite number",
                     TX_QUOTE(token->text));
    } else {
        const tx_operator *row = tx_operator_of(token->kind);
        bool is_binary = compiler->tree.nodes[node].kind == TX_NODE_BINARY;
        double left = is_binary ? number_at(trace, tx_left_child(&compiler->tree, node)) : 0;
        const char *problem = row->failure ? row->failure(left, number_at(trace, node - 1)) : NULL;
        tx_set_error(compiler->error, TX_ERROR_MATH, "%s",
                     problem ? problem : N_("the result is too large"));
    }
    tx_blame(compiler, node);
}

void tx_diagnose(const tx_trace *trace)
{
    const tx_compiler *compiler = trace->compiler;
    uint32_t root = compiler->tree.count - 1;
    bool is_on_other_side = !fails(trace, root);
    uint32_t node = is_on_other_side ? 0 : root;
    while (node < root && !(compiler->terms[node].is_fatal && fails(trace, node)))
        node++;
    for (uint32_t child; (child = failing_child(trace, node)) != TX_NO_NODE;)
        node = child;
    const tx_term *term = &compiler->terms[node];
    if (term->kind == TX_TERM_WORD && term->is_lenient && term->is_text)
        tx_is_refused_by_game(compiler, node, compiler->error);
    else if (term->kind == TX_TERM_WORD)
        describe_word(compiler, &compiler->tree.tokens[term->token]);
    else
        describe(trace, node);
    if (is_on_other_side && (term->kind != TX_TERM_WORD || !compiler->error->hint[0]))
        tx_set_hint(compiler->error,
                    "Triggernometry computes both sides of a choice; pick the text "
                    "first, as in ${if: ${x} = 0 ? 0 : 1/${x}}");
}
