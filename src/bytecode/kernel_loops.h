/* Kernels, which run code over columns: each is one instruction as a loop over a block of rows.
 *
 * For `(x - 100) * y`, vm/columns.c calls a single kernel, since two of + - * / can share a loop:
 *
 *     for each row: out[row] = (in[0][row] - fixed[1]) * in[2][row]
 *
 * An operand that is the same in all rows, as 100 is, is called uniform, and is read only once. So
 * the macros write several forms of each loop. The number in a form's name has a bit for each
 * uniform operand: the loop above is kernel_SUB_MUL_0_2. The C compiler vectorises the loops, and
 * SLEEF does the functions that it cannot.
 *
 * This file is compiled once for each instruction set. The file that includes it defines
 * TX_FOR_COLUMNS and TX_KERNELS, the name of the table to make. For vector instructions it also
 * defines TX_LANES, and to use SLEEF, TX_SLEEF(name, precision) and the type `lanes`. */
#include "bytecode/arithmetic.h"
#include "bytecode/machine.h"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* some loops cannot be vectorised */
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 2")
#else
#define INDEPENDENT
#endif

/* `rows` is a multiple of TX_STRIDE already. Saying so spares each loop the code for leftover rows.
 */
#define FOR_EACH_ROW \
    const size_t end = rows / TX_STRIDE * TX_STRIDE; \
    INDEPENDENT for (size_t row = 0; row < end; row++)

/* For each number of operands, the sets of uniform ones that get a form. They are the places where
 * real triggers have their constants. */
/* clang-format off */
#ifdef TX_LANES
#define FORMS_2(X, ...) X(__VA_ARGS__, 2) X(__VA_ARGS__, 1)
#define FORMS_3(X, ...) X(__VA_ARGS__, 6) X(__VA_ARGS__, 5) X(__VA_ARGS__, 4) FORMS_2(X, __VA_ARGS__)
#define FORMS_4(X, ...) X(__VA_ARGS__, 14) X(__VA_ARGS__, 13) X(__VA_ARGS__, 12) \
                        X(__VA_ARGS__, 10) X(__VA_ARGS__, 6) FORMS_2(X, __VA_ARGS__)
#define FORMS_5(X, ...) X(__VA_ARGS__, 26) X(__VA_ARGS__, 16)
#define FORMS_6(X, ...) X(__VA_ARGS__, 54) X(__VA_ARGS__, 18)
#else
#define FORMS_2(...)
#define FORMS_3(...)
#define FORMS_4(...)
#define FORMS_5(...)
#define FORMS_6(...)
#endif
#define FORMS_1(...)
/* clang-format on */

/* One correction makes the product with the reciprocal just what the quotient would be, unless
 * something underflows. That takes a fused multiply-add. */
static TX_INLINE double divide_by_constant(double a, double b)
{
#ifdef __FMA__
    double reciprocal = 1 / b + (fabs(b) > 1e-50 && fabs(b) < 1e50 ? 0 : NAN);
    double estimate = a * reciprocal, quotient = fma(fma(-estimate, b, a), reciprocal, estimate);
    bool may_underflow = (fabs(a) < 1e-200) & (a != 0);
    return may_underflow ? NAN : quotient;
#else
    return op_DIV(a, b);
#endif
}

#define POINTER(index) operands[index]
#define FIRST_ROW(index) operands[index][0]
#define IS_UNIFORM(index) (UNIFORM >> (index)&1)
#define OPERAND(index) (IS_UNIFORM(index) ? fixed[index] : in[index][row])

