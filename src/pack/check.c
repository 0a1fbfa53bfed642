/* tx_check(): walks the packs, and looks at each attribute in the way that it is used. */
#include <stdio.h>

#include "base/utf8.h"
#include "formula/engine.h"
#include "pack/checker.h"
#include "syntax/arguments.h"

enum { LONGEST_SUBJECT = 1000 };

/* ---- Reporting ---- */

void tx_report_in_pack(tx_checker *c, tx_finding_kind kind, const char *code, tx_str subject,
                       const tx_error *message)
{
    if (c->survey.out_of_memory)
        return;
    char folder[TX_LONGEST_FOLDER_PATH], cause[LONGEST_SUBJECT + 32];
    tx_folder_path((const tx_folder *)tx_part_around(c->part, TX_PART_FOLDER), folder,
                   sizeof folder);
    int shown = (int)tx_utf8_cut(subject, LONGEST_SUBJECT).length;
    snprintf(cause, sizeof cause, "%s %.*s", code, shown, subject.data);
    tx_finding finding = {kind,
                          code,
                          message->message,
                          c->conversion ? c->conversion : message->hint,
                          message->start,
                          message->end};
    c->report(c->user, &(tx_pack_finding){
                           .finding = &finding,
                           .pack = c->pack,
                           .part = c->part,
                           .attribute = c->field ? &c->field->attribute : NULL,
                           .line = c->field ? c->field->attribute.line : c->part->line,
                           .folder = folder,
                           .trigger = c->trigger ? c->trigger->element.part.name : "",
                           .cause = cause,
                       });
}

void tx_report_about(tx_checker *c, const char *code, tx_str subject, tx_error *message,
                     tx_span span)
{
    tx_at(message, span);
    if (message->code == TX_OK)
        tx_report_in_pack(c, TX_FINDING_WARNING, code, subject, message);
    else
        tx_report_in_pack(c, TX_FINDING_ERROR, tx_status_name(message->code), subject, message);
}

void tx_report_at(tx_checker *c, const char *code, tx_error *message, tx_span span)
{
    tx_report_about(c, code, tx_str_of(message->message), message, span);
}

tx_span tx_span_in_value(const tx_checker *c, size_t start, size_t end)
{
    tx_span span = tx_span_before_pasting(&c->source, (tx_span){(uint32_t)start, (uint32_t)end});
    return (tx_span){c->offset + span.start, c->offset + span.end};
}

/* ---- Regexes and settings ---- */

/* Returns NULL, with a finding, for a pattern that does not compile. */
static tx_regex *compile_pattern(tx_checker *c, tx_str pattern)
{
    tx_error error;
    tx_regex *regex = tx_regex_new(c->survey.engine, pattern.data, pattern.length, &error);
    if (regex)
        return regex;
    c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
    /* Restoring control characters makes the pattern shorter than what the file has. */
    bool is_shortened = c->source.count == 0 && pattern.length != tx_whole_value(c).end;
    tx_at(&error, is_shortened ? tx_whole_value(c) : tx_span_in_value(c, error.start, error.end));
    tx_report_in_pack(c, error.code == TX_ERROR_REGEX ? TX_FINDING_ERROR : TX_FINDING_NOTE,
                      tx_status_name(error.code), pattern, &error);
    return NULL;
}

/* A regex may wait for the game, or for a pack that was not given. So one that no message fits is
 * suspect only beside a message that is spelled almost alike and that nothing waits for. */
static void check_awaited_message(tx_checker *c)
{
    tx_str word = tx_awaited_word(c->trigger->pattern);
    tx_error message;
    tx_set_error(&message, TX_OK, "no action sends a message that starts with '%.*s'",
                 TX_QUOTE(word));
    if (!c->lacks_a_pack && tx_hint_message(&c->survey, word, &message))
        tx_report_at(c, "unsent-message", &message, tx_span_of(word, c->trigger->pattern));
}

static void check_trigger_regex(tx_checker *c)
{
    const tx_trigger *trigger = c->trigger;
    c->regex = compile_pattern(c, trigger->pattern);
    check_awaited_message(c);
    if (trigger->source != TX_SOURCE_LOG && trigger->source != TX_SOURCE_NETWORK)
        return;
    tx_error why;
    const char *code = tx_check_regex(trigger->pattern.data, trigger->pattern.length,
                                      trigger->source == TX_SOURCE_NETWORK, &why);
    if (code)
        tx_report_at(c, code, &why, tx_whole_value(c));
}

