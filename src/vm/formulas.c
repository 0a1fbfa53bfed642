/* Running a formula's code on the values that it was compiled for. */
#include "state/state.h"
#include "vm/vm.h"

/* ---- Loads ----
 *
 * Each checks that a pasted value has the shape that the code expects. In doubt it says no, since
 * pasting and parsing is always right. */

/* A value as the one word that a formula would read, in a buffer if it had to be rewritten. */
typedef struct word {
    tx_str text;
    char buffer[128];
} word;

static bool read_word(const tx_value *value, bool may_be_empty, word *out)
{
    out->text = tx_spell(value, out->buffer);
    if (value->traits & TX_IS_NUMBER)
        return out->text.data[0] != '+';
    bool has_spaces;
    if (!tx_is_one_word(out->text, &has_spaces) ||
        (has_spaces && value->length > sizeof out->buffer))
        return false;
    if (has_spaces)
        out->text = (tx_str){out->buffer, tx_drop_spaces(out->text, out->buffer)};
    return may_be_empty || out->text.length > 0;
}

/* A word that stays as it was typed. */
static bool read_plain_word(const tx_scope *scope, const tx_value *value, bool may_be_empty,
                            word *out)
{
    return read_word(value, may_be_empty, out) &&
           (value->traits & TX_IS_NUMBER || !tx_is_named_number(scope, out->text));
}

/* A hex integer that is negative has no minus in its text, which a load would take it to have. */
static bool load_number(const tx_value *value, double *number)
{
    *number = value->number;
    return value->traits & TX_IS_NUMBER ||
           (tx_read_integer_word(tx_value_text(value), number) && *number >= 0);
}

static bool load_unsigned(const tx_value *value, double *number)
{
    return load_number(value, number) && !signbit(*number) && value->data[0] != '+';
}

static bool load_pair(const tx_value *value, double *numbers)
{
    tx_str text = tx_value_text(value);
    size_t comma = tx_str_find_char(text, ',');
    if (comma == TX_NOWHERE)
        return false;
    tx_str second = tx_str_from(text, comma + 1);
    second = tx_str_from(second, tx_str_starts(second, TX_STR(" ")));
    return tx_read_decimal(tx_str_slice(text, 0, comma), &numbers[0]) &&
           tx_read_decimal(second, &numbers[1]);
}

static bool load_number_or_word(const tx_scope *scope, const tx_load *load, const tx_value *value,
                                double *registers)
{
    word read;
    registers[0] = 1;
    registers[1] = value->number;
    if (value->traits & TX_IS_NUMBER)
        return true;
    if (!read_plain_word(scope, value, load->may_be_empty, &read))
        return false;
    registers[0] = tx_read_decimal(read.text, &registers[1]);
    return true;
}

static bool load_same(const tx_scope *scope, const tx_load *load, const tx_value *value,
                      const tx_value *other, double *same)
{
    word a, b;
    b.text = load->word;
    if (!read_plain_word(scope, value, load->may_be_empty, &a))
        return false;
    if (load->shape == TX_SHAPE_SAME_AS_HOLE &&
        !read_plain_word(scope, other, load->other_may_be_empty, &b))
        return false;
    *same = tx_str_equal(a.text, b.text);
    return true;
}

static TX_NOINLINE bool load_other(const tx_scope *scope, const tx_load *load,
                                   const tx_value *value, const tx_value *other, double *registers)
{
    word read;
    switch (load->shape) {
    case TX_SHAPE_NUMBER:
        return load_number(value, registers);
    case TX_SHAPE_UNSIGNED:
        return load_unsigned(value, registers);
    case TX_SHAPE_PRINTED:
        *registers = value->number;
        return value->traits & TX_IS_UNPRINTED || tx_read_printed(tx_value_text(value), registers);
    case TX_SHAPE_PAIR:
        return load_pair(value, registers);
    case TX_SHAPE_NUMBER_OR_WORD:
        return load_number_or_word(scope, load, value, registers);
    case TX_SHAPE_RAW:
        if (!read_word(value, true, &read) ||
            (scope->is_for_game && tx_find_constant(read.text, false)))
            return false;
        *registers = load->read(read.text);
        return true;
    default:
        return load_same(scope, load, value, other, registers);
    }
}

