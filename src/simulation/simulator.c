/* Making a simulator, moving its clock, and playing a line. */
#include "simulation/simulator.h"

#include <math.h>

#include "base/number.h"
#include "fight/world.h"
#include "formula/engine.h"
#include "vm/vm.h"

enum { MS_PER_PERIOD = 1000 };

/* ---- The special names that only a firing knows ---- */

static tx_answer reply_with_path(tx_reply *reply, const tx_part *part)
{
    if (part->parent) {
        reply_with_path(reply, part->parent);
        tx_answer_with(reply, "\\");
    }
    return tx_answer_with(reply, part->name);
}

static tx_answer reply_with_history(const tx_firing *firing, const char *index, tx_reply *reply)
{
    int32_t number;
    if (strcmp(index, "previous") == 0)
        return tx_answer_with(reply, firing->last_ran ? "1" : "0");
    if (!tx_read_strict_int(tx_str_of(index), &number) || number < 1 ||
        (size_t)number > firing->history_count)
        return TX_NOT_FOUND;
    if (number > TX_HISTORY_LENGTH) {
        tx_reply_error(reply, "only the first 4096 actions of a firing are remembered");
        return TX_FAILED;
    }
    return tx_answer_with(reply,
                          firing->history[(number - 1) / 8] >> (number - 1) % 8 & 1 ? "1" : "0");
}

static tx_answer answer(void *user, const char *name, const char *index, const char *member,
                        tx_reply *reply)
{
    tx_simulator *sim = user;
    if (strcmp(name, "_response") == 0)
        return TX_FOUND;
    if (strcmp(name, "_responsecode") == 0)
        return tx_answer_with(reply, sim->firing && sim->firing->has_response ? "200" : "0");
    if (strcmp(name, "_textaura") == 0)
        return tx_answer_aura(sim, "text-aura", index, member, reply);
    if (strcmp(name, "_imageaura") == 0)
        return tx_answer_aura(sim, "image-aura", index, member, reply);
    if (sim->firing) {
        const tx_part *trigger = &sim->trigger->model->element.part;
        if (strcmp(name, "_triggername") == 0)
            return tx_answer_with(reply, trigger->name);
        if (strcmp(name, "_triggerid") == 0)
            return tx_answer_with(reply, trigger->id);
        if (strcmp(name, "_triggerpath") == 0)
            return reply_with_path(reply, trigger);
        if (strcmp(name, "_actionhistory") == 0 && index)
            return reply_with_history(sim->firing, index, reply);
    }
    if (tx_answer_installed(sim, name, index, reply))
        return TX_FOUND;
    return tx_world_answer(sim->world, name, index, member, reply);
}

/* ---- Making and freeing ---- */

void tx_sim_warn_of_line(void *user, size_t line_number, const char *message)
{
    tx_sim_report(user, (tx_report){.type = TX_REPORT_NOTE,
                                    .kind = "log-line",
                                    .text = message,
                                    .log_line = (uint32_t)line_number});
}

tx_vm *tx_sim_new_vm(tx_simulator *sim)
{
    tx_vm *vm = tx_vm_new(sim->engine, sim->state);
    if (vm) {
        tx_vm_set_host(vm, &(tx_host){sizeof(tx_host), sim, .parsed_special = answer});
        tx_vm_seed(vm, 0);
        vm->call.may_leave_chinese = true;
        vm->call.makes_up_addresses = true;
    }
    return vm;
}

/* Makes the simulator one of those that have `shared`, or with NULL the first of its own. */
static bool join(tx_simulator *sim, tx_shared *shared)
{
    if (!shared) {
        if (!(shared = tx_alloc_zeroed(&sim->allocator, sizeof *shared)))
            return false;
        shared->generation = 1;
        shared->sort_keys = tx_map_of(&sim->allocator, sizeof(tx_compiled));
        tx_arena_init(&shared->arena, &sim->allocator, NULL, 0);
        for (size_t i = 0; i < TX_COUNT(shared->searches); i++)
            shared->searches[i].text = (tx_value)TX_NO_STORED_TEXT;
    }
    sim->shared = shared;
    sim->next_copy = shared->simulators;
    shared->simulators = sim;
    return true;
}

