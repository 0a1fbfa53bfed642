/* Settings forms. In the game a player saves a pack's form once, which fills a persistent dict.
 * Here that dict gets the form's defaults for the keys that it lacks. */
#include "pack/script.h"
#include "simulation/simulator.h"
#include "state/copy.h"

/* A form's dict is first built under this name in the workspace, since of two options with one key
 * the later counts. */
#define DRAFT "form"

typedef struct form {
    tx_simulator *sim;
    tx_live_trigger *trigger;
    const tx_action *action;
    const char *name;
    tx_builder unread; /* a list for the note */
} form;

static void note(const form *f, const char *kind, const tx_error *message)
{
    tx_sim_report(f->sim, (tx_report){.type = TX_REPORT_NOTE,
                                      .pack = f->trigger->pack->number,
                                      .kind = kind,
                                      .text = message->message,
                                      .trigger = &f->trigger->model->element.part,
                                      .part = &f->action->element.part});
}

/* Expands a literal with the env of the trigger's folders. NULL if it is NULL or fails. */
static const char *expand(const form *f, const char *literal)
{
    tx_simulator *sim = f->sim;
    tx_state *env = literal ? tx_env_of(sim, f->trigger->folder) : NULL;
    if (!env)
        return NULL;
    tx_program *program = tx_sim_compile(sim, TX_TEMPLATE, tx_str_of(literal));
    tx_result result = {.text = ""};
    tx_vm_set_state(sim->vm, env);
    bool ok = tx_sim_ok(sim, program ? tx_run_to_store(sim->vm, program, &result, &sim->error)
                                     : sim->error.code);
    tx_vm_set_state(sim->vm, sim->state);
    tx_builder copy = tx_sim_start_text(sim);
    tx_str text = {result.text, result.length};
    if (ok)
        tx_add(&copy, text);
    tx_program_free(program);
    return ok && tx_sim_finish_text(sim, &copy, &text) ? text.data : NULL;
}

static void draft(form *f, const char *key, const char *value)
{
    if (value && tx_sim_ok(f->sim, tx_dict_set(f->sim->workspace, TX_DICTS, DRAFT, key, value,
                                               TX_STRLEN, NULL)))
        return;
    tx_add(&f->unread, f->unread.length > 0 ? TX_STR(", ") : TX_STR(""));
    tx_add(&f->unread, tx_str_of(key));
}

/* The dict's name, the key and the value with a NUL after each, as sim->defaults has them. */
static tx_str default_of(const form *f, const tx_item *item)
{
    tx_builder joined = tx_sim_start_text(f->sim);
    const char *texts[] = {f->name, item->key, item->text};
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        tx_add(&joined, (tx_str){texts[i], strlen(texts[i]) + 1});
    tx_str text;
    tx_sim_finish_text(f->sim, &joined, &text);
    return text;
}

/* Returns whether the dict has been given any of the draft, now or earlier in the run. */
static bool add_defaults(const form *f)
{
    tx_simulator *sim = f->sim;
    bool has_any = false;
    tx_item item;
    for (size_t row = 1; tx_get(sim->workspace, TX_DICTS, DRAFT, 1, row, &item); row++) {
        tx_str entry = default_of(f, &item);
        if (!f->trigger->pack->has_defaults && entry.length > 0 &&
            !tx_dict_find(sim->state, TX_PERSISTENT_DICTS, f->name, item.key) &&
            tx_sim_ok(sim, tx_dict_set(sim->state, TX_PERSISTENT_DICTS, f->name, item.key,
                                       item.marked_text, item.marked_length, NULL)) &&
            !tx_map_put(&sim->defaults, entry))
            tx_sim_no_memory(sim);
        has_any |= tx_map_get(&sim->defaults, entry) != NULL;
    }
    return has_any;
}

