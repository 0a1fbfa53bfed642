/* What each type of line does to the world. The numbers are field positions, the type being 0. */
#include <float.h>
#include <math.h>

#include "base/number.h"
#include "fight/copy.h"
#include "fight/world.h"
#include "state/state.h"

/* ---- Fields ----
 *
 * Reading one gives false if it is empty, which means unknown, or if it is damaged. */

/* Where to report a damaged field, or NULL to pass over it. In a line without a hash, the last
 * field may be what is left of the hash, or a remark in its place, and gets no warning. */
static tx_error *problem_in(tx_world *world, const tx_line *line, size_t index)
{
    return line->has_hash || index + 1 < line->count ? tx_first_problem(world) : NULL;
}

static bool hex_field(tx_world *world, const tx_line *line, size_t index, uint32_t *value)
{
    tx_str text = tx_field(line, index);
    if (tx_read_hex32(text, value))
        return true;
    text = tx_trim(text);
    if (text.length == 0 || tx_read_hex32(text, value))
        return text.length > 0;
    return tx_fail(problem_in(world, line, index), TX_ERROR_VALUE,
                   "field %zu is '%.*s', not a hex number", index, TX_QUOTE(text));
}

uint32_t tx_hex_field(tx_world *world, const tx_line *line, size_t index)
{
    uint32_t value;
    return hex_field(world, line, index, &value) ? value : 0;
}

/* Older plugins wrote numbers in the user's locale, with a decimal comma. */
static bool read_local_number(tx_str text, double *value)
{
    char digits[64];
    if (text.length > sizeof digits)
        return false;
    memcpy(digits, text.data, text.length);
    char *comma = memchr(digits, ',', text.length);
    if (comma)
        *comma = '.';
    return tx_read_decimal((tx_str){digits, text.length}, value);
}

/* Half of a log's numbers are HP and MP, which need none of the care that fractions do. */
static bool read_count(tx_str text, double *value)
{
    enum { MOST_DIGITS = 9 };
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!tx_is_digit(text.data[i]))
            return false;
        count = count * 10 + (uint32_t)(text.data[i] - '0');
    }
    *value = count;
    return text.length <= MOST_DIGITS;
}

static bool number_field(tx_world *world, const tx_line *line, size_t index, double *value)
{
    tx_str text = tx_field(line, index);
    if (text.length == 0 || read_count(text, value) || tx_read_decimal(text, value))
        return text.length > 0;
    text = tx_trim(text);
    if (text.length == 0 || tx_str_equal(text, TX_STR("NaN")))
        return false;
    return read_local_number(text, value) ||
           tx_fail(problem_in(world, line, index), TX_ERROR_VALUE,
                   "field %zu is '%.*s', not a number", index, TX_QUOTE(text));
}

typedef enum field_format { AS_DECIMAL, AS_HEX, AS_FLAG, AS_TEXT } field_format;

static void copy_field(const tx_actor *actor, tx_property_key property, field_format format,
                       const tx_line *line, size_t index)
{
    tx_str text = tx_field(line, index);
    uint32_t bits;
    double number;
    bool truth;
    if (format == AS_DECIMAL) {
        if (number_field(actor->world, line, index, &number))
            tx_actor_set(actor, property, number);
    } else if (format == AS_TEXT) {
        tx_actor_set_text(actor, property, text);
    } else if (format == AS_FLAG && tx_read_truth(text, &truth)) {
        tx_actor_set(actor, property, truth);
    } else if (hex_field(actor->world, line, index, &bits)) {
        tx_actor_set(actor, property, format == AS_FLAG ? bits != 0 : bits);
    }
}

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_HEADING, AXES };
static const tx_property_key position[AXES] = {TX_P_POS_X, TX_P_POS_Y, TX_P_POS_Z, TX_P_HEADING};