static void leave(tx_simulator *sim)
{
    tx_shared *shared = sim->shared;
    tx_simulator **link = &shared->simulators;
    while (*link != sim)
        link = &(*link)->next_copy;
    *link = sim->next_copy;
    tx_unload_packs(sim, !shared->simulators);
    if (shared->simulators)
        return;
    for (tx_compiled *key = NULL; (key = tx_map_next(&shared->sort_keys, key));)
        tx_free_compiled(sim, key);
    tx_map_free(&shared->sort_keys);
    tx_forget_index(shared);
    tx_free(&sim->allocator, shared, sizeof *shared);
}

tx_simulator *tx_make_simulator(const tx_engine *engine, tx_state *state, tx_world *world,
                                tx_shared *shared)
{
    tx_simulator *sim = engine && state ? tx_alloc(&engine->allocator, sizeof *sim) : NULL;
    if (!sim)
        return NULL;
    const tx_allocator *allocator = &engine->allocator;
    *sim = (tx_simulator){.engine = engine,
                          .allocator = *allocator,
                          .state = state,
                          .world = world,
                          .zone = TX_NO_STORED_TEXT,
                          .auras = tx_map_of(allocator, sizeof(tx_live_aura)),
                          .echoes = {.counts = tx_map_of(allocator, sizeof(tx_echo_count)),
                                     .recent = tx_map_of(allocator, sizeof(int64_t))},
                          .defaults = tx_map_of(allocator, 0),
                          .callbacks = tx_map_of(allocator, 0),
                          .origin = NAN,
                          .most_work = TX_MOST_WORK,
                          .mutexes = tx_map_of(allocator, sizeof(tx_mutex)),
                          .recent_speech = tx_map_of(allocator, sizeof(double)),
                          .recent_sounds = tx_map_of(allocator, sizeof(double))};
    tx_arena_init(&sim->arena, allocator, NULL, 0);
    tx_arena_init(&sim->scratch, allocator, NULL, 0);
    if (!join(sim, shared) || !(sim->workspace = tx_state_new(engine)) ||
        !(sim->log = tx_log_new(engine, NULL, NULL)) ||
        (!world &&
         !(sim->world = sim->own_world = tx_world_new(state, tx_sim_warn_of_line, sim))) ||
        !(sim->vm = tx_sim_new_vm(sim)) || !(sim->observer = tx_sim_new_vm(sim))) {
        tx_simulator_free(sim);
        return NULL;
    }
    sim->floor = (tx_floor){engine, sim->world, .now = &sim->now, .last_order = &sim->last_order,
                            .next_end = INFINITY};
    tx_state_set_limits(state, TX_LARGEST_VARIABLE, TX_MOST_VARIABLE_BYTES);
    tx_state_set_limits(sim->workspace, TX_LARGEST_VARIABLE, TX_MOST_VARIABLE_BYTES);
    return sim;
}

tx_simulator *tx_simulator_new(const tx_engine *engine, tx_state *state, tx_world *world,
                               tx_report_fn *report, void *user)
{
    tx_simulator *sim = tx_make_simulator(engine, state, world, NULL);
    if (sim) {
        sim->report = report;
        sim->user = user;
    }
    return sim;
}

void tx_simulator_free(tx_simulator *sim)
{
    if (!sim)
        return;
    tx_vm_free(sim->vm);
    tx_vm_free(sim->observer);
    for (size_t i = 0; i < TX_COUNT(sim->aura_vms); i++)
        tx_vm_free(sim->aura_vms[i]);
    tx_sim_stop_watching(sim, NULL);
    tx_end_auras(sim, NULL);
    tx_map_free(&sim->auras);
    tx_free_queue(sim);
    tx_free_floor(&sim->floor);
    tx_release_text(&sim->allocator, &sim->zone);
    if (sim->shared)
        leave(sim);
    tx_free_compiled(sim, &sim->absent);
    tx_map_free(&sim->recent_speech);
    tx_map_free(&sim->recent_sounds);
    tx_map_free(&sim->echoes.counts);
    tx_map_free(&sim->echoes.recent);
    tx_map_free(&sim->defaults);
    tx_map_free(&sim->callbacks);
    tx_world_free(sim->own_world);
    tx_state_free(sim->own_state);
    tx_log_free(sim->log);
    tx_state_free(sim->workspace);
    tx_arena_free(&sim->arena);
    tx_arena_free(&sim->scratch);
    tx_allocator allocator = sim->allocator;
    tx_free(&allocator, sim->by_number, sim->number_capacity * sizeof(tx_live_trigger *));
    tx_free(&allocator, sim, sizeof *sim);
}

