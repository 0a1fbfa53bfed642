/* The index and the methods of lists. */
#include <math.h>

#include "base/random.h"
#include "builtins/collection/walk.h"

static const tx_value *item_at_index(const tx_call *call)
{
    size_t offset = tx_offset_of(call->args[0].number, call->collection->count);
    return offset == TX_NOWHERE ? NULL : &call->collection->items[offset];
}

static bool item(tx_call *call)
{
    const tx_value *found = item_at_index(call);
    return found ? tx_give(call, found) : tx_give_nothing(call);
}

static bool get(tx_call *call)
{
    const tx_value *found = item_at_index(call);
    if (found || call->count > 1)
        return tx_give(call, found ? found : &call->args[1]);
    char index[TX_NUMBER_SIZE];
    tx_format_number(call->args[0].number, index);
    tx_set_error(call->error, TX_ERROR_VALUE, "get finds no item %s in a list of %lu", index,
                 (unsigned long)call->collection->count);
    if (fabs(call->args[0].number) < 1)
        return tx_hint(call->error, TX_INDEX_0_HINT);
    return tx_hint(call->error, "a second argument is the default: get(%s, none)", index);
}

static bool index_of(tx_call *call)
{
    const tx_collection *list = call->collection;
    for (size_t i = 0; i < list->count; i++)
        if (tx_is_sought(call, &list->items[i]))
            return tx_give_number(call, (double)i + 1);
    return tx_give_number(call, 0);
}

static bool last_index_of(tx_call *call)
{
    size_t position = call->collection->count;
    while (position > 0 && !tx_is_sought(call, &call->collection->items[position - 1]))
        position--;
    return tx_give_number(call, (double)position);
}

static bool indices_of(tx_call *call)
{
    tx_walk walk;
    if (!tx_start_walk(call, 2, &walk))
        return false;
    tx_builder out = tx_start_text(call);
    for (const tx_value *next; out.status == TX_OK && (next = tx_next_item(&walk));) {
        if (!tx_is_sought(call, next))
            continue;
        if (out.length > 0)
            tx_add(&out, tx_arg_or(call, 1, TX_STR(",")));
        tx_add_integer(&out, (int64_t)walk.position + 1);
    }
    return tx_give_built(call, &out);
}

static bool join_shuffled(tx_call *call)
{
    tx_walk walk;
    if (!tx_start_walk(call, 1, &walk))
        return false;
    uint32_t *order = tx_scratch(call, walk.cells.count, sizeof *order);
    if (!order)
        return false;
    size_t count = 0;
    while (tx_next_item(&walk))
        order[count++] = (uint32_t)walk.position;

    tx_builder out = tx_start_text(call);
    for (; count > 0 && out.status == TX_OK; count--) {
        uint32_t *drawn = &order[tx_random_below(&call->random, count)];
        tx_add(&out, tx_value_text(&call->collection->items[*drawn]));
        tx_add(&out, count > 1 ? tx_arg_or(call, 0, TX_STR(",")) : TX_STR(""));
        *drawn = order[count - 1];
    }
    return tx_give_built(call, &out);
}

const tx_method tx_list_index = {
    .topic = {.names = "l", .params = "[index]"}, TX_RUN(item, 1, 1), .formula_args = TX_ARG(0)};

static const tx_method rows[] = {
    {{"get", "index, default",
      "The item at the index, which is a formula. If there is none, it needs the default.",
      "${l:order.get(9, none)}", "none"},
     TX_RUN(get, 1, 2),
     .formula_args = TX_ARG(0)},
    {{"size length", "", "The number of items.", "${l:order.size}", "4"},
     .run = tx_run_size,
     .ignores_args = true},
    {{"indexof i", "s",
      "The position of the first item that is s, counting from 1; 0 if there is none.",
      "${l:order.indexof(H1)}", "3"},
     TX_RUN(index_of, 1, 1)},
    {{"lastindexof", "s", "The position of the last item that is s; 0 if there is none.",
      "${l:hits.lastindexof(3)}", "3"},
     TX_RUN(last_index_of, 1, 1)},
    {{"indicesof", "s, joiner=\",\", slices", "The position of every item that is s.",
      "${l:hits.indicesof(3)}", "1,3"},
     TX_RUN(indices_of, 1, 3)},
    {{"count", "s, slices", "How many items are s.", "${l:hits.count(3)}", "2"},
     TX_RUN(tx_run_count, 1, 2)},
    {{"contain", "s, slices", "Whether any item is s.", "${l:order.contain(MT, 2:)}", "0"},
     TX_RUN(tx_run_contain, 1, 2)},
    {{"ifcontain", "s, yes, no", "yes if any item is s, else no.",
      "${l:order.ifcontain(H1, soak, wait)}", "soak"},
     TX_RUN(tx_run_contain, 3, 3)},
    {{"join", "joiner=\",\", slices", "The items, joined.", "${l:order.join(\" > \", 1:3)}",
      "MT > ST"},
     TX_RUN(tx_run_join, 0, 2)},
    {{"randjoin", "joiner=\",\", slices", "The items, shuffled and joined.",
      "${f:length:${l:order.randjoin(-)}}", "11"},
     TX_RUN(join_shuffled, 0, 2)},
    {{"sum", "slices", "The sum of the items that are numbers.", "${l:hits.sum}", "18.5"},
     TX_RUN(tx_run_sum, 0, 1)},
    {{"min", "type=\"n\", slices",
      "The least item, as it is stored. The type is n for numbers, h for hex or s for alphabetical order.",
      "${l:hits.min}", "2.5"},
     TX_RUN(tx_run_extreme, 0, 2),
     .variant = TX_LEAST},
    {{"max", "type=\"n\", slices", "The greatest item, as it is stored. The type is as for min.",
      "${l:order.max(s)}", "ST"},
     TX_RUN(tx_run_extreme, 0, 2)},
};

const tx_method_table tx_list_methods = {rows, TX_COUNT(rows)};
