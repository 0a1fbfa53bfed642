/* The layout that SVG and PNG share. */
#include <stdlib.h>
#include <string.h>

#include "cli/plot/canvas.h"
#include "cli/status.h"
#include "cli/terminal.h"
#include "trigex/heading.h"

/* At a scale of 1, which suits an arena of up to PLAIN_SIDE pixels. */
enum {
    PLAIN_SIDE = 600,
    LEFT = 92,
    TOP = 76,
    BOTTOM = 84,
    LEGEND_GAP = 48,
    LEGEND_WIDTH = 130,
    LEGEND_ROW = 22,
    LEGEND_ROWS = 18, /* in one column */
    SWATCH = 16,
    STEP_HEIGHT = 6, /* of one shade in a heat map's scale */
    RIM = 26,        /* between the arena and its axes, where the compass points stand */
    SMALL_TEXT = 13,
    LARGE_TEXT = 17,
    NAME_CELLS = 24
};

enum { INK = 0x1C2430, SOFT_INK = 0x5C6775, PLAYER_COLOUR = 0x1565D8 };

typedef struct figure {
    const chart *picture;
    const canvas *paper;
    double scale, side;
    tx_vec2 corner;
} figure;

static figure figure_of(const chart *picture, const canvas *paper)
{
    double side = (double)picture->grid->columns;
    double scale = fmax(1, side / PLAIN_SIDE);
    return (figure){picture, paper, scale, side, {round(LEFT * scale), round(TOP * scale)}};
}

static double legend_height(const chart *picture)
{
    size_t rows = picture->shade_count < LEGEND_ROWS ? picture->shade_count : LEGEND_ROWS;
    return picture->kind == CHART_HEAT ? MAX_SHADES * STEP_HEIGHT : (double)rows * LEGEND_ROW;
}

tx_vec2 figure_size(const chart *picture)
{
    figure f = figure_of(picture, NULL);
    double height = fmax(f.side, (legend_height(picture) + 3 * LEGEND_ROW) * f.scale);
    return tx_vec2_make(ceil(f.corner.x + f.side + (LEGEND_GAP + LEGEND_WIDTH) * f.scale),
                        ceil(f.corner.y + height + BOTTOM * f.scale));
}

static tx_vec2 place(const figure *f, tx_vec2 fraction)
{
    return tx_vec2_add_scaled(f->corner, fraction, f->side);
}

static tx_vec2 moved(const figure *f, tx_vec2 point, double right, double down)
{
    return tx_vec2_add_scaled(point, tx_vec2_make(right, down), f->scale);
}

static void draw_line(const figure *f, tx_vec2 from, tx_vec2 to, stroke pen)
{
    pen.width *= f->scale;
    f->paper->line(f->paper->self, from, to, pen);
}

/* The point is halfway up a capital letter. */
static void draw_text(const figure *f, tx_vec2 at, const char *text, lettering look)
{
    look.size *= f->scale;
    at.y += 0.36 * look.size;
    f->paper->text(f->paper->self, at, text, look);
}

/* Escapes the user's text and cuts it short. The caller frees the result. */
static char *tamed(const char *text, size_t max_cells)
{
    char *shown = must_have(calloc(max_cells + 1, sizeof(character){0}.shown));
    size_t cells = 0, used = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        character c = character_at(text + at, length - at);
        cells += c.cells ? c.cells : 1;
        const char *piece = cells > max_cells ? "…" : strchr("\t\r\n", text[at]) ? " " : c.shown;
        memcpy(shown + used, piece, strlen(piece) + 1);
        used += strlen(piece);
        at = cells > max_cells ? length : at + c.length;
    }
    return shown;
}

/* Text across the whole figure, in smaller letters if it is long. */
static void draw_caption(const figure *f, double y, const char *text, lettering look)
{
    const double margin = 16;
    const double cell_width = 0.6; /* of the letters' size, at most */
    double room = figure_size(f->picture).x / f->scale - 2 * margin;
    char *shown = tamed(text, (size_t)(room / (cell_width * (SMALL_TEXT - 1))));
    double cells = (double)terminal_cells(shown, strlen(shown));
    look.size = fmin(look.size, floor(room / (cell_width * fmax(cells, 1))));
    draw_text(f, tx_vec2_make(margin * f->scale, y), shown, look);
    free(shown);
}

/* ---- The arena ---- */

