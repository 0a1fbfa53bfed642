#include "cli/outcome.h"

#include <stdlib.h>
#include <string.h>

#include "base/builder.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "trigex/heading.h"

/* ---- The findings of --explain, which are kept as the JSON that --json prints ---- */

enum { LABEL_CELLS = 9, WIDEST_ALIGNED_STEP = 48 };

static const struct {
    const char *name;  /* in JSON */
    const char *label; /* for people; NULL if it is printed as a diagnostic */
} kinds[] = {
    [TX_FINDING_ERROR] = {"error", NULL},
    [TX_FINDING_WARNING] = {"warning", NULL},
    [TX_FINDING_NOTE] = {"note", NULL},
    [TX_FINDING_PASTED] = {"pasted", N_("pasted")},
    [TX_FINDING_BRACKETED] = {"bracketed", N_("read as")},
    [TX_FINDING_STEP] = {"step", N_("step")},
};

/* Translates a finding's text, unless it is a step or the like, whose text is the user's own. */
static json_t *json_of_words(const tx_finding *finding, const char *text)
{
    return json_of_text(kinds[finding->kind].label ? text : translated(text));
}

static void collect(void *findings, const tx_finding *finding)
{
    json_t *object =
        must_have(json_pack("{sssosIsI}", "kind", kinds[finding->kind].name, "text",
                            json_of_words(finding, finding->text), "start",
                            (json_int_t)finding->start, "end", (json_int_t)finding->end));
    put_text(object, "code", *finding->code ? finding->code : NULL);
    if (*finding->detail || finding->kind == TX_FINDING_STEP)
        json_object_set_new(object, "detail", json_of_words(finding, finding->detail));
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
    for (size_t i = 0; i < TX_COUNT(kinds); i++)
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
        size_t cells = terminal_cells(finding.text, TX_STRLEN);
        if (finding.kind == TX_FINDING_STEP && cells > widest && cells <= WIDEST_ALIGNED_STEP)
            widest = cells;
    }
    return widest;
}

static void print_row(const tx_finding *finding, size_t width)
{
    terminal_style(stdout, STYLE_FAINT);
    terminal_pad(stdout, _(kinds[finding->kind].label), LABEL_CELLS);
    terminal_style(stdout, STYLE_PLAIN);
    if (finding->kind == TX_FINDING_STEP) {
        terminal_pad(stdout, finding->text, width);
        terminal_styled(stdout, STYLE_FAINT, "  → ");
        terminal_styled(stdout, STYLE_VALUE, *finding->detail ? finding->detail : _("(empty)"));
    } else {
        terminal_puts(stdout, finding->text);
    }
    putchar('\n');
}

static void explain_print(json_t *findings, const char *source)
{
    size_t width = step_width(findings);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        tx_finding finding = finding_at(findings, i);
        if (kinds[finding.kind].label)
            print_row(&finding, width);
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        tx_finding finding = finding_at(findings, i);
        diagnostic report = diagnostic_of_finding(&finding, source, strlen(source));
        if (!kinds[finding.kind].label)
            diagnostic_print(stdout, &report);
    }
}

/* ---- Slips that are no errors ----
 *
 * A mistyped placeholder is only text, and a surplus bracket is ignored. */

static void report_slip(void *user, const tx_finding *finding)
{
    const diagnostic *common = user;
    diagnostic report = diagnostic_of_finding(finding, common->source.text, common->source.length);
    report.place = common->place;
    if (strcmp(finding->code, "full-width") == 0 || strcmp(finding->code, "unclosed") == 0 ||
        strcmp(finding->code, "surplus-bracket") == 0)
        diagnostic_print(stderr, &report);
}

static void report_slips(const workspace *space, tx_mode mode, const char *source,
                         const char *place)
{
    tx_lint(space->engine, mode, source, TX_STRLEN, report_slip, NULL,
            &(diagnostic){.place = place, .source = {source, strlen(source), 0, 0}});
}

/* ---- What Triggernometry lacks ---- */

typedef struct extras {
    const char *source;
    tx_map *mentioned;
    text_buffer names; /* "'IsPointInCone', '2π'" */
    size_t count, first_start, first_end;
} extras;

