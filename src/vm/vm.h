/* A VM, and the run that is under way in it. */
#ifndef TX_VM_VM_H
#define TX_VM_VM_H

#include "bytecode/machine.h"
#include "template/planner.h"

/* A VM keeps this many of the regexes and filters that it had to compile while running. */
enum { TX_CACHED_REGEXES = 16, TX_CACHED_FILTERS = 32 };

typedef struct tx_filter tx_filter;

typedef struct tx_cached_regex {
    char *pattern;
    size_t length;
    void *regex;
} tx_cached_regex;

enum { TX_MISSES_KEPT = 16, TX_MISS_NAME_SIZE = 120, TX_NONE_READY = 2 };

typedef enum tx_miss_cause { TX_MISSED_NAME, TX_MISSED_ITEM, TX_MISSED_INDEX_0 } tx_miss_cause;

/* A look-up that found nothing. */
typedef struct tx_miss {
    tx_miss_cause cause;
    tx_read_kind kind;
    tx_store store;
    tx_span span;
    size_t length;
    char name[TX_MISS_NAME_SIZE];
} tx_miss;

struct tx_vm {
    tx_machine machine; /* first, so that tx_run_number() has no address to work out */
    tx_call call;

    /* The serial number of the program whose constants are in the frame, while tx_run_number()
     * could go straight to its code; otherwise TX_NONE_READY. */
    uint64_t ready;

    const tx_engine *engine;
    tx_state *state;
    tx_host host;
    bool has_host;
    tx_services clock; /* all that formulas need of the services */
    bool always_pastes, expands_game_text;
    bool marks_game_text; /* while a template runs whose result goes into a variable */
    tx_simd simd;
    uint64_t paste_count;

    /* Hears each value that is pasted by the definition, which with `always_pastes` is all. */
    void (*on_paste)(void *user, tx_str value);
    void *paste_user;

    /* The run. */
    bool is_running, holds_lock, is_past_memory_limit;
    bool has_read_inputs; /* only tx_run_columns() clears it */
    const tx_program *program;
    tx_scope scope;              /* the program's */
    const tx_reporter *reporter; /* only tx_explain() has one */
    tx_span place;               /* of the placeholder at hand */
    tx_effects effects;
    size_t miss_count;
    size_t work_left; /* see tx_charge_work() */

    tx_arena run_arena;     /* the values of one run */
    tx_arena body_arena;    /* one body that was pasted */
    tx_arena formula_arena; /* one formula that was pasted */
    tx_cached_regex regexes[TX_CACHED_REGEXES];
    size_t regexes_compiled;
    tx_filter *filters[TX_CACHED_FILTERS];
    double *large_frame, *columns;
    size_t large_frame_capacity, columns_capacity;

    double run_memory[1024]; /* so that most runs never allocate, not even the first */
    tx_miss misses[TX_MISSES_KEPT];
    tx_error unwanted_error;
};

static inline tx_vm *tx_vm_of(tx_call *call)
{
    return (tx_vm *)(void *)((char *)call - offsetof(tx_vm, call));
}

/* A formula's result. */
typedef struct tx_outcome {
    tx_vec2 value; /* a number is in x */
    bool is_vector;
} tx_outcome;

/* The text that steps refer to, and the values of those that have run. */
typedef struct tx_context {
    tx_str source;
    tx_value *registers;
} tx_context;

/* ---- vm.c ---- */

/* Every use of the VM's memory or callbacks lies between these two. */
tx_status tx_begin_run(tx_vm *vm, const tx_program *program, tx_error *error);
tx_status tx_end_run(tx_vm *vm, bool succeeded);

/* What tx_run() and tx_run_number() do when a program cannot go straight to its code. */
tx_status tx_exec_in_full(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error);
tx_status tx_exec_number_in_full(tx_vm *vm, const tx_program *program, double *number,
                                 tx_error *error);

static inline void tx_enter_program(tx_vm *vm, const tx_program *program)
{
    vm->program = program;
    vm->scope = program->scope;
}

/* A few bytes of text can stand for much parsing, again and again, so the tokens and placeholders
 * that a run parses have an allowance that goes with the text limit. It is enough for the longest
 * source. */
enum { TX_TEXT_PER_WORK = 15, TX_LEAST_WORK = 1 << 16 };
enum { TX_WORK_PER_NUMBERED = 2, TX_WORK_PER_BRACED = 4 }; /* the bytes of $1 and of ${x} */
enum { TX_WORK_PER_FILTER_BYTE = 16 }; /* each word is sought among the members */
bool tx_charge_work(tx_vm *vm, size_t amount);

bool tx_exec_program(tx_vm *vm, const tx_program *program, tx_result *result);

/* Computes a formula, or the text that a template gives. */
bool tx_exec_formula(tx_vm *vm, const tx_program *program, tx_outcome *outcome);

/* The source with everything pasted: a template's result, or the text that a formula computes. */
bool tx_exec_text(tx_vm *vm, const tx_program *program, tx_str *text);

/* ---- steps.c ---- */

/* A planner for text without placeholders. What it makes lies in the arena of the moment. */
static inline tx_planner tx_planner_in_run(tx_vm *vm, tx_str text, tx_step *step)
{
    return (tx_planner){.scope = &vm->scope,
                        .arena = vm->call.arena,
                        .error = vm->call.error,
                        .source = text,
                        .masked = text,
                        .step = step};
}

/* Runs every step but the root. Sets *root to that, or to NULL if a value has placeholders of its
 * own; vm->place is then the first such hole. */
bool tx_run_steps(tx_vm *vm, const tx_program *program, tx_context *context, const tx_step **root);

