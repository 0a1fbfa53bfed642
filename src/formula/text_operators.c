/* == and ??, which look at their operands as text. */
#include "base/builder.h"
#include "base/number.h"
#include "formula/lower.h"

static const tx_token *token_of(const tx_draft *draft, const tx_term *term)
{
    return &draft->tree.tokens[term->token];
}

/* A minus becomes part of a word, or takes away the one that a filter's value starts with. */
static tx_str typed_text(tx_draft *draft, const tx_term *word)
{
    tx_str text = token_of(draft, word)->text;
    if (!word->is_negated)
        return text;
    if (tx_str_starts(text, TX_STR("-")))
        return tx_str_from(text, 1);
    tx_builder negated = tx_builder_in(draft->arena, text.length + 1);
    tx_add_char(&negated, '-');
    tx_add(&negated, text);
    draft->graph.out_of_memory |= negated.status != TX_OK;
    return tx_builder_finish(&negated);
}

/* An empty value leaves nothing between two tokens, which only the edge of a group allows. */
static bool is_at_edge(const tx_draft *draft, const tx_term *hole)
{
    const tx_token *token = token_of(draft, hole), *first = token;
    if (hole->token > 0 && token[-1].flags & TX_TOKEN_PASTED_SIGN)
        first--;
    bool starts = first == draft->tree.tokens || tx_opens_group(first[-1].kind);
    return starts || (first[-1].kind == TX_T_SAME_TEXT && tx_closes_group(token[1].kind));
}

static tx_load load_for(const tx_draft *draft, tx_shape shape, const tx_term *hole)
{
    return (tx_load){.shape = shape,
                     .hole = token_of(draft, hole)->hole,
                     .may_be_empty = is_at_edge(draft, hole)};
}

static tx_ref same_digits(tx_draft *draft, tx_ref a, tx_ref b)
{
    return tx_call_out(&draft->graph, &tx_same_digits, (const tx_ref[]){a, b}, 2, TX_NO_REF).x;
}

static tx_ref compare_hole(tx_draft *draft, const tx_term *hole, const tx_term *other)
{
    tx_load load = load_for(draft, TX_SHAPE_PRINTED, hole);
    if (other->kind == TX_TERM_NUMBER)
        return same_digits(draft, tx_add_load(draft, load), other->value.x);
    if (other->kind == TX_TERM_WORD) {
        load.shape = TX_SHAPE_SAME_AS_WORD;
        load.word = typed_text(draft, other);
    } else {
        load.shape = TX_SHAPE_SAME_AS_HOLE;
        load.other_hole = token_of(draft, other)->hole;
        load.other_may_be_empty = is_at_edge(draft, other);
    }
    return tx_add_load(draft, load);
}

static tx_ref compare_word(tx_draft *draft, const tx_term *word, const tx_term *other)
{
    tx_graph *graph = &draft->graph;
    tx_str text = typed_text(draft, word);
    if (other->kind == TX_TERM_WORD)
        return tx_constant(graph, tx_str_equal(text, typed_text(draft, other)));
    double number;
    if (tx_read_printed(text, &number))
        return same_digits(draft, tx_constant(graph, number), other->value.x);
    return TX_OPERATE(graph, KEEP, tx_constant(graph, 0), other->value.x);
}

static tx_ref with_taint_of(tx_graph *graph, tx_ref value, const tx_term *term)
{
    bool is_tainted = term->kind == TX_TERM_WORD && term->taint != TX_NO_REF;
    return is_tainted ? TX_OPERATE(graph, KEEP, value, term->taint) : value;
}

static bool check_not_vector(tx_draft *draft, uint32_t operand, uint32_t node)
{
    return draft->terms[operand].kind != TX_TERM_VECTOR || tx_fail_vector(draft, operand, node);
}

bool tx_lower_same_text(tx_draft *draft, uint32_t node)
{
    uint32_t left = tx_left_child(&draft->tree, node), right = node - 1;
    if (!check_not_vector(draft, left, node) || !check_not_vector(draft, right, node))
        return false;
    const tx_term *a = &draft->terms[left], *b = &draft->terms[right];
    if (a->kind < b->kind) { /* a is now the one that is less of a number */
        a = b;
        b = &draft->terms[left];
    }
    draft->must_paste |= a->hides_text || b->hides_text;
    tx_ref same = a->kind == TX_TERM_HOLE   ? compare_hole(draft, a, b)
                  : a->kind == TX_TERM_WORD ? compare_word(draft, a, b)
                                            : same_digits(draft, a->value.x, b->value.x);
    same = with_taint_of(&draft->graph, with_taint_of(&draft->graph, same, a), b);
    return tx_set_number(draft, node, same, TX_MEANS_TRUTH);
}

/* The side that is not chosen is still computed, so its failure counts. Plain text is not one. */
static tx_ref taint_from(tx_draft *draft, uint32_t node)
{
    const tx_term *term = &draft->terms[node];
    if (term->kind == TX_TERM_WORD)
        return term->taint;
    tx_refs value = tx_value_of_node(draft, node);
    return value.y == TX_NO_REF ? value.x : TX_OPERATE(&draft->graph, KEEP, value.x, value.y);
}

static bool lower_hole_or_else(tx_draft *draft, uint32_t node, const tx_term *hole)
{
    tx_graph *graph = &draft->graph;
    tx_ref is_number = tx_add_load(draft, load_for(draft, TX_SHAPE_NUMBER_OR_WORD, hole));
    tx_ref number = tx_pasted(graph), taint = taint_from(draft, node - 1);
    tx_refs otherwise = tx_value_of_node(draft, node - 1);
    draft->must_paste |= otherwise.y != TX_NO_REF;
    tx_ref chosen = TX_OPERATE(graph, IF, is_number, number, otherwise.x);
    tx_set_number(draft, node, taint == TX_NO_REF ? chosen : TX_OPERATE(graph, KEEP, chosen, taint),
                  TX_MEANS_NUMBER);
    draft->terms[node].hides_text = true;
    return true;
}

bool tx_lower_or_else(tx_draft *draft, uint32_t node)
{
    const tx_term *left = &draft->terms[tx_left_child(&draft->tree, node)];
    tx_term *result = &draft->terms[node];
    double number;
    if (left->kind == TX_TERM_HOLE)
        return lower_hole_or_else(draft, node, left);
    if (left->kind == TX_TERM_WORD && !tx_read_decimal(token_of(draft, left)->text, &number)) {
        *result = draft->terms[node - 1];
        /* Its sign token and its place at an edge are no longer what they seem. */
        draft->must_paste |= result->kind == TX_TERM_HOLE;
        return true;
    }
    tx_ref taint = taint_from(draft, node - 1);
    *result = *left;
    if (left->kind == TX_TERM_WORD)
        result->taint = taint;
    else if (taint != TX_NO_REF)
        result->value.x = TX_OPERATE(&draft->graph, KEEP, left->value.x, taint);
    return true;
}