/* A late position is applied twice: ahead of its turn, and in it. It holds in between. */
static void set_axis(tx_actor *actor, size_t axis, const tx_line *line, double value)
{
    if (line->number < actor->placed_by[axis])
        return;
    actor->placed_by[axis] = actor->world->is_looking_ahead ? line->number : 0;
    if (fabs(value) <= FLT_MAX)
        actor->entity->numbers[position[axis]] = (float)value;
    else
        tx_actor_set(actor, position[axis], value); /* which refuses it */
}

static void copy_axis(tx_actor *actor, size_t axis, const tx_line *line, size_t index)
{
    double value;
    if (number_field(actor->world, line, index, &value))
        set_axis(actor, axis, line, value);
}

static void copy_position(tx_actor *actor, size_t axes, const tx_line *line, size_t index)
{
    for (size_t axis = 0; axis < axes; axis++)
        copy_axis(actor, axis, line, index + axis);
}

/* Runs of decimal fields. */
static const tx_property_key health[] = {TX_P_CURRENT_HP, TX_P_MAX_HP, TX_P_CURRENT_MP,
                                         TX_P_MAX_MP};
static const tx_property_key cast_position[] = {TX_P_CAST_X, TX_P_CAST_Y, TX_P_CAST_Z};

static void copy_run(const tx_actor *actor, const tx_property_key *properties, size_t count,
                     const tx_line *line, size_t index)
{
    double number;
    for (size_t i = 0; i < count; i++)
        if (number_field(actor->world, line, index + i, &number))
            tx_actor_set(actor, properties[i], number);
}

/* Whether HP from a line that may lag is the best there is. While HP changes, lines 37 to 39 bring
 * a fresh value at least once a tick. */
static bool takes_lagging_hp(const tx_actor *actor)
{
    enum { HP_TICK_MS = 3500 };
    return actor->fresh_hp_ms < actor->world->now_ms - HP_TICK_MS;
}

/* Copies the ten fields that several types share: HP, its maximum, MP, its maximum, two unused
 * fields, and the position. */
static void copy_vitals(tx_actor *actor, const tx_line *line, size_t index, bool has_heading)
{
    if (takes_lagging_hp(actor))
        copy_run(actor, health, 4, line, index);
    copy_position(actor, has_heading ? 4 : 3, line, index + 6);
}

static void copy_fresh_vitals(tx_actor *actor, const tx_line *line, size_t index)
{
    copy_run(actor, health, 4, line, index);
    copy_position(actor, 4, line, index + 6);
    if (tx_field(line, index).length > 0)
        actor->fresh_hp_ms = actor->world->now_ms;
}

static tx_actor *actor_at(tx_world *world, const tx_line *line, size_t index)
{
    return tx_mention(world, tx_hex_field(world, line, index));
}

/* The actor whose ID is in that field. It takes its name from the field after. */
static tx_actor *named_actor_at(tx_world *world, const tx_line *line, size_t index)
{
    tx_actor *actor = actor_at(world, line, index);
    if (actor)
        tx_actor_set_text(actor, TX_P_NAME, tx_field(line, index + 1));
    return actor;
}

/* ---- The zone, the player and the party ---- */

static void change_zone(tx_world *world, const tx_line *line)
{
    uint32_t id;
    tx_end_pull(world, TX_PULL_LEFT);
    world->has_won = world->has_seals = false;
    world->changes |= TX_ZONE_ENTERED;
    tx_enter_zone(world, tx_field(line, 3), hex_field(world, line, 2, &id) ? id : world->zone_id);
}

static void change_player(tx_world *world, const tx_line *line)
{
    const tx_actor *actor = named_actor_at(world, line, 2);
    if (actor)
        tx_set_writer(world, actor->id);
}

/* In an alliance, the other parties follow the counted one. */
static void change_party(tx_world *world, const tx_line *line)
{
    uint32_t ids[TX_ALLIANCE_SIZE] = {0};
    size_t count = 0, in_party = 0;
    double size = TX_PARTY_SIZE;
    if (!number_field(world, line, 2, &size) || size > TX_PARTY_SIZE)
        size = TX_PARTY_SIZE;
    for (size_t place = 0; place < TX_ALLIANCE_SIZE; place++) {
        if (!hex_field(world, line, 3 + place, &ids[count]) || ids[count] == 0)
            continue;
        count++;
        in_party += (double)place < size;
    }
    tx_set_members(world, ids, count, in_party);
}

