/* A formula within a program: its code while the values fit, and its pasted text otherwise. */
#include "syntax/arguments.h"
#include "template/vm.h"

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
    bool succeeded = tx_trace_text(vm, pasted->text, false, outcome);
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
                     : has_failed ? tx_trace_text(vm, pasted.text, true, outcome)
                                  : tx_evaluate_text(vm, pasted.text, outcome);
    return succeeded || blame_site(vm, &pasted);
}

static tx_attempt try_site(tx_vm *vm, const tx_context *context, const tx_site *site,
                           tx_outcome *outcome)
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

static TX_NOINLINE bool run_in_general(tx_vm *vm, const tx_context *context, const tx_site *site,
                                       tx_outcome *outcome)
{
    tx_attempt result = site->formula.code && !vm->reporter ? try_site(vm, context, site, outcome)
                                                            : TX_ATTEMPT_MISFIT;
    if (result == TX_ATTEMPT_SUCCEEDED || result == TX_ATTEMPT_FAILED)
        return result == TX_ATTEMPT_SUCCEEDED;
    return run_pasted_site(vm, context, site, result == TX_ATTEMPT_NOT_FINITE, outcome);
}

bool tx_exec_site(tx_vm *vm, const tx_context *context, const tx_site *site, tx_outcome *outcome)
{
    if (!site->takes_numbers || vm->reporter)
        return run_in_general(vm, context, site, outcome);
    const tx_code *code = site->formula.code;
    double *pasted = vm->machine.frame + tx_first_pasted(code);
    uint32_t traits = TX_IS_NUMBER;
    if (!site->is_one_number)
        tx_load_constants(code, vm->machine.frame);
    for (size_t i = 0; i < site->operand_count; i++) {
        const tx_value *value = &context->registers[site->operands[i].step];
        pasted[i] = value->number;
        traits &= value->traits;
    }
    if (traits && site->is_one_number) {
        *outcome = (tx_outcome){{*pasted + 0.0, 0}, false};
        return true;
    }
    return (traits && tx_exec_code(vm, code, vm->machine.frame, outcome)) ||
           run_in_general(vm, context, site, outcome);
}
