#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "cli/system/system.h"

void *must_have(void *block)
{
    if (!block) {
        fputs("trigex: out of memory\n", stderr);
        exit(2); /* the status of any other trouble */
    }
    return block;
}

void must_succeed(tx_status status)
{
    if (status != TX_OK)
        must_have(NULL);
}

tx_map new_map(size_t value_size)
{
    tx_allocator allocator = tx_libc_allocator();
    return tx_map_of(&allocator, value_size);
}

/* Lengthens the text, and returns where the new bytes go. */
static char *extend(text_buffer *buffer, size_t extra)
{
    tx_allocator allocator = tx_libc_allocator();
    buffer->length += extra;
    if (!TX_RESERVE(&allocator, buffer->data, buffer->capacity, buffer->length + 1))
        must_have(NULL);
    buffer->data[buffer->length] = '\0';
    return buffer->data + buffer->length - extra;
}

bool append_bytes(void *buffer, const char *bytes, size_t length)
{
    memcpy(extend(buffer, length), bytes, length);
    return true;
}

static void append_list(text_buffer *buffer, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *room = must_have(length < 0 ? NULL : extend(buffer, (size_t)length));
    vsnprintf(room, (size_t)length + 1, format, values);
}

void append(text_buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_list(buffer, format, values);
    va_end(values);
}

char *format_list(const char *format, va_list values)
{
    text_buffer text = {0};
    append_list(&text, format, values);
    return text.data;
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = format_list(format, values);
    va_end(values);
    return text;
}

size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr(FOLDER_ENDINGS, path[length - 1]))
        length--;
    return length;
}

bool has_ending(const char *path, const char *ending)
{
    return tx_str_equal_nocase(tx_str_given(strrchr(path, '.'), TX_STRLEN), tx_str_of(ending));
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

void text_list_add(text_list *list, const char *text)
{
    list->items = must_have(realloc(list->items, (list->count + 1) * sizeof *list->items));
    list->items[list->count++] = must_have(strdup(text));
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}

bool is_colour_refused(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
}
