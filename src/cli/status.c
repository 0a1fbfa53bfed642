#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/terminal.h"

void *must_have(void *block)
{
    if (!block) {
        fputs("trigex: out of memory\n", stderr);
        exit(STATUS_TROUBLE);
    }
    return block;
}

static char *format_list(const char *format, va_list values)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = must_have(open_memstream(&text, &length));
    vfprintf(stream, format, values);
    fclose(stream);
    return must_have(text);
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = format_list(format, values);
    va_end(values);
    return text;
}

int complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *message = format_list(format, values);
    va_end(values);

    fflush(stdout);
    fputs("trigex: ", stderr);
    terminal_puts(stderr, message);
    fputc('\n', stderr);
    free(message);
    return STATUS_TROUBLE;
}
