/* A list, dict or table as templates read it, whether it is stored or was written in place. */
#ifndef TX_STATE_COLLECTION_H
#define TX_STATE_COLLECTION_H

#include "base/error.h"
#include "base/value.h"
#include "state/stores.h"

/* A key's hash is kept, so that it is computed once and spares most comparisons. */
typedef struct tx_key_slot {
    uint32_t row; /* the key's position plus 1, or 0 if the slot is free */
    uint32_t hash;
} tx_key_slot;

/* Finds a dict's keys whatever their case. It is open-addressed and at most half full. */
typedef struct tx_key_index {
    tx_key_slot *slots;
    size_t size;                 /* a power of two, or 0 in an empty dict */
    const tx_services *services; /* whose idea of letter case it follows */
} tx_key_index;

/* All zero is an empty one of any kind. Its values always have text. */
typedef struct tx_collection {
    tx_value *items; /* a table's cells go row by row */
    size_t count;
    size_t width;   /* of a table */
    tx_value *keys; /* of a dict: keys[i] belongs to items[i] */
    size_t height;  /* of a table */
    size_t stride;  /* of a table: from one row's start to the next, which leaves room to widen */
    tx_key_index index;
} tx_collection;

/* The cell in that column and row, which count from 0. */
static inline tx_value *tx_cell(const tx_collection *table, size_t column, size_t row)
{
    return &table->items[row * table->stride + column];
}

/* The key's position, or TX_NOWHERE. */
size_t tx_find_key(const tx_collection *dict, tx_str key);

/* The size of an index for that many keys. */
size_t tx_key_index_size(size_t count);

/* Enters keys[position], which must be new, in an index that has room for it. */
void tx_index_key(tx_collection *dict, size_t position);

/* ---- Collections that own their values ---- */

enum { TX_MOST_ITEMS = 1 << 24 };

/* The most cells of a table that is given as text, where short rows are padded. */
enum { TX_MOST_CELLS = 4 << 20 };

/* All zero is an empty one. A list or dict is a table of one column. Up to their capacity, the
 * items and keys are stored texts, and the items that are not in use are empty. */
typedef struct tx_stored_collection {
    tx_collection view;
    size_t item_capacity, key_capacity;
    uint32_t *vacancies; /* a stack of the positions that a dict's keys were removed from */
    size_t vacancy_count, vacancy_capacity;
} tx_stored_collection;

/* One change to a collection. If it fails, the collection reads as it did before. */
typedef struct tx_edit {
    tx_stored_collection *collection;
    const tx_allocator *allocator;
    size_t most_items;
    tx_error *error;
} tx_edit;

/* Columns, rows and places count from 1, as in the public calls that these carry out. */
bool tx_edit_size(const tx_edit *edit, size_t width, size_t height);
bool tx_edit_cell(const tx_edit *edit, size_t column, size_t row, const tx_value *value);
bool tx_edit_insert(const tx_edit *edit, tx_axis axis, size_t at, size_t count);
bool tx_edit_remove(const tx_edit *edit, tx_axis axis, size_t at);

/* The dict's view.index.services must be set. */
bool tx_edit_pair(const tx_edit *edit, const tx_value *key, const tx_value *value);
bool tx_edit_remove_key(const tx_edit *edit, tx_str key);

bool tx_edit_copy(const tx_edit *edit, const tx_collection *from);

void tx_release_collection(const tx_allocator *allocator, tx_stored_collection *collection);

#endif
