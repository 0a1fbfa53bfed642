#include "cli/atomic_file.h"

bool replace_file(const char *path, file_writer *write_content, void *content, problem *why)
{
    return save_file(path, &(file_kind){.opening = ""}, write_content, content, why);
}
