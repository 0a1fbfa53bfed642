/* The indices, look-ups and methods of tables. The column always comes first. */
#include "builtins/collection/walk.h"

/* The cell of the call's table, or NULL if the column or the row is TX_NOWHERE. */
static const tx_value *cell_at(const tx_call *call, size_t column, size_t row)
{
    return column == TX_NOWHERE || row == TX_NOWHERE ? NULL
                                                     : tx_cell(call->collection, column, row);
}

static bool give_cell(tx_call *call, size_t column, size_t row)
{
    const tx_value *found = cell_at(call, column, row);
    return found ? tx_give(call, found) : tx_give_nothing(call);
}

static bool cell(tx_call *call)
{
    size_t column = tx_offset_of(call->args[0].number, call->collection->width);
    size_t row = tx_offset_of(call->args[1].number, call->collection->height);
    bool has_default = call->count > 2;
    return has_default && !cell_at(call, column, row) ? tx_give(call, &call->args[2])
                                                      : give_cell(call, column, row);
}

/* The first of these positions along a row, or down a column, that has the text in any case. */
static size_t find_in_line(tx_call *call, int direction, size_t line, tx_positions positions,
                           tx_str text)
{
    if (line == TX_NOWHERE || call->collection->count == 0)
        return TX_NOWHERE;
    for (size_t at; tx_next_position(&positions, &at);) {
        const tx_value *next = direction == TX_BY_ROW ? tx_cell(call->collection, at, line)
                                                      : tx_cell(call->collection, line, at);
        uint64_t compared = tx_smaller(next->length, text.length);
        tx_note_scan(call, compared * TX_SCAN_PER_FOLDED_BYTE);
        if (tx_equal_ignoring_case(call->services, tx_value_text(next), text))
            return at;
    }
    return TX_NOWHERE;
}

static size_t column_with_header(tx_call *call, tx_str header)
{
    return find_in_line(call, TX_BY_ROW, 0, tx_all_positions(call->collection->width), header);
}

static size_t row_with_header(tx_call *call, tx_str header)
{
    return find_in_line(call, TX_BY_COLUMN, 0, tx_all_positions(call->collection->height), header);
}

/* Here the header is cell 0. */
static size_t offset_from_header(double n, size_t length)
{
    return tx_offset_of(n <= -1 ? n : n < 0 ? 1 : n + 1, length);
}

static bool look_up_row(tx_call *call)
{
    return give_cell(call, offset_from_header(call->args[1].number, call->collection->width),
                     row_with_header(call, tx_arg(call, 0)));
}

static bool look_up_column(tx_call *call)
{
    return give_cell(call, column_with_header(call, tx_arg(call, 0)),
                     offset_from_header(call->args[1].number, call->collection->height));
}

static bool look_up_crossing(tx_call *call)
{
    return give_cell(call, column_with_header(call, tx_arg(call, 0)),
                     row_with_header(call, tx_arg(call, 1)));
}

static bool position_in_line(tx_call *call)
{
    const tx_collection *table = call->collection;
    int direction = call->method->variant;
    bool is_row = direction == TX_BY_ROW;
    size_t line = tx_offset_of(call->args[1].number, is_row ? table->height : table->width);
    tx_positions positions;
    if (!tx_slices_arg(call, 2, is_row ? table->width : table->height, 1, &positions))
        return false;
    for (size_t i = 0; i < positions.other_count; i++)
        if (!tx_charge(call, positions.others[i].count * ((uint64_t)call->args[0].length + 1)))
            return false;
    size_t found = find_in_line(call, direction, line, positions, tx_arg(call, 0));
    return tx_give_number(call, found == TX_NOWHERE ? 0 : (double)found + 1);
}

static bool width(tx_call *call)
{
    return tx_give_number(call, (double)call->collection->width);
}

static bool height(tx_call *call)
{
    return tx_give_number(call, (double)call->collection->height);
}

const tx_method tx_table_index = {.topic = {.names = "t", .params = "[col][row]"},
                                  TX_RUN(cell, 2, 2),
                                  .formula_args = TX_ARG(0) | TX_ARG(1)};

