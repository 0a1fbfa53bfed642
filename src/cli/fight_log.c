#include "cli/fight_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/terminal.h"

const option me_option = {"--me", NULL, "PLAYER", N_("the name or hex ID that ${_me} is")};
const option zone_option = {
    "--zone", NULL, "ZONE...",
    N_("the zone's name or decimal ID until the log gives one; twice for both")};
const option save_state_option = {"--save-state", NULL, "FILE",
                                  N_("write the entities and variables to a state file")};
const option at_option = {"--at", NULL, "TIME",
                          N_("the moment to save, as 20:15:07.5; by default the end")};

/* ---- Progress and warnings ---- */

/* The size is asked anew each time, since ACT may still be writing. */
static void show_bar(FILE *file, uint64_t position)
{
    static const char bar[] = "####################";
    file_facts facts;
    if (!is_progress_due() || !facts_of_stream(file, &facts) || !facts.is_regular)
        return;
    uint64_t size = facts.size > position ? facts.size : position;
    show_progress("[%-*.*s] %3u%% of %.0f MB", (int)strlen(bar),
                  (int)(position * strlen(bar) / size), bar, (unsigned)(position * 100 / size),
                  (double)size / 1e6);
}

/* `simulate --fire` needs no log, and its warnings are then the command's own. */
static const char *name_of(const fight_log *log)
{
    return log->path ? log->path : "trigex";
}

void fight_log_report(const fight_log *log, size_t line_number, diagnostic report)
{
    report.place = name_of(log);
    report.line = line_number;
    diagnostic_print(stderr, &report);
}

/* A file that has had only bad lines is likely no log at all, and a few warnings show that. */
static void warn(void *user, size_t line_number, const char *message)
{
    enum { MOST_AT_START = 20 };
    fight_log *log = user;
    if (++log->warnings <= MOST_AT_START || log->lines > 0)
        fight_log_report(log, line_number,
                         (diagnostic){.level = SEVERITY_WARNING, .message = message});
}

/* ---- Options ---- */

int fight_log_check_options(const invocation *call)
{
    const char *at = option_value(call, &at_option), *save = option_value(call, &save_state_option);
    problem why;
    if (at && !save)
        return usage_error(call, "--at needs --save-state FILE");
    if (at && !tx_parse_time(at, NULL, NULL))
        return usage_error(call, "'%s' is not a time such as 20:15:07.5 or 2025-03-01T20:15", at);
    if (save &&
        !may_save(save, &state_file_kind, (char *const *)call->operands, call->operand_count, &why))
        return complain("%s: %s", save, why.message);
    return STATUS_OK;
}

static void set_zone(const invocation *call, tx_world *world)
{
    enum { MOST_DIGITS = 9 };
    char *name = must_have(strdup(tx_world_zone(world)));
    const char *chosen = name;
    uint32_t id = tx_world_zone_id(world);
    for (size_t i = 0; i < call->option_count; i++) {
        if (call->options[i].which != &zone_option)
            continue;
        const char *zone = call->options[i].value;
        size_t digits = strspn(zone, "0123456789");
        if (digits > 0 && digits <= MOST_DIGITS && zone[digits] == '\0')
            id = (uint32_t)strtoul(zone, NULL, 10);
        else
            chosen = zone;
    }
    tx_error error;
    if (tx_world_set_zone(world, chosen, id, &error) != TX_OK)
        exit(complain("%s: %s", zone_option.name, error.message));
    free(name);
}

void fight_log_start(fight_log *log, const char *player)
{
    tx_error error;
    log->world = must_have(tx_world_new(log->space->state, warn, log));
    log->player = player;
    if (player && tx_world_set_player(log->world, player, &error) != TX_OK)
        exit(complain("%s: %s", me_option.name, error.message));
    if (option_given(log->call, &zone_option))
        set_zone(log->call, log->world);
}

/* ---- Playing ---- */

static bool advance(fight_log *log, double time)
{
    if (!log->advance(log->user, time))
        return false;
    if (time > tx_world_time(log->world))
        tx_world_set_time(log->world, time);
    return true;
}

static void save(fight_log *log)
{
    const char *path = option_value(log->call, &save_state_option);
    problem why;
    log->is_save_due = false;
    log->reached_save_time = true;
    hide_progress(stderr);
    log->could_not_save = !state_file_save(log->space, path, &why);
    if (log->could_not_save)
        complain("%s: %s", path, why.message);
}

static bool take_line(fight_log *log, const tx_line *line)
{
    log->last_time = tx_line_time(line);
    log->utc_offset = tx_line_utc_offset(line);
    if (log->lines++ == 0) {
        log->first_time = log->last_time;
        log->is_save_due =
            tx_parse_time(option_value(log->call, &at_option), line, &log->save_time) &&
            log->save_time >= log->first_time;
    }
    if (log->is_save_due && log->last_time > log->save_time) {
        if (!advance(log, log->save_time))
            return false;
        save(log);
        if (log->only_saves)
            return false;
    }
    return log->line(log->user, line);
}

static bool take_lines(fight_log *log, tx_log *reader)
{
    for (const tx_line *line; (line = tx_log_next(reader));)
        if (!take_line(log, line))
            return false;
    return true;
}

/* The log may be a live pipe, so what has been found goes out before each wait for more. If the
 * pipe goes quiet, the lines that are held back for late positions are played too. */
