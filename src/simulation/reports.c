/* Telling the host: effects and the trace. */
#include "base/utf8.h"
#include "simulation/chain.h"
#include "state/stores.h"

enum { LONGEST_CHANGE = 400 };

tx_report tx_completed_report(const tx_simulator *sim, tx_report report)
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

/* An error stays with the trigger that has to be mended. */
static void credit(const tx_simulator *sim, tx_report *report,
                   char folders[2][TX_LONGEST_FOLDER_PATH])
{
    const tx_trigger *trigger = (const tx_trigger *)report->trigger;
    tx_origin origin = {trigger, .pack = report->pack};
    if (sim->firing && !report->error && report->part->kind == TX_PART_ACTION)
        origin = tx_origin_of(sim, (const tx_action *)report->part);
    tx_folder_path(trigger->folder, folders[0], sizeof folders[0]);
    if (origin.trigger != trigger)
        tx_folder_path(origin.trigger->folder, folders[1], sizeof folders[1]);
    report->folder = folders[0];
    report->origin = &origin.trigger->element.part;
    report->origin_pack = origin.pack;
    report->origin_folder = folders[origin.trigger != trigger];
}

void tx_sim_report(tx_simulator *sim, tx_report report)
{
    char folders[2][TX_LONGEST_FOLDER_PATH];
    report = tx_completed_report(sim, report);
    if (report.type == TX_REPORT_EFFECT && report.trigger)
        credit(sim, &report, folders);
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
        tx_report report = tx_completed_report(sim, (tx_report){.type = TX_REPORT_MATCH});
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
    if (sim->trigger && sim->trigger->watch)
        tx_sim_refuse(sim, TX_REFUSED_ERROR, part, NULL, "it failed: %s", error.message);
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
