/* What is on the floor as a host sees it: where each shape is now, its outline, and what it covers.
 */
#include "base/number.h"
#include "floor/reader.h"
#include "formula/engine.h"
#include "trigex/geometry.h"

#define LONGEST_ARC_STEP (5 * TX_PI / 180)

static const char *const figure_names[] = {"unknown", "circle",  "donut",  "fan",
                                           "rect",    "polygon", "polygon"};

tx_vec2 tx_through_frame(tx_vec2 local, tx_vec2 origin, double heading, const double factors[2])
{
    return tx_transform_point(tx_heading_frame(origin, heading, 1),
                              tx_vec2_make(factors[0] * local.x, factors[1] * local.y));
}

static tx_vec2 position_of(const tx_entity *entity)
{
    return tx_vec2_make(entity->numbers[TX_P_POS_X], entity->numbers[TX_P_POS_Y]);
}

/* ---- Placing a shape ---- */

/* Moves a spot that has an ID to its entity, and gives that one's heading if `heading` is not NULL.
 * False if the entity is missing. */
static bool follow(const tx_floor *floor, tx_spot *spot, double *heading)
{
    const tx_entity *entity = spot->id ? tx_entity_as_stored(floor->world->state, spot->id) : NULL;
    if (entity)
        *spot = (tx_spot){position_of(entity), entity->numbers[TX_P_POS_Z], spot->id};
    if (entity && heading)
        *heading = entity->numbers[TX_P_HEADING];
    return entity || !spot->id;
}

static double heading_from(const tx_aim *aim, tx_spot from, double otherwise)
{
    return aim->is_toward  ? tx_heading_toward(from.at, aim->spot.at)
           : aim->is_given ? aim->heading
                           : otherwise;
}

static void paste_distance(tx_builder *out, tx_str formula, double distance)
{
    char digits[TX_NUMBER_SIZE];
    tx_str number = {digits, tx_format_number(distance, digits)};
    for (size_t at = 0; at < formula.length; at++) {
        bool is_distance = tx_has_word_at(formula, at, TX_STR("_d"));
        tx_add(out, is_distance ? number : tx_str_slice(formula, at, at + 1));
        at += is_distance;
    }
}

/* The formula was found sound when its block was read. If it fails now, the scale is 0. */
static double late_scale(const tx_floor *floor, tx_str formula, const tx_pose *pose)
{
    if (!pose->aim.is_toward)
        return 0;
    const tx_spot *from = &pose->position, *to = &pose->aim.spot;
    double buffer[32];
    tx_arena arena;
    tx_arena_init(&arena, &floor->engine->allocator, buffer, sizeof buffer);
    tx_builder body = tx_builder_in(&arena, SIZE_MAX / 2);
    tx_add(&body, TX_STR("n:"));
    paste_distance(&body, formula,
                   hypot(tx_vec2_distance(from->at, to->at), from->height - to->height));
    tx_result result;
    tx_vm_seed(floor->vm, 0);
    bool ok = tx_look_up(floor->vm, tx_builder_finish(&body).data, &result, NULL) == TX_OK &&
              result.type == TX_NUMBER;
    tx_arena_free(&arena);
    return ok ? result.x : 0;
}

static void set_outline(tx_sketch *sketch, size_t count)
{
    sketch->drawing.outline = (const double *)sketch->corners;
    sketch->drawing.outline_count = 2 * count;
}

/* The point so far ahead of a shape's position, and so far to its right. */
static tx_vec2 beside(const tx_drawing *d, double ahead, double right)
{
    return tx_through_frame(tx_vec2_make(right, -ahead), tx_vec2_make(d->x, d->y), d->heading,
                            (double[]){1, 1});
}

static void set_sizes(tx_sketch *sketch, const tx_asset *asset, double x, double y)
{
    tx_drawing *d = &sketch->drawing;
    if (asset->figure == TX_FIGURE_RECT) {
        d->width = 2 * x;
        d->ahead = y;
        d->behind = asset->behind * y;
    } else if (asset->figure == TX_FIGURE_TRIANGLE) {
        sketch->corners[0] = beside(d, 0, 0);
        sketch->corners[1] = beside(d, y / sqrt(2), -x / sqrt(2));
        sketch->corners[2] = beside(d, y / sqrt(2), x / sqrt(2));
        set_outline(sketch, 3);
    } else if (asset->radius > 0) {
        d->radius = asset->radius * y;
        d->inner = asset->inner * y;
        d->angle = asset->degrees * TX_PI / 180;
        d->stretch = x / y;
    }
}

