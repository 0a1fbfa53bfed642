/* The pieces of plain text that a subject must hold for a regex to match it.
 *
 * The pattern is read from left to right. Atoms that can match only a few known texts are joined
 * into a run, and any other atom ends the run, which then becomes a requirement. So
 *
 *     ^2[12]\|.*\|9CB0 +go
 *
 * requires "21|" or "22|" at the start, and "|9CB0 ", and " go". */
#include "base/utf8.h"
#include "regex/pattern.h"

enum { MOST_CHOICES = 32, LONGEST_LITERAL = 32, MOST_IN_CLASS = 8 };

/* What is known of a part of the pattern. */
typedef struct part {
    tx_literals exact; /* all the texts that it can match; none if they are not known */
    tx_literals *needed;
    tx_literals starts, ends; /* if it is not exact, what its match starts and ends with */
    tx_literals if_present;   /* of x? or x*, what x needs */
} part;

typedef struct reader {
    tx_arena *arena;
    tx_pattern_scanner scanner;
    tx_pattern_token token;
    size_t shortest;
    bool gave_up, out_of_memory;
} reader;

static const tx_str nothing = {"", 0};
static const tx_literals only_nothing = {&nothing, 1, NULL};
static const char start_mark = TX_SUBJECT_START;
static const tx_str start = {&start_mark, 1};
static const tx_literals only_start = {&start, 1, NULL};

/* What a branch needs that has a ^ after other text, mostly from a lost bracket: no UTF-8 has it.
 */
static const tx_str impossible = {"\xFE\xFE\xFE\xFE\xFE\xFE\xFE\xFE", 8};

static void advance(reader *r)
{
    r->token = r->gave_up ? (tx_pattern_token){TX_PATTERN_END, nothing, nothing}
                          : tx_next_pattern_token(&r->scanner);
}

static void *take(reader *r, size_t size)
{
    void *memory = tx_arena_zeroed(r->arena, size + 1, 1);
    if (!memory)
        r->gave_up = r->out_of_memory = true;
    return memory;
}

/* ---- Sets of literals ---- */

static size_t shortest_of(tx_literals set)
{
    size_t shortest = set.count ? SIZE_MAX : 0;
    for (size_t i = 0; i < set.count; i++)
        shortest = tx_smaller(shortest, set.items[i].length);
    return shortest;
}

static tx_literals only(reader *r, uint32_t code_point)
{
    tx_str *item = take(r, sizeof *item + TX_UTF8_MAX);
    if (!item)
        return (tx_literals){0};
    *item = (tx_str){(char *)(item + 1), tx_utf8_encode(code_point, (char *)(item + 1))};
    return (tx_literals){item, 1, NULL};
}

/* Unknown if either is. */
static tx_literals either(reader *r, tx_literals a, tx_literals b)
{
    size_t count = a.count + b.count;
    tx_str *items =
        a.count && b.count && count <= MOST_CHOICES ? take(r, count * sizeof *items) : NULL;
    if (!items)
        return (tx_literals){0};
    memcpy(items, a.items, a.count * sizeof *items);
    memcpy(items + a.count, b.items, b.count * sizeof *items);
    return (tx_literals){items, count, NULL};
}

/* Whether a character is one of those, from the Chinese, Japanese and Korean blocks, that have no
 * case. */
static bool is_east_asian(uint32_t code_point)
{
    return (code_point >= 0x2E80 && code_point <= 0x9FFF) ||
           (code_point >= 0xAC00 && code_point <= 0xD7A3);
}

static tx_literals character(reader *r, uint32_t code_point)
{
    enum { KELVIN_SIGN = 0x212A, LONG_S = 0x17F }; /* which count as cases of k and s */
    if (tx_is_surrogate(code_point) || code_point > 0xFFFF)
        return (tx_literals){0};
    if (!tx_has_option(&r->scanner, TX_PATTERN_IGNORE_CASE) || is_east_asian(code_point))
        return only(r, code_point);
    char lower = tx_ascii_lower((char)code_point);
    if (code_point >= 0x80)
        return (tx_literals){0};
    if (lower == 'k' || lower == 's')
        return either(r, only(r, code_point), only(r, lower == 'k' ? KELVIN_SIGN : LONG_S));
    return only(r, code_point);
}

/* Each of `a` followed by each of `b`. Unknown if either is, or if that is too much. */
static tx_literals joined(reader *r, tx_literals a, tx_literals b)
{
    size_t count = a.count * b.count;
    tx_str *items = count && count <= MOST_CHOICES ? take(r, count * sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        tx_str left = a.items[i / b.count], right = b.items[i % b.count];
        size_t length = left.length + right.length;
        if (left.length > 0 && tx_str_starts(right, start)) {
            items[i] = tx_str_equal(left, start) ? right : impossible;
            continue;
        }
        char *text = length <= LONGEST_LITERAL ? take(r, length) : NULL;
        if (!text)
            return (tx_literals){0};
        memcpy(text, left.data, left.length);
        memcpy(text + left.length, right.data, right.length);
        items[i] = (tx_str){text, length};
    }
    return (tx_literals){items, items ? count : 0, NULL};
}

