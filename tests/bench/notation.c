/* Each operator and function as the peers write it, and how often real packs use it. The peers get
 * their own operators and functions wherever they have one, without trigex's tolerances. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "bench.h"
#include "formula/formula.h"
#include "game_functions.h"

const helper helpers[] = {{"modulo", .of_2 = modulo},
                          {"roundir", .of_2 = roundir},
                          {"roundvec", .of_3 = roundvec},
                          {"dir2rad", .of_2 = dir2rad},
                          {"relangle", .of_2 = relangle},
                          {"inray", .of_4 = inray},
                          {.name = NULL}};

/* ---- The table ---- */

/* A weight is the number of uses in 607 distinct formulas of published packs. Those of == are
 * counted as =, since the inputs here are numbers. */
/* clang-format off */
const notation notations[] = {
    /* weight, operands, then trigex, ExprTk, Lua, muParser and C where they differ from the one before */
    {302, "nn", {"($1 - $2)"}, NUMBER},
    {167, "nn", {"($1 * $2)"}, NUMBER},
    {158, "nn", {"($1 + $2)"}, NUMBER},
    {83, "nn", {"($1 / $2)", [COMPILED_C] = "((double)$1 / $2)"}, NUMBER},
    {76, "nk", {"($1 % $2)", "($1 % $2)", "fmod($1, $2)"}, NUMBER},
    {40, "nk", {"($1 %% $2)", "modulo($1, $2)", "($1 % $2)", "modulo($1, $2)"}, NUMBER},
    {5, "nk", {"($1 // $2)", "floor($1 / $2)", [COMPILED_C] = "floor((double)$1 / $2)"}, NUMBER},
    {6, "np", {"($1 ^ $2)", [COMPILED_C] = "pow($1, $2)"}, NUMBER},
    {0, "nn", {"pow($1, $2)", "($1 ^ $2)", [COMPILED_C] = "pow($1, $2)"}, NUMBER},
    {0, "n", {"(-$1)"}, NUMBER},
    {0, "n", {"(√$1)", "sqrt($1)"}, NUMBER},
    {126, "cnn", {"($1 ? $2 : $3)", NULL, "($1 and $2 or $3)", "($1 ? $2 : $3)"}, NUMBER},
    {0, "cnn", {"if($1, $2, $3)", NULL, "($1 and $2 or $3)", "($1 ? $2 : $3)"}, NUMBER},

    {229, "nt", {"($1 = $2)", "($1 == $2)"}, TEST},
    {16, "nt", {"($1 != $2)", NULL, "($1 ~= $2)", "($1 != $2)"}, TEST},
    {47, "nt", {"($1 > $2)"}, TEST},
    {16, "nt", {"($1 < $2)"}, TEST},
    {13, "nt", {"($1 >= $2)"}, TEST},
    {19, "nt", {"($1 <= $2)"}, TEST},
    {37, "cc", {"($1 || $2)", "($1 or $2)", NULL, "($1 || $2)"}, TEST},
    {31, "cc", {"($1 && $2)", "($1 and $2)", NULL, "($1 && $2)"}, TEST},
    {9, "c", {"(!$1)", "not($1)", NULL, "($1 == 0)"}, TEST},

    {46, "n", {"round($1)", NULL, "floor($1 + 0.5)", "rint($1)"}, NUMBER},
    {12, "n", {"floor($1)"}, NUMBER},
    {3, "n", {"ceiling($1)", "ceil($1)"}, NUMBER},
    {20, "n", {"abs($1)"}, NUMBER},
    {4, "n", {"sign($1)", "sgn($1)", "sign($1)"}, NUMBER},
    {4, "nt", {"max($1, $2)"}, NUMBER},
    {3, "nt", {"min($1, $2)"}, NUMBER},
    {10, "n", {"sqrt($1)"}, NUMBER},
    {21, "n", {"sin($1)"}, NUMBER},
    {21, "n", {"cos($1)"}, NUMBER},
    {0, "n", {"tan($1)"}, NUMBER},
    {0, "n", {"exp($1)"}, NUMBER},
    {0, "n", {"log($1)", NULL, NULL, "ln($1)"}, NUMBER},
    {0, "nn", {"atan2($1, $2)"}, NUMBER},
    {18, "nnnn", {"d($1, $2, $3, $4)", "hypot($1 - $3, $2 - $4)"}, NUMBER},
    {4, "nnnn", {"L1d($1, $2, $3, $4)", "(abs($1 - $3) + abs($2 - $4))"}, NUMBER},
    {10, "nnnn", {"θ($1, $2, $3, $4)", "atan2($3 - $1, $4 - $2)"}, NUMBER},
    {5, "nn", {"relθ($1, $2)", "relangle($1, $2)"}, NUMBER},
    {16, "ns", {"roundir($1, $2)"}, NUMBER},
    {37, "nns", {"roundvec($1, $2, $3)"}, NUMBER},
    {11, "ns", {"dir2rad($1, $2)"}, NUMBER},
    {2, "nnnknn", {"IsPointInRay($1, $2, $3, $4, $5, $6)", "inray($5 - $1, $6 - $2, $3, $4)"}, NUMBER},
    {.operands = NULL},
};
/* clang-format on */

