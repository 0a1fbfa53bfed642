#include "builtins/function.h"
#include "trigex/heading.h"

/* clang-format off */
static const tx_constant_row constants[] = {
    {{"pi π", "", "Half a turn, in radians.", "π", "3.14159265358979"}, TX_PI},
    {{"pi2", "", "A whole turn: 2π.", "pi2 / π", "2"}, TX_PI * 2},
    {{"pi05", "", "A quarter turn: π/2.", "radtodeg(pi05)", "90"}, TX_PI / 2},
    {{"pi025", "", "An eighth of a turn: π/4.", "radtodeg(pi025)", "45"}, TX_PI / 4},
    {{"pi0125", "", "A sixteenth of a turn: π/8.", "radtodeg(pi0125)", "22.5"}, TX_PI / 8},
    {{"pitorad pitograd", "", "Degrees in a radian.", "π * pitorad", "180"}, 180 / TX_PI},
    {{"piofrad piofgrad", "", "Radians in a degree.", "180 * piofrad = π", "1"}, TX_PI / 180},
    {{"e", "", "The base of natural logarithms.", "log(e)", "1"}, 2.718281828459045},
    {{"phi", "", "The golden ratio.", "phi", "1.61803398874989"}, 1.618033988749895},
    {{"major", "", "The longer part of a golden cut: phi - 1.", "major * phi", "1"},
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

/* Every word that == compares comes here, and its first byte rules out nearly every row. */
static bool could_name(const char *names, char first)
{
    return tx_ascii_lower(names[0]) == tx_ascii_lower(first) || first == "π"[0];
}

const tx_constant_row *tx_find_constant(tx_str name, bool ignore_case)
{
    for (size_t i = 0; i < TX_COUNT(constants) && name.length > 0; i++) {
        if (!could_name(constants[i].topic.names, name.data[0]))
            continue;
        for (tx_str names = tx_str_of(constants[i].topic.names), known;
             tx_next_name(&names, &known);)
            if (ignore_case ? tx_str_equal_nocase(known, name) : tx_str_equal(known, name))
                return &constants[i];
    }
    return NULL;
}
