/* trigex replay */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "act/regex.h"
#include "act/replay.h"
#include "cli/commands.h"
#include "cli/commands/replay_progress.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/setup.h"
#include "cli/state_file.h"
#include "cli/terminal.h"

static const option on_option = {"--on", NULL, "REGEX", "the lines to act on, as a .NET regex"};
static const option when_option = {"--when", NULL, "FORMULA", "only where this is not 0"};
static const option network_option = {"--network", NULL, NULL,
                                      "match raw lines, not their parsed form"};
static const option me_option = {"--me", NULL, "PLAYER", "the name or hex ID that ${_me} is"};
static const option save_option = {"--save-state", NULL, "FILE", "write the arena to a state file"};
static const option at_option = {"--at", NULL, "TIME",
                                 "the moment to save, as 20:15:07.5; by default the end"};
static const option *const options[] = {&on_option,   &when_option,  &network_option,
                                        &me_option,   &save_option,  &at_option,
                                        &json_option, &state_option, NULL};

/* A file that has only bad lines so far is likely no log at all. */
enum { MOST_BAD_LINES_AT_START = 20 };

typedef struct session {
    const invocation *call;
    const char *log_name;
    workspace space;
    const char *sources[ACT_STAGE_TEMPLATE + 1]; /* by act_stage; NULL if not given */
    tx_regex *regex;
    tx_program *when, *text;
    act_moment at;
    bool as_json;
    progress_bar bar;
    act_replay_totals totals;
    bool took_snapshot, could_not_save;
} session;

static bool on_match(void *user, size_t number, const act_line *line, act_text text)
{
    session *s = user;
    char clock[ACT_CLOCK_SIZE];
    act_write_clock(line->time, clock);
    if (s->bar.is_shown && is_terminal(stdout))
        progress_hide(&s->bar);
    if (s->as_json) {
        act_text timestamp = act_field(line, 1);
        json_t *object = must_have(json_object());
        json_object_set_new(object, "line", json_integer((json_int_t)number));
        json_object_set_new(object, "time", json_of_text(clock));
        json_object_set_new(object, "timestamp", json_of_bytes(timestamp.bytes, timestamp.length));
        json_object_set_new(object, "value", json_of_bytes(text.bytes, text.length));
        json_write_line(stdout, object);
    } else {
        /* Escaped in a pipe too: it keeps to a line per match, and `| grep` ends on a terminal. */
        printf("%s ", clock);
        terminal_write(stdout, text.bytes, text.length);
        putchar('\n');
    }
    return !ferror(stdout);
}

static void print_at_line(session *s, size_t number, diagnostic report)
{
    char *place = format_text("%s:%zu", s->log_name, number);
    report.place = place;
    progress_hide(&s->bar);
    diagnostic_print(stderr, &report);
    free(place);
}

static void on_failure(void *user, size_t number, act_stage stage, const tx_error *error)
{
    session *s = user;
    diagnostic report = diagnostic_of_error(error, s->sources[stage], strlen(s->sources[stage]));
    if (stage == ACT_STAGE_REGEX)
        report.source.text = NULL;
    print_at_line(s, number, report);
}

static void on_bad_line(void *user, size_t number, const char *message)
{
    session *s = user;
    if (s->totals.lines > 0 || s->totals.bad_lines <= MOST_BAD_LINES_AT_START)
        print_at_line(s, number, (diagnostic){.level = SEVERITY_WARNING, .message = message});
}

/* The log may be a live pipe, so what has been found goes out before the wait for more. */
static bool on_progress(void *user, uint64_t position)
{
    session *s = user;
    bool was_written = fflush(stdout) == 0;
    progress_update(&s->bar, position);
    return was_written;
}

