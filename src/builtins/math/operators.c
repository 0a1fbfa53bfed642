/* The operators, and the functions that stand for one: if, and, or, between and in. */
#include "builtins/function.h"
#include "bytecode/rounding.h"

typedef enum bit_operator { AND, OR, XOR, LEFT, RIGHT } bit_operator;

static double on_bits(double left, bit_operator op, double right)
{
    left = tx_truncate(left);
    right = tx_truncate(right);
    if (isnan(left) || isnan(right))
        return NAN;
    uint64_t a = (uint64_t)(int64_t)left, b = (uint64_t)(int64_t)right;
    uint64_t sign = left < 0 ? UINT64_MAX : 0;
    const uint64_t results[] = {
        [AND] = a & b,
        [OR] = a | b,
        [XOR] = a ^ b,
        [LEFT] = a << b % 64,
        [RIGHT] = ((a ^ sign) >> b % 64) ^ sign,
    };
    return (double)(int64_t)results[op];
}

TX_NUMBER_FUNCTION(bit_not, on_bits(a[0], XOR, -1))
TX_NUMBER_FUNCTION(bit_and, on_bits(a[0], AND, a[1]))
TX_NUMBER_FUNCTION(bit_or, on_bits(a[0], OR, a[1]))
TX_NUMBER_FUNCTION(bit_xor, on_bits(a[0], XOR, a[1]))
TX_NUMBER_FUNCTION(shift_left, on_bits(a[0], LEFT, a[1]))
TX_NUMBER_FUNCTION(shift_right, on_bits(a[0], RIGHT, a[1]))

TX_NUMBER_FUNCTION(same_digits, tx_round_to_15_digits(a[0]) == tx_round_to_15_digits(a[1]))

static const char *why_root(double left, double right)
{
    (void)left, (void)right;
    return N_("a negative number has no square root");
}

static const char *why_power(double base, double exponent)
{
    if (base == 0)
        return N_("division by zero: 0 has no negative powers");
    return base < 0 && exponent != rint(exponent) ? N_("a negative number has no fractional powers")
                                                  : NULL;
}

static const char *why_division(double left, double right)
{
    (void)left;
    return right == 0 ? N_("division by zero") : NULL;
}

static const char *why_bits(double left, double right)
{
    (void)left, (void)right;
    return N_("an operand of a bit operator does not fit 64 bits");
}

#define TEST .means = TX_MEANS_TRUTH
#define SCALES .vectors = TX_VECTOR_ON_EITHER_SIDE
#define DIVIDES(level) .product_level = (level), .failure = why_division
#define ON_BITS(function, spelling) .callee = {function, .name = (spelling)}, .failure = why_bits

/* clang-format off */
static const tx_operator operators[] = {
    [TX_T_ROOT]          = {TX_OP_SQRT, .failure = why_root},
    [TX_T_NOT]           = {TX_OP_NOT, TEST},
    [TX_T_BIT_NOT]       = {ON_BITS(bit_not, "~")},
    [TX_T_TIGHT]         = {TX_OP_MUL, SCALES},
    [TX_T_POWER]         = {TX_OP_POWER, .minds_sign = true, .failure = why_power},
    [TX_T_REMAINDER]     = {TX_OP_REMAINDER, DIVIDES(5)},
    [TX_T_MODULO]        = {TX_OP_MODULO, DIVIDES(4), .minds_sign = true},
    [TX_T_DIVIDE]        = {TX_OP_DIV, DIVIDES(3), .vectors = TX_VECTOR_ON_LEFT_SIDE},
    [TX_T_FLOOR_DIVIDE]  = {TX_OP_DIV, .then = TX_OP_FLOOR, DIVIDES(2), .minds_sign = true},
    [TX_T_TIMES]         = {TX_OP_MUL, SCALES, .product_level = 1},
    [TX_T_DEGREES]       = {TX_OP_MUL, SCALES},
    [TX_T_MINUS]         = {TX_OP_SUB, .vectors = TX_VECTORS_ON_BOTH_SIDES},
    [TX_T_PLUS]          = {TX_OP_ADD, .vectors = TX_VECTORS_ON_BOTH_SIDES},
    [TX_T_SHIFT_LEFT]    = {ON_BITS(shift_left, "<<")},
    [TX_T_SHIFT_RIGHT]   = {ON_BITS(shift_right, ">>")},
    [TX_T_GREATER]       = {TX_OP_ABOVE, TEST},
    [TX_T_AT_LEAST_SIGN] = {TX_OP_NOT_ABOVE, .swaps = true, TEST},
    [TX_T_AT_LEAST]      = {TX_OP_NOT_ABOVE, .swaps = true, TEST},
    [TX_T_LESS]          = {TX_OP_ABOVE, .swaps = true, TEST},
    [TX_T_AT_MOST_SIGN]  = {TX_OP_NOT_ABOVE, TEST},
    [TX_T_AT_MOST]       = {TX_OP_NOT_ABOVE, TEST},
    [TX_T_SAME_TEXT]     = {.callee = {same_digits, .name = "=="}, TEST}, /* of two numbers */
    [TX_T_EQUAL]         = {TX_OP_EQUAL, TEST, .vectors = TX_VECTORS_COMPARED},
    [TX_T_UNEQUAL_SIGN]  = {TX_OP_UNEQUAL, TEST, .vectors = TX_VECTORS_COMPARED},
    [TX_T_UNEQUAL]       = {TX_OP_UNEQUAL, TEST, .vectors = TX_VECTORS_COMPARED},
    [TX_T_NEAR]          = {TX_OP_NEAR, TEST},
    [TX_T_NOT_NEAR]      = {TX_OP_NEAR, .then = TX_OP_NOT, TEST},
    [TX_T_BIT_AND]       = {ON_BITS(bit_and, "&")},
    [TX_T_BIT_XOR]       = {ON_BITS(bit_xor, "⊕")},
    [TX_T_BIT_OR]        = {ON_BITS(bit_or, "|")},
    [TX_T_AND]           = {TX_OP_AND, TEST, .laziness = TX_LAZY_AND},
    [TX_T_XOR]           = {TX_OP_XOR, TEST},
    [TX_T_OR]            = {TX_OP_OR, TEST, .laziness = TX_LAZY_OR},
    [TX_T_QUESTION]      = {.laziness = TX_LAZY_IF},
};
/* clang-format on */

const tx_operator *tx_operator_of(tx_token_kind kind)
{
    return &operators[kind < TX_COUNT(operators) ? kind : TX_T_END];
}

tx_ref tx_build_operator(tx_graph *graph, const tx_operator *row, tx_ref left, tx_ref right)
{
    const tx_ref operands[] = {row->swaps ? right : left, row->swaps ? left : right};
    if (!row->op)
        return tx_call_out(graph, &row->callee, operands, right == TX_NO_REF ? 1 : 2, TX_NO_REF).x;
    tx_ref result = tx_operate(graph, row->op, operands);
    return row->then ? tx_operate(graph, row->then, &result) : result;
}

double tx_apply_operator(const tx_operator *row, double left, double right)
{
    double operands[TX_MOST_OPERANDS] = {row->swaps ? right : left, row->swaps ? left : right};
    operands[0] = tx_apply(row->op, operands);
    return row->then ? tx_apply(row->then, operands) : operands[0];
}

/* ---- Functions ---- */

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
