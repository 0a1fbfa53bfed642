#include "inspect/phrase.h"

#include <math.h>

#include "base/number.h"
#include "builtins/function.h"

/* The most characters that a computed constant may have, to be clearer than its formula. */
enum { SHORT_NUMBER = 8 };

/* ---- Text ---- */

static const tx_phrase empty = {.text = {"", 0}, .level = TX_LEVEL_ATOM, .value = NAN};

tx_writer tx_writer_in(tx_arena *arena)
{
    return (tx_writer){.arena = arena, .nothing = empty};
}

static tx_phrase *keep(tx_writer *w, const tx_phrase *phrase)
{
    tx_phrase *kept = tx_arena_copy(w->arena, phrase, sizeof *phrase);
    w->is_out_of_memory |= !kept;
    w->nothing = empty;
    return kept ? kept : &w->nothing;
}

tx_phrase *tx_phrase_text(tx_writer *w, tx_str text)
{
    tx_phrase leaf = empty;
    leaf.text = text;
    leaf.length = text.length;
    return keep(w, &leaf);
}

tx_phrase *tx_phrase_join(tx_writer *w, tx_phrase *first, tx_phrase *second)
{
    tx_phrase both = empty;
    both.first = first;
    both.second = second;
    /* Each nested call may double the length, which must not wrap round. */
    both.length = tx_smaller(first->length + (second ? second->length : 0), SIZE_MAX / 4);
    return keep(w, &both);
}

tx_phrase *tx_phrase_between(tx_writer *w, const char *before, tx_phrase *inner, const char *after)
{
    tx_phrase *opened = tx_phrase_join(w, tx_phrase_text(w, tx_str_of(before)), inner);
    return tx_phrase_join(w, opened, tx_phrase_text(w, tx_str_of(after)));
}

tx_phrase *tx_phrase_at(tx_writer *w, tx_phrase *phrase, tx_level level)
{
    tx_phrase *same = tx_phrase_join(w, phrase, NULL);
    same->level = level;
    return same;
}

tx_phrase *tx_phrase_at_least(tx_writer *w, tx_phrase *phrase, tx_level level)
{
    if (phrase->level >= level)
        return phrase;
    tx_phrase *bracketed = tx_phrase_between(w, "(", phrase, ")");
    bracketed->value = phrase->value;
    return bracketed;
}

bool tx_add_phrase(tx_builder *out, tx_writer *w, tx_phrase *phrase)
{
    /* A sum of many terms is too deep for recursion. */
    tx_phrase **waiting = NULL;
    size_t count = 0, capacity = 0;
    tx_builder_reserve(out, phrase->length);
    while (phrase && out->status == TX_OK && !w->is_out_of_memory) {
        if (phrase->second)
            w->is_out_of_memory |= !TX_PUSH(w->arena, waiting, count, capacity, phrase->second);
        if (phrase->is_random && phrase->was_written)
            return false;
        phrase->was_written = true;
        tx_add(out, phrase->text);
        phrase = phrase->first ? phrase->first : count > 0 ? waiting[--count] : NULL;
    }
    return true;
}

/* ---- Operators ---- */

typedef struct operator_row {
    tx_token_kind symbol;
    char spelling[5]; /* "" if it is never written anew */
    tx_level level, left, right;
} operator_row;

#define COMPARISON TX_LEVEL_COMPARISON, TX_LEVEL_SUM, TX_LEVEL_SUM
#define PRODUCT TX_LEVEL_PRODUCT, TX_LEVEL_PRODUCT, TX_LEVEL_PRODUCT

