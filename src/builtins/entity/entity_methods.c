/* The members of entities that take arguments, each of which is a formula. */
#include <math.h>

#include "builtins/entity/entity_members.h"
#include "builtins/format/number_format.h"
#include "state/jobs.h"
#include "trigex/heading.h"

enum { ANY, ALL };
enum { TIMER, STACK };
enum { FROM, TO, LOCALLY_TO };

static double number_or(const tx_call *call, size_t index, double absent)
{
    return index < call->count ? call->args[index].number : absent;
}

/* ---- Statuses ---- */

static const tx_effect *find_status(const tx_call *call, double id)
{
    const tx_entity *entity = tx_entity_of(call);
    uint16_t wanted = fabs(id) < 0x1p63 ? (uint16_t)(int64_t)id : 0;
    for (size_t i = 0; i < entity->effect_count; i++)
        if (entity->effects[i].id == wanted)
            return &entity->effects[i];
    return NULL;
}

static bool has_status(tx_call *call)
{
    bool needs_all = call->method->variant == ALL;
    for (size_t i = 0; i < call->count; i++)
        if ((find_status(call, call->args[i].number) != NULL) != needs_all)
            return tx_give_number(call, !needs_all);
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
    const char *job = tx_job_of(tx_stored(call, TX_P_JOB_ID))->names[TX_JOB_EN3];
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
    float full = (float)tx_stored(call, current + (TX_P_MAX_HP - TX_P_CURRENT_HP));
    float share = full == 0 ? 0 : 100 * (float)tx_stored(call, current) / full;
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
    return tx_vec2_make(tx_stored(call, TX_P_POS_X), tx_stored(call, TX_P_POS_Y));
}

static tx_vec2 given_point(const tx_call *call)
{
    return tx_vec2_make(call->args[0].number, call->args[1].number);
}

static bool distance_to(tx_call *call)
{
    tx_vec2 offset = tx_vec2_sub(given_point(call), position(call));
    double z = tx_stored(call, TX_P_POS_Z), rise = number_or(call, 2, z) - z;
    return tx_give_real(call, sqrt(tx_vec2_dot(offset, offset) + rise * rise), TX_DOUBLE_DIGITS);
}

/* For LOCALLY_TO, it is measured from where the entity faces. */
static double bearing(const tx_call *call)
{
    if (call->method->variant == FROM)
        return tx_heading_toward(given_point(call), position(call));
    double heading = tx_heading_toward(position(call), given_point(call));
    return call->method->variant == TO ? heading : heading - tx_stored(call, TX_P_HEADING);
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
    tx_vec2 facing = tx_heading_vector(tx_stored(call, TX_P_HEADING));
    tx_vec2 origin = position(call), local = given_point(call);
    float world[] = {(float)(origin.x - local.x * facing.y - local.y * facing.x),
                     (float)(origin.y + local.x * facing.x - local.y * facing.y),
                     (float)(tx_stored(call, TX_P_POS_Z) + number_or(call, 2, 0))};
    return tx_give_floats(call, world, call->count);
}

static bool world_to_local(tx_call *call)
{
    tx_vec2 facing = tx_heading_vector(tx_stored(call, TX_P_HEADING));
    tx_vec2 offset = tx_vec2_sub(given_point(call), position(call));
    float local[] = {(float)(-offset.x * facing.y + offset.y * facing.x),
                     (float)(-offset.x * facing.x - offset.y * facing.y),
                     (float)(number_or(call, 2, 0) - tx_stored(call, TX_P_POS_Z))};
    return tx_give_floats(call, local, call->count);
}

#define METHOD(function, which, least, most) \
    .run = (function), .variant = (which), .min_args = (least), .max_args = (most), \
    .formula_args = TX_ALL_ARGS

static const tx_method rows[] = {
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

const tx_method_table tx_entity_methods = {rows, TX_COUNT(rows)};