/* The keys are split before anything is expanded, so a comma in a placeholder splits too. */
static void check_sort_keys(tx_checker *c, tx_str value)
{
    tx_splitter keys = tx_split(value, TX_STR(","));
    for (tx_field written; tx_next_field(&keys, &written);) {
        tx_sort_key key;
        tx_error message;
        if (!tx_read_sort_key(written.text, &key, &message)) {
            tx_report_at(c, NULL, &message, tx_span_of(written.text, value));
            return;
        }
        /* Splitting turns escapes such as __LP__ into syntax that the lint would not see. */
        if (!tx_may_hold_escapes(key.source))
            tx_check_expression(c, key.mode, key.source);
    }
}

static void check_value(tx_checker *c, tx_str value)
{
    tx_use use = c->field->attribute.use;
    if (c->field->role == TX_ROLE_REGEX)
        check_trigger_regex(c);
    else if (use == TX_USE_REGEX)
        tx_regex_free(compile_pattern(c, value));
    else if (use == TX_USE_SORT_KEYS)
        check_sort_keys(c, value);
    else if (tx_is_expanded(use))
        tx_check_expression(c, use == TX_USE_FORMULA ? TX_FORMULA : TX_TEMPLATE, value);

    if (!tx_is_expanded(use) || tx_has_placeholder(c->source.text))
        return;
    if (use == TX_USE_REGEX_TEMPLATE)
        tx_regex_free(compile_pattern(c, c->source.text));
    if (use == TX_USE_TEMPLATE && c->field->role == TX_ROLE_LEFT &&
        tx_str_starts(tx_str_of(c->part->name), TX_STR("List")))
        tx_check_variable(c, TX_LISTS, c->source.text, tx_whole_value(c));
}

static void report_unknown_value(tx_checker *c, tx_str value)
{
    const char *name = c->field->attribute.name;
    tx_suggestion nearest = tx_suggestion_for(value);
    tx_consider_actions(&nearest, name);
    bool is_operation = c->part->kind == TX_PART_ACTION &&
                        ((const tx_action *)c->part)->op == TX_DO_UNKNOWN &&
                        (strcmp(name, "ActionType") == 0 || strstr(name, "Op") ||
                         strcmp(name, "KeypressType") == 0);
    tx_error message;
    if (is_operation)
        tx_set_error(&message, TX_OK, "unknown %s '%.*s', so the action was not checked", name,
                     TX_QUOTE(value));
    else
        tx_set_error(&message, TX_OK, "unknown %s '%.*s'", name, TX_QUOTE(value));
    tx_suggest(&message, &nearest);
    tx_report_at(c, is_operation ? "unknown-action" : "unknown-setting", &message,
                 tx_whole_value(c));
}

/* Triggernometry skips an attribute that it does not know. Its versions have many that mean nothing
 * to trigex, so only a name that is nearly one with a meaning is suspect. */
static void check_name(tx_checker *c, const char *name)
{
    enum { MOST_SLIPS = 2, MOST_NAMES = 1000 };
    tx_map *meant_names = &c->meant_names[c->part->kind];
    tx_suggestion *nearest = tx_map_get(meant_names, tx_str_of(name));
    if (!nearest) {
        if (tx_map_count(meant_names) == MOST_NAMES)
            return;
        if (!(nearest = tx_map_put(meant_names, tx_str_of(name)))) {
            c->survey.out_of_memory = true;
            return;
        }
        *nearest = tx_suggestion_for(tx_str_of(name));
        nearest->distance = tx_smaller(nearest->distance, MOST_SLIPS + 1);
        tx_consider_attributes(nearest, c->part->kind);
    }
    if (nearest->best.length == 0 || tx_str_equal(nearest->best, nearest->typed))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "unknown attribute '%.*s', which has no effect",
                 TX_QUOTE(nearest->typed));
    tx_suggest(&message, nearest);
    tx_report_at(c, "unknown-attribute", &message, tx_whole_value(c));
}

