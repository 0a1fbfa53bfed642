/* Statuses and casts. The arena keeps when they began, and the state gets the seconds only when
 * something is about to read them. */
#include "act/actors.h"

#include <math.h>

/* A status outlives its timer by this much, in case the line that removes it never comes. */
#define GRACE_SECONDS 2.0

/* Logs give a stance or the like either this duration or 0. */
#define ENDLESS_SECONDS 9999.0F

static void start_timing(act_arena *arena, act_actor *actor)
{
    if (!actor->is_timed)
        LIST_INSERT_HEAD(&arena->timed, actor, in_timed);
    actor->is_timed = true;
}

/* Time can step back a little between lines. */
static double seconds_since(const act_arena *arena, int64_t start_ms)
{
    return arena->now_ms > start_ms ? (double)(arena->now_ms - start_ms) / 1000 : 0;
}

static double seconds_left(const act_arena *arena, const act_status *status)
{
    bool endless = status->seconds == 0 || status->seconds == ENDLESS_SECONDS;
    return status->seconds - (endless ? 0 : seconds_since(arena, status->since_ms));
}

static void drop_status(act_actor *actor, size_t index)
{
    actor->status_count--;
    memmove(actor->statuses + index, actor->statuses + index + 1,
            (actor->status_count - index) * sizeof *actor->statuses);
}

static void drop_lapsed(const act_arena *arena, act_actor *actor)
{
    for (size_t i = actor->status_count; i-- > 0;) {
        if (seconds_left(arena, &actor->statuses[i]) < -GRACE_SECONDS)
            drop_status(actor, i);
    }
}

static size_t find_status(const act_actor *actor, uint16_t id, uint32_t source)
{
    size_t i = 0;
    while (i < actor->status_count &&
           (actor->statuses[i].id != id || actor->statuses[i].source != source))
        i++;
    return i;
}

void act_add_status(act_arena *arena, act_actor *actor, act_status status)
{
    if (actor->status_count == ACT_MOST_STATUSES)
        drop_lapsed(arena, actor);
    size_t index = find_status(actor, status.id, status.source);
    if (index == ACT_MOST_STATUSES) { /* twice what the game allows */
        drop_status(actor, 0);
        index--;
    }
    act_status *statuses = act_grow(actor->statuses, index, &actor->status_capacity, sizeof status);
    if (!statuses) {
        act_complain(arena, "out of memory");
        return;
    }
    status.since_ms = arena->now_ms;
    statuses[index] = status;
    actor->statuses = statuses;
    actor->status_count += index == actor->status_count;
    start_timing(arena, actor);
}

void act_remove_status(act_actor *actor, uint16_t id, uint32_t source)
{
    size_t index = find_status(actor, id, source);
    if (index < actor->status_count)
        drop_status(actor, index);
}

void act_start_cast(act_arena *arena, act_actor *actor, double seconds)
{
    actor->is_casting = true;
    actor->cast_start_ms = arena->now_ms;
    act_set(arena, actor, ACT_IsCasting, 1);
    act_set(arena, actor, ACT_MaxCastTime, seconds);
    start_timing(arena, actor);
}

void act_end_cast(act_arena *arena, act_actor *actor)
{
    static const act_property cleared[] = {ACT_IsCasting, ACT_CastID,      ACT_CastTargetID,
                                           ACT_CastTime,  ACT_MaxCastTime, ACT_CastX,
                                           ACT_CastY,     ACT_CastZ};
    actor->is_casting = false;
    for (size_t i = 0; i < sizeof cleared / sizeof *cleared; i++)
        act_set(arena, actor, cleared[i], 0);
}

static void settle_cast(act_arena *arena, act_actor *actor)
{
    double elapsed = seconds_since(arena, actor->cast_start_ms);
    if ((float)elapsed > act_get(arena, actor, ACT_MaxCastTime))
        act_end_cast(arena, actor);
    else
        act_set(arena, actor, ACT_CastTime, elapsed);
}

static void settle_statuses(const act_arena *arena, act_actor *actor)
{
    tx_effect effects[ACT_MOST_STATUSES];
    drop_lapsed(arena, actor);
    for (size_t i = 0; i < actor->status_count; i++) {
        const act_status *status = &actor->statuses[i];
        /* Logs count in milliseconds; any finer digits are the noise of a float. */
        double left = rint(fmax(seconds_left(arena, status), 0) * 1000) / 1000;
        effects[i] = (tx_effect){status->id, status->stack, (float)left};
    }
    tx_entity_set_effects(actor->entity, effects, actor->status_count, NULL);
}

void act_arena_settle(act_arena *arena, int64_t unix_ms)
{
    arena->now_ms = unix_ms;
    for (act_actor *actor = LIST_FIRST(&arena->timed), *next; actor; actor = next) {
        next = LIST_NEXT(actor, in_timed);
        if (actor->is_casting)
            settle_cast(arena, actor);
        settle_statuses(arena, actor);
        actor->is_timed = actor->is_casting || actor->status_count > 0;
        if (!actor->is_timed)
            LIST_REMOVE(actor, in_timed);
    }
}