static void fill_form(form *f, const tx_script *script)
{
    tx_error message;
    if (!(f->name = expand(f, script->name)) || !f->name[0]) {
        tx_set_error(&message, TX_OK,
                     "the name of this settings form could not be read, so its settings are unset");
        note(f, "unread-settings", &message);
        return;
    }
    const char *version = expand(f, script->version);
    f->unread = tx_sim_start_text(f->sim);
    for (size_t i = 0; i < script->option_count; i++)
        draft(f, script->options[i].key, script->options[i].value);
    draft(f, "env", "${_env[COMPUTERNAME]} ${_env[USERNAME]}");
    draft(f, "version", version);
    bool has_defaults = add_defaults(f);
    tx_unset(f->sim->workspace, TX_DICTS, DRAFT);

    tx_str name = tx_str_of(f->name), unread;
    tx_set_error(&message, TX_OK, "the settings in pd:%.*s are the author's defaults, where unset",
                 TX_QUOTE(name));
    if (has_defaults)
        note(f, "settings", &message);
    if (!tx_sim_finish_text(f->sim, &f->unread, &unread) || unread.length == 0)
        return;
    tx_set_error(&message, TX_OK, "some defaults of pd:%.*s could not be read: %s", TX_QUOTE(name),
                 unread.data);
    note(f, "unread-settings", &message);
}

static void fill_forms_among(tx_simulator *sim, tx_live_trigger *trigger, const tx_actions *actions)
{
    for (size_t i = 0; i < actions->count && !sim->out_of_memory; i++) {
        const tx_action *action = actions->items[i];
        fill_forms_among(sim, trigger, &action->loop_actions);
        if (action->op != TX_DO_SCRIPT)
            continue;
        tx_script script;
        tx_str text = tx_field_text(tx_field_for(&action->element, TX_ROLE_VALUE));
        if (!tx_read_script(&sim->scratch, text, &script))
            tx_sim_no_memory(sim);
        else if (script.is_form)
            fill_form(&(form){sim, trigger, .action = action}, &script);
        tx_arena_reset(&sim->scratch);
    }
}

void tx_fill_forms(tx_simulator *sim, tx_loaded_pack *pack)
{
    for (size_t i = 0; i < pack->model->trigger_count; i++)
        if (!pack->triggers[i].model->lacking_permission)
            fill_forms_among(sim, &pack->triggers[i], &pack->triggers[i].model->actions);
    pack->has_defaults = true;
}

/* ---- Saving ---- */

static tx_status remove_default(tx_state *state, const char *name, tx_error *error)
{
    const char *key = name + strlen(name) + 1, *value = key + strlen(key) + 1;
    size_t row = tx_dict_find(state, TX_PERSISTENT_DICTS, name, key), rows;
    tx_item item;
    if (!tx_get(state, TX_PERSISTENT_DICTS, name, 1, row, &item) || strcmp(item.text, value) != 0)
        return TX_OK;
    tx_size(state, TX_PERSISTENT_DICTS, name, NULL, &rows);
    return rows == 1 ? tx_unset(state, TX_PERSISTENT_DICTS, name)
                     : tx_dict_remove(state, TX_PERSISTENT_DICTS, name, key, error);
}

tx_status tx_simulator_write_state(tx_simulator *sim, const tx_bare_name *names, size_t name_count,
                                   tx_write_fn *write, void *user, tx_error *error)
{
    /* Going through the entities brings their timers up to date, which the copy cannot do. */
    for (tx_entity *each = NULL; (each = tx_entity_next(sim->state, each));)
        continue;
    tx_state *copy = tx_state_new(sim->engine);
    tx_error unwanted;
    tx_status status =
        copy && tx_assign_state(copy, sim->state, &unwanted) ? TX_OK : tx_memory_status(error);
    for (void *each = NULL; status == TX_OK && (each = tx_map_next(&sim->defaults, each));)
        status = remove_default(copy, tx_map_key(&sim->defaults, each).data, error);
    if (status == TX_OK)
        status = tx_state_write(copy, names, name_count, write, user, error);
    tx_state_free(copy);
    return status;
}
