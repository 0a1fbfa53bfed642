/* Finding the name or the character that was probably meant. */
#ifndef TX_BASE_SUGGEST_H
#define TX_BASE_SUGGEST_H

#include "base/error.h"

/* A name as code points, with ASCII in lower case. One that does not fit is never matched. */
enum { TX_MOST_LETTERS = 40 };
typedef struct tx_letters {
    uint32_t at[TX_MOST_LETTERS];
    size_t count;
} tx_letters;

typedef struct tx_suggestion {
    tx_str typed, best;
    size_t distance;    /* which a candidate must be below to become the best */
    tx_letters letters; /* of what was typed */
} tx_suggestion;

tx_suggestion tx_suggestion_for(tx_str typed);
void tx_consider(tx_suggestion *suggestion, tx_str candidate);

/* Considers each name of a list such as "θ angle". */
void tx_consider_names(tx_suggestion *suggestion, const char *names);

/* Sets the hint to "did you mean ...?" if a candidate was near enough. Returns false. */
bool tx_suggest(tx_error *error, const tx_suggestion *suggestion);

/* What a Chinese input method types in place of ASCII: １ ＜ ： ， 。 “ 【 and so on. Gives that
 * ASCII character, or 0 for any other. */
char tx_ascii_form(uint32_t code_point);

/* The first such character whose ASCII form is among `forms`, or any if that is NULL. The span is
 * empty if there is none. */
tx_span tx_find_full_width(tx_str text, const char *forms);

/* If the text has one, the hint names it and its ASCII form, and the result is true. */
bool tx_hint_full_width(tx_error *error, tx_str text);

#endif
