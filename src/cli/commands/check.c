/* trigex check */
#include <errno.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "cli/diagnostic.h"
#include "cli/input.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/save.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "pack/survey.h"
#include "syntax/arguments.h"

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
static const option *const options[] = {
    &json_option, &ignore_option,   &warn_option,          &folder_option,
    &all_option,  &baseline_option, &save_baseline_option, NULL};

/* All the codes of warnings and notes. Errors cannot be turned off. */
static const char *const optional_codes[] = {
    "missing-capture",   "skipped-regex",    "missing-env",    "missing-target",  "missing-dollar",
    "unset-variable",    "unset-persistent", "unset-shared",   "sector-index",    "index-zero",
    "dead-regex",        "wrong-source",     "matches-all",    "full-width",      "unclosed",
    "surplus-bracket",   "likely-syntax",    "trigex-only",    "precedence",      "degrees",
    "pasted-sign",       "text-equality",    "unknown-action", "unknown-element", "unknown-setting",
    "unknown-attribute", "code-page",        "unsupported"};

enum { MOST_LINES_LISTED = 12, EXCERPT_MARGIN = 400 };

/* The findings of one cause in one file: the first in full, and where the others are. */
typedef struct group {
    tx_pack_finding first; /* its texts are copies */
    tx_finding finding;
    size_t others, lines[MOST_LINES_LISTED], line_count;
    bool has_more_lines;
} group;

typedef struct report {
    const invocation *call;
    bool as_json, is_grouped;
    bool is_off[TX_COUNT(optional_codes)];
    path_list files;
    tx_map groups;
    tx_map baseline;     /* how many findings of each fingerprint are still to be hidden */
    FILE *next_baseline; /* NULL unless one is to be saved */
    size_t counts[TX_FINDING_NOTE + 1], repeats, known;
    size_t triggers, expressions;
} report;

/* ---- Choosing what to show ---- */

static size_t find_code(tx_str code)
{
    size_t index = 0;
    while (index < TX_COUNT(optional_codes) &&
           !tx_str_equal(code, tx_str_of(optional_codes[index])))
        index++;
    return index;
}

static int refuse_code(const invocation *call, tx_str code)
{
    memory_stream known;
    memory_stream_open(&known);
    for (size_t i = 0; i < TX_COUNT(optional_codes); i++)
        fprintf(known.stream, "%s, ", optional_codes[i]);
    char *list = memory_stream_close(&known);
    int status = usage_error(call, "no warning has the code '%.*s'; there are %sand 'all'",
                             TX_QUOTE(code), list);
    free(list);
    return status;
}

/* Later options overrule earlier ones, as in --ignore all --warn missing-capture. */
static int choose_codes(report *out, const invocation *call)
{
    out->is_off[find_code(TX_STR("unset-persistent"))] = true;
    out->is_off[find_code(TX_STR("unset-shared"))] = true;
    for (const given_option *given = call->options; given < call->options + call->option_count;
         given++) {
        if (given->which != &ignore_option && given->which != &warn_option)
            continue;
        tx_splitter codes = tx_split(tx_str_of(given->value), TX_STR(","));
        for (tx_field code; tx_next_field(&codes, &code);) {
            size_t index = find_code(code.text);
            bool all = tx_str_equal(code.text, TX_STR("all"));
            if (index == TX_COUNT(optional_codes) && !all)
                return refuse_code(call, code.text);
            for (size_t i = 0; i < TX_COUNT(optional_codes); i++) {
                if (all || i == index)
                    out->is_off[i] = given->which == &ignore_option;
            }
        }
    }
    return STATUS_OK;
}

static bool is_chosen_folder(const invocation *call, const char *path)
{
    for (size_t i = 0; i < call->option_count; i++)
        if (call->options[i].which == &folder_option && mentions(path, call->options[i].value))
            return true;
    return !option_given(call, &folder_option);
}

/* ---- Baselines ---- */

#define BASELINE_HEADING "trigex check baseline 1"
static const file_kind baseline_file = {BASELINE_HEADING, NULL,
                                        N_("it is not a baseline, so it is not replaced")};

