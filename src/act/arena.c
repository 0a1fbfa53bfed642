/* What each type of line does to the arena. The numbers are field positions, the type being 0. */
#include <math.h>

#include "act/actors.h"

static act_actor *actor_at(act_arena *arena, const act_line *line, size_t index)
{
    uint32_t id;
    return act_hex_field(arena, line, index, &id) ? act_mention(arena, id) : NULL;
}

/* An ID and then a name. */
static act_actor *named_actor_at(act_arena *arena, const act_line *line, size_t index)
{
    act_actor *actor = actor_at(arena, line, index);
    if (actor)
        act_set_text(arena, actor, ACT_Name, act_field(line, index + 1));
    return actor;
}

/* Copies neighbouring fields to neighbouring properties, such as X to Heading. */
static void copy_run(act_arena *arena, const act_actor *actor, act_property first,
                     act_property last, const act_line *line, size_t index)
{
    for (act_property property = first; property <= last; property++)
        act_copy_field(arena, actor, property, ACT_DECIMAL, line, index++);
}

/* HP, its maximum, MP, its maximum, two unused fields, and the position. */
static void copy_vitals(act_arena *arena, const act_actor *actor, const act_line *line,
                        size_t index, act_property last_of_position)
{
    if (act_takes_lagging_hp(arena, actor))
        copy_run(arena, actor, ACT_CurrentHP, ACT_MaxMP, line, index);
    copy_run(arena, actor, ACT_X, last_of_position, line, index + 6);
}

static void copy_fresh_vitals(act_arena *arena, act_actor *actor, const act_line *line,
                              size_t index)
{
    copy_run(arena, actor, ACT_CurrentHP, ACT_MaxMP, line, index);
    copy_run(arena, actor, ACT_X, ACT_Heading, line, index + 6);
    if (act_field(line, index).length > 0)
        actor->fresh_hp_ms = arena->now_ms;
}

static void set_special(act_arena *arena, const char *name, act_text text)
{
    tx_error error;
    if (tx_set(arena->state, TX_SPECIALS, name, text.bytes, text.length, &error) != TX_OK)
        act_complain(arena, "%s", error.message);
}

static void change_zone(act_arena *arena, const act_line *line)
{
    uint32_t zone;
    char decimal[TX_NUMBER_SIZE];
    set_special(arena, "_zone", act_field(line, 3));
    if (!act_hex_field(arena, line, 2, &zone))
        return;
    if (arena->has_zone && zone != arena->zone)
        act_leave_zone(arena);
    arena->has_zone = true;
    arena->zone = zone;
    set_special(arena, "_ffxivzoneid", (act_text){decimal, tx_format_number(zone, decimal)});
}

static void change_player(act_arena *arena, const act_line *line)
{
    const act_actor *actor = named_actor_at(arena, line, 2);
    if (actor && !arena->viewer)
        tx_set_player(arena->state, actor->id);
}

static void add_combatant(act_arena *arena, const act_line *line)
{
    act_actor *actor = named_actor_at(arena, line, 2);
    if (!actor)
        return;
    act_announce(arena, actor);
    act_copy_field(arena, actor, ACT_JobID, ACT_HEX, line, 4);
    act_copy_field(arena, actor, ACT_Level, ACT_HEX, line, 5);
    act_copy_field(arena, actor, ACT_OwnerID, ACT_HEX, line, 6);
    act_copy_field(arena, actor, ACT_WorldID, ACT_HEX, line, 7);
    act_copy_field(arena, actor, ACT_WorldName, ACT_TEXT, line, 8);
    act_copy_field(arena, actor, ACT_BNpcNameID, ACT_DECIMAL, line, 9);
    act_copy_field(arena, actor, ACT_BNpcID, ACT_DECIMAL, line, 10);
    copy_vitals(arena, actor, line, 11, ACT_Heading);
}

static void remove_combatant(act_arena *arena, const act_line *line)
{
    uint32_t id;
    if (act_hex_field(arena, line, 2, &id))
        act_remove_actor(arena, id);
}

/* In an alliance, the other parties follow the counted one. */
static void change_party(act_arena *arena, const act_line *line)
{
    uint32_t ids[ACT_ALLIANCE_SIZE] = {0};
    size_t count = 0, in_party = 0;
    double size = TX_PARTY_SIZE;
    if (!act_number_field(arena, line, 2, &size) || size > TX_PARTY_SIZE)
        size = TX_PARTY_SIZE;
    for (size_t place = 0; place < ACT_ALLIANCE_SIZE; place++) {
        if (!act_hex_field(arena, line, 3 + place, &ids[count]) || ids[count] == 0)
            continue;
        count++;
        in_party += (double)place < size;
    }
    act_set_members(arena, ids, count, in_party);
}

