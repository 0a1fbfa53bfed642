/* The runs of two or three instructions that have a link of their own.
 *
 * Going from one link to the next costs as much as several additions, so a link should do all that
 * it can. It takes the instructions as they are, but hands their results on in the processor's
 * registers. The plain loop knows nothing of these runs.
 *
 * X(first, second, p, last, q): operand p of the second is the result of the first, and operand q
 * of the last is the result of the second. In a run of two, the second is NONE. If p is APART, the
 * last combines the results of the other two, as the / of (a + b) / (c + d) does. The result of the
 * instruction before is always operand 0 of one that is commutative. */
#ifndef TX_BYTECODE_SEQUENCES_H
#define TX_BYTECODE_SEQUENCES_H

#include "bytecode/opcodes.h"

enum { TX_PLACE_0, TX_PLACE_1, TX_PLACE_2, TX_PLACE_3, TX_PLACE_APART };

/* clang-format off */
#define TX_THEN_ARITHMETIC(X, first, second, p) \
    X(first, second, p, ADD, 0) X(first, second, p, SUB, 0) X(first, second, p, SUB, 1) \
    X(first, second, p, MUL, 0) X(first, second, p, DIV, 0) X(first, second, p, DIV, 1)

#define TX_THEN_COMBINE(X, first, second) \
    X(first, second, APART, ADD, 0) X(first, second, APART, SUB, 1) \
    X(first, second, APART, MUL, 0) X(first, second, APART, DIV, 1)

/* The result is one side of a choice. */
#define TX_THEN_CHOOSE(X, first) \
    X(first, NONE, 0, IF_ABOVE, 2) X(first, NONE, 0, IF_ABOVE, 3) \
    X(first, NONE, 0, IF_EQUAL, 2) X(first, NONE, 0, IF_EQUAL, 3)

#define TX_THEN_TEST(X, first) \
    X(first, NONE, 0, EQUAL, 0) X(first, NONE, 0, ABOVE, 0) X(first, NONE, 0, ABOVE, 1)

/* Every arrangement of two of + - * /. These have kernels too. */
#define TX_ARITHMETIC_PAIRS(X) \
    TX_THEN_ARITHMETIC(X, ADD, NONE, 0) TX_THEN_ARITHMETIC(X, SUB, NONE, 0) \
    TX_THEN_ARITHMETIC(X, MUL, NONE, 0) TX_THEN_ARITHMETIC(X, DIV, NONE, 0)

/* Every arrangement of three, and one of them before any other cheap instruction. */
#define TX_AFTER_ARITHMETIC(X, first) \
    TX_THEN_ARITHMETIC(X, first, ADD, 0) TX_THEN_ARITHMETIC(X, first, MUL, 0) \
    TX_THEN_ARITHMETIC(X, first, SUB, 0) TX_THEN_ARITHMETIC(X, first, SUB, 1) \
    TX_THEN_ARITHMETIC(X, first, DIV, 0) TX_THEN_ARITHMETIC(X, first, DIV, 1) \
    TX_THEN_COMBINE(X, first, ADD) TX_THEN_COMBINE(X, first, SUB) \
    TX_THEN_COMBINE(X, first, MUL) TX_THEN_COMBINE(X, first, DIV) \
    TX_THEN_CHOOSE(X, first) TX_THEN_TEST(X, first) \
    X(first, NONE, 0, ROUND, 0) X(first, NONE, 0, FLOOR, 0) X(first, NONE, 0, ABS, 0) \
    X(first, NONE, 0, SQUARE, 0) X(first, NONE, 0, SQRT, 0) X(first, NONE, 0, MIN, 0) \
    X(first, NONE, 0, MAX, 0) X(first, NONE, 0, REMAINDER, 0) X(first, NONE, 0, MODULO, 0) \
    X(first, NONE, 0, ROUND_15, 0) X(first, ROUND_15, 0, SUB, 1) X(first, ROUND_15, 0, DIV, 1) \
    X(first, NONE, 0, ROUND_15_NEAR, 0)

/* Any other cheap instruction before one of them, or before a test. */
#define TX_AFTER_OTHER(X, first) TX_THEN_ARITHMETIC(X, first, NONE, 0) TX_THEN_TEST(X, first)

#define TX_SEQUENCES(X) \
    TX_ARITHMETIC_PAIRS(X) \
    TX_AFTER_ARITHMETIC(X, ADD) TX_AFTER_ARITHMETIC(X, SUB) \
    TX_AFTER_ARITHMETIC(X, MUL) TX_AFTER_ARITHMETIC(X, DIV) \
    TX_AFTER_OTHER(X, ROUND) TX_AFTER_OTHER(X, FLOOR) TX_AFTER_OTHER(X, ABS) \
    TX_AFTER_OTHER(X, SQUARE) TX_AFTER_OTHER(X, SQRT) TX_AFTER_OTHER(X, MIN) \
    TX_AFTER_OTHER(X, MAX) TX_AFTER_OTHER(X, REMAINDER) TX_AFTER_OTHER(X, MODULO) \
    TX_AFTER_OTHER(X, IF_ABOVE) TX_AFTER_OTHER(X, IF_EQUAL) \
    TX_THEN_CHOOSE(X, ABOVE) TX_THEN_CHOOSE(X, NOT_ABOVE) TX_THEN_CHOOSE(X, IF_ABOVE) \
    TX_THEN_CHOOSE(X, EQUAL) TX_THEN_CHOOSE(X, UNEQUAL) TX_THEN_CHOOSE(X, IF_EQUAL) \
    X(MIN, NONE, 0, MAX, 0) X(MAX, NONE, 0, MIN, 0)
/* clang-format on */

/* The link of a single instruction is numbered by its opcode, and those of the runs follow. */
#define TX_LINK_OF(first, second, p, last, q) TX_LINK_##first##_##second##_##p##_##last##_##q
#define TX_AS_ENUM(...) TX_LINK_OF(__VA_ARGS__),
enum { TX_LAST_SINGLE_LINK = TX_OP_COUNT - 1, TX_SEQUENCES(TX_AS_ENUM) TX_LINK_COUNT };
#undef TX_AS_ENUM

#endif
