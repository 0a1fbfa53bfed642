/* Replaces a file all at once or not at all. */
#ifndef TRIGEX_CLI_ATOMIC_FILE_H
#define TRIGEX_CLI_ATOMIC_FILE_H

#include <stdio.h>

#include "cli/problem.h"

/* Returns false on a failure that the stream's error flag does not show. */
typedef bool file_writer(FILE *stream, void *content);

/* Writes a new file beside the old one, then renames it. The old one's permissions are kept, and
 * a symbolic link is followed. A device or a pipe is simply written to. */
bool replace_file(const char *path, file_writer *write_content, void *content, problem *why);

#endif
