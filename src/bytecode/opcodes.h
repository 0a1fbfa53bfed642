/* The instructions of the formula VM. The enum, the scalar loop, the column loops, constant folding
 * and the disassembler all expand these lists.
 *
 * There are no jumps and no error checks. A step that fails gives NaN or an infinity, and every
 * instruction hands that on, except from a branch that it does not take. One look at the result
 * then tells whether anything that counts has failed. */
#ifndef TX_FORMULA_OPCODES_H
#define TX_FORMULA_OPCODES_H

#include <stdint.h>

/* Name, number of operands, value. The operands are a to f; the helpers are in arithmetic.h. */
/* clang-format off */
#define TX_PLAIN_OPCODES(X) \
    X(MOVE,         1, a) \
    X(KEEP,         2, checked(a, b)) \
    X(NEGATE,       1, -a) \
    X(ABS,          1, fabs(a)) \
    X(SQUARE,       1, a * a) \
    X(SQRT,         1, sqrt(a)) \
    X(ADD,          2, a + b) \
    X(SUB,          2, a - b) \
    X(MUL,          2, a * b) \
    X(DIV,          2, divide(a, b)) \
    X(POWER,        2, checked2(b == 2 ? a * a : pow(a, b), a, b)) \
    X(REMAINDER,    2, TX_REMAINDER(a, b)) \
    X(MODULO,       2, tx_modulo(a, b)) \
    X(FLOOR,        1, floor(a + TX_TOLERANCE)) \
    X(CEILING,      1, ceil(a - TX_TOLERANCE)) \
    X(ROUND,        1, rint(a)) \
    X(MIN,          2, checked2(a < b ? a : b, a, b)) \
    X(MAX,          2, checked2(a > b ? a : b, a, b)) \
    X(IF_ABOVE,     4, checked2(if_greater(a, b + TX_TOLERANCE, c, d), a, b)) \
    X(IF_EQUAL,     4, checked2(if_zero(a - b, c, d), a, b)) \
    X(IF,           3, checked(if_zero(a, c, b), a)) \
    X(ABOVE,        2, OP(IF_ABOVE, a, b, 1, 0)) \
    X(NOT_ABOVE,    2, OP(IF_ABOVE, a, b, 0, 1)) \
    X(EQUAL,        2, OP(IF_EQUAL, a, b, 1, 0)) \
    X(UNEQUAL,      2, OP(IF_EQUAL, a, b, 0, 1)) \
    X(NEAR,         2, checked2(if_greater(fabs(a - b), 0.5, 0, 1), a, b)) \
    X(NOT,          1, OP(IF, a, 0, 1)) \
    X(AND,          2, OP(IF, a, OP(IF, b, 1, 0), 0)) \
    X(OR,           2, OP(IF, a, 1, OP(IF, b, 1, 0))) \
    X(XOR,          2, fabs(OP(NOT, a) - OP(NOT, b))) \
    /* These two read the sign of a pasted number, which "-0" has too. */ \
    X(WITH_SIGN,    2, a * copysign(1, b)) \
    X(IF_MINUS,     3, if_greater(0, copysign(1, a), b, c)) \
    /* Geometry. A facing is the sine and cosine of a heading. */ \
    X(DOT,          4, tx_vec2_dot(VEC(a, c), VEC(b, d))) \
    X(PROJECT,      6, tx_ray_distance(VEC(a - b, d - e), VEC(c, f))) \
    X(CROSS,        4, tx_vec2_cross(VEC(a, b), VEC(c, d))) \
    X(LENGTH,       2, tx_vec2_length(VEC(a, b))) \
    X(DISTANCE,     4, tx_vec2_distance(VEC(a, c), VEC(b, d))) \
    X(CHEBYSHEV,    4, OP(MAX, fabs(a - b), fabs(c - d))) \
    X(LERP,         3, tx_lerp(a, b, c)) \
    X(TURN,         2, tx_heading_relative(a, b)) \
    X(IN_RAY,       5, checked2(checked2(in_ray(VEC(a, b), VEC(c, d), e), a, b), c, e)) \
    /* These two take a whole number of sectors, up to TX_MOST_QUICK_SECTORS. */ \
    X(ROUND_DIR,    2, round_heading(a, b)) \
    X(ROUND_VEC,    3, round_vector(a, b, c))

