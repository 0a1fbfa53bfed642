#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

enum { LONGEST_QUOTE = 80, PASTED_LEAD = 80 };

const char *tx_status_name(tx_status status)
{
    static const char *const names[] = {
        [TX_OK] = "ok",
        [TX_ERROR_SYNTAX] = "syntax",
        [TX_ERROR_NAME] = "unknown-name",
        [TX_ERROR_ARGUMENTS] = "argument-count",
        [TX_ERROR_TYPE] = "type",
        [TX_ERROR_MATH] = "math",
        [TX_ERROR_VALUE] = "value",
        [TX_ERROR_REGEX] = "regex",
        [TX_ERROR_ENCODING] = "encoding",
        [TX_ERROR_LIMIT] = "limit",
        [TX_ERROR_HOST] = "host",
        [TX_ERROR_MEMORY] = "memory",
        [TX_ERROR_BUSY] = "busy",
        [TX_ERROR_USAGE] = "usage",
        [TX_ERROR_UNSUPPORTED] = "unsupported",
        [TX_ERROR_NOT_IN_GAME] = "not-in-game",
    };
    return (size_t)status < TX_COUNT(names) ? names[status] : "unknown";
}

tx_span tx_whole_characters(tx_str text, tx_span span)
{
    while (tx_utf8_floor(text, span.end) < span.end)
        span.end++;
    return (tx_span){(uint32_t)tx_utf8_floor(text, span.start), span.end};
}

int tx_quoted_length(tx_str text)
{
    return (int)tx_utf8_cut(text, LONGEST_QUOTE).length;
}

/* Quoted text may be cut short or hold the library's own marker bytes. */
static void make_valid(char *string)
{
    for (size_t fault; (fault = tx_utf8_fault(tx_str_of(string))) != TX_NOWHERE;)
        string[fault] = '?';
}

void tx_set_error(tx_error *error, tx_status code, const char *format, ...)
{
    if (!error)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    make_valid(error->message);
    error->code = code;
    error->side = 0;
    error->start = error->end = error->pasted_start = error->pasted_end = 0;
    error->hint[0] = error->pasted[0] = '\0';
}

void tx_set_hint(tx_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(error->hint, sizeof error->hint, format, args);
    va_end(args);
    make_valid(error->hint);
}

void tx_set_limit_error(tx_error *error, tx_limit limit, size_t value)
{
    static const char *const formats[] = {
        [TX_LIMIT_SOURCE] = N_("the expression is too long: the source limit is %lu bytes"),
        [TX_LIMIT_NESTING] = N_("nested too deeply: the nesting limit is %lu levels"),
        [TX_LIMIT_TEXT] = N_("too much text is produced: the text limit is %lu bytes"),
        [TX_LIMIT_PASSES] = N_("the expansion does not end: the pass limit is %lu passes"),
        [TX_LIMIT_REGEX_STEPS] = N_("the regex takes too long: the regex step limit is %lu steps"),
    };
    tx_set_error(error, TX_ERROR_LIMIT, formats[limit], (unsigned long)value);
}

void tx_show_pasted(tx_error *error, tx_str pasted, tx_span fault)
{
    bool is_far_in = pasted.length >= sizeof error->pasted && fault.start > PASTED_LEAD;
    size_t skipped = is_far_in ? tx_utf8_floor(pasted, fault.start - PASTED_LEAD) : 0;
    tx_copy_cut(error->pasted, sizeof error->pasted, tx_str_from(pasted, skipped));
    make_valid(error->pasted);
    error->pasted_start = tx_smaller(fault.start - skipped, strlen(error->pasted));
    error->pasted_end = tx_smaller(fault.end - skipped, strlen(error->pasted));
}

bool tx_check_utf8(tx_str text, const char *what, tx_error *error)
{
    size_t fault = tx_utf8_fault(text);
    if (fault == TX_NOWHERE)
        return true;
    tx_set_error(error, TX_ERROR_ENCODING, "%s is not valid UTF-8 at byte offset %lu", what,
                 (unsigned long)fault);
    return tx_at(error, (tx_span){(uint32_t)fault, (uint32_t)fault + 1});
}