/* A value in a line such as "Client Mode: FFXIV_64, Game Version: 2025.01.01.0000.0000". */
static tx_str setting(const tx_line *line, tx_str label)
{
    tx_str text = tx_str_from(line->network, line->starts[2]);
    size_t at = tx_str_find(text, label);
    text = tx_str_from(text, at == TX_NOWHERE ? text.length : at + label.length);
    return (tx_str){text.data, strcspn(text.data, ",|")};
}

static void note_language(tx_world *world, const tx_line *line)
{
    tx_set_language(world, setting(line, TX_STR("Language ID: ")));
}

static void note_process(tx_world *world, const tx_line *line)
{
    tx_str version = setting(line, TX_STR("Game Version: "));
    tx_str process = setting(line, TX_STR("Process ID: "));
    if (version.length > 0)
        tx_set_special(world, "_ffxivversion", version);
    if (process.length > 0)
        tx_set_special(world, "_ffxivprocid", process);
}

/* ---- Entities ---- */

/* No line says who is hostile. Pets have a player for an owner, and allied NPCs have a job. */
static void guess_hostility(const tx_actor *actor)
{
    tx_actor_set(actor, TX_P_IS_ENEMY,
                 tx_actor_number(actor, TX_P_TYPE) == TX_BATTLE_NPC &&
                     tx_actor_number(actor, TX_P_JOB_ID) <= 0 &&
                     !tx_is_player((uint32_t)tx_actor_number(actor, TX_P_OWNER_ID)));
}

static void add_combatant(tx_world *world, const tx_line *line)
{
    tx_actor *actor = named_actor_at(world, line, 2);
    if (!actor)
        return;
    tx_announce(actor);
    copy_field(actor, TX_P_JOB_ID, AS_HEX, line, 4);
    copy_field(actor, TX_P_LEVEL, AS_HEX, line, 5);
    copy_field(actor, TX_P_OWNER_ID, AS_HEX, line, 6);
    copy_field(actor, TX_P_WORLD_ID, AS_HEX, line, 7);
    copy_field(actor, TX_P_WORLD_NAME, AS_TEXT, line, 8);
    copy_field(actor, TX_P_BNPC_NAME_ID, AS_DECIMAL, line, 9);
    copy_field(actor, TX_P_BNPC_ID, AS_DECIMAL, line, 10);
    copy_vitals(actor, line, 11, true);
    guess_hostility(actor);
}

static void remove_combatant(tx_world *world, const tx_line *line)
{
    tx_entity_remove(world->state, tx_hex_field(world, line, 2));
}

static void start_cast(tx_world *world, const tx_line *line)
{
    tx_actor *actor = named_actor_at(world, line, 2);
    if (!actor)
        return;
    tx_end_cast(actor);
    actor->is_casting = true;
    actor->cast_start_ms = world->now_ms;
    tx_actor_set(actor, TX_P_IS_CASTING, true);
    copy_field(actor, TX_P_MAX_CAST_TIME, AS_DECIMAL, line, 8);
    copy_field(actor, TX_P_CAST_ID, AS_HEX, line, 4);
    copy_field(actor, TX_P_CAST_TARGET_ID, AS_HEX, line, 6);
    copy_position(actor, 4, line, 9);
    named_actor_at(world, line, 6);
}

static void aim_cast(tx_world *world, const tx_line *line)
{
    const tx_actor *actor = actor_at(world, line, 2);
    if (actor)
        copy_run(actor, cast_position, 3, line, 4);
}

/* A cast ends when its ability lands or is cancelled; an auto-attack meanwhile does not end it. */
static void end_cast_of(tx_actor *actor, const tx_line *line)
{
    uint32_t ability;
    if (actor && actor->is_casting && hex_field(actor->world, line, 4, &ability) &&
        ability == tx_actor_number(actor, TX_P_CAST_ID))
        tx_end_cast(actor);
}

