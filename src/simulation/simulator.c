/* Making a simulator, loading its packs, and moving its clock. */
#include "simulation/simulator.h"

#include <math.h>

#include "base/number.h"
#include "formula/engine.h"

enum { MS_PER_PERIOD = 1000 };

/* ---- The special names that only a firing knows ---- */

static tx_answer reply_with(tx_reply *reply, const char *text)
{
    tx_reply_text(reply, text, TX_STRLEN);
    return TX_FOUND;
}

static tx_answer reply_with_path(tx_reply *reply, const tx_part *part)
{
    if (part->parent) {
        reply_with_path(reply, part->parent);
        reply_with(reply, "\\");
    }
    return reply_with(reply, part->name);
}

static tx_answer reply_with_history(const tx_firing *firing, const char *index, tx_reply *reply)
{
    int32_t number;
    if (strcmp(index, "previous") == 0)
        return reply_with(reply, firing->last_ran ? "1" : "0");
    if (!tx_read_strict_int(tx_str_of(index), &number) || number < 1 ||
        (size_t)number > firing->history_count)
        return TX_NOT_FOUND;
    if (number > TX_HISTORY_LENGTH) {
        tx_reply_error(reply, "only the first 4096 actions of a firing are remembered");
        return TX_FAILED;
    }
    return reply_with(reply, firing->history[(number - 1) / 8] >> (number - 1) % 8 & 1 ? "1" : "0");
}

static tx_answer answer(void *user, const char *name, const char *index, const char *member,
                        tx_reply *reply)
{
    tx_simulator *sim = user;
    if (strcmp(name, "_response") == 0)
        return TX_FOUND;
    if (strcmp(name, "_responsecode") == 0)
        return reply_with(reply, sim->firing && sim->firing->has_response ? "200" : "0");
    if (sim->firing) {
        const tx_part *trigger = &sim->trigger->model->element.part;
        if (strcmp(name, "_triggername") == 0)
            return reply_with(reply, trigger->name);
        if (strcmp(name, "_triggerid") == 0)
            return reply_with(reply, trigger->id);
        if (strcmp(name, "_triggerpath") == 0)
            return reply_with_path(reply, trigger);
        if (strcmp(name, "_actionhistory") == 0 && index)
            return reply_with_history(sim->firing, index, reply);
    }
    return tx_world_answer(sim->world, name, index, member, reply);
}

/* ---- Making and freeing ---- */

static void warn_of_line(void *user, size_t line_number, const char *message)
{
    tx_sim_report(user, (tx_report){.type = TX_REPORT_NOTE,
                                    .kind = "log-line",
                                    .text = message,
                                    .log_line = (uint32_t)line_number});
}

static tx_vm *new_vm(tx_simulator *sim)
{
    tx_vm *vm = tx_vm_new(sim->engine, sim->state);
    if (vm) {
        tx_vm_set_host(vm, &(tx_host){sizeof(tx_host), sim, .parsed_special = answer});
        tx_vm_seed(vm, 0);
    }
    return vm;
}

tx_simulator *tx_simulator_new(const tx_engine *engine, tx_state *state, tx_world *world,
                               tx_report_fn *report, void *user)
{
    tx_simulator *sim = engine && state ? tx_alloc(&engine->allocator, sizeof *sim) : NULL;
    if (!sim)
        return NULL;
    const tx_allocator *allocator = &engine->allocator;
    *sim = (tx_simulator){.engine = engine,
                          .allocator = *allocator,
                          .state = state,
                          .world = world,
                          .report = report,
                          .user = user,
                          .origin = NAN,
                          .most_work = TX_MOST_WORK,
                          .sort_keys = tx_map_of(allocator, sizeof(tx_program *)),
                          .mutexes = tx_map_of(allocator, sizeof(tx_mutex)),
                          .recent_speech = tx_map_of(allocator, sizeof(double)),
                          .recent_sounds = tx_map_of(allocator, sizeof(double))};
    tx_arena_init(&sim->arena, allocator, NULL, 0);
    tx_arena_init(&sim->scratch, allocator, NULL, 0);
    if (!(sim->workspace = tx_state_new(engine)) || !(sim->log = tx_log_new(engine, NULL, NULL)) ||
        (!world && !(sim->world = sim->own_world = tx_world_new(state, warn_of_line, sim))) ||
        !(sim->vm = new_vm(sim)) || !(sim->observer = new_vm(sim))) {
        tx_simulator_free(sim);
        return NULL;
    }
    tx_state_set_limits(state, TX_LARGEST_VARIABLE, TX_MOST_VARIABLE_BYTES);
    tx_state_set_limits(sim->workspace, TX_LARGEST_VARIABLE, TX_MOST_VARIABLE_BYTES);
    return sim;
}

