/* Formulas that are pasted and compiled while a program runs.
 *
 * The evaluator has one rule: run the compiled code, and if a value does not fit it, paste the
 * values into the text and compile that. The code of `${x} * 2` expects a number. With x = 3 it
 * runs. With x = `1+2` the text becomes `1+2 * 2`, which is compiled here and gives 5.
 *
 * Pasted text has no holes, so compiling folds nearly all of it to a constant, and nothing is kept
 * for the next run. It shares no load, link or register with compiled code, which is why
 * TX_OPTION_ALWAYS_PASTE can serve as the definition.
 *
 * Compiled code knows only that it failed, not why. A failure is therefore pasted too, as is every
 * formula under tx_explain(), since here each node of the tree keeps its value. */
#include "syntax/arguments.h"
#include "vm/vm.h"

/* ---- Reports for tx_explain() ---- */

/* Each step's text holds those within it, so a report of all would be quadratic. */
enum { MOST_STEPS_REPORTED = 200 };

tx_str tx_format_outcome(const tx_outcome *outcome, char text[TX_OUTCOME_SIZE])
{
    size_t length = tx_format_number(outcome->value.x, text);
    if (outcome->is_vector) {
        text[length++] = ',';
        text[length++] = ' ';
        length += tx_format_number(outcome->value.y, text + length);
    }
    return (tx_str){text, length};
}

/* Adding 0 clears a negative zero. */
static tx_outcome outcome_of(const tx_trace *trace, tx_refs refs)
{
    return (tx_outcome){{tx_traced(trace, refs.x) + 0.0, tx_traced(trace, refs.y) + 0.0},
                        refs.y != TX_NO_REF};
}

static bool is_finite(const tx_outcome *outcome)
{
    return isfinite(outcome->value.x) && isfinite(outcome->value.y);
}

static bool report_brackets(tx_vm *vm, const tx_reporter *reporter, const tx_tree *tree)
{
    tx_builder text = tx_builder_in(&vm->formula_arena, SIZE_MAX / 8);
    if (!tx_add_bracketed(&text, tree, &vm->formula_arena))
        return false;
    tx_report_finding(reporter, TX_FINDING_BRACKETED, "", tx_span_of(tree->source, tree->source),
                      tx_builder_finish(&text), TX_STR(""));
    return true;
}

static bool is_worth_reporting(const tx_trace *trace, uint32_t node)
{
    const tx_tree *tree = &trace->compiler->tree;
    const tx_term *term = &trace->compiler->terms[node];
    if (term->kind == TX_TERM_WORD || tree->nodes[node].kind == TX_NODE_GROUP)
        return false;
    return tree->nodes[node].kind != TX_NODE_LEAF ||
           trace->compiler->graph.values[term->value.x].op != TX_VALUE_CONSTANT;
}

static void report_steps(const tx_reporter *reporter, const tx_trace *trace)
{
    const tx_tree *tree = &trace->compiler->tree;
    size_t reported = 0;
    for (uint32_t node = 0; node < tree->count && reported < MOST_STEPS_REPORTED; node++) {
        if (!is_worth_reporting(trace, node))
            continue;
        tx_outcome outcome = outcome_of(trace, trace->compiler->terms[node].value);
        char digits[TX_OUTCOME_SIZE];
        tx_report_finding(reporter, TX_FINDING_STEP, "", tree->nodes[node].span,
                          tx_str_in(tree->source, tree->nodes[node].span),
                          is_finite(&outcome) ? tx_format_outcome(&outcome, digits)
                                              : TX_STR("(no value)"));
        reported++;
    }
}

static tx_span one_place(const void *place, tx_span span)
{
    (void)span;
    return *(const tx_span *)place;
}

/* Pasted text whose offsets cannot be mapped back to the source is reported at the placeholder that
 * is running. */
static tx_reporter located_reporter(const tx_vm *vm)
{
    tx_reporter reporter = *vm->reporter;
    if (!reporter.locate) {
        reporter.locate = one_place;
        reporter.origin = &vm->place;
    }
    return reporter;
}

static bool explain(tx_vm *vm, const tx_trace *trace)
{
    tx_reporter reporter = located_reporter(vm);
    if (!report_brackets(vm, &reporter, &trace->compiler->tree))
        return tx_fail_memory(vm->call.error);
    report_steps(&reporter, trace);
    tx_report_traps(&reporter, trace);
    return true;
}

/* ---- Computing pasted text ---- */

/* Runs what folding could not do: bare names, random() and the host's functions. A formula that
 * `is_repeated` has just failed in compiled form, and gets the results of those calls again. */
static bool run_unfolded(tx_vm *vm, tx_compiler *compiler, bool is_repeated, tx_trace *trace)
{
    const tx_code *code = tx_emit_traced(&compiler->graph, compiler->result, &trace->registers);
    if (!code)
        return tx_fail_memory(vm->call.error);
    tx_effects earlier = vm->effects;
    double *frame = tx_open_frame(vm, code);
    if (!frame)
        return false;
    if (is_repeated && code->has_effects && earlier.count > 0) {
        vm->effects.replayed = tx_smaller(earlier.count, tx_most_calls(code));
        memcpy(vm->effects.log, earlier.log, vm->effects.replayed * sizeof *earlier.log);
    }
    tx_execute(tx_instructions(code), frame, &vm->effects);
    trace->frame = frame;
    return true;
}

