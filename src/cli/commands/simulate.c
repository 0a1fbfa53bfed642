/* trigex simulate */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/typing.h"
#include "cli/commands/timeline.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plot/plot.h"
#include "cli/saved_test.h"
#include "cli/terminal.h"

static const option pull_option = {"--pull", NULL, "N", N_("show only this pull")};
static const option pulls_option = {"--pulls", NULL, NULL,
                                    N_("list the log's pulls, and do no more")};
static const option all_option = {"--all", NULL, NULL, N_("show messages and other plumbing too")};
static const option trace_option = {"--trace", NULL, NULL,
                                    N_("show each match, condition and change of a variable too")};
static const option why_option = {"--why", NULL, "TRIGGER",
                                  N_("say what stopped the trigger with this name or ID")};
static const option fire_option = {"--fire", NULL, "TRIGGER",
                                   N_("fire this trigger after the log, which may be left out")};
static const option floor_option = {
    "--floor", NULL, "TIME", N_("draw the floor at 20:15:07.5, or so many seconds into --fire")};
static const option expect_option = {"--expect", NULL, "FILE",
                                     N_("show only what differs from this earlier --json output")};
static const option any_zone_option = {"--any-zone", NULL, NULL, N_("let every zone filter pass")};
static const option seed_option = {"--seed", NULL, "N", N_("the seed of random(); by default 0")};
static const option seats_option = {"--seats", NULL, "NAME,...",
                                    N_("the players who are MT, ST, H1, H2 and D1 to D4")};
static const option save_test_option = {
    "--save-test", NULL, "FILE", N_("write a test of the call-outs, which is safe to publish")};
static const option trigger_option = {"--trigger", NULL, "TRIGGER",
                                      N_("put only this trigger's call-outs into the test")};
static const option *const options[] = {
    &pull_option,  &pulls_option,    &me_option,     &seats_option,     &all_option,
    &trace_option, &why_option,      &fire_option,   &expect_option,    &json_option,
    &zone_option,  &any_zone_option, &seed_option,   &state_option,     &save_state_option,
    &at_option,    &floor_option,    &output_option, &save_test_option, &trigger_option,
    NULL};

enum { MOST_WATCHED = 32, MOST_LISTED = 200 };

typedef struct session {
    const invocation *call;
    size_t file_count; /* the operands after these are NAME=VALUE */
    pack_list loaded;
    workspace space;
    fight_log log;
    tx_simulator *simulator;
    tx_timeline *timeline;
    const tx_timeline_summary *summary;
    timeline_printer printer;
    tx_test_maker *maker; /* for --save-test */
    uint64_t pull, seed;
    const char *floor_at; /* the TIME of --floor, or NULL */
    double floor_time;
    bool has_log, as_json, is_for_all, only_lists, shows_all, has_failed;
    FILE *differences; /* where they are printed; NULL without --expect */
    const tx_part *fired, *watched[MOST_WATCHED];
    const tx_part *fired_before_floor; /* in place of `fired`, if --floor has a time of day */
    size_t watched_count, listed_count;
} session;

/* ---- Playing ---- */

/* With --why, only the reports of its triggers are. */
static bool is_wanted(const session *s, const tx_report *report)
{
    bool is_watched = s->watched_count == 0;
    for (size_t i = 0; i < s->watched_count; i++)
        is_watched |= s->watched[i] == report->trigger || s->watched[i] == report->origin;
    return is_watched;
}

/* The log's own world has already warned of its lines. */
static void on_report(void *user, const tx_report *report)
{
    session *s = user;
    if (report->type == TX_REPORT_NOTE && strcmp(report->kind, "log-line") != 0)
        explain_report(&s->printer, report);
    if (report->type == TX_REPORT_NOTE || report->type == TX_REPORT_PULL || !is_wanted(s, report))
        return;
    s->has_failed |= report->error != NULL;
    if (s->floor_at && report->error)
        explain_report(&s->printer, report);
    else if (s->as_json && !s->floor_at)
        print_report_as_json(&s->printer, report);
}

static bool prints_timeline(const session *s)
{
    return !s->as_json && !s->differences && !s->only_lists && !s->floor_at;
}

