/* The members of entities: properties, the properties of their jobs, and methods. */
#include <math.h>

#include "builtins/call.h"
#include "builtins/format/number_format.h"
#include "state/entity.h"
#include "state/jobs.h"
#include "trigex/heading.h"

static const tx_entity *entity_of(const tx_call *call)
{
    return call->entity ? call->entity : &tx_missing_entity;
}

static double stored(const tx_call *call, int property)
{
    return entity_of(call)->numbers[property];
}

/* The rest of a property's row, after its topic. */
#define PROPERTY(function, which) .run = (function), .variant = (which), .ignores_args = true

enum { PLAYER_TYPE = 1, RETAINER_TYPE = 10 };

/* ---- Stored ---- */

/* For one of the library's own words, which is never a number and needs no mending. */
static bool give_own_word(tx_call *call, const char *word)
{
    tx_str text = tx_str_of(word);
    call->result = (tx_value){word, (uint32_t)text.length, tx_traits_of(text), 0};
    return true;
}

static double stored_variant(const tx_call *call)
{
    return stored(call, call->method->variant);
}

static double to_four_decimals(double coordinate)
{
    tx_round_coordinate(&coordinate);
    return coordinate;
}

static bool give_TEXT(tx_call *call)
{
    const tx_entity *entity = entity_of(call);
    if (call->method->variant == TX_P_NAME)
        return tx_give(call, &entity->name);
    double type = entity->numbers[TX_P_TYPE];
    bool has_world = type == PLAYER_TYPE || type == RETAINER_TYPE;
    return tx_give(call, has_world ? &entity->world_name : &tx_missing_entity.world_name);
}

static bool give_SOURCE(tx_call *call)
{
    return give_own_word(call, tx_entity_text(entity_of(call), call->method->variant));
}

static bool give_ID(tx_call *call)
{
    bool is_stale =
        call->method->variant == TX_P_CAST_TARGET_ID && stored(call, TX_P_IS_CASTING) == 0;
    return tx_give_hex(call, is_stale ? 0 : (uint32_t)(int64_t)stored_variant(call), 1);
}

static bool give_REAL(tx_call *call)
{
    return tx_give_real(call, stored_variant(call), TX_FLOAT_DIGITS);
}

static bool give_COORDINATE(tx_call *call)
{
    double rounded = stored_variant(call);
    if (!tx_round_coordinate(&rounded))
        return tx_give_real(call, (float)rounded, TX_FLOAT_DIGITS);
    call->result = tx_value_of_number(rounded);
    return true;
}

static bool give_INTEGER(tx_call *call)
{
    return tx_give_number(call, stored_variant(call));
}

static int64_t address_of(const tx_call *call)
{
    const tx_entity *entity = entity_of(call);
    uint32_t id = tx_entity_id(entity);
    return call->makes_up_addresses && entity->address == 0 && id != 0 ? (INT64_C(1) << 40) + id
                                                                       : entity->address;
}

static bool give_ADDRESS(tx_call *call)
{
    return tx_give_integer(call, address_of(call));
}

#define give_FLAG give_INTEGER