static void cancel_cast(tx_world *world, const tx_line *line)
{
    end_cast_of(named_actor_at(world, line, 2), line);
}

static void use_ability(tx_world *world, const tx_line *line)
{
    /* Before 2020 or so, positions had no heading. Such lines are known by their length. */
    bool has_headings = !line->has_hash || line->count != 43;
    tx_actor *target = named_actor_at(world, line, 6);
    if (target)
        copy_vitals(target, line, 24, has_headings);
    tx_actor *source = named_actor_at(world, line, 2);
    if (!source)
        return;
    copy_vitals(source, line, has_headings ? 34 : 33, has_headings);
    end_cast_of(source, line);

    uint32_t owner; /* of a pet whose arrival the log has missed */
    if (source->is_stray && tx_read_hex32(tx_field(line, 47), &owner) && tx_is_player(owner)) {
        tx_actor_set(source, TX_P_OWNER_ID, owner);
        guess_hostility(source);
    }
    if (target) {
        tx_note_attack(source, target);
        tx_note_attack(target, source);
    }
}

static void die(tx_world *world, const tx_line *line)
{
    tx_actor *actor = named_actor_at(world, line, 2);
    if (!actor)
        return;
    tx_actor_set(actor, TX_P_CURRENT_HP, 0);
    actor->fresh_hp_ms = world->now_ms;
    tx_end_cast(actor);
}

static void update_hp(tx_world *world, const tx_line *line)
{
    tx_actor *actor = named_actor_at(world, line, 2);
    if (actor)
        copy_fresh_vitals(actor, line, line->type == 37 ? 5 : 4);
}

static void move(tx_world *world, const tx_line *line)
{
    tx_actor *actor = actor_at(world, line, 2);
    if (!actor)
        return;
    copy_axis(actor, AXIS_HEADING, line, 3);
    copy_position(actor, 3, line, 6);
}

static void toggle_name(tx_world *world, const tx_line *line)
{
    const tx_actor *actor = named_actor_at(world, line, 2);
    if (actor)
        copy_field(actor, TX_P_IS_TARGETABLE, AS_FLAG, line, 6);
}

/* ---- Statuses ---- */

static float status_seconds(double seconds)
{
    return fabs(seconds) < 1e9 ? (float)fabs(seconds) : 0;
}

static void gain_status(tx_world *world, const tx_line *line)
{
    tx_actor *target = named_actor_at(world, line, 7);
    tx_timed_status status = {.id = (uint16_t)tx_hex_field(world, line, 2)};
    double seconds;
    status.seconds = number_field(world, line, 4, &seconds) ? status_seconds(seconds) : 0;
    status.source = tx_hex_field(world, line, 5);
    status.stack = (uint16_t)tx_hex_field(world, line, 9);
    if (target && status.id)
        tx_add_status(target, status);
}

static void lose_status(tx_world *world, const tx_line *line)
{
    uint16_t id = (uint16_t)tx_hex_field(world, line, 2);
    uint32_t bearer = tx_hex_field(world, line, 7);
    tx_remove_status(world, bearer, id, tx_hex_field(world, line, 5));
}

/* Line 38 goes on in triples: a status, its seconds and its source. */
enum { FIRST_STATUS = 18 };

/* The anonymiser empties the triples, or in older versions all but the first two of their fields.
 * Such a list is unknown, not empty. */
static bool has_blanked_status(const tx_line *line)
{
    for (size_t index = FIRST_STATUS; index + 2 < line->count; index += 3)
        if (tx_field_is(line, index, "") || tx_field_is(line, index + 2, ""))
            return true;
    return false;
}

