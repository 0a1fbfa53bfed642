/* From all that tx_check() finds to what a user wants to see: the chosen codes and folders, less
 * what a baseline knows, with the findings of one cause grouped. */
#include <stdio.h>

#include "base/builder.h"
#include "base/decode.h"
#include "base/utf8.h"
#include "formula/engine.h"
#include "pack/survey.h"
#include "syntax/arguments.h"

/* All the codes of warnings and notes. Errors cannot be turned off. */
static const struct {
    const char *name;
    bool is_off_at_first;
} codes[] = {
    {"missing-capture", false},   {"skipped-regex", false},   {"missing-env", false},
    {"missing-target", false},    {"missing-dollar", false},  {"unset-variable", false},
    {"unset-persistent", true},   {"unset-shared", true},     {"sector-index", false},
    {"index-zero", false},        {"dead-regex", false},      {"wrong-source", false},
    {"matches-all", false},       {"full-width", false},      {"unclosed", false},
    {"surplus-bracket", false},   {"likely-syntax", false},   {"precedence", false},
    {"degrees", false},           {"pasted-sign", false},     {"text-equality", false},
    {"unknown-action", false},    {"unknown-element", false}, {"unknown-setting", false},
    {"unknown-attribute", false}, {"unknown-key", false},     {"unknown-callback", false},
    {"code-page", false},         {"unsupported", false},     {"duplicate-id", false},
    {"empty-speech", false},      {"unsent-message", false},  {"missing-repository", false},
};

/* The findings of one cause in one pack. */
typedef struct finding_group {
    tx_pack_finding first; /* its texts are copies */
    tx_finding finding;
    size_t *lines, capacity; /* first.other_lines, as it grows */
} finding_group;

/* One line of the baseline that was read. Equal lines are counted. */
typedef struct baseline_entry {
    size_t count, unmatched;
} baseline_entry;

struct tx_review {
    const tx_engine *engine;
    bool is_off[TX_COUNT(codes)];
    tx_map folders;  /* a set of the texts to look for in a folder's path */
    tx_map baseline; /* a line to its baseline_entry */
    bool hides_known;

    /* These belong to the last run. */
    tx_arena scratch, results;
    tx_map groups; /* a pack's index and a cause, to the finding_group */
    tx_map owners; /* a set of the folders and triggers, as a baseline names them */
    tx_builder next_baseline;
    tx_review_summary summary;
    bool is_grouped, out_of_memory;
    tx_pack_finding_fn *report;
    void *user;
};

tx_review *tx_review_new(const tx_engine *engine)
{
    tx_review *review = engine ? tx_alloc(&engine->allocator, sizeof *review) : NULL;
    if (!review)
        return NULL;
    const tx_allocator *allocator = &engine->allocator;
    *review = (tx_review){.engine = engine,
                          .folders = tx_map_of(allocator, 0),
                          .baseline = tx_map_of(allocator, sizeof(baseline_entry)),
                          .groups = tx_map_of(allocator, sizeof(finding_group)),
                          .owners = tx_map_of(allocator, 0),
                          .summary.baseline = ""};
    tx_arena_init(&review->scratch, allocator, NULL, 0);
    tx_arena_init(&review->results, allocator, NULL, 0);
    for (size_t i = 0; i < TX_COUNT(codes); i++)
        review->is_off[i] = codes[i].is_off_at_first;
    return review;
}

void tx_review_free(tx_review *review)
{
    if (!review)
        return;
    tx_map_free(&review->folders);
    tx_map_free(&review->baseline);
    tx_arena_free(&review->scratch);
    tx_arena_free(&review->results);
    tx_free(&review->engine->allocator, review, sizeof *review);
}

/* ---- Codes and folders ---- */

const char *tx_review_code_at(size_t index)
{
    return index < TX_COUNT(codes) ? codes[index].name : NULL;
}

static size_t find_code(tx_str name)
{
    size_t index = 0;
    while (index < TX_COUNT(codes) && !tx_str_is(name, codes[index].name))
        index++;
    return index;
}

