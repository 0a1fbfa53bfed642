/* Editing lists, dicts and tables, and the index of a dict's keys. */
#include "state/collection.h"

#include "state/game_text.h"
#include "state/letter_case.h"
#include "state/stored_text.h"

/* An emptied collection keeps the memory of this many items for its next filling. */
enum { MOST_ITEMS_KEPT = 256 };

/* ---- A dict's index ---- */

enum { FEWEST_SLOTS = 8 };

static uint32_t hash_of(const tx_collection *dict, tx_str key)
{
    return tx_hash_ignoring_case(dict->index.services, key);
}

/* The slot that holds the key, or NULL. */
static tx_key_slot *find_slot(const tx_collection *dict, tx_str key, uint32_t hash)
{
    const tx_key_index *index = &dict->index;
    for (size_t at = hash; dict->count > 0; at++) {
        tx_key_slot *slot = &index->slots[at & (index->size - 1)];
        if (slot->row == 0)
            break;
        if (slot->hash == hash &&
            tx_equal_ignoring_case(index->services, tx_value_text(&dict->keys[slot->row - 1]), key))
            return slot;
    }
    return NULL;
}

size_t tx_find_key(const tx_collection *dict, tx_str key)
{
    const tx_key_slot *slot = find_slot(dict, key, hash_of(dict, key));
    return slot ? slot->row - 1 : TX_NOWHERE;
}

size_t tx_key_index_size(size_t count)
{
    size_t size = FEWEST_SLOTS;
    while (size < 2 * count)
        size *= 2;
    return size;
}

static void enter(tx_key_index *index, tx_key_slot entry)
{
    size_t mask = index->size - 1, at = entry.hash & mask;
    while (index->slots[at].row != 0)
        at = (at + 1) & mask;
    index->slots[at] = entry;
}

void tx_index_key(tx_collection *dict, size_t position)
{
    enter(&dict->index, (tx_key_slot){(uint32_t)position + 1,
                                      hash_of(dict, tx_value_text(&dict->keys[position]))});
}

/* The keys after it in the same run of slots may have probed past it, so they are entered anew. */
static void free_slot(tx_key_index *index, tx_key_slot *freed)
{
    tx_key_slot *slots = index->slots;
    size_t mask = index->size - 1;
    freed->row = 0;
    for (size_t at = (size_t)(freed - slots + 1) & mask; slots[at].row != 0; at = (at + 1) & mask) {
        tx_key_slot displaced = slots[at];
        slots[at].row = 0;
        enter(index, displaced);
    }
}

/* Follows a move of all keys from that position on. */
static void shift_index(tx_key_index *index, uint32_t position, int32_t distance)
{
    /* An inner loop of a fixed length is one that compilers turn into vector instructions. */
    for (tx_key_slot *slots = index->slots, *end = slots + index->size; slots < end;
         slots += FEWEST_SLOTS)
        for (size_t i = 0; i < FEWEST_SLOTS; i++)
            slots[i].row += slots[i].row > position ? (uint32_t)distance : 0;
}

/* ---- Lists and tables ---- */

/* Values are swapped and never overwritten, since each owns a buffer that the array must keep. */
static void swap(tx_value *a, tx_value *b)
{
    tx_value spare = *a;
    *a = *b;
    *b = spare;
}

/* Those between the two places move up or down by one. */
static void move_value(tx_value *values, size_t from, size_t to)
{
    tx_value moved = values[from];
    if (from < to)
        memmove(values + from, values + from + 1, (to - from) * sizeof *values);
    else
        memmove(values + to + 1, values + to, (from - to) * sizeof *values);
    values[to] = moved;
}

static bool reserve_values(const tx_edit *edit, tx_value **values, size_t *capacity, size_t needed)
{
    size_t old_capacity = *capacity;
    if (!TX_RESERVE(edit->allocator, *values, *capacity, needed))
        return tx_fail_memory(edit->error);
    for (size_t i = old_capacity; i < *capacity; i++)
        (*values)[i] = (tx_value)TX_NO_STORED_TEXT;
    return true;
}

static void set_size(tx_collection *table, size_t width, size_t height)
{
    table->count = width * height;
    table->width = table->count > 0 ? width : 0;
    table->height = table->count > 0 ? height : 0;
}

/* Empties the cells beyond that size, and shrinks the table to what is left. */
static void crop(tx_collection *table, size_t width, size_t height)
{
    width = tx_smaller(width, table->width);
    height = tx_smaller(height, table->height);
    for (size_t row = width < table->width ? 0 : height; row < table->height; row++)
        for (size_t column = row < height ? width : 0; column < table->width; column++)
            tx_overwrite_text(tx_cell(table, column, row), &TX_EMPTY_VALUE);
    set_size(table, width, height);
}

