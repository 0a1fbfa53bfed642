/* Hints and warnings for common slips of the hand: a full-width character, an unclosed `${`, an
 * index of 0, or a call-out typed as a formula. */
#include "base/suggest.h"
#include "base/utf8.h"
#include "syntax/lookalikes.h"
#include "syntax/template.h"
#include "template/planner.h"

/* ---- Errors ---- */

/* The outermost `${` that nothing closes, or an empty span. */
static tx_span find_unclosed(tx_str text)
{
    tx_span open = {0, 0};
    size_t depth = 0;
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        tx_template_lexeme lexeme = tx_scan_template(&at, end);
        if (lexeme == TX_TEMPLATE_OPEN && depth++ == 0)
            open = tx_span_of((tx_str){at - 2, 2}, text);
        depth -= lexeme == TX_TEMPLATE_CLOSE && depth > 0;
    }
    return depth > 0 ? open : (tx_span){0, 0};
}

static void describe_unclosed(tx_error *error, tx_str source, tx_span open)
{
    tx_set_error(error, TX_ERROR_SYNTAX, "this '${' is missing its '}'");
    tx_at(error, open);
    tx_str rest = tx_str_from(source, open.end);
    tx_hint_full_width(error, tx_str_in(rest, tx_find_full_width(rest, "}")));
}

/* The comma of d【a, b】 is refused only because no parenthesis is open, so the error is moved to
 * the bracket that was meant as one. Returns whether it was. */
static bool blame_wrong_bracket(tx_error *error, tx_str source, tx_span fault)
{
    tx_span open = {0, 0};
    for (size_t at = 0; at < fault.start;) {
        size_t start = at;
        uint32_t c = tx_utf8_next(source, &at);
        if (c == '[' || tx_ascii_form(c) == '[')
            open = (tx_span){(uint32_t)start, (uint32_t)at};
        else if (c == ']' || tx_ascii_form(c) == ']')
            open = (tx_span){0, 0};
    }
    /* Within a placeholder, a square bracket may hold an index or a filter. */
    if (error->code != TX_ERROR_SYNTAX || open.end == 0 ||
        (source.data[open.start] == '[' && find_unclosed(tx_str_slice(source, 0, open.start)).end))
        return false;
    tx_set_error(error, TX_ERROR_SYNTAX, "'%.*s' is not a bracket of formulas",
                 TX_QUOTE(tx_str_in(source, open)));
    tx_set_hint(error, "type '(' and ')' instead");
    tx_at(error, open);
    return true;
}

/* Whether the fault touches text outside the placeholders, and that text reads as a call-out: it
 * has no operator, and is more than the one ASCII word that a name would be. */
static bool is_in_prose(tx_str source, tx_span fault)
{
    bool has_letter = false, has_more = false, is_touched = false;
    size_t depth = 0;
    for (const char *at = source.data, *end = at + source.length, *start; (start = at) < end;) {
        tx_template_lexeme lexeme = tx_scan_template(&at, end);
        depth += lexeme == TX_TEMPLATE_OPEN;
        has_more |= lexeme != TX_TEMPLATE_TEXT;
        for (; lexeme == TX_TEMPLATE_TEXT && depth == 0 && start < at; start++) {
            size_t offset = (size_t)(start - source.data);
            /* These bytes start the characters of Chinese, Japanese and Korean. */
            bool is_wide = (unsigned char)*start >= 0xE3 && (unsigned char)*start <= 0xED;
            if (strchr("=<>*/+-&|^%(?", *start))
                return false;
            has_letter |=
                is_wide || (tx_ascii_lower(*start) >= 'a' && tx_ascii_lower(*start) <= 'z');
            has_more |= is_wide || *start == ' ' || *start == '!';
            is_touched |= offset >= fault.start && offset < fault.end;
        }
        depth -= lexeme == TX_TEMPLATE_CLOSE && depth > 0;
    }
    return has_letter && has_more && is_touched;
}

tx_str tx_unknown_name(const tx_error *error, tx_str source)
{
    tx_span fault = tx_error_span(error);
    if (!tx_str_starts(tx_str_of(error->message), TX_STR("unknown name '")) ||
        fault.start > fault.end || fault.end > source.length)
        return TX_STR("");
    tx_str word = tx_str_in(source, fault);
    return tx_str_has(word, '$') || tx_str_has(word, ' ') ? TX_STR("") : word;
}

static void hint_plain_text(tx_error *error, tx_str source)
{
    tx_str name = tx_unknown_name(error, source);
    bool is_about_text = error->code == TX_ERROR_SYNTAX || error->code == TX_ERROR_NAME;
    bool is_at_comma = error->code == TX_ERROR_SYNTAX && strstr(error->message, "found ','");
    if (error->hint[0] && !is_at_comma)
        return;
    if (is_about_text && is_in_prose(source, tx_error_span(error)))
        tx_set_hint(error, "a formula must give a number: for a call-out, use a template");
    else if (name.length > 0)
        tx_set_hint(error,
                    "give it a value, or write ${%.*s} for a capture or ${v:%.*s} for a variable",
                    TX_QUOTE(name), TX_QUOTE(name));
}

