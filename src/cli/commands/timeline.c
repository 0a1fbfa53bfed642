#include "cli/commands/timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/terminal.h"

enum { TIME_CELLS = 9, TRIGGER_CELLS = 28, KIND_CELLS = 7, OUTCOME_CELLS = 12 };
enum { LONGEST_TEXT = 300, TIME_SIZE = 32 };

/* The effects that a player hears or sees. All others are plumbing, and are shown by their kind. */
static const struct {
    const char *kind, *verb;
} call_outs[] = {{"tts", N_("says")},    {"text-aura", N_("shows")}, {"image-aura", N_("image")},
                 {"sound", N_("plays")}, {"beep", N_("beeps")},      {"message-box", N_("box")},
                 {"error", "error"}};

static const char *const trace_names[] = {[TX_REPORT_MATCH] = N_("match"),
                                          [TX_REPORT_CAPTURE] = N_("capture"),
                                          [TX_REPORT_CONDITION] = N_("if"),
                                          [TX_REPORT_CHANGE] = N_("set"),
                                          [TX_REPORT_REFUSAL] = N_("refused")};

static const char *const outcomes[] = {[TX_PULL_RUNNING] = N_("unfinished"),
                                       [TX_PULL_WIPE] = N_("wipe"),
                                       [TX_PULL_VICTORY] = N_("victory"),
                                       [TX_PULL_LEFT] = N_("left"),
                                       [TX_PULL_UNSEALED] = N_("unsealed")};

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Returns the new count. */
static json_int_t count(json_t **counts, const char *key)
{
    *counts = *counts ? *counts : must_have(json_object());
    json_int_t next = json_integer_value(json_object_get(*counts, key)) + 1;
    json_object_set_new_nocheck(*counts, key, json_integer(next));
    return next;
}

/* ---- JSON ---- */

static size_t line_of(const tx_report *report)
{
    return report->attribute ? report->attribute->line : report->part ? report->part->line : 0;
}

static char *place_of_report(const timeline *t, const tx_report *report)
{
    return format_text("%s:%zu", t->pack_paths[report->pack], line_of(report));
}

static void put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_of_text(text));
}

static void put_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

json_t *json_of_report(const timeline *t, const tx_report *report, const char *player)
{
    json_t *object = must_have(json_object());
    put_number(object, "t", report->time);
    put_text(object, "trace", trace_names[report->type]);
    put_text(object, "trigger", report->trigger ? report->trigger->name : "");
    put_text(object, "kind", report->kind);
    put_text(object, "name", report->name);
    bool is_message = report->type == TX_REPORT_REFUSAL || report->type == TX_REPORT_CONDITION;
    put_text(object, "text",
             report->type == TX_REPORT_MATCH ? report->event
             : is_message                    ? translated(report->text)
                                             : report->text);
    put_text(object, "player", player);
    if (report->pull) {
        put_number(object, "pull", report->pull);
        put_number(object, "pull_t", report->pull_time);
    }
    put_text(object, "file", t->pack_paths[report->pack]);
    put_number(object, "line", (double)line_of(report));
    put_number(object, "log_line", report->log_line);
    if (report->error) {
        put_text(object, "attribute", report->attribute ? report->attribute->name : NULL);
        json_object_update_new(object, json_of_error(report->error));
    }
    return object;
}

/* ---- Times and pulls ---- */

static void write_duration(double ms, char text[TIME_SIZE])
{
    long long tenths = (long long)ms / 100;
    snprintf(text, TIME_SIZE, "%lld:%02lld.%lld", tenths / 600, tenths / 10 % 60, tenths % 10);
}

/* To the second, or to a tenth. */
static void write_clock(const fight_log *log, double time, size_t length, char text[TIME_SIZE])
{
    tx_format_clock(time + log->utc_offset, text);
    text[length] = '\0';
}

void print_pull(const fight_log *log, const tx_pull *pull, bool as_json)
{
    char start[TIME_SIZE], length[TIME_SIZE];
    write_clock(log, pull->start, sizeof "20:15:07" - 1, start);
    write_duration(pull->end - pull->start, length);
    if (as_json) {
        json_t *object = must_have(json_object());
        put_number(object, "pull", pull->number);
        put_text(object, "time", start);
        put_number(object, "t", pull->start - log->first_time);
        put_number(object, "duration", pull->end - pull->start);
        put_text(object, "outcome", outcomes[pull->outcome]);
        put_text(object, "zone", pull->zone);
        json_write_line(stdout, object);
        return;
    }
    printf("%3u  %s  %7s  ", (unsigned)pull->number, start, length);
    terminal_pad(stdout, _(outcomes[pull->outcome]), OUTCOME_CELLS);
    terminal_puts(stdout, pull->zone);
    putchar('\n');
}

