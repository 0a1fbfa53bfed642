/* A compiled expression. If it has placeholders, it has a plan: a step for each, inner ones first.
 *
 * Step i leaves its value in register i. Names, constant arguments, literal collections, regexes
 * and formulas are resolved when it is compiled. That assumes that no inner value is syntax to the
 * body around it; the step's holes say which traits would be, and the VM then pastes instead. */
#ifndef TX_TEMPLATE_PROGRAM_H
#define TX_TEMPLATE_PROGRAM_H

#include "builtins/call.h"
#include "formula/findings.h"

/* An inner placeholder. */
typedef struct tx_hole {
    tx_span span;
    uint32_t step;
    uint32_t guard; /* the traits of a value that would change how the body around it is read */
} tx_hole;

typedef struct tx_holes {
    tx_hole *at;
    size_t count;
} tx_holes;

typedef enum tx_operand_kind {
    TX_OPERAND_CONSTANT,
    TX_OPERAND_REGISTER,
    TX_OPERAND_JOIN, /* constants and registers, one after another */
    TX_OPERAND_FORMULA
} tx_operand_kind;

typedef struct tx_site tx_site;

typedef struct tx_operand {
    tx_operand_kind kind;
    bool trims;
    union {
        tx_value constant;
        uint32_t step;
        struct {
            const struct tx_operand *pieces;
            size_t piece_count;
        };
        const tx_site *site;
    };
} tx_operand;

typedef enum tx_site_role {
    TX_SITE_ROOT,    /* the whole source */
    TX_SITE_PLAIN,   /* in n: or if:, where it is trimmed */
    TX_SITE_INDEX,   /* it may also be the word `last` */
    TX_SITE_ARGUMENT /* its escapes are replaced */
} tx_site_role;

/* A formula at its place in the source. */
struct tx_site {
    tx_formula formula;

    /* The values that the formula's loads name, where one has to be joined, as 0x${id} has. If this
     * is NULL, the loads name the registers of the plan. */
    const tx_operand *operands;
    size_t operand_count;

    tx_span span;
    tx_holes holes;
    tx_site_role role;
};

typedef struct tx_invocation {
    const tx_method *method;
    const tx_operand *args;
    size_t count;

    bool is_prepared; /* these two are then what the method's `prepare` gave */
    const tx_collection *collection;
    void *regex;
} tx_invocation;

/* Name, and what the step does with its subject. */
#define TX_STEP_OPS(X) \
    X(VALUE)      /* looks the name up in the store */ \
    X(EXISTS)     /* says whether the store has the name */ \
    X(COLLECTION) /* invokes a method of the collection with that name */ \
    X(TEMPORARY)  /* invokes a method of the collection that it spells */ \
    X(FUNCTION)   /* invokes a string function on it */ \
    X(SPECIAL)    /* gives the state's answer for it, or else invokes the special name */ \
    X(ENTITY)     /* finds the entity with that key, and joins its invoked members */ \
    X(JOB)        /* invokes a member of the job with that key */ \
    X(NUMBER)     /* prints the formula's result */ \
    X(CHOICE)     /* picks one of the two arguments by the formula */ \
    X(TEXT)       /* gives it as it is */ \
    X(FORMULA)    /* the root of a formula: gives its result */ \
    X(PASTE)      /* has none: pastes its body and compiles that, every time */ \
    X(DEFER)      /* has none: pastes itself, to be scanned again with the text around it */

#define TX_AS_ENUM(name) TX_STEP_##name,
typedef enum tx_step_op { TX_STEP_OPS(TX_AS_ENUM) } tx_step_op;
#undef TX_AS_ENUM

typedef struct tx_step {
    tx_step_op op;
    tx_store store;
    tx_entity_source source;
    uint32_t hash;     /* of a constant name */
    bool is_required;  /* a missing name is an error */
    bool gives_stored; /* its result is a variable's own text, whatever named it */

    tx_holes holes;
    tx_operand subject;
    tx_invocation *invocations;
    size_t invocation_count;
    tx_span span, body;
} tx_step;

/* How reads and misses name the two entities that have no key. */
static inline tx_str tx_own_entity_name(tx_entity_source source)
{
    return source == TX_ENTITY_ME ? TX_STR("_me") : TX_STR("_tgt");
}

typedef struct tx_owned_regex {
    void *regex;
    struct tx_owned_regex *next;
} tx_owned_regex;

/* The last step is the root, which stands for the whole source. */
typedef struct tx_plan {
    tx_step *steps;
    size_t step_count;
    size_t depth; /* of its placeholders, which is the passes that pasting would take */
    tx_arena arena;
    tx_owned_regex *regexes;
} tx_plan;

struct tx_program {
    /* A unique number, or 0 if the program cannot go straight to its code. That takes quick code
     * which gives a number, and no placeholders but plain reads of stored values. A VM remembers
     * the last one that it ran, so it loads the constants only when the program changes. */
    uint64_t serial;
    const uint32_t *entry;            /* the first instruction, if it has a serial number */
    const tx_load *loads, *loads_end; /* each names a step that reads a stored value */

    const tx_code *code; /* of a formula that has no plan, or that has a serial number */
    tx_plan *plan;       /* NULL for a formula without placeholders */
    tx_scope scope;
    tx_str source; /* with the look-alikes that its formulas need as ASCII replaced */
    tx_str typed;  /* as it was given; spans are widened to its characters */
    size_t size;
    tx_mode mode;
    tx_meaning meaning;

    /* Gives a TX_ERROR_NOT_IN_GAME its hint. That takes tx_convert(), which lies above the VM. */
    void (*hint_game_text)(const tx_engine *engine, tx_mode mode, tx_str source, tx_error *error);

    /* Unless it is NULL, this changes the text once it is expanded, and before it is computed. A
     * simulator sets the two, on a program that was compiled as a template. */
    bool (*rewrite)(const tx_program *program, tx_call *call, tx_str *text);
    const void *rewriter;
};

static inline tx_span tx_whole_source(const tx_program *program)
{
    return (tx_span){0, (uint32_t)program->source.length};
}

/* The bytes that the steps of one source may take, and so may compiling one formula: 224 MiB, or
 * more if the source limit is raised. */
size_t tx_plan_limit(const tx_engine *engine);

/* With a reporter, most faults are reported instead, and the program is good only for freeing. */
tx_program *tx_compile_program(const tx_scope *scope, tx_mode mode, tx_str source,
                               const tx_reporter *reporter, tx_error *error);

#endif