/* Whether the text has an e and then a sign, as 4.79E-05 does. */
static TX_NOINLINE bool has_signed_exponent(const tx_value *value)
{
    for (size_t at = 1; at < value->length; at++)
        if ((value->data[at] == '-' || value->data[at] == '+') &&
            tx_ascii_lower(value->data[at - 1]) == 'e')
            return true;
    return false;
}

/* Does one load. For the game, a number such as 4.79E-05 never fits, since only pasting can tell
 * whether the game reads it there. Returns the register after those that the load fills, or NULL if
 * the value does not have its shape. `other` is the value in the load's other hole, if it has one.
 */
static TX_INLINE double *load_value(const tx_scope *scope, const tx_load *load,
                                    const tx_value *value, const tx_value *other, double *registers)
{
    if (scope->is_for_game &&
        (has_signed_exponent(value) ||
         (load->shape == TX_SHAPE_SAME_AS_HOLE && has_signed_exponent(other))))
        return NULL;
    if (TX_LIKELY(load->shape == TX_SHAPE_NUMBER && value->traits & TX_IS_NUMBER)) {
        *registers = value->number;
        return registers + 1;
    }
    return load_other(scope, load, value, other, registers) ? registers + tx_load_width(load)
                                                            : NULL;
}

/* ---- Within a run ---- */

static TX_NOINLINE double *large_frame(tx_vm *vm, const tx_code *code)
{
    if (!TX_RESERVE(&vm->engine->allocator, vm->large_frame, vm->large_frame_capacity,
                    code->register_count))
        return tx_fail_memory(vm->call.error), NULL;
    return memcpy(vm->large_frame, vm->machine.frame, TX_INPUT_SLOTS * sizeof(double));
}

static TX_NOINLINE bool open_log(tx_vm *vm, const tx_code *code)
{
    vm->effects.log = tx_arena_array(vm->call.arena, tx_most_calls(code), sizeof *vm->effects.log);
    vm->effects.count = vm->effects.replayed = 0;
    return vm->effects.log || tx_fail_memory(vm->call.error);
}

double *tx_open_frame(tx_vm *vm, const tx_code *code)
{
    double *frame =
        code->register_count <= TX_QUICK_REGISTERS ? vm->machine.frame : large_frame(vm, code);
    if (!frame || (code->has_effects && !open_log(vm, code)))
        return NULL;
    tx_load_constants(code, frame);
    vm->has_read_inputs |= code->input_count > 0;
    return frame;
}

bool tx_exec_code(tx_vm *vm, const tx_code *code, double *frame, tx_outcome *outcome)
{
    double x = NAN;
    const uint32_t *entry = tx_instructions(code);
    if (!code->is_quick || tx_run_quick(&vm->machine, entry, NULL, &x, NULL) != TX_OK) {
        vm->effects.count = 0;
        x = tx_execute(entry, frame, &vm->effects);
    }
    outcome->is_vector = code->y != TX_NO_REGISTER;
    /* Adding 0 clears a negative zero. */
    outcome->value = tx_vec2_make(x + 0.0, outcome->is_vector ? frame[code->y] + 0.0 : 0);
    return isfinite(x);
}

bool tx_require_number(tx_vm *vm, const tx_outcome *outcome)
{
    return !outcome->is_vector ||
           tx_fail(vm->call.error, TX_ERROR_TYPE, "expected a number, but the result is a vector");
}

TX_FLATTEN tx_attempt tx_try_formula(tx_vm *vm, const tx_formula *formula, const tx_value *holes,
                                     tx_outcome *outcome)
{
    double *frame = tx_open_frame(vm, formula->code);
    if (!frame)
        return TX_ATTEMPT_FAILED;
    double *registers = frame + tx_first_pasted(formula->code);
    for (size_t i = 0; i < formula->load_count; i++) {
        const tx_load *load = &formula->loads[i];
        registers =
            load_value(&vm->scope, load, &holes[load->hole], &holes[load->other_hole], registers);
        if (!registers)
            return TX_ATTEMPT_MISFIT;
    }
    return tx_exec_code(vm, formula->code, frame, outcome) ? TX_ATTEMPT_SUCCEEDED
                                                           : TX_ATTEMPT_NOT_FINITE;
}

