/* Making a VM, and its settings. */
#include "template/vm.h"

static void *find_regex(tx_call *call, tx_str pattern)
{
    tx_vm *vm = (tx_vm *)call;
    void *regex = tx_cached_regex(&vm->regexes, vm->engine, pattern, call->error);
    if (!regex) /* the error's span is one within the pattern */
        tx_blame_pasted(vm, pattern, (tx_span){0, 0});
    return regex;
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

static tx_status run_again(tx_machine *machine, const tx_program *program, double *number,
                           tx_error *error)
{
    tx_vm *vm = (void *)((char *)machine - offsetof(tx_vm, machine));
    return tx_exec_number_in_full(vm, program, number, error);
}

static tx_simd best_simd(void)
{
    return tx_kernels_for(TX_SIMD_AVX512) ? TX_SIMD_AVX512
           : tx_kernels_for(TX_SIMD_AVX2) ? TX_SIMD_AVX2
                                          : TX_SIMD_PORTABLE;
}

/* The time that the host has set in the state, or else the real one. */
static double read_clock(void *user)
{
    const tx_vm *vm = user;
    double now = tx_state_time(vm->state, TX_TIME_NOW);
    return isnan(now) ? vm->engine->services.now(vm->engine->services.user) : now;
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
    vm->machine.on_failure = run_again;
    vm->call.state = vm->state = state;
    vm->call.arena = &vm->run_arena;
    vm->call.services = &engine->services;
    vm->call.host = &vm->host;
    vm->call.hooks = &run_hooks;
    vm->call.random = fresh_seed(vm);
    vm->clock = (tx_services){.user = vm, .now = read_clock};
    vm->effects.environment = (tx_environment){&vm->call.random, &vm->clock};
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
    if (host && host->size == 0)
        return TX_ERROR_USAGE;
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
    return vm->machine.frame;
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
    vm->machine.links = tx_links_for(simd);
    return TX_OK;
}

uint64_t tx_vm_paste_count(const tx_vm *vm)
{
    return vm->paste_count;
}
