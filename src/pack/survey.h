/* What packs define, as far as reading them can tell: env values, variables and captures. The
 * checker takes this survey of all the packs first, since one may define what another uses. */
#ifndef TX_PACK_SURVEY_H
#define TX_PACK_SURVEY_H

#include "base/suggest.h"
#include "pack/model.h"
#include "state/stores.h"
#include "syntax/template.h"

/* The first named capture that a trigger reads; empty if there is none. */
typedef struct tx_captures_read {
    tx_str anywhere, in_actions;
} tx_captures_read;

/* The actions that set one variable. */
typedef struct tx_setter {
    const tx_action *action;
    const struct tx_setter *next;
} tx_setter;

typedef struct tx_survey {
    const tx_engine *engine;
    tx_pack *const *packs;
    size_t pack_count;
    bool has_substitutions;
    tx_arena scratch; /* for the attribute in hand; whoever takes up the next one resets it */
    tx_arena lasting; /* holds the maps too */
    bool out_of_memory;

    tx_map env;    /* a folder and an upper-case name, to the tx_env_value */
    tx_map groups; /* a set of each trigger with each name of a group in its regex */
    tx_map variables[TX_STORE_COUNT]; /* a name to its first tx_setter */
    tx_map computed_names;            /* a set of how the other names start and end */
    tx_map named_in_code;             /* a set of the names that scripts and callbacks are given */
    tx_map probed;                    /* a set of those that are tested with ${ev:} and its kin */
    tx_map captures_read;             /* a trigger to its tx_captures_read */
    tx_map sent_words, awaited_words; /* sets of the words that messages and regexes start with */
    bool awaits_support, has_support; /* lines of type AAA come from a support pack */
    size_t comparisons;               /* made for spelling hints */
} tx_survey;

/* Any pack may be NULL. Look at out_of_memory afterwards, and free the survey either way. */
void tx_survey_packs(tx_survey *survey, const tx_engine *engine, tx_pack *const *packs,
                     size_t count);
void tx_survey_free(tx_survey *survey);

/* Whether a part can ever take effect. Users and other triggers turn on folders and triggers, but
 * not actions and conditions. */
static inline bool tx_can_take_effect(const tx_part *part)
{
    return part->enabled || part->kind <= TX_PART_TRIGGER;
}

/* Whether its regex has a group of that name. The text alone decides, as it may not compile. */
bool tx_names_group(const tx_survey *survey, const tx_trigger *trigger, tx_str name);

/* Considers a name for a spelling hint. False once the packs have had their share of that work. */
bool tx_consider_in_budget(tx_survey *survey, tx_suggestion *nearest, tx_str name);

/* ---- Env values ---- */

const tx_env_value *tx_find_env(tx_survey *survey, const tx_part *part, tx_str name);
void tx_hint_env(tx_survey *survey, const tx_part *part, tx_str name, tx_error *message);

/* ---- Variables ---- */

/* Also true of one whose existence is tested, since its author knows that it may be missing. */
bool tx_may_be_set(tx_survey *survey, tx_store store, tx_str name);

/* The actions that set a scalar. NULL if there is none, or if something else might set it. */
const tx_setter *tx_setters_of(tx_survey *survey, tx_str name);

/* Hints at what may have been meant: the name in another store, or a similar one. */
void tx_hint_variable(tx_survey *survey, tx_store store, tx_str name, tx_error *message);

/* ---- Messages ---- */

/* The plain word that a regex starts with, after any ^. It is empty if there is none. */
tx_str tx_awaited_word(tx_str pattern);

/* If no message starts with the word, but one that no regex waits for starts almost like it, gives
 * that as a hint and returns true. */
bool tx_hint_message(tx_survey *survey, tx_str word, tx_error *message);

/* ---- pasting.c: what is known of an expression before it runs ---- */

/* An expression with the env values in and the substitutions made. */
typedef struct tx_prepared {
    tx_str text;
    struct tx_paste {
        tx_span source, pasted;
    } * pastes; /* in order of position */
    size_t count, capacity;
    bool is_substituted;
} tx_prepared;

/* The results are in `scratch`. The second takes a whole attribute, which may be NULL. */
tx_prepared tx_paste_known(tx_survey *survey, const tx_part *part, tx_mode mode, tx_str source);
tx_str tx_known_text(tx_survey *survey, const tx_part *part, const tx_pack_field *field);

/* The bytes of the source that a span of the text came from. */
tx_span tx_span_before_pasting(const tx_prepared *pasted, tx_span span);
bool tx_touches_paste(const tx_prepared *pasted, tx_span span);

/* ---- ranges.c: the least and greatest value that an expression can have ---- */

/* Nothing is known of a range that is infinite both ways. */
typedef struct tx_range {
    double low, high;
    bool is_sectors; /* it numbers sectors, so every whole number in it is likely to occur */
} tx_range;

/* Of a formula or a lone placeholder in that part, with its env values already pasted. */
tx_range tx_range_of(tx_survey *survey, const tx_part *part, tx_str text);

/* The first of the characters that is outside every placeholder and bracket, or else the length. */
size_t tx_find_outside(tx_str text, const char *characters);

#endif
