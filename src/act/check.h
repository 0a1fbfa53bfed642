/* Finds the faults in trigger packs without running them. */
#ifndef TX_ACT_CHECK_H
#define TX_ACT_CHECK_H

#include <trigex/trigex.h>

#include "act/pack.h"

typedef enum act_severity { ACT_ERROR, ACT_WARNING, ACT_NOTE } act_severity;

/* No text is NULL, and any may hold control characters from the pack. */
typedef struct act_finding {
    act_severity severity;
    const char *code, *message, *hint;
    const char *file;
    size_t line;
    const char *folder; /* "Raids / Floor 1" */
    const char *trigger;
    const char *attribute;
    size_t start, end;     /* the bytes of the attribute's value that are at fault */
    const char *excerpt;   /* the value, or the part of a long one around those bytes */
    size_t excerpt_offset; /* where that starts in the value */
} act_finding;

typedef struct act_check_totals {
    size_t triggers, expressions;
} act_check_totals;

typedef struct act_checker act_checker;

/* NULL when out of memory. */
act_checker *act_checker_new(const tx_engine *engine);
void act_checker_free(act_checker *checker);

/* Reads one more pack; `name` must outlast the checker. Malformed XML is a finding. Returns false,
 * with the cause in *fault, only if the file could not be read. */
bool act_check_pack(act_checker *checker, FILE *file, const char *name, act_pack_fault *fault);

/* Visits the findings in the order of the files. Call it after the last pack, since one pack may
 * set the variables that another reads. */
typedef void act_finding_fn(void *user, const act_finding *finding);
act_check_totals act_check_report(act_checker *checker, act_finding_fn *visit, void *user);

#endif
