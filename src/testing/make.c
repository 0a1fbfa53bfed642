/* Writing a test from a log. The lines up to the end of the pull become the steps of a draft, and
 * reduce.c leaves out those that do not matter. The rest are disguised, reduced once more, and
 * written with the call-outs that they give. That text is then read and run like any other test. */
#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "fight/world.h"
#include "simulation/simulator.h"
#include "state/stores.h"
#include "testing/disguise.h"
#include "testing/test.h"

#define HEADING "# Made by trigex. It replaces this file only while it has the checksum "
enum { CHECKSUM_LENGTH = 8 };

typedef struct added_pack {
    const tx_pack *pack;
    const char *path;
} added_pack;

struct tx_test_maker {
    const tx_engine *engine;
    tx_test_plan plan;
    tx_test *draft; /* its arena is the maker's too */
    tx_arena scratch;
    tx_log *log;
    tx_state *state;
    tx_state *settings;  /* what configuration files have brought */
    tx_simulator *scout; /* without packs; it finds the pull, the party and the player */
    tx_disguise disguise;
    added_pack *packs;
    size_t pack_count, pack_capacity;
    tx_test_goal goal;
    const tx_test_step *real_steps; /* those that matter, before they are disguised */
    size_t real_count;
    size_t lost; /* call-outs that come only with the real names */
    bool has_enough, is_out_of_memory, has_written;
};

static tx_builder new_text(tx_test_maker *maker)
{
    return tx_builder_in(&maker->draft->arena, SIZE_MAX);
}

static tx_str finished(tx_test_maker *maker, tx_builder *text)
{
    tx_str result = tx_builder_finish(text);
    maker->is_out_of_memory |= text->status != TX_OK || maker->disguise.is_out_of_memory;
    return result;
}

static tx_status status_of(const tx_test_maker *maker, tx_error *error)
{
    if (maker->is_out_of_memory)
        tx_fail_memory(error);
    return maker->is_out_of_memory ? TX_ERROR_MEMORY : TX_OK;
}

/* ---- Gathering ---- */

/* Adds text so that a template gives it back: `¤{` stands for `${`, and `¤1` for `$1`. Those two
 * signs have no escape of their own, so where the game's text has one, it gets a question mark. */
static void add_as_template(tx_builder *out, tx_str text)
{
    while (text.length > 0) {
        size_t length = tx_smaller(strcspn(text.data, "$\r\n\xC2\xE2"), text.length);
        uint32_t c = length > 0 ? 'a' : tx_utf8_next(text, &length);
        while (c == '$' && length < text.length && text.data[length] == '$')
            length++;
        tx_str piece = tx_str_slice(text, 0, length);
        text = tx_str_from(text, length);
        if (c == '$' && text.length > 0 && (text.data[0] == '{' || tx_is_digit(text.data[0])))
            tx_add_replacing(out, piece, TX_STR("$"), TX_STR("¤"));
        else if (c == U'¤' || c == U'⏎' || c == '\0')
            tx_add_char(out, '?');
        else if (c != '\r')
            tx_add(out, c == '\n' ? TX_STR(TX_LINE_BREAK) : piece);
    }
}

static tx_builder new_scratch_text(tx_test_maker *maker)
{
    tx_arena_reset(&maker->scratch);
    return tx_builder_in(&maker->scratch, SIZE_MAX);
}

/* Adds a step for that line of the log, or for 0. Text that cannot be a step is left out. */
static void add_step(tx_test_maker *maker, size_t line, tx_builder *text)
{
    if (!tx_add_test_line(maker->draft, line, finished(maker, text)))
        maker->is_out_of_memory |= maker->draft->error.code == TX_ERROR_MEMORY;
}

static void add_index(tx_builder *out, const char *key, size_t number)
{
    if (!key && number == 0)
        return;
    tx_add_char(out, '[');
    if (key)
        tx_add_string(out, key);
    else
        tx_add_integer(out, (int64_t)number);
    tx_add_char(out, ']');
}

typedef struct variable_visit {
    tx_test_maker *maker;
    tx_store store;
    const char *last_name;
} variable_visit;

/* A dict gets a line for each key, so that only those which are read stay in the test. A settings
 * form keeps the names of the computer and its user under "env". */