static void on_snapshot(void *user)
{
    session *s = user;
    const char *path = option_value(s->call, &save_option);
    problem why;
    s->took_snapshot = true;
    progress_hide(&s->bar);
    if (path && !state_file_save(&s->space, path, &why)) {
        complain("%s: %s", path, why.message);
        s->could_not_save = true;
    }
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && S_ISREG(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static int read_options(session *s)
{
    const invocation *call = s->call;
    const char *on = option_value(call, &on_option), *at = option_value(call, &at_option);
    const char *save = option_value(call, &save_option);
    s->sources[ACT_STAGE_REGEX] = on;
    s->sources[ACT_STAGE_WHEN] = option_value(call, &when_option);
    s->sources[ACT_STAGE_TEMPLATE] = call->operand_count > 1 ? call->operands[1] : NULL;
    s->as_json = option_given(call, &json_option);

    if (!on && (!save || s->sources[ACT_STAGE_WHEN] || s->sources[ACT_STAGE_TEMPLATE]))
        return usage_error(call, "say which lines to act on with --on REGEX");
    if (on && !s->sources[ACT_STAGE_TEMPLATE])
        return usage_error(call, "give a TEMPLATE to print, such as '${_event}'");
    if (at && !save)
        return usage_error(call, "--at needs --save-state FILE");
    if (at && !act_read_moment(act_text_of(at), &s->at))
        return usage_error(call, "'%s' is not a time such as 20:15:07.5 or 2025-03-01T20:15", at);
    if (save && is_same_file(save, call->operands[0]))
        return usage_error(call, "--save-state would overwrite the log");
    return STATUS_OK;
}

static int compile(session *s)
{
    const char *on = s->sources[ACT_STAGE_REGEX], *when = s->sources[ACT_STAGE_WHEN];
    const char *text = s->sources[ACT_STAGE_TEMPLATE];
    tx_error error;
    if (!on)
        return STATUS_OK;
    s->regex = act_trigger_regex(s->space.engine, act_text_of(on), &error);
    if (!s->regex)
        return report_error(on_option.name, &error, on, strlen(on));
    s->when = when ? tx_compile(s->space.engine, TX_FORMULA, when, TX_STRLEN, &error) : NULL;
    if (when && !s->when)
        return report_error(when_option.name, &error, when, strlen(when));
    s->text = tx_compile(s->space.engine, TX_TEMPLATE, text, TX_STRLEN, &error);
    return s->text ? STATUS_OK : report_error(NULL, &error, text, strlen(text));
}

static int conclude(const session *s)
{
    const act_replay_totals *totals = &s->totals;
    const char *viewer = option_value(s->call, &me_option);
    if (totals->lines == 0 && (totals->bad_lines > 0 || option_given(s->call, &save_option)))
        return complain("%s: no line is from an ACT network log", s->log_name);
    if (viewer && !totals->found_viewer)
        return complain("%s: no player has the name or ID '%s'", s->log_name, viewer);
    if (option_given(s->call, &at_option) && !s->took_snapshot) {
        char first[ACT_CLOCK_SIZE], last[ACT_CLOCK_SIZE];
        act_write_clock(totals->first, first);
        act_write_clock(totals->last, last);
        return complain("%s: nothing was saved, as %s is outside the log, which runs from %s to %s",
                        s->log_name, option_value(s->call, &at_option), first, last);
    }
    if (totals->lines == 0)
        complain("%s: the log is empty", s->log_name);
    else if (s->regex && totals->matches + totals->failures == 0 && is_terminal(stderr))
        fprintf(stderr, "none of the %zu lines matched\n", totals->lines);
    if (s->could_not_save)
        return STATUS_TROUBLE;
    return totals->failures > 0 ? STATUS_FAULT : STATUS_OK;
}

static int play(session *s, FILE *log)
{
    act_replay replay = {
        .vm = s->space.vm,
        .state = s->space.state,
        .viewer = option_value(s->call, &me_option),
        .regex = s->regex,
        .network = option_given(s->call, &network_option),
        .when = s->when,
        .text = s->text,
        .snapshot_at = option_given(s->call, &at_option) ? &s->at : NULL,
        .user = s,
        .match = on_match,
        .failure = on_failure,
        .bad_line = on_bad_line,
        .progress = on_progress,
        .snapshot = on_snapshot,
    };
    char failure[ACT_PROBLEM_SIZE];
    s->bar = progress_for(log);
    bool was_read = act_replay_log(&replay, log, &s->totals, failure);
    progress_hide(&s->bar);
    return was_read ? conclude(s) : complain("%s: %s", s->log_name, failure);
}

static int open_and_play(session *s)
{
    if (strcmp(s->log_name, "-") == 0)
        return play(s, stdin);
    FILE *log = fopen(s->log_name, "rb");
    if (!log)
        return complain("%s: %s", s->log_name, strerror(errno));
    int status = play(s, log);
    fclose(log);
    return status;
}

static int run_replay(const invocation *call)
{
    session s = {.call = call, .log_name = call->operands[0]};
    int status = read_options(&s);
    if (status != STATUS_OK)
        return status;
    status = open_workspace(&s.space, call, call->operand_count);
    if (status == STATUS_OK)
        status = compile(&s);
    if (status == STATUS_OK)
        status = open_and_play(&s);
    tx_program_free(s.text);
    tx_program_free(s.when);
    tx_regex_free(s.regex);
    workspace_free(&s.space);
    return status;
}

const command replay_command = {
    .name = "replay",
    .operands = "LOG --on REGEX TEMPLATE",
    .summary = "expand a template on each matching line of a fight log",
    .details = "Reads an ACT network log (- is standard input) and keeps the entities, the party,\n"
               "statuses and the zone current. For each line that matches, it prints the time\n"
               "and the template. With --save-state, the regex and template may be left out.\n\n"
               "  trigex replay fight.log --on ' 14:(?<id>4.{7}):' '${_entity[${id}].XY}'\n"
               "  trigex replay fight.log --at 20:15:12 --save-state arena.json\n",
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .run = run_replay,
};
