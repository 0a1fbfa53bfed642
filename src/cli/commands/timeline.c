#include "cli/commands/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/terminal.h"

enum { TIME_CELLS = 9, TRIGGER_CELLS = 28, KIND_CELLS = 7, OUTCOME_CELLS = 12 };
enum { LONGEST_TEXT = 300, TIME_SIZE = 32 };

static const char *const trace_names[] = {[TX_REPORT_MATCH] = N_("match"),
                                          [TX_REPORT_CAPTURE] = N_("capture"),
                                          [TX_REPORT_CONDITION] = N_("if"),
                                          [TX_REPORT_CHANGE] = N_("set"),
                                          [TX_REPORT_REFUSAL] = N_("refused")};

/* ---- JSON ---- */

static size_t line_of(const tx_report *report)
{
    return report->attribute ? report->attribute->line : report->part ? report->part->line : 0;
}

/* A note on the whole run, such as the one on seats, has no line. */
static const char *file_of(const timeline_printer *p, const tx_report *report)
{
    return line_of(report) > 0 ? p->pack_paths[report->pack] : "trigex";
}

/* The library words a refusal or a condition, and all other texts are the pack's or the log's. */
static const char *text_of(const tx_report *report)
{
    bool is_message = report->type == TX_REPORT_REFUSAL || report->type == TX_REPORT_CONDITION;
    return report->type == TX_REPORT_MATCH ? report->event
           : is_message                    ? translated(report->text)
                                           : report->text;
}

static void put_origin(json_t *object, const tx_report *report)
{
    json_t *origin = must_have(json_object());
    put_text(origin, "trigger", report->origin->name);
    put_text(origin, "folder", report->origin_folder);
    put_text(origin, "id", report->origin->id);
    json_object_set_new(object, "origin", origin);
}

void print_report_as_json(const timeline_printer *p, const tx_report *report)
{
    json_t *object = must_have(json_object());
    put_integer(object, "t", report->time);
    put_text(object, "trace", trace_names[report->type]);
    put_text(object, "trigger", report->trigger ? report->trigger->name : "");
    put_text(object, "kind", report->kind);
    put_text(object, "name", report->name);
    put_text(object, "text", text_of(report));
    put_text(object, "player", report->player);
    if (report->pull) {
        put_integer(object, "pull", report->pull);
        put_integer(object, "pull_t", report->pull_time);
    }
    put_text(object, "folder", report->folder);
    put_text(object, "id", report->trigger ? report->trigger->id : NULL);
    if (report->origin && report->origin != report->trigger)
        put_origin(object, report);
    put_text(object, "file", p->pack_paths[report->pack]);
    put_integer(object, "line", (double)line_of(report));
    put_integer(object, "log_line", report->log_line);
    if (report->error) {
        put_text(object, "attribute", report->attribute ? report->attribute->name : NULL);
        json_object_update_new(object, json_of_error(report->error));
    }
    hide_progress(stdout);
    json_write_line(stdout, object);
}

/* ---- Times and pulls ---- */

static void write_duration(double ms, char text[TIME_SIZE])
{
    long long tenths = (long long)ms / 100;
    snprintf(text, TIME_SIZE, "%lld:%02lld.%lld", tenths / 600, tenths / 10 % 60, tenths % 10);
}

static void write_clock(double local_time, char text[TIME_SIZE])
{
    tx_format_clock(local_time, text);
    text[sizeof "20:15:07" - 1] = '\0';
}

void print_pull(const fight_log *log, const tx_timeline_pull *listed, bool as_json)
{
    const tx_pull *pull = &listed->pull;
    char start[TIME_SIZE], length[TIME_SIZE];
    write_clock(pull->start + log->utc_offset, start);
    write_duration(pull->end - pull->start, length);
    if (as_json) {
        json_t *object = must_have(json_object());
        put_integer(object, "pull", pull->number);
        put_text(object, "time", start);
        put_integer(object, "t", listed->time);
        put_integer(object, "duration", pull->end - pull->start);
        put_text(object, "outcome", listed->outcome);
        put_text(object, "zone", pull->zone);
        json_write_line(stdout, object);
        return;
    }
    printf("%3u  %s  %7s  ", (unsigned)pull->number, start, length);
    terminal_pad(stdout, _(listed->outcome), OUTCOME_CELLS);
    terminal_puts(stdout, pull->zone);
    putchar('\n');
}

static void print_heading(timeline_printer *p, uint32_t number)
{
    if (p->has_heading && p->pull == number)
        return;
    if (p->has_heading)
        putchar('\n');
    p->has_heading = true;
    p->pull = number;
    terminal_style(stdout, STYLE_STRONG);
    if (number == 0) {
        fputs(_("Outside a pull"), stdout);
    } else {
        const tx_pull *pull = &p->summary->pulls[number - 1].pull;
        char start[TIME_SIZE];
        write_clock(pull->start + p->log->utc_offset, start);
        printf(_("Pull %u at %s%s"), (unsigned)number, start, pull->zone[0] ? ", " : "");
        terminal_puts(stdout, pull->zone);
    }
    terminal_style(stdout, STYLE_PLAIN);
    putchar('\n');
}

