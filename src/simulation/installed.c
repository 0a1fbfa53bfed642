/* Taking in new packs and lines as a player's installation would, and answering for its plugins. */
#include <math.h>

#include "fight/line.h"
#include "pack/script.h"
#include "simulation/simulator.h"
#include "state/letter_case.h"
#include "state/state.h"

enum { MOST_CALLBACKS = 1000 };

/* ---- New packs and lines ---- */

static bool reads_seat(const tx_pack *pack)
{
    for (const tx_part *part = pack->root; part; part = tx_next_part(part, true)) {
        const tx_element *element = (const tx_element *)part;
        for (size_t i = 0; i < element->field_count; i++) {
            tx_str text = tx_field_text(&element->fields[i]);
            if (tx_str_find(text, TX_STR("v:myIdx")) != TX_NOWHERE ||
                tx_str_find(text, TX_STR("var:myIdx")) != TX_NOWHERE)
                return true;
        }
    }
    return false;
}

/* The ID is looked for in every pack, since a player may have chosen a repository's trigger. */
void tx_fire_startup_triggers(tx_simulator *sim, const tx_configuration *configuration)
{
    tx_str id = tx_str_given(configuration->startup_id, TX_STRLEN);
    for (tx_loaded_pack *pack = sim->packs; pack && id.length > 0; pack = pack->next) {
        const tx_folder *folder = tx_find_folder(pack->model, id);
        const tx_trigger *trigger = tx_find_trigger(pack->model, id);
        if (configuration->starts_folder ? !folder : !trigger)
            continue;
        if (!isnan(sim->origin))
            tx_world_set_time(sim->world, sim->origin + sim->now);
        tx_event event = {.text = TX_STR(""), .zone = TX_STR(""), .force = TX_FORCE_ALL};
        for (size_t i = 0; i < pack->model->trigger_count; i++) {
            const tx_trigger *each = (event.target = &pack->triggers[i])->model;
            if (configuration->starts_folder ? each->folder == folder : each == trigger)
                tx_queue_event(sim, NULL, &event);
        }
        return;
    }
}

static unsigned substitution_scopes(const tx_configuration *configuration)
{
    unsigned scopes = 0;
    for (size_t i = 0; i < configuration->substitution_count; i++)
        scopes |= configuration->substitutions[i].scopes;
    return scopes;
}

void tx_install_packs(tx_simulator *sim)
{
    tx_seats *seats = &sim->seats;
    if (!seats->has_had_packs)
        seats->is_preset = tx_size(sim->state, TX_SCALARS, "myIdx", NULL, NULL);
    seats->has_had_packs |= sim->packs != NULL;
    seats->is_read = false;
    sim->shared->substitution_scopes = 0;
    for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        seats->is_read = seats->is_read || reads_seat(pack->model);
        sim->shared->substitution_scopes |= substitution_scopes(&pack->model->configuration);
    }
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        if (!pack->reviewed)
            tx_fill_forms(sim, pack);
        if (!pack->has_started)
            tx_fire_startup_triggers(sim, &pack->model->configuration);
        pack->has_started = true;
    }
    tx_update_seats(sim);
}

bool tx_admit_line(tx_simulator *sim, const tx_line *line)
{
    enum { CHAT_LINE = 0, CODE = 2, TEXT = 4 };
    sim->echoes.utc_offset = line->offset_ms;
    tx_follow_seats(sim, line->type);
    if (line->type != CHAT_LINE || !tx_str_equal(tx_field(line, CODE), TX_STR("0038")))
        return true;
    bool is_heard = tx_hear_claim(sim, tx_field(line, TEXT));
    bool is_new = tx_hear_echo(sim, tx_field(line, TEXT));
    tx_arena_reset(&sim->scratch);
    return is_heard && is_new;
}

/* ---- Callbacks and constants ---- */

/* Triggernometry's own, and then PostNamazu's. */
static const char usual_callbacks[] =
    "UploadText UploadTextV2 DisableCactbotTriggerSetsTts RegisterActorControlCategories "
    "SideloadMachinaOpcodes TraySliderInfo TraySliderWarning TraySliderError "
    "command normalcommand place mark queue hint warn PictoACT";

static bool has_callback(const tx_simulator *sim, tx_str name)
{
    for (const void *each = NULL; (each = tx_map_next(&sim->callbacks, each));)
        if (tx_equal_ignoring_case(&sim->state->services, tx_map_key(&sim->callbacks, each), name))
            return true;
    return tx_is_among(usual_callbacks, name);
}

static bool add_callback(tx_simulator *sim, const char *name)
{
    return !name || tx_map_count(&sim->callbacks) == MOST_CALLBACKS ||
           tx_map_put(&sim->callbacks, tx_str_of(name));
}

bool tx_register_callbacks(tx_simulator *sim, tx_str text)
{
    tx_script script;
    bool ok = tx_read_script(&sim->scratch, text, &script) && add_callback(sim, script.name);
    for (size_t i = 0; ok && i < script.callback_count; i++)
        ok = add_callback(sim, script.callbacks[i]);
    return ok || tx_sim_no_memory(sim);
}

static tx_str plugin_version(const tx_simulator *sim)
{
    tx_item given;
    return tx_get(sim->state, TX_SPECIALS, "_pluginversion", 1, 1, &given)
               ? (tx_str){given.text, given.length}
               : TX_STR("2.1.2.2");
}

/* Empty if there is none. Those of a configuration file are in the state, which is asked first. */
static tx_str constant(const tx_simulator *sim, tx_str name)
{
    static const char *const values[] = {"localhost", "45678", "http://localhost:51423/"};
    int which = tx_position_in("TelestoEndpoint TelestoPort TriggernometryEndpoint", name);
    if (which >= 0)
        return tx_str_of(values[which]);
    tx_str rest = plugin_version(sim), part = TX_STR("");
    for (int left = tx_position_in(TX_VERSION_CONSTANTS, name); left >= 0; left--) {
        part = tx_str_slice(rest, 0, tx_smaller(tx_str_find_char(rest, '.'), rest.length));
        rest = tx_str_from(rest, tx_smaller(part.length + 1, rest.length));
    }
    return part;
}

bool tx_answer_installed(const tx_simulator *sim, const char *name, const char *index,
                         tx_reply *reply)
{
    tx_str answer = TX_STR("");
    if (strcmp(name, "_pluginversion") == 0)
        answer = plugin_version(sim);
    else if (index && strcmp(name, "_const") == 0)
        answer = constant(sim, tx_str_of(index));
    else if (index && strcmp(name, "ecallback:") == 0 && has_callback(sim, tx_str_of(index)))
        answer = TX_STR("1");
    if (answer.length > 0)
        tx_reply_text(reply, answer.data, answer.length);
    return answer.length > 0;
}