tx_status tx_review_set_codes(tx_review *review, const char *names, bool on, tx_error *error)
{
    tx_splitter list = tx_split(tx_str_given(names, TX_STRLEN), TX_STR(","));
    for (tx_field name; tx_next_field(&list, &name);) {
        size_t index = find_code(name.text);
        bool all = tx_str_equal(name.text, TX_STR("all"));
        if (index == TX_COUNT(codes) && !all)
            return tx_fail_status(error, TX_ERROR_NAME, "no warning has the code '%.*s'",
                                  TX_QUOTE(name.text));
        for (size_t i = 0; i < TX_COUNT(codes); i++)
            if (all || i == index)
                review->is_off[i] = !on;
    }
    return TX_OK;
}

static bool is_chosen_code(const tx_review *review, const tx_finding *finding)
{
    size_t index = find_code(tx_str_of(finding->code));
    return finding->kind == TX_FINDING_ERROR || index == TX_COUNT(codes) || !review->is_off[index];
}

tx_status tx_review_add_folder(tx_review *review, const char *text, tx_error *error)
{
    return tx_map_put(&review->folders, tx_str_given(text, TX_STRLEN)) ? TX_OK
                                                                       : tx_memory_status(error);
}

static bool is_chosen_folder(const tx_review *review, tx_str path)
{
    for (const void *each = NULL; (each = tx_map_next(&review->folders, each));)
        if (tx_str_has_nocase(path, tx_map_key(&review->folders, each)))
            return true;
    return tx_map_count(&review->folders) == 0;
}

/* ---- Baselines ----
 *
 * After its heading, a baseline has a JSON array on a line for each finding:
 *
 *     ["unset-variable","7a000000-0000-4000-8000-000000000001","UseTTSTextExpression","${v:one}"]
 *
 * That is the code, the owner (the ID of the trigger or folder, or else its name), the attribute
 * and the text at fault. It has no line number, file name, folder or message, so that it outlasts
 * edits elsewhere in the pack and another release or language of trigex. Lines are compared as
 * text, so the way in which they are written must never change. */

static void add_json_string(tx_builder *out, tx_str text)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    tx_add_char(out, '"');
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at], escape[8] = {c};
        const char *found = c ? strchr(escaped, c) : NULL;
        if (found)
            snprintf(escape, sizeof escape, "\\%c", letters[found - escaped]);
        else if ((unsigned char)c < ' ')
            snprintf(escape, sizeof escape, "\\u%04X", (unsigned)c);
        tx_add(out, tx_str_of(escape));
    }
    tx_add_char(out, '"');
}

static void add_owner(tx_builder *out, const tx_part *part)
{
    while (part->kind > TX_PART_TRIGGER && part->parent)
        part = part->parent;
    add_json_string(out, tx_str_of(part->id[0] ? part->id : part->name));
}

static tx_builder start_scratch_text(tx_review *review)
{
    tx_arena_reset(&review->scratch);
    return tx_builder_in(&review->scratch, SIZE_MAX / 4);
}

static tx_str finish_text(tx_review *review, tx_builder *builder)
{
    tx_str text = tx_builder_finish(builder);
    review->out_of_memory |= builder->status != TX_OK;
    return text;
}

static tx_str baseline_line_of(tx_review *review, const tx_pack_finding *found)
{
    const tx_finding *finding = found->finding;
    const tx_attribute *attribute = found->attribute;
    tx_builder line = start_scratch_text(review);
    tx_add_char(&line, '[');
    add_json_string(&line, tx_str_of(finding->code));
    tx_add_char(&line, ',');
    add_owner(&line, found->part);
    tx_add_char(&line, ',');
    add_json_string(&line, tx_str_of(attribute ? attribute->name : found->part->element));
    if (attribute) {
        tx_add_char(&line, ',');
        add_json_string(&line,
                        (tx_str){attribute->value + finding->start, finding->end - finding->start});
    }
    tx_add_char(&line, ']');
    return finish_text(review, &line);
}