/* A line of a baseline. It has no line number, file name, folder or message, so that it outlasts
 * edits elsewhere in the pack, a new version in a name, and another release or language of trigex.
 */
static char *fingerprint_of(const tx_pack_finding *found)
{
    const tx_finding *finding = found->finding;
    const tx_part *owner = found->part;
    while (owner->kind > TX_PART_TRIGGER && owner->parent)
        owner = owner->parent;
    json_t *line =
        must_have(json_pack("[sss]", finding->code, owner->id[0] ? owner->id : owner->name,
                            found->attribute ? found->attribute->name : found->part->element));
    if (found->attribute)
        json_array_append_new(line, json_of_bytes(found->attribute->value + finding->start,
                                                  finding->end - finding->start));
    char *text = must_have(json_dumps(line, JSON_COMPACT));
    json_decref(line);
    return text;
}

static int read_baseline(report *out, const char *path)
{
    text_file *file = text_file_open(path);
    if (!file)
        return complain("%s: %s", path, strerror(errno));
    text_line line;
    read_status status = text_file_line(file, &line);
    bool is_one =
        status == READ_OK && tx_str_equal(tx_trim(tx_str_of(line.text)), TX_STR(BASELINE_HEADING));
    while (is_one && (status = text_file_line(file, &line)) == READ_OK)
        ++*(size_t *)must_have(tx_map_put(&out->baseline, tx_trim(tx_str_of(line.text))));
    int cause = errno;
    text_file_close(file);
    if (status == READ_FAILED)
        return complain("%s: %s", path, strerror(cause));
    return is_one && status == READ_END
               ? STATUS_OK
               : complain("%s: it is not a baseline; --save-baseline makes one", path);
}

/* Adds the finding to the next baseline, and tells whether the present one has it. */
static bool is_known(report *out, const tx_pack_finding *found)
{
    if (!out->next_baseline && tx_map_count(&out->baseline) == 0)
        return false;
    char *fingerprint = fingerprint_of(found);
    if (out->next_baseline)
        fprintf(out->next_baseline, "%s\n", fingerprint);
    size_t *left = tx_map_get(&out->baseline, tx_str_of(fingerprint));
    free(fingerprint);
    if (!left || *left == 0)
        return false;
    --*left;
    return true;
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
    json_object_set_new(object, "file", json_of_text(file));
    json_object_set_new(object, "line", json_integer((json_int_t)found->line));
    json_object_set_new(object, "folder", json_of_text(found->folder));
    json_object_set_new(object, "trigger", json_of_text(found->trigger));
    json_object_set_new(object, "attribute",
                        json_of_text(found->attribute ? found->attribute->name : ""));
    json_object_set_new(object, "severity",
                        json_of_text(severity_name(diagnostic_of(found).level)));
    json_object_set_new(object, "code", json_of_text(finding->code));
    json_object_set_new(object, "message", json_of_text(translated(finding->text)));
    json_object_set_new(object, "hint", json_of_text(translated(finding->detail)));
    json_object_set_new(object, "start", json_integer((json_int_t)finding->start));
    json_object_set_new(object, "end", json_integer((json_int_t)finding->end));
    json_write_line(stdout, object);
}

/* Takes the text. */
static void add_remark(char *text)
{
    print_remark(stdout, text);
    free(text);
}

static void print_text(const char *file, const tx_pack_finding *found)
{
    char *place = format_text("%s:%zu", file, found->line);
    char *message = format_text("%s [%s]", translated(found->finding->text), found->finding->code);
    diagnostic shown = diagnostic_of(found);
    shown.place = place;
    shown.message = message;
    diagnostic_print(stdout, &shown);
    if (found->part)
        add_remark(format_text(_("in %s%s%s: %s"), found->folder,
                               *found->folder && *found->trigger ? " / " : "", found->trigger,
                               found->attribute ? found->attribute->name : found->part->element));
    free(place);
    free(message);
}

