/* A firing's way from its trigger's condition through the queue: delays, loops and mutexes. */
#include "simulation/simulator.h"

/* Where an action stands in a firing. */
typedef struct place {
    const tx_actions *siblings;
    size_t position;
    tx_loop_run *loop, *pass; /* as in tx_entry */
} place;

static const tx_pack_field *trigger_field(const tx_simulator *sim, tx_field_role role)
{
    return tx_field_for(&sim->trigger->model->element, role);
}

void tx_sim_enter(tx_simulator *sim, tx_live_trigger *trigger, tx_firing *firing)
{
    sim->trigger = trigger;
    sim->firing = firing;
    tx_vm_set_state(sim->vm, firing ? firing->context : sim->state);
    tx_vm_set_state(sim->observer, firing ? firing->context : sim->state);
}

/* Sets _i to the counter of a loop, or to what it is outside all loops. */
static bool show_counter(tx_simulator *sim, const tx_loop_run *run)
{
    tx_firing *firing = sim->firing;
    int32_t counter = run ? run->counter : firing->counter;
    if (!firing->shows_counter || firing->shown_counter != counter)
        firing->shows_counter = tx_sim_set_special(sim, "_i", firing->shown_counter = counter);
    return firing->shows_counter;
}

/* ---- Queuing ---- */

static tx_loop_run *held(tx_loop_run *run)
{
    if (run)
        run->holders++;
    return run;
}

static tx_entry *new_entry(tx_simulator *sim, place at, tx_str tag)
{
    tx_entry *entry = tx_new_entry(sim, sim->trigger, tag.length + 1);
    if (!entry)
        return NULL;
    entry->firing = sim->firing;
    entry->firing->holders++;
    entry->siblings = at.siblings;
    entry->position = at.position;
    entry->loop = held(at.loop);
    entry->pass = held(at.pass);
    entry->tag = tx_text_in_entry(entry, 0, tag);
    return entry;
}

static bool add_entry(tx_simulator *sim, place at, double due)
{
    const tx_action *action = at.siblings->items[at.position];
    tx_live_trigger *trigger = sim->trigger;
    if (trigger->pack->queued[action->index] > 0) {
        if (action->refire_interrupts && (!tx_sim_charge(sim, trigger->waiting) ||
                                          !tx_remove_entries(sim, trigger, action, NULL)))
            return false;
        if (!action->refire_requeues) {
            tx_sim_refuse(sim, TX_REFUSED_REFIRE, &action->element.part, NULL,
                          "action %zu was still waiting, and may not be queued again",
                          at.position + 1);
            return true;
        }
    }
    tx_str tag;
    if (!tx_sim_text(sim, tx_field_for(&action->element, TX_ROLE_TAG), &tag) ||
        (tx_trim(tag).length == 0 && !tx_sim_text(sim, trigger_field(sim, TX_ROLE_TAG), &tag)))
        return false;
    tx_entry *entry = new_entry(sim, at, tag);
    if (entry)
        entry->due = due;
    return entry && tx_enqueue(sim, entry);
}

static bool delay_of(tx_simulator *sim, const tx_action *action, double *delay)
{
    return tx_sim_millis(sim, tx_field_for(&action->element, TX_ROLE_DELAY), delay);
}

/* Queues the actions of a trigger or a loop. A sequential trigger queues only the first of them.
 * Otherwise the delays add up, and all are known before any action is queued. */
static bool queue_actions(tx_simulator *sim, const tx_actions *actions, tx_loop_run *loop,
                          double base)
{
    size_t count = sim->trigger->model->sequential && actions->count ? 1 : actions->count;
    double *delays = tx_arena_array(&sim->scratch, count + 1, sizeof *delays);
    if (!delays)
        return tx_sim_no_memory(sim);
    for (size_t i = 0; i < count; i++)
        if (!delay_of(sim, actions->items[i], &delays[i]))
            return false;
    for (size_t i = 0; i < count; i++) {
        base += delays[i];
        if (!add_entry(sim, (place){actions, i, loop, NULL}, base))
            return false;
    }
    return true;
}

/* ---- Firing ---- */

static double base_time(const tx_simulator *sim, double period)
{
    const tx_live_trigger *trigger = sim->trigger;
    if (trigger->model->scheduling == TX_FROM_PERIOD)
        return trigger->run.last_fired + period > sim->now ? trigger->run.last_fired + period
                                                           : sim->now;
    if (trigger->model->scheduling != TX_FROM_LAST_ACTION || !trigger->entries)
        return sim->now;
    double latest = trigger->entries->due;
    for (const tx_entry *entry = trigger->entries; entry; entry = entry->next)
        latest = entry->due > latest ? entry->due : latest;
    return latest;
}

