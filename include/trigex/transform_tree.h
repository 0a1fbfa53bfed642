/* Frames nested in frames. Each node has a transform relative to its parent, and its world
 * transform is recomputed, parents first, only after it or an ancestor has changed.
 *
 * The caller supplies the nodes' storage: the tree never allocates, and it never recurses, so it
 * may be of any depth. Reading a world transform writes to the tree, so threads need a lock.
 *
 * A function given an id that names no node returns false and changes nothing. */
#ifndef TRIGEX_TRANSFORM_TREE_H
#define TRIGEX_TRANSFORM_TREE_H

#include <stddef.h>

#include "transform.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Names a node until it is removed; a later node may then get the same id. */
typedef size_t tx_transform_id;

/* The parent of top-level nodes. It is not a node itself. */
#define TX_TRANSFORM_WORLD ((tx_transform_id)-1)

/* The fields of both structs are private. */
typedef struct tx_transform_node {
    tx_transform local, world;
    tx_transform_id parent, first_child, next_sibling, next_to_refresh;
    bool in_use, dirty;
} tx_transform_node;

typedef struct tx_transform_tree {
    tx_transform_node *nodes;
    size_t capacity, used;
    tx_transform_id first_free;
} tx_transform_tree;

/* Starts an empty tree. storage need not be initialised, and must outlive the tree. */
TX_API void tx_transform_tree_init(tx_transform_tree *tree, tx_transform_node *storage,
                                   size_t capacity);

/* Switches to storage that holds a copy of the old one, as realloc leaves it. Ids stay valid.
 * False if capacity is less than before. */
TX_API bool tx_transform_tree_grow(tx_transform_tree *tree, tx_transform_node *storage,
                                   size_t capacity);

/* False if the storage is full. */
TX_API bool tx_transform_tree_add(tx_transform_tree *tree, tx_transform_id parent,
                                  tx_transform local, tx_transform_id *id);

/* Removes a node and all its descendants. */
TX_API bool tx_transform_tree_remove(tx_transform_tree *tree, tx_transform_id id);

TX_API bool tx_transform_tree_parent(const tx_transform_tree *tree, tx_transform_id id,
                                     tx_transform_id *parent);

/* The node keeps its local transform. False if parent is the node or one of its descendants. */
TX_API bool tx_transform_tree_set_parent(tx_transform_tree *tree, tx_transform_id id,
                                         tx_transform_id parent);

TX_API bool tx_transform_tree_local(const tx_transform_tree *tree, tx_transform_id id,
                                    tx_transform *local);
TX_API bool tx_transform_tree_set_local(tx_transform_tree *tree, tx_transform_id id,
                                        tx_transform local);

/* Always current: recomputes what is out of date between the world and this node. */
TX_API bool tx_transform_tree_world(tx_transform_tree *tree, tx_transform_id id,
                                    tx_transform *world);

/* Sets the local transform that gives this world transform. False under a scale of 0. */
TX_API bool tx_transform_tree_set_world(tx_transform_tree *tree, tx_transform_id id,
                                        tx_transform world);

/* Recomputes every node that is out of date, and returns how many were. */
TX_API size_t tx_transform_tree_update(tx_transform_tree *tree);

#ifdef __cplusplus
}
#endif

#endif