static int read_lines(fight_log *log, FILE *file, tx_log *reader)
{
    enum { QUIET_MS = 500 };
    char chunk[1 << 16];
    tx_error error;
    for (uint64_t position = 0;;) {
        ptrdiff_t count = read_some(file, chunk, sizeof chunk);
        if (count < 0 || tx_log_feed(reader, chunk, (size_t)count, &error) != TX_OK)
            return complain("%s: %s", name_of(log), count < 0 ? strerror(errno) : error.message);
        if (!take_lines(log, reader) || count == 0 || fflush(stdout) != 0)
            return STATUS_OK;
        if (stays_quiet(file, QUIET_MS)) {
            tx_log_flush(reader);
            if (!take_lines(log, reader) || fflush(stdout) != 0)
                return STATUS_OK;
        }
        position += (uint64_t)count;
        show_bar(file, position);
    }
}

/* A moment soon after the last line is as good as one within the log. */
int fight_log_finish(fight_log *log)
{
    enum { SOON_MS = 60 * 60 * 1000 };
    const char *at = option_value(log->call, &at_option);
    double end = log->last_time + log->run_on_ms;
    bool goes_on = !ferror(stdout);
    if (goes_on && log->is_save_due && log->save_time - log->last_time <= SOON_MS &&
        (goes_on = advance(log, log->save_time)))
        save(log);
    if (goes_on && !(log->reached_save_time && (log->only_saves || log->save_time > end)))
        goes_on = advance(log, end);
    if (option_given(log->call, &save_state_option) && !log->reached_save_time) {
        if (ferror(stdout))
            return complain("the state was not saved, as the output was closed before the end");
        if (!goes_on)
            return complain("the state was not saved, as the run stopped early");
        if (at) {
            char first[TX_CLOCK_SIZE], last[TX_CLOCK_SIZE];
            tx_format_clock(log->first_time + log->utc_offset, first);
            tx_format_clock(log->last_time + log->utc_offset, last);
            return complain(
                "%s: nothing was saved, as %s is outside the log, which runs from %s to %s",
                name_of(log), at, first, last);
        }
        save(log);
    }
    return log->could_not_save ? STATUS_TROUBLE : STATUS_OK;
}

static int conclude(fight_log *log)
{
    if (log->lines == 0 && (log->warnings > 0 || option_given(log->call, &save_state_option)))
        return complain("%s: no line is from an ACT network log", name_of(log));
    if (log->player && !tx_world_found_player(log->world) && !ferror(stdout))
        return complain("%s: no player has the name or ID '%s'", name_of(log), log->player);
    if (log->lines == 0) {
        complain("%s: the log is empty", name_of(log));
        return STATUS_OK;
    }
    if (!tx_world_found_player(log->world) && log->needs_player)
        fight_log_report(
            log, 0,
            (diagnostic){.level = SEVERITY_WARNING,
                         .message = N_("the log names no player, so ${_me} is no one"),
                         .hint = N_("say who it is with --me NAME, or --me and an ID")});
    return fight_log_finish(log);
}

static int open_and_play(fight_log *log)
{
    FILE *file = open_input(name_of(log));
    if (!file)
        return complain("%s: %s", name_of(log), strerror(errno));
    tx_log *reader = must_have(tx_log_new(log->space->engine, warn, log));
    int status = read_lines(log, file, reader);
    hide_progress(stderr);
    tx_log_free(reader);
    close_input(file);
    return status == STATUS_OK ? conclude(log) : status;
}

/* ---- Finding the file ---- */

/* Adds the Network_*.log that was last written in the folder, if there is one. */
static void add_newest_log(text_list *logs, const char *folder)
{
    char *start = format_text("%s%cNetwork_", folder, *FOLDER_ENDINGS);
    text_list files = {0};
    add_paths_starting(&files, start);
    const char *newest = NULL;
    double latest = 0;
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        file_facts facts;
        if (has_ending(path, ".log") && facts_of_path(path, &facts) && facts.modified >= latest) {
            newest = path;
            latest = facts.modified;
        }
    }
    if (newest)
        text_list_add(logs, newest);
    text_list_free(&files);
    free(start);
}

/* Adds the paths that the operand stands for, and complains unless there is just one. On Windows,
 * wildcards are left to the program. */
static void find_logs(const char *operand, text_list *logs)
{
    file_facts facts;
    if (strcmp(operand, "newest") != 0 || facts_of_path(operand, &facts)) {
        add_operand_paths(logs, operand);
        if (logs->count != 1)
            complain("%s stands for %zu logs, and only one can be read at a time", operand,
                     logs->count);
        return;
    }
    char *folder = environment_text("TRIGEX_LOG_FOLDER");
    if (folder || (folder = act_log_folder()))
        add_newest_log(logs, folder);
    if (logs->count == 1)
        complain("reading %s", logs->items[0]);
    else if (folder)
        complain("there is no Network_*.log in %s; set TRIGEX_LOG_FOLDER to ACT's folder", folder);
    else
        complain("ACT's folder of logs is unknown; set TRIGEX_LOG_FOLDER to it");
    free(folder);
}

int fight_log_play(fight_log *log)
{
    text_list logs = {0};
    find_logs(log->call->operands[0], &logs);
    log->path = logs.count == 1 ? logs.items[0] : NULL;
    int status = log->path ? open_and_play(log) : STATUS_TROUBLE;
    log->path = NULL;
    text_list_free(&logs);
    return status;
}
