#include "cli/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/terminal.h"

enum {
    PIPE_COLUMNS = 100, /* the width of a line that no terminal limits */
    MIN_COLUMNS = 40,
    ELLIPSIS_CELLS = 3
};

static const struct {
    const char *name;
    style look;
} severities[] = {
    [SEVERITY_ERROR] = {N_("error"), STYLE_ERROR},
    [SEVERITY_WARNING] = {N_("warning"), STYLE_WARNING},
    [SEVERITY_NOTE] = {N_("note"), STYLE_NOTE},
};

const char *severity_name(severity level)
{
    return severities[level].name;
}

/* The line where the fault starts. *number is 0 if the text has no other line. */
static excerpt line_at_fault(excerpt whole, size_t *number)
{
    size_t start = tx_smaller(whole.start, whole.length);
    size_t first = 0;
    *number = 1;
    for (size_t at = 0; at < start; at++) {
        if (whole.text[at] == '\n') {
            first = at + 1;
            ++*number;
        }
    }
    const char *line_break = memchr(whole.text + first, '\n', whole.length - first);
    size_t last = line_break ? (size_t)(line_break - whole.text) : whole.length;
    if (line_break && last > first && whole.text[last - 1] == '\r')
        last--;
    if (!line_break && first == 0)
        *number = 0;

    size_t end = whole.end > start ? whole.end : start;
    return (excerpt){whole.text + first, last - first, tx_smaller(start, last) - first,
                     tx_smaller(end, last) - first};
}

/* A tab is white space to the language, so it is shown as a space. */
static character source_character(excerpt line, size_t at)
{
    return line.text[at] == '\t' ? character_at(" ", 1)
                                 : character_at(line.text + at, line.length - at);
}

static size_t cells_between(excerpt line, size_t from, size_t to)
{
    size_t cells = 0;
    while (from < to) {
        character c = source_character(line, from);
        cells += c.cells;
        from += c.length;
    }
    return cells;
}

/* The furthest offset that lies within so many cells of `from`. */
static size_t advance(excerpt line, size_t from, size_t cells)
{
    while (from < line.length) {
        character c = source_character(line, from);
        if (c.cells > cells)
            break;
        cells -= c.cells;
        from += c.length;
    }
    return from;
}

/* The offset from which a long line is shown, so that the fault appears with some of what leads
 * up to it. */
static size_t first_shown(excerpt line, size_t room)
{
    size_t total = cells_between(line, 0, line.length);
    size_t lead = cells_between(line, 0, line.start);
    if (total <= room || lead <= room / 2)
        return 0;
    return advance(line, 0, tx_smaller(lead - room / 3, total - room + 1));
}

static void print_gutter(FILE *stream, const char *label, bool blank)
{
    terminal_style(stream, STYLE_FAINT);
    fprintf(stream, "%*s| ", (int)strlen(label), blank ? "" : label);
    terminal_style(stream, STYLE_PLAIN);
}

static void print_excerpt(FILE *stream, excerpt whole, style look)
{
    size_t number = 0;
    excerpt line = line_at_fault(whole, &number);
    char label[32] = "  ";
    if (number)
        snprintf(label, sizeof label, "  %zu ", number);

    size_t columns = is_terminal(stream) ? terminal_size_of(stream).columns : PIPE_COLUMNS;
    size_t margins = strlen(label) + strlen("| ") + ELLIPSIS_CELLS + ELLIPSIS_CELLS;
    size_t room = (columns < MIN_COLUMNS ? MIN_COLUMNS : columns) - margins;
    size_t from = first_shown(line, room);
    size_t to = advance(line, from, room);

    print_gutter(stream, label, false);
    fputs(from > 0 ? "..." : "", stream);
    for (size_t at = from; at < to;) {
        character c = source_character(line, at);
        fputs(c.shown, stream);
        at += c.length;
    }
    fputs(to < line.length ? "...\n" : "\n", stream);

    size_t indent = (from > 0 ? ELLIPSIS_CELLS : 0) + cells_between(line, from, line.start);
    size_t carets = cells_between(line, line.start, tx_smaller(line.end, to));
    print_gutter(stream, label, true);
    fprintf(stream, "%*s", (int)indent, "");
    terminal_style(stream, look);
    for (size_t i = 0; i == 0 || i < carets; i++)
        fputc('^', stream);
    terminal_style(stream, STYLE_PLAIN);
    fputc('\n', stream);
}

void print_remark(FILE *stream, const char *text)
{
    terminal_styled(stream, STYLE_FAINT, "  = ");
    terminal_puts(stream, text);
    fputc('\n', stream);
}

/* Results, diagnostics and progress often share a destination. */
static void make_way(FILE *stream)
{
    hide_progress(stream);
    fflush(stdout);
}

