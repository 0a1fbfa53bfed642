/* From the bytes of a log to its lines, past whatever damage it has. */
#include "base/decode.h"
#include "fight/backlog.h"
#include "fight/line.h"
#include "formula/engine.h"

/* After this many lines in a row that end in a bar, as anonymised ones do, the next should too. */
enum { TELLING_RUN = 8 };

struct tx_log {
    tx_decoder decoder;
    tx_warning_fn *warn;
    void *user;
    char *room; /* the line's spare room is reserved ahead, so that taking a line cannot fail */
    size_t room_size;
    bool had_hash;     /* the previous line did */
    size_t barred_run; /* how many lines in a row have ended in a bar */
    tx_line line;

    tx_backlog backlog;
    const tx_waiting_line *taken; /* where `line` came from; NULL after tx_log_read_line() */
    tx_line late;                 /* the last result of tx_next_late_position() */
    char late_room[TX_LONGEST_LATE_LINE + TX_FORM_MARGIN];
};

tx_log *tx_log_new(const tx_engine *engine, tx_warning_fn *warn, void *user)
{
    tx_log *log = engine ? tx_alloc(&engine->allocator, sizeof *log) : NULL;
    if (log)
        *log = (tx_log){.decoder = tx_decoder_of(&engine->allocator),
                        .warn = warn,
                        .user = user,
                        .line = {.log = log, .local_ms = TX_DEFAULT_DATE_MS},
                        .backlog.stamp_ms = TX_DEFAULT_DATE_MS};
    return log;
}

void tx_log_free(tx_log *log)
{
    if (!log)
        return;
    tx_allocator allocator = log->decoder.allocator;
    tx_decoder_free(&log->decoder);
    tx_backlog_free(&log->backlog, &allocator);
    tx_free(&allocator, log->room, log->room_size);
    tx_free(&allocator, log, sizeof *log);
}

static void *copy_block(const tx_allocator *allocator, const void *block, size_t size, bool *ok)
{
    void *copy = block ? tx_alloc(allocator, size) : NULL;
    *ok &= copy || !block;
    return copy ? memcpy(copy, block, size) : NULL;
}

tx_log *tx_log_copy(const tx_log *log)
{
    const tx_allocator *allocator = &log->decoder.allocator;
    const tx_backlog *backlog = &log->backlog;
    bool ok = true;
    tx_log *copy = copy_block(allocator, log, sizeof *log, &ok);
    if (!copy)
        return NULL;
    copy->taken = NULL;
    copy->line.log = copy;
    copy->room = copy->line.spare = copy_block(allocator, log->room, log->room_size, &ok);
    copy->decoder.text = copy_block(allocator, log->decoder.text, log->decoder.capacity, &ok);
    copy->backlog.text = copy_block(allocator, backlog->text, backlog->text_capacity, &ok);
    copy->backlog.lines =
        copy_block(allocator, backlog->lines, backlog->capacity * sizeof *backlog->lines, &ok);
    if (!ok)
        tx_log_free(copy);
    return ok ? copy : NULL;
}

static bool reserve_room(tx_log *log, size_t size, tx_error *error)
{
    bool has_room = TX_RESERVE(&log->decoder.allocator, log->room, log->room_size, size);
    log->line.spare = log->room;
    return has_room || tx_fail_memory(error);
}

/* Old tools end a file with Ctrl-Z. Spaces after a network line are its own. */
static tx_str without_margins(tx_str text)
{
    while (tx_str_ends(text, TX_STR("\r")) || tx_str_ends(text, TX_STR("\n")) ||
           tx_str_ends(text, TX_STR("\x1A")))
        text.length--;
    text = tx_trim_start(text);
    return tx_str_starts(text, TX_STR("[")) ? tx_trim_end(text) : text;
}

/* Forums and chat programs turn spaces into no-break ones. ACT writes none before a line's type, so
 * one there shows that this has happened. */
