/* Compiling the body of one placeholder to a step.
 *
 * The same code serves a program's source, where a body has holes, and a body that was pasted at
 * run time, which has none. A hole is an inner placeholder, whose value is not known yet.
 *
 * Whoever cuts a part out of the body guards the holes in it: it names the traits of a value that
 * would have moved the cut, such as a comma among arguments. A step pastes and parses its body at
 * run time if a value has such a trait, or if nothing guards one of its holes. */
#ifndef TX_TEMPLATE_PLANNER_H
#define TX_TEMPLATE_PLANNER_H

#include "template/program.h"

/* What a planner has only while a program is compiled. */
typedef struct tx_compilation {
    tx_call call; /* for `prepare`; first, so that the regex hook finds the rest */
    tx_plan *plan;
    tx_arena *scratch;     /* reset for each formula */
    char *masked, *source; /* the planner's two texts, for replacing look-alikes */
    bool has_replaced;
    size_t postponed_count;      /* of faults that were left for a run to find */
    const tx_reporter *reporter; /* may be NULL */
    tx_meaning meaning;          /* of the latest formula */
} tx_compilation;

typedef struct tx_planner {
    const tx_scope *scope;
    tx_arena *arena; /* lasts as long as the step */
    tx_error *error;
    tx_compilation *compilation; /* NULL at run time */

    tx_str source;
    tx_str masked;         /* the source with its holes overwritten; every slice is one of this */
    tx_step *step;         /* its span, body and holes are set beforehand */
    size_t guarded;        /* how many of the step's holes have a guard so far */
    bool must_paste;       /* no guard would make some hole safe */
    bool is_beyond_repair; /* it failed, and no pasted value is likely to mend that */
} tx_planner;

/* ---- planner.c ---- */

bool tx_plan_body(tx_planner *planner);
bool tx_plan_capture(tx_planner *planner, tx_str name, bool is_required);

enum tx_text_option {
    TX_TRIM = 1 << 0,
    TX_UNESCAPE = 1 << 1,
    TX_DROP_SPACES = 1 << 2, /* a word of a formula */
    TX_FINAL = 1 << 3        /* the root's text: line breaks are \n */
};

tx_holes tx_holes_in(const tx_planner *planner, tx_str slice);
void tx_guard_holes(tx_planner *planner, tx_str slice, uint32_t guard);

/* Makes an operand of literal text and holes. Only the caller knows which characters would be
 * syntax around that text, so it is the caller that guards the holes. */
bool tx_plan_text(tx_planner *planner, tx_str slice, unsigned options, tx_operand *operand);

/* Splits and guards the arguments of the invocation's method. */
bool tx_plan_arguments(tx_planner *planner, tx_str name, tx_str args, uint32_t guard,
                       tx_invocation *invocation);

/* Compiling goes on after most faults, and describing one is slow. After a thousand it gives no
 * more spelling hints, and leaves formulas with holes to be pasted when they run. */
static inline bool tx_has_many_faults(const tx_planner *planner)
{
    return planner->compilation && planner->compilation->postponed_count > 1000;
}

static inline bool tx_blame_slice(const tx_planner *planner, tx_str slice)
{
    return tx_at(planner->error, tx_span_of(slice, planner->masked));
}

/* Plans `name` or `name(args)`, a member of that kind. */
bool tx_plan_member(tx_planner *planner, tx_topic_kind kind, tx_str text, uint32_t guard,
                    tx_invocation *invocation);

/* ---- slips.c ---- */

/* Improves an error in this source that a full-width character or an unclosed `${` has caused. */
void tx_find_cause(tx_error *error, tx_str source);
void tx_report_fault(const tx_reporter *reporter, tx_error *error);

/* The word that an error calls an unknown name, if the author typed it. Empty for any other error,
 * and for a word that a placeholder pasted. */
tx_str tx_unknown_name(const tx_error *error, tx_str source);

/* Each warns of likely slips in that part of a body or in the root's text, if anyone listens. */
void tx_lint_separators(const tx_planner *planner, tx_str items);
void tx_lint_entity_key(const tx_planner *planner, tx_str key);
void tx_lint_index(const tx_planner *planner, tx_str index);
void tx_lint_literal_text(const tx_planner *planner);

/* ---- site.c ---- */

/* Compiles a formula within a body. Its loads check the values that are pasted into it, so this
 * adds no guards; the caller adds those that protect the body around the formula. */
bool tx_plan_formula(tx_planner *planner, tx_str slice, tx_site_role role, tx_operand *operand);

/* Compiles a whole source that has no holes. The code lies in the compilation's scratch. */
const tx_code *tx_compile_plain_formula(tx_planner *planner);

/* Decides what to do after a failure in a slice. True if it can be left for the run to find. */
bool tx_postpone_failure(tx_planner *planner, tx_str slice);

#endif
