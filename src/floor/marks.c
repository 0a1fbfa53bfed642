/* Reading the callbacks that set waymarks and head markers: AdvWm, place and mark. */
#include "base/json.h"
#include "base/number.h"
#include "base/utf8.h"
#include "builtins/call.h"
#include "floor/reader.h"
#include "trigex/facing.h"

const char *const tx_waymark_letters[TX_WAYMARKS] = {"A", "B", "C", "D", "1", "2", "3", "4"};

/* The waymarks that one block or call sets. The others stay. */
typedef struct layout {
    tx_waymark marks[TX_WAYMARKS];
    bool is_set[TX_WAYMARKS];
    bool is_public; /* for the whole party, which the game refuses in combat */
} layout;

static bool is_in_combat(const tx_world *world)
{
    tx_item item;
    return tx_get(world->state, TX_SPECIALS, "_ffxivincombat", 1, 1, &item) &&
           strcmp(item.text, "1") == 0;
}

static void describe_layout(tx_reader *r, const layout *l, bool active)
{
    char letters[2 * TX_WAYMARKS];
    size_t length = 0;
    for (size_t i = 0; i < TX_WAYMARKS; i++) {
        if (l->is_set[i] && l->marks[i].active == active) {
            letters[length++] = tx_waymark_letters[i][0];
            letters[length++] = ' ';
        }
    }
    if (length > 0)
        tx_say(r, active ? TX_PLACES : TX_ERASES, "%.*s", (int)length - 1, letters);
}

static bool lay_out(tx_reader *r, const layout *l)
{
    if (!r->floor || (l->is_public && is_in_combat(r->floor->world)))
        return true;
    for (size_t i = 0; i < TX_WAYMARKS; i++)
        if (l->is_set[i])
            tx_set_waymark(r->floor->world, i, l->marks[i]);
    describe_layout(r, l, true);
    describe_layout(r, l, false);
    return tx_take_problem(r->floor->world, &r->error) == TX_OK;
}

/* ---- The words that both place and AdvWm take ---- */

enum { SAVE, LOAD, RESET, CLEAR, PUBLIC, NO_COMMAND };
static const char *const commands[] = {"save backup", "load restore", "reset", "clear", "public"};

static bool obey(tx_reader *r, size_t command)
{
    if (!r->floor)
        return true;
    tx_world *world = r->floor->world;
    if (command == SAVE)
        memcpy(world->saved_waymarks, world->waymarks, sizeof world->waymarks);
    if (command == SAVE || command == RESET)
        world->has_saved_waymarks = command == SAVE;
    if (command != CLEAR && (command != LOAD || !world->has_saved_waymarks))
        return true;
    for (size_t i = 0; i < TX_WAYMARKS; i++)
        tx_set_waymark(world, i, command == LOAD ? world->saved_waymarks[i] : (tx_waymark){0});
    if (command == LOAD)
        tx_say(r, TX_PLACES, N_("the saved waymarks"));
    else
        tx_say(r, TX_ERASES, N_("all waymarks"));
    return tx_take_problem(world, &r->error) == TX_OK;
}

/* ---- AdvWm ---- */

#define ORIGIN_KEYS "O Center"
#define THETA_KEYS "θ Theta"
#define LOCAL_KEYS "Local LocalOnly"
#define SPREAD_KEYS "dθ dTheta"
static const char *const advwm_keys[] = {
    ORIGIN_KEYS, THETA_KEYS, LOCAL_KEYS, SPREAD_KEYS,
    "Action Scale ScaleX ScaleY Waymarks R R2 Start End A B C D 1 2 3 4"};

typedef enum pattern { CIRCLE, ARC, LINE, POLAR_LINE, NOTHING, OWN_POINTS } pattern;
static const char *const patterns[] = {"circle", "arc", "linear connect linearconnect",
                                       "polarconnect",
                                       "encode decode ask answer getusers getversion"};

typedef struct advwm {
    tx_reader *r;
    tx_keys keys;
    layout layout;
    tx_spot origin;
    double heading, factors[2];

    /* Of a pattern. */
    pattern pattern;
    double count, radii[2], spread;
    tx_spot start, end;
} advwm;

static const tx_str *advwm_value(const advwm *a, const char *names)
{
    return tx_key_value(a->r, &a->keys, names);
}

static bool read_frame(advwm *a)
{
    tx_reader *r = a->r;
    const tx_str *local = advwm_value(a, LOCAL_KEYS);
    bool is_local = true;
    if (local && !tx_is_masked(r, *local) && !tx_read_truth(*local, &is_local))
        return tx_fail_at(r, *local, TX_ERROR_VALUE, "this must be true or false");
    a->layout.is_public = !is_local;
    return tx_read_point(r, advwm_value(a, ORIGIN_KEYS), &a->origin) &&
           tx_read_formula(r, advwm_value(a, THETA_KEYS), &a->heading) &&
           tx_read_formula(r, advwm_value(a, "ScaleX Scale"), &a->factors[0]) &&
           tx_read_formula(r, advwm_value(a, "ScaleY Scale"), &a->factors[1]);
}

