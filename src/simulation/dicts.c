/* The operations on dicts. */
#include "simulation/variables.h"

static bool put(tx_change *c, tx_variable dict, const char *key, tx_str value)
{
    return tx_sim_charge(c->sim, TX_WORK_OF_ITEM + value.length) &&
           TX_EDIT(c, tx_dict_set, dict, key, value.data, value.length);
}

static bool copy_pair(tx_change *c, tx_variable to, size_t row, bool overwrites)
{
    tx_item pair;
    tx_get(c->source.state, c->source.store, c->source.name, 1, row, &pair);
    return (!overwrites && tx_dict_find(to.state, to.store, to.name, pair.key)) ||
           put(c, to, pair.marked_key, (tx_str){pair.marked_text, pair.marked_length});
}

static bool set(tx_change *c)
{
    tx_str key, value;
    if (!tx_avoids(c, TX_ROLE_VALUE, "_row _col _this} _idx} _key}") ||
        !tx_marked_key_operand(c, TX_ROLE_KEY, &key))
        return false;
    tx_str plain_key = key;
    return tx_drop_marks(c, &plain_key) && tx_create(c, c->source) &&
           tx_point_at(
               c, 1,
               tx_dict_find(c->source.state, c->source.store, c->source.name, plain_key.data)) &&
           tx_marked_operand(c, TX_ROLE_VALUE, &value) && put(c, c->source, key.data, value);
}

static bool remove_key(tx_change *c)
{
    tx_str key;
    return tx_name_operand(c, TX_ROLE_KEY, &key) && TX_EDIT(c, tx_dict_remove, c->source, key.data);
}

static bool build(tx_change *c)
{
    tx_str value;
    if (!tx_marked_key_operand(c, TX_ROLE_VALUE, &value))
        return false;
    tx_str equals = tx_take_separator(&value);
    tx_pieces pairs = tx_pieces_of(value);
    for (tx_str pair, key; tx_next_piece(&pairs, &pair);) {
        tx_pieces halves = {pair, equals, false};
        tx_next_piece(&halves, &key);
        if (!tx_sim_keep(c->sim, &key) ||
            !put(c, c->result, key.data, halves.done ? TX_STR("") : halves.rest))
            return false;
    }
    return tx_copy_variable(c, c->target, c->result);
}

/* _idx counts only if a Length is given. */
static bool set_all(tx_change *c)
{
    static const char barred[] = "_row _col _this}";
    int32_t length = (int32_t)c->height;
    bool ok = tx_avoids(c, TX_ROLE_KEY, barred) && tx_avoids(c, TX_ROLE_VALUE, barred) &&
              (tx_field_is_blank(tx_operand_field(c, TX_ROLE_INDEX))
                   ? tx_override(c, "_idx", 0)
                   : tx_whole_operand(c, TX_ROLE_INDEX, &length));
    for (int32_t i = 0; ok && i < length; i++) {
        tx_str key, value;
        ok = tx_point_at(c, 1, (size_t)i + 1) && tx_marked_key_operand(c, TX_ROLE_KEY, &key) &&
             tx_marked_operand(c, TX_ROLE_VALUE, &value) && put(c, c->result, key.data, value);
    }
    return ok && tx_copy_variable(c, c->source, c->result);
}

static bool filter(tx_change *c)
{
    bool ok = tx_avoids(c, TX_ROLE_VALUE, "_row _col _this} _idx}"), passes;
    for (size_t row = 1; ok && row <= c->height; row++)
        ok = tx_point_at(c, 1, row) && tx_test_operand(c, TX_ROLE_VALUE, &passes) &&
             (!passes || copy_pair(c, c->result, row, true));
    return ok && tx_copy_variable(c, c->target, c->result);
}

static bool merge(tx_change *c)
{
    bool is_itself =
        c->source.store == c->target.store && strcmp(c->source.name, c->target.name) == 0;
    bool ok = tx_create(c, c->target);
    for (size_t row = 1; ok && !is_itself && row <= c->height; row++)
        ok = copy_pair(c, c->target, row, c->action->op == TX_DO_DICT_MERGE_HARD);
    return ok;
}

tx_change_fn *const tx_dict_operations[TX_DO_SPEAK] = {
    [TX_DO_DICT_SET] = set,          [TX_DO_DICT_REMOVE] = remove_key,
    [TX_DO_DICT_BUILD] = build,      [TX_DO_DICT_SET_ALL] = set_all,
    [TX_DO_DICT_FILTER] = filter,    [TX_DO_DICT_MERGE] = merge,
    [TX_DO_DICT_MERGE_HARD] = merge, [TX_DO_DICT_GET_ENTITY] = tx_copy_entity,
};
