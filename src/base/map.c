#include "base/map.h"

enum { FEWEST_BUCKETS = 16 };

static void push(tx_registered **buckets, size_t bucket_count, tx_registered *node)
{
    tx_registered **bucket = &buckets[node->hash & (bucket_count - 1)];
    node->chain = *bucket;
    *bucket = node;
}

static bool grow(tx_registry *registry, const tx_allocator *allocator)
{
    size_t count = registry->buckets ? 2 * registry->bucket_count : FEWEST_BUCKETS;
    tx_registered **buckets = tx_alloc_zeroed(allocator, count * sizeof(tx_registered *));
    if (!buckets)
        return false;
    for (size_t i = 0; registry->buckets && i < registry->bucket_count; i++) {
        for (tx_registered *node = registry->buckets[i], *chain; node; node = chain) {
            chain = node->chain;
            push(buckets, count, node);
        }
    }
    tx_free(allocator, registry->buckets, registry->bucket_count * sizeof(tx_registered *));
    registry->buckets = buckets;
    registry->bucket_count = count;
    return true;
}

bool tx_registry_hash(tx_registry *registry, const tx_allocator *allocator, tx_registered *node)
{
    if (2 * registry->hashed_count >= registry->bucket_count && !grow(registry, allocator))
        return false;
    push(registry->buckets, registry->bucket_count, node);
    registry->hashed_count++;
    return true;
}

void tx_registry_unhash(tx_registry *registry, tx_registered *node)
{
    tx_registered **link = &registry->buckets[node->hash & (registry->bucket_count - 1)];
    while (*link != node)
        link = &(*link)->chain;
    *link = node->chain;
    registry->hashed_count--;
}

void tx_registry_free(tx_registry *registry, const tx_allocator *allocator)
{
    tx_free(allocator, registry->buckets, registry->bucket_count * sizeof(tx_registered *));
    *registry = (tx_registry){0};
}

/* One block holds this, the value, the key and a NUL. */
typedef struct map_entry {
    tx_registered node;
    size_t key_length;
    double value[];
} map_entry;

static map_entry *entry_of(const void *value)
{
    return (map_entry *)((const char *)value - offsetof(map_entry, value));
}

static size_t entry_size(const tx_map *map, size_t key_length)
{
    return sizeof(map_entry) + map->value_size + key_length + 1;
}

tx_str tx_map_key(const tx_map *map, const void *value)
{
    return (tx_str){(const char *)value + map->value_size, entry_of(value)->key_length};
}

static void *find(const tx_map *map, tx_str key, uint32_t hash)
{
    for (tx_registered *node = tx_registry_chain(&map->nodes, hash); node; node = node->chain) {
        void *value = ((map_entry *)node)->value;
        if (node->hash == hash && tx_str_equal(tx_map_key(map, value), key))
            return value;
    }
    return NULL;
}

void *tx_map_get(const tx_map *map, tx_str key)
{
    return find(map, key, tx_hash(key));
}

void *tx_map_put(tx_map *map, tx_str key)
{
    uint32_t hash = tx_hash(key);
    void *value = find(map, key, hash);
    map_entry *entry = value ? NULL : tx_alloc_zeroed(&map->allocator, entry_size(map, key.length));
    if (!entry)
        return value;
    entry->node.hash = hash;
    entry->key_length = key.length;
    memcpy((char *)entry->value + map->value_size, key.data, key.length);
    if (!tx_registry_hash(&map->nodes, &map->allocator, &entry->node)) {
        tx_free(&map->allocator, entry, entry_size(map, key.length));
        return NULL;
    }
    tx_registry_list(&map->nodes, &entry->node);
    return entry->value;
}

void *tx_map_next(const tx_map *map, const void *value)
{
    tx_registered *node = value ? entry_of(value)->node.next : map->nodes.first;
    return node ? ((map_entry *)node)->value : NULL;
}

void tx_map_remove(tx_map *map, void *value)
{
    map_entry *entry = entry_of(value);
    tx_registry_unhash(&map->nodes, &entry->node);
    tx_registry_unlist(&map->nodes, &entry->node);
    tx_free(&map->allocator, entry, entry_size(map, entry->key_length));
}

void tx_map_free(tx_map *map)
{
    while (map->nodes.last)
        tx_map_remove(map, ((map_entry *)map->nodes.last)->value);
    tx_registry_free(&map->nodes, &map->allocator);
}
