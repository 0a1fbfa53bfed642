/* Writing formulas in Triggernometry's own language, with no more brackets than they need.
 *
 * A phrase is the text of one number. Phrases share their parts, so using one twice costs nothing
 * until the whole is written out, and by then its length is known. */
#ifndef TX_INSPECT_PHRASE_H
#define TX_INSPECT_PHRASE_H

#include "base/builder.h"
#include "syntax/tokens.h"

/* How well a phrase holds together: that of its loosest operator. Triggernometry has many more
 * levels, but within each of these the grouping makes no difference to the value. */
typedef enum tx_level {
    TX_LEVEL_LOOSE, /* has any other operator, such as % */
    TX_LEVEL_OR,
    TX_LEVEL_AND,
    TX_LEVEL_COMPARISON,
    TX_LEVEL_SUM,
    TX_LEVEL_PRODUCT,
    TX_LEVEL_FACTOR, /* a power, or something that may start with a minus */
    TX_LEVEL_ATOM
} tx_level;

typedef struct tx_phrase tx_phrase;
struct tx_phrase {
    /* Its text is `text`, or else that of `first` and then of `second`, which may be NULL. */
    tx_str text;
    tx_phrase *first, *second;
    size_t length;
    bool is_random, was_written; /* of a `text`; a random one must not be written twice */

    tx_level level;
    double value; /* NaN unless it is constant */
    /* If it is a - b, or -b with no minuend. */
    tx_phrase *minuend, *subtrahend;
    /* It has the operators of the source's text in the same places, so it can stand where that
     * stood, whatever its level. */
    bool is_as_typed;
};

/* A failure sticks, and from then on any phrase may be `nothing`. So callers check once. */
typedef struct tx_writer {
    tx_arena *arena;
    bool is_out_of_memory;
    tx_phrase nothing;
} tx_writer;

tx_writer tx_writer_in(tx_arena *arena);

/* The text is not copied. */
tx_phrase *tx_phrase_text(tx_writer *w, tx_str text);
tx_phrase *tx_phrase_join(tx_writer *w, tx_phrase *first, tx_phrase *second);
tx_phrase *tx_phrase_between(tx_writer *w, const char *before, tx_phrase *inner, const char *after);

/* A new phrase with the same text, of which nothing is known but its level. */
tx_phrase *tx_phrase_at(tx_writer *w, tx_phrase *phrase, tx_level level);

/* In brackets, if it holds together less well than that. */
tx_phrase *tx_phrase_at_least(tx_writer *w, tx_phrase *phrase, tx_level level);

/* The level of an operator's result, and the level that an operand needs to go without brackets. */
tx_level tx_level_of(tx_token_kind symbol);
tx_level tx_level_needed(tx_token_kind symbol, bool on_right);

/* NaN unless both are constant and the operator is one that tx_phrase_operator() takes. */
double tx_constant_result(tx_token_kind symbol, const tx_phrase *left, const tx_phrase *right);

/* These leave out what has no effect, such as "+ 0", and compute what is constant and short. The
 * operators are + - * / ^ && || and the comparisons. */
tx_phrase *tx_phrase_number(tx_writer *w, double number);
tx_phrase *tx_phrase_negation(tx_writer *w, tx_phrase *phrase);
tx_phrase *tx_phrase_operator(tx_writer *w, tx_phrase *left, tx_token_kind symbol,
                              tx_phrase *right);
tx_phrase *tx_phrase_call(tx_writer *w, tx_str name, tx_phrase *const *args, size_t count);

/* Adds the phrase's text. Returns false if that repeats a random part. */
bool tx_add_phrase(tx_builder *out, tx_writer *w, tx_phrase *phrase);

#endif
