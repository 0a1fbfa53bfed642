#include "assign/assigner.h"

#include "base/builder.h"
#include "formula/engine.h"
#include "state/state.h"
#include "vm/vm.h"

bool tx_start_assigning(tx_assigner *job, tx_vm *vm)
{
    *job = (tx_assigner){.engine = vm->engine, .vm = vm};
    tx_arena_init(&job->arena, &vm->engine->allocator, NULL, 0);
    return tx_vm_state(vm) ? tx_check_changeable(tx_vm_state(vm), &job->error) == TX_OK
                           : tx_fail(&job->error, TX_ERROR_USAGE, "the VM has no state to change");
}

tx_status tx_end_assigning(tx_assigner *job, bool succeeded, tx_error *error)
{
    tx_arena_free(&job->arena);
    if (succeeded)
        return TX_OK;
    job->error.start = job->error.end = 0;
    if (error)
        *error = job->error;
    return job->error.code;
}

const char *tx_wrapped(tx_assigner *job, const char *before, tx_str text, const char *after)
{
    tx_builder whole = tx_builder_in(&job->arena, SIZE_MAX / 4);
    tx_add(&whole, tx_str_of(before));
    tx_add(&whole, text);
    tx_add(&whole, tx_str_of(after));
    const char *string = tx_builder_finish(&whole).data;
    return whole.status == TX_OK || tx_fail_memory(&job->error) ? string : NULL;
}

bool tx_evaluate_wrapped(tx_assigner *job, const char *before, tx_str text, const char *after,
                         tx_result *result)
{
    const char *source = tx_wrapped(job, before, text, after);
    tx_program *program =
        source ? tx_vm_compile(job->vm, TX_FORMULA, source, TX_STRLEN, &job->error) : NULL;
    bool succeeded = program && tx_run(job->vm, program, result, &job->error) == TX_OK;
    tx_program_free(program);
    return succeeded;
}

bool tx_evaluate_typed_number(tx_assigner *job, tx_str formula, double *number)
{
    tx_result result = {.type = TX_TEXT};
    if (tx_trim(formula).length > 0 && !tx_evaluate_wrapped(job, "", formula, "", &result))
        return false;
    *number = result.x;
    return result.type == TX_NUMBER || tx_fail(&job->error, TX_ERROR_VALUE, "expected a number");
}

bool tx_prefix_error(tx_assigner *job, tx_str subject)
{
    tx_error cause = job->error;
    tx_set_error(&job->error, cause.code, "%.*s: %s", TX_QUOTE(subject), cause.message);
    memcpy(job->error.hint, cause.hint, sizeof cause.hint);
    return false;
}
