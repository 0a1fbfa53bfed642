/* Who is in the world, their timers, and the zone. */
#include "fight/world.h"

#include <math.h>

#include "base/number.h"
#include "state/state.h"

#define NOBODY 0xE0000000U

/* A log that starts mid-fight has no lines that add its entities, so a mention makes one.
 * Stragglers are also mentioned just after their removal, and would pile up if they never lapsed.
 */
enum { STRAY_LIFE_MS = 5 * 60 * 1000 };

/* ---- Timers ----
 *
 * An actor keeps when each status and cast began. Its entity gets the seconds only when something
 * looks it up, so moving the clock costs nothing, however many entities there are. What a later
 * line does must not depend on whether anything has looked, so lines too end what has run out. */

enum { MOST_STATUSES = 120 }; /* twice what the game allows */

/* A status outlives its timer by this much, in case the line that removes it never comes. */
#define GRACE_SECONDS 2.0

/* Logs give a stance or the like either this duration or 0. */
#define ENDLESS_SECONDS 9999.0F

static double seconds_left(const tx_world *world, const tx_timed_status *status)
{
    bool endless = status->seconds == 0 || status->seconds == ENDLESS_SECONDS;
    return status->seconds - (endless ? 0 : tx_seconds_since(world, status->since_ms));
}

static void drop_status(tx_actor *actor, size_t index)
{
    actor->status_count--;
    memmove(actor->statuses + index, actor->statuses + index + 1,
            (actor->status_count - index) * sizeof *actor->statuses);
}

static bool has_lapsed(const tx_actor *actor, size_t index)
{
    return seconds_left(actor->world, &actor->statuses[index]) < -GRACE_SECONDS;
}

static void drop_lapsed(tx_actor *actor)
{
    for (size_t i = actor->status_count; i-- > 0;)
        if (has_lapsed(actor, i))
            drop_status(actor, i);
}

static size_t find_status(const tx_actor *actor, uint16_t id, uint32_t source)
{
    size_t i = 0;
    while (i < actor->status_count &&
           (actor->statuses[i].id != id || actor->statuses[i].source != source))
        i++;
    return i;
}

bool tx_reserve_statuses(tx_actor *actor, size_t count)
{
    tx_entity *entity = actor->entity;
    if (count <= actor->status_capacity && count <= entity->effect_capacity)
        return true;
    return (TX_RESERVE(&entity->allocator, entity->effects, entity->effect_capacity, count) &&
            TX_RESERVE(&entity->allocator, actor->statuses, actor->status_capacity, count)) ||
           tx_fail_memory(&actor->world->problem);
}

void tx_add_status(tx_actor *actor, tx_timed_status status)
{
    size_t index = find_status(actor, status.id, status.source);
    if (index < actor->status_count ? has_lapsed(actor, index) : index == MOST_STATUSES) {
        drop_lapsed(actor);
        index = actor->status_count;
    }
    if (index == MOST_STATUSES) {
        drop_status(actor, 0);
        index--;
    }
    if (!tx_reserve_statuses(actor, index + 1))
        return;
    status.since_ms = actor->world->now_ms;
    actor->statuses[index] = status;
    actor->status_count += index == actor->status_count;
    actor->has_had_statuses = true;
}

/* Lets other worlds copy the actor, unless the line has changed too many or one is unknown. */
static void note_change(tx_world *world, const tx_actor *actor)
{
    tx_simple_change *simple = &world->simple;
    simple->is_all &= actor && simple->count < TX_COUNT(simple->actors);
    if (simple->is_all)
        simple->actors[simple->count++] = actor;
}

void tx_remove_status(tx_world *world, uint32_t bearer, uint16_t id, uint32_t source)
{
    tx_actor *actor = tx_find_actor(world, bearer);
    size_t index = actor ? find_status(actor, id, source) : 0;
    note_change(world, actor);
    if (actor && index < actor->status_count)
        drop_status(actor, index);
}

