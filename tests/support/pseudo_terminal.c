#include "support/pseudo_terminal.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "support/command.h"

enum { PATIENCE_MS = 30 * 1000, MAX_WORDS = 16 };

static void become_trigex(const char *const *arguments, const char *const *settings,
                          const char *home)
{
    static const char *const unwanted[] = {"NO_COLOR", "COLORTERM", "XDG_STATE_HOME",
                                           "EDITRC",   "COLUMNS",   "LINES"};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++)
        unsetenv(unwanted[i]);
    setenv("TERM", "xterm", 1);
    setenv("LC_ALL", "C", 1);
    setenv("HOME", home, 1);
    for (; *settings; settings++)
        putenv((char *)*settings);

    const char *words[MAX_WORDS + 2] = {trigex_path()};
    for (size_t i = 0; i < MAX_WORDS && arguments[i]; i++)
        words[i + 1] = arguments[i];
    execv(words[0], (char *const *)words);
    _exit(EXIT_FAILURE);
}

pty *pty_start(const char *const *arguments, const char *const *settings)
{
    if (getenv("TRIGEX_UNDER_WINE"))
        skip(); /* Wine draws the screen in its own way */
    static pty terminal;
    if (terminal.child > 0) { /* left by a test that failed */
        kill(terminal.child, SIGKILL);
        waitpid(terminal.child, NULL, 0);
        close(terminal.descriptor);
    }
    memset(&terminal, 0, sizeof terminal);

    const char *home = scratch_path("home");
    struct winsize size = {.ws_row = 40, .ws_col = 100};
    terminal.child = forkpty(&terminal.descriptor, NULL, NULL, &size);
    assert_true(terminal.child >= 0);
    if (terminal.child == 0)
        become_trigex(arguments, settings, home);
    return &terminal;
}

void pty_type(pty *terminal, const char *keys)
{
    assert_int_equal(write(terminal->descriptor, keys, strlen(keys)), strlen(keys));
}

/* False once the command has ended. */
static bool read_more(pty *terminal, const char *awaited)
{
    if (poll(&(struct pollfd){terminal->descriptor, POLLIN, 0}, 1, PATIENCE_MS) != 1)
        fail_msg("still waiting for \"%s\" after:\n%s", awaited, terminal->seen);
    char chunk[4096];
    ssize_t got = read(terminal->descriptor, chunk, sizeof chunk);
    for (ssize_t i = 0; i < got && terminal->length + 1 < sizeof terminal->seen; i++)
        if (chunk[i] != '\r' && chunk[i] != '\0')
            terminal->seen[terminal->length++] = chunk[i];
    return got > 0;
}

void pty_expect(pty *terminal, const char *text)
{
    const char *found = NULL;
    while (!(found = strstr(terminal->seen + terminal->matched, text)))
        if (!read_more(terminal, text))
            fail_msg("it ended without \"%s\":\n%s", text, terminal->seen);
    terminal->matched = (size_t)(found - terminal->seen) + strlen(text);
}

int pty_finish(pty *terminal)
{
    while (read_more(terminal, "the end"))
        continue;
    int status = 0;
    assert_int_equal(waitpid(terminal->child, &status, 0), terminal->child);
    close(terminal->descriptor);
    terminal->child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