static void print_heading(timeline *t, uint32_t number)
{
    if (t->has_heading && t->pull == number)
        return;
    const tx_pull *pull = tx_world_pull(t->log->world);
    char start[TIME_SIZE];
    if (t->has_heading)
        putchar('\n');
    t->has_heading = true;
    t->pull = number;
    terminal_style(stdout, STYLE_STRONG);
    if (number == 0) {
        fputs(_("Outside a pull"), stdout);
    } else {
        write_clock(t->log, pull->start, sizeof "20:15:07" - 1, start);
        printf(_("Pull %u at %s%s"), (unsigned)number, start, pull->zone[0] ? ", " : "");
        terminal_puts(stdout, pull->zone);
    }
    terminal_style(stdout, STYLE_PLAIN);
    putchar('\n');
}

/* ---- Rows ---- */

static const char *verb_of(const char *kind)
{
    for (size_t i = 0; i < TX_COUNT(call_outs); i++)
        if (strcmp(call_outs[i].kind, kind) == 0)
            return call_outs[i].verb;
    return NULL;
}

/* A script can be hundreds of lines long; --json has it whole. */
static void print_shortened(FILE *stream, const char *text)
{
    size_t length = strlen(text), end = length < LONGEST_TEXT ? length : LONGEST_TEXT;
    while (end < length && (text[end] & 0xC0) == 0x80)
        end++;
    terminal_write(stream, text, end);
    fputs(end < length ? "…" : "", stream);
}

static void print_content(FILE *stream, const json_t *row)
{
    const char *trace = text_at(row, "trace"), *kind = text_at(row, "kind");
    const char *verb = trace[0] ? trace : verb_of(kind), *name = text_at(row, "name");
    bool is_error = json_object_get(row, "message");
    terminal_style(stream, is_error ? STYLE_ERROR : STYLE_FAINT);
    terminal_pad(stream, verb ? _(verb) : kind, KIND_CELLS);
    fputc(' ', stream);
    if (name[0] && (trace[0] || !verb)) {
        terminal_puts(stream, name);
        fputs(!trace[0] ? ": " : json_object_get(row, "text") ? " = " : _(" is unset"), stream);
    }
    terminal_style(stream, trace[0] ? STYLE_FAINT : verb && !is_error ? STYLE_VALUE : STYLE_PLAIN);
    print_shortened(stream, text_at(row, is_error ? "message" : "text"));
    if (strcmp(trace, trace_names[TX_REPORT_CONDITION]) == 0)
        fprintf(stream, ": %s", _(kind));
    terminal_style(stream, STYLE_PLAIN);
}

static void print_start(FILE *stream, const char *time, const char *trigger)
{
    fprintf(stream, "%*s  ", TIME_CELLS, time);
    terminal_pad(stream, trigger, TRIGGER_CELLS);
    fputs("  ", stream);
}

/* After a mark such as "+". */
static void print_effect(FILE *stream, const char *mark, const json_t *effect)
{
    char time[TIME_SIZE];
    snprintf(time, sizeof time, "%.3f", number_at(effect, "t") / 1000);
    fputs(mark, stream);
    print_start(stream, time, text_at(effect, "trigger"));
    print_content(stream, effect);
    fputs(text_at(effect, "player")[0] ? "  → " : "", stream);
    terminal_puts(stream, text_at(effect, "player"));
    fputc('\n', stream);
}

static void print_row(timeline *t, const json_t *row, bool continues)
{
    char time[TIME_SIZE];
    uint32_t pull = (uint32_t)number_at(row, "pull");
    if (pull)
        write_duration(number_at(row, "pull_t"), time);
    else
        write_clock(t->log, t->log->first_time + number_at(row, "t"), sizeof "20:15:07" - 1, time);
    fight_log_hide_bar(t->log);
    print_heading(t, pull);
    if (json_object_get(row, "outcome")) {
        printf("%*s  (%s)", TIME_CELLS, time, _(text_at(row, "outcome")));
        return;
    }
    print_start(stdout, continues ? "" : time, continues ? "" : text_at(row, "trigger"));
    print_content(stdout, row);
}

static void count_what_is_not_run(timeline *t, const tx_report *report)
{
    bool is_script = strcmp(report->kind, "script") == 0;
    if (!is_script && strcmp(report->kind, "callback") != 0)
        return;
    char *what = is_script ? format_text(_("the script of '%s'"), report->trigger->name)
                           : format_text(_("the callback '%s'"), report->name);
    count(&t->not_run, what);
    free(what);
}