/* 1, 2 or 5 times a power of ten. */
static double tick_step(const figure *f)
{
    double least = 2 * f->picture->grid->floor.radius / fmax(2, f->side / f->scale / 60);
    double power = pow(10, floor(log10(least)));
    double ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

/* A point given along an axis and across it. */
static tx_vec2 on_axis(bool is_x, double along, double across)
{
    return is_x ? tx_vec2_make(along, across) : tx_vec2_make(across, along);
}

static void draw_axis(const figure *f, bool is_x)
{
    const arena *floor = &f->picture->grid->floor;
    const stroke axis_pen = {1, SOFT_INK, 1};
    const lettering look = {SMALL_TEXT, SOFT_INK, is_x ? ALIGN_MIDDLE : ALIGN_END, false};
    double outward = (is_x ? 1 : -1) * f->scale / f->side;
    double rail = (is_x ? 1 : 0) + (RIM + 0.5) * outward;
    draw_line(f, place(f, on_axis(is_x, 0, rail)), place(f, on_axis(is_x, 1, rail)), axis_pen);
    tx_vec2 end = place(f, on_axis(is_x, is_x ? 1 : 0, rail));
    draw_text(f, is_x ? moved(f, end, 30, 0) : moved(f, end, -9, -20), is_x ? "x" : "y", look);

    double centre = is_x ? floor->centre.x : floor->centre.y;
    double step = tick_step(f);
    double first = ceil((centre - floor->radius) / step - TX_TOLERANCE);
    int count = (int)((centre + floor->radius) / step + TX_TOLERANCE - first);
    for (int i = 0; i <= count; i++) {
        double value = (first + i) * step;
        double offset = (value - centre) / floor->radius;
        double along = (offset + 1) / 2;
        double chord = floor->is_square ? 1 : sqrt(fmax(0, 1 - offset * offset));
        draw_line(f, place(f, on_axis(is_x, along, (1 - chord) / 2)),
                  place(f, on_axis(is_x, along, (1 + chord) / 2)), (stroke){1, INK, 0.13});
        draw_line(f, place(f, on_axis(is_x, along, rail)),
                  place(f, on_axis(is_x, along, rail + 5 * outward)), axis_pen);

        char label[LABEL_SIZE];
        coordinate_label(floor, value, label);
        draw_text(f, place(f, on_axis(is_x, along, rail + (is_x ? 15 : 9) * outward)), label, look);
    }
}

static void draw_edge(const figure *f)
{
    static const tx_vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const stroke pen = {2, INK, 1};
    if (!f->picture->grid->floor.is_square)
        f->paper->ring(f->paper->self, place(f, tx_vec2_make(0.5, 0.5)), f->side / 2,
                       (stroke){pen.width * f->scale, pen.ink, pen.opacity});
    else
        for (size_t i = 0; i + 1 < COUNT_OF(corners); i++)
            draw_line(f, place(f, corners[i]), place(f, corners[i + 1]), pen);
}

static void draw_compass(const figure *f)
{
    static const char *const points[] = {"S", "SE", "E", "NE", "N", "NW", "W", "SW"};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        bool is_cardinal = i % 2 == 0;
        double reach = f->side / 2 + (is_cardinal ? 13 : 17) * f->scale;
        if (!is_cardinal && f->picture->grid->floor.is_square)
            reach = (f->side / 2 + 12 * f->scale) * sqrt(2);
        tx_vec2 at = tx_vec2_add_scaled(place(f, tx_vec2_make(0.5, 0.5)),
                                        tx_heading_vector((double)i * TX_PI / 4), reach);
        draw_text(f, at, points[i],
                  is_cardinal ? (lettering){LARGE_TEXT - 1, INK, ALIGN_MIDDLE, false}
                              : (lettering){SMALL_TEXT - 1, SOFT_INK, ALIGN_MIDDLE, false});
    }
}

static void draw_arrow(const figure *f, tx_vec2 from, double heading, stroke pen)
{
    tx_vec2 tip = tx_vec2_add_scaled(from, tx_heading_vector(heading), 24 * f->scale);
    draw_line(f, from, tip, pen);
    for (int side = -1; side <= 1; side += 2) {
        tx_vec2 back = tx_heading_vector(heading + side * 2.6);
        draw_line(f, tip, tx_vec2_add_scaled(tip, back, 8 * f->scale), pen);
    }
}