static void list_statuses(tx_world *world, const tx_line *line)
{
    tx_actor *actor = named_actor_at(world, line, 2);
    if (!actor)
        return;
    uint32_t job_and_level = tx_hex_field(world, line, 4);
    if (job_and_level) {
        tx_actor_set(actor, TX_P_JOB_ID, job_and_level & 0xFF);
        tx_actor_set(actor, TX_P_LEVEL, job_and_level >> 8 & 0xFF);
    }
    copy_fresh_vitals(actor, line, 5);

    if (line->count >= FIRST_STATUS && !line->is_cut_off && !has_blanked_status(line))
        actor->status_count = 0;
    for (size_t index = FIRST_STATUS; index + 2 < line->count; index += 3) {
        uint32_t word = tx_hex_field(world, line, index);
        uint32_t bits = tx_hex_field(world, line, index + 1);
        float seconds;
        memcpy(&seconds, &bits, sizeof seconds);
        tx_timed_status status = {.id = (uint16_t)word,
                                  .stack = (uint16_t)(word >> 16),
                                  .seconds = status_seconds(seconds),
                                  .source = tx_hex_field(world, line, index + 2)};
        if (status.id && !tx_field_is(line, index + 2, ""))
            tx_add_status(actor, status);
    }
}

/* ---- Waymarks and markers ---- */

/* The number of the waymark or marker that a line is about, or `count` if that is not below
 * `count`. */
static size_t mark_of(tx_world *world, const tx_line *line, size_t count)
{
    double mark;
    bool known = number_field(world, line, 3, &mark) && mark >= 0 && mark < (double)count;
    return known ? (size_t)mark : count;
}

static void place_waymark(tx_world *world, const tx_line *line)
{
    size_t mark = mark_of(world, line, TX_WAYMARKS);
    if (mark == TX_WAYMARKS)
        return;
    tx_waymark waymark = {.active = !tx_field_is(line, 2, "Delete")};
    double coordinate;
    for (size_t axis = 0; axis < 3 && waymark.active; axis++)
        if (number_field(world, line, 6 + axis, &coordinate))
            waymark.position[axis] = coordinate;
    tx_set_waymark(world, mark, waymark);
}

static void place_marker(tx_world *world, const tx_line *line)
{
    size_t mark = mark_of(world, line, TX_MARKERS);
    if (mark == TX_MARKERS)
        return;
    bool has_names = line->count != 6 || line->is_cut_off; /* old logs have only the two IDs */
    const tx_actor *bearer =
        tx_field_is(line, 2, "Delete") ? NULL : named_actor_at(world, line, has_names ? 6 : 5);
    tx_set_marker(world, (int)mark, bearer ? bearer->entity : NULL);
}

/* ---- Line 261, in which OverlayPlugin reports what changed in the game's memory ---- */

/* clang-format off */
#define KEY(name, property, format) {name, sizeof(name) - 1, TX_P_##property, AS_##format}
/* clang-format on */

/* The position comes first, in the order of its axes, and then the commonest. Casts are left to
 * lines 20 and 263, which are timed better. */
static const struct memory_key {
    const char *name;
    size_t length;
    tx_property_key property;
    field_format format;
} memory_keys[] = {
    KEY("PosX", POS_X, DECIMAL),
    KEY("PosY", POS_Y, DECIMAL),
    KEY("PosZ", POS_Z, DECIMAL),
    KEY("Heading", HEADING, DECIMAL),
    KEY("CurrentMP", CURRENT_MP, DECIMAL),
    KEY("CurrentHP", CURRENT_HP, DECIMAL),
    KEY("TargetID", TARGET_ID, HEX),
    KEY("PCTargetID", TARGET_ID, HEX),
    KEY("NPCTargetID", TARGET_ID, HEX),
    KEY("Name", NAME, TEXT),
    KEY("Type", TYPE, DECIMAL),
    KEY("Job", JOB_ID, DECIMAL),
    KEY("Level", LEVEL, DECIMAL),
    KEY("OwnerID", OWNER_ID, HEX),
    KEY("BNpcID", BNPC_ID, HEX),
    KEY("BNpcNameID", BNPC_NAME_ID, HEX),
    KEY("MaxHP", MAX_HP, DECIMAL),
    KEY("MaxMP", MAX_MP, DECIMAL),
    KEY("CurrentCP", CURRENT_CP, DECIMAL),
    KEY("MaxCP", MAX_CP, DECIMAL),
    KEY("CurrentGP", CURRENT_GP, DECIMAL),
    KEY("MaxGP", MAX_GP, DECIMAL),
    KEY("Radius", RADIUS, DECIMAL),
    KEY("WorldID", WORLD_ID, DECIMAL),
    KEY("CurrentWorldID", CURRENT_WORLD_ID, DECIMAL),
    KEY("WorldName", WORLD_NAME, TEXT),
    KEY("EffectiveDistance", DISTANCE, DECIMAL),
    KEY("IsTargetable", IS_TARGETABLE, FLAG),
    KEY("Status", OBJECT_STATUS, DECIMAL),
    KEY("ModelStatus", MODEL_STATUS, DECIMAL),
    KEY("MonsterType", MONSTER_TYPE, DECIMAL),
    KEY("TransformationId", TRANSFORMATION_ID, DECIMAL),
    KEY("WeaponId", WEAPON_ID, DECIMAL),
    KEY("CastGroundTargetX", CAST_X, DECIMAL),
    KEY("CastGroundTargetY", CAST_Y, DECIMAL),
    KEY("CastGroundTargetZ", CAST_Z, DECIMAL),
};

