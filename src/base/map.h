/* The library's hash map. It keeps its entries in the order in which they were added. */
#ifndef TX_BASE_MAP_H
#define TX_BASE_MAP_H

#include "base/memory.h"
#include "base/str.h"

/* ---- Nodes that their owner allocates ----
 *
 * This layer is for keys that are not compared byte by byte. Being hashed and being listed are
 * independent: an unset capture is only hashed, and an entity without an ID is only listed. */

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

/* ---- From bytes to values of one size ---- */

typedef struct tx_map {
    tx_registry nodes;
    tx_allocator allocator;
    size_t value_size;
} tx_map;

/* Allocates nothing until the first entry is added. A value_size of 0 makes a set. */
static inline tx_map tx_map_of(const tx_allocator *allocator, size_t value_size)
{
    return (tx_map){.allocator = *allocator, .value_size = value_size};
}

/* The bytes of an integer or a pointer, as a key. */
#define TX_KEY(variable) ((tx_str){(const char *)&(variable), sizeof(variable)})

/* The key's value, or NULL. A value stays at its address until it is removed. */
void *tx_map_get(const tx_map *map, tx_str key);

/* The same, but a new key is copied and gets a zeroed value. NULL when out of memory. */
void *tx_map_put(tx_map *map, tx_str key);

/* These take a value that the map gave. NULL asks for the first, and comes after the last. */
void *tx_map_next(const tx_map *map, const void *value);
tx_str tx_map_key(const tx_map *map, const void *value); /* it ends in a NUL */
void tx_map_remove(tx_map *map, void *value);

static inline size_t tx_map_count(const tx_map *map)
{
    return map->nodes.hashed_count;
}

/* Leaves the map empty, and ready for use. */
void tx_map_free(tx_map *map);

#endif