static void add_variable(void *user, const tx_item *item)
{
    variable_visit *visit = user;
    tx_test_maker *maker = visit->maker;
    if (item->key ? tx_is_named("env", tx_str_of(item->key), false)
                  : visit->last_name && strcmp(visit->last_name, item->name) == 0)
        return;
    visit->last_name = item->name;
    bool is_single = item->key || tx_stores[visit->store].kind == TX_SINGLE_VALUE;
    bool needs_quotes = strpbrk(item->name, " =") || (item->key && strpbrk(item->key, " ="));
    tx_builder text = new_scratch_text(maker), step = text;
    tx_add_string(&text, needs_quotes ? "set \"" : "set ");
    tx_add_string(&text, tx_stores[visit->store].prefix);
    tx_add_string(&text, item->name);
    add_index(&text, item->key, 0);
    tx_add_string(&text, needs_quotes ? "\" = " : " = ");
    if (is_single) {
        tx_add_char(&text, '"');
        tx_add_string(&text, item->marked_text);
        tx_add_char(&text, '"');
    } else if (tx_get_typed(maker->plan.state, visit->store, item->name, tx_add_written, &text,
                            NULL) != TX_OK) {
        maker->is_out_of_memory = true;
    }
    tx_str setting = finished(maker, &text);
    add_as_template(&step, setting);
    if (!tx_looks_secret(setting))
        add_step(maker, 0, &step);
}

tx_test_maker *tx_test_maker_new(const tx_engine *engine, const tx_test_plan *plan)
{
    tx_test *draft = tx_new_test(engine);
    tx_test_maker *maker = draft ? tx_arena_zeroed(&draft->arena, 1, sizeof *maker) : NULL;
    if (!maker) {
        tx_test_free(draft);
        return NULL;
    }
    maker->engine = engine;
    maker->plan = plan ? *plan : (tx_test_plan){0};
    maker->draft = draft;
    tx_arena_init(&maker->scratch, &draft->allocator, NULL, 0);
    tx_start_disguise(&maker->disguise, &draft->arena);
    maker->goal = (tx_test_goal){maker->plan.trigger, maker->plan.log_line,
                                 maker->plan.pull ? INFINITY : -INFINITY, .end = INFINITY};
    if (maker->plan.seats && maker->plan.seats[0]) {
        tx_builder seats = new_scratch_text(maker);
        tx_add_string(&seats, "seats ");
        add_as_template(&seats, tx_str_of(maker->plan.seats));
        add_step(maker, 0, &seats);
    }
    for (tx_store store = TX_SCALARS; maker->plan.state && tx_describe_store(store); store++)
        tx_state_visit(maker->plan.state, store, add_variable,
                       &(variable_visit){.maker = maker, .store = store});
    if (maker->is_out_of_memory || !(maker->log = tx_log_new(engine, NULL, NULL)) ||
        !(maker->state = tx_state_new(engine)) || !(maker->settings = tx_state_new(engine)) ||
        !(maker->scout = tx_simulator_new(engine, maker->state, NULL, NULL, NULL))) {
        tx_test_maker_free(maker);
        return NULL;
    }
    /* A player or seats that are refused here are not found, which writing then reports. */
    maker->scout->seats.is_read = true;
    tx_simulator_set_seats(maker->scout, maker->plan.seats, NULL);
    tx_world_set_player(maker->scout->world, maker->plan.player, NULL);
    return maker;
}

void tx_test_maker_free(tx_test_maker *maker)
{
    if (!maker)
        return;
    tx_simulator_free(maker->scout);
    tx_state_free(maker->state);
    tx_state_free(maker->settings);
    tx_log_free(maker->log);
    tx_arena_free(&maker->scratch);
    tx_test_free(maker->draft);
}

tx_status tx_test_maker_add_pack(tx_test_maker *maker, const tx_pack *pack, const char *path,
                                 tx_error *error)
{
    tx_arena *arena = &maker->draft->arena;
    path = tx_arena_string(arena, tx_str_given(path, TX_STRLEN));
    maker->is_out_of_memory |=
        !path || !TX_RESERVE(arena, maker->packs, maker->pack_capacity, maker->pack_count + 1);
    if (maker->is_out_of_memory)
        return status_of(maker, error);
    tx_status status = tx_pack_seed(pack, maker->settings, false, error);
    status = status == TX_OK ? tx_test_add_pack(maker->draft, pack, error) : status;
    if (status == TX_OK)
        maker->packs[maker->pack_count++] = (added_pack){pack, path};
    return status;
}