static void start_cast(act_arena *arena, const act_line *line)
{
    act_actor *actor = named_actor_at(arena, line, 2);
    double seconds;
    if (!actor)
        return;
    act_end_cast(arena, actor);
    act_start_cast(arena, actor, act_number_field(arena, line, 8, &seconds) ? seconds : 0);
    act_copy_field(arena, actor, ACT_CastID, ACT_HEX, line, 4);
    act_copy_field(arena, actor, ACT_CastTargetID, ACT_HEX, line, 6);
    copy_run(arena, actor, ACT_X, ACT_Heading, line, 9);
    named_actor_at(arena, line, 6);
}

static void aim_cast(act_arena *arena, const act_line *line)
{
    const act_actor *actor = actor_at(arena, line, 2);
    if (actor)
        copy_run(arena, actor, ACT_CastX, ACT_CastZ, line, 4);
}

/* A cast ends when its ability lands or is cancelled; an auto-attack meanwhile does not end it. */
static void end_cast_of(act_arena *arena, act_actor *actor, const act_line *line)
{
    uint32_t ability;
    if (actor && actor->is_casting && act_hex_field(arena, line, 4, &ability) &&
        ability == act_get(arena, actor, ACT_CastID))
        act_end_cast(arena, actor);
}

static void cancel_cast(act_arena *arena, const act_line *line)
{
    end_cast_of(arena, named_actor_at(arena, line, 2), line);
}

static void use_ability(act_arena *arena, const act_line *line)
{
    /* Before 2020 or so, positions had no heading. Such lines are known by their length. */
    bool has_headings = !line->has_hash || line->count != 43;
    act_property last = has_headings ? ACT_Heading : ACT_Z;
    const act_actor *target = named_actor_at(arena, line, 6);
    if (target)
        copy_vitals(arena, target, line, 24, last);
    act_actor *source = named_actor_at(arena, line, 2);
    if (source)
        copy_vitals(arena, source, line, has_headings ? 34 : 33, last);
    end_cast_of(arena, source, line);
}

static void die(act_arena *arena, const act_line *line)
{
    act_actor *actor = named_actor_at(arena, line, 2);
    if (!actor)
        return;
    act_set(arena, actor, ACT_CurrentHP, 0);
    actor->fresh_hp_ms = arena->now_ms;
    act_end_cast(arena, actor);
}

static uint32_t hex_or_zero(act_arena *arena, const act_line *line, size_t index)
{
    uint32_t value;
    return act_hex_field(arena, line, index, &value) ? value : 0;
}

static float status_seconds(double seconds)
{
    return fabs(seconds) < 1e9 ? (float)fabs(seconds) : 0;
}

static void gain_status(act_arena *arena, const act_line *line)
{
    act_actor *target = named_actor_at(arena, line, 7);
    double seconds;
    act_status status = {
        .id = (uint16_t)hex_or_zero(arena, line, 2),
        .seconds = act_number_field(arena, line, 4, &seconds) ? status_seconds(seconds) : 0,
        .source = hex_or_zero(arena, line, 5),
        .stack = (uint16_t)hex_or_zero(arena, line, 9),
    };
    if (target && status.id)
        act_add_status(arena, target, status);
}

static void lose_status(act_arena *arena, const act_line *line)
{
    act_actor *target = act_find_actor(arena, hex_or_zero(arena, line, 7));
    if (target)
        act_remove_status(target, (uint16_t)hex_or_zero(arena, line, 2),
                          hex_or_zero(arena, line, 5));
}

static void list_statuses(act_arena *arena, const act_line *line)
{
    enum { FIRST_STATUS = 18 };
    act_actor *actor = named_actor_at(arena, line, 2);
    if (!actor)
        return;
    uint32_t job_and_level = hex_or_zero(arena, line, 4);
    if (job_and_level) {
        act_set(arena, actor, ACT_JobID, job_and_level & 0xFF);
        act_set(arena, actor, ACT_Level, job_and_level >> 8 & 0xFF);
    }
    copy_fresh_vitals(arena, actor, line, 5);
    if (line->count >= FIRST_STATUS)
        actor->status_count = 0;
    for (size_t index = FIRST_STATUS; index + 2 < line->count; index += 3) {
        uint32_t word = hex_or_zero(arena, line, index);
        uint32_t bits = hex_or_zero(arena, line, index + 1);
        float seconds;
        memcpy(&seconds, &bits, sizeof seconds);
        act_status status = {.id = (uint16_t)word,
                             .stack = (uint16_t)(word >> 16),
                             .seconds = status_seconds(seconds),
                             .source = hex_or_zero(arena, line, index + 2)};
        if (status.id)
            act_add_status(arena, actor, status);
    }
}

