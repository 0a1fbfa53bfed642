/* The VM's settings, and running programs. */
#include "vm/vm.h"
#include "state/lookup.h"
#include "vm/kernels.h"

static void *find_regex(tx_call *call, tx_str pattern)
{
    tx_vm *vm = (tx_vm *)call;
    return tx_cached_regex(&vm->regexes, vm->engine, pattern, call->error);
}

static bool evaluate(tx_call *call, tx_str formula, double *number)
{
    tx_vm *vm = (tx_vm *)call;
    tx_outcome outcome;
    if (!tx_evaluate_text(vm, formula, &outcome) || !tx_require_number(vm, &outcome))
        return tx_blame_pasted(vm, formula, (tx_span){0, 0});
    *number = outcome.value.x;
    return true;
}

static const tx_hooks run_hooks = {find_regex, evaluate, tx_filter_entities};

static tx_simd best_simd(void)
{
    return tx_kernels_for(TX_SIMD_AVX512) ? TX_SIMD_AVX512
           : tx_kernels_for(TX_SIMD_AVX2) ? TX_SIMD_AVX2
                                          : TX_SIMD_PORTABLE;
}

/* The clock tells runs of a program apart, and the address its VMs. */
static uint64_t fresh_seed(const tx_vm *vm)
{
    double now = vm->engine->services.now(vm->engine->services.user);
    uint64_t bits;
    memcpy(&bits, &now, sizeof bits);
    return bits * 0x9E3779B97F4A7C15U ^ (uintptr_t)vm;
}

tx_vm *tx_vm_new(const tx_engine *engine, tx_state *state)
{
    tx_vm *vm = tx_alloc_zeroed(&engine->allocator, sizeof *vm);
    if (!vm)
        return NULL;
    vm->engine = engine;
    vm->ready = TX_NONE_READY;
    vm->call.state = vm->state = state;
    vm->call.arena = &vm->run_arena;
    vm->call.services = &engine->services;
    vm->call.host = &vm->host;
    vm->call.hooks = &run_hooks;
    vm->call.random = fresh_seed(vm);
    vm->effects.world = (tx_world){&vm->call.random, &engine->services};
    tx_vm_set_simd(vm, best_simd());
    tx_arena_init(&vm->run_arena, &engine->allocator, vm->run_memory, sizeof vm->run_memory);
    tx_arena_init(&vm->body_arena, &engine->allocator, NULL, 0);
    tx_arena_init(&vm->formula_arena, &engine->allocator, NULL, 0);
    return vm;
}

void tx_vm_free(tx_vm *vm)
{
    if (!vm)
        return;
    const tx_allocator *allocator = &vm->engine->allocator;
    tx_arena_free(&vm->run_arena);
    tx_arena_free(&vm->body_arena);
    tx_arena_free(&vm->formula_arena);
    tx_free_formulas(&vm->formulas, allocator);
    tx_free_regexes(&vm->regexes, vm->engine);
    tx_free(allocator, vm->large_frame, vm->large_frame_capacity * sizeof(double));
    tx_free(allocator, vm->columns, vm->columns_capacity * sizeof(double));
    tx_free(allocator, vm, sizeof *vm);
}

tx_status tx_vm_set_state(tx_vm *vm, tx_state *state)
{
    if (vm->is_running)
        return TX_ERROR_BUSY;
    vm->call.state = vm->state = state;
    return TX_OK;
}

tx_status tx_vm_set_host(tx_vm *vm, const tx_host *host)
{
    if (vm->is_running)
        return TX_ERROR_BUSY;
    tx_copy_sized(&vm->host, sizeof vm->host, host);
    return TX_OK;
}

tx_status tx_vm_set_option(tx_vm *vm, tx_option option, bool on)
{
    if (vm->is_running)
        return TX_ERROR_BUSY;
    if (option != TX_OPTION_ALWAYS_PASTE && option != TX_OPTION_EXPAND_GAME_TEXT)
        return TX_ERROR_USAGE;
    *(option == TX_OPTION_ALWAYS_PASTE ? &vm->always_pastes : &vm->expands_game_text) = on;
    vm->ready = TX_NONE_READY;
    return TX_OK;
}

double *tx_vm_inputs(tx_vm *vm)
{
    return vm->frame;
}

void tx_vm_seed(tx_vm *vm, uint64_t seed)
{
    vm->call.random = seed;
}

tx_simd tx_vm_simd(const tx_vm *vm)
{
    return vm->simd;
}

tx_status tx_vm_set_simd(tx_vm *vm, tx_simd simd)
{
    if (!tx_kernels_for(simd))
        return TX_ERROR_UNSUPPORTED;
    vm->simd = simd;
    vm->links = tx_links_for(simd);
    return TX_OK;
}

uint64_t tx_vm_paste_count(const tx_vm *vm)
{
    return vm->paste_count;
}

static inline bool read_numbers(tx_vm *vm, const tx_program *program)
{
    double *pasted = vm->frame + tx_first_pasted(program->code);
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
    tx_load_constants(program->code, vm->frame);
    vm->ready = program->reads ? TX_NONE_READY : program->serial;
    vm->miss_count = 0;
    return !program->reads || read_numbers(vm, program);
}

static TX_NOINLINE tx_status run_another(tx_vm *vm, const tx_program *program, double *number,
                                         tx_error *error)
{
    if (!prepare_quick_run(vm, program))
        return tx_run_number_in_full(vm, program, number, error);
    return vm->links[*program->entry](vm, program, number, error, program->entry);
}

tx_status tx_run_number(tx_vm *vm, const tx_program *program, double *number, tx_error *error)
{
    if (TX_LIKELY(program && program->serial == vm->ready))
        return vm->links[*program->entry](vm, program, number, error, program->entry);
    return run_another(vm, program, number, error);
}

tx_status tx_run(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error)
{
    double number;
    if (prepare_quick_run(vm, program) &&
        vm->links[*program->entry](vm, NULL, &number, NULL, program->entry) == TX_OK) {
        *result = (tx_result){.type = TX_NUMBER, .x = number, .text = ""};
        return TX_OK;
    }
    tx_status status = tx_begin_run(vm, program, error);
    return status != TX_OK ? status : tx_end_run(vm, tx_run_program(vm, program, result));
}
