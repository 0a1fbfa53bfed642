/* trigex simulate */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "cli/commands/timeline.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "pack/model.h"

static const option pull_option = {"--pull", NULL, "N", N_("show only this pull")};
static const option pulls_option = {"--pulls", NULL, NULL,
                                    N_("list the log's pulls, and do no more")};
static const option all_option = {"--all", NULL, NULL, N_("show messages and other plumbing too")};
static const option trace_option = {"--trace", NULL, NULL,
                                    N_("show each match, condition and change of a variable too")};
static const option why_option = {"--why", NULL, "TRIGGER",
                                  N_("say what stopped the trigger with this name or ID")};
static const option expect_option = {"--expect", NULL, "FILE",
                                     N_("show only what differs from this earlier --json output")};
static const option any_zone_option = {"--any-zone", NULL, NULL, N_("let every zone filter pass")};
static const option seed_option = {"--seed", NULL, "N", N_("the seed of random(); by default 0")};
static const option *const options[] = {
    &pull_option, &pulls_option,  &me_option,         &all_option,  &trace_option,
    &why_option,  &expect_option, &json_option,       &zone_option, &any_zone_option,
    &seed_option, &state_option,  &save_state_option, &at_option,   NULL};

enum { MOST_VIEWERS = 48, MOST_WATCHED = 32, ID_SIZE = 9 };

typedef struct session session;

/* The fight as one player's Triggernometry sees it. */
typedef struct viewer {
    session *s;
    char id[ID_SIZE]; /* with --me all, as is the name */
    char *name;
    workspace space;
    tx_world *world;
    tx_simulator *simulator;
} viewer;

struct session {
    const invocation *call;
    path_list paths;
    tx_pack **packs;
    viewer viewers[MOST_VIEWERS];
    size_t viewer_count;
    fight_log log;
    timeline timeline;
    expectation expected;
    uint64_t pull, seed;
    bool as_json, is_for_all, has_failed;
    bool is_over; /* the chosen pull has ended */
    const tx_part *watched[MOST_WATCHED];
    size_t watched_counts[MOST_WATCHED]; /* how often each had fired when counting began */
    size_t watched_count;
    size_t *fire_counts; /* of each trigger, when they were last counted */
};

static void must_succeed(tx_status status)
{
    if (status != TX_OK)
        must_have(NULL);
}

/* ---- Counting ---- */

static size_t fire_count(const session *s, const tx_part *trigger)
{
    size_t count = 0;
    for (size_t i = 0; i < s->viewer_count; i++)
        count += tx_simulator_fire_count(s->viewers[i].simulator, trigger);
    return count;
}

/* Both are since the last call. */
static void count_firings(session *s, size_t *triggers, size_t *firings)
{
    size_t *last = s->fire_counts;
    *triggers = *firings = 0;
    for (size_t p = 0; p < s->paths.count; p++) {
        for (size_t i = 0; i < s->packs[p]->trigger_count; i++, last++) {
            size_t now = fire_count(s, &s->packs[p]->triggers[i]->element.part);
            *triggers += now > *last;
            *firings += now - *last;
            *last = now;
        }
    }
}

static void start_counting(session *s)
{
    size_t triggers, firings;
    count_firings(s, &triggers, &firings);
    for (size_t i = 0; i < s->watched_count; i++) {
        must_succeed(tx_simulator_watch(s->viewers[0].simulator, s->watched[i]));
        s->watched_counts[i] = fire_count(s, s->watched[i]);
    }
}

/* ---- Reports ---- */

static bool prints_timeline(const session *s)
{
    return !s->as_json && !s->expected.effects;
}

static bool is_in_party(const viewer *v)
{
    uint32_t ids[TX_PARTY_SIZE];
    for (size_t i = tx_world_party(v->world, ids); i-- > 0;)
        if (ids[i] == strtoul(v->id, NULL, 16))
            return true;
    return false;
}

