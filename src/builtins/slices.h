/* Slices such as "1, 3:5, ::-1", and the positions that they select. */
#ifndef TX_BUILTINS_SLICES_H
#define TX_BUILTINS_SLICES_H

#include "builtins/call.h"

typedef struct tx_slice {
    int32_t start, step;
    uint32_t count;
} tx_slice;

typedef struct tx_positions {
    tx_slice first;
    const tx_slice *others;
    size_t other_count;
    uint64_t count; /* over all slices, repeats included */

    tx_slice current; /* what is left of it */
    size_t next_other;
} tx_positions;

static inline tx_positions tx_all_positions(size_t length)
{
    tx_slice all = {0, 1, (uint32_t)length};
    return (tx_positions){.first = all, .count = length, .current = all};
}

/* `base` is what the author calls the first position. The positions themselves count from 0. */
bool tx_parse_slices(tx_call *call, tx_str text, size_t length, int base, tx_positions *positions);

/* The same for an action, which has no call at hand. Positions are written from 1. */
bool tx_read_slices(tx_arena *arena, tx_str text, size_t length, tx_positions *positions,
                    tx_error *error);

/* An argument that is absent selects everything. */
static inline bool tx_slices_arg(tx_call *call, size_t index, size_t length, int base,
                                 tx_positions *positions)
{
    *positions = tx_all_positions(length);
    return index >= call->count || length == 0 ||
           tx_parse_slices(call, tx_value_text(&call->args[index]), length, base, positions);
}

static inline bool tx_next_position(tx_positions *positions, size_t *position)
{
    tx_slice *current = &positions->current;
    if (current->count == 0) {
        if (positions->next_other == positions->other_count)
            return false;
        *current = positions->others[positions->next_other++];
    }
    *position = (size_t)current->start;
    if (--current->count > 0)
        current->start += current->step;
    return true;
}

static inline void tx_rewind(tx_positions *positions)
{
    positions->current = positions->first;
    positions->next_other = 0;
}

#endif
