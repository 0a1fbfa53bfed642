#include "fight/copy.h"

#include "state/copy.h"

static bool copy_statuses(tx_actor *actor, const tx_actor *from)
{
    if (!tx_reserve_statuses(actor, from->status_count))
        return false;
    actor->status_count = from->status_count;
    if (from->status_count > 0)
        memcpy(actor->statuses, from->statuses, from->status_count * sizeof *actor->statuses);
    return true;
}

/* The entity is already in the world's state. */
static tx_actor *copy_actor(tx_world *world, const tx_actor *from)
{
    tx_actor *actor = tx_alloc(&world->state->allocator, sizeof *actor);
    if (!actor)
        return NULL;
    *actor = *from;
    actor->world = world;
    actor->entity = tx_entity_as_stored(world->state, from->id);
    actor->entity->tracker = &actor->tracker;
    actor->statuses = NULL;
    actor->status_count = actor->status_capacity = 0;
    if (actor->is_stray)
        tx_registry_list(&world->strays, &actor->among_strays);
    return copy_statuses(actor, from) ? actor : NULL;
}

/* The strays go first, so that their list keeps its order. */
static bool copy_actors(tx_world *to, const tx_world *from)
{
    for (const tx_registered *node = from->strays.first; node; node = node->next)
        if (!copy_actor(to, (const void *)((const char *)node - offsetof(tx_actor, among_strays))))
            return false;
    for (const tx_registered *node = from->state->entities.first; node; node = node->next) {
        const tx_actor *actor = (const tx_actor *)((const tx_entity *)node)->tracker;
        if (actor && !actor->is_stray && !copy_actor(to, actor))
            return false;
    }
    return true;
}

bool tx_assign_world(tx_world *to, const tx_world *from, tx_error *error)
{
    if (!tx_assign_state(to->state, from->state, error))
        return false;
    tx_world former = *to;
    *to = *from;
    to->state = former.state;
    to->warn = former.warn;
    to->user = former.user;
    to->strays = former.strays; /* empty, since the old entities are gone */
    to->pull.zone = to->pull_zone;
    return copy_actors(to, from) || tx_fail_memory(error);
}

/* ---- Following another world ---- */

/* Who is in the party depends on the player, and a pack may have moved a marker. */
static void copy_numbers(double *to, const double *from)
{
    double in_party = to[TX_P_IN_PARTY], in_alliance = to[TX_P_IN_ALLIANCE];
    double marker = to[TX_P_MARKER_ID];
    memcpy(to, from, TX_P_COUNT * sizeof *to);
    to[TX_P_IN_PARTY] = in_party;
    to[TX_P_IN_ALLIANCE] = in_alliance;
    to[TX_P_MARKER_ID] = marker;
}

static void follow_actor(tx_actor *actor, const tx_actor *from)
{
    if (actor->is_stray && actor->seen_ms != from->seen_ms)
        tx_mention(actor->world, actor->id);
    copy_numbers(actor->entity->numbers, from->entity->numbers);
    memcpy(actor->placed_by, from->placed_by, sizeof actor->placed_by);
    actor->fresh_hp_ms = from->fresh_hp_ms;
    actor->has_fought = from->has_fought;
    actor->is_casting = from->is_casting;
    actor->cast_start_ms = from->cast_start_ms;
    actor->has_had_statuses = from->has_had_statuses;
    copy_statuses(actor, from);
}

/* A world keeps its own player where the lead may remove them and add them anew. The two actors
 * then have different pasts, which shows in their first lines. */
bool tx_copy_simple_change(tx_world *world, const tx_world *lead)
{
    const tx_simple_change *change = &lead->simple;
    tx_actor *actors[TX_COUNT(change->actors)];
    if (!change->is_all || lead->changes != 0 || lead->line_count != world->line_count)
        return false;
    size_t count = change->count;
    for (size_t i = 0; i < count; i++) {
        actors[i] = tx_find_actor(world, change->actors[i]->id);
        if (!actors[i] || actors[i]->first_line != change->actors[i]->first_line)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        follow_actor(actors[i], change->actors[i]);
    return true;
}
