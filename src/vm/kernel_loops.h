/* The body of a set of kernels. Before including it, a file defines TX_FOR_COLUMNS and TX_KERNELS,
 * the name of the table. To use SLEEF it also defines TX_LANES, TX_SLEEF(name) and a type `lanes`.
 */
#include "bytecode/arithmetic.h"
#include "vm/kernels.h"

#if defined(__clang__)
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#else
#define INDEPENDENT
#endif

#define FOR_EACH_ROW(row) \
    for (size_t stride = 0; stride < rows; stride += TX_STRIDE) \
    INDEPENDENT for (size_t lane = 0, row = stride; lane < TX_STRIDE; lane++, (row)++)

#define OPERAND(index) in[index][row]
#define AS_KERNEL(name, arity, value) \
    static void kernel_##name(double *out, const double *const *operands, size_t rows) \
    { \
        const double *const in[] = {TX_OPERANDS_##arity(POINTER)}; \
        FOR_EACH_ROW(row) out[row] = op_##name(TX_OPERANDS_##arity(OPERAND)); \
    }
#define POINTER(index) operands[index]

TX_PLAIN_OPCODES(AS_KERNEL)
TX_FUSED_OPCODES(AS_KERNEL)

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

static void kernel_SIN(double *out, const double *const *operands, size_t rows)
{
    for (size_t row = 0; row < rows; row += TX_LANES)
        store(out + row, TX_SLEEF(sin)(load(operands[0] + row)));
}

static void kernel_COS(double *out, const double *const *operands, size_t rows)
{
    for (size_t row = 0; row < rows; row += TX_LANES)
        store(out + row, TX_SLEEF(cos)(load(operands[0] + row)));
}

static void kernel_facing(double *sine, double *cosine, const double *heading, size_t rows)
{
    for (size_t row = 0; row < rows; row += TX_LANES) {
        lane_pair both = TX_SLEEF(sincos)(load(heading + row));
        store(sine + row, both.x);
        store(cosine + row, both.y);
    }
}

/* On an axis or a diagonal, the last digit decides ties, so those rows are left to the C library.
 */
static void kernel_HEADING(double *out, const double *const *operands, size_t rows)
{
    for (size_t stride = 0; stride < rows; stride += TX_STRIDE) {
        const double *x = operands[0] + stride, *y = operands[1] + stride;
        double headings[TX_STRIDE];
        for (size_t row = 0; row < TX_STRIDE; row += TX_LANES)
            store(headings + row, TX_SLEEF(atan2)(load(x + row), load(y + row)));
        INDEPENDENT for (size_t row = 0; row < TX_STRIDE; row++)
        {
            double off_lines = x[row] * y[row] * (fabs(x[row]) - fabs(y[row]));
            out[stride + row] = off_lines == 0 ? NAN : headings[row] + taint(off_lines);
        }
    }
}
#else
TX_TRIGONOMETRIC_OPCODES(AS_KERNEL)

static void kernel_facing(double *sine, double *cosine, const double *heading, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        tx_vec2 facing = tx_heading_vector(heading[row]);
        sine[row] = facing.x;
        cosine[row] = facing.y;
    }
}
#endif

static bool kernel_settle(double *values, size_t rows)
{
    uint64_t faults = 0;
    FOR_EACH_ROW(row)
    {
        double fault = values[row] - values[row]; /* all zero bits, or else NaN */
        uint64_t bits;
        memcpy(&bits, &fault, sizeof bits);
        faults |= bits;
        values[row] += 0.0;
    }
    return faults == 0;
}

#define AS_ENTRY(name, arity, value) [TX_OP_##name] = kernel_##name,
const tx_kernels TX_KERNELS = {{TX_OPCODES(AS_ENTRY)}, kernel_facing, kernel_settle};
