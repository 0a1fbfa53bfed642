/* Reads a text file through the library's decoder. It streams, and never waits for more than the
 * line that it returns, so it also serves a live pipe. The text may hold NULs and invalid bytes. */
#ifndef TRIGEX_CLI_TEXT_FILE_H
#define TRIGEX_CLI_TEXT_FILE_H

#include "base/decode.h"

enum { MIB = 1024 * 1024, LINE_LIMIT = TX_LINE_LIMIT, FILE_LIMIT = TX_FILE_LIMIT };

typedef struct text_file text_file;

/* "-" is standard input. Returns NULL and sets errno on failure. */
text_file *text_file_open(const char *path);

text_file *text_file_of_memory(const void *bytes, size_t length);

void text_file_close(text_file *file);

typedef enum read_status {
    READ_OK,
    READ_END,
    READ_TOO_LONG, /* past the limit; such a line has been skipped, and reading can go on */
    READ_FAILED    /* errno says why */
} read_status;

/* It is NUL-terminated, the caller may change it, and it lasts until the next read. */
typedef struct text_line {
    char *text;
    size_t length;
    size_t number; /* from 1; also set for READ_TOO_LONG */
} text_line;

/* The next line, of at most LINE_LIMIT bytes, without its ending. */
read_status text_file_line(text_file *file, text_line *line);

/* All that is left, up to FILE_LIMIT bytes, with the line endings as they are. Never READ_END. */
read_status text_file_rest(text_file *file, text_line *rest);

#endif
