/* Piped input. An entry may run over several lines as at the prompt, but a bracket that is left
 * open by mistake must not swallow the lines after it. So lines are read ahead, and are joined
 * only if they do close it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/repl/repl.h"
#include "cli/repl/words.h"

enum { MAX_ENTRY_LINES = 100 };

typedef struct script {
    text_file *file;
    text_line rest; /* what is left of the file's last line, if it has a text */
    size_t number;
    text_line ahead[MAX_ENTRY_LINES]; /* copies; a line that was too long has no text */
    size_t count;
    bool has_ended;
    int read_error;
} script;

/* A lone CR ends a line too; otherwise a comment could hide all that follows it. */
static text_line copy_next_line(script *in)
{
    text_line *rest = &in->rest;
    const char *text = rest->text;
    char *cr = memchr(rest->text, '\r', rest->length);
    size_t length = cr ? (size_t)(cr - text) : rest->length;
    *rest = (text_line){cr ? cr + 1 : NULL, cr ? rest->length - length - 1 : 0, 0};
    char *copy = memcpy(must_have(calloc(length + 1, 1)), text, length);
    return (text_line){copy, length, ++in->number};
}

static bool has_line(script *in, size_t index)
{
    if (index < in->count || in->has_ended)
        return index < in->count;
    read_status status = in->rest.text ? READ_OK : text_file_line(in->file, &in->rest);
    in->read_error = status == READ_FAILED ? errno : 0;
    in->has_ended = status == READ_END || status == READ_FAILED;
    if (status == READ_OK) {
        in->ahead[in->count++] = copy_next_line(in);
    } else if (status == READ_TOO_LONG) {
        in->ahead[in->count++] = (text_line){.number = ++in->number};
        in->rest.text = NULL;
    }
    return !in->has_ended;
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
    char *entry = must_have(strdup(in->ahead[0].text));
    for (size_t i = 1; i < MAX_ENTRY_LINES && strlen(entry) < MIB && has_line(in, i); i++) {
        const char *next = in->ahead[i].text;
        if (!can_be_joined(&in->ahead[i]) || starts_entry(next))
            break;
        char *longer = format_text("%s\n%s", entry, is_comment_or_blank(next) ? "" : next);
        free(entry);
        entry = longer;
        if (!is_unfinished(entry)) {
            *count = i + 1;
            return entry;
        }
    }
    free(entry);
    return NULL;
}

static bool run_next(repl *shell, script *in)
{
    const text_line *first = &in->ahead[0];
    free(shell->place);
    shell->place = format_text("line %zu", first->number);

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

int repl_run_script(repl *shell, text_file *file)
{
    script in = {.file = file};
    int status = STATUS_OK;
    while (!shell->wants_to_leave && !ferror(stdout) && has_line(&in, 0))
        if (!run_next(shell, &in))
            status = STATUS_FAULT;
    drop_lines(&in, in.count);
    return in.read_error ? complain("cannot read the input: %s", strerror(in.read_error)) : status;
}
