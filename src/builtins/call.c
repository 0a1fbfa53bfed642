#include "builtins/call.h"

#include <math.h>

#include "builtins/units.h"

enum { REAL_DECIMALS = 8, FREE_SCRATCH = 1024, SCRATCH_PER_CHARGED_BYTE = 4 };

/* ---- Arguments ---- */

void tx_set_needs_error(tx_call *call, const char *expected, tx_str found)
{
    tx_set_error(call->error, TX_ERROR_VALUE, "%.*s needs %s, not '%.*s'", TX_METHOD_NAME(call),
                 expected, TX_QUOTE(found));
}

bool tx_int_arg(tx_call *call, size_t index, const char *expected, int32_t *integer)
{
    const tx_value *arg = &call->args[index];
    if ((arg->traits & TX_IS_NUMBER) && fabs(arg->number) <= INT32_MAX) {
        *integer = (int32_t)arg->number;
        if (*integer == arg->number)
            return true;
    }
    return tx_read_int(tx_arg(call, index), integer) ||
           tx_needs(call, expected, tx_arg(call, index));
}

bool tx_bool_arg(tx_call *call, size_t index, bool absent, bool *truth)
{
    *truth = absent;
    if (index >= call->count)
        return true;
    tx_str word = tx_trim(tx_arg(call, index));
    *truth = tx_str_equal_nocase(word, TX_STR("true"));
    return *truth || tx_str_equal_nocase(word, TX_STR("false")) ||
           tx_needs(call, "true or false", word);
}

bool tx_separator_arg(tx_call *call, size_t index, tx_str *separator)
{
    *separator = tx_arg_or(call, index, TX_STR(","));
    return separator->length > 0 || tx_needs(call, "a separator", *separator);
}

bool tx_read_hex(tx_str text, uint64_t *bits)
{
    return tx_read_bits(tx_trim(text), 4, bits);
}

/* ---- The text limit ---- */

bool tx_charge(tx_call *call, uint64_t bytes)
{
    if (bytes > call->text_left)
        return tx_fail_limit(call->error, TX_LIMIT_TEXT, call->text_limit);
    call->text_left -= (size_t)bytes;
    return true;
}

void *tx_scratch(tx_call *call, uint64_t count, size_t item_size)
{
    uint64_t size = count > UINT32_MAX ? UINT64_MAX : count * item_size;
    if (size > FREE_SCRATCH && !tx_charge(call, size / SCRATCH_PER_CHARGED_BYTE))
        return NULL;
    void *memory = tx_arena_array(call->arena, (size_t)count, item_size);
    if (!memory)
        tx_fail_memory(call->error);
    return memory;
}

tx_builder tx_start_text(tx_call *call)
{
    return tx_builder_in(call->arena, call->text_left);
}

static bool check_builder(tx_call *call, const tx_builder *builder)
{
    if (builder->status == TX_ERROR_LIMIT)
        return tx_fail_limit(call->error, TX_LIMIT_TEXT, call->text_limit);
    return builder->status == TX_OK || tx_fail_memory(call->error);
}

bool tx_start_text_of(tx_call *call, uint64_t length, tx_builder *builder)
{
    *builder = tx_start_text(call);
    tx_builder_reserve(builder, length > builder->limit ? builder->limit + 1 : (size_t)length);
    return check_builder(call, builder);
}

bool tx_finish_text(tx_call *call, tx_builder *builder, tx_str *text)
{
    *text = tx_builder_finish(builder);
    return check_builder(call, builder) && tx_charge(call, text->length);
}

/* ---- Results ---- */

bool tx_give_text(tx_call *call, tx_str text)
{
    call->result = tx_value_of(text);
    if (!(call->result.traits & TX_HAS_SURROGATE))
        return true;
    if (!tx_join_pairs(call, &text))
        return false;
    call->result = tx_value_of(text);
    return true;
}

bool tx_give_built(tx_call *call, tx_builder *builder)
{
    tx_str text;
    return tx_finish_text(call, builder, &text) && tx_give_text(call, text);
}

bool tx_give_integer(tx_call *call, int64_t integer)
{
    if (fabs((double)integer) < 1e15)
        return tx_give_number(call, (double)integer);
    tx_builder text = tx_start_text(call);
    tx_add_integer(&text, integer);
    return tx_give_built(call, &text);
}

bool tx_give_hex(tx_call *call, uint64_t bits, size_t width)
{
    char *digits = tx_arena_alloc(call->arena, TX_NUMBER_SIZE);
    if (!digits)
        return tx_fail_memory(call->error);
    call->result = tx_value_of((tx_str){digits, tx_format_hex(bits, width, digits)});
    return true;
}

static double rounded_real(double number, int significant)
{
    tx_decimal decimal = tx_decimal_round(tx_decimal_of(number, significant), REAL_DECIMALS);
    return tx_decimal_value(decimal) + 0.0;
}

static bool prints_plainly(double number)
{
    return fabs(number) < TX_PRINTABLE_BELOW / 2;
}

void tx_add_real(tx_builder *builder, double number, int significant)
{
    if (prints_plainly(number) || !isfinite(number)) {
        char text[TX_NUMBER_SIZE];
        number = isfinite(number) ? rounded_real(number, significant) : number;
        tx_add(builder, (tx_str){text, tx_format_number(number, text)});
        return;
    }
    tx_decimal decimal = tx_decimal_of(number, significant);
    tx_add_integer(builder, decimal.negative ? -(int64_t)decimal.digits : (int64_t)decimal.digits);
    for (int zeros = 0; zeros < decimal.exponent; zeros++)
        tx_add_char(builder, '0');
}

bool tx_give_real(tx_call *call, double number, int significant)
{
    if (prints_plainly(number)) {
        call->result = tx_value_of_number(rounded_real(number, significant));
        return true;
    }
    tx_builder text = tx_start_text(call);
    tx_add_real(&text, number, significant);
    return tx_give_built(call, &text);
}
