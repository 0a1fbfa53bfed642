/* The inside of the checker, shared by its files. */
#ifndef TX_ACT_CHECKER_H
#define TX_ACT_CHECKER_H

#include "act/attributes.h"
#include "act/check.h"
#include "act/env.h"
#include "act/variables.h"

enum { ACT_MESSAGE_SIZE = 320 };

/* Some findings stand or fall by what the rest of the files hold. */
typedef enum act_proviso {
    ACT_CERTAIN,
    ACT_UNLESS_SET, /* the subject is a variable of the store */
    /* For these two, the subject is a trigger's ID. */
    ACT_IF_TRIGGER_CAPTURES,
    ACT_IF_ACTIONS_CAPTURE /* as above, but conditions do not count */
} act_proviso;

/* A finding before it has its place. */
typedef struct act_remark {
    act_severity severity;
    const char *code, *message, *hint;
    act_span span;
    act_proviso proviso;
    const char *subject;
    tx_store store;
} act_remark;

struct act_checker {
    const tx_engine *engine;
    bool out_of_memory;

    /* Gathered from all the files. */
    struct act_record **records;
    size_t record_count, record_capacity;
    act_variables *variables;
    json_t *trigger_captures; /* by trigger ID, a named capture that it reads */
    json_t *action_captures;  /* the same without its conditions */
    bool incomplete;          /* some file broke off, so its variables are not all known */
    act_check_totals totals;

    /* Where the reader is. */
    const char *file;
    json_t *folders; /* their names, the innermost last */
    json_t *env;
    json_t *suspected; /* the variables that already have a finding in this file */
    struct {
        act_buffer name, id, pattern;
        tx_regex *regex; /* NULL if the pattern is blank or did not compile */
    } trigger;
    const act_element *element;
    const char *attribute;
    size_t attribute_line; /* 0 until it is needed */
    act_text value;
    act_pasted pasted;
};

/* findings.c: keeps a finding about the present attribute, or about the line if there is none. */
void act_add_finding(act_checker *checker, act_remark remark);
void act_free_findings(act_checker *checker);

/* check_value.c: these look at the present attribute. */
void act_check_value(act_checker *checker, act_use use);
void act_add_regex_fault(act_checker *checker, const tx_error *error, act_span span);

/* check_reads.c: the span is that of the attribute's value. */
void act_check_read(act_checker *checker, tx_store store, const char *name, act_span span);

#endif
