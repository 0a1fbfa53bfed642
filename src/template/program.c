/* From source to program: a step for each placeholder, or just bytecode if there is none. */
#include "template/program.h"

#include "syntax/template.h"
#include "template/planner.h"

/* How far back a read looks for an equal one, which keeps a long template linear. */
enum { STEPS_COMPARED = 32 };

size_t tx_plan_limit(const tx_engine *engine)
{
    enum { USUAL_SOURCE_LIMIT = 4 << 20, BYTES_PER_SOURCE_BYTE = 56 };
    uint64_t source = engine->limits[TX_LIMIT_SOURCE];
    uint64_t limit =
        (source > USUAL_SOURCE_LIMIT ? source : USUAL_SOURCE_LIMIT) * BYTES_PER_SOURCE_BYTE;
    return limit < SIZE_MAX / 4 ? (size_t)limit : SIZE_MAX / 4;
}

/* If the arena has reached its limit, makes the error say so in place of "out of memory". */
static void blame_full_arena(const tx_arena *arena, tx_error *error)
{
    if (arena->is_full)
        tx_set_error(
            error, TX_ERROR_LIMIT,
            "too many placeholders, arguments or operators: the limit is %lu MiB once compiled",
            (unsigned long)(arena->limit >> 20));
}

static void *keep_regex(tx_call *call, tx_str pattern)
{
    tx_plan *plan = ((tx_compilation *)call)->plan;
    tx_owned_regex *owned = tx_arena_alloc(&plan->arena, sizeof *owned);
    if (!owned)
        return tx_fail_memory(call->error), NULL;
    *owned = (tx_owned_regex){
        tx_compile_regex(call->services, &plan->arena.allocator, pattern, call->error),
        plan->regexes};
    if (owned->regex)
        plan->regexes = owned;
    return owned->regex;
}

static const tx_hooks compile_hooks = {.regex = keep_regex};

/* Lists a placeholder's children as holes, and masks them in its body. */
static bool make_holes(tx_planner *planner, const tx_template *tree, size_t index,
                       const uint32_t *registers)
{
    tx_holes *holes = &planner->step->holes;
    holes->count = tree->placeholders[index].child_count;
    holes->at = tx_arena_array(planner->arena, holes->count, sizeof *holes->at);
    if (!holes->at)
        return tx_fail_memory(planner->error);
    char *masked = planner->compilation->masked;
    for (size_t i = holes->count; i-- > 0; index = tree->placeholders[index - 1].first) {
        tx_span span = tree->placeholders[index - 1].span;
        holes->at[i] = (tx_hole){span, registers[index - 1], TX_IS_ACTIVE};
        masked[span.start] = TX_HOLE_MARK;
        memset(masked + span.start + 1, TX_HOLE_FILLER, span.end - span.start - 1);
    }
    return true;
}

/* In $${v:n}, the value completes a placeholder that the source only starts. */
static bool has_dollar_before_hole(const tx_planner *planner)
{
    const tx_step *step = planner->step;
    for (size_t i = 0; i < step->holes.count; i++) {
        uint32_t start = step->holes.at[i].span.start;
        if (start > step->body.start && planner->masked.data[start - 1] == '$')
            return true;
    }
    return false;
}

static bool plan_root(tx_planner *planner, tx_mode mode)
{
    tx_step *root = planner->step;
    tx_guard_holes(planner, planner->masked, 0);
    if (mode == TX_TEMPLATE)
        tx_lint_literal_text(planner);
    if (tx_str_contains(planner->masked, TX_STR("¤"))) {
        root->op = TX_STEP_DEFER;
        return true;
    }
    root->op = mode == TX_FORMULA ? TX_STEP_FORMULA : TX_STEP_TEXT;
    return mode == TX_FORMULA
               ? tx_plan_formula(planner, planner->masked, TX_SITE_ROOT, &root->subject)
               : tx_plan_text(planner, planner->masked, TX_FINAL, &root->subject);
}

static bool plan_step(tx_planner *planner, bool is_root, tx_mode mode)
{
    tx_step *step = planner->step;
    planner->guarded = 0;
    planner->compilation->meaning = TX_MEANS_NUMBER;
    planner->must_paste = planner->is_beyond_repair = false;
    if (has_dollar_before_hole(planner)) {
        step->op = TX_STEP_DEFER;
        return true;
    }
    bool is_planned = is_root ? plan_root(planner, mode) : tx_plan_body(planner);
    if (!is_planned &&
        (is_root || !tx_postpone_failure(planner, tx_str_in(planner->masked, step->body)))) {
        if (!planner->compilation->reporter || planner->error->code == TX_ERROR_MEMORY)
            return false;
        planner->compilation->postponed_count++;
        tx_report_fault(planner->compilation->reporter, planner->error);
    }
    if (!is_planned || planner->must_paste || planner->guarded != step->holes.count)
        step->op = TX_STEP_PASTE;
    return true;
}

