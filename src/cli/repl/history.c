#include "cli/repl/history.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/atomic_file.h"

enum { KEPT_ENTRIES = 1000 };

/* The XDG specification has a relative path ignored. */
static char *history_path(void)
{
    const char *state_home = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state_home && *state_home == '/')
        return format_text("%s/trigex/history", state_home);
    return home && *home ? format_text("%s/.local/state/trigex/history", home) : NULL;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static History *load(const char *path)
{
    HistEvent event;
    History *entries = must_have(history_init());
    history(entries, &event, H_SETSIZE, KEPT_ENTRIES);
    history(entries, &event, H_SETUNIQUE, 1);
    if (path)
        history(entries, &event, H_LOAD, path);
    return entries;
}

static bool write_entries(FILE *stream, void *entries)
{
    HistEvent event;
    return history(entries, &event, H_SAVE_FP, stream) >= 0;
}

entry_history open_history(void)
{
    char *path = history_path();
    return (entry_history){load(path), path};
}

void close_history(entry_history *past)
{
    history_end(past->entries);
    free(past->path);
}

static void append_to_file(entry_history *past, const char *line)
{
    HistEvent event;
    History *stored = load(past->path);
    history(stored, &event, H_ENTER, line);
    make_folders(past->path);
    problem why;
    if (!replace_file(past->path, write_entries, stored, &why)) {
        complain("history is not kept: %s: %s", past->path, why.message);
        free(past->path);
        past->path = NULL;
    }
    history_end(stored);
}

void add_to_history(entry_history *past, const char *entry)
{
    char *line = must_have(strdup(entry));
    for (char *line_feed = line; (line_feed = strchr(line_feed, '\n'));)
        *line_feed = ' '; /* so that it comes back as one line to edit */
    HistEvent event;
    history(past->entries, &event, H_ENTER, line);
    if (past->path)
        append_to_file(past, line);
    free(line);
}
