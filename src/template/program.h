/* A compiled expression. */
#ifndef TX_TEMPLATE_PROGRAM_H
#define TX_TEMPLATE_PROGRAM_H

#include "formula/findings.h"
#include "template/plan.h"

struct tx_program {
    /* A unique ID, or 0 if the program cannot go straight to its code. That takes quick code which
     * gives a number, and no placeholders but plain reads of stored values. A VM remembers the last
     * ID that it ran, so it loads the constants only when the program changes. */
    uint64_t serial;
    const uint32_t *entry;            /* the first instruction, if there is an ID */
    const tx_load *loads, *loads_end; /* each names a step that reads a stored value */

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