static void check_field(tx_checker *c, const tx_pack_field *field)
{
    tx_arena_reset(&c->survey.scratch);
    c->field = field;
    c->source = (tx_prepared){.text = tx_field_text(field)};
    c->offset = 0;
    if (field && field->is_unknown)
        report_unknown_value(c, tx_field_text(field));
    else if (field && field->attribute.use == TX_USE_NONE)
        check_name(c, field->attribute.name);
    else if (!tx_field_is_blank(field))
        check_value(c, tx_field_text(field));
}

/* ---- Actions ---- */

/* An action's own pack is searched first. */
static const void *find_target(const tx_checker *c, tx_str id, bool is_folder)
{
    const void *found = NULL;
    for (size_t i = 0; i <= c->survey.pack_count && !found; i++) {
        const tx_pack *pack = c->survey.packs[i == 0 ? c->pack : i - 1];
        if (pack)
            found = is_folder ? (const void *)tx_find_folder(pack, id) : tx_find_trigger(pack, id);
    }
    return found;
}

/* A fired trigger has the captures of its own regex, matched against TriggerText. If the action
 * skips that regex, it has none at all. */
static void check_firing(tx_checker *c, const tx_action *action, const tx_trigger *fired)
{
    if (!(action->force & TX_FORCE_REGEX))
        return;
    uintptr_t address = (uintptr_t)fired;
    const tx_captures_read *read = tx_map_get(&c->survey.captures_read, TX_KEY(address));
    if (!read)
        return;
    tx_str capture = action->force & TX_FORCE_CONDITIONS ? read->in_actions : read->anywhere;
    if (capture.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "this skips the regex of a trigger that needs it");
    tx_set_hint(&message, "it reads ${%.*s}, and gets no captures from the trigger that fires it",
                TX_QUOTE(capture));
    c->field = tx_field_named(&action->element, "TriggerForce");
    tx_report_about(c, "skipped-regex", tx_str_of(fired->element.part.id), &message,
                    tx_whole_value(c));
}

static void check_target(tx_checker *c, const tx_action *action)
{
    if (action->op < TX_DO_FIRE_TRIGGER || action->op > TX_DO_CANCEL_FOLDER ||
        action->op == TX_DO_CANCEL_ALL)
        return;
    bool is_folder = action->op >= TX_DO_ENABLE_FOLDER;
    c->field = tx_field_for(&action->element, TX_ROLE_TARGET);
    tx_str id = tx_field_text(c->field);
    const void *target = find_target(c, id, is_folder);
    bool is_unchosen = id.data[strspn(id.data, "0- ")] == '\0';
    if (target && action->op == TX_DO_FIRE_TRIGGER)
        check_firing(c, action, target);
    if (target || (c->lacks_a_pack && !is_unchosen))
        return;
    tx_error message;
    if (is_unchosen)
        tx_set_error(&message, TX_OK, "this action has no trigger or folder chosen to act on");
    else if (is_folder)
        tx_set_error(&message, TX_OK, "no folder in the given files has this ID");
    else
        tx_set_error(&message, TX_OK, "no trigger in the given files has this ID");
    if (!is_unchosen)
        tx_set_hint(
            &message,
            "if it is in another pack, check the two together; otherwise choose it again in the action");
    tx_report_about(c, "missing-target", id, &message, tx_whole_value(c));
}

static void check_speech(tx_checker *c, const tx_action *action)
{
    c->field = tx_field_for(&action->element, TX_ROLE_VALUE);
    if (action->op != TX_DO_SPEAK || !tx_field_is_blank(c->field))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "this action has no text to speak");
    tx_set_hint(&message, "the text belongs in UseTTSTextExpression");
    tx_report_at(c, "empty-speech", &message, tx_whole_value(c));
}

/* ---- The walk ---- */

static void report_unknown_part(tx_checker *c, const tx_part *part)
{
    tx_error message;
    c->field = NULL;
    if (!tx_is_typed_action(part)) {
        tx_set_error(&message, TX_OK, "the element <%.*s> is unknown here, and was not checked",
                     TX_QUOTE(tx_str_of(part->element)));
        tx_report_at(c, "unknown-element", &message, tx_whole_value(c));
    } else if (!c->has_met_typed_action) {
        c->has_met_typed_action = true;
        tx_set_error(
            &message, TX_OK,
            "actions such as <%.*s> are in a newer form that is unknown to trigex, and were not checked",
            TX_QUOTE(tx_str_of(part->element)));
        tx_set_hint(&message,
                    "export the pack from a released Triggernometry, which writes <Action>");
        tx_report_at(c, "unknown-action", &message, tx_whole_value(c));
    }
}

