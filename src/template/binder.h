/* Compiling the body of one placeholder to a step.
 *
 * The same code serves a program's source, where a body has holes, and a body that was pasted at
 * run time, which has none. Each part that is cut out of the body claims the holes in it, and names
 * the traits that would have moved the cut. A hole that nothing claims makes the step paste. */
#ifndef TX_TEMPLATE_BINDER_H
#define TX_TEMPLATE_BINDER_H

#include "formula/findings.h"
#include "template/plan.h"

/* What a binder has only while a program is compiled. */
typedef struct tx_workshop {
    tx_call call; /* for `prepare`; first, so that the regex hook finds the rest */
    tx_plan *plan;
    tx_arena *scratch;     /* reset for each formula */
    char *masked, *source; /* the binder's two texts, for replacing look-alikes */
    bool has_replaced;
    const tx_reporter *reporter; /* may be NULL */
    tx_meaning meaning;          /* of the latest formula */
} tx_workshop;

typedef struct tx_binder {
    const tx_scope *scope;
    tx_arena *arena; /* lasts as long as the step */
    tx_error *error;
    tx_workshop *workshop; /* NULL at run time */

    tx_str source;
    tx_str masked; /* the source with its holes overwritten; every slice is one of this */
    tx_step *step; /* its span, body and holes are set beforehand */
    size_t claimed;
    bool must_paste;
    bool is_beyond_repair; /* it failed, and no pasted value is likely to mend that */
} tx_binder;

/* ---- body.c, access.c ---- */

bool tx_plan_body(tx_binder *binder);
bool tx_plan_capture(tx_binder *binder, tx_str name, bool is_required);
bool tx_plan_collection(tx_binder *binder, const tx_prefix *prefix, tx_str rest);

/* Whether the body is a plain special name, or could be nothing but one with an index or member. */
bool tx_looks_special(tx_str body);
bool tx_plan_special(tx_binder *binder, tx_str body);

/* Makes the step run the method on the whole body, as what a host answers needs. */
bool tx_plan_question(tx_binder *binder, const tx_method *method);

/* ---- operands.c ---- */

enum tx_text_option {
    TX_TRIM = 1 << 0,
    TX_UNESCAPE = 1 << 1,
    TX_DROP_SPACES = 1 << 2, /* a word of a formula */
    TX_FINAL = 1 << 3        /* the root's text: line breaks are \n */
};

tx_holes tx_holes_in(const tx_binder *binder, tx_str slice);
void tx_claim(tx_binder *binder, tx_str slice, uint32_t forbidden);

/* Neither claims its holes. */
bool tx_plan_text(tx_binder *binder, tx_str slice, unsigned options, tx_operand *operand);
tx_operand tx_constant_operand(tx_str text);

/* Splits and claims the arguments of the invocation's method. */
bool tx_plan_arguments(tx_binder *binder, tx_str name, tx_str args, uint32_t forbidden,
                       tx_invocation *invocation);

/* Gives the step that many invocations, all zero. */
tx_invocation *tx_add_invocations(tx_binder *binder, size_t count);

/* The method with that name, or an error with a suggestion. */
const tx_method *tx_plan_method_name(tx_binder *binder, tx_topic_kind kind, tx_str name);

/* Makes the slice the subject: a name in the step's store. */
bool tx_plan_name(tx_binder *binder, tx_str name);

void tx_note_read(const tx_binder *binder, tx_read_kind kind, tx_store store,
                  const tx_operand *name);

static inline bool tx_blame_slice(const tx_binder *binder, tx_str slice)
{
    return tx_at(binder->error, tx_span_of(slice, binder->masked));
}

/* ---- site.c ---- */

/* Does not claim its holes. */
bool tx_plan_formula(tx_binder *binder, tx_str slice, tx_site_role role, tx_operand *operand);

/* Compiles a slice that has no holes. The formula lies in the workshop's scratch. */
bool tx_compile_plain_formula(tx_binder *binder, tx_str slice, tx_formula *formula);

/* Decides what to do after a failure in a slice. True if it can be left for the run to find. */
bool tx_postpone_failure(tx_binder *binder, tx_str slice);

#endif
