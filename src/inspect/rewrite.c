/* Walks a formula's tree and replaces what Triggernometry lacks. The rest keeps the author's own
 * text, spaces and brackets, so a pasted minus binds just as it did. */
#include "inspect/rewrite.h"

#include "base/number.h"
#include "builtins/call.h"
#include "formula/formula.h"
#include "formula/lower.h"
#include "syntax/template.h"

enum {
    MOST_BYTES = 1 << 16, /* of a formula that needs rewriting */
    MOST_GUESSES = 10     /* placeholders in one call that might each paste a pair */
};

typedef struct rewriter {
    const tx_masked_source *conversion;
    tx_writer *w;
    bool is_filter;
    tx_expander expander;
    tx_tokens tokens;
    tx_tree tree;
} rewriter;

static const tx_rewritten failed = {NULL, NULL};

/* ---- Placeholders ---- */

void tx_add_unmasked(tx_builder *out, const tx_masked_source *conversion, tx_span span)
{
    for (uint32_t at = span.start; at < span.end; at++) {
        char byte = conversion->masked[at];
        /* A look-alike's ASCII form is padded with spaces. */
        bool is_padding = byte == ' ' && (conversion->source.data[at] & 0xC0) == 0x80;
        if (byte == TX_HOLE_MARK)
            tx_add(out, conversion->holes[at]->text);
        else if (byte != TX_HOLE_FILLER && !is_padding)
            tx_add_char(out, byte);
    }
}

/* Turns the mask of ${_me.XY} into that of ${_me.X}, ${_me.Y}, which pastes the same. */
static void split_pairs(const tx_masked_source *conversion, tx_span span)
{
    for (uint32_t at = span.start; at < span.end; at++) {
        tx_converted_hole *parts =
            conversion->masked[at] == TX_HOLE_MARK ? conversion->holes[at]->parts : NULL;
        if (parts) {
            memcpy(conversion->masked + at + 1, (char[]){',', ' ', TX_HOLE_MARK}, 3);
            conversion->holes[at] = &parts[0];
            conversion->holes[at + 3] = &parts[1];
        }
    }
}

static tx_phrase *as_typed(const rewriter *r, uint32_t start, uint32_t end)
{
    tx_builder text = tx_builder_in(r->w->arena, SIZE_MAX / 4);
    tx_add_unmasked(&text, r->conversion, (tx_span){start, end});
    tx_phrase *phrase = tx_phrase_text(r->w, tx_builder_finish(&text));
    r->w->is_out_of_memory |= text.status != TX_OK;
    for (uint32_t at = start; at < end; at++)
        phrase->is_random |=
            r->conversion->masked[at] == TX_HOLE_MARK && r->conversion->holes[at]->is_random;
    phrase->is_as_typed = true;
    return phrase;
}

/* The placeholder that is the whole of this node, or NULL. */
static const tx_converted_hole *hole_at(const rewriter *r, uint32_t node)
{
    node -= (tx_node_token(&r->tree, node)->flags & TX_TOKEN_PASTED_SIGN) != 0;
    const tx_token *token = tx_node_token(&r->tree, node);
    if (token->kind != TX_T_HOLE || token->flags & TX_TOKEN_RAW ||
        token->text.data[0] != TX_HOLE_MARK)
        return NULL;
    for (size_t i = 1; i < token->text.length; i++)
        if (token->text.data[i] != TX_HOLE_FILLER)
            return NULL;
    return r->conversion->holes[token->span.start];
}

/* Triggernometry reads -4.79E-05 only as a whole formula; brackets do not help. So ${n:} makes it
 * one, and prints it without the exponent. */
static tx_phrase *as_number(tx_writer *w, tx_phrase *placeholder)
{
    return tx_phrase_at(w, tx_phrase_between(w, "${n:", placeholder, "}"), TX_LEVEL_FACTOR);
}

static tx_rewritten as_pair(tx_writer *w, tx_phrase *placeholder)
{
    return (tx_rewritten){as_number(w, tx_phrase_between(w, "${f:pick(0):", placeholder, "}")),
                          as_number(w, tx_phrase_between(w, "${f:pick(1):", placeholder, "}"))};
}

/* ---- Words ---- */

