/* Powers, rounding, remainders and plain trigonometry. */
#include "base/random.h"
#include "builtins/function.h"
#include "trigex/heading.h"

TX_NUMBER_FUNCTION(secant, 1 / cos(a[0]))
TX_NUMBER_FUNCTION(cotangent, 1 / tan(a[0]))
TX_NUMBER_FUNCTION(cosecant, 1 / sin(a[0]))
TX_NUMBER_FUNCTION(hyperbolic_sine, sinh(a[0]))
TX_NUMBER_FUNCTION(hyperbolic_cosine, cosh(a[0]))
TX_NUMBER_FUNCTION(hyperbolic_tangent, tanh(a[0]))
TX_NUMBER_FUNCTION(arc_sine, asin(a[0]))
TX_NUMBER_FUNCTION(arc_cosine, acos(a[0]))
TX_NUMBER_FUNCTION(arc_tangent, atan(a[0]))
TX_NUMBER_FUNCTION(root, a[1] == 0 ? NAN : pow(a[0], 1 / a[1]))
TX_NUMBER_FUNCTION(truncated, tx_truncate(a[0]))
TX_NUMBER_FUNCTION(nearest_remainder, remainder(a[0], a[1]))

static double round_to_digits(const double *a, size_t n)
{
    (void)n;
    int digits = tx_digit_count(a[1]);
    if (digits < 0 || digits > 15)
        return NAN;
    double scale = 1;
    while (digits-- > 0)
        scale *= 10;
    return fabs(a[0]) < 1e16 ? rint(a[0] * scale) / scale : a[0];
}

static double random_integer(const tx_environment *environment, const double *a)
{
    double low = rint(a[0]), choices = rint(a[1]) - low;
    if (choices < 0 || choices > 0x1p53)
        return NAN;
    return choices == 0 ? low
                        : low + (double)tx_random_below(environment->random, (uint64_t)choices);
}

static tx_refs build_sin(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return tx_scalar(tx_facing(graph, a[0]).x);
}

static tx_refs build_cos(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return tx_scalar(tx_facing(graph, a[0]).y);
}

static tx_refs build_log(tx_graph *graph, const tx_ref *a, size_t n)
{
    tx_ref natural = TX_OPERATE(graph, LOG, a[0]);
    return tx_scalar(n == 1 ? natural
                            : TX_OPERATE(graph, DIV, natural, TX_OPERATE(graph, LOG, a[1])));
}

static tx_refs rescale(tx_graph *graph, tx_ref value, double from, double to)
{
    tx_ref share = TX_OPERATE(graph, DIV, value, tx_constant(graph, from));
    return tx_scalar(TX_OPERATE(graph, MUL, share, tx_constant(graph, to)));
}

static tx_refs build_radtodeg(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return rescale(graph, a[0], TX_PI, 180);
}

static tx_refs build_degtorad(tx_graph *graph, const tx_ref *a, size_t n)
{
    (void)n;
    return rescale(graph, a[0], 180, TX_PI);
}

static tx_refs build_round(tx_graph *graph, const tx_ref *a, size_t n)
{
    static const tx_callee to_digits = {round_to_digits, .name = "round"};
    return n == 1 ? tx_scalar(TX_OPERATE(graph, ROUND, a[0]))
                  : tx_call_out(graph, &to_digits, a, n, TX_NO_REF);
}

static tx_refs build_mod(tx_graph *graph, const tx_ref *a, size_t n)
{
    if (n == 2)
        return tx_scalar(TX_OPERATE(graph, MODULO, a[0], a[1]));
    tx_ref above_low = TX_OPERATE(graph, MODULO, TX_OPERATE(graph, SUB, a[0], a[2]), a[1]);
    return tx_scalar(TX_OPERATE(graph, ADD, above_low, a[2]));
}

static tx_refs chain(tx_graph *graph, tx_op op, const tx_ref *a, size_t n)
{
    tx_ref result = a[0];
    for (size_t i = 1; i < n; i++)
        result = tx_operate(graph, op, (const tx_ref[]){result, a[i]});
    return tx_scalar(result);
}

static tx_refs build_min(tx_graph *graph, const tx_ref *a, size_t n)
{
    return chain(graph, TX_OP_MIN, a, n);
}

static tx_refs build_max(tx_graph *graph, const tx_ref *a, size_t n)
{
    return chain(graph, TX_OP_MAX, a, n);
}

