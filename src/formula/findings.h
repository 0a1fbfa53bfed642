/* Telling a host what tx_lint() and tx_explain() find. */
#ifndef TX_FORMULA_FINDINGS_H
#define TX_FORMULA_FINDINGS_H

#include "formula/formula.h"

typedef struct tx_reporter {
    tx_finding_fn *report; /* either may be NULL */
    tx_read_fn *visit;
    void *user;
    tx_str typed; /* the source */

    /* For findings in text that is not the source: where each span of it came from. May be NULL. */
    tx_span (*locate)(const void *origin, tx_span span);
    const void *origin;

    /* The offsets in that text of the minus signs that values brought, in rising order. */
    const uint32_t *signs;
    size_t sign_count;

    /* Is told where each formula lies in the source. May be NULL. */
    void (*formula)(void *user, tx_span span, bool is_argument);
} tx_reporter;

/* The texts need not end in a NUL, and long ones are cut short. */
void tx_report_finding(const tx_reporter *reporter, tx_finding_kind kind, const char *code,
                       tx_span span, tx_str text, tx_str detail);
void tx_report_error(const tx_reporter *reporter, const tx_error *error);
void tx_warn(const tx_reporter *reporter, const char *code, const tx_error *message);

/* A name with no data is one that is computed. */
void tx_report_read(const tx_reporter *reporter, tx_read_kind kind, int store, tx_str name,
                    tx_span span);

/* Reports what a formula reads, and what in it Triggernometry would reject. */
void tx_lint_formula(const tx_reporter *reporter, const tx_compiler *compiler);

/* Reports the traps of the language: with a frame, those that changed a value; without one, those
 * that could. */
void tx_report_traps(const tx_reporter *reporter, const tx_trace *trace);

#endif
