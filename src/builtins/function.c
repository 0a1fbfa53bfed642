/* Finding functions and constants, and reading a function's row. */
#include "builtins/function.h"

static const tx_function *const tables[] = {
    tx_arithmetic_functions, tx_logic_functions,  tx_angle_functions,
    tx_text_functions,       tx_vector_functions,
};

const tx_function *tx_function_at(size_t index)
{
    for (size_t table = 0; table < TX_COUNT(tables); table++)
        for (const tx_function *row = tables[table]; row->topic.names; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

/* Lower case for ASCII and for Θ, the one other letter in a name: CE 98 becomes CE B8. */
static char folded(tx_str name, size_t at)
{
    bool is_theta = name.data[at] == '\x98' && at > 0 && name.data[at - 1] == '\xCE';
    return (char)(is_theta ? '\xB8' : tx_ascii_lower(name.data[at]));
}

static bool same_name(tx_str a, tx_str b)
{
    if (a.length != b.length)
        return false;
    for (size_t at = 0; at < a.length; at++)
        if (a.data[at] != b.data[at] && folded(a, at) != folded(b, at))
            return false;
    return true;
}

/* The entry that has the name, or else the free one where it would go. */
static size_t entry_for(const tx_function_index *index, tx_str name)
{
    size_t at = 0;
    for (size_t i = 0; i < name.length; i++)
        at = at * 37 + ((unsigned char)name.data[i] | 0x20U);
    for (;; at++) {
        at %= TX_COUNT(index->entries);
        if (!index->entries[at].function || same_name(index->entries[at].name, name))
            return at;
    }
}

static void index_row(tx_function_index *index, const tx_function *row)
{
    for (tx_str names = tx_str_of(row->topic.names), name; tx_next_name(&names, &name);) {
        struct tx_function_entry *entry = &index->entries[entry_for(index, name)];
        if (!entry->function)
            *entry = (struct tx_function_entry){row, name};
    }
}

void tx_index_functions(tx_function_index *index)
{
    memset(index, 0, sizeof *index);
    for (size_t table = 0; table < TX_COUNT(tables); table++)
        for (const tx_function *row = tables[table]; row->topic.names; row++)
            index_row(index, row);
}

const tx_function *tx_find_function(const tx_function_index *index, tx_str name)
{
    return index->entries[entry_for(index, name)].function;
}

bool tx_is_added_name(const tx_function *function, tx_str name)
{
    for (tx_str names = tx_str_given(function->added, TX_STRLEN), added;
         tx_next_name(&names, &added);)
        if (added.data[0] == '*' || same_name(added, name))
            return true;
    return false;
}

static size_t width_of(char letter)
{
    return letter == 'v' ? 2 : 1;
}

tx_arity tx_arity_of(const tx_function *function)
{
    if (function->callee.host) {
        const tx_host_function *host = (const void *)function;
        return (tx_arity){host->min_args, host->max_args, 1};
    }
    if (function->takes[0] == 'h')
        return (tx_arity){2, SIZE_MAX, 2};
    tx_arity counts = {0, 0, 1};
    bool is_optional = false;
    for (const char *letter = function->takes; *letter; letter++) {
        if (letter[1] == '*')
            return (tx_arity){counts.least, SIZE_MAX, width_of(*letter)};
        is_optional |= *letter == '|';
        counts.most += *letter == '|' ? 0 : width_of(*letter);
        counts.least += is_optional ? 0 : width_of(*letter);
    }
    return counts;
}

bool tx_takes_count(const tx_function *function, size_t count)
{
    tx_arity counts = tx_arity_of(function);
    return count >= counts.least && count <= counts.most &&
           (counts.step == 1 || (count - counts.least) % counts.step == 0);
}

bool tx_takes_vector_at(const tx_function *function, size_t position, size_t count)
{
    if (function->takes[0] == 'h')
        return position + 1 != count / 2;
    for (const char *letter = function->takes; *letter; letter++) {
        if (*letter == '|')
            continue;
        size_t width = width_of(*letter);
        if (letter[1] == '*' || position < width)
            return *letter == 'm' || (*letter == 'v' && position % 2 == 0);
        position -= width;
    }
    return false;
}

const tx_function *tx_next_overload(const tx_function *function)
{
    const tx_function *next = function + 1;
    if (function->callee.host || !next->topic.names)
        return NULL;
    return strcmp(next->topic.names, function->topic.names) == 0 ? next : NULL;
}

/* ---- Constants ---- */

/* clang-format off */
static const tx_constant_row constants[] = {
    {{"pi π", "", "Half a turn, in radians.", "π", "3.14159265358979"}, TX_PI},
    {{"pi2", "", "A whole turn: 2π.", "pi2 / π", "2"}, TX_PI * 2},
    {{"pi05", "", "A quarter turn: π/2.", "round(radtodeg(pi05))", "90"}, TX_PI / 2},
    {{"pi025", "", "An eighth of a turn: π/4.", "radtodeg(pi025)", "45"}, TX_PI / 4},
    {{"pi0125", "", "A sixteenth of a turn: π/8.", "radtodeg(pi0125)", "22.5"}, TX_PI / 8},
    {{"pitorad pitograd", "", "Degrees in a radian.", "π * pitorad", "180"}, 180 / TX_PI},
    {{"piofrad piofgrad", "", "Radians in a degree.", "180 * piofrad = π", "1"}, TX_PI / 180},
    {{"e", "", "The base of natural logarithms.", "log(e)", "1"}, 2.718281828459045},
    {{"phi", "", "The golden ratio.", "phi", "1.61803398874989"}, 1.618033988749895},
    {{"major", "", "The longer part of a golden cut: phi - 1.", "round(major, 3)", "0.618"},
     0.6180339887498949},
    {{"minor", "", "The shorter part of a golden cut: 2 - phi.", "major + minor", "1"},
     0.3819660112501051},
    {{"ETmin2sec", "", "Real seconds in an Eorzean minute.", "60 * ETmin2sec", "175"}, 70.0 / 24},
    {{"semitone", "", "The ratio between neighbouring notes.", "round(semitone^12, 9)", "2"},
     1.0594630943592953},
    {{"cent", "", "A hundredth of a semitone.", "round(cent^1200, 9)", "2"}, 1.0005777895065548},
    {{"δ", "", "The tolerance of comparisons.", "δ", "0.000000001"}, TX_TOLERANCE},
};
/* clang-format on */

const tx_constant_row *tx_constant_at(size_t index)
{
    return index < TX_COUNT(constants) ? &constants[index] : NULL;
}

const tx_constant_row *tx_find_constant(tx_str name, bool ignore_case)
{
    if (name.length == 0)
        return NULL;
    /* Every word that == compares comes here, and its first byte rules out nearly every row. Only
     * π starts unlike the first name of its row. The bit is that of lower case. */
    int first = name.data[0] | 0x20;
    bool may_be_pi = name.data[0] == "π"[0];
    for (size_t i = 0; i < TX_COUNT(constants); i++) {
        const char *names = constants[i].topic.names;
        if ((may_be_pi || (names[0] | 0x20) == first) && tx_is_named(names, name, !ignore_case))
            return &constants[i];
    }
    return NULL;
}