/* == compares the text of a word, and ?? asks whether it is a number. */
static bool is_read_as_text(const tx_tree *tree, uint32_t node)
{
    for (uint32_t parent; (parent = tree->nodes[node].parent) != TX_NO_NODE; node = parent) {
        tx_token_kind symbol = tree->nodes[parent].symbol;
        if (symbol == TX_T_SAME_TEXT || (symbol == TX_T_OR_ELSE && parent != node + 1))
            return true;
        if (symbol != TX_T_OR_ELSE && !tx_is_sign(symbol))
            break;
    }
    return false;
}

/* Whether the other side of the node's == is a typed word that is no number, such as Tank. */
static bool is_compared_with_word(const tx_tree *tree, uint32_t node)
{
    uint32_t parent = tree->nodes[node].parent;
    for (; tx_is_sign(tree->nodes[parent].symbol); parent = tree->nodes[node].parent)
        node = parent;
    if (tree->nodes[parent].symbol != TX_T_SAME_TEXT)
        return false;
    const tx_token *other =
        tx_node_token(tree, node + 1 == parent ? tx_left_child(tree, parent) : parent - 1);
    return other->kind == TX_T_WORD && tx_factor_length(other->text) == 0;
}

/* Where a placeholder may paste something besides one number, ${n:} would change that or fail on
 * it. So only an exponent, if it has one, is respelled: -4.79E-05 becomes -4.79*10^-05. */
static tx_phrase *as_text_or_number(tx_writer *w, tx_phrase *placeholder)
{
    return tx_phrase_at(w, tx_phrase_between(w, "${f:replace(E-,*10^-):", placeholder, "}"),
                        TX_LEVEL_LOOSE);
}

/* Whether the operator on one side of an operand would take just a part of 4.79*10^-05. */
static bool splits_product(tx_token_kind neighbour)
{
    return !tx_opens_group(neighbour) && !tx_closes_group(neighbour) && neighbour != TX_T_COLON &&
           tx_level_needed(neighbour, true) > TX_LEVEL_PRODUCT;
}

/* A variable may hold a piece of a formula, which has to be pasted as it is, or a number with an
 * exponent, which must not be. */
static tx_phrase *as_piece_or_number(const rewriter *r, const tx_token *hole, tx_phrase *typed)
{
    const tx_token *first = hole;
    while (first > r->tokens.at && tx_is_sign(first[-1].kind))
        first--;
    tx_token_kind before = first > r->tokens.at ? first[-1].kind : TX_T_END;
    if (!splits_product(before) && !splits_product(hole[1].kind))
        return as_text_or_number(r->w, typed);
    tx_phrase *test = tx_phrase_between(r->w, "${if: ${f:contain(E-):", typed, "} ? ");
    tx_phrase *sides = tx_phrase_join(r->w, as_number(r->w, typed),
                                      tx_phrase_between(r->w, " : \"", typed, "\"}"));
    return tx_phrase_at(r->w, tx_phrase_join(r->w, test, sides), TX_LEVEL_LOOSE);
}

static bool is_implied(const tx_token *token)
{
    return (token->kind == TX_T_TIGHT || token->kind == TX_T_TIMES) &&
           token->span.start == token->span.end;
}

static tx_phrase *rewrite_hole(const rewriter *r, uint32_t node)
{
    const tx_token *token = tx_node_token(&r->tree, node);
    tx_phrase *typed = as_typed(r, token->span.start, token->span.end);
    const tx_converted_hole *hole = hole_at(r, node);
    /* Next to a bracket, a placeholder may be an operator or a function's name. */
    bool is_value =
        hole && !is_implied(token + 1) && !(token > r->tokens.at + 1 && is_implied(token - 2));
    bool is_operand = is_value && !is_read_as_text(&r->tree, node);
    bool is_alone = r->tokens.count == 3; /* its sign, itself and the end */
    bool may_have_exponent =
        is_value && (hole->pastes == TX_PASTES_LOGGED ||
                     (hole->pastes == TX_PASTES_ANYTHING && !is_alone && !hole->is_random));
    if (may_have_exponent && is_operand)
        typed = hole->pastes == TX_PASTES_LOGGED ? as_number(r->w, typed)
                                                 : as_piece_or_number(r, token, typed);
    else if (may_have_exponent && !is_compared_with_word(&r->tree, node))
        typed = as_text_or_number(r->w, typed);
    else if (!tx_str_starts(token->text, TX_STR("0x")))
        typed->level =
            is_operand && hole->pastes != TX_PASTES_ANYTHING ? TX_LEVEL_FACTOR : TX_LEVEL_LOOSE;
    typed->is_as_typed = true;
    return typed;
}

