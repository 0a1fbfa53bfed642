/* What packs have drawn, for `trigex simulate --floor`. */
#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/plot/plot.h"
#include "trigex/floor.h"

/* ---- JSON ---- */

/* Four decimals are finer than the game's positions, and hide the rounding of a sine. */
static json_t *json_of_measure(double number)
{
    return json_real(round(number * 1e4) / 1e4 + 0.0);
}

static void put_measure(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_of_measure(number));
}

static json_t *json_of_measures(const double *numbers, size_t count)
{
    json_t *array = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_of_measure(numbers[i]));
    return array;
}

static void put_sizes(json_t *object, const tx_drawing *d)
{
    if (d->radius > 0)
        put_measure(object, "radius", d->radius);
    if (strcmp(d->shape, "donut") == 0 || strcmp(d->shape, "fan") == 0)
        put_measure(object, "inner", d->inner);
    if (d->radius > 0 && d->stretch != 1)
        put_measure(object, "stretch", d->stretch);
    if (strcmp(d->shape, "fan") == 0) {
        put_measure(object, "angle", d->angle);
    } else if (strcmp(d->shape, "rect") == 0) {
        put_measure(object, "width", d->width);
        put_measure(object, "ahead", d->ahead);
        put_measure(object, "behind", d->behind);
    } else if (strcmp(d->shape, "polygon") == 0) {
        json_t *points = must_have(json_array());
        for (size_t i = 0; i < d->outline_count; i += 2)
            json_array_append_new(points, json_of_measures(d->outline + i, 2));
        json_object_set_new(object, "points", points);
    } else if (strcmp(d->shape, "unknown") == 0) {
        put_text(object, "omen", d->name);
    }
}

static void print_drawing(void *unused, const tx_drawing *d)
{
    (void)unused;
    json_t *object = must_have(json_pack("{ss ss}", "kind", d->kind, d->shape ? "shape" : "name",
                                         d->shape ? d->shape : d->name));
    if (strcmp(d->kind, "marker") == 0) {
        json_object_set_new(object, "id", json_sprintf("%08X", (unsigned)d->bearer));
    } else {
        put_measure(object, "x", d->x);
        put_measure(object, "y", d->y);
    }
    if (d->shape) {
        put_measure(object, "heading", d->heading);
        put_text(object, "tag", d->tag);
        put_sizes(object, d);
    }
    if (d->given_color_count > 0)
        json_object_set_new(object, "color", json_of_measures(d->given_color, 4));
    json_write_line(stdout, object);
}

void print_floor_as_json(const tx_simulator *simulator)
{
    tx_simulator_floor(simulator, print_drawing, NULL);
}

/* ---- The picture ---- */

enum { MOST_PINS = 64 };

/* Shapes of one trigger and one colour are one layer of the chart. */
typedef struct scene {
    field grid;
    tx_vec2 lowest, highest; /* around all that the view must have in it */
    layer layers[MAX_LAYERS];
    char labels[MAX_LAYERS][LABEL_SIZE];
    size_t layer_count;
    pin pins[MOST_PINS];
    size_t pin_count;
    bool *flips; /* for one row of cells, where an outline crosses it */
} scene;

static void keep_in_view(scene *s, tx_vec2 point)
{
    s->lowest = tx_vec2_make(fmin(s->lowest.x, point.x), fmin(s->lowest.y, point.y));
    s->highest = tx_vec2_make(fmax(s->highest.x, point.x), fmax(s->highest.y, point.y));
}

static void survey_drawing(void *user, const tx_drawing *d)
{
    scene *s = user;
    tx_vec2 at = {d->x, d->y};
    keep_in_view(s, at);
    if (strcmp(d->kind, "waymark") == 0) {
        size_t index = strcspn(WAYMARK_LETTERS, d->name);
        s->grid.floor.waymarks[index] = at;
        s->grid.floor.has_waymark[index] = true;
    } else if (d->outline_count == 0 && s->pin_count < MOST_PINS) {
        s->pins[s->pin_count].at = at;
        set_label(s->pins[s->pin_count++].label, d->name);
    }
}

/* A log does not tell the arena, so the view is a square around the drawings and the player. Most
 * arenas have their centre at 100, 100, and the view keeps to that if it is near. */
