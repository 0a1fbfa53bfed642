#include "syntax/arguments.h"

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

tx_splitter tx_split(tx_str text, tx_str separator)
{
    return (tx_splitter){text, separator, tx_trim_start(text).length == 0};
}

tx_field tx_unquote(tx_str text)
{
    text = tx_trim(text);
    bool quoted =
        text.length >= 2 && is_quote(text.data[0]) && text.data[text.length - 1] == text.data[0];
    return (tx_field){quoted ? tx_str_slice(text, 1, text.length - 1) : text, quoted};
}

static size_t find_or_end(tx_str text, size_t from, tx_str separator)
{
    size_t found = tx_str_find(tx_str_from(text, from), separator);
    return found == TX_NOWHERE ? text.length : from + found;
}

/* Quotes protect separators only if they enclose the whole field. */
static size_t field_end(tx_str text, tx_str separator)
{
    size_t plain_end = find_or_end(text, 0, separator);
    size_t open = text.length - tx_trim_start(text).length;
    if (open >= plain_end || !is_quote(text.data[open]))
        return plain_end;
    size_t inside = tx_str_find_char(tx_str_from(text, open + 1), text.data[open]);
    if (inside == TX_NOWHERE)
        return plain_end;
    size_t after = open + inside + 2;
    size_t blanks_end = text.length - tx_trim_start(tx_str_from(text, after)).length;
    size_t end = find_or_end(text, after, separator);
    return end <= blanks_end ? end : plain_end;
}

bool tx_next_field(tx_splitter *splitter, tx_field *field)
{
    if (splitter->done)
        return false;
    size_t end = field_end(splitter->rest, splitter->separator);
    *field = tx_unquote(tx_str_slice(splitter->rest, 0, end));
    splitter->done = end == splitter->rest.length;
    if (!splitter->done)
        splitter->rest = tx_str_from(splitter->rest, end + splitter->separator.length);
    return true;
}

bool tx_may_hold_escapes(tx_str text)
{
    return tx_str_contains(text, TX_STR("__")) || tx_str_contains(text, TX_STR("｛")) ||
           tx_str_contains(text, TX_STR("｝"));
}

/* In place, which works because no replacement is longer than its escape. */
static size_t replace_all(char *text, size_t length, tx_str escape, tx_str replacement)
{
    size_t read = 0, written = 0;
    for (;;) {
        size_t found = find_or_end((tx_str){text, length}, read, escape);
        memmove(text + written, text + read, found - read);
        written += found - read;
        if (found == length)
            return written;
        memcpy(text + written, replacement.data, replacement.length);
        written += replacement.length;
        read = found + escape.length;
    }
}

bool tx_unescape(tx_arena *arena, tx_str *text)
{
    /* The order lets __FLB__ yield a full-width brace that stays one. */
    static const char *const escapes[][2] = {
        {"__LB__", "{"},   {"__RB__", "}"}, {"｛", "{"},     {"｝", "}"},       {"__FLB__", "｛"},
        {"__FRB__", "｝"}, {"__LP__", "("}, {"__RP__", ")"}, {"__FLP__", "（"}, {"__FRP__", "）"},
    };
    if (!tx_may_hold_escapes(*text))
        return true;
    char *copy = tx_arena_copy(arena, text->data, text->length);
    if (!copy)
        return false;
    size_t length = text->length;
    for (size_t i = 0; i < TX_COUNT(escapes); i++)
        length = replace_all(copy, length, tx_str_of(escapes[i][0]), tx_str_of(escapes[i][1]));
    *text = (tx_str){copy, length};
    return true;
}