/* Each does exactly what its parts do, in one dispatch. */
#define TX_FUSED_OPCODES(X) \
    X(MUL_ADD,      3, a * b + c) \
    X(MUL_SUB,      3, a * b - c) \
    X(ADD_MUL,      3, (a + b) * c) \
    X(SUB_MUL,      3, (a - b) * c) \
    X(SUB_MUL_ADD,  4, (a - b) * c + d) \
    X(SUB_DIV,      3, OP(DIV, a - b, c)) \
    X(DIV_ADD,      3, OP(DIV, a, b) + c) \
    X(SUB_DIV_ADD,  4, OP(DIV, a - b, c) + d) \
    X(DIV_ROUND,    2, rint(divide_for_rounding(a, b))) \
    X(SUB_DIV_ROUND, 3, OP(DIV_ROUND, a - b, c)) \
    X(SUB_ABS,      2, fabs(a - b)) \
    X(SUB_ABS_MAX,  3, OP(MAX, fabs(a - b), c)) \
    X(SUB_SQUARE,   2, OP(SQUARE, a - b)) \
    X(SUB_SQUARE_ADD, 3, OP(SQUARE, a - b) + c) \
    X(DISTANCE_SQUARED, 4, tx_vec2_distance_squared(VEC(a, c), VEC(b, d))) \
    X(ADD_REMAINDER, 3, OP(REMAINDER, a + b, c)) \
    X(SUB_REMAINDER, 3, OP(REMAINDER, a - b, c)) \
    X(REMAINDER_EQUAL, 3, OP(EQUAL, OP(REMAINDER, a, b), c)) \
    X(ADD_MODULO,   3, OP(MODULO, a + b, c)) \
    X(SUB_MODULO,   3, OP(MODULO, a - b, c)) \
    X(MODULO_ADD,   3, OP(MODULO, a, b) + c) \
    X(SUB_MODULO_ADD, 4, OP(MODULO, a - b, c) + d) \
    X(ABOVE_AND,    3, OP(IF, c, OP(ABOVE, a, b), 0)) \
    X(ABOVE_OR,     3, OP(IF, c, 1, OP(ABOVE, a, b))) \
    X(EQUAL_AND,    3, OP(IF, c, OP(EQUAL, a, b), 0)) \
    X(EQUAL_OR,     3, OP(IF, c, 1, OP(EQUAL, a, b))) \
    X(BOTH_ABOVE,   4, OP(IF_ABOVE, a, b, OP(ABOVE, c, d), 0)) \
    X(EITHER_EQUAL, 4, OP(IF_EQUAL, a, b, 1, OP(EQUAL, c, d))) \
    X(SUB_ROUND_VEC, 4, OP(ROUND_VEC, a - b, c, d)) \
    X(ROUND_OFFSET, 5, OP(ROUND_VEC, c - d, a - b, e))

/* Over columns, a vector library does these where there is one. */
#define TX_TRIGONOMETRIC_OPCODES(X) \
    X(SIN,          1, tx_sine_and_cosine(a).x) \
    X(COS,          1, tx_sine_and_cosine(a).y) \
    X(HEADING,      2, tx_arc_tangent(a, b)) \
    X(BEARING,      4, tx_arc_tangent(a - b, c - d))

/* Outer instruction, which of its operands the inner one computes, inner instruction, and their
 * fusion. That takes the operands of the inner one first, then the others in order. */
