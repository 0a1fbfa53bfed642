/* What waits: entries and events for their time, and firings for a mutex. An entry keeps its firing
 * and its loops alive. */
#include "simulation/chain.h"

/* ---- Firings and loops ---- */

tx_firing *tx_new_firing(tx_simulator *sim, tx_live_trigger *trigger)
{
    tx_firing *firing = sim->spare_firings;
    tx_state *context = firing ? firing->context : tx_state_new(sim->engine);
    if (firing)
        sim->spare_firings = firing->next_spare;
    else if (!context || !(firing = tx_arena_alloc(&sim->arena, sizeof *firing))) {
        tx_state_free(context);
        tx_sim_no_memory(sim);
        return NULL;
    }
    memset(firing, 0, offsetof(tx_firing, history));
    firing->trigger = trigger;
    firing->context = context;
    firing->holders = 1;
    return firing;
}

void tx_release_firing(tx_simulator *sim, tx_firing *firing)
{
    if (--firing->holders > 0)
        return;
    if (firing->mutex)
        tx_give_mutex_back(sim, firing->mutex);
    if (firing->serial) /* one whose regex did not match has nothing to clear */
        tx_state_clear(firing->context);
    firing->next_spare = sim->spare_firings;
    sim->spare_firings = firing;
}

static void release_loop(tx_simulator *sim, tx_loop_run *run)
{
    while (run && --run->holders == 0) {
        tx_loop_run *outer = run->outer;
        tx_free(&sim->allocator, run, sizeof *run);
        run = outer;
    }
}

/* ---- Entries ---- */

tx_entry *tx_new_entry(tx_simulator *sim, tx_live_trigger *trigger, size_t extra)
{
    if (trigger && trigger->waiting == TX_MOST_WAITING) {
        trigger->run.halted = true;
        tx_set_error(&sim->error, TX_ERROR_LIMIT,
                     "the trigger '%.*s' was stopped: it has %d actions or messages waiting",
                     TX_QUOTE(tx_str_of(trigger->model->element.part.name)), TX_MOST_WAITING);
        return NULL;
    }
    tx_entry *entry = tx_alloc(&sim->allocator, sizeof *entry + extra);
    if (!entry) {
        tx_sim_no_memory(sim);
        return NULL;
    }
    *entry = (tx_entry){.size = sizeof *entry + extra, .sender = trigger, .tag = TX_STR("")};
    if (trigger)
        trigger->waiting++;
    return entry;
}

tx_str tx_text_in_entry(tx_entry *entry, size_t offset, tx_str text)
{
    char *copy = memcpy((char *)(entry + 1) + offset, text.data, text.length);
    copy[text.length] = '\0';
    return (tx_str){copy, text.length};
}

void tx_free_entry(tx_simulator *sim, tx_entry *entry)
{
    if (entry->sender)
        entry->sender->waiting--;
    release_loop(sim, entry->loop);
    release_loop(sim, entry->pass);
    if (entry->firing)
        tx_release_firing(sim, entry->firing);
    tx_free(&sim->allocator, entry, entry->size);
}

/* ---- The queue, a binary heap ---- */