static bool compute(tx_vm *vm, tx_str text, const tx_tokens *tokens, bool is_repeated,
                    tx_outcome *outcome)
{
    tx_compiler compiler = {
        .scope = &vm->scope, .arena = &vm->formula_arena, .error = vm->call.error};
    if ((!is_repeated && !tx_charge_work(vm, tokens->count)) ||
        !tx_build_graph(&compiler, text, tokens))
        return false;
    tx_trace trace = {.compiler = &compiler};
    double x;
    bool is_folded = !compiler.has_addition && !tokens->has_effects && !vm->reporter &&
                     tx_is_constant(&compiler.graph, compiler.result.x, &x);
    if ((!is_folded && !run_unfolded(vm, &compiler, is_repeated, &trace)) ||
        (vm->reporter && !explain(vm, &trace)))
        return false;
    *outcome = outcome_of(&trace, compiler.result);
    if (!is_finite(outcome))
        tx_diagnose(&trace);
    return is_finite(outcome);
}

bool tx_evaluate_tokens(tx_vm *vm, tx_str text, const tx_tokens *tokens, tx_outcome *outcome)
{
    return compute(vm, text, tokens, false, outcome);
}

bool tx_tokenize_text(tx_vm *vm, tx_str text, tx_tokens *tokens)
{
    if (!tx_check_length(vm->engine, text, vm->call.error))
        return false;
    tx_arena_reset(&vm->formula_arena);
    tx_lexer_settings settings = tx_lexer_settings_for(&vm->scope);
    return tx_tokenize(text, tx_span_of(text, text), &settings, &vm->formula_arena, tokens,
                       vm->call.error);
}

static bool evaluate(tx_vm *vm, tx_str text, bool is_repeated, tx_outcome *outcome)
{
    *outcome = (tx_outcome){0};
    vm->paste_count += !is_repeated;
    if (vm->reporter) {
        tx_reporter reporter = located_reporter(vm);
        tx_report_finding(&reporter, TX_FINDING_PASTED, "", tx_span_of(text, text), tx_trim(text),
                          TX_STR(""));
    } else if (tx_read_decimal(text, &outcome->value.x)) {
        outcome->value.x += 0.0;
        return true;
    }
    tx_tokens tokens;
    return tx_tokenize_text(vm, text, &tokens) && compute(vm, text, &tokens, is_repeated, outcome);
}

bool tx_evaluate_text(tx_vm *vm, tx_str text, tx_outcome *outcome)
{
    return evaluate(vm, text, false, outcome);
}

/* ---- A formula within a program ---- */

bool tx_blame_pasted(tx_vm *vm, tx_str pasted, tx_span place)
{
    tx_error *error = vm->call.error;
    if (error->pasted[0] == '\0' && error->code != TX_ERROR_MEMORY)
        tx_show_pasted(error, pasted, tx_error_span(error));
    return tx_at(error, place);
}

/* A site's text, with each value where its hole was. Line breaks need no marking in a formula, so
 * the literal parts keep their lengths. */
typedef struct pasted_site {
    const tx_site *site;
    bool is_rewritten; /* its escapes were replaced, so offsets in it mean nothing */
    tx_str text;
    tx_span *values; /* where each hole's value lies in the text */
    uint32_t *signs;
    size_t sign_count;
} pasted_site;

static bool paste_site(tx_vm *vm, const tx_context *context, const tx_site *site, pasted_site *out)
{
    *out = (pasted_site){site, .text = tx_str_in(context->source, site->span)};
    if (site->holes.count == 0)
        return true;
    out->values = tx_arena_array(vm->call.arena, site->holes.count, sizeof *out->values);
    out->signs = tx_arena_array(vm->call.arena, site->holes.count, sizeof *out->signs);
    if (!out->values || !out->signs)
        return tx_fail_memory(vm->call.error);
    tx_builder text = tx_start_text(&vm->call);
    uint32_t copied = site->span.start;
    for (size_t i = 0; i < site->holes.count; i++) {
        const tx_hole *hole = &site->holes.at[i];
        tx_add(&text, tx_str_slice(context->source, copied, hole->span.start));
        uint32_t start = (uint32_t)text.length;
        tx_add_value(&text, &context->registers[hole->step]);
        out->values[i] = (tx_span){start, (uint32_t)text.length};
        if (text.length > start && text.data[start] == '-')
            out->signs[out->sign_count++] = start;
        copied = hole->span.end;
    }
    tx_add(&text, tx_str_slice(context->source, copied, site->span.end));
    return tx_finish_text(&vm->call, &text, &out->text);
}

