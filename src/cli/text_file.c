#include "cli/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/system/system.h"

enum { CHUNK = 64 * 1024 };

struct text_file {
    FILE *stream; /* NULL when reading memory */
    tx_decoder decoder;
    bool has_failed;
};

static text_file *new_file(FILE *stream)
{
    text_file *file = must_have(malloc(sizeof *file));
    tx_allocator allocator = tx_libc_allocator();
    *file = (text_file){.stream = stream, .decoder = tx_decoder_of(&allocator)};
    return file;
}

/* A length of 0 ends the file. */
static bool decode(text_file *file, const void *bytes, size_t length)
{
    tx_error error;
    if (tx_decode(&file->decoder, bytes, length, &error))
        return true;
    errno = error.code == TX_ERROR_MEMORY ? ENOMEM : EILSEQ;
    return false;
}

text_file *text_file_open(const char *path)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : open_file(path);
    return stream ? new_file(stream) : NULL;
}

text_file *text_file_of_memory(const void *bytes, size_t length)
{
    text_file *file = new_file(NULL);
    file->has_failed = (length > 0 && !decode(file, bytes, length)) || !decode(file, "", 0);
    return file;
}

void text_file_close(text_file *file)
{
    if (!file)
        return;
    if (file->stream && file->stream != stdin)
        fclose(file->stream);
    tx_decoder_free(&file->decoder);
    free(file);
}

static bool read_more(text_file *file)
{
    char bytes[CHUNK];
    ptrdiff_t count = read_some(file->stream, bytes, sizeof bytes);
    file->has_failed = count < 0 || !decode(file, bytes, (size_t)count);
    return !file->has_failed;
}

static text_line line_of(const text_file *file, tx_str text)
{
    return (text_line){(char *)text.data, text.length, file->decoder.line_number};
}

read_status text_file_line(text_file *file, text_line *line)
{
    while (!file->has_failed) {
        tx_str text = {0};
        tx_line_status status = tx_take_line(&file->decoder, &text);
        *line = line_of(file, text);
        if (status != TX_LINE_NONE)
            return status == TX_LINE_TAKEN ? READ_OK : READ_TOO_LONG;
        if (file->decoder.at_end)
            return READ_END;
        read_more(file);
    }
    return READ_FAILED;
}

read_status text_file_rest(text_file *file, text_line *rest)
{
    const tx_decoder *decoder = &file->decoder;
    while (!file->has_failed && !decoder->at_end)
        if (read_more(file) && decoder->end - decoder->start > FILE_LIMIT)
            return READ_TOO_LONG;
    if (file->has_failed)
        return READ_FAILED;
    *rest = line_of(file, tx_take_rest(&file->decoder));
    return READ_OK;
}
