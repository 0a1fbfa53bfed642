/* trigex check */
#include <errno.h>
#include <stdlib.h>

#include "act/check.h"
#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/terminal.h"

static const option ignore_option = {"--ignore", NULL, "CODES",
                                     "turn off these warnings or notes, as in a,b"};
static const option warn_option = {"--warn", NULL, "CODES",
                                   "turn on warnings that are off by default, or 'all'"};
static const option *const options[] = {&json_option, &ignore_option, &warn_option, NULL};

/* Errors cannot be turned off. */
static const struct {
    const char *code;
    bool by_default;
} optional_codes[] = {
    {"missing-capture", true}, {"skipped-regex", true},     {"missing-env", true},
    {"unset-variable", true},  {"unset-persistent", false}, {"likely-syntax", true},
    {"trigex-only", true},     {"precedence", true},        {"degrees", true},
    {"pasted-sign", true},     {"text-equality", true},     {"unsupported", true},
};

static const severity severities[] = {
    [ACT_ERROR] = SEVERITY_ERROR, [ACT_WARNING] = SEVERITY_WARNING, [ACT_NOTE] = SEVERITY_NOTE};

typedef struct report {
    bool as_json;
    bool is_on[COUNT_OF(optional_codes)];
    size_t counts[COUNT_OF(severities)];
} report;

static size_t find_code(act_text code)
{
    size_t index = 0;
    while (index < COUNT_OF(optional_codes) && !act_is(code, optional_codes[index].code))
        index++;
    return index;
}

static int refuse_code(const invocation *call, act_text code)
{
    act_buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(optional_codes); i++) {
        act_append(&known, act_text_of(optional_codes[i].code));
        act_append(&known, act_text_of(", "));
    }
    int status = usage_error(call, "no warning has the code '%.*s'; there are %sand 'all'",
                             ACT_QUOTE(code), act_buffer_text(&known).bytes);
    act_buffer_free(&known);
    return status;
}

/* Later options overrule earlier ones, as in --ignore all --warn missing-capture. */
static int choose_codes(report *out, const invocation *call)
{
    for (size_t i = 0; i < COUNT_OF(optional_codes); i++)
        out->is_on[i] = optional_codes[i].by_default;
    for (const given_option *given = call->options; given < call->options + call->option_count;
         given++) {
        if (given->which != &ignore_option && given->which != &warn_option)
            continue;
        for (act_text rest = act_text_of(given->value); rest.bytes;) {
            act_text code = act_take_field(&rest, ',');
            size_t index = find_code(code);
            bool all = act_is(code, "all");
            if (index == COUNT_OF(optional_codes) && !all)
                return refuse_code(call, code);
            for (size_t i = 0; i < COUNT_OF(optional_codes); i++) {
                if (all || i == index)
                    out->is_on[i] = given->which == &warn_option;
            }
        }
    }
    return STATUS_OK;
}

static void print_json(const act_finding *finding)
{
    json_t *object = must_have(json_object());
    json_object_set_new(object, "file", json_of_text(finding->file));
    json_object_set_new(object, "line", json_integer((json_int_t)finding->line));
    json_object_set_new(object, "folder", json_of_text(finding->folder));
    json_object_set_new(object, "trigger", json_of_text(finding->trigger));
    json_object_set_new(object, "attribute", json_of_text(finding->attribute));
    json_object_set_new(object, "severity",
                        json_of_text(severity_name(severities[finding->severity])));
    json_object_set_new(object, "code", json_of_text(finding->code));
    json_object_set_new(object, "message", json_of_text(finding->message));
    json_object_set_new(object, "hint", json_of_text(finding->hint));
    json_object_set_new(object, "start", json_integer((json_int_t)finding->start));
    json_object_set_new(object, "end", json_integer((json_int_t)finding->end));
    json_write_line(stdout, object);
}

/* The line of the excerpt that has the fault. Its number would count from the excerpt's start. */
static excerpt excerpt_of(const act_finding *finding)
{
    const char *text = finding->excerpt;
    size_t start = finding->start - finding->excerpt_offset, first = start;
    while (first > 0 && text[first - 1] != '\n' && text[first - 1] != '\r')
        first--;
    size_t length = start - first + strcspn(text + start, "\r\n");
    return (excerpt){text + first, length, start - first,
                     start - first + (finding->end - finding->start)};
}

static void print_whereabouts(const act_finding *finding)
{
    char *text = format_text("in %s%s%s: %s", finding->folder,
                             *finding->folder && *finding->trigger ? " / " : "", finding->trigger,
                             finding->attribute);
    terminal_styled(stdout, STYLE_FAINT, "  = ");
    terminal_puts(stdout, text);
    putchar('\n');
    free(text);
}

static void print_text(const act_finding *finding)
{
    char *place = format_text("%s:%zu", finding->file, finding->line);
    char *message = format_text("%s [%s]", finding->message, finding->code);
    diagnostic shown = {.level = severities[finding->severity],
                        .place = place,
                        .message = message,
                        .hint = finding->hint};
    if (*finding->attribute)
        shown.source = excerpt_of(finding);
    diagnostic_print(stdout, &shown);
    if (*finding->attribute)
        print_whereabouts(finding);
    free(place);
    free(message);
}

static void on_finding(void *user, const act_finding *finding)
{
    report *out = user;
    size_t index = find_code(act_text_of(finding->code));
    if (finding->severity != ACT_ERROR && index < COUNT_OF(optional_codes) && !out->is_on[index])
        return;
    out->counts[finding->severity]++;
    if (out->as_json)
        print_json(finding);
    else
        print_text(finding);
}

static void print_count(size_t count, const char *noun, const char *after)
{
    printf("%zu %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

static void print_summary(const report *out, act_check_totals totals)
{
    print_count(out->counts[ACT_ERROR], "error", ", ");
    print_count(out->counts[ACT_WARNING], "warning", ", ");
    print_count(out->counts[ACT_NOTE], "note", " in ");
    print_count(totals.triggers, "trigger", " with ");
    print_count(totals.expressions, "expression", "\n");
}

static bool check_file(act_checker *checker, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    act_pack_fault fault;
    bool was_read = file && act_check_pack(checker, file, path, &fault);
    if (!was_read)
        complain("%s: %s", path, file ? fault.message : strerror(errno));
    if (file && !is_stdin)
        fclose(file);
    return was_read;
}

static int run_check(const invocation *call)
{
    report out = {.as_json = option_given(call, &json_option)};
    int status = choose_codes(&out, call);
    if (status != STATUS_OK)
        return status;

    tx_engine *engine = must_have(tx_engine_new(NULL));
    act_checker *checker = must_have(act_checker_new(engine));
    size_t files_read = 0;
    for (size_t i = 0; i < call->operand_count; i++)
        files_read += check_file(checker, call->operands[i]);
    act_check_totals totals = act_check_report(checker, on_finding, &out);
    if (!out.as_json && files_read > 0)
        print_summary(&out, totals);
    act_checker_free(checker);
    tx_engine_free(engine);

    if (files_read < call->operand_count)
        return STATUS_TROUBLE;
    return out.counts[ACT_ERROR] > 0 ? STATUS_FAULT : STATUS_OK;
}

const command check_command = {
    .name = "check",
    .operands = "PACK.xml...",
    .summary = "find the faults in exported triggers",
    .details = "Checks every expression and regex in Triggernometry exports, and runs nothing.\n"
               "Name packs that share variables together; - is standard input.\n"
               "The exit status is 1 if there are errors. Warnings leave it 0.\n\n"
               "  trigex check raids.xml\n"
               "  trigex check --ignore unset-variable,missing-env raids.xml\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_check,
};