static const struct memory_key *find_memory_key(tx_str name)
{
    for (const struct memory_key *key = memory_keys; key < memory_keys + TX_COUNT(memory_keys);
         key++)
        if (tx_str_equal(name, (tx_str){key->name, key->length}))
            return key;
    return NULL;
}

/* Memory has a target field for players and one for NPCs; the other kind's holds rubbish. */
static bool applies(const tx_actor *actor, const struct memory_key *key)
{
    if (key->property == TX_P_TARGET_ID)
        return strcmp(key->name, tx_is_player(actor->id) ? "NPCTargetID" : "PCTargetID") != 0;
    return key->property != TX_P_CURRENT_HP || takes_lagging_hp(actor);
}

static void copy_memory(tx_actor *actor, const tx_line *line, bool only_position)
{
    /* An Add leaves out what is at its default. One that is cut off may just have lost it. */
    if (tx_field_is(line, 2, "Add") && !line->is_cut_off)
        for (size_t axis = 0; axis < AXES; axis++)
            set_axis(actor, axis, line, 0);
    for (size_t index = 4; index + 1 < line->count; index += 2) {
        const struct memory_key *key = find_memory_key(tx_field(line, index));
        if (key && key < memory_keys + AXES)
            copy_axis(actor, (size_t)(key - memory_keys), line, index + 1);
        else if (key && !only_position && applies(actor, key))
            copy_field(actor, key->property, key->format, line, index + 1);
    }
}

/* Ahead of its turn, the line gives only a position, unless it adds an entity that is not there. */
static void change_memory(tx_world *world, const tx_line *line)
{
    uint32_t id = tx_hex_field(world, line, 3);
    bool adds = tx_field_is(line, 2, "Add"), removes = tx_field_is(line, 2, "Remove");
    world->simple.is_all &= !adds && !removes;
    if (removes) {
        if (!world->is_looking_ahead)
            tx_entity_remove(world->state, id);
        return;
    }
    bool only_position = world->is_looking_ahead && (!adds || tx_find_actor(world, id));
    tx_actor *actor = tx_mention(world, id);
    if (!actor)
        return;
    copy_memory(actor, line, only_position);
    if (adds && !only_position) {
        tx_announce(actor);
        guess_hostility(actor);
    }
}

/* ---- Any line ---- */

