/* The names that start with an underscore. These run only if the state has no stored answer. One
 * that follows from its times or its cursor comes next, and then the host's. */
#include <math.h>

#include "builtins/call.h"
#include "state/entity.h"

/* The entity that bears the marker, or the game's ID for nobody. */
static bool bearer_of_marker(tx_call *call)
{
    if (call->host->special || call->host->parsed_special) {
        bool is_answered = tx_ask_or_nothing(call);
        if (!is_answered || !call->missed)
            return is_answered;
        call->missed = false;
    }
    tx_str name = tx_parse_special(tx_subject(call)).index;
    int marker = tx_find_marker(name);
    if (marker < 0)
        return tx_needs(call, "a marker such as Attack1, Bind2 or Square", name);
    const tx_entity *entity;
    for (tx_entity_cursor cursor = {0}; tx_next_entity(call, &cursor, &entity);)
        if (!entity || entity->numbers[TX_P_MARKER_ID] == marker)
            return tx_give_hex(call, entity ? tx_entity_id(entity) : 0xE0000000, 8);
    return false;
}

/* ---- Times ---- */

static bool give_time(tx_call *call, double time)
{
    return isnan(time) ? tx_ask_or_fail(call) : tx_give_number(call, tx_as_printed(time));
}

static double now(const tx_call *call)
{
    return tx_state_time(call->state, TX_TIME_NOW);
}

static double fired(const tx_call *call)
{
    return tx_state_time(call->state, TX_TIME_FIRED);
}

static double eorzean_minute(const tx_call *call)
{
    return fmod(now(call) / 1000 * 3600 / 175 / 60, 24 * 60);
}

#define TIME(name, value) \
    static bool name(tx_call *call) \
    { \
        return give_time(call, value); \
    }

TIME(since, floor((now(call) - fired(call)) / 1000))
TIME(since_ms, floor(now(call) - fired(call)))
TIME(timestamp, floor(fired(call) / 1000))
TIME(timestamp_ms, floor(fired(call)))
TIME(system_time, floor(now(call) / 1000))
TIME(system_time_ms, floor(now(call)))
TIME(eorzean_time, floor(eorzean_minute(call)))
TIME(precise_eorzean_time, eorzean_minute(call))

/* ---- The item that an action has reached ---- */

/* The cursor, if it is in a variable of one of these kinds. Sets call->collection to that. */
static const tx_cursor *cursor_in(tx_call *call, tx_store_kind kind, tx_store_kind other_kind)
{
    static const tx_collection missing = {0};
    const tx_cursor *cursor = tx_state_cursor(call->state);
    if (!cursor ||
        (tx_stores[cursor->store].kind != kind && tx_stores[cursor->store].kind != other_kind))
        return NULL;
    tx_str name = tx_value_text(&cursor->name);
    const tx_collection *found =
        tx_state_collection(call->state, cursor->store, name, tx_name_hash(cursor->store, name));
    call->collection = found ? found : &missing;
    return cursor;
}

/* The column and the row count from 1. A cell outside the table reads as empty text. */
static tx_value cell_or_empty(const tx_collection *table, size_t column, size_t row)
{
    bool exists = column - 1 < table->width && row - 1 < table->height;
    return exists ? *tx_cell(table, column - 1, row - 1) : TX_EMPTY_VALUE;
}

static bool current_index(tx_call *call)
{
    const tx_cursor *cursor = cursor_in(call, TX_LIST, TX_DICT);
    return cursor ? tx_give_integer(call, (int64_t)cursor->row) : tx_ask_or_zero(call);
}

static bool current_key(tx_call *call)
{
    const tx_cursor *cursor = cursor_in(call, TX_DICT, TX_DICT);
    if (!cursor)
        return tx_ask_or_nothing(call);
    bool exists = cursor->row - 1 < call->collection->count;
    return tx_give(call, exists ? &call->collection->keys[cursor->row - 1] : &TX_EMPTY_VALUE);
}

static bool give_current_cell(tx_call *call, const tx_cursor *cursor)
{
    size_t column = tx_stores[cursor->store].kind == TX_TABLE ? cursor->column : 1;
    call->result = cell_or_empty(call->collection, column, cursor->row);
    return true;
}

