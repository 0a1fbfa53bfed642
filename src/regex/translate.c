/* Rewriting a .NET regex in PCRE2's dialect.
 *
 * Every capture becomes a plain parenthesis, so PCRE2 never sees a name, and its group i + 1 is
 * groups->parentheses[i]. What only PCRE2 would accept, such as (*VERB) or a++, is refused. */
#include "base/builder.h"
#include "base/number.h"
#include "base/utf8.h"
#include "regex/pattern.h"

enum { LAST_CODE_POINT = 0x10FFFF, LONGEST_TRANSLATION = 1 << 22 };

/* What was written last, which decides what may follow. */
typedef enum written {
    NOTHING,     /* the start of a group, a branch or a class */
    ATOM,        /* in a class, a set or a whole range */
    ANCHOR,      /* which .NET lets a quantifier follow, and PCRE2 does not */
    QUANTIFIER,  /* a ? after it makes it lazy */
    LAZY_MARK,   /* that ? */
    RANGE_START, /* a character in a class */
    RANGE_HYPHEN,
    SUBTRACTED_CLASS
} written;

typedef struct translator {
    tx_arena *arena;
    tx_pattern_scanner scanner;
    const tx_pattern_groups *groups;
    tx_builder out;
    tx_pcre2_pattern result;
    tx_error *error;
    tx_str token; /* the source of what is being written */
    written last;
    size_t item_start; /* in the output, of the last anchor or class */
    uint32_t range_start;
    size_t open_groups, parentheses; /* the second counts those that capture, so far */
    size_t look_behind_capacity;
    bool calls_boundary;
    bool has_open_choice; /* a group has had a | since the last one was closed */
} translator;

static bool refuse(translator *t, tx_status status, const char *problem)
{
    tx_set_error(t->error, status, "'%.*s' %s", TX_QUOTE(t->token), problem);
    return tx_at(t->error, tx_span_of(t->token, t->scanner.pattern));
}

static bool put(translator *t, tx_str text, written last)
{
    tx_add(&t->out, text);
    t->last = last;
    return true;
}

static void put_code_point(translator *t, uint32_t code_point)
{
    char hex[TX_NUMBER_SIZE], lower = tx_ascii_lower((char)code_point);
    if (code_point >= 0x80 || tx_is_digit(lower) || (lower >= 'a' && lower <= 'z')) {
        tx_add_code_point(&t->out, code_point);
    } else if (code_point >= ' ') {
        tx_add(&t->out, (tx_str){(char[]){'\\', (char)code_point}, 2});
    } else {
        tx_add(&t->out, TX_STR("\\x"));
        tx_add(&t->out, (tx_str){hex, tx_format_hex(code_point, 2, hex)});
    }
}

static void put_range(translator *t, uint32_t first, uint32_t last)
{
    put_code_point(t, first);
    tx_add_char(&t->out, '-');
    put_code_point(t, last);
}

/* Opens a group around the anchor or class that was written last. */
static void enclose_item(translator *t)
{
    tx_str opener = TX_STR("(?:");
    size_t length = t->out.length - t->item_start;
    tx_add(&t->out, opener);
    if (t->out.status == TX_OK) {
        char *item = t->out.data + t->item_start;
        memmove(item + opener.length, item, length);
        memcpy(item, opener.data, opener.length);
    }
}

/* ---- Characters and classes ---- */

static bool in_class(const translator *t)
{
    return t->scanner.class_depth > 0;
}

static bool end_range(translator *t, uint32_t last)
{
    if (last < t->range_start)
        return refuse(t, TX_ERROR_REGEX, "ends a range that is in reverse order");
    put_code_point(t, last);
    /* .NET sees the characters beyond U+FFFF as surrogates, which this range holds. */
    if (t->range_start < 0xD800 && last > 0xDFFF)
        put_range(t, 0x10000, LAST_CODE_POINT);
    t->last = ATOM;
    return true;
}

static bool put_literal(translator *t, uint32_t code_point)
{
    if (tx_is_surrogate(code_point))
        return refuse(t, TX_ERROR_UNSUPPORTED, "is half of a surrogate pair");
    if (t->last == RANGE_HYPHEN)
        return end_range(t, code_point);
    put_code_point(t, code_point);
    t->range_start = code_point;
    t->last = in_class(t) ? RANGE_START : ATOM;
    return true;
}

/* .NET's word characters take in combining marks and connectors, but no numerals such as Ⅳ. The
 * ASCII ones are spelled out because PCRE2 tests those faster. */