static void draw_entity(const figure *f, const tx_entity *entity, tx_vec2 at)
{
    uint32_t id = (uint32_t)tx_entity_number(entity, tx_property("ID"));
    colour ink = id && id == tx_player(f->picture->state) ? PLAYER_COLOUR : INK;
    double heading = tx_entity_number(entity, tx_property("Heading"));
    draw_arrow(f, at, heading, (stroke){5, PAPER, 1});
    f->paper->disc(f->paper->self, at, 7.5 * f->scale, PAPER);
    draw_arrow(f, at, heading, (stroke){2.2, ink, 1});
    f->paper->disc(f->paper->self, at, 6 * f->scale, ink);

    char id_label[LABEL_SIZE];
    char *name = tamed(entity_label(entity, id_label), NAME_CELLS);
    double away_from_arrow = cos(heading) > 0.3 ? -18 : 18;
    draw_text(f, moved(f, at, 0, away_from_arrow), name,
              (lettering){SMALL_TEXT, ink, ALIGN_MIDDLE, true});
    free(name);
}

static void draw_marks(const figure *f)
{
    const chart *picture = f->picture;
    for (size_t i = 0; picture->kind == CHART_SECTORS && i < picture->shade_count; i++)
        draw_text(
            f, place(f, picture->shades[i].middle), picture->shades[i].label,
            (lettering){picture->shade_count > 16 ? SMALL_TEXT : 24, INK, ALIGN_MIDDLE, false});

    for (const tx_entity *each = NULL; (each = tx_entity_next(picture->state, each));) {
        tx_vec2 fraction;
        if (arena_locate(&picture->grid->floor, each, &fraction))
            draw_entity(f, each, place(f, fraction));
    }
}

/* ---- The legend ---- */

static const lettering legend_look = {SMALL_TEXT, INK, ALIGN_START, false};

static void draw_swatch(const figure *f, tx_vec2 corner, const shade *entry)
{
    f->paper->box(f->paper->self, corner, moved(f, TX_VEC2_ZERO, SWATCH, SWATCH), entry->paint);
    draw_text(f, moved(f, corner, SWATCH + 7, SWATCH / 2.0), entry->label, legend_look);
}

static void draw_scale(const figure *f, tx_vec2 corner)
{
    const double height = MAX_SHADES * STEP_HEIGHT;
    for (size_t i = 0; i < MAX_SHADES; i++)
        f->paper->box(f->paper->self, moved(f, corner, 0, (double)i * STEP_HEIGHT),
                      moved(f, TX_VEC2_ZERO, SWATCH, height - (double)i * STEP_HEIGHT),
                      f->picture->shades[MAX_SHADES - 1 - i].paint);
    for (int quarter = 0; quarter <= 4; quarter++) {
        char label[LABEL_SIZE];
        chart_scale_label(f->picture, quarter / 4.0, label);
        tx_vec2 at = moved(f, corner, SWATCH, height * (1 - quarter / 4.0));
        draw_line(f, at, moved(f, at, 3, 0), (stroke){1, SOFT_INK, 1});
        draw_text(f, moved(f, at, 7, 0), label, legend_look);
    }
}

static void draw_legend(const figure *f)
{
    const chart *picture = f->picture;
    tx_vec2 heading = moved(f, place(f, TX_VEC2_UNIT_X), LEGEND_GAP, 0);
    tx_vec2 corner = moved(f, heading, 0, 20);
    draw_text(f, heading, picture->quantity, (lettering){SMALL_TEXT, SOFT_INK, ALIGN_START, false});
    if (picture->kind == CHART_HEAT)
        draw_scale(f, corner);
    for (int i = 0; picture->kind != CHART_HEAT && i < (int)picture->shade_count; i++) {
        div_t spot = div(i, LEGEND_ROWS);
        draw_swatch(f, moved(f, corner, spot.quot * LEGEND_WIDTH / 2.0, spot.rem * LEGEND_ROW),
                    &picture->shades[i]);
    }
    if (picture->grid->failures == 0)
        return;

    draw_swatch(f, moved(f, corner, 0, legend_height(picture) + SWATCH),
                &picture->shades[SHADE_FAILED]);
    char *reason = format_text("fails: %s", picture->grid->failure.message);
    draw_caption(f, figure_size(picture).y - 18 * f->scale, reason,
                 (lettering){SMALL_TEXT, FAILED_COLOUR, ALIGN_START, false});
    free(reason);
}

void figure_draw(const chart *picture, const canvas *paper)
{
    figure f = figure_of(picture, paper);
    paper->box(paper->self, TX_VEC2_ZERO, figure_size(picture), PAPER);
    paper->cells(paper->self, f.corner, picture);
    draw_caption(&f, 24 * f.scale, picture->title,
                 (lettering){LARGE_TEXT, INK, ALIGN_START, false});
    draw_axis(&f, true);
    draw_axis(&f, false);
    draw_edge(&f);
    draw_compass(&f);
    draw_marks(&f);
    draw_legend(&f);
}
