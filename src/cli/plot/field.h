/* A formula of x and y, and its values over the arena. */
#ifndef TRIGEX_CLI_PLOT_FIELD_H
#define TRIGEX_CLI_PLOT_FIELD_H

#include "cli/workspace.h"
#include "trigex/vec2.h"

typedef struct arena {
    tx_vec2 centre;
    double radius; /* of a square arena, half its side */
    bool is_square;
} arena;

#define DEFAULT_ARENA ((arena){{100, 100}, 20, false})

/* Where a point lies in the square around the arena: 0 to 1 from the west and from the north. */
tx_vec2 arena_fraction(const arena *floor, tx_vec2 point);

/* Whether an entity stands in that square, and if so where. */
bool arena_locate(const arena *floor, const tx_entity *entity, tx_vec2 *fraction);

typedef struct field {
    arena floor;
    size_t columns, rows;
    /* Row by row from the north-west, each from the middle of its cell. NaN where the formula
     * fails, infinity outside the arena. A vector counts as its length. */
    double *values;
    tx_meaning meaning;
    bool reads_position;
    size_t inside, failures;
    tx_vec2 first_failure;
    tx_error failure; /* why it fails there */
} field;

/* Fills a field whose floor and size are set. x and y hide the workspace's names of that spelling.
 * False if the formula fails for a cause that all points share. Free the field either way. */
bool field_sample(field *grid, const workspace *space, const char *formula, tx_error *error);
void field_free(field *grid);

#endif