static void require(reader *r, part *whole, tx_literals set)
{
    tx_literals *copy = shortest_of(set) >= r->shortest ? take(r, sizeof *copy) : NULL;
    if (copy) {
        *copy = (tx_literals){set.items, set.count, whole->needed};
        whole->needed = copy;
    }
}

static tx_literals starts_of(part p)
{
    return p.exact.count ? p.exact : p.starts;
}

static tx_literals ends_of(part p)
{
    return p.exact.count ? p.exact : p.ends;
}

/* The one requirement of a part that is least likely to be met by chance. */
static tx_literals strongest(part p)
{
    tx_literals best = p.exact;
    for (const tx_literals *set = p.needed; set; set = set->earlier)
        if (shortest_of(*set) > shortest_of(best))
            best = *set;
    return best;
}

/* The leftmost requirement, which in a trigger's regex is mostly the line's type. */
static tx_literals leftmost(part p)
{
    const tx_literals *set = p.needed;
    while (set && set->earlier)
        set = set->earlier;
    return set ? *set : p.exact;
}

/* ---- The pattern ---- */

static uint32_t code_point_of(tx_str text)
{
    return tx_utf8_next(text, &(size_t){0});
}

static tx_literals read_escape(reader *r)
{
    static const tx_pattern_groups no_groups = {0};
    /* Whether \12 is a character or a group depends on the groups. */
    bool is_numbered = r->token.text.length > 1 && tx_is_digit(r->token.text.data[1]);
    tx_escape escape = tx_finish_escape(&r->scanner, &r->token.text, &no_groups);
    r->gave_up |= is_numbered || escape.kind >= TX_ESCAPE_REFERENCE;
    if (escape.kind == TX_ESCAPE_ANCHOR)
        return tx_str_ends(r->token.text, TX_STR("A")) ? only_start : only_nothing;
    return escape.kind == TX_ESCAPE_CHARACTER ? character(r, escape.first) : (tx_literals){0};
}

/* Only a short class of letters and digits, such as [56] or [A-C], is spelled out. */
static tx_literals spell_class(reader *r, tx_str members)
{
    tx_literals set = {0};
    for (size_t i = 0; i < members.length; i++) {
        char first = members.data[i], last = first;
        if (i + 2 < members.length && members.data[i + 1] == '-')
            last = members.data[i += 2];
        for (char c = first; c <= last; c++) {
            bool is_letter = tx_ascii_lower(c) >= 'a' && tx_ascii_lower(c) <= 'z';
            if (!(is_letter || tx_is_digit(c)) || set.count == MOST_IN_CLASS)
                return (tx_literals){0};
            tx_literals one = character(r, (uint32_t)c);
            set = set.count ? either(r, set, one) : one;
            if (set.count == 0)
                return set;
        }
    }
    return set;
}

static tx_literals read_class(reader *r)
{
    tx_str open = r->token.text;
    bool is_plain = open.length == 1;
    while (r->scanner.class_depth > 0 && r->token.kind != TX_PATTERN_END) {
        advance(r);
        if (r->token.kind == TX_PATTERN_ESCAPE)
            read_escape(r);
        is_plain &= r->token.kind == TX_PATTERN_CLASS_CLOSE ||
                    (r->token.kind == TX_PATTERN_CHARACTER && r->token.text.length == 1);
    }
    if (!is_plain)
        return (tx_literals){0};
    return spell_class(r, (tx_str){open.data + 1, (size_t)(r->token.text.data - open.data) - 1});
}

static tx_literals read_character(reader *r)
{
    uint32_t c = code_point_of(r->token.text);
    if (c == '^' && !tx_has_option(&r->scanner, TX_PATTERN_MULTILINE))
        return only_start;
    if (c == '^' || c == '$')
        return only_nothing;
    return c == '.' ? (tx_literals){0} : character(r, c);
}

static part read_alternatives(reader *r);

static part read_group(reader *r)
{
    bool is_forbidden = tx_str_ends(r->token.text, TX_STR("!"));
    bool looks_around = is_forbidden || tx_str_ends(r->token.text, TX_STR("="));
    advance(r);
    part inside = read_alternatives(r);
    if (!looks_around)
        return inside;
    require(r, &inside, inside.exact);
    return (part){.exact = only_nothing, .needed = is_forbidden ? NULL : inside.needed};
}