void timeline_add(timeline *t, const tx_report *report, const char *player)
{
    if (report->type == TX_REPORT_EFFECT) {
        bool is_call_out = verb_of(report->kind) && (report->error || report->text[0]);
        ++*(report->error ? &t->errors : is_call_out ? &t->shown : &t->folded);
        count_what_is_not_run(t, report);
        if (!is_call_out && !t->shows_all)
            return;
    }
    json_t *row = json_of_report(t, report, player);
    if (report->type == TX_REPORT_PULL)
        put_text(row, "outcome", outcomes[tx_world_pull(t->log->world)->outcome]);
    if (player) {
        t->moment = t->moment ? t->moment : must_have(json_array());
        json_array_append_new(t->moment, row);
        return;
    }
    print_row(t, row, false);
    putchar('\n');
    json_decref(row);
}

/* ---- Several players ---- */

typedef struct waiting_row {
    json_t *row;
    size_t arrival;
} waiting_row;

/* Rows that differ only in their player compare as equal. */
static int compare_rows(const json_t *a, const json_t *b)
{
    static const char *const numbers[] = {"t", "line"};
    static const char *const texts[] = {"trigger", "trace", "kind", "name", "text", "message"};
    int order = 0;
    for (size_t i = 0; order == 0 && i < TX_COUNT(numbers); i++)
        order = (number_at(a, numbers[i]) > number_at(b, numbers[i])) -
                (number_at(a, numbers[i]) < number_at(b, numbers[i]));
    for (size_t i = 0; order == 0 && i < TX_COUNT(texts); i++)
        order = strcmp(text_at(a, texts[i]), text_at(b, texts[i]));
    return order;
}