#define AS_ROW(key, name, aliases, form, result, help) \
    {{name aliases, "", help, "${_me." name "}", result}, PROPERTY(give_##form, TX_P_##key)},

static const tx_method stored_rows[] = {TX_PROPERTIES(AS_ROW)};

const tx_method_table tx_stored_properties = {stored_rows, TX_COUNT(stored_rows)};

/* ---- Derived ---- */

/* Joins them by ", ". */
static bool give_floats(tx_call *call, const float *numbers, size_t count)
{
    tx_builder out = tx_start_text(call);
    for (size_t i = 0; i < count; i++) {
        tx_add(&out, i > 0 ? TX_STR(", ") : TX_STR(""));
        tx_add_real(&out, numbers[i], TX_FLOAT_DIGITS);
    }
    return tx_give_built(call, &out);
}

/* The variant is the x, which y and z follow in the list of properties. */
static bool give_coordinates(tx_call *call, size_t count)
{
    float coordinates[3];
    for (size_t axis = 0; axis < count; axis++)
        coordinates[axis] =
            (float)to_four_decimals(stored(call, call->method->variant + (int)axis));
    return give_floats(call, coordinates, count);
}

static bool point_in_plane(tx_call *call)
{
    return give_coordinates(call, 2);
}

static bool point_in_space(tx_call *call)
{
    return give_coordinates(call, 3);
}

static bool exists(tx_call *call)
{
    return tx_give_number(call, call->entity != NULL);
}

static bool hex_address(tx_call *call)
{
    return tx_give_hex(call, (uint64_t)address_of(call), 1);
}

/* A number that has no word is printed as it is. */
static bool give_word(tx_call *call, const char *const *words, size_t count, double first)
{
    double number = stored_variant(call), position = number - first;
    return position >= 0 && position < (double)count ? give_own_word(call, words[(size_t)position])
                                                     : tx_give_number(call, number);
}

static bool type_name(tx_call *call)
{
    static const char *const types[] = {"None",
                                        "Pc",
                                        "BattleNpc",
                                        "EventNpc",
                                        "Treasure",
                                        "Aetheryte",
                                        "GatheringPoint",
                                        "EventObj",
                                        "Mount",
                                        "Companion",
                                        "Retainer",
                                        "AreaObject",
                                        "HousingEventObject",
                                        "Cutscene",
                                        "MjiObject",
                                        "Ornament",
                                        "CardStand"};
    return give_word(call, types, TX_COUNT(types), 0);
}

const char *const tx_marker_names[] = {"None",    "Attack1", "Attack2", "Attack3", "Attack4",
                                       "Attack5", "Bind1",   "Bind2",   "Bind3",   "Stop1",
                                       "Stop2",   "Square",  "Circle",  "Cross",   "Triangle",
                                       "Attack6", "Attack7", "Attack8"};

static bool marker_name(tx_call *call)
{
    return give_word(call, tx_marker_names, TX_COUNT(tx_marker_names), -1);
}

int tx_find_marker(tx_str name)
{
    int32_t id;
    if (tx_read_strict_int(name, &id))
        return id >= 0 && (size_t)id + 1 < TX_COUNT(tx_marker_names) ? id : -1;
    for (size_t i = 1; i < TX_COUNT(tx_marker_names); i++)
        if (tx_str_equal_nocase(name, tx_str_of(tx_marker_names[i])))
            return (int)i - 1;
    return -1;
}

static bool is_self(tx_call *call)
{
    uint32_t id = tx_entity_id(entity_of(call));
    return tx_give_number(call, id != 0 && id == tx_player(tx_state_with_player(call->state)));
}

static bool is_player(tx_call *call)
{
    return tx_give_number(call, stored_variant(call) == PLAYER_TYPE);
}

static bool is_zero(tx_call *call)
{
    return tx_give_number(call, stored_variant(call) == 0);
}

static bool shares_target(tx_call *call)
{
    const tx_entity *player;
    return tx_find_entity_by_id(call, tx_player(tx_state_with_player(call->state)), &player) &&
           tx_give_number(call, stored_variant(call) == tx_entity_number(player, TX_P_TARGET_ID));
}

enum { IN_DECIMAL, IN_HEX };

static bool status_ids(tx_call *call)
{
    const tx_entity *entity = entity_of(call);
    tx_builder out = tx_start_text(call);
    for (size_t i = 0; i < entity->effect_count; i++) {
        char digits[TX_NUMBER_SIZE];
        uint16_t id = entity->effects[i].id;
        size_t length = call->method->variant == IN_HEX ? tx_format_hex(id, 1, digits)
                                                        : tx_format_integer(id, digits);
        tx_add(&out, i > 0 ? TX_STR(", ") : TX_STR(""));
        tx_add(&out, (tx_str){digits, length});
    }
    return tx_give_built(call, &out);
}

static bool status_count(tx_call *call)
{
    return tx_give_number(call, (double)entity_of(call)->effect_count);
}

static bool zero(tx_call *call)
{
    return tx_give_number(call, 0);
}

static const tx_method derived_rows[] = {
    {{"Exist", "", "Whether the look-up found an entity.", "${_entity[Nobody].Exist}", "0"},
     PROPERTY(exists, 0)},
    {{"XY PosXY", "", "X and Y, ready to be two arguments.", "${_me.XY}", "103.5, 91.25"},
     PROPERTY(point_in_plane, TX_P_POS_X)},
    {{"XYZ Pos", "", "X, Y and Z.", "${_me.XYZ}", "103.5, 91.25, 0"},
     PROPERTY(point_in_space, TX_P_POS_X)},
    {{"CastPos", "", "CastX, CastY and CastZ.", "${_me.CastPos}", "100, 100, 0"},
     PROPERTY(point_in_space, TX_P_CAST_X)},
    {{"HexAddress", "", "Address in hex.", "${_me.HexAddress}", "1000"}, PROPERTY(hex_address, 0)},
    {{"CastHexID", "", "CastID in hex, as log lines have it.", "${_me.CastHexID}", "1CD8"},
     PROPERTY(give_ID, TX_P_CAST_ID)},
    {{"TypeName", "", "Type as a word, such as Pc, BattleNpc or EventObj.", "${_tgt.TypeName}",
      "BattleNpc"},
     PROPERTY(type_name, TX_P_TYPE)},
    {{"Marker", "", "MarkerID as a word, such as Attack1, Bind2, Square or None.", "${_me.Marker}",
      "Attack1"},
     PROPERTY(marker_name, TX_P_MARKER_ID)},
    {{"IsSelf", "", "Whether it is the player.", "${_tgt.IsSelf}", "0"}, PROPERTY(is_self, 0)},
    {{"IsPlayer", "", "Whether it is any player: Type is 1.", "${_me.IsPlayer}", "1"},
     PROPERTY(is_player, TX_P_TYPE)},
    {{"IsTargetingSelf", "", "Whether it has the same target as the player, despite the name.",
      "${_tgt.IsTargetingSelf}", "0"},
     PROPERTY(shares_target, TX_P_TARGET_ID)},
    {{"IsVisible", "", "Whether ModelStatus is 0, as it is for the missing entity too.",
      "${_tgt.IsVisible}", "1"},
     PROPERTY(is_zero, TX_P_MODEL_STATUS)},
    {{"StatusIDs", "", "The IDs of its statuses, in decimal.", "${_me.StatusIDs}", "50, 79"},
     PROPERTY(status_ids, IN_DECIMAL)},
    {{"StatusHexIDs", "", "The IDs of its statuses, in hex.", "${_me.StatusHexIDs}", "32, 4F"},
     PROPERTY(status_ids, IN_HEX)},
    {{"StatusCount", "", "How many statuses it has.", "${_me.StatusCount}", "2"},
     PROPERTY(status_count, 0)},
    {{"Order", "", "Obsolete, and always 0.", "${_me.Order}", "0"}, PROPERTY(zero, 0)},
};

const tx_method_table tx_derived_properties = {derived_rows, TX_COUNT(derived_rows)};

/* ---- Jobs ---- */

enum { ROLE, SUBROLE };

static const tx_job *job_of(const tx_call *call)
{
    return tx_job_of(stored(call, TX_P_JOB_ID));
}

static bool job_name(tx_call *call)
{
    return give_own_word(call, job_of(call)->names[call->method->variant]);
}

static bool role_name(tx_call *call)
{
    const tx_role *role = job_of(call)->role;
    return give_own_word(call, call->method->variant == ROLE ? role->name : role->subrole);
}

static bool role_id(tx_call *call)
{
    return tx_give_number(call, job_of(call)->role->id);
}

static bool has_role(tx_call *call)
{
    return tx_give_number(call, (job_of(call)->role->flags & call->method->variant) != 0);
}

#define NAME(key, help, result) \
    { \
        {"Job" #key, "", help, "${_me.Job" #key "}", result}, PROPERTY(job_name, TX_JOB_##key) \
    }
#define TEST(name, flags, help, result) \
    { \
        {name, "", help, "${_me." name "}", result}, PROPERTY(has_role, flags) \
    }

static const tx_method job_rows[] = {
    {{"Job JobEN3", "", "The job's three letters, or None.", "${_me.Job}", "PLD"},
     PROPERTY(job_name, TX_JOB_EN3)},
    NAME(EN, "The job in English.", "Paladin"),
    NAME(DE, "The job in German.", "Paladin"),
    NAME(FR, "The job in French.", "Paladin"),
    NAME(JP, "The job in Japanese.", "ナイト"),
    NAME(KR, "The job in Korean.", "나이트"),
    NAME(CN, "The job in simplified Chinese.", "骑士"),
    NAME(TCN, "The job in traditional Chinese.", "騎士"),
    NAME(CN1, "The job as one simplified Chinese character.", "骑"),
    NAME(CN2, "The job as two simplified Chinese characters.", "骑士"),
    NAME(JP1, "The job as one Japanese character.", "ナ"),
    NAME(TCN1, "The job as one traditional Chinese character.", "騎"),
    NAME(TCN2, "The job as two traditional Chinese characters.", "騎士"),
    {{"Role", "", "Tank, Healer, DPS, Crafter, Gatherer or None.", "${_me.Role}", "Tank"},
     PROPERTY(role_name, ROLE)},
    {{"SubRole", "", "The role in detail, such as PureHealer, StrengthMelee or MagicalRanged.",
      "${_job[SCH].SubRole}", "BarrierHealer"},
     PROPERTY(role_name, SUBROLE)},
    {{"RoleID", "", "The subrole's number. Tanks sort before healers, and healers before DPS.",
      "${_me.RoleID}", "8"},
     PROPERTY(role_id, 0)},
    TEST("IsT", TX_TANK, "Whether it is a tank.", "1"),
    TEST("IsH", TX_HEALER, "Whether it is a healer.", "0"),
    TEST("IsD", TX_DPS, "Whether it is a DPS.", "0"),
    TEST("IsC", TX_CRAFTER, "Whether it is a crafter.", "0"),
    TEST("IsG", TX_GATHERER, "Whether it is a gatherer.", "0"),
    TEST("IsM", TX_MELEE, "Whether it is a melee DPS.", "0"),
    TEST("IsR", TX_RANGED, "Whether it is a ranged DPS, physical or magical.", "0"),
    TEST("IsTH", TX_TANK | TX_HEALER, "Whether it is a tank or a healer.", "1"),
    TEST("IsTM", TX_TANK | TX_MELEE, "Whether it is a tank or a melee DPS.", "1"),
    TEST("IsHR", TX_HEALER | TX_RANGED, "Whether it is a healer or a ranged DPS.", "0"),
    TEST("IsCG", TX_CRAFTER | TX_GATHERER, "Whether it is a crafter or a gatherer.", "0"),
};

const tx_method_table tx_job_properties = {job_rows, TX_COUNT(job_rows)};

bool tx_is_job_member(const tx_method *member)
{
    for (size_t i = 0; i < TX_COUNT(job_rows); i++)
        if (member == &job_rows[i])
            return true;
    return member == &tx_stored_properties.rows[TX_P_JOB_ID];
}

bool tx_read_job(tx_call *call, tx_str key)
{
    if (!tx_charge_scan(call, TX_SCAN_PER_JOB))
        return false;
    int id = tx_find_job(call->services, tx_trim(key));
    if (id < 0) {
        tx_set_error(call->error, TX_ERROR_NAME, "unknown job '%.*s'", TX_QUOTE(tx_trim(key)));
        return tx_hint(call->error,
                       "a job is named by its ID, name or abbreviation: 19, Paladin, PLD");
    }
    tx_entity holder = tx_missing_entity;
    holder.numbers[TX_P_JOB_ID] = id;
    const tx_entity *entity = call->entity;
    call->entity = &holder;
    bool succeeded = call->method->run(call);
    call->entity = entity;
    return succeeded;
}

enum { ANY, ALL };
enum { TIMER, STACK };
enum { FROM, TO, LOCALLY_TO };

static double number_or(const tx_call *call, size_t index, double absent)
{
    return index < call->count ? call->args[index].number : absent;
}

/* ---- Statuses ---- */

static const tx_effect *find_status(tx_call *call, double id)
{
    const tx_entity *entity = entity_of(call);
    uint16_t wanted = fabs(id) < 0x1p63 ? (uint16_t)(int64_t)id : 0;
    tx_note_scan(call, entity->effect_count);
    for (size_t i = 0; i < entity->effect_count; i++)
        if (entity->effects[i].id == wanted)
            return &entity->effects[i];
    return NULL;
}

static bool has_status(tx_call *call)
{
    bool needs_all = call->method->variant == ALL;
    for (size_t i = 0; i < call->count; i++) {
        if (!tx_charge_scan(call, 1))
            return false;
        if ((find_status(call, call->args[i].number) != NULL) != needs_all)
            return tx_give_number(call, !needs_all);
    }
    return tx_give_number(call, needs_all);
}

static bool status_detail(tx_call *call)
{
    const tx_effect *status = find_status(call, call->args[0].number);
    double detail = number_or(call, 1, -1);
    if (status)
        detail = call->method->variant == TIMER ? (double)status->timer : status->stack;
    return tx_give_real(call, detail, TX_DOUBLE_DIGITS);
}

static bool has_tank_stance(tx_call *call)
{
    static const struct {
        const char *job;
        int status;
    } stances[] = {{"PLD", 0x4F}, {"WAR", 0x5B}, {"DRK", 0x2E7}, {"GNB", 0x729}, {"BLU", 0x6B7}};
    const char *job = tx_job_of(stored(call, TX_P_JOB_ID))->names[TX_JOB_EN3];
    for (size_t i = 0; i < TX_COUNT(stances); i++)
        if (strcmp(job, stances[i].job) == 0)
            return tx_give_number(call, find_status(call, stances[i].status) != NULL);
    return tx_give_number(call, 0);
}

/* ---- Gauges ---- */

/* The variant is a current amount. The maxima follow in the list of properties, in the same order.
 */
static bool percent(tx_call *call)
{
    int current = call->method->variant;
    float full = (float)stored(call, current + (TX_P_MAX_HP - TX_P_CURRENT_HP));
    float share = full == 0 ? 0 : 100 * (float)stored(call, current) / full;
    double decimals = trunc(number_or(call, 0, -1));
    if (decimals < 0)
        return tx_give_real(call, share, TX_FLOAT_DIGITS);
    if (decimals > TX_MOST_PRECISION)
        return tx_fail(call->error, TX_ERROR_VALUE, "%.*s prints no more than %d decimals",
                       TX_METHOD_NAME(call), TX_MOST_PRECISION);
    tx_builder out = tx_start_text(call);
    tx_add_fixed(&out, tx_digits_of_real(share, TX_FLOAT_DIGITS), (int)decimals, false);
    return tx_give_built(call, &out);
}

/* ---- Geometry ---- */

static tx_vec2 position(const tx_call *call)
{
    return tx_vec2_make(stored(call, TX_P_POS_X), stored(call, TX_P_POS_Y));
}

static tx_vec2 given_point(const tx_call *call)
{
    return tx_vec2_make(call->args[0].number, call->args[1].number);
}

static bool distance_to(tx_call *call)
{
    tx_vec2 offset = tx_vec2_sub(given_point(call), position(call));
    double z = stored(call, TX_P_POS_Z), rise = number_or(call, 2, z) - z;
    return tx_give_real(call, sqrt(tx_vec2_dot(offset, offset) + rise * rise), TX_DOUBLE_DIGITS);
}

/* For LOCALLY_TO, it is measured from where the entity faces. */
static double bearing(const tx_call *call)
{
    if (call->method->variant == FROM)
        return tx_heading_toward(given_point(call), position(call));
    double heading = tx_heading_toward(position(call), given_point(call));
    return call->method->variant == TO ? heading : heading - stored(call, TX_P_HEADING);
}

static bool angle(tx_call *call)
{
    double heading = bearing(call);
    if (call->method->variant == LOCALLY_TO)
        heading = tx_modulo(heading, 2 * TX_PI) - TX_PI;
    return tx_give_real(call, heading, TX_DOUBLE_DIGITS);
}

static bool direction(tx_call *call)
{
    double heading = call->method->variant == LOCALLY_TO ? bearing(call) + TX_PI : bearing(call);
    int digits = (int)fmax(-1, fmin(number_or(call, 3, 0), TX_DOUBLE_DIGITS + 1));
    double sector;
    if (!tx_heading_round(heading, call->args[2].number, digits, &sector))
        return tx_fail(call->error, TX_ERROR_MATH,
                       "%.*s needs a number of directions other than 0, and at most %d digits",
                       TX_METHOD_NAME(call), TX_DOUBLE_DIGITS);
    return tx_give_real(call, sector, TX_DOUBLE_DIGITS);
}

/* An entity's own frame has it facing north: -y is ahead and +x is to its right. */
static bool local_to_world(tx_call *call)
{
    tx_vec2 facing = tx_heading_vector(stored(call, TX_P_HEADING));
    tx_vec2 origin = position(call), local = given_point(call);
    float world[] = {(float)(origin.x - local.x * facing.y - local.y * facing.x),
                     (float)(origin.y + local.x * facing.x - local.y * facing.y),
                     (float)(stored(call, TX_P_POS_Z) + number_or(call, 2, 0))};
    return give_floats(call, world, call->count > 2 ? 3 : 2);
}

static bool world_to_local(tx_call *call)
{
    tx_vec2 facing = tx_heading_vector(stored(call, TX_P_HEADING));
    tx_vec2 offset = tx_vec2_sub(given_point(call), position(call));
    float local[] = {(float)(-offset.x * facing.y + offset.y * facing.x),
                     (float)(-offset.x * facing.x - offset.y * facing.y),
                     (float)(number_or(call, 2, 0) - stored(call, TX_P_POS_Z))};
    return give_floats(call, local, call->count > 2 ? 3 : 2);
}

#define METHOD(function, which, least, most) \
    TX_RUN(function, least, most), .variant = (which), .formula_args = TX_ALL_ARGS

static const tx_method method_rows[] = {
    {{"HasStatus", "id", "Whether it has the status.", "${_me.HasStatus(0x32)}", "1"},
     METHOD(has_status, ANY, 1, 1)},
    {{"HasAnyStatus", "id, ...", "Whether it has at least one of the statuses.",
      "${_me.HasAnyStatus(49, 50)}", "1"},
     METHOD(has_status, ANY, 1, TX_ANY_COUNT)},
    {{"HasAllStatus", "id, ...", "Whether it has every one of the statuses.",
      "${_me.HasAllStatus(49, 50)}", "0"},
     METHOD(has_status, ALL, 1, TX_ANY_COUNT)},
    {{"StatusTimer", "id, default=-1", "The seconds left on the first such status.",
      "${_me.StatusTimer(50)}", "9.5"},
     METHOD(status_detail, TIMER, 1, 2)},
    {{"StatusStack", "id, default=-1", "The stacks of the first such status.",
      "${_me.StatusStack(49)}", "-1"},
     METHOD(status_detail, STACK, 1, 2)},
    {{"HasTankStance", "", "Whether it has its own job's tank stance.", "${_me.HasTankStance}",
      "1"},
     METHOD(has_tank_stance, 0, 0, 0)},
    {{"PercentHP", "digits=-1",
      "Its HP in percent, with exactly that many decimals unless digits is negative.",
      "${_me.PercentHP}", "62.5"},
     METHOD(percent, TX_P_CURRENT_HP, 0, 1)},
    {{"PercentMP", "digits=-1", "Its MP in percent, as for PercentHP.", "${_me.PercentMP(1)}",
      "80.0"},
     METHOD(percent, TX_P_CURRENT_MP, 0, 1)},
    {{"PercentCP", "digits=-1", "Its crafting points in percent; 0 if it can have none.",
      "${_me.PercentCP}", "0"},
     METHOD(percent, TX_P_CURRENT_CP, 0, 1)},
    {{"PercentGP", "digits=-1", "Its gathering points in percent; 0 if it can have none.",
      "${_me.PercentGP}", "0"},
     METHOD(percent, TX_P_CURRENT_GP, 0, 1)},
    {{"DistanceTo", "x, y, z", "How far the point is: in the plane, or in space if z is given.",
      "${_tgt.DistanceTo(103, 104)}", "5"},
     METHOD(distance_to, 0, 2, 3)},
    {{"AngleFrom", "x, y", "The heading from the point to the entity.",
      "${_tgt.AngleFrom(110, 100)}", "-1.57079633"},
     METHOD(angle, FROM, 2, 2)},
    {{"AngleTo", "x, y", "The heading from the entity to the point.", "${_tgt.AngleTo(110, 100)}",
      "1.57079633"},
     METHOD(angle, TO, 2, 2)},
    {{"LocalAngleTo", "x, y",
      "The heading to the point if the entity faced north: ahead is -π and left is -π/2.",
      "${_tgt.LocalAngleTo(110, 100)}", "-1.57079633"},
     METHOD(angle, LOCALLY_TO, 2, 2)},
    {{"DirFrom", "x, y, n, digits=0",
      "Which of n directions the entity lies in, seen from the point. They count counterclockwise from north.",
      "${_me.DirFrom(100, 100, 4)}", "0"},
     METHOD(direction, FROM, 3, 4)},
    {{"DirTo", "x, y, n, digits=0",
      "Which of n directions the point lies in, seen from the entity.",
      "${_tgt.DirTo(110, 100, 4)}", "3"},
     METHOD(direction, TO, 3, 4)},
    {{"LocalDirTo", "x, y, n, digits=0",
      "The same as the entity sees it: with n = 4, 0 is ahead, 1 left, 2 behind and 3 right.",
      "${_tgt.LocalDirTo(110, 100, 4)}", "1"},
     METHOD(direction, LOCALLY_TO, 3, 4)},
    {{"LocalToWorld", "a, b, c",
      "The point that is a to its right, b behind it and, if c is given, c above it.",
      "${_tgt.LocalToWorld(0, -5)}", "100, 105"},
     METHOD(local_to_world, 0, 2, 3)},
    {{"WorldToLocal", "x, y, z",
      "How far the point is to its right, behind it and, if z is given, above it.",
      "${_tgt.WorldToLocal(100, 105)}", "0, -5"},
     METHOD(world_to_local, 0, 2, 3)},
};

const tx_method_table tx_entity_methods = {method_rows, TX_COUNT(method_rows)};

tx_member_form tx_form_of_member(const tx_method *member)
{
    static bool (*const give_numbers[])(tx_call *) = {
        give_REAL, exists,     is_self,       is_player,       is_zero,     status_count, role_id,
        has_role,  has_status, status_detail, has_tank_stance, distance_to, angle};
    for (size_t i = 0; i < TX_COUNT(give_numbers); i++)
        if (member->run == give_numbers[i])
            return TX_MEMBER_NUMBER;
    if (member == &stored_rows[TX_P_NAME])
        return TX_MEMBER_NAME;
    return member->run == give_INTEGER      ? TX_MEMBER_STORED
           : member->run == give_COORDINATE ? TX_MEMBER_COORDINATE
                                            : TX_MEMBER_TEXT;
}