/* ---- Without a run ----
 *
 * Most formulas are short, and read only inputs, captures and variables. Those go straight to their
 * code. Anything else, and anything that goes wrong on the way, gets a full run. */

static TX_INLINE const tx_value *stored_value(const tx_vm *vm, const tx_step *step)
{
    return tx_state_value(vm->state, step->store, tx_value_text(&step->subject.constant),
                          step->hash);
}

/* Does the program's loads from this one on. */
static TX_NOINLINE bool load_stored_values(const tx_vm *vm, const tx_program *program,
                                           const tx_load *load, double *registers)
{
    for (; registers && load < program->loads_end; load++) {
        const tx_value *value = stored_value(vm, &program->plan->steps[load->hole]);
        if (!value || value->traits & TX_HAS_TEMPLATE_MARK)
            return false;
        registers = load_value(&program->scope, load, value, NULL, registers);
    }
    return registers != NULL;
}

/* Nearly all are plain numbers. A loop for just those makes no call, which halves its cost. */
static TX_INLINE bool load_stored_numbers(tx_vm *vm, const tx_program *program)
{
    double *registers = vm->machine.frame + tx_first_pasted(program->code);
    if (program->scope.is_for_game)
        return load_stored_values(vm, program, program->loads, registers);
    for (const tx_load *load = program->loads; load < program->loads_end; load++) {
        const tx_step *step = &program->plan->steps[load->hole];
        bool is_plain = load->shape == TX_SHAPE_NUMBER && tx_matches_exactly(step->store);
        const tx_value *value = is_plain ? stored_value(vm, step) : NULL;
        if (!value || !(value->traits & TX_IS_NUMBER))
            return load_stored_values(vm, program, load, registers);
        memcpy(registers++, &value->number,
               sizeof *registers); /* an integer move is ready sooner */
    }
    return true;
}

/* Readies the frame for a program's code, unless the program needs a full run. */
static TX_INLINE bool prepare_quick_run(tx_vm *vm, const tx_program *program)
{
    if (!program || !program->serial || program->scope.engine != vm->engine || vm->is_running ||
        vm->always_pastes)
        return false;
    tx_load_constants(program->code, vm->machine.frame);
    vm->ready = program->plan ? TX_NONE_READY : program->serial;
    vm->miss_count = 0;
    return !program->plan ||
           (!tx_has_shadowing_captures(vm->state) && load_stored_numbers(vm, program));
}

static TX_NOINLINE tx_status run_another(tx_vm *vm, const tx_program *program, double *number,
                                         tx_error *error)
{
    if (!prepare_quick_run(vm, program))
        return tx_exec_number_in_full(vm, program, number, error);
    return tx_run_quick(&vm->machine, program->entry, program, number, error);
}

tx_status tx_run_number(tx_vm *vm, const tx_program *program, double *number, tx_error *error)
{
    if (TX_LIKELY(program && program->serial == vm->ready))
        return tx_run_quick(&vm->machine, program->entry, program, number, error);
    return run_another(vm, program, number, error);
}

static TX_NOINLINE tx_status try_quick_run(tx_vm *vm, const tx_program *program, tx_result *result,
                                           tx_error *error)
{
    double number;
    if (prepare_quick_run(vm, program) &&
        tx_run_quick(&vm->machine, program->entry, NULL, &number, NULL) == TX_OK) {
        *result = (tx_result){.type = TX_NUMBER, .x = number, .text = ""};
        return TX_OK;
    }
    return tx_exec_in_full(vm, program, result, error);
}

tx_status tx_run(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error)
{
    return program && program->serial ? try_quick_run(vm, program, result, error)
                                      : tx_exec_in_full(vm, program, result, error);
}
