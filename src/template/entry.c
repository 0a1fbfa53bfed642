/* Running a program. A short formula over inputs and stored numbers goes straight to its code;
 * anything else, and anything that goes wrong on the way, gets a full run. */
#include "state/lookup.h"
#include "template/vm.h"

static inline bool read_numbers(tx_vm *vm, const tx_program *program)
{
    double *pasted = vm->machine.frame + tx_first_pasted(program->code);
    for (const tx_step *read = program->reads, *end = read + program->read_count; read < end;
         read++) {
        const tx_value *value = tx_state_value(vm->state, read->store,
                                               tx_value_text(&read->subject.constant), read->hash);
        if (!value || !(value->traits & TX_IS_NUMBER))
            return false;
        *pasted++ = value->number;
    }
    return !tx_state_has_odd_captures(vm->state);
}

/* Readies the frame for a program's code, unless the program needs a full run. */
static inline bool prepare_quick_run(tx_vm *vm, const tx_program *program)
{
    if (!program || !program->serial || program->scope.engine != vm->engine || vm->is_running ||
        vm->always_pastes)
        return false;
    tx_load_constants(program->code, vm->machine.frame);
    vm->ready = program->reads ? TX_NONE_READY : program->serial;
    vm->miss_count = 0;
    return !program->reads || read_numbers(vm, program);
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

tx_status tx_run(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error)
{
    double number;
    if (prepare_quick_run(vm, program) &&
        tx_run_quick(&vm->machine, program->entry, NULL, &number, NULL) == TX_OK) {
        *result = (tx_result){.type = TX_NUMBER, .x = number, .text = ""};
        return TX_OK;
    }
    tx_status status = tx_begin_run(vm, program, error);
    return status != TX_OK ? status : tx_end_run(vm, tx_exec_program(vm, program, result));
}
