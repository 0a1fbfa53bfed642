/* Telling the host: effects, the trace, and why a trigger stayed silent. */
#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"
#include "regex/pattern.h"
#include "simulation/simulator.h"
#include "state/stores.h"

enum { MESSAGE_SIZE = 1024, LONGEST_CHANGE = 400, LONGEST_NEAR_PATTERN = 4096 };

static tx_report completed(const tx_simulator *sim, tx_report report)
{
    const tx_pull *pull = tx_world_pull(sim->world);
    report.time = sim->now;
    if (report.verb && !report.words)
        report.words = report.text;
    if (pull && (pull->outcome == TX_PULL_RUNNING || report.type == TX_REPORT_PULL)) {
        double since = sim->origin + sim->now - pull->start;
        report.pull = pull->number;
        report.pull_time = since > 0 ? since : 0;
    }
    if (sim->trigger) {
        report.trigger = &sim->trigger->model->element.part;
        report.pack = sim->trigger->pack->number;
        report.part = report.part ? report.part : report.trigger;
    }
    if (sim->firing) {
        tx_item event;
        tx_get(sim->firing->context, TX_SPECIALS, "_event", 1, 1, &event);
        report.event = event.text;
        report.firing = sim->firing->serial;
        report.log_line = sim->firing->log_line;
        report.context = sim->firing->context;
    }
    return report;
}

void tx_sim_report(tx_simulator *sim, tx_report report)
{
    report = completed(sim, report);
    if (sim->report)
        sim->report(sim->user, &report);
}

const char *tx_verb_of(const char *kind, const char *text)
{
    static const struct {
        const char *kind, *verb;
    } call_outs[] = {{"tts", N_("says")},         {"text-aura", N_("shows")},
                     {"image-aura", N_("image")}, {"sound", N_("plays")},
                     {"beep", N_("beeps")},       {"message-box", N_("box")}};
    for (size_t i = 0; text && text[0] && i < TX_COUNT(call_outs); i++)
        if (strcmp(call_outs[i].kind, kind) == 0)
            return call_outs[i].verb;
    return NULL;
}

void tx_sim_count_firing(tx_simulator *sim)
{
    sim->trigger->run.fire_count++;
    if (sim->count_firing) {
        tx_report report = completed(sim, (tx_report){.type = TX_REPORT_MATCH});
        sim->count_firing(sim->user, &report);
    }
}

static bool has_field(const tx_part *part, const tx_pack_field *field)
{
    const tx_element *element = (const tx_element *)part;
    for (size_t i = 0; part->kind != TX_PART_UNKNOWN && i < element->field_count; i++)
        if (&element->fields[i] == field)
            return true;
    return false;
}

/* This part or the one within it that has the attribute; NULL if none has. */
static const tx_part *owner_of(const tx_pack_field *field, const tx_part *part)
{
    const tx_part *owner = has_field(part, field) ? part : NULL;
    for (part = part->first_child; part && !owner; part = part->next)
        owner = owner_of(field, part);
    return owner;
}

/* An action's delay is evaluated on behalf of its trigger or of the action before it, so the part
 * that was running need not be the one at fault. */
void tx_sim_report_error(tx_simulator *sim, const tx_part *part)
{
    tx_error error = sim->error;
    const tx_pack_field *field = sim->field_at_fault;
    sim->field_at_fault = NULL;
    if (field && sim->trigger && !has_field(part, field)) {
        const tx_part *owner = owner_of(field, &sim->trigger->model->element.part);
        part = owner ? owner : part;
    }
    tx_sim_report(sim, (tx_report){.kind = "error",
                                   .part = part,
                                   .attribute = field ? &field->attribute : NULL,
                                   .error = &error});
}

/* ---- The trace ---- */

void tx_sim_trace_match(tx_simulator *sim)
{
    if (!sim->traces)
        return;
    const tx_pack_field *field = sim->trigger->regex;
    const tx_regex *regex = field ? sim->trigger->pack->fields[field->index].regex : NULL;
    tx_sim_report(sim, (tx_report){.type = TX_REPORT_MATCH});
    tx_item item;
    for (size_t group = 1; group < tx_regex_group_count(regex); group++) {
        const char *name = tx_regex_group_name(regex, group);
        if (tx_get(sim->firing->context, TX_CAPTURES, name, 1, 1, &item))
            tx_sim_report(sim,
                          (tx_report){.type = TX_REPORT_CAPTURE, .name = name, .text = item.text});
    }
}

