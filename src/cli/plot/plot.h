/* A formula of x and y as a picture, for `trigex plot` and `:plot`. */
#ifndef TRIGEX_CLI_PLOT_PLOT_H
#define TRIGEX_CLI_PLOT_PLOT_H

#include "cli/options.h"
#include "cli/plot/field.h"
#include "cli/status.h"

typedef struct plot_request {
    arena floor;
    size_t pixels;    /* the arena's width in a file */
    const char *path; /* NULL for standard output */
} plot_request;

#define DEFAULT_PLOT ((plot_request){DEFAULT_ARENA, 600, NULL})

/* Whether it is one of plot_command's options that describe the picture. */
bool is_plot_option(const option *which);

/* Applies such an option. Numbers are formulas. The value must outlive the request. */
bool plot_apply_option(plot_request *request, workspace *space, given_option given, problem *why);

/* Draws the formula, and returns an exit status. Diagnostics name `place`, which may be NULL. */
int plot_formula(const plot_request *request, const workspace *space, const char *formula,
                 const char *place);

#endif
