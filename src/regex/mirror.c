/* Turning a look-behind into a pattern that reads the reversed subject forwards.
 *
 * .NET matches a look-behind from right to left, so its length may vary. PCRE2 can only step back a
 * fixed number of characters. But reading a text leftwards is reading its reverse rightwards, so
 *
 *     (?<=^(a+)b?c)    holds at the end of "aabc", because
 *     cb?(?<1>a+)\z    matches at the start of "cbaa".
 *
 * The choices are tried in the same order as in .NET, so the captures are the same too. The result
 * is again a .NET pattern, in which a look-ahead has become a look-behind and is treated as one. */
#include "base/builder.h"
#include "regex/pattern.h"

enum { LONGEST_MIRROR = 1 << 20 };

typedef struct mirror {
    tx_pattern_scanner scanner;
    tx_pattern_token token; /* the next one to be written */
    const tx_pattern_groups *groups;
    size_t look_behind, next_parenthesis;
    tx_builder out;
    tx_error *error;
} mirror;

static void reverse_bytes(char *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        char first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

/* To reverse the order of some items, each is reversed and then so is the whole. */
static void reverse_from(mirror *m, size_t start)
{
    if (m->out.status == TX_OK && m->out.length > start)
        reverse_bytes(m->out.data + start, m->out.length - start);
}

static void advance(mirror *m)
{
    do
        m->token = tx_next_pattern_token(&m->scanner);
    while (m->token.kind == TX_PATTERN_OPTIONS);
}

static bool refuse(mirror *m)
{
    return tx_fail(m->error, TX_ERROR_UNSUPPORTED,
                   "a look-behind of varying length cannot use a condition, or a group outside it");
}

/* The anchors and look-arounds that face the other way in the mirror. A token that is not listed is
 * its own mirror image. */
static tx_str opposite(tx_str token, bool is_multiline)
{
    static const char at_end_or_last_newline[] = "(?<=\\A|\\A\\n)";
    static const struct {
        const char *token, *opposite, *if_multiline;
    } table[] = {
        {"^", "\\z", "$"},     {"$", at_end_or_last_newline, "^"},
        {"\\A", "\\z", NULL},  {"\\Z", at_end_or_last_newline, NULL},
        {"\\G", "\\z", NULL},  {"\\z", "\\A", NULL},
        {"(?=", "(?<=", NULL}, {"(?<=", "(?=", NULL},
        {"(?!", "(?<!", NULL}, {"(?<!", "(?!", NULL},
    };
    for (size_t i = 0; i < TX_COUNT(table); i++)
        if (tx_str_is(token, table[i].token))
            return tx_str_of(is_multiline && table[i].if_multiline ? table[i].if_multiline
                                                                   : table[i].opposite);
    return token;
}

/* Groups are written with their numbers, which would otherwise change with their order. */
static void put_group_number(mirror *m, tx_str opener, int number)
{
    tx_add(&m->out, opener);
    tx_add_integer(&m->out, number);
    tx_add_char(&m->out, '>');
}

static bool put_escape(mirror *m)
{
    tx_escape escape = tx_finish_escape(&m->scanner, &m->token.text, m->groups);
    if (escape.kind != TX_ESCAPE_REFERENCE) {
        tx_add(&m->out, opposite(m->token.text, false));
        return true;
    }
    put_group_number(m, TX_STR("\\k<"), escape.group);
    return tx_group_lies_in(m->groups, escape.group, m->look_behind) || refuse(m);
}

static void put_class(mirror *m)
{
    size_t start = m->scanner.at - m->token.text.length;
    while (m->scanner.class_depth > 0 && m->token.kind != TX_PATTERN_END)
        advance(m);
    tx_add(&m->out, tx_str_slice(m->scanner.pattern, start, m->scanner.at));
}

static bool put_alternatives(mirror *m);

/* The scanner bounds the depth of this recursion. */
static bool put_group(mirror *m)
{
    if (m->token.kind == TX_PATTERN_CAPTURE)
        put_group_number(m, TX_STR("(?<"), m->groups->parentheses[m->next_parenthesis++].number);
    else if (m->token.text.length == 1 || m->token.name.length > 0)
        tx_add(&m->out, TX_STR("(?:"));
    else
        tx_add(&m->out, opposite(m->token.text, false));
    if (!put_alternatives(m))
        return false;
    tx_add_char(&m->out, ')');
    return true;
}

/* Writes what a quantifier could repeat, and leaves its last token as the current one. */
static bool put_atom(mirror *m)
{
    switch (m->token.kind) {
    case TX_PATTERN_CHARACTER:
        tx_add(&m->out, opposite(m->token.text, tx_has_option(&m->scanner, TX_PATTERN_MULTILINE)));
        return true;
    case TX_PATTERN_ESCAPE:
        return put_escape(m);
    case TX_PATTERN_CLASS_OPEN:
        put_class(m);
        return true;
    case TX_PATTERN_CAPTURE:
    case TX_PATTERN_GROUP:
        return put_group(m);
    default:
        return refuse(m);
    }
}

static bool put_sequence(mirror *m)
{
    size_t start = m->out.length;
    advance(m);
    while (!tx_ends_branch(&m->token)) {
        size_t item_start = m->out.length;
        /* Each item states its options, since (?i) reaches only to its right. That also keeps new
         * neighbours apart, such as \0 and 1. */
        tx_add_options(&m->out, &m->scanner, ')');
        if (!put_atom(m))
            return false;
        for (advance(m); m->token.kind == TX_PATTERN_QUANTIFIER; advance(m))
            tx_add(&m->out, m->token.text);
        reverse_from(m, item_start);
    }
    reverse_from(m, start);
    return true;
}

/* Starts after a group's opener, and leaves its `)` as the current token. */
static bool put_alternatives(mirror *m)
{
    while (put_sequence(m)) {
        if (m->token.kind != TX_PATTERN_CHARACTER)
            return true;
        tx_add_char(&m->out, '|');
    }
    return false;
}

bool tx_mirror_look_behind(tx_arena *arena, tx_pattern_scanner *scanner,
                           const tx_pattern_groups *groups, size_t look_behind,
                           size_t first_parenthesis, tx_str *mirrored, tx_error *error)
{
    mirror m = {.scanner = *scanner,
                .groups = groups,
                .look_behind = look_behind,
                .next_parenthesis = first_parenthesis,
                .out = tx_builder_in(arena, LONGEST_MIRROR),
                .error = error};
    if (!put_alternatives(&m))
        return false;
    *scanner = m.scanner;
    *mirrored = tx_builder_finish(&m.out);
    if (m.out.status == TX_ERROR_MEMORY)
        return tx_fail_memory(error);
    return m.out.status == TX_OK || tx_fail(error, TX_ERROR_UNSUPPORTED, "it is too large");
}