static bool is_wanted(const viewer *v, const tx_report *report)
{
    const session *s = v->s;
    bool is_watched = s->watched_count == 0;
    for (size_t i = 0; i < s->watched_count; i++)
        is_watched |= s->watched[i] == report->trigger;
    return is_watched && (s->pull == 0 || s->pull == report->pull) && (!v->name || is_in_party(v));
}

static void on_pull(session *s, const tx_report *report)
{
    bool has_ended = strcmp(report->kind, "end") == 0;
    if (s->pull == report->pull && !has_ended)
        start_counting(s);
    if (has_ended && (s->pull == 0 || s->pull == report->pull) && prints_timeline(s) &&
        s->watched_count == 0)
        timeline_add(&s->timeline, report, s->viewers[0].name);
    s->is_over = has_ended && s->pull == report->pull;
}

static void on_report(void *user, const tx_report *report)
{
    viewer *v = user;
    session *s = v->s;
    if (v == s->viewers && report->type == TX_REPORT_NOTE)
        timeline_explain(&s->timeline, report);
    if (v == s->viewers && report->type == TX_REPORT_PULL)
        on_pull(s, report);
    if (report->type == TX_REPORT_NOTE || report->type == TX_REPORT_PULL || !is_wanted(v, report))
        return;
    s->has_failed |= report->error != NULL;
    if (prints_timeline(s)) {
        timeline_add(&s->timeline, report, v->name);
        if (report->error)
            timeline_explain(&s->timeline, report);
        return;
    }
    json_t *object = json_of_report(&s->timeline, report, v->name);
    fight_log_hide_bar(&s->log);
    if (s->expected.effects && report->type == TX_REPORT_EFFECT)
        expectation_meet(&s->expected, object);
    if (s->as_json)
        json_write_line(stdout, json_incref(object));
    json_decref(object);
}

/* ---- Playing ---- */

static bool flush(session *s)
{
    size_t present = 0;
    for (size_t i = 0; json_array_size(s->timeline.moment) > 0 && i < s->viewer_count; i++)
        present += is_in_party(&s->viewers[i]);
    timeline_flush(&s->timeline, present);
    return !ferror(stdout);
}

static bool advance(void *user, double time)
{
    session *s = user;
    for (viewer *v = s->viewers; v < s->viewers + s->viewer_count && !s->is_over; v++)
        must_succeed(tx_simulator_run_until(v->simulator, time - s->log.first_time, NULL));
    return flush(s);
}

static bool on_line(void *user, const tx_line *line)
{
    session *s = user;
    for (size_t i = 0; i < s->viewer_count; i++)
        must_succeed(tx_simulator_play(s->viewers[i].simulator, line, NULL));
    return flush(s) && !s->is_over;
}

/* ---- A first reading, for the pulls or the party ---- */

static void note_party(session *s)
{
    uint32_t ids[TX_PARTY_SIZE];
    size_t count = tx_world_party(s->log.world, ids);
    for (size_t i = 0; i < count && s->viewer_count < MOST_VIEWERS; i++) {
        const tx_entity *entity = tx_entity_find(s->log.space->state, ids[i]);
        viewer *v = s->viewers;
        while (v->name && strtoul(v->id, NULL, 16) != ids[i])
            v++;
        if (!entity || v->name)
            continue;
        snprintf(v->id, sizeof v->id, "%08X", (unsigned)ids[i]);
        v->name = format_text("%s", tx_entity_text(entity, tx_property("Name")));
        s->viewer_count++;
    }
}

static bool scan_line(void *user, const tx_line *line)
{
    session *s = user;
    must_succeed(tx_world_apply(s->log.world, line, NULL));
    unsigned changes = tx_world_changes(s->log.world);
    const tx_pull *pull = tx_world_pull(s->log.world);
    if (s->is_for_all && changes & TX_PULL_STARTED && (s->pull == 0 || s->pull == pull->number))
        note_party(s);
    if (!s->is_for_all && changes & TX_PULL_ENDED) {
        fight_log_hide_bar(&s->log);
        print_pull(&s->log, pull, s->as_json);
    }
    return !ferror(stdout);
}