/* ---- Translating ---- */

char *fill_form(const char *form, char **operands)
{
    char *text = NULL;
    size_t length;
    FILE *out = must(open_memstream(&text, &length));
    for (const char *at = form; *at; at++) {
        if (*at == '$')
            fputs(operands[*++at - '1'], out);
        else
            fputc(*at, out);
    }
    fclose(out);
    return must(text);
}

char *number_text(double number)
{
    char text[32];
    snprintf(text, sizeof text, number < 0 ? "(%.15g)" : "%.15g", number);
    return must(strdup(text));
}

typedef struct translator {
    tx_scope scope;
    tx_arena arena;
    dialect into;
} translator;

static bool parse(translator *self, const char *source, tx_tree *tree)
{
    tx_str text = tx_str_of(source);
    tx_lexer_settings settings = tx_lexer_settings_for(&self->scope);
    tx_tokens tokens;
    tx_error error;
    return tx_tokenize(text, tx_span_of(text, text), &settings, &self->arena, &tokens, &error) &&
           tx_parse_formula(text, &tokens, &self->arena, tree, &error);
}

/* Two spellings of an operator, such as >= and ≥, have equal rows. */
static bool do_the_same(const tx_token *a, const tx_token *b)
{
    const tx_operator *first = tx_operator_of(a->kind), *second = tx_operator_of(b->kind);
    return a->function == b->function && tx_is_sign(a->kind) == tx_is_sign(b->kind) &&
           first->op == second->op && first->then == second->then &&
           first->swaps == second->swaps && first->callee.number == second->callee.number;
}

/* The row whose trigex form has the same operator or function at its root, or NULL. */
static const notation *notation_for(translator *self, const tx_tree *tree, uint32_t node)
{
    for (const notation *row = notations; row->operands; row++) {
        tx_tree form;
        if (strlen(row->operands) != tree->nodes[node].child_count ||
            !parse(self, row->forms[TRIGEX], &form))
            continue;
        uint32_t root = form.count - 1 - (form.nodes[form.count - 1].kind == TX_NODE_GROUP);
        if (do_the_same(tx_node_token(&form, root), tx_node_token(tree, node)))
            return row;
    }
    return NULL;
}

static char *translate_word(const translator *self, tx_str word)
{
    const tx_constant_row *constant = tx_find_constant(word, false);
    double number;
    if (tx_scope_name(&self->scope, word))
        return must(strndup(word.data, word.length));
    if (tx_read_decimal(word, &number) || tx_read_integer_word(word, &number))
        return number_text(number);
    return constant ? number_text(constant->value) : NULL;
}

/* Lua alone keeps truth values and numbers apart. */
static char *convert(const translator *self, char *text, bool is_test, bool wants_test)
{
    if (!text || self->into != LUA || is_test == wants_test)
        return text;
    char *converted = fill_form(is_test ? "($1 and 1 or 0)" : "($1 ~= 0)", &text);
    free(text);
    return converted;
}

// NOLINTNEXTLINE(misc-no-recursion): a formula here is a line long
static char *translate_node(translator *self, const tx_tree *tree, uint32_t node, bool wants_test)
{
    const tx_token *token = tx_node_token(tree, node);
    tx_node_kind kind = tree->nodes[node].kind;
    if (kind == TX_NODE_LEAF)
        return convert(self, translate_word(self, token->text), false, wants_test);
    if (kind == TX_NODE_GROUP || (kind == TX_NODE_SIGN && !(token->flags & TX_TOKEN_NEGATIVE)))
        return translate_node(self, tree, node - 1, wants_test);
    const notation *row = kind == TX_NODE_MEMBER ? NULL : notation_for(self, tree, node);
    if (!row)
        return NULL;

    uint32_t children[MOST_OPERANDS];
    char *operands[MOST_OPERANDS] = {0};
    bool is_complete = true;
    tx_list_children(tree, node, children);
    for (size_t i = 0; row->operands[i]; i++) {
        operands[i] = translate_node(self, tree, children[i], row->operands[i] == 'c');
        is_complete &= operands[i] != NULL;
    }
    const char *const *form = &row->forms[self->into];
    while (!*form)
        form--;
    char *text = is_complete ? fill_form(*form, operands) : NULL;
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        free(operands[i]);
    return convert(self, text, row->gives == TEST, wants_test);
}

char *translate(const tx_engine *engine, const char *source, dialect into)
{
    translator self = {.scope = tx_current_scope(engine), .into = into};
    tx_arena_init(&self.arena, &engine->allocator, NULL, 0);
    tx_tree tree;
    char *text =
        parse(&self, source, &tree) ? translate_node(&self, &tree, tree.count - 1, false) : NULL;
    tx_arena_free(&self.arena);
    return text;
}
