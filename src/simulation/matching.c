/* From an event to the triggers that it fires: regexes, enabled flags and folders' filters. */
#include "base/number.h"
#include "base/sort.h"
#include "simulation/simulator.h"

static const tx_live_folder *disabled_folder(const tx_live_trigger *trigger)
{
    const tx_live_folder *folder = trigger->folder;
    while (folder && folder->enabled)
        folder = folder->parent;
    return folder;
}

/* Has the trigger's regex filed at the next event. The lead of a party has not tried it on the
 * present line, so the members may not skip that. */
static void want_regex(tx_shared *shared, const tx_live_trigger *trigger)
{
    tx_compiled *regex = trigger->regex ? &trigger->pack->fields[trigger->regex->index] : NULL;
    if (!regex || regex->is_wanted)
        return;
    regex->is_wanted = shared->line_may_match = true;
    shared->is_indexed = false;
}

void tx_update_active(tx_simulator *sim, tx_loaded_pack *pack, size_t first, size_t end)
{
    for (tx_live_trigger *trigger = pack->triggers + first; first++ < end; trigger++) {
        bool is_live = trigger->run.enabled && !disabled_folder(trigger);
        if (is_live == (trigger->run.rank != 0))
            continue;
        trigger->run.rank = is_live ? ++sim->last_rank : 0;
        if (is_live)
            want_regex(sim->shared, trigger);
        else
            tx_end_auras_of(sim, trigger);
    }
}

size_t tx_switch_part(tx_simulator *sim, tx_loaded_pack *pack, const tx_part *part, bool on)
{
    const tx_folder *folder = (const tx_folder *)part;
    bool is_folder = part->kind == TX_PART_FOLDER;
    size_t first = is_folder ? folder->first_trigger : ((const tx_trigger *)part)->index;
    size_t end = is_folder ? folder->end_trigger : first + 1;
    *(is_folder ? &pack->folders[folder->index].enabled : &pack->triggers[first].run.enabled) = on;
    tx_update_active(sim, pack, first, end);
    return end - first;
}

/* A regex is not tried if it is invalid, has been given up, or runs into a limit now. */
typedef enum search_result { NOT_TRIED, NO_MATCH, MATCH } search_result;

static search_result search(tx_simulator *sim, const tx_part *part, const tx_pack_field *field,
                            tx_str text, tx_state *captures)
{
    const tx_regex *regex = field ? sim->trigger->pack->fields[field->index].regex : NULL;
    bool found = false;
    if (!regex || tx_sim_given_up(sim, field))
        return NOT_TRIED;
    if (tx_sim_ok(sim,
                  tx_regex_match(regex, text.data, text.length, captures, &found, &sim->error)))
        return found ? MATCH : NO_MATCH;
    tx_sim_blame(sim, field);
    tx_sim_report_error(sim, part);
    return NOT_TRIED;
}

/* ---- Folders' filters ---- */

static bool filter_passes(tx_simulator *sim, const tx_folder *folder, tx_field_role role,
                          tx_str text)
{
    return search(sim, &folder->element.part, tx_field_for(&folder->element, role), text, NULL) ==
           MATCH;
}

static tx_str current_zone_id(const tx_simulator *sim, char digits[TX_NUMBER_SIZE])
{
    return (tx_str){digits, tx_format_integer(tx_world_zone_id(sim->world), digits)};
}

/* Whether the current zone passes this folder's zone filters and all outer ones. It rules out most
 * triggers, and is worked out once for each zone. */
static bool is_in_zone(tx_simulator *sim, tx_live_folder *folder)
{
    if (!folder || sim->any_zone)
        return true;
    if (folder->zone_serial != sim->zone_serial) {
        const tx_folder *model = folder->model;
        char digits[TX_NUMBER_SIZE];
        folder->zone_serial = sim->zone_serial;
        folder->in_zone =
            is_in_zone(sim, folder->parent) &&
            (!model->filters_zone || filter_passes(sim, model, TX_ROLE_ZONE_FILTER,
                                                   tx_str_of(tx_world_zone(sim->world)))) &&
            (!model->filters_zone_id ||
             filter_passes(sim, model, TX_ROLE_ZONE_ID_FILTER, current_zone_id(sim, digits)));
    }
    return folder->in_zone;
}

