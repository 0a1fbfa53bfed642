/* trigex check */
#include <stdlib.h>

#include "base/utf8.h"
#include "cli/diagnostic.h"
#include "cli/input.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/save.h"
#include "trigex/pack.h"

static const option ignore_option = {"--ignore", NULL, "CODES...",
                                     N_("turn off these warnings or notes, as in a,b")};
static const option warn_option = {"--warn", NULL, "CODES...",
                                   N_("turn on warnings that are off by default, or 'all'")};
static const option folder_option = {"--folder", NULL, "TEXT...",
                                     N_("only the folders whose path has this in it")};
static const option all_option = {"--all", NULL, NULL,
                                  N_("show every finding, not the first of each cause")};
static const option baseline_option = {"--baseline", NULL, "FILE",
                                       N_("hide the findings that the file lists")};
static const option save_baseline_option = {"--save-baseline", NULL, "FILE",
                                            N_("list today's findings in the file")};
static const option strict_option = {"--strict", NULL, NULL, N_("fail on warnings too")};
static const option *const options[] = {
    &json_option,   &github_option, &strict_option,   &ignore_option,        &warn_option,
    &folder_option, &all_option,    &baseline_option, &save_baseline_option, NULL};

enum { MOST_LINES_LISTED = 12, EXCERPT_MARGIN = 400 };

static const file_kind baseline_file = {TX_BASELINE_HEADING, NULL,
                                        N_("it is not a baseline, so it is not replaced")};

typedef struct report {
    const invocation *call;
    bool as_json;
    text_list operands;
    pack_list loaded;
    tx_engine *engine;
    tx_review *review;
    size_t malformed; /* files, each of which counts as an error */
} report;

/* ---- Choosing what to show ---- */

static int refuse_code(const invocation *call, const tx_error *error)
{
    text_buffer known = {0};
    for (size_t i = 0; tx_review_code_at(i); i++)
        append(&known, "%s, ", tx_review_code_at(i));
    int status =
        usage_error(call, "%s; there are %sand 'all'", translated(error->message), known.data);
    free(known.data);
    return status;
}

/* Later options overrule earlier ones, as in --ignore all --warn missing-capture. */
static int choose_findings(tx_review *review, const invocation *call)
{
    tx_error error;
    for (const given_option *given = call->options; given < call->options + call->option_count;
         given++) {
        if (given->which == &folder_option &&
            tx_review_add_folder(review, given->value, &error) != TX_OK)
            return complain("%s", error.message);
        if ((given->which == &ignore_option || given->which == &warn_option) &&
            tx_review_set_codes(review, given->value, given->which == &warn_option, &error) !=
                TX_OK)
            return refuse_code(call, &error);
    }
    return STATUS_OK;
}

static int read_baseline(tx_review *review, const char *path, bool hides)
{
    size_t length;
    tx_error error;
    char *bytes = read_file_bytes(path, &length, &error);
    bool is_read = bytes && tx_review_read_baseline(review, bytes, length, hides, &error) == TX_OK;
    free(bytes);
    if (!is_read && error.code == TX_ERROR_SYNTAX)
        return complain("%s: it is not a baseline; --save-baseline makes one", path);
    return is_read ? STATUS_OK : complain("%s: %s", path, error.message);
}

/* A baseline that is only to be replaced is read too, for its entries that this run leaves out. */
static int open_baselines(const report *out, const char *path, const char *save_to)
{
    problem why;
    file_facts facts;
    if (save_to &&
        !may_save(save_to, &baseline_file, out->operands.items, out->operands.count, &why))
        return complain("%s: %s", save_to, why.message);
    if (path)
        return read_baseline(out->review, path, true);
    if (save_to && facts_of_path(save_to, &facts) && facts.is_regular &&
        facts.size > strlen(TX_BASELINE_HEADING))
        return read_baseline(out->review, save_to, false);
    return STATUS_OK;
}

/* ---- Printing ---- */