#define WORD "0-9A-Z_a-z\\p{L}\\p{Mn}\\p{Nd}\\p{Pc}"
#define NOT_WORD \
    "\\p{Mc}\\p{Me}\\p{Nl}\\p{No}\\p{Pd}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}\\p{Po}\\p{S}\\p{Z}\\p{C}"
/* For \b, the two zero-width joiners are part of a word as well. */
#define IN_WORD "[" WORD "\\x{200C}\\x{200D}]"

/* \b is spelled out once, in a group after all others, and called from wherever it is used. A list
 * of some hundred words would otherwise be too large for PCRE2. */
#define BOUNDARY_DEFINITION "(?(DEFINE)((?(?<=" IN_WORD ")(?!" IN_WORD ")|(?=" IN_WORD "))))"

static bool put_anchor(translator *t)
{
    t->item_start = t->out.length;
    bool is_boundary = tx_str_equal(t->token, TX_STR("\\b"));
    if (!is_boundary && !tx_str_equal(t->token, TX_STR("\\B")))
        return put(t, t->token, ANCHOR);
    t->calls_boundary = true;
    tx_add(&t->out, is_boundary ? TX_STR("(?=(?") : TX_STR("(?!(?"));
    tx_add_integer(&t->out, (int64_t)t->groups->count + 1);
    return put(t, TX_STR("))"), ANCHOR);
}

static bool put_character(translator *t)
{
    size_t at = 0;
    uint32_t code_point = tx_utf8_next(t->token, &at);
    if (in_class(t)) {
        bool is_last = tx_str_starts(tx_str_from(t->scanner.pattern, t->scanner.at), TX_STR("]"));
        bool is_range = code_point == '-' && t->last == RANGE_START && !is_last;
        return is_range ? put(t, t->token, RANGE_HYPHEN) : put_literal(t, code_point);
    }
    if (code_point == '^' || code_point == '$')
        return put_anchor(t);
    t->has_open_choice |= code_point == '|' && t->open_groups > 0;
    if (code_point == '.' || code_point == '|')
        return put(t, t->token, code_point == '.' ? ATOM : NOTHING);
    return put_literal(t, code_point);
}

static bool put_set(translator *t)
{
    if (tx_str_equal(t->token, TX_STR("\\w")))
        return put(t, in_class(t) ? TX_STR(WORD) : TX_STR("[" WORD "]"), ATOM);
    if (tx_str_equal(t->token, TX_STR("\\W")))
        return put(t, in_class(t) ? TX_STR(NOT_WORD) : TX_STR("[^" WORD "]"), ATOM);
    return put(t, t->token, ATOM);
}

static bool put_block(translator *t, const tx_escape *block)
{
    tx_add(&t->out, in_class(t) ? TX_STR("") : TX_STR("["));
    if (!block->negated) {
        put_range(t, block->first, block->last);
    } else {
        if (block->first > 0)
            put_range(t, 0, block->first == 0xE000 ? 0xD7FF : block->first - 1);
        put_range(t, block->last + 1, LAST_CODE_POINT);
    }
    return put(t, in_class(t) ? TX_STR("") : TX_STR("]"), ATOM);
}

/* PCRE2 does not see what a mirrored look-behind captures. */
static bool check_group_is_seen(translator *t, int group)
{
    return !t->result.mirrors_look_behinds || tx_group_lies_in(t->groups, group, 0) ||
           refuse(t, TX_ERROR_UNSUPPORTED, "uses a group in a look-behind of varying length");
}

/* Any of the parentheses that make up the group, the rightmost first. */
static bool put_reference(translator *t, int group)
{
    if (group <= 0)
        return refuse(t, TX_ERROR_REGEX, "refers to a group that does not exist");
    tx_str before = TX_STR("(?:\\g{");
    for (size_t i = t->groups->count; i > 0; i--) {
        if (t->groups->parentheses[i - 1].number == group) {
            tx_add(&t->out, before);
            tx_add_integer(&t->out, (int64_t)i);
            before = TX_STR("}|\\g{");
        }
    }
    return check_group_is_seen(t, group) && put(t, TX_STR("})"), ATOM);
}

static bool put_escape(translator *t)
{
    tx_escape escape = tx_finish_escape(&t->scanner, &t->token, t->groups);
    if (escape.kind == TX_ESCAPE_CHARACTER)
        return put_literal(t, escape.first);
    if (escape.kind == TX_ESCAPE_INVALID)
        return refuse(t, TX_ERROR_REGEX, "is not an escape that .NET knows");
    if (t->last == RANGE_HYPHEN)
        return refuse(t, TX_ERROR_REGEX, "cannot end a range");
    switch (escape.kind) {
    case TX_ESCAPE_SET:
        return put_set(t);
    case TX_ESCAPE_BLOCK:
        return put_block(t, &escape);
    case TX_ESCAPE_ANCHOR:
        return put_anchor(t);
    case TX_ESCAPE_REFERENCE:
        return put_reference(t, escape.group);
    default:
        return refuse(t, TX_ERROR_UNSUPPORTED, "is not a known block of Unicode");
    }
}

