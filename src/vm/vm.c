/* Making a VM, its settings, and running a whole program on it. */
#include "vm/vm.h"

/* ---- What builtins ask of a VM ---- */

static void free_regex(const tx_engine *engine, const tx_cached_regex *entry)
{
    if (entry->regex)
        engine->services.regex_free(engine->services.user, entry->regex);
    tx_free(&engine->allocator, entry->pattern, entry->length + 1);
}

/* Finds it in the cache, or compiles it in place of the oldest. It lasts until the next call. */
static void *find_regex(tx_call *call, tx_str pattern)
{
    tx_vm *vm = tx_vm_of(call);
    for (const tx_cached_regex *entry = vm->regexes; entry < vm->regexes + TX_CACHED_REGEXES;
         entry++)
        if (entry->regex && tx_str_equal((tx_str){entry->pattern, entry->length}, pattern))
            return entry->regex;
    tx_cached_regex added = {tx_alloc(&vm->engine->allocator, pattern.length + 1), pattern.length,
                             NULL};
    if (!added.pattern)
        return tx_fail_memory(call->error), NULL;
    memcpy(added.pattern, pattern.data, pattern.length);
    added.regex = tx_compile_regex(call->services, &vm->engine->allocator, pattern, call->error);
    if (!added.regex) {
        free_regex(vm->engine, &added);
        tx_blame_pasted(vm, pattern, (tx_span){0, 0}); /* the span was one within the pattern */
        return NULL;
    }
    tx_cached_regex *oldest = &vm->regexes[vm->regexes_compiled++ % TX_CACHED_REGEXES];
    free_regex(vm->engine, oldest);
    *oldest = added;
    return added.regex;
}

static bool evaluate(tx_call *call, tx_str formula, double *number)
{
    tx_vm *vm = tx_vm_of(call);
    tx_outcome outcome;
    if (!tx_evaluate_text(vm, formula, &outcome) || !tx_require_number(vm, &outcome))
        return tx_blame_pasted(vm, formula, (tx_span){0, 0});
    *number = outcome.value.x;
    return true;
}

static const tx_hooks run_hooks = {find_regex, evaluate, tx_filter_entities};

/* ---- A VM and its settings ---- */

