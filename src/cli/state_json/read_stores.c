/* Captures and variables. */
#include <string.h>

#include "cli/state_json/reader.h"
#include "cli/stores.h"

/* Short rows are padded, so a small file could otherwise ask for a vast table. */
enum { TABLE_CELL_LIMIT = 4 * 1024 * 1024 };

static bool read_scalar(reader *in, const node *at, tx_store store)
{
    text_value v;
    return read_text(in, at, &v) &&
           accepted(in, at, tx_set(in->state, store, at->key, v.text, v.length, &in->error));
}

static bool start_collection(reader *in, const node *at, tx_store store)
{
    return accepted(in, at, tx_set_empty(in->state, store, at->key, &in->error));
}

static bool read_list(reader *in, const node *list, tx_store store)
{
    bool ok = expect_array(in, list) && start_collection(in, list, store);
    for (size_t i = 0; ok && i < json_array_size(list->value); i++) {
        node item = element(list, i);
        text_value v;
        ok = read_text(in, &item, &v) &&
             accepted(in, &item,
                      tx_list_push(in->state, store, list->key, v.text, v.length, &in->error));
    }
    return ok;
}

static bool read_dict(reader *in, const node *dict, tx_store store)
{
    if (!expect_object(in, dict) || !start_collection(in, dict, store))
        return false;
    node item = {.parent = dict};
    json_object_foreach (dict->value, item.key, item.value) {
        text_value v;
        if (!read_text(in, &item, &v) ||
            !accepted(
                in, &item,
                tx_dict_set(in->state, store, dict->key, item.key, v.text, v.length, &in->error)))
            return false;
    }
    return true;
}

/* Gives the table its full size at once, rather than have it grow cell by cell. */
static bool start_table(reader *in, const node *table, tx_store store)
{
    size_t width = 0;
    size_t height = json_array_size(table->value);
    for (size_t i = 0; i < height; i++) {
        node row = element(table, i);
        if (!expect(in, &row, json_is_array(row.value), "a row as an array"))
            return false;
        if (json_array_size(row.value) > width)
            width = json_array_size(row.value);
    }
    if (width > 0 && height > TABLE_CELL_LIMIT / width)
        return refuse(in, table, "past the limit of %d cells in a table", TABLE_CELL_LIMIT);
    if (!start_collection(in, table, store))
        return false;
    return width == 0 ||
           accepted(in, table,
                    tx_table_set(in->state, store, table->key, width, height, "", 0, &in->error));
}

static bool read_table(reader *in, const node *table, tx_store store)
{
    bool ok = expect_array(in, table) && start_table(in, table, store);
    for (size_t y = 0; ok && y < json_array_size(table->value); y++) {
        node row = element(table, y);
        for (size_t x = 0; ok && x < json_array_size(row.value); x++) {
            node cell = element(&row, x);
            text_value v;
            ok = read_text(in, &cell, &v) &&
                 accepted(in, &cell,
                          tx_table_set(in->state, store, table->key, x + 1, y + 1, v.text, v.length,
                                       &in->error));
        }
    }
    return ok;
}

static bool (*const readers[])(reader *, const node *, tx_store) = {
    [SHAPE_TEXT] = read_scalar,
    [SHAPE_LIST] = read_list,
    [SHAPE_DICT] = read_dict,
    [SHAPE_TABLE] = read_table,
};

bool read_store(reader *in, const node *at, bool is_persistent)
{
    size_t store = 0;
    while (stores[store].is_persistent != is_persistent || strcmp(stores[store].key, at->key) != 0)
        if (++store == STORE_COUNT)
            return refuse(in, at, "unknown key");

    if (!expect_object(in, at))
        return false;
    node item = {.parent = at};
    json_object_foreach (at->value, item.key, item.value)
        if (!readers[stores[store].shape](in, &item, (tx_store)store))
            return false;
    return true;
}

bool read_persistent(reader *in, const node *at)
{
    node store = {.parent = at};
    json_object_foreach (at->value, store.key, store.value)
        if (!read_store(in, &store, true))
            return false;
    return expect_object(in, at);
}

bool state_set_json(tx_state *state, tx_store store, const char *name, json_t *value, problem *why)
{
    reader in = {.state = state, .why = why};
    node top = {0};
    return readers[stores[store].shape](&in, &(node){value, &top, name, 0}, store);
}
