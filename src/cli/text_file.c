#include "cli/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/status.h"

enum { CHUNK = 64 * 1024, MARK_LENGTH = 3 };
static const char utf8_mark[] = "\xEF\xBB\xBF";

struct text_file {
    int descriptor; /* -1 when reading memory */
    bool owns_descriptor;
    const char *memory;
    size_t memory_left;
    bool at_end;

    bool knows_encoding, is_utf16;
    iconv_t from_utf16;
    char raw[CHUNK]; /* read, but not yet decoded */
    size_t raw_length;

    char *text; /* decoded; the bytes from `start` to `end` have not been returned yet */
    size_t start, end, capacity;
    size_t line_number;
};

static text_file *new_file(int descriptor)
{
    text_file *file = must_have(calloc(1, sizeof *file));
    file->descriptor = descriptor;
    file->capacity = CHUNK;
    file->text = must_have(calloc(file->capacity, 1));
    return file;
}

text_file *text_file_open(const char *path)
{
    if (strcmp(path, "-") == 0)
        return new_file(STDIN_FILENO);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    text_file *file = new_file(descriptor);
    file->owns_descriptor = true;
    return file;
}

text_file *text_file_of_memory(const void *bytes, size_t length)
{
    text_file *file = new_file(-1);
    file->memory = bytes;
    file->memory_left = length;
    return file;
}

void text_file_close(text_file *file)
{
    if (!file)
        return;
    if (file->owns_descriptor)
        close(file->descriptor);
    if (file->is_utf16)
        iconv_close(file->from_utf16);
    free(file->text);
    free(file);
}

static bool read_raw(text_file *file)
{
    char *into = file->raw + file->raw_length;
    size_t count = CHUNK - file->raw_length;
    if (file->descriptor >= 0) {
        ssize_t got = 0;
        while ((got = read(file->descriptor, into, count)) < 0)
            if (errno != EINTR)
                return false;
        count = (size_t)got;
    } else if (file->memory_left == 0) {
        count = 0;
    } else {
        count = count < file->memory_left ? count : file->memory_left;
        memcpy(into, file->memory, count);
        file->memory += count;
        file->memory_left -= count;
    }
    file->raw_length += count;
    file->at_end = count == 0;
    return true;
}

/* A UTF-16 mark is left in place, and so becomes a UTF-8 mark. */
static bool detect_encoding(text_file *file)
{
    bool may_be_mark = file->raw_length == 1 && (unsigned char)file->raw[0] >= 0xFE;
    if (may_be_mark && !read_raw(file))
        return false;
    file->knows_encoding = true;
    if (file->raw_length < 2)
        return true;
    const char *encoding = memcmp(file->raw, "\xFF\xFE", 2) == 0   ? "UTF-16LE"
                           : memcmp(file->raw, "\xFE\xFF", 2) == 0 ? "UTF-16BE"
                                                                   : NULL;
    if (!encoding)
        return true;
    file->from_utf16 = iconv_open("UTF-8", encoding);
    file->is_utf16 = (ssize_t)file->from_utf16 != -1;
    return file->is_utf16;
}

/* Leaves room for a chunk at its largest, and a NUL. */
static void make_room(text_file *file)
{
    if (file->start > 0) {
        memmove(file->text, file->text + file->start, file->end - file->start);
        file->end -= file->start;
        file->start = 0;
    }
    size_t needed = file->end + (size_t)CHUNK * 2;
    if (needed > file->capacity) {
        file->capacity = needed + needed / 2;
        file->text = must_have(realloc(file->text, file->capacity));
    }
}

static void decode_utf16(text_file *file)
{
    char *in = file->raw;
    char *out = file->text + file->end;
    size_t out_left = file->capacity - file->end;
    while (file->raw_length > 0 &&
           iconv(file->from_utf16, &in, &file->raw_length, &out, &out_left) == (size_t)-1) {
        if (errno == EINVAL && !file->at_end)
            break; /* the rest of this character comes with the next chunk */
        size_t skipped = file->raw_length < 2 ? 1 : 2;
        in += skipped;
        file->raw_length -= skipped;
        *out++ = '\xFF';
        out_left--;
    }
    memmove(file->raw, in, file->raw_length);
    file->end = (size_t)(out - file->text);
}

static bool read_more(text_file *file)
{
    if (!read_raw(file) || (!file->knows_encoding && !detect_encoding(file)))
        return false;
    make_room(file);
    if (file->is_utf16) {
        decode_utf16(file);
    } else {
        memcpy(file->text + file->end, file->raw, file->raw_length);
        file->end += file->raw_length;
        file->raw_length = 0;
    }
    return true;
}

/* A mark is dropped from the start of any line, since files get joined with cat. */
static text_line take(text_file *file, size_t length)
{
    text_line line = {file->text + file->start, length, ++file->line_number};
    file->start += length;
    if (file->start < file->end)
        file->start++; /* the line feed */
    line.text[length] = '\0';
    if (strncmp(line.text, utf8_mark, MARK_LENGTH) == 0) {
        line.text += MARK_LENGTH;
        line.length -= MARK_LENGTH;
    }
    return line;
}

read_status text_file_line(text_file *file, text_line *line)
{
    bool was_cut = false;
    size_t length = 0;
    for (;;) {
        const char *text = file->text + file->start;
        size_t available = file->end - file->start;
        const char *line_feed = memchr(text + length, '\n', available - length);
        length = line_feed ? (size_t)(line_feed - text) : available;
        if (line_feed || file->at_end)
            break;
        if (length > LINE_LIMIT + MARK_LENGTH + 1) {
            was_cut = true;
            file->start = file->end;
            length = 0;
        }
        if (!read_more(file))
            return READ_FAILED;
    }
    if (file->start == file->end && !was_cut)
        return READ_END;

    *line = take(file, length);
    if (line->length > 0 && line->text[line->length - 1] == '\r')
        line->text[--line->length] = '\0';
    return was_cut || line->length > LINE_LIMIT ? READ_TOO_LONG : READ_OK;
}

read_status text_file_rest(text_file *file, text_line *rest)
{
    while (!file->at_end) {
        if (!read_more(file))
            return READ_FAILED;
        if (file->end - file->start > FILE_LIMIT)
            return READ_TOO_LONG;
    }
    *rest = take(file, file->end - file->start);
    return READ_OK;
}