static bool is_same_read(const tx_step *a, const tx_step *b)
{
    return a->op == TX_STEP_VALUE && b->op == TX_STEP_VALUE && a->store == b->store &&
           a->holes.count + b->holes.count == 0 && a->is_required == b->is_required &&
           tx_str_equal(tx_value_text(&a->subject.constant), tx_value_text(&b->subject.constant));
}

/* Keeps the step that was just planned, unless an earlier one has the same value. */
static uint32_t keep_step(tx_plan *plan)
{
    size_t added = plan->step_count;
    for (size_t i = added > STEPS_COMPARED ? added - STEPS_COMPARED : 0; i < added; i++)
        if (is_same_read(&plan->steps[i], &plan->steps[added]))
            return (uint32_t)i;
    return (uint32_t)plan->step_count++;
}

/* `temporary` holds what is needed only until the plan is complete. */
static bool make_steps(tx_planner *planner, tx_mode mode, tx_arena *temporary)
{
    tx_plan *plan = planner->compilation->plan;
    tx_template tree;
    if (!tx_parse_template(planner->source, planner->scope->engine->limits[TX_LIMIT_NESTING],
                           temporary, &tree, planner->error))
        return false;
    plan->depth = tree.placeholders[tree.count - 1].height - 1;
    uint32_t *registers = tx_arena_array(temporary, tree.count, sizeof *registers);
    char *masked = tx_arena_copy(temporary, planner->source.data, planner->source.length);
    plan->steps = tx_arena_array(&plan->arena, tree.count, sizeof *plan->steps);
    if (!registers || !masked || !plan->steps)
        return tx_fail_memory(planner->error);
    planner->masked = (tx_str){planner->compilation->masked = masked, planner->source.length};

    for (size_t i = 0; i < tree.count; i++) {
        planner->step = &plan->steps[plan->step_count];
        *planner->step =
            (tx_step){.span = tree.placeholders[i].span, .body = tree.placeholders[i].body};
        if (!make_holes(planner, &tree, i, registers) ||
            !plan_step(planner, i + 1 == tree.count, mode))
            return false;
        registers[i] = keep_step(plan);
    }
    return true;
}

/* The block holds the program, then `extra` bytes, then the source. */
static tx_program *new_program(const tx_planner *planner, tx_mode mode, size_t extra)
{
    tx_str source = planner->source;
    size_t size = sizeof(tx_program) + extra + source.length;
    tx_program *program = tx_alloc(&planner->scope->engine->allocator, size);
    if (!program)
        return tx_fail_memory(planner->error), NULL;
    source.data = memcpy((char *)(program + 1) + extra, source.data, source.length);
    *program = (tx_program){.scope = *planner->scope,
                            .source = source,
                            .typed = source,
                            .size = size,
                            .mode = mode,
                            .meaning = TX_MEANS_TEXT};
    return program;
}

static void mark_if_quick(tx_program *program, const tx_code *code)
{
    if (!code->is_quick || code->y != TX_NO_REGISTER)
        return;
    program->serial = tx_next_serial(program->scope.engine);
    program->code = code;
    program->entry = tx_instructions(code);
}

/* Most formulas in triggers are arithmetic on captures and variables, which needs no steps. */
static void mark_if_plain_reads(tx_program *program)
{
    const tx_step *steps = program->plan->steps;
    size_t count = program->plan->step_count - 1;
    if (steps[count].op != TX_STEP_FORMULA || count >= 64)
        return;
    for (size_t i = 0; i < count; i++)
        if (steps[i].op != TX_STEP_VALUE || steps[i].holes.count > 0)
            return;
    const tx_site *site = steps[count].subject.site;
    if (!site->formula.code || site->operands)
        return;
    uint64_t unread = (UINT64_C(1) << count) - 1; /* a missing capture must fail even so */
    program->loads = site->formula.loads;
    program->loads_end = program->loads + site->formula.load_count;
    for (const tx_load *load = program->loads; load < program->loads_end; load++) {
        if (load->shape == TX_SHAPE_SAME_AS_HOLE)
            return;
        unread &= ~(UINT64_C(1) << load->hole);
    }
    if (unread == 0)
        mark_if_quick(program, site->formula.code);
}