static void put_mark(advwm *a, size_t mark, tx_spot local)
{
    tx_vec2 at = tx_through_frame(local.at, a->origin.at, a->heading, a->factors);
    a->layout.marks[mark] = (tx_waymark){true, {at.x, at.y, a->origin.height + local.height}};
    a->layout.is_set[mark] = true;
}

static bool read_own_points(advwm *a)
{
    for (size_t mark = 0; mark < TX_WAYMARKS; mark++) {
        const tx_str *value = advwm_value(a, tx_waymark_letters[mark]);
        tx_spot point;
        a->layout.is_set[mark] = value != NULL;
        if (!value || tx_is_named("clear fakeclear", *value, false))
            continue;
        if (!tx_read_point(a->r, value, &point))
            return false;
        put_mark(a, mark, point);
    }
    return true;
}

static bool read_ring(advwm *a)
{
    tx_reader *r = a->r;
    const tx_str *radius = advwm_value(a, "R"), *spread = advwm_value(a, SPREAD_KEYS);
    if (!tx_require(r, &a->keys, "R") || !tx_read_formula(r, radius, &a->radii[0]))
        return false;
    a->radii[1] = a->radii[0];
    if (a->pattern == CIRCLE)
        return tx_read_formula(r, advwm_value(a, "R2"), &a->radii[1]);
    if (!tx_read_formula(r, spread, &a->spread))
        return false;
    /* By default the marks just touch. On a ring of no size their spread makes no difference. */
    a->spread = spread                             ? a->spread / fmax(a->count - 1, 1)
                : fabs(a->radii[0]) > TX_TOLERANCE ? 2.6 / a->radii[0]
                                                   : 0;
    return true;
}

static bool read_line_ends(advwm *a, const tx_str *marks)
{
    tx_reader *r = a->r;
    if (a->count < 2 && !tx_is_masked(r, *marks))
        return tx_fail_at(r, *marks, TX_ERROR_VALUE,
                          "a line needs at least two places in Waymarks");
    return tx_require(r, &a->keys, "Start") && tx_require(r, &a->keys, "End") &&
           tx_read_point(r, advwm_value(a, "Start"), &a->start) &&
           tx_read_point(r, advwm_value(a, "End"), &a->end);
}

static tx_spot along_line(const advwm *a, double t)
{
    tx_vec2 from = a->start.at, to = a->end.at;
    tx_spot spot = {tx_vec2_add_scaled(from, tx_vec2_sub(to, from), t),
                    .height = a->start.height + t * (a->end.height - a->start.height)};
    if (a->pattern == POLAR_LINE)
        spot.at = tx_heading_polar(
            tx_vec2_length(from) + t * (tx_vec2_length(to) - tx_vec2_length(from)),
            tx_heading_lerp(tx_heading_of(from), tx_heading_of(to), t, TX_TURN_SHORTEST));
    return spot;
}

static bool put_in_pattern(advwm *a, size_t mark, size_t place)
{
    double i = (double)place, fraction = i / fmax(a->count - 1, 1);
    if (a->pattern == CIRCLE || a->pattern == ARC) {
        double turn =
            a->pattern == CIRCLE ? 2 * TX_PI * i / a->count : (i - (a->count - 1) / 2) * a->spread;
        put_mark(a, mark, (tx_spot){.at = tx_heading_polar(a->radii[place % 2], TX_PI + turn)});
        return true;
    }
    if (!tx_read_formula(a->r, advwm_value(a, tx_waymark_letters[mark]), &fraction))
        return false;
    put_mark(a, mark, along_line(a, fraction));
    return true;
}

/* Each character of Waymarks is a place in the pattern, which stays empty unless it names a mark.
 */
static bool read_pattern(advwm *a)
{
    const tx_str *marks = advwm_value(a, "Waymarks");
    if (!marks)
        return tx_require(a->r, &a->keys, "Waymarks");
    size_t places[TX_WAYMARKS] = {0}, count = 0; /* from 1 */
    for (size_t at = 0; at < marks->length;) {
        size_t start = at;
        tx_utf8_next(*marks, &at);
        size_t mark =
            tx_find_word(a->r, tx_waymark_letters, TX_WAYMARKS, tx_str_slice(*marks, start, at));
        count++;
        if (mark < TX_WAYMARKS)
            places[mark] = count;
    }
    a->count = (double)count;
    bool ok = a->pattern <= ARC ? read_ring(a) : read_line_ends(a, marks);
    for (size_t mark = 0; ok && mark < TX_WAYMARKS; mark++)
        ok = places[mark] == 0 || put_in_pattern(a, mark, places[mark] - 1);
    return ok;
}

