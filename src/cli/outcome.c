#include "cli/outcome.h"

#include <string.h>

#include "cli/diagnostic.h"
#include "cli/explain.h"
#include "cli/json_text.h"
#include "cli/status.h"

void outcome_evaluate(outcome *out, workspace *space, tx_mode mode, const char *source,
                      bool explain)
{
    *out = (outcome){.source = source, .length = strlen(source)};
    tx_program *program = tx_compile(space->engine, mode, source, out->length, &out->error);
    if (!program)
        return;
    tx_status status =
        explain ? explain_run(space->vm, program, &out->findings, &out->result, &out->error)
                : tx_run(space->vm, program, &out->result, &out->error);
    out->has_run = true;
    out->succeeded = status == TX_OK;
    out->meaning = tx_program_meaning(program);
    tx_program_free(program);
}

void outcome_free(outcome *out)
{
    json_decref(out->findings);
    out->findings = NULL;
}

void outcome_report_steps(const outcome *out, const workspace *space, const char *place)
{
    if (out->findings)
        explain_print(out->findings, out->source, out->length);
    else if (out->has_run)
        report_misses(place, space->vm, out->source, out->length);
}

json_t *outcome_to_json(const outcome *out)
{
    json_t *reply =
        must_have(out->succeeded ? json_pack("{so}", "value", json_of_result(&out->result))
                                 : json_pack("{so}", "error", json_of_error(&out->error)));
    if (out->findings)
        json_object_set(reply, "explain", out->findings);
    return reply;
}