/* clang-format off */
static const operator_row operators[] = {
    {TX_T_POWER,         "^",    TX_LEVEL_FACTOR,  TX_LEVEL_ATOM,    TX_LEVEL_ATOM},
    {TX_T_DIVIDE,        " / ",  TX_LEVEL_PRODUCT, TX_LEVEL_PRODUCT, TX_LEVEL_FACTOR},
    {TX_T_TIMES,         " * ",  PRODUCT},
    {TX_T_DEGREES,       " * ",  PRODUCT},
    {TX_T_MINUS,         " - ",  TX_LEVEL_SUM,     TX_LEVEL_SUM,     TX_LEVEL_PRODUCT},
    {TX_T_PLUS,          " + ",  TX_LEVEL_SUM,     TX_LEVEL_SUM,     TX_LEVEL_SUM},
    {TX_T_GREATER,       " > ",  COMPARISON},
    {TX_T_AT_LEAST,      " >= ", COMPARISON},
    {TX_T_AT_LEAST_SIGN, " >= ", COMPARISON},
    {TX_T_LESS,          " < ",  COMPARISON},
    {TX_T_AT_MOST,       " <= ", COMPARISON},
    {TX_T_AT_MOST_SIGN,  " <= ", COMPARISON},
    {TX_T_EQUAL,         " = ",  COMPARISON},
    {TX_T_UNEQUAL,       " != ", COMPARISON},
    {TX_T_UNEQUAL_SIGN,  " != ", COMPARISON},
    {TX_T_AND,           " && ", TX_LEVEL_AND,     TX_LEVEL_AND,     TX_LEVEL_AND},
    {TX_T_OR,            " || ", TX_LEVEL_OR,      TX_LEVEL_OR,      TX_LEVEL_OR},
    {TX_T_QUESTION,      "",     TX_LEVEL_LOOSE,   TX_LEVEL_OR,      TX_LEVEL_OR},
    {TX_T_END,           "",     TX_LEVEL_LOOSE,   TX_LEVEL_ATOM,    TX_LEVEL_ATOM}, /* any other */
};
/* clang-format on */

static const operator_row *row_of(tx_token_kind symbol)
{
    const operator_row *row = operators;
    while (row->symbol != symbol && row->symbol != TX_T_END)
        row++;
    return row;
}

tx_level tx_level_of(tx_token_kind symbol)
{
    return row_of(symbol)->level;
}

tx_level tx_level_needed(tx_token_kind symbol, bool on_right)
{
    return on_right ? row_of(symbol)->right : row_of(symbol)->left;
}

double tx_constant_result(tx_token_kind symbol, const tx_phrase *left, const tx_phrase *right)
{
    if (!*row_of(symbol)->spelling || isnan(left->value) || isnan(right->value))
        return NAN;
    double result = tx_apply_operator(tx_operator_of(symbol), left->value, right->value);
    return isfinite(result) ? result : NAN;
}

static tx_phrase *with_minus(tx_writer *w, tx_phrase *phrase)
{
    tx_phrase *operand = tx_phrase_at_least(w, phrase, TX_LEVEL_PRODUCT);
    tx_phrase *negation = tx_phrase_between(w, "-", operand, "");
    negation->level = operand->level < TX_LEVEL_FACTOR ? operand->level : TX_LEVEL_FACTOR;
    negation->value = -phrase->value;
    negation->subtrahend = phrase;
    return negation;
}

tx_phrase *tx_phrase_number(tx_writer *w, double number)
{
    char *digits = tx_arena_alloc(w->arena, TX_NUMBER_SIZE);
    w->is_out_of_memory |= !digits;
    tx_phrase *size = tx_phrase_text(
        w, digits ? (tx_str){digits, tx_format_number(fabs(number), digits)} : empty.text);
    size->value = fabs(number);
    return number < 0 ? with_minus(w, size) : size;
}

static bool is_short(double number)
{
    char digits[TX_NUMBER_SIZE];
    return isfinite(number) && (number == 0 || fabs(number) > 1e-6) &&
           tx_format_number(number, digits) <= SHORT_NUMBER;
}

static bool is_negation(const tx_phrase *phrase)
{
    return phrase->subtrahend && !phrase->minuend;
}

