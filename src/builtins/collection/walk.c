#include <math.h>

#include "builtins/collection/walk.h"

enum { CHARGE_PER_VISIT = 4 };

/* One slice selects no item twice, but several can select far more than the collection holds. */
static bool charge_for_repeats(tx_call *call, tx_walk walk)
{
    if (walk.lines.other_count == 0 && walk.cells.other_count == 0)
        return true;
    for (const tx_value *item; (item = tx_next_item(&walk));)
        if (!tx_charge(call, (uint64_t)item->length + CHARGE_PER_VISIT))
            return false;
    return true;
}

static bool select_cells(tx_call *call, size_t slices_arg, tx_walk *walk)
{
    const tx_collection *table = call->collection;
    bool by_row = call->method->variant & TX_BY_ROW;
    walk->line_stride = by_row ? table->stride : 1;
    walk->cell_stride = by_row ? 1 : table->stride;
    return tx_slices_arg(call, slices_arg, table->width, 1, by_row ? &walk->cells : &walk->lines) &&
           tx_slices_arg(call, slices_arg + 1, table->height, 1,
                         by_row ? &walk->lines : &walk->cells);
}

bool tx_start_walk(tx_call *call, size_t slices_arg, tx_walk *walk)
{
    const tx_collection *collection = call->collection;
    int flags = call->method->variant;
    walk->items = flags & TX_OVER_KEYS ? collection->keys : collection->items;
    walk->line = NULL;
    if (flags & (TX_BY_ROW | TX_BY_COLUMN))
        return select_cells(call, slices_arg, walk) && charge_for_repeats(call, *walk);
    walk->lines = tx_all_positions(1);
    walk->line_stride = 0;
    walk->cell_stride = 1;
    return tx_slices_arg(call, slices_arg, collection->count, 1, &walk->cells) &&
           (walk->cells.other_count == 0 || charge_for_repeats(call, *walk));
}

bool tx_run_size(tx_call *call)
{
    return tx_give_number(call, (double)call->collection->count);
}

bool tx_run_count(tx_call *call)
{
    tx_walk walk;
    if (!tx_start_walk(call, 1, &walk))
        return false;
    size_t count = 0;
    for (const tx_value *item; (item = tx_next_item(&walk));)
        count += tx_is_sought(call, item);
    return tx_give_number(call, (double)count);
}

bool tx_run_contain(tx_call *call)
{
    tx_walk walk;
    if (!tx_start_walk(call, tx_is_choice(call) ? call->count : 1, &walk))
        return false;
    for (const tx_value *item; (item = tx_next_item(&walk));)
        if (tx_is_sought(call, item))
            return tx_give_test(call, true);
    return tx_give_test(call, false);
}

/* The walk has no items, but the lines are still there to be joined. */
static bool join_empty_lines(tx_call *call, uint64_t lines, tx_builder *out)
{
    tx_str joiner = tx_arg_or(call, 1, TX_STR(TX_LINE_BREAK));
    for (; lines > 1 && joiner.length > 0 && out->status == TX_OK; lines--)
        tx_add(out, joiner);
    return tx_give_built(call, out);
}

bool tx_run_join(tx_call *call)
{
    bool is_table = call->method->variant & (TX_BY_ROW | TX_BY_COLUMN);
    tx_walk walk;
    if (!tx_start_walk(call, is_table ? 2 : 1, &walk))
        return false;
    tx_str inner = tx_arg_or(call, 0, TX_STR(",")), outer = TX_STR("");
    tx_builder out = tx_start_text(call);
    if (walk.cells.count == 0)
        return join_empty_lines(call, walk.lines.count, &out);
    for (const tx_value *item; out.status == TX_OK && (item = tx_next_item(&walk));) {
        tx_add(&out, walk.starts_line ? outer : inner);
        tx_add(&out, tx_value_text(item));
        if (walk.starts_line)
            outer = tx_arg_or(call, 1, TX_STR(TX_LINE_BREAK));
    }
    return tx_give_built(call, &out);
}

static bool read_number(tx_call *call, const tx_value *item, double *number)
{
    *number = item->number;
    if (item->traits & TX_IS_NUMBER)
        return true;
    tx_note_scan(call, item->length);
    return tx_read_any_float(tx_value_text(item), number);
}

bool tx_run_sum(tx_call *call)
{
    tx_walk walk;
    if (!tx_start_walk(call, 0, &walk))
        return false;
    double sum = 0, number;
    for (const tx_value *item; (item = tx_next_item(&walk));)
        if (read_number(call, item, &number))
            sum += number;
    if (!(fabs(sum) < TX_PRINTABLE_BELOW) || fabs(tx_as_printed(sum)) >= TX_PRINTABLE_BELOW)
        return tx_fail(call->error, TX_ERROR_MATH,
                       "the sum is too large to print, or is not a number");
    call->result = tx_value_of_number(tx_as_printed(sum));
    return true;
}

/* An item, read as the type of a min or max says. */
typedef struct candidate {
    const tx_value *item;
    double number;
    int64_t integer;
} candidate;

static bool read_candidate(tx_call *call, char type, candidate *next)
{
    tx_str text = tx_value_text(next->item);
    uint64_t bits = 0;
    if (type == 'n' && !read_number(call, next->item, &next->number))
        return tx_needs(call, "every item to be a number", text);
    if (type == 'h' && !tx_read_hex(text, &bits))
        return tx_needs(call, "every item to be hex digits", text);
    next->integer = (int64_t)bits;
    return true;
}

static bool is_greater(const tx_call *call, char type, const candidate *a, const candidate *b)
{
    if (type != 's')
        return type == 'n' ? a->number > b->number || (isnan(b->number) && !isnan(a->number))
                           : a->integer > b->integer;
    return tx_alphabetical_order(call->services, tx_value_text(a->item), tx_value_text(b->item),
                                 false) > 0;
}

bool tx_run_extreme(tx_call *call)
{
    tx_str written_type = tx_arg_or(call, 0, TX_STR(""));
    char type = (char)(written_type.length > 0 ? written_type.data[0] : 'n');
    if (type != 'n' && type != 'h' && type != 's')
        return tx_needs(call, "a type of n (number), h (hex) or s (string)", written_type);
    tx_walk walk;
    if (!tx_start_walk(call, 1, &walk))
        return false;

    bool wants_least = call->method->variant & TX_LEAST;
    candidate best = {0}, next = {0};
    while ((next.item = tx_next_item(&walk))) {
        uint64_t bytes = (uint64_t)next.item->length + (best.item ? best.item->length : 0);
        if ((type != 'n' &&
             !tx_charge_scan(call, TX_SCAN_PER_COMPARISON + bytes * TX_SCAN_PER_FOLDED_BYTE)) ||
            !read_candidate(call, type, &next))
            return false;
        if (!best.item || is_greater(call, type, &next, &best) != wants_least)
            best = next;
    }
    if (!best.item)
        return tx_fail(call->error, TX_ERROR_VALUE, "%.*s has no items to choose from",
                       TX_METHOD_NAME(call));
    return tx_give(call, best.item);
}