static void print_others(const group *same)
{
    char lines[MOST_LINES_LISTED * 24] = "";
    for (size_t i = 0, length = 0; i < same->line_count; i++)
        length += (size_t)snprintf(lines + length, sizeof lines - length, "%s%zu",
                                   i > 0 ? ", " : "", same->lines[i]);
    if (same->line_count == 1)
        add_remark(format_text(_("and %zu more like it, on line %s"), same->others, lines));
    else
        add_remark(format_text(_("and %zu more like it, on lines %s%s"), same->others, lines,
                               same->has_more_lines ? ", ..." : ""));
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const report *out)
{
    size_t errors = out->counts[TX_FINDING_ERROR], warnings = out->counts[TX_FINDING_WARNING],
           notes = out->counts[TX_FINDING_NOTE];
    printf(_("%zu error%s, %zu warning%s, %zu note%s in %zu trigger%s with %zu expression%s\n"),
           errors, plural(errors), warnings, plural(warnings), notes, plural(notes), out->triggers,
           plural(out->triggers), out->expressions, plural(out->expressions));
    if (out->repeats > 0)
        printf(_("%zu more of the same causes; --all shows each\n"), out->repeats);
    if (out->known > 0)
        printf(_("%zu more in the baseline\n"), out->known);
}

/* ---- Grouping ---- */

static const char *copy_of(const char *text)
{
    return must_have(strdup(text));
}

static void add_to_group(report *out, const tx_pack_finding *found)
{
    char *key = format_text("%zu %s", found->pack, found->cause);
    group *same = must_have(tx_map_put(&out->groups, tx_str_of(key)));
    free(key);
    if (same->first.finding) {
        same->others++;
        out->repeats++;
        if (same->line_count > 0 && same->lines[same->line_count - 1] == found->line)
            return;
        same->has_more_lines = same->line_count == MOST_LINES_LISTED;
        if (!same->has_more_lines)
            same->lines[same->line_count++] = found->line;
        return;
    }
    const tx_finding *finding = found->finding;
    out->counts[finding->kind]++;
    same->finding = (tx_finding){finding->kind,          copy_of(finding->code),
                                 copy_of(finding->text), copy_of(finding->detail),
                                 finding->start,         finding->end};
    same->first = *found;
    same->first.finding = &same->finding;
    same->first.folder = copy_of(found->folder);
}

static void print_groups(report *out)
{
    for (group *same = NULL; (same = tx_map_next(&out->groups, same));) {
        print_text(out->files.paths[same->first.pack], &same->first);
        if (same->others > 0)
            print_others(same);
        free((char *)same->finding.code);
        free((char *)same->finding.text);
        free((char *)same->finding.detail);
        free((char *)same->first.folder);
    }
}

static void show_finding(report *out, const tx_pack_finding *found)
{
    out->counts[found->finding->kind]++;
    (out->as_json ? print_json : print_text)(out->files.paths[found->pack], found);
}

static void on_finding(void *user, const tx_pack_finding *found)
{
    report *out = user;
    size_t index = find_code(tx_str_of(found->finding->code));
    bool is_off = found->finding->kind != TX_FINDING_ERROR && index < TX_COUNT(optional_codes) &&
                  out->is_off[index];
    if (is_off || !is_chosen_folder(out->call, found->folder))
        return;
    if (is_known(out, found))
        out->known++;
    else if (out->is_grouped)
        add_to_group(out, found);
    else
        show_finding(out, found);
}

/* ---- The command ---- */

static void count_contents(report *out, const tx_pack *pack)
{
    bool is_chosen = false;
    for (const tx_part *part = tx_pack_root(pack); part;
         part = tx_next_part(part, tx_can_take_effect(part))) {
        if (part->kind <= TX_PART_TRIGGER) {
            char path[TX_LONGEST_FOLDER_PATH];
            tx_folder_path((const tx_folder *)tx_part_around(part, TX_PART_FOLDER), path,
                           sizeof path);
            is_chosen = is_chosen_folder(out->call, path);
        }
        if (!is_chosen || !tx_can_take_effect(part))
            continue;
        out->triggers += part->kind == TX_PART_TRIGGER;
        const tx_attribute *attribute;
        for (size_t i = 0; (attribute = tx_part_attribute(part, i)); i++)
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
        show_finding(out, &(tx_pack_finding){&finding, index, .line = error.start, "", ""});
    } else {
        complain("%s: %s", out->files.paths[index], error.message);
        return false;
    }
    return true;
}

