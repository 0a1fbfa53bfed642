/* Keeping shapes and waiting blocks, and carrying blocks out. */
#include "floor/floor.h"

#include "formula/engine.h"
#include "state/letter_case.h"

/* ---- Blocks ---- */

static tx_str move_text(char **room, tx_str text)
{
    char *copy = memcpy(*room, text.data, text.length);
    copy[text.length] = '\0';
    *room += text.length + 1;
    return (tx_str){copy, text.length};
}

/* A lasting copy with one holder, whose corners and texts follow it in memory. */
static tx_block *keep_block(tx_floor *floor, const tx_block *from)
{
    tx_block read = *from;
    tx_str *texts[] = {&read.tag, &read.omen, &read.scale_formulas[0], &read.scale_formulas[1]};
    size_t corner_bytes = read.corner_count * sizeof(tx_vec2);
    read.holders = 1;
    read.size = sizeof read + corner_bytes;
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        read.size += texts[i]->length + 1;
    tx_block *block = tx_alloc(&floor->engine->allocator, read.size);
    if (!block)
        return NULL;
    if (corner_bytes > 0)
        read.corners = memcpy(block + 1, read.corners, corner_bytes);
    char *room = (char *)(block + 1) + corner_bytes;
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        *texts[i] = move_text(&room, *texts[i]);
    *block = read;
    return block;
}

static void release_block(tx_floor *floor, tx_block *block)
{
    if (--block->holders > 0)
        return;
    tx_regex_free(block->regex);
    tx_free(&floor->engine->allocator, block, block->size);
}

/* ---- The two lists ---- */

static size_t load_of(const tx_instance *instance)
{
    return instance->action == TX_BLOCK_EXAFLARE ? tx_larger(instance->block->count, 1) : 1;
}

/* Puts a copy of the instance before the one that the link leads to. */
static bool insert(tx_floor *floor, tx_instance **link, const tx_instance *from, tx_error *error)
{
    tx_instance *instance = tx_alloc(&floor->engine->allocator, sizeof *instance);
    if (!instance)
        return tx_fail_memory(error);
    *instance = *from;
    instance->next = *link;
    instance->block->holders++;
    instance->scaler->holders++;
    floor->load += load_of(instance);
    *link = instance;
    return true;
}

static void drop(tx_floor *floor, tx_instance **link)
{
    tx_instance *instance = *link;
    *link = instance->next;
    floor->load -= load_of(instance);
    release_block(floor, instance->block);
    release_block(floor, instance->scaler);
    tx_free(&floor->engine->allocator, instance, sizeof *instance);
}

static void drop_of_pack(tx_floor *floor, tx_instance **link, const tx_pack *pack)
{
    while (*link)
        if (!pack || (*link)->block->from.pack == pack)
            drop(floor, link);
        else
            link = &(*link)->next;
}

void tx_floor_expire(tx_floor *floor)
{
    floor->next_end = INFINITY;
    floor->newest = NULL;
    for (tx_instance **link = &floor->shapes; *link;) {
        if ((*link)->end_time <= *floor->now) {
            drop(floor, link);
            floor->has_changed = true;
        } else {
            floor->newest = *link;
            if ((*link)->end_time < floor->next_end)
                floor->next_end = (*link)->end_time;
            link = &(*link)->next;
        }
    }
}

void tx_floor_drop_shapes(tx_floor *floor, const tx_pack *pack)
{
    floor->has_changed |= floor->shapes != NULL;
    drop_of_pack(floor, &floor->shapes, pack);
    tx_floor_expire(floor);
}

void tx_floor_drop_waiting(tx_floor *floor, const tx_pack *pack)
{
    drop_of_pack(floor, &floor->waiting, pack);
}

/* ---- Carrying blocks out ---- */

/* A time too far off for sums to stay exact is as good as never. */
static double after(const tx_floor *floor, double seconds)
{
    return *floor->now + fmin(round(fmax(seconds, 0) * 1000), 1e15);
}

static bool make_wait(tx_floor *floor, tx_instance instance, double seconds, tx_error *error)
{
    instance.time = after(floor, seconds);
    instance.order = (*floor->last_order)++;
    tx_instance **link = &floor->waiting;
    while (*link && (*link)->time <= instance.time)
        link = &(*link)->next;
    return insert(floor, link, &instance, error);
}

static bool create(tx_floor *floor, tx_instance shape, tx_error *error)
{
    shape.time = *floor->now;
    shape.end_time = shape.life < 0 ? INFINITY : after(floor, shape.life);
    if (shape.end_time <= shape.time)
        return true;
    tx_instance **link = floor->newest ? &floor->newest->next : &floor->shapes;
    if (!insert(floor, link, &shape, error))
        return false;
    floor->newest = *link;
    floor->next_end = fmin(floor->next_end, shape.end_time);
    floor->has_changed = true;
    return true;
}

static bool start_series(tx_floor *floor, const tx_instance *series, tx_error *error)
{
    const tx_block *block = series->block;
    const tx_aim *aim = &series->pose.frame_aim;
    double heading = aim->is_given && !aim->is_toward ? aim->heading : TX_PI;
    for (size_t i = 0; i < block->count; i++) {
        double number = block->first_number + (double)i;
        double delay = block->first_delay + (double)i * block->interval;
        tx_instance each = *series;
        tx_spot *position = &each.pose.position;
        each.action = TX_BLOCK_CREATE;
        each.life += fmin(delay, 0);
        position->at = tx_vec2_add_scaled(position->at, block->step.at, number);
        position->height += number * block->step.height;
        if (block->has_turn)
            each.pose.frame_aim = (tx_aim){true, .heading = heading + number * block->turn};
        if (!make_wait(floor, each, delay, error))
            return false;
    }
    return true;
}