/* A collection is written as a temporary one is: a, b or a=1, b=2 or a, b | c, d. */
static void describe_variable(const tx_state *state, tx_store store, const char *name,
                              tx_builder *out)
{
    size_t width, height;
    tx_size(state, store, name, &width, &height);
    for (size_t i = 0; i < width * height && out->length <= LONGEST_CHANGE; i++) {
        tx_item item;
        tx_get(state, store, name, i % width + 1, i / width + 1, &item);
        if (i > 0)
            tx_add(out, tx_stores[store].kind == TX_TABLE && i % width == 0 ? TX_STR(" | ")
                                                                            : TX_STR(", "));
        if (item.key) {
            tx_add(out, tx_str_of(item.key));
            tx_add_char(out, '=');
        }
        tx_add(out, (tx_str){item.text, item.length});
    }
    if (out->length > LONGEST_CHANGE) {
        out->length = tx_utf8_floor((tx_str){out->data, out->length}, LONGEST_CHANGE);
        tx_add(out, TX_STR("…"));
    }
}

void tx_sim_trace_change(tx_simulator *sim, tx_store store, const char *name)
{
    if (!sim->traces)
        return;
    tx_builder out = tx_sim_start_text(sim);
    tx_add(&out, tx_str_of(tx_stores[store].prefix));
    tx_add(&out, tx_str_of(name));
    const char *full_name = tx_builder_finish(&out).data;
    out = tx_sim_start_text(sim);
    describe_variable(sim->state, store, name, &out);
    bool exists = tx_size(sim->state, store, name, NULL, NULL);
    tx_sim_report(sim, (tx_report){.type = TX_REPORT_CHANGE,
                                   .name = full_name,
                                   .text = exists ? tx_builder_finish(&out).data : NULL,
                                   .part = &tx_action_of(sim->running)->element.part});
}

/* ---- Refusals ---- */

static const char *const refusal_names[] = {"disabled",  "filter",           "refire",
                                            "condition", "action-condition", "no-match"};

typedef struct kept_refusal {
    tx_report report; /* without its texts; all zero until there is one */
    char text[MESSAGE_SIZE], event[MESSAGE_SIZE];
} kept_refusal;

/* The nearest line is the one that matches the longest start of the regex. */
struct tx_watch {
    kept_refusal refusals[TX_COUNT(refusal_names)];
    bool has_matched;
    size_t reached; /* bytes of the pattern that some line has matched */
    size_t next;    /* and of the next longer start, which `longer` is; 0 before the first */
    tx_regex *longer;
};

