/* The special names that only a log knows: the game's language, the waymarks and the like. */
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "base/utf8.h"
#include "fight/world.h"
#include "state/state.h"

/* ---- The game's language ---- */

enum { JAPANESE, ENGLISH, GERMAN, FRENCH, CHINESE, KOREAN };

static const char *const language_specials[] = {"_ffxivlanguage", "_ffxivlanguageid",
                                                "_ffxivisglobal"};
static const struct tx_game_language {
    const char *name, *specials[TX_COUNT(language_specials)];
} languages[] = {
    [JAPANESE] = {"Japanese", {"JP", "0", "1"}}, [ENGLISH] = {"English", {"EN", "1", "1"}},
    [GERMAN] = {"German", {"DE", "2", "1"}},     [FRENCH] = {"French", {"FR", "3", "1"}},
    [CHINESE] = {"Chinese", {"CN", "4", "0"}},   [KOREAN] = {"Korean", {"KR", "5", "0"}}};

void tx_set_language(tx_world *world, tx_str name)
{
    for (size_t i = 0; i < TX_COUNT(languages); i++)
        if (tx_str_equal(name, tx_str_of(languages[i].name)))
            for (size_t j = 0; j < TX_COUNT(language_specials); j++)
                tx_set_special(world, language_specials[j], tx_str_of(languages[i].specials[j]));
}

/* Japanese has Chinese characters too, so kana and Hangul overrule those. */
static int language_by_script(tx_str name, int so_far)
{
    for (size_t at = 0; at < name.length;) {
        uint32_t c = tx_utf8_next(name, &at);
        if (c >= U'ぁ' && c <= U'ヺ')
            return JAPANESE;
        if (c >= U'가' && c <= U'힣')
            return KOREAN;
        if (c >= U'一' && c <= U'鿿' && so_far == ENGLISH)
            so_far = CHINESE;
    }
    return so_far;
}

/* ACT writes line 249 when it starts, so an excerpt lacks it. Players name themselves and their
 * pets in any script, so only the zone and the enemies tell. */
static const struct tx_game_language *guessed_language(tx_world *world)
{
    if (world->guessed_language)
        return world->guessed_language;
    int language = language_by_script(tx_str_of(tx_world_zone(world)), ENGLISH);
    for (const tx_entity *each = NULL; (each = tx_entity_next(world->state, each));)
        if (each->numbers[TX_P_IS_ENEMY] != 0)
            language = language_by_script(tx_value_text(&each->name), language);
    world->guessed_language = &languages[language];
    tx_error warning;
    tx_set_error(
        &warning, TX_OK,
        "the game's language is taken to be '%s', going by the names of the zone and the "
        "enemies, since no log line 249 gives it; a state file's specials can give another",
        languages[language].specials[0]);
    if (world->warn)
        world->warn(world->user, 0, warning.message);
    return world->guessed_language;
}

/* ---- Waymarks and other special names ---- */

const char *const tx_waymark_names[TX_WAYMARKS] = {"A",   "B",   "C",     "D",
                                                   "One", "Two", "Three", "Four"};

static const struct waymark_member {
    const char *name, *alias;
    size_t first_axis, axes;
} waymark_members[] = {
    {"active", "active", 0, 0}, {"x", "posx", 0, 1},   {"y", "posy", 1, 1},
    {"z", "posz", 2, 1},        {"xy", "posxy", 0, 2}, {"xyz", "pos", 0, 3},
};

typedef struct waymark_text {
    char text[3 * (TX_NUMBER_SIZE + 2)];
} waymark_text;

static waymark_text describe_waymark(const tx_waymark *waymark, const struct waymark_member *member)
{
    waymark_text out = {{waymark->active ? '1' : '0'}};
    char *at = out.text;
    for (size_t axis = 0; axis < member->axes; axis++) {
        if (axis > 0) {
            *at++ = ',';
            *at++ = ' ';
        }
        double coordinate = waymark->position[member->first_axis + axis];
        at += tx_format_number(rint(coordinate * 1000) / 1000, at);
    }
    return out;
}