/* The goal has the pull's times and not its number, which changes as lines are left out. */
static void follow_pull(tx_test_maker *maker, const tx_line *line)
{
    const tx_pull *pull = tx_world_pull(maker->scout->world);
    if (tx_world_changes(maker->scout->world) & TX_PULL_STARTED &&
        (maker->plan.pull || line->number <= maker->plan.log_line))
        maker->goal.pull_line = line->number;
    if (!pull || pull->number != maker->plan.pull)
        return;
    maker->has_enough = pull->outcome != TX_PULL_RUNNING;
    maker->goal.start = fmin(maker->goal.start, tx_world_time(maker->scout->world));
    maker->goal.end = maker->has_enough ? tx_world_time(maker->scout->world) : INFINITY;
}

tx_status tx_test_maker_take_line(tx_test_maker *maker, const tx_line *line, tx_error *error)
{
    if (maker->has_enough)
        return TX_OK;
    tx_status status = tx_simulator_play(maker->scout, line, error);
    if (status != TX_OK)
        return status;
    follow_pull(maker, line);
    tx_learn_players(&maker->disguise, line);
    if (!tx_is_private_line(line) && !(maker->plan.any_zone && line->type == TX_ZONE_LINE)) {
        tx_builder text = new_scratch_text(maker);
        add_as_template(&text, tx_str_slice(line->network, 0, line->starts[line->count] - 1));
        tx_add_char(&text, '|'); /* the hash is left out */
        add_step(maker, line->number, &text);
    }
    return status_of(maker, error);
}

tx_status tx_test_maker_feed(tx_test_maker *maker, const void *bytes, size_t length,
                             tx_error *error)
{
    tx_status status = maker->has_enough ? TX_OK : tx_log_feed(maker->log, bytes, length, error);
    for (const tx_line *line; status == TX_OK && (line = tx_log_next(maker->log));)
        status = tx_test_maker_take_line(maker, line, error);
    maker->has_enough |= length == 0;
    return status;
}

bool tx_test_maker_has_enough(const tx_test_maker *maker)
{
    return maker->has_enough;
}

/* ---- The draft ---- */

/* Names the party for their seats, and lists them. A light party gets the names of a tank, a healer
 * and two of the others. */
static tx_str give_out_seats(tx_test_maker *maker)
{
    static const size_t light_party[] = {0, 2, 4, 5};
    uint32_t ids[TX_PARTY_SIZE];
    size_t count = tx_simulator_seats(maker->scout, ids);
    count = count > 0 ? count : tx_world_party(maker->scout->world, ids);
    tx_builder seats = new_text(maker);
    for (size_t i = 0; i < count; i++) {
        tx_give_seat(&maker->disguise, ids[i], count == TX_COUNT(light_party) ? light_party[i] : i);
        tx_add_string(&seats, i == 0 ? "seats " : ", ");
        tx_add_alias(&maker->disguise, ids[i], &seats);
    }
    return finished(maker, &seats);
}

static void add_disguised_step(tx_test_maker *maker, const tx_test_step *real, tx_str seats)
{
    tx_str source = tx_str_of(real->source);
    tx_builder text = new_scratch_text(maker);
    if (real->verb == TX_TEST_SEATS) {
        tx_add(&text, seats);
    } else if (real->verb == TX_TEST_SET) {
        size_t name_end = strcspn(source.data, "[=");
        tx_add_disguised_text(&maker->disguise, tx_str_slice(source, 0, name_end), false, &text);
        tx_add_disguised_text(&maker->disguise, tx_str_from(source, name_end), true, &text);
    } else {
        const tx_line *line = tx_log_read_line(maker->log, source.data, source.length, NULL);
        maker->is_out_of_memory |= !line; /* it has been played, so nothing else can be wrong */
        if (line)
            tx_add_disguised_line(&maker->disguise, line, &text);
    }
    add_step(maker, real->line, &text);
}

/* Makes the draft anew from the real steps, and counts its wanted call-outs. */
static bool draft_with(tx_test_maker *maker, tx_naming naming, size_t *call_outs)
{
    maker->disguise.naming = naming;
    tx_str seats = give_out_seats(maker);
    if (tx_player(maker->state)) {
        tx_builder alias = new_text(maker);
        tx_add_alias(&maker->disguise, tx_player(maker->state), &alias);
        maker->goal.player = finished(maker, &alias).data;
    }
    maker->draft->step_count = 0;
    for (size_t i = 0; i < maker->real_count; i++)
        add_disguised_step(maker, &maker->real_steps[i], seats);
    return !maker->is_out_of_memory && tx_count_wanted(maker->draft, &maker->goal, call_outs);
}