static bool condition_passes(tx_simulator *sim, const tx_condition *condition, tx_str *reason)
{
    return sim->firing->force & TX_FORCE_CONDITIONS ||
           tx_sim_passes(sim, condition, tx_sim_explains(sim) ? reason : NULL);
}

/* Tests the trigger's condition and its rules for refiring, and queues its actions. Returns false
 * only for an error, and not if one of those stops it. */
static bool fire(tx_simulator *sim)
{
    tx_live_trigger *trigger = sim->trigger;
    const tx_trigger *model = trigger->model;
    tx_str reason = TX_STR("");
    if (!condition_passes(sim, model->condition, &reason))
        return !tx_sim_refuse(sim, TX_REFUSED_CONDITION, &model->condition->element.part, NULL,
                              "its condition was false: %s", reason.data);

    double period = 0;
    bool needs_period = model->denies_in_period ||
                        (model->scheduling == TX_FROM_PERIOD && trigger->run.last_fired >= 0);
    bool has_period =
        !needs_period || tx_sim_millis(sim, trigger_field(sim, TX_ROLE_PERIOD), &period);
    double base = base_time(sim, period);
    trigger->run.last_fired = sim->now;
    if (!has_period)
        return false;
    if (model->denies_in_period)
        trigger->run.blocked_until = sim->now + period;

    bool was_queued = trigger->entries != NULL;
    if (model->interrupts_previous)
        tx_remove_entries(sim, trigger, NULL, NULL);
    if (was_queued && model->denies_while_queued)
        return !tx_sim_refuse(sim, TX_REFUSED_REFIRE, &model->element.part, NULL,
                              "actions of an earlier firing were still waiting, and it may not "
                              "refire until they have run");
    tx_sim_count_firing(sim);
    return queue_actions(sim, &model->actions, NULL, base);
}

/* Puts the firing off until it has the trigger's mutex. Even if that is free, the firing goes on
 * only after the present event, as one that had to wait does. */
static bool wait_for_mutex(tx_simulator *sim, const tx_pack_field *field)
{
    tx_str name;
    tx_entry *entry =
        tx_sim_text(sim, field, &name) ? new_entry(sim, (place){0}, TX_STR("")) : NULL;
    if (!entry)
        return false;
    bool taken = false;
    sim->firing->mutex = tx_take_mutex(sim, name, entry, &taken);
    if (!sim->firing->mutex)
        tx_free_entry(sim, entry);
    else if (taken)
        tx_append_entry(&sim->resumed, entry);
    return sim->firing->mutex != NULL;
}

void tx_start_firing(tx_simulator *sim)
{
    const tx_pack_field *mutex = trigger_field(sim, TX_ROLE_MUTEX);
    if (!tx_sim_charge(sim, TX_WORK_OF_ITEM) ||
        !(tx_field_is_blank(mutex) ? fire(sim) : wait_for_mutex(sim, mutex)))
        tx_sim_report_error(sim, &sim->trigger->model->element.part);
}

/* ---- Running an entry ---- */

/* Queues what follows an action that has ended: the next one of a sequential firing, or after the
 * last one of a loop's body the loop's next pass. */
static bool go_on(tx_simulator *sim, const tx_entry *entry)
{
    tx_loop_run *loop = entry->loop;
    bool is_last = entry->position + 1 == entry->siblings->count;
    if (entry->cancelled || (is_last ? !loop : !sim->trigger->model->sequential))
        return true;
    place next = is_last ? (place){loop->siblings, loop->position, loop->outer, loop}
                         : (place){entry->siblings, entry->position + 1, loop, NULL};
    const tx_element *element = &next.siblings->items[next.position]->element;
    double delay;
    return (!entry->pass || show_counter(sim, loop)) &&
           tx_sim_millis(sim, tx_field_for(element, is_last ? TX_ROLE_X : TX_ROLE_DELAY), &delay) &&
           add_entry(sim, next, sim->now + delay);
}

static bool advance_counter(tx_simulator *sim, tx_entry *entry)
{
    const tx_element *element = &tx_action_of(entry)->element;
    if (entry->pass) {
        const tx_pack_field *field = tx_field_for(element, TX_ROLE_VALUE);
        int32_t increment = 1;
        if (field && !tx_sim_whole(sim, field, &increment))
            return false;
        entry->pass->counter = (int32_t)((uint32_t)entry->pass->counter + (uint32_t)increment);
        return true;
    }
    int32_t first;
    if (!tx_sim_whole(sim, tx_field_for(element, TX_ROLE_INDEX), &first))
        return false;
    entry->pass = tx_alloc(&sim->allocator, sizeof *entry->pass);
    if (!entry->pass)
        return tx_sim_no_memory(sim);
    *entry->pass = (tx_loop_run){held(entry->loop), entry->siblings, entry->position, 1, first};
    return true;
}

