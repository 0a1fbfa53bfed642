/* A formula within a program: its code while the values fit, and its pasted text otherwise. */
#include "syntax/arguments.h"
#include "vm/vm.h"

bool tx_blame_pasted(tx_vm *vm, tx_str pasted, tx_span place)
{
    tx_error *error = vm->call.error;
    if (error->pasted[0] == '\0' && error->code != TX_ERROR_MEMORY)
        tx_show_pasted(error, pasted, (tx_span){(uint32_t)error->start, (uint32_t)error->end});
    return tx_at(error, place);
}

/* A site's text, with each value where its hole was. Line breaks need no marking in a formula, so
 * the literal parts keep their lengths. */
typedef struct pasted_site {
    tx_str text;
    tx_span *values; /* where each hole's value lies in the text */
    uint32_t *signs;
    size_t sign_count;
} pasted_site;

static bool paste_site(tx_vm *vm, const tx_context *context, const tx_site *site, pasted_site *out)
{
    *out = (pasted_site){.text = tx_str_in(context->source, site->span)};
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
static uint32_t source_offset(const tx_site *site, const pasted_site *pasted, size_t at,
                              bool is_end)
{
    uint32_t offset = (uint32_t)at, in_source = site->span.start, in_text = 0;
    for (size_t i = 0; i < site->holes.count; i++) {
        tx_span value = pasted->values[i], hole = site->holes.at[i].span;
        if (offset < value.start + is_end)
            break;
        if (offset < value.end + is_end)
            return is_end ? hole.end : hole.start;
        in_source = hole.end;
        in_text = value.end;
    }
    return in_source + (offset - in_text);
}

static bool blame_site(tx_vm *vm, const tx_site *site, const pasted_site *pasted, tx_str evaluated)
{
    const tx_error *error = vm->call.error;
    if (evaluated.length != pasted->text.length && site->role == TX_SITE_ARGUMENT)
        return tx_blame_pasted(vm, evaluated, site->span);
    uint32_t start = source_offset(site, pasted, error->start, false);
    uint32_t end = source_offset(site, pasted, error->end, true);
    tx_span place = {start, end < start ? start : end};
    return site->holes.count > 0 ? tx_blame_pasted(vm, evaluated, place)
                                 : tx_at(vm->call.error, place);
}

static bool trace_site(tx_vm *vm, const tx_site *site, const pasted_site *pasted, tx_str text,
                       bool replays, tx_outcome *outcome)
{
    tx_span outer = vm->place;
    vm->place = vm->call.arena == &vm->run_arena ? site->span : outer;
    bool succeeded = tx_trace_text(vm, text, replays,
                                   (tx_pasted_signs){pasted->signs, pasted->sign_count}, outcome);
    vm->place = outer;
    return succeeded;
}

static TX_NOINLINE bool run_pasted_site(tx_vm *vm, const tx_context *context, const tx_site *site,
                                        bool has_failed, tx_outcome *outcome)
{
    pasted_site pasted;
    if (!paste_site(vm, context, site, &pasted))
        return false;
    tx_str text = pasted.text;
    if (site->role == TX_SITE_ARGUMENT && !tx_unescape(vm->call.arena, &text))
        return tx_fail_memory(vm->call.error);
    /* Trimming drops more than the formula would: tabs and wide spaces too. */
    tx_str trimmed = site->role == TX_SITE_ROOT ? text : tx_trim(text);
    if (site->role == TX_SITE_INDEX && tx_str_equal_nocase(trimmed, TX_STR("last"))) {
        *outcome = (tx_outcome){{-1, 0}, false};
        return true;
    }
    if (site->holes.count > 0) {
        char *own = (char *)text.data;
        size_t start = (size_t)(trimmed.data - own);
        memset(own, ' ', start);
        memset(own + start + trimmed.length, ' ', text.length - start - trimmed.length);
    }
    bool succeeded = has_failed || vm->reporter
                         ? trace_site(vm, site, &pasted, text, has_failed, outcome)
                         : tx_evaluate_text(vm, text, outcome);
    return succeeded || blame_site(vm, site, &pasted, text);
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

bool tx_run_site(tx_vm *vm, const tx_context *context, const tx_site *site, tx_outcome *outcome)
{
    if (!site->takes_numbers || vm->reporter)
        return run_in_general(vm, context, site, outcome);
    const tx_code *code = site->formula.code;
    double *pasted = vm->frame + tx_first_pasted(code);
    uint32_t traits = TX_IS_NUMBER;
    if (!site->is_one_number)
        tx_load_constants(code, vm->frame);
    for (size_t i = 0; i < site->operand_count; i++) {
        const tx_value *value = &context->registers[site->operands[i].step];
        pasted[i] = value->number;
        traits &= value->traits;
    }
    if (traits && site->is_one_number) {
        *outcome = (tx_outcome){{*pasted + 0.0, 0}, false};
        return true;
    }
    return (traits && tx_run_code(vm, code, vm->frame, outcome)) ||
           run_in_general(vm, context, site, outcome);
}