static int scan(session *s)
{
    workspace space;
    int status = open_workspace(&space, s->call, s->call->operand_count);
    s->log = (fight_log){.call = s->call, .space = &space, .user = s, .line = scan_line};
    if (status == STATUS_OK) {
        s->log.world = s->is_for_all ? must_have(tx_world_new(space.state, NULL, NULL))
                                     : fight_log_world(&s->log, space.state, NULL);
        status = fight_log_play(&s->log);
    }
    const tx_pull *pull = status == STATUS_OK ? tx_world_pull(s->log.world) : NULL;
    if (status == STATUS_OK && s->is_for_all && s->viewer_count == 0)
        note_party(s);
    else if (status == STATUS_OK && !s->is_for_all && !pull)
        complain("%s: the log has no pull", s->call->operands[0]);
    else if (pull && !s->is_for_all && pull->outcome == TX_PULL_RUNNING)
        print_pull(&s->log, pull, s->as_json);
    if (status == STATUS_OK && s->is_for_all && s->viewer_count == 0)
        status = complain("%s: the log names no party and no player", s->call->operands[0]);
    if (status == STATUS_OK && s->is_for_all && s->viewer_count == 1)
        complain("%s: the log lists no party, so everyone is just '%s'", s->call->operands[0],
                 s->viewers[0].name);
    tx_world_free(s->log.world);
    workspace_free(&space);
    return status;
}

/* ---- Setting up ---- */

static int read_packs(session *s)
{
    size_t trigger_count = 0;
    s->packs = must_have(calloc(s->paths.count, sizeof(tx_pack *)));
    for (size_t i = 0; i < s->paths.count; i++) {
        tx_error error;
        const char *path = s->paths.paths[i];
        s->packs[i] = read_pack_file(s->viewers[0].space.engine, path, &error);
        if (!s->packs[i] && error.code != TX_ERROR_SYNTAX)
            return complain("%s: %s", path, error.message);
        if (!s->packs[i]) {
            complain("%s:%zu: %s", path, error.start, error.message);
            return STATUS_FAULT;
        }
        trigger_count += s->packs[i]->trigger_count;
    }
    s->fire_counts = must_have(calloc(trigger_count + 1, sizeof *s->fire_counts));
    return STATUS_OK;
}

/* A whole name or ID is looked for first, and then a part of a name. */
static int find_watched(session *s, const char *name)
{
    tx_suggestion nearest = tx_suggestion_for(tx_str_of(name));
    for (int pass = 0; pass < 2 && s->watched_count == 0; pass++) {
        for (size_t p = 0; p < s->paths.count; p++) {
            for (size_t i = 0; i < s->packs[p]->trigger_count; i++) {
                const tx_part *trigger = &s->packs[p]->triggers[i]->element.part;
                tx_consider(&nearest, tx_str_of(trigger->name));
                if (pass ? !mentions(trigger->name, name)
                         : strcasecmp(trigger->name, name) != 0 &&
                               strcasecmp(trigger->id, name) != 0)
                    continue;
                if (s->watched_count == MOST_WATCHED)
                    return complain("more than %d triggers fit '%s'", MOST_WATCHED, name);
                s->watched[s->watched_count++] = trigger;
            }
        }
    }
    tx_error error = {0};
    tx_suggest(&error, &nearest);
    return s->watched_count ? STATUS_OK
           : error.hint[0]  ? complain("no trigger is named '%s'; %s", name, error.hint)
                            : complain("no trigger is named '%s'", name);
}