/* Returns whether the run goes on. */
static bool print_rows(session *s)
{
    size_t count;
    const tx_row *rows = tx_timeline_take_rows(s->timeline, &count), *above = NULL;
    for (size_t i = 0; i < count; i++) {
        const tx_report *report = &rows[i].report;
        bool is_plumbing = report->type == TX_REPORT_EFFECT && !report->verb && !report->error;
        if (s->only_lists) {
            hide_progress(stdout);
            print_pull(&s->log, &s->summary->pulls[report->pull - 1], s->as_json);
        } else if (rows[i].change != TX_ROW_SAME) {
            hide_progress(s->differences);
            print_difference(s->differences, &rows[i]);
        } else if (prints_timeline(s) && is_wanted(s, report) && (s->shows_all || !is_plumbing)) {
            print_row(&s->printer, &rows[i], above);
            above = &rows[i];
            if (report->error)
                explain_report(&s->printer, report);
        }
    }
    return !ferror(stdout) && !s->summary->is_over;
}

/* A time of day that is over half a day after the last line was meant to be before the first. */
static bool has_floor_time(const session *s)
{
    enum { SOON_MS = 12 * 60 * 60 * 1000 };
    return s->log.lines > 0 && s->floor_time >= s->log.first_time &&
           s->floor_time - s->log.last_time <= SOON_MS;
}

/* With --fire this comes only at the log's end. */
static bool advance(void *user, double time)
{
    session *s = user;
    double ahead =
        (s->floor_at && has_floor_time(s) ? s->floor_time : time) - tx_world_time(s->log.world);
    if (s->fired_before_floor && s->floor_time >= s->log.last_time)
        must_succeed(tx_simulator_fire(s->simulator, s->fired_before_floor, NULL));
    must_succeed(s->fired ? tx_timeline_finish(s->timeline, NULL)
                          : tx_timeline_run_until(s->timeline,
                                                  tx_simulator_time(s->simulator) + ahead, NULL));
    if (!s->has_log && s->log.player && !tx_world_found_player(s->log.world))
        exit(complain("without a log, --me takes a seat: MT, ST, H1, H2, D1 to D4, or all"));
    return print_rows(s) || s->fired;
}

static bool on_line(void *user, const tx_line *line)
{
    session *s = user;
    if (s->floor_at && !s->fired && s->log.lines == 1)
        tx_parse_time(s->floor_at, line, &s->floor_time);
    if (s->floor_at && !s->fired && tx_line_time(line) > s->floor_time && has_floor_time(s))
        return false;
    if (s->maker)
        must_succeed(tx_test_maker_take_line(s->maker, line, NULL));
    must_succeed(tx_timeline_play(s->timeline, line, NULL));
    return print_rows(s);
}

/* ---- Setting up ---- */

static int read_packs(session *s)
{
    text_list paths = {0};
    for (size_t i = s->has_log; i < s->file_count; i++)
        add_operand_paths(&paths, s->call->operands[i]);
    int status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < paths.count; i++) {
        tx_error error;
        if (pack_list_read(&s->loaded, s->space.engine, paths.items[i], &error))
            continue;
        status = error.code == TX_ERROR_SYNTAX ? STATUS_FAULT : STATUS_TROUBLE;
        if (status == STATUS_FAULT)
            complain("%s:%zu: %s", paths.items[i], error.start, error.message);
        else
            complain("%s: %s", paths.items[i], error.message);
    }
    text_list_free(&paths);
    return status;
}

static int refuse_name(const tx_error *error)
{
    report_error(NULL, error, NULL, 0);
    return STATUS_TROUBLE;
}

static void add_watched(void *user, const tx_part *trigger, uint32_t pack, const char *folder)
{
    session *s = user;
    (void)pack, (void)folder;
    if (s->watched_count < MOST_WATCHED)
        s->watched[s->watched_count] = trigger;
    s->watched_count++;
}

static int find_watched(session *s, const char *name)
{
    tx_error error;
    tx_simulator_find(s->simulator, TX_PART_TRIGGER, name, add_watched, s, &error);
    return s->watched_count == 0 || s->watched_count > MOST_WATCHED ? refuse_name(&error)
                                                                    : STATUS_OK;
}

static void list_choice(void *user, const tx_part *trigger, uint32_t pack, const char *folder)
{
    session *s = user;
    (void)pack;
    if (s->listed_count++ >= MOST_LISTED)
        return;
    terminal_printf(stderr, STYLE_PLAIN, "  %s  %s / %s", trigger->id, folder, trigger->name);
    fputs(s->listed_count == MOST_LISTED ? "\n  …\n" : "\n", stderr);
}

static int find_one(session *s, const char *name, const tx_part **trigger)
{
    tx_error error;
    if ((*trigger = tx_simulator_find(s->simulator, TX_PART_TRIGGER, name, NULL, NULL, &error)))
        return STATUS_OK;
    int status = refuse_name(&error);
    tx_simulator_find(s->simulator, TX_PART_TRIGGER, name, list_choice, s, NULL);
    return status;
}