static void unload(tx_simulator *sim, tx_loaded_pack *pack)
{
    const tx_pack *model = pack->model;
    for (size_t i = 0; i < model->field_count; i++) {
        tx_program_free(pack->fields[i].program);
        tx_regex_free(pack->fields[i].regex);
    }
    for (size_t i = 0; i < model->folder_count; i++)
        if (model->folders[i]->env_count > 0)
            tx_state_free(pack->folders[i].env);
    for (size_t i = 0; i < model->trigger_count; i++)
        tx_sim_free_watch(sim, &pack->triggers[i]);
}

void tx_simulator_free(tx_simulator *sim)
{
    if (!sim)
        return;
    tx_vm_free(sim->vm);
    tx_vm_free(sim->observer);
    tx_free_queue(sim);
    tx_sim_forget_zone(sim);
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        unload(sim, pack);
    for (tx_program **program = NULL; (program = tx_map_next(&sim->sort_keys, program));)
        tx_program_free(*program);
    tx_program_free(sim->absent.program);
    tx_map_free(&sim->sort_keys);
    tx_map_free(&sim->recent_speech);
    tx_map_free(&sim->recent_sounds);
    tx_world_free(sim->own_world);
    tx_log_free(sim->log);
    tx_state_free(sim->workspace);
    tx_arena_free(&sim->arena);
    tx_arena_free(&sim->scratch);
    tx_allocator allocator = sim->allocator;
    tx_free(&allocator, sim->candidates, sim->candidate_capacity * sizeof *sim->candidates);
    tx_free(&allocator, sim, sizeof *sim);
}

tx_status tx_simulator_set_option(tx_simulator *sim, tx_simulator_option option, bool on)
{
    bool *const flags[] = {&sim->traces, &sim->any_zone, &sim->every_regex};
    if ((size_t)option >= TX_COUNT(flags))
        return TX_ERROR_USAGE;
    *flags[option] = on;
    return TX_OK;
}

void tx_simulator_seed(tx_simulator *sim, uint64_t seed)
{
    tx_vm_seed(sim->vm, seed);
}

tx_world *tx_simulator_world(tx_simulator *sim)
{
    return sim->world;
}

tx_vm *tx_simulator_vm(tx_simulator *sim)
{
    return sim->observer;
}

/* ---- A call from the host ---- */

static bool begin(tx_simulator *sim, tx_error *error)
{
    if (sim->busy)
        return tx_fail(error, TX_ERROR_BUSY, "a report cannot use the simulator that gave it");
    sim->busy = true;
    sim->out_of_memory = false;
    return true;
}

static tx_status end(tx_simulator *sim, tx_error *error)
{
    sim->busy = false;
    if (sim->out_of_memory)
        tx_fail_memory(error);
    return sim->out_of_memory ? TX_ERROR_MEMORY : TX_OK;
}

/* ---- Loading ---- */

static void load_folder(tx_simulator *sim, tx_loaded_pack *pack, const tx_folder *model)
{
    tx_live_folder *folder = &pack->folders[model->index];
    tx_live_folder *parent = model->parent ? &pack->folders[model->parent->index] : NULL;
    tx_state *outer = model->parent ? parent->env : sim->state;
    *folder = (tx_live_folder){model, parent, model->env_count ? tx_state_new(sim->engine) : outer,
                               .enabled = model->element.part.enabled};
    if (!folder->env)
        tx_sim_no_memory(sim);
    else if (model->env_count > 0)
        tx_state_set_base(folder->env, outer);
    for (size_t i = 0; folder->env && i < model->env_count; i++)
        tx_sim_ok(sim, tx_set(folder->env, TX_ENV, model->env[i].name.data,
                              model->env[i].value.data, model->env[i].value.length, NULL));
    for (tx_field_role role = TX_ROLE_ZONE_FILTER; role <= TX_ROLE_EVENT_FILTER; role++) {
        const tx_pack_field *field = tx_field_for(&model->element, role);
        if (!tx_field_is_blank(field))
            tx_sim_regex(sim, pack, field, tx_field_text(field));
    }
}