static bool read_advwm_block(tx_reader *r, tx_str text)
{
    size_t command = tx_find_word(r, commands, NO_COMMAND, text);
    if (command != NO_COMMAND)
        return obey(r, command);
    advwm a = {.r = r, .heading = TX_PI, .factors = {1, 1}};
    if (!tx_read_keys(r, text, advwm_keys, TX_COUNT(advwm_keys), &a.keys))
        return false;
    const tx_str *action = advwm_value(&a, "Action");
    a.pattern = action ? (pattern)tx_find_word(r, patterns, OWN_POINTS, *action) : OWN_POINTS;
    if (a.pattern == NOTHING)
        return true;
    /* What a mark's own key means depends on the action, which a placeholder may give. */
    if (action ? tx_is_masked(r, *action) : a.keys.is_open)
        return read_frame(&a);
    return read_frame(&a) && (a.pattern == OWN_POINTS ? read_own_points(&a) : read_pattern(&a)) &&
           lay_out(r, &a.layout);
}

/* A faulty block stops those after it, though the checker goes on to find their faults too. */
bool tx_read_advwm(tx_reader *r)
{
    for (tx_str rest = r->text, block; rest.length > 0;) {
        tx_str_cut(rest, TX_STR("---"), &block, &rest);
        if (read_advwm_block(r, tx_trim(block)))
            continue;
        if (r->floor)
            return false;
        tx_pass_fault_on(r);
    }
    return true;
}

/* ---- The JSON of place and mark ---- */

tx_marker_name tx_name_of_marker(int marker)
{
    tx_marker_name name = {0};
    const char *word = tx_marker_names[marker + 1];
    for (size_t i = 0; word[i]; i++)
        name.text[i] = tx_ascii_lower(word[i]);
    return name;
}

#if TX_HAVE_JANSSON

/* Rewrites what PostNamazu accepts beyond JSON: 0x integers, and a comma before a '}'. */
static tx_str as_strict_json(tx_builder *out, tx_str text)
{
    bool is_in_string = false;
    for (size_t at = 0; at < text.length; at++) {
        tx_str rest = tx_str_from(text, at);
        size_t length = rest.data[0] == '\\' && rest.length > 1 ? 2 : 1;
        uint64_t bits;
        is_in_string ^= rest.data[0] == '"';
        if (!is_in_string && rest.data[0] == '0' && tx_ascii_lower(rest.data[1]) == 'x')
            length = 2 + strspn(rest.data + 2, "0123456789abcdefABCDEF");
        if (length > 2 && tx_read_bits(tx_str_slice(rest, 2, length), 4, &bits))
            tx_add_integer(out, (int64_t)bits);
        else if (is_in_string || rest.data[0] != ',' ||
                 !tx_str_starts(tx_trim_start(tx_str_from(rest, 1)), TX_STR("}")))
            tx_add(out, tx_str_slice(rest, 0, length));
        at += length - 1;
    }
    return tx_builder_finish(out);
}

static bool read_json(tx_reader *r, bool (*use)(tx_reader *r, json_t *object))
{
    tx_builder out = tx_builder_in(r->scratch, SIZE_MAX / 2);
    tx_str strict = as_strict_json(&out, r->text);
    if (out.status != TX_OK)
        return tx_fail_memory(&r->error);
    json_error_t why;
    json_t *value = tx_parse_json(strict.data, strict.length, &why);
    bool ok = json_is_object(value) && use(r, value);
    tx_str place = tx_trim(r->text), rest = r->text;
    if (!json_is_object(value))
        tx_set_error(&r->error, TX_ERROR_SYNTAX, "this is no valid JSON object");
    for (int line = 0; !value && line < why.line; line++)
        tx_next_line(&rest, &place);
    json_decref(value);
    return ok || tx_fault_at(r, place);
}

/* Names ignore case, and a null counts as absent. */
static json_t *member_of(json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (!json_is_null(value) && tx_str_equal_nocase(tx_str_of(key), tx_str_of(name)))
            return value;
    }
    return NULL;
}

/* A number or a truth value, quoted or not. An absent member leaves *number as it is. */
static bool read_member(tx_reader *r, json_t *object, const char *name, double *number)
{
    json_t *value = member_of(object, name);
    tx_str text = tx_str_given(json_string_value(value), TX_STRLEN);
    bool truth;
    if (json_is_number(value) || json_is_boolean(value))
        *number = json_is_true(value) ? 1 : json_number_value(value);
    else if (tx_read_truth(text, &truth))
        *number = truth;
    else if (value && !tx_read_float_text(text, number))
        *number = INFINITY;
    return fabs(*number) <= TX_LARGEST_DRAWN ||
           tx_fail(&r->error, TX_ERROR_VALUE, "'%s' has a value that it cannot take", name);
}