/* The usual value of an instruction, unless it divides `a` by a uniform operand. */
#define OR_BY_CONSTANT(name, a, index, usual) \
    (TX_OP_##name == TX_OP_DIV && IS_UNIFORM(index) ? divide_by_constant(a, fixed[index]) : (usual))

#define AS_LOOP(name, arity, value, uniform) \
    static void kernel_##name##_##uniform(double *out, const double *const *operands, size_t rows) \
    { \
        enum { UNIFORM = (uniform) }; \
        const double *const in[] = {TX_OPERANDS_##arity(POINTER)}; \
        const double fixed[TX_MOST_OPERANDS] = {TX_OPERANDS_##arity(FIRST_ROW)}; \
        FOR_EACH_ROW out[row] = (value) + 0.0; \
    }
#define AS_FORM(name, arity, value, uniform) {uniform, kernel_##name##_##uniform},
#define ALL_FORMS(name, arity, value) \
    FORMS_##arity(AS_LOOP, name, arity, value) \
        AS_LOOP(name, arity, value, 0) static const tx_kernel_form forms_##name[] = { \
            FORMS_##arity(AS_FORM, name, arity, value) AS_FORM(name, arity, value, 0)};

#define VALUE_OF(name, arity) \
    OR_BY_CONSTANT(name, OPERAND(0), 1, op_##name(TX_OPERANDS_##arity(OPERAND)))
#define AS_KERNEL(name, arity, value) ALL_FORMS(name, arity, VALUE_OF(name, arity))
TX_PLAIN_OPCODES(AS_KERNEL)
TX_SERIES_OPCODES(AS_KERNEL)

#define THEN_0(last, result) OR_BY_CONSTANT(last, result, 2, op_##last(result, OPERAND(2)))
#define THEN_1(last, result) op_##last(OPERAND(2), result)
#define AS_PAIR_KERNEL(first, second, p, last, q) \
    ALL_FORMS(first##_##last##_##q, 3, THEN_##q(last, VALUE_OF(first, 2)))
TX_ARITHMETIC_PAIRS(AS_PAIR_KERNEL)

#ifdef TX_SLEEF
static lanes load(const double *from)
{
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

static void store(double *to, lanes value)
{
    memcpy(to, &value, sizeof value);
}

/* Adding a × 0 passes a failure on, and adding 0 clears a negative zero. */
#define LIBRARY_KERNEL(name, value) \
    static void kernel_##name(double *out, const double *const *operands, size_t rows) \
    { \
        for (size_t row = 0; row < rows; row += TX_LANES) { \
            lanes a = load(operands[0] + row); \
            store(out + row, (value) + a * 0 + 0.0); \
        } \
    }
LIBRARY_KERNEL(TAN, TX_SLEEF(tan, u35)(a))
LIBRARY_KERNEL(LOG, TX_SLEEF(log, u35)(a))
LIBRARY_KERNEL(POWER, TX_SLEEF(pow, u10)(a, load(operands[1] + row)) + load(operands[1] + row) * 0)

/* On an axis or a diagonal the last digit decides ties, so there it must be the plain loop's. */
static TX_INLINE double mend_heading(double heading, double x, double y)
{
    bool is_on_line = (x == 0) | (y == 0) | (fabs(x) == fabs(y));
    double exact = fabs(x) + fabs(y) == 0 ? NAN : rint(heading * (4 / TX_PI)) * (TX_PI / 4);
    return checked2(is_on_line ? exact : heading, x, y) + 0.0;
}

static void kernel_HEADING(double *out, const double *const *operands, size_t rows)
{
    for (size_t stride = 0; stride < rows; stride += TX_STRIDE) {
        const double *x = operands[0] + stride, *y = operands[1] + stride;
        double headings[TX_STRIDE];
        for (size_t row = 0; row < TX_STRIDE; row += TX_LANES)
            store(headings + row, TX_SLEEF(atan2, u35)(load(x + row) + 0.0, load(y + row)));
        INDEPENDENT for (size_t row = 0; row < TX_STRIDE; row++) out[stride + row] =
            mend_heading(headings[row], x[row], y[row]);
    }
}

static void kernel_BEARING(double *out, const double *const *operands, size_t rows)
{
    for (size_t stride = 0; stride < rows; stride += TX_STRIDE) {
        double x[TX_STRIDE], y[TX_STRIDE];
        kernel_SUB_0(x, (const double *[]){operands[0] + stride, operands[1] + stride}, TX_STRIDE);
        kernel_SUB_0(y, (const double *[]){operands[2] + stride, operands[3] + stride}, TX_STRIDE);
        kernel_HEADING(out + stride, (const double *[]){x, y}, TX_STRIDE);
    }
}

#define AS_ONLY_FORM(name, arity, value) \
    static const tx_kernel_form forms_##name[] = {{0, kernel_##name}};
TX_LIBRARY_OPCODES(AS_ONLY_FORM)
#else
TX_LIBRARY_OPCODES(AS_KERNEL)
#endif

#define IN_STRIDE(index) operands[index][stride + row]
#define AS_COUNT(name, arity, value) \
    if (skip == TX_OP_##name) \
        for (size_t row = 0; row < TX_STRIDE; row++) \
            skipping += op_##name(TX_OPERANDS_##arity(IN_STRIDE)) != 0;

static bool all_skip(tx_op skip, const double *const *operands, size_t rows)
{
    size_t skipping = 0;
    for (size_t stride = 0; stride < rows && skipping == stride; stride += TX_STRIDE) {
        TX_SKIP_OPCODES(AS_COUNT)
    }
    return skipping == rows;
}

/* A sum is finite only if its terms are, so four quarters of the block share each test. */
static bool are_finite(const double *values, size_t rows)
{
    const size_t quarter = rows / TX_STRIDE * (TX_STRIDE / 4);
    uint64_t any = 0;
    for (size_t row = 0; row < quarter; row++) {
        const double *at = values + row;
        double sum = (at[0] + at[quarter]) + (at[2 * quarter] + at[3 * quarter]), zero = sum - sum;
        uint64_t bits;
        memcpy(&bits, &zero, sizeof bits);
        any |= bits;
    }
    return any == 0;
}

#define AS_ENTRY(name, arity, value) [TX_OP_##name] = forms_##name,
#define AS_PAIR_ENTRY(first, second, p, last, q) \
    [TX_OP_##first - TX_OP_ADD][TX_OP_##last - TX_OP_ADD][q] = forms_##first##_##last##_##q,
const tx_kernels TX_KERNELS = {
    {TX_OPCODES(AS_ENTRY)}, {TX_ARITHMETIC_PAIRS(AS_PAIR_ENTRY)}, all_skip, are_finite};
