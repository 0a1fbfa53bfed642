/* An expression's values over the arena. */
#ifndef TRIGEX_CLI_PLOT_FIELD_H
#define TRIGEX_CLI_PLOT_FIELD_H

#include "cli/workspace.h"
#include "trigex/vec2.h"

enum { WAYMARK_COUNT = 8, MAX_REGIONS = 36 };

typedef struct arena_layout {
    tx_vec2 centre;
    tx_vec2 reach; /* from the centre to the east and south edges; equal in a round arena */
    bool has_corners;
    tx_vec2 waymarks[WAYMARK_COUNT]; /* A to D, then 1 to 4 */
    bool has_waymark[WAYMARK_COUNT];
} arena_layout;

#define DEFAULT_ARENA ((arena_layout){.centre = {100, 100}, .reach = {20, 20}})
#define WAYMARK_LETTERS "ABCD1234"

/* Whether a point is in the rectangle around the arena, and where: 0 to 1 from the west and from
 * the north. */
bool arena_locate(const arena_layout *floor, tx_vec2 point, tx_vec2 *fraction);

tx_vec2 entity_position(const tx_entity *entity);

typedef struct field {
    arena_layout floor;
    size_t columns, rows;
    /* Row by row from the north-west, each from the middle of its cell. NaN where the expression
     * fails, infinity outside the arena. A vector counts as its length, and text as its index. */
    double *values;
    char *texts[MAX_REGIONS];
    size_t text_count;
    tx_meaning meaning;
    bool reads_position;
    size_t inside, failures;
    tx_vec2 first_failure;
    tx_error failure; /* why it fails there */
} field;

/* Fills a field whose floor and size are set. Each point is the bare names x and y, which hide the
 * workspace's. If the expression reads neither, the player is moved to each point, and back.
 *
 * False if it fails for a cause that all points share, or Ctrl-C was pressed. Free the field either
 * way. */
bool field_sample(field *grid, workspace *space, tx_mode mode, const char *source, tx_error *error);
void field_free(field *grid);

#endif
