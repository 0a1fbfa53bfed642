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

/* Fails as tx_pack_read() does, or with TX_ERROR_HOST if the file cannot be read. The message does
 * not repeat the path. */
tx_pack *read_pack_file(const tx_engine *engine, const char *path, tx_error *error);

/* Packs, each with its file. It starts as all zero. */
typedef struct pack_list {
    text_list files;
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

typedef struct text_file {
    FILE *stream;
    tx_decoder decoder;
    int error; /* the errno that ended the reading, or 0 */
} text_file;

/* If the file cannot be opened, it has an error and no lines. Close it either way. */
text_file text_file_open(const char *path);
void text_file_close(text_file *file);

typedef struct text_line {
    char *text; /* NULL for a line past LINE_LIMIT, which is skipped */
    size_t length;
    size_t number; /* from 1 */
} text_line;

/* Takes the next line, without its ending; false if there is none. The text is NUL-terminated, the
 * caller may change it, and it lasts until the next read. */
bool text_file_line(text_file *file, text_line *line);

#endif
