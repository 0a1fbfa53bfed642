/* A field in colours, with what the colours mean. Each kind of output draws one of these. */
#ifndef TRIGEX_CLI_PLOT_CHART_H
#define TRIGEX_CLI_PLOT_CHART_H

#include "cli/plot/field.h"

typedef uint32_t colour; /* 0xRRGGBB */

enum { MISS_COLOUR = 0xE3E8EE, HIT_COLOUR = 0xF28E2B, FAILED_COLOUR = 0x7A0C3C };

/* One byte of a colour: channel 0 is red, 1 green and 2 blue. */
unsigned colour_channel(colour value, int channel);

typedef enum chart_kind {
    CHART_AREA,    /* shade 0 is false and 1 is true */
    CHART_REGIONS, /* a shade for each sector's number, text or layer */
    CHART_HEAT     /* the shades are equal steps from `low` to `high` */
} chart_kind;

enum { MAX_SHADES = 40, SHADE_FAILED = MAX_SHADES, SHADE_OUTSIDE, LABEL_SIZE = 128 };
enum { MAX_LAYERS = 12, MAX_CAPTIONS = 48 };

/* One of several areas in a picture. */
typedef struct layer {
    const char *formula;
    const char *label;       /* may be NULL */
    bool is_safe, has_paint; /* without a paint of its own, it gets a red or a green */
    colour paint;
} layer;

/* A labelled point. */
typedef struct pin {
    tx_vec2 at;
    char label[LABEL_SIZE];
} pin;

typedef struct shade {
    colour paint;
    char symbol;            /* where there is no colour */
    char label[LABEL_SIZE]; /* "" in a heat map */
    bool has_caption;       /* its label is written in the arena too */
    bool is_safe;           /* the legend says so, since not everyone tells red from green */
} shade;

/* Where a region's label goes. */
typedef struct caption {
    const shade *of;
    tx_vec2 at;  /* as arena_locate() gives */
    double room; /* to the region's nearest edge, as a fraction of the arena's width */
} caption;

typedef struct chart {
    const field *grid;
    const char *title; /* may be "" */
    const tx_state *state;
    chart_kind kind;
    const char *quantity; /* what the legend is of: "sector", "heading" */
    shade shades[SHADE_OUTSIDE + 1];
    size_t shade_count; /* SHADE_FAILED aside */
    uint8_t *cells;     /* the shade of each of the field's values */
    caption captions[MAX_CAPTIONS];
    size_t caption_count;
    const pin *pins;
    size_t pin_count;
    double low, high;
    bool has_lower, has_higher; /* outliers, which share the shades at the ends */
} chart;

/* Colours a chart whose grid, title and state are set. With layers, each of the field's values has
 * a bit for each layer that holds there. The caller frees `cells`. */
void chart_shade(chart *picture, const layer *layers, size_t layer_count);

/* The value that lies a fraction of the way up a heat map's scale. */
void chart_scale_label(const chart *picture, double fraction, char label[LABEL_SIZE]);

/* A coordinate, to as many digits as the arena's size calls for. */
void coordinate_label(const arena_layout *floor, double coordinate, char label[LABEL_SIZE]);

/* What the legend says of a shade. The caller frees it. */
char *legend_text(const shade *entry);

/* Writes an entity's name, or its ID if it has none. */
void entity_label(const tx_entity *entity, char label[LABEL_SIZE]);

void set_label(char label[LABEL_SIZE], const char *text);

/* Escapes the user's text and cuts it short. The caller frees the result. */
char *escaped_and_cut(const char *text, size_t max_cells);

/* ---- captions.c ---- */

/* Gives each connected part of a region a caption, at the point that is farthest from its edges,
 * from the entities and from the waymarks. */
void place_captions(chart *picture);

/* ---- blocks.c ---- */

/* Gives the field the size at which its chart fits the stream. */
void blocks_fit(FILE *stream, field *grid);

void blocks_print(FILE *stream, const chart *picture);

#endif
