/* Copying the state of a run from one simulator to another that shares its packs.
 *
 * Most of it is plain values. The care goes into what waits: entries point to their firings, loops
 * and triggers, and the copies must point to the other simulator's. */
#include "fight/copy.h"
#include "simulation/simulator.h"
#include "state/copy.h"
#include "vm/vm.h"

/* The maps lead from the address of a firing or a loop to its copy, since entries share them. */
typedef struct copier {
    tx_simulator *to;
    tx_map firings, loops;
} copier;

static tx_live_trigger *same_trigger(const tx_simulator *sim, const tx_live_trigger *trigger)
{
    tx_loaded_pack *pack = sim->packs;
    while (pack->number != trigger->pack->number)
        pack = pack->next;
    return &pack->triggers[trigger->model->index];
}

tx_firing *tx_copy_firing(tx_simulator *sim, const tx_firing *from)
{
    tx_live_trigger *trigger = same_trigger(sim, from->trigger);
    tx_state *env = tx_env_of(sim, trigger->folder);
    tx_firing *firing = env ? tx_new_firing(sim, trigger) : NULL;
    if (!firing)
        return NULL;
    tx_state *context = firing->context;
    *firing = *from;
    firing->trigger = trigger;
    firing->context = context;
    firing->holders = 1;
    firing->mutex = NULL;
    tx_state_set_base(context, env);
    if (tx_assign_state(context, from->context, &sim->error))
        return firing;
    tx_release_firing(sim, firing);
    tx_sim_no_memory(sim);
    return NULL;
}

/* Gives the firing's copy one more holder. NULL when out of memory. */
static tx_firing *hold_firing(copier *c, const tx_firing *from)
{
    tx_firing **copy = tx_map_put(&c->firings, TX_ADDRESS_KEY(from));
    if (!copy)
        return NULL;
    if (*copy)
        (*copy)->holders++;
    else if ((*copy = tx_copy_firing(c->to, from)) && from->mutex)
        (*copy)->mutex = tx_map_get(&c->to->mutexes, tx_map_key(&c->to->mutexes, from->mutex));
    return *copy;
}

/* The same for a loop, which may be NULL, and for the loops around it. */
static bool hold_loop(copier *c, tx_loop_run **holder, const tx_loop_run *from)
{
    for (; from; holder = &(*holder)->outer, from = from->outer) {
        tx_loop_run **copy = tx_map_put(&c->loops, TX_ADDRESS_KEY(from));
        if (copy && *copy) {
            (*holder = *copy)->holders++;
            return true;
        }
        if (!copy || !(*holder = *copy = tx_alloc(&c->to->allocator, sizeof **copy)))
            return false;
        **copy = (tx_loop_run){NULL, from->siblings, from->position, 1, from->counter};
    }
    return true;
}

/* Between two calls of the host no event is waiting, so every entry has a firing. */
static tx_entry *copy_entry(copier *c, const tx_entry *from)
{
    tx_entry *entry = tx_new_entry(c->to, same_trigger(c->to, from->sender), from->tag.length + 1);
    if (!entry)
        return NULL;
    entry->due = from->due;
    entry->siblings = from->siblings;
    entry->position = from->position;
    entry->tag = tx_text_in_entry(entry, 0, from->tag);
    if ((entry->firing = hold_firing(c, from->firing)) && hold_loop(c, &entry->loop, from->loop) &&
        hold_loop(c, &entry->pass, from->pass))
        return entry;
    tx_free_entry(c->to, entry);
    return NULL;
}

static bool copy_list(copier *c, tx_entry_list *to, const tx_entry_list *from)
{
    for (const tx_entry *each = from->first; each; each = each->next) {
        tx_entry *entry = copy_entry(c, each);
        if (!entry)
            return false;
        tx_append_entry(to, entry);
    }
    return true;
}

/* A trigger lists its entries newest first, so they are queued again from the last. */
static bool copy_queued(copier *c, const tx_entry *from)
{
    while (from && from->next)
        from = from->next;
    for (; from; from = from->previous) {
        tx_entry *entry = copy_entry(c, from);
        c->to->last_order = from->order;
        if (!entry || !tx_enqueue(c->to, entry))
            return false;
    }
    return true;
}

/* For maps whose values own nothing. */
static bool copy_map(tx_map *to, const tx_map *from)
{
    tx_map_free(to);
    for (const void *value = NULL; (value = tx_map_next(from, value));) {
        void *copy = tx_map_put(to, tx_map_key(from, value));
        if (!copy)
            return false;
        memcpy(copy, value, from->value_size);
    }
    return true;
}

static bool copy_pack(copier *c, tx_loaded_pack *to, const tx_loaded_pack *from)
{
    to->reviewed = from->reviewed;
    to->has_defaults = from->has_defaults;
    to->has_started = from->has_started;
    to->first_rank = from->first_rank;
    for (size_t i = 0; i < from->model->folder_count; i++) {
        to->folders[i].enabled = from->folders[i].enabled;
        to->folders[i].in_zone = from->folders[i].in_zone;
        to->folders[i].zone_serial = from->folders[i].zone_serial;
    }
    for (size_t i = 0; i < from->model->trigger_count; i++) {
        to->triggers[i].run = from->triggers[i].run;
        if (!copy_queued(c, from->triggers[i].entries))
            return false;
    }
    return copy_map(&to->overruns, &from->overruns) && copy_map(&to->noted, &from->noted);
}