/* The x (0) or y (1) of a spelling. What may be loose, such as a variable, is made one number. */
static tx_phrase *spelled_part(tx_writer *w, const tx_converted_formula *spelling, int part)
{
    double number;
    if (tx_read_decimal(spelling->texts[part], &number))
        return tx_phrase_number(w, number);
    tx_phrase *phrase = tx_phrase_text(w, spelling->texts[part]);
    phrase->level = spelling->levels[part];
    phrase->value = spelling->values[part];
    return phrase->level == TX_LEVEL_LOOSE ? as_number(w, phrase) : phrase;
}

static tx_rewritten rewrite_input(const rewriter *r, const tx_binding *binding)
{
    const tx_converted_formula *spelling = tx_spelling_of(r->conversion->spellings, binding);
    if (spelling)
        return (tx_rewritten){spelled_part(r->w, spelling, 0),
                              binding->is_vector ? spelled_part(r->w, spelling, 1) : NULL};
    tx_phrase *capture = tx_phrase_between(r->w, "${", tx_phrase_text(r->w, binding->name), "}");
    return binding->is_vector ? as_pair(r->w, capture)
                              : (tx_rewritten){as_number(r->w, capture), NULL};
}

static tx_phrase *constant_text(const rewriter *r, tx_str text, double value)
{
    tx_phrase *phrase = tx_phrase_text(r->w, text);
    phrase->value = value;
    return phrase;
}

static tx_phrase *without_exponent(const rewriter *r, tx_str word, double value)
{
    char digits[TX_NUMBER_SIZE];
    double printed;
    if (value < TX_PRINTABLE_BELOW &&
        tx_read_decimal((tx_str){digits, tx_format_number(value, digits)}, &printed) &&
        printed == value)
        return tx_phrase_number(r->w, value);
    size_t end = tx_factor_length(word);
    tx_phrase *mantissa =
        tx_phrase_between(r->w, "", tx_phrase_text(r->w, tx_str_slice(word, 0, end)), " * 10^");
    return tx_phrase_at(
        r->w, tx_phrase_join(r->w, mantissa, tx_phrase_text(r->w, tx_str_from(word, end + 1))),
        TX_LEVEL_PRODUCT);
}

/* PI, 2π and 3x, as the compiler reads them. */
static tx_rewritten rewrite_lenient_name(const rewriter *r, tx_str word)
{
    size_t digits = tx_factor_length(word);
    tx_str name = tx_str_from(word, digits), factor = tx_str_slice(word, 0, digits);
    const tx_binding *binding = tx_scope_name(&r->conversion->scope, name);
    const tx_constant_row *constant = tx_find_constant(name, name.length > 1);
    double value = 1;
    if ((!binding && !constant) || (digits > 0 && !tx_read_decimal(factor, &value)))
        return failed;
    if (!binding && !tx_find_constant(name, false))
        name = tx_first_name(constant->topic.names);
    tx_rewritten named = binding ? rewrite_input(r, binding)
                                 : (tx_rewritten){constant_text(r, name, constant->value), NULL};
    return digits == 0 ? named
                       : tx_expand_operator(&r->expander,
                                            (tx_rewritten){constant_text(r, factor, value), NULL},
                                            TX_T_TIMES, named);
}

/* 0XFF needs a small x. */
static tx_phrase *rewrite_integer(const rewriter *r, tx_str word)
{
    char *lower = word.length > 2 && word.data[0] == '0'
                      ? tx_arena_copy(r->w->arena, word.data, word.length)
                      : NULL;
    double value;
    if (!lower)
        return NULL;
    lower[1] = tx_ascii_lower(lower[1]);
    return tx_read_integer_word((tx_str){lower, word.length}, &value)
               ? constant_text(r, (tx_str){lower, word.length}, value)
               : NULL;
}