static tx_str with_plain_spaces(tx_str parsed)
{
    const tx_str no_break = TX_STR("\xC2\xA0");
    if (!tx_str_starts(parsed, TX_STR("[")))
        return parsed;
    size_t first = tx_str_find(parsed, no_break), time_end = tx_str_find_char(parsed, ']');
    if (first == TX_NOWHERE || first < time_end ||
        tx_str_has(tx_str_slice(parsed, time_end, first), ':'))
        return parsed;
    char *text = (char *)parsed.data;
    size_t length = 0;
    for (size_t at = 0; at < parsed.length; at++) {
        bool is_space = tx_str_starts(tx_str_from(parsed, at), no_break);
        text[length++] = (char)(is_space ? ' ' : text[at]);
        at += is_space;
    }
    return (tx_str){text, length};
}

/* ---- Feeding ---- */

static bool add_line(tx_log *log, tx_waiting_line line, tx_str text, tx_error *error)
{
    return reserve_room(log, text.length + TX_FORM_MARGIN, error) &&
           (tx_backlog_add(&log->backlog, &log->decoder.allocator, line, text) ||
            tx_fail_memory(error));
}

/* If ACT stops within a line and later writes on, one line of the file holds two of the log. */
static bool add_text(tx_log *log, tx_str text, tx_error *error)
{
    tx_waiting_line line = {.number = log->decoder.line_number, .is_joined = true};
    for (size_t second; (second = tx_find_joined_line(text)) != TX_NOWHERE;) {
        if (!add_line(log, line, tx_str_slice(text, 0, second), error))
            return false;
        text = tx_str_from(text, second);
    }
    line.is_joined = false;
    line.was_ended = log->decoder.line_was_ended;
    return text.length == 0 || add_line(log, line, text, error);
}

static bool add_decoded_lines(tx_log *log, tx_error *error)
{
    tx_str text;
    for (tx_line_status status; (status = tx_take_line(&log->decoder, &text)) != TX_LINE_NONE;) {
        tx_waiting_line too_long = {.number = log->decoder.line_number, .is_too_long = true};
        if (status == TX_LINE_TOO_LONG
                ? !add_line(log, too_long, TX_STR(""), error)
                : !add_text(log, with_plain_spaces(without_margins(text)), error))
            return false;
    }
    return true;
}

/* The bytes are decoded in pieces, so that a file which is fed whole is not in memory twice. */
tx_status tx_log_feed(tx_log *log, const void *bytes, size_t length, tx_error *error)
{
    enum { LARGEST_PIECE = 1 << 16 };
    tx_error unwanted;
    error = error ? error : &unwanted;
    tx_str rest = length > 0 ? (tx_str){bytes, length} : TX_STR("");
    log->taken = NULL;
    do {
        size_t piece = rest.length < LARGEST_PIECE ? rest.length : LARGEST_PIECE;
        if (!tx_decode(&log->decoder, rest.data, piece, error) || !add_decoded_lines(log, error))
            return error->code;
        rest = tx_str_from(rest, piece);
    } while (rest.length > 0);
    if (length == 0)
        tx_log_flush(log);
    return TX_OK;
}

bool tx_log_add_line(tx_log *log, size_t number, tx_str text, tx_error *error)
{
    log->taken = NULL;
    tx_waiting_line line = {.number = number, .was_ended = true, .is_whole = true};
    return add_line(log, line, text, error);
}

void tx_log_flush(tx_log *log)
{
    log->backlog.released = log->backlog.count;
}

/* ---- Taking lines ---- */

/* The text lies in one of the log's own buffers, so it can be given a NUL. */
static bool split(tx_line *line, tx_str text, tx_error *error)
{
    ((char *)text.data)[text.length] = '\0';
    return tx_split_line(line, text, error);
}

/* A log stops anywhere while ACT is still writing it, or if ACT crashed. Such a line shows by
 * lacking the ending that the lines before it had. */
static bool is_cut_off(const tx_log *log, const tx_waiting_line *waiting, const tx_line *line)
{
    if (line->has_hash || line->was_pasted || waiting->is_whole)
        return false;
    if (waiting->is_joined)
        return true;
    if (tx_str_ends(tx_trim_end(line->network), TX_STR("|")))
        return log->had_hash && !waiting->was_ended;
    return log->had_hash || log->barred_run >= TELLING_RUN;
}

/* Half a number would be a wrong number, so only the fields before the last bar are used. */
static bool split_whole_fields(tx_line *line, tx_str text, tx_error *error)
{
    text.length = tx_str_find_last_char(text, '|') + 1;
    if (!split(line, text, error) || line->count <= 2)
        return tx_fail(error, TX_ERROR_SYNTAX, "the line is cut off");
    tx_set_error(error, TX_ERROR_SYNTAX, "the line is cut off; only its whole fields are used");
    line->is_cut_off = true;
    return true;
}