static void choose_view(scene *s, const tx_state *state)
{
    const double margin = 3, step = 5, near = 25;
    arena_layout *view = &s->grid.floor;
    const tx_entity *player = tx_entity_find(state, tx_player(state));
    if (player && !tx_vec2_is_zero(entity_position(player)))
        keep_in_view(s, entity_position(player));
    if (s->lowest.x > s->highest.x)
        return;
    tx_vec2 middle = tx_vec2_scale(tx_vec2_add(s->lowest, s->highest), 0.5);
    if (tx_vec2_distance(middle, view->centre) > near)
        view->centre = tx_vec2_make(step * round(middle.x / step), step * round(middle.y / step));
    tx_vec2 low = tx_vec2_sub(view->centre, s->lowest),
            high = tx_vec2_sub(s->highest, view->centre);
    double reach = fmax(fmax(low.x, low.y), fmax(high.x, high.y)) + margin;
    view->reach.x = view->reach.y = fmax(view->reach.x, step * ceil(reach / step));
}

static size_t layer_for(scene *s, const tx_drawing *d)
{
    char label[LABEL_SIZE];
    set_label(label, d->trigger->name[0] ? d->trigger->name : d->tag);
    colour paint = 0;
    for (size_t i = 0; i < 3; i++)
        paint = paint << 8 | (colour)lround(255 * d->color[i]);
    for (size_t i = 0; i < s->layer_count; i++)
        if (s->layers[i].paint == paint && strcmp(s->labels[i], label) == 0)
            return i;
    if (s->layer_count == MAX_LAYERS) {
        s->layers[MAX_LAYERS - 1].label = _("others");
        return MAX_LAYERS - 1;
    }
    const char *kept = memcpy(s->labels[s->layer_count], label, sizeof label);
    s->layers[s->layer_count] = (layer){.label = kept, .has_paint = true, .paint = paint};
    return s->layer_count++;
}

/* Notes where a polygon's edges cross a row. It is first shrunk toward the shape's position. */
static void cross_row(scene *s, const tx_drawing *d, const double *points, size_t count,
                      double shrunk, size_t row)
{
    const field *grid = &s->grid;
    double y = ((double)row + 0.5) / (double)grid->rows;
    tx_vec2 from = TX_VEC2_ZERO, to;
    for (size_t i = 0; count > 0 && i <= count; i += 2, from = to) {
        const double *point = points + i % count;
        arena_locate(
            &grid->floor,
            tx_vec2_make(d->x + shrunk * (point[0] - d->x), d->y + shrunk * (point[1] - d->y)),
            &to);
        if (i == 0 || (from.y <= y) == (to.y <= y))
            continue;
        double x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
        s->flips[(size_t)round(fmin(fmax(x, 0), 1) * (double)grid->columns)] ^= true;
    }
}

static void fill_drawing(void *user, const tx_drawing *d)
{
    scene *s = user;
    if (d->outline_count == 0)
        return;
    unsigned bit = 1U << layer_for(s, d);
    for (size_t row = 0; row < s->grid.rows; row++) {
        memset(s->flips, 0, s->grid.columns + 1);
        cross_row(s, d, d->outline, d->outline_count, 1, row);
        if (d->is_hollow)
            cross_row(s, d, d->outline, d->outline_count, 0.92, row);
        cross_row(s, d, d->hole, d->hole_count, 1, row);
        double *cells = s->grid.values + row * s->grid.columns;
        bool is_inside = false;
        for (size_t column = 0; column < s->grid.columns; column++) {
            is_inside ^= s->flips[column];
            cells[column] = (unsigned)cells[column] | (is_inside ? bit : 0);
        }
    }
}

int plot_floor(tx_simulator *simulator, const char *title, const char *path)
{
    scene s = {.grid = {DEFAULT_ARENA, DEFAULT_PLOT.pixels, .rows = DEFAULT_PLOT.pixels},
               .lowest = {INFINITY, INFINITY},
               .highest = {-INFINITY, -INFINITY}};
    s.grid.floor.has_corners = true;
    tx_simulator_floor(simulator, survey_drawing, &s);
    choose_view(&s, tx_simulator_state(simulator));
    if (!path)
        blocks_fit(stdout, &s.grid);
    s.grid.values = must_have(calloc(s.grid.columns * s.grid.rows, sizeof(double)));
    s.flips = must_have(malloc(s.grid.columns + 1));
    tx_simulator_floor(simulator, fill_drawing, &s);

    chart picture = {&s.grid, title, tx_simulator_state(simulator), .pins = s.pins,
                     .pin_count = s.pin_count};
    chart_shade(&picture, s.layers, s.layer_count);
    problem why;
    bool ok = show_chart(&picture, false, path, &why);
    for (size_t i = 0; !path && i < s.pin_count; i++)
        printf("* %s (%.6g, %.6g)\n", s.pins[i].label, s.pins[i].at.x, s.pins[i].at.y);
    free(picture.cells);
    field_free(&s.grid);
    free(s.flips);
    return ok ? STATUS_OK : complain("%s: %s", path, why.message);
}
