/* Expressions as pictures of the arena, for `trigex plot`, `:plot` and `simulate --floor`. */
#ifndef TRIGEX_CLI_PLOT_PLOT_H
#define TRIGEX_CLI_PLOT_PLOT_H

#include "cli/diagnostic.h"
#include "cli/options.h"
#include "cli/plot/chart.h"

extern const option output_option;

/* Whether a picture can be written to a file of that name. */
bool check_picture_path(const char *path, problem *why);

/* Writes a chart to such a file, or with NULL to standard output, there under its title only if it
 * `has_title`. */
bool show_chart(const chart *picture, bool has_title, const char *path, problem *why);

/* What one :plot leaves for the next. */
typedef struct plot_request {
    arena_layout floor;
    size_t pixels; /* the arena's longer side in a file */
} plot_request;

#define DEFAULT_PLOT ((plot_request){DEFAULT_ARENA, 600})

/* Runs the words after :plot, which it cuts up, and returns an exit status. `*expression` is the
 * one to draw if they have none, and may be NULL; it is replaced by the one drawn, as a new string.
 * Diagnostics name `place`, which may be NULL. */
int plot_at_prompt(workspace *space, plot_request *kept, char *words, char **expression,
                   const char *place);

/* ---- What packs have drawn, in floor.c ---- */

void print_floor_as_json(const tx_simulator *simulator);

/* Draws the floor with the entities, in a file or with NULL in the terminal. Returns an exit
 * status. */
int plot_floor(tx_simulator *simulator, const char *title, const char *path);

#endif
