/* The layout that SVG and PNG share. */
#include <stdlib.h>
#include <string.h>

#include "cli/plot/canvas.h"
#include "cli/terminal.h"
#include "trigex/heading.h"

/* Lengths in pixels. They are scaled up for an arena that is larger than PLAIN_SIDE. */
enum {
    PLAIN_SIDE = 600,
    LEFT = 92,
    TOP = 76,
    BOTTOM = 84,
    LEGEND_GAP = 48,
    LEGEND_WIDTH = 130, /* at least */
    LEGEND_ROW = 22,
    LEGEND_ROWS = 18, /* in one column */
    SWATCH = 16,
    STEP_HEIGHT = 6, /* of one shade in a heat map's scale */
    RIM = 26,        /* between the arena and its axes, where the compass points stand */
    SMALL_TEXT = 13,
    LARGE_TEXT = 17,
    REGION_TEXT = 24
};

enum { INK = 0x1C2430, SOFT_INK = 0x5C6775, PLAYER_COLOUR = 0x1565D8 };

/* The width of one terminal cell's worth of text, at most, for letters of size 1. */
static const double cell_width = 0.6;

typedef struct figure {
    const chart *picture;
    const canvas *paper;
    double scale;
    tx_vec2 corner, size; /* of the arena */
} figure;

static figure figure_of(const chart *picture, const canvas *paper)
{
    tx_vec2 size = {(double)picture->grid->columns, (double)picture->grid->rows};
    double scale = fmax(1, fmax(size.x, size.y) / PLAIN_SIDE);
    return (figure){picture, paper, scale, {round(LEFT * scale), round(TOP * scale)}, size};
}

static double cells_in(const char *text)
{
    return (double)terminal_cells(text, TX_STRLEN);
}

static double legend_column_width(const chart *picture)
{
    double cells = 4;
    for (size_t i = 0; i < picture->shade_count; i++) {
        char *text = legend_text(&picture->shades[i]);
        cells = fmax(cells, cells_in(text));
        free(text);
    }
    return round(SWATCH + 18 + cells * cell_width * SMALL_TEXT);
}

static double legend_height(const chart *picture)
{
    size_t rows = picture->shade_count < LEGEND_ROWS ? picture->shade_count : LEGEND_ROWS;
    return picture->kind == CHART_HEAT ? MAX_SHADES * STEP_HEIGHT : (double)rows * LEGEND_ROW;
}

tx_vec2 figure_size(const chart *picture)
{
    figure f = figure_of(picture, NULL);
    double columns = picture->kind == CHART_REGIONS && picture->shade_count > LEGEND_ROWS ? 2 : 1;
    double legend_width = fmax(LEGEND_WIDTH, columns * legend_column_width(picture));
    double height = fmax(f.size.y, (legend_height(picture) + 3 * LEGEND_ROW) * f.scale);
    return tx_vec2_make(ceil(f.corner.x + f.size.x + (LEGEND_GAP + legend_width) * f.scale),
                        ceil(f.corner.y + height + BOTTOM * f.scale));
}

