/* Saves files without ever losing one. */
#ifndef TRIGEX_CLI_SAVE_H
#define TRIGEX_CLI_SAVE_H

#include "cli/diagnostic.h"
#include "cli/system/system.h"

/* What a command writes. It may replace only an empty file, or one of the same kind. */
typedef struct file_kind {
    const char *opening; /* what such a file starts with, after any blanks */
    /* A closer look at a file that starts so, such as loading it. May be NULL. */
    bool (*is_one)(const char *path);
    const char *refusal; /* the message for any other file */
} file_kind;

/* Pictures that trigex drew, which are told from others by the marks below. */
extern const file_kind svg_file, png_file;

/* The end of an SVG's opening tag, and the start of its title. */
#define SVG_MARK \
    " font-family=\"sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>"

/* A whole PNG chunk with its length and checksum, which stands right after the header chunk. */
#define PNG_MARK "\0\0\0\x0FtEXtSoftware\0trigex\x8F\x5F\xA0\x23"
enum { PNG_MARK_AT = 33 };

/* Asks, before the work starts, whether save_bytes() would refuse. `inputs` are the paths that the
 * command is going to read, and may not be replaced; standard input never may.
 *
 * After a yes, a closed pipe no longer ends the process. A command can then finish and save, or
 * stop once ferror(stdout) is set and say that nothing was saved. */
bool may_save(const char *path, const file_kind *kind, char *const *inputs, size_t input_count,
              problem *why);

/* Replaces the file all at once or not at all. The message does not repeat the path. */
bool save_bytes(const char *path, const file_kind *kind, const void *bytes, size_t length,
                problem *why);

#endif
