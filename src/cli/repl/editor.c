/* The prompt, on libedit. */
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/repl/complete.h"
#include "cli/repl/history.h"
#include "cli/repl/repl.h"
#include "cli/repl/words.h"
#include "cli/terminal.h"

enum { MAX_CHOICES_SHOWN = 200 };

typedef struct editor {
    repl *shell;
    EditLine *line;
    FILE *screen;
    entry_history past;
    char *entry; /* the lines so far, while brackets are open */
    bool was_dropped;
} editor;

static editor *editor_of(EditLine *line)
{
    void *self = NULL;
    el_get(line, EL_CLIENTDATA, &self);
    return self;
}

static char *prompt(EditLine *line)
{
    return editor_of(line)->entry ? ". " : "> ";
}

static void print_choices(FILE *screen, const completion *found)
{
    size_t count = found->count < MAX_CHOICES_SHOWN ? found->count : MAX_CHOICES_SHOWN;
    size_t width = 1;
    for (size_t i = 0; i < count; i++) {
        size_t cells = terminal_cells(found->choices[i], strlen(found->choices[i])) + 2;
        width = cells > width ? cells : width;
    }
    size_t columns = (terminal_size_of(screen).columns - 1) / width;
    size_t rows = columns > 1 ? (count + columns - 1) / columns : count;
    fputc('\n', screen);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = row; i < count; i += rows)
            terminal_pad(screen, found->choices[i], i + rows < count ? width : 0);
        fputc('\n', screen);
    }
    if (count < found->count)
        fprintf(screen, "and %zu more\n", found->count - count);
}

static void replace_typed(EditLine *line, const char *typed, const char *choice, size_t length)
{
    char *shared = must_have(strndup(choice, length));
    el_deletestr(line, (int)mbstowcs(NULL, typed, 0));
    el_insertstr(line, shared);
    free(shared);
}

static unsigned char on_tab(EditLine *line, wint_t key)
{
    (void)key;
    editor *self = editor_of(line);
    const LineInfo *info = el_line(line);
    char *text = format_text("%s %.*s", self->entry ? self->entry : "",
                             (int)(info->cursor - info->buffer), info->buffer);
    completion found = complete(&self->shell->space, text);
    const char *typed = text + found.start;
    size_t shared = completion_shared(&found);

    unsigned char redraw = CC_REFRESH;
    if (found.count == 0 || strlen(typed) > (size_t)(info->cursor - info->buffer)) {
        redraw = CC_REFRESH_BEEP;
    } else if (found.count == 1 || shared > strlen(typed)) {
        replace_typed(line, typed, found.choices[0], shared);
    } else {
        print_choices(self->screen, &found);
        redraw = CC_REDISPLAY;
    }
    completion_free(&found);
    free(text);
    return redraw;
}

/* While a line is edited, Ctrl-C is an ordinary key, which no signal can race with. */
static unsigned char on_interrupt(EditLine *line, wint_t key)
{
    const LineInfoW *info = el_wline(line);
    if (info->cursor < info->lastchar) { /* first move below a line that wraps */
        el_cursor(line, (int)(info->lastchar - info->cursor));
        el_push(line, (char[]){(char)key, '\0'});
        return CC_CURSOR;
    }
    editor_of(line)->was_dropped = true;
    return CC_NEWLINE;
}

/* Between lines it is a signal. Every evaluation is bounded, and the state is worth keeping. */
static void ignore_signal(int number)
{
    (void)number;
}

/* Text is UTF-8 whatever the locale says, and libedit edits whole characters only if it agrees. */
static void use_utf8(void)
{
    static const char *const locales[] = {"", "C.UTF-8", "en_US.UTF-8"};
    for (size_t i = 0; i < COUNT_OF(locales); i++)
        if (setlocale(LC_CTYPE, locales[i]) && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
            return;
}

static void start(editor *self)
{
    static const char *const keys[][2] = {
        {"^R", "em-inc-search-prev"},      {"^W", "ed-delete-prev-word"},
        {"\\e[1;5C", "em-next-word"},      {"\\e[1;5D", "ed-prev-word"},
        {"\\e[1~", "ed-move-to-beg"},      {"\\e[4~", "ed-move-to-end"},
        {"\\e[3~", "ed-delete-next-char"},
    };
    use_utf8();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = ignore_signal, .sa_flags = SA_RESTART},
              NULL);
    self->past = open_history();

    EditLine *line = self->line = must_have(el_init("trigex", stdin, self->screen, stderr));
    el_set(line, EL_CLIENTDATA, self);
    el_set(line, EL_PROMPT, prompt);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_SIGNAL, 1);
    el_set(line, EL_HIST, history, self->past.entries);
    /* The wide form, since the narrow one never frees its copies of the names. */
    el_wset(line, EL_ADDFN, L"trigex-complete", L"Complete a name", on_tab);
    el_wset(line, EL_ADDFN, L"trigex-drop", L"Drop the entry", on_interrupt);
    el_set(line, EL_SETTY, "-d", "-intr", NULL);
    el_set(line, EL_PREP_TERM, 1); /* this rebinds the terminal's own keys, so it comes first */
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        el_set(line, EL_BIND, keys[i][0], keys[i][1], NULL);
    el_source(line, NULL);

    /* After ~/.editrc, where choosing vi's keys resets them all. */
    el_set(line, EL_BIND, "^I", "trigex-complete", NULL);
    el_set(line, EL_BIND, "^C", "trigex-drop", NULL);
}

static void forget_entry(editor *self)
{
    free(self->entry);
    self->entry = NULL;
}

/* A blank line ends an entry whatever its brackets, so that the error can be seen. */
static void take_line(editor *self, const char *text)
{
    int length = (int)strcspn(text, "\r\n");
    char *entry = format_text("%s%s%.*s", self->entry ? self->entry : "", self->entry ? "\n" : "",
                              length, text);
    free(self->entry);
    self->entry = entry;
    if (*after_blanks(text) && is_unfinished(entry))
        return;

    entry = trim(entry);
    if (*entry)
        add_to_history(&self->past, entry);
    repl_run(self->shell, entry, strlen(entry));
    forget_entry(self);
}

/* False at the end of input. */
static bool read_line(editor *self)
{
    int count = 0;
    self->was_dropped = false;
    el_set(self->line, EL_PREP_TERM, 1); /* keys count from the moment the prompt shows */
    const char *text = el_gets(self->line, &count);
    if (self->was_dropped || (count < 0 && errno == EINTR)) {
        fputs("^C\n", self->screen);
        forget_entry(self);
        return true;
    }
    if (text)
        take_line(self, text);
    else
        fputc('\n', self->screen);
    return text != NULL;
}

int repl_run_editor(repl *shell)
{
    editor self = {.shell = shell, .screen = is_terminal(stdout) ? stdout : stderr};
    start(&self);
    fprintf(self.screen, "trigex %s. Type :help for help, and Ctrl-D to leave.\n", tx_version());
    while (!shell->wants_to_leave && read_line(&self))
        continue;
    forget_entry(&self);
    el_end(self.line);
    close_history(&self.past);
    return STATUS_OK;
}