static void load_trigger(tx_simulator *sim, tx_loaded_pack *pack, const tx_trigger *model)
{
    const tx_pack_field *regex = tx_field_for(&model->element, TX_ROLE_REGEX);
    bool is_valid =
        model->pattern.length > 0 && regex && tx_sim_regex(sim, pack, regex, model->pattern);
    pack->triggers[model->index] =
        (tx_live_trigger){.model = model,
                          .pack = pack,
                          .folder = model->folder ? &pack->folders[model->folder->index] : NULL,
                          .regex = is_valid ? regex : NULL,
                          .enabled = model->element.part.enabled,
                          .last_fired = -INFINITY};
}

static tx_loaded_pack *new_pack(tx_simulator *sim, const tx_pack *model)
{
    tx_arena *arena = &sim->arena;
    tx_loaded_pack pack = {
        .model = model,
        .folders = tx_arena_zeroed(arena, model->folder_count + 1, sizeof *pack.folders),
        .triggers = tx_arena_zeroed(arena, model->trigger_count + 1, sizeof *pack.triggers),
        .fields = tx_arena_zeroed(arena, model->field_count + 1, sizeof *pack.fields),
        .queued = tx_arena_zeroed(arena, model->action_count + 1, sizeof *pack.queued)};
    void **candidates = tx_grow(&sim->allocator, sim->candidates, &sim->candidate_capacity,
                                sim->trigger_count + model->trigger_count + 1, sizeof *candidates);
    if (!candidates)
        return NULL;
    sim->candidates = candidates;
    sim->trigger_count += model->trigger_count;
    return pack.folders && pack.triggers && pack.fields && pack.queued
               ? tx_arena_copy(arena, &pack, sizeof pack)
               : NULL;
}

/* A pack that could be loaded only in part is left out. The index may then still name some of its
 * triggers, but they never become active. */
static void load(tx_simulator *sim, tx_loaded_pack *pack)
{
    const tx_pack *model = pack->model;
    for (size_t i = 0; i < model->folder_count; i++)
        load_folder(sim, pack, model->folders[i]);
    for (size_t i = 0; i < model->trigger_count; i++) {
        const tx_trigger *trigger = model->triggers[i];
        load_trigger(sim, pack, trigger);
        if (pack->triggers[i].regex && trigger->source != TX_SOURCE_NONE &&
            !tx_index_regex(&sim->indexes[trigger->source], &sim->arena, trigger->pattern,
                            &pack->triggers[i]))
            tx_sim_no_memory(sim);
    }
    tx_sim_ok(sim, tx_pack_seed(model, sim->state, &sim->error));
    if (sim->out_of_memory) {
        unload(sim, pack);
        return;
    }
    tx_loaded_pack **last = &sim->packs;
    for (; *last; last = &(*last)->next)
        pack->number++;
    *last = pack;
    tx_update_active(sim, pack, 0, model->trigger_count);
}

tx_status tx_simulator_add_pack(tx_simulator *sim, const tx_pack *pack, tx_error *error)
{
    if (!pack) {
        tx_set_error(error, TX_ERROR_USAGE, "there is no pack to add");
        return TX_ERROR_USAGE;
    }
    if (!begin(sim, error))
        return TX_ERROR_BUSY;
    tx_loaded_pack *loaded = new_pack(sim, pack);
    if (loaded)
        load(sim, loaded);
    else
        tx_sim_no_memory(sim);
    sim->has_new_packs = true;
    return end(sim, error);
}

/* ---- The clock ---- */

static void start_period(tx_simulator *sim)
{
    sim->period++;
    sim->period_start = sim->now;
}

static void move_clock(tx_simulator *sim, double time)
{
    if (time <= sim->now)
        return;
    sim->now = time;
    if (!isnan(sim->origin))
        tx_world_set_time(sim->world, sim->origin + time);
    if (time - sim->period_start >= MS_PER_PERIOD)
        start_period(sim);
}

/* Whoever has been handed a mutex goes before all that is queued. */
static bool take_step(tx_simulator *sim, double until)
{
    tx_entry *entry = tx_pop_entry(&sim->resumed);
    if (entry) {
        tx_resume_entry(sim, entry);
    } else if (sim->heap_count > 0 && sim->heap[0]->due <= until) {
        entry = sim->heap[0];
        tx_dequeue(sim, entry);
        move_clock(sim, entry->due);
        if (entry->firing)
            tx_run_entry(sim, entry);
        else
            tx_offer_event(sim, &entry->event);
    } else {
        return false;
    }
    tx_sim_enter(sim, NULL, NULL);
    tx_free_entry(sim, entry);
    tx_arena_reset(&sim->scratch);
    return true;
}

