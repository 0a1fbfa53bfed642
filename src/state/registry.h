/* Things that are found by a hash and listed in order. Each embeds a tx_registered as its first
 * field.
 *
 * The two memberships are apart: an unset capture is hashed but not listed, and an entity without
 * an ID is listed but not hashed. */
#ifndef TX_STATE_REGISTRY_H
#define TX_STATE_REGISTRY_H

#include "base/memory.h"

typedef struct tx_registered {
    struct tx_registered *previous, *next; /* in the list */
    struct tx_registered *chain;           /* in its bucket */
    uint32_t hash;
} tx_registered;

/* All zero is an empty one. */
typedef struct tx_registry {
    tx_registered **buckets;
    size_t bucket_count; /* a power of two, or 0 */
    size_t hashed_count;
    tx_registered *first, *last;
} tx_registry;

/* The start of the chain that holds any node with this hash. */
static inline tx_registered *tx_registry_chain(const tx_registry *registry, uint32_t hash)
{
    return registry->buckets ? registry->buckets[hash & (registry->bucket_count - 1)] : NULL;
}

/* Files the node under node->hash. False when out of memory. */
bool tx_registry_hash(tx_registry *registry, const tx_allocator *allocator, tx_registered *node);
void tx_registry_unhash(tx_registry *registry, tx_registered *node);

static inline void tx_registry_list(tx_registry *registry, tx_registered *node)
{
    node->previous = registry->last;
    node->next = NULL;
    *(registry->last ? &registry->last->next : &registry->first) = node;
    registry->last = node;
}

static inline void tx_registry_unlist(tx_registry *registry, tx_registered *node)
{
    *(node->previous ? &node->previous->next : &registry->first) = node->next;
    *(node->next ? &node->next->previous : &registry->last) = node->previous;
}

/* The nodes are their owner's to free. */
void tx_registry_free(tx_registry *registry, const tx_allocator *allocator);

#endif
