/* One evaluation of what a person typed, and how it is reported. */
#ifndef TRIGEX_CLI_OUTCOME_H
#define TRIGEX_CLI_OUTCOME_H

#include <jansson.h>

#include "base/map.h"
#include "cli/workspace.h"

typedef struct outcome {
    tx_mode mode;
    const char *source;
    bool has_run, succeeded;
    tx_result result; /* its text lasts until the workspace is next used */
    tx_meaning meaning;
    tx_error error;
    json_t *findings; /* NULL unless it was explained; the owner releases it */
} outcome;

void outcome_evaluate(outcome *out, workspace *space, tx_mode mode, const char *source,
                      bool explain);

/* Prints what comes before the result or error: slips of typing, and the explanation or the
 * look-ups that found nothing. */
void outcome_report_steps(const outcome *out, const workspace *space, const char *place);

/* {"value"} or {"error"}, and "explain". */
json_t *outcome_to_json(const outcome *out);

/* Text such as "103.5" or "103.5, 91.25" serves as a number or a vector. */
bool as_value(const tx_result *result, tx_result *value);

/* Prints what a truth or a heading means, as "  (true)" or "  (71.6°, E)". */
void print_gloss(const tx_result *result, tx_meaning meaning);

/* On a terminal, names what Triggernometry lacks of an expression. The prompt passes the set of
 * names that it has mentioned already, so that each comes once; a command passes NULL. */
void mark_extras(const workspace *space, tx_mode mode, const char *source, tx_map *mentioned);

/* The line that mark_extras() would print, or NULL. The caller frees it. */
char *describe_extras(const workspace *space, tx_mode mode, const char *source, tx_map *mentioned);

/* The expression in Triggernometry's own language, which the caller frees, or NULL. A bare name
 * becomes the capture of that name if that holds the same number, and otherwise its value. */
char *convert_for_game(const workspace *space, tx_mode mode, const char *source, tx_error *error);

/* Warns of slips of typing, and notes each name that became its value. A position that was bound
 * just to try the formula would otherwise stay fixed in the game, unnoticed. */
void report_conversion(const workspace *space, tx_mode mode, const char *source, const char *place);

/* Reports a fault, and then gives NULL. An export writes control characters as their pictures, so
 * a regex that was copied from one may have those. */
tx_regex *compile_typed_regex(const workspace *space, const char *pattern, const char *place);

#endif