#define TX_FUSIONS(X) \
    X(ADD,       0, MUL,            MUL_ADD) \
    X(ADD,       1, MUL,            MUL_ADD) \
    X(SUB,       0, MUL,            MUL_SUB) \
    X(MUL_ADD,   2, MUL,            DOT) \
    X(MUL,       0, ADD,            ADD_MUL) \
    X(MUL,       1, ADD,            ADD_MUL) \
    X(MUL,       0, SUB,            SUB_MUL) \
    X(MUL,       1, SUB,            SUB_MUL) \
    X(ADD,       0, SUB_MUL,        SUB_MUL_ADD) \
    X(ADD,       1, SUB_MUL,        SUB_MUL_ADD) \
    X(SUB_MUL_ADD, 3, SUB_MUL,      PROJECT) \
    X(DIV,       0, SUB,            SUB_DIV) \
    X(ADD,       0, DIV,            DIV_ADD) \
    X(ADD,       1, DIV,            DIV_ADD) \
    X(ADD,       0, SUB_DIV,        SUB_DIV_ADD) \
    X(ADD,       1, SUB_DIV,        SUB_DIV_ADD) \
    X(ROUND,     0, DIV,            DIV_ROUND) \
    X(ROUND,     0, SUB_DIV,        SUB_DIV_ROUND) \
    X(ABS,       0, SUB,            SUB_ABS) \
    X(MAX,       0, SUB_ABS,        SUB_ABS_MAX) \
    X(SUB_ABS_MAX, 2, SUB_ABS,      CHEBYSHEV) \
    X(SQUARE,    0, SUB,            SUB_SQUARE) \
    X(ADD,       0, SUB_SQUARE,     SUB_SQUARE_ADD) \
    X(SUB_SQUARE_ADD, 2, SUB_SQUARE, DISTANCE_SQUARED) \
    X(SQRT,      0, DISTANCE_SQUARED, DISTANCE) \
    X(REMAINDER, 0, ADD,            ADD_REMAINDER) \
    X(REMAINDER, 0, SUB,            SUB_REMAINDER) \
    X(EQUAL,     0, REMAINDER,      REMAINDER_EQUAL) \
    X(MODULO,    0, ADD,            ADD_MODULO) \
    X(MODULO,    0, SUB,            SUB_MODULO) \
    X(ADD,       0, MODULO,         MODULO_ADD) \
    X(ADD,       0, SUB_MODULO,     SUB_MODULO_ADD) \
    X(IF,        0, ABOVE,          IF_ABOVE) \
    X(IF,        0, EQUAL,          IF_EQUAL) \
    X(AND,       1, ABOVE,          ABOVE_AND) \
    X(OR,        1, ABOVE,          ABOVE_OR) \
    X(AND,       1, EQUAL,          EQUAL_AND) \
    X(OR,        1, EQUAL,          EQUAL_OR) \
    X(ABOVE_AND, 2, ABOVE,          BOTH_ABOVE) \
    X(EQUAL_OR,  2, EQUAL,          EITHER_EQUAL) \
    X(ROUND_VEC, 0, SUB,            SUB_ROUND_VEC) \
    X(SUB_ROUND_VEC, 2, SUB,        ROUND_OFFSET)
/* clang-format on */

#define TX_OPCODES(X) TX_PLAIN_OPCODES(X) TX_FUSED_OPCODES(X) TX_TRIGONOMETRIC_OPCODES(X)

#define TX_AS_ENUM(name, arity, value) TX_OP_##name,
typedef enum tx_op {
    TX_OP_NONE,
    TX_OPCODES(TX_AS_ENUM)

    /* These two have a second result; code.h has their layouts. */
    TX_OP_FACING,
    TX_OP_CALL,
    TX_OP_COUNT
} tx_op;
#undef TX_AS_ENUM

enum { TX_MOST_OPERANDS = 6 };

/* Of the opcodes in the lists. */
static inline uint32_t tx_op_arity(tx_op op)
{
#define TX_AS_ARITY(name, arity, value) [TX_OP_##name] = (arity),
    static const uint8_t arities[TX_OP_COUNT] = {TX_OPCODES(TX_AS_ARITY)};
#undef TX_AS_ARITY
    return arities[op];
}

/* Does what the VM would. Operands beyond the opcode's own are ignored. */
double tx_apply(tx_op op, const double operands[TX_MOST_OPERANDS]);

#endif
