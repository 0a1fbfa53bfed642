/* The actions that are not about variables: effects, and operations on triggers and folders. */
#include <math.h>

#include "base/number.h"
#include "simulation/chain.h"
#include "syntax/arguments.h"

enum { REPEAT_COOLDOWN_MS = 500 };

static const tx_pack_field *field_of(const tx_action *action, tx_field_role role)
{
    return tx_field_for(&action->element, role);
}

/* ---- Triggers and folders ---- */

/* The action's own pack is searched first. An ID that names nothing is reported, but the action
 * counts as done. */
static tx_loaded_pack *find_target(tx_simulator *sim, const tx_action *action, const tx_part **part)
{
    const tx_pack_field *field = field_of(action, TX_ROLE_TARGET);
    tx_str id = tx_field_text(field);
    bool is_folder = action->op >= TX_DO_ENABLE_FOLDER;
    for (tx_loaded_pack *pack = sim->trigger->pack, *next = sim->packs; pack;
         pack = next, next = next ? next->next : NULL) {
        *part = is_folder ? (const tx_part *)tx_find_folder(pack->model, id)
                          : (const tx_part *)tx_find_trigger(pack->model, id);
        if (*part)
            return pack;
    }
    if (is_folder)
        tx_set_error(&sim->error, TX_ERROR_NAME, "no loaded pack has a folder with the ID '%.*s'",
                     TX_QUOTE(id));
    else
        tx_set_error(&sim->error, TX_ERROR_NAME, "no loaded pack has a trigger with the ID '%.*s'",
                     TX_QUOTE(id));
    tx_at(&sim->error, (tx_span){0, (uint32_t)id.length});
    sim->field_at_fault = field;
    tx_sim_report_error(sim, &action->element.part);
    return NULL;
}

static bool fire_trigger(tx_simulator *sim, const tx_action *action, tx_live_trigger *trigger)
{
    tx_event event = {.zone_id = TX_STR(""),
                      .is_direct = true,
                      .force = action->force,
                      .log_line = sim->firing->log_line};
    if (!tx_sim_text(sim, field_of(action, TX_ROLE_VALUE), &event.text) ||
        !tx_sim_text(sim, field_of(action, TX_ROLE_KEY), &event.zone))
        return false;
    if (action->zone_is_id && tx_trim(event.zone).length > 0)
        event.zone_id = event.zone;
    event.sender = tx_origin_of_event(sim, &event);
    tx_test_trigger(sim, trigger, &event);
    return true;
}

/* A cancel that covers the running action also drops what was to follow it. */
static bool cancel_range(tx_simulator *sim, tx_live_trigger *first, size_t count,
                         const tx_regex *tags)
{
    tx_entry *running = sim->running;
    for (tx_live_trigger *trigger = first; trigger < first + count; trigger++) {
        bool covers = trigger == sim->trigger;
        if (!tx_sim_charge(sim, 1 + (tags ? trigger->waiting * TX_WORK_OF_ITEM : 0)) ||
            !tx_remove_entries(sim, trigger, NULL, tags) ||
            (covers && tags &&
             !tx_sim_ok(sim, tx_regex_match(tags, running->tag.data, running->tag.length, NULL,
                                            &covers, &sim->error))))
            return false;
        running->cancelled |= covers;
    }
    return true;
}

/* A NULL trigger stands for all of them. */
static bool cancel(tx_simulator *sim, const tx_action *action, tx_live_trigger *trigger)
{
    const tx_pack_field *field = field_of(action, TX_ROLE_KEY);
    tx_regex *tags = NULL;
    if (!tx_field_is_blank(field) && !(tags = tx_sim_expand_regex(sim, field)))
        return false;
    bool ok = !trigger || cancel_range(sim, trigger, 1, tags);
    for (tx_loaded_pack *pack = sim->packs; ok && !trigger && pack; pack = pack->next)
        ok = cancel_range(sim, pack->triggers, pack->model->trigger_count, tags);
    tx_regex_free(tags);
    return ok || tx_sim_blame(sim, field);
}

