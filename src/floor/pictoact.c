/* Reading the blocks of PictoACT, which make, change and remove shapes. */
#include "base/number.h"
#include "floor/reader.h"

enum { LONGEST_SERIES = 1000 };

/* Of two names for one thing, the first wins. */
#define KEYS(X) \
    X(ACTION, "Action") \
    X(OMEN, "Omen") \
    X(TAG, "Tag") \
    X(REGEX, "Regex") \
    X(DELAY, "Delay") \
    X(LIFE, "Time t") \
    X(POSITION, "Pos") \
    X(ANGLE, "Angle") \
    X(TARGET, "Target") \
    X(ROUND_SCALE, "ScaleCyl") \
    X(SCALE, "Scale") \
    X(ORIGIN, "O Center") \
    X(THETA, "θ Theta") \
    X(KEEP_X, "+X KeepX") \
    X(KEEP_Y, "+Y KeepY") \
    X(COLOR, "Color") \
    X(COUNT, "n count") \
    X(INTERVAL, "dt") \
    X(FIRST_DELAY, "Delay0") \
    X(FIRST_NUMBER, "n0") \
    X(STEP, "dPos") \
    X(TURN, "dθ dTheta") \
    X(POINTS, "Points") \
    X(NOT_DRAWN, "StaticVfx Angle3D Type")

#define AS_KEY(key, names) KEY_##key,
#define AS_NAMES(key, names) names,
typedef enum picto_key { KEYS(AS_KEY) } picto_key;
static const char *const key_names[] = {KEYS(AS_NAMES)};

static const char *const action_names[] = {[TX_BLOCK_CREATE] = "Create",
                                           [TX_BLOCK_CHANGE] = "Change Modify",
                                           [TX_BLOCK_REMOVE] = "Remove",
                                           [TX_BLOCK_EXAFLARE] = "ExaFlare 地火",
                                           [TX_BLOCK_TRIANGULATE] = "Triangulate △"};

typedef struct picto {
    tx_reader *r;
    tx_keys keys;
    tx_block block;
} picto;

static const tx_str *value_of(const picto *p, picto_key key)
{
    return tx_key_value(p->r, &p->keys, key_names[key]);
}

/* For the keys that count as absent when they are blank. */
static const tx_str *filled_value_of(const picto *p, picto_key key)
{
    const tx_str *value = value_of(p, key);
    return value && value->length > 0 ? value : NULL;
}

static bool require(const picto *p, picto_key key)
{
    return tx_require(p->r, &p->keys, key_names[key]);
}

static bool read_number(const picto *p, picto_key key, double *number)
{
    return tx_read_formula(p->r, value_of(p, key), number);
}

/* Whether a key that this one needs may be there after all, or come from the shape that changes. */
static bool may_lack_keys(const picto *p)
{
    return tx_is_masked(p->r, p->keys.block) || p->block.action == TX_BLOCK_CHANGE;
}

/* ---- Places and headings ---- */

/* The entity's ID that the value is, or 0. */
static uint32_t id_in(tx_str value)
{
    uint64_t id;
    if (value.length == strlen("0x10FF0001") &&
        tx_str_equal_nocase(tx_str_slice(value, 0, 2), TX_STR("0x")))
        value = tx_str_from(value, 2);
    return value.length == 8 && tx_read_bits(value, 4, &id) &&
                   (id >> 24 == 0x10 || id >> 24 == 0x40)
               ? (uint32_t)id
               : 0;
}

static bool read_spot(const picto *p, const tx_str *value, tx_spot *spot)
{
    if (!value || (tx_is_masked(p->r, *value) && !tx_looks_like_point(*value)))
        return true;
    spot->id = id_in(*value);
    return spot->id || tx_read_point(p->r, value, spot);
}

static bool read_aim(picto *p)
{
    const tx_str *angle = value_of(p, KEY_ANGLE), *target = filled_value_of(p, KEY_TARGET);
    tx_aim *aim = &p->block.pose.aim;
    *aim = (tx_aim){.is_given = angle || target, .is_toward = target != NULL};
    if (angle && target && !p->keys.is_open && !tx_is_masked(p->r, *target))
        return tx_fail_at(p->r, *target, TX_ERROR_ARGUMENTS,
                          "a block cannot have both Angle and Target");
    return tx_read_formula(p->r, angle, &aim->heading) && read_spot(p, target, &aim->spot);
}