static diagnostic diagnostic_of(const tx_pack_finding *found)
{
    const tx_attribute *attribute = found->attribute;
    diagnostic shown = diagnostic_of_finding(found->finding, NULL, 0);
    if (attribute) {
        /* Only the line at fault is given, as its number in the value would mislead, and only so
         * much of it, as a value may be a script of many kilobytes with many findings. */
        tx_str value = {attribute->value, attribute->length};
        size_t start = found->finding->start, first = start, end = start;
        while (first > 0 && start - first < EXCERPT_MARGIN &&
               !strchr("\r\n", value.data[first - 1]))
            first--;
        while (end - start < EXCERPT_MARGIN && !strchr("\r\n", value.data[end]))
            end++;
        first = tx_utf8_floor(value, first);
        end = tx_utf8_floor(value, end);
        shown.source = (excerpt){attribute->value + first, end - first, start - first,
                                 found->finding->end - first};
    }
    return shown;
}

static void print_json(const char *file, const tx_pack_finding *found)
{
    const tx_finding *finding = found->finding;
    json_t *object = must_have(json_object());
    put_text(object, "file", file);
    put_integer(object, "line", (double)found->line);
    put_text(object, "folder", found->folder);
    put_text(object, "trigger", found->trigger);
    put_text(object, "attribute", found->attribute ? found->attribute->name : "");
    put_text(object, "severity", severity_name(diagnostic_of(found).level));
    put_text(object, "code", finding->code);
    put_text(object, "message", translated(finding->text));
    put_text(object, "hint", translated(finding->detail));
    put_integer(object, "start", (double)finding->start);
    put_integer(object, "end", (double)finding->end);
    json_write_line(stdout, object);
}

/* Takes the text. */
static void add_remark(char *text)
{
    print_remark(stdout, text);
    free(text);
}

static void print_others(const tx_pack_finding *found)
{
    char lines[MOST_LINES_LISTED * 24] = "";
    for (size_t i = 0, length = 0; i < found->other_line_count && i < MOST_LINES_LISTED; i++)
        length += (size_t)snprintf(lines + length, sizeof lines - length, "%s%zu",
                                   i > 0 ? ", " : "", found->other_lines[i]);
    if (found->other_line_count == 1)
        add_remark(format_text(_("and %zu more like it, on line %s"), found->others, lines));
    else
        add_remark(format_text(_("and %zu more like it, on lines %s%s"), found->others, lines,
                               found->other_line_count > MOST_LINES_LISTED ? ", ..." : ""));
}

static void print_text(const char *file, const tx_pack_finding *found, bool annotates)
{
    char *message = format_text("%s [%s]", translated(found->finding->text), found->finding->code);
    diagnostic shown = diagnostic_of(found);
    shown.place = file;
    shown.line = found->line;
    shown.message = message;
    diagnostic_print(stdout, &shown);
    if (found->part)
        add_remark(format_text(_("in %s%s%s: %s"), found->folder,
                               *found->folder && *found->trigger ? " / " : "", found->trigger,
                               found->attribute ? found->attribute->name : found->part->element));
    if (found->others > 0)
        print_others(found);
    if (annotates)
        print_annotation(&shown, NULL);
    free(message);
}

static void print_finding(void *user, const tx_pack_finding *found)
{
    const report *out = user;
    if (out->as_json)
        print_json(out->loaded.files.items[found->pack], found);
    else
        print_text(out->loaded.files.items[found->pack], found,
                   option_given(out->call, &github_option));
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const tx_review_summary *out, size_t malformed)
{
    size_t errors = out->errors + malformed, warnings = out->warnings, notes = out->notes;
    printf(_("%zu error%s, %zu warning%s, %zu note%s in %zu trigger%s with %zu expression%s\n"),
           errors, plural(errors), warnings, plural(warnings), notes, plural(notes), out->triggers,
           plural(out->triggers), out->expressions, plural(out->expressions));
    if (out->repeats > 0)
        printf(_("%zu more of the same causes; --all shows each\n"), out->repeats);
    if (out->known > 0)
        printf(_("%zu more in the baseline\n"), out->known);
}

