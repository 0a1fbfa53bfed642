#include <stdlib.h>
#include <string.h>

#include "cli/system/system.h"

void *must_have(void *block)
{
    if (!block) {
        fputs("trigex: out of memory\n", stderr);
        exit(2); /* the status of any other trouble */
    }
    return block;
}

char *format_list(const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = must_have(length < 0 ? NULL : malloc((size_t)length + 1));
    vsnprintf(text, (size_t)length + 1, format, values);
    return text;
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = format_list(format, values);
    va_end(values);
    return text;
}

static bool facts_of_operand(const char *path, file_facts *facts)
{
    return strcmp(path, "-") == 0 ? facts_of_stream(stdin, facts) : facts_of_path(path, facts);
}

bool are_same_file(const char *path, const char *other)
{
    file_facts a, b;
    return facts_of_operand(path, &a) && facts_of_operand(other, &b) && a.is_regular &&
           b.is_regular && a.device == b.device && a.serial == b.serial;
}

void path_list_add(path_list *list, const char *path)
{
    list->paths = must_have(realloc(list->paths, (list->count + 1) * sizeof *list->paths));
    list->paths[list->count++] = must_have(strdup(path));
}

void path_list_free(path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (path_list){0};
}

bool is_colour_refused(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
}
