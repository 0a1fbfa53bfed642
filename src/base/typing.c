#include "base/typing.h"
#include "base/utf8.h"

#define BLANKS " \t\r\n"

tx_str tx_unquoted(tx_str text)
{
    bool is_quoted = text.length >= 2 && tx_is_one_of(text.data[0], "\"'") &&
                     text.data[text.length - 1] == text.data[0];
    return is_quoted ? tx_str_slice(text, 1, text.length - 1) : text;
}

static bool opens_quote(tx_str text, size_t at)
{
    tx_str before = tx_str_slice(text, 0, at);
    return tx_is_one_of(text.data[at], "\"'") &&
           (at == 0 || tx_is_one_of(text.data[at - 1], "=,|; ") ||
            tx_str_ends(before, TX_STR("，")) || tx_str_ends(before, TX_STR("＝")) ||
            tx_str_ends(before, TX_STR("｜")) || tx_str_ends(before, TX_STR("；")));
}

bool tx_may_open_quote(tx_str text)
{
    for (size_t at = 0; at < text.length; at++)
        if (opens_quote(text, at))
            return true;
    return false;
}

/* Steps over a quoted text or over one byte, and counts the brackets that are open. */
static size_t step(tx_str text, size_t at, size_t *depth)
{
    char c = text.data[at];
    if (tx_is_one_of(c, "([{"))
        ++*depth;
    else if (tx_is_one_of(c, ")]}") && *depth > 0)
        --*depth;
    if (!opens_quote(text, at))
        return at + 1;
    size_t inside = tx_str_find_char(tx_str_from(text, at + 1), c);
    return inside == TX_NOWHERE ? at + 1 : at + inside + 2;
}

/* ---- Words ---- */

/* Whether the blank lies within a list, as in "XY=100, 95", and not before an option or another
 * assignment, as in "X=100, Y=95". */
static bool continues_list(tx_str text, size_t blank)
{
    if (blank == 0 || text.data[blank - 1] != ',')
        return false;
    tx_str next = tx_trim_start(tx_str_from(text, blank));
    size_t end = tx_length_before(next, "=" BLANKS);
    return next.length > 0 && !tx_str_starts(next, TX_STR("--")) &&
           (end == next.length || next.data[end] != '=');
}

size_t tx_word_length(tx_str text)
{
    size_t depth = 0, at = 0;
    while (at < text.length &&
           (depth > 0 || !tx_is_one_of(text.data[at], BLANKS) || continues_list(text, at)))
        at = step(text, at, &depth);
    return at;
}

bool tx_take_word(tx_str *text, tx_str *word)
{
    *text = tx_trim_start(*text);
    *word = tx_str_slice(*text, 0, tx_word_length(*text));
    *text = tx_str_from(*text, word->length);
    if (word->length > 1 && tx_str_ends(*word, TX_STR(",")))
        word->length--;
    return word->length > 0;
}

/* ---- Fields ---- */

size_t tx_find_separator(const tx_fields *fields)
{
    size_t depth = 0;
    for (size_t at = 0; at < fields->rest.length; at = step(fields->rest, at, &depth))
        if ((depth == 0 || !fields->heeds_brackets) &&
            tx_str_starts(tx_str_from(fields->rest, at), fields->separator))
            return at;
    return TX_NOWHERE;
}

tx_fields tx_fields_of(tx_str text, const char *separators, bool heeds_brackets)
{
    tx_fields fields = {.rest = text, .heeds_brackets = heeds_brackets};
    tx_str choices = tx_str_of(separators);
    while (tx_next_name(&choices, &fields.separator))
        if (tx_find_separator(&fields) != TX_NOWHERE)
            return fields;
    fields.separator = tx_first_name(separators);
    return fields;
}

bool tx_check_separators(const tx_fields *fields, tx_error *error)
{
    char ascii = fields->separator.data[0], bytes[TX_UTF8_MAX];
    if (fields->separator.length > 1)
        return true;
    tx_fields wide = *fields;
    wide.separator = (tx_str){bytes, tx_utf8_encode((uint32_t)(ascii - '!') + U'！', bytes)};
    return tx_find_separator(&wide) == TX_NOWHERE ||
           tx_fail(error, TX_ERROR_SYNTAX,
                   "both '%c' and '%.*s' could separate here: use one kind, or put quotes around "
                   "the text that holds the other",
                   ascii, TX_QUOTE(wide.separator));
}

bool tx_take_field(tx_fields *fields, tx_str *field)
{
    if (fields->is_done)
        return false;
    tx_str text = fields->rest;
    size_t at = tx_find_separator(fields);
    fields->is_done = at == TX_NOWHERE;
    *field = tx_trim(fields->is_done ? text : tx_str_slice(text, 0, at));
    fields->rest = tx_str_from(text, fields->is_done ? text.length : at + fields->separator.length);
    return true;
}

/* ---- Assignments ---- */

static size_t equals_sign_length(tx_str text)
{
    return tx_str_starts(text, TX_STR("＝")) ? strlen("＝") : tx_str_starts(text, TX_STR("="));
}

/* Where a name ends: at an equals sign, at one of `stops`, or at the end. */
static size_t name_length(tx_str text, const char *stops)
{
    size_t at = 0;
    for (; at < text.length; at++) {
        if (text.data[0] == '_' && text.data[at] == '[')
            at = tx_smaller(at + tx_length_before(tx_str_from(text, at), "]"), text.length - 1);
        else if (tx_is_one_of(text.data[at], stops) || equals_sign_length(tx_str_from(text, at)))
            break;
    }
    return at;
}

bool tx_split_assignment(tx_str text, tx_str *name, tx_str *value)
{
    *name = tx_str_slice(text, 0, name_length(text, ""));
    tx_str rest = tx_str_from(text, name->length);
    *value = tx_str_from(rest, equals_sign_length(rest));
    return name->length > 0 && rest.length > 0;
}

bool tx_split_setting(tx_str line, tx_str *name, tx_str *value)
{
    line = tx_trim(line);
    size_t closing = tx_str_starts(line, TX_STR("\""))
                         ? 1 + tx_length_before(tx_str_from(line, 1), "\"")
                         : line.length;
    size_t length = closing < line.length ? closing + 1 : name_length(line, BLANKS);
    tx_str rest = tx_trim_start(tx_str_from(line, length));
    *name = tx_unquoted(tx_str_slice(line, 0, length));
    *value = tx_trim(tx_str_from(rest, equals_sign_length(rest)));
    return length > 0 && rest.length > 0;
}
