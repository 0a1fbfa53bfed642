/* The operations on lists. */
#include "simulation/variables.h"

static const char barred[] = "_row _col _key} _val}";

static size_t size_of(tx_variable list)
{
    size_t size;
    tx_size(list.state, list.store, list.name, NULL, &size);
    return size;
}

/* ---- Single items ---- */

/* Past the end, both pad the list. Before the start, they only create it. */
static bool place_item(tx_change *c, tx_variable list, int32_t index, bool inserts, tx_str item)
{
    size_t at = tx_position(index, size_of(list));
    if (at == 0)
        return tx_create(c, list);
    return (!inserts || TX_EDIT(c, tx_insert, list, TX_ROWS, at, 1)) &&
           tx_put_cell(c, list, 1, at, item);
}

static bool push(tx_change *c)
{
    tx_str value;
    return tx_marked_operand(c, TX_ROLE_VALUE, &value) && tx_push_item(c, c->source, value);
}

static bool insert(tx_change *c)
{
    int32_t index;
    tx_str value;
    return tx_marked_operand(c, TX_ROLE_VALUE, &value) &&
           tx_whole_operand(c, TX_ROLE_INDEX, &index) &&
           place_item(c, c->source, index, true, value);
}

/* _idx is the index as it was written, so it may be negative. */
static bool set(tx_change *c)
{
    int32_t index;
    tx_str value;
    return tx_avoids(c, TX_ROLE_VALUE, barred) && tx_whole_operand(c, TX_ROLE_INDEX, &index) &&
           tx_create(c, c->source) && tx_point_at(c, 1, tx_position(index, c->height)) &&
           (index > 0 || tx_override(c, "_idx", index)) &&
           tx_marked_operand(c, TX_ROLE_VALUE, &value) &&
           place_item(c, c->source, index, false, value);
}

/* Removes the item at the action's index, if there is one. */
static bool take_item(tx_change *c, tx_str *item)
{
    tx_action_op op = c->action->op;
    int32_t index = op == TX_DO_LIST_POP_LAST ? -1 : 1;
    bool has_default = op == TX_DO_LIST_POP || op == TX_DO_LIST_POP_LAST;
    if (!(has_default && tx_field_is_blank(tx_operand_field(c, TX_ROLE_INDEX))) &&
        !tx_whole_operand(c, TX_ROLE_INDEX, &index))
        return false;
    size_t at = tx_position(index, c->height);
    *item = tx_marked_cell(c->source, 1, at);
    return tx_sim_keep(c->sim, item) &&
           (at == 0 || at > c->height || TX_EDIT(c, tx_remove, c->source, TX_ROWS, at));
}

static bool remove_item(tx_change *c)
{
    tx_str item;
    return take_item(c, &item);
}

static bool pop(tx_change *c)
{
    tx_str item;
    return take_item(c, &item) && tx_put_cell(c, c->target, 1, 1, item);
}

static bool pop_to_list(tx_change *c)
{
    bool inserts = c->action->op == TX_DO_LIST_POP_TO_INSERT;
    tx_str item;
    int32_t index;
    if (!take_item(c, &item))
        return false;
    if (inserts && tx_field_is_blank(tx_operand_field(c, TX_ROLE_VALUE)))
        return tx_push_item(c, c->target, item);
    return tx_whole_operand(c, TX_ROLE_VALUE, &index) &&
           place_item(c, c->target, index, inserts, item);
}

/* ---- Whole lists ---- */

static bool set_all(tx_change *c)
{
    int32_t length;
    if (!tx_avoids(c, TX_ROLE_VALUE, barred) || !tx_whole_operand(c, TX_ROLE_INDEX, &length))
        return false;
    size_t count = length > 0 ? (size_t)length : c->height;
    bool ok = TX_EDIT(c, tx_resize, c->result, 1, count);
    for (size_t row = 1; ok && row <= count; row++) {
        tx_str value;
        ok = tx_point_at(c, 1, row) && tx_marked_operand(c, TX_ROLE_VALUE, &value) &&
             tx_put_cell(c, c->result, 1, row, value);
    }
    return ok && tx_copy_variable(c, c->source, c->result);
}

static bool store_pieces(tx_change *c, tx_pieces pieces)
{
    for (tx_str piece; tx_next_piece(&pieces, &piece);)
        if (!tx_push_item(c, c->result, piece))
            return false;
    return tx_copy_variable(c, c->target, c->result);
}

static bool build(tx_change *c)
{
    tx_str value;
    return tx_marked_operand(c, TX_ROLE_VALUE, &value) && store_pieces(c, tx_pieces_of(value));
}

