#include "support/command.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"

enum { TIME_LIMIT_SECONDS = 120, MAX_ARGUMENTS = 64, CANNOT_RUN = 127 };

typedef struct scratch_name {
    struct scratch_name *next;
    char path[];
} scratch_name;

static char scratch_folder[PATH_MAX];
static scratch_name *scratch_names;
static char *last_out, *last_err;

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

static void clean_up(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    while (scratch_names) {
        scratch_name *next = scratch_names->next;
        free(scratch_names);
        scratch_names = next;
    }
    free(last_out);
    free(last_err);
}

const char *scratch_path(const char *name)
{
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/trigex-XXXXXX",
                 parent && *parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(clean_up);
    }
    size_t size = strlen(scratch_folder) + strlen(name) + sizeof "/";
    scratch_name *entry = malloc(sizeof *entry + size);
    if (!entry)
        abort();
    snprintf(entry->path, size, "%s/%s", scratch_folder, name);
    entry->next = scratch_names;
    scratch_names = entry;
    return entry->path;
}

const char *scratch_file(const char *name, const void *bytes, size_t length)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(bytes, 1, length == SIZE_MAX ? strlen(bytes) : length, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

char *read_whole_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot open %s", path);
    char *text = NULL;
    size_t size = 0;
    FILE *copy = open_memstream(&text, &size);
    char chunk[BUFSIZ];
    for (size_t got = 0; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fwrite(chunk, 1, got, copy);
    fclose(copy);
    fclose(file);
    if (length)
        *length = size;
    return text;
}

static const char *build_folder(void)
{
    static char folder[PATH_MAX];
    const char *given = getenv("TRIGEX_BUILD");
    assert_non_null(realpath(given ? given : "build", folder));
    return folder;
}

const char *trigex_path(void)
{
    static char path[PATH_MAX + sizeof "/trigex"];
    snprintf(path, sizeof path, "%s/trigex", build_folder());
    return path;
}

static void redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        _exit(CANNOT_RUN);
    close(opened);
}

/* Files stand in for pipes, so that no amount of output can block the child. */
static const command_result *run(const char *const *words, const char *input, size_t length)
{
    const char *in = scratch_file(".stdin", input, length);
    const char *out = scratch_path(".stdout");
    const char *err = scratch_path(".stderr");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        redirect(STDIN_FILENO, in, O_RDONLY);
        redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC);
        redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC);
        alarm(TIME_LIMIT_SECONDS);
        execv(words[0], (char *const *)words);
        _exit(CANNOT_RUN);
    }

    static command_result result;
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    free(last_out);
    free(last_err);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result.out = last_out = read_whole_file(out, &result.out_length);
    result.err = last_err = read_whole_file(err, NULL);
    return &result;
}

const command_result *run_trigex_with(const char *input, size_t length,
                                      const char *const *arguments)
{
    const char *words[MAX_ARGUMENTS + 2] = {trigex_path()};
    for (size_t i = 0; i < MAX_ARGUMENTS && arguments[i]; i++)
        words[i + 1] = arguments[i];
    return run(words, input, length);
}

const command_result *run_shell(const char *format, ...)
{
    char *script = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&script, &length);
    fputs("PATH=\"$1:$PATH\"; shift\n", stream);
    va_list values;
    va_start(values, format);
    vfprintf(stream, format, values);
    va_end(values);
    fclose(stream);

    const char *words[] = {"/bin/sh", "-c", script, "sh", build_folder(), NULL};
    const command_result *result = run(words, "", 0);
    free(script);
    return result;
}

void check_contains(const char *text, const char *part, int wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text);
    _fail(file, line);
}

static void check_status(const command_result *result, int status, const char *file, int line)
{
    if (result->status == status)
        return;
    print_error("exit status %d, expected %d\n%s%s", result->status, status, result->err,
                result->out);
    _fail(file, line);
}

void check_prints(const command_result *result, const char *expected, const char *file, int line)
{
    check_status(result, 0, file, line);
    _assert_string_equal(result->err, "", file, line);
    _assert_string_equal(result->out, expected, file, line);
}

void check_fails(const command_result *result, int status, const char *part, const char *file,
                 int line)
{
    check_status(result, status, file, line);
    check_contains(result->err, part, 1, file, line);
}