/* The player is chosen by ID, since two may have one name. */
static bool find_real_steps(tx_test_maker *maker, size_t *call_outs)
{
    tx_test *draft = maker->draft;
    char id[TX_NUMBER_SIZE];
    tx_format_hex(tx_player(maker->state), 8, id);
    tx_test_goal goal = maker->goal;
    goal.player = tx_player(maker->state) ? id : NULL;
    if (!tx_reduce_test(draft, &goal, call_outs))
        return false;
    if (*call_outs == 0)
        return tx_fail(&draft->error, TX_ERROR_VALUE,
                       "there is no call-out, spoken or shown, for a test to expect");
    maker->real_count = draft->step_count;
    maker->real_steps =
        tx_arena_copy(&draft->arena, draft->steps, draft->step_count * sizeof *draft->steps);
    return maker->real_steps || tx_fail_memory(&draft->error);
}

/* A regex may refuse a name such as H1, so full names are used if they lose fewer call-outs. */
static bool make_draft(tx_test_maker *maker)
{
    size_t real, kept, with_full = 0;
    if (!find_real_steps(maker, &real) || !draft_with(maker, TX_SEAT_NAMES, &kept))
        return false;
    if (kept < real && (!draft_with(maker, TX_FULL_NAMES, &with_full) ||
                        (with_full <= kept && !draft_with(maker, TX_SEAT_NAMES, &kept))))
        return false;
    if (!tx_reduce_test(maker->draft, &maker->goal, &kept))
        return false;
    maker->lost = real - tx_smaller(real, kept);
    return kept > 0 || tx_fail(&maker->draft->error, TX_ERROR_VALUE,
                               "the call-outs come only with a player's real name, ID or world");
}

/* ---- Writing ---- */

/* The longest value that a configuration file has brought and that is in a call-out. */
typedef struct setting_search {
    tx_str said;
    tx_store store, found_store;
    tx_item found;
} setting_search;

static void consider_setting(void *user, const tx_item *item)
{
    enum { SHORTEST_SECRET = 4 };
    setting_search *search = user;
    if (item->text && item->length >= SHORTEST_SECRET && item->length > search->found.length &&
        tx_str_contains(search->said, (tx_str){item->text, item->length})) {
        search->found = *item;
        search->found_store = search->store;
    }
}

/* A configuration's values may be secret, so a `says` reads them and does not spell them out. */
static void add_said(tx_builder *out, tx_str said, const tx_state *settings)
{
    while (said.length > 0) {
        setting_search search = {.said = said};
        for (search.store = TX_SPECIALS; tx_describe_store(search.store); search.store++)
            if (search.store == TX_SPECIALS || tx_stores[search.store].is_persistent)
                tx_state_visit(settings, search.store, consider_setting, &search);
        const tx_item *item = &search.found;
        if (!item->text) {
            add_as_template(out, said);
            return;
        }
        size_t at = tx_str_find(said, (tx_str){item->text, item->length});
        add_said(out, tx_str_slice(said, 0, at), settings);
        tx_store_kind kind = tx_stores[search.found_store].kind;
        tx_add(out, TX_STR("${"));
        tx_add_string(out, tx_stores[search.found_store].prefix);
        tx_add_string(out, item->name);
        add_index(out, NULL, kind == TX_TABLE ? item->column : 0);
        add_index(out, item->key, kind == TX_SINGLE_VALUE ? 0 : item->row);
        tx_add_char(out, '}');
        said = tx_str_from(said, at + item->length);
    }
}

static void add_line_of_test(tx_builder *out, const char *keyword, const char *text)
{
    tx_add_string(out, keyword);
    tx_add_string(out, text);
    tx_add_char(out, '\n');
}

/* Each `says` follows the lines that came before its call-out, but does not part a line from its
 * late positions. */
