/* Rewriting one formula in Triggernometry's own language. convert.c finds the formulas. */
#ifndef TX_INSPECT_REWRITE_H
#define TX_INSPECT_REWRITE_H

#include "formula/engine.h"
#include "inspect/phrase.h"

/* What a placeholder may paste into a formula. */
typedef enum tx_pasting {
    TX_PASTES_NUMBER,  /* digits and perhaps a minus, as ${n:...} and ${_me.X} do */
    TX_PASTES_NUMBERS, /* one or several of those */
    TX_PASTES_LOGGED,  /* a capture: a number that may have an exponent, or several */
    TX_PASTES_ANYTHING /* a variable, which may even hold a formula */
} tx_pasting;

/* A placeholder whose own formulas have been rewritten. */
typedef struct tx_converted_hole {
    tx_str text;
    tx_pasting pastes;
    bool is_random;
    struct tx_converted_hole *parts; /* its x and y if it is known to paste a pair, or NULL */
} tx_converted_hole;

/* A rewritten formula as text: its value, or for a vector its x and its y. */
typedef struct tx_converted_formula {
    tx_str texts[2]; /* the second has no data for a number, nor the first if nothing changed */
    tx_level levels[2];
    double values[2]; /* NaN unless constant */
} tx_converted_formula;

typedef struct tx_spellings tx_spellings;

/* What a bare name stands for, or NULL if it has no spelling. A spelling that cannot be converted
 * gives NULL too, and fails the conversion once the formula at hand has been rewritten. */
const tx_converted_formula *tx_spelling_of(tx_spellings *spellings, const tx_binding *binding);

/* A source whose placeholders are masked as syntax/template.h describes, inner ones first. */
typedef struct tx_masked_source {
    tx_scope scope;
    tx_spellings *spellings;
    tx_str source;
    char *masked;
    tx_converted_hole **holes; /* for each byte that is a TX_HOLE_MARK */
    tx_arena *scratch;
    tx_error *error;
} tx_masked_source;

/* Adds that part of the source, with each hole's text in its place. */
void tx_add_unmasked(tx_builder *out, const tx_masked_source *conversion, tx_span span);

/* A number, or a vector if it has a y. */
typedef struct tx_rewritten {
    tx_phrase *x, *y;
} tx_rewritten;

/* One formula within the source. */
typedef struct tx_formula_place {
    tx_span span;
    bool is_filter;    /* of entities, so a member's name hides a bare name or a function */
    bool must_rewrite; /* even if its tokens show no addition */
} tx_formula_place;

/* Leaves result->x NULL if Triggernometry accepts the formula as it is. */
bool tx_rewrite_formula(const tx_masked_source *conversion, tx_writer *w, tx_formula_place place,
                        tx_rewritten *result);

/* ---- From plain_forms.c ---- */

/* Where vectors and additions are being written out. */
typedef struct tx_expander {
    tx_writer *writer;
    const tx_engine *engine;
    bool is_in_branch; /* of a choice, or after && or || */
} tx_expander;

/* Triggernometry computes a branch that is not taken too, and fails if that divides by 0. So in a
 * branch, this makes such a divisor 1. Any other right operand stays as it is. */
tx_phrase *tx_guard_divisor(const tx_expander *e, tx_token_kind symbol, tx_phrase *right);

/* Likewise, in a branch these keep a √ and a ^ from failing, and change no value that they have. */
tx_phrase *tx_guard_radicand(const tx_expander *e, tx_phrase *radicand);
tx_phrase *tx_guard_exponent(const tx_expander *e, tx_phrase *base, tx_phrase *exponent);

/* In a branch, a function that can give NaN becomes if(f = f, f, 0), since an operator would stop
 * at that NaN even if the branch is not taken. */
tx_phrase *tx_guard_call(const tx_expander *e, tx_str name, tx_phrase *call);

/* Write a member or an operator of vectors in plain numbers. If the operands are of the wrong
 * types, the result has no x. */
tx_rewritten tx_expand_member(const tx_expander *e, tx_rewritten vector, tx_str member);
tx_rewritten tx_expand_negation(const tx_expander *e, tx_rewritten operand);
tx_rewritten tx_expand_operator(const tx_expander *e, tx_rewritten left, tx_token_kind symbol,
                                tx_rewritten right);
tx_rewritten tx_expand_choice(const tx_expander *e, const tx_rewritten operands[3]);

/* A function that Triggernometry lacks, of these numbers. No x if it has no plain form. */
tx_rewritten tx_expand_call(const tx_expander *e, tx_str name, tx_phrase *const *numbers,
                            size_t count);

#endif
