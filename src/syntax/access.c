#include "syntax/access.h"

/* The first '[', or the first dot that is followed by a '(' or the end before any '.' or '['. */
static size_t name_end(tx_str text)
{
    size_t dot = TX_NOWHERE;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '[')
            return i;
        if (text.data[i] == '.')
            dot = i;
        if (text.data[i] == '(' && dot != TX_NOWHERE)
            break;
    }
    return dot;
}

static size_t index_end(tx_str text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != ']')
            continue;
        tx_str after = tx_trim_start(tx_str_from(text, i + 1));
        if (after.length == 0 || after.data[0] == '[' || after.data[0] == '.')
            return i;
    }
    return TX_NOWHERE;
}

tx_access tx_parse_access(tx_str text)
{
    const tx_access bare = {.name = tx_trim(text)};
    size_t end = name_end(text);
    if (end == TX_NOWHERE)
        return bare;

    tx_access access = {.name = tx_trim(tx_str_slice(text, 0, end))};
    tx_str rest = tx_str_from(text, end);
    while (rest.length > 0 && rest.data[0] == '[') {
        end = index_end(rest);
        if (end == TX_NOWHERE)
            return access.index_count == 0 ? bare : access;
        if (access.index_count < 2)
            access.indices[access.index_count] = tx_trim(tx_str_slice(rest, 1, end));
        access.index_count++;
        rest = tx_trim_start(tx_str_from(rest, end + 1));
    }
    access.has_member = rest.length > 0;
    access.member = tx_str_from(rest, access.has_member);
    return access;
}

bool tx_parse_member(tx_str text, tx_member *member)
{
    text = tx_trim(text);
    size_t open = tx_str_find_char(text, '(');
    *member = (tx_member){text, tx_str_from(text, text.length)};
    if (open == TX_NOWHERE)
        return true;
    member->name = tx_trim(tx_str_slice(text, 0, open));
    if (text.data[text.length - 1] != ')')
        return false;
    member->args = tx_str_slice(text, open + 1, text.length - 1);
    return true;
}

bool tx_next_member(tx_str *members, tx_str *piece)
{
    while (members->length > 0) {
        size_t end = 0, depth = 0;
        for (; end < members->length && (depth > 0 || members->data[end] != ','); end++) {
            depth += members->data[end] == '(';
            depth -= members->data[end] == ')' && depth > 0;
        }
        *piece = tx_trim(tx_str_slice(*members, 0, end));
        *members = tx_str_from(*members, end < members->length ? end + 1 : end);
        if (piece->length > 0)
            return true;
    }
    return false;
}
