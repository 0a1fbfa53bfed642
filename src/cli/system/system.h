/* All that the command needs of an operating system beyond ISO C. posix.c and windows.c each
 * implement it, and common.c has what they share. Text and paths are UTF-8 on both. */
#ifndef TRIGEX_CLI_SYSTEM_SYSTEM_H
#define TRIGEX_CLI_SYSTEM_SYSTEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/map.h"

/* ---- Memory ---- */

#ifdef _WIN32
char *strndup(const char *text, size_t length);
#endif

/* Returns the block, or ends the process if it is NULL: must_have(malloc(size)). */
void *must_have(void *block) __attribute__((returns_nonnull));

/* The same for a call of the library that can fail only for want of memory. */
void must_succeed(tx_status status);

/* An empty map on the C library's allocator. */
tx_map new_map(size_t value_size);

/* printf into a new string, which the caller frees. */
char *format_text(const char *format, ...) TX_PRINTF(1);
char *format_list(const char *format, va_list values);

/* Text or bytes that grow. It starts as all zero. After the first addition, `data` ends in a NUL
 * and is the owner's to free. */
typedef struct text_buffer {
    char *data;
    size_t length, capacity;
} text_buffer;

void append(text_buffer *buffer, const char *format, ...) TX_PRINTF(2);

/* A tx_write_fn, which always succeeds. */
bool append_bytes(void *buffer, const char *bytes, size_t length);

/* Copies of texts, such as paths. It starts as all zero. */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

void text_list_add(text_list *list, const char *text);
void text_list_free(text_list *list);

/* ---- The process ---- */

/* The body of main(): prepares the standard streams, which pass bytes unchanged, and calls `run`
 * with the arguments as UTF-8. */
int system_main(int argc, char **argv, int (*run)(int argc, char **argv));

/* For tx_engine_new(): adds what only the system can do, which on Windows is tosimpcn and
 * totradcn. */
const tx_config *system_config(void);

/* A tx_code_page_fn: converts from a code page such as "GB2312", with the system's tables. */
size_t system_code_page(void *user, const char *name, const char *bytes, size_t length, char *utf8);

/* The user's language for messages, such as "zh_CN.UTF-8" or "zh-CN"; "" if there is none. */
const char *system_language(void);

/* Seconds since some moment, on a clock that never goes back. */
double monotonic_seconds(void);

/* From now on Ctrl-C does not end the process, but is remembered until the next prompt. */
void catch_interrupts(void);
bool was_interrupted(void);

/* From now on, writing to a pipe that nobody reads sets the stream's error flag and errno, and does
 * not end the process. */
void outlive_closed_pipes(void);

/* ---- Files ---- */

/* What may end the name of a folder in a path. The first looks native. */
#ifdef _WIN32
#define FOLDER_ENDINGS "\\/:"
#else
#define FOLDER_ENDINGS "/"
#endif

/* The length of a path up to and with the last of those. */
size_t folder_length(const char *path);

/* Whether a path has an ending such as ".log", in either ASCII case. */
bool has_ending(const char *path, const char *ending);

/* For reading bytes. Another program may go on writing the file, as ACT does. Returns NULL and sets
 * errno on failure. */
FILE *open_file(const char *path);

/* Like fread(), but takes what a pipe has and does not wait for more. Do not mix the two on one
 * stream. Returns 0 at the end, or -1 with errno set. */
ptrdiff_t read_some(FILE *stream, void *bytes, size_t size);

/* Whether read_some() still has nothing to give after that long, as on a pipe whose writer is idle.
 */
bool stays_quiet(FILE *stream, int milliseconds);

typedef struct file_facts {
    bool is_regular, is_folder; /* a pipe or a device is neither */
    uint64_t size;
    double modified; /* in seconds, for comparing */
    uint64_t device, serial;
} file_facts;

/* Symbolic links are followed. False if there is no such file. */
bool facts_of_path(const char *path, file_facts *facts);
bool facts_of_stream(FILE *stream, file_facts *facts);

/* Whether two paths lead to one regular file, by whatever links. "-" is standard input. */
bool are_same_file(const char *path, const char *other);

/* Replaces a file all at once or not at all, and leaves nothing behind if Ctrl-C or a signal comes
 * meanwhile. Permissions are kept, and a symbolic link is followed. A device or a pipe is simply
 * written to. Returns 0 or an errno. Commands call save_bytes(), which looks first. */
int replace_bytes(const char *path, const void *bytes, size_t length);

/* Adds the paths that begin so, in order. A folder's ends in a slash. */
void add_paths_starting(text_list *list, const char *start);

/* Adds the files that an operand names. Windows' shells leave * and ? to the program, so there a
 * pattern gives its matches, in order. Anything else is added as it is. */
void add_operand_paths(text_list *list, const char *operand);

/* These give new strings, or NULL if there is no such thing. */
char *environment_text(const char *name);
char *whole_path(const char *path); /* from the root, with forward slashes */
char *home_folder(void);
char *act_log_folder(void); /* where ACT writes unless told otherwise; it may not exist */

/* ---- The terminal ---- */

/* Whether a standard stream is a terminal. It is quick enough to ask before each word. */
bool is_terminal(FILE *stream);

typedef struct terminal_size {
    size_t columns, rows;
} terminal_size;

/* 80 by 24 if the stream has no size. */
terminal_size terminal_size_of(FILE *stream);

/* Whether NO_COLOR is set, or TERM is "dumb". */
bool is_colour_refused(void);

/* Only a terminal has colour, and not if it is refused. */
bool has_colour(FILE *stream);

/* Whether that colour can be given as red, green and blue. */
bool has_true_colour(void);

/* ---- Editing a line ---- */

/* What Tab does. With neither a replacement nor a list, it rings the bell. */
typedef struct tab_answer {
    size_t replaced;   /* bytes before the cursor */
    char *replacement; /* the editor frees it */
    bool has_listed;   /* choices were printed, so the line must be drawn again */
} tab_answer;

typedef tab_answer tab_handler(void *user, const char *before_cursor);

/* There is one editor, as there is one keyboard. */
void line_editor_open(FILE *screen, tab_handler *on_tab, void *user);
void line_editor_close(void);

typedef enum line_outcome { LINE_ENTERED, LINE_DROPPED, LINE_END_OF_INPUT } line_outcome;

/* Ctrl-C drops the line. An entered line has no ending, and the caller frees it. */
line_outcome line_editor_read(const char *prompt, char **line);

/* Adds an entry of one line to the history. The first time that the history cannot be kept, returns
 * a new string with its path and the reason; otherwise NULL. */
char *line_editor_remember(const char *entry);

#endif
