#include "cli/plot/field.h"

#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"

bool arena_locate(const arena_layout *floor, tx_vec2 point, tx_vec2 *fraction)
{
    tx_vec2 offset = tx_vec2_sub(point, floor->centre);
    *fraction =
        tx_vec2_make((offset.x / floor->reach.x + 1) / 2, (offset.y / floor->reach.y + 1) / 2);
    return fraction->x >= 0 && fraction->x <= 1 && fraction->y >= 0 && fraction->y <= 1;
}

tx_vec2 entity_position(const tx_entity *entity)
{
    return tx_vec2_make(tx_entity_number(entity, tx_property("X")),
                        tx_entity_number(entity, tx_property("Y")));
}

/* The middle of a cell, from -1 to 1. */
static double cell_offset(size_t index, size_t count)
{
    return (2 * (double)index + 1 - (double)count) / (double)count;
}

typedef struct sampler {
    workspace *space;
    tx_program *program;
    int x_slot, y_slot;
    field *grid;
    double *xs, *ys, *second_results; /* one row of each */

    /* Columns read each placeholder once for a whole row, but one may depend on the point. */
    bool goes_by_point;
    tx_entity *player; /* if it is to be moved */
    int x_property, y_property;
} sampler;

static void note_read(void *user, const tx_read *read)
{
    sampler *run = user;
    if (read->kind == TX_READ_INPUT && (read->store == run->x_slot || read->store == run->y_slot))
        run->grid->reads_position = true;
}

static bool compile(sampler *run, tx_mode mode, const char *source, tx_error *error)
{
    if (!workspace_bind(run->space, "x", (tx_result){.type = TX_NUMBER}, error) ||
        !workspace_bind(run->space, "y", (tx_result){.type = TX_NUMBER}, error))
        return false;
    run->x_slot = tx_find_name(run->space->engine, "x", NULL);
    run->y_slot = tx_find_name(run->space->engine, "y", NULL);
    run->program = tx_vm_compile(run->space->vm, mode, source, TX_STRLEN, error);
    if (!run->program)
        return false;
    run->grid->meaning = mode == TX_TEMPLATE ? TX_MEANS_TEXT : tx_program_meaning(run->program);
    run->goes_by_point = mode == TX_TEMPLATE || strchr(source, '$');
    tx_program_reads(run->program, note_read, run);
    return true;
}

/* ---- One point ---- */

static void move_player(const sampler *run, tx_vec2 to)
{
    tx_entity_set_number(run->player, run->x_property, to.x, NULL);
    tx_entity_set_number(run->player, run->y_property, to.y, NULL);
}

static bool run_at(sampler *run, tx_vec2 point, tx_result *result, tx_error *error)
{
    tx_vm_inputs(run->space->vm)[run->x_slot] = point.x;
    tx_vm_inputs(run->space->vm)[run->y_slot] = point.y;
    if (run->player)
        move_player(run, point);
    return tx_run(run->space->vm, run->program, result, error) == TX_OK;
}

static bool index_text(field *grid, const char *text, double *index, tx_error *error)
{
    size_t known = 0;
    while (known < grid->text_count && strcmp(grid->texts[known], text) != 0)
        known++;
    if (known == MAX_REGIONS) {
        tx_set_error(error, TX_ERROR_LIMIT, "the template gives more than %d different texts",
                     MAX_REGIONS);
        return tx_hint(error, "round its numbers, or plot one as a formula");
    }
    if (known == grid->text_count)
        grid->texts[grid->text_count++] = must_have(strdup(text));
    *index = (double)known;
    return true;
}

/* Evaluates one point of a row, and stores what tx_run_columns() would have. A point that meets
 * a limit ends the plot, since each of the others might take as long. */
static bool run_column(sampler *run, size_t column, double *value, tx_error *error)
{
    tx_result result;
    *value = NAN;
    if (!run_at(run, tx_vec2_make(run->xs[column], run->ys[column]), &result, error))
        return error->code != TX_ERROR_LIMIT && error->code != TX_ERROR_MEMORY;
    if (result.type == TX_TEXT)
        return index_text(run->grid, result.text, value, error);
    *value = result.x;
    run->second_results[column] = result.type == TX_VECTOR ? result.y : NAN;
    return true;
}

