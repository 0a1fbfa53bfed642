#include "state/registry.h"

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