/* The second string of a line, with its quotes. A code holds no comma. */
static tx_str owner_in(tx_str line)
{
    tx_str rest = line;
    tx_take_until(&rest, ',');
    size_t end = 1;
    while (end < rest.length && rest.data[end] != '"')
        end += rest.data[end] == '\\' ? 2 : 1;
    return tx_str_slice(rest, 0, end < rest.length ? end + 1 : rest.length);
}

static void add_to_next_baseline(tx_review *review, tx_str line)
{
    tx_add(&review->next_baseline, line);
    tx_add_char(&review->next_baseline, '\n');
}

static bool read_baseline_lines(tx_review *review, tx_decoder *decoder, tx_error *error)
{
    tx_str line;
    tx_line_status status = tx_take_line(decoder, &line);
    bool is_one =
        status == TX_LINE_TAKEN && tx_str_equal(tx_trim(line), TX_STR(TX_BASELINE_HEADING));
    while (is_one && (status = tx_take_line(decoder, &line)) == TX_LINE_TAKEN) {
        if (tx_trim(line).length == 0)
            continue;
        baseline_entry *entry = tx_map_put(&review->baseline, tx_trim(line));
        if (!entry)
            return tx_fail_memory(error);
        entry->count++;
    }
    return (is_one && status == TX_LINE_NONE) ||
           tx_fail(error, TX_ERROR_SYNTAX, "it is not a baseline");
}

tx_status tx_review_read_baseline(tx_review *review, const char *bytes, size_t length, bool hides,
                                  tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    tx_str given = tx_str_given(bytes, length);
    tx_decoder decoder = tx_decoder_of(&review->engine->allocator);
    tx_map_free(&review->baseline);
    review->hides_known = hides;
    bool ok = tx_decode(&decoder, given.data, given.length, error) &&
              tx_decode(&decoder, NULL, 0, error) && read_baseline_lines(review, &decoder, error);
    tx_decoder_free(&decoder);
    if (!ok)
        tx_map_free(&review->baseline);
    return ok ? TX_OK : error->code;
}

/* An entry that matched no finding has been mended if its owner is in the packs. Otherwise it may
 * belong to a pack that was not checked this time, and stays. */
static void keep_entries_of_other_packs(tx_review *review)
{
    for (baseline_entry *entry = NULL; (entry = tx_map_next(&review->baseline, entry));) {
        tx_str line = tx_map_key(&review->baseline, entry);
        for (; entry->unmatched > 0 && !tx_map_get(&review->owners, owner_in(line));
             entry->unmatched--)
            add_to_next_baseline(review, line);
    }
}

/* ---- Grouping ---- */

static const char *keep_text(tx_review *review, const char *text)
{
    const char *copy = tx_arena_string(&review->results, tx_str_of(text));
    review->out_of_memory |= !copy;
    return copy;
}

static void start_group(tx_review *review, finding_group *group, const tx_pack_finding *found)
{
    group->finding = *found->finding;
    group->finding.code = keep_text(review, found->finding->code);
    group->finding.text = keep_text(review, found->finding->text);
    group->finding.detail = keep_text(review, found->finding->detail);
    group->first = *found;
    group->first.finding = &group->finding;
    group->first.folder = keep_text(review, found->folder);
    group->first.cause = keep_text(review, found->cause);
}

static void extend_group(tx_review *review, finding_group *group, size_t line)
{
    size_t count = group->first.other_line_count;
    group->first.others++;
    review->summary.repeats++;
    if (count == 0 || group->lines[count - 1] != line)
        review->out_of_memory |= !TX_PUSH(&review->results, group->lines,
                                          group->first.other_line_count, group->capacity, line);
    group->first.other_lines = group->lines;
}

static void add_to_group(tx_review *review, const tx_pack_finding *found)
{
    tx_builder key = start_scratch_text(review);
    tx_add(&key, TX_KEY(found->pack));
    tx_add(&key, tx_str_of(found->cause));
    finding_group *group = tx_map_put(&review->groups, finish_text(review, &key));
    if (!group)
        review->out_of_memory = true;
    else if (group->first.finding)
        extend_group(review, group, found->line);
    else
        start_group(review, group, found);
}

/* ---- A run ---- */