void diagnostic_print(FILE *stream, const diagnostic *report)
{
    style look = severities[report->level].look;
    make_way(stream);
    if (report->place) {
        terminal_puts(stream, report->place);
        fprintf(stream, report->line > 0 ? ":%zu: " : ": ", report->line);
    }
    terminal_styled(stream, look, _(severity_name(report->level)));
    fputs(": ", stream);
    terminal_styled(stream, STYLE_STRONG, translated(report->message));
    fputc('\n', stream);

    if (report->source.text)
        print_excerpt(stream, report->source, look);
    if (report->pasted.text) {
        print_remark(stream, _("after pasting:"));
        print_excerpt(stream, report->pasted, look);
    }
    if (report->hint && *report->hint)
        print_remark(stream, translated(report->hint));
}

void diagnose(diagnostic report, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *message = format_list(format, values);
    va_end(values);
    report.message = message;
    diagnostic_print(stderr, &report);
    free(message);
}

/* GitHub decodes only the characters of `special`, so other controls are spelled out. */
static void print_for_github(const char *text, const char *special)
{
    for (size_t length = strlen(text), step; length > 0; text += step, length -= step) {
        step = character_at(text, length).length;
        if (strchr(special, *text))
            printf("%%%02X", (unsigned)*text);
        else
            terminal_write(stdout, text, step);
    }
}

void print_annotation(const diagnostic *report, const char *remarks)
{
    const char *path = report->place;
    printf("::%s file=", report->level == SEVERITY_NOTE ? "notice" : severity_name(report->level));
    print_for_github(strncmp(path, "./", 2) == 0 ? path + 2 : path, "%\r\n:,");
    if (report->line > 0)
        printf(",line=%zu", report->line);
    fputs("::", stdout);
    const char *lines[] = {report->message, report->hint, remarks};
    for (size_t i = 0; i < TX_COUNT(lines); i++) {
        if (!lines[i] || !lines[i][0])
            continue;
        fputs(i > 0 ? "%0A" : "", stdout);
        print_for_github(lines[i] == remarks ? remarks : translated(lines[i]), "%\r\n");
    }
    putchar('\n');
}

int complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *message = format_list(format, values);
    va_end(values);

    make_way(stderr);
    fputs("trigex: ", stderr);
    terminal_puts(stderr, translated(message));
    fputc('\n', stderr);
    free(message);
    return STATUS_TROUBLE;
}

bool fail_with(problem *why, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(why->message, sizeof why->message, format, values);
    va_end(values);
    return false;
}

diagnostic diagnostic_of_error(const tx_error *error, const char *source, size_t length)
{
    return (diagnostic){
        .level = SEVERITY_ERROR,
        .message = error->message,
        .hint = error->hint,
        .source = {source, length, error->start, error->end},
        .pasted = {*error->pasted ? error->pasted : NULL, strlen(error->pasted),
                   error->pasted_start, error->pasted_end},
    };
}

diagnostic diagnostic_of_finding(const tx_finding *finding, const char *source, size_t length)
{
    return (diagnostic){
        .level = finding->kind == TX_FINDING_ERROR     ? SEVERITY_ERROR
                 : finding->kind == TX_FINDING_WARNING ? SEVERITY_WARNING
                                                       : SEVERITY_NOTE,
        .message = finding->text,
        .hint = finding->detail,
        .source = {source, length, finding->start, finding->end},
    };
}

void print_aside(FILE *stream, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = format_list(_(format), values);
    va_end(values);
    make_way(stream);
    terminal_styled(stream, STYLE_FAINT, text);
    fputc('\n', stream);
    free(text);
}

int report_error(const char *place, const tx_error *error, const char *source, size_t length)
{
    diagnostic report = diagnostic_of_error(error, source, length);
    report.place = place;
    diagnostic_print(stderr, &report);
    return STATUS_FAULT;
}

static void report_miss(void *common, const tx_read *read)
{
    if (!read->hint[0] && !is_terminal(stderr))
        return;
    diagnostic report = *(const diagnostic *)common;
    const char *noun =
        read->kind == TX_READ_STORE ? tx_describe_store((tx_store)read->store)->noun : N_("entity");
    report.hint = read->hint;
    report.source.start = read->start;
    report.source.end = read->end;
    if (read->name)
        diagnose(report, N_("found nothing for %s '%s'"), noun, read->name);
    else
        diagnose(report, N_("found nothing for this %s"), noun);
}

void report_misses(const char *place, const tx_vm *vm, const char *source)
{
    diagnostic common = {
        .level = SEVERITY_NOTE, .place = place, .source = {source, strlen(source), 0, 0}};
    tx_vm_misses(vm, report_miss, &common);
}