/* The replacement for a word, or no x if Triggernometry reads it as trigex does. */
static tx_rewritten replace_word(const rewriter *r, uint32_t node)
{
    const tx_token *token = tx_node_token(&r->tree, node);
    tx_str word = token->text;
    double value;
    if (token->kind != TX_T_WORD || token->flags & TX_TOKEN_RAW || word.length == 0 ||
        tx_read_integer_word(word, &value) ||
        (r->is_filter && tx_find_method(TX_TOPIC_ENTITY_MEMBER, word)))
        return failed;

    const tx_binding *binding = tx_scope_name(&r->conversion->scope, word);
    const tx_binding *owner = tx_owner_of_member(&r->conversion->scope, word);
    if (binding)
        return rewrite_input(r, binding);
    if (owner)
        return tx_expand_member(&r->expander, rewrite_input(r, owner),
                                tx_str_from(word, owner->name.length + 1));
    if (tx_find_constant(word, false) || is_read_as_text(&r->tree, node))
        return failed;
    if (tx_read_decimal(word, &value)) {
        bool is_alone =
            r->tree.count == 1 || (r->tree.count == 2 && tx_is_sign(r->tree.nodes[1].symbol));
        bool has_sign = tx_str_has(word, '-') || tx_str_has(word, '+');
        return (tx_rewritten){has_sign && !is_alone ? without_exponent(r, word, value) : NULL,
                              NULL};
    }
    tx_phrase *integer = rewrite_integer(r, word);
    return integer ? (tx_rewritten){integer, NULL} : rewrite_lenient_name(r, word);
}

/* The lexer makes √2π into √2, a tight product and π, and both words have the whole span. */
static bool splits_word(const tx_token *token)
{
    return token->kind == TX_T_TIGHT && token[1].kind == TX_T_WORD;
}

/* ° is an operator and a number in one. It stays so unless something else joins the number. */
static bool keeps_degree_sign(const rewriter *r, const tx_token *sign)
{
    return sign[1].span.end == sign->span.end && sign[2].kind != TX_T_TIGHT &&
           !tx_str_has(tx_str_in(r->tree.source, sign[1].span), TX_HOLE_MARK);
}

static tx_rewritten rewrite_leaf(const rewriter *r, uint32_t node)
{
    const tx_token *token = tx_node_token(&r->tree, node);
    if (token->kind == TX_T_HOLE)
        return (tx_rewritten){rewrite_hole(r, node), NULL};
    tx_rewritten replaced = replace_word(r, node);
    if (replaced.x)
        return replaced;
    const tx_token *before = token > r->tokens.at ? token - 1 : token;
    bool is_respelled = splits_word(before) || splits_word(token + 1) ||
                        (before->kind == TX_T_DEGREES && !keeps_degree_sign(r, before));
    tx_phrase *typed = token->kind == TX_T_NOTHING ? tx_phrase_number(r->w, 0)
                       : is_respelled              ? tx_phrase_text(r->w, token->text)
                                      : as_typed(r, token->span.start, token->span.end);
    const tx_constant_row *constant = tx_find_constant(token->text, false);
    double value;
    if (constant || tx_read_decimal(token->text, &value))
        typed->value = constant ? constant->value : value;
    return (tx_rewritten){typed, NULL};
}

/* ---- Operators ---- */

static tx_rewritten refuse(const rewriter *r, uint32_t node)
{
    tx_at(r->conversion->error, r->tree.nodes[node].span);
    return failed;
}

/* The same text and value, to stand where the source had something else. */
static tx_phrase *moved(tx_writer *w, tx_phrase *phrase)
{
    if (!phrase || !phrase->is_as_typed)
        return phrase;
    tx_phrase *same = tx_phrase_at(w, phrase, phrase->level);
    same->value = phrase->value;
    same->minuend = phrase->minuend;
    same->subtrahend = phrase->subtrahend;
    return same;
}

static tx_rewritten expanded(const rewriter *r, uint32_t node, tx_rewritten result)
{
    if (result.x)
        return (tx_rewritten){moved(r->w, result.x), moved(r->w, result.y)};
    tx_set_error(r->conversion->error, TX_ERROR_UNSUPPORTED,
                 "this use of a vector has no form in Triggernometry");
    return refuse(r, node);
}

/* A new operand, with the brackets that its place needs. */
static tx_phrase *fitted(const rewriter *r, const tx_node *parent, size_t index, tx_phrase *operand)
{
    tx_token_kind symbol = parent->symbol;
    if (operand->is_as_typed || parent->kind == TX_NODE_GROUP || parent->kind == TX_NODE_CALL)
        return operand;
    /* These would read a bare number as text, or run it together with its neighbour. */
    if (symbol == TX_T_SAME_TEXT || symbol == TX_T_OR_ELSE || symbol == TX_T_TIGHT)
        return tx_phrase_between(r->w, "(", operand, ")");
    bool is_divisor = symbol == TX_T_DIVIDE && index > 0;
    return tx_phrase_at_least(r->w, operand,
                              is_divisor ? TX_LEVEL_ATOM : tx_level_needed(symbol, index > 0));
}

