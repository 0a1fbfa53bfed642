#include "cli/atomic_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions here return 0 or an errno. */

static int write_and_close(FILE *stream, file_writer *write_content, void *content, bool sync)
{
    errno = 0;
    bool written = write_content(stream, content) && fflush(stream) == 0 && !ferror(stream) &&
                   (!sync || fsync(fileno(stream)) == 0);
    int cause = written ? 0 : errno ? errno : EIO;
    return fclose(stream) != 0 && !cause ? errno : cause;
}

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int write_beside(const char *path, mode_t mode, file_writer *write_content, void *content)
{
    char *temporary = format_text("%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    int cause = descriptor < 0 ? errno : 0;
    if (!cause) {
        (void)fchmod(descriptor, mode); /* some file systems have no permissions */
        cause = write_and_close(must_have(fdopen(descriptor, "w")), write_content, content, true);
        if (!cause && rename(temporary, path) != 0)
            cause = errno;
        if (cause)
            unlink(temporary);
    }
    free(temporary);
    return cause;
}

static int write_file(const char *path, file_writer *write_content, void *content)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return write_beside(path, mode_of_new_file(), write_content, content);
    if (!S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "w");
        return stream ? write_and_close(stream, write_content, content, false) : errno;
    }

    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    int cause = target ? write_beside(target, old.st_mode & 0777, write_content, content) : errno;
    free(target);
    return cause;
}

bool replace_file(const char *path, file_writer *write_content, void *content, problem *why)
{
    int cause = write_file(path, write_content, content);
    return cause == 0 || fail_with(why, "cannot write: %s", strerror(cause));
}
