/* The leaves of a formula's tree. A word is a bound name, a constant, a number or plain text. A
 * hole is a pasted value, which a load brings in before the code runs. */
#include "base/number.h"
#include "formula/lower.h"
#include "syntax/lookalikes.h"

/* ---- Holes ---- */

tx_ref tx_add_load(tx_compiler *compiler, tx_load load)
{
    if (!TX_PUSH(compiler->arena, compiler->loads, compiler->load_count, compiler->load_capacity,
                 load))
        compiler->graph.out_of_memory = true;
    return tx_pasted(&compiler->graph);
}

tx_ref tx_load_number(tx_compiler *compiler, uint32_t token)
{
    const tx_token *hole = &compiler->tree.tokens[token];
    bool follows_bracket = token >= 2 && hole[-2].kind == TX_T_CLOSE &&
                           hole[-1].kind == TX_T_TIMES && hole[-1].span.start == hole[-1].span.end;
    if (follows_bracket)
        return tx_add_load(compiler, (tx_load){.shape = TX_SHAPE_UNSIGNED, .hole = hole->hole});
    tx_ref *number = &compiler->hole_numbers[hole->hole];
    if (*number == 0)
        *number = tx_add_load(compiler, (tx_load){.shape = TX_SHAPE_NUMBER, .hole = hole->hole});
    return *number;
}

bool tx_sign_applies_late(const tx_tree *tree, uint32_t leaf)
{
    uint32_t token = tree->nodes[leaf].token;
    if (token == 0 || !(tree->tokens[token - 1].flags & TX_TOKEN_PASTED_SIGN))
        return false;
    for (uint32_t node = tree->nodes[leaf].parent; !tx_is_pasted_sign(tree, node);
         node = tree->nodes[node].parent) {
        if (tx_operator_of(tx_binary_operator(tree, node))->minds_sign)
            return true;
    }
    return false;
}

/* ---- Words ---- */

static unsigned bits_per_digit(char letter)
{
    return letter == 'x' ? 4 : letter == 'o' ? 3 : letter == 'b' ? 1 : 0;
}

static bool read_integer(tx_str word, char letter, double *number)
{
    uint64_t bits;
    if (word.data[0] != '0' || !bits_per_digit(letter) ||
        !tx_read_bits(tx_str_from(word, 2), bits_per_digit(letter), &bits))
        return false;
    *number = (double)(int64_t)bits;
    return true;
}

bool tx_read_integer_word(tx_str word, double *number)
{
    return word.length > 2 && read_integer(word, word.data[1], number);
}

static tx_refs bound_value(tx_compiler *compiler, const tx_binding *binding)
{
    tx_graph *graph = &compiler->graph;
    compiler->has_addition = true;
    tx_ref x = tx_input(graph, binding->slot);
    return (tx_refs){x, binding->is_vector ? tx_input(graph, binding->slot + 1) : TX_NO_REF};
}

/* A failure of the other part counts, except that boss.x does not read boss.y at all. */
static tx_ref part_of(tx_compiler *compiler, uint32_t node, tx_ref part, tx_ref other)
{
    bool is_of_name = compiler->tree.nodes[node].kind == TX_NODE_LEAF;
    return is_of_name ? part : TX_OPERATE(&compiler->graph, KEEP, part, other);
}