/* clang-format off */
const tx_function tx_arithmetic_functions[] = {
    {{"abs", "a", "The size of a, without its sign.", "abs(-3)", "3"}, "n", .op = TX_OP_ABS},
    {{"sign", "a", "-1, 0 or 1. Anything within 1e-9 of 0 gives 0.", "sign(-0.2)", "-1"},
     "n", .op = TX_OP_SIGN},
    {{"min", "a, ...", "The least argument.", "min(4, -2, 7)", "-2"}, "mm*", .build = build_min},
    {{"max", "a, ...", "The greatest argument.", "max(4, -2, 7)", "7"}, "mm*", .build = build_max},
    {{"floor", "a", "The whole number at or below a, allowing for 1e-9.", "floor(-1.5)", "-2"},
     "n", .op = TX_OP_FLOOR},
    {{"ceiling ceil", "a", "The whole number at or above a, allowing for 1e-9.",
      "ceiling(1.2)", "2"}, "n", .op = TX_OP_CEILING, .added = "ceil"},
    {{"truncate", "a", "a without its fraction, allowing for 1e-9.", "truncate(-1.5)", "-1"},
     "n", .callee.number = truncated, .needs = N_("a must fit 64 bits")},
    {{"round", "a, digits=0", "a rounded to that many decimals. A half goes to the even side.",
      "round(2.5)", "2"}, "n|n", .build = build_round, .needs = N_("digits must be from 0 to 15")},
    {{"mod", "a, b, low=0", "a, moved by a multiple of b into the range from low up to low + b.",
      "mod(0, 4, 1)", "4"}, "nn|n", .build = build_mod, .needs = N_("b must not be 0")},
    {{"rem", "a, b", "What is left after taking away the multiple of b that is nearest to a.",
      "rem(7, 4)", "-1"}, "nn", .callee.number = nearest_remainder, .needs = N_("b must not be 0")},
    {{"random", "low, high", "A random whole number from low up to but not including high.",
      "random(3, 4)", "3"},
     "nn", .callee.impure = random_integer, .needs = N_("low must not be above high")},

    {{"sqrt", "a", "The square root.", "sqrt(16)", "4"},
     "n", .op = TX_OP_SQRT, .needs = N_("a must not be negative")},
    {{"pow", "a, b", "a to the power of b.", "pow(2, 10)", "1024"},
     "nn", .op = TX_OP_POWER, .needs = N_("a negative a needs a whole b")},
    {{"root", "a, n", "The nth root.", "root(81, 4)", "3"},
     "nn", .callee.number = root, .needs = N_("a must not be negative, and n must not be 0")},
    {{"exp", "a", "e to the power of a.", "exp(0)", "1"}, "n", .op = TX_OP_EXP},
    {{"log", "a, base=e", "The logarithm.", "log(8, 2)", "3"},
     "n|n", .build = build_log,
     .needs = N_("a must be above 0, and a base must be above 0 and not 1")},

    {{"sin", "θ", "The sine of an angle in radians.", "sin(30°)", "0.5"}, "n", .build = build_sin},
    {{"cos", "θ", "The cosine of an angle in radians.", "cos(π)", "-1"}, "n", .build = build_cos},
    {{"tan", "θ", "The tangent.", "tan(arctan(2))", "2"}, "n", .op = TX_OP_TAN},
    {{"sec", "θ", "1 / cos(θ).", "sec(π)", "-1"}, "n", .callee.number = secant},
    {{"cot cotan", "θ", "1 / tan(θ).", "cot(45°)", "1"}, "n", .callee.number = cotangent},
    {{"csc cosec", "θ", "1 / sin(θ).", "csc(30°)", "2"}, "n", .callee.number = cosecant},
    {{"sinh", "a", "The hyperbolic sine.", "sinh(log(2))", "0.75"},
     "n", .callee.number = hyperbolic_sine},
    {{"cosh", "a", "The hyperbolic cosine.", "cosh(log(2))", "1.25"},
     "n", .callee.number = hyperbolic_cosine},
    {{"tanh", "a", "The hyperbolic tangent.", "tanh(log(2))", "0.6"},
     "n", .callee.number = hyperbolic_tangent},
    {{"arcsin asin", "a", "The angle whose sine is a.", "arcsin(1)", "1.5707963267949"},
     "n", .callee.number = arc_sine, .needs = N_("a must be from -1 to 1"), .added = "asin"},
    {{"arccos acos", "a", "The angle whose cosine is a.", "arccos(-1) / π", "1"},
     "n", .callee.number = arc_cosine, .needs = N_("a must be from -1 to 1"), .added = "acos"},
    {{"arctan atan", "a", "The angle whose tangent is a.", "arctan(1) / π", "0.25"},
     "n", .callee.number = arc_tangent, .added = "atan"},
    {{"radtodeg rad2deg", "θ", "Radians as degrees.", "radtodeg(π)", "180"},
     "n", .build = build_radtodeg, .added = "rad2deg"},
    {{"degtorad deg2rad", "degrees", "Degrees as radians. Writing 90° is shorter.",
      "degtorad(180) / π", "1"}, "n", .build = build_degtorad, .added = "deg2rad"},
    {.takes = NULL},
};
/* clang-format on */