static void make_simulator(session *s)
{
    const invocation *call = s->call;
    s->log = (fight_log){.call = call,
                         .space = &s->space,
                         .needs_player = !s->is_for_all && !s->only_lists,
                         .run_on_ms = option_given(call, &fire_option) ? 0 : TX_RUN_ON,
                         .user = s,
                         .line = on_line,
                         .advance = advance};
    fight_log_start(&s->log, s->log.needs_player ? option_value(call, &me_option) : NULL);
    s->simulator =
        must_have(tx_simulator_new(s->space.engine, s->space.state, s->log.world, on_report, s));
    s->space.simulator = s->simulator;
    tx_simulator_seed(s->simulator, s->seed);
    tx_simulator_set_option(s->simulator, TX_SIMULATOR_TRACE, option_given(call, &trace_option));
    tx_simulator_set_option(s->simulator, TX_SIMULATOR_ANY_ZONE,
                            option_given(call, &any_zone_option));
    for (size_t i = 0; i < s->loaded.files.count; i++)
        must_succeed(tx_simulator_add_pack(s->simulator, s->loaded.packs[i], NULL));
}

static uint32_t pull_number(const session *s)
{
    return s->pull > UINT32_MAX ? UINT32_MAX : (uint32_t)s->pull;
}

static void start_timeline(session *s)
{
    s->timeline = must_have(tx_timeline_new(s->simulator));
    s->summary = tx_timeline_summarize(s->timeline);
    s->printer =
        (timeline_printer){&s->log, s->loaded.files.items, s->summary, .explained = new_map(0)};
    tx_timeline_plan plan = {.player = s->is_for_all ? "all" : NULL,
                             .fire = s->fired,
                             .stop_time = s->fired ? s->floor_time : 0,
                             .pull = s->only_lists ? 0 : pull_number(s)};
    must_succeed(tx_timeline_start(s->timeline, &plan, NULL));
    for (size_t i = 0; i < s->watched_count; i++)
        must_succeed(tx_simulator_watch(s->simulator, s->watched[i]));
}

static int start_test(session *s)
{
    const invocation *call = s->call;
    bool has_variables = option_given(call, &state_option) || s->file_count < call->operand_count;
    tx_test_plan plan = {
        pull_number(s), option_value(call, &me_option), option_value(call, &seats_option),
        .state = has_variables ? s->space.state : NULL, option_given(call, &any_zone_option)};
    const char *trigger = option_value(call, &trigger_option);
    if (trigger && find_one(s, trigger, &plan.trigger) != STATUS_OK)
        return STATUS_TROUBLE;
    s->maker = must_have(tx_test_maker_new(s->space.engine, &plan));
    return start_saved_test(s->maker, option_value(call, &save_test_option), &s->loaded);
}

static int set_up(session *s)
{
    const invocation *call = s->call;
    int status = open_workspace(&s->space, call, s->file_count);
    if (status == STATUS_OK && !s->only_lists)
        status = read_packs(s);
    if (status == STATUS_OK)
        make_simulator(s);
    if (status == STATUS_OK && option_given(call, &fire_option))
        status = find_one(s, option_value(call, &fire_option),
                          s->floor_at && s->floor_time == 0 ? &s->fired_before_floor : &s->fired);
    if (status == STATUS_OK && !s->only_lists && option_given(call, &why_option))
        status = find_watched(s, option_value(call, &why_option));
    if (status == STATUS_OK && option_given(call, &save_test_option))
        status = start_test(s);
    if (status != STATUS_OK)
        return status;
    start_timeline(s);
    if (tx_simulator_set_seats(s->simulator, option_value(call, &seats_option), NULL) != TX_OK ||
        (option_given(call, &seats_option) && !option_value(call, &seats_option)[0]))
        return usage_error(call,
                           "--seats needs 4 or 8 different names or IDs, with commas between");
    if (s->only_lists || !option_given(call, &expect_option))
        return STATUS_OK;
    s->differences = s->as_json ? stderr : stdout;
    return read_expected_effects(s->timeline, option_value(call, &expect_option));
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

/* Moves each NAME=VALUE behind the files. A file's name may have an equals sign too. */
static size_t put_files_first(const invocation *call)
{
    size_t count = 0;
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        tx_str name, value;
        file_facts facts;
        if (tx_split_assignment(tx_str_of(word), &name, &value) && !facts_of_path(word, &facts))
            continue;
        memmove(&call->operands[count + 1], &call->operands[count], (i - count) * sizeof word);
        call->operands[count++] = word;
    }
    return count;
}

