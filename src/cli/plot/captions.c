/* Finding room in each region of a chart for its label.
 *
 * The chart is sampled on a coarse grid, whose points are called spots. Each spot learns its
 * distance to the nearest spot of another shade, which is its room. The spots are then gathered
 * into connected parts, and each part's label goes where the room is greatest. */
#include <stdlib.h>

#include "cli/plot/chart.h"

/* The chart is sampled at no more than this many points a side. */
enum { MOST_POINTS = 150 };

typedef struct spot {
    uint8_t shade;
    bool is_seen;
    double room; /* in steps, to the nearest spot of another shade */
} spot;

/* The spots have a border all round, which is outside the arena. */
typedef struct survey {
    chart *picture;
    size_t columns, rows;
    spot *spots;
    size_t *part; /* the spots of the connected part at hand */
} survey;

static tx_vec2 fraction_at(const survey *s, size_t index)
{
    size_t row = index / s->columns;
    return tx_vec2_make(((double)(index % s->columns) - 0.5) / (double)(s->columns - 2),
                        ((double)row - 0.5) / (double)(s->rows - 2));
}

/* A layer's outline, whose shade comes after the floor's, is no edge of the area that it crosses.
 */
static void sample_shades(survey *s)
{
    const field *grid = s->picture->grid;
    for (size_t i = 0; i < s->columns * s->rows; i++) {
        tx_vec2 at = fraction_at(s, i);
        size_t column = (size_t)(fabs(at.x) * (double)grid->columns);
        size_t row = (size_t)(fabs(at.y) * (double)grid->rows);
        bool is_border = at.x < 0 || at.x > 1 || at.y < 0 || at.y > 1;
        uint8_t index = is_border ? SHADE_OUTSIDE : s->picture->cells[row * grid->columns + column];
        if (index > s->picture->shade_count && index < MAX_SHADES)
            index = i > 0 ? s->spots[i - 1].shade : index;
        s->spots[i] = (spot){index, false, is_border ? 0 : INFINITY};
    }
}

/* Keeps labels away from an entity or a waymark. `right` and `down` say how much room its mark
 * and name take, as fractions of the arena's longer side. */
static void keep_clear(survey *s, tx_vec2 point, double right, double down)
{
    const arena_layout *floor = &s->picture->grid->floor;
    double longer = fmax(floor->reach.x, floor->reach.y);
    tx_vec2 mark;
    if (!arena_locate(floor, point, &mark))
        return;
    for (size_t i = 0; i < s->columns * s->rows; i++) {
        tx_vec2 off = tx_vec2_sub(fraction_at(s, i), mark);
        if (fabs(off.x) * floor->reach.x < right * longer &&
            fabs(off.y) * floor->reach.y < down * longer)
            s->spots[i].room = 0;
    }
}

/* Finds each spot's room by a chamfer distance transform: one pass from the north-west, and one
 * back. */
static void measure_room(survey *s)
{
    const size_t offsets[] = {1, s->columns, s->columns - 1, s->columns + 1};
    size_t margin = s->columns + 1, count = s->columns * s->rows;
    for (int is_back = 0; is_back <= 1; is_back++) {
        for (size_t step = margin; step + margin < count; step++) {
            spot *here = &s->spots[is_back ? count - 1 - step : step];
            for (size_t k = 0; k < TX_COUNT(offsets); k++) {
                const spot *near = is_back ? here + offsets[k] : here - offsets[k];
                double beyond = near->shade == here->shade ? near->room : 0;
                here->room = fmin(here->room, beyond + (k < 2 ? 1 : sqrt(2)));
            }
        }
    }
}

static size_t find_part(survey *s, size_t start)
{
    size_t count = 0;
    s->spots[s->part[count++] = start].is_seen = true;
    for (size_t i = 0; i < count; i++) {
        size_t at = s->part[i];
        const size_t near[] = {at - 1, at + 1, at - s->columns, at + s->columns};
        for (size_t k = 0; k < TX_COUNT(near); k++)
            if (!s->spots[near[k]].is_seen && s->spots[near[k]].shade == s->spots[start].shade)
                s->spots[s->part[count++] = near[k]].is_seen = true;
    }
    return count;
}

/* Of spots with about as much room, the one nearest to the part's centre of area looks best. */
static caption caption_for_part(const survey *s, size_t count)
{
    tx_vec2 centre = TX_VEC2_ZERO;
    for (size_t i = 0; i < count; i++)
        centre = tx_vec2_add_scaled(centre, fraction_at(s, s->part[i]), 1 / (double)count);
    caption best = {.of = &s->picture->shades[s->spots[s->part[0]].shade]};
    double best_score = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        tx_vec2 at = fraction_at(s, s->part[i]);
        double room = s->spots[s->part[i]].room / (double)(s->columns - 2);
        double score = room - 0.15 * tx_vec2_distance(at, centre);
        if (score > best_score) {
            best_score = score;
            best = (caption){best.of, at, room};
        }
    }
    return best;
}

void place_captions(chart *picture)
{
    const field *grid = picture->grid;
    size_t step = (tx_larger(grid->columns, grid->rows) - 1) / MOST_POINTS + 1;
    survey s = {picture, grid->columns / step + 2, grid->rows / step + 2, NULL, NULL};
    s.spots = must_have(calloc(s.columns * s.rows, sizeof *s.spots));
    s.part = must_have(calloc(s.columns * s.rows, sizeof *s.part));
    sample_shades(&s);
    for (size_t i = 0; i < WAYMARK_COUNT; i++)
        if (grid->floor.has_waymark[i])
            keep_clear(&s, grid->floor.waymarks[i], 0.025, 0.025);
    for (const tx_entity *each = NULL; (each = tx_entity_next(picture->state, each));)
        keep_clear(&s, entity_position(each), 0.04, 0.04);
    measure_room(&s);

    for (size_t i = 0; i < s.columns * s.rows && picture->caption_count < MAX_CAPTIONS; i++) {
        if (s.spots[i].is_seen || !picture->shades[s.spots[i].shade].has_caption)
            continue;
        caption found = caption_for_part(&s, find_part(&s, i));
        if (found.room >= 0.015)
            picture->captions[picture->caption_count++] = found;
    }
    free(s.spots);
    free(s.part);
}