enum { MOST_EXTRAS_NAMED = 6 };

static void note_extra(void *user, const tx_finding *finding)
{
    extras *found = user;
    tx_str name = {found->source + finding->start, finding->end - finding->start};
    if (strcmp(finding->code, "trigex-only") != 0 || found->count == MOST_EXTRAS_NAMED ||
        tx_map_get(found->mentioned, name))
        return;
    must_have(tx_map_put(found->mentioned, name));
    append(&found->names, "%s'%.*s'", found->count > 0 ? ", " : "", TX_QUOTE(name));
    if (found->count++ == 0) {
        found->first_start = finding->start;
        found->first_end = finding->end;
    }
}

static extras find_extras(const workspace *space, tx_mode mode, const char *source,
                          tx_map *mentioned)
{
    tx_map fresh = new_map(0);
    extras found = {.source = source, .mentioned = mentioned ? mentioned : &fresh};
    tx_lint(space->engine, mode, source, TX_STRLEN, note_extra, NULL, &found);
    tx_map_free(&fresh);
    found.mentioned = NULL;
    return found;
}

char *describe_extras(const workspace *space, tx_mode mode, const char *source, tx_map *mentioned)
{
    if (!is_terminal(stdout) || !is_terminal(stderr))
        return NULL;
    char *names = find_extras(space, mode, source, mentioned).names.data;
    char *remark = names ? format_text(_("Triggernometry lacks %s; %s rewrites this for the game"),
                                       names, mentioned ? ":convert" : "trigex convert")
                         : NULL;
    free(names);
    return remark;
}

void mark_extras(const workspace *space, tx_mode mode, const char *source, tx_map *mentioned)
{
    char *remark = describe_extras(space, mode, source, mentioned);
    if (remark)
        print_aside(stderr, "%s", remark);
    free(remark);
}

static void keep_text(void *copy, const char *text, size_t length)
{
    *(char **)copy = must_have(strndup(text, length));
}

/* Whether the capture of that name holds the same number as the bare name. */
static bool is_captured(const workspace *space, const char *name)
{
    tx_result value = workspace_value(space, name);
    tx_item capture;
    double number;
    return tx_get(space->state, TX_CAPTURES, name, 1, 1, &capture) &&
           tx_parse_number(capture.text, capture.length, &number) && value.type == TX_NUMBER &&
           number == value.x;
}

char *convert_for_game(const workspace *space, tx_mode mode, const char *source, tx_error *error)
{
    char **spellings = must_have(calloc(2 * TX_INPUT_SLOTS + 1, sizeof *spellings));
    size_t count = 0;
    const char *name = NULL;
    for (size_t i = 0; (name = tx_name_at(space->engine, i)); i++) {
        if (is_captured(space, name))
            continue;
        tx_result value = workspace_value(space, name);
        char *digits = result_text(&value);
        spellings[count++] = (char *)name;
        spellings[count++] = format_text(value.type == TX_VECTOR ? "vec(%s)" : "%s", digits);
        free(digits);
    }
    char *text = NULL;
    tx_convert(space->engine, (const char *const *)spellings, mode, source, TX_STRLEN, keep_text,
               &text, error);
    for (size_t i = 1; i < count; i += 2)
        free(spellings[i]);
    free(spellings);
    return text;
}

typedef struct fixed_names {
    const workspace *space;
    const char *place;
    bool is_noted[TX_INPUT_SLOTS];
} fixed_names;

static void note_fixed_name(void *user, const tx_read *read)
{
    fixed_names *names = user;
    if (read->kind != TX_READ_INPUT || names->is_noted[read->store] ||
        is_captured(names->space, read->name))
        return;
    names->is_noted[read->store] = true;
    diagnose((diagnostic){SEVERITY_NOTE, names->place,
                          .hint = N_("if it changes in the game, write a placeholder in its "
                                     "place, such as vec(${_me.XY}) or ${h}")},
             N_("'%s' was replaced by its present value"), read->name);
}