/* A key such as Dir8 or DirN4 gives the number of a sector. */
static bool read_direction(picto *p, tx_aim *aim)
{
    for (size_t i = 0; i < p->keys.count; i++) {
        tx_str name = p->keys.items[i].name;
        if (name.length < 4 || !tx_str_equal_nocase(tx_str_slice(name, 0, 3), TX_STR("Dir")))
            continue;
        bool is_offset = tx_ascii_lower(name.data[3]) == 'n';
        int32_t count;
        double sector;
        if (!tx_read_strict_int(tx_str_from(name, 3 + is_offset), &count) || count <= 0)
            continue;
        if (!tx_read_formula(p->r, &p->keys.items[i].value, &sector))
            return false;
        *aim = (tx_aim){true, .heading = tx_sector_heading(sector, is_offset ? -count : count)};
        break;
    }
    return true;
}

static bool read_frame_aim(picto *p)
{
    const tx_str *theta = value_of(p, KEY_THETA);
    tx_aim *aim = &p->block.pose.frame_aim;
    if (!theta)
        return read_direction(p, aim);
    *aim = (tx_aim){.is_given = true, .is_toward = id_in(*theta) || tx_looks_like_point(*theta)};
    if (!aim->is_toward)
        return tx_read_formula(p->r, theta, &aim->heading);
    if (p->block.pose.has_origin || may_lack_keys(p))
        return read_spot(p, theta, &aim->spot);
    return tx_fail_at(p->r, *theta, TX_ERROR_ARGUMENTS,
                      "θ can only face a point or an entity from O");
}

static bool read_mirror(picto *p, size_t axis)
{
    const tx_str *value = value_of(p, axis == 0 ? KEY_KEEP_X : KEY_KEEP_Y);
    double keeps = 1;
    bool truth;
    if (value && tx_read_truth(*value, &truth))
        keeps = truth;
    else if (!tx_read_formula(p->r, value, &keeps))
        return false;
    p->block.pose.has_mirror[axis] = value != NULL;
    p->block.pose.mirror[axis] = fabs(keeps) < TX_TOLERANCE ? -1 : 1;
    return true;
}

/* ---- Scales ---- */

/* A formula that reads _d is kept, since the distance follows the entities. It is tried here with a
 * digit that keeps every offset, so that a fault has its place. */
static bool read_scale_item(picto *p, tx_str item, double *number, tx_str *late_formula)
{
    tx_reader *r = p->r;
    char *trial = NULL;
    for (size_t at = 0; at < item.length; at++) {
        if (!tx_has_word_at(item, at, TX_STR("_d")))
            continue;
        if (!trial && !(trial = tx_arena_copy(r->scratch, item.data, item.length)))
            return tx_fail_memory(&r->error);
        trial[at] = trial[at + 1] = '9';
    }
    if (!trial)
        return tx_read_formula(r, &item, number);
    if (!p->block.pose.aim.is_toward && !may_lack_keys(p))
        return tx_fail_at(r, item, TX_ERROR_NAME,
                          "_d is the distance to Target, which is not given");
    *late_formula = item;
    tx_str text = r->text;
    r->text = (tx_str){trial, item.length};
    bool ok = tx_read_formula(r, &r->text, number) || r->error.code == TX_ERROR_MATH;
    r->text = text;
    if (!ok && r->error.code == TX_ERROR_NOT_IN_GAME)
        r->error.hint[0] = '\0'; /* the text that it offers has the digits in place of _d */
    return ok || tx_fault_at(r, tx_str_in(item, tx_error_span(&r->error)));
}

static bool read_scale(picto *p)
{
    const tx_str *round = value_of(p, KEY_ROUND_SCALE);
    const tx_str *value = round ? round : value_of(p, KEY_SCALE);
    if (!value)
        return true;
    double numbers[3] = {0};
    tx_str late[3] = {TX_STR(""), TX_STR(""), TX_STR("")}, rest = *value, item;
    size_t count = 0;
    bool ok = tx_count_items(p->r, rest, 1, round ? 2 : 3);
    for (; ok && count < 3 && tx_next_in_list(&rest, &item); count++)
        ok = read_scale_item(p, item, &numbers[count], &late[count]);
    for (size_t axis = 0; axis < 2; axis++) {
        size_t from = round || count == 1 ? 0 : axis;
        p->block.pose.scale[axis] = numbers[from];
        p->block.scale_formulas[axis] = late[from];
    }
    p->block.pose.has_scale = true;
    return ok;
}