static tx_program *compile_template(tx_planner *planner, tx_mode mode)
{
    const tx_engine *engine = planner->scope->engine;
    tx_program *program = new_program(planner, mode, sizeof(tx_plan));
    if (!program)
        return NULL;
    tx_plan *plan = program->plan = (tx_plan *)(program + 1);
    *plan = (tx_plan){0};
    tx_arena_init(&plan->arena, &engine->allocator, NULL, 0);
    plan->arena.limit = tx_plan_limit(engine);

    tx_compilation *compilation = planner->compilation;
    size_t text_limit = engine->limits[TX_LIMIT_TEXT];
    compilation->call = (tx_call){.arena = &plan->arena,
                                  .text_left = text_limit,
                                  .text_limit = text_limit,
                                  .scan_left = UINT64_MAX,
                                  .services = &engine->services,
                                  .hooks = &compile_hooks,
                                  .error = planner->error};
    compilation->plan = plan;
    compilation->source = (char *)program->source.data;
    tx_str typed = planner->source;
    planner->source = program->source;
    planner->arena = &plan->arena;

    tx_arena temporary;
    tx_arena_init(&temporary, &engine->allocator, NULL, 0);
    bool is_complete = make_steps(planner, mode, &temporary);
    tx_arena_free(&temporary);
    if (is_complete && compilation->has_replaced) {
        program->typed.data = tx_arena_copy(&plan->arena, typed.data, typed.length);
        is_complete = program->typed.data || tx_fail_memory(planner->error);
    }
    if (!is_complete) {
        blame_full_arena(&plan->arena, planner->error);
        return tx_program_free(program), NULL;
    }
    if (!compilation->reporter)
        mark_if_plain_reads(program);
    if (mode == TX_FORMULA)
        program->meaning = compilation->meaning;
    return program;
}

static tx_program *compile_formula(tx_planner *planner)
{
    tx_compilation *compilation = planner->compilation;
    tx_str typed = planner->source;
    compilation->source = compilation->masked =
        tx_arena_copy(compilation->scratch, planner->source.data, planner->source.length);
    if (!compilation->source)
        return tx_fail_memory(planner->error), NULL;
    planner->source.data = compilation->source;
    planner->masked = planner->source;

    const tx_code *code = tx_compile_plain_formula(planner);
    if (!code)
        return NULL;
    size_t typed_size = compilation->has_replaced ? typed.length : 0;
    tx_program *program = new_program(planner, TX_FORMULA, code->size + typed_size);
    if (!program)
        return NULL;
    if (compilation->has_replaced)
        program->typed.data = memcpy((char *)(program + 1) + code->size, typed.data, typed_size);
    program->code = memcpy(program + 1, code, code->size);
    program->meaning = compilation->meaning;
    mark_if_quick(program, program->code);
    return program;
}

tx_program *tx_compile_program(const tx_scope *scope, tx_mode mode, tx_str source,
                               const tx_reporter *reporter, tx_error *error)
{
    if (!tx_check_length(scope->engine, source, error) ||
        !tx_check_utf8(source, "the expression", error))
        return NULL;

    double buffer[1536]; /* enough that a formula of a line or two allocates only its program */
    tx_arena scratch;
    tx_arena_init(&scratch, &scope->engine->allocator, buffer, sizeof buffer);
    scratch.limit = tx_plan_limit(scope->engine);
    tx_compilation compilation;
    compilation.scratch = &scratch;
    compilation.has_replaced = false;
    compilation.postponed_count = 0;
    compilation.reporter = reporter;
    tx_planner planner = {
        .scope = scope, .error = error, .compilation = &compilation, .source = source};
    bool is_plain =
        mode == TX_FORMULA && !tx_str_has(source, '$') && !tx_str_contains(source, TX_STR("¤"));
    tx_program *program = is_plain ? compile_formula(&planner) : compile_template(&planner, mode);
    if (!program)
        blame_full_arena(&scratch, error);
    tx_arena_free(&scratch);
    if (!program) {
        tx_at(error, tx_whole_characters(source, tx_error_span(error)));
        tx_find_cause(error, source);
    }
    return program;
}

void tx_program_free(tx_program *program)
{
    if (!program)
        return;
    const tx_engine *engine = program->scope.engine;
    if (program->plan) {
        for (const tx_owned_regex *owned = program->plan->regexes; owned; owned = owned->next)
            engine->services.regex_free(engine->services.user, owned->regex);
        tx_arena_free(&program->plan->arena);
    }
    tx_free(&engine->allocator, program, program->size);
}