tx_status tx_simulator_set_option(tx_simulator *sim, tx_simulator_option option, bool on)
{
    bool *const flags[] = {&sim->traces, &sim->any_zone, &sim->every_regex, &sim->allows_additions,
                           &sim->is_live};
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

tx_state *tx_simulator_state(tx_simulator *sim)
{
    return sim->state;
}

tx_vm *tx_simulator_vm(tx_simulator *sim)
{
    return sim->observer;
}

/* ---- A call from the host ---- */

bool tx_sim_begin(tx_simulator *sim, tx_error *error)
{
    if (sim->shared->busy)
        return tx_fail(error, TX_ERROR_BUSY, "a report cannot use the simulator that gave it");
    sim->shared->busy = sim;
    sim->out_of_memory = false;
    return true;
}

static void run_until(tx_simulator *sim, double time);

tx_status tx_sim_end(tx_simulator *sim, tx_error *error)
{
    if (sim->events_waiting > 0)
        run_until(sim, sim->now);
    sim->shared->busy = NULL;
    return sim->out_of_memory ? tx_memory_status(error) : TX_OK;
}

/* ---- The clock ---- */

void tx_start_period(tx_simulator *sim)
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
        tx_start_period(sim);
}

/* Lets the floor go next, if it has something due that comes before the queue's first entry. Of all
 * that is due at one time, the ends of shapes come first. */
static bool take_floor_step(tx_simulator *sim, double until)
{
    const tx_instance *block = sim->floor.waiting;
    bool is_end = !block || sim->floor.next_end <= block->time;
    double due = is_end ? sim->floor.next_end : block->time;
    if (due > until)
        return false;
    const tx_entry *entry = sim->heap_count > 0 ? sim->heap[0] : NULL;
    if (entry && (entry->due == due ? !is_end && entry->order < block->order : entry->due < due))
        return false;
    move_clock(sim, due);
    tx_sim_run_floor(sim);
    return true;
}

