/* The index and the methods of dicts. */
#include "builtins/collection/walk.h"

static const tx_value *value_of_arg(const tx_call *call, size_t index)
{
    size_t position = tx_find_key(call->collection, tx_arg(call, index));
    return position == TX_NOWHERE ? NULL : &call->collection->items[position];
}

static bool value(tx_call *call)
{
    const tx_value *found = value_of_arg(call, 0);
    return found ? tx_give(call, found) : tx_give_nothing(call);
}

static bool get(tx_call *call)
{
    const tx_value *found = value_of_arg(call, 0);
    if (found || call->count > 1)
        return tx_give(call, found ? found : &call->args[1]);
    tx_set_error(call->error, TX_ERROR_VALUE, "get finds no key '%.*s' in the dict",
                 TX_QUOTE(tx_arg(call, 0)));
    return tx_hint(call->error, "a second argument is the default: get(%.*s, none)",
                   TX_QUOTE(tx_arg(call, 0)));
}

static bool has_key(tx_call *call)
{
    return tx_give_test(call, value_of_arg(call, 0) != NULL);
}

static bool key_of(tx_call *call)
{
    const tx_collection *dict = call->collection;
    for (size_t i = 0; i < dict->count; i++)
        if (tx_is_sought(call, &dict->items[i]))
            return tx_give(call, &dict->keys[i]);
    return call->count > 1 ? tx_give(call, &call->args[1]) : tx_give_nothing(call);
}

static bool keys_of(tx_call *call)
{
    const tx_collection *dict = call->collection;
    tx_builder out = tx_start_text(call);
    tx_str joiner = TX_STR("");
    for (size_t i = 0; i < dict->count; i++) {
        if (!tx_is_sought(call, &dict->items[i]))
            continue;
        tx_add(&out, joiner);
        tx_add(&out, tx_value_text(&dict->keys[i]));
        joiner = tx_arg_or(call, 1, TX_STR(","));
    }
    return tx_give_built(call, &out);
}

static bool join_values(tx_call *call)
{
    if (call->count <= 1)
        return tx_run_join(call);
    tx_builder out = tx_start_text(call);
    for (size_t i = 1; i < call->count; i++) {
        const tx_value *found = value_of_arg(call, i);
        tx_add(&out, i > 1 ? tx_arg(call, 0) : TX_STR(""));
        tx_add(&out, found ? tx_value_text(found) : TX_STR(""));
    }
    return tx_give_built(call, &out);
}

static bool join_pairs(tx_call *call)
{
    enum { FIRST_KEY = 2 };
    const tx_collection *dict = call->collection;
    bool are_listed = call->count > FIRST_KEY;
    const tx_value *keys = are_listed ? call->args + FIRST_KEY : dict->keys;
    size_t count = are_listed ? call->count - FIRST_KEY : dict->count;
    tx_builder out = tx_start_text(call);
    for (size_t i = 0; i < count; i++) {
        const tx_value *found = are_listed ? value_of_arg(call, FIRST_KEY + i) : &dict->items[i];
        tx_add(&out, i > 0 ? tx_arg_or(call, 1, TX_STR(",")) : TX_STR(""));
        if (!found)
            continue;
        tx_add(&out, tx_value_text(&keys[i]));
        tx_add(&out, tx_arg_or(call, 0, TX_STR("=")));
        tx_add(&out, tx_value_text(found));
    }
    return tx_give_built(call, &out);
}

const tx_method tx_dict_index = {.topic = {.names = "d", .params = "[key]"}, TX_RUN(value, 1, 1)};

static const tx_method rows[] = {
    {{"get", "key, default", "The key's value. If there is none, it needs the default.",
      "${d:side.get(FFFF, stay)}", "stay"},
     TX_RUN(get, 1, 2)},
    {{"size length", "", "The number of pairs.", "${d:side.size}", "3"}, .run = tx_run_size},
    {{"ekey", "k", "Whether the key exists, in any case.", "${d:side.ekey(7cd2)}", "1"},
     TX_RUN(has_key, 1, 1)},
    {{"evalue", "v", "Whether any value is exactly v.", "${d:side.evalue(IN)}", "0"},
     TX_RUN(tx_run_contain, 1, 1)},
    {{"ifekey", "k, yes, no", "yes if the key exists, else no.",
      "${d:side.ifekey(7CD3, known, new)}", "known"},
     TX_RUN(has_key, 3, 3)},
    {{"ifevalue", "v, yes, no", "yes if any value is v, else no.",
      "${d:side.ifevalue(out, move, stay)}", "move"},
     TX_RUN(tx_run_contain, 3, 3)},
    {{"count", "v", "How many values are v.", "${d:side.count(in)}", "2"},
     TX_RUN(tx_run_count, 1, 1)},
    {{"keyof", "v, default=\"\"", "The first key whose value is v.", "${d:side.keyof(out)}",
      "7CD3"},
     TX_RUN(key_of, 1, 2)},
    {{"keysof", "v, joiner=\",\"", "Every key whose value is v.", "${d:side.keysof(in)}",
      "7CD2,7CD4"},
     TX_RUN(keys_of, 1, 2)},
    {{"joinkeys", "joiner=\",\"", "The keys, in the order in which they were added.",
      "${d:side.joinkeys(|)}", "7CD2|7CD3|7CD4"},
     TX_RUN(tx_run_join, 0, 1),
     .variant = TX_OVER_KEYS},
    {{"joinvalues", "joiner=\",\", key...", "All the values, or those of the listed keys.",
      "${d:side.joinvalues(-, 7CD3, 7CD2)}", "out-in"},
     TX_RUN(join_values, 0, TX_ANY_COUNT)},
    {{"joinall", "kv=\"=\", joiner=\",\", key...", "All the pairs, or those of the listed keys.",
      "${d:towers.joinall}", "1=4,2=1,8=2"},
     TX_RUN(join_pairs, 0, TX_ANY_COUNT)},
    {{"sum", "", "The sum of the values that are numbers.", "${d:towers.sum}", "7"},
     .run = tx_run_sum},
    {{"sumkeys", "", "The sum of the keys that are numbers.", "${d:towers.sumkeys}", "11"},
     .run = tx_run_sum,
     .variant = TX_OVER_KEYS},
    {{"min", "type=\"n\"",
      "The least value. The type is n for numbers, h for hex or s for alphabetical order.",
      "${d:towers.min}", "1"},
     TX_RUN(tx_run_extreme, 0, 1),
     .variant = TX_LEAST},
    {{"max", "type=\"n\"", "The greatest value. The type is as for min.", "${d:towers.max}", "4"},
     TX_RUN(tx_run_extreme, 0, 1)},
    {{"minkey", "type=\"n\"", "The least key. The type is as for min.", "${d:side.minkey(h)}",
      "7CD2"},
     TX_RUN(tx_run_extreme, 0, 1),
     .variant = TX_OVER_KEYS | TX_LEAST},
    {{"maxkey", "type=\"n\"", "The greatest key. The type is as for min.", "${d:side.maxkey(h)}",
      "7CD4"},
     TX_RUN(tx_run_extreme, 0, 1),
     .variant = TX_OVER_KEYS},
};

const tx_method_table tx_dict_methods = {rows, TX_COUNT(rows)};