void tx_end_cast(tx_actor *actor)
{
    static const tx_property_key cleared[] = {
        TX_P_IS_CASTING,    TX_P_CAST_ID, TX_P_CAST_TARGET_ID, TX_P_CAST_TIME,
        TX_P_MAX_CAST_TIME, TX_P_CAST_X,  TX_P_CAST_Y,         TX_P_CAST_Z};
    actor->is_casting = false;
    for (size_t i = 0; i < TX_COUNT(cleared); i++)
        actor->entity->numbers[cleared[i]] = 0;
}

static void refresh_cast(tx_actor *actor)
{
    double *numbers = actor->entity->numbers;
    numbers[TX_P_CAST_TIME] = (float)tx_seconds_since(actor->world, actor->cast_start_ms);
    if (numbers[TX_P_CAST_TIME] > numbers[TX_P_MAX_CAST_TIME])
        tx_end_cast(actor);
}

static void refresh_statuses(tx_actor *actor)
{
    drop_lapsed(actor);
    for (size_t i = 0; i < actor->status_count; i++) {
        const tx_timed_status *status = &actor->statuses[i];
        /* Logs count in milliseconds; any finer digits are the noise of a float. */
        double left = rint(fmax(seconds_left(actor->world, status), 0) * 1000) / 1000;
        actor->entity->effects[i] = (tx_effect){status->id, status->stack, (float)left};
    }
    actor->entity->effect_count = actor->status_count;
}

/* Brings an entity's timers up to the world's time, when something looks the entity up. It writes
 * to the entity directly, since the setters refuse while a run is reading the state. */
static void refresh_actor(tx_tracker *tracker)
{
    tx_actor *actor = (tx_actor *)tracker;
    const tx_world *world = actor->world;
    double *numbers = actor->entity->numbers;
    if (actor->is_casting)
        refresh_cast(actor);
    if (actor->has_had_statuses)
        refresh_statuses(actor);
    if (world->has_combat_lines)
        numbers[TX_P_IN_COMBAT] =
            world->in_combat && (actor->has_fought || numbers[TX_P_IN_PARTY] != 0);
}

/* ---- Actors ---- */

static void note_new_identity(tx_world *world)
{
    world->has_new_identity = true;
    world->simple.is_all = false;
}

static void release_actor(tx_tracker *tracker)
{
    tx_actor *actor = (tx_actor *)tracker;
    tx_entity *entity = actor->entity;
    note_new_identity(actor->world);
    tx_announce(actor);
    entity->tracker = NULL;
    tx_free(&entity->allocator, actor->statuses, actor->status_capacity * sizeof *actor->statuses);
    tx_free(&entity->allocator, actor, sizeof *actor);
}

tx_actor *tx_find_actor(const tx_world *world, uint32_t id)
{
    const tx_entity *entity = tx_entity_as_stored(world->state, id);
    return entity ? (tx_actor *)entity->tracker : NULL;
}

/* Most lines repeat what is known, such as the maximum of HP, which then needs no checking. */
void tx_actor_set(const tx_actor *actor, tx_property_key property, double number)
{
    double known = actor->entity->numbers[property];
    if (number == known && !signbit(number) == !signbit(known))
        return;
    if (property == TX_P_JOB_ID)
        note_new_identity(actor->world);
    tx_entity_set_number(actor->entity, (int)property, number, tx_first_problem(actor->world));
}

/* A player who is alone has no party line, yet is in the party. */
static bool is_in_party(const tx_world *world, uint32_t id)
{
    return id == world->writer || id == tx_player(world->state) ||
           tx_is_listed(world->members, world->party_count, id);
}

static void update_membership(tx_world *world, uint32_t id)
{
    const tx_actor *actor = tx_find_actor(world, id);
    if (!actor)
        return;
    bool in_party = is_in_party(world, id);
    tx_actor_set(actor, TX_P_IN_PARTY, in_party);
    tx_actor_set(actor, TX_P_IN_ALLIANCE,
                 !in_party && tx_is_listed(world->members, world->member_count, id));
}

/* The game holds at most this many players, and fewer other entities than this. A world that has
 * more has missed removals, as with a filtered log. It would grow with every party that comes and
 * goes, and be copied for each player who joins, so the oldest entities go. */