/* ---- The command ---- */

/* Malformed XML is a finding. Returns false if the file could not be read at all. */
static bool load_pack(report *out, const char *path)
{
    tx_error error;
    size_t index = out->loaded.files.count;
    if (pack_list_read(&out->loaded, out->engine, path, &error))
        return true;
    if (error.code != TX_ERROR_SYNTAX) {
        complain("%s: %s", path, error.message);
        return false;
    }
    tx_finding finding = {TX_FINDING_ERROR, "xml", error.message, error.hint, 0, 0};
    print_finding(out, &(tx_pack_finding){&finding, index, .line = error.start, "", ""});
    out->malformed++;
    return true;
}

/* Without one of the files, the others have fewer findings, which the baseline would lose. */
static int save_baseline(const report *out, const char *text, const char *path)
{
    for (size_t i = 0; i < out->loaded.files.count; i++)
        if (!out->loaded.packs[i])
            return complain("%s: not saved, as a file could not be checked", path);
    problem why;
    return save_bytes(path, &baseline_file, text, strlen(text), &why)
               ? STATUS_OK
               : complain("%s: %s", path, why.message);
}

static int check_packs(report *out, const char *save_to)
{
    tx_error error;
    bool grouped = !out->as_json && !option_given(out->call, &all_option);
    const tx_review_summary *summary =
        tx_review_run(out->review, out->loaded.packs, out->loaded.files.count, grouped,
                      print_finding, out, &error);
    if (!summary)
        return complain("%s", error.message);
    if (summary->triggers == 0 && option_given(out->call, &folder_option))
        return complain("no trigger is in a folder whose path has '%s' in it",
                        option_value(out->call, &folder_option));
    if (!out->as_json)
        print_summary(summary, out->malformed);
    if (save_to && save_baseline(out, summary->baseline, save_to) != STATUS_OK)
        return STATUS_TROUBLE;
    size_t warnings = option_given(out->call, &strict_option) ? summary->warnings : 0;
    return summary->errors + out->malformed + warnings > 0 ? STATUS_FAULT : STATUS_OK;
}

static int check_files(report *out, const char *save_to)
{
    size_t files_read = 0;
    for (size_t i = 0; i < out->operands.count; i++)
        files_read += load_pack(out, out->operands.items[i]);
    int status = files_read > 0 ? check_packs(out, save_to) : STATUS_TROUBLE;
    pack_list_free(&out->loaded);
    return files_read < out->operands.count ? STATUS_TROUBLE : status;
}

static int run_check(const invocation *call)
{
    if (option_given(call, &json_option) && option_given(call, &github_option))
        return usage_error(call, "give either --json or --github");
    report out = {.call = call,
                  .as_json = option_given(call, &json_option),
                  .engine = must_have(tx_engine_new(system_config()))};
    out.review = must_have(tx_review_new(out.engine));
    for (size_t i = 0; i < call->operand_count; i++)
        add_operand_paths(&out.operands, call->operands[i]);
    const char *save_to = option_value(call, &save_baseline_option);
    int status = choose_findings(out.review, call);
    if (status == STATUS_OK)
        status = open_baselines(&out, option_value(call, &baseline_option), save_to);
    if (status == STATUS_OK)
        status = check_files(&out, save_to);
    tx_review_free(out.review);
    tx_engine_free(out.engine);
    text_list_free(&out.operands);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "PACK.xml...",
    .summary = N_("find the faults in exported triggers"),
    .details = N_("Checks every expression and regex in Triggernometry exports, or in its\n"
                  "configuration file, and runs nothing.\n"
                  "Name packs that share variables together; - is standard input.\n"
                  "The exit status is 1 if there are errors, or with --strict warnings.\n"),
    .examples = "  trigex check raids.xml\n"
                "  trigex check --ignore unset-variable,missing-env raids.xml\n"
                "  trigex check --folder 'Floor 1' --baseline known.txt raids.xml\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_check,
};