static void leave_trigger(tx_checker *c)
{
    tx_regex_free(c->regex);
    c->regex = NULL;
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        tx_map_free(&c->seen[store]);
}

static void check_part(tx_checker *c, const tx_part *part)
{
    const tx_element *element = (const tx_element *)part;
    if (part->kind == TX_PART_UNKNOWN) {
        report_unknown_part(c, part);
        return;
    }
    if (part->kind == TX_PART_TRIGGER) {
        leave_trigger(c);
        /* The other attributes may read its captures, wherever it stands among them. */
        check_field(c, tx_field_for(element, TX_ROLE_REGEX));
    }
    for (size_t i = 0; i < element->field_count; i++)
        if (element->fields[i].role != TX_ROLE_REGEX)
            check_field(c, &element->fields[i]);
    if (part->kind == TX_PART_ACTION) {
        check_target(c, (const tx_action *)part);
        check_speech(c, (const tx_action *)part);
        tx_check_drawing(c, (const tx_action *)part);
    }
}

static void report_code_page(tx_checker *c, const tx_pack *pack)
{
    tx_error message;
    tx_set_error(&message, TX_OK,
                 "the file looks like UTF-8, but was read as its XML declaration says");
    tx_set_hint(&message, "if its text is garbled, make the declaration encoding=\"utf-8\"");
    c->part = pack->root;
    c->trigger = NULL;
    c->field = NULL;
    tx_report_at(c, "code-page", &message, tx_whole_value(c));
}

/* A repository that is not among the packs might set any variable. */
static void check_repositories(tx_checker *c, const tx_pack *pack)
{
    for (size_t i = 0; pack && pack->root && i < pack->configuration.subscription_count; i++) {
        const tx_subscription *subscription = &pack->configuration.subscriptions[i];
        size_t at = 0;
        while (at < c->survey.pack_count && !tx_is_pack_of(c->survey.packs[at], subscription))
            at++;
        if (at < c->survey.pack_count)
            continue;
        tx_error message = tx_missing_repository(subscription);
        c->lacks_a_pack = true;
        c->part = pack->root;
        c->field = subscription->address;
        tx_report_in_pack(c, TX_FINDING_NOTE, "missing-repository",
                          tx_str_of(subscription->repository.file), &message);
    }
}

static void check_pack(tx_checker *c, const tx_pack *pack)
{
    c->has_met_typed_action = false;
    if (pack->doubts_code_page && pack->root)
        report_code_page(c, pack);
    for (const tx_part *part = pack->root; part && !c->survey.out_of_memory;
         part = tx_next_part(part, tx_can_take_effect(part))) {
        c->part = part;
        c->trigger = (const tx_trigger *)tx_part_around(part, TX_PART_TRIGGER);
        tx_check_import(c);
        if (tx_can_take_effect(part))
            check_part(c, part);
    }
}

tx_status tx_check(const tx_engine *engine, tx_pack *const *packs, size_t count,
                   tx_pack_finding_fn *report, void *user, tx_error *error)
{
    tx_checker c = {.report = report, .user = user};
    for (size_t i = 0; i < count; i++)
        c.lacks_a_pack |= !packs[i];
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        c.seen[store] = tx_map_of(&engine->allocator, 0);
    const tx_allocator lasting = tx_arena_allocator(&c.survey.lasting);
    for (size_t kind = 0; kind < TX_COUNT(c.meant_names); kind++)
        c.meant_names[kind] = tx_map_of(&lasting, sizeof(tx_suggestion));
    tx_survey_packs(&c.survey, engine, packs, count);
    for (; c.pack < count; c.pack++)
        check_repositories(&c, packs[c.pack]);
    for (c.pack = 0; c.pack < count; c.pack++)
        if (packs[c.pack])
            check_pack(&c, packs[c.pack]);
    leave_trigger(&c);
    tx_survey_free(&c.survey);
    return c.survey.out_of_memory ? tx_memory_status(error) : TX_OK;
}