/* ---- Rows ---- */

/* A script can be hundreds of lines long; --json has it whole. */
static void print_shortened(FILE *stream, const char *text)
{
    size_t length = strlen(text), end = length < LONGEST_TEXT ? length : LONGEST_TEXT;
    while (end < length && (text[end] & 0xC0) == 0x80)
        end++;
    terminal_write(stream, text, end);
    fputs(end < length ? "…" : "", stream);
}

/* Each block of a drawing has a line, which starts below the first. */
static void print_drawing(FILE *stream, tx_str words, int indent)
{
    enum { MOST_LINES = 12 };
    for (size_t count = 0; words.length > 0 && count <= MOST_LINES; count++) {
        tx_str taken = tx_take_until(&words, '\n');
        char *line = must_have(strndup(taken.data, taken.length));
        if (count > 0)
            fprintf(stream, "\n%*s", indent, "");
        terminal_puts(stream, count < MOST_LINES ? translated(line) : "…");
        free(line);
    }
}

/* A call-out goes by its verb, and any other effect by its kind and name. */
static void print_content(FILE *stream, const tx_report *report)
{
    const char *trace = trace_names[report->type], *text = text_of(report);
    bool is_error = !trace && strcmp(report->kind, "error") == 0;
    const char *verb = trace ? trace : is_error ? "error" : report->verb;
    terminal_style(stream, is_error ? STYLE_ERROR : STYLE_FAINT);
    terminal_pad(stream, verb ? _(verb) : report->kind, KIND_CELLS);
    fputc(' ', stream);
    if (report->name && report->name[0] && !report->verb) {
        terminal_puts(stream, report->name);
        fputs(!trace ? ": " : text ? " = " : _(" is unset"), stream);
    }
    terminal_style(stream, trace ? STYLE_FAINT : report->verb ? STYLE_VALUE : STYLE_PLAIN);
    if (report->is_drawing)
        print_drawing(stream, tx_str_of(report->words),
                      TIME_CELLS + TRIGGER_CELLS + KIND_CELLS + 5);
    else if (report->verb)
        print_shortened(stream, report->words);
    else
        print_shortened(stream, !text ? "" : is_error ? translated(text) : text);
    if (report->type == TX_REPORT_CONDITION)
        fprintf(stream, ": %s", _(report->kind));
    terminal_style(stream, STYLE_PLAIN);
}

/* A name that is too wide for its column loses its end; --json has it whole. */
static void print_trigger(FILE *stream, const char *name)
{
    size_t length = strlen(name), end = 0, cells = 0;
    if (terminal_cells(name, length) <= TRIGGER_CELLS) {
        terminal_pad(stream, name, TRIGGER_CELLS);
        return;
    }
    for (character next;
         (next = character_at(name + end, length - end)).cells + cells < TRIGGER_CELLS;) {
        end += next.length;
        cells += next.cells;
    }
    terminal_write(stream, name, end);
    terminal_pad(stream, "…", TRIGGER_CELLS - cells);
}

static void print_columns(FILE *stream, const char *time, const char *trigger, const tx_row *row)
{
    fprintf(stream, "%*s  ", TIME_CELLS, time);
    print_trigger(stream, trigger);
    fputs("  ", stream);
    print_content(stream, &row->report);
    if (row->is_for_everyone)
        fputs(_("  → everyone"), stream);
    for (size_t i = 0; !row->is_for_everyone && i < row->player_count; i++) {
        fputs(i ? ", " : "  → ", stream);
        terminal_puts(stream, row->players[i]);
    }
    fputc('\n', stream);
}

void print_difference(FILE *stream, const tx_row *row)
{
    char time[TIME_SIZE];
    snprintf(time, sizeof time, "%.3f", row->report.time / 1000);
    fputs(row->change == TX_ROW_ADDED ? "+ " : "- ", stream);
    print_columns(stream, time, row->trigger, row);
}

void print_row(timeline_printer *p, const tx_row *row, const tx_row *above)
{
    const tx_report *report = &row->report;
    char time[TIME_SIZE];
    if (report->pull)
        write_duration(report->pull_time, time);
    else
        write_clock(row->clock, time);
    hide_progress(stdout);
    print_heading(p, report->pull);
    /* Where players hear different things from one trigger, it is named only once. */
    bool continues = row->player_count > 0 && above && above->report.time == report->time &&
                     strcmp(above->trigger, row->trigger) == 0;
    if (report->type == TX_REPORT_PULL)
        printf("%*s  (%s)\n", TIME_CELLS, time, _(report->text));
    else
        print_columns(stdout, continues ? "" : time, continues ? "" : row->trigger, row);
}