/* An implied * is written out, since before a new bracket it would be a tight product. */
static bool needs_times(const rewriter *r, const tx_token *token)
{
    return token->kind == TX_T_DEGREES
               ? !keeps_degree_sign(r, token)
               : token->kind == TX_T_TIMES && is_implied(token) && !tx_is_sign(token[1].kind);
}

/* The node's own text from `start` on, with these in place of its children. */
static tx_phrase *spliced(const rewriter *r, uint32_t node, uint32_t start,
                          const tx_rewritten *children)
{
    const tx_node *parent = &r->tree.nodes[node];
    tx_phrase *text = NULL;
    tx_level level = TX_LEVEL_ATOM;
    bool is_as_typed = true;
    uint32_t end = parent->span.end;
    for (uint32_t i = parent->child_count, child = node - 1; i-- > 0;
         child = tx_previous_sibling(&r->tree, child)) {
        tx_phrase *operand = fitted(r, parent, i, children[i].x);
        level = operand->level < level ? operand->level : level;
        is_as_typed &= operand->is_as_typed || operand->level == TX_LEVEL_ATOM;
        if (children[i].y)
            operand =
                tx_phrase_join(r->w, tx_phrase_between(r->w, "", operand, ", "), children[i].y);
        if (i == 1 && needs_times(r, tx_node_token(&r->tree, node)))
            operand = tx_phrase_between(r->w, "*", operand, "");
        tx_span span = r->tree.nodes[child].span;
        text =
            tx_phrase_join(r->w, operand, tx_phrase_join(r->w, as_typed(r, span.end, end), text));
        end = span.start;
    }
    text = tx_phrase_join(r->w, as_typed(r, start, end), text);
    bool is_closed =
        parent->is_bracketed || parent->kind == TX_NODE_GROUP || parent->kind == TX_NODE_CALL;
    tx_level own = parent->child_count == 1 ? TX_LEVEL_FACTOR : tx_level_of(parent->symbol);
    text->level = is_closed ? TX_LEVEL_ATOM : own < level ? own : level;
    text->is_as_typed = is_closed || is_as_typed;
    return text;
}

static tx_rewritten rewrite_on_numbers(const rewriter *r, uint32_t node, tx_rewritten *children)
{
    const tx_node *at = &r->tree.nodes[node];
    if (at->kind == TX_NODE_BINARY)
        children[1].x = tx_guard_divisor(&r->expander, at->symbol, children[1].x);
    if (at->kind == TX_NODE_BINARY && at->symbol == TX_T_POWER)
        children[1].x = tx_guard_exponent(&r->expander, children[0].x, children[1].x);
    if (at->kind == TX_NODE_PREFIX && at->symbol == TX_T_ROOT)
        children[0].x = tx_guard_radicand(&r->expander, children[0].x);
    tx_phrase *text = spliced(r, node, at->span.start, children);
    bool is_minus = tx_node_token(&r->tree, node)->flags & TX_TOKEN_NEGATIVE;
    if (at->kind == TX_NODE_GROUP || at->kind == TX_NODE_SIGN)
        text->value = is_minus ? -children[0].x->value : children[0].x->value;
    if (at->kind == TX_NODE_BINARY)
        text->value = tx_constant_result(at->symbol, children[0].x, children[1].x);
    /* A variable that holds a formula may not be an operand as a whole. */
    if ((is_minus || at->symbol == TX_T_MINUS) && children[0].x->level >= TX_LEVEL_SUM &&
        children[at->child_count - 1].x->level >= TX_LEVEL_PRODUCT) {
        text->minuend = is_minus ? NULL : children[0].x;
        text->subtrahend = children[at->child_count - 1].x;
    }
    return (tx_rewritten){text, NULL};
}

static tx_rewritten expand_on_vectors(const rewriter *r, uint32_t node,
                                      const tx_rewritten *children)
{
    const tx_token *token = tx_node_token(&r->tree, node);
    switch (r->tree.nodes[node].kind) {
    case TX_NODE_GROUP:
        return children[0];
    case TX_NODE_MEMBER:
        return tx_expand_member(&r->expander, children[0], token->text);
    case TX_NODE_SIGN:
        return token->flags & TX_TOKEN_NEGATIVE ? tx_expand_negation(&r->expander, children[0])
                                                : children[0];
    case TX_NODE_BINARY: {
        tx_rewritten right = children[1];
        if (token->kind == TX_T_DEGREES && keeps_degree_sign(r, token))
            right.x = tx_phrase_at(r->w, tx_phrase_between(r->w, "1", right.x, ""), TX_LEVEL_LOOSE);
        return tx_expand_operator(&r->expander, children[0], token->kind, right);
    }
    case TX_NODE_PREFIX:
        return failed;
    default:
        return r->tree.nodes[node].child_count == 3 ? tx_expand_choice(&r->expander, children)
                                                    : failed;
    }
}