/* The game multiplies an asset's glow by the pack's numbers, so those above 1 only brighten it. */
static void set_color(tx_sketch *sketch, const tx_pose *pose)
{
    static const double orange[] = {1, 0.55, 0.15, 1};
    const double *given = pose->has_color ? pose->color : orange;
    double brightest = fmax(fmax(given[0], given[1]), fmax(given[2], 1));
    for (size_t i = 0; i < 4; i++)
        sketch->color[i] = fmin(fmax(i < 3 ? given[i] / brightest : given[i], 0), 1);
    sketch->drawing.color = sketch->color;
    sketch->drawing.color_count = 4;
    sketch->drawing.given_color = pose->has_color ? pose->color : NULL;
    sketch->drawing.given_color_count = pose->has_color ? 4 : 0;
}

static tx_drawing drawing_of(const tx_instance *shape)
{
    const tx_block *block = shape->block;
    return (tx_drawing){.kind = "shape",
                        .name = block->omen.data,
                        .shape = figure_names[block->asset.figure],
                        .tag = block->tag.data,
                        .is_inferred = block->asset.is_inferred,
                        .is_hollow = block->asset.is_hollow,
                        .time = shape->time,
                        .end_time = shape->end_time,
                        .trigger = block->from.trigger,
                        .action = block->from.action,
                        .attribute = block->from.attribute,
                        .start = block->from.span.start,
                        .end = block->from.span.end};
}

bool tx_sketch_shape(const tx_floor *floor, const tx_instance *shape, tx_sketch *sketch)
{
    const tx_block *block = shape->block;
    tx_pose pose = shape->pose;
    double frame_heading = TX_PI;
    if (!follow(floor, &pose.origin, &frame_heading) || !follow(floor, &pose.position, NULL) ||
        !follow(floor, &pose.aim.spot, NULL) || !follow(floor, &pose.frame_aim.spot, NULL))
        return false;
    for (size_t axis = 0; axis < 2; axis++)
        if (shape->scaler->scale_formulas[axis].length > 0)
            pose.scale[axis] = late_scale(floor, shape->scaler->scale_formulas[axis], &pose);
    if (pose.scale[0] == 0 || pose.scale[1] == 0)
        return false;

    frame_heading = heading_from(&pose.frame_aim, pose.origin, frame_heading);
    double heading = heading_from(&pose.aim, pose.position, TX_PI) * pose.mirror[0];
    heading = (pose.mirror[1] < 0 ? TX_PI - heading : heading) + frame_heading - TX_PI;
    tx_vec2 at = tx_through_frame(pose.position.at, pose.origin.at, frame_heading, pose.mirror);

    sketch->figure = block->asset.figure;
    sketch->drawing = drawing_of(shape);
    sketch->drawing.x = at.x;
    sketch->drawing.y = at.y;
    sketch->drawing.heading = tx_heading_wrap(pose.scale[1] < 0 ? heading + TX_PI : heading);
    set_color(sketch, &shape->pose);
    set_sizes(sketch, &block->asset, fabs(pose.scale[0]), fabs(pose.scale[1]));
    for (size_t i = 0; i < block->corner_count; i++)
        sketch->corners[i] =
            tx_through_frame(block->corners[i], pose.origin.at, frame_heading, pose.mirror);
    if (block->corner_count > 0)
        set_outline(sketch, block->corner_count);
    return isfinite(sketch->drawing.heading + sketch->drawing.stretch);
}

/* ---- What a shape covers ---- */

bool tx_sketch_covers(const tx_sketch *sketch, tx_vec2 point)
{
    const tx_drawing *d = &sketch->drawing;
    tx_vec2 facing = tx_heading_vector(d->heading);
    switch (sketch->figure) {
    case TX_FIGURE_UNKNOWN:
        return false;
    case TX_FIGURE_RECT:
        return tx_rect_contains(
            (tx_rect){beside(d, -d->behind, 0), facing, d->width / 2, d->behind + d->ahead}, point);
    case TX_FIGURE_TRIANGLE:
    case TX_FIGURE_POLYGON:
        return tx_polygon_contains(sketch->corners, d->outline_count / 2, point);
    default: {
        /* A round shape is tested where it is not stretched, and faces along x. */
        tx_vec2 offset = tx_vec2_sub(point, tx_vec2_make(d->x, d->y));
        tx_vec2 local = {tx_ray_distance(offset, facing),
                         tx_ray_height(offset, facing) / d->stretch};
        return tx_donut_contains((tx_donut){TX_VEC2_ZERO, d->inner, d->radius}, local) &&
               (sketch->figure != TX_FIGURE_FAN ||
                tx_cone_contains((tx_cone){TX_VEC2_ZERO, {1, 0}, d->angle, d->radius}, local));
    }
    }
}