static bool act_on_target(tx_simulator *sim, const tx_action *action)
{
    const tx_part *part;
    tx_loaded_pack *pack = find_target(sim, action, &part);
    if (!pack)
        return true;
    const tx_folder *folder = (const tx_folder *)part;
    const tx_trigger *trigger = (const tx_trigger *)part;
    if (action->op == TX_DO_FIRE_TRIGGER)
        return fire_trigger(sim, action, &pack->triggers[trigger->index]);
    if (action->op == TX_DO_CANCEL_TRIGGER)
        return cancel(sim, action, &pack->triggers[trigger->index]);
    if (action->op == TX_DO_CANCEL_FOLDER)
        return cancel_range(sim, pack->triggers + folder->first_trigger,
                            folder->end_trigger - folder->first_trigger, NULL);
    bool on = action->op == TX_DO_ENABLE_TRIGGER || action->op == TX_DO_ENABLE_FOLDER;
    return tx_sim_charge(sim, tx_switch_part(sim, pack, part, on));
}

/* ---- Effects ---- */

/* Triggernometry drops speech or a sound that was heard a moment ago. */
static bool is_repeat(tx_simulator *sim, tx_map *heard, tx_str text)
{
    for (double *time; (time = tx_map_next(heard, NULL)) && sim->now - *time >= REPEAT_COOLDOWN_MS;)
        tx_map_remove(heard, time);
    if (tx_map_get(heard, text))
        return true;
    double *time = tx_map_put(heard, text);
    if (time)
        *time = sim->now;
    return !time && !tx_sim_no_memory(sim);
}

static bool join_numbers(tx_simulator *sim, const int32_t *numbers, size_t count, tx_str *text)
{
    tx_builder out = tx_sim_start_text(sim);
    for (size_t i = 0; i < count; i++) {
        tx_add(&out, i ? TX_STR(", ") : TX_STR(""));
        tx_add_integer(&out, numbers[i]);
    }
    return tx_sim_finish_text(sim, &out, text);
}

static bool whole_numbers(tx_simulator *sim, const tx_action *action, size_t count, tx_str *text)
{
    int32_t numbers[3];
    for (size_t i = 0; i < count; i++)
        if (!tx_sim_whole(sim, field_of(action, (tx_field_role)(TX_ROLE_X + i)), &numbers[i]))
            return false;
    return join_numbers(sim, numbers, count, text);
}

static bool beep(tx_simulator *sim, const tx_action *action, tx_str *text)
{
    const tx_pack_field *x = field_of(action, TX_ROLE_X), *y = field_of(action, TX_ROLE_Y);
    double frequency = 1046.5, length = 100;
    if ((x && !tx_sim_number(sim, x, &frequency)) || (y && !tx_sim_number(sim, y, &length)))
        return false;
    int32_t numbers[] = {(int32_t)ceil(fmin(fmax(frequency, 37), 32767)),
                         (int32_t)ceil(fmin(fmax(length, 0), INT32_MAX))};
    return join_numbers(sim, numbers, 2, text);
}

static bool key_codes(tx_simulator *sim, const tx_pack_field *field, tx_str *text)
{
    if (!tx_sim_text(sim, field, text))
        return false;
    tx_builder out = tx_sim_start_text(sim);
    tx_splitter codes = tx_split(*text, TX_STR(","));
    for (tx_field code; tx_next_field(&codes, &code);) {
        int32_t number;
        if (!tx_read_strict_int(code.text, &number))
            return tx_fail(&sim->error, TX_ERROR_VALUE, "'%.*s' is no key code",
                           TX_QUOTE(code.text));
        tx_add(&out, out.length ? TX_STR(", ") : TX_STR(""));
        tx_add_integer(&out, number);
    }
    return tx_sim_finish_text(sim, &out, text);
}

static bool text_of_effect(tx_simulator *sim, const tx_action *action, tx_str *text)
{
    switch (action->op) {
    case TX_DO_BEEP:
        return beep(sim, action, text);
    case TX_DO_KEY_CODE:
        return whole_numbers(sim, action, 1, text);
    case TX_DO_MOUSE:
        return whole_numbers(sim, action, 2, text);
    case TX_DO_WINDOW_MESSAGE:
        return whole_numbers(sim, action, 3, text);
    case TX_DO_KEY_CODES:
        return key_codes(sim, field_of(action, TX_ROLE_VALUE), text);
    case TX_DO_ACT:
        *text = action->act_flag ? TX_STR("1") : TX_STR("0");
        return true;
    default:
        *text = tx_str_of(action->word);
        return action->operation->word == TX_WORD_IS_TEXT ||
               tx_sim_text(sim, field_of(action, TX_ROLE_VALUE), text);
    }
}

