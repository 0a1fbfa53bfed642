/* What the files of tx_check() share. check.c walks the packs and looks at settings, regexes and
 * the links between triggers, check_expressions.c at formulas and templates, check_drawings.c at
 * what callbacks draw, and check_import.c at what keeps Triggernometry from importing a file. */
#ifndef TX_PACK_CHECKER_H
#define TX_PACK_CHECKER_H

#include "pack/survey.h"

typedef struct tx_checker {
    tx_survey survey;
    bool lacks_a_pack; /* a file could not be read, so any variable or ID may exist */
    tx_pack_finding_fn *report;
    void *user;

    /* Where the walk is. */
    size_t pack;
    tx_map seen[TX_STORE_COUNT];         /* the variables that this trigger has read so far */
    tx_map meant_names[TX_PART_UNKNOWN]; /* for check_name(), by the kind of part */
    bool has_met_typed_action;
    const tx_trigger *trigger; /* NULL in a folder's own attributes */
    tx_regex *regex;           /* NULL if the trigger's is blank or did not compile */
    const tx_part *part;
    const tx_pack_field *field;
    tx_prepared source; /* what is being linted: the value, or one sort key in it */
    uint32_t offset;    /* where that starts in the value */
    tx_str written;     /* the same before anything was pasted */
    tx_mode mode;
    bool has_extras;        /* the expression has had its trigex-only error */
    const char *conversion; /* if set, the hint of the finding that is being reported */
} tx_checker;

/* Reports a finding about the checker's present part and field. The message's span is in the
 * attribute's value. Findings with one code and one `subject` have one cause. */
void tx_report_in_pack(tx_checker *c, tx_finding_kind kind, const char *code, tx_str subject,
                       const tx_error *message);

/* Reports a message at a span. One whose code is TX_OK is a warning with the given code; any other
 * is an error, which takes the name of its status for its code. */
void tx_report_about(tx_checker *c, const char *code, tx_str subject, tx_error *message,
                     tx_span span);

/* The same, for a message whose own text tells its cause apart from others. */
void tx_report_at(tx_checker *c, const char *code, tx_error *message, tx_span span);

static inline tx_span tx_whole_value(const tx_checker *c)
{
    return (tx_span){0, (uint32_t)tx_field_text(c->field).length};
}

/* Turns a span of `source`, which has been pasted into, into one of the attribute's value. */
tx_span tx_span_in_value(const tx_checker *c, size_t start, size_t end);

/* `source` is the present field's value, or a part of it. */
void tx_check_expression(tx_checker *c, tx_mode mode, tx_str source);
void tx_check_variable(tx_checker *c, tx_store store, tx_str name, tx_span span);

/* Reads the text of the present action, if that is a callback which draws. */
void tx_check_drawing(tx_checker *c, const tx_action *action);

/* Looks at the present part, which may be disabled. */
void tx_check_import(tx_checker *c);

#endif
