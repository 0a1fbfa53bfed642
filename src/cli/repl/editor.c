/* The REPL at a prompt: entries of several lines, and what Tab does. */
#include <stdlib.h>
#include <string.h>

#include "cli/repl/repl.h"
#include "cli/terminal.h"
#include "cli/words.h"

enum { MAX_CHOICES_SHOWN = 200 };

typedef struct editor {
    repl *shell;
    FILE *screen;
    text_buffer entry; /* the lines so far, while brackets are open */
} editor;

static void print_choices(FILE *screen, const text_list *found)
{
    size_t count = tx_smaller(found->count, MAX_CHOICES_SHOWN), width = 1;
    for (size_t i = 0; i < count; i++)
        width = tx_larger(width, terminal_cells(found->items[i], TX_STRLEN) + 2);
    size_t columns = (terminal_size_of(screen).columns - 1) / width;
    size_t rows = columns > 1 ? (count + columns - 1) / columns : count;
    fputc('\n', screen);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = row; i < count; i += rows)
            terminal_pad(screen, found->items[i], i + rows < count ? width : 0);
        fputc('\n', screen);
    }
    if (count < found->count)
        fprintf(screen, _("and %zu more\n"), found->count - count);
}

static tab_answer on_tab(void *user, const char *before_cursor)
{
    editor *self = user;
    char *text = format_text("%s %s", self->entry.data ? self->entry.data : "", before_cursor);
    completion found = complete(&self->shell->space, text);
    size_t typed = strlen(text + found.start);

    tab_answer answer = {.replaced = typed};
    if (found.choices.count > 0 && typed <= strlen(before_cursor)) {
        answer.has_listed = found.choices.count > 1 && found.shared <= typed;
        if (answer.has_listed)
            print_choices(self->screen, &found.choices);
        else
            answer.replacement = must_have(strndup(found.choices.items[0], found.shared));
    }
    text_list_free(&found.choices);
    free(text);
    return answer;
}

static void remember(const char *entry)
{
    char *line = must_have(strdup(entry));
    for (char *line_feed = line; (line_feed = strchr(line_feed, '\n'));)
        *line_feed = ' '; /* so that it comes back as one line to edit */
    char *trouble = line_editor_remember(line);
    if (trouble)
        complain("history is not kept: %s", trouble);
    free(trouble);
    free(line);
}

static void forget_entry(editor *self)
{
    free(self->entry.data);
    self->entry = (text_buffer){0};
}

/* A blank line ends an entry whatever its brackets, so that the error can be seen. */
static void take_line(editor *self, const char *line)
{
    append(&self->entry, "%s%s", self->entry.data ? "\n" : "", line);
    if (*after_blanks(line) && is_unfinished(self->entry.data))
        return;

    const char *entry = trim(self->entry.data);
    if (*entry)
        remember(entry);
    repl_run(self->shell, entry, strlen(entry));
    forget_entry(self);
}

int repl_run_editor(repl *shell)
{
    editor self = {.shell = shell, .screen = is_terminal(stdout) ? stdout : stderr};
    catch_interrupts(); /* the state is worth keeping */
    line_editor_open(self.screen, on_tab, &self);
    fprintf(self.screen, _("trigex %s. Type :help for help, and Ctrl-D to leave.\n"), tx_version());

    line_outcome outcome = LINE_ENTERED;
    while (!shell->wants_to_leave && outcome != LINE_END_OF_INPUT) {
        char *line = NULL;
        outcome = line_editor_read(self.entry.data ? ". " : "> ", &line);
        if (outcome == LINE_ENTERED)
            take_line(&self, line);
        else
            forget_entry(&self);
        free(line);
    }
    forget_entry(&self);
    line_editor_close();
    return STATUS_OK;
}
