/* What vectors and the added functions come to in Triggernometry's own language. */
#include "base/number.h"
#include "formula/formula.h"
#include "inspect/rewrite.h"

/* A function as a formula. Its parameters are letters, capitals for vectors. The body may first
 * name some steps, as in "a: projd(S, h, P); a >= 0", and may call the other forms. */
typedef struct form {
    const char *name, *params, *body;
} form;

/* clang-format off */
static const form forms[] = {
    {"polar",       "rh",    "vec(r * sin(h), r * cos(h))"},
    {"dot",         "AB",    "A.x * B.x + A.y * B.y"},
    {"cross",       "AB",    "A.x * B.y - A.y * B.x"},
    {"perp",        "V",     "vec(V.y, -V.x)"},
    {"normalize",   "V",     "V / V.r"},
    {"withlength",  "Vr",    "(V * r) / V.r"},
    {"clamplength", "Vm",    "V * min(1, m / max(V.r, δ))"},
    {"rotate",      "Vh",    "V * cos(h) + perp(V) * sin(h)"},
    {"Lerp",        "ABt",   "vec(Lerp(A.x, B.x, t), Lerp(A.y, B.y, t))"},
    {"nlerp",       "ABt",   "L: Lerp(A, B, t); r: Lerp(A.r, B.r, t); (L * r) / if(r, L.r, 1)"},
    {"slerp",       "ABt",   "w: relθ(A.θ, B.θ); "
                             "polar(Lerp(A.r, B.r, abs(t)), A.θ + (w - (t < 0) * sign(w) * pi2) * abs(t))"},

    {"ToWorld",     "POh",   "O - rotate(P, h)"},
    {"ToWorld",     "POhs",  "O - rotate(P * s, h)"},
    {"ToLocal",     "POh",   "vec(projd(O, h - π / 2, P), -projd(O, h, P))"},
    {"ToLocal",     "POhs",  "ToLocal(P, O, h) / s"},
    {"ToScreen",    "POhsC", "C + ToLocal(P, O, h) * s"},
    {"FromScreen",  "POhsC", "O - rotate(P - C, h) / s"},
    {"solve",       "ABP",   "vec(cross(P, B), cross(A, P)) / cross(A, B)"},
    /* Rounding makes the sine of parallel lines exactly 0, so that they are an error there too. */
    {"intersect",   "PaQb",  "P + polar(projd(P, b + π / 2, Q), a) / round(sin(a - b), 13)"},

    {"predict",       "PVt",  "P + V * t"},
    {"predict",       "PVAt", "P + V * t + A * (t^2 / 2)"},
    {"damp",          "Vkt",  "V * pow(k, t)"},
    {"knockback",     "PSr",  "P + ((P - S) * r) / d(S, P)"},
    {"PointVelocity", "PCVw", "V + perp(P - C) * w"},
    {"JumpSpeed",     "gh",   "sqrt(2 * g * h)"},

    {"IsPointInCircle", "CrP",   "d(C, P) <= r"},
    {"IsPointInDonut",  "CarP",  "d(C, P) >= a && d(C, P) <= r"},
    {"IsPointInCone",   "ShwrP", "d(S, P) <= r && (abs(relθ(h, θ(S, P))) <= w / 2 || d(S, P) = 0)"},
    {"IsPointInRect",   "ShwrP", "a: projd(S, h, P); projh(S, h, P) <= w && a >= 0 && a <= r"},
    {"TimeToReach",     "PVCr",  "a: projd(P, V.θ, C); s: projh(P, V.θ, C); "
                                 "t: (a - sqrt(max(0, r^2 - s^2))) / max(V.r, δ); "
                                 "if(d(P, C) <= r, 0, if(V.r > 0 && a >= 0 && s <= r, t, -1))"},
};
/* clang-format on */

static const tx_rewritten mistyped = {NULL, NULL};

/* ---- Vectors ---- */

static tx_rewritten number(tx_phrase *phrase)
{
    return (tx_rewritten){phrase, NULL};
}

