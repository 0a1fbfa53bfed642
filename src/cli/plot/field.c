#include "cli/plot/field.h"

#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "cli/status.h"

tx_vec2 arena_fraction(const arena *floor, tx_vec2 point)
{
    tx_vec2 offset = tx_vec2_sub(point, floor->centre);
    return tx_vec2_make((offset.x / floor->radius + 1) / 2, (offset.y / floor->radius + 1) / 2);
}

bool arena_locate(const arena *floor, const tx_entity *entity, tx_vec2 *fraction)
{
    *fraction = arena_fraction(floor, tx_vec2_make(tx_entity_number(entity, tx_property("X")),
                                                   tx_entity_number(entity, tx_property("Y"))));
    return fraction->x >= 0 && fraction->x <= 1 && fraction->y >= 0 && fraction->y <= 1;
}

/* The middle of a cell, from -1 to 1. */
static double cell_offset(size_t index, size_t count)
{
    return (2 * (double)index + 1 - (double)count) / (double)count;
}

typedef struct sampler {
    workspace space;
    tx_program *program;
    int x_slot, y_slot;
    field *grid;
    double *xs, *ys, *second_results; /* one row of each */
} sampler;

static void note_read(void *user, const tx_read *read)
{
    sampler *run = user;
    if (read->kind == TX_READ_INPUT && (read->store == run->x_slot || read->store == run->y_slot))
        run->grid->reads_position = true;
}

static bool compile(sampler *run, const workspace *given, const char *formula, tx_error *error)
{
    name_list names = names_copy(&given->names);
    names_set(&names, "x", (tx_result){.type = TX_NUMBER});
    names_set(&names, "y", (tx_result){.type = TX_NUMBER});
    bool bound = workspace_set_names(&run->space, &names, error);
    names_free(&names);
    if (!bound)
        return false;

    tx_vm_set_state(run->space.vm, given->state);
    run->x_slot = names_find(&run->space.names, "x")->slot;
    run->y_slot = names_find(&run->space.names, "y")->slot;
    run->program = tx_compile(run->space.engine, TX_FORMULA, formula, TX_STRLEN, error);
    if (!run->program)
        return false;
    run->grid->meaning = tx_program_meaning(run->program);
    tx_program_reads(run->program, note_read, run);
    return true;
}

/* Column evaluation says only that a point failed; a single run says why. */
static void note_failure(sampler *run, size_t column)
{
    field *grid = run->grid;
    if (grid->failures++ > 0)
        return;
    grid->first_failure = tx_vec2_make(run->xs[column], run->ys[column]);
    tx_vm_inputs(run->space.vm)[run->x_slot] = run->xs[column];
    tx_vm_inputs(run->space.vm)[run->y_slot] = run->ys[column];
    tx_result result;
    tx_run(run->space.vm, run->program, &result, &grid->failure);
}

static bool sample_row(sampler *run, size_t row, tx_error *error)
{
    field *grid = run->grid;
    double down = cell_offset(row, grid->rows);
    for (size_t i = 0; i < grid->columns; i++) {
        run->ys[i] = grid->floor.centre.y + down * grid->floor.radius;
        run->second_results[i] = NAN; /* stays so unless the result is a vector */
    }

    const double *inputs[TX_INPUT_SLOTS] = {0};
    inputs[run->x_slot] = run->xs;
    inputs[run->y_slot] = run->ys;
    size_t input_count = (size_t)(run->x_slot > run->y_slot ? run->x_slot : run->y_slot) + 1;
    double *values = grid->values + row * grid->columns;
    if (tx_run_columns(run->space.vm, run->program, inputs, input_count, grid->columns, values,
                       run->second_results, NULL, error) != TX_OK)
        return false;

    for (size_t i = 0; i < grid->columns; i++) {
        double across = cell_offset(i, grid->columns);
        if (!grid->floor.is_square && across * across + down * down > 1) {
            values[i] = INFINITY;
            continue;
        }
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

bool field_sample(field *grid, const workspace *space, const char *formula, tx_error *error)
{
    size_t columns = grid->columns;
    double *rows = must_have(calloc(3 * columns, sizeof(double)));
    sampler run = {
        .grid = grid, .xs = rows, .ys = rows + columns, .second_results = rows + 2 * columns};
    grid->values = must_have(calloc(columns * grid->rows, sizeof(double)));
    for (size_t i = 0; i < columns; i++)
        run.xs[i] = grid->floor.centre.x + cell_offset(i, columns) * grid->floor.radius;

    workspace_init(&run.space, space->always_paste);
    bool ok = compile(&run, space, formula, error);
    for (size_t row = 0; ok && row < grid->rows; row++)
        ok = sample_row(&run, row, error);
    if (run.program)
        report_misses(NULL, run.space.vm, formula, strlen(formula));

    tx_program_free(run.program);
    workspace_free(&run.space);
    free(rows);
    return ok;
}

void field_free(field *grid)
{
    free(grid->values);
    grid->values = NULL;
}
