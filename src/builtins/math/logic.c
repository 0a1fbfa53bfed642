/* Choices and tests. */
#include "base/number.h"
#include "builtins/math/rows.h"

static double to_15_digits(double number)
{
    return tx_decimal_value(tx_decimal_of(number, TX_DOUBLE_DIGITS));
}

TX_NUMBER_FUNCTION(same_digits, a[0] == a[1] || to_15_digits(a[0]) == to_15_digits(a[1]))

const tx_callee tx_same_digits = {same_digits, .name = "=="};

static tx_refs build_and(tx_graph *graph, const tx_ref *a, size_t n)
{
    tx_ref all = TX_OPERATE(graph, AND, a[0], n == 1 ? a[0] : a[1]);
    for (size_t i = 2; i < n; i++)
        all = TX_OPERATE(graph, AND, all, a[i]);
    return tx_scalar(all);
}

static tx_refs build_or(tx_graph *graph, const tx_ref *a, size_t n)
{
    tx_ref any = TX_OPERATE(graph, OR, a[0], n == 1 ? a[0] : a[1]);
    for (size_t i = 2; i < n; i++)
        any = TX_OPERATE(graph, OR, any, a[i]);
    return tx_scalar(any);
}

/* These two combine their tests by arithmetic, so that every argument's failure counts. */
static tx_refs build_between(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    tx_ref from_low = TX_OPERATE(graph, NOT_ABOVE, a[1], a[0]);
    return tx_scalar(TX_OPERATE(graph, MUL, from_low, TX_OPERATE(graph, NOT_ABOVE, a[0], a[2])));
}

static tx_refs build_in(tx_graph *graph, const tx_ref *a, size_t n)
{
    tx_ref found = TX_OPERATE(graph, EQUAL, a[0], a[1]);
    for (size_t i = 2; i < n; i++)
        found = TX_OPERATE(graph, MAX, found, TX_OPERATE(graph, EQUAL, a[0], a[i]));
    return tx_scalar(found);
}

/* clang-format off */
const tx_function tx_logic_functions[] = {
    {{"if", "condition, yes, no", "The same as condition ? yes : no.", "if(2 > 1, 10, 20)", "10"},
     "nnn", .laziness = TX_LAZY_IF},
    {{"and", "a, ...", "1 if no argument is zero.", "and(1, 2, 0)", "0"},
     "nn*", .build = build_and, .laziness = TX_LAZY_AND, .means = TX_MEANS_TRUTH},
    {{"or", "a, ...", "1 if any argument is not zero.", "or(0, 0, 3)", "1"},
     "nn*", .build = build_or, .laziness = TX_LAZY_OR, .means = TX_MEANS_TRUTH},
    {{"between", "a, low, high", "1 if a is from low to high, both included.",
      "between(5, 1, 5)", "1"}, "nnn", .build = build_between, .means = TX_MEANS_TRUTH},
    {{"in", "a, b, ...", "1 if a equals any of the others.", "in(3, 1, 3, 5)", "1"},
     "nnn*", .build = build_in, .means = TX_MEANS_TRUTH},
    {.takes = NULL},
};
/* clang-format on */
