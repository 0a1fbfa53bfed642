/* A compiled expression. */
#ifndef TX_COMPILER_PROGRAM_H
#define TX_COMPILER_PROGRAM_H

#include "compiler/findings.h"
#include "compiler/plan.h"

/* The registers that every VM has beyond its inputs. Code that needs more gets a frame of its own.
 */
enum { TX_QUICK_REGISTERS = TX_INPUT_SLOTS + 256 };

struct tx_program {
    /* The engine, if the program is a number that its code alone computes in a VM's own frame.
     * One comparison then lets tx_run_number() skip all else. */
    const void *quick_engine;

    const tx_code *code; /* of a formula without placeholders; every other program has a plan */
    tx_plan *plan;
    tx_scope scope;
    tx_str source; /* with the look-alikes that its formulas need as ASCII replaced */
    size_t size;
    tx_mode mode;
    tx_meaning meaning;
};

/* With a reporter, most faults are reported instead, and the program is good only for freeing. */
tx_program *tx_compile_program(const tx_scope *scope, tx_mode mode, tx_str source,
                               const tx_reporter *reporter, tx_error *error);

#endif