bool tx_sim_refuse(tx_simulator *sim, tx_refusal refusal, const tx_part *part,
                   const tx_event *event, const char *format, ...)
{
    if (!tx_sim_explains(sim))
        return false;
    char long_text[MESSAGE_SIZE + TX_UTF8_MAX], text[MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(long_text, sizeof long_text, format, args);
    va_end(args);
    tx_copy_cut(text, sizeof text, tx_str_of(long_text));
    tx_report report = {.type = TX_REPORT_REFUSAL,
                        .kind = refusal_names[refusal],
                        .text = text,
                        .part = part,
                        .event = event ? event->text.data : NULL,
                        .log_line = event ? event->log_line : 0};
    kept_refusal *kept = sim->trigger->watch ? &sim->trigger->watch->refusals[refusal] : NULL;
    if (kept && (!kept->report.kind || refusal == TX_REFUSED_NO_MATCH)) {
        kept->report = completed(sim, report);
        tx_copy_cut(kept->text, sizeof kept->text, tx_str_of(text));
        tx_copy_cut(kept->event, sizeof kept->event, tx_str_given(kept->report.event, TX_STRLEN));
    }
    if (sim->traces && refusal != TX_REFUSED_NO_MATCH)
        tx_sim_report(sim, report);
    return false;
}

/* The first place after `from` where the pattern can be cut between two items; 0 if there is none.
 * Nothing is cut after a bar, as the start would then match everything. */
static size_t next_cut(tx_str pattern, size_t from)
{
    tx_pattern_scanner scanner = {.pattern = pattern};
    for (;;) {
        size_t at = scanner.at;
        bool is_outside = scanner.depth == 0 && scanner.class_depth == 0;
        tx_pattern_token token = tx_next_pattern_token(&scanner);
        if (token.kind == TX_PATTERN_END || (is_outside && token.text.data[0] == '|'))
            return 0;
        if (at > from && is_outside && token.kind != TX_PATTERN_QUANTIFIER)
            return at;
    }
}

/* A start such as ^.{15} fits every line, and so tells nothing. */
static bool has_literal(tx_simulator *sim, tx_str start)
{
    enum { SHORTEST_LITERAL = 3 };
    tx_arena arena;
    tx_arena_init(&arena, &sim->allocator, NULL, 0);
    tx_literals *needed = NULL;
    bool is_found = tx_find_literals(&arena, start, SHORTEST_LITERAL, &needed) && needed;
    tx_arena_free(&arena);
    return is_found;
}

static void lengthen(tx_simulator *sim, tx_watch *watch, tx_str pattern)
{
    tx_regex_free(watch->longer);
    watch->longer = NULL;
    while (!watch->longer && (watch->next = next_cut(pattern, watch->next)) != 0) {
        tx_regex *start = tx_regex_new(sim->engine, pattern.data, watch->next, NULL);
        if (start &&
            (watch->reached > 0 || has_literal(sim, tx_str_slice(pattern, 0, watch->next))))
            watch->longer = start;
        else
            tx_regex_free(start);
    }
}

void tx_sim_watch_event(tx_simulator *sim, const tx_event *event, bool matched)
{
    tx_watch *watch = sim->trigger->watch;
    tx_str pattern = sim->trigger->model->pattern;
    size_t before = watch->reached;
    watch->has_matched |= matched;
    for (bool goes_on = !watch->has_matched; goes_on && watch->longer;) {
        if (tx_regex_match(watch->longer, event->text.data, event->text.length, NULL, &goes_on,
                           NULL) != TX_OK) {
            tx_regex_free(watch->longer);
            watch->longer = NULL;
        } else if (goes_on) {
            watch->reached = watch->next;
            lengthen(sim, watch, pattern);
        }
    }
    if (watch->reached > before)
        tx_sim_refuse(sim, TX_REFUSED_NO_MATCH, NULL, event,
                      "no line matched its regex; the nearest fits '%.*s' but not then '%s'",
                      (int)watch->reached, pattern.data, pattern.data + watch->reached);
}

size_t tx_simulator_fire_count(const tx_simulator *sim, const tx_part *part)
{
    const tx_live_trigger *trigger = tx_live_trigger_of(sim, part);
    return trigger ? trigger->run.fire_count : 0;
}

static void free_watch(tx_simulator *sim, tx_live_trigger *trigger)
{
    if (trigger->watch) {
        tx_regex_free(trigger->watch->longer);
        tx_free(&sim->allocator, trigger->watch, sizeof *trigger->watch);
    }
}

void tx_sim_stop_watching(tx_simulator *sim, const tx_loaded_pack *pack)
{
    for (tx_live_trigger **link = &sim->watched, *trigger; (trigger = *link);) {
        if (pack && trigger->pack != pack) {
            link = &trigger->next_watched;
            continue;
        }
        free_watch(sim, trigger);
        trigger->watch = NULL;
        *link = trigger->next_watched;
    }
}

tx_status tx_simulator_watch(tx_simulator *sim, const tx_part *part)
{
    tx_live_trigger *trigger = tx_live_trigger_of(sim, part);
    if (!trigger || sim->trigger)
        return trigger ? TX_ERROR_BUSY : TX_ERROR_USAGE;
    tx_watch *watch = tx_alloc_zeroed(&sim->allocator, sizeof *watch);
    if (!watch)
        return TX_ERROR_MEMORY;
    if (!trigger->watch) {
        trigger->next_watched = sim->watched;
        sim->watched = trigger;
    }
    free_watch(sim, trigger);
    trigger->watch = watch;
    if (trigger->regex && trigger->model->pattern.length <= LONGEST_NEAR_PATTERN)
        lengthen(sim, watch, trigger->model->pattern);
    return TX_OK;
}

/* NULL if some line has come near. */
static const char *why_nothing_matched(const tx_live_trigger *trigger)
{
    if (trigger->model->source == TX_SOURCE_NONE)
        return N_("it has no source, and no other trigger fired it");
    if (trigger->model->pattern.length == 0)
        return N_("it has no regex, and no other trigger fired it");
    if (!trigger->regex)
        return N_("its regex is invalid");
    return trigger->watch->reached ? NULL : N_("no line matched its regex, or came near");
}

tx_status tx_simulator_why(tx_simulator *sim, const tx_part *part, tx_report_fn *report, void *user)
{
    const tx_live_trigger *trigger = tx_live_trigger_of(sim, part);
    if (!trigger || !trigger->watch || !report)
        return TX_ERROR_USAGE;
    const tx_watch *watch = trigger->watch;
    tx_report plain = {
        .type = TX_REPORT_REFUSAL, .pack = trigger->pack->number, .trigger = part, .part = part};
    for (tx_refusal i = 0; i < TX_COUNT(refusal_names); i++) {
        tx_report refusal = watch->refusals[i].report;
        refusal.text = watch->refusals[i].text;
        refusal.event = watch->refusals[i].event;
        refusal.context = NULL;
        plain.kind = refusal_names[i];
        plain.text = watch->has_matched ? NULL
                     : i == TX_REFUSED_DISABLED && !trigger->run.rank
                         ? N_("it or its folder is disabled")
                     : i == TX_REFUSED_NO_MATCH ? why_nothing_matched(trigger)
                                                : NULL;
        if (plain.text)
            report(user, &plain);
        else if (refusal.kind && !(i == TX_REFUSED_NO_MATCH && watch->has_matched))
            report(user, &refusal);
    }
    return TX_OK;
}