static bool split(tx_change *c)
{
    tx_pieces pieces = {.rest = tx_marked_cell(c->source, 1, 1)};
    return tx_text_operand(c, TX_ROLE_VALUE, &pieces.separator) && store_pieces(c, pieces);
}

static bool join(tx_change *c)
{
    tx_str separator, joined;
    if (!tx_marked_operand(c, TX_ROLE_VALUE, &separator))
        return false;
    tx_builder out = tx_sim_start_text(c->sim);
    for (size_t row = 1; row <= c->height; row++) {
        tx_add(&out, row > 1 ? separator : TX_STR(""));
        tx_add(&out, tx_marked_cell(c->source, 1, row));
    }
    return tx_sim_finish_text(c->sim, &out, &joined) && tx_put_cell(c, c->target, 1, 1, joined);
}

static bool filter(tx_change *c)
{
    bool ok = tx_avoids(c, TX_ROLE_VALUE, barred), passes;
    for (size_t row = 1; ok && row <= c->height; row++)
        ok = tx_point_at(c, 1, row) && tx_test_operand(c, TX_ROLE_VALUE, &passes) &&
             (!passes || tx_push_item(c, c->result, tx_marked_cell(c->source, 1, row)));
    return ok && tx_copy_variable(c, c->target, c->result);
}

static bool copy(tx_change *c)
{
    return tx_sim_charge(c->sim, c->height * TX_WORK_OF_ITEM) &&
           tx_copy_variable(c, c->target, c->source);
}

static bool insert_list(tx_change *c)
{
    int32_t index;
    if (!tx_whole_operand(c, TX_ROLE_INDEX, &index) || !tx_copy_variable(c, c->result, c->source) ||
        !tx_create(c, c->target))
        return false;
    size_t at = tx_position(index, size_of(c->target)), count = at > 0 ? c->height : 0;
    bool ok = (at <= size_of(c->target) + 1 || TX_EDIT(c, tx_resize, c->target, 1, at - 1)) &&
              (count == 0 || TX_EDIT(c, tx_insert, c->target, TX_ROWS, at, count));
    for (size_t i = 0; ok && i < count; i++)
        ok = tx_put_cell(c, c->target, 1, at + i, tx_marked_cell(c->result, 1, i + 1));
    return ok;
}

static bool reorder(tx_change *c, const size_t *order)
{
    bool ok = order != NULL;
    for (size_t i = 0; ok && i < c->height; i++)
        ok = tx_push_item(c, c->result, tx_marked_cell(c->source, 1, order[i]));
    return ok && (c->height == 0 || tx_copy_variable(c, c->source, c->result));
}

static bool sort(tx_change *c)
{
    return c->height < 2 || reorder(c, tx_order_of_list(c));
}

static bool sort_by_keys(tx_change *c)
{
    return tx_avoids(c, TX_ROLE_VALUE, barred) &&
           reorder(c, tx_order_by_keys(c, TX_ROLE_VALUE, TX_ROWS));
}

tx_change_fn *const tx_list_operations[TX_DO_SPEAK] = {
    [TX_DO_LIST_PUSH] = push,
    [TX_DO_LIST_INSERT] = insert,
    [TX_DO_LIST_SET] = set,
    [TX_DO_LIST_REMOVE] = remove_item,
    [TX_DO_LIST_POP] = pop,
    [TX_DO_LIST_POP_LAST] = pop,
    [TX_DO_LIST_POP_TO_INSERT] = pop_to_list,
    [TX_DO_LIST_POP_TO_SET] = pop_to_list,
    [TX_DO_LIST_SET_ALL] = set_all,
    [TX_DO_LIST_BUILD] = build,
    [TX_DO_LIST_SPLIT] = split,
    [TX_DO_LIST_JOIN] = join,
    [TX_DO_LIST_FILTER] = filter,
    [TX_DO_LIST_COPY] = copy,
    [TX_DO_LIST_INSERT_LIST] = insert_list,
    [TX_DO_LIST_SORT_TEXT] = sort,
    [TX_DO_LIST_SORT_TEXT_DOWN] = sort,
    [TX_DO_LIST_SORT_NUMBERS] = sort,
    [TX_DO_LIST_SORT_NUMBERS_DOWN] = sort,
    [TX_DO_LIST_SORT_PARTY] = sort,
    [TX_DO_LIST_SORT_PARTY_DOWN] = sort,
    [TX_DO_LIST_SORT_BY_KEYS] = sort_by_keys,
};
