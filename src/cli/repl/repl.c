#include "cli/repl/repl.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "cli/diagnostic.h"
#include "cli/options.h"
#include "cli/words.h"

static void repl_free(repl *shell)
{
    workspace_free(&shell->space);
    free(shell->place);
    free(shell->last_expression);
    free(shell->last_source);
    free(shell->text_answer);
    free(shell->pattern);
    free(shell->line);
    free(shell->own_files);
    tx_map_free(&shell->mentioned);
    tx_map_free(&shell->meanings);
}

bool repl_fail(const repl *shell, const char *format, ...)
{
    problem why;
    va_list values;
    va_start(values, format);
    vsnprintf(why.message, sizeof why.message, format, values);
    va_end(values);
    tx_error slip = {0};
    tx_str entry = tx_str_given(shell->entry, TX_STRLEN);
    tx_hint_full_width(&slip, tx_str_in(entry, tx_find_full_width(entry, ":\"")));
    diagnose((diagnostic){.place = shell->place, .hint = slip.hint}, "%s", why.message);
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
    if (count != 1) {
        entry[length] = '\0';
        return count ? repl_fail(shell, "ambiguous command '%.60s'; :help lists them", entry)
                     : repl_fail(shell, "unknown command '%.60s'; :help lists them", entry);
    }
    char *rest = trim(entry + length);
    if (*rest && !*found->operands)
        return repl_fail(shell, "unexpected '%.60s' after the command", rest);
    if (!*rest && !shell->last_expression && strcmp(found->operands, "[EXPR]") == 0)
        return repl_fail(shell, "%s needs an expression", found->name);
    return found->run(shell, rest);
}

/* Newcomers type "help" or "quit". A bare name of that spelling comes first. */
static bool is_command_without_colon(const repl *shell, const char *entry, const char *word)
{
    return after_word(entry, word) && tx_find_name(shell->space.engine, word, NULL) < 0;
}

static bool run_entry(repl *shell, char *entry)
{
    if (*entry == ':')
        return run_repl_command(shell, entry);
    if (starts_with(entry, "："))
        return repl_fail(shell, "a command starts with a colon");
    if (starts_with(entry, "“"))
        return repl_fail(shell, "a template goes in plain double quotes");
    if (is_log_line(entry))
        return run_line(shell, entry);
    if (after_word(entry, "let"))
        return run_let(shell, trim(entry + strlen("let")));
    if (!is_command_without_colon(shell, entry, "help") &&
        !is_command_without_colon(shell, entry, "quit") &&
        !is_command_without_colon(shell, entry, "exit"))
        return run_expression(shell, entry);

    char *with_colon = format_text(":%s", *entry == 'h' ? entry : "quit");
    bool succeeded = run_repl_command(shell, with_colon);
    free(with_colon);
    return succeeded;
}

static bool is_text(const repl *shell, const char *entry, size_t length)
{
    size_t nul = strnlen(entry, length);
    size_t fault = tx_smaller(tx_utf8_fault((tx_str){entry, nul}), nul);
    if (fault == length)
        return true;
    diagnose((diagnostic){.place = shell->place,
                          .hint = N_("save the text as UTF-8"),
                          .source = {entry, length, fault, fault + 1}},
             fault == nul ? N_("a NUL byte") : N_("invalid UTF-8"));
    return false;
}

bool repl_run(repl *shell, const char *entry, size_t length)
{
    char *copy = must_have(strndup(entry, length));
    bool is_remark = strlen(copy) == length && is_comment_or_blank(copy); /* in any encoding */
    shell->entry = entry;
    bool succeeded = is_remark || (is_text(shell, entry, length) && run_entry(shell, trim(copy)));
    shell->entry = NULL;
    free(copy);
    fflush(stdout);
    return succeeded;
}

/* ---- Piped input ----
 *
 * An entry may run over several lines as at the prompt, but a bracket that is left open by mistake
 * must not swallow the lines after it. So lines are read ahead, and are joined only if they do
 * close it. */

enum { MAX_ENTRY_LINES = 100 };

typedef struct script {
    text_file file;
    text_line rest; /* what is left of the file's last line, if it has a text */
    size_t number;
    text_line ahead[MAX_ENTRY_LINES]; /* copies; a line that was too long has no text */
    size_t count;
} script;