static void run_until(tx_simulator *sim, double time)
{
    if (sim->has_new_packs)
        tx_sim_review_packs(sim);
    sim->has_new_packs = false;
    sim->gap++;
    time = time > sim->now ? time : sim->now;
    while (take_step(sim, time))
        continue;
    move_clock(sim, time);
}

tx_status tx_simulator_run_until(tx_simulator *sim, double time, tx_error *error)
{
    if (!isfinite(time)) {
        tx_set_error(error, TX_ERROR_USAGE, "the clock can only be moved to a finite time");
        return TX_ERROR_USAGE;
    }
    if (!begin(sim, error))
        return TX_ERROR_BUSY;
    run_until(sim, floor(time));
    return end(sim, error);
}

double tx_simulator_time(const tx_simulator *sim)
{
    return sim->now;
}

double tx_simulator_next_due(const tx_simulator *sim)
{
    return sim->heap_count > 0 ? sim->heap[0]->due : -1;
}

/* ---- Lines ---- */

/* The events stay on the stack, since they are due at once and so gone before this returns. */
static void offer_line(tx_simulator *sim, const tx_line *line)
{
    unsigned changes = tx_world_changes(sim->world);
    tx_str combat = changes & TX_COMBAT_STARTED ? TX_STR("OnCombatStart") : TX_STR("OnCombatEnd");
    tx_entry entries[] = {{.event = {.source = TX_SOURCE_NETWORK}},
                          {.event = {.source = TX_SOURCE_LOG}},
                          {.event = {.source = TX_SOURCE_ACT, .text = combat}}};
    entries[0].event.text.data = tx_line_network(line, &entries[0].event.text.length);
    entries[1].event.text.data = tx_line_parsed(line, &entries[1].event.text.length);
    size_t count = changes & (TX_COMBAT_STARTED | TX_COMBAT_ENDED) ? 3 : 2;
    for (size_t i = 0; i < count; i++) {
        entries[i].due = sim->now;
        entries[i].event.zone = tx_str_of(tx_world_zone(sim->world));
        entries[i].event.log_line = (uint32_t)tx_line_number(line);
        tx_enqueue(sim, &entries[i]);
    }
    run_until(sim, sim->now);
}

/* A later line may give a pull a better start, which is not reported again. */
static void report_pull(tx_simulator *sim)
{
    unsigned changes = tx_world_changes(sim->world);
    if (changes & TX_PULL_STARTED && sim->last_pull != tx_world_pull(sim->world)->number) {
        sim->last_pull = tx_world_pull(sim->world)->number;
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_PULL, .kind = "start"});
    } else if (changes & TX_PULL_ENDED) {
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_PULL, .kind = "end"});
    }
}

static void play(tx_simulator *sim, const tx_line *line)
{
    if (isnan(sim->origin))
        sim->origin = tx_line_time(line) - sim->now;
    run_until(sim, tx_line_time(line) - sim->origin);
    tx_sim_ok(sim, tx_world_apply(sim->world, line, &sim->error));
    if (tx_world_changes(sim->world) & TX_LOG_JOINED)
        sim->origin = tx_line_time(line) - sim->now;
    tx_world_set_time(sim->world, sim->origin + sim->now); /* a line may be stamped too early */
    start_period(sim);
    report_pull(sim);
    offer_line(sim, line);
}

tx_status tx_simulator_play(tx_simulator *sim, const tx_line *line, tx_error *error)
{
    if (!line) {
        tx_set_error(error, TX_ERROR_USAGE, "there is no line to play");
        return TX_ERROR_USAGE;
    }
    if (!begin(sim, error))
        return TX_ERROR_BUSY;
    play(sim, line);
    return end(sim, error);
}

tx_status tx_simulator_feed(tx_simulator *sim, const char *text, size_t length, tx_error *error)
{
    tx_error own_error;
    error = error ? error : &own_error;
    if (!begin(sim, error))
        return TX_ERROR_BUSY;
    const tx_line *line = tx_log_read_line(sim->log, text, length, error);
    if (line)
        play(sim, line);
    tx_status status = end(sim, error);
    return line ? status : error->code;
}