void report_conversion(const workspace *space, tx_mode mode, const char *source, const char *place)
{
    report_slips(space, mode, source, place);
    tx_program *program = tx_compile(space->engine, mode, source, TX_STRLEN, NULL);
    if (program)
        tx_program_reads(program, note_fixed_name, &(fixed_names){space, place, {false}});
    tx_program_free(program);
}

static void explain_extras(outcome *out, const workspace *space, tx_mode mode)
{
    extras found = find_extras(space, mode, out->source, NULL);
    if (found.count == 0)
        return;
    tx_error error;
    char *converted = convert_for_game(space, mode, out->source, &error);
    char *message = format_text(N_("Triggernometry lacks %s"), found.names.data);
    char *hint =
        converted ? format_text(N_("in the game, write: %.*s"), (int)strlen(converted), converted)
                  : NULL;
    collect(out->findings, &(tx_finding){.kind = TX_FINDING_NOTE,
                                         .code = "trigex-only",
                                         .text = message,
                                         .detail = hint ? hint : error.message,
                                         .start = found.first_start,
                                         .end = found.first_end});
    free(hint);
    free(message);
    free(converted);
    free(found.names.data);
}

/* ---- Regexes ---- */

tx_regex *compile_typed_regex(const workspace *space, const char *pattern, const char *place)
{
    tx_allocator allocator = tx_libc_allocator();
    tx_arena memory;
    tx_arena_init(&memory, &allocator, NULL, 0);
    tx_str restored = tx_str_of(pattern);
    must_have(tx_restore_controls(&memory, &restored) ? &memory : NULL);
    tx_error error;
    tx_regex *regex = tx_regex_new(space->engine, restored.data, restored.length, &error);
    if (!regex)
        report_error(place, &error, restored.data, restored.length);
    tx_arena_free(&memory);
    return regex;
}

/* ---- Outcomes ---- */

bool as_value(const tx_result *result, tx_result *value)
{
    *value = *result;
    if (result->type != TX_TEXT)
        return true;
    const char *comma = strchr(result->text, ',');
    *value = (tx_result){.type = comma ? TX_VECTOR : TX_NUMBER};
    if (!comma)
        return tx_parse_number(result->text, result->length, &value->x);
    const char *second = after_blanks(comma + 1);
    return tx_parse_number(result->text, (size_t)(comma - result->text), &value->x) &&
           tx_parse_number(second, strlen(second), &value->y);
}

/* The nearest of eight, as "NE". */
static const char *compass_point(double heading)
{
    static const char *const points[] = {N_("N"), N_("NW"), N_("W"), N_("SW"),
                                         N_("S"), N_("SE"), N_("E"), N_("NE")};
    double sector = 0;
    return tx_heading_round(heading, 8, 0, &sector)
               ? points[(size_t)lround(sector + 8) % TX_COUNT(points)]
               : "";
}

void print_gloss(const tx_result *result, tx_meaning meaning)
{
    tx_result value;
    if (!as_value(result, &value) || value.type != TX_NUMBER)
        return;
    terminal_style(stdout, STYLE_FAINT);
    if (meaning == TX_MEANS_TRUTH)
        fputs(fabs(value.x) < TX_TOLERANCE ? _("  (false)") : _("  (true)"), stdout);
    else if (meaning == TX_MEANS_HEADING && *compass_point(value.x))
        printf("  (%g°, %s)", round(value.x / TX_PI * 1800) / 10 + 0.0, _(compass_point(value.x)));
    terminal_style(stdout, STYLE_PLAIN);
}

void outcome_evaluate(outcome *out, workspace *space, tx_mode mode, const char *source,
                      bool explain)
{
    *out = (outcome){.mode = mode, .source = source};
    tx_program *program = tx_vm_compile(space->vm, mode, source, TX_STRLEN, &out->error);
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
    if (explain)
        explain_extras(out, space, mode);
}

void outcome_report_steps(const outcome *out, const workspace *space, const char *place)
{
    if (out->succeeded)
        report_slips(space, out->mode, out->source, place);
    if (out->findings)
        explain_print(out->findings, out->source);
    else if (out->has_run)
        report_misses(place, space->vm, out->source);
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