static void add_steps(tx_test_maker *maker, bool is_parsed, tx_builder *out)
{
    const tx_test *draft = maker->draft;
    const tx_test_call_outs *came = &draft->pass.came;
    for (size_t i = 0, said = 0; i <= draft->step_count; i++) {
        const tx_test_step *step = i < draft->step_count ? &draft->steps[i] : NULL;
        const tx_line *line = step && step->verb == TX_TEST_LOG
                                  ? tx_log_read_line(maker->log, step->source, TX_STRLEN, NULL)
                                  : NULL;
        maker->is_out_of_memory |= step && step->verb == TX_TEST_LOG && !line;
        bool may_part = line && !(i > 0 && step[-1].joins_next);
        while (said < came->count &&
               (!step || (may_part && came->items[said].clock < tx_line_time(line)))) {
            tx_add(out, TX_STR("says "));
            add_said(out, came->items[said++].text, maker->settings);
            tx_add_char(out, '\n');
        }
        if (step)
            add_line_of_test(out, "",
                             line && is_parsed ? tx_line_parsed(line, NULL) : step->source);
    }
}

static tx_str write_test(tx_test_maker *maker, bool is_parsed)
{
    tx_builder out = new_text(maker);
    tx_add(&out, TX_STR(HEADING "00000000\n"));
    for (size_t i = 0; i < maker->pack_count; i++)
        if (maker->packs[i].path[0])
            add_line_of_test(&out, "pack ", maker->packs[i].path);
    if (maker->goal.player)
        add_line_of_test(&out, "vary _me = ", maker->goal.player);
    if (maker->lost > 0) {
        tx_add(&out,
               TX_STR("# Call-outs that are left out, as they need a real name, ID or world: "));
        tx_add_integer(&out, (int64_t)maker->lost);
        tx_add_char(&out, '\n');
    }
    tx_add_char(&out, '\n');
    add_steps(maker, is_parsed, &out);
    tx_str text = finished(maker, &out);
    if (text.length > 0) {
        char hex[TX_NUMBER_SIZE];
        tx_format_hex(tx_hash(tx_str_from(text, strlen(HEADING) + CHECKSUM_LENGTH)),
                      CHECKSUM_LENGTH, hex);
        memcpy(out.data + strlen(HEADING), hex, CHECKSUM_LENGTH);
    }
    return text;
}

bool tx_test_is_unedited(const char *bytes, size_t length)
{
    tx_str text = tx_str_given(bytes, length);
    size_t end = strlen(HEADING) + CHECKSUM_LENGTH;
    uint32_t checksum;
    return text.length > end && tx_str_starts(text, TX_STR(HEADING)) &&
           tx_read_hex32(tx_str_slice(text, strlen(HEADING), end), &checksum) &&
           checksum == tx_hash(tx_str_from(text, end));
}

static bool passes(tx_test_maker *maker, tx_str text)
{
    tx_error *error = &maker->draft->error;
    tx_test *test = tx_test_read(maker->engine, text.data, text.length, error);
    bool ok = test != NULL;
    for (size_t i = 0; ok && i < maker->pack_count; i++)
        ok = tx_test_add_pack(test, maker->packs[i].pack, error) == TX_OK;
    const tx_test_run *run = ok ? tx_test_play(test, 0, NULL, NULL, error) : NULL;
    const tx_test_failure *failure = run ? run->failure : NULL;
    if (failure) {
        tx_set_error(error, TX_ERROR_VALUE, "no test would pass: %s", failure->message);
        if (failure->trigger)
            tx_set_hint(error, "see the trigger '%.*s'",
                        TX_QUOTE(tx_str_of(failure->trigger->name)));
    }
    maker->is_out_of_memory |= !run && error->code == TX_ERROR_MEMORY;
    ok = run && !failure;
    tx_test_free(test);
    return ok;
}

/* The parsed form is the one that authors read, but a colon in a name makes it ambiguous. */
static const char *make_test(tx_test_maker *maker)
{
    tx_test *draft = maker->draft;
    if (maker->plan.player && !tx_world_found_player(maker->scout->world))
        return tx_fail(&draft->error, TX_ERROR_NAME, "no player has the name or ID '%s'",
                       maker->plan.player),
               NULL;
    if (!make_draft(maker))
        return NULL;
    tx_str text = write_test(maker, true);
    if (passes(maker, text))
        return text.data;
    text = write_test(maker, false);
    return passes(maker, text) ? text.data : NULL;
}

const char *tx_test_maker_write(tx_test_maker *maker, tx_error *error)
{
    if (maker->has_written)
        return tx_fail(error, TX_ERROR_USAGE, "a maker writes only one test"), NULL;
    maker->has_enough = maker->has_written = true;
    const char *text = make_test(maker);
    if (!text && error)
        *error = maker->draft->error;
    return status_of(maker, error) == TX_OK ? text : NULL;
}
