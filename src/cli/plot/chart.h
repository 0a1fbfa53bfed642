/* A field in colours, with what the colours mean. Each kind of output draws one of these. */
#ifndef TRIGEX_CLI_PLOT_CHART_H
#define TRIGEX_CLI_PLOT_CHART_H

#include "cli/plot/field.h"

typedef uint32_t colour; /* 0xRRGGBB */

enum { MISS_COLOUR = 0xE3E8EE, HIT_COLOUR = 0xF28E2B, FAILED_COLOUR = 0x7A0C3C };

/* Red is channel 0. */
unsigned colour_channel(colour value, int channel);

typedef enum chart_kind {
    CHART_AREA,    /* shade 0 is false and 1 is true */
    CHART_SECTORS, /* a shade for each number */
    CHART_HEAT     /* the shades are equal steps from `low` to `high` */
} chart_kind;

enum { MAX_SHADES = 40, SHADE_FAILED = MAX_SHADES, SHADE_OUTSIDE, LABEL_SIZE = 32 };

typedef struct shade {
    colour paint;
    char symbol;            /* where there is no colour */
    char label[LABEL_SIZE]; /* "" in a heat map */
    tx_vec2 middle;         /* of a sector: a point in it, as arena_fraction() gives */
} shade;

typedef struct chart {
    const field *grid;
    const char *title;
    const tx_state *state;
    chart_kind kind;
    const char *quantity; /* what the legend is of: "sector", "heading" */
    shade shades[SHADE_FAILED + 1];
    size_t shade_count; /* SHADE_FAILED aside */
    uint8_t *cells;     /* the shade of each of the field's values */
    double low, high;
    bool has_lower, has_higher; /* outliers, which share the shades at the ends */
} chart;

/* The chart borrows all three. */
void chart_init(chart *picture, const field *grid, const char *title, const tx_state *state);
void chart_free(chart *picture);

/* The value that lies a fraction of the way up a heat map's scale. */
void chart_scale_label(const chart *picture, double fraction, char label[LABEL_SIZE]);

/* A coordinate, to as many digits as the arena's size calls for. */
void coordinate_label(const arena *floor, double coordinate, char label[LABEL_SIZE]);

/* Its name, or else its ID, which is then kept in `label`. */
const char *entity_label(const tx_entity *entity, char label[LABEL_SIZE]);

#endif
