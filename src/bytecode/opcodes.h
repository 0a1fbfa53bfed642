/* The instructions of the formula VM. The enum, the plain loop, the links, the kernels, constant
 * folding and the disassembler all expand these lists.
 *
 * There are no error checks. A step that fails gives NaN or an infinity, and every
 * instruction hands that on, except from a branch that it does not take. One look at the result
 * then tells whether anything that counts has failed. */
#ifndef TX_BYTECODE_OPCODES_H
#define TX_BYTECODE_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

/* Name, number of operands, value. The operands are a to f; the helpers are in arithmetic.h. */
/* clang-format off */
#define TX_PLAIN_OPCODES(X) \
    X(MOVE,         1, a) \
    X(KEEP,         2, checked(a, b)) \
    X(NEGATE,       1, -a) \
    X(ABS,          1, fabs(a)) \
    X(SIGN,         1, checked(if_zero(a, 0, copysign(1, a)), a)) \
    X(SQUARE,       1, a * a) \
    X(CUBE,         1, whole_power(a, 3)) \
    X(FOURTH_POWER, 1, whole_power(a, 4)) \
    X(FIFTH_POWER,  1, whole_power(a, 5)) \
    X(SQRT,         1, sqrt(a)) \
    X(ADD,          2, a + b) \
    X(SUB,          2, a - b) \
    X(MUL,          2, a * b) \
    X(DIV,          2, checked(a / b, b)) \
    X(REMAINDER,    2, TX_REMAINDER(a, b)) \
    X(MODULO,       2, tx_modulo(a, b)) \
    X(FLOOR,        1, floor(a + TX_TOLERANCE)) \
    X(CEILING,      1, ceil(a - TX_TOLERANCE)) \
    X(ROUND,        1, rint(a)) \
    X(ROUND_15,     1, TX_ROUND_15(a)) \
    X(ROUND_15_NEAR, 2, round_if_near(a, b)) \
    X(MIN,          2, checked2(a < b ? a : b, a, b)) \
    X(MAX,          2, checked2(a > b ? a : b, a, b)) \
    X(IF_ABOVE,     4, checked2(if_greater(a, b + TX_TOLERANCE, c, d), a, b)) \
    X(IF_EQUAL,     4, checked2(if_zero(a - b, c, d), a, b)) \
    X(ABOVE,        2, OP(IF_ABOVE, a, b, 1, 0)) \
    X(NOT_ABOVE,    2, OP(IF_ABOVE, a, b, 0, 1)) \
    X(EQUAL,        2, OP(IF_EQUAL, a, b, 1, 0)) \
    X(UNEQUAL,      2, OP(IF_EQUAL, a, b, 0, 1)) \
    X(NEAR,         2, checked2(if_greater(fabs(a - b), 0.5, 0, 1), a, b)) \
    X(AND,          2, OP(IF_EQUAL, a, 0, 0, OP(UNEQUAL, b, 0))) \
    X(OR,           2, OP(IF_EQUAL, a, 0, OP(UNEQUAL, b, 0), 1)) \
    X(XOR,          2, fabs(OP(EQUAL, a, 0) - OP(EQUAL, b, 0))) \
    /* These two read the sign of a pasted number, which "-0" has too. */ \
    X(WITH_SIGN,    2, a * copysign(1, b)) \
    X(IF_MINUS,     3, if_greater(0, copysign(1, a), b, c)) \
    /* Geometry. A facing is the sine and cosine of a heading. */ \
    X(DOT,          4, tx_vec2_dot(VEC(a, c), VEC(b, d))) \
    X(PROJECT,      6, tx_ray_distance(VEC(a - b, d - e), VEC(c, f))) \
    X(CROSS,        4, tx_vec2_cross(VEC(a, b), VEC(c, d))) \
    X(LENGTH,       2, tx_vec2_length(VEC(a, b))) \
    X(DISTANCE,     4, tx_vec2_distance(VEC(a, c), VEC(b, d))) \
    X(MANHATTAN,    4, fabs(a - b) + fabs(c - d)) \
    X(CHEBYSHEV,    4, OP(MAX, fabs(a - b), fabs(c - d))) \
    X(LERP,         3, tx_lerp(a, b, c)) \
    X(TURN,         2, tx_heading_relative(a, b)) \
    X(SECTOR_HEADING, 2, checked(tx_sector_heading(a, b), b)) \
    X(IN_RAY,       5, checked2(checked2(in_ray(VEC(a, b), VEC(c, d), e), a, b), c, e)) \
    /* These two take a whole number of sectors, up to TX_MOST_QUICK_SECTORS. */ \
    X(ROUND_DIR,    2, round_heading(a, b)) \
    X(ROUND_VEC,    3, round_vector(a, b, c))

