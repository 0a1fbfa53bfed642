/* Showing other people's text. A chat line or a pack can hold escape sequences that a terminal
 * would obey, so control characters, bidi controls and invalid bytes are spelled out: \x1b, \n,
 * \u202e. Nothing here depends on the locale. */
#ifndef TRIGEX_CLI_TERMINAL_H
#define TRIGEX_CLI_TERMINAL_H

#include "cli/language.h"
#include "cli/system/system.h"

/* One character, or one invalid byte. */
typedef struct character {
    int32_t code_point; /* -1 for an invalid byte */
    size_t length;      /* bytes of the text, at least 1 */
    size_t cells;       /* the width of `shown` */
    bool is_escaped;
    char shown[12];
} character;

/* The first character of a text that is not empty. */
character character_at(const char *text, size_t length);

/* Writes text on one line, escaped, whatever the stream is. */
void terminal_write(FILE *stream, const char *text, size_t length);
void terminal_puts(FILE *stream, const char *text);

/* The cells that terminal_write() takes: two for a CJK character, none for a combining mark. The
 * length may be TX_STRLEN. */
size_t terminal_cells(const char *text, size_t length);

/* terminal_puts(), then spaces up to that many cells. */
void terminal_pad(FILE *stream, const char *text, size_t cells);

/* Writes a result. A file or pipe gets its exact bytes; a terminal gets it escaped, but for line
 * breaks and tabs. */
void terminal_write_result(FILE *stream, const char *text, size_t length);

typedef enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_VALUE
} style;

/* Does nothing on a stream without colour. */
void terminal_style(FILE *stream, style look);

/* terminal_puts() in a style. */
void terminal_styled(FILE *stream, style look, const char *text);
void terminal_printf(FILE *stream, style look, const char *format, ...) TX_PRINTF(3);

/* ---- Progress ----
 *
 * Slow work keeps one line on standard error up to date, if that is a terminal. */

/* Whether it is time to draw the line: not in the first moments, and ten times a second at most. */
bool is_progress_due(void);
void show_progress(const char *format, ...) TX_PRINTF(1);

/* Erases the line if it is in the way of what is about to be written to that stream. Diagnostics
 * do so themselves. */
void hide_progress(FILE *stream);

#endif