/* Column evaluation says only that a point failed; a single run says why. */
static void note_failure(sampler *run, size_t column)
{
    field *grid = run->grid;
    tx_result result;
    if (grid->failures++ > 0)
        return;
    grid->first_failure = tx_vec2_make(run->xs[column], run->ys[column]);
    run_at(run, grid->first_failure, &result, &grid->failure);
}

/* ---- All points ---- */

static bool run_columns(sampler *run, double *values, tx_error *error)
{
    const double *inputs[TX_INPUT_SLOTS] = {0};
    inputs[run->x_slot] = run->xs;
    inputs[run->y_slot] = run->ys;
    size_t input_count = (size_t)(run->x_slot > run->y_slot ? run->x_slot : run->y_slot) + 1;
    return tx_run_columns(run->space->vm, run->program, inputs, input_count, run->grid->columns,
                          values, run->second_results, NULL, error) == TX_OK;
}

static bool sample_row(sampler *run, size_t row, tx_error *error)
{
    field *grid = run->grid;
    double down = cell_offset(row, grid->rows);
    for (size_t i = 0; i < grid->columns; i++) {
        run->ys[i] = grid->floor.centre.y + down * grid->floor.reach.y;
        run->second_results[i] = NAN; /* stays so unless the result is a vector */
    }
    double *values = grid->values + row * grid->columns;
    if (!run->goes_by_point && !run_columns(run, values, error))
        return false;

    for (size_t i = 0; i < grid->columns; i++) {
        double across = cell_offset(i, grid->columns);
        if (!grid->floor.has_corners && across * across + down * down > 1) {
            values[i] = INFINITY;
            continue;
        }
        if (was_interrupted() || (run->goes_by_point && !run_column(run, i, &values[i], error)))
            return false;
        grid->inside++;
        if (isnan(values[i])) {
            note_failure(run, i);
        } else if (!isnan(run->second_results[i])) {
            values[i] = hypot(values[i], run->second_results[i]);
            grid->meaning = TX_MEANS_VECTOR;
        }
    }
    return true;
}

static bool sample_rows(sampler *run, tx_error *error)
{
    field *grid = run->grid;
    for (size_t row = 0; row < grid->rows; row++)
        if (!sample_row(run, row, error))
            return false;
    *error = grid->failure;
    return grid->failures < grid->inside || grid->failure.code == TX_ERROR_MATH;
}

/* Samples with the player moved to each point, and then puts the player back. A state without a
 * player has one until then. */
static bool sample_as_player(sampler *run, tx_state *state, tx_error *error)
{
    uint32_t player = tx_player(state), id = player ? player : 0x10000000;
    while (!player && tx_entity_find(state, id))
        id++;
    bool is_new = !tx_entity_find(state, id);
    run->player = must_have(tx_entity_add(state, id, NULL));
    tx_set_player(state, id);
    tx_vec2 home = entity_position(run->player);

    bool sampled = sample_rows(run, error);
    move_player(run, home);
    if (is_new)
        tx_entity_remove(state, id);
    tx_set_player(state, player);
    return sampled;
}

bool field_sample(field *grid, workspace *space, tx_mode mode, const char *source, tx_error *error)
{
    size_t columns = grid->columns;
    double *rows = must_have(calloc(3 * columns, sizeof(double)));
    sampler run = {.space = space,
                   .grid = grid,
                   .xs = rows,
                   .ys = rows + columns,
                   .second_results = rows + 2 * columns,
                   .x_property = tx_property("X"),
                   .y_property = tx_property("Y")};
    grid->values = must_have(calloc(columns * grid->rows, sizeof(double)));
    for (size_t i = 0; i < columns; i++)
        run.xs[i] = grid->floor.centre.x + cell_offset(i, columns) * grid->floor.reach.x;

    tx_result own_x = workspace_value(space, "x"), own_y = workspace_value(space, "y");
    bool ok =
        compile(&run, mode, source, error) &&
        (run.goes_by_point && !grid->reads_position ? sample_as_player(&run, space->state, error)
                                                    : sample_rows(&run, error));
    if (run.program)
        report_misses(NULL, space->vm, source);

    tx_program_free(run.program);
    workspace_bind(space, "x", own_x, NULL);
    workspace_bind(space, "y", own_y, NULL);
    free(rows);
    return ok;
}

void field_free(field *grid)
{
    free(grid->values);
    while (grid->text_count > 0)
        free(grid->texts[--grid->text_count]);
    grid->values = NULL;
}
