/* Saving without a look at what is replaced. save_file() is taking its place. */
#ifndef TRIGEX_CLI_ATOMIC_FILE_H
#define TRIGEX_CLI_ATOMIC_FILE_H

#include "cli/files.h"

bool replace_file(const char *path, file_writer *write_content, void *content, problem *why);

#endif