/* ---- Outlines ---- */

/* Adds an arc that is halved by the heading, from left to right unless the opening is negative.
 * Returns the new count of corners. */
static size_t add_arc(tx_sketch *sketch, size_t count, double radius, double opening)
{
    const tx_drawing *d = &sketch->drawing;
    size_t steps = tx_larger((size_t)ceil(fabs(opening) / LONGEST_ARC_STEP - TX_TOLERANCE), 1);
    for (size_t i = 0; i <= steps; i++) {
        double turn = opening * ((double)i / (double)steps - 0.5);
        sketch->corners[count++] = beside(d, radius * cos(turn), d->stretch * radius * sin(turn));
    }
    return count;
}

static void trace_outline(tx_sketch *sketch)
{
    tx_drawing *d = &sketch->drawing;
    if (sketch->figure == TX_FIGURE_RECT) {
        for (size_t i = 0; i < 4; i++)
            sketch->corners[i] =
                beside(d, i < 2 ? d->ahead : -d->behind, (i % 3 ? 0.5 : -0.5) * d->width);
        set_outline(sketch, 4);
    } else if (sketch->figure == TX_FIGURE_FAN) {
        double opening = fmin(d->angle, 2 * TX_PI);
        size_t count = add_arc(sketch, 0, d->radius, opening);
        sketch->corners[count] = beside(d, 0, 0);
        set_outline(sketch, d->inner > 0 ? add_arc(sketch, count, d->inner, -opening) : count + 1);
    } else if (sketch->figure == TX_FIGURE_CIRCLE || sketch->figure == TX_FIGURE_DONUT) {
        size_t count = add_arc(sketch, 0, d->radius, 2 * TX_PI) - 1; /* the last is the first */
        set_outline(sketch, count);
        if (d->inner > 0) {
            d->hole = (const double *)(sketch->corners + count);
            d->hole_count = 2 * (add_arc(sketch, count, d->inner, -2 * TX_PI) - 1 - count);
        }
    }
}

void tx_finish_sketch(const tx_floor *floor, tx_sketch *sketch)
{
    tx_drawing *d = &sketch->drawing;
    trace_outline(sketch);
    d->inside = sketch->inside;
    for (const tx_registered *node = floor->world->state->entities.first;
         node && d->inside_count < TX_COUNT(sketch->inside); node = node->next) {
        const tx_entity *entity = (const tx_entity *)node;
        if (tx_is_player(tx_entity_id(entity)) && tx_sketch_covers(sketch, position_of(entity)))
            sketch->inside[d->inside_count++] = tx_entity_id(entity);
    }
}

/* ---- Waymarks and markers ---- */

static const double mark_colors[][4] = {
    {0.93, 0.3, 0.3, 1}, {0.93, 0.78, 0.2, 1}, {0.3, 0.6, 0.95, 1}, {0.7, 0.4, 0.9, 1}};

/* Attack markers are yellow, Bind purple, Stop red, and the four signs blue. */
static const double *color_of_marker(const char *name)
{
    enum { RED, YELLOW, BLUE, PURPLE };
    return mark_colors[strstr(name, "attack") ? YELLOW
                       : strstr(name, "bind") ? PURPLE
                       : strstr(name, "stop") ? RED
                                              : BLUE];
}

void tx_list_marks(const tx_world *world, tx_drawing_fn *visit, void *user)
{
    for (size_t i = 0; i < TX_WAYMARKS; i++)
        if (world->waymarks[i].active)
            visit(user,
                  &(tx_drawing){"waymark", tx_waymark_letters[i], world->waymarks[i].position[0],
                                world->waymarks[i].position[1], .color = mark_colors[i % 4],
                                .color_count = 4});
    for (const tx_registered *node = world->state->entities.first; node; node = node->next) {
        const tx_entity *bearer = (const tx_entity *)node;
        double marker = bearer->numbers[TX_P_MARKER_ID];
        if (marker < 0 || marker >= TX_MARKERS)
            continue;
        tx_marker_name name = tx_name_of_marker((int)marker);
        tx_vec2 at = position_of(bearer);
        visit(user, &(tx_drawing){"marker", name.text, at.x, at.y, tx_entity_id(bearer),
                                  color_of_marker(name.text), .color_count = 4});
    }
}
