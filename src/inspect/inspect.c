/* Looking into programs, runs and the tables of builtins. */
#include "vm/vm.h"

static tx_status lint(const tx_scope *scope, tx_mode mode, tx_str source, tx_reporter *reporter)
{
    tx_error error;
    reporter->typed = source;
    tx_program *program = tx_compile_program(scope, mode, source, reporter, &error);
    if (!program && error.code == TX_ERROR_MEMORY)
        return TX_ERROR_MEMORY;
    if (!program)
        tx_report_error(reporter, &error);
    tx_program_free(program);
    return TX_OK;
}

tx_status tx_lint(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                  tx_finding_fn *report, tx_read_fn *visit, void *user)
{
    tx_scope scope = tx_current_scope(engine);
    return lint(&scope, mode, tx_str_given(source, length),
                &(tx_reporter){.report = report, .visit = visit, .user = user});
}

/* Few hosts ask for this, so a program does not store the list. Its source is compiled again. */
tx_status tx_program_reads(const tx_program *program, tx_read_fn *visit, void *user)
{
    return lint(&program->scope, program->mode, program->typed,
                &(tx_reporter){.visit = visit, .user = user});
}

size_t tx_vm_misses(const tx_vm *vm, tx_read_fn *visit, void *user)
{
    for (size_t i = 0; visit && i < tx_smaller(vm->miss_count, TX_MISSES_KEPT); i++) {
        const tx_miss *miss = &vm->misses[i];
        tx_error cause = {0};
        tx_hint_miss(vm, miss, &cause);
        visit(user, &(tx_read){miss->kind, (int)miss->store, miss->name, miss->span.start,
                               miss->span.end, cause.hint});
    }
    return vm->miss_count;
}

static void report_misses(const tx_vm *vm, const tx_program *program)
{
    for (size_t i = 0; i < tx_smaller(vm->miss_count, TX_MISSES_KEPT); i++) {
        const tx_miss *miss = &vm->misses[i];
        tx_error message;
        tx_set_error(&message, TX_OK, "%.*s found nothing",
                     TX_QUOTE(tx_str_in(program->source, miss->span)));
        if (miss->kind == TX_READ_ENTITY)
            tx_set_hint(&message,
                        "no entity fits '%.*s', so its numbers are 0 and its name is empty",
                        (int)miss->length, miss->name);
        else if (miss->cause == TX_MISSED_NAME)
            tx_set_hint(&message, "set the %s '%s' first, or it counts as empty text",
                        tx_stores[miss->store].noun, miss->name);
        else
            tx_set_hint(&message, "what is missing counts as empty text");
        tx_hint_miss(vm, miss, &message);
        tx_at(&message, miss->span);
        tx_warn(vm->reporter, "not-found", &message);
    }
}

tx_status tx_explain(tx_vm *vm, const tx_program *program, tx_finding_fn *report, void *user,
                     tx_result *result, tx_error *error)
{
    if (vm->is_running || !program)
        return tx_begin_run(vm, program, error);
    const tx_reporter reporter = {.report = report, .user = user, .typed = program->typed};
    vm->reporter = &reporter;
    tx_status status = tx_begin_run(vm, program, error);
    if (status == TX_OK) {
        bool succeeded = tx_exec_program(vm, program, result);
        report_misses(vm, program);
        status = tx_end_run(vm, succeeded);
    }
    vm->reporter = NULL;
    return status;
}

tx_meaning tx_program_meaning(const tx_program *program)
{
    return program->meaning;
}

size_t tx_program_size(const tx_program *program)
{
    return program->size + (program->plan ? tx_arena_size(&program->plan->arena) : 0);
}

/* Every kind of row has its topic as its first field, so the casts are safe. */
const tx_topic *tx_topic_at(tx_topic_kind kind, size_t index)
{
    switch (kind) {
    case TX_TOPIC_FUNCTION:
        return (const tx_topic *)tx_function_at(index);
    case TX_TOPIC_CONSTANT:
        return (const tx_topic *)tx_constant_at(index);
    case TX_TOPIC_PREFIX:
        return (const tx_topic *)tx_prefix_at(index);
    default:
        return (const tx_topic *)tx_method_at(kind, index);
    }
}

const char *tx_topic_extras(tx_topic_kind kind, size_t index)
{
    const tx_function *function = kind == TX_TOPIC_FUNCTION ? tx_function_at(index) : NULL;
    return function ? function->added : NULL;
}