static void change(tx_floor *floor, tx_instance *shape, tx_block *block)
{
    const tx_pose *from = &block->pose;
    tx_pose *to = &shape->pose;
    if (shape->action != TX_BLOCK_TRIANGULATE) {
        to->position = from->has_position ? from->position : to->position;
        to->aim = from->aim.is_given ? from->aim : to->aim;
    }
    if (shape->action != TX_BLOCK_TRIANGULATE && from->has_scale) {
        memcpy(to->scale, from->scale, sizeof to->scale);
        block->holders++;
        release_block(floor, shape->scaler);
        shape->scaler = block;
    }
    to->origin = from->has_origin ? from->origin : to->origin;
    to->frame_aim = from->frame_aim.is_given ? from->frame_aim : to->frame_aim;
    for (size_t axis = 0; axis < 2; axis++)
        to->mirror[axis] = from->has_mirror[axis] ? from->mirror[axis] : to->mirror[axis];
    if (from->has_color)
        memcpy(to->color, from->color, sizeof to->color);
    to->has_color |= from->has_color;
}

/* Changes or removes those of a list that the block selects. */
static bool act_on_selected(tx_floor *floor, tx_instance **link, tx_block *block, tx_error *error)
{
    while (*link) {
        tx_str tag = (*link)->block->tag;
        bool is_selected =
            !block->has_tag || tx_equal_ignoring_case(&floor->engine->services, tag, block->tag);
        if (block->regex &&
            tx_regex_match(block->regex, tag.data, tag.length, NULL, &is_selected, error) != TX_OK)
            return false;
        floor->has_changed |= is_selected;
        if (is_selected && block->action == TX_BLOCK_REMOVE) {
            drop(floor, link);
            continue;
        }
        if (is_selected)
            change(floor, *link, block);
        link = &(*link)->next;
    }
    return true;
}

static bool carry_out(tx_floor *floor, const tx_instance *instance, tx_error *error)
{
    switch (instance->action) {
    case TX_BLOCK_CHANGE:
        return act_on_selected(floor, &floor->shapes, instance->block, error);
    case TX_BLOCK_REMOVE: {
        bool ok = act_on_selected(floor, &floor->shapes, instance->block, error) &&
                  act_on_selected(floor, &floor->waiting, instance->block, error);
        tx_floor_expire(floor);
        return ok;
    }
    case TX_BLOCK_EXAFLARE:
        return start_series(floor, instance, error);
    default:
        return create(floor, *instance, error);
    }
}

static bool has_room(const tx_floor *floor, const tx_instance *instance, tx_error *error)
{
    bool selects = instance->action == TX_BLOCK_CHANGE || instance->action == TX_BLOCK_REMOVE;
    if ((selects && !instance->block->waits) ||
        floor->load + load_of(instance) <= TX_MOST_INSTANCES)
        return true;
    tx_set_error(error, TX_ERROR_LIMIT,
                 "the floor is past its limit of %d shapes and waiting blocks", TX_MOST_INSTANCES);
    return tx_hint(error, "a shape stays for ever unless it has a time, such as t: 5");
}

bool tx_floor_take(tx_floor *floor, const tx_block *read, tx_error *error)
{
    bool needs_vm = read->scale_formulas[0].length + read->scale_formulas[1].length > 0;
    if (needs_vm && !floor->vm)
        floor->vm = tx_vm_new(floor->engine, NULL);
    tx_block *block = needs_vm && !floor->vm ? NULL : keep_block(floor, read);
    if (!block) {
        tx_regex_free(read->regex);
        return tx_fail_memory(error);
    }
    tx_instance instance = {.block = block,
                            .scaler = block,
                            .action = block->action,
                            .pose = block->pose,
                            .life = block->life};
    bool ok = has_room(floor, &instance, error) &&
              (block->waits ? make_wait(floor, instance, block->delay, error)
                            : carry_out(floor, &instance, error));
    release_block(floor, block);
    return ok;
}

bool tx_floor_run_waiting(tx_floor *floor, tx_provenance *from, tx_error *error)
{
    tx_instance *first = floor->waiting;
    floor->waiting = first->next;
    first->next = NULL;
    *from = first->block->from;
    bool ok = carry_out(floor, first, error);
    drop(floor, &first);
    return ok;
}

/* ---- Copying and freeing ---- */

static bool copy_instances(tx_floor *floor, tx_instance **link, const tx_instance *from)
{
    drop_of_pack(floor, link, NULL);
    for (; from; from = from->next, link = &(*link)->next)
        if (!insert(floor, link, from, NULL))
            return false;
    return true;
}

bool tx_assign_floor(tx_floor *to, const tx_floor *from)
{
    bool ok = (to->vm || !from->vm || (to->vm = tx_vm_new(to->engine, NULL))) &&
              copy_instances(to, &to->shapes, from->shapes) &&
              copy_instances(to, &to->waiting, from->waiting);
    for (to->newest = to->shapes; to->newest && to->newest->next;)
        to->newest = to->newest->next;
    to->next_end = from->next_end;
    to->has_changed = true;
    return ok;
}

void tx_free_floor(tx_floor *floor)
{
    drop_of_pack(floor, &floor->shapes, NULL);
    drop_of_pack(floor, &floor->waiting, NULL);
    tx_vm_free(floor->vm);
}
