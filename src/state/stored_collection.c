#include "state/stored_collection.h"

#include "state/stored_text.h"

enum { MOST_ITEMS_KEPT = 256 };

static void fill_with_no_text(tx_value *values, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        values[i] = (tx_value)TX_NO_STORED_TEXT;
}

static bool reserve_values(const tx_allocator *allocator, tx_value **values, size_t *capacity,
                           size_t needed, tx_error *error)
{
    size_t old_capacity = *capacity;
    tx_value *grown = tx_grow(allocator, *values, capacity, needed, sizeof *grown);
    if (!grown)
        return tx_fail_memory(error);
    fill_with_no_text(grown, old_capacity, *capacity);
    *values = grown;
    return true;
}

static bool fail_too_many(tx_error *error)
{
    return tx_fail(error, TX_ERROR_LIMIT, "a list, dict or table is limited to %d items",
                   TX_MOST_ITEMS);
}

bool tx_store_item(const tx_allocator *allocator, tx_stored_collection *list, const tx_value *value,
                   tx_error *error)
{
    tx_collection *view = &list->view;
    if (view->count == TX_MOST_ITEMS)
        return fail_too_many(error);
    if (!reserve_values(allocator, &view->items, &list->item_capacity, view->count + 1, error) ||
        !tx_store_text(allocator, &view->items[view->count], value, error))
        return false;
    view->count++;
    return true;
}

static bool reserve_index(const tx_allocator *allocator, tx_collection *dict, tx_error *error)
{
    if (2 * (dict->count + 1) <= dict->index.size)
        return true;
    size_t size = tx_key_index_size(dict->count + 1);
    uint32_t *slots = tx_alloc_zeroed(allocator, size * sizeof *slots);
    if (!slots)
        return tx_fail_memory(error);
    tx_free(allocator, dict->index.slots, dict->index.size * sizeof *slots);
    dict->index.slots = slots;
    dict->index.size = size;
    for (size_t i = 0; i < dict->count; i++)
        tx_index_key(dict, i);
    return true;
}

bool tx_store_pair(const tx_allocator *allocator, tx_stored_collection *dict, const tx_value *key,
                   const tx_value *value, tx_error *error)
{
    tx_collection *view = &dict->view;
    size_t position = tx_find_key(view, tx_value_text(key));
    if (position != TX_NOWHERE)
        return tx_store_text(allocator, &view->items[position], value, error);

    position = view->count;
    if (!reserve_index(allocator, view, error) ||
        !reserve_values(allocator, &view->keys, &dict->key_capacity, position + 1, error) ||
        !tx_store_text(allocator, &view->keys[position], key, error) ||
        !tx_store_item(allocator, dict, value, error))
        return false;
    tx_index_key(view, position);
    return true;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Moves the rows apart, last cell first. Swapping keeps every buffer in the array. */
static void widen(tx_collection *table, size_t stride)
{
    for (size_t row = table->height; row-- > 1;) {
        for (size_t column = table->width; column-- > 0;) {
            tx_value *from = tx_cell(table, column, row),
                     spare = table->items[row * stride + column];
            table->items[row * stride + column] = *from;
            *from = spare;
        }
    }
    table->stride = stride;
}

bool tx_store_cell(const tx_allocator *allocator, tx_stored_collection *table, size_t column,
                   size_t row, const tx_value *value, tx_error *error)
{
    if (column == 0 || row == 0)
        return tx_fail(error, TX_ERROR_USAGE, "a table's columns and rows count from 1");
    tx_collection *view = &table->view;
    size_t width = larger(view->width, column), height = larger(view->height, row);
    if (width > TX_MOST_ITEMS / height)
        return fail_too_many(error);

    size_t stride = width <= view->stride ? view->stride : larger(width, view->stride * 3 / 2);
    if (!reserve_values(allocator, &view->items, &table->item_capacity, stride * height, error))
        return false;
    if (stride != view->stride)
        widen(view, stride);
    if (!tx_store_text(allocator, tx_cell(view, column - 1, row - 1), value, error))
        return false;
    view->width = width;
    view->height = height;
    view->count = width * height;
    return true;
}

void tx_empty_collection(const tx_allocator *allocator, tx_stored_collection *collection)
{
    if (collection->item_capacity > MOST_ITEMS_KEPT) {
        tx_release_collection(allocator, collection);
        return;
    }
    tx_collection *view = &collection->view;
    for (size_t i = 0; i < collection->item_capacity; i++)
        tx_overwrite_text(&view->items[i], &TX_EMPTY_VALUE);
    if (view->index.slots)
        memset(view->index.slots, 0, view->index.size * sizeof *view->index.slots);
    view->count = view->width = view->height = view->stride = 0;
}

static void release_values(const tx_allocator *allocator, tx_value *values, size_t capacity)
{
    for (size_t i = 0; i < capacity; i++)
        tx_release_text(allocator, &values[i]);
    tx_free(allocator, values, capacity * sizeof *values);
}

void tx_release_collection(const tx_allocator *allocator, tx_stored_collection *collection)
{
    tx_collection *view = &collection->view;
    release_values(allocator, view->items, collection->item_capacity);
    release_values(allocator, view->keys, collection->key_capacity);
    tx_free(allocator, view->index.slots, view->index.size * sizeof *view->index.slots);
    *collection = (tx_stored_collection){.view.index.services = view->index.services};
}