/* Compiles and runs a body that has no placeholders. The result lasts until the next such body. */
bool tx_exec_body(tx_vm *vm, tx_str body, bool has_game_text, tx_value *result);

/* A result as `${n:}` prints it. */
bool tx_value_of_outcome(tx_vm *vm, const tx_outcome *outcome, tx_value *value);

/* A constant or a register. */
static inline const tx_value *tx_piece(const tx_context *context, const tx_operand *operand)
{
    return operand->kind == TX_OPERAND_CONSTANT ? &operand->constant
                                                : &context->registers[operand->step];
}

/* The result ends in a NUL, is the caller's to change, and has only the TX_HAS_ traits. */
bool tx_join(tx_vm *vm, const tx_context *context, const tx_operand *pieces, size_t count,
             tx_value *joined);

/* Any operand but a formula. It may still be unprinted. */
bool tx_fetch(tx_vm *vm, const tx_context *context, const tx_operand *operand, tx_value *value);

/* Gives an unprinted value its text. */
bool tx_print(tx_vm *vm, tx_value *value);

/* Runs a method on call->subject, call->collection or call->entity, whichever it needs. */
bool tx_invoke(tx_vm *vm, const tx_context *context, const tx_invocation *invocation);

/* ---- expand.c ---- */

static inline void tx_add_value(tx_builder *builder, const tx_value *value)
{
    char digits[TX_NUMBER_SIZE];
    tx_add(builder, tx_spell(value, digits));
}

/* A span of the source with its holes filled. Text that will be scanned again needs
 * `marks_literals`, which puts TX_LITERAL_MARK before each `$` or brace that came from the game. */
bool tx_paste(tx_vm *vm, const tx_context *context, tx_span span, tx_holes holes,
              bool marks_literals, tx_str *text);

/* The definition of a template: replaces placeholders, pass after pass, until none is left. The
 * text is one that tx_paste() made, and is used up. */
bool tx_expand(tx_vm *vm, tx_str text, size_t passes_done, tx_str *expanded);

/* What is done to text once nothing more is expanded. In place; returns the new length. */
size_t tx_finish_expansion(char *text, size_t length, bool converts_currency_signs);

/* ---- formulas.c ---- */

/* A frame with the inputs and the code's constants; NULL on failure. */
double *tx_open_frame(tx_vm *vm, const tx_code *code);

/* Runs code on its frame. False means only that the result is not finite: no error is filled. */
bool tx_exec_code(tx_vm *vm, const tx_code *code, double *frame, tx_outcome *outcome);

typedef enum tx_attempt {
    TX_ATTEMPT_SUCCEEDED,
    TX_ATTEMPT_MISFIT,     /* a value does not have its shape; nothing has run */
    TX_ATTEMPT_NOT_FINITE, /* it ran and failed; pasting can say why */
    TX_ATTEMPT_FAILED      /* the error is filled */
} tx_attempt;

tx_attempt tx_try_formula(tx_vm *vm, const tx_formula *formula, const tx_value *holes,
                          tx_outcome *outcome);

bool tx_require_number(tx_vm *vm, const tx_outcome *outcome);

/* ---- pasted_formulas.c ---- */

/* Computes text that has no placeholders. An error's span is within that text. */
bool tx_evaluate_text(tx_vm *vm, tx_str text, tx_outcome *outcome);

/* The same for its tokens. The formula arena is used, not reset. */
bool tx_evaluate_tokens(tx_vm *vm, tx_str text, const tx_tokens *tokens, tx_outcome *outcome);

/* Resets the formula arena, and reads text that has no placeholders into it. */
bool tx_tokenize_text(tx_vm *vm, tx_str text, tx_tokens *tokens);

/* The evaluator's one rule: runs the site's code, or pastes its text if a value does not fit. */
bool tx_exec_site(tx_vm *vm, const tx_context *context, const tx_site *site, tx_outcome *outcome);

/* Turns an error within pasted text into one at a place in the source. Returns false. */
bool tx_blame_pasted(tx_vm *vm, tx_str pasted, tx_span place);

/* Writes "3" or "3, 4". */
enum { TX_OUTCOME_SIZE = 2 * TX_NUMBER_SIZE + 2 };
tx_str tx_format_outcome(const tx_outcome *outcome, char text[TX_OUTCOME_SIZE]);

/* ---- filter.c ---- */

bool tx_filter_entities(tx_call *call, tx_str text, tx_entity_cursor *cursor,
                        const tx_entity **found);

void tx_free_filters(tx_vm *vm);

/* ---- misses.c ---- */

/* For a name that a store lacks: if it is a bare name, is in another store or is nearly one that
 * exists, sets the hint and returns true. */
bool tx_hint_missing_name(const tx_vm *vm, tx_store store, tx_str name, tx_error *error);

/* Sets the hint if the likely cause of a look-up that found nothing is known. */
void tx_hint_miss(const tx_vm *vm, const tx_miss *miss, tx_error *error);

/* If the error is about a word that the state has as a capture or variable, says how to write it.
 */
void tx_hint_unknown_name(const tx_vm *vm, tx_str source, tx_error *error);

/* ---- queries.c: each is a whole run, and what it gives lasts until the next ---- */

/* The first `room` entities that fit the key as in ${_entity[key]}, in order. */
tx_status tx_select_entities(tx_vm *vm, bool is_for_game, tx_str key, const tx_entity **found,
                             size_t room, size_t *count, tx_error *error);

/* A member such as "X" or "DistanceTo(1, 2)", as text. NULL is the missing entity. If the member is
 * a plain property, its row may be given, which saves looking for that. */
tx_status tx_read_member(tx_vm *vm, bool is_for_game, const tx_entity *entity, tx_str member,
                         const tx_method *row, tx_str *text, tx_error *error);

#endif
