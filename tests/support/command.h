/* Runs the built command, or a line of shell, and keeps what it printed. */
#ifndef TRIGEX_TESTS_COMMAND_H
#define TRIGEX_TESTS_COMMAND_H

#include <stddef.h>

typedef struct command_result {
    int status; /* the exit status, or 128 plus the signal */
    const char *out, *err;
    size_t out_length;
} command_result;

/* A result lasts until the next run. A run that hangs is killed after two minutes. */

/* run_trigex("eval", "1 + 1") */
#define run_trigex(...) run_trigex_on("", 0, __VA_ARGS__)

/* The same with bytes on standard input; SIZE_MAX for a length means up to the NUL. */
#define run_trigex_on(input, length, ...) \
    run_trigex_with(input, length, (const char *const[]){__VA_ARGS__, NULL})
const command_result *run_trigex_with(const char *input, size_t length,
                                      const char *const *arguments);

/* Runs `sh -c` with the build folder first on PATH. */
const command_result *run_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The command's absolute path. */
const char *trigex_path(void);

/* A path in a folder that is removed when the test program ends, as is the string. */
const char *scratch_path(const char *name);

/* Writes the bytes there and returns the path; SIZE_MAX for a length means up to the NUL. */
const char *scratch_file(const char *name, const void *bytes, size_t length);

/* The file with a NUL after it, which the caller frees. length may be NULL. */
char *read_whole_file(const char *path, size_t *length);

#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, int wanted, const char *file, int line);

/* Exit status 0, exactly this output and nothing on standard error. */
#define assert_prints(result, expected) check_prints(result, expected, __FILE__, __LINE__)
void check_prints(const command_result *result, const char *expected, const char *file, int line);

/* This exit status, and a standard error that contains the text. */
#define assert_fails(result, status, part) check_fails(result, status, part, __FILE__, __LINE__)
void check_fails(const command_result *result, int status, const char *part, const char *file,
                 int line);

#endif