/* ---- Calls ---- */

typedef struct argument {
    tx_rewritten value;
    const tx_converted_hole *hole; /* if it is nothing but a placeholder */
    tx_phrase *bare;               /* that placeholder as typed */
    uint32_t pair_bit;             /* its bit in a guess of which placeholders paste pairs */
} argument;

typedef struct call {
    const tx_function *function;
    argument *args;
    size_t count, guess_count;
} call;

static bool is_addition(const tx_function *row)
{
    return row->added && row->added[0] == '*';
}

static bool is_pair(const argument *arg, uint32_t pairs)
{
    return arg->value.y || arg->pair_bit & pairs;
}

/* The row that takes the arguments if those placeholders paste pairs, or NULL. */
static const tx_function *row_for(const call *c, uint32_t pairs)
{
    size_t count = c->count;
    for (size_t i = 0; i < c->count; i++)
        count += is_pair(&c->args[i], pairs);
    const tx_function *row = c->function;
    while (row && !tx_takes_count(row, count))
        row = tx_next_overload(row);
    for (size_t i = 0, position = 0; row && i < c->count; i++, position++)
        if (is_pair(&c->args[i], pairs) && !tx_takes_vector_at(row, position++, count))
            return NULL;
    return row;
}

/* If the arguments are too few, some placeholders paste pairs. Fails unless it is clear which. */
static bool guess_pairs(const call *c, uint32_t *pairs)
{
    size_t readings = 0;
    for (uint32_t guess = 0; guess < 1U << c->guess_count; guess++) {
        if (row_for(c, guess)) {
            *pairs = guess;
            if (guess == 0)
                return true;
            readings++;
        }
    }
    return readings == 1;
}

static bool list_arguments(const rewriter *r, uint32_t node, const tx_rewritten *children, call *c)
{
    *c = (call){tx_node_token(&r->tree, node)->function, .count = r->tree.nodes[node].child_count};
    c->args = tx_arena_zeroed(r->w->arena, c->count, sizeof *c->args);
    uint32_t child = node - 1;
    for (size_t i = c->count; c->args && i-- > 0; child = tx_previous_sibling(&r->tree, child)) {
        argument *arg = &c->args[i];
        tx_span span = r->tree.nodes[child].span;
        *arg = (argument){children[i], hole_at(r, child), NULL, 0};
        if (!arg->hole || arg->hole->pastes == TX_PASTES_NUMBER)
            continue;
        arg->bare = as_typed(r, span.start, span.end);
        arg->pair_bit = c->guess_count < MOST_GUESSES ? 1U << c->guess_count++ : 0;
    }
    return c->args || tx_fail_memory(r->conversion->error);
}

static tx_rewritten expand_addition(const rewriter *r, uint32_t node, const call *c, uint32_t pairs)
{
    tx_phrase **numbers = tx_arena_array(r->w->arena, c->count, 2 * sizeof(tx_phrase *));
    if (!numbers)
        return tx_fail_memory(r->conversion->error), failed;
    size_t count = 0;
    for (const argument *arg = c->args; arg < c->args + c->count; arg++) {
        tx_rewritten value = arg->pair_bit & pairs ? as_pair(r->w, arg->bare) : arg->value;
        if (!value.y && arg->bare && arg->hole->pastes == TX_PASTES_ANYTHING)
            value.x = as_number(r->w, arg->bare);
        numbers[count++] = value.x;
        if (value.y)
            numbers[count++] = value.y;
    }
    return expanded(
        r, node,
        tx_expand_call(&r->expander, tx_first_name(c->function->topic.names), numbers, count));
}

