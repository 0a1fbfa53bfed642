/* The special names that a host would answer from the running game. */
#include <math.h>
#include <stdio.h>

#include "act/actors.h"

static const char *const waymark_names[ACT_WAYMARKS] = {"A",   "B",   "C",     "D",
                                                        "One", "Two", "Three", "Four"};

static const char *const marker_names[ACT_MARKERS] = {
    "Attack1", "Attack2", "Attack3", "Attack4", "Attack5",  "Bind1",   "Bind2",   "Bind3",  "Stop1",
    "Stop2",   "Square",  "Circle",  "Cross",   "Triangle", "Attack6", "Attack7", "Attack8"};

static const struct {
    const char *name, *alias;
    size_t first_axis, axes;
} waymark_members[] = {
    {"x", "posx", 0, 1},   {"y", "posy", 1, 1},  {"z", "posz", 2, 1},
    {"xy", "posxy", 0, 2}, {"xyz", "pos", 0, 3},
};

static tx_answer reply_number(tx_reply *reply, double number)
{
    char text[TX_NUMBER_SIZE];
    tx_reply_text(reply, text, tx_format_number(number, text));
    return TX_FOUND;
}

/* The place of a name in a list, or a number that is one; `count` if it is neither. */
static size_t index_of(act_text word, const char *const *names, size_t count)
{
    double number;
    if (tx_parse_number(word.bytes, word.length, &number))
        return number >= 0 && number < (double)count ? (size_t)number : count;
    size_t index = 0;
    while (index < count && !act_is_nocase(word, names[index]))
        index++;
    return index;
}

static tx_answer answer_waymark(const act_arena *arena, act_text mark, act_text member,
                                tx_reply *reply)
{
    size_t index = index_of(mark, waymark_names, ACT_WAYMARKS);
    if (index == ACT_WAYMARKS)
        return TX_NOT_FOUND;
    const act_waymark *waymark = &arena->waymarks[index];
    if (act_is_nocase(member, "active"))
        return reply_number(reply, waymark->active);
    for (size_t i = 0; i < sizeof waymark_members / sizeof *waymark_members; i++) {
        if (!act_is_nocase(member, waymark_members[i].name) &&
            !act_is_nocase(member, waymark_members[i].alias))
            continue;
        for (size_t axis = 0; axis < waymark_members[i].axes; axis++) {
            tx_reply_text(reply, axis > 0 ? ", " : "", TX_STRLEN);
            double coordinate = waymark->position[waymark_members[i].first_axis + axis];
            reply_number(reply, rint(coordinate * 1000) / 1000);
        }
        return TX_FOUND;
    }
    return TX_NOT_FOUND;
}

static tx_answer answer_marker(const act_arena *arena, act_text mark, tx_reply *reply)
{
    size_t index = index_of(mark, marker_names, ACT_MARKERS);
    const act_actor *bearer =
        index < ACT_MARKERS ? act_find_actor(arena, arena->marked[index]) : NULL;
    if (!bearer || act_get(arena, bearer, ACT_MarkerID) != (double)index)
        return TX_NOT_FOUND;
    char id[sizeof "10FF0001"];
    snprintf(id, sizeof id, "%08X", (unsigned)bearer->id);
    tx_reply_text(reply, id, TX_STRLEN);
    return TX_FOUND;
}

/* A replayed trigger fires at its line's time and takes none itself. */
static tx_answer answer_time(const act_arena *arena, act_text name, tx_reply *reply)
{
    double ms = (double)arena->now_ms;
    double eorzean_minute = fmod(ms / 1000 * 3600 / 175 / 60, 24 * 60);
    double combat_ms = arena->in_combat ? fmax(ms - (double)arena->combat_start_ms, 0) : 0;
    const struct {
        const char *name;
        double value;
    } times[] = {
        {"_timestamp", floor(ms / 1000)},
        {"_systemtime", floor(ms / 1000)},
        {"_timestampms", ms},
        {"_systemtimems", ms},
        {"_since", 0},
        {"_sincems", 0},
        {"_duration", floor(combat_ms / 1000)},
        {"_ffxivtime", floor(eorzean_minute)},
        {"_ET", floor(eorzean_minute)},
        {"_ETprecise", eorzean_minute},
    };
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        if (act_is(name, times[i].name))
            return reply_number(reply, times[i].value);
    }
    return TX_NOT_FOUND;
}

tx_answer act_arena_answer(const act_arena *arena, act_text body, tx_reply *reply)
{
    size_t open = act_find(body, "["), close = act_find(body, "]");
    if (close == body.length || open > close)
        return answer_time(arena, body, reply);
    act_text name = act_trim(act_slice(body, 0, open));
    act_text index = act_trim(act_slice(body, open + 1, close));
    act_text member = act_trim(act_from(body, close + 1));
    if ((act_is(name, "_wm") || act_is(name, "_waymark")) && act_starts_with(member, "."))
        return answer_waymark(arena, index, act_trim(act_from(member, 1)), reply);
    if (act_is(name, "_tm2id") || act_is(name, "_targetmarker2id"))
        return answer_marker(arena, index, reply);
    return TX_NOT_FOUND;
}
