/* Who is in the arena. */
#include "act/actors.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define NOBODY 0xE0000000U

/* A log that starts mid-fight has no lines that add its entities, so a mention makes one.
 * Stragglers are also mentioned just after their removal, and would pile up if they never lapsed.
 */
enum { STRAY_LIFE_MS = 5 * 60 * 1000 };

enum { TYPE_PLAYER = 1, TYPE_BATTLE_NPC = 2 };

act_arena *act_arena_new(tx_state *state, const char *viewer)
{
#define AS_NAME(name) #name,
    static const char *const names[] = {ACT_PROPERTIES(AS_NAME)};
    act_arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        return NULL;
    arena->state = state;
    for (size_t i = 0; i < ACT_PROPERTY_COUNT; i++)
        arena->properties[i] = tx_property(names[i]);
    TAILQ_INIT(&arena->strays);
    LIST_INIT(&arena->timed);

    uint32_t id;
    arena->viewer = viewer;
    if (viewer && strlen(viewer) == 8 && act_read_hex(act_text_of(viewer), &id))
        arena->viewer_id = id;
    if (viewer)
        tx_set_player(state, arena->viewer_id);
    return arena;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void free_actor(act_arena *arena, act_actor *actor)
{
    act_announce(arena, actor);
    if (actor->is_timed)
        LIST_REMOVE(actor, in_timed);
    tdelete(actor, &arena->actors, compare_ids);
    free(actor->statuses);
    free(actor);
}

void act_arena_free(act_arena *arena)
{
    while (arena && arena->actors)
        free_actor(arena, *(act_actor **)arena->actors);
    free(arena);
}

bool act_arena_found_viewer(const act_arena *arena)
{
    return arena->found_viewer;
}

void act_complain(act_arena *arena, const char *format, ...)
{
    if (arena->problem[0])
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(arena->problem, sizeof arena->problem, format, values);
    va_end(values);
}

void act_set(act_arena *arena, const act_actor *actor, act_property property, double number)
{
    tx_error error;
    if (tx_entity_set_number(actor->entity, arena->properties[property], number, &error) != TX_OK)
        act_complain(arena, "%s", error.message);
}

double act_get(const act_arena *arena, const act_actor *actor, act_property property)
{
    return tx_entity_number(actor->entity, arena->properties[property]);
}

void act_set_text(act_arena *arena, const act_actor *actor, act_property property, act_text text)
{
    int number = arena->properties[property];
    tx_error error;
    if (text.length == 0)
        return;
    if (!act_is(text, tx_entity_text(actor->entity, number)) &&
        tx_entity_set_text(actor->entity, number, text.bytes, text.length, &error) != TX_OK)
        act_complain(arena, "%s", error.message);

    /* NPCs can copy a player's name. */
    if (arena->viewer && !arena->found_viewer && property == ACT_Name && act_is_player(actor->id) &&
        act_is_nocase(text, arena->viewer)) {
        arena->found_viewer = true;
        tx_set_player(arena->state, actor->id);
    }
}

act_actor *act_find_actor(const act_arena *arena, uint32_t id)
{
    act_actor **node = tfind(&id, &arena->actors, compare_ids);
    return node ? *node : NULL;
}

static size_t place_among_members(const act_arena *arena, uint32_t id)
{
    size_t place = 0;
    while (place < arena->member_count && arena->members[place] != id)
        place++;
    return place;
}

static void update_membership(act_arena *arena, const act_actor *actor)
{
    if (!actor)
        return;
    size_t place = place_among_members(arena, actor->id);
    act_set(arena, actor, ACT_InParty, place < arena->party_count);
    act_set(arena, actor, ACT_InAlliance,
            place >= arena->party_count && place < arena->member_count);
}

void act_set_members(act_arena *arena, const uint32_t *ids, size_t count, size_t party_count)
{
    size_t former = arena->member_count;
    arena->member_count = arena->party_count = 0;
    for (size_t i = 0; i < former; i++)
        update_membership(arena, act_find_actor(arena, arena->members[i]));
    memcpy(arena->members, ids, count * sizeof *ids);
    arena->member_count = count;
    arena->party_count = party_count;
    for (size_t i = 0; i < count; i++)
        update_membership(arena, act_find_actor(arena, ids[i]));
    tx_set_party_order(arena->state, ids, party_count);
}

static act_actor *add_actor(act_arena *arena, uint32_t id)
{
    bool is_new = !tx_entity_find(arena->state, id); /* the state may have come from a file */
    act_actor *actor = malloc(sizeof *actor);
    if (actor)
        *actor = (act_actor){
            .id = id, .entity = tx_entity_add(arena->state, id, NULL), .fresh_hp_ms = INT64_MIN};
    if (!actor || !actor->entity || !tsearch(actor, &arena->actors, compare_ids)) {
        free(actor);
        act_complain(arena, "out of memory");
        return NULL;
    }
    arena->found_viewer |= id == arena->viewer_id;
    if (is_new) {
        act_set(arena, actor, ACT_Type, act_is_player(id) ? TYPE_PLAYER : TYPE_BATTLE_NPC);
        update_membership(arena, actor);
        actor->is_stray = true;
        TAILQ_INSERT_TAIL(&arena->strays, actor, in_strays);
    }
    return actor;
}

act_actor *act_mention(act_arena *arena, uint32_t id)
{
    if (id == 0 || id == NOBODY)
        return NULL;
    act_actor *actor = act_find_actor(arena, id);
    if (!actor)
        actor = add_actor(arena, id);
    if (actor && actor->is_stray) {
        actor->seen_ms = arena->now_ms;
        TAILQ_REMOVE(&arena->strays, actor, in_strays);
        TAILQ_INSERT_TAIL(&arena->strays, actor, in_strays);
    }
    return actor;
}

void act_announce(act_arena *arena, act_actor *actor)
{
    if (actor->is_stray)
        TAILQ_REMOVE(&arena->strays, actor, in_strays);
    actor->is_stray = false;
}

void act_remove_actor(act_arena *arena, uint32_t id)
{
    act_actor *actor = act_find_actor(arena, id);
    if (actor)
        free_actor(arena, actor);
    tx_entity_remove(arena->state, id);
}

static bool travels_along(const act_arena *arena, uint32_t id)
{
    return id == tx_player(arena->state) || place_among_members(arena, id) < arena->party_count;
}

void act_forget_strays(act_arena *arena)
{
    act_actor *oldest;
    while ((oldest = TAILQ_FIRST(&arena->strays)) &&
           llabs(arena->now_ms - oldest->seen_ms) > STRAY_LIFE_MS) {
        act_announce(arena, oldest);
        if (!travels_along(arena, oldest->id))
            act_remove_actor(arena, oldest->id);
    }
}

void act_leave_zone(act_arena *arena)
{
    for (tx_entity *entity = tx_entity_next(arena->state, NULL), *next; entity; entity = next) {
        next = tx_entity_next(arena->state, entity);
        uint32_t id = (uint32_t)tx_entity_number(entity, arena->properties[ACT_ID]);
        if (!travels_along(arena, id))
            act_remove_actor(arena, id);
    }
    memset(arena->waymarks, 0, sizeof arena->waymarks);
}
