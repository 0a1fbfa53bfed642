#include "base/suggest.h"

#include "base/utf8.h"

static bool spell(tx_str name, tx_letters *word)
{
    size_t at = 0;
    for (word->count = 0; at < name.length && word->count < TX_MOST_LETTERS;)
        word->at[word->count++] = (unsigned char)name.data[at] < 0x80
                                      ? (uint32_t)tx_ascii_lower(name.data[at++])
                                      : tx_utf8_next(name, &at);
    return at == name.length;
}

/* Counts letters added, dropped, changed or swapped with a neighbour. No row of costs has a smaller
 * one than the row before, so the count can stop at `enough`. */
static size_t edit_distance(const tx_letters *a, const tx_letters *b, size_t enough)
{
    unsigned char cost[TX_MOST_LETTERS + 1][TX_MOST_LETTERS + 1];
    for (size_t i = 0; i <= a->count; i++) {
        size_t least_in_row = enough;
        for (size_t j = 0; j <= b->count; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = tx_smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best =
                    tx_smaller(best, cost[i - 1][j - 1] + (size_t)(a->at[i - 1] != b->at[j - 1]));
            }
            if (i > 1 && j > 1 && a->at[i - 1] == b->at[j - 2] && a->at[i - 2] == b->at[j - 1])
                best = tx_smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
            least_in_row = tx_smaller(least_in_row, best);
        }
        if (least_in_row == enough)
            return enough;
    }
    return cost[a->count][b->count];
}

tx_suggestion tx_suggestion_for(tx_str typed)
{
    tx_suggestion suggestion = {.typed = typed, .best = TX_STR("")};
    /* One slip is allowed for every three letters; below that, only another letter case. */
    if (spell(typed, &suggestion.letters))
        suggestion.distance = tx_utf16_length(typed) / 3 + 1;
    return suggestion;
}

void tx_consider(tx_suggestion *suggestion, tx_str candidate)
{
    const tx_letters *typed = &suggestion->letters;
    tx_letters known;
    /* The difference in length is the least that the distance can be. */
    if (!spell(candidate, &known) || typed->count >= known.count + suggestion->distance ||
        known.count >= typed->count + suggestion->distance)
        return;
    size_t distance = edit_distance(typed, &known, suggestion->distance);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}

void tx_consider_names(tx_suggestion *suggestion, const char *names)
{
    for (tx_str rest = tx_str_of(names), name; tx_next_name(&rest, &name);)
        tx_consider(suggestion, name);
}

bool tx_suggest(tx_error *error, const tx_suggestion *suggestion)
{
    return suggestion->best.length > 0 &&
           tx_hint(error, "did you mean '%.*s'?", TX_QUOTE(suggestion->best));
}

char tx_ascii_form(uint32_t code_point)
{
    static const uint16_t marks[] = {U'。', U'、', U'“',  U'”',  U'‘',  U'’',
                                     U'【', U'】', U'《', U'》', U'￥', 0x3000};
    static const char forms[] = ".,\"\"''[]<>$ ";
    if (code_point >= U'！' && code_point <= U'～')
        return (char)(code_point - U'！' + '!');
    for (size_t i = 0; i < TX_COUNT(marks); i++)
        if (code_point == marks[i])
            return forms[i];
    return '\0';
}

tx_span tx_find_full_width(tx_str text, const char *forms)
{
    for (size_t at = 0; at < text.length;) {
        size_t start = at;
        char ascii = tx_ascii_form(tx_utf8_next(text, &at));
        if (ascii && (!forms || strchr(forms, ascii)))
            return (tx_span){(uint32_t)start, (uint32_t)at};
    }
    return (tx_span){0, 0};
}

bool tx_hint_full_width(tx_error *error, tx_str text)
{
    tx_span found = tx_find_full_width(text, NULL);
    size_t at = found.start;
    if (found.end > 0)
        tx_set_hint(error, "'%.*s' is a full-width character: type '%c' instead",
                    TX_QUOTE(tx_str_in(text, found)), tx_ascii_form(tx_utf8_next(text, &at)));
    return found.end > 0;
}
