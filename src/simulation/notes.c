/* What a pack needs that the run cannot give it, so that its silence is not a mystery. */
#include "simulation/simulator.h"

/* The types of the lines that Triggernometry's development source derives from the game's. */
static const char generated_types[] =
    "1001 101B 1022 1023 1105 110F 1110 10031 1003E 1003F 100B8 10197 1019D 101F8";

static bool has_generated_type(tx_str pattern)
{
    tx_str type;
    for (tx_str types = tx_str_of(generated_types);
         pattern.length > 0 && tx_next_name(&types, &type);)
        if (tx_has_line_type(pattern, type))
            return true;
    return false;
}

static void note(tx_simulator *sim, const tx_loaded_pack *pack, const tx_part *part,
                 const char *kind, const char *text)
{
    if (part)
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_NOTE,
                                       .pack = pack->number,
                                       .kind = kind,
                                       .text = text,
                                       .part = part});
}

/* Triggernometry passes over an invalid regex in silence, so it is no error of the run. */
static void note_fields(tx_simulator *sim, const tx_loaded_pack *pack, const tx_element *element)
{
    for (const tx_pack_field *field = element->fields;
         field < element->fields + element->field_count; field++) {
        const tx_error *fault =
            field->attribute.use == TX_USE_REGEX ? pack->fields[field->index].fault : NULL;
        if (!fault && !field->is_unknown)
            continue;
        tx_error unknown;
        tx_set_error(&unknown, TX_OK,
                     "trigex does not know %.*s=\"%.*s\", so the run may differ from the game",
                     TX_QUOTE(tx_str_of(field->attribute.name)), TX_QUOTE(tx_field_text(field)));
        tx_sim_report(
            sim, (tx_report){.type = TX_REPORT_NOTE,
                             .pack = pack->number,
                             .kind = fault ? "regex" : "unknown",
                             .text = fault ? N_("this regex will match nothing") : unknown.message,
                             .trigger = tx_part_around(&element->part, TX_PART_TRIGGER),
                             .part = &element->part,
                             .attribute = &field->attribute,
                             .error = fault});
    }
}

static void review(tx_simulator *sim, const tx_loaded_pack *pack, bool has_aaa_source)
{
    const tx_part *waits_for_aaa = NULL, *waits_for_generated = NULL;
    for (const tx_part *part = pack->model->root; part; part = tx_next_part(part, part->enabled)) {
        if (!part->enabled)
            continue;
        if ((part->kind == TX_PART_UNKNOWN && !tx_is_typed_action(part)) ||
            (part->kind == TX_PART_ACTION && ((const tx_action *)part)->op == TX_DO_UNKNOWN))
            note(sim, pack, part, "unknown",
                 N_("trigex does not know this element or action, and will skip it"));
        else if (part->kind != TX_PART_UNKNOWN)
            note_fields(sim, pack, (const tx_element *)part);
        tx_str pattern =
            part->kind == TX_PART_TRIGGER ? ((const tx_trigger *)part)->pattern : TX_STR("");
        if (!waits_for_aaa && !has_aaa_source && tx_has_line_type(pattern, TX_SUPPORT_LINE))
            waits_for_aaa = part;
        if (!waits_for_generated && has_generated_type(pattern))
            waits_for_generated = part;
    }
    note(sim, pack, waits_for_aaa, "missing-pack",
         N_("this pack waits for AAA: lines, and no loaded pack sends them; load the support pack "
            "that does, usually Utils.xml"));
    note(sim, pack, waits_for_generated, "unsupported",
         N_("this pack waits for lines that only Triggernometry's development version generates, "
            "which are not supported"));
    note(sim, pack, pack->model->typed, "unsupported",
         N_("this pack's actions are in the typed form of Triggernometry's development version, "
            "which is not supported, so they will be skipped"));
}

static void note_repositories(tx_simulator *sim, const tx_loaded_pack *pack)
{
    const tx_configuration *configuration = &pack->model->configuration;
    for (size_t i = 0; i < configuration->subscription_count; i++) {
        const tx_subscription *subscription = &configuration->subscriptions[i];
        const tx_loaded_pack *loaded = sim->packs;
        while (loaded && !tx_is_pack_of(loaded->model, subscription))
            loaded = loaded->next;
        if (loaded)
            continue;
        tx_error missing = tx_missing_repository(subscription);
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_NOTE,
                                       .pack = pack->number,
                                       .kind = "missing-repository",
                                       .text = missing.message,
                                       .attribute = (const tx_attribute *)subscription->address});
    }
}

static void note_permissions(tx_simulator *sim, const tx_loaded_pack *pack)
{
    for (size_t i = 0; i < pack->model->trigger_count; i++) {
        const tx_trigger *trigger = pack->model->triggers[i];
        if (!trigger->lacking_permission)
            continue;
        tx_error why;
        tx_set_error(&why, TX_OK,
                     "'%.*s' never fires, since its repository lacks the permission %s",
                     TX_QUOTE(tx_str_of(trigger->element.part.name)), trigger->lacking_permission);
        note(sim, pack, &trigger->element.part, "not-allowed", why.message);
    }
}

void tx_sim_review_packs(tx_simulator *sim)
{
    bool has_aaa_source = false;
    for (const tx_loaded_pack *pack = sim->packs; pack && !has_aaa_source; pack = pack->next)
        has_aaa_source = tx_sends_support_lines(pack->model);
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        if (pack->reviewed)
            continue;
        review(sim, pack, has_aaa_source);
        note_repositories(sim, pack);
        note_permissions(sim, pack);
        pack->reviewed = true;
    }
}
