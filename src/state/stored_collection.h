/* Lists, dicts and tables that own their values. A change that fails leaves one as it read. */
#ifndef TX_STATE_STORED_COLLECTION_H
#define TX_STATE_STORED_COLLECTION_H

#include "base/error.h"
#include "state/collection.h"

enum { TX_MOST_ITEMS = 1 << 24 };

/* All zero is an empty one. Up to its capacity, every item and key is a stored text. */
typedef struct tx_stored_collection {
    tx_collection view;
    size_t item_capacity, key_capacity;
} tx_stored_collection;

bool tx_store_item(const tx_allocator *allocator, tx_stored_collection *list, const tx_value *value,
                   tx_error *error);

/* dict->view.index.services must be set. */
bool tx_store_pair(const tx_allocator *allocator, tx_stored_collection *dict, const tx_value *key,
                   const tx_value *value, tx_error *error);

/* The column and row count from 1. */
bool tx_store_cell(const tx_allocator *allocator, tx_stored_collection *table, size_t column,
                   size_t row, const tx_value *value, tx_error *error);

/* A small one keeps its memory for the next filling. */
void tx_empty_collection(const tx_allocator *allocator, tx_stored_collection *collection);
void tx_release_collection(const tx_allocator *allocator, tx_stored_collection *collection);

#endif