static void start_simulator(session *s, viewer *v)
{
    v->s = s;
    v->world = fight_log_world(&s->log, v->space.state,
                               v->name ? v->id : option_value(s->call, &me_option));
    s->log.world = s->viewers[0].world;
    v->simulator =
        must_have(tx_simulator_new(v->space.engine, v->space.state, v->world, on_report, v));
    tx_simulator_seed(v->simulator, s->seed);
    tx_simulator_set_option(v->simulator, TX_SIMULATOR_TRACE, option_given(s->call, &trace_option));
    tx_simulator_set_option(v->simulator, TX_SIMULATOR_ANY_ZONE,
                            option_given(s->call, &any_zone_option));
    for (size_t i = 0; i < s->paths.count; i++)
        must_succeed(tx_simulator_add_pack(v->simulator, s->packs[i], NULL));
}

static int set_up(session *s)
{
    const invocation *call = s->call;
    int status = STATUS_OK;
    s->viewer_count += s->viewer_count == 0;
    for (size_t i = 0; status == STATUS_OK && i < s->viewer_count; i++)
        status = open_workspace(&s->viewers[i].space, call, call->operand_count);
    if (status == STATUS_OK)
        status = read_packs(s);
    if (status == STATUS_OK && option_given(call, &why_option))
        status = find_watched(s, option_value(call, &why_option));
    if (status == STATUS_OK && option_given(call, &expect_option))
        status = expectation_load(&s->expected, option_value(call, &expect_option));
    if (status != STATUS_OK)
        return status;
    s->log = (fight_log){.call = call,
                         .space = &s->viewers[0].space,
                         .needs_player = true,
                         .run_on_ms = TX_RUN_ON,
                         .user = s,
                         .line = on_line,
                         .advance = advance};
    s->timeline = (timeline){&s->log, s->paths.paths,
                             .shows_all = option_given(call, &all_option) ||
                                          option_given(call, &trace_option) || s->watched_count};
    s->expected.stream = s->as_json ? stderr : stdout;
    for (size_t i = 0; i < s->viewer_count; i++)
        start_simulator(s, &s->viewers[i]);
    start_counting(s);
    return STATUS_OK;
}

static bool read_count(const invocation *call, const option *which, uint64_t *count)
{
    const char *text = option_value(call, which);
    int64_t value = 0;
    bool ok = !text ||
              (tx_read_strict_int64(tx_str_of(text), &value) && value >= (which == &pull_option));
    *count = (uint64_t)value;
    return ok;
}

static int read_options(session *s)
{
    const invocation *call = s->call;
    const char *player = option_value(call, &me_option);
    s->as_json = option_given(call, &json_option);
    s->is_for_all = player && strcmp(player, "all") == 0 && !option_given(call, &pulls_option);
    for (size_t i = 1; i < call->operand_count; i++)
        add_operand_paths(&s->paths, call->operands[i]);
    if (s->paths.count == 0 && !option_given(call, &pulls_option))
        return usage_error(call, "give a pack after the log");
    const char *extension = strrchr(call->operands[0], '.');
    if (extension && strcasecmp(extension, ".xml") == 0)
        return usage_error(call, "give the log first, and then the packs");
    if (!read_count(call, &pull_option, &s->pull))
        return usage_error(call, "--pull needs a number from 1; --pulls lists them");
    if (!read_count(call, &seed_option, &s->seed))
        return usage_error(call, "--seed needs a whole number from 0");
    if (s->is_for_all && (option_given(call, &save_state_option) ||
                          option_given(call, &why_option) || option_given(call, &trace_option)))
        return usage_error(call, "--save-state, --trace and --why are for one player, not for all");
    if (s->is_for_all && strcmp(call->operands[0], "-") == 0)
        return usage_error(call, "--me all reads the log twice, so it must be a file");
    if (option_given(call, &pulls_option) && option_given(call, &save_state_option))
        return usage_error(call, "--pulls only lists, and saves no state");
    if (option_given(call, &why_option) && (s->as_json || option_given(call, &expect_option)))
        return usage_error(call, "--why answers in words; use --trace with --json");
    return fight_log_check_options(call);
}

/* ---- The end ---- */

