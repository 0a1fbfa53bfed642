/* Lists, dicts and tables that are written in place: ${?l: a, b [1]}. */
#include "builtins/call.h"
#include "syntax/arguments.h"

static bool start_split(tx_call *call, tx_str text, tx_str separator, tx_splitter *splitter)
{
    if (!tx_unescape_text(call, &text))
        return false;
    *splitter = tx_split(text, separator);
    return true;
}

static size_t count_fields(tx_splitter splitter)
{
    size_t count = 0;
    for (tx_field field; tx_next_field(&splitter, &field);)
        count++;
    return count;
}

/* The next field, or "" if there is none. */
static tx_str take_field(tx_splitter *splitter)
{
    tx_field field;
    return tx_next_field(splitter, &field) ? field.text : TX_STR("");
}

/* An empty collection with room for that many items. A large one is charged in full, since one byte
 * of text can make an item. */
static tx_collection *new_collection(tx_call *call, uint64_t room)
{
    enum { FREE_ITEMS = 64 };
    if (room > FREE_ITEMS &&
        !tx_charge(call, room > UINT32_MAX ? UINT64_MAX : room * sizeof(tx_value)))
        return NULL;
    tx_value *items = tx_arena_array(call->arena, (size_t)room, sizeof *items);
    tx_collection *collection = items ? tx_arena_alloc(call->arena, sizeof *collection) : NULL;
    if (collection)
        *collection = (tx_collection){.items = items};
    else
        tx_fail_memory(call->error);
    call->collection = collection;
    return collection;
}

bool tx_parse_list(tx_call *call, tx_str content, tx_str separator)
{
    tx_splitter fields;
    if (!start_split(call, content, separator, &fields))
        return false;
    /* Counting first bytes is quicker than splitting twice, and seldom counts more. */
    size_t room = 1;
    for (size_t i = 0; i < fields.rest.length; i++)
        room += fields.rest.data[i] == separator.data[0];
    tx_collection *list = new_collection(call, separator.length == 1 ? room : count_fields(fields));
    for (tx_field field; list && tx_next_field(&fields, &field);)
        list->items[list->count++] = tx_value_of(field.text);
    return list != NULL;
}

static tx_collection *new_dict(tx_call *call, size_t room)
{
    tx_collection *dict = new_collection(call, room);
    if (!dict)
        return NULL;
    size_t size = tx_key_index_size(room);
    dict->keys = tx_scratch(call, room, sizeof *dict->keys);
    tx_key_slot *slots = dict->keys ? tx_scratch(call, size, sizeof *slots) : NULL;
    if (!slots)
        return NULL;
    dict->index = (tx_key_index){memset(slots, 0, size * sizeof *slots), size, call->services};
    return dict;
}

static bool parse_dict(tx_call *call, tx_str content)
{
    tx_splitter pairs, sides;
    if (!start_split(call, content, TX_STR(","), &pairs))
        return false;
    tx_collection *dict = new_dict(call, count_fields(pairs));
    for (tx_field pair; dict && tx_next_field(&pairs, &pair);) {
        if (!start_split(call, pair.text, TX_STR("="), &sides))
            return false;
        tx_str key = take_field(&sides);
        size_t position = tx_find_key(dict, key);
        if (position == TX_NOWHERE) {
            position = dict->count++;
            dict->keys[position] = tx_value_of(key);
            tx_index_key(dict, position);
        }
        dict->items[position] = tx_value_of(take_field(&sides));
    }
    return dict != NULL;
}

static bool parse_table(tx_call *call, tx_str content)
{
    tx_splitter lines;
    if (!start_split(call, content, TX_STR("|"), &lines))
        return false;
    size_t height = count_fields(lines), width = 0;
    tx_splitter *rows = tx_scratch(call, height, sizeof *rows);
    if (!rows)
        return false;
    for (size_t row = 0; row < height; row++) {
        if (!start_split(call, take_field(&lines), TX_STR(","), &rows[row]))
            return false;
        width = tx_larger(width, count_fields(rows[row]));
    }

    tx_collection *table = new_collection(call, (uint64_t)width * height);
    if (!table)
        return false;
    table->width = table->stride = width;
    table->height = height;
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            table->items[table->count++] = tx_value_of(take_field(&rows[row]));
    return true;
}

bool tx_parse_collection(tx_call *call, tx_store_kind kind, tx_str content)
{
    if (kind == TX_LIST)
        return tx_parse_list(call, content, TX_STR(","));
    return kind == TX_DICT ? parse_dict(call, content) : parse_table(call, content);
}
