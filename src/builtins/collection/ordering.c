#include "builtins/collection/ordering.h"

#include "base/utf8.h"
#include "state/letter_case.h"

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
