/* The three ways to run bytecode.
 *
 * - tx_execute() is a plain loop, and runs any code.
 * - Short code without effects runs as a chain of links: each is a function that does one to three
 *   instructions and ends by calling the next. Compilers turn those calls into jumps, so a run
 *   saves no registers and returns once. If they do not, TX_QUICK_INSTRUCTIONS bounds the stack.
 * - Over columns, each instruction or two is a kernel: a vectorised loop over a block of rows. */
#ifndef TX_BYTECODE_MACHINE_H
#define TX_BYTECODE_MACHINE_H

#include <math.h>

#include "bytecode/code.h"

#ifndef TX_HAVE_X86_KERNELS
#if defined(__x86_64__) && defined(__GNUC__)
#define TX_HAVE_X86_KERNELS 1
#else
#define TX_HAVE_X86_KERNELS 0
#endif
#endif

/* WebAssembly checks every indirect call and cannot make it a jump, so there links are slower than
 * the plain loop. That then runs quick code as well, and takes its skips. */
#ifdef __wasm__
#define TX_HAVE_LINKS 0
#else
#define TX_HAVE_LINKS 1
#endif

/* ---- The plain loop ---- */

/* What calls with effects need. Their results are logged, so that finding the cause of a failure
 * can run the formula again without calling the host twice. */
typedef struct tx_effects {
    tx_environment environment;
    double *log; /* has room for every call of the code */
    size_t count, replayed;
} tx_effects;

static inline size_t tx_most_calls(const tx_code *code)
{
    return code->size / (TX_CALL_ARGS * sizeof(uint32_t));
}

/* Copies the code's constants into a frame. A copy of a fixed size is the quickest, and both have
 * room for it. */
static inline void tx_load_constants(const tx_code *code, double *frame)
{
    memcpy(frame + TX_FIRST_CONSTANT, code->constants, TX_QUICK_CONSTANTS * sizeof(double));
    for (uint32_t i = TX_QUICK_CONSTANTS; i < code->constant_count; i++)
        frame[TX_FIRST_CONSTANT + i] = code->constants[i];
}

/* `effects` may be NULL if the code has none. */
double tx_execute(const uint32_t *instruction, double *frame, tx_effects *effects);
void tx_execute_call(const uint32_t *at, double *frame, tx_effects *effects);

/* ---- Links ---- */

typedef struct tx_machine tx_machine;

/* The first four parameters are those of tx_run_number(), so no link has to move them. `first` is
 * the value of the first operand of the instruction at `at`. */
typedef tx_status tx_link(tx_machine *machine, const tx_program *program, double *number,
                          tx_error *error, const uint32_t *at, double first);

struct tx_machine {
    double frame[TX_QUICK_REGISTERS + TX_QUICK_CONSTANTS];

    /* A copy of the table, so that going to the next link needs no pointer to it. */
    tx_link *links[TX_ENDING_COUNT * TX_LINK_COUNT];

    /* Called when a program's result is not finite, to run it again and find the cause. */
    tx_status (*on_failure)(tx_machine *machine, const tx_program *program, double *number,
                            tx_error *error);
};

/* Runs quick code in the machine's frame, and sets *number if the result is finite. Otherwise it
 * calls on_failure, or just gives TX_ERROR_MATH if `program` is NULL. */
static inline tx_status tx_run_quick(tx_machine *machine, const uint32_t *entry,
                                     const tx_program *program, double *number, tx_error *error)
{
    if (TX_HAVE_LINKS)
        return machine->links[tx_link_at(entry)](machine, program, number, error, entry,
                                                 machine->frame[entry[2]]);
    double result = tx_execute(entry, machine->frame, NULL);
    if (!isfinite(result))
        return program ? machine->on_failure(machine, program, number, error) : TX_ERROR_MATH;
    *number = result + 0.0; /* clears a negative zero */
    return TX_OK;
}

/* Both sets give the same bits, but the second may give NaN for a rare hard case, which the plain
 * loop then has to do. The processor must have the instructions. */
extern tx_link *const tx_portable_links[TX_ENDING_COUNT * TX_LINK_COUNT],
    *const tx_avx2_links[TX_ENDING_COUNT * TX_LINK_COUNT];
tx_link *const *tx_links_for(tx_simd simd);

/* ---- Kernels ---- */

/* A kernel does a whole number of strides, so that no loop needs a tail. */
enum { TX_STRIDE = 32 };

/* An output may be one of the operands, but overlaps none otherwise. A kernel gives no negative
 * zero. It may give NaN for a row that is merely hard, since the plain loop repeats every row that
 * fails. */
typedef void tx_kernel(double *out, const double *const *operands, size_t rows);

/* Loads are what a kernel waits for, so it has forms that keep some operands in a register. Bit i
 * of `uniform` says that operand i must be the same in all rows, and only its first is read. */
typedef struct tx_kernel_form {
    unsigned uniform;
    tx_kernel *run;
} tx_kernel_form;

/* Each list of forms has the best first, and ends with one that needs nothing. */
typedef struct tx_kernels {
    const tx_kernel_form *by_opcode[TX_LISTED_OP_COUNT];

    /* Two of + - * / in one loop: by the first, the last, and the place of the first's result in
     * the last. The operands are the first's two and the last's other one. */
    const tx_kernel_form *by_pair[TX_ARITHMETIC_COUNT][TX_ARITHMETIC_COUNT][2];

    bool (*all_skip)(tx_op skip, const double *const *operands, size_t rows);

    /* May also say no to values that are merely huge. */
    bool (*are_finite)(const double *values, size_t rows);
} tx_kernels;

extern const tx_kernels tx_portable_kernels, tx_avx2_kernels, tx_avx512_kernels;

/* NULL if this machine lacks the instructions. */
const tx_kernels *tx_kernels_for(tx_simd simd);

#endif
