/* Each instruction as a loop over a block of rows, once for each instruction set. */
#ifndef TX_FORMULA_KERNELS_H
#define TX_FORMULA_KERNELS_H

#include <stddef.h>

#include "formula/code.h"

/* A kernel does a whole number of strides, so that no loop needs a tail. */
enum { TX_STRIDE = 32 };

/* An output may be one of the operands, but overlaps none otherwise. A kernel gives no negative
 * zero. It may give NaN for a row that is merely hard, since the scalar loop repeats every row that
 * fails. */
typedef void tx_kernel(double *out, const double *const *operands, size_t rows);

/* Loads are what a kernel waits for, so it has forms that keep some operands in a register. Bit i
 * of `uniform` says that operand i must be the same in all rows, and only its first is read. */
typedef struct tx_kernel_form {
    unsigned uniform;
    tx_kernel *run;
} tx_kernel_form;

typedef struct tx_kernels {
    const tx_kernel_form *by_opcode[TX_OP_FACING]; /* the best first; the last needs nothing */
    void (*facing)(double *sine, double *cosine, const double *heading, size_t rows);

    /* May also say no to values that are merely huge. */
    bool (*are_finite)(const double *values, size_t rows);
} tx_kernels;

#if defined(__x86_64__) && defined(__GNUC__)
#define TX_HAVE_X86_KERNELS 1
#else
#define TX_HAVE_X86_KERNELS 0
#endif
extern const tx_kernels tx_portable_kernels, tx_avx2_kernels, tx_avx512_kernels;

/* NULL if this machine lacks the instructions. */
const tx_kernels *tx_kernels_for(tx_simd simd);

#endif