enum { MOST_PLAYERS = 100, MOST_OTHERS = 1000 };

static void forget_surplus(tx_world *world)
{
    size_t players = 0, others = 0;
    for (tx_registered *node = world->state->entities.last, *previous; node; node = previous) {
        previous = node->previous;
        const tx_actor *actor = (const tx_actor *)((tx_entity *)node)->tracker;
        if (actor && !is_in_party(world, actor->id) &&
            !tx_is_listed(world->members, world->member_count, actor->id) &&
            (tx_is_player(actor->id) ? ++players > MOST_PLAYERS : ++others > MOST_OTHERS))
            tx_entity_remove(world->state, actor->id);
    }
}

void tx_set_members(tx_world *world, const uint32_t *ids, size_t count, size_t party_count)
{
    size_t former = world->member_count;
    bool has_anyone_left = false;
    for (size_t i = 0; i < former; i++)
        has_anyone_left |= !tx_is_listed(ids, count, world->members[i]);
    world->member_count = world->party_count = 0;
    for (size_t i = 0; i < former; i++)
        update_membership(world, world->members[i]);
    memcpy(world->members, ids, count * sizeof *ids);
    world->member_count = count;
    world->party_count = party_count;
    for (size_t i = 0; i < count; i++)
        update_membership(world, ids[i]);
    if (has_anyone_left)
        forget_surplus(world);
}

static void make_player(tx_world *world, uint32_t id)
{
    uint32_t former = tx_player(world->state);
    tx_set_player(world->state, id);
    update_membership(world, former);
    update_membership(world, id);
}

void tx_set_writer(tx_world *world, uint32_t id)
{
    uint32_t former = world->writer;
    world->writer = id;
    make_player(world, world->wanted_player[0] ? tx_player(world->state) : id);
    update_membership(world, former);
    update_membership(world, id);
}

/* 0 if the text is no ID. */
static uint32_t id_in(tx_str name_or_id)
{
    uint32_t id;
    return name_or_id.length == 8 && tx_read_hex32(name_or_id, &id) ? id : 0;
}

bool tx_goes_by(const tx_entity *entity, tx_str name_or_id)
{
    uint32_t id = tx_entity_id(entity);
    return (id != 0 && id == id_in(name_or_id)) ||
           (tx_is_player(id) && tx_str_equal_nocase(tx_value_text(&entity->name), name_or_id));
}

static void consider_as_player(tx_world *world, const tx_entity *entity)
{
    if (world->wanted_player[0] && !world->found_player &&
        (world->found_player = tx_goes_by(entity, tx_str_of(world->wanted_player))))
        make_player(world, tx_entity_id(entity));
}

void tx_actor_set_text(const tx_actor *actor, tx_property_key property, tx_str text)
{
    tx_entity *entity = actor->entity;
    if (text.length == 0 ||
        tx_str_equal(text,
                     tx_value_text(property == TX_P_NAME ? &entity->name : &entity->world_name)))
        return;
    tx_entity_set_text(entity, (int)property, text.data, text.length, &actor->world->problem);
    note_new_identity(actor->world);
    consider_as_player(actor->world, entity);
}

/* Starts or renews a stray's life. */
static void keep_as_stray(tx_actor *actor)
{
    tx_world *world = actor->world;
    if (actor->is_stray)
        tx_registry_unlist(&world->strays, &actor->among_strays);
    actor->is_stray = true;
    actor->seen_ms = world->now_ms;
    tx_registry_list(&world->strays, &actor->among_strays);
}

/* Logs tell only of changes to these flags, so an entity starts as most do. */
static void give_defaults(tx_actor *actor)
{
    bool is_player = tx_is_player(actor->id);
    tx_actor_set(actor, TX_P_TYPE, is_player ? TX_PLAYER_CHARACTER : TX_BATTLE_NPC);
    tx_actor_set(actor, TX_P_IS_TARGETABLE, true);
    tx_actor_set(actor, TX_P_IS_ENEMY, !is_player);
    update_membership(actor->world, actor->id);
    keep_as_stray(actor);
}