static const struct {
    void (*apply)(tx_world *world, const tx_line *line);
    size_t least_fields; /* without which it says nothing */
    bool is_simple;      /* as a rule it changes only the actors that it mentions */
} line_types[] = {
    [0] = {tx_follow_chat, 2, true},
    [1] = {change_zone, 4, false},
    [2] = {change_player, 3, false},
    [3] = {add_combatant, 4, false},
    [4] = {remove_combatant, 3, false},
    [11] = {change_party, 3, false},
    [20] = {start_cast, 6, true},
    [21] = {use_ability, 8, true},
    [22] = {use_ability, 8, true},
    [23] = {cancel_cast, 5, true},
    [25] = {die, 3, false},
    [26] = {gain_status, 8, true},
    [28] = {place_waymark, 4, false},
    [29] = {place_marker, 4, false},
    [30] = {lose_status, 8, true},
    [33] = {tx_follow_director, 2, false},
    [34] = {toggle_name, 7, false},
    [37] = {update_hp, 6, true},
    [38] = {list_statuses, 5, true},
    [39] = {update_hp, 5, true},
    [41] = {tx_follow_seals, 2, false},
    [249] = {note_language, 3, false},
    [250] = {note_process, 3, false},
    [260] = {tx_follow_combat, 4, false},
    [261] = {change_memory, 4, true},
    [263] = {aim_cast, 4, true},
    [270] = {move, 4, true},
    [271] = {move, 4, true},
};

static void apply_type(tx_world *world, const tx_line *line)
{
    size_t least = line_types[line->type].least_fields;
    world->simple.is_all &= line_types[line->type].is_simple;
    if (line->count >= least)
        line_types[line->type].apply(world, line);
    else if (!line->is_cut_off)
        tx_set_error(&world->problem, TX_ERROR_VALUE,
                     "a line of type %02u needs at least %zu fields, and this has %zu", line->type,
                     least, line->count);
}

static void give_warning(tx_world *world, const tx_line *line)
{
    if (world->problem.code != TX_ERROR_VALUE)
        return;
    world->problem.code = TX_OK;
    if (world->warn && !world->is_looking_ahead)
        world->warn(world->user, line->number, world->problem.message);
}

static void apply_late_positions(tx_world *world, const tx_line *line)
{
    size_t cursor = 0;
    world->is_looking_ahead = true;
    for (const tx_line *late;
         world->problem.code == TX_OK && (late = tx_next_late_position(line, &cursor));) {
        apply_type(world, late);
        give_warning(world, late);
    }
    world->is_looking_ahead = false;
}

/* Returns by how much the time jumped if the line starts a second log, and otherwise 0. */
static int64_t move_clock(tx_world *world, const tx_line *line)
{
    int64_t jump = tx_line_ms(line) - world->now_ms;
    bool is_joined = world->line_count++ > 0 && jump < -TX_LONGEST_STEP_BACK_MS;
    if (is_joined) {
        tx_shift_timers(world, jump);
        world->changes |= TX_LOG_JOINED;
        tx_set_error(&world->problem, TX_ERROR_VALUE,
                     "the time goes back by over a minute, as if two logs were joined; timers run "
                     "on from here");
        give_warning(world, line);
    }
    tx_world_set_time(world, tx_line_time(line));
    return is_joined ? jump : 0;
}

tx_status tx_world_follow(tx_world *world, const tx_world *lead, const tx_line *line,
                          tx_error *error)
{
    world->changes = 0;
    world->simple.is_all = true;
    world->simple.count = 0;
    if (tx_check_changeable(world->state, error) != TX_OK)
        return TX_ERROR_BUSY;
    int64_t jump = move_clock(world, line);
    tx_forget_strays(world);
    if (tx_is_pulling(world) && world->pull.end < (double)world->now_ms)
        world->pull.end = (double)world->now_ms;
    if (lead && tx_copy_simple_change(world, lead))
        return tx_take_problem(world, error);
    if (line->type < TX_COUNT(line_types) && line_types[line->type].apply)
        apply_type(world, line);
    give_warning(world, line);
    if (jump != 0 && tx_is_pulling(world) && !(world->changes & TX_PULL_STARTED)) {
        world->pull.start += (double)jump;
        world->pull.end = (double)world->now_ms;
    }
    apply_late_positions(world, line);
    return tx_take_problem(world, error);
}

tx_status tx_world_apply(tx_world *world, const tx_line *line, tx_error *error)
{
    return tx_world_follow(world, NULL, line, error);
}
