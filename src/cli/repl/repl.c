#include "cli/repl/repl.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/repl/words.h"
#include "cli/setup.h"
#include "cli/terminal.h"

void repl_init(repl *shell, workspace space)
{
    *shell = (repl){.space = space, .plot = DEFAULT_PLOT};
}

void repl_free(repl *shell)
{
    workspace_free(&shell->space);
    free(shell->place);
    free(shell->last_expression);
    free(shell->text_answer);
}

bool repl_fail(const repl *shell, const char *format, ...)
{
    problem why;
    va_list values;
    va_start(values, format);
    vsnprintf(why.message, sizeof why.message, format, values);
    va_end(values);
    diagnostic_print(stderr, &(diagnostic){.place = shell->place, .message = why.message});
    return false;
}

/* A command may be cut short as long as no other starts alike. */
static bool run_repl_command(repl *shell, char *entry)
{
    size_t length = strcspn(entry, BLANKS);
    const repl_command_row *found = NULL;
    size_t count = 0;
    for (const repl_command_row *row = repl_commands; row->name; row++) {
        if (strncmp(row->name, entry, length) == 0) {
            found = row;
            count++;
        }
    }
    if (count == 1)
        return found->run(shell, trim(entry + length));
    entry[length] = '\0';
    return repl_fail(shell, "%s command '%.60s'; :help lists them", count ? "ambiguous" : "unknown",
                     entry);
}

/* What people type before they know about the colon. */
static bool is_plea(const repl *shell, const char *entry, const char *word)
{
    return after_word(entry, word) && !names_find(&shell->space.names, word);
}

static bool run_entry(repl *shell, char *entry)
{
    if (*entry == ':')
        return run_repl_command(shell, entry);
    if (after_word(entry, "let"))
        return run_let(shell, trim(entry + strlen("let")));
    if (!is_plea(shell, entry, "help") && !is_plea(shell, entry, "quit") &&
        !is_plea(shell, entry, "exit"))
        return run_expression(shell, entry);

    char *with_colon = format_text(":%s", *entry == 'h' ? entry : "quit");
    bool succeeded = run_repl_command(shell, with_colon);
    free(with_colon);
    return succeeded;
}

static bool is_text(const repl *shell, const char *entry, size_t length)
{
    size_t nul = strnlen(entry, length);
    size_t fault = first_invalid_byte(entry, nul);
    if (fault == length)
        return true;
    diagnostic_print(stderr, &(diagnostic){
                                 .place = shell->place,
                                 .message = fault == nul ? "a NUL byte" : "invalid UTF-8",
                                 .hint = "save the text as UTF-8",
                                 .source = {entry, length, fault, fault + 1},
                             });
    return false;
}

bool repl_run(repl *shell, const char *entry, size_t length)
{
    char *copy = must_have(strndup(entry, length));
    bool is_remark = strlen(copy) == length && is_comment_or_blank(copy); /* in any encoding */
    bool succeeded = is_remark || (is_text(shell, entry, length) && run_entry(shell, trim(copy)));
    free(copy);
    fflush(stdout);
    return succeeded;
}

static int run_repl(const invocation *call)
{
    workspace space;
    int status = open_workspace(&space, call, 0);
    repl shell;
    repl_init(&shell, space);
    shell.prints_json = option_given(call, &json_option);
    if (status == STATUS_OK && is_terminal(stdin)) {
        status = repl_run_editor(&shell);
    } else if (status == STATUS_OK) {
        text_file *script = text_file_open("-");
        status = repl_run_script(&shell, script);
        text_file_close(script);
    }
    repl_free(&shell);
    return status;
}

const command repl_command = {
    .name = "repl",
    .operands = "[NAME=VALUE...]",
    .summary = "try expressions at a prompt, or run piped lines",
    .details = "Reads formulas, templates and commands; type :help for those. With piped input\n"
               "there is no prompt, and each result is one line. This is the default command.\n\n"
               "  trigex --state fight.json\n"
               "  trigex < formulas.txt\n",
    .max_operands = SIZE_MAX,
    .options = (const option *const[]){&state_option, &json_option, &paste_option, NULL},
    .run = run_repl,
};