/* ---- Errors, notes and the summary ---- */

void explain_report(timeline_printer *p, const tx_report *report)
{
    const tx_attribute *attribute = report->attribute;
    diagnostic details = {.message = report->text};
    if (report->error)
        details = diagnostic_of_error(report->error, attribute ? attribute->value : NULL,
                                      attribute ? attribute->length : 0);
    details.level = report->type == TX_REPORT_NOTE ? SEVERITY_NOTE : SEVERITY_ERROR;
    details.place = file_of(p, report);
    details.line = line_of(report);

    /* A drawing can have a fault in each of its blocks. */
    char *key = format_text("%zu %p %zu %s %s", details.line, (const void *)report->part,
                            details.source.start, report->part ? report->kind : report->text,
                            report->part ? "" : details.message);
    bool is_new = !tx_map_get(&p->explained, tx_str_of(key));
    must_have(tx_map_put(&p->explained, tx_str_of(key)));
    free(key);
    if (is_new && report->type == TX_REPORT_NOTE && report->error)
        diagnose(details, "%s: %s", _(report->text), details.message);
    else if (is_new)
        diagnostic_print(stderr, &details);
}

void print_refusal(void *user, const tx_report *report)
{
    const timeline_printer *p = user;
    fputs(strcmp(report->kind, "sender") == 0 ? "" : "  ", stdout);
    terminal_printf(stdout, STYLE_FAINT, line_of(report) > 0 ? "%s:%zu" : "%s", file_of(p, report),
                    line_of(report));
    fputs(": ", stdout);
    terminal_puts(stdout, translated(report->text));
    if (report->event) {
        printf(_("\n    line %u: "), (unsigned)report->log_line);
        print_shortened(stdout, report->event);
    }
    putchar('\n');
}

void print_summary(const timeline_printer *p, bool shows_all)
{
    const tx_timeline_summary *summary = p->summary;
    if (p->has_heading)
        putchar('\n');
    printf(_("Triggers that fired: %zu. Firings: %zu. Call-outs: %zu. Errors: %zu.\n"),
           summary->triggers_fired, summary->firings, summary->call_outs, summary->errors);
    if (summary->other_effects > 0 && !shows_all)
        printf(_("Messages and other effects: %zu, which --all shows.\n"), summary->other_effects);
    if (summary->firings == 0)
        puts(_("To learn why a trigger stayed silent, add --why and its name."));
    if (summary->not_run_count > 0)
        puts(_("These were not run, and in the game may have changed what followed:"));
    for (size_t i = 0; i < summary->not_run_count; i++) {
        const tx_not_run *not_run = &summary->not_run[i];
        printf("%*zu × ", TIME_CELLS, not_run->count);
        terminal_printf(stdout, STYLE_PLAIN,
                        strcmp(not_run->kind, "script") == 0 ? _("the script of '%s'")
                                                             : _("the callback '%s'"),
                        not_run->name);
        putchar('\n');
    }
}

/* ---- The file of --expect ---- */

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Returns whether the line is blank or is one that --json prints. Steps of a trace are skipped. */
static bool expect_line(tx_timeline *timeline, const text_line *line)
{
    if (strspn(line->text, " \t") == line->length)
        return true;
    json_t *effect = json_loadb(line->text, line->length, 0, NULL);
    const json_t *time = json_object_get(effect, "t");
    bool is_trace = json_object_get(effect, "trace");
    const json_t *origin = json_object_get(effect, "origin");
    const char *trigger = text_at(origin ? origin : effect, "trigger"),
               *kind = text_at(effect, "kind");
    const char *text = text_at(effect, json_object_get(effect, "message") ? "message" : "text");
    bool is_report = json_is_number(time) && trigger && (kind || is_trace);
    if (is_report && !is_trace)
        must_succeed(tx_timeline_expect(timeline, json_number_value(time), trigger, kind,
                                        text_at(effect, "name"), text, text_at(effect, "player")));
    json_decref(effect);
    return is_report;
}

int read_expected_effects(tx_timeline *timeline, const char *path)
{
    text_file file = text_file_open(path);
    tx_timeline_expect(timeline, 0, NULL, NULL, NULL, NULL, NULL);
    int status = STATUS_OK;
    for (text_line line; status == STATUS_OK && text_file_line(&file, &line);)
        if (!line.text || !expect_line(timeline, &line))
            status = complain("%s:%zu: this is not a line that 'trigex simulate --json' prints",
                              path, line.number);
    text_file_close(&file);
    return file.error ? complain("%s: %s", path, strerror(file.error)) : status;
}
