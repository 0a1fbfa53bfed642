#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/utf8.h"

static void spell_out(character *c, unsigned char first_byte)
{
    const char *name = first_byte == '\n'   ? "\\n"
                       : first_byte == '\r' ? "\\r"
                       : first_byte == '\t' ? "\\t"
                                            : NULL;
    if (name)
        snprintf(c->shown, sizeof c->shown, "%s", name);
    else if (c->length == 1)
        snprintf(c->shown, sizeof c->shown, "\\x%02x", first_byte);
    else
        snprintf(c->shown, sizeof c->shown, "\\u%04x", (unsigned)c->code_point);
    c->cells = strlen(c->shown);
}

character character_at(const char *text, size_t length)
{
    character c = {0};
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    utf8proc_ssize_t taken = utf8proc_iterate(bytes, (utf8proc_ssize_t)length, &c.code_point);
    c.length = taken > 0 ? (size_t)taken : 1;
    c.is_escaped = taken <= 0 || tx_is_control((uint32_t)c.code_point);
    if (c.is_escaped) {
        spell_out(&c, bytes[0]);
    } else {
        memcpy(c.shown, text, c.length);
        c.cells = (size_t)utf8proc_charwidth(c.code_point);
    }
    return c;
}

/* Such a byte is shown as it is, in one cell. Most are, so they skip character_at(). */
static bool is_plain_ascii(char c)
{
    return c >= ' ' && c <= '~';
}

/* What needs no escape goes out in runs, since a Windows console takes long over each write. */
static void write_escaped(FILE *stream, const char *text, size_t length, bool keep_layout)
{
    size_t start = 0;
    for (size_t at = 0; at < length; at++) {
        if (is_plain_ascii(text[at]) || (keep_layout && tx_is_one_of(text[at], "\n\t")))
            continue;
        character c = character_at(text + at, length - at);
        if (c.is_escaped) {
            fprintf(stream, "%.*s%s", (int)(at - start), text + start, c.shown);
            start = at + c.length;
        }
        at += c.length - 1;
    }
    if (start < length)
        fwrite(text + start, 1, length - start, stream);
}

void terminal_write(FILE *stream, const char *text, size_t length)
{
    write_escaped(stream, text, length, false);
}

void terminal_puts(FILE *stream, const char *text)
{
    terminal_write(stream, text, strlen(text));
}

void terminal_write_result(FILE *stream, const char *text, size_t length)
{
    if (is_terminal(stream))
        write_escaped(stream, text, length, true);
    else
        fwrite(text, 1, length, stream);
}

size_t terminal_cells(const char *text, size_t length)
{
    size_t cells = 0;
    length = tx_str_given(text, length).length;
    for (size_t at = 0; at < length;) {
        character c = is_plain_ascii(text[at]) ? (character){.length = 1, .cells = 1}
                                               : character_at(text + at, length - at);
        cells += c.cells;
        at += c.length;
    }
    return cells;
}

void terminal_pad(FILE *stream, const char *text, size_t cells)
{
    terminal_puts(stream, text);
    for (size_t used = terminal_cells(text, TX_STRLEN); used < cells; used++)
        fputc(' ', stream);
}

void terminal_style(FILE *stream, style look)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "0",    [STYLE_STRONG] = "1",     [STYLE_FAINT] = "2",
        [STYLE_ERROR] = "1;31", [STYLE_WARNING] = "1;33", [STYLE_NOTE] = "1;36",
        [STYLE_VALUE] = "32",
    };
    if (has_colour(stream))
        fprintf(stream, "\033[%sm", codes[look]);
}

void terminal_styled(FILE *stream, style look, const char *text)
{
    terminal_style(stream, look);
    terminal_puts(stream, text);
    terminal_style(stream, STYLE_PLAIN);
}

void terminal_printf(FILE *stream, style look, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = format_list(format, values);
    va_end(values);
    terminal_styled(stream, look, text);
    free(text);
}

/* ---- Progress ---- */

static double next_progress; /* in monotonic seconds, or 0 before the first question */
static int progress_cells;   /* that are on the terminal */

bool is_progress_due(void)
{
    if (next_progress == 0)
        next_progress = monotonic_seconds() + 0.2;
    return is_terminal(stderr) && monotonic_seconds() >= next_progress;
}

void show_progress(const char *format, ...)
{
    char text[128];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    next_progress = monotonic_seconds() + 0.1;
    size_t cells = terminal_cells(text, TX_STRLEN);
    if (cells >= terminal_size_of(stderr).columns)
        return; /* a line that wraps could not be erased */
    fflush(stdout);
    fprintf(stderr, "\r%s", text);
    fflush(stderr);
    progress_cells = (int)cells;
}

void hide_progress(FILE *stream)
{
    if (progress_cells == 0 || !is_terminal(stream))
        return;
    fprintf(stderr, "\r%*s\r", progress_cells, "");
    fflush(stderr);
    progress_cells = 0;
}