/* A placed waymark is also kept among the state's specials, so that a saved state has it. */
void tx_set_waymark(tx_world *world, size_t index, tx_waymark waymark)
{
    tx_waymark former = world->waymarks[index];
    bool stays = waymark.active && former.active;
    for (size_t axis = 0; axis < TX_COUNT(waymark.position); axis++)
        stays &= waymark.position[axis] == former.position[axis];
    world->waymarks[index] = waymark;
    world->has_new_marks = true;
    for (size_t i = 0; !stays && i < TX_COUNT(waymark_members); i++) {
        char body[32];
        snprintf(body, sizeof body, "_wm[%s].%s", tx_waymark_names[index], waymark_members[i].name);
        waymark_text value = describe_waymark(&waymark, &waymark_members[i]);
        if (waymark.active)
            tx_set_special(world, body, tx_str_of(value.text));
        else
            tx_unset(world->state, TX_SPECIALS, body);
    }
}

void tx_set_marker(tx_world *world, int marker, tx_entity *bearer)
{
    if (marker >= 0) {
        tx_entity *former =
            world->marked[marker] ? tx_entity_as_stored(world->state, world->marked[marker]) : NULL;
        if (former && former->numbers[TX_P_MARKER_ID] == marker)
            former->numbers[TX_P_MARKER_ID] = -1;
        world->marked[marker] = bearer ? tx_entity_id(bearer) : 0;
    }
    if (bearer)
        bearer->numbers[TX_P_MARKER_ID] = marker;
    world->has_new_marks = true;
}

tx_answer tx_answer_with(tx_reply *reply, const char *text)
{
    tx_reply_text(reply, text, TX_STRLEN);
    return TX_FOUND;
}

static bool is_word(const char *text, const char *word)
{
    return tx_str_equal_nocase(tx_str_given(text, TX_STRLEN), tx_str_of(word));
}

/* By name or number; TX_WAYMARKS if it is neither. */
static size_t find_waymark(const char *word)
{
    int32_t number;
    if (tx_read_int(tx_str_given(word, TX_STRLEN), &number))
        return number >= 0 && number < TX_WAYMARKS ? (size_t)number : TX_WAYMARKS;
    size_t index = 0;
    while (index < TX_WAYMARKS && !is_word(word, tx_waymark_names[index]))
        index++;
    return index;
}

static tx_answer answer_waymark(const tx_world *world, const char *mark, const char *member,
                                tx_reply *reply)
{
    size_t index = find_waymark(mark);
    for (size_t i = 0; i < TX_COUNT(waymark_members) && index < TX_WAYMARKS; i++) {
        if (!is_word(member, waymark_members[i].name) && !is_word(member, waymark_members[i].alias))
            continue;
        waymark_text value = describe_waymark(&world->waymarks[index], &waymark_members[i]);
        return tx_answer_with(reply, value.text);
    }
    return TX_NOT_FOUND;
}

tx_answer tx_world_answer(void *world, const char *name, const char *index, const char *member,
                          tx_reply *reply)
{
    /* These are the values until a line sets them in the state, which is asked before the world. */
    static const char *const defaults[][2] = {
        {"_zone", ""}, {"_ffxivzoneid", "0"}, {"_incombat", "0"}, {"_ffxivincombat", "0"}};
    const tx_world *self = world;
    for (size_t i = 0; i < TX_COUNT(defaults); i++)
        if (strcmp(name, defaults[i][0]) == 0)
            return tx_answer_with(reply, defaults[i][1]);
    for (size_t i = 0; i < TX_COUNT(language_specials); i++)
        if (strcmp(name, language_specials[i]) == 0)
            return tx_answer_with(reply, guessed_language(world)->specials[i]);
    if (strcmp(name, "_duration") == 0) {
        char seconds[TX_NUMBER_SIZE] = "0";
        if (self->in_encounter)
            tx_format_number(floor(tx_seconds_since(self, self->encounter_start_ms)), seconds);
        return tx_answer_with(reply, seconds);
    }
    return strcmp(name, "_wm") == 0 ? answer_waymark(self, index, member, reply) : TX_NOT_FOUND;
}
