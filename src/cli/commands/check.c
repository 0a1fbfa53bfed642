/* trigex check */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/pack_file.h"
#include "cli/terminal.h"
#include "pack/survey.h"
#include "syntax/arguments.h"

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

typedef struct report {
    bool as_json;
    bool is_on[COUNT_OF(optional_codes)];
    path_list files;
    size_t counts[TX_FINDING_NOTE + 1];
    size_t triggers, expressions;
} report;

static size_t find_code(tx_str code)
{
    size_t index = 0;
    while (index < COUNT_OF(optional_codes) &&
           !tx_str_equal(code, tx_str_of(optional_codes[index].code)))
        index++;
    return index;
}

static int refuse_code(const invocation *call, tx_str code)
{
    memory_stream known;
    memory_stream_open(&known);
    for (size_t i = 0; i < COUNT_OF(optional_codes); i++)
        fprintf(known.stream, "%s, ", optional_codes[i].code);
    char *list = memory_stream_close(&known);
    int status = usage_error(call, "no warning has the code '%.*s'; there are %sand 'all'",
                             TX_QUOTE(code), list);
    free(list);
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
        tx_splitter codes = tx_split(tx_str_of(given->value), TX_STR(","));
        for (tx_field code; tx_next_field(&codes, &code);) {
            size_t index = find_code(code.text);
            bool all = tx_str_equal(code.text, TX_STR("all"));
            if (index == COUNT_OF(optional_codes) && !all)
                return refuse_code(call, code.text);
            for (size_t i = 0; i < COUNT_OF(optional_codes); i++) {
                if (all || i == index)
                    out->is_on[i] = given->which == &warn_option;
            }
        }
    }
    return STATUS_OK;
}

static diagnostic diagnostic_of(const tx_pack_finding *found)
{
    const tx_attribute *attribute = found->attribute;
    diagnostic shown = diagnostic_of_finding(found->finding, NULL, 0);
    if (attribute) {
        /* Only the line at fault is given, as its number in the value would mislead. */
        size_t start = found->finding->start, first = start;
        while (first > 0 && !strchr("\r\n", attribute->value[first - 1]))
            first--;
        size_t end = start + strcspn(attribute->value + start, "\r\n");
        shown.source = (excerpt){attribute->value + first, end - first, start - first,
                                 found->finding->end - first};
    }
    return shown;
}

static void print_json(const char *file, const tx_pack_finding *found)
{
    const tx_finding *finding = found->finding;
    json_t *object = must_have(json_object());
    json_object_set_new(object, "file", json_of_text(file));
    json_object_set_new(object, "line", json_integer((json_int_t)found->line));
    json_object_set_new(object, "folder", json_of_text(found->folder));
    json_object_set_new(object, "trigger", json_of_text(found->trigger));
    json_object_set_new(object, "attribute",
                        json_of_text(found->attribute ? found->attribute->name : ""));
    json_object_set_new(object, "severity",
                        json_of_text(severity_name(diagnostic_of(found).level)));
    json_object_set_new(object, "code", json_of_text(finding->code));
    json_object_set_new(object, "message", json_of_text(finding->text));
    json_object_set_new(object, "hint", json_of_text(finding->detail));
    json_object_set_new(object, "start", json_integer((json_int_t)finding->start));
    json_object_set_new(object, "end", json_integer((json_int_t)finding->end));
    json_write_line(stdout, object);
}

static void print_whereabouts(const tx_pack_finding *found)
{
    char *text =
        format_text("in %s%s%s: %s", found->folder, *found->folder && *found->trigger ? " / " : "",
                    found->trigger, found->attribute->name);
    terminal_styled(stdout, STYLE_FAINT, "  = ");
    terminal_puts(stdout, text);
    putchar('\n');
    free(text);
}

static void print_text(const char *file, const tx_pack_finding *found)
{
    char *place = format_text("%s:%zu", file, found->line);
    char *message = format_text("%s [%s]", found->finding->text, found->finding->code);
    diagnostic shown = diagnostic_of(found);
    shown.place = place;
    shown.message = message;
    diagnostic_print(stdout, &shown);
    if (found->attribute)
        print_whereabouts(found);
    free(place);
    free(message);
}

static void on_finding(void *user, const tx_pack_finding *found)
{
    report *out = user;
    tx_finding_kind kind = found->finding->kind;
    size_t index = find_code(tx_str_of(found->finding->code));
    if (kind != TX_FINDING_ERROR && index < COUNT_OF(optional_codes) && !out->is_on[index])
        return;
    out->counts[kind]++;
    (out->as_json ? print_json : print_text)(out->files.paths[found->pack], found);
}

static void print_count(size_t count, const char *noun, const char *after)
{
    printf("%zu %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

static void print_summary(const report *out)
{
    print_count(out->counts[TX_FINDING_ERROR], "error", ", ");
    print_count(out->counts[TX_FINDING_WARNING], "warning", ", ");
    print_count(out->counts[TX_FINDING_NOTE], "note", " in ");
    print_count(out->triggers, "trigger", " with ");
    print_count(out->expressions, "expression", "\n");
}

static void count_contents(report *out, const tx_pack *pack)
{
    for (const tx_part *part = tx_pack_root(pack); part;
         part = tx_next_part(part, tx_can_take_effect(part))) {
        out->triggers += part->kind == TX_PART_TRIGGER;
        const tx_attribute *attribute;
        for (size_t i = 0; tx_can_take_effect(part) && (attribute = tx_part_attribute(part, i));
             i++)
            out->expressions +=
                (tx_is_expanded(attribute->use) || attribute->use == TX_USE_REGEX) &&
                tx_trim(tx_str_of(attribute->value)).length > 0;
    }
}

/* Malformed XML is a finding. Returns false if the file could not be read at all. */
static bool load_pack(report *out, const tx_engine *engine, size_t index, tx_pack **pack)
{
    tx_error error;
    *pack = read_pack_file(engine, out->files.paths[index], &error);
    if (*pack) {
        count_contents(out, *pack);
    } else if (error.code == TX_ERROR_SYNTAX) {
        tx_finding finding = {TX_FINDING_ERROR, "xml", error.message, error.hint, 0, 0};
        on_finding(out, &(tx_pack_finding){&finding, index, .line = error.start, "", ""});
    } else {
        complain("%s: %s", out->files.paths[index], error.message);
        return false;
    }
    return true;
}

static int check_files(report *out)
{
    size_t count = out->files.count, files_read = 0;
    tx_engine *engine = must_have(tx_engine_new(system_config()));
    tx_pack **packs = must_have(calloc(count, sizeof(tx_pack *)));
    for (size_t i = 0; i < count; i++)
        files_read += load_pack(out, engine, i, &packs[i]);
    tx_error error;
    int status = files_read < count ? STATUS_TROUBLE : STATUS_OK;
    if (tx_check(engine, packs, count, on_finding, out, &error) != TX_OK)
        status = complain("%s", error.message);
    if (!out->as_json && files_read > 0)
        print_summary(out);
    for (size_t i = 0; i < count; i++)
        tx_pack_free(packs[i]);
    free(packs);
    tx_engine_free(engine);
    return status == STATUS_OK && out->counts[TX_FINDING_ERROR] > 0 ? STATUS_FAULT : status;
}

static int run_check(const invocation *call)
{
    report out = {.as_json = option_given(call, &json_option)};
    int status = choose_codes(&out, call);
    if (status != STATUS_OK)
        return status;
    for (size_t i = 0; i < call->operand_count; i++)
        add_operand_paths(&out.files, call->operands[i]);
    status = check_files(&out);
    path_list_free(&out.files);
    return status;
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
