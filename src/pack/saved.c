#include "pack/saved.h"

#include "state/stores.h"

static const char collections[] = "VariableList VariableDictionary VariableTable";

static bool add_saved_item(tx_saved_reader *reader, const char *text)
{
    tx_pack *pack = reader->pack;
    if (!reader->item.name)
        return true;
    pack->saved = tx_arena_grow(&pack->arena, pack->saved, &reader->capacity, pack->saved_count + 1,
                                sizeof *pack->saved);
    if (!pack->saved)
        return false;
    reader->item.text = text;
    pack->saved[pack->saved_count++] = reader->item;
    return true;
}

bool tx_open_saved(tx_saved_reader *reader, tx_str element)
{
    reader->text = tx_builder_in(&reader->pack->arena, SIZE_MAX / 4);
    reader->is_leaf = true;
    int kind = tx_position_in("List Dict Table Scalar", element);
    if (kind >= 0)
        reader->item = (tx_saved_item){.store = tx_variable_store((tx_store_kind)kind, true)};
    if (tx_str_equal(element, TX_STR("Constants")))
        reader->item = (tx_saved_item){.store = TX_SPECIALS};
    if (tx_str_equal(element, TX_STR("VariableTableRow"))) {
        reader->item.row++;
        reader->item.column = 0;
    }
    if (tx_position_in(collections, element) < 0)
        return true;
    reader->is_in_collection = true;
    reader->item.row = 0;
    reader->item.key = "";
    return add_saved_item(reader, NULL);
}

/* A constant is what ${_const[name]} reads. */
static bool name_constant(tx_saved_reader *reader, tx_str name)
{
    tx_builder body = tx_builder_in(&reader->pack->arena, SIZE_MAX / 4);
    tx_add(&body, TX_STR("_const["));
    tx_add(&body, name);
    tx_add_char(&body, ']');
    reader->item.name = tx_builder_finish(&body).data;
    return body.status == TX_OK;
}

bool tx_close_saved(tx_saved_reader *reader, tx_str element)
{
    reader->is_in_collection &= tx_position_in(collections, element) < 0;
    if (!reader->is_leaf)
        return true;
    reader->is_leaf = false;
    tx_str text = tx_builder_finish(&reader->text);
    if (reader->text.status != TX_OK)
        return false;
    if (tx_str_equal(element, TX_STR("Value"))) {
        reader->item.column++;
        return add_saved_item(reader, text.data);
    }
    if (tx_position_in("Key string", element) < 0)
        return true;
    if (reader->item.store == TX_SPECIALS)
        return name_constant(reader, text);
    *(reader->is_in_collection ? &reader->item.key : &reader->item.name) = text.data;
    return true;
}

static tx_status seed_item(tx_state *state, const tx_saved_item *item, tx_error *error)
{
    if (!item->text)
        return tx_set_empty(state, item->store, item->name, error);
    switch (tx_stores[item->store].kind) {
    case TX_LIST:
        return tx_list_push(state, item->store, item->name, item->text, TX_STRLEN, error);
    case TX_DICT:
        return tx_dict_set(state, item->store, item->name, item->key ? item->key : "", item->text,
                           TX_STRLEN, error);
    case TX_TABLE:
        return tx_table_set(state, item->store, item->name, item->column, item->row, item->text,
                            TX_STRLEN, error);
    default:
        return tx_set(state, item->store, item->name, item->text, TX_STRLEN, error);
    }
}

tx_status tx_pack_seed(const tx_pack *pack, tx_state *state, tx_error *error)
{
    tx_status status = TX_OK;
    for (size_t i = 0; i < pack->saved_count && status == TX_OK; i++)
        status = seed_item(state, &pack->saved[i], error);
    return status;
}