static void show(tx_review *review, const tx_pack_finding *found)
{
    tx_review_summary *summary = &review->summary;
    summary->errors += found->finding->kind == TX_FINDING_ERROR;
    summary->warnings += found->finding->kind == TX_FINDING_WARNING;
    summary->notes += found->finding->kind == TX_FINDING_NOTE;
    review->report(review->user, found);
}

/* A finding that is not chosen goes into the next baseline only if the present one has it. So it is
 * neither lost nor accepted unseen. */
static void on_finding(void *user, const tx_pack_finding *found)
{
    tx_review *review = user;
    bool is_chosen = is_chosen_code(review, found->finding) &&
                     is_chosen_folder(review, tx_str_of(found->folder));
    tx_str line = baseline_line_of(review, found);
    baseline_entry *entry = tx_map_get(&review->baseline, line);
    bool is_known = entry && entry->unmatched > 0;
    if (is_known)
        entry->unmatched--;
    if (is_known || is_chosen)
        add_to_next_baseline(review, line);
    if (!is_chosen)
        return;
    if (is_known && review->hides_known)
        review->summary.known++;
    else if (review->is_grouped)
        add_to_group(review, found);
    else
        show(review, found);
}

/* Notes a folder or a trigger as an owner, and returns whether it is in a chosen folder. */
static bool enter_owner(tx_review *review, const tx_part *part)
{
    if (tx_map_count(&review->baseline) > 0) {
        tx_builder owner = start_scratch_text(review);
        add_owner(&owner, part);
        review->out_of_memory |= !tx_map_put(&review->owners, finish_text(review, &owner));
    }
    char path[TX_LONGEST_FOLDER_PATH];
    const tx_folder *folder = (const tx_folder *)tx_part_around(part, TX_PART_FOLDER);
    return is_chosen_folder(review, (tx_str){path, tx_folder_path(folder, path, sizeof path)});
}

static void count_contents(tx_review *review, const tx_pack *pack)
{
    bool is_chosen = false;
    for (const tx_part *part = pack->root; part;
         part = tx_next_part(part, tx_can_take_effect(part))) {
        if (part->kind <= TX_PART_TRIGGER)
            is_chosen = enter_owner(review, part);
        if (!is_chosen || !tx_can_take_effect(part))
            continue;
        review->summary.triggers += part->kind == TX_PART_TRIGGER;
        const tx_attribute *attribute;
        for (size_t i = 0; (attribute = tx_part_attribute(part, i)); i++)
            review->summary.expressions +=
                (tx_is_expanded(attribute->use) || attribute->use == TX_USE_REGEX) &&
                tx_trim(tx_str_of(attribute->value)).length > 0;
    }
}

static void start_run(tx_review *review)
{
    tx_arena_reset(&review->results);
    review->out_of_memory = false;
    review->summary = (tx_review_summary){.baseline = ""};
    review->next_baseline = tx_builder_in(&review->results, SIZE_MAX / 4);
    add_to_next_baseline(review, TX_STR(TX_BASELINE_HEADING));
    for (baseline_entry *entry = NULL; (entry = tx_map_next(&review->baseline, entry));)
        entry->unmatched = entry->count;
}

const tx_review_summary *tx_review_run(tx_review *review, tx_pack *const *packs, size_t count,
                                       bool grouped, tx_pack_finding_fn *report, void *user,
                                       tx_error *error)
{
    review->is_grouped = grouped;
    review->report = report;
    review->user = user;
    start_run(review);
    for (size_t i = 0; i < count; i++)
        if (packs[i])
            count_contents(review, packs[i]);
    if (tx_check(review->engine, packs, count, on_finding, review, NULL) != TX_OK)
        review->out_of_memory = true;
    keep_entries_of_other_packs(review);
    review->summary.baseline = finish_text(review, &review->next_baseline).data;
    for (finding_group *group = NULL;
         !review->out_of_memory && (group = tx_map_next(&review->groups, group));)
        show(review, &group->first);
    tx_map_free(&review->groups);
    tx_map_free(&review->owners);
    if (review->out_of_memory)
        tx_fail_memory(error);
    return review->out_of_memory ? NULL : &review->summary;
}