static bool current_value(tx_call *call)
{
    const tx_cursor *cursor = cursor_in(call, TX_DICT, TX_DICT);
    return cursor ? give_current_cell(call, cursor) : tx_ask_or_nothing(call);
}

static bool current_item(tx_call *call)
{
    const tx_cursor *cursor = cursor_in(call, TX_LIST, TX_TABLE);
    return cursor ? give_current_cell(call, cursor) : tx_ask_or_fail(call);
}

static bool run_on_table(tx_call *call, const tx_method *method, const tx_value args[2])
{
    call->args = args;
    call->count = 2;
    return method->run(call);
}

/* _col and _row are the number of the current line. An index picks a cell of that line. */
static bool current_line(tx_call *call, tx_axis axis)
{
    tx_special special = tx_parse_special(tx_subject(call));
    const tx_cursor *cursor = cursor_in(call, TX_TABLE, TX_TABLE);
    if (!cursor)
        return special.has_index ? tx_ask_or_fail(call) : tx_ask_or_zero(call);
    size_t line = axis == TX_ROWS ? cursor->row : cursor->column;
    if (!special.has_index)
        return tx_give_integer(call, (int64_t)line);
    tx_value args[2] = {{.number = -1}, {.number = -1}};
    args[axis == TX_ROWS].number = (double)line;
    return (tx_str_equal_nocase(special.index, TX_STR("last")) ||
            call->hooks->evaluate(call, special.index, &args[axis != TX_ROWS].number)) &&
           run_on_table(call, &tx_table_index, args);
}

static bool current_column(tx_call *call)
{
    return current_line(call, TX_COLUMNS);
}

static bool current_row(tx_call *call)
{
    return current_line(call, TX_ROWS);
}

/* The cell where the current line, found by its header, crosses the one with the given header. */
static bool cross_current_line(tx_call *call, tx_axis axis)
{
    const tx_cursor *cursor = cursor_in(call, TX_TABLE, TX_TABLE);
    if (!cursor)
        return tx_ask_or_fail(call);
    tx_value args[2] = {cell_or_empty(call->collection, cursor->column, 1),
                        cell_or_empty(call->collection, 1, cursor->row)};
    args[axis != TX_ROWS] = tx_value_of(tx_parse_special(tx_subject(call)).index);
    return run_on_table(call, &tx_table_cross_lookup, args);
}

static bool cross_current_column(tx_call *call)
{
    return cross_current_line(call, TX_COLUMNS);
}

static bool cross_current_row(tx_call *call)
{
    return cross_current_line(call, TX_ROWS);
}

/* ---- The table ---- */

static bool player_name(tx_call *call)
{
    const tx_entity *player;
    return tx_find_entity(call, TX_ENTITY_ME, TX_STR(""), &player) &&
           tx_give(call, &(player ? player : &tx_missing_entity)->name);
}

#define ASK(form, function) .run = (function), .variant = TX_SPECIAL_##form

/* The row of a name that stands alone, and so is its own example. */
#define PLAIN(name, function, help, result) \
    { \
        {name, "", help, "${" name "}", result}, ASK(PLAIN, function) \
    }