tx_rewritten tx_expand_member(const tx_expander *e, tx_rewritten v, tx_str member)
{
    if (!v.y)
        return mistyped;
    if (tx_str_equal_nocase(member, TX_STR("x")) || tx_str_equal_nocase(member, TX_STR("y")))
        return number(tx_ascii_lower(member.data[0]) == 'x' ? v.x : v.y);

    tx_phrase *zero = tx_phrase_number(e->writer, 0);
    tx_phrase *ends[] = {v.x->minuend ? v.x->subtrahend : zero,
                         v.y->minuend ? v.y->subtrahend : zero, v.x->minuend ? v.x->minuend : v.x,
                         v.y->minuend ? v.y->minuend : v.y};
    if (tx_str_equal_nocase(member, TX_STR("r")))
        return number(tx_phrase_call(e->writer, TX_STR("d"), ends, 4));
    if (!tx_str_equal(member, TX_STR("θ")) && !tx_str_equal_nocase(member, TX_STR("heading")))
        return mistyped;
    return number(v.x->minuend || v.y->minuend
                      ? tx_phrase_call(e->writer, TX_STR("θ"), ends, 4)
                      : tx_phrase_call(e->writer, TX_STR("atan2"), ends + 2, 2));
}

tx_rewritten tx_expand_negation(const tx_expander *e, tx_rewritten operand)
{
    return (tx_rewritten){tx_phrase_negation(e->writer, operand.x),
                          operand.y ? tx_phrase_negation(e->writer, operand.y) : NULL};
}

static tx_phrase *choose(const tx_expander *e, tx_phrase *test, tx_phrase *yes, tx_phrase *no)
{
    return tx_phrase_call(e->writer, TX_STR("if"), (tx_phrase *[]){test, yes, no}, 3);
}

tx_rewritten tx_expand_choice(const tx_expander *e, const tx_rewritten operands[3])
{
    tx_rewritten test = operands[0], yes = operands[1], no = operands[2];
    if (test.y || !yes.y != !no.y)
        return mistyped;
    if (!isnan(test.x->value))
        return fabs(test.x->value) >= TX_TOLERANCE ? yes : no;
    return (tx_rewritten){choose(e, test.x, yes.x, no.x),
                          yes.y ? choose(e, test.x, yes.y, no.y) : NULL};
}

tx_phrase *tx_guard_divisor(const tx_expander *e, tx_token_kind symbol, tx_phrase *right)
{
    bool divides = symbol == TX_T_DIVIDE || symbol == TX_T_FLOOR_DIVIDE ||
                   symbol == TX_T_REMAINDER || symbol == TX_T_MODULO;
    if (!divides || !e->is_in_branch || fabs(right->value) > 0)
        return right;
    return choose(e, right, right, tx_phrase_number(e->writer, 1));
}

tx_phrase *tx_guard_radicand(const tx_expander *e, tx_phrase *radicand)
{
    return !e->is_in_branch || radicand->value >= 0
               ? radicand
               : tx_phrase_call(e->writer, TX_STR("abs"), &radicand, 1);
}

tx_phrase *tx_guard_exponent(const tx_expander *e, tx_phrase *base, tx_phrase *exponent)
{
    /* A minus pasted at the start of a typed base applies after the power, but not in a call. */
    bool may_paste_minus = base->is_as_typed && base->level < TX_LEVEL_ATOM;
    bool suits_any_base =
        exponent->value >= 0 && (may_paste_minus || exponent->value == floor(exponent->value));
    if (!e->is_in_branch || suits_any_base || base->value > 0)
        return exponent;
    base = may_paste_minus ? tx_phrase_call(e->writer, TX_STR("abs"), &base, 1) : base;
    tx_phrase *power = tx_phrase_call(e->writer, TX_STR("pow"), (tx_phrase *[]){base, exponent}, 2);
    return choose(e, tx_phrase_operator(e->writer, power, TX_T_EQUAL, power), exponent,
                  tx_phrase_number(e->writer, 1));
}

tx_phrase *tx_guard_call(const tx_expander *e, tx_str name, tx_phrase *call)
{
    if (!e->is_in_branch || !tx_is_named("sqrt pow root log arcsin arccos", name, true))
        return call;
    return choose(e, tx_phrase_operator(e->writer, call, TX_T_EQUAL, call), call,
                  tx_phrase_number(e->writer, 0));
}

