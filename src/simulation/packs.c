/* Adding, replacing and removing packs.
 *
 * A pack exists in three forms. Its *model* is the file as it was read. Its *compiled* form has the
 * regexes and programs, and is shared by a simulator and its copies. Its *loaded* form has what a
 * run changes, such as which triggers are enabled, and each simulator has its own. */
#include <math.h>

#include "simulation/simulator.h"

/* ---- Compiling ---- */

static void free_compiled(tx_simulator *sim, tx_compiled *fields, const tx_pack *model)
{
    for (size_t i = 0; fields && i < model->field_count; i++)
        tx_free_compiled(sim, &fields[i]);
    if (fields)
        tx_free(&sim->allocator, fields, (model->field_count + 1) * sizeof *fields);
}

/* Regexes are compiled now, since every line needs them, and expressions when they first run. */
static tx_compiled *compile(tx_simulator *sim, const tx_pack *model)
{
    tx_compiled *fields =
        tx_alloc_zeroed(&sim->allocator, (model->field_count + 1) * sizeof *fields);
    if (!fields) {
        tx_sim_no_memory(sim);
        return NULL;
    }
    for (size_t i = 0; i < model->folder_count; i++) {
        for (tx_field_role role = TX_ROLE_ZONE_FILTER; role <= TX_ROLE_EVENT_FILTER; role++) {
            const tx_pack_field *field = tx_field_for(&model->folders[i]->element, role);
            if (!tx_field_is_blank(field))
                tx_sim_compile_regex(sim, &fields[field->index], tx_field_text(field));
        }
    }
    for (size_t i = 0; i < model->trigger_count; i++) {
        const tx_trigger *trigger = model->triggers[i];
        const tx_pack_field *field = tx_field_for(&trigger->element, TX_ROLE_REGEX);
        if (field && trigger->pattern.length > 0)
            tx_sim_compile_regex(sim, &fields[field->index], trigger->pattern);
    }
    return fields;
}

/* ---- Loading ---- */

static tx_live_folder *live_folder(const tx_loaded_pack *pack, const tx_folder *model)
{
    return model ? &pack->folders[model->index] : NULL;
}

static void load_trigger(tx_loaded_pack *pack, const tx_trigger *model)
{
    const tx_pack_field *regex = tx_field_for(&model->element, TX_ROLE_REGEX);
    pack->triggers[model->index] =
        (tx_live_trigger){.model = model,
                          .pack = pack,
                          .folder = live_folder(pack, model->folder),
                          .regex = regex && pack->fields[regex->index].regex ? regex : NULL,
                          .run = {.enabled = model->element.part.enabled, .last_fired = -INFINITY}};
}

/* The loaded form and its arrays are one block of this size. */
static size_t loaded_size(const tx_pack *model)
{
    return sizeof(tx_loaded_pack) + model->trigger_count * sizeof(tx_live_trigger) +
           model->folder_count * sizeof(tx_live_folder) + model->action_count * sizeof(uint32_t);
}

tx_loaded_pack *tx_load_pack(tx_simulator *sim, const tx_pack *model, tx_compiled *fields)
{
    tx_loaded_pack *pack = tx_alloc_zeroed(&sim->allocator, loaded_size(model));
    if (!pack)
        return NULL;
    pack->model = model;
    pack->fields = fields;
    pack->overruns = tx_map_of(&sim->allocator, sizeof(tx_overruns));
    pack->noted = tx_map_of(&sim->allocator, 0);
    pack->triggers = (tx_live_trigger *)(pack + 1);
    pack->folders = (tx_live_folder *)(pack->triggers + model->trigger_count);
    pack->queued = (uint32_t *)(pack->folders + model->folder_count);
    for (size_t i = 0; i < model->folder_count; i++) {
        const tx_folder *folder = model->folders[i];
        pack->folders[i] = (tx_live_folder){folder, live_folder(pack, folder->parent),
                                            .enabled = folder->element.part.enabled};
    }
    for (size_t i = 0; i < model->trigger_count; i++)
        load_trigger(pack, model->triggers[i]);
    return pack;
}

static void unload(tx_simulator *sim, tx_loaded_pack *pack)
{
    if (!pack)
        return;
    for (size_t i = 0; i < pack->model->folder_count; i++)
        tx_state_free(pack->folders[i].env);
    tx_map_free(&pack->overruns);
    tx_map_free(&pack->noted);
    tx_free(&sim->allocator, pack, loaded_size(pack->model));
}

void tx_unload_packs(tx_simulator *sim, bool with_compiled)
{
    for (tx_loaded_pack *pack = sim->packs, *next; pack; pack = next) {
        next = pack->next;
        if (with_compiled)
            free_compiled(sim, pack->fields, pack->model);
        unload(sim, pack);
    }
    sim->packs = NULL;
}

tx_state *tx_env_of(tx_simulator *sim, tx_live_folder *folder)
{
    while (folder && folder->model->env_count == 0)
        folder = folder->parent;
    if (!folder || folder->env)
        return folder ? folder->env : sim->state;
    const tx_folder *model = folder->model;
    tx_state *outer = tx_env_of(sim, folder->parent);
    tx_state *env = outer ? tx_state_new(sim->engine) : NULL;
    bool ok = env && tx_state_set_base(env, outer) == TX_OK;
    for (size_t i = 0; ok && i < model->env_count; i++)
        ok = tx_set(env, TX_ENV, model->env[i].name.data, model->env[i].value.data,
                    model->env[i].value.length, NULL) != TX_ERROR_MEMORY;
    if (ok)
        return folder->env = env;
    tx_state_free(env);
    tx_sim_no_memory(sim);
    return NULL;
}