/* ---- Whole blocks ---- */

static bool read_pose(picto *p)
{
    const tx_str *origin = filled_value_of(p, KEY_ORIGIN), *color = value_of(p, KEY_COLOR);
    const tx_str *position = filled_value_of(p, KEY_POSITION);
    tx_pose *pose = &p->block.pose;
    pose->has_origin = origin != NULL;
    pose->has_color = color != NULL;
    pose->has_position = position != NULL;
    return (p->block.action == TX_BLOCK_TRIANGULATE ||
            (read_spot(p, position, &pose->position) && read_aim(p) && read_scale(p))) &&
           read_spot(p, origin, &pose->origin) && read_frame_aim(p) && read_mirror(p, 0) &&
           read_mirror(p, 1) && (!color || tx_read_numbers(p->r, *color, 3, 4, pose->color));
}

static bool read_shape(picto *p)
{
    const tx_str *omen = value_of(p, KEY_OMEN);
    if (omen && omen->length == 0)
        return tx_fail_at(p->r, *omen, TX_ERROR_VALUE, "the Omen is blank");
    p->block.omen = omen ? *omen : TX_STR("");
    p->block.asset = tx_find_asset(p->block.omen);
    return require(p, KEY_OMEN) && read_number(p, KEY_LIFE, &p->block.life) && read_pose(p);
}

static bool read_series(picto *p)
{
    tx_block *block = &p->block;
    double count = 0;
    block->has_turn = value_of(p, KEY_TURN) != NULL;
    if (!require(p, KEY_COUNT) || !require(p, KEY_INTERVAL) || !require(p, KEY_LIFE) ||
        !read_number(p, KEY_COUNT, &count) || !read_number(p, KEY_INTERVAL, &block->interval) ||
        !read_number(p, KEY_FIRST_DELAY, &block->first_delay) ||
        !read_number(p, KEY_FIRST_NUMBER, &block->first_number) ||
        !read_number(p, KEY_TURN, &block->turn) ||
        !tx_read_point(p->r, value_of(p, KEY_STEP), &block->step))
        return false;
    if (rint(count) > LONGEST_SERIES)
        return tx_fail_at(p->r, *value_of(p, KEY_COUNT), TX_ERROR_LIMIT,
                          "an ExaFlare is past the limit of %d shapes", LONGEST_SERIES);
    block->count = (size_t)fmax(rint(count), 0);
    if (!block->pose.position.id)
        return true;
    return tx_fail_at(p->r, *value_of(p, KEY_POSITION), TX_ERROR_VALUE,
                      "an ExaFlare's Pos cannot be an entity");
}

static bool read_corners(picto *p, tx_str points)
{
    tx_reader *r = p->r;
    tx_vec2 *corners = NULL;
    size_t count = 0, capacity = 0;
    for (tx_str rest = points; rest.length > 0;) {
        tx_str pair = tx_trim(tx_take_until(&rest, ';'));
        double numbers[2] = {0};
        if (pair.length == 0)
            continue;
        if (!tx_read_numbers(r, pair, 2, 2, numbers))
            return false;
        if (!TX_PUSH(r->scratch, corners, count, capacity, tx_vec2_make(numbers[0], numbers[1])))
            return tx_fail_memory(&r->error);
    }
    p->block.corners = corners;
    p->block.corner_count = count;
    if ((count >= 3 && count <= TX_MOST_CORNERS) || tx_is_masked(r, points))
        return true;
    return tx_fail_at(r, points, TX_ERROR_ARGUMENTS, "a polygon needs from 3 to %d points",
                      TX_MOST_CORNERS);
}

static bool read_polygon(picto *p)
{
    const tx_str *points = value_of(p, KEY_POINTS);
    p->block.asset.figure = TX_FIGURE_POLYGON;
    bool ok = require(p, KEY_POINTS) && (!points || read_corners(p, *points)) &&
              read_number(p, KEY_LIFE, &p->block.life) && read_pose(p);
    p->block.life = p->block.life == 0 ? -1 : p->block.life;
    return ok;
}

