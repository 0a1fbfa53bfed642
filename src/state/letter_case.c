#include "state/letter_case.h"

#include "base/utf8.h"

static uint32_t ascii_upper(uint32_t code_point)
{
    return code_point >= 'a' && code_point <= 'z' ? code_point - ('a' - 'A') : code_point;
}

uint32_t tx_map_case(const tx_services *services, uint32_t code_point, tx_conversion conversion)
{
    if (code_point < 0x80)
        return conversion == TX_TO_UPPER ? ascii_upper(code_point)
                                         : (uint32_t)tx_ascii_lower((char)code_point);
    if (!services || tx_is_surrogate(code_point))
        return code_point;
    uint32_t mapped = services->map_case(services->user, code_point, conversion);
    return mapped > 0x10FFFF || tx_is_surrogate(mapped) ? code_point : mapped;
}

/* As in .NET, a letter beyond ASCII never equals one within it, though ı is I in upper case. */
static inline uint32_t next_folded(const tx_services *services, tx_str text, size_t *at)
{
    if ((unsigned char)text.data[*at] < 0x80)
        return ascii_upper((unsigned char)text.data[(*at)++]);
    uint32_t code_point = tx_utf8_next(text, at);
    uint32_t upper = tx_map_case(services, code_point, TX_TO_UPPER);
    return upper < 0x80 ? code_point : upper;
}

bool tx_equal_ignoring_case(const tx_services *services, tx_str a, tx_str b)
{
    if (tx_str_equal(a, b))
        return true;
    size_t in_a = 0, in_b = 0;
    while (in_a < a.length && in_b < b.length)
        if (next_folded(services, a, &in_a) != next_folded(services, b, &in_b))
            return false;
    return in_a == a.length && in_b == b.length;
}

uint32_t tx_hash_ignoring_case(const tx_services *services, tx_str text)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = 1;
    for (size_t at = 0; at < text.length;)
        hash = (hash ^ hash >> 32 ^ next_folded(services, text, &at)) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

/* ---- Alphabetical order ---- */

/* What a character counts for at each level of a comparison. */
typedef struct weights {
    uint32_t letter; /* 0 past the end */
    uint32_t accent;
    bool is_upper;
    uint32_t skipped; /* the hyphens and apostrophes before it */
} weights;

static uint32_t letter_weight(uint32_t lower)
{
    enum { FIRST_DIGIT_OR_LETTER = 0x100 };
    tx_str marks = TX_STR(" \t\n\v\f\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>");
    size_t mark = lower < 0x80 ? tx_str_find_char(marks, (char)lower) : TX_NOWHERE;
    if (mark != TX_NOWHERE)
        return 1 + ' ' + (uint32_t)mark;
    return lower < ' ' ? 1 + lower : FIRST_DIGIT_OR_LETTER + lower;
}

static uint32_t without_accent(uint32_t lower)
{
    static const char from_a_grave[] = "aaaaaaaceeeeiiiidnooooo/ouuuuyty";
    bool is_accented = lower >= U'à' && lower <= U'ÿ' && lower != U'÷';
    return is_accented ? (uint32_t)from_a_grave[lower - U'à'] : lower;
}

static weights next_weights(const tx_services *services, tx_str text, size_t *at)
{
    weights next = {0};
    for (; *at < text.length && (text.data[*at] == '-' || text.data[*at] == '\''); ++*at)
        next.skipped += text.data[*at] == '-' ? 2 : 1;
    if (*at == text.length)
        return next;
    uint32_t code_point = tx_utf8_next(text, at);
    next.accent = tx_map_case(services, code_point, TX_TO_LOWER);
    next.letter = letter_weight(without_accent(next.accent));
    next.is_upper = next.accent != code_point;
    return next;
}

static int order(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

int tx_alphabetical_order(const tx_services *services, tx_str a, tx_str b, bool ignore_case)
{
    int by_accent = 0, by_case = 0, by_skipped = 0;
    for (size_t in_a = 0, in_b = 0; in_a < a.length || in_b < b.length;) {
        weights left = next_weights(services, a, &in_a), right = next_weights(services, b, &in_b);
        if (left.letter != right.letter)
            return order(left.letter, right.letter);
        by_accent = by_accent ? by_accent : order(left.accent, right.accent);
        by_case = by_case || ignore_case ? by_case : order(left.is_upper, right.is_upper);
        by_skipped = by_skipped ? by_skipped : order(left.skipped, right.skipped);
    }
    return by_accent ? by_accent : by_case ? by_case : by_skipped;
}
