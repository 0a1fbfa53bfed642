#include "formula/findings.h"

#include "base/utf8.h"

enum { LONGEST_TEXT = 2000 };

/* A copy with a NUL, cut short with an ellipsis if need be. */
static const char *terminated(tx_str text, char copy[LONGEST_TEXT + sizeof "…"])
{
    size_t length = text.length <= LONGEST_TEXT ? text.length : tx_utf8_floor(text, LONGEST_TEXT);
    memcpy(copy, text.data, length);
    char *end = copy + tx_utf8_mend(copy, length);
    const char *ending = length < text.length ? "…" : "";
    memcpy(end, ending, strlen(ending) + 1);
    return copy;
}

void tx_report(const tx_reporter *reporter, tx_finding_kind kind, const char *code, tx_span span,
               tx_str text, tx_str detail)
{
    if (!reporter->report)
        return;
    char text_copy[LONGEST_TEXT + sizeof "…"], detail_copy[sizeof text_copy];
    span = reporter->locate ? reporter->locate(reporter->origin, span) : span;
    span = tx_whole_characters(reporter->typed, span);
    tx_finding finding = {
        kind,       code,    terminated(text, text_copy), terminated(detail, detail_copy),
        span.start, span.end};
    reporter->report(reporter->user, &finding);
}

static void report_message(const tx_reporter *reporter, tx_finding_kind kind, const char *code,
                           const tx_error *message)
{
    tx_report(reporter, kind, code, tx_error_span(message), tx_str_of(message->message),
              tx_str_of(message->hint));
}

void tx_report_error(const tx_reporter *reporter, const tx_error *error)
{
    tx_finding_kind kind = error->code == TX_ERROR_UNSUPPORTED ? TX_FINDING_NOTE : TX_FINDING_ERROR;
    report_message(reporter, kind, tx_status_name(error->code), error);
}

void tx_warn(const tx_reporter *reporter, const char *code, const tx_error *message)
{
    report_message(reporter, TX_FINDING_WARNING, code, message);
}

void tx_report_read(const tx_reporter *reporter, tx_read_kind kind, int store, tx_str name,
                    tx_span span)
{
    if (!reporter->visit)
        return;
    char copy[LONGEST_TEXT + sizeof "…"];
    tx_read read = {kind, store, name.data ? terminated(name, copy) : NULL, span.start, span.end};
    reporter->visit(reporter->user, &read);
}