/* The regex is read last, so that no later fault has to free it. */
static bool read_regex(picto *p)
{
    tx_reader *r = p->r;
    const tx_str *regex = filled_value_of(p, KEY_REGEX);
    if (p->block.has_tag || !regex || tx_is_masked(r, *regex))
        return true;
    tx_builder pattern = tx_builder_in(r->scratch, SIZE_MAX / 2);
    tx_add(&pattern, TX_STR("(?i)"));
    tx_add(&pattern, *regex);
    tx_str text = tx_builder_finish(&pattern);
    if (pattern.status != TX_OK)
        return tx_fail_memory(&r->error);
    p->block.regex = tx_regex_new(r->engine, text.data, text.length, &r->error);
    return p->block.regex || tx_fault_at(r, *regex);
}

static bool read_action(picto *p)
{
    const tx_str *word = filled_value_of(p, KEY_ACTION);
    size_t action = word ? tx_find_word(p->r, action_names, TX_COUNT(action_names), *word) : 0;
    if (word && tx_is_masked(p->r, *word))
        action = TX_BLOCK_CHANGE; /* which needs the fewest keys */
    p->block.action = (tx_block_action)action;
    if (!word || action < TX_COUNT(action_names))
        return true;
    tx_suggestion nearest = tx_suggestion_for(*word);
    for (size_t i = 0; i < TX_COUNT(action_names); i++)
        tx_consider_names(&nearest, action_names[i]);
    tx_set_error(&p->r->error, TX_ERROR_NAME, "unknown action '%.*s'", TX_QUOTE(*word));
    tx_suggest(&p->r->error, &nearest);
    return tx_fault_at(p->r, *word);
}

static bool read_block(picto *p, tx_str text)
{
    if (!tx_read_keys(p->r, text, key_names, TX_COUNT(key_names), &p->keys))
        return false;
    const tx_str *tag = filled_value_of(p, KEY_TAG);
    p->block = (tx_block){.pose = {.scale = {1, 1}, .mirror = {1, 1}, .color = {0, 0, 0, 1}},
                          .life = -1,
                          .waits = value_of(p, KEY_DELAY) != NULL,
                          .has_tag = tag != NULL,
                          .tag = tag ? *tag : TX_STR("Auto"),
                          .omen = TX_STR(""),
                          .scale_formulas = {TX_STR(""), TX_STR("")}};
    if (!read_action(p) || !read_number(p, KEY_DELAY, &p->block.delay))
        return false;
    switch (p->block.action) {
    case TX_BLOCK_CREATE:
        return read_shape(p);
    case TX_BLOCK_CHANGE:
        return read_pose(p) && read_regex(p);
    case TX_BLOCK_REMOVE:
        return read_regex(p);
    case TX_BLOCK_EXAFLARE:
        return read_shape(p) && read_series(p);
    default:
        return read_polygon(p);
    }
}

static bool draw_block(tx_reader *r, tx_str text)
{
    picto p = {.r = r};
    if (text.length == 0)
        return true;
    if (!read_block(&p, text))
        return false;
    if (!r->floor) {
        tx_regex_free(p.block.regex);
        return true;
    }
    p.block.from = r->from;
    p.block.from.span = tx_span_as_written(r, text);
    r->work += (r->floor->load + p.block.count) * tx_larger(p.block.count, 1);
    const tx_str *selector = filled_value_of(&p, p.block.has_tag ? KEY_TAG : KEY_REGEX);
    if (!tx_floor_take(r->floor, &p.block, &r->error))
        return tx_fault_at(r, text);
    tx_describe_block(r, &p.block, selector ? *selector : TX_STR(""));
    return true;
}

/* A faulty block does not stop those after it. */
bool tx_read_pictoact(tx_reader *r)
{
    const char *start = r->text.data;
    for (tx_str rest = r->text, line; start && tx_next_line(&rest, &line);) {
        bool is_rule = tx_str_equal(tx_trim(line), TX_STR("---"));
        if (!is_rule && rest.data)
            continue;
        const char *end = is_rule ? line.data : line.data + line.length;
        if (!draw_block(r, tx_trim((tx_str){start, (size_t)(end - start)})))
            tx_pass_fault_on(r);
        start = rest.data;
    }
    return true;
}
