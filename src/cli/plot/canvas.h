/* What a figure is drawn on: SVG elements or pixels. Lengths are in pixels, with y down. */
#ifndef TRIGEX_CLI_PLOT_CANVAS_H
#define TRIGEX_CLI_PLOT_CANVAS_H

#include "cli/plot/chart.h"

enum { PAPER = 0xFFFFFF };

typedef enum alignment { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } alignment;

typedef struct lettering {
    double size;
    colour ink;
    alignment align;
    bool has_halo; /* a rim of paper, for text over the arena */
} lettering;

typedef struct stroke {
    double width;
    colour ink;
    double opacity;
} stroke;

typedef struct canvas {
    void *self;
    void (*box)(void *self, tx_vec2 corner, tx_vec2 size, colour paint);
    void (*line)(void *self, tx_vec2 from, tx_vec2 to, stroke pen); /* with round ends */
    void (*disc)(void *self, tx_vec2 centre, double radius, colour paint);
    void (*ring)(void *self, tx_vec2 centre, double radius, stroke pen);

    /* The point is on the baseline. The text is valid UTF-8 without control characters. */
    void (*text)(void *self, tx_vec2 at, const char *text, lettering look);

    /* One pixel for each cell. */
    void (*cells)(void *self, tx_vec2 corner, const chart *picture);
} canvas;

/* A chart with its title, axes, compass, entities and legend. */
tx_vec2 figure_size(const chart *picture);
void figure_draw(const chart *picture, const canvas *paper);

/* Each appends a whole file. */
void write_svg(text_buffer *file, const chart *picture);
void write_png(text_buffer *file, const chart *picture);

#endif
