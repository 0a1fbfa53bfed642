/* What a pack needs that the run cannot give it, so that its silence is not a mystery. */
#include "simulation/simulator.h"

/* The types of the lines that Triggernometry's development source derives from the game's. */
static const char generated_types[] =
    "1001 101B 1022 1023 1105 110F 1110 10031 1003E 1003F 100B8 10197 1019D 101F8";

/* Whether the text has a parsed line's type: a space, the digits and a colon. */
static bool has_type(tx_str text, tx_str type)
{
    for (size_t at; (at = tx_str_find(text, type)) != TX_NOWHERE;) {
        bool follows_space = at > 0 && text.data[at - 1] == ' ';
        text = tx_str_from(text, at + type.length);
        if (follows_space && tx_str_starts(text, TX_STR(":")))
            return true;
    }
    return false;
}

static bool has_generated_type(tx_str pattern)
{
    tx_str type;
    for (tx_str types = tx_str_of(generated_types); tx_next_name(&types, &type);)
        if (has_type(pattern, type))
            return true;
    return false;
}

/* Fight packs have triggers that send such lines as a test; those are disabled or have no regex. */
static bool sends_aaa(const tx_live_trigger *trigger)
{
    const tx_actions *actions = &trigger->model->actions;
    for (size_t i = 0; trigger->rank && trigger->regex && i < actions->count; i++) {
        const tx_action *action = actions->items[i];
        tx_str text = tx_field_text(tx_field_for(&action->element, TX_ROLE_VALUE));
        if (action->is_message && has_type(text, TX_STR("AAA")) && tx_str_has(text, '$'))
            return true;
    }
    return false;
}

static bool anyone_sends_aaa(const tx_simulator *sim)
{
    for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        for (size_t i = 0; i < pack->model->trigger_count; i++)
            if (sends_aaa(&pack->triggers[i]))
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
static void note_invalid_regexes(tx_simulator *sim, const tx_loaded_pack *pack,
                                 const tx_element *element)
{
    for (const tx_pack_field *field = element->fields;
         field < element->fields + element->field_count; field++)
        if (field->attribute.use == TX_USE_REGEX && pack->fields[field->index].fault)
            tx_sim_report(sim, (tx_report){.type = TX_REPORT_NOTE,
                                           .pack = pack->number,
                                           .kind = "regex",
                                           .text = N_("this regex will match nothing"),
                                           .part = &element->part,
                                           .attribute = &field->attribute,
                                           .error = pack->fields[field->index].fault});
}

static void review(tx_simulator *sim, const tx_loaded_pack *pack, bool has_aaa_source)
{
    const tx_part *waits_for_aaa = NULL, *waits_for_generated = NULL;
    for (const tx_part *part = pack->model->root; part; part = tx_next_part(part, part->enabled)) {
        if (!part->enabled)
            continue;
        if (part->kind == TX_PART_FOLDER || part->kind == TX_PART_TRIGGER)
            note_invalid_regexes(sim, pack, (const tx_element *)part);
        if ((part->kind == TX_PART_UNKNOWN && !tx_is_typed_action(part)) ||
            (part->kind == TX_PART_ACTION && ((const tx_action *)part)->op == TX_DO_UNKNOWN))
            note(sim, pack, part, "unknown",
                 N_("trigex does not know this element or action, and will skip it"));
        tx_str pattern =
            part->kind == TX_PART_TRIGGER ? ((const tx_trigger *)part)->pattern : TX_STR("");
        if (!waits_for_aaa && !has_aaa_source && has_type(pattern, TX_STR("AAA")))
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

void tx_sim_review_packs(tx_simulator *sim)
{
    bool has_aaa_source = anyone_sends_aaa(sim);
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        if (!pack->reviewed)
            review(sim, pack, has_aaa_source);
        pack->reviewed = true;
    }
}
