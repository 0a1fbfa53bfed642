#include "cli/outcome.h"

#include <string.h>

#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/status.h"
#include "cli/terminal.h"

/* ---- The findings of --explain, which are kept as the JSON that --json prints ---- */

enum { LABEL_CELLS = 9, WIDEST_ALIGNED_STEP = 48 };

static const struct {
    const char *name;  /* in JSON */
    const char *label; /* for people; NULL if it is printed as a diagnostic */
} kinds[] = {
    [TX_FINDING_ERROR] = {"error", NULL},
    [TX_FINDING_WARNING] = {"warning", NULL},
    [TX_FINDING_NOTE] = {"note", NULL},
    [TX_FINDING_PASTED] = {"pasted", "pasted"},
    [TX_FINDING_BRACKETED] = {"bracketed", "read as"},
    [TX_FINDING_STEP] = {"step", "step"},
};

static void collect(void *findings, const tx_finding *finding)
{
    json_t *object = must_have(json_pack(
        "{sssosIsI}", "kind", kinds[finding->kind].name, "text", json_of_text(finding->text),
        "start", (json_int_t)finding->start, "end", (json_int_t)finding->end));
    if (*finding->code)
        json_object_set_new(object, "code", json_of_text(finding->code));
    if (*finding->detail || finding->kind == TX_FINDING_STEP)
        json_object_set_new(object, "detail", json_of_text(finding->detail));
    json_array_append_new(findings, object);
}

static tx_finding finding_at(json_t *findings, size_t index)
{
    const char *kind = "";
    json_int_t start = 0;
    json_int_t end = 0;
    tx_finding finding = {.code = "", .text = "", .detail = ""};
    json_unpack(json_array_get(findings, index), "{sssssIsIs?s}", "kind", &kind, "text",
                &finding.text, "start", &start, "end", &end, "detail", &finding.detail);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kind, kinds[i].name) == 0)
            finding.kind = (tx_finding_kind)i;
    finding.start = (size_t)start;
    finding.end = (size_t)end;
    return finding;
}

static size_t step_width(json_t *findings)
{
    size_t widest = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        tx_finding finding = finding_at(findings, i);
        size_t cells = terminal_cells(finding.text, strlen(finding.text));
        if (finding.kind == TX_FINDING_STEP && cells > widest && cells <= WIDEST_ALIGNED_STEP)
            widest = cells;
    }
    return widest;
}

static void print_row(const tx_finding *finding, size_t width)
{
    terminal_style(stdout, STYLE_FAINT);
    terminal_pad(stdout, kinds[finding->kind].label, LABEL_CELLS);
    terminal_style(stdout, STYLE_PLAIN);
    if (finding->kind == TX_FINDING_STEP) {
        terminal_pad(stdout, finding->text, width);
        terminal_styled(stdout, STYLE_FAINT, "  → ");
        terminal_styled(stdout, STYLE_VALUE, *finding->detail ? finding->detail : "(empty)");
    } else {
        terminal_puts(stdout, finding->text);
    }
    putchar('\n');
}

static void explain_print(json_t *findings, const char *source, size_t length)
{
    size_t width = step_width(findings);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        tx_finding finding = finding_at(findings, i);
        if (kinds[finding.kind].label)
            print_row(&finding, width);
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        tx_finding finding = finding_at(findings, i);
        diagnostic report = diagnostic_of_finding(&finding, source, length);
        if (!kinds[finding.kind].label)
            diagnostic_print(stdout, &report);
    }
}

/* ---- Outcomes ---- */

void outcome_evaluate(outcome *out, workspace *space, tx_mode mode, const char *source,
                      bool explain)
{
    *out = (outcome){.source = source, .length = strlen(source)};
    tx_program *program = tx_compile(space->engine, mode, source, out->length, &out->error);
    if (!program)
        return;
    out->findings = explain ? must_have(json_array()) : NULL;
    tx_status status =
        explain ? tx_explain(space->vm, program, collect, out->findings, &out->result, &out->error)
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