static tx_actor *add_actor(tx_world *world, uint32_t id)
{
    bool is_new = !tx_entity_as_stored(world->state, id); /* the state may have come from a file */
    tx_actor *actor = tx_alloc(&world->state->allocator, sizeof *actor);
    tx_entity *entity = actor ? tx_entity_add(world->state, id, NULL) : NULL;
    if (!entity) {
        tx_free(&world->state->allocator, actor, sizeof *actor);
        tx_fail_memory(&world->problem);
        return NULL;
    }
    *actor = (tx_actor){.tracker = {refresh_actor, release_actor},
                        .world = world,
                        .entity = entity,
                        .id = id,
                        .first_line = world->line_count,
                        .fresh_hp_ms = INT64_MIN};
    entity->tracker = &actor->tracker;
    note_new_identity(world);
    if (is_new)
        give_defaults(actor);
    consider_as_player(world, entity);
    return actor;
}

tx_actor *tx_mention(tx_world *world, uint32_t id)
{
    if (id == 0 || id == NOBODY)
        return NULL;
    tx_actor *actor = tx_find_actor(world, id);
    if (!actor && !(actor = add_actor(world, id)))
        return NULL;
    if (actor->is_stray)
        keep_as_stray(actor);
    if (actor->is_casting)
        refresh_cast(actor);
    note_change(world, actor);
    return actor;
}

void tx_announce(tx_actor *actor)
{
    if (actor->is_stray)
        tx_registry_unlist(&actor->world->strays, &actor->among_strays);
    actor->is_stray = false;
}

void tx_forget_strays(tx_world *world)
{
    while (world->strays.first) {
        tx_actor *oldest =
            (tx_actor *)((char *)world->strays.first - offsetof(tx_actor, among_strays));
        int64_t unseen_ms = world->now_ms - oldest->seen_ms;
        if (unseen_ms <= STRAY_LIFE_MS && unseen_ms >= -STRAY_LIFE_MS)
            return;
        tx_announce(oldest);
        if (!is_in_party(world, oldest->id))
            tx_entity_remove(world->state, oldest->id);
    }
}

void tx_shift_timers(tx_world *world, int64_t ms)
{
    world->encounter_start_ms += ms;
    for (tx_entity *each = NULL; (each = tx_entity_next(world->state, each));) {
        tx_actor *actor = (tx_actor *)each->tracker;
        if (!actor)
            continue;
        actor->seen_ms += ms;
        actor->cast_start_ms += ms;
        actor->fresh_hp_ms = INT64_MIN;
        for (size_t i = 0; i < actor->status_count; i++)
            actor->statuses[i].since_ms += ms;
    }
}

/* ---- The zone ---- */

void tx_set_special(tx_world *world, const char *name, tx_str text)
{
    tx_set(world->state, TX_SPECIALS, name, text.data, text.length, &world->problem);
}

static void name_zone(tx_world *world, tx_str name, uint32_t id)
{
    char decimal[TX_NUMBER_SIZE];
    world->zone_id = id;
    tx_set_special(world, "_zone", name);
    tx_set_special(world, "_ffxivzoneid", (tx_str){decimal, tx_format_integer(id, decimal)});
}

/* The first zone line keeps the entities that came from a state file, which are meant for it. */
static void leave_entities_behind(tx_world *world, bool is_new_zone)
{
    for (tx_entity *each = tx_entity_next(world->state, NULL), *next; each; each = next) {
        next = tx_entity_next(world->state, each);
        tx_actor *actor = (tx_actor *)each->tracker;
        if (is_in_party(world, tx_entity_id(each)))
            continue;
        if (is_new_zone && (actor || world->has_zone_line))
            tx_entity_remove(world->state, tx_entity_id(each));
        else if (world->has_zone_line && actor && !actor->is_stray)
            keep_as_stray(actor);
    }
}

