/* Running a formula so that every step keeps its value: for an error's cause, and for explaining.
 */
#include "syntax/brackets.h"
#include "template/vm.h"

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

static bool report_brackets(tx_vm *vm, const tx_reporter *reporter, const tx_tree *tree)
{
    tx_builder text = tx_builder_in(&vm->formula_arena, SIZE_MAX / 8);
    if (!tx_add_bracketed(&text, tree, &vm->formula_arena))
        return false;
    tx_report(reporter, TX_FINDING_BRACKETED, "", tx_span_of(tree->source, tree->source),
              tx_builder_finish(&text), TX_STR(""));
    return true;
}

static bool is_worth_reporting(const tx_trace *trace, uint32_t node)
{
    const tx_tree *tree = &trace->draft->tree;
    const tx_term *term = &trace->draft->terms[node];
    if (term->kind == TX_TERM_WORD || tree->nodes[node].kind == TX_NODE_GROUP)
        return false;
    return tree->nodes[node].kind != TX_NODE_LEAF ||
           trace->draft->graph.values[term->value.x].op != TX_VALUE_CONSTANT;
}

static void report_steps(const tx_reporter *reporter, const tx_trace *trace)
{
    const tx_tree *tree = &trace->draft->tree;
    size_t reported = 0;
    for (uint32_t node = 0; node < tree->count && reported < MOST_STEPS_REPORTED; node++) {
        if (!is_worth_reporting(trace, node))
            continue;
        tx_refs refs = trace->draft->terms[node].value;
        tx_outcome outcome = {{tx_traced(trace, refs.x), tx_traced(trace, refs.y)},
                              refs.y != TX_NO_REF};
        char digits[TX_OUTCOME_SIZE];
        bool is_finite = isfinite(outcome.value.x) && isfinite(outcome.value.y);
        tx_report(reporter, TX_FINDING_STEP, "", tree->nodes[node].span,
                  tx_str_in(tree->source, tree->nodes[node].span),
                  is_finite ? tx_format_outcome(&outcome, digits) : TX_STR("(no value)"));
        reported++;
    }
}

static tx_span one_place(const void *place, tx_span span)
{
    (void)span;
    return *(const tx_span *)place;
}

/* Text that no site has traced back to the source is put down to the placeholder at hand. */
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
    if (!report_brackets(vm, &reporter, &trace->draft->tree))
        return tx_fail_memory(vm->call.error);
    report_steps(&reporter, trace);
    tx_report_traps(&reporter, trace);
    return true;
}

bool tx_trace_tokens(tx_vm *vm, tx_str text, const tx_tokens *tokens, bool replays,
                     tx_outcome *outcome)
{
    tx_draft draft = {.scope = &vm->scope, .arena = &vm->formula_arena, .error = vm->call.error};
    if (!tx_draft_formula(&draft, text, tokens))
        return false;
    tx_trace trace = {.draft = &draft};
    const tx_code *code = tx_emit_traced(&draft.graph, draft.result, &trace.registers);
    if (!code)
        return tx_fail_memory(vm->call.error);
    tx_effects earlier = vm->effects;
    double *frame = tx_open_frame(vm, code);
    if (!frame)
        return false;
    if (replays && code->has_effects && earlier.count > 0) {
        size_t room = tx_most_calls(code);
        vm->effects.replayed = earlier.count < room ? earlier.count : room;
        memcpy(vm->effects.log, earlier.log, vm->effects.replayed * sizeof *earlier.log);
    }
    trace.frame = frame;
    bool succeeded = tx_exec_code(vm, code, frame, outcome);
    if (vm->reporter && !explain(vm, &trace))
        return false;
    if (!succeeded)
        tx_diagnose(&trace);
    return succeeded;
}

bool tx_trace_text(tx_vm *vm, tx_str text, bool replays, tx_outcome *outcome)
{
    if (vm->reporter) {
        tx_reporter reporter = located_reporter(vm);
        tx_report(&reporter, TX_FINDING_PASTED, "", tx_span_of(text, text), tx_trim(text),
                  TX_STR(""));
    }
    tx_tokens tokens;
    return tx_tokenize_text(vm, text, &tokens) && (replays || tx_charge_work(vm, tokens.count)) &&
           tx_trace_tokens(vm, text, &tokens, replays, outcome);
}