static void hint_full_width(tx_error *error, tx_str source)
{
    tx_str pasted = tx_str_of(error->pasted), typed = tx_str_in(source, tx_error_span(error));
    if (tx_hint_full_width(error, tx_str_slice(pasted, error->pasted_start, error->pasted_end)))
        return;
    if (tx_find_lookalike(typed, 0).end == typed.length && typed.length == sizeof "，" - 1)
        return; /* formulas read that character as ASCII, so its width is not the fault */
    /* A '?', ':' or '$' that is reported missing may stand elsewhere, in full width. */
    if (!tx_hint_full_width(error, typed) && error->code == TX_ERROR_SYNTAX)
        tx_hint_full_width(error, tx_str_in(source, tx_find_full_width(source, "?:$")));
}

void tx_find_cause(tx_error *error, tx_str source)
{
    tx_span fault = tx_error_span(error);
    bool is_about_spelling = error->code >= TX_ERROR_SYNTAX && error->code <= TX_ERROR_VALUE &&
                             error->code != TX_ERROR_MATH;
    if (!is_about_spelling || fault.start > fault.end || fault.end > source.length)
        return;
    tx_span open = find_unclosed(source);
    /* An unclosed `${` is not to blame for a fault from the next placeholder on. */
    size_t next = tx_str_find(tx_str_from(source, open.end), TX_STR("${"));
    if (open.end > 0 && fault.end > open.start &&
        (next == TX_NOWHERE || fault.start < open.end + next)) {
        describe_unclosed(error, source, open);
        return;
    }
    if (blame_wrong_bracket(error, source, fault))
        return;
    hint_full_width(error, source);
    hint_plain_text(error, source);
}

void tx_report_fault(const tx_reporter *reporter, tx_error *error)
{
    tx_find_cause(error, reporter->typed);
    tx_report_error(reporter, error);
}

/* ---- Warnings, for what is no error but cannot be what was meant ---- */

static const tx_reporter *reporter_of(const tx_planner *planner)
{
    return planner->compilation ? planner->compilation->reporter : NULL;
}

static void warn_full_width(const tx_planner *planner, tx_str character, tx_error *message)
{
    tx_hint_full_width(message, character);
    tx_blame_slice(&(tx_planner){.error = message, .masked = planner->masked}, character);
    tx_warn(reporter_of(planner), "full-width", message);
}

void tx_lint_separators(const tx_planner *planner, tx_str items)
{
    if (!reporter_of(planner) || tx_str_has(items, ',') || tx_holes_in(planner, items).count > 0)
        return;
    tx_str comma = tx_str_in(items, tx_find_full_width(items, ","));
    if (comma.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "'%.*s' separates nothing, so this is a single item",
                 TX_QUOTE(comma));
    warn_full_width(planner, comma, &message);
}

void tx_lint_entity_key(const tx_planner *planner, tx_str key)
{
    if (!reporter_of(planner))
        return;
    tx_str symbol =
        tx_str_in(key, tx_find_full_width(key, tx_is_filter(key) ? "=<>&|!()" : "=<>&|"));
    if (symbol.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "'%.*s' is read as part of a name, not as an operator",
                 TX_QUOTE(symbol));
    warn_full_width(planner, symbol, &message);
}

void tx_lint_index(const tx_planner *planner, tx_str index)
{
    int32_t number;
    if (!reporter_of(planner) || !tx_read_strict_int(index, &number) || number != 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "index 0 always gives nothing");
    tx_set_hint(&message, TX_INDEX_0_HINT);
    tx_at(&message, tx_span_of(index, planner->masked));
    tx_warn(reporter_of(planner), "index-zero", &message);
}

void tx_lint_literal_text(const tx_planner *planner)
{
    static const char *const openers[] = {"＄{", "＄｛", "$｛", "￥{"};
    if (!reporter_of(planner))
        return;
    tx_str text = planner->masked;
    tx_error message;
    tx_span open = find_unclosed(text);
    if (open.end > 0) {
        describe_unclosed(&message, planner->source, open);
        tx_warn(reporter_of(planner), "unclosed", &message);
    }
    for (size_t i = 0; i < TX_COUNT(openers); i++) {
        size_t at = tx_str_find(text, tx_str_of(openers[i]));
        if (at == TX_NOWHERE)
            continue;
        tx_set_error(&message, TX_OK, "'%s' starts no placeholder, so it stays as text",
                     openers[i]);
        warn_full_width(planner, tx_str_slice(text, at, at + strlen(openers[i])), &message);
    }
}
