#include "act/log.h"

enum { LONGEST_LINE = 16 << 20 };

typedef struct reader {
    const act_log_visitor *visitor;
    act_buffer carried; /* the start of a line that a chunk's end has cut */
    bool too_long;
    bool had_hash; /* the previous line did */
    char line_end; /* NUL until the first one is seen */
    size_t number;
    act_line line;
} reader;

static void report(const reader *r, const char *message)
{
    r->visitor->problem(r->visitor->user, r->number, message);
}

/* Marks can also stand within a log, where several were joined. */
static act_text without_margins(act_text text)
{
    while (text.length > 0 &&
           (text.bytes[text.length - 1] == '\r' || text.bytes[text.length - 1] == '\x1A'))
        text.length--;
    if (act_starts_with(text, ACT_BYTE_ORDER_MARK))
        text = act_from(text, strlen(ACT_BYTE_ORDER_MARK));
    return act_from(text, (size_t)(act_trim(text).bytes - text.bytes));
}

static bool deliver(reader *r, act_text text)
{
    char problem[ACT_PROBLEM_SIZE];
    text = without_margins(text);
    if (text.length == 0)
        return true;
    if (!act_split_line(text, &r->line, problem)) {
        report(r, problem);
        return true;
    }
    r->had_hash = r->line.has_hash;
    return r->visitor->line(r->visitor->user, r->number, &r->line);
}

static void carry(reader *r, act_text text)
{
    r->too_long |= r->carried.length + text.length > LONGEST_LINE;
    if (!r->too_long)
        act_append(&r->carried, text);
}

/* `tail` is the line, or the rest of the carried one. */
static bool finish_line(reader *r, act_text tail)
{
    r->number++;
    if (r->carried.length == 0 && !r->too_long)
        return deliver(r, tail);
    carry(r, tail);
    bool go_on = !r->carried.failed;
    if (r->too_long)
        report(r, "the line is past the limit of 16 MiB");
    else if (go_on)
        go_on = deliver(r, act_buffer_text(&r->carried));
    r->too_long = false;
    act_truncate(&r->carried, 0);
    return go_on;
}

/* Lines end in LF, unless the first chunk with any line end has only lone CRs. */
static char line_end_of(act_text chunk)
{
    if (act_contains(chunk, "\n"))
        return '\n';
    return act_find(chunk, "\r") + 1 < chunk.length ? '\r' : '\0';
}

static bool read_chunk(reader *r, act_text chunk)
{
    if (!r->line_end)
        r->line_end = line_end_of(chunk);
    const char *end;
    while (r->line_end && (end = memchr(chunk.bytes, r->line_end, chunk.length))) {
        size_t length = (size_t)(end - chunk.bytes);
        if (!finish_line(r, act_slice(chunk, 0, length)))
            return false;
        chunk = act_from(chunk, length + 1);
    }
    carry(r, chunk);
    return !r->carried.failed;
}

/* A log that ACT is still writing stops anywhere. Half a number would be a wrong number, so only
 * the fields before the last bar are used. */
static void finish_last_line(reader *r)
{
    char problem[ACT_PROBLEM_SIZE];
    act_text text = without_margins(act_buffer_text(&r->carried));
    bool ended = r->carried.length > 0 && r->carried.bytes[r->carried.length - 1] == '\r';
    if (text.length == 0 || r->too_long || ended || !r->had_hash ||
        (act_split_line(text, &r->line, problem) && r->line.has_hash)) {
        finish_line(r, act_text_of(""));
        return;
    }
    r->number++;
    while (text.length > 0 && text.bytes[text.length - 1] != '|')
        text.length--;
    if (!act_split_line(text, &r->line, problem) || r->line.count <= 2) {
        report(r, "the last line is cut off");
        return;
    }
    report(r, "the last line is cut off; only its whole fields are used");
    r->line.is_cut_off = true;
    r->visitor->line(r->visitor->user, r->number, &r->line);
}

bool act_read_log(FILE *file, const act_log_visitor *visitor, char failure[ACT_PROBLEM_SIZE])
{
    reader r = {.visitor = visitor};
    act_input *input = act_input_new(file);
    while (input) {
        act_text chunk = act_input_read(input);
        if (chunk.length == 0 && !act_input_failure(input))
            finish_last_line(&r);
        if (chunk.length == 0 || !read_chunk(&r, chunk) ||
            !visitor->progress(visitor->user, act_input_position(input)))
            break;
    }
    const char *cause = !input || r.carried.failed ? "out of memory" : act_input_failure(input);
    bool succeeded = cause == NULL;
    if (cause)
        snprintf(failure, ACT_PROBLEM_SIZE, "%s", cause);
    act_buffer_free(&r.carried);
    act_input_free(input);
    return succeeded;
}