static tx_status run_again(tx_machine *machine, const tx_program *program, double *number,
                           tx_error *error)
{
    return tx_exec_number_in_full((tx_vm *)machine, program, number, error);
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

/* The clock differs from one process to the next, and the address among the VMs of one process. */
static uint64_t fresh_seed(const tx_vm *vm)
{
    double now = vm->engine->services.now(vm->engine->services.user);
    uint64_t bits;
    memcpy(&bits, &now, sizeof bits);
    return bits * 0x9E3779B97F4A7C15U ^ (uintptr_t)vm;
}

/* The bytes that a run's arenas and its program's steps may take together: 448 MiB, or more if the
 * source or text limit is raised. */
static uint64_t memory_limit(const tx_engine *engine)
{
    uint64_t by_source = 2 * (uint64_t)tx_plan_limit(engine);
    uint64_t by_text = 7 * (uint64_t)engine->limits[TX_LIMIT_TEXT];
    return by_source > by_text ? by_source : by_text;
}

static void *allocate_for_run(void *user, void *block, size_t old_size, size_t new_size)
{
    tx_vm *vm = user;
    if (new_size > 0) {
        const tx_plan *plan = vm->program->plan;
        uint64_t total = (uint64_t)new_size + tx_arena_size(&vm->run_arena) +
                         tx_arena_size(&vm->body_arena) + tx_arena_size(&vm->formula_arena) +
                         (plan ? tx_arena_size(&plan->arena) : 0);
        vm->is_past_memory_limit = total > memory_limit(vm->engine);
        if (vm->is_past_memory_limit)
            return NULL;
    }
    const tx_allocator *host = &vm->engine->allocator;
    return host->allocate(host->user, block, old_size, new_size);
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
    tx_allocator limited = {allocate_for_run, vm};
    tx_arena_init(&vm->run_arena, &limited, vm->run_memory, sizeof vm->run_memory);
    tx_arena_init(&vm->body_arena, &limited, NULL, 0);
    tx_arena_init(&vm->formula_arena, &limited, NULL, 0);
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
    for (size_t i = 0; i < TX_CACHED_REGEXES; i++)
        free_regex(vm->engine, &vm->regexes[i]);
    tx_free_filters(vm);
    tx_free(allocator, vm->large_frame, vm->large_frame_capacity * sizeof(double));
    tx_free(allocator, vm->columns, vm->columns_capacity * sizeof(double));
    tx_free(allocator, vm, sizeof *vm);
}

tx_state *tx_vm_state(const tx_vm *vm)
{
    return vm->state;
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
    vm->host = host ? *host : (tx_host){0};
    vm->has_host = host != NULL;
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
    if (TX_HAVE_LINKS)
        memcpy(vm->machine.links, tx_links_for(simd), sizeof vm->machine.links);
    return TX_OK;
}

uint64_t tx_vm_paste_count(const tx_vm *vm)
{
    return vm->paste_count;
}

/* ---- Runs ---- */

tx_status tx_begin_run(tx_vm *vm, const tx_program *program, tx_error *error)
{
    if (vm->is_running)
        return tx_fail_status(error, TX_ERROR_BUSY, "a callback cannot use the VM that called it");
    if (!program || program->scope.engine != vm->engine)
        return tx_fail_status(error, TX_ERROR_USAGE, "the program is not one of this VM's engine");
    vm->is_running = true;
    vm->ready = TX_NONE_READY;
    tx_enter_program(vm, program);
    vm->miss_count = 0;
    vm->call.error = error ? error : &vm->unwanted_error;
    vm->call.text_left = vm->call.text_limit = vm->engine->limits[TX_LIMIT_TEXT];
    vm->call.regex_steps = vm->engine->limits[TX_LIMIT_REGEX_STEPS];
    vm->call.scan_left = tx_scan_limit(&vm->call);
    vm->call.regex_searches = 0;
    vm->call.regex_ms = 0;
    vm->work_left = vm->call.text_limit / TX_TEXT_PER_WORK + TX_LEAST_WORK;
    tx_arena_reset(&vm->run_arena);

    /* Only a callback could change the state during a run, so a run without any skips the lock. */
    vm->holds_lock = vm->state && (vm->has_host || vm->engine->calls_host || vm->reporter);
    if (vm->holds_lock)
        tx_state_lock(vm->state);
    return TX_OK;
}

static TX_COLD tx_status finish_error(tx_vm *vm)
{
    const tx_program *program = vm->program;
    tx_span span = tx_whole_characters(program->typed, tx_error_span(vm->call.error));
    if (vm->call.error->code == TX_ERROR_MEMORY && vm->is_past_memory_limit)
        tx_set_error(vm->call.error, TX_ERROR_LIMIT,
                     "too much is pasted or computed: the limit is %lu MiB of memory for one run",
                     (unsigned long)(memory_limit(vm->engine) >> 20));
    vm->is_past_memory_limit = false;
    tx_at(vm->call.error, span);
    tx_find_cause(vm->call.error, program->typed);
    if (vm->call.error->code == TX_ERROR_NOT_IN_GAME && program->hint_game_text)
        program->hint_game_text(vm->engine, program->mode, program->typed, vm->call.error);
    tx_hint_unknown_name(vm, program->typed, vm->call.error);
    return vm->call.error->code;
}

tx_status tx_end_run(tx_vm *vm, bool succeeded)
{
    if (vm->holds_lock)
        tx_state_unlock(vm->state);
    vm->is_running = false;
    return succeeded ? TX_OK : finish_error(vm);
}

bool tx_charge_work(tx_vm *vm, size_t amount)
{
    if (amount > vm->work_left)
        return tx_fail_limit(vm->call.error, TX_LIMIT_TEXT, vm->call.text_limit);
    vm->work_left -= amount;
    return true;
}

static bool must_paste_all(const tx_vm *vm, const tx_program *program)
{
    return vm->always_pastes || tx_has_shadowing_captures(vm->state) ||
           program->plan->depth > vm->engine->limits[TX_LIMIT_PASSES];
}

static bool blame_place(tx_vm *vm)
{
    return vm->call.error->end == 0 && tx_at(vm->call.error, vm->place);
}

static TX_NOINLINE bool expand_source(tx_vm *vm, const tx_program *program, tx_str *text)
{
    vm->place = tx_whole_source(program);
    vm->paste_count++;
    return (tx_paste(vm, &(tx_context){program->source, NULL}, vm->place, (tx_holes){0}, false,
                     text) &&
            tx_expand(vm, *text, 0, text)) ||
           blame_place(vm);
}

static TX_NOINLINE bool expand_root(tx_vm *vm, const tx_program *program, const tx_context *context,
                                    tx_str *text)
{
    const tx_step *root = &program->plan->steps[program->plan->step_count - 1];
    vm->paste_count++;
    return (tx_paste(vm, context, root->span, root->holes, true, text) &&
            tx_expand(vm, *text, root->holes.count > 0, text)) ||
           blame_place(vm);
}

static bool join_root(tx_vm *vm, const tx_context *context, const tx_step *root, tx_str *text)
{
    const tx_operand *all = &root->subject;
    bool is_join = all->kind == TX_OPERAND_JOIN;
    tx_value joined;
    /* A copy of one value makes no new text, though the result needs it for its NUL. */
    vm->call.text_left += is_join ? 0 : tx_piece(context, all)->length;
    if (!tx_join(vm, context, is_join ? all->pieces : all, is_join ? all->piece_count : 1, &joined))
        return blame_place(vm);
    *text = tx_value_text(&joined);
    if (joined.traits & (TX_HAS_LINE_BREAK | TX_HAS_SURROGATE))
        text->length = tx_finish_expansion((char *)joined.data, joined.length, false);
    return true;
}

static bool expand_program(tx_vm *vm, const tx_program *program, tx_str *text)
{
    if (!program->plan || must_paste_all(vm, program))
        return expand_source(vm, program, text);
    tx_context context;
    const tx_step *root;
    if (!tx_run_steps(vm, program, &context, &root))
        return false;
    return root && root->op == TX_STEP_TEXT ? join_root(vm, &context, root, text)
                                            : expand_root(vm, program, &context, text);
}

bool tx_exec_text(tx_vm *vm, const tx_program *program, tx_str *text)
{
    if (!expand_program(vm, program, text))
        return false;
    if (!program->rewrite)
        return true;
    vm->place = tx_whole_source(program);
    return program->rewrite(program, &vm->call, text) || blame_place(vm);
}

static bool evaluate_expanded(tx_vm *vm, const tx_program *program, tx_str text,
                              tx_outcome *outcome)
{
    if (tx_evaluate_text(vm, text, outcome))
        return true;
    return !tx_str_equal(text, program->source) && tx_blame_pasted(vm, text, vm->place);
}

static bool run_plain_formula(tx_vm *vm, const tx_program *program, tx_outcome *outcome)
{
    tx_site site = {.formula.code = vm->always_pastes ? NULL : program->code,
                    .span = tx_whole_source(program)};
    return tx_exec_site(vm, &(tx_context){program->source, NULL}, &site, outcome);
}

TX_NOINLINE bool tx_exec_formula(tx_vm *vm, const tx_program *program, tx_outcome *outcome)
{
    if (!program->plan)
        return run_plain_formula(vm, program, outcome);
    tx_str text = TX_STR("");
    if (program->mode == TX_TEMPLATE || program->rewrite || must_paste_all(vm, program))
        return tx_exec_text(vm, program, &text) && evaluate_expanded(vm, program, text, outcome);
    tx_context context;
    const tx_step *root;
    if (!tx_run_steps(vm, program, &context, &root))
        return false;
    if (root)
        return tx_exec_site(vm, &context, root->subject.site, outcome);
    return expand_root(vm, program, &context, &text) &&
           evaluate_expanded(vm, program, text, outcome);
}

bool tx_exec_program(tx_vm *vm, const tx_program *program, tx_result *result)
{
    if (program->mode == TX_TEMPLATE) {
        tx_str text;
        if (!tx_exec_text(vm, program, &text))
            return false;
        *result = (tx_result){.type = TX_TEXT, .text = text.data, .length = text.length};
        return true;
    }
    tx_outcome outcome;
    if (!tx_exec_formula(vm, program, &outcome))
        return false;
    *result = (tx_result){outcome.is_vector ? TX_VECTOR : TX_NUMBER, outcome.value.x,
                          outcome.value.y, "", 0};
    return true;
}

static bool run_to_number(tx_vm *vm, const tx_program *program, double *number)
{
    tx_outcome outcome;
    if (program->mode == TX_TEMPLATE)
        return tx_fail(vm->call.error, TX_ERROR_TYPE,
                       "expected a number, but a template gives text");
    if (!tx_exec_formula(vm, program, &outcome))
        return false;
    *number = outcome.value.x;
    return tx_require_number(vm, &outcome) || tx_at(vm->call.error, tx_whole_source(program));
}

tx_status tx_exec_number_in_full(tx_vm *vm, const tx_program *program, double *number,
                                 tx_error *error)
{
    tx_status status = tx_begin_run(vm, program, error);
    return status != TX_OK ? status : tx_end_run(vm, run_to_number(vm, program, number));
}

TX_FLATTEN tx_status tx_exec_in_full(tx_vm *vm, const tx_program *program, tx_result *result,
                                     tx_error *error)
{
    tx_status status = tx_begin_run(vm, program, error);
    return status != TX_OK ? status : tx_end_run(vm, tx_exec_program(vm, program, result));
}