/* Whoever has been handed a mutex goes before all that is queued. */
static bool take_step(tx_simulator *sim, double until)
{
    if (sim->reports_floor)
        tx_sim_report_floor(sim, false); /* on what the last step or line has done */
    tx_entry *entry = tx_pop_entry(&sim->resumed);
    if (entry) {
        tx_resume_entry(sim, entry);
    } else if (take_floor_step(sim, until)) {
        return true;
    } else if (sim->heap_count > 0 && sim->heap[0]->due <= until) {
        entry = sim->heap[0];
        tx_dequeue(sim, entry);
        move_clock(sim, entry->due);
        if (entry->firing) {
            tx_run_entry(sim, entry);
        } else {
            tx_notice_zone(sim);
            if (entry->event.target)
                tx_test_trigger(sim, entry->event.target, &entry->event);
            else
                tx_offer_event(sim, &entry->event);
        }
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
    if (sim->has_new_packs) {
        tx_install_packs(sim);
        if (!sim->lead) /* whose notes on the packs hold for its members too */
            tx_sim_review_packs(sim);
    }
    sim->has_new_packs = false;
    sim->gap++;
    time = time > sim->now ? time : sim->now;
    while (take_step(sim, time))
        continue;
    move_clock(sim, time);
}

tx_status tx_simulator_run_until(tx_simulator *sim, double time, tx_error *error)
{
    if (!isfinite(time))
        return tx_fail_status(error, TX_ERROR_USAGE,
                              "the clock can only be moved to a finite time");
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    run_until(sim, floor(time));
    return tx_sim_end(sim, error);
}

tx_status tx_simulator_run_until_idle(tx_simulator *sim, tx_error *error)
{
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    double end = sim->now + TX_LONGEST_RUN_ON;
    run_until(sim, sim->now);
    while ((sim->resumed.first || sim->heap_count > 0 || sim->floor.waiting) && take_step(sim, end))
        continue;
    run_until(sim, sim->now);
    return tx_sim_end(sim, error);
}

double tx_simulator_time(const tx_simulator *sim)
{
    return sim->now;
}

double tx_simulator_next_due(const tx_simulator *sim)
{
    double due = fmin(sim->heap_count > 0 ? sim->heap[0]->due : INFINITY,
                      sim->floor.waiting ? sim->floor.waiting->time : INFINITY);
    return sim->resumed.first ? sim->now : isinf(due) ? -1 : due;
}

/* ---- Lines ---- */

/* All that was due has run, so a line's events are next and need not be queued. Only a firing that
 * has been handed a mutex, or an action with a negative delay, comes between two of them. */
static void offer_line(tx_simulator *sim, const tx_line *line)
{
    unsigned changes = tx_world_changes(sim->world);
    tx_str texts[] = {[2] = changes & TX_COMBAT_STARTED ? TX_STR("OnCombatStart")
                                                        : TX_STR("OnCombatEnd")};
    texts[0].data = tx_line_network(line, &texts[0].length);
    texts[1].data = tx_line_parsed(line, &texts[1].length);
    static const tx_source sources[] = {TX_SOURCE_NETWORK, TX_SOURCE_LOG, TX_SOURCE_ACT};
    size_t count = changes & (TX_COMBAT_STARTED | TX_COMBAT_ENDED) ? 3 : 2;
    sim->gap++;
    tx_notice_zone(sim);
    for (size_t i = 0; i < count; i++) {
        tx_offer_event(sim, &(tx_event){sources[i], texts[i], tx_value_text(&sim->zone),
                                        .log_line = (uint32_t)tx_line_number(line)});
        tx_arena_reset(&sim->scratch);
        while (take_step(sim, i + 1 < count ? sim->now - 1 : sim->now))
            continue;
    }
}

/* A later line may give a pull a better start, which is not reported again. */
static void report_pull(tx_simulator *sim)
{
    unsigned changes = tx_world_changes(sim->world);
    if (changes & TX_PULL_STARTED && sim->last_pull != tx_world_pull(sim->world)->number) {
        sim->last_pull = tx_world_pull(sim->world)->number;
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_PULL, .kind = "start"});
        sim->floor.has_changed = true; /* a host that shows only this pull has not seen it yet */
    } else if (changes & TX_PULL_ENDED) {
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_PULL, .kind = "end"});
    }
}

static void play(tx_simulator *sim, const tx_line *line)
{
    if (isnan(sim->origin))
        sim->origin = tx_line_time(line) - sim->now;
    run_until(sim, sim->is_live ? sim->now : tx_line_time(line) - sim->origin);
    const tx_world *lead = sim->lead ? sim->lead->world : NULL;
    uint32_t zone_id = sim->world->zone_id;
    if (sim->is_live)
        tx_apply_live(sim, line);
    else
        tx_sim_ok(sim, tx_world_follow(sim->world, lead, line, &sim->error));
    if (sim->world->zone_id != zone_id) {
        tx_floor_drop_shapes(&sim->floor, NULL);
        tx_floor_drop_waiting(&sim->floor, NULL);
    }
    if (sim->world->changes & TX_LOG_JOINED)
        sim->origin = tx_line_time(line) - sim->now;
    tx_world_set_time(sim->world, sim->origin + sim->now); /* a line may be stamped too early */
    tx_start_period(sim);
    report_pull(sim);
    /* A party's member skips a line on which the lead has tried every regex in vain. If the lead
     * tries none, as with an echo that it has made itself, the members must look for themselves. */
    if (!tx_admit_line(sim, line) || !sim->packs || line->is_stand_in)
        sim->shared->line_may_match = true;
    else if (!sim->lead || sim->shared->line_may_match)
        offer_line(sim, line);
}

tx_status tx_simulator_play(tx_simulator *sim, const tx_line *line, tx_error *error)
{
    if (!line)
        return tx_fail_status(error, TX_ERROR_USAGE, "there is no line to play");
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    play(sim, line);
    return tx_sim_end(sim, error);
}

tx_status tx_simulator_feed(tx_simulator *sim, const char *text, size_t length, tx_error *error)
{
    tx_error own_error;
    error = error ? error : &own_error;
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    const tx_line *line = tx_log_read_line(sim->log, text, length, error);
    if (line)
        play(sim, line);
    tx_status status = tx_sim_end(sim, error);
    return line ? status : error->code;
}