static tx_vec2 place(const figure *f, tx_vec2 fraction)
{
    return tx_vec2_add(f->corner, tx_vec2_make(fraction.x * f->size.x, fraction.y * f->size.y));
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

/* Draws text so that `at` is halfway up its capital letters. */
static void draw_text(const figure *f, tx_vec2 at, const char *text, lettering look)
{
    look.size *= f->scale;
    at.y += 0.36 * look.size;
    f->paper->text(f->paper->self, at, text, look);
}

/* Text across the whole figure, in smaller letters if it is long. */
static void draw_banner(const figure *f, double y, const char *text, lettering look)
{
    const double margin = 16;
    double room = figure_size(f->picture).x / f->scale - 2 * margin;
    char *shown = escaped_and_cut(text, (size_t)(room / (cell_width * (SMALL_TEXT - 1))));
    look.size = fmin(look.size, floor(room / (cell_width * fmax(cells_in(shown), 1))));
    draw_text(f, tx_vec2_make(margin * f->scale, y), shown, look);
    free(shown);
}

/* ---- The arena ---- */

/* The distance between the ticks of the axes: 1, 2 or 5 times a power of ten. */
static double tick_step(const figure *f)
{
    double least = 2 * f->picture->grid->floor.reach.x / fmax(2, f->size.x / f->scale / 60);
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
    const arena_layout *floor = &f->picture->grid->floor;
    const stroke axis_pen = {1, SOFT_INK, 1};
    const lettering look = {SMALL_TEXT, SOFT_INK, is_x ? ALIGN_MIDDLE : ALIGN_END, false};
    double outward = (is_x ? 1 : -1) * f->scale / (is_x ? f->size.y : f->size.x);
    double rail = (is_x ? 1 : 0) + (RIM + 0.5) * outward;
    draw_line(f, place(f, on_axis(is_x, 0, rail)), place(f, on_axis(is_x, 1, rail)), axis_pen);
    tx_vec2 end = place(f, on_axis(is_x, is_x ? 1 : 0, rail));
    draw_text(f, is_x ? moved(f, end, 30, 0) : moved(f, end, -9, -20), is_x ? "x" : "y", look);

    double centre = is_x ? floor->centre.x : floor->centre.y;
    double reach = is_x ? floor->reach.x : floor->reach.y;
    double step = tick_step(f);
    double first = ceil((centre - reach) / step - TX_TOLERANCE);
    int count = (int)((centre + reach) / step + TX_TOLERANCE - first);
    for (int i = 0; i <= count; i++) {
        double value = (first + i) * step;
        double offset = (value - centre) / reach;
        double along = (offset + 1) / 2;
        double chord = floor->has_corners ? 1 : sqrt(fmax(0, 1 - offset * offset));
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
    if (!f->picture->grid->floor.has_corners)
        f->paper->ring(f->paper->self, place(f, tx_vec2_make(0.5, 0.5)), f->size.x / 2,
                       (stroke){pen.width * f->scale, pen.ink, pen.opacity});
    else
        for (size_t i = 0; i + 1 < TX_COUNT(corners); i++)
            draw_line(f, place(f, corners[i]), place(f, corners[i + 1]), pen);
}

static void draw_compass(const figure *f)
{
    static const char *const points[] = {"S", "SE", "E", "NE", "N", "NW", "W", "SW"};
    for (size_t i = 0; i < TX_COUNT(points); i++) {
        bool is_cardinal = i % 2 == 0;
        tx_vec2 way = tx_heading_vector((double)i * TX_PI / 4);
        bool is_corner = !is_cardinal && f->picture->grid->floor.has_corners;
        way = is_corner ? tx_vec2_make(round(way.x), round(way.y)) : way;
        double gap = is_corner ? 12 : is_cardinal ? 13 : 17;
        tx_vec2 at = moved(f, place(f, tx_vec2_make((1 + way.x) / 2, (1 + way.y) / 2)), gap * way.x,
                           gap * way.y);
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

/* The boxes that marks and labels have taken, so that a name can keep clear of them. */
enum { MOST_BOXES = 200 };
typedef struct box {
    tx_vec2 centre, reach;
} box;
typedef struct crowd {
    box boxes[MOST_BOXES];
    size_t count;
} crowd;

static void occupy(crowd *taken, box added)
{
    if (taken->count < MOST_BOXES)
        taken->boxes[taken->count++] = added;
}

static box box_of_text(const figure *f, tx_vec2 centre, const char *text, double size)
{
    return (box){centre,
                 moved(f, TX_VEC2_ZERO, cell_width * size * cells_in(text) / 2, 0.6 * size)};
}

static double overlap(const crowd *taken, box a)
{
    double area = 0;
    for (const box *b = taken->boxes; b < taken->boxes + taken->count; b++)
        area += fmax(0, a.reach.x + b->reach.x - fabs(a.centre.x - b->centre.x)) *
                fmax(0, a.reach.y + b->reach.y - fabs(a.centre.y - b->centre.y));
    return area;
}

/* Chooses where an entity's name goes: behind its arrow if there is room, and otherwise wherever
 * around its mark the name hides least. */
static tx_vec2 place_name(const figure *f, crowd *taken, tx_vec2 mark, double heading,
                          const char *name)
{
    box best = box_of_text(f, mark, name, SMALL_TEXT);
    double behind = cos(heading) > 0.3 ? -1 : 1, aside = best.reach.x / f->scale + 12;
    const tx_vec2 offsets[] = {{0, 18 * behind}, {0, -18 * behind}, {aside, 0},
                               {-aside, 0},      {0, 34 * behind},  {0, -34 * behind}};
    double least = INFINITY;
    for (size_t i = 0; i < TX_COUNT(offsets); i++) {
        box tried = {moved(f, mark, offsets[i].x, offsets[i].y), best.reach};
        if (overlap(taken, tried) < least) {
            least = overlap(taken, tried);
            best = tried;
        }
    }
    occupy(taken, best);
    return best.centre;
}

static void draw_entity(const figure *f, crowd *taken, const tx_entity *entity, tx_vec2 at)
{
    uint32_t id = tx_entity_id(entity);
    colour ink = id && id == tx_player(f->picture->state) ? PLAYER_COLOUR : INK;
    double heading = tx_entity_number(entity, tx_property("Heading"));
    draw_arrow(f, at, heading, (stroke){5, PAPER, 1});
    f->paper->disc(f->paper->self, at, 7.5 * f->scale, PAPER);
    draw_arrow(f, at, heading, (stroke){2.2, ink, 1});
    f->paper->disc(f->paper->self, at, 6 * f->scale, ink);

    char name[LABEL_SIZE];
    entity_label(entity, name);
    draw_text(f, place_name(f, taken, at, heading, name), name,
              (lettering){SMALL_TEXT, ink, ALIGN_MIDDLE, true});
}

static void draw_pin(const figure *f, crowd *taken, const char *label, tx_vec2 at)
{
    f->paper->ring(f->paper->self, at, 9 * f->scale, (stroke){2 * f->scale, FAILED_COLOUR, 1});
    draw_text(f, place_name(f, taken, at, 0, label), label,
              (lettering){SMALL_TEXT, FAILED_COLOUR, ALIGN_MIDDLE, true});
}

/* As in the game, the letters are round and the numbers square, in red, yellow, blue and purple. */
static void draw_waymark(const figure *f, size_t index, tx_vec2 at)
{
    static const colour paints[] = {0xD92B3A, 0xC99700, 0x1C8BD6, 0x9B45C9};
    for (int is_rim = 1; is_rim >= 0; is_rim--) {
        double radius = (index < 4 ? 12 : 10.5) + 2 * is_rim;
        colour paint = is_rim ? PAPER : paints[index % 4];
        if (index < 4)
            f->paper->disc(f->paper->self, at, radius * f->scale, paint);
        else
            f->paper->box(f->paper->self, moved(f, at, -radius, -radius),
                          moved(f, TX_VEC2_ZERO, 2 * radius, 2 * radius), paint);
    }
    draw_text(f, at, (char[]){WAYMARK_LETTERS[index], '\0'},
              (lettering){LARGE_TEXT - 1, PAPER, ALIGN_MIDDLE, false});
}

/* Draws a region's label as large as the region has room for. A label that would spill far over
 * is left to the legend. */
static void draw_caption(const figure *f, crowd *taken, const caption *words)
{
    double width = cell_width * fmax(cells_in(words->of->label), 2);
    double size = floor(1.8 * words->room * f->size.x / f->scale / width);
    if (size < SMALL_TEXT / 2.0)
        return;
    lettering look = {fmax(SMALL_TEXT, fmin(size, REGION_TEXT)), INK, ALIGN_MIDDLE,
                      size < SMALL_TEXT};
    draw_text(f, place(f, words->at), words->of->label, look);
    occupy(taken, box_of_text(f, place(f, words->at), words->of->label, look.size));
}

static void occupy_with_entity(const figure *f, crowd *taken, const tx_entity *entity, tx_vec2 at)
{
    tx_vec2 arrow = tx_heading_vector(tx_entity_number(entity, tx_property("Heading")));
    tx_vec2 reach = moved(f, TX_VEC2_ZERO, 7, 7);
    occupy(taken, (box){at, reach});
    occupy(taken, (box){moved(f, at, 17 * arrow.x, 17 * arrow.y), reach});
}

static void draw_marks(const figure *f)
{
    const chart *picture = f->picture;
    const arena_layout *floor = &picture->grid->floor;
    crowd taken = {.count = 0};
    tx_vec2 fraction;
    for (size_t i = 0; i < picture->caption_count; i++)
        draw_caption(f, &taken, &picture->captions[i]);
    for (size_t i = 0; i < WAYMARK_COUNT; i++) {
        if (floor->has_waymark[i] && arena_locate(floor, floor->waymarks[i], &fraction)) {
            draw_waymark(f, i, place(f, fraction));
            occupy(&taken, (box){place(f, fraction), moved(f, TX_VEC2_ZERO, 13, 13)});
        }
    }
    for (const tx_entity *each = NULL; (each = tx_entity_next(picture->state, each));)
        if (arena_locate(floor, entity_position(each), &fraction))
            occupy_with_entity(f, &taken, each, place(f, fraction));
    for (const tx_entity *each = NULL; (each = tx_entity_next(picture->state, each));)
        if (arena_locate(floor, entity_position(each), &fraction))
            draw_entity(f, &taken, each, place(f, fraction));
    for (size_t i = 0; i < picture->pin_count; i++)
        if (arena_locate(floor, picture->pins[i].at, &fraction))
            draw_pin(f, &taken, picture->pins[i].label, place(f, fraction));
}

/* ---- The legend ---- */

static const lettering legend_look = {SMALL_TEXT, INK, ALIGN_START, false};

static void draw_swatch(const figure *f, tx_vec2 corner, const shade *entry)
{
    f->paper->box(f->paper->self, corner, moved(f, TX_VEC2_ZERO, SWATCH, SWATCH), entry->paint);
    char *text = legend_text(entry);
    draw_text(f, moved(f, corner, SWATCH + 7, SWATCH / 2.0), text, legend_look);
    free(text);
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
        draw_swatch(
            f, moved(f, corner, spot.quot * legend_column_width(picture), spot.rem * LEGEND_ROW),
            &picture->shades[i]);
    }
    if (picture->grid->failures == 0)
        return;

    draw_swatch(f, moved(f, corner, 0, legend_height(picture) + SWATCH),
                &picture->shades[SHADE_FAILED]);
    char *reason = format_text(_("fails: %s"), translated(picture->grid->failure.message));
    draw_banner(f, figure_size(picture).y - 18 * f->scale, reason,
                (lettering){SMALL_TEXT, FAILED_COLOUR, ALIGN_START, false});
    free(reason);
}

void figure_draw(const chart *picture, const canvas *paper)
{
    figure f = figure_of(picture, paper);
    paper->box(paper->self, TX_VEC2_ZERO, figure_size(picture), PAPER);
    paper->cells(paper->self, f.corner, picture);
    draw_banner(&f, 24 * f.scale, picture->title,
                (lettering){LARGE_TEXT + 3, INK, ALIGN_START, false});
    draw_axis(&f, true);
    draw_axis(&f, false);
    draw_edge(&f);
    draw_compass(&f);
    draw_marks(&f);
    draw_legend(&f);
}