static bool zone_passes(tx_simulator *sim, const tx_folder *folder, const tx_event *event)
{
    const tx_part *part = &folder->element.part;
    char digits[TX_NUMBER_SIZE];
    tx_str id = event->zone_id.length ? event->zone_id : current_zone_id(sim, digits);
    tx_str zones[] = {event->zone, tx_str_of(tx_world_zone(sim->world))};
    for (size_t i = 0; folder->filters_zone && i < (event->is_direct ? 1U : 2U); i++)
        if (!filter_passes(sim, folder, TX_ROLE_ZONE_FILTER, zones[i]))
            return tx_sim_refuse(
                sim, TX_REFUSED_FILTER, part, event,
                "the folder '%s' is for zones that match '%s', and the zone was '%s'", part->name,
                tx_field_text(tx_field_for(&folder->element, TX_ROLE_ZONE_FILTER)).data,
                zones[i].data);
    return !folder->filters_zone_id || filter_passes(sim, folder, TX_ROLE_ZONE_ID_FILTER, id) ||
           tx_sim_refuse(
               sim, TX_REFUSED_FILTER, part, event,
               "the folder '%s' is for zone IDs that match '%s', and the ID was %s", part->name,
               tx_field_text(tx_field_for(&folder->element, TX_ROLE_ZONE_ID_FILTER)).data, id.data);
}

static bool job_passes(tx_simulator *sim, const tx_folder *folder, const tx_event *event)
{
    const tx_part *part = &folder->element.part;
    const tx_entity *player = tx_entity_find(sim->state, tx_player(sim->state));
    if (!player)
        return tx_sim_refuse(sim, TX_REFUSED_FILTER, part, event,
                             "the folder '%s' is for some jobs only, and the player was not known",
                             part->name);
    int job = (int)tx_entity_number(player, tx_property("JobID"));
    return (job >= 1 && job <= 64 && folder->jobs >> (job - 1) & 1) ||
           tx_sim_refuse(sim, TX_REFUSED_FILTER, part, event,
                         "the folder '%s' is not for the player's job, which has the ID %d",
                         part->name, job);
}

static bool folders_pass(tx_simulator *sim, const tx_event *event)
{
    bool zone_is_cleared =
        sim->any_zone || (!event->is_direct && is_in_zone(sim, sim->trigger->folder) &&
                          strcmp(event->zone.data, tx_world_zone(sim->world)) == 0);
    for (const tx_live_folder *live = sim->trigger->folder; live; live = live->parent) {
        const tx_folder *folder = live->model;
        const tx_part *part = &folder->element.part;
        if (!live->enabled)
            return tx_sim_refuse(sim, TX_REFUSED_DISABLED, part, event,
                                 "the folder '%s' was disabled", part->name);
        if (!(zone_is_cleared || zone_passes(sim, folder, event)) ||
            (folder->filters_job && !job_passes(sim, folder, event)))
            return false;
        if (folder->filters_event && !filter_passes(sim, folder, TX_ROLE_EVENT_FILTER, event->text))
            return tx_sim_refuse(
                sim, TX_REFUSED_FILTER, part, event,
                "the folder '%s' is only for lines that match '%s'", part->name,
                tx_field_text(tx_field_for(&folder->element, TX_ROLE_EVENT_FILTER)).data);
    }
    return true;
}

/* ---- One trigger ---- */

static bool may_fire(tx_simulator *sim, const tx_event *event)
{
    const tx_live_trigger *trigger = sim->trigger;
    const tx_part *part = &trigger->model->element.part;
    if (trigger->model->lacking_permission)
        return tx_sim_refuse(sim, TX_REFUSED_DISABLED, part, event,
                             "its repository lacks the permission %s",
                             trigger->model->lacking_permission);
    if (!(event->force & TX_FORCE_ACTIVE) && !trigger->run.enabled)
        return tx_sim_refuse(sim, TX_REFUSED_DISABLED, part, event, "it was disabled");
    if (!(event->force & TX_FORCE_PARENT) && !folders_pass(sim, event))
        return false;
    return event->force & TX_FORCE_REFIRE || sim->now >= trigger->run.blocked_until ||
           tx_sim_refuse(sim, TX_REFUSED_REFIRE, part, event,
                         "it had fired %lld ms before, and may not refire for %lld ms",
                         (long long)(sim->now - trigger->run.last_fired),
                         (long long)(trigger->run.blocked_until - trigger->run.last_fired));
}

