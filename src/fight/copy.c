#include "fight/copy.h"

#include "state/copy.h"

/* The entity is already in the world's state. */
static tx_actor *copy_actor(tx_world *world, const tx_actor *from)
{
    const tx_allocator *allocator = &world->state->allocator;
    tx_actor *actor = tx_alloc(allocator, sizeof *actor);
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
    if (from->status_count == 0)
        return actor;
    actor->statuses = tx_grow(allocator, NULL, &actor->status_capacity, from->status_count,
                              sizeof *actor->statuses);
    if (!actor->statuses)
        return NULL;
    actor->status_count = from->status_count;
    memcpy(actor->statuses, from->statuses, from->status_count * sizeof *actor->statuses);
    return actor;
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
