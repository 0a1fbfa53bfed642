/* Telling the user what went wrong. A diagnostic is a message with the source line under it, and
 * carets under the bytes at fault:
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

#include "cli/language.h"
#include "cli/system/system.h"

/* Exit statuses. */
enum {
    STATUS_OK = 0,
    STATUS_FAULT = 1,  /* in an expression or a pack */
    STATUS_TROUBLE = 2 /* usage, or input and output */
};

/* Prints "trigex: MESSAGE" on standard error, safely for a terminal. Returns STATUS_TROUBLE. */
int complain(const char *format, ...) TX_PRINTF(1);

/* Why something failed, in words for the user. */
typedef struct problem {
    char message[512];
} problem;

/* Sets the message. Returns false, for `return fail_with(...)`. */
bool fail_with(problem *why, const char *format, ...) TX_PRINTF(2);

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
    const char *place; /* "pack.xml" or "line 3" */
    size_t line;       /* within the place */
    const char *message;
    const char *hint;
    excerpt source;
    excerpt pasted; /* the text after pasting, if that is what failed */
} diagnostic;

/* The result points into the arguments. The finding must be an error, a warning or a note. */
diagnostic diagnostic_of_error(const tx_error *error, const char *source, size_t length);
diagnostic diagnostic_of_finding(const tx_finding *finding, const char *source, size_t length);

void diagnostic_print(FILE *stream, const diagnostic *report);

/* The same on standard error, with this as the message. Mark the format with N_(). */
void diagnose(diagnostic report, const char *format, ...) TX_PRINTF(2);

/* Prints the command by which a job of GitHub Actions marks the diagnostic's file and line.
 * `remarks` are further lines, or NULL. */
void print_annotation(const diagnostic *report, const char *remarks);

/* A further line under a diagnostic, as its hint is. */
void print_remark(FILE *stream, const char *text);

/* A faint line that a reader may pass over. It translates the format. */
void print_aside(FILE *stream, const char *format, ...) TX_PRINTF(2);

/* Prints an error on standard error. place may be NULL. Returns STATUS_FAULT. */
int report_error(const char *place, const tx_error *error, const char *source, size_t length);

/* Notes on standard error each look-up of the last run that found nothing. A file or a pipe hears
 * only of those whose likely cause is known, such as an index of 0. */
void report_misses(const char *place, const tx_vm *vm, const char *source);

#endif