/* The JSON has the game's own axes, whose Y is the height. */
static bool place_from(tx_reader *r, json_t *object)
{
    double is_local = 1;
    if (!read_member(r, object, "LocalOnly", &is_local))
        return false;
    layout l = {.is_public = is_local == 0};
    for (size_t i = 0; i < TX_WAYMARKS; i++) {
        json_t *mark = member_of(object, tx_waymark_names[i]);
        double *position = l.marks[i].position, active = 0;
        if (mark && !json_is_object(mark))
            return tx_fail(&r->error, TX_ERROR_VALUE, "'%s' has a value that it cannot take",
                           tx_waymark_names[i]);
        if (!read_member(r, mark, "X", &position[0]) || !read_member(r, mark, "Z", &position[1]) ||
            !read_member(r, mark, "Y", &position[2]) || !read_member(r, mark, "Active", &active))
            return false;
        l.is_set[i] = mark != NULL;
        l.marks[i].active = active != 0;
    }
    return lay_out(r, &l);
}

/* Gives the MarkerID, which is one less than the MarkType, and so -1 for none. */
static bool read_marker(tx_reader *r, json_t *object, int *marker)
{
    json_t *value = member_of(object, "MarkType");
    tx_str name = tx_trim(tx_str_given(json_string_value(value), TX_STRLEN));
    double type = json_number_value(value);
    if (!json_is_integer(value) && !tx_read_float_text(name, &type))
        type = tx_find_marker(name) < 0 ? -1 : tx_find_marker(name) + 1;
    if (type < 0 || type > TX_MARKERS || type != rint(type))
        return tx_fail(&r->error, TX_ERROR_VALUE,
                       "MarkType must be a marker such as attack1, bind2 or square, or its number");
    *marker = (int)type - 1;
    return true;
}

static tx_entity *find_bearer(const tx_state *state, double id, const char *name)
{
    tx_entity *found = id >= 1 && id <= UINT32_MAX ? tx_entity_find(state, (uint32_t)id) : NULL;
    for (tx_entity *each = NULL; !found && name && (each = tx_entity_next(state, each));)
        found = strcmp(each->name.data, name) == 0 ? each : NULL;
    return found;
}

static bool mark_from(tx_reader *r, json_t *object)
{
    const double nobody = 0xE0000000;
    const char *name = json_string_value(member_of(object, "Name"));
    double id = 0;
    int marker;
    if (!read_marker(r, object, &marker) || !read_member(r, object, "ActorID", &id))
        return false;
    if (!name && !member_of(object, "ActorID"))
        return tx_fail(&r->error, TX_ERROR_ARGUMENTS, "a mark needs an ActorID or a Name");
    if (!r->floor)
        return true;
    tx_entity *bearer = id == nobody ? NULL : find_bearer(r->floor->world->state, id, name);
    char hex[TX_NUMBER_SIZE];
    tx_str wanted = {hex, tx_format_hex((uint64_t)fmin(fabs(id), UINT32_MAX), 8, hex)};
    wanted = name ? tx_str_of(name) : wanted;
    if (!bearer && id != nobody)
        return tx_fail(&r->error, TX_ERROR_VALUE, "there is no entity '%.*s' to mark",
                       TX_QUOTE(wanted));
    tx_set_marker(r->floor->world, marker, bearer);
    if (bearer && marker >= 0)
        tx_say(r, TX_MARKS, N_("'%.*s' with the marker %.*s"),
               TX_QUOTE(tx_str_of(bearer->name.data)),
               TX_QUOTE(tx_str_of(tx_name_of_marker(marker).text)));
    else if (bearer)
        tx_say(r, TX_ERASES, N_("the marker of '%.*s'"), TX_QUOTE(tx_str_of(bearer->name.data)));
    else if (marker >= 0)
        tx_say(r, TX_ERASES, N_("the marker %.*s"),
               TX_QUOTE(tx_str_of(tx_name_of_marker(marker).text)));
    return true;
}

#else

#define read_json(r, use) \
    (!(r)->floor || tx_fail(&(r)->error, TX_ERROR_UNSUPPORTED, "this build cannot read JSON"))

#endif

bool tx_read_place(tx_reader *r)
{
    tx_str text = tx_trim(r->text);
    size_t command = tx_find_word(r, commands, NO_COMMAND, text);
    if (command != NO_COMMAND || tx_is_masked(r, text))
        return obey(r, command);
    if (tx_str_starts(text, TX_STR("{")))
        return read_json(r, place_from);
    return tx_fail_at(r, text, TX_ERROR_SYNTAX, "place takes JSON, or one of save, load and clear");
}

bool tx_read_mark(tx_reader *r)
{
    return tx_is_masked(r, r->text) || read_json(r, mark_from);
}
