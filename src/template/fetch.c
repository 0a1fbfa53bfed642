/* Fetching a step's operands, and handing them to a method. */
#include "template/vm.h"

bool tx_print(tx_vm *vm, tx_value *value)
{
    if (!(value->traits & TX_IS_UNPRINTED))
        return true;
    char *digits = tx_arena_alloc(vm->call.arena, TX_NUMBER_SIZE);
    if (!digits)
        return tx_fail_memory(vm->call.error);
    value->length = (uint32_t)tx_format_number(value->number, digits);
    value->data = digits;
    value->traits &= ~(uint32_t)TX_IS_UNPRINTED;
    return true;
}

bool tx_join(tx_vm *vm, const tx_context *context, const tx_operand *pieces, size_t count,
             tx_value *joined)
{
    size_t room = 0;
    uint32_t traits = 0;
    for (size_t i = 0; i < count; i++) {
        const tx_value *piece = tx_piece(context, &pieces[i]);
        room += piece->traits & TX_IS_UNPRINTED ? TX_NUMBER_SIZE : piece->length;
        traits |= piece->traits;
        if (room > vm->call.text_left + count * TX_NUMBER_SIZE)
            return tx_fail_limit(vm->call.error, TX_LIMIT_TEXT, vm->call.text_limit);
    }
    char *text = tx_arena_alloc(vm->call.arena, room + 1), *end = text;
    if (!text)
        return tx_fail_memory(vm->call.error);
    for (size_t i = 0; i < count; i++) {
        const tx_value *piece = tx_piece(context, &pieces[i]);
        if (piece->traits & TX_IS_UNPRINTED)
            end += tx_format_number(piece->number, end);
        else
            end = (char *)memcpy(end, piece->data, piece->length) + piece->length;
    }
    *end = '\0';
    *joined = (tx_value){text, (uint32_t)(end - text), traits & (TX_IS_BLANK - 1), 0};
    if (joined->length > vm->call.text_left)
        return tx_fail_limit(vm->call.error, TX_LIMIT_TEXT, vm->call.text_limit);
    vm->call.text_left -= joined->length;
    return true;
}

bool tx_fetch(tx_vm *vm, const tx_context *context, const tx_operand *operand, tx_value *value)
{
    if (operand->kind != TX_OPERAND_JOIN) {
        *value = *tx_piece(context, operand);
        if (!operand->trims || value->traits & TX_IS_NUMBER)
            return true;
    } else if (!tx_join(vm, context, operand->pieces, operand->piece_count, value)) {
        return false;
    }
    tx_str text = operand->trims ? tx_trim(tx_value_text(value)) : tx_value_text(value);
    if (operand->kind == TX_OPERAND_JOIN || text.length != value->length)
        *value = tx_value_of(text);
    return true;
}

bool tx_fetch_number(tx_vm *vm, const tx_context *context, const tx_site *site, double *number)
{
    tx_outcome outcome;
    if (!tx_exec_site(vm, context, site, &outcome))
        return false;
    *number = outcome.value.x;
    return tx_require_number(vm, &outcome) || tx_at(vm->call.error, site->span);
}

static bool fetch_argument(tx_vm *vm, const tx_context *context, const tx_operand *operand,
                           tx_value *value)
{
    if (operand->kind != TX_OPERAND_FORMULA)
        return tx_fetch_text(vm, context, operand, value);
    *value = (tx_value){"", 0, TX_NUMBER_TRAITS, 0};
    return tx_fetch_number(vm, context, operand->site, &value->number);
}

bool tx_invoke(tx_vm *vm, const tx_context *context, const tx_invocation *invocation)
{
    tx_call *call = &vm->call;
    tx_value *args = tx_arena_array(call->arena, invocation->count, sizeof *args);
    if (!args)
        return tx_fail_memory(call->error);
    for (size_t i = 0; i < invocation->count; i++)
        if (!fetch_argument(vm, context, &invocation->args[i], &args[i]))
            return false;

    const tx_method *method = call->method = invocation->method;
    call->args = args;
    call->count = invocation->count;
    if (invocation->is_prepared) {
        call->collection = invocation->collection;
        call->regex = invocation->regex;
    } else if (method->prepare && !method->prepare(call)) {
        return false;
    }
    return method->run(call);
}