const tx_method tx_table_row_lookup = {.topic = {.names = "trl", .params = "[header][n]"},
                                       TX_RUN(look_up_row, 2, 2),
                                       .formula_args = TX_ARG(1)};

const tx_method tx_table_column_lookup = {.topic = {.names = "tcl", .params = "[header][n]"},
                                          TX_RUN(look_up_column, 2, 2),
                                          .formula_args = TX_ARG(1)};

const tx_method tx_table_cross_lookup = {
    .topic = {.names = "tdl", .params = "[column header][row header]"},
    TX_RUN(look_up_crossing, 2, 2)};

static const tx_method rows[] = {
    {{"get", "col, row, default",
      "That cell, with the default standing in for one beyond the table.",
      "${t:spots.get(9, 1, none)}", "none"},
     TX_RUN(cell, 3, 3),
     .formula_args = TX_ARG(0) | TX_ARG(1)},
    {{"w width", "", "The number of columns.", "${t:spots.w}", "3"}, .run = width},
    {{"h height", "", "The number of rows.", "${t:spots.h}", "3"}, .run = height},
    {{"hjoin", "inner=\",\", outer=\"⏎\", cols, rows",
      "Each row's cells joined by inner, and the rows by outer.",
      "${t:spots.hjoin(\",\", \"; \", :, 2:)}", "MT,100,85; ST,90,110"},
     TX_RUN(tx_run_join, 0, 4),
     .variant = TX_BY_ROW},
    {{"vjoin", "inner=\",\", outer=\"⏎\", cols, rows",
      "Each column's cells joined by inner, and the columns by outer.",
      "${t:spots.vjoin(\",\", \"; \", 2:)}", "x,100,90; y,85,110"},
     TX_RUN(tx_run_join, 0, 4),
     .variant = TX_BY_COLUMN},
    {{"hlookup hl", "s, row, cols",
      "The first column that has s in that row, in any case; 0 if there is none.",
      "${t:spots.hlookup(Y, 1)}", "3"},
     TX_RUN(position_in_line, 2, 3),
     .variant = TX_BY_ROW,
     .formula_args = TX_ARG(1)},
    {{"vlookup vl", "s, col, rows",
      "The first row that has s in that column, in any case; 0 if there is none.",
      "${t:spots.vlookup(mt, 1)}", "2"},
     TX_RUN(position_in_line, 2, 3),
     .variant = TX_BY_COLUMN,
     .formula_args = TX_ARG(1)},
    {{"count", "s, cols, rows", "How many cells are exactly s.", "${t:spots.count(100)}", "1"},
     TX_RUN(tx_run_count, 1, 3),
     .variant = TX_BY_ROW},
    {{"contain", "s, cols, rows", "Whether any cell is exactly s.", "${t:spots.contain(ST, 1)}",
      "1"},
     TX_RUN(tx_run_contain, 1, 3),
     .variant = TX_BY_ROW},
    {{"ifcontain", "s, yes, no", "yes if any cell is exactly s, else no.",
      "${t:spots.ifcontain(H1, placed, free)}", "free"},
     TX_RUN(tx_run_contain, 3, 3),
     .variant = TX_BY_ROW},
    {{"sum", "cols, rows", "The sum of the cells that are numbers.", "${t:spots.sum(2)}", "190"},
     TX_RUN(tx_run_sum, 0, 2),
     .variant = TX_BY_COLUMN},
    {{"min", "type=\"n\", cols, rows",
      "The least cell. The type is n for numbers, h for hex or s for alphabetical order.",
      "${t:spots.min(n, 2:, 2:)}", "85"},
     TX_RUN(tx_run_extreme, 0, 3),
     .variant = TX_BY_ROW | TX_LEAST},
    {{"max", "type=\"n\", cols, rows", "The greatest cell. The type is as for min.",
      "${t:spots.max(n, 2:, 2:)}", "110"},
     TX_RUN(tx_run_extreme, 0, 3),
     .variant = TX_BY_ROW},
};

const tx_method_table tx_table_methods = {rows, TX_COUNT(rows)};
