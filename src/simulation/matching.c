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

void tx_update_active(tx_simulator *sim, tx_loaded_pack *pack, size_t first, size_t end)
{
    for (tx_live_trigger *trigger = pack->triggers + first; first++ < end; trigger++)
        if (!trigger->enabled || disabled_folder(trigger))
            trigger->rank = 0;
        else if (trigger->rank == 0)
            trigger->rank = ++sim->last_rank;
}

static bool search(tx_simulator *sim, const tx_part *part, const tx_pack_field *field, tx_str text,
                   tx_state *captures)
{
    const tx_compiled *compiled = field ? &sim->trigger->pack->fields[field->index] : NULL;
    bool found = false;
    if (!compiled || !compiled->regex || compiled->fault ||
        tx_sim_ok(sim, tx_regex_match(compiled->regex, text.data, text.length, captures, &found,
                                      &sim->error)))
        return found;
    tx_sim_blame(sim, field);
    tx_sim_report_error(sim, part);
    return false;
}

/* ---- Folders' filters ---- */

static bool filter_passes(tx_simulator *sim, const tx_folder *folder, tx_field_role role,
                          tx_str text)
{
    return search(sim, &folder->element.part, tx_field_for(&folder->element, role), text, NULL);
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
    if (!(event->force & TX_FORCE_ACTIVE) && !trigger->enabled)
        return tx_sim_refuse(sim, TX_REFUSED_DISABLED, part, event, "it was disabled");
    if (!(event->force & TX_FORCE_PARENT) && !folders_pass(sim, event))
        return false;
    return event->force & TX_FORCE_REFIRE || sim->now >= trigger->blocked_until ||
           tx_sim_refuse(sim, TX_REFUSED_REFIRE, part, event,
                         "it had fired %lld ms before, and may not refire for %lld ms",
                         (long long)(sim->now - trigger->last_fired),
                         (long long)(trigger->blocked_until - trigger->last_fired));
}

static bool set_up_firing(tx_simulator *sim, tx_firing *firing, const tx_event *event)
{
    tx_state *context = firing->context;
    const tx_live_folder *folder = firing->trigger->folder;
    firing->log_line = event->log_line;
    firing->force = event->force;
    tx_state_set_base(context, folder ? folder->env : sim->state);
    tx_set_time(context, TX_TIME_FIRED, sim->origin + sim->now);
    return tx_sim_ok(sim, tx_set(context, TX_SPECIALS, "_event", event->text.data,
                                 event->text.length, &sim->error)) &&
           tx_sim_ok(sim, tx_set(context, TX_SPECIALS, "_zone", event->zone.data,
                                 event->zone.length, &sim->error));
}

static bool regex_passes(tx_simulator *sim, tx_firing *firing, const tx_event *event)
{
    const tx_live_trigger *trigger = sim->trigger;
    bool matched =
        event->force & TX_FORCE_REGEX ||
        search(sim, &trigger->model->element.part, trigger->regex, event->text, firing->context);
    if (trigger->watch)
        tx_sim_watch_event(sim, event, matched);
    return matched;
}

void tx_test_trigger(tx_simulator *sim, tx_live_trigger *trigger, const tx_event *event)
{
    tx_live_trigger *outer_trigger = sim->trigger;
    tx_firing *outer_firing = sim->firing;
    tx_firing *firing = trigger->halted ? NULL : tx_new_firing(sim, trigger);
    if (!firing)
        return;
    sim->trigger = trigger;
    sim->firing = NULL;
    if (regex_passes(sim, firing, event)) {
        firing->serial = ++sim->last_serial;
        if (may_fire(sim, event) && set_up_firing(sim, firing, event)) {
            tx_sim_enter(sim, trigger, firing);
            tx_sim_trace_match(sim);
            tx_start_firing(sim);
        }
    }
    tx_sim_enter(sim, outer_trigger, outer_firing);
    tx_release_firing(sim, firing);
}

/* ---- All triggers ---- */

static size_t all_triggers_of(tx_simulator *sim, tx_source source)
{
    size_t count = 0;
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        for (size_t i = 0; i < pack->model->trigger_count; i++)
            if (pack->triggers[i].model->source == source && !pack->triggers[i].watch)
                sim->candidates[count++] = &pack->triggers[i];
    return count;
}

static int by_rank(void *unused, const void *a, const void *b)
{
    (void)unused;
    const tx_live_trigger *left = *(void *const *)a, *right = *(void *const *)b;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

/* The active triggers in this zone that might match, in their order. A watched trigger is always
 * among them, so that it can tell what stops it. */
static size_t choose_triggers(tx_simulator *sim, const tx_event *event)
{
    size_t found = sim->every_regex ? all_triggers_of(sim, event->source)
                                    : tx_find_candidates(&sim->indexes[event->source], event->text,
                                                         sim->candidates);
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        tx_live_trigger *trigger = sim->trigger = sim->candidates[i];
        if (trigger->rank && !trigger->watch && is_in_zone(sim, trigger->folder))
            sim->candidates[count++] = trigger;
    }
    sim->trigger = NULL;
    for (tx_live_trigger *trigger = sim->watched; trigger; trigger = trigger->next_watched)
        if (trigger->model->source == event->source)
            sim->candidates[count++] = trigger;
    tx_sort(sim->candidates, count, sizeof *sim->candidates, by_rank, NULL);
    return count;
}

/* The host may set the zone at any time, so it is compared and not only followed by its lines. */
static void notice_zone(tx_simulator *sim)
{
    tx_str zone = tx_str_of(tx_world_zone(sim->world));
    uint32_t id = tx_world_zone_id(sim->world);
    if (sim->zone && id == sim->zone_id && strcmp(zone.data, sim->zone) == 0)
        return;
    tx_sim_forget_zone(sim);
    sim->zone = tx_alloc(&sim->allocator, zone.length + 1);
    if (sim->zone)
        memcpy(sim->zone, zone.data, zone.length + 1);
    sim->zone_id = id;
    sim->zone_serial++;
}

void tx_sim_forget_zone(tx_simulator *sim)
{
    if (sim->zone)
        tx_free(&sim->allocator, sim->zone, strlen(sim->zone) + 1);
}

void tx_offer_event(tx_simulator *sim, const tx_event *event)
{
    notice_zone(sim);
    size_t count = choose_triggers(sim, event);
    for (size_t i = 0; i < count; i++)
        tx_test_trigger(sim, sim->candidates[i], event);
}