void tx_enter_zone(tx_world *world, tx_str name, uint32_t id)
{
    leave_entities_behind(world, id != world->zone_id);
    if (id != world->zone_id) {
        for (size_t i = 0; i < TX_WAYMARKS; i++)
            if (world->waymarks[i].active)
                tx_set_waymark(world, i, (tx_waymark){.active = false});
        for (int marker = 0; marker < TX_MARKERS; marker++)
            tx_set_marker(world, marker, NULL);
    }
    world->has_zone_line = true;
    name_zone(world, name, id);
}

/* ---- The rest of the API ---- */

tx_world *tx_world_new(tx_state *state, tx_warning_fn *warn, void *user)
{
    tx_world *world = state ? tx_alloc(&state->allocator, sizeof *world) : NULL;
    if (!world)
        return NULL;
    *world = (tx_world){.state = state, .warn = warn, .user = user};
    world->zone_hash = tx_name_hash(TX_SPECIALS, TX_STR("_zone"));
    tx_item given;
    int32_t zone_id;
    if (tx_get(state, TX_SPECIALS, "_ffxivzoneid", 1, 1, &given) &&
        tx_read_int(tx_str_of(given.text), &zone_id))
        world->zone_id = (uint32_t)zone_id;
    return world;
}

/* Going through the entities refreshes each, so they stay as they are at the world's last time. */
void tx_world_free(tx_world *world)
{
    if (!world)
        return;
    for (tx_entity *each = NULL; (each = tx_entity_next(world->state, each));)
        if (each->tracker)
            release_actor(each->tracker);
    tx_free(&world->state->allocator, world, sizeof *world);
}

tx_status tx_take_problem(tx_world *world, tx_error *error)
{
    tx_status status = world->problem.code;
    if (status != TX_OK && error)
        *error = world->problem;
    world->problem.code = TX_OK;
    return status;
}

tx_status tx_world_set_player(tx_world *world, const char *name_or_id, tx_error *error)
{
    tx_str wanted = tx_trim(tx_str_given(name_or_id, TX_STRLEN));
    if (wanted.length >= sizeof world->wanted_player)
        tx_set_error(&world->problem, TX_ERROR_VALUE, "no player has a name as long as that");
    else if (tx_check_changeable(world->state, &world->problem) == TX_OK) {
        memcpy(world->wanted_player, wanted.data, wanted.length);
        world->wanted_player[wanted.length] = '\0';
        world->found_player = false;
        make_player(world, wanted.length > 0 ? id_in(wanted) : world->writer);
        for (tx_entity *each = NULL; (each = tx_entity_next(world->state, each));)
            consider_as_player(world, each);
    }
    return tx_take_problem(world, error);
}

bool tx_world_found_player(const tx_world *world)
{
    return world->wanted_player[0] ? world->found_player : tx_player(world->state) != 0;
}

tx_status tx_world_set_zone(tx_world *world, const char *name, uint32_t id, tx_error *error)
{
    name_zone(world, tx_str_given(name, TX_STRLEN), id);
    return tx_take_problem(world, error);
}

const char *tx_world_zone(const tx_world *world)
{
    const tx_store_entry *zone =
        tx_find_entry(world->state, TX_SPECIALS, TX_STR("_zone"), world->zone_hash);
    return zone ? zone->value.data : "";
}

uint32_t tx_world_zone_id(const tx_world *world)
{
    return world->zone_id;
}

unsigned tx_world_changes(const tx_world *world)
{
    return world->changes;
}

void tx_world_set_time(tx_world *world, double time)
{
    if (time == (double)world->now_ms && time == world->state->times[TX_TIME_NOW])
        return;
    if (fabs(time) < 0x1p53 && tx_set_time(world->state, TX_TIME_NOW, time) == TX_OK)
        world->now_ms = (int64_t)time;
}

double tx_world_time(const tx_world *world)
{
    return (double)world->now_ms;
}

size_t tx_world_party(const tx_world *world, uint32_t ids[TX_PARTY_SIZE])
{
    ids[0] = tx_player(world->state);
    memcpy(ids, world->members, world->party_count * sizeof *ids);
    return world->party_count > 0 ? world->party_count : ids[0] != 0;
}

const tx_pull *tx_world_pull(const tx_world *world)
{
    return world->pull.number > 0 ? &world->pull : NULL;
}
