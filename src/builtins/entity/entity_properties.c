/* The properties of entities: those that are stored, and those that follow from them. */
#include <math.h>

#include "builtins/entity/entity_members.h"

enum { PLAYER_TYPE = 1, RETAINER_TYPE = 10 };

/* ---- Stored ---- */

static double stored_variant(const tx_call *call)
{
    return tx_stored(call, call->method->variant);
}

static double to_four_decimals(double coordinate)
{
    return rint(coordinate * 1e4) / 1e4 + 0.0;
}

static bool give_TEXT(tx_call *call)
{
    const tx_entity *entity = tx_entity_of(call);
    if (call->method->variant == TX_P_NAME)
        return tx_give(call, &entity->name);
    double type = entity->numbers[TX_P_TYPE];
    bool has_world = type == PLAYER_TYPE || type == RETAINER_TYPE;
    return tx_give(call, has_world ? &entity->world_name : &tx_missing_entity.world_name);
}

static bool give_SOURCE(tx_call *call)
{
    return tx_give_text(call, tx_str_of(tx_entity_text(tx_entity_of(call), call->method->variant)));
}

static bool give_ID(tx_call *call)
{
    bool is_stale =
        call->method->variant == TX_P_CAST_TARGET_ID && tx_stored(call, TX_P_IS_CASTING) == 0;
    return tx_give_hex(call, is_stale ? 0 : (uint32_t)(int64_t)stored_variant(call), 1);
}

static bool give_REAL(tx_call *call)
{
    return tx_give_real(call, stored_variant(call), TX_FLOAT_DIGITS);
}

static bool give_COORDINATE(tx_call *call)
{
    double rounded = to_four_decimals(stored_variant(call));
    /* Below 1000, a float holds four decimals, so narrowing and printing would change nothing. */
    if (fabs(rounded) >= 1000)
        return tx_give_real(call, (float)rounded, TX_FLOAT_DIGITS);
    call->result = tx_value_of_number(rounded);
    return true;
}

static bool give_INTEGER(tx_call *call)
{
    return tx_give_number(call, stored_variant(call));
}

static bool give_ADDRESS(tx_call *call)
{
    return tx_give_integer(call, tx_entity_of(call)->address);
}

#define give_FLAG give_INTEGER

