/* Checking that pasted values have the shapes that a formula was compiled for. Any doubt is a
 * misfit, since pasting and parsing is always right. */
#include "template/vm.h"

/* A value as the one word that a formula would read, in a buffer if it had to be rewritten. */
typedef struct word {
    tx_str text;
    char buffer[128];
} word;

static bool read_word(const tx_value *value, bool may_be_empty, word *out)
{
    out->text = tx_spell(value, out->buffer);
    if (value->traits & TX_IS_NUMBER)
        return out->text.data[0] != '+';
    bool has_spaces;
    if (!tx_is_one_word(out->text, &has_spaces) ||
        (has_spaces && value->length > sizeof out->buffer))
        return false;
    if (has_spaces)
        out->text = (tx_str){out->buffer, tx_drop_spaces(out->text, out->buffer)};
    return may_be_empty || out->text.length > 0;
}

/* A word that stays as it was typed. */
static bool read_plain_word(const tx_scope *scope, const tx_value *value, bool may_be_empty,
                            word *out)
{
    return read_word(value, may_be_empty, out) &&
           (value->traits & TX_IS_NUMBER || !tx_is_named_number(scope, out->text));
}

/* A hex integer that is negative has no minus in its text, which a load would take it to have. */
static bool load_number(const tx_value *value, double *number)
{
    *number = value->number;
    return value->traits & TX_IS_NUMBER ||
           (tx_read_integer_word(tx_value_text(value), number) && *number >= 0);
}

static bool load_unsigned(const tx_value *value, double *number)
{
    return load_number(value, number) && !signbit(*number) && value->data[0] != '+';
}

static bool load_pair(const tx_value *value, double *numbers)
{
    tx_str text = tx_value_text(value);
    size_t comma = tx_str_find_char(text, ',');
    if (comma == TX_NOWHERE)
        return false;
    tx_str second = tx_str_from(text, comma + 1);
    second = tx_str_from(second, tx_str_starts(second, TX_STR(" ")));
    return tx_read_decimal(tx_str_slice(text, 0, comma), &numbers[0]) &&
           tx_read_decimal(second, &numbers[1]);
}

static bool load_number_or_word(const tx_scope *scope, const tx_load *load, const tx_value *value,
                                double *registers)
{
    word read;
    registers[0] = 1;
    registers[1] = value->number;
    if (value->traits & TX_IS_NUMBER)
        return true;
    if (!read_plain_word(scope, value, load->may_be_empty, &read))
        return false;
    registers[0] = tx_read_decimal(read.text, &registers[1]);
    return true;
}

static bool load_same(const tx_scope *scope, const tx_load *load, const tx_value *holes,
                      double *same)
{
    word a, b;
    b.text = load->word;
    if (!read_plain_word(scope, &holes[load->hole], load->may_be_empty, &a))
        return false;
    if (load->shape == TX_SHAPE_SAME_AS_HOLE &&
        !read_plain_word(scope, &holes[load->other_hole], load->other_may_be_empty, &b))
        return false;
    *same = tx_str_equal(a.text, b.text);
    return true;
}

static TX_NOINLINE bool load_other(const tx_scope *scope, const tx_load *load,
                                   const tx_value *holes, double *registers)
{
    const tx_value *value = &holes[load->hole];
    word read;
    switch (load->shape) {
    case TX_SHAPE_NUMBER:
        return load_number(value, registers);
    case TX_SHAPE_UNSIGNED:
        return load_unsigned(value, registers);
    case TX_SHAPE_PRINTED:
        *registers = value->number;
        return value->traits & TX_IS_UNPRINTED || tx_read_printed(tx_value_text(value), registers);
    case TX_SHAPE_PAIR:
        return load_pair(value, registers);
    case TX_SHAPE_NUMBER_OR_WORD:
        return load_number_or_word(scope, load, value, registers);
    case TX_SHAPE_RAW:
        if (!read_word(value, true, &read))
            return false;
        *registers = load->read(read.text);
        return true;
    default:
        return load_same(scope, load, holes, registers);
    }
}

bool tx_load_holes(const tx_scope *scope, const tx_formula *formula, const tx_value *holes,
                   double *registers)
{
    for (const tx_load *load = formula->loads, *end = load + formula->load_count; load < end;
         load++) {
        const tx_value *value = &holes[load->hole];
        if (TX_LIKELY(load->shape == TX_SHAPE_NUMBER && value->traits & TX_IS_NUMBER)) {
            *registers++ = value->number;
            continue;
        }
        if (!load_other(scope, load, holes, registers))
            return false;
        registers += tx_load_width(load);
    }
    return true;
}