/* [a-z-[aeiou]] becomes (?:[a-z](?<![aeiou])). */
static bool put_subtraction(translator *t)
{
    if (t->scanner.class_depth > TX_DEEPEST_GROUP)
        return refuse(t, TX_ERROR_UNSUPPORTED, "is nested too deeply");
    enclose_item(t);
    return put(t, TX_STR("](?<!"), NOTHING);
}

static bool close_class(translator *t)
{
    tx_str closer = t->last == SUBTRACTED_CLASS ? TX_STR("))") : TX_STR("]");
    return put(t, closer, in_class(t) ? SUBTRACTED_CLASS : ATOM);
}

/* ---- Groups and quantifiers ---- */

static bool put_quantifier(translator *t)
{
    if (t->last == QUANTIFIER && t->token.data[0] == '?')
        return put(t, t->token, LAZY_MARK);
    if (t->last != ATOM && t->last != ANCHOR)
        return refuse(t, TX_ERROR_REGEX, "follows nothing that it could repeat");
    if (t->last == ANCHOR) {
        enclose_item(t);
        tx_add_char(&t->out, ')');
    }
    int32_t count;
    if (tx_read_strict_int(tx_leading_group_name(tx_str_from(t->token, 1)), &count) &&
        (size_t)count > t->result.largest_count)
        t->result.largest_count = (size_t)count;
    return put(t, t->token, QUANTIFIER);
}

static bool put_options(translator *t)
{
    tx_add_options(&t->out, &t->scanner, t->token.data[t->token.length - 1]);
    t->last = NOTHING;
    return true;
}

/* The test of a condition is whether a group has matched, or else a look-ahead. */
static bool put_test(translator *t)
{
    tx_str rest = tx_str_from(t->scanner.pattern, t->scanner.at);
    tx_str name = tx_leading_group_name(rest);
    int group = tx_group_number(t->groups, name);
    if (group <= 0 || !tx_str_starts(tx_str_from(rest, name.length), TX_STR(")")))
        return put(t, TX_STR("(?="), NOTHING);
    t->scanner.at += name.length;
    size_t found = 0;
    for (size_t i = 0; i < t->groups->count; i++) {
        if (t->groups->parentheses[i].number != group)
            continue;
        if (found > 0)
            return refuse(t, TX_ERROR_UNSUPPORTED, "tests a group whose name is used twice");
        found = i + 1;
    }
    t->has_open_choice = false; /* the next ) ends a number, and a test does as well as (?=) */
    tx_add_char(&t->out, '(');
    tx_add_integer(&t->out, (int64_t)found);
    return check_group_is_seen(t, group);
}

/* (?<=(a+)b) becomes (?=(?C0)()). The callout matches the mirrored look-behind, and the empty group
 * keeps the others' numbers and records where the look-behind held. */
static bool put_look_behind(translator *t)
{
    tx_pcre2_pattern *result = &t->result;
    size_t index = result->look_behind_count++;
    if (index == TX_MOST_LOOK_BEHINDS)
        return refuse(t, TX_ERROR_UNSUPPORTED, "is one look-behind too many");
    if (!TX_RESERVE(t->arena, result->look_behinds, t->look_behind_capacity, index + 1))
        return tx_fail_memory(t->error);
    if (!tx_mirror_look_behind(t->arena, &t->scanner, t->groups, index + 1, t->parentheses,
                               &result->look_behinds[index], t->error))
        return tx_at(t->error, tx_span_of(t->token, t->scanner.pattern));

    tx_add(&t->out, tx_str_ends(t->token, TX_STR("=")) ? TX_STR("(?=(?C") : TX_STR("(?!(?C"));
    tx_add_integer(&t->out, (int64_t)index);
    tx_add_char(&t->out, ')');
    for (; t->parentheses < t->groups->count &&
           t->groups->parentheses[t->parentheses].look_behind == index + 1;
         t->parentheses++)
        tx_add(&t->out, TX_STR("()"));
    return put(t, TX_STR(")"), ATOM);
}