/* A lone CR ends a line too; otherwise a comment could hide all that follows it. */
static text_line copy_next_line(script *in)
{
    text_line *rest = &in->rest;
    const char *text = rest->text;
    if (!text)
        return (text_line){.number = ++in->number};
    char *cr = memchr(rest->text, '\r', rest->length);
    size_t length = cr ? (size_t)(cr - text) : rest->length;
    *rest = (text_line){cr ? cr + 1 : NULL, cr ? rest->length - length - 1 : 0, 0};
    char *copy = memcpy(must_have(calloc(length + 1, 1)), text, length);
    return (text_line){copy, length, ++in->number};
}

static bool has_line(script *in, size_t index)
{
    if (index == in->count && (in->rest.text || text_file_line(&in->file, &in->rest)))
        in->ahead[in->count++] = copy_next_line(in);
    return index < in->count;
}

static void drop_lines(script *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(in->ahead[i].text);
    in->count -= count;
    memmove(in->ahead, in->ahead + count, in->count * sizeof(text_line));
}

static bool can_be_joined(const text_line *line)
{
    return line->text && strlen(line->text) == line->length && *after_blanks(line->text);
}

static bool starts_entry(const char *line)
{
    return (line[0] == ':' && !strchr(BLANKS, line[1])) || after_word(after_blanks(line), "let");
}

/* The first lines as one entry, with their number in *count. NULL if the first stands alone. */
static char *join_lines(script *in, size_t *count)
{
    if (!can_be_joined(&in->ahead[0]) || !is_unfinished(in->ahead[0].text))
        return NULL;
    text_buffer entry = {0};
    append(&entry, "%s", in->ahead[0].text);
    for (size_t i = 1; i < MAX_ENTRY_LINES && entry.length < MIB && has_line(in, i); i++) {
        const char *next = in->ahead[i].text;
        if (!can_be_joined(&in->ahead[i]) || starts_entry(next))
            break;
        append(&entry, "\n%s", is_comment_or_blank(next) ? "" : next);
        if (!is_unfinished(entry.data)) {
            *count = i + 1;
            return entry.data;
        }
    }
    free(entry.data);
    return NULL;
}

static bool run_next(repl *shell, script *in)
{
    const text_line *first = &in->ahead[0];
    free(shell->place);
    shell->place = format_text(_("line %zu"), first->number);

    size_t count = 1;
    char *joined = join_lines(in, &count);
    bool succeeded =
        joined        ? repl_run(shell, joined, strlen(joined))
        : first->text ? repl_run(shell, first->text, first->length)
                      : repl_fail(shell, "past the limit of %d MiB for a line", LINE_LIMIT / MIB);
    free(joined);
    drop_lines(in, count);
    return succeeded;
}

static int run_script(repl *shell)
{
    script in = {.file = text_file_open("-")};
    outlive_closed_pipes();
    int status = STATUS_OK;
    while (!shell->wants_to_leave && !ferror(stdout) && has_line(&in, 0))
        if (!run_next(shell, &in))
            status = STATUS_FAULT;
    if (ferror(stdout))
        complain("stopped after %s, so any :save further on was not done", shell->place);
    drop_lines(&in, in.count);
    text_file_close(&in.file);
    return in.file.error ? complain("cannot read the input: %s", strerror(in.file.error)) : status;
}

/* ---- The command ---- */

static int run_repl(const invocation *call)
{
    repl shell = {.mentioned = new_map(0),
                  .meanings = new_map(sizeof(tx_meaning)),
                  .plot = DEFAULT_PLOT,
                  .prints_json = option_given(call, &json_option)};
    int status = open_workspace(&shell.space, call, 0);
    for (size_t i = 0; i < call->option_count; i++)
        if (call->options[i].which == &state_option)
            note_own_file(&shell, call->options[i].value);
    if (status == STATUS_OK)
        status = is_terminal(stdin) ? repl_run_editor(&shell) : run_script(&shell);
    repl_free(&shell);
    return status;
}

const command repl_command = {
    .name = "repl",
    .operands = "[NAME=VALUE...]",
    .summary = N_("try expressions at a prompt, or run piped lines"),
    .details =
        N_("Reads formulas, templates and commands; type :help for those. With piped input\n"
           "there is no prompt, and each result is one line. This is the default command.\n"),
    .examples = "  trigex --state fight.json\n"
                "  trigex < formulas.txt\n",
    .max_operands = SIZE_MAX,
    .options = (const option *const[]){&state_option, &json_option, &paste_option, NULL},
    .run = run_repl,
};