/* A function that Triggernometry has. A vector becomes two arguments. */
static tx_rewritten rewrite_plain_call(const rewriter *r, uint32_t node, const call *c,
                                       tx_rewritten *children)
{
    bool may_paste_pairs = !row_for(c, 0) || (c->function->takes[0] == 'h' &&
                                              c->guess_count == c->count && c->count == 2);
    for (size_t i = 0; may_paste_pairs && i < c->count; i++)
        if (c->args[i].bare && c->args[i].hole->pastes >= TX_PASTES_LOGGED)
            children[i].x = as_text_or_number(r->w, c->args[i].bare);

    const tx_token *token = tx_node_token(&r->tree, node);
    tx_phrase *name = tx_is_added_name(c->function, token->text)
                          ? tx_phrase_text(r->w, tx_first_name(c->function->topic.names))
                          : as_typed(r, token->span.start, token->span.end);
    name->is_random = tx_has_effects(&c->function->callee);
    tx_phrase *opening = as_typed(r, r->tree.nodes[node].span.start, token->span.start);
    tx_phrase *whole = tx_phrase_join(r->w, tx_phrase_join(r->w, opening, name),
                                      spliced(r, node, token->span.end, children));
    whole->is_as_typed = true;
    return (tx_rewritten){
        tx_guard_call(&r->expander, tx_first_name(c->function->topic.names), whole), NULL};
}

static bool has_added_overload(const tx_function *row)
{
    while (row && !is_addition(row))
        row = tx_next_overload(row);
    return row != NULL;
}

static tx_rewritten rewrite_call(const rewriter *r, uint32_t node, tx_rewritten *children)
{
    tx_error *error = r->conversion->error;
    tx_str name = tx_node_token(&r->tree, node)->text;
    call c;
    uint32_t pairs = 0;
    if (!list_arguments(r, node, children, &c) || !c.function)
        return failed;
    if (c.function->callee.host) {
        tx_set_error(error, TX_ERROR_UNSUPPORTED,
                     "'%.*s' is the host's function, and has no form in Triggernometry",
                     TX_QUOTE(name));
        return refuse(r, node);
    }
    if (has_added_overload(c.function) && !guess_pairs(&c, &pairs)) {
        tx_set_error(
            error, TX_ERROR_UNSUPPORTED,
            "cannot tell which arguments of '%.*s' are vectors, so it has no form in Triggernometry",
            TX_QUOTE(name));
        tx_set_hint(
            error,
            "check their number, and write a placeholder that holds x and y as vec(${name})");
        return refuse(r, node);
    }
    const tx_function *row = row_for(&c, pairs);
    return row && is_addition(row) ? expand_addition(r, node, &c, pairs)
                                   : rewrite_plain_call(r, node, &c, children);
}

/* ---- The whole formula ---- */

static tx_rewritten rewrite_node(const rewriter *r, uint32_t node, tx_rewritten *children)
{
    const tx_node *at = &r->tree.nodes[node];
    const tx_token *token = tx_node_token(&r->tree, node);
    bool has_vector = false;
    for (uint32_t i = 0; i < at->child_count; i++)
        has_vector |= children[i].y != NULL;
    if (at->kind == TX_NODE_LEAF)
        return rewrite_leaf(r, node);
    if (token->flags & TX_TOKEN_PASTED_SIGN)
        return children[0];
    if (at->kind == TX_NODE_CALL && !(has_vector && tx_laziness_of(&r->tree, node) == TX_LAZY_IF))
        return rewrite_call(r, node, children);
    return has_vector || at->kind == TX_NODE_MEMBER
               ? expanded(r, node, expand_on_vectors(r, node, children))
               : rewrite_on_numbers(r, node, children);
}

static bool rewrite_tree(rewriter *r, tx_rewritten *result)
{
    const tx_tree *tree = &r->tree;
    tx_rewritten *stack = tx_arena_zeroed(r->w->arena, tree->count, sizeof *stack);
    bool *is_in_branch = tx_arena_zeroed(r->w->arena, tree->count, sizeof *is_in_branch);
    if (!stack || !is_in_branch)
        return tx_fail_memory(r->conversion->error);
    for (uint32_t node = tree->count - 1; node-- > 0;)
        is_in_branch[node] = is_in_branch[tree->nodes[node].parent] || tx_is_side(tree, node);
    for (uint32_t node = 0, depth = 0; node < tree->count; node++, depth++) {
        depth -= tree->nodes[node].child_count;
        r->expander.is_in_branch = is_in_branch[node];
        stack[depth] = rewrite_node(r, node, &stack[depth]);
        if (!stack[depth].x || r->w->is_out_of_memory)
            return false;
    }
    *result = stack[0];
    return true;
}

