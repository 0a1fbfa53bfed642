/* The body of a set of kernels. Before including it, a file defines TX_FOR_COLUMNS and TX_KERNELS,
 * the name of the table. For vector instructions it also defines TX_LANES, and to use SLEEF,
 * TX_SLEEF(name, precision) and the types `lanes` and `lane_pair`.
 */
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

/* The rounding changes nothing, but tells the compiler that there is no tail. */
#define FOR_EACH_ROW \
    const size_t end = rows / TX_STRIDE * TX_STRIDE; \
    INDEPENDENT for (size_t row = 0; row < end; row++)

/* For each number of operands, the places where triggers have their constants. */
#ifdef TX_LANES
#define FORMS_2(X, name) X(name, 2, 2) X(name, 2, 1)
#define FORMS_3(X, name) X(name, 3, 6) X(name, 3, 5) X(name, 3, 4) X(name, 3, 2) X(name, 3, 1)
#define FORMS_4(X, name) \
    X(name, 4, 14) \
    X(name, 4, 13) X(name, 4, 12) X(name, 4, 10) X(name, 4, 6) X(name, 4, 2) X(name, 4, 1)
#define FORMS_5(X, name) X(name, 5, 26) X(name, 5, 16)
#define FORMS_6(X, name) X(name, 6, 54) X(name, 6, 18)
#else
#define FORMS_2(X, name)
#define FORMS_3(X, name)
#define FORMS_4(X, name)
#define FORMS_5(X, name)
#define FORMS_6(X, name)
#endif
#define FORMS_1(X, name)

#define POINTER(index) operands[index]
#define FIRST_ROW(index) operands[index][0]
#define OPERAND(index) (UNIFORM >> (index)&1 ? fixed[index] : in[index][row])
#define AS_LOOP(name, arity, uniform) \
    static void kernel_##name##_##uniform(double *out, const double *const *operands, size_t rows) \
    { \
        enum { UNIFORM = (uniform) }; \
        const double *const in[] = {TX_OPERANDS_##arity(POINTER)}; \
        const double fixed[] = {TX_OPERANDS_##arity(FIRST_ROW)}; \
        FOR_EACH_ROW out[row] = op_##name(TX_OPERANDS_##arity(OPERAND)) + 0.0; \
    }
#define AS_FORM(name, arity, uniform) {uniform, kernel_##name##_##uniform},
#define AS_KERNEL(name, arity, value) \
    FORMS_##arity(AS_LOOP, name) \
        AS_LOOP(name, arity, 0) static const tx_kernel_form forms_##name[] = { \
            FORMS_##arity(AS_FORM, name) AS_FORM(name, arity, 0)};

TX_PLAIN_OPCODES(AS_KERNEL)

/* One correction makes the product with the reciprocal just what the quotient would be, unless
 * something underflows. That takes a fused multiply-add. */
static void divide_by_constant(double *out, const double *const *operands, size_t rows)
{
    const double *dividends = operands[0], divisor = operands[1][0];
#ifdef __FMA__
    if (fabs(divisor) > 1e-50 && fabs(divisor) < 1e50) {
        const double reciprocal = 1 / divisor;
        FOR_EACH_ROW
        {
            double a = dividends[row], estimate = a * reciprocal;
            double quotient = fma(fma(-estimate, divisor, a), reciprocal, estimate);
            out[row] = (fabs(a) < 1e-200) & (a != 0) ? NAN : quotient + 0.0;
        }
        return;
    }
#endif
    FOR_EACH_ROW out[row] = op_DIV(dividends[row], divisor) + 0.0;
}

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
LIBRARY_KERNEL(SIN, TX_SLEEF(sin, u35)(a))
LIBRARY_KERNEL(COS, TX_SLEEF(cos, u35)(a))
LIBRARY_KERNEL(TAN, TX_SLEEF(tan, u35)(a))
LIBRARY_KERNEL(EXP, TX_SLEEF(exp, u10)(a))
LIBRARY_KERNEL(LOG, TX_SLEEF(log, u35)(a))
LIBRARY_KERNEL(POWER, TX_SLEEF(pow, u10)(a, load(operands[1] + row)) + load(operands[1] + row) * 0)

static void kernel_facing(double *sine, double *cosine, const double *heading, size_t rows)
{
    for (size_t row = 0; row < rows; row += TX_LANES) {
        lane_pair both = TX_SLEEF(sincos, u35)(load(heading + row));
        store(sine + row, both.x);
        store(cosine + row, both.y);
    }
}

/* On an axis or a diagonal, the last digit decides ties, so those rows are left to the plain loop.
 */
static void kernel_HEADING(double *out, const double *const *operands, size_t rows)
{
    for (size_t stride = 0; stride < rows; stride += TX_STRIDE) {
        const double *x = operands[0] + stride, *y = operands[1] + stride;
        double headings[TX_STRIDE];
        for (size_t row = 0; row < TX_STRIDE; row += TX_LANES)
            store(headings + row, TX_SLEEF(atan2, u35)(load(x + row), load(y + row)));
        INDEPENDENT for (size_t row = 0; row < TX_STRIDE; row++)
        {
            double off_lines = x[row] * y[row] * (fabs(x[row]) - fabs(y[row]));
            out[stride + row] = off_lines == 0 ? NAN : checked(headings[row], off_lines);
        }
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

static void kernel_facing(double *sine, double *cosine, const double *heading, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        tx_vec2 facing = tx_sine_and_cosine(heading[row]);
        sine[row] = facing.x;
        cosine[row] = facing.y;
    }
}
#endif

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
const tx_kernels TX_KERNELS = {
    {TX_OPCODES(AS_ENTRY)}, divide_by_constant, kernel_facing, are_finite};
