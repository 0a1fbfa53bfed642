/* The operations on tables. A *line* is a column if the action's X is not blank, and else a row. */
#include "builtins/slices.h"
#include "simulation/variables.h"

static const char barred[] = "_idx} _key} _val}";

static bool grow(tx_change *c, tx_variable table, size_t columns, size_t rows)
{
    size_t width, height;
    tx_size(table.state, table.store, table.name, &width, &height);
    return TX_EDIT(c, tx_resize, table, tx_larger(width, columns), tx_larger(height, rows));
}

/* ---- Cells ---- */

static bool compute_cell(tx_change *c, tx_variable table, size_t column, size_t row)
{
    tx_str value;
    return tx_point_at(c, column, row) && tx_marked_operand(c, TX_ROLE_VALUE, &value) &&
           (column == 0 || row == 0 || tx_put_cell(c, table, column, row, value));
}

static bool read_x_and_y(tx_change *c, int32_t *x, int32_t *y)
{
    return tx_avoids(c, TX_ROLE_VALUE, barred) && tx_whole_operand(c, TX_ROLE_X, x) &&
           tx_whole_operand(c, TX_ROLE_Y, y);
}

/* _col and _row are the positions as they were written, so they may be negative. */
static bool set(tx_change *c)
{
    int32_t x, y;
    if (!read_x_and_y(c, &x, &y) || !grow(c, c->source, tx_position(x, 0), tx_position(y, 0)))
        return false;
    tx_size(c->source.state, c->source.store, c->source.name, &c->width, &c->height);
    return (x > 0 || tx_override(c, "_col", x)) && (y > 0 || tx_override(c, "_row", y)) &&
           compute_cell(c, c->source, c->width == 0 ? 0 : tx_position(x, c->width),
                        tx_position(y, c->height));
}

static bool new_size(tx_change *c, tx_field_role role, size_t *size)
{
    int32_t whole = -1;
    if (!tx_field_is_blank(tx_operand_field(c, role)) && !tx_whole_operand(c, role, &whole))
        return false;
    if (whole >= 0)
        *size = (size_t)whole;
    return whole >= -1 ||
           tx_fail(&c->sim->error, TX_ERROR_VALUE, "a table cannot be resized to %d", (int)whole);
}

static bool resize(tx_change *c)
{
    return new_size(c, TX_ROLE_X, &c->width) && new_size(c, TX_ROLE_Y, &c->height) &&
           TX_EDIT(c, tx_resize, c->source, c->width, c->height) &&
           tx_sim_charge(c->sim, c->width * c->height);
}

static bool set_all(tx_change *c)
{
    int32_t x, y;
    if (!read_x_and_y(c, &x, &y))
        return false;
    size_t width = x > 0 ? (size_t)x : c->width, height = y > 0 ? (size_t)y : c->height;
    bool ok = TX_EDIT(c, tx_resize, c->result, width, height);
    for (size_t i = 0; ok && i < width * height; i++)
        ok = compute_cell(c, c->result, i % width + 1, i / width + 1);
    return ok && tx_copy_variable(c, c->source, c->result);
}

static bool read_slices(tx_change *c, tx_field_role role, size_t length, tx_positions *positions)
{
    tx_str text;
    *positions = tx_all_positions(length);
    return tx_text_operand(c, role, &text) &&
           (length == 0 ||
            tx_read_slices(&c->sim->scratch, text, length, positions, &c->sim->error) ||
            tx_sim_ok(c->sim, c->sim->error.code));
}

static bool set_slices(tx_change *c)
{
    tx_positions columns, rows;
    if (!tx_avoids(c, TX_ROLE_VALUE, barred) || !read_slices(c, TX_ROLE_X, c->width, &columns) ||
        !read_slices(c, TX_ROLE_Y, c->height, &rows) || !tx_copy_variable(c, c->result, c->source))
        return false;
    for (size_t row, column; columns.count > 0 && tx_next_position(&rows, &row);
         tx_rewind(&columns))
        while (tx_next_position(&columns, &column))
            if (!compute_cell(c, c->result, column + 1, row + 1))
                return false;
    return tx_copy_variable(c, c->source, c->result);
}

static bool build(tx_change *c)
{
    tx_str value, line, cell;
    if (!tx_marked_operand(c, TX_ROLE_VALUE, &value))
        return false;
    tx_str between_cells = tx_take_separator(&value);
    tx_pieces rows = tx_pieces_of(value);
    for (size_t row = 1; tx_next_piece(&rows, &line); row++) {
        tx_pieces cells = {line, between_cells, false};
        for (size_t column = 1; tx_next_piece(&cells, &cell); column++)
            if (!tx_put_cell(c, c->result, column, row, cell))
                return false;
    }
    return tx_copy_variable(c, c->target, c->result);
}

static bool filter(tx_change *c)
{
    bool ok = tx_avoids(c, TX_ROLE_VALUE, barred), passes;
    for (size_t i = 0; ok && i < c->width * c->height; i++) {
        size_t column = i % c->width + 1, row = i / c->width + 1;
        ok = tx_point_at(c, column, row) && tx_test_operand(c, TX_ROLE_VALUE, &passes) &&
             (!passes || tx_push_item(c, c->result, tx_marked_cell(c->source, column, row)));
    }
    return ok && tx_copy_variable(c, c->target, c->result);
}

