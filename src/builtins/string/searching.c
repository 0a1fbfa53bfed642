/* The string functions that look for text or compare it. */
#include "builtins/call.h"
#include "builtins/slices.h"
#include "builtins/units.h"

enum { CONTAINS, EQUALS, STARTS, ENDS };
enum { VERSION_PARTS = 4 };

static bool test(tx_call *call)
{
    tx_str text, sought;
    if (!tx_comparable_texts(call, &text, &sought))
        return false;
    switch (call->method->variant) {
    case CONTAINS:
        return tx_give_test(call, tx_str_contains(text, sought));
    case EQUALS:
        return tx_give_test(call, tx_str_equal(text, sought));
    case STARTS:
        return tx_give_test(call, tx_str_starts(text, sought));
    default:
        return tx_give_test(call, tx_str_ends(text, sought));
    }
}

static bool index_of(tx_call *call)
{
    tx_str text, sought;
    if (!tx_comparable_texts(call, &text, &sought))
        return false;
    size_t found = tx_str_find(text, sought);
    return tx_give_number(
        call, found == TX_NOWHERE ? -1 : (double)tx_utf16_length(tx_str_slice(text, 0, found)));
}

/* For each place where the argument could start in the subject, whether it does. */
typedef struct occurrences {
    bool *at;
    size_t count;
} occurrences;

/* Knuth, Morris and Pratt's search, since overlaps would make a plain one quadratic. */
static bool find_occurrences(tx_call *call, occurrences *found)
{
    size_t length, sought_length;
    const uint16_t *text = tx_units_of(call, tx_subject(call), &length);
    const uint16_t *sought = text ? tx_units_of(call, tx_arg(call, 0), &sought_length) : NULL;
    uint32_t *borders = sought ? tx_scratch(call, sought_length + 1, sizeof *borders) : NULL;
    found->at = borders ? tx_scratch(call, length + 1, sizeof *found->at) : NULL;
    if (!found->at)
        return false;
    found->count = sought_length > length ? 0 : length - sought_length + 1;
    memset(found->at, sought_length == 0, found->count);

    borders[0] = 0;
    for (uint32_t i = 1, same = 0; i < sought_length; borders[i++] = same) {
        while (same > 0 && sought[i] != sought[same])
            same = borders[same - 1];
        same += sought[i] == sought[same];
    }
    for (size_t i = 0, same = 0; i < length && sought_length > 0; i++) {
        while (same > 0 && (same == sought_length || text[i] != sought[same]))
            same = borders[same - 1];
        same += text[i] == sought[same];
        if (same == sought_length)
            found->at[i + 1 - same] = true;
    }
    return true;
}

static bool last_index_of(tx_call *call)
{
    occurrences found;
    if (!find_occurrences(call, &found))
        return false;
    /* .NET Framework finds empty text at the last unit, not after it. */
    size_t end = found.count - (call->args[0].length == 0 && found.count > 1);
    while (end > 0 && !found.at[end - 1])
        end--;
    return tx_give_number(call, (double)end - 1);
}

static bool indices_of(tx_call *call)
{
    occurrences found;
    tx_positions starts;
    if (!find_occurrences(call, &found) || !tx_slices_arg(call, 2, found.count, 0, &starts) ||
        (starts.other_count > 0 && !tx_charge(call, starts.count)))
        return false;
    tx_builder out = tx_start_text(call);
    for (size_t start; out.status == TX_OK && tx_next_position(&starts, &start);) {
        if (!found.at[start])
            continue;
        if (out.length > 0)
            tx_add(&out, tx_arg_or(call, 1, TX_STR(",")));
        tx_add_integer(&out, (int64_t)start);
    }
    return tx_give_built(call, &out);
}

static bool compare(tx_call *call)
{
    bool ignore_case;
    tx_str text, other;
    return tx_bool_arg(call, 1, true, &ignore_case) && tx_comparable_texts(call, &text, &other) &&
           tx_charge_scan(call, (uint64_t)(text.length + other.length) * TX_SCAN_PER_FOLDED_BYTE) &&
           tx_give_number(call, tx_alphabetical_order(call->services, text, other, ignore_case));
}