/* A baseline is saved only if every file was checked, or it would lose what the others had. */
static int check_packs(report *out, const tx_engine *engine, tx_pack **packs, const char *save_to)
{
    memory_stream next;
    if (save_to) {
        out->next_baseline = memory_stream_open(&next);
        fputs(BASELINE_HEADING "\n", out->next_baseline);
    }
    tx_error error;
    int status = STATUS_OK;
    if (tx_check(engine, packs, out->files.count, on_finding, out, &error) != TX_OK)
        status = complain("%s", error.message);
    print_groups(out);
    if (!out->as_json)
        print_summary(out);
    if (!save_to)
        return status;
    char *text = memory_stream_close(&next);
    for (size_t i = 0; i < out->files.count && status == STATUS_OK; i++)
        if (!packs[i])
            status = complain("%s: not saved, as a file could not be checked", save_to);
    problem why;
    if (status == STATUS_OK && !save_bytes(save_to, &baseline_file, text, next.length, &why))
        status = complain("%s: %s", save_to, why.message);
    free(text);
    return status;
}

static int check_files(report *out, const char *save_to)
{
    size_t count = out->files.count, files_read = 0;
    tx_engine *engine = must_have(tx_engine_new(system_config()));
    tx_pack **packs = must_have(calloc(count + 1, sizeof(tx_pack *)));
    for (size_t i = 0; i < count; i++)
        files_read += load_pack(out, engine, i, &packs[i]);
    int status = STATUS_TROUBLE;
    if (files_read > 0 && out->triggers == 0 && option_given(out->call, &folder_option))
        complain("no trigger is in a folder whose path has '%s' in it",
                 option_value(out->call, &folder_option));
    else if (files_read > 0)
        status = check_packs(out, engine, packs, save_to);
    for (size_t i = 0; i < count; i++)
        tx_pack_free(packs[i]);
    free(packs);
    tx_engine_free(engine);
    if (status != STATUS_OK || files_read < count)
        return STATUS_TROUBLE;
    return out->counts[TX_FINDING_ERROR] > 0 ? STATUS_FAULT : STATUS_OK;
}

static int run_check(const invocation *call)
{
    tx_allocator allocator = tx_libc_allocator();
    report out = {.call = call,
                  .as_json = option_given(call, &json_option),
                  .groups = tx_map_of(&allocator, sizeof(group)),
                  .baseline = tx_map_of(&allocator, sizeof(size_t))};
    out.is_grouped = !out.as_json && !option_given(call, &all_option);
    for (size_t i = 0; i < call->operand_count; i++)
        add_operand_paths(&out.files, call->operands[i]);
    const char *baseline = option_value(call, &baseline_option),
               *save_to = option_value(call, &save_baseline_option);
    problem why;
    int status = choose_codes(&out, call);
    if (status == STATUS_OK && save_to &&
        !may_save(save_to, &baseline_file, out.files.paths, out.files.count, &why))
        status = complain("%s: %s", save_to, why.message);
    if (status == STATUS_OK && baseline)
        status = read_baseline(&out, baseline);
    if (status == STATUS_OK)
        status = check_files(&out, save_to);
    tx_map_free(&out.groups);
    tx_map_free(&out.baseline);
    path_list_free(&out.files);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "PACK.xml...",
    .summary = N_("find the faults in exported triggers"),
    .details = N_("Checks every expression and regex in Triggernometry exports, or in its\n"
                  "configuration file, and runs nothing.\n"
                  "Name packs that share variables together; - is standard input.\n"
                  "The exit status is 1 if there are errors. Warnings leave it 0.\n"),
    .examples = "  trigex check raids.xml\n"
                "  trigex check --ignore unset-variable,missing-env raids.xml\n"
                "  trigex check --folder 'Floor 1' --baseline known.txt raids.xml\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_check,
};
