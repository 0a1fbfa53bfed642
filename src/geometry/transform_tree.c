/* Every descendant of a dirty node is dirty. So marking can stop at a node that is dirty already,
 * and refreshing at one that is clean. Removed nodes form a list through next_sibling. */
#include "trigex/transform_tree.h"

#define NO_NODE TX_TRANSFORM_WORLD

static bool is_node(const tx_transform_tree *tree, tx_transform_id id)
{
    return id < tree->used && tree->nodes[id].in_use;
}

static bool can_be_parent(const tx_transform_tree *tree, tx_transform_id id)
{
    return id == TX_TRANSFORM_WORLD || is_node(tree, id);
}

static void attach(tx_transform_node *nodes, tx_transform_id id, tx_transform_id parent)
{
    nodes[id].parent = parent;
    nodes[id].next_sibling = NO_NODE;
    if (parent == TX_TRANSFORM_WORLD)
        return;
    nodes[id].next_sibling = nodes[parent].first_child;
    nodes[parent].first_child = id;
}

static void detach(tx_transform_node *nodes, tx_transform_id id)
{
    if (nodes[id].parent == TX_TRANSFORM_WORLD)
        return;
    tx_transform_id *link = &nodes[nodes[id].parent].first_child;
    while (*link != id)
        link = &nodes[*link].next_sibling;
    *link = nodes[id].next_sibling;
}

/* The node that follows id and its descendants in a depth-first walk from top. */
static tx_transform_id skip_subtree(const tx_transform_node *nodes, tx_transform_id id,
                                    tx_transform_id top)
{
    while (id != top && nodes[id].next_sibling == NO_NODE)
        id = nodes[id].parent;
    return id == top ? NO_NODE : nodes[id].next_sibling;
}

static void mark_dirty(tx_transform_node *nodes, tx_transform_id top)
{
    tx_transform_id id = top;
    while (id != NO_NODE) {
        bool descend = !nodes[id].dirty && nodes[id].first_child != NO_NODE;
        nodes[id].dirty = true;
        id = descend ? nodes[id].first_child : skip_subtree(nodes, id, top);
    }
}

/* Climbs through the dirty ancestors, leaving a trail, and recomputes them on the way back down.
 * Returns how many nodes it recomputed. */
static size_t refresh(tx_transform_node *nodes, tx_transform_id id)
{
    tx_transform_id highest = NO_NODE;
    for (; id != TX_TRANSFORM_WORLD && nodes[id].dirty; id = nodes[id].parent) {
        nodes[id].next_to_refresh = highest;
        highest = id;
    }

    size_t count = 0;
    for (id = highest; id != NO_NODE; id = nodes[id].next_to_refresh) {
        tx_transform_node *node = &nodes[id];
        node->world = node->parent == TX_TRANSFORM_WORLD
                          ? node->local
                          : tx_transform_compose(nodes[node->parent].world, node->local);
        node->dirty = false;
        count++;
    }
    return count;
}

void tx_transform_tree_init(tx_transform_tree *tree, tx_transform_node *storage, size_t capacity)
{
    *tree = (tx_transform_tree){.nodes = storage, .capacity = capacity, .first_free = NO_NODE};
}

bool tx_transform_tree_grow(tx_transform_tree *tree, tx_transform_node *storage, size_t capacity)
{
    if (capacity < tree->capacity)
        return false;
    tree->nodes = storage;
    tree->capacity = capacity;
    return true;
}

static tx_transform_id take_free_node(tx_transform_tree *tree)
{
    tx_transform_id id = tree->first_free;
    if (id == NO_NODE)
        return tree->used < tree->capacity ? tree->used++ : NO_NODE;
    tree->first_free = tree->nodes[id].next_sibling;
    return id;
}

bool tx_transform_tree_add(tx_transform_tree *tree, tx_transform_id parent, tx_transform local,
                           tx_transform_id *id)
{
    if (!can_be_parent(tree, parent))
        return false;
    tx_transform_id added = take_free_node(tree);
    if (added == NO_NODE)
        return false;
    tree->nodes[added] =
        (tx_transform_node){.local = local, .first_child = NO_NODE, .in_use = true, .dirty = true};
    attach(tree->nodes, added, parent);
    *id = added;
    return true;
}

bool tx_transform_tree_remove(tx_transform_tree *tree, tx_transform_id id)
{
    if (!is_node(tree, id))
        return false;
    tx_transform_node *nodes = tree->nodes;
    for (tx_transform_id leaf = id; nodes[id].in_use; leaf = nodes[leaf].parent) {
        while (nodes[leaf].first_child != NO_NODE)
            leaf = nodes[leaf].first_child;
        detach(nodes, leaf);
        nodes[leaf].in_use = false;
        nodes[leaf].next_sibling = tree->first_free;
        tree->first_free = leaf;
    }
    return true;
}

bool tx_transform_tree_parent(const tx_transform_tree *tree, tx_transform_id id,
                              tx_transform_id *parent)
{
    if (!is_node(tree, id))
        return false;
    *parent = tree->nodes[id].parent;
    return true;
}

bool tx_transform_tree_set_parent(tx_transform_tree *tree, tx_transform_id id,
                                  tx_transform_id parent)
{
    if (!is_node(tree, id) || !can_be_parent(tree, parent))
        return false;
    for (tx_transform_id up = parent; up != TX_TRANSFORM_WORLD; up = tree->nodes[up].parent) {
        if (up == id)
            return false;
    }
    detach(tree->nodes, id);
    attach(tree->nodes, id, parent);
    mark_dirty(tree->nodes, id);
    return true;
}

bool tx_transform_tree_local(const tx_transform_tree *tree, tx_transform_id id, tx_transform *local)
{
    if (!is_node(tree, id))
        return false;
    *local = tree->nodes[id].local;
    return true;
}

bool tx_transform_tree_set_local(tx_transform_tree *tree, tx_transform_id id, tx_transform local)
{
    if (!is_node(tree, id))
        return false;
    tree->nodes[id].local = local;
    mark_dirty(tree->nodes, id);
    return true;
}

bool tx_transform_tree_world(tx_transform_tree *tree, tx_transform_id id, tx_transform *world)
{
    if (!is_node(tree, id))
        return false;
    refresh(tree->nodes, id);
    *world = tree->nodes[id].world;
    return true;
}

bool tx_transform_tree_set_world(tx_transform_tree *tree, tx_transform_id id, tx_transform world)
{
    if (!is_node(tree, id))
        return false;
    tx_transform parent, to_parent;
    if (!tx_transform_tree_world(tree, tree->nodes[id].parent, &parent))
        parent = TX_TRANSFORM_IDENTITY;
    return tx_transform_invert(parent, &to_parent) &&
           tx_transform_tree_set_local(tree, id, tx_transform_compose(to_parent, world));
}

size_t tx_transform_tree_update(tx_transform_tree *tree)
{
    size_t count = 0;
    for (tx_transform_id id = 0; id < tree->used; id++) {
        if (tree->nodes[id].in_use)
            count += refresh(tree->nodes, id);
    }
    return count;
}
