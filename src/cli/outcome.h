/* One evaluation of what a person typed, and how it is reported. */
#ifndef TRIGEX_CLI_OUTCOME_H
#define TRIGEX_CLI_OUTCOME_H

#include <jansson.h>

#include "cli/workspace.h"

typedef struct outcome {
    const char *source;
    size_t length;
    bool has_run, succeeded;
    tx_result result; /* its text lasts until the workspace is next used */
    tx_meaning meaning;
    tx_error error;
    json_t *findings; /* NULL unless it was explained */
} outcome;

void outcome_evaluate(outcome *out, workspace *space, tx_mode mode, const char *source,
                      bool explain);
void outcome_free(outcome *out);

/* Prints what comes before the result or error: the explanation, or look-ups that found nothing. */
void outcome_report_steps(const outcome *out, const workspace *space, const char *place);

/* {"value"} or {"error"}, and "explain". */
json_t *outcome_to_json(const outcome *out);

#endif