#define AS_ROW(key, name, aliases, form, result, help) \
    {{name aliases, "", help, "${_me." name "}", result}, TX_PROPERTY(give_##form, TX_P_##key)},

static const tx_method stored_rows[] = {TX_PROPERTIES(AS_ROW)};

const tx_method_table tx_stored_properties = {stored_rows, TX_COUNT(stored_rows)};

/* ---- Derived ---- */

bool tx_give_floats(tx_call *call, const float *numbers, size_t count)
{
    tx_builder out = tx_start_text(call);
    for (size_t i = 0; i < count; i++) {
        tx_add(&out, i > 0 ? TX_STR(", ") : TX_STR(""));
        tx_add_real(&out, numbers[i], TX_FLOAT_DIGITS);
    }
    return tx_give_built(call, &out);
}

/* The variant is the x, which y and z follow in the list of properties. */
static bool give_coordinates(tx_call *call, int count)
{
    float coordinates[3];
    for (int axis = 0; axis < count; axis++)
        coordinates[axis] = (float)to_four_decimals(tx_stored(call, call->method->variant + axis));
    return tx_give_floats(call, coordinates, (size_t)count);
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
    return tx_give_hex(call, (uint64_t)tx_entity_of(call)->address, 1);
}

/* A number that has no word is printed as it is. */
static bool give_word(tx_call *call, const char *const *words, size_t count, double first)
{
    double number = stored_variant(call), position = number - first;
    return position >= 0 && position < (double)count
               ? tx_give_text(call, tx_str_of(words[(size_t)position]))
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

static bool marker_name(tx_call *call)
{
    static const char *const markers[] = {"None",    "Attack1", "Attack2", "Attack3", "Attack4",
                                          "Attack5", "Bind1",   "Bind2",   "Bind3",   "Stop1",
                                          "Stop2",   "Square",  "Circle",  "Cross",   "Triangle",
                                          "Attack6", "Attack7", "Attack8"};
    return give_word(call, markers, TX_COUNT(markers), -1);
}

static bool is_self(tx_call *call)
{
    uint32_t id = tx_entity_id(tx_entity_of(call));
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
    const tx_entity *entity = tx_entity_of(call);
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
    return tx_give_number(call, (double)tx_entity_of(call)->effect_count);
}

static bool zero(tx_call *call)
{
    return tx_give_number(call, 0);
}

static const tx_method derived_rows[] = {
    {{"Exist", "", "Whether the look-up found an entity.", "${_entity[Nobody].Exist}", "0"},
     TX_PROPERTY(exists, 0)},
    {{"XY PosXY", "", "X and Y, ready to be two arguments.", "${_me.XY}", "103.5, 91.25"},
     TX_PROPERTY(point_in_plane, TX_P_POS_X)},
    {{"XYZ Pos", "", "X, Y and Z.", "${_me.XYZ}", "103.5, 91.25, 0"},
     TX_PROPERTY(point_in_space, TX_P_POS_X)},
    {{"CastPos", "", "CastX, CastY and CastZ.", "${_me.CastPos}", "100, 100, 0"},
     TX_PROPERTY(point_in_space, TX_P_CAST_X)},
    {{"HexAddress", "", "Address in hex.", "${_me.HexAddress}", "1000"},
     TX_PROPERTY(hex_address, 0)},
    {{"CastHexID", "", "CastID in hex, as log lines have it.", "${_me.CastHexID}", "1CD8"},
     TX_PROPERTY(give_ID, TX_P_CAST_ID)},
    {{"TypeName", "", "Type as a word, such as Pc, BattleNpc or EventObj.", "${_tgt.TypeName}",
      "BattleNpc"},
     TX_PROPERTY(type_name, TX_P_TYPE)},
    {{"Marker", "", "MarkerID as a word, such as Attack1, Bind2, Square or None.", "${_me.Marker}",
      "Attack1"},
     TX_PROPERTY(marker_name, TX_P_MARKER_ID)},
    {{"IsSelf", "", "Whether it is the player.", "${_tgt.IsSelf}", "0"}, TX_PROPERTY(is_self, 0)},
    {{"IsPlayer", "", "Whether it is any player: Type is 1.", "${_me.IsPlayer}", "1"},
     TX_PROPERTY(is_player, TX_P_TYPE)},
    {{"IsTargetingSelf", "", "Whether it has the same target as the player, despite the name.",
      "${_tgt.IsTargetingSelf}", "0"},
     TX_PROPERTY(shares_target, TX_P_TARGET_ID)},
    {{"IsVisible", "", "Whether ModelStatus is 0, as it is for the missing entity too.",
      "${_tgt.IsVisible}", "1"},
     TX_PROPERTY(is_zero, TX_P_MODEL_STATUS)},
    {{"StatusIDs", "", "The IDs of its statuses, in decimal.", "${_me.StatusIDs}", "50, 79"},
     TX_PROPERTY(status_ids, IN_DECIMAL)},
    {{"StatusHexIDs", "", "The IDs of its statuses, in hex.", "${_me.StatusHexIDs}", "32, 4F"},
     TX_PROPERTY(status_ids, IN_HEX)},
    {{"StatusCount", "", "How many statuses it has.", "${_me.StatusCount}", "2"},
     TX_PROPERTY(status_count, 0)},
    {{"Order", "", "Obsolete, and always 0.", "${_me.Order}", "0"}, TX_PROPERTY(zero, 0)},
};

const tx_method_table tx_derived_properties = {derived_rows, TX_COUNT(derived_rows)};