static tx_phrase *with_operator(tx_writer *w, tx_phrase *left, tx_token_kind symbol,
                                tx_phrase *right)
{
    const operator_row *row = row_of(symbol);
    tx_phrase *whole = tx_phrase_join(
        w, tx_phrase_between(w, "", tx_phrase_at_least(w, left, row->left), row->spelling),
        tx_phrase_at_least(w, right, row->right));
    whole->level = row->level;
    whole->value = tx_constant_result(symbol, left, right);
    if (symbol == TX_T_MINUS) {
        whole->minuend = left;
        whole->subtrahend = right;
    }
    return whole;
}

tx_phrase *tx_phrase_negation(tx_writer *w, tx_phrase *phrase)
{
    if (phrase->value == 0)
        return phrase;
    if (!phrase->subtrahend)
        return with_minus(w, phrase);
    return phrase->minuend ? with_operator(w, phrase->subtrahend, TX_T_MINUS, phrase->minuend)
                           : phrase->subtrahend;
}

static tx_phrase *sum(tx_writer *w, tx_phrase *left, bool subtracts, tx_phrase *right)
{
    if (is_negation(right)) {
        subtracts = !subtracts;
        right = right->subtrahend;
    }
    if (right->value == 0)
        return left;
    if (left->value == 0)
        return subtracts ? tx_phrase_negation(w, right) : right;
    return with_operator(w, left, subtracts ? TX_T_MINUS : TX_T_PLUS, right);
}

/* A minus moves to the front, where a sum can absorb it. */
static tx_phrase *product(tx_writer *w, tx_phrase *left, tx_token_kind symbol, tx_phrase *right)
{
    bool is_negative = is_negation(left) != is_negation(right), divides = symbol == TX_T_DIVIDE;
    left = is_negation(left) ? left->subtrahend : left;
    right = is_negation(right) ? right->subtrahend : right;
    tx_phrase *size = right->value == 1 || (left->value == 0 && !divides) ? left
                      : !divides && (left->value == 1 || right->value == 0)
                          ? right
                          : with_operator(w, left, symbol, right);
    return is_negative ? tx_phrase_negation(w, size) : size;
}

tx_phrase *tx_phrase_operator(tx_writer *w, tx_phrase *left, tx_token_kind symbol, tx_phrase *right)
{
    double constant = tx_constant_result(symbol, left, right);
    if (is_short(constant))
        return tx_phrase_number(w, constant);
    if (symbol == TX_T_AND && left->value == 1 && right->level == TX_LEVEL_COMPARISON)
        return right;
    if (symbol == TX_T_PLUS || symbol == TX_T_MINUS)
        return sum(w, left, symbol == TX_T_MINUS, right);
    return tx_level_of(symbol) == TX_LEVEL_PRODUCT ? product(w, left, symbol, right)
                                                   : with_operator(w, left, symbol, right);
}

/* ---- Calls ---- */

/* The calls that vanish for usual constants, such as the sin(90°) of a quarter turn. */
static double constant_call(tx_str name, tx_phrase *const *args, size_t count)
{
    double a = args[0]->value;
    if (tx_str_equal(name, TX_STR("sin")) || tx_str_equal(name, TX_STR("cos"))) {
        double ratio = name.data[0] == 's' ? sin(a) : cos(a), halves = rint(2 * ratio) / 2;
        return fabs(ratio - halves) < 1e-15 ? halves : ratio;
    }
    if (tx_str_equal(name, TX_STR("d")) && count == 4)
        return hypot(args[2]->value - a, args[3]->value - args[1]->value);
    if (tx_str_equal(name, TX_STR("round")) && a == rint(a))
        return a;
    return tx_str_equal(name, TX_STR("abs")) ? fabs(a) : NAN;
}

tx_phrase *tx_phrase_call(tx_writer *w, tx_str name, tx_phrase *const *args, size_t count)
{
    double constant = constant_call(name, args, count);
    if (is_short(constant))
        return tx_phrase_number(w, constant);
    tx_phrase *call = tx_phrase_text(w, name);
    for (size_t i = 0; i < count; i++)
        call = tx_phrase_join(
            w, call, tx_phrase_between(w, i == 0 ? "(" : ", ", args[i], i + 1 < count ? "" : ")"));
    call->value = isfinite(constant) ? constant : NAN;
    return call;
}