static bool lower_member_of(tx_compiler *compiler, uint32_t node, tx_refs v, tx_str member)
{
    tx_graph *graph = &compiler->graph;
    if (v.y == TX_NO_REF) {
        tx_set_error(compiler->error, TX_ERROR_TYPE, "'.%.*s' needs a vector, but this is a number",
                     TX_QUOTE(member));
        return tx_blame(compiler, node);
    }
    if (tx_str_equal_nocase(member, TX_STR("x")))
        return tx_set_number(compiler, node, part_of(compiler, node, v.x, v.y), TX_MEANS_NUMBER);
    if (tx_str_equal_nocase(member, TX_STR("y")))
        return tx_set_number(compiler, node, part_of(compiler, node, v.y, v.x), TX_MEANS_NUMBER);
    if (tx_str_equal_nocase(member, TX_STR("r")))
        return tx_set_number(compiler, node, TX_OPERATE(graph, LENGTH, v.x, v.y), TX_MEANS_NUMBER);
    /* A name such as boss holds a position, whose angle would pass for the way the boss faces. */
    if (compiler->tree.nodes[node].kind == TX_NODE_LEAF &&
        tx_str_equal_nocase(member, TX_STR("heading"))) {
        tx_set_error(compiler->error, TX_ERROR_TYPE, "a position does not face any way");
        tx_set_hint(
            compiler->error,
            "read an entity's heading, as in ${_tgt.Heading}, or write .θ for the vector's own angle");
        return tx_blame(compiler, node);
    }
    if (tx_str_equal(member, TX_STR("θ")) || tx_str_equal_nocase(member, TX_STR("heading")))
        return tx_set_number(compiler, node, TX_OPERATE(graph, HEADING, v.x, v.y),
                             TX_MEANS_HEADING);
    tx_set_error(compiler->error, TX_ERROR_TYPE, "a vector has no part '.%.*s'", TX_QUOTE(member));
    tx_set_hint(compiler->error, "its parts are .x, .y, .r and .θ (or .heading)");
    return tx_blame(compiler, node);
}

bool tx_lower_member(tx_compiler *compiler, uint32_t node)
{
    tx_refs owner = tx_value_of_node(compiler, node - 1);
    return lower_member_of(compiler, node, owner, tx_node_token(&compiler->tree, node)->text);
}

const tx_binding *tx_owner_of_member(const tx_scope *scope, tx_str word)
{
    size_t dot = scope->version > 0 ? tx_str_find_last_char(word, '.') : TX_NOWHERE;
    const tx_binding *owner =
        dot == TX_NOWHERE ? NULL : tx_scope_name(scope, tx_str_slice(word, 0, dot));
    return owner && owner->is_vector ? owner : NULL;
}

bool tx_is_named_number(const tx_scope *scope, tx_str word)
{
    double number;
    if (word.length == 0 || tx_is_digit(word.data[0]))
        return tx_read_integer_word(word, &number);
    return tx_find_constant(word, false) || tx_scope_name(scope, word) ||
           tx_owner_of_member(scope, word);
}

static bool keep_as_typed(tx_compiler *compiler, uint32_t node, tx_term_kind kind)
{
    compiler->terms[node] = (tx_term){.kind = kind,
                                      .value = tx_scalar(TX_NO_REF),
                                      .token = compiler->tree.nodes[node].token,
                                      .discarded = TX_NO_REF};
    return true;
}

static bool set_constant(tx_compiler *compiler, uint32_t node, double number)
{
    return tx_set_number(compiler, node, tx_constant(&compiler->graph, number), TX_MEANS_NUMBER);
}

static tx_ref named_constant(tx_compiler *compiler, const tx_constant_row *constant)
{
    return tx_as_kept(compiler, tx_constant(&compiler->graph, constant ? constant->value : NAN));
}

static bool lower_word(tx_compiler *compiler, uint32_t node, tx_str word)
{
    double integer;
    if (word.length == 0 || tx_is_digit(word.data[0]))
        return tx_read_integer_word(word, &integer) ? set_constant(compiler, node, integer)
                                                    : keep_as_typed(compiler, node, TX_TERM_WORD);
    const tx_binding *binding = tx_scope_name(compiler->scope, word);
    if (binding)
        return tx_set_term(compiler, node, bound_value(compiler, binding), TX_MEANS_NUMBER);
    const tx_constant_row *constant = tx_find_constant(word, false);
    if (constant)
        return tx_set_number(compiler, node, named_constant(compiler, constant), TX_MEANS_NUMBER);
    binding = tx_owner_of_member(compiler->scope, word);
    if (binding)
        return lower_member_of(compiler, node, bound_value(compiler, binding),
                               tx_str_from(word, binding->name.length + 1));
    return keep_as_typed(compiler, node, TX_TERM_WORD);
}