static void update_hp(act_arena *arena, const act_line *line)
{
    act_actor *actor = named_actor_at(arena, line, 2);
    if (actor)
        copy_fresh_vitals(arena, actor, line, line->type == 37 ? 5 : 4);
}

static void move(act_arena *arena, const act_line *line)
{
    const act_actor *actor = actor_at(arena, line, 2);
    if (!actor)
        return;
    act_copy_field(arena, actor, ACT_Heading, ACT_DECIMAL, line, 3);
    copy_run(arena, actor, ACT_X, ACT_Z, line, 6);
}

static void toggle_name(act_arena *arena, const act_line *line)
{
    const act_actor *actor = named_actor_at(arena, line, 2);
    if (actor)
        act_copy_field(arena, actor, ACT_IsTargetable, ACT_FLAG, line, 6);
}

/* Which waymark or marker a line is about; `count` if it is none that is known. */
static size_t mark_of(act_arena *arena, const act_line *line, size_t count)
{
    double mark;
    bool known = act_number_field(arena, line, 3, &mark) && mark >= 0 && mark < (double)count;
    return known ? (size_t)mark : count;
}

static void place_waymark(act_arena *arena, const act_line *line)
{
    size_t mark = mark_of(arena, line, ACT_WAYMARKS);
    if (mark == ACT_WAYMARKS)
        return;
    act_waymark *waymark = &arena->waymarks[mark];
    *waymark = (act_waymark){.active = !act_is(act_field(line, 2), "Delete")};
    for (size_t axis = 0; axis < 3 && waymark->active; axis++)
        act_number_field(arena, line, 6 + axis, &waymark->position[axis]);
}

static void place_marker(act_arena *arena, const act_line *line)
{
    size_t mark = mark_of(arena, line, ACT_MARKERS);
    if (mark == ACT_MARKERS)
        return;
    const act_actor *former = act_find_actor(arena, arena->marked[mark]);
    if (former && act_get(arena, former, ACT_MarkerID) == (double)mark)
        act_set(arena, former, ACT_MarkerID, -1);
    const act_actor *bearer =
        act_is(act_field(line, 2), "Delete") ? NULL : named_actor_at(arena, line, 6);
    arena->marked[mark] = bearer ? bearer->id : 0;
    if (bearer)
        act_set(arena, bearer, ACT_MarkerID, (double)mark);
}

static void change_combat(act_arena *arena, const act_line *line)
{
    bool in_combat = act_is(act_field(line, 2), "1");
    if (in_combat && !arena->in_combat)
        arena->combat_start_ms = arena->now_ms;
    arena->in_combat = in_combat;
    set_special(arena, "_incombat", act_text_of(in_combat ? "1" : "0"));
    set_special(arena, "_ffxivincombat", act_text_of(act_is(act_field(line, 3), "1") ? "1" : "0"));
}

static const struct {
    void (*apply)(act_arena *arena, const act_line *line);
    size_t least_fields; /* without which it says nothing */
} line_types[] = {
    [1] = {change_zone, 4},     [2] = {change_player, 3},
    [3] = {add_combatant, 4},   [4] = {remove_combatant, 3},
    [11] = {change_party, 3},   [20] = {start_cast, 6},
    [21] = {use_ability, 8},    [22] = {use_ability, 8},
    [23] = {cancel_cast, 5},    [25] = {die, 3},
    [26] = {gain_status, 8},    [28] = {place_waymark, 4},
    [29] = {place_marker, 4},   [30] = {lose_status, 8},
    [34] = {toggle_name, 7},    [37] = {update_hp, 6},
    [38] = {list_statuses, 5},  [39] = {update_hp, 5},
    [260] = {change_combat, 4}, [261] = {act_apply_memory_line, 4},
    [263] = {aim_cast, 4},      [270] = {move, 4},
    [271] = {move, 4},
};

const char *act_arena_apply(act_arena *arena, const act_line *line)
{
    arena->problem[0] = '\0';
    arena->now_ms = act_unix_ms(line->time);
    act_forget_strays(arena);
    if (line->type >= sizeof line_types / sizeof *line_types || !line_types[line->type].apply)
        return NULL;
    size_t least = line_types[line->type].least_fields;
    if (line->count >= least)
        line_types[line->type].apply(arena, line);
    else if (!line->is_cut_off)
        act_complain(arena, "a line of type %02u needs at least %zu fields, and this has %zu",
                     line->type, least, line->count);
    return arena->problem[0] ? arena->problem : NULL;
}
