/* Quick code as a chain of calls: each instruction is a function that ends by calling the next.
 *
 * The compiler makes those calls jumps, so a run saves no registers and returns once. Where it does
 * not, TX_QUICK_INSTRUCTIONS bounds the stack. A link takes tx_run_number()'s own parameters, which
 * stay where they are all the way. */
#ifndef TX_FORMULA_CHAIN_H
#define TX_FORMULA_CHAIN_H

#include "formula/code.h"

/* Runs from the instruction `at` on, in the VM's own frame, and sets *number if the result is
 * finite. If not, a program is run again in full to find the cause; without one, it just fails. */
typedef tx_status tx_link(tx_vm *vm, const tx_program *program, double *number, tx_error *error,
                          const uint32_t *at);

/* By opcode. The sets give the same bits; the second rounds and chooses in one instruction. */
extern tx_link *const tx_portable_links[2 * TX_OP_COUNT], *const tx_avx2_links[2 * TX_OP_COUNT];

/* For instructions that the machine has. */
tx_link *const *tx_links_for(tx_simd simd);

#endif