bool tx_lower_leaf(tx_compiler *compiler, uint32_t node)
{
    const tx_token *token = tx_node_token(&compiler->tree, node);
    if (token->kind == TX_T_NOTHING)
        return set_constant(compiler, node, 0);
    if (token->flags & TX_TOKEN_RAW || token->kind == TX_T_HOLE)
        return keep_as_typed(compiler, node,
                             token->kind == TX_T_HOLE ? TX_TERM_HOLE : TX_TERM_WORD);
    return lower_word(compiler, node, token->text);
}

/* A bound name, or a constant in any letter case: PI too, but not E, which is likelier a hex digit.
 */
static tx_refs lenient_name(tx_compiler *compiler, tx_str name)
{
    const tx_binding *binding = tx_scope_name(compiler->scope, name);
    if (binding)
        return bound_value(compiler, binding);
    return tx_scalar(named_constant(compiler, tx_find_constant(name, name.length > 1)));
}

/* What trigex accepts where Triggernometry would stop at plain text: 0XFF, PI and 2π. */
static TX_COLD tx_refs read_leniently(tx_compiler *compiler, tx_str word)
{
    tx_graph *graph = &compiler->graph;
    double number;
    if (word.length > 2 && read_integer(word, tx_ascii_lower(word.data[1]), &number))
        return tx_scalar(tx_constant(graph, number));

    size_t digits = tx_factor_length(word);
    tx_refs value = lenient_name(compiler, tx_str_from(word, digits));
    if (digits == 0)
        return value;
    bool is_factor = tx_read_decimal(tx_str_slice(word, 0, digits), &number);
    tx_ref factor = tx_constant(graph, is_factor ? number : NAN);
    value.x = tx_as_kept(compiler, TX_OPERATE(graph, MUL, factor, value.x));
    return value.y == TX_NO_REF ? value
                                : (tx_refs){value.x, TX_OPERATE(graph, MUL, factor, value.y)};
}

static tx_refs read_word(tx_compiler *compiler, uint32_t node)
{
    tx_graph *graph = &compiler->graph;
    tx_term *term = &compiler->terms[node];
    tx_str word = compiler->tree.tokens[term->token].text;
    double number;
    tx_refs value;
    if (tx_read_decimal(word, &number)) {
        value = tx_scalar(tx_constant(graph, number));
    } else {
        value = read_leniently(compiler, word);
        term->is_lenient = !tx_always_fails(graph, value.x);
        term->is_text = !term->is_lenient || compiler->scope->is_for_game;
        value = term->is_text ? tx_scalar(tx_constant(graph, NAN)) : value;
        compiler->misread_symbol |= tx_has_lookalike(word);
    }
    if (term->is_negated) {
        value.x = TX_OPERATE(graph, NEGATE, value.x);
        value.y = value.y == TX_NO_REF ? TX_NO_REF : TX_OPERATE(graph, NEGATE, value.y);
    }
    if (term->discarded != TX_NO_REF)
        value.x = TX_OPERATE(graph, KEEP, value.x, term->discarded);
    return value;
}

static TX_NOINLINE tx_refs read_hole(tx_compiler *compiler, uint32_t node)
{
    uint32_t token = compiler->terms[node].token;
    tx_ref number = tx_load_number(compiler, token);
    compiler->misread_symbol |= tx_has_lookalike(compiler->tree.tokens[token].text);
    bool is_bare = compiler->tree.nodes[node].kind == TX_NODE_LEAF;
    return tx_scalar(is_bare && tx_sign_applies_late(&compiler->tree, node)
                         ? TX_OPERATE(&compiler->graph, ABS, number)
                         : number);
}

void tx_read_as_number(tx_compiler *compiler, uint32_t node)
{
    tx_term *term = &compiler->terms[node];
    term->value =
        term->kind == TX_TERM_WORD ? read_word(compiler, node) : read_hole(compiler, node);
}

bool tx_is_numeric_word(tx_compiler *compiler, uint32_t node)
{
    return !tx_always_fails(&compiler->graph, tx_value_of_node(compiler, node).x) ||
           compiler->terms[node].is_lenient;
}