static bool copy(tx_change *c)
{
    return !tx_size(c->source.state, c->source.store, c->source.name, NULL, NULL) ||
           (tx_sim_charge(c->sim, c->width * c->height * TX_WORK_OF_ITEM) &&
            tx_copy_variable(c, c->target, c->source));
}

static bool append(tx_change *c)
{
    size_t left, top;
    tx_size(c->target.state, c->target.store, c->target.name, &left, &top);
    *(c->action->op == TX_DO_TABLE_APPEND ? &left : &top) = 0;
    bool ok = tx_copy_variable(c, c->result, c->source) &&
              grow(c, c->target, left + c->width, top + c->height);
    for (size_t i = 0; ok && i < c->width * c->height; i++) {
        size_t column = i % c->width + 1, row = i / c->width + 1;
        ok = tx_put_cell(c, c->target, left + column, top + row,
                         tx_marked_cell(c->result, column, row));
    }
    return ok;
}

/* ---- Lines ---- */

typedef struct lines {
    bool are_columns;
    tx_axis axis;
    tx_field_role role;   /* of the attribute that says which */
    size_t count, length; /* in the source */
} lines;

static lines lines_of(const tx_change *c)
{
    return tx_field_is_blank(tx_operand_field(c, TX_ROLE_X))
               ? (lines){false, TX_ROWS, TX_ROLE_Y, c->height, c->width}
               : (lines){true, TX_COLUMNS, TX_ROLE_X, c->width, c->height};
}

static bool put_in_line(tx_change *c, tx_variable table, lines l, size_t line, size_t i,
                        tx_str text)
{
    return tx_put_cell(c, table, l.are_columns ? line : i, l.are_columns ? i : line, text);
}

static bool find_line(tx_change *c, lines l, size_t *line)
{
    int32_t whole;
    bool ok = tx_whole_operand(c, l.role, &whole);
    *line = tx_position(whole, l.count);
    return ok && tx_create(c, c->source);
}

static bool set_line(tx_change *c)
{
    lines l = lines_of(c);
    size_t line;
    tx_str value;
    if (!tx_marked_operand(c, TX_ROLE_VALUE, &value) || !find_line(c, l, &line))
        return false;
    if (line == 0)
        return true;
    bool ok = c->action->op != TX_DO_TABLE_INSERT_LINE ||
              TX_EDIT(c, tx_insert, c->source, l.axis, line, 1);
    tx_pieces pieces = tx_pieces_of(value);
    for (size_t i = 1; ok && (!pieces.done || i <= tx_larger(l.length, 1)); i++) {
        tx_str piece = TX_STR("");
        tx_next_piece(&pieces, &piece);
        ok = put_in_line(c, c->source, l, line, i, piece);
    }
    return ok;
}

static bool remove_line(tx_change *c)
{
    lines l = lines_of(c);
    size_t line;
    return find_line(c, l, &line) && (line == 0 || TX_EDIT(c, tx_remove, c->source, l.axis, line));
}

static bool copy_line(tx_change *c, lines l, size_t to, size_t from)
{
    bool ok = true;
    for (size_t i = 1; ok && i <= l.length; i++)
        ok = put_in_line(
            c, c->result, l, to, i,
            tx_marked_cell(c->source, l.are_columns ? from : i, l.are_columns ? i : from));
    return ok;
}

static bool avoids_other_axis(tx_change *c, lines l)
{
    return tx_avoids(c, l.role, barred) &&
           tx_avoids(c, l.role, l.are_columns ? "_this} _row" : "_this} _col");
}

static bool filter_lines(tx_change *c)
{
    lines l = lines_of(c);
    bool ok = avoids_other_axis(c, l), passes;
    for (size_t line = 1, kept = 0; ok && line <= l.count; line++)
        ok = tx_point_at(c, l.are_columns ? line : 0, l.are_columns ? 0 : line) &&
             tx_test_operand(c, l.role, &passes) && (!passes || copy_line(c, l, ++kept, line));
    return ok && tx_copy_variable(c, c->target, c->result);
}

static bool sort_lines(tx_change *c)
{
    lines l = lines_of(c);
    const size_t *order = avoids_other_axis(c, l) ? tx_order_by_keys(c, l.role, l.axis) : NULL;
    bool ok = order != NULL;
    for (size_t i = 0; ok && i < l.count; i++)
        ok = copy_line(c, l, i + 1, order[i]);
    return ok && (l.count == 0 || tx_copy_variable(c, c->source, c->result));
}

tx_change_fn *const tx_table_operations[TX_DO_SPEAK] = {
    [TX_DO_TABLE_SET] = set,
    [TX_DO_TABLE_RESIZE] = resize,
    [TX_DO_TABLE_SET_ALL] = set_all,
    [TX_DO_TABLE_SET_SLICES] = set_slices,
    [TX_DO_TABLE_BUILD] = build,
    [TX_DO_TABLE_SET_LINE] = set_line,
    [TX_DO_TABLE_INSERT_LINE] = set_line,
    [TX_DO_TABLE_REMOVE_LINE] = remove_line,
    [TX_DO_TABLE_FILTER] = filter,
    [TX_DO_TABLE_FILTER_LINES] = filter_lines,
    [TX_DO_TABLE_SORT_LINES] = sort_lines,
    [TX_DO_TABLE_COPY] = copy,
    [TX_DO_TABLE_APPEND] = append,
    [TX_DO_TABLE_APPEND_RIGHT] = append,
    [TX_DO_TABLE_GET_ENTITIES] = tx_copy_entities,
};
