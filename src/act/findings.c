/* Keeps findings until every file has been read. */
#include <stdlib.h>

#include "act/checker.h"

/* An attribute may be a script of many kilobytes with a finding on every line. */
enum { EXCERPT_MARGIN = 200, LONGEST_NAME = 200, LONGEST_PATH = 1000 };

struct act_record {
    act_finding finding;
    act_proviso proviso;
    tx_store store;
    const char *subject;
    char texts[]; /* what the pointers above point to */
};

static void write_folder_path(const act_checker *checker, act_buffer *path)
{
    for (size_t i = 0; i < json_array_size(checker->folders) && path->length < LONGEST_PATH; i++) {
        const char *name = json_string_value(json_array_get(checker->folders, i));
        act_append(path, act_text_of(i > 0 ? " / " : ""));
        act_append(path, act_head(act_text_of(name), LONGEST_NAME));
    }
}

static act_span excerpt_around(act_text value, act_span span)
{
    size_t start = span.start > EXCERPT_MARGIN ? span.start - EXCERPT_MARGIN : 0;
    return (act_span){act_character_start(value, start),
                      act_character_start(value, span.start + 2 * (size_t)EXCERPT_MARGIN)};
}

static act_text text_or_empty(const char *string)
{
    return act_text_of(string ? string : "");
}

static struct act_record *new_record(const act_checker *checker, const act_remark *remark,
                                     act_text folder)
{
    act_span excerpt = excerpt_around(checker->value, remark->span);
    struct act_record head = {
        .finding = {.severity = remark->severity,
                    .file = checker->file,
                    .line = checker->attribute_line,
                    .start = remark->span.start,
                    .end = remark->span.end,
                    .excerpt_offset = excerpt.start},
        .proviso = remark->proviso,
        .store = remark->store,
    };
    const struct {
        const char **field;
        act_text text;
    } copies[] = {
        {&head.finding.code, act_text_of(remark->code)},
        {&head.finding.message, act_text_of(remark->message)},
        {&head.finding.hint, text_or_empty(remark->hint)},
        {&head.finding.folder, folder},
        {&head.finding.trigger, act_head(act_buffer_text(&checker->trigger.name), LONGEST_PATH)},
        {&head.finding.attribute, text_or_empty(checker->attribute)},
        {&head.finding.excerpt, act_slice(checker->value, excerpt.start, excerpt.end)},
        {&head.subject, text_or_empty(remark->subject)},
    };
    size_t count = sizeof copies / sizeof *copies, size = sizeof head;
    for (size_t i = 0; i < count; i++)
        size += copies[i].text.length + 1;
    struct act_record *record = calloc(1, size);
    if (!record)
        return NULL;
    char *next = record->texts;
    for (size_t i = 0; i < count; i++) {
        *copies[i].field = memcpy(next, copies[i].text.bytes, copies[i].text.length);
        next += copies[i].text.length + 1;
    }
    memcpy(record, &head, offsetof(struct act_record, texts));
    return record;
}

void act_add_finding(act_checker *checker, act_remark remark)
{
    if (checker->attribute_line == 0 && checker->element)
        checker->attribute_line = act_attribute_line(checker->element, checker->attribute);
    act_buffer folder = {0};
    write_folder_path(checker, &folder);
    struct act_record **records = act_grow(checker->records, checker->record_count,
                                           &checker->record_capacity, sizeof(struct act_record *));
    struct act_record *record = NULL;
    if (records) {
        checker->records = records;
        record = folder.failed ? NULL : new_record(checker, &remark, act_buffer_text(&folder));
    }
    if (record)
        records[checker->record_count++] = record;
    else
        checker->out_of_memory = true;
    act_buffer_free(&folder);
}

void act_free_findings(act_checker *checker)
{
    for (size_t i = 0; i < checker->record_count; i++)
        free(checker->records[i]);
    free(checker->records);
}

/* Whether a finding with a proviso stands. If so, writes its hint. */
static bool stands(act_checker *checker, const struct act_record *record, char *hint, size_t size)
{
    if (record->proviso == ACT_UNLESS_SET) {
        if (checker->incomplete ||
            act_variables_may_have(checker->variables, record->store, record->subject))
            return false;
        act_variables_hint(checker->variables, record->store, record->subject, hint, size);
        return true;
    }
    bool actions_only = record->proviso == ACT_IF_ACTIONS_CAPTURE;
    const json_t *captures = actions_only ? checker->action_captures : checker->trigger_captures;
    const json_t *capture = json_object_get(captures, record->subject);
    if (capture)
        snprintf(hint, size,
                 "it reads ${%.*s}, and gets no captures from the trigger that fires it",
                 ACT_QUOTE(act_text_of(json_string_value(capture))));
    return capture != NULL;
}

act_check_totals act_check_report(act_checker *checker, act_finding_fn *visit, void *user)
{
    for (size_t i = 0; i < checker->record_count; i++) {
        const struct act_record *record = checker->records[i];
        act_finding finding = record->finding;
        char hint[ACT_MESSAGE_SIZE];
        if (record->proviso != ACT_CERTAIN) {
            if (!stands(checker, record, hint, sizeof hint))
                continue;
            finding.hint = hint;
            /* A persistent variable may well be set elsewhere, unless the packs have one like it.
             */
            if (record->store >= TX_PERSISTENT_SCALARS && !hint[0])
                finding.code = "unset-persistent";
        }
        visit(user, &finding);
    }
    return checker->totals;
}