static bool open_group(translator *t, const tx_pattern_token *token)
{
    if (t->result.mirrors_look_behinds && tx_opens_look_behind(token))
        return put_look_behind(t);
    t->open_groups++;
    t->parentheses += token->kind == TX_PATTERN_CAPTURE;
    if (token->kind == TX_PATTERN_TEST)
        return put_test(t);
    if (token->kind == TX_PATTERN_CAPTURE)
        return put(t, TX_STR("("), NOTHING);
    if (token->name.length > 0)
        return put_options(t);
    return put(t, token->text.length == 1 ? TX_STR("(?:") : token->text, NOTHING);
}

/* The JIT of PCRE2 10.42 can miss a match in which a repeat follows a choice, as (ab|a)[^a]+?b on
 * "abba". The shortcut that is at fault reads a pattern only up to its first look-ahead, so an
 * empty one ends each choice. Turning off all shortcuts would make .*(a|b) thirty times slower. */
static bool close_group(translator *t)
{
    if (t->open_groups == 0)
        return refuse(t, TX_ERROR_REGEX, "closes no group");
    t->open_groups--;
    tx_str end = t->has_open_choice ? TX_STR("(?=))") : TX_STR(")");
    t->has_open_choice = false;
    return put(t, end, ATOM);
}

static bool put_token(translator *t, const tx_pattern_token *token)
{
    if (t->last == SUBTRACTED_CLASS && token->kind != TX_PATTERN_CLASS_CLOSE)
        return refuse(t, TX_ERROR_REGEX, "follows a subtraction, which must end its class");
    switch (token->kind) {
    case TX_PATTERN_CHARACTER:
        return put_character(t);
    case TX_PATTERN_ESCAPE:
        return put_escape(t);
    case TX_PATTERN_QUANTIFIER:
        return put_quantifier(t);
    case TX_PATTERN_CLASS_OPEN:
        t->item_start = t->out.length;
        return put(t, token->text, NOTHING);
    case TX_PATTERN_SUBTRACTION:
        return put_subtraction(t);
    case TX_PATTERN_CLASS_CLOSE:
        return close_class(t);
    case TX_PATTERN_OPTIONS:
        return put_options(t);
    case TX_PATTERN_CLOSE:
        return close_group(t);
    case TX_PATTERN_BALANCE:
        return refuse(t, TX_ERROR_UNSUPPORTED, "opens a balancing group");
    case TX_PATTERN_TOO_DEEP:
        return refuse(t, TX_ERROR_UNSUPPORTED, "is nested too deeply");
    case TX_PATTERN_FAULT:
        return refuse(t, TX_ERROR_REGEX, "does not open a group that .NET knows");
    default:
        return open_group(t, token);
    }
}

/* Stops after the token that takes the output past `stop` bytes. */
static bool translate(translator *t, size_t stop)
{
    while (t->out.length <= stop && t->out.status == TX_OK) {
        tx_pattern_token token = tx_next_pattern_token(&t->scanner);
        t->token = token.text;
        if (token.kind == TX_PATTERN_END)
            break;
        if (!put_token(t, &token))
            return false;
    }
    return true;
}

static translator start(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                        const tx_pcre2_pattern *translation, tx_error *error)
{
    return (translator){.arena = arena,
                        .result.mirrors_look_behinds = translation->mirrors_look_behinds,
                        .scanner.pattern = pattern,
                        .groups = groups,
                        .out = tx_builder_in(arena, LONGEST_TRANSLATION),
                        .error = error,
                        .token = pattern};
}

bool tx_translate_regex(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                        tx_pcre2_pattern *translation, tx_error *error)
{
    translator t = start(arena, pattern, groups, translation, error);
    if (!translate(&t, SIZE_MAX))
        return false;
    if (t.calls_boundary)
        tx_add(&t.out, TX_STR(BOUNDARY_DEFINITION));
    if (t.out.status == TX_ERROR_MEMORY)
        return tx_fail_memory(error);
    if (t.out.status != TX_OK)
        return tx_fail(error, TX_ERROR_UNSUPPORTED, "it is too large");
    if (in_class(&t) || t.open_groups > 0) {
        tx_set_error(error, TX_ERROR_REGEX, "a '%c' is not closed", in_class(&t) ? '[' : '(');
        return tx_at(error, tx_span_of(t.token, pattern));
    }
    *translation = t.result;
    translation->text = tx_builder_finish(&t.out);
    return true;
}

tx_span tx_regex_source_of(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                           const tx_pcre2_pattern *translation, size_t offset)
{
    translator t = start(arena, pattern, groups, translation, NULL);
    translate(&t, offset);
    return tx_span_of(t.token, pattern);
}