/* Makes one pass. In a trigger that is not sequential, nothing waits for a loop, so what follows
 * it is queued after its first pass. */
static bool run_loop(tx_simulator *sim, tx_entry *entry)
{
    const tx_action *action = tx_action_of(entry);
    bool is_first = !entry->pass, is_sequential = sim->trigger->model->sequential;
    bool repeats = !action->loop_condition || action->loop_condition->element.part.enabled;
    if (repeats) {
        if (!advance_counter(sim, entry) || !show_counter(sim, entry->pass))
            return false;
        repeats = tx_sim_passes(sim, action->loop_condition, NULL);
        if (!repeats && !is_first && !entry->loop && is_sequential)
            sim->firing->counter = entry->pass->counter;
    }
    repeats = repeats && action->loop_actions.count > 0;
    if (repeats && !queue_actions(sim, &action->loop_actions, entry->pass, sim->now))
        return false;
    return (is_sequential ? repeats : !is_first) || go_on(sim, entry);
}

static bool acquire(tx_simulator *sim, tx_entry *entry, tx_str name)
{
    /* The running entry is about to be freed, so a copy waits. */
    tx_entry *waiter =
        new_entry(sim, (place){entry->siblings, entry->position, entry->loop, NULL}, TX_STR(""));
    bool taken = true;
    bool ok = waiter && tx_take_mutex(sim, name, waiter, &taken);
    if (waiter && taken)
        tx_free_entry(sim, waiter);
    return ok && (!taken || go_on(sim, entry));
}

static bool release(tx_simulator *sim, tx_str name)
{
    tx_mutex *mutex = tx_map_get(&sim->mutexes, name);
    if (!mutex || mutex->owner != sim->firing->serial)
        return tx_fail(&sim->error, TX_ERROR_VALUE,
                       "cannot release the mutex '%.*s', which this firing does not hold",
                       TX_QUOTE(name));
    if (mutex == sim->firing->mutex && mutex->count == 1)
        sim->firing->mutex = NULL;
    tx_give_mutex_back(sim, mutex);
    return true;
}

static void add_to_history(tx_firing *firing, bool ran)
{
    size_t at = firing->history_count++;
    firing->last_ran = ran;
    if (at < TX_HISTORY_LENGTH)
        firing->history[at / 8] =
            (uint8_t)((at % 8 ? firing->history[at / 8] : 0) | (unsigned)ran << at % 8);
}

static bool run(tx_simulator *sim, tx_entry *entry)
{
    const tx_action *action = tx_action_of(entry);
    tx_str name, reason = TX_STR("");
    if (!tx_sim_charge(sim, TX_WORK_OF_ACTION) ||
        !show_counter(sim, entry->pass ? entry->pass : entry->loop))
        return false;
    bool passes = condition_passes(sim, action->condition, &reason);
    add_to_history(sim->firing, passes);
    if (!passes) {
        tx_sim_refuse(sim, TX_REFUSED_ACTION, &action->element.part, NULL,
                      "the condition of action %zu (%s) was false: %s", entry->position + 1,
                      action->element.part.name, reason.data);
        return (entry->pass && !sim->trigger->model->sequential) || go_on(sim, entry);
    }
    if (action->op == TX_DO_LOOP)
        return run_loop(sim, entry);
    if (action->op != TX_DO_ACQUIRE_MUTEX && action->op != TX_DO_RELEASE_MUTEX)
        return tx_carry_out(sim, action) && go_on(sim, entry);
    if (!tx_sim_text(sim, tx_field_for(&action->element, TX_ROLE_NAME), &name))
        return false;
    return action->op == TX_DO_ACQUIRE_MUTEX ? acquire(sim, entry, name)
                                             : release(sim, name) && go_on(sim, entry);
}

void tx_run_entry(tx_simulator *sim, tx_entry *entry)
{
    tx_sim_enter(sim, entry->sender, entry->firing);
    sim->running = entry;
    if (!entry->sender->run.halted && !run(sim, entry))
        tx_sim_report_error(sim, &tx_action_of(entry)->element.part);
    sim->running = NULL;
}

void tx_resume_entry(tx_simulator *sim, tx_entry *entry)
{
    tx_sim_enter(sim, entry->sender, entry->firing);
    if (entry->sender->run.halted)
        return;
    if (!(entry->siblings ? show_counter(sim, entry->loop) && go_on(sim, entry) : fire(sim)))
        tx_sim_report_error(sim, &sim->trigger->model->element.part);
}