static int by_content(const void *left, const void *right)
{
    const waiting_row *a = left, *b = right;
    int order = compare_rows(a->row, b->row);
    return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static bool has_new_player(const waiting_row *rows, size_t i)
{
    return i == 0 ||
           strcmp(text_at(rows[i].row, "player"), text_at(rows[i - 1].row, "player")) != 0;
}

static void print_players(const waiting_row *rows, size_t count, size_t players)
{
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        distinct += has_new_player(rows, i);
    if (distinct == players)
        fputs(_("  → everyone"), stdout);
    for (size_t i = 0; distinct != players && i < count; i++) {
        if (has_new_player(rows, i)) {
            fputs(i ? ", " : "  → ", stdout);
            terminal_puts(stdout, text_at(rows[i].row, "player"));
        }
    }
}

void timeline_flush(timeline *t, size_t players)
{
    size_t total = json_array_size(t->moment);
    if (total == 0)
        return;
    waiting_row *rows = must_have(calloc(total, sizeof *rows));
    for (size_t i = 0; i < total; i++)
        rows[i] = (waiting_row){json_array_get(t->moment, i), i};
    qsort(rows, total, sizeof *rows, by_content);
    for (size_t first = 0, end; first < total; first = end) {
        const json_t *row = rows[first].row, *before = first ? rows[first - 1].row : NULL;
        for (end = first + 1; end < total && compare_rows(row, rows[end].row) == 0;)
            end++;
        print_row(t, row,
                  before && number_at(row, "t") == number_at(before, "t") &&
                      strcmp(text_at(row, "trigger"), text_at(before, "trigger")) == 0);
        if (!json_object_get(row, "outcome"))
            print_players(rows + first, end - first, players);
        putchar('\n');
    }
    free(rows);
    json_array_clear(t->moment);
}

/* ---- Errors, notes and the summary ---- */

void timeline_explain(timeline *t, const tx_report *report)
{
    const tx_attribute *attribute = report->attribute;
    diagnostic details = {.message = report->text};
    if (report->error)
        details = diagnostic_of_error(report->error, attribute ? attribute->value : NULL,
                                      attribute ? attribute->length : 0);
    char *place = place_of_report(t, report);
    char *message = report->text && report->error
                        ? format_text("%s: %s", _(report->text), report->error->message)
                        : format_text("%s", details.message);
    char *key = format_text("%s %p", place, (const void *)report->part);
    details.level = report->type == TX_REPORT_NOTE ? SEVERITY_NOTE : SEVERITY_ERROR;
    details.place = place;
    details.message = message;
    if (count(&t->explained, key) == 1) {
        fight_log_hide_bar(t->log);
        fflush(stdout);
        diagnostic_print(stderr, &details);
    }
    free(key);
    free(message);
    free(place);
}

void print_refusal(void *user, const tx_report *report)
{
    timeline *t = user;
    char *place = place_of_report(t, report);
    fputs("  ", stdout);
    terminal_styled(stdout, STYLE_FAINT, place);
    fputs(": ", stdout);
    terminal_puts(stdout, translated(report->text));
    if (report->event) {
        printf(_("\n    line %u: "), (unsigned)report->log_line);
        print_shortened(stdout, report->event);
    }
    putchar('\n');
    free(place);
}

void timeline_summarize(const timeline *t, size_t triggers_fired, size_t firings)
{
    if (t->has_heading)
        putchar('\n');
    printf(_("Triggers that fired: %zu. Firings: %zu. Call-outs: %zu. Errors: %zu.\n"),
           triggers_fired, firings, t->shown, t->errors);
    if (t->folded > 0 && !t->shows_all)
        printf(_("Messages and other effects: %zu, which --all shows.\n"), t->folded);
    if (firings == 0)
        puts(_("To learn why a trigger stayed silent, add --why and its name."));
    if (t->not_run)
        puts(_("These were not run, and in the game may have changed what followed:"));
    const char *what;
    json_t *times;
    json_object_foreach (t->not_run, what, times) {
        printf("%*lld × ", TIME_CELLS, (long long)json_integer_value(times));
        terminal_puts(stdout, what);
        putchar('\n');
    }
}

void timeline_free(timeline *t)
{
    json_decref(t->moment);
    json_decref(t->not_run);
    json_decref(t->explained);
}

/* ---- Comparing with an earlier run ---- */

enum { FARTHEST_LOOK_AHEAD = 1000 };

static bool take_line(expectation *e, const text_line *line)
{
    if (strspn(line->text, " \t") == line->length)
        return true;
    json_t *effect = json_loadb(line->text, line->length, 0, NULL);
    bool is_report = json_is_number(json_object_get(effect, "t")) &&
                     json_is_string(json_object_get(effect, "trigger"));
    if (is_report && !json_object_get(effect, "trace"))
        json_array_append(e->effects, effect);
    json_decref(effect);
    return is_report;
}

int expectation_load(expectation *e, const char *path)
{
    text_file *file = text_file_open(path);
    if (!file)
        return complain("%s: %s", path, strerror(errno));
    e->effects = must_have(json_array());
    text_line line = {0};
    read_status status;
    while ((status = text_file_line(file, &line)) == READ_OK && take_line(e, &line))
        continue;
    int result = status == READ_END ? STATUS_OK
                 : status == READ_FAILED
                     ? complain("%s: %s", path, strerror(errno))
                     : complain("%s:%zu: this is not a line that 'trigex simulate --json' prints",
                                path, line.number);
    text_file_close(file);
    return result;
}

/* Places in files and the wording of errors may change without the pack doing anything else. */
static bool is_same(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"trigger", "kind", "name", "text", "player"};
    for (size_t i = 0; i < TX_COUNT(keys); i++) {
        const json_t *x = json_object_get(a, keys[i]), *y = json_object_get(b, keys[i]);
        if (x != y && !json_equal(x, y))
            return false;
    }
    return number_at(a, "t") == number_at(b, "t");
}

static void report_missing(expectation *e, size_t end)
{
    for (; e->next < end; e->next++, e->differences++)
        print_effect(e->stream, "- ", json_array_get(e->effects, e->next));
}

void expectation_meet(expectation *e, const json_t *effect)
{
    size_t count = json_array_size(e->effects), at = e->next;
    while (at < count && number_at(json_array_get(e->effects, at), "t") < number_at(effect, "t"))
        at++;
    size_t end = count - at > FARTHEST_LOOK_AHEAD ? at + FARTHEST_LOOK_AHEAD : count,
           found = e->next;
    while (found < end && !is_same(json_array_get(e->effects, found), effect))
        found++;
    report_missing(e, found < end ? found : at);
    if (found < end) {
        e->next++;
    } else {
        e->differences++;
        print_effect(e->stream, "+ ", effect);
    }
}

int expectation_conclude(expectation *e, const char *path)
{
    report_missing(e, json_array_size(e->effects));
    terminal_puts(e->stream, path);
    if (e->differences == 0)
        fprintf(e->stream, _(": every effect is as expected (%zu)\n"), e->next);
    else
        fprintf(e->stream, _(": effects that are gone (-) or new (+): %zu\n"), e->differences);
    return e->differences == 0 ? STATUS_OK : STATUS_FAULT;
}
