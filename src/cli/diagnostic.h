/* A message with the source line under it and carets under the bytes at fault:
 *
 *     line 3: error: unknown function 'distanse'
 *       | 目标距离 ${n: distanse(0, 0, 3, 4)}
 *       |               ^^^^^^^^
 *       = did you mean 'distance'?
 *
 * A long line is cut down to the part around the fault. Of several lines, the one where the fault
 * starts is shown, with its number. */
#ifndef TRIGEX_CLI_DIAGNOSTIC_H
#define TRIGEX_CLI_DIAGNOSTIC_H

#include <stdio.h>

#include "cli/status.h"

typedef enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } severity;

/* "error", "warning" or "note" */
const char *severity_name(severity level);

/* A text and the bytes at fault in it. */
typedef struct excerpt {
    const char *text; /* NULL if there is nothing to show */
    size_t length, start, end;
} excerpt;

/* It owns nothing. All but the message may be left zero. */
typedef struct diagnostic {
    severity level;
    const char *place; /* "pack.xml:12" */
    const char *message;
    const char *hint;
    excerpt source;
    excerpt pasted; /* the text after pasting, if that is what failed */
} diagnostic;

/* The result points into the arguments. The finding must be an error, a warning or a note. */
diagnostic diagnostic_of_error(const tx_error *error, const char *source, size_t length);
diagnostic diagnostic_of_finding(const tx_finding *finding, const char *source, size_t length);

void diagnostic_print(FILE *stream, const diagnostic *report);

/* A faint line that a reader may pass over. It translates the format. */
void print_aside(FILE *stream, const char *format, ...) TX_PRINTF(2);

/* Prints an error on standard error. place may be NULL. Returns STATUS_FAULT. */
int report_error(const char *place, const tx_error *error, const char *source, size_t length);

/* Notes on standard error each look-up of the last run that found nothing. A file or a pipe hears
 * only of those whose likely cause is known, such as an index of 0. */
void report_misses(const char *place, const tx_vm *vm, const char *source, size_t length);

#endif