/* A request is answered at once, with status 200 and an empty body. */
static bool answer_request(tx_simulator *sim, const tx_action *action)
{
    tx_str variable, event;
    sim->firing->has_response = true;
    if (!tx_sim_text(sim, field_of(action, TX_ROLE_TARGET), &variable))
        return false;
    if (variable.length > 0) {
        if (!tx_sim_ok(sim,
                       tx_set(sim->state, action->target_store, variable.data, "", 0, &sim->error)))
            return false;
        tx_sim_trace_change(sim, action->target_store, variable.data);
    }
    return tx_sim_text(sim, field_of(action, TX_ROLE_KEY), &event) &&
           (event.length == 0 || tx_send_message(sim, TX_SOURCE_LOG, event, TX_STR("")));
}

static bool have_effect(tx_simulator *sim, const tx_action *action)
{
    const tx_operation *operation = action->operation;
    tx_str name = tx_str_of(action->word), text;
    bool has_name = operation->word == TX_WORD_IS_NAME || operation->reads[TX_ROLE_NAME];
    if (operation->word != TX_WORD_IS_NAME &&
        !tx_sim_text(sim, field_of(action, TX_ROLE_NAME), &name))
        return false;
    if (!text_of_effect(sim, action, &text)) {
        if (action->op != TX_DO_SHOW_AURA || sim->trigger->run.halted)
            return false;
        tx_sim_report_error(sim, &action->element.part); /* an overlay fails on its own thread */
        return true;
    }
    if (action->op == TX_DO_SPEAK && !tx_substitute(sim, TX_IN_SPEECH, &text))
        return false;
    if (tx_is_outdated(sim) &&
        (action->op == TX_DO_SHOW_AURA || tx_verb_of(operation->effect, text.data)))
        return true;
    if ((action->op == TX_DO_SPEAK && is_repeat(sim, &sim->recent_speech, text)) ||
        (action->op == TX_DO_PLAY_SOUND && is_repeat(sim, &sim->recent_sounds, text)))
        return true;
    const tx_pack_field *source = field_of(action, TX_ROLE_VALUE);
    tx_report effect = {.kind = operation->effect,
                        .name = has_name ? name.data : NULL,
                        .text = text.data,
                        .verb = tx_verb_of(operation->effect, text.data),
                        .part = &action->element.part,
                        .attribute = source ? &source->attribute : NULL};
    if (action->op == TX_DO_CALLBACK)
        return tx_sim_call_back(sim, action, effect) && tx_make_echo(sim, name, text);
    tx_sim_report(sim, effect);
    if (action->op == TX_DO_SHOW_AURA)
        return tx_show_aura(sim, action, name, text);
    if (action->op == TX_DO_HIDE_AURAS)
        return tx_hide_auras(sim, action, text);
    if (action->op == TX_DO_SCRIPT)
        return tx_register_callbacks(sim, text);
    if (action->op == TX_DO_LOG && action->is_message)
        return tx_send_message(sim, action->message_source, text,
                               tx_str_of(tx_world_zone(sim->world)));
    return action->op != TX_DO_REQUEST || answer_request(sim, action);
}

bool tx_carry_out(tx_simulator *sim, const tx_action *action)
{
    switch (action->op) {
    case TX_DO_UNKNOWN: /* the pack has had a note about it */
    case TX_DO_NOTHING:
        return true;
    case TX_DO_CANCEL_ALL:
        return cancel(sim, action, NULL);
    case TX_DO_FIRE_TRIGGER:
    case TX_DO_ENABLE_TRIGGER:
    case TX_DO_DISABLE_TRIGGER:
    case TX_DO_CANCEL_TRIGGER:
    case TX_DO_ENABLE_FOLDER:
    case TX_DO_DISABLE_FOLDER:
    case TX_DO_CANCEL_FOLDER:
        return act_on_target(sim, action);
    default:
        return action->op >= TX_DO_SPEAK ? have_effect(sim, action)
                                         : tx_change_variables(sim, action);
    }
}
