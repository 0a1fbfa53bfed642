#include "formula/arithmetic.h"

#define OPERAND(index) operands[index]
#define AS_CASE(name, arity, value) \
    case TX_OP_##name: \
        return op_##name(TX_OPERANDS_##arity(OPERAND));

double tx_apply(tx_op op, const double operands[TX_MOST_OPERANDS])
{
    switch (op) {
        TX_OPCODES(AS_CASE)
    default:
        return NAN;
    }
}