static bool set_up_firing(tx_simulator *sim, tx_firing *firing, const tx_event *event)
{
    tx_state *context = firing->context;
    tx_state *env = tx_env_of(sim, firing->trigger->folder);
    firing->log_line = event->log_line;
    firing->force = event->force;
    firing->sender = event->sender;
    tx_state_set_base(context, env);
    tx_set_time(context, TX_TIME_FIRED, sim->origin + sim->now);
    return env &&
           tx_sim_ok(sim, tx_set(context, TX_SPECIALS, "_event", event->text.data,
                                 event->text.length, &sim->error)) &&
           tx_sim_ok(sim, tx_set(context, TX_SPECIALS, "_zone", event->zone.data,
                                 event->zone.length, &sim->error));
}

static search_result try_regex(tx_simulator *sim, tx_firing *firing, const tx_event *event)
{
    const tx_live_trigger *trigger = sim->trigger;
    search_result result = event->force & TX_FORCE_REGEX
                               ? MATCH
                               : search(sim, &trigger->model->element.part, trigger->regex,
                                        event->text, firing->context);
    if (trigger->watch)
        tx_sim_watch_event(sim, event, result == MATCH);
    return result;
}

bool tx_test_trigger(tx_simulator *sim, tx_live_trigger *trigger, const tx_event *event)
{
    tx_live_trigger *outer_trigger = sim->trigger;
    tx_firing *outer_firing = sim->firing;
    tx_firing *firing = trigger->run.halted ? NULL : tx_new_firing(sim, trigger);
    if (!firing)
        return true;
    sim->trigger = trigger;
    sim->firing = NULL;
    search_result result = try_regex(sim, firing, event);
    if (result == MATCH) {
        firing->serial = ++sim->last_serial;
        if (may_fire(sim, event) && set_up_firing(sim, firing, event)) {
            tx_sim_enter(sim, trigger, firing);
            tx_substitute_captures(sim);
            tx_sim_trace_match(sim);
            tx_start_firing(sim);
        }
    }
    tx_sim_enter(sim, outer_trigger, outer_firing);
    tx_release_firing(sim, firing);
    return result != NO_MATCH;
}

/* ---- The index, which a simulator shares with its copies ---- */

static void forget_searches(tx_shared *shared)
{
    for (size_t i = 0; i < TX_COUNT(shared->searches); i++)
        tx_release_text(&shared->arena.allocator, &shared->searches[i].text);
}

void tx_forget_index(tx_shared *shared)
{
    forget_searches(shared);
    tx_arena_free(&shared->arena);
    memset(shared->indexes, 0, sizeof shared->indexes);
    shared->is_filed = NULL;
    shared->is_indexed = false;
}

/* The index cannot point to a trigger, since each simulator has its own. It gives a number. */
static bool number_triggers(tx_simulator *sim)
{
    size_t count = 0;
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        if (!TX_RESERVE(&sim->allocator, sim->by_number, sim->number_capacity,
                        count + pack->model->trigger_count + 1))
            return false;
        for (size_t i = 0; i < pack->model->trigger_count; i++)
            sim->by_number[count++] = &pack->triggers[i];
    }
    sim->shared->trigger_count = count;
    sim->numbered_generation = sim->shared->generation;
    return true;
}

static bool start_index(tx_shared *shared)
{
    size_t room = shared->trigger_count + 1;
    for (tx_search *s = shared->searches; s < shared->searches + TX_COUNT(shared->searches); s++)
        if (!(s->numbers = tx_arena_array(&shared->arena, room, sizeof *s->numbers)))
            return false;
    return (shared->chosen = tx_arena_array(&shared->arena, room, sizeof *shared->chosen)) &&
           (shared->is_filed = tx_arena_zeroed(&shared->arena, room, sizeof *shared->is_filed));
}

static bool update_index(tx_simulator *sim)
{
    tx_shared *shared = sim->shared;
    if (!shared->is_filed && !start_index(shared))
        return false;
    forget_searches(shared);
    for (uint32_t i = 0; i < shared->trigger_count; i++) {
        const tx_live_trigger *trigger = sim->by_number[i];
        tx_source source = trigger->model->source;
        if (shared->is_filed[i] || !trigger->regex || source == TX_SOURCE_NONE ||
            !trigger->pack->fields[trigger->regex->index].is_wanted)
            continue;
        if (!tx_index_regex(&shared->indexes[source], &shared->arena, trigger->model->pattern, i))
            return false;
        shared->is_filed[i] = true;
    }
    return shared->is_indexed = true;
}

/* In a tx_search, this takes the place of a trigger whose regex has been tried in vain. */
#define RULED_OUT UINT32_MAX

