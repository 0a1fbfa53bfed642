/* Reading the files that operands name. Everywhere, "-" is standard input. */
#ifndef TRIGEX_CLI_INPUT_H
#define TRIGEX_CLI_INPUT_H

#include "base/decode.h"
#include "cli/diagnostic.h"
#include "trigex/pack.h"

enum { MIB = 1024 * 1024, LINE_LIMIT = TX_LINE_LIMIT };

/* Returns NULL and sets errno on failure. */
FILE *open_input(const char *path);
void close_input(FILE *stream);

/* A whole file, which the caller frees. NULL if it cannot be read, which is TX_ERROR_HOST, or is
 * past TX_FILE_LIMIT. */
char *read_file_bytes(const char *path, size_t *length, tx_error *error);

/* The length of a path up to and with its last slash. */
size_t folder_length(const char *path);

/* Fails as tx_pack_read() does, or with TX_ERROR_HOST if the file cannot be read. The message does
 * not repeat the path. */
tx_pack *read_pack_file(const tx_engine *engine, const char *path, tx_error *error);

/* Packs, each with its file. It starts as all zero. */
typedef struct pack_list {
    path_list files;
    tx_pack **packs;
} pack_list;

/* Adds what read_pack_file() gives, even NULL, and returns whether that is a pack. A configuration
 * file is followed by its repositories, from the folder beside it. */
bool pack_list_read(pack_list *list, const tx_engine *engine, const char *path, tx_error *error);
void pack_list_free(pack_list *list);

/* ---- Text files ----
 *
 * They stream through the library's decoder. A read never waits for more than the line that it
 * returns, and flushes standard output first, so it also serves a program that talks to the command
 * through pipes. The text may hold NULs and invalid bytes. */

typedef struct text_file text_file;

/* Returns NULL and sets errno on failure. */
text_file *text_file_open(const char *path);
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

#endif
