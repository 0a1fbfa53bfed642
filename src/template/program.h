/* A compiled expression. */
#ifndef TX_TEMPLATE_PROGRAM_H
#define TX_TEMPLATE_PROGRAM_H

#include "formula/findings.h"
#include "template/plan.h"

struct tx_program {
    /* Of a number that quick code alone computes: what tells it from every other program, and its
     * first instruction. The serial number of any other is 0. */
    uint64_t serial;
    const uint32_t *entry;

    /* If such a formula has placeholders, each is a plain read of a stored value, and these steps
     * fill its pasted registers in order, as long as the values are numbers. */
    const tx_step *reads;
    uint32_t read_count;

    const tx_code *code; /* of a formula that has no plan, or that has a serial number */
    tx_plan *plan;       /* NULL for a formula without placeholders */
    tx_scope scope;
    tx_str source; /* with the look-alikes that its formulas need as ASCII replaced */
    tx_str typed;  /* as it was given; spans are widened to its characters */
    size_t size;
    tx_mode mode;
    tx_meaning meaning;
};

/* With a reporter, most faults are reported instead, and the program is good only for freeing. */
tx_program *tx_compile_program(const tx_scope *scope, tx_mode mode, tx_str source,
                               const tx_reporter *reporter, tx_error *error);

#endif