/* The triggers that may match an event. When a party is simulated, each player gets the same line
 * and mostly the same messages, so the last few answers are kept. NULL when out of memory. */
static tx_search *find_candidates(tx_shared *shared, const tx_event *event)
{
    enum { LONGEST_KEPT_TEXT = 4096 };
    tx_str text = event->text;
    bool is_kept = shared->simulators->next_copy && text.length - 1 < LONGEST_KEPT_TEXT;
    for (size_t i = 0; is_kept && i < TX_COUNT(shared->searches); i++) {
        tx_search *known =
            &shared->searches[(shared->newest_search - i) % TX_COUNT(shared->searches)];
        if (known->source == event->source && tx_str_equal(tx_value_text(&known->text), text))
            return known;
    }
    shared->newest_search += is_kept;
    tx_search *search = &shared->searches[shared->newest_search % TX_COUNT(shared->searches)];
    tx_value kept = {.data = text.data, .length = is_kept ? (uint32_t)text.length : 0};
    if (!tx_store_text(&shared->arena.allocator, &search->text, &kept, NULL))
        return NULL;
    search->source = event->source;
    search->count = tx_find_candidates(&shared->indexes[event->source], text, search->numbers);
    return search;
}

/* ---- All triggers ---- */

static int by_rank(void *unused, const void *a, const void *b)
{
    (void)unused;
    uint64_t left = ((const tx_chosen *)a)->trigger->run.rank;
    uint64_t right = ((const tx_chosen *)b)->trigger->run.rank;
    return (left > right) - (left < right);
}

/* Fills the shared `chosen` with the active triggers in this zone that might match, in their order.
 * A watched trigger is always among them, so that it can tell what stops it. Without a search,
 * every trigger is considered. */
static size_t choose_triggers(tx_simulator *sim, tx_source source, tx_search *search)
{
    tx_chosen *chosen = sim->shared->chosen;
    size_t count = 0;
    for (size_t i = 0; i < (search ? search->count : sim->shared->trigger_count); i++) {
        if (search && search->numbers[i] == RULED_OUT)
            continue;
        tx_live_trigger *trigger = sim->trigger = sim->by_number[search ? search->numbers[i] : i];
        if (trigger->run.rank && !trigger->watch && (search || trigger->model->source == source) &&
            is_in_zone(sim, trigger->folder))
            chosen[count++] = (tx_chosen){trigger, search ? &search->numbers[i] : NULL};
    }
    sim->trigger = NULL;
    for (tx_live_trigger *trigger = sim->watched; trigger; trigger = trigger->next_watched)
        if (trigger->model->source == source)
            chosen[count++] = (tx_chosen){trigger, NULL};
    if (count > 1)
        tx_sort(chosen, count, sizeof *chosen, by_rank, NULL);
    return count;
}

/* The host may set the zone at any time, so it is compared and not only followed by its lines. */
void tx_notice_zone(tx_simulator *sim)
{
    const char *zone = tx_world_zone(sim->world);
    uint32_t id = tx_world_zone_id(sim->world);
    if (sim->zone_serial > 0 && id == sim->zone_id && strcmp(zone, sim->zone.data) == 0)
        return;
    sim->zone_id = id;
    sim->zone_serial++;
    tx_value name = tx_value_of(tx_str_of(zone));
    if (!tx_store_text(&sim->allocator, &sim->zone, &name, NULL))
        tx_sim_no_memory(sim);
}

void tx_offer_event(tx_simulator *sim, const tx_event *event)
{
    tx_shared *shared = sim->shared;
    tx_search *search = NULL;
    if ((sim->numbered_generation != shared->generation && !number_triggers(sim)) ||
        (!shared->is_indexed && !update_index(sim)) ||
        (!sim->every_regex && !(search = find_candidates(shared, event)))) {
        tx_sim_no_memory(sim);
        return;
    }
    size_t count = choose_triggers(sim, event->source, search);
    for (const tx_chosen *chosen = shared->chosen; chosen < shared->chosen + count; chosen++)
        if (!tx_test_trigger(sim, chosen->trigger, event) && chosen->in_search)
            *chosen->in_search = RULED_OUT;
    /* A candidate that is inactive in this run was not tried, and may match in a member's. */
    for (size_t i = 0; search && i < search->count; i++)
        shared->line_may_match |= search->numbers[i] != RULED_OUT;
    shared->line_may_match |= !search;
}