/* The slow ones. Over columns, series.h does the first three, and a vector library the others. */
#define TX_SERIES_OPCODES(X) \
    X(SIN,          1, TX_SINE(a)) \
    X(COS,          1, TX_COSINE(a)) \
    X(EXP,          1, TX_EXP(a))

#define TX_LIBRARY_OPCODES(X) \
    X(TAN,          1, tan(a)) \
    X(LOG,          1, log(a)) \
    X(POWER,        2, power(a, b)) \
    X(HEADING,      2, tx_arc_tangent(a, b)) \
    X(BEARING,      4, tx_arc_tangent(a - b, c - d))

/* If its value is true, a skip jumps over a slow side that a later choice will not take. Skips only
 * save time, so whatever runs the code may ignore them. */
#define TX_SKIP_OPCODES(X) \
    X(SKIP_IF_ABOVE,     2, a > b + TX_TOLERANCE) \
    X(SKIP_UNLESS_ABOVE, 2, a <= b + TX_TOLERANCE) \
    X(SKIP_IF_EQUAL,     2, fabs(a - b) < TX_TOLERANCE) \
    X(SKIP_UNLESS_EQUAL, 2, fabs(a - b) >= TX_TOLERANCE)
/* clang-format on */

#define TX_SLOW_OPCODES(X) TX_SERIES_OPCODES(X) TX_LIBRARY_OPCODES(X)
#define TX_OPCODES(X) TX_PLAIN_OPCODES(X) TX_SLOW_OPCODES(X)

#define TX_AS_ENUM(name, arity, value) TX_OP_##name,
typedef enum tx_op {
    TX_OP_NONE,
    TX_OPCODES(TX_AS_ENUM) TX_SKIP_OPCODES(TX_AS_ENUM)

    /* These two have a second result; code.h has their layouts. */
    TX_OP_FACING,
    TX_OP_CALL,

    /* These two are never instructions: tx_operate() writes them as a choice and a comparison. */
    TX_OP_IF,
    TX_OP_NOT,
    TX_OP_COUNT
} tx_op;
#undef TX_AS_ENUM

enum { TX_MOST_OPERANDS = 6, TX_LISTED_OP_COUNT = TX_OP_SKIP_IF_ABOVE };

enum { TX_ARITHMETIC_COUNT = TX_OP_DIV - TX_OP_ADD + 1 };

static inline bool tx_is_arithmetic(tx_op op)
{
    return op >= TX_OP_ADD && op <= TX_OP_DIV;
}

static inline bool tx_is_skip(tx_op op)
{
    return op >= TX_OP_SKIP_IF_ABOVE && op < TX_OP_FACING;
}

/* 0 for those that no list has. */
static inline uint32_t tx_op_arity(tx_op op)
{
#define TX_AS_ARITY(name, arity, value) [TX_OP_##name] = (arity),
    static const uint8_t arities[TX_OP_COUNT] = {TX_OPCODES(TX_AS_ARITY)
                                                     TX_SKIP_OPCODES(TX_AS_ARITY)};
#undef TX_AS_ARITY
    return arities[op];
}

/* Does what the VM would for one of TX_OPCODES. Operands beyond the opcode's own are ignored. */
double tx_apply(tx_op op, const double operands[TX_MOST_OPERANDS]);

#endif