/* Leaves the atom's last token as the current one. The scanner bounds the depth. */
static part read_atom(reader *r)
{
    switch (r->token.kind) {
    case TX_PATTERN_CHARACTER:
        return (part){.exact = read_character(r)};
    case TX_PATTERN_ESCAPE:
        return (part){.exact = read_escape(r)};
    case TX_PATTERN_CLASS_OPEN:
        return (part){.exact = read_class(r)};
    case TX_PATTERN_OPTIONS:
        return (part){.exact = only_nothing};
    case TX_PATTERN_CAPTURE:
    case TX_PATTERN_GROUP:
        return read_group(r);
    default:
        r->gave_up = true;
        return (part){0};
    }
}

static part read_repeated_atom(reader *r)
{
    part atom = read_atom(r);
    advance(r);
    if (r->token.kind != TX_PATTERN_QUANTIFIER)
        return atom;
    tx_str count = r->token.text;
    bool is_needed = count.data[0] == '+' || (count.data[0] == '{' && count.data[1] != '0');
    while (r->token.kind == TX_PATTERN_QUANTIFIER) /* a second one only makes the first lazy */
        advance(r);
    if (is_needed)
        return (part){.needed = atom.needed, .starts = starts_of(atom), .ends = ends_of(atom)};
    return (part){.exact =
                      count.data[0] == '?' ? either(r, only_nothing, atom.exact) : (tx_literals){0},
                  .if_present = strongest(atom)};
}

static bool at_bar(const reader *r)
{
    return r->token.kind == TX_PATTERN_CHARACTER && r->token.text.data[0] == '|';
}

/* The texts of the atoms since the last one that could not be joined to them. */
typedef struct run {
    tx_literals texts;
    /* In ^(prefix.*)?nm, what the prefix needs. Without it, the run must start the subject. */
    tx_literals optional_start;
} run;

static void require_run(reader *r, part *whole, run ended)
{
    require(r, whole, ended.texts);
    if (ended.optional_start.count > 0)
        require(r, whole, either(r, ended.optional_start, joined(r, only_start, ended.texts)));
}

/* Ends a run at an atom that cannot be joined to it, and gives the run that follows. */
static run break_run(reader *r, part *whole, run ended, part atom)
{
    bool is_start = ended.texts.count == 1 && tx_str_equal(ended.texts.items[0], start);
    tx_literals into_atom = joined(r, ended.texts, atom.starts);
    if (into_atom.count > 0)
        ended.texts = into_atom;
    require_run(r, whole, ended);
    if (whole->starts.count == 0)
        whole->starts = ended.texts;
    if (ends_of(atom).count > 0)
        return (run){.texts = ends_of(atom)};
    return (run){only_nothing, is_start ? atom.if_present : (tx_literals){0}};
}

static part read_sequence(reader *r)
{
    part whole = {0};
    run current = {.texts = only_nothing};
    while (!tx_ends_branch(&r->token)) {
        part atom = read_repeated_atom(r);
        tx_literals longer = joined(r, current.texts, atom.exact);
        if (longer.count > 0)
            current.texts = longer;
        else
            current = break_run(r, &whole, current, atom);
        for (const tx_literals *set = atom.needed; set; set = set->earlier)
            require(r, &whole, *set);
    }
    whole.ends = current.texts;
    if (whole.starts.count == 0) /* the first run never ended */
        whole.exact = current.texts;
    else
        require_run(r, &whole, current);
    return whole;
}

/* Any one requirement from each branch makes a requirement of the choice. Two such are kept. */
static part read_alternatives(reader *r)
{
    part whole = read_sequence(r);
    if (!at_bar(r))
        return whole;
    tx_literals exact = whole.exact, longest = strongest(whole), first = leftmost(whole);
    tx_literals starts = starts_of(whole), ends = ends_of(whole);
    while (at_bar(r)) {
        advance(r);
        part next = read_sequence(r);
        exact = either(r, exact, next.exact);
        longest = either(r, longest, strongest(next));
        first = either(r, first, leftmost(next));
        starts = either(r, starts, starts_of(next));
        ends = either(r, ends, ends_of(next));
    }
    if (exact.count > 0)
        return (part){.exact = exact};
    whole = (part){.starts = starts, .ends = ends};
    require(r, &whole, first);
    require(r, &whole, longest);
    return whole;
}

bool tx_find_literals(tx_arena *arena, tx_str pattern, size_t shortest, tx_literals **needed)
{
    reader r = {.arena = arena, .scanner = {.pattern = pattern}, .shortest = shortest};
    advance(&r);
    part whole = read_alternatives(&r);
    require(&r, &whole, whole.exact);
    *needed = r.gave_up ? NULL : whole.needed;
    return !r.out_of_memory;
}