static void say_why(session *s)
{
    for (size_t i = 0; i < s->watched_count; i++) {
        fputs(i > 0 || s->timeline.has_heading ? "\n" : "", stdout);
        terminal_styled(stdout, STYLE_STRONG, s->watched[i]->name);
        size_t count = fire_count(s, s->watched[i]) - s->watched_counts[i];
        if (count == 0)
            puts(_(" did not fire."));
        else if (count == 1)
            puts(_(" fired once."));
        else
            printf(_(" fired %zu times.\n"), count);
        tx_simulator_why(s->viewers[0].simulator, s->watched[i], print_refusal, &s->timeline);
    }
}

/* A folder filters by the zone's name or by its ID, and --zone may have given only the other. */
static void warn_of_missing_zone(const session *s)
{
    bool needs_name = false, needs_id = false;
    for (size_t p = 0; p < s->paths.count; p++) {
        for (size_t i = 0; i < s->packs[p]->folder_count; i++) {
            needs_name |= s->packs[p]->folders[i]->filters_zone;
            needs_id |= s->packs[p]->folders[i]->filters_zone_id;
        }
    }
    if (needs_id && !tx_world_zone_id(s->log.world))
        complain("the zone's ID is not known, so filters on it fail; give --zone ID or --any-zone");
    else if (needs_name && !tx_world_zone(s->log.world)[0])
        complain(
            "the zone's name is not known, so filters on it fail; give --zone NAME or --any-zone");
}

static int conclude(session *s)
{
    const tx_pull *last = tx_world_pull(s->log.world);
    if (s->pull > (last ? last->number : 0))
        return complain("%s: there is no pull %llu; --pulls lists them", s->call->operands[0],
                        (unsigned long long)s->pull);
    size_t triggers, firings;
    count_firings(s, &triggers, &firings);
    if (s->watched_count > 0)
        say_why(s);
    else if (prints_timeline(s))
        timeline_summarize(&s->timeline, triggers, firings);
    if (!option_given(s->call, &any_zone_option))
        warn_of_missing_zone(s);
    if (s->expected.effects &&
        expectation_conclude(&s->expected, option_value(s->call, &expect_option)) != STATUS_OK)
        return STATUS_FAULT;
    return s->has_failed ? STATUS_FAULT : STATUS_OK;
}

static void free_session(session *s)
{
    for (size_t i = 0; i < s->viewer_count; i++)
        tx_simulator_free(s->viewers[i].simulator);
    for (size_t i = 0; s->packs && i < s->paths.count; i++)
        tx_pack_free(s->packs[i]);
    for (viewer *v = s->viewers; v < s->viewers + s->viewer_count; v++) {
        tx_world_free(v->world);
        workspace_free(&v->space);
        free(v->name);
    }
    timeline_free(&s->timeline);
    json_decref(s->expected.effects);
    path_list_free(&s->paths);
    free(s->packs);
    free(s->fire_counts);
}

static int run_simulate(const invocation *call)
{
    session s = {.call = call};
    bool only_lists = option_given(call, &pulls_option);
    int status = read_options(&s);
    if (status == STATUS_OK && (only_lists || s.is_for_all))
        status = scan(&s);
    if (status == STATUS_OK && !only_lists && (status = set_up(&s)) == STATUS_OK &&
        (status = fight_log_play(&s.log)) == STATUS_OK)
        status = conclude(&s);
    free_session(&s);
    return status;
}

const command simulate_command = {
    .name = "simulate",
    .operands = "LOG PACK...",
    .summary = N_("show what packs would say during a logged fight"),
    .details =
        N_("Plays an ACT log to exported triggers, or to Triggernometry's configuration file, and\n"
           "prints each pull's call-outs. Nothing is played, run or sent. LOG may hold pasted\n"
           "lines; - is standard input, and newest is ACT's latest log. --me all shows the whole\n"
           "party. The status is 1 if a trigger fails or an effect is not as expected.\n"),
    .examples = "  trigex simulate fight.log pack.xml --pull 2 --me all\n"
                "  trigex simulate fight.log pack.xml --why 'Cleave'\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_simulate,
};