static int read_operands(session *s)
{
    const invocation *call = s->call;
    bool fires = option_given(call, &fire_option);
    s->file_count = put_files_first(call);
    bool starts_with_pack = has_ending(call->operands[0], ".xml");
    s->has_log = !fires || (!starts_with_pack && s->file_count > 1);
    if (starts_with_pack && s->has_log)
        return usage_error(call,
                           "give the log first, and then the packs; only --fire needs no log");
    return s->file_count > s->has_log || s->only_lists
               ? STATUS_OK
               : usage_error(call, "give a pack after the log");
}

static int read_floor_options(session *s)
{
    const invocation *call = s->call;
    const char *path = option_value(call, &output_option);
    problem why;
    if (!(s->floor_at = option_value(call, &floor_option)))
        return path ? usage_error(call, "--output needs --floor TIME") : STATUS_OK;
    const option *other = FIRST_GIVEN(call, &pull_option, &pulls_option, &why_option, &trace_option,
                                      &expect_option, &save_state_option);
    if (other || s->is_for_all || (path && s->as_json))
        return usage_error(call, "--floor cannot go with %s",
                           other           ? other->name
                           : s->is_for_all ? "--me all"
                                           : "-o --json");
    if (path && !check_picture_path(path, &why))
        return usage_error(call, "%s", why.message);
    if (s->has_log && tx_parse_time(s->floor_at, NULL, NULL))
        return STATUS_OK;
    if (!option_given(call, &fire_option))
        return usage_error(call, "'%s' is not a time such as 20:15:07.5 or 2025-03-01T20:15",
                           s->floor_at);
    if (!tx_parse_number(s->floor_at, TX_STRLEN, &s->floor_time) || s->floor_time < 0)
        return usage_error(call, "with --fire, --floor takes the seconds since it fired");
    s->floor_time = round(fmin(s->floor_time, 1e9) * 1000) + 0.5; /* 0 would mean never */
    return STATUS_OK;
}

static int read_options(session *s)
{
    const invocation *call = s->call;
    const char *player = option_value(call, &me_option);
    s->as_json = option_given(call, &json_option);
    s->only_lists = option_given(call, &pulls_option);
    s->shows_all = FIRST_GIVEN(call, &all_option, &trace_option, &why_option);
    s->is_for_all = player && strcmp(player, "all") == 0 && !s->only_lists;
    if (option_given(call, &fire_option) &&
        FIRST_GIVEN(call, &pulls_option, &pull_option, &at_option))
        return usage_error(call,
                           "--fire comes after the whole log, so not with --pull, --pulls or --at");
    if (!read_count(call, &pull_option, &s->pull))
        return usage_error(call, "--pull needs a number from 1; --pulls lists them");
    if (!read_count(call, &seed_option, &s->seed))
        return usage_error(call, "--seed needs a whole number from 0");
    if (s->is_for_all && FIRST_GIVEN(call, &save_state_option, &why_option, &trace_option))
        return usage_error(call, "--save-state, --trace and --why are for one player, not for all");
    if (option_given(call, &trigger_option) && !option_given(call, &save_test_option))
        return usage_error(call, "--trigger needs --save-test FILE");
    if (option_given(call, &save_test_option) &&
        (s->is_for_all || FIRST_GIVEN(call, &pulls_option, &fire_option, &floor_option)))
        return usage_error(call,
                           "--save-test is for one player, and not for --pulls, --fire or --floor");
    if (s->only_lists && option_given(call, &save_state_option))
        return usage_error(call, "--pulls only lists, and saves no state");
    if (option_given(call, &why_option) && FIRST_GIVEN(call, &json_option, &expect_option))
        return usage_error(call, "--why answers in words; use --trace with --json");
    int status = read_operands(s);
    status = status == STATUS_OK ? read_floor_options(s) : status;
    return status == STATUS_OK ? fight_log_check_options(call) : status;
}

/* ---- The end ---- */

static void say_why(session *s)
{
    for (size_t i = 0; i < s->watched_count; i++) {
        fputs(i > 0 || s->printer.has_heading ? "\n" : "", stdout);
        terminal_styled(stdout, STYLE_STRONG, s->watched[i]->name);
        size_t count = tx_timeline_fire_count(s->timeline, s->watched[i]);
        if (count == 0)
            puts(_(" did not fire."));
        else if (count == 1)
            puts(_(" fired once."));
        else
            printf(_(" fired %zu times.\n"), count);
        tx_simulator_why(s->simulator, s->watched[i], print_refusal, &s->printer);
    }
}