/* Rows that move apart go last cell first, so that none lands on one that has yet to move. */
static void change_stride(tx_collection *table, size_t stride)
{
    for (size_t i = 0; i < table->count && stride != table->stride; i++) {
        size_t cell = stride > table->stride ? table->count - 1 - i : i;
        size_t column = cell % table->width, row = cell / table->width;
        swap(tx_cell(table, column, row), &table->items[row * stride + column]);
    }
    table->stride = stride;
}

static void make_empty(const tx_edit *edit)
{
    tx_collection *view = &edit->collection->view;
    if (edit->collection->item_capacity > MOST_ITEMS_KEPT)
        tx_release_collection(edit->allocator, edit->collection);
    crop(view, 0, 0);
    if (view->index.slots)
        memset(view->index.slots, 0, view->index.size * sizeof *view->index.slots);
    edit->collection->vacancy_count = 0;
}

bool tx_edit_size(const tx_edit *edit, size_t width, size_t height)
{
    tx_collection *view = &edit->collection->view;
    if (width == 0 || height == 0) {
        make_empty(edit);
        return true;
    }
    if (width > edit->most_items / height)
        return tx_fail(edit->error, TX_ERROR_LIMIT, "a list, dict or table is limited to %lu items",
                       (unsigned long)edit->most_items);
    size_t stride = width > view->stride       ? tx_larger(width, view->stride * 3 / 2)
                    : width * 2 > view->stride ? view->stride
                                               : width;
    if (!reserve_values(edit, &view->items, &edit->collection->item_capacity, stride * height))
        return false;
    if (width < view->width || height < view->height)
        crop(view, width, height);
    change_stride(view, stride);
    set_size(view, width, height);
    return true;
}

static bool fail_place_0(const tx_edit *edit)
{
    return tx_fail(edit->error, TX_ERROR_USAGE, "a table's columns and rows count from 1");
}

bool tx_edit_cell(const tx_edit *edit, size_t column, size_t row, const tx_value *value)
{
    tx_collection *view = &edit->collection->view;
    size_t width = view->width, height = view->height;
    if (column == 0 || row == 0)
        return fail_place_0(edit);
    bool is_push = width == 1 && column == 1 && row == height + 1 && row <= edit->most_items &&
                   row * view->stride <= edit->collection->item_capacity;
    if (is_push)
        view->count = view->height = row;
    else if ((column > width || row > height) &&
             !tx_edit_size(edit, tx_larger(width, column), tx_larger(height, row)))
        return false;
    if (tx_store_both_forms(edit->allocator, tx_cell(view, column - 1, row - 1), value,
                            edit->error))
        return true;
    crop(view, width, height);
    return false;
}

/* Exchanges two rows or two columns, which count from 0. */
static void swap_lines(tx_collection *table, tx_axis axis, size_t a, size_t b)
{
    for (size_t i = 0; axis == TX_ROWS && i < table->width; i++)
        swap(tx_cell(table, i, a), tx_cell(table, i, b));
    for (size_t i = 0; axis != TX_ROWS && i < table->height; i++)
        swap(tx_cell(table, a, i), tx_cell(table, b, i));
}

/* Whether the lines are single values that lie side by side, and so can move all at once. */
static bool is_list(const tx_collection *table, tx_axis axis)
{
    return axis == TX_ROWS && table->stride == 1;
}

static size_t line_count(const tx_collection *table, tx_axis axis)
{
    return axis == TX_ROWS ? table->height : table->width;
}

static bool set_line_count(const tx_edit *edit, tx_axis axis, size_t count)
{
    const tx_collection *view = &edit->collection->view;
    return axis == TX_ROWS ? tx_edit_size(edit, tx_larger(view->width, 1), count)
                           : tx_edit_size(edit, count, tx_larger(view->height, 1));
}

bool tx_edit_insert(const tx_edit *edit, tx_axis axis, size_t at, size_t count)
{
    tx_collection *view = &edit->collection->view;
    if (at == 0)
        return fail_place_0(edit);
    size_t old_count = line_count(view, axis), padded = tx_larger(old_count, at - 1);
    if (!set_line_count(edit, axis, count > SIZE_MAX - padded ? SIZE_MAX : padded + count))
        return false;
    if (is_list(view, axis) && count == 1 && at <= old_count)
        move_value(view->items, old_count, at - 1);
    else
        for (size_t line = old_count; line >= at; line--)
            swap_lines(view, axis, line - 1, line - 1 + count);
    return true;
}

