/* What works on whole numbers: the bit operators and truncate(). */
#include "builtins/math/integers.h"

#include "builtins/math/rows.h"

double tx_truncate(double number)
{
    double whole = trunc(number + copysign(TX_TOLERANCE, number));
    return whole >= -0x1p63 && whole < 0x1p63 ? whole : NAN;
}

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

const tx_callee tx_bit_not = {bit_not, .name = "~"}, tx_bit_and = {bit_and, .name = "&"},
                tx_bit_or = {bit_or, .name = "|"}, tx_bit_xor = {bit_xor, .name = "⊕"},
                tx_shift_left = {shift_left, .name = "<<"},
                tx_shift_right = {shift_right, .name = ">>"};