static bool has_right_types(tx_vector_rule rule, bool left_is_vector, bool right_is_vector)
{
    switch (rule) {
    case TX_VECTORS_ON_BOTH_SIDES:
    case TX_VECTORS_COMPARED:
        return left_is_vector == right_is_vector;
    case TX_VECTOR_ON_EITHER_SIDE:
        return !left_is_vector || !right_is_vector;
    case TX_VECTOR_ON_LEFT_SIDE:
        return !right_is_vector;
    default:
        return !left_is_vector && !right_is_vector;
    }
}

tx_rewritten tx_expand_operator(const tx_expander *e, tx_rewritten left, tx_token_kind symbol,
                                tx_rewritten right)
{
    tx_writer *w = e->writer;
    tx_vector_rule rule = tx_operator_of(symbol)->vectors;
    if (!has_right_types(rule, left.y, right.y))
        return mistyped;
    symbol = symbol == TX_T_TIGHT ? TX_T_TIMES : symbol;
    right.x = tx_guard_divisor(e, symbol, right.x);

    tx_phrase *x = tx_phrase_operator(w, left.x, symbol, right.x);
    if (!left.y && !right.y)
        return number(x);
    tx_phrase *y =
        tx_phrase_operator(w, left.y ? left.y : left.x, symbol, right.y ? right.y : right.x);
    return rule == TX_VECTORS_COMPARED
               ? number(tx_phrase_operator(w, x, symbol == TX_T_EQUAL ? TX_T_AND : TX_T_OR, y))
               : (tx_rewritten){x, y};
}

/* ---- Filling in a form ---- */

enum { MOST_NODES = 48, MOST_NUMBERS = 8 };

/* The values of a form's letters. */
typedef struct letters {
    tx_rewritten of['z' + 1];
} letters;

static bool is_capital(char letter)
{
    return letter != tx_ascii_lower(letter);
}

static tx_rewritten fill_word(const tx_expander *e, const letters *known, tx_str word)
{
    double value;
    const tx_constant_row *constant = tx_find_constant(word, false);
    if (!constant && !tx_read_decimal(word, &value)) {
        tx_rewritten named = known->of[(size_t)word.data[0]];
        return word.length > 1 ? tx_expand_member(e, named, tx_str_from(word, 2)) : named;
    }
    tx_phrase *phrase = tx_phrase_text(e->writer, word);
    phrase->value = constant ? constant->value : value;
    return number(phrase);
}

static tx_rewritten fill_call(const tx_expander *e, tx_str name, const tx_rewritten *args,
                              size_t arg_count)
{
    if (tx_str_equal(name, TX_STR("if")))
        return tx_expand_choice(e, args);
    tx_phrase *numbers[MOST_NUMBERS] = {args[0].x};
    size_t count = 0;
    for (size_t i = 0; i < arg_count; i++) {
        numbers[count++] = args[i].x;
        if (args[i].y)
            numbers[count++] = args[i].y;
    }
    tx_rewritten expanded = tx_expand_call(e, name, numbers, count);
    return expanded.x
               ? expanded
               : number(tx_guard_call(e, name, tx_phrase_call(e->writer, name, numbers, count)));
}

static tx_rewritten fill_node(const tx_expander *e, const letters *known, const tx_token *token,
                              const tx_node *node, const tx_rewritten *children)
{
    switch (node->kind) {
    case TX_NODE_LEAF:
        return fill_word(e, known, token->text);
    case TX_NODE_SIGN:
        return tx_expand_negation(e, children[0]);
    case TX_NODE_BINARY:
        return tx_expand_operator(e, children[0], node->symbol, children[1]);
    default:
        return fill_call(e, token->text, children, node->child_count);
    }
}

/* The table's formulas are short and well formed, so only memory can fail. */
static bool fill_formula(const tx_expander *e, const letters *known, tx_str text,
                         tx_rewritten *result)
{
    tx_scope builtins = {.engine = e->engine};
    tx_lexer_settings settings = tx_lexer_settings_for(&builtins);
    settings.nesting_limit = MOST_NODES;
    tx_tokens tokens;
    tx_tree tree;
    tx_error error;
    if (!tx_tokenize(text, tx_span_of(text, text), &settings, e->writer->arena, &tokens, &error) ||
        !tx_parse_formula(text, &tokens, e->writer->arena, &tree, &error))
        return false;
    tx_rewritten stack[MOST_NODES] = {{NULL, NULL}};
    for (uint32_t node = 0, depth = 0; node < tree.count; node++, depth++) {
        depth -= tree.nodes[node].child_count;
        stack[depth] =
            fill_node(e, known, tx_node_token(&tree, node), &tree.nodes[node], &stack[depth]);
        if (e->writer->is_out_of_memory)
            return false;
    }
    *result = stack[0];
    return true;
}