/* A missing part is -1. */
static bool read_version(tx_call *call, tx_str text, int32_t parts[VERSION_PARTS])
{
    tx_str rest = text;
    for (size_t count = 0; count < VERSION_PARTS; count++) {
        tx_str part;
        bool is_last = !tx_str_cut(rest, TX_STR("."), &part, &rest);
        if (!tx_read_strict_int(part, &parts[count]) || parts[count] < 0 || (is_last && count == 0))
            break;
        if (is_last)
            return true;
    }
    return tx_needs(call, "a version of 2 to 4 numbers, such as 1.2.0", text);
}

static bool compare_versions(tx_call *call)
{
    int32_t own[VERSION_PARTS] = {-1, -1, -1, -1}, other[VERSION_PARTS] = {-1, -1, -1, -1};
    if (!read_version(call, tx_subject(call), own) || !read_version(call, tx_arg(call, 0), other))
        return false;
    for (size_t i = 0; i < VERSION_PARTS; i++)
        if (own[i] != other[i])
            return tx_give_number(call, own[i] < other[i] ? -1 : 1);
    return tx_give_number(call, 0);
}

#define TEST(kind, args) TX_RUN(test, args, args), .variant = (kind)

static const tx_method rows[] = {
    {{"indexof i", "s", "Where s first occurs, counting from 0; -1 if it does not.",
      "${f:indexof(an):banana}", "1"},
     TX_RUN(index_of, 1, 1)},
    {{"lastindexof", "s", "Where s last occurs, counting from 0; -1 if it does not.",
      "${f:lastindexof(an):banana}", "3"},
     TX_RUN(last_index_of, 1, 1)},
    {{"indicesof", "s, joiner=\",\", slices",
      "Every position of s, overlaps included. The slices choose among the possible starts.",
      "${f:indicesof(ana):banana}", "1,3"},
     TX_RUN(indices_of, 1, 3)},
    {{"contain", "s", "Whether the text holds s. Case counts.", "${f:contain(Fire):Dark Fire III}",
      "1"},
     TEST(CONTAINS, 1)},
    {{"equal", "s", "Whether the text is exactly s.", "${f:equal(in):In}", "0"}, TEST(EQUALS, 1)},
    {{"startwith", "s", "Whether the text starts with s.", "${f:startwith(10):10FF0001}", "1"},
     TEST(STARTS, 1)},
    {{"endwith", "s", "Whether the text ends with s.", "${f:endwith(III):Dark Fire III}", "1"},
     TEST(ENDS, 1)},
    {{"ifcontain", "s, yes, no", "yes if the text holds s, else no.",
      "${f:ifcontain(Fire, spread, stack):Dark Fire III}", "spread"},
     TEST(CONTAINS, 3)},
    {{"ifequal", "s, yes, no", "yes if the text is exactly s, else no.",
      "${f:ifequal(7CD2, in, out):7CD3}", "out"},
     TEST(EQUALS, 3)},
    {{"ifstartwith", "s, yes, no", "yes if the text starts with s, else no.",
      "${f:ifstartwith(10, player, NPC):40000001}", "NPC"},
     TEST(STARTS, 3)},
    {{"ifendwith", "s, yes, no", "yes if the text ends with s, else no.",
      "${f:ifendwith(2, in, out):7CD2}", "in"},
     TEST(ENDS, 3)},
    {{"compare", "s, ignorecase=true",
      "Alphabetical order: -1 if the text comes first, 1 if s does, 0 for a tie.",
      "${f:compare(Banana):apple}", "-1"},
     TX_RUN(compare, 1, 2)},
    {{"versioncompare", "v",
      "-1, 0 or 1 as the text is an older, the same or a newer version than v.",
      "${f:versioncompare(1.9):1.10}", "1"},
     TX_RUN(compare_versions, 1, 1)},
};

const tx_method_table tx_search_functions = {rows, TX_COUNT(rows)};