/* The mutexes come first, since firings point to them, and their waiters last. */
static bool copy_waiting(copier *c, const tx_simulator *from)
{
    tx_map *mutexes = &c->to->mutexes;
    bool ok = copy_map(mutexes, &from->mutexes);
    for (tx_mutex *mutex = NULL; (mutex = tx_map_next(mutexes, mutex));)
        mutex->waiters = (tx_entry_list){0};
    const tx_loaded_pack *original = from->packs;
    for (tx_loaded_pack *pack = c->to->packs; ok && pack; pack = pack->next) {
        ok = copy_pack(c, pack, original);
        original = original->next;
    }
    for (tx_mutex *mutex = NULL; ok && (mutex = tx_map_next(&from->mutexes, mutex));) {
        tx_mutex *copy = tx_map_get(mutexes, tx_map_key(&from->mutexes, mutex));
        ok = copy_list(c, &copy->waiters, &mutex->waiters);
    }
    return ok && copy_list(c, &c->to->resumed, &from->resumed);
}

static bool copy_auras(tx_simulator *to, const tx_simulator *from)
{
    for (const tx_live_aura *aura = NULL; (aura = tx_map_next(&from->auras, aura));) {
        tx_live_aura *copy = tx_map_put(&to->auras, tx_map_key(&from->auras, aura));
        if (!copy)
            return false;
        *copy = *aura;
        copy->text = (tx_value)TX_NO_STORED_TEXT;
        if (!(copy->firing = tx_copy_firing(to, aura->firing))) {
            tx_map_remove(&to->auras, copy);
            return false;
        }
        if (!tx_store_text(&to->allocator, &copy->text, &aura->text, &to->error))
            return false;
    }
    return true;
}

static bool copy_installed(tx_simulator *to, const tx_simulator *from)
{
    to->seats = from->seats;
    to->echoes.utc_offset = from->echoes.utc_offset;
    return copy_map(&to->echoes.counts, &from->echoes.counts) &&
           copy_map(&to->echoes.recent, &from->echoes.recent) &&
           copy_map(&to->defaults, &from->defaults) && copy_map(&to->callbacks, &from->callbacks);
}

/* The log of tx_simulator_feed() numbers the lines, and gives a parsed one its date. */
static bool copy_log(tx_simulator *to, const tx_simulator *from)
{
    tx_log *log = tx_log_copy(from->log);
    if (!log)
        return false;
    tx_log_free(to->log);
    to->log = log;
    return true;
}

static void copy_counters(tx_simulator *to, const tx_simulator *from)
{
    to->origin = from->origin;
    to->now = from->now;
    to->period_start = from->period_start;
    to->period = from->period;
    to->gap = from->gap;
    to->host_tally = from->host_tally;
    to->last_order = from->last_order;
    to->last_rank = from->last_rank;
    to->last_serial = from->last_serial;
    to->last_pull = from->last_pull;
    to->last_aura = from->last_aura;
    to->has_new_packs = from->has_new_packs;
    to->zone_serial = from->zone_serial;
    to->zone_id = from->zone_id;
    to->live = from->live;
    tx_vm_seed(to->vm, from->vm->call.random);
    tx_vm_seed(to->observer, from->observer->call.random);
}

tx_status tx_simulator_restore(tx_simulator *sim, const tx_simulator *from, tx_error *error)
{
    if (!from || from == sim || from->shared != sim->shared)
        return tx_fail_status(error, TX_ERROR_USAGE,
                              "a simulator can only be restored from a copy of it");
    if (tx_check_changeable(sim->state, error) != TX_OK || !tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    tx_sim_stop_watching(sim, NULL);
    tx_end_auras(sim, NULL);
    tx_drop_waiting(sim, NULL);
    copier c = {sim, tx_map_of(&sim->allocator, sizeof(tx_firing *)),
                tx_map_of(&sim->allocator, sizeof(tx_loop_run *))};
    if (!tx_assign_world(sim->world, from->world, &sim->error) || !copy_waiting(&c, from) ||
        !copy_auras(sim, from) || !copy_installed(sim, from) || !copy_log(sim, from) ||
        !tx_assign_floor(&sim->floor, &from->floor) ||
        !copy_map(&sim->recent_speech, &from->recent_speech) ||
        !copy_map(&sim->recent_sounds, &from->recent_sounds) ||
        !tx_store_text(&sim->allocator, &sim->zone, &from->zone, &sim->error)) {
        tx_drop_waiting(sim, NULL);
        tx_sim_no_memory(sim);
    }
    copy_counters(sim, from);
    tx_map_free(&c.firings);
    tx_map_free(&c.loops);
    return tx_sim_end(sim, error);
}

static bool load_same_packs(tx_simulator *copy, const tx_simulator *sim)
{
    tx_loaded_pack **link = &copy->packs;
    for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        if (!(*link = tx_load_pack(copy, pack->model, pack->fields)))
            return false;
        (*link)->number = pack->number;
        link = &(*link)->next;
    }
    return true;
}

tx_simulator *tx_simulator_copy(tx_simulator *sim, tx_report_fn *report, void *user)
{
    tx_state *state = sim->shared->busy ? NULL : tx_state_new(sim->engine);
    tx_simulator *copy = state ? tx_make_simulator(sim->engine, state, NULL, sim->shared) : NULL;
    if (!copy) {
        tx_state_free(state);
        return NULL;
    }
    copy->own_state = state;
    copy->report = report;
    copy->user = user;
    copy->traces = sim->traces;
    copy->any_zone = sim->any_zone;
    copy->every_regex = sim->every_regex;
    copy->allows_additions = sim->allows_additions;
    copy->is_live = sim->is_live;
    copy->most_work = sim->most_work;
    tx_state_set_base(state, tx_state_base(sim->state));
    tx_state_set_limits(state, sim->state->most_items, sim->state->most_bytes);
    if (load_same_packs(copy, sim) && tx_simulator_restore(copy, sim, NULL) == TX_OK)
        return copy;
    tx_simulator_free(copy);
    return NULL;
}