static tx_rewritten fill(const tx_expander *e, const char *params, const char *body,
                         tx_phrase *const *numbers)
{
    letters known = {0};
    for (; *params; numbers += is_capital(*params++) ? 2 : 1)
        known.of[(size_t)*params] =
            (tx_rewritten){numbers[0], is_capital(*params) ? numbers[1] : NULL};

    tx_rewritten result;
    bool filled = true;
    for (const char *end; filled && (end = strchr(body, ';')) != NULL; body = end + 2)
        filled = fill_formula(e, &known, (tx_str){body + 2, (size_t)(end - body) - 2},
                              &known.of[(size_t)*body]);
    if (filled && fill_formula(e, &known, tx_str_of(body), &result))
        return result;
    e->writer->is_out_of_memory = true;
    return (tx_rewritten){&e->writer->nothing, &e->writer->nothing};
}

#define FILL(e, params, body, ...) fill(e, params, body, (tx_phrase *[]){__VA_ARGS__})

/* ---- Functions of any number of points ---- */

/* Seen from inside, the corners go once round; seen from an edge, its ends are opposite. */
static tx_rewritten expand_polygon(const tx_expander *e, tx_phrase *const *numbers, size_t count)
{
    tx_phrase *const *p = numbers + count - 2;
    tx_phrase *turns = tx_phrase_number(e->writer, 0), *edges = NULL;
    for (tx_phrase *const *a = numbers; a < p; a += 2) {
        tx_phrase *const *b = a + 2 < p ? a + 2 : numbers;
        tx_phrase *turn =
            FILL(e, "ABP", "relθ(θ(P, A), θ(P, B))", a[0], a[1], b[0], b[1], p[0], p[1]).x;
        tx_phrase *edge =
            FILL(e, "wAP", "abs(w) = π || d(P, A) = 0", turn, a[0], a[1], p[0], p[1]).x;
        turns = tx_phrase_operator(e->writer, turns, TX_T_PLUS, turn);
        edges = edges ? tx_phrase_operator(e->writer, edges, TX_T_OR, edge) : edge;
    }
    return FILL(e, "wb", "abs(sin(w / 4)) > 0.5 || b", turns, edges);
}

/* From the last point back, each is chosen if it lies as far as all those after it. */
static tx_rewritten expand_support(const tx_expander *e, tx_phrase *const *numbers, size_t count)
{
    tx_rewritten chosen = {numbers[count - 2], numbers[count - 1]};
    tx_phrase *farthest = NULL;
    for (tx_phrase *const *p = numbers + count - 2; p > numbers; p -= 2) {
        tx_phrase *along = FILL(e, "VP", "dot(V, P)", numbers[0], numbers[1], p[0], p[1]).x;
        if (farthest)
            chosen = FILL(e, "amPQ", "if(a >= m, P, Q)", along, farthest, p[0], p[1], chosen.x,
                          chosen.y);
        farthest = farthest ? FILL(e, "am", "max(a, m)", along, farthest).x : along;
    }
    return chosen;
}

static size_t numbers_in(const char *params)
{
    size_t count = 0;
    for (; *params; params++)
        count += is_capital(*params) ? 2 : 1;
    return count;
}

tx_rewritten tx_expand_call(const tx_expander *e, tx_str name, tx_phrase *const *numbers,
                            size_t count)
{
    if (tx_str_equal(name, TX_STR("vec")))
        return (tx_rewritten){numbers[0], numbers[1]};
    if (tx_str_equal(name, TX_STR("IsPointInPolygon")))
        return expand_polygon(e, numbers, count);
    if (tx_str_equal(name, TX_STR("support")))
        return expand_support(e, numbers, count);
    for (const form *row = forms; row < forms + TX_COUNT(forms); row++)
        if (tx_str_is(name, row->name) && numbers_in(row->params) == count)
            return fill(e, row->params, row->body, numbers);
    return mistyped;
}
