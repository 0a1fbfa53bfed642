/* Going over the items that slices select, and the methods that lists, dicts and tables share. */
#ifndef TX_BUILTINS_COLLECTION_WALK_H
#define TX_BUILTINS_COLLECTION_WALK_H

#include "base/str.h"
#include "builtins/call.h"
#include "builtins/slices.h"

/* A row's variant. With none of the first three, it goes over a list's items or a dict's values. */
enum tx_walk_flag {
    TX_OVER_KEYS = 1 << 0,
    TX_BY_ROW = 1 << 1,
    TX_BY_COLUMN = 1 << 2,
    TX_LEAST = 1 << 3 /* min, not max */
};

/* A table is walked line by line, where a line is a row or a column. A list is one line. */
typedef struct tx_walk {
    const tx_value *items, *line;
    tx_positions lines, cells;
    size_t line_stride, cell_stride;
    size_t position;  /* of the last item, in its line */
    bool starts_line; /* whether the last item did */
} tx_walk;

/* The slices are the arguments from that index on: one for a list, or columns and rows. */
bool tx_start_walk(tx_call *call, size_t slices_arg, tx_walk *walk);

/* The walk's next item, or NULL after the last. */
static inline const tx_value *tx_next_item(tx_walk *walk)
{
    walk->starts_line = !walk->line || !tx_next_position(&walk->cells, &walk->position);
    if (walk->starts_line) {
        size_t line;
        tx_rewind(&walk->cells);
        if (!tx_next_position(&walk->lines, &line) ||
            !tx_next_position(&walk->cells, &walk->position))
            return NULL;
        walk->line = walk->items + line * walk->line_stride;
    }
    return walk->line + walk->position * walk->cell_stride;
}

/* Whether the item is exactly the call's first argument. */
static inline bool tx_is_sought(tx_call *call, const tx_value *item)
{
    return tx_scan_equal(call, tx_value_text(item), tx_arg(call, 0));
}

/* The offset that an index stands for: 1 is the first, -1 the last. TX_NOWHERE if out of range. */
static inline size_t tx_offset_of(double index, size_t length)
{
    if (index >= 1)
        return index < (double)length + 1 ? (size_t)index - 1 : TX_NOWHERE;
    return index <= -1 && -index < (double)length + 1 ? length - (size_t)-index : TX_NOWHERE;
}

bool tx_run_size(tx_call *call);
bool tx_run_count(tx_call *call);
bool tx_run_contain(tx_call *call);
bool tx_run_join(tx_call *call);
bool tx_run_sum(tx_call *call);
bool tx_run_extreme(tx_call *call);

#endif