static bool refuse_length(tx_error *error)
{
    return tx_fail(error, TX_ERROR_LIMIT, "the line is past the limit of %d MiB",
                   TX_LINE_LIMIT >> 20);
}

/* Returns whether the line can be used. It may fill the error either way. */
static bool read_line(tx_log *log, const tx_waiting_line *waiting, tx_error *error)
{
    if (waiting->is_too_long)
        return refuse_length(error);
    tx_str text = tx_backlog_text(&log->backlog, waiting);
    log->line.number = waiting->number;
    bool is_usable = split(&log->line, text, error);
    if (!is_usable && waiting->was_ended)
        return false;
    bool is_cut = is_cut_off(log, waiting, &log->line);
    log->had_hash = log->line.has_hash;
    log->barred_run = tx_str_ends(text, TX_STR("|")) ? log->barred_run + 1 : 0;
    if (is_cut)
        is_usable = split_whole_fields(&log->line, text, error);
    if (waiting->is_joined)
        tx_set_error(error, TX_ERROR_SYNTAX,
                     "two lines are joined; only the whole fields of the first are used");
    return is_usable;
}

const tx_line *tx_log_next(tx_log *log)
{
    while ((log->taken = tx_backlog_take(&log->backlog))) {
        tx_error problem; /* too large to clear for every line */
        problem.code = TX_OK;
        bool is_usable = read_line(log, log->taken, &problem);
        if (problem.code != TX_OK && log->warn)
            log->warn(log->user, log->taken->number, problem.message);
        if (is_usable)
            return &log->line;
    }
    return NULL;
}

/* A damaged line is passed over here. It gets its warning when its own turn comes. */
const tx_line *tx_next_late_position(const tx_line *line, size_t *cursor)
{
    if (line->late)
        return line->late[(*cursor)++];
    for (tx_log *log = line->log; log && log->taken;) {
        size_t step = *cursor == 0 ? log->taken->to_first_late : log->taken[*cursor].to_next_late;
        if (step == 0)
            break;
        *cursor += step;
        const tx_waiting_line *waiting = log->taken + *cursor;
        log->late.spare = log->late_room;
        log->late.number = waiting->number;
        log->late.local_ms = line->local_ms;
        if (split(&log->late, tx_backlog_text(&log->backlog, waiting), NULL) &&
            !is_cut_off(log, waiting, &log->late))
            return &log->late;
    }
    return NULL;
}

const tx_line *tx_keep_line(tx_arena *arena, const tx_line *line)
{
    tx_line_parsed(line, NULL); /* since the copy has no room to write that form in */
    tx_line *copy = tx_arena_copy(arena, line, tx_line_size(line));
    if (!copy || !(copy->network.data = tx_arena_string(arena, line->network)) ||
        !(copy->parsed.data = tx_arena_string(arena, line->parsed)))
        return NULL;
    const tx_line **kept = NULL, *late;
    size_t count = 0, capacity = 0, cursor = 0;
    while ((late = tx_next_late_position(line, &cursor)))
        if (!(late = tx_keep_line(arena, late)) || !TX_PUSH(arena, kept, count, capacity, late))
            return NULL;
    if (count > 0 && !TX_PUSH(arena, kept, count, capacity, NULL))
        return NULL;
    copy->log = NULL;
    copy->late = kept;
    return copy;
}

const tx_line *tx_log_read_line(tx_log *log, const char *text, size_t length, tx_error *error)
{
    tx_str given = without_margins(tx_str_given(text, length));
    log->taken = NULL;
    log->line.number = ++log->decoder.line_number;
    if (given.length > TX_LINE_LIMIT) {
        refuse_length(error);
        return NULL;
    }
    if (!reserve_room(log, 2 * given.length + TX_FORM_MARGIN + 1, error))
        return NULL;
    char *copy = memcpy(log->room + given.length + TX_FORM_MARGIN, given.data, given.length);
    return split(&log->line, with_plain_spaces((tx_str){copy, given.length}), error) ? &log->line
                                                                                     : NULL;
}
