/* From the bytes of a log to its lines, past whatever damage it has. */
#include "base/decode.h"
#include "fight/line.h"
#include "formula/engine.h"

/* The date of parsed lines that no network line precedes. */
#define FIRST_OF_JANUARY_2000_MS INT64_C(946684800000)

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
};

tx_log *tx_log_new(const tx_engine *engine, tx_warning_fn *warn, void *user)
{
    tx_log *log = engine ? tx_alloc(&engine->allocator, sizeof *log) : NULL;
    if (log)
        *log = (tx_log){.decoder = tx_decoder_of(&engine->allocator),
                        .warn = warn,
                        .user = user,
                        .line.local_ms = FIRST_OF_JANUARY_2000_MS};
    return log;
}

void tx_log_free(tx_log *log)
{
    if (!log)
        return;
    tx_allocator allocator = log->decoder.allocator;
    tx_decoder_free(&log->decoder);
    tx_free(&allocator, log->room, log->room_size);
    tx_free(&allocator, log, sizeof *log);
}

static bool reserve_room(tx_log *log, size_t size, tx_error *error)
{
    char *room = tx_grow(&log->decoder.allocator, log->room, &log->room_size, size, 1);
    if (room)
        log->room = log->line.spare = room;
    return room || tx_fail_memory(error);
}

tx_status tx_log_feed(tx_log *log, const void *bytes, size_t length, tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    size_t longest = log->decoder.end - log->decoder.start + length + length / 2 + TX_FORM_MARGIN;
    size_t needed = (longest < TX_LINE_LIMIT ? longest : TX_LINE_LIMIT) + TX_FORM_MARGIN;
    return reserve_room(log, needed, error) && tx_decode(&log->decoder, bytes, length, error)
               ? TX_OK
               : error->code;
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

/* The text lies in one of the log's own buffers. */
static bool split(tx_log *log, tx_str text, tx_error *error)
{
    if (tx_str_starts(text, TX_STR("[")))
        text = with_plain_spaces(text);
    ((char *)text.data)[text.length] = '\0';
    log->line.number = log->decoder.line_number;
    return tx_split_line(&log->line, text, error);
}

/* A log stops anywhere while ACT is still writing it, or if ACT crashed. Such a line shows by
 * lacking the ending that the lines before it had. */
static bool is_cut_off(const tx_log *log, tx_str text)
{
    if (log->line.has_hash || log->line.was_pasted)
        return false;
    if (tx_str_ends(tx_trim_end(text), TX_STR("|")))
        return log->had_hash && !log->decoder.line_was_ended;
    return log->had_hash || log->barred_run >= TELLING_RUN;
}

/* Half a number would be a wrong number, so only the fields before the last bar are used. */
static bool split_whole_fields(tx_log *log, tx_str text, tx_error *error)
{
    text.length = tx_str_find_last_char(text, '|') + 1;
    if (!split(log, text, error) || log->line.count <= 2)
        return tx_fail(error, TX_ERROR_SYNTAX, "the line is cut off");
    tx_set_error(error, TX_ERROR_SYNTAX, "the line is cut off; only its whole fields are used");
    log->line.is_cut_off = true;
    return true;
}

/* Returns whether the line can be used. It may fill the error either way. */
static bool read_line(tx_log *log, tx_str text, tx_error *error)
{
    bool is_sound = split(log, text, error);
    if (!is_sound && log->decoder.line_was_ended)
        return false;
    bool is_cut = is_cut_off(log, text);
    log->had_hash = log->line.has_hash;
    log->barred_run = tx_str_ends(text, TX_STR("|")) ? log->barred_run + 1 : 0;
    return is_cut ? split_whole_fields(log, text, error) : is_sound;
}

static bool refuse_length(tx_error *error)
{
    return tx_fail(error, TX_ERROR_LIMIT, "the line is past the limit of %d MiB",
                   TX_LINE_LIMIT >> 20);
}

const tx_line *tx_log_next(tx_log *log)
{
    tx_str text;
    for (tx_line_status status; (status = tx_take_line(&log->decoder, &text)) != TX_LINE_NONE;) {
        text = without_margins(text);
        tx_error problem; /* too large to clear for every line */
        problem.code = TX_OK;
        bool is_usable = status == TX_LINE_TOO_LONG
                             ? refuse_length(&problem)
                             : text.length > 0 && read_line(log, text, &problem);
        if (problem.code != TX_OK && log->warn)
            log->warn(log->user, log->decoder.line_number, problem.message);
        if (is_usable)
            return &log->line;
    }
    return NULL;
}

const tx_line *tx_log_read_line(tx_log *log, const char *text, size_t length, tx_error *error)
{
    tx_str given = without_margins(tx_str_given(text, length));
    log->decoder.line_number++;
    if (given.length > TX_LINE_LIMIT) {
        refuse_length(error);
        return NULL;
    }
    if (!reserve_room(log, 2 * given.length + TX_FORM_MARGIN + 1, error))
        return NULL;
    char *copy = memcpy(log->room + given.length + TX_FORM_MARGIN, given.data, given.length);
    return split(log, (tx_str){copy, given.length}, error) ? &log->line : NULL;
}
