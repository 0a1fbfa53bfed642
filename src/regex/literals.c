/* The pieces of plain text that a subject must hold for a regex to match it. */
#include "base/utf8.h"
#include "regex/pattern.h"

enum { MOST_CHOICES = 32, LONGEST_LITERAL = 32, MOST_IN_CLASS = 8 };

/* What is known of a part of the pattern. */
typedef struct part {
    tx_literals exact; /* all the texts that it can match; none if they are not known */
    tx_literals *needed;
} part;

typedef struct reader {
    tx_arena *arena;
    tx_pattern_scanner scanner;
    tx_pattern_token token;
    size_t shortest;
    bool has_options; /* after which a letter may match in either case, and ^ at any line */
    bool gave_up, out_of_memory;
} reader;

static const tx_str nothing = {"", 0};
static const tx_literals only_nothing = {&nothing, 1, NULL};

static void advance(reader *r)
{
    r->token = r->gave_up ? (tx_pattern_token){TX_PATTERN_END, nothing, nothing}
                          : tx_next_pattern_token(&r->scanner);
    if (r->token.kind == TX_PATTERN_OPTIONS || r->token.kind == TX_PATTERN_GROUP)
        r->has_options |= r->token.name.length > 0;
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
        shortest = set.items[i].length < shortest ? set.items[i].length : shortest;
    return shortest;
}

static tx_literals character(reader *r, uint32_t code_point)
{
    bool has_case = code_point >= 0x80 || tx_ascii_lower((char)(code_point | 0x20)) >= 'a';
    tx_str *item = take(r, sizeof *item + TX_UTF8_MAX);
    if (!item || tx_is_surrogate(code_point) || code_point > 0xFFFF || (r->has_options && has_case))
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

/* Each of `a` followed by each of `b`. Unknown if either is, or if that is too much. */
static tx_literals joined(reader *r, tx_literals a, tx_literals b)
{
    size_t count = a.count * b.count;
    tx_str *items = count && count <= MOST_CHOICES ? take(r, count * sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        tx_str left = a.items[i / b.count], right = b.items[i % b.count];
        size_t length = left.length + right.length;
        bool starts_again = left.length > 0 && tx_str_has(right, TX_SUBJECT_START);
        char *text = length <= LONGEST_LITERAL && !starts_again ? take(r, length) : NULL;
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

/* The one requirement of a part that is least likely to be met by chance. */
static tx_literals strongest(part p)
{
    tx_literals best = p.exact;
    for (const tx_literals *set = p.needed; set; set = set->earlier)
        if (shortest_of(*set) > shortest_of(best))
            best = *set;
    return best;
}

/* ---- The pattern ---- */

static uint32_t code_point_of(tx_str text)
{
    return tx_utf8_next(text, &(size_t){0});
}

static tx_literals read_escape(reader *r, bool in_class)
{
    static const tx_pattern_groups no_groups = {0};
    tx_str pattern = r->scanner.pattern;
    size_t start = (size_t)(r->token.text.data - pattern.data);
    tx_escape escape = tx_read_escape(tx_str_from(pattern, start), in_class, &no_groups);
    /* Whether \12 is a character or a group depends on the groups. */
    bool is_numbered = r->token.text.length > 1 && tx_is_digit(r->token.text.data[1]);
    r->gave_up |= is_numbered || escape.kind >= TX_ESCAPE_REFERENCE;
    r->scanner.at = start + escape.length;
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
            read_escape(r, true);
        is_plain &= r->token.kind == TX_PATTERN_CLASS_CLOSE ||
                    (r->token.kind == TX_PATTERN_CHARACTER && r->token.text.length == 1);
    }
    if (!is_plain)
        return (tx_literals){0};
    return spell_class(r, (tx_str){open.data + 1, (size_t)(r->token.text.data - open.data) - 1});
}

static tx_literals read_character(reader *r)
{
    static const char mark = TX_SUBJECT_START;
    static const tx_str start = {&mark, 1};
    uint32_t c = code_point_of(r->token.text);
    if (c == '^' && !r->has_options)
        return (tx_literals){&start, 1, NULL};
    return c == '^' || c == '$' || c == '.' ? (tx_literals){0} : character(r, c);
}

static part read_alternatives(reader *r);

/* Leaves the atom's last token as the current one. The scanner bounds the depth. */
static part read_atom(reader *r)
{
    tx_str text = r->token.text;
    switch (r->token.kind) {
    case TX_PATTERN_CHARACTER:
        return (part){.exact = read_character(r)};
    case TX_PATTERN_ESCAPE:
        return (part){.exact = read_escape(r, false)};
    case TX_PATTERN_CLASS_OPEN:
        return (part){.exact = read_class(r)};
    case TX_PATTERN_OPTIONS:
        return (part){0};
    case TX_PATTERN_CAPTURE:
    case TX_PATTERN_GROUP: {
        bool looks_around = tx_str_ends(text, TX_STR("=")) || tx_str_ends(text, TX_STR("!"));
        advance(r);
        part inside = read_alternatives(r);
        return looks_around ? (part){0} : inside;
    }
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
    if (!is_needed)
        return (part){0};
    require(r, &atom, atom.exact);
    return (part){.needed = atom.needed};
}

static bool at_bar(const reader *r)
{
    return r->token.kind == TX_PATTERN_CHARACTER && r->token.text.data[0] == '|';
}

static part read_sequence(reader *r)
{
    part whole = {0};
    tx_literals run = only_nothing; /* the texts since the last atom that could not be joined */
    bool is_exact = true;
    while (r->token.kind != TX_PATTERN_END && r->token.kind != TX_PATTERN_CLOSE && !at_bar(r)) {
        part atom = read_repeated_atom(r);
        tx_literals longer = joined(r, run, atom.exact);
        if (longer.count == 0) {
            require(r, &whole, run);
            longer = atom.exact.count ? atom.exact : only_nothing;
            is_exact = false;
        }
        run = longer;
        for (const tx_literals *set = atom.needed; set; set = set->earlier)
            require(r, &whole, *set);
    }
    if (is_exact)
        whole.exact = run;
    else
        require(r, &whole, run);
    return whole;
}

static part read_alternatives(reader *r)
{
    part whole = read_sequence(r);
    if (!at_bar(r))
        return whole;
    tx_literals exact = whole.exact, any = strongest(whole);
    while (at_bar(r)) {
        advance(r);
        part next = read_sequence(r);
        exact = either(r, exact, next.exact);
        any = either(r, any, strongest(next));
    }
    whole = (part){.exact = exact};
    if (exact.count == 0)
        require(r, &whole, any);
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