/* An offset within a value goes to the start or the end of its placeholder. */
static uint32_t source_offset(const pasted_site *pasted, uint32_t offset, bool is_end)
{
    size_t reached = 0;
    for (size_t beyond = pasted->site->holes.count; reached < beyond;) {
        size_t middle = reached + (beyond - reached) / 2;
        if (offset < pasted->values[middle].start + is_end)
            beyond = middle;
        else
            reached = middle + 1;
    }
    if (reached == 0)
        return pasted->site->span.start + offset;
    tx_span value = pasted->values[reached - 1], hole = pasted->site->holes.at[reached - 1].span;
    if (offset < value.end + is_end)
        return is_end ? hole.end : hole.start;
    return hole.end + (offset - value.end);
}

static tx_span source_span(const void *origin, tx_span span)
{
    const pasted_site *pasted = origin;
    if (pasted->is_rewritten)
        return pasted->site->span;
    uint32_t start = source_offset(pasted, span.start, false),
             end = source_offset(pasted, span.end, true);
    return (tx_span){start, end < start ? start : end};
}

static bool blame_site(tx_vm *vm, const pasted_site *pasted)
{
    tx_error *error = vm->call.error;
    tx_span place = source_span(pasted, tx_error_span(error));
    bool is_as_typed = pasted->site->holes.count == 0 && !pasted->is_rewritten;
    return is_as_typed ? tx_at(error, place) : tx_blame_pasted(vm, pasted->text, place);
}

static bool explain_site(tx_vm *vm, const pasted_site *pasted, tx_outcome *outcome)
{
    const tx_reporter *outer = vm->reporter;
    tx_reporter reporter = *outer;
    bool is_in_source = vm->call.arena != &vm->body_arena;
    reporter.locate = is_in_source ? source_span : NULL;
    reporter.origin = pasted;
    reporter.signs = pasted->signs;
    reporter.sign_count = pasted->sign_count;
    vm->reporter = &reporter;
    bool succeeded = tx_evaluate_text(vm, pasted->text, outcome);
    vm->reporter = outer;
    return succeeded;
}

/* The body was trimmed, which drops more than a formula does: tabs and wide spaces too. */
static void blank_ends(tx_str own_text)
{
    tx_str trimmed = tx_trim(own_text);
    char *text = (char *)own_text.data;
    size_t start = (size_t)(trimmed.data - text);
    memset(text, ' ', start);
    memset(text + start + trimmed.length, ' ', own_text.length - start - trimmed.length);
}

static TX_NOINLINE bool run_pasted_site(tx_vm *vm, const tx_context *context, const tx_site *site,
                                        bool has_failed, tx_outcome *outcome)
{
    pasted_site pasted;
    if (!paste_site(vm, context, site, &pasted))
        return false;
    if (site->holes.count > 0 && site->role != TX_SITE_ROOT)
        blank_ends(pasted.text);
    if (site->role == TX_SITE_INDEX && tx_str_equal_nocase(tx_trim(pasted.text), TX_STR("last"))) {
        *outcome = (tx_outcome){{-1, 0}, false};
        return true;
    }
    pasted.is_rewritten = site->role == TX_SITE_ARGUMENT && tx_may_hold_escapes(pasted.text);
    if (pasted.is_rewritten && !tx_unescape(vm->call.arena, &pasted.text))
        return tx_fail_memory(vm->call.error);
    bool succeeded = vm->reporter ? explain_site(vm, &pasted, outcome)
                                  : evaluate(vm, pasted.text, has_failed, outcome);
    return succeeded || blame_site(vm, &pasted);
}

static TX_NOINLINE tx_attempt try_with_operands(tx_vm *vm, const tx_context *context,
                                                const tx_site *site, tx_outcome *outcome)
{
    tx_value *holes = tx_arena_array(vm->call.arena, site->operand_count, sizeof *holes);
    if (!holes)
        return tx_fail_memory(vm->call.error), TX_ATTEMPT_FAILED;
    for (size_t i = 0; i < site->operand_count; i++) {
        const tx_operand *operand = &site->operands[i];
        if (operand->kind == TX_OPERAND_REGISTER)
            holes[i] = context->registers[operand->step];
        else if (!tx_fetch(vm, context, operand, &holes[i]))
            return TX_ATTEMPT_FAILED;
    }
    return tx_try_formula(vm, &site->formula, holes, outcome);
}

bool tx_exec_site(tx_vm *vm, const tx_context *context, const tx_site *site, tx_outcome *outcome)
{
    tx_attempt result = TX_ATTEMPT_MISFIT;
    if (site->formula.code && !vm->reporter)
        result = site->operands ? try_with_operands(vm, context, site, outcome)
                                : tx_try_formula(vm, &site->formula, context->registers, outcome);
    if (result == TX_ATTEMPT_SUCCEEDED || result == TX_ATTEMPT_FAILED)
        return result == TX_ATTEMPT_SUCCEEDED;
    return run_pasted_site(vm, context, site, result == TX_ATTEMPT_NOT_FINITE, outcome);
}