bool tx_edit_remove(const tx_edit *edit, tx_axis axis, size_t at)
{
    tx_collection *view = &edit->collection->view;
    size_t count = line_count(view, axis);
    if (at == 0 || at > count)
        return true;
    if (is_list(view, axis))
        move_value(view->items, at - 1, count - 1);
    else
        for (size_t line = at; line < count; line++)
            swap_lines(view, axis, line - 1, line);
    crop(view, view->width - (axis != TX_ROWS), view->height - (axis == TX_ROWS));
    return true;
}

/* ---- Dicts ---- */

static bool reserve_index(const tx_edit *edit, tx_collection *dict)
{
    if (2 * (dict->count + 1) <= dict->index.size)
        return true;
    tx_key_index old = dict->index,
                 grown = {NULL, tx_key_index_size(dict->count + 1), old.services};
    grown.slots = tx_alloc_zeroed(edit->allocator, grown.size * sizeof *grown.slots);
    if (!grown.slots)
        return tx_fail_memory(edit->error);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].row != 0)
            enter(&grown, old.slots[i]);
    tx_free(edit->allocator, old.slots, old.size * sizeof *old.slots);
    dict->index = grown;
    return true;
}

/* As in .NET's Dictionary, a new key takes the place of the one that was removed last. All later
 * removals have been filled by then, so the position that was noted is right again. */
static size_t fill_vacancy(tx_stored_collection *dict)
{
    tx_collection *view = &dict->view;
    uint32_t position = dict->vacancies[--dict->vacancy_count];
    move_value(view->keys, view->count - 1, position);
    move_value(view->items, view->count - 1, position);
    if (position < view->count - 1)
        shift_index(&view->index, position, 1);
    return position;
}

bool tx_edit_pair(const tx_edit *edit, const tx_value *key, const tx_value *value)
{
    tx_stored_collection *dict = edit->collection;
    tx_collection *view = &dict->view;
    uint32_t hash = hash_of(view, tx_value_text(key));
    const tx_key_slot *slot = find_slot(view, tx_value_text(key), hash);
    if (slot)
        return tx_store_both_forms(edit->allocator, &view->items[slot->row - 1], value,
                                   edit->error);
    size_t last = view->count;
    if (!reserve_index(edit, view) ||
        !reserve_values(edit, &view->keys, &dict->key_capacity, last + 1) ||
        !tx_store_both_forms(edit->allocator, &view->keys[last], key, edit->error) ||
        !tx_edit_cell(edit, 1, last + 1, value))
        return false;
    size_t position = dict->vacancy_count > 0 ? fill_vacancy(dict) : last;
    enter(&view->index, (tx_key_slot){(uint32_t)position + 1, hash});
    return true;
}

bool tx_edit_remove_key(const tx_edit *edit, tx_str key)
{
    tx_stored_collection *dict = edit->collection;
    tx_collection *view = &dict->view;
    tx_key_slot *slot = find_slot(view, key, hash_of(view, key));
    if (!slot)
        return true;
    size_t position = slot->row - 1;
    if (!TX_PUSH(edit->allocator, dict->vacancies, dict->vacancy_count, dict->vacancy_capacity,
                 (uint32_t)position))
        return tx_fail_memory(edit->error);
    free_slot(&view->index, slot);
    if (position < view->count - 1)
        shift_index(&view->index, (uint32_t)position, -1);
    move_value(view->keys, position, view->count - 1);
    return tx_edit_remove(edit, TX_ROWS, position + 1);
}

/* ---- Whole collections ---- */

static bool fill(const tx_edit *edit, const tx_collection *from)
{
    if (!from->keys && !tx_edit_size(edit, from->width, from->height))
        return false;
    for (size_t i = 0; i < from->count; i++) {
        size_t column = i % from->width, row = i / from->width;
        if (from->keys ? !tx_edit_pair(edit, &from->keys[i], &from->items[i])
                       : !tx_edit_cell(edit, column + 1, row + 1, tx_cell(from, column, row)))
            return false;
    }
    return true;
}

bool tx_edit_copy(const tx_edit *edit, const tx_collection *from)
{
    tx_stored_collection copy = {.view.index.services = edit->collection->view.index.services};
    bool is_whole = fill(&(tx_edit){&copy, edit->allocator, edit->most_items, edit->error}, from);
    tx_release_collection(edit->allocator, is_whole ? edit->collection : &copy);
    if (is_whole)
        *edit->collection = copy;
    return is_whole;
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
    tx_free(allocator, collection->vacancies, collection->vacancy_capacity * sizeof(uint32_t));
    *collection = (tx_stored_collection){.view.index.services = view->index.services};
}