static const tx_method rows[] = {
    {{"_me", ".member", "The player. Without a member, the player's name.", "${_me} at ${_me.XY}",
      "Alpha Tank at 103.5, 91.25"},
     .variant = TX_SPECIAL_ME},
    PLAIN("_ffxivplayer", player_name, "The player's name.", "Alpha Tank"),
    {{"_tgt", ".member", "The player's target.", "${_tgt.Name}", "Dummy"},
     .variant = TX_SPECIAL_TARGET},
    {{"_entity _ffxiventity", "[key].member",
      "The first entity with that ID or name, or that a filter selects.",
      "${_entity[Role == Healer].Name}", "Beta Healer"},
     .variant = TX_SPECIAL_ENTITY},
    {{"_party _ffxivparty", "[key].member",
      "The same within the party, where 1 to 8 are places in its order.", "${_party[2].Job}",
      "WHM"},
     .variant = TX_SPECIAL_PARTY},
    {{"_job", "[key].member", "One job property of the job with that ID, name or abbreviation.",
      "${_job[DRG].JobEN}", "Dragoon"},
     .variant = TX_SPECIAL_JOB},
    PLAIN("_since", since, "Whole seconds since the trigger fired.", "3"),
    PLAIN("_sincems", since_ms, "Milliseconds since the trigger fired.", "3250"),
    PLAIN("_timestamp", timestamp, "When the trigger fired, in Unix seconds.", "1700000000"),
    PLAIN("_timestampms", timestamp_ms, "When the trigger fired, in Unix milliseconds.",
          "1700000000000"),
    PLAIN("_systemtime", system_time, "The time now, in Unix seconds.", "1700000003"),
    PLAIN("_systemtimems", system_time_ms, "The time now, in Unix milliseconds.", "1700000003250"),
    {{TX_NAMES_OF_EORZEAN_TIME, "", "The whole minute of the Eorzean day.", "${_ffxivtime}", "618"},
     ASK(PLAIN, eorzean_time)},
    PLAIN("_ETprecise", precise_eorzean_time, "The minute of the Eorzean day, with its fraction.",
          "618.25"),
    PLAIN("_event", tx_ask_or_fail,
          "The line that fired the trigger. It is game text, so it is never expanded.", "Engage!"),
    PLAIN("_zone", tx_ask_or_fail, "The name of the zone.", "Middle La Noscea"),
    PLAIN("_ffxivzoneid", tx_ask_or_fail, "The ID of the zone, in decimal.", "134"),
    PLAIN("_ffxivlanguage", tx_ask_or_fail, "The game's language: JP, EN, DE, FR, CN, KR or None.",
          "EN"),
    PLAIN("_ffxivlanguageid", tx_ask_or_fail,
          "The number of the game's language: 0 to 5 in that order, or 255.", "1"),
    PLAIN("_ffxivisglobal", tx_ask_or_fail, "Whether the game is the global client.", "1"),
    PLAIN("_incombat", tx_ask_or_fail, "Whether ACT has an encounter running.", "1"),
    PLAIN("_ffxivincombat", tx_ask_or_fail, "Whether the game has the player in combat.", "1"),
    PLAIN("_duration", tx_ask_or_zero, "Whole seconds of the encounter, or 0.", "95"),
    PLAIN("_triggername", tx_ask_or_fail, "The name of the running trigger.", "Towers"),
    PLAIN("_triggerid", tx_ask_or_fail, "The ID of the running trigger.",
          "00000000-0000-0000-0000-000000000001"),
    PLAIN("_triggerpath", tx_ask_or_fail, "The folders and name of the running trigger.",
          "Raids/Towers"),
    PLAIN("_ffxivpartyorder", tx_ask_or_fail, "The configured order of the party.", "19, 21, 24"),
    PLAIN("_ffxivprocid", tx_ask_or_fail, "The ID of the game's process.", "4242"),
    PLAIN("_ffxivprocname", tx_ask_or_fail, "The name of the game's process.", "ffxiv_dx11"),
    PLAIN("_ffxivversion", tx_ask_or_fail, "The version of the game.", "7.0"),
    PLAIN("_lastencounter", tx_ask_or_fail, "ACT's summary of the last encounter.", "Dummy 01:35"),
    PLAIN("_activeencounter", tx_ask_or_fail, "ACT's summary of the running encounter.",
          "Dummy 00:12"),
    PLAIN("_clipboard", tx_ask_or_fail, "The text on the clipboard.", "copied"),
    PLAIN("_configpath", tx_ask_or_fail, "The folder of the host's configuration.",
          "C:/ACT/Config"),
    PLAIN("_pluginpath", tx_ask_or_fail, "The folder of the host's plugin.", "C:/ACT/Plugins"),
    PLAIN("_pluginversion", tx_ask_or_fail, "The version of the host's plugin.", "2.0.0.0"),
    PLAIN("_screenwidth", tx_ask_or_fail, "The width of the screen, in pixels.", "1920"),
    PLAIN("_screenheight", tx_ask_or_fail, "The height of the screen, in pixels.", "1080"),
    PLAIN("_screenminx", tx_ask_or_fail, "The left edge of the desktop, in pixels.", "0"),
    PLAIN("_screenminy", tx_ask_or_fail, "The top edge of the desktop, in pixels.", "0"),
    PLAIN("_screenmaxx", tx_ask_or_fail, "The right edge of the desktop, in pixels.", "1920"),
    PLAIN("_screenmaxy", tx_ask_or_fail, "The bottom edge of the desktop, in pixels.", "1080"),
    PLAIN("_response", tx_ask_or_fail, "The body of the last HTTP response.", "ok"),
    PLAIN("_responsecode", tx_ask_or_fail, "The status of the last HTTP response.", "200"),
    {{"_jsonresponse", "[a/b]", "The value under those keys in the last JSON response.",
      "${_jsonresponse[boss/hp]}", "42"},
     ASK(INDEXED, tx_ask_or_fail)},
    {{"_env", "[name]", "A variable of the operating system, if the host supplies it.",
      "${_env[OS]}", "Windows_NT"},
     ASK(INDEXED, tx_ask_or_nothing)},
    {{"_const", "[name]", "A configured constant.", "${_const[Port]}", "2019"},
     ASK(INDEXED, tx_ask_or_nothing)},
    {{"_storage", "[name]", "A value in script storage.", "${_storage[pulls]}", "7"},
     ASK(INDEXED, tx_ask_or_nothing)},
    {{"_config", "[name]", "A setting of the host; 0 for an unknown one.", "${_config[UseTTS]}",
      "1"},
     ASK(INDEXED, tx_ask_or_zero)},
    {{"_actionhistory", "[n]", "Whether action n of the trigger, or the previous one, ran.",
      "${_actionhistory[previous]}", "1"},
     ASK(INDEXED, tx_ask_or_zero)},
    {{"_textaura", "[name].p", "The x, y, w, h, opacity or text of a text overlay.",
      "${_textaura[timer].x}", "200"},
     ASK(INDEXED_MEMBER, tx_ask_or_nothing)},
    {{"_imageaura", "[name].p", "The x, y, w, h or opacity of an image overlay.",
      "${_imageaura[arrow].opacity}", "100"},
     ASK(INDEXED_MEMBER, tx_ask_or_nothing)},
    {{TX_NAMES_OF_WAYMARK, "[m].p",
      "The active, x, y, z, xy or xyz of waymark A to D or One to Four.", "${_wm[A].xy}",
      "100, 90"},
     ASK(INDEXED_MEMBER, tx_ask_or_fail)},
    {{TX_NAMES_OF_MARKER, "[m]", "The ID of the entity that bears the marker.",
      "${_tm2id[Attack1]}", "10FF0001"},
     ASK(INDEXED, bearer_of_marker)},
    {{TX_NAMES_OF_LOOP_COUNTER, "", "The counter of the running loop.", "${_i}", "0"},
     ASK(PLAIN, tx_ask_or_zero)},
    PLAIN("_idx", current_index, "The index that the running list action has reached.", "2"),
    {{"_col", "[r]",
      "The column that the running table action has reached; with an index, that cell of it.",
      "${_col}", "2"},
     ASK(PLAIN_OR_INDEXED, current_column)},
    {{"_row", "[c]",
      "The row that the running table action has reached; with an index, that cell of it.",
      "${_row}", "3"},
     ASK(PLAIN_OR_INDEXED, current_row)},
    PLAIN("_key", current_key, "The key that the running dict action has reached.", "7CD2"),
    PLAIN("_val", current_value, "The value that the running dict action has reached.", "in"),
    PLAIN("_this", current_item, "The item or cell that the running action has reached.", "ST"),
    {{"_colrl", "[h]", "The cell of the current column in the row with that header.",
      "${_colrl[MT]}", "100"},
     ASK(INDEXED, cross_current_column)},
    {{"_rowcl", "[h]", "The cell of the current row in the column with that header.",
      "${_rowcl[y]}", "110"},
     ASK(INDEXED, cross_current_row)},
};

const tx_method_table tx_special_names = {rows, TX_COUNT(rows)};