static bool is_added_function(const tx_token *token)
{
    const tx_function *function = token->function;
    return token->kind == TX_T_FUNCTION &&
           (function->callee.host || tx_is_added_name(function, token->text));
}

/* Lerp is Triggernometry's own only with three numbers. */
static bool calls_added_overload(const rewriter *r, uint32_t node)
{
    const tx_function *function = tx_node_token(&r->tree, node)->function;
    size_t count = r->tree.nodes[node].child_count;
    for (uint32_t i = r->tree.nodes[node].child_count, child = node - 1; i-- > 0;
         child = tx_previous_sibling(&r->tree, child)) {
        const tx_converted_hole *hole = hole_at(r, child);
        count += hole && hole->parts;
    }
    return has_added_overload(function) && !tx_takes_count(function, count);
}

static bool has_addition(const rewriter *r)
{
    for (uint32_t node = 0; node < r->tree.count; node++) {
        const tx_token *token = tx_node_token(&r->tree, node);
        if (is_added_function(token) || token->kind == TX_T_MEMBER || splits_word(token) ||
            (token->kind == TX_T_FUNCTION && calls_added_overload(r, node)) ||
            replace_word(r, node).x)
            return true;
    }
    return false;
}

/* In a filter, an entity's method is called like a function that Triggernometry has. */
static tx_call_style find_member_or_function(const void *scope, tx_str word, const void **function,
                                             bool *has_effects)
{
    static const tx_function methods[2] = {{.topic.names = "method", .takes = "n*"}};
    const tx_method *member = tx_find_method(TX_TOPIC_ENTITY_MEMBER, word);
    if (!member)
        return tx_lexer_settings_for(scope).find_function(scope, word, function, has_effects);
    *function = member->ignores_args ? NULL : methods;
    return member->ignores_args   ? TX_NOT_A_CALL
           : member->formula_args ? TX_CALL_WITH_FORMULAS
                                  : TX_CALL_WITH_TEXT_ONLY;
}

static bool parse(rewriter *r, tx_span span)
{
    const tx_masked_source *conversion = r->conversion;
    tx_str masked = {conversion->masked, conversion->source.length};
    tx_lexer_settings settings = tx_lexer_settings_for(&conversion->scope);
    if (r->is_filter)
        settings.find_function = find_member_or_function;
    return tx_tokenize(masked, span, &settings, r->w->arena, &r->tokens, conversion->error) &&
           tx_parse_formula(masked, &r->tokens, r->w->arena, &r->tree, conversion->error);
}

/* The parser's error stands, since a slip is likelier than a placeholder that pastes syntax. */
static bool refuse_unparsed(const rewriter *r)
{
    tx_error *error = r->conversion->error;
    if (error->code == TX_ERROR_SYNTAX && !error->hint[0])
        tx_set_hint(error,
                    "to be converted, a formula must be whole without its placeholders' text");
    return false;
}

static bool is_bare_name(const rewriter *r, const tx_token *token)
{
    return token->kind == TX_T_WORD && tx_scope_name(&r->conversion->scope, token->text) &&
           !(r->is_filter && tx_find_method(TX_TOPIC_ENTITY_MEMBER, token->text));
}

bool tx_rewrite_formula(const tx_masked_source *conversion, tx_writer *w, tx_formula_place place,
                        tx_rewritten *result)
{
    tx_span span = place.span;
    rewriter r = {conversion, w, place.is_filter, .expander = {w, conversion->scope.engine, false}};
    *result = failed;
    if (!parse(&r, span)) {
        /* A placeholder may paste any piece of syntax, which is fine in a plain formula. */
        bool is_plain = conversion->error->code != TX_ERROR_MEMORY;
        for (size_t i = 0; i < r.tokens.count; i++)
            is_plain &= !is_added_function(&r.tokens.at[i]) && !is_bare_name(&r, &r.tokens.at[i]);
        return is_plain || refuse_unparsed(&r);
    }
    if (!place.must_rewrite && !has_addition(&r))
        return true;
    if (span.end - span.start > MOST_BYTES) {
        tx_set_error(conversion->error, TX_ERROR_LIMIT,
                     "a formula that is to be converted may have at most %d bytes", MOST_BYTES);
        return tx_at(conversion->error, span);
    }
    split_pairs(conversion, span);
    return parse(&r, span) ? rewrite_tree(&r, result) : refuse_unparsed(&r);
}