static int conclude_list(session *s)
{
    size_t count = s->summary->pull_count;
    if (count == 0)
        complain("%s: the log has no pull", s->call->operands[0]);
    else if (s->summary->pulls[count - 1].pull.outcome == TX_PULL_RUNNING)
        print_pull(&s->log, &s->summary->pulls[count - 1], s->as_json);
    return STATUS_OK;
}

/* An error that was expected is no fault. */
static int conclude_comparison(const session *s)
{
    const tx_timeline_summary *summary = s->summary;
    terminal_puts(s->differences, option_value(s->call, &expect_option));
    if (summary->differences > 0) {
        fprintf(s->differences, _(": effects that are gone (-) or new (+): %zu\n"),
                summary->differences);
        return STATUS_FAULT;
    }
    fprintf(s->differences, _(": every effect is as expected (%zu)\n"),
            summary->call_outs + summary->errors + summary->other_effects);
    return STATUS_OK;
}

static int conclude_floor(session *s)
{
    if (!s->fired && !has_floor_time(s))
        return complain("%s: %s is outside the log", s->call->operands[0], s->floor_at);
    int status = STATUS_OK;
    char *title = s->fired ? format_text("%s, +%s", s->fired->name, s->floor_at) : NULL;
    if (s->as_json)
        print_floor_as_json(s->simulator);
    else
        status = plot_floor(s->simulator, title ? title : s->floor_at,
                            option_value(s->call, &output_option));
    free(title);
    return status == STATUS_OK && s->has_failed ? STATUS_FAULT : status;
}

static int conclude(session *s)
{
    const tx_timeline_summary *summary = s->summary;
    const char *log = s->call->operands[0];
    if (s->pull > summary->pull_count)
        return complain("%s: there is no pull %llu; --pulls lists them", log,
                        (unsigned long long)s->pull);
    must_succeed(tx_timeline_finish(s->timeline, NULL));
    if (summary->lone_player && !summary->lone_player[0])
        return complain("%s: the log names no party and no player", log);
    print_rows(s);
    if (summary->lone_player)
        complain("%s: the log lists no party, so everyone is just '%s'", log, summary->lone_player);
    if (s->watched_count > 0)
        say_why(s);
    else if (prints_timeline(s))
        print_summary(&s->printer, s->shows_all);
    if (summary->lacks_zone_id)
        complain("the zone's ID is not known, so filters on it fail; give --zone ID or --any-zone");
    else if (summary->lacks_zone)
        complain(
            "the zone's name is not known, so filters on it fail; give --zone NAME or --any-zone");
    return s->differences ? conclude_comparison(s) : s->has_failed ? STATUS_FAULT : STATUS_OK;
}

static void free_session(session *s)
{
    tx_test_maker_free(s->maker);
    tx_timeline_free(s->timeline);
    tx_simulator_free(s->simulator);
    pack_list_free(&s->loaded);
    tx_world_free(s->log.world);
    workspace_free(&s->space);
    tx_map_free(&s->printer.explained);
}

static int run_simulate(const invocation *call)
{
    session s = {.call = call};
    int status = read_options(&s);
    if (status == STATUS_OK && (status = set_up(&s)) == STATUS_OK &&
        (status = s.has_log ? fight_log_play(&s.log) : fight_log_finish(&s.log)) == STATUS_OK)
        status = s.only_lists ? conclude_list(&s) : s.floor_at ? conclude_floor(&s) : conclude(&s);
    if (s.maker && status != STATUS_TROUBLE &&
        finish_saved_test(s.maker, option_value(call, &save_test_option)) != STATUS_OK)
        status = STATUS_TROUBLE;
    free_session(&s);
    return status;
}

const command simulate_command = {
    .name = "simulate",
    .operands = "LOG PACK... [NAME=VALUE...]",
    .summary = N_("show what packs would say during a logged fight"),
    .details =
        N_("Plays an ACT log to exported triggers, or to Triggernometry's configuration file, and\n"
           "prints each pull's call-outs. Nothing is played, run or sent. LOG may hold pasted\n"
           "lines; - is standard input, and newest is ACT's latest log. --me all shows the whole\n"
           "party. The status is 1 if a trigger fails or an effect is not as expected.\n"),
    .examples = "  trigex simulate fight.log pack.xml --pull 2 --me all\n"
                "  trigex simulate fight.log pack.xml --why 'Cleave'\n"
                "  trigex simulate pack.xml Utils.xml --fire 'P2/Debug Log' --me H1\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_simulate,
};
