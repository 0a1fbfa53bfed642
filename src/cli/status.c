#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/terminal.h"

int complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *message = format_list(format, values);
    va_end(values);

    fflush(stdout);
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
