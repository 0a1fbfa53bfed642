/* What the builtins of templates share: reading arguments, giving results and failing. */
#ifndef TX_BUILTINS_CALL_H
#define TX_BUILTINS_CALL_H

#include "builtins/lookups.h"

/* The rows that one file defines. */
typedef struct tx_method_table {
    const tx_method *rows;
    size_t count;
} tx_method_table;

extern const tx_method_table tx_search_functions, tx_cutting_functions, tx_building_functions,
    tx_character_functions, tx_number_functions, tx_regex_functions, tx_format_functions,
    tx_time_functions, tx_list_methods, tx_dict_methods, tx_table_methods, tx_stored_properties,
    tx_derived_properties, tx_job_properties, tx_entity_methods, tx_special_names;

/* ---- Arguments ---- */

static inline tx_str tx_subject(const tx_call *call)
{
    return tx_value_text(&call->subject);
}

static inline tx_str tx_arg(const tx_call *call, size_t index)
{
    return tx_value_text(&call->args[index]);
}

static inline tx_str tx_arg_or(const tx_call *call, size_t index, tx_str absent)
{
    return index < call->count ? tx_arg(call, index) : absent;
}

/* Each fails with an error that says what the function needed. */
bool tx_int_arg(tx_call *call, size_t index, const char *expected, int32_t *integer);
bool tx_bool_arg(tx_call *call, size_t index, bool absent, bool *truth);
bool tx_separator_arg(tx_call *call, size_t index, tx_str *separator);

/* Up to 64 bits of hex digits, with blanks around them. */
bool tx_read_hex(tx_str text, uint64_t *bits);

/* ---- Failing ---- */

/* The row's first name, for a "%.*s". */
#define TX_METHOD_NAME(call) TX_QUOTE(tx_first_name((call)->method->topic.names))

/* "padleft needs a length of 0 or more, not 'x'" */
TX_COLD void tx_set_needs_error(tx_call *call, const char *expected, tx_str found);
#define tx_needs(...) (tx_set_needs_error(__VA_ARGS__), tx_false())

/* Takes from the text limit. Work that could grow faster than its input is charged as if it were
 * text, so that one limit bounds a run's time and memory. */
bool tx_charge(tx_call *call, uint64_t bytes);

/* Working memory from the arena, of which a large amount is charged. NULL on failure. */
void *tx_scratch(tx_call *call, uint64_t count, size_t item_size);

/* Makes room for text whose length is known, or fails before allocating any. */
bool tx_start_text_of(tx_call *call, uint64_t length, tx_builder *builder);

/* ---- Results ---- */

static inline bool tx_give(tx_call *call, const tx_value *value)
{
    call->result = *value;
    return true;
}

/* For a whole number of at most 15 digits. */
static inline bool tx_give_number(tx_call *call, double number)
{
    call->result = tx_value_of_number(number);
    return true;
}

static inline bool tx_give_nothing(tx_call *call)
{
    call->result = TX_EMPTY_VALUE;
    call->missed = true;
    return true;
}

/* The rows whose arguments end in `yes, no` give one of those, and the others 1 or 0. */
static inline bool tx_is_choice(const tx_call *call)
{
    return call->method->min_args == 3;
}

static inline bool tx_give_test(tx_call *call, bool holds)
{
    return tx_is_choice(call) ? tx_give(call, &call->args[holds ? 1 : 2])
                              : tx_give_number(call, holds);
}

/* The text must last for the run. Halves of surrogate pairs that have met in it are joined. */
bool tx_give_text(tx_call *call, tx_str text);
bool tx_give_built(tx_call *call, tx_builder *builder);
bool tx_give_integer(tx_call *call, int64_t integer);
bool tx_give_hex(tx_call *call, uint64_t bits, size_t width);

/* A real as entities print it: that many significant digits, then at most 8 decimals. */
void tx_add_real(tx_builder *builder, double number, int significant);
bool tx_give_real(tx_call *call, double number, int significant);

#endif