static bool is_before(const tx_entry *a, const tx_entry *b)
{
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void place(tx_simulator *sim, size_t at, tx_entry *entry)
{
    sim->heap[at] = entry;
    entry->heap_index = at;
}

/* Fills the gap at `at` with the entry, which then rises or sinks to its level. */
static void sift(tx_simulator *sim, size_t at, tx_entry *entry)
{
    for (; at > 0 && is_before(entry, sim->heap[(at - 1) / 2]); at = (at - 1) / 2)
        place(sim, at, sim->heap[(at - 1) / 2]);
    for (size_t child; (child = 2 * at + 1) < sim->heap_count; at = child) {
        child += child + 1 < sim->heap_count && is_before(sim->heap[child + 1], sim->heap[child]);
        if (!is_before(sim->heap[child], entry))
            break;
        place(sim, at, sim->heap[child]);
    }
    place(sim, at, entry);
}

static uint32_t *queued_count(const tx_entry *entry)
{
    return &entry->sender->pack->queued[tx_action_of(entry)->index];
}

bool tx_enqueue(tx_simulator *sim, tx_entry *entry)
{
    if (!TX_RESERVE(&sim->allocator, sim->heap, sim->heap_capacity, sim->heap_count + 1)) {
        tx_free_entry(sim, entry);
        return tx_sim_no_memory(sim);
    }
    entry->order = sim->last_order++;
    sift(sim, sim->heap_count++, entry);
    if (entry->firing) {
        entry->next = entry->sender->entries;
        if (entry->next)
            entry->next->previous = entry;
        entry->sender->entries = entry;
        ++*queued_count(entry);
    } else {
        sim->events_waiting++;
    }
    return true;
}

void tx_dequeue(tx_simulator *sim, tx_entry *entry)
{
    tx_entry *last = sim->heap[--sim->heap_count];
    if (last != entry)
        sift(sim, entry->heap_index, last);
    if (entry->firing) {
        *(entry->previous ? &entry->previous->next : &entry->sender->entries) = entry->next;
        if (entry->next)
            entry->next->previous = entry->previous;
        --*queued_count(entry);
    } else {
        sim->events_waiting--;
    }
}

bool tx_queue_event(tx_simulator *sim, tx_live_trigger *sender, const tx_event *event)
{
    tx_entry *entry = tx_new_entry(sim, sender, event->text.length + event->zone.length + 2);
    if (!entry)
        return false;
    entry->due = sim->now;
    entry->event = *event;
    entry->event.text = tx_text_in_entry(entry, 0, event->text);
    entry->event.zone = tx_text_in_entry(entry, event->text.length + 1, event->zone);
    return tx_enqueue(sim, entry);
}

bool tx_send_message(tx_simulator *sim, tx_source source, tx_str text, tx_str zone)
{
    tx_event event = {source, text, zone, .log_line = sim->firing->log_line};
    event.sender = tx_origin_of_event(sim, &event);
    return tx_queue_event(sim, sim->trigger, &event);
}

bool tx_remove_entries(tx_simulator *sim, tx_live_trigger *trigger, const tx_action *action,
                       const tx_regex *tags)
{
    for (tx_entry *entry = trigger->entries, *next; entry; entry = next) {
        next = entry->next;
        bool goes = !action || tx_action_of(entry) == action;
        if (tags && !tx_sim_ok(sim, tx_regex_match(tags, entry->tag.data, entry->tag.length, NULL,
                                                   &goes, &sim->error)))
            return false;
        if (goes) {
            tx_dequeue(sim, entry);
            tx_free_entry(sim, entry);
        }
    }
    return true;
}

/* ---- Mutexes ---- */

void tx_append_entry(tx_entry_list *list, tx_entry *entry)
{
    entry->next = NULL;
    *(list->first ? &list->last->next : &list->first) = entry;
    list->last = entry;
}

tx_entry *tx_pop_entry(tx_entry_list *list)
{
    tx_entry *entry = list->first;
    if (entry)
        list->first = entry->next;
    return entry;
}

tx_mutex *tx_take_mutex(tx_simulator *sim, tx_str name, tx_entry *entry, bool *taken)
{
    tx_mutex *mutex = tx_map_put(&sim->mutexes, name);
    if (!mutex) {
        tx_sim_no_memory(sim);
        return NULL;
    }
    *taken = mutex->count == 0 || mutex->owner == entry->firing->serial;
    if (*taken) {
        mutex->owner = entry->firing->serial;
        mutex->owners_pack = entry->sender->pack->model;
        mutex->count++;
    } else {
        tx_append_entry(&mutex->waiters, entry);
    }
    return mutex;
}

void tx_give_mutex_back(tx_simulator *sim, tx_mutex *mutex)
{
    if (--mutex->count > 0)
        return;
    tx_entry *waiter = tx_pop_entry(&mutex->waiters);
    if (!waiter) {
        tx_map_remove(&sim->mutexes, mutex);
        return;
    }
    mutex->owner = waiter->firing->serial;
    mutex->owners_pack = waiter->sender->pack->model;
    mutex->count = 1;
    tx_append_entry(&sim->resumed, waiter);
}

/* ---- Dropping ---- */

/* The entry's firing does not hand its mutex on, since the next in line may be dropped too. */
static void discard(tx_simulator *sim, tx_entry *entry)
{
    if (entry->firing)
        entry->firing->mutex = NULL;
    tx_free_entry(sim, entry);
}

static void drop_from_list(tx_simulator *sim, tx_entry_list *list, const tx_loaded_pack *pack)
{
    tx_entry_list all = *list;
    *list = (tx_entry_list){0};
    for (tx_entry *entry; (entry = tx_pop_entry(&all));)
        if (!pack || entry->sender->pack == pack)
            discard(sim, entry);
        else
            tx_append_entry(list, entry);
}

static void drop_queued(tx_simulator *sim, tx_entry *entry)
{
    tx_dequeue(sim, entry);
    discard(sim, entry);
}

void tx_drop_waiting(tx_simulator *sim, const tx_loaded_pack *pack)
{
    while (!pack && sim->heap_count > 0)
        drop_queued(sim, sim->heap[sim->heap_count - 1]);
    for (size_t i = 0; pack && i < pack->model->trigger_count; i++)
        while (pack->triggers[i].entries)
            drop_queued(sim, pack->triggers[i].entries);
    drop_from_list(sim, &sim->resumed, pack);
    for (tx_mutex *mutex = tx_map_next(&sim->mutexes, NULL), *next; mutex; mutex = next) {
        next = tx_map_next(&sim->mutexes, mutex);
        drop_from_list(sim, &mutex->waiters, pack);
        if (!pack || mutex->owners_pack == pack->model) {
            mutex->count = 1;
            tx_give_mutex_back(sim, mutex);
        }
    }
}

void tx_free_queue(tx_simulator *sim)
{
    tx_drop_waiting(sim, NULL);
    for (tx_firing *firing = sim->spare_firings; firing; firing = firing->next_spare)
        tx_state_free(firing->context);
    tx_map_free(&sim->mutexes);
    tx_free(&sim->allocator, sim->heap, sim->heap_capacity * sizeof(tx_entry *));
}