/* ---- Changing the list of packs ---- */

/* An action may have enabled a folder on entering the zone, and will not do so again. */
static void carry_flags(tx_loaded_pack *to, const tx_loaded_pack *from)
{
    for (size_t i = 0; i < from->model->folder_count; i++) {
        const tx_part *part = &from->model->folders[i]->element.part;
        const tx_folder *same = tx_find_folder(to->model, tx_str_of(part->id));
        if (same && from->folders[i].enabled != part->enabled)
            to->folders[same->index].enabled = from->folders[i].enabled;
    }
    for (size_t i = 0; i < from->model->trigger_count; i++) {
        const tx_part *part = &from->model->triggers[i]->element.part;
        const tx_trigger *same = tx_find_trigger(to->model, tx_str_of(part->id));
        if (same && from->triggers[i].run.enabled != part->enabled)
            to->triggers[same->index].run.enabled = from->triggers[i].run.enabled;
    }
}

/* Triggers are tested in the order of their ranks. A pack reserves more of them than it can need,
 * so that one that replaces it is tested at the same point among the other packs. */
static void activate(tx_simulator *sim, tx_loaded_pack *pack, const tx_loaded_pack *replaced)
{
    uint64_t next_free = sim->last_rank + (replaced ? 0 : UINT32_MAX);
    sim->last_rank = pack->first_rank = replaced ? replaced->first_rank : sim->last_rank;
    tx_update_active(sim, pack, 0, pack->model->trigger_count);
    sim->last_rank = next_free;
    if (replaced) {
        pack->has_started = replaced->has_started;
        carry_flags(pack, replaced);
        tx_update_active(sim, pack, 0, pack->model->trigger_count);
    }
}

/* The link to the pack with this model, or else the one at the end of the list. */
static tx_loaded_pack **link_to(tx_simulator *sim, const tx_pack *model)
{
    tx_loaded_pack **link = &sim->packs;
    while (*link && (*link)->model != model)
        link = &(*link)->next;
    return link;
}

/* Puts sim->incoming, which may be NULL, in the old pack's place. Nothing in this can fail. */
static void swap_in(tx_simulator *sim, const tx_pack *old_model)
{
    tx_loaded_pack **link = link_to(sim, old_model), *old = *link, *pack = sim->incoming;
    if (old) {
        tx_abandon_timeline_run(sim);
        tx_sim_stop_watching(sim, old);
        tx_end_auras(sim, old);
        tx_drop_waiting(sim, old);
        tx_floor_drop_shapes(&sim->floor, old->model);
        tx_floor_drop_waiting(&sim->floor, old->model);
        *link = old->next;
    }
    if (pack) {
        pack->next = *link;
        *link = pack;
        activate(sim, pack, old);
    }
    unload(sim, old);
    uint32_t number = 0;
    for (pack = sim->packs; pack; pack = pack->next)
        pack->number = number++;
    sim->incoming = NULL;
    sim->has_new_packs = true;
}

/* All that can fail is done for every copy before any of them changes its list. A replacement
 * brings no variables into a run that has begun, where they would undo what the run has set. */
static void prepare(tx_simulator *sim, const tx_pack *model, tx_compiled *fields, bool is_added)
{
    for (tx_simulator *copy = sim->shared->simulators; copy && !sim->out_of_memory;
         copy = copy->next_copy) {
        copy->incoming = tx_load_pack(copy, model, fields);
        if (!copy->incoming)
            tx_sim_no_memory(sim);
        else if (is_added || isnan(copy->origin))
            tx_sim_ok(sim, tx_pack_seed(model, copy->state, is_added, &sim->error));
    }
}

static tx_status change_packs(tx_simulator *sim, const tx_pack *old_model, const tx_pack *model,
                              tx_error *error)
{
    if (sim->shared->pack_readers > 0)
        return tx_fail_status(error, TX_ERROR_BUSY,
                              "a report cannot use the simulator that gave it");
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    const tx_loaded_pack *old = *link_to(sim, old_model);
    tx_compiled *old_fields = old ? old->fields : NULL;
    tx_compiled *fields = model ? compile(sim, model) : NULL;
    if (model)
        prepare(sim, model, fields, !old_model);
    for (tx_simulator *copy = sim->shared->simulators; copy; copy = copy->next_copy) {
        if (!sim->out_of_memory)
            swap_in(copy, old_model);
        unload(copy, copy->incoming);
        copy->incoming = NULL;
    }
    if (sim->out_of_memory) {
        free_compiled(sim, fields, model);
    } else {
        free_compiled(sim, old_fields, old_model);
        tx_forget_index(sim->shared);
        sim->shared->generation++;
    }
    return tx_sim_end(sim, error);
}

tx_status tx_simulator_add_pack(tx_simulator *sim, const tx_pack *pack, tx_error *error)
{
    if (pack)
        return change_packs(sim, NULL, pack, error);
    return tx_fail_status(error, TX_ERROR_USAGE, "there is no pack to add");
}

tx_status tx_simulator_replace_pack(tx_simulator *sim, const tx_pack *old_pack,
                                    const tx_pack *new_pack, tx_error *error)
{
    if (*link_to(sim, old_pack))
        return change_packs(sim, old_pack, new_pack, error);
    return tx_fail_status(error, TX_ERROR_USAGE,
                          "the simulator does not have the pack to be replaced");
}
