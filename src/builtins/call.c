/* What all builtins share: finding their rows, reading arguments, giving results, asking the host.
 */
#include <math.h>

#include "base/utf8.h"
#include "builtins/call.h"
#include "builtins/units.h"
#include "state/game_text.h"
#include "syntax/arguments.h"

/* ---- Finding a row ---- */

enum { MOST_TABLES = 8 };

static const tx_method_table *const tables[][MOST_TABLES + 1] = {
    [TX_TOPIC_STRING_FUNCTION] = {&tx_cutting_functions, &tx_search_functions,
                                  &tx_building_functions, &tx_character_functions,
                                  &tx_number_functions, &tx_regex_functions, &tx_format_functions,
                                  &tx_time_functions},
    [TX_TOPIC_LIST_METHOD] = {&tx_list_methods},
    [TX_TOPIC_DICT_METHOD] = {&tx_dict_methods},
    [TX_TOPIC_TABLE_METHOD] = {&tx_table_methods},
    [TX_TOPIC_ENTITY_MEMBER] = {&tx_stored_properties, &tx_derived_properties, &tx_job_properties,
                                &tx_entity_methods},
    [TX_TOPIC_SPECIAL_NAME] = {&tx_special_names},
};

const tx_method *tx_method_at(tx_topic_kind kind, size_t index)
{
    if ((size_t)kind >= TX_COUNT(tables))
        return NULL;
    for (const tx_method_table *const *table = tables[kind]; *table; table++) {
        if (index < (*table)->count)
            return &(*table)->rows[index];
        index -= (*table)->count;
    }
    return NULL;
}

/* Passes over the rows whose first name has another letter at `initial`, unless that is TX_NOWHERE.
 * The bit is that of lower case. */
static TX_INLINE const tx_method *find_row(tx_topic_kind kind, tx_str name, size_t initial)
{
    for (const tx_method_table *const *table = tables[kind]; *table; table++)
        for (const tx_method *row = (*table)->rows, *end = row + (*table)->count; row < end; row++)
            if ((initial == TX_NOWHERE ||
                 (row->topic.names[initial] | 0x20) == (name.data[initial] | 0x20)) &&
                tx_is_named(row->topic.names, name, kind == TX_TOPIC_SPECIAL_NAME))
                return row;
    return NULL;
}

/* Most rows are asked for by their first name, so its initial rules out nearly all the others. Only
 * if that finds nothing is every alias read. A special name's initial follows its underscore. */
const tx_method *tx_find_method(tx_topic_kind kind, tx_str name)
{
    bool is_special = kind == TX_TOPIC_SPECIAL_NAME;
    size_t initial = is_special;
    if ((size_t)kind >= TX_COUNT(tables) || name.length <= initial ||
        (is_special && name.data[0] != '_'))
        return NULL;
    const tx_method *row = find_row(kind, name, initial);
    return row ? row : find_row(kind, name, TX_NOWHERE);
}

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
    tx_str word = tx_trim(tx_arg_or(call, index, TX_STR("")));
    return index >= call->count || tx_read_truth(word, truth) ||
           tx_needs(call, "true or false", word);
}

bool tx_separator_arg(tx_call *call, size_t index, tx_str *separator)
{
    *separator = tx_arg_or(call, index, TX_STR(","));
    return separator->length > 0 || tx_needs(call, "a separator", *separator);
}

bool tx_unescape_text(tx_call *call, tx_str *text)
{
    return tx_unescape(call->arena, text) || tx_fail_memory(call->error);
}

bool tx_read_hex(tx_str text, uint64_t *bits)
{
    return tx_read_bits(tx_trim(text), 4, bits);
}

/* ---- The text limit ---- */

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

/* ---- Asking the host ---- */

bool tx_end_with_nul(tx_call *call, tx_str *text)
{
    char *copy = tx_scratch(call, (uint64_t)text->length + 1, 1);
    if (!copy)
        return false;
    copy[text->length] = '\0';
    text->data = memcpy(copy, text->data, text->length);
    return true;
}

bool tx_mend_for_host(tx_call *call, tx_str *text)
{
    if (tx_utf8_fault(*text) == TX_NOWHERE)
        return true;
    if (!tx_end_with_nul(call, text))
        return false;
    text->length = tx_utf8_mend((char *)text->data, text->length); /* in the copy */
    return tx_check_utf8(*text, "the text", call->error);
}

bool tx_fail_without_host(tx_call *call, tx_str question)
{
    return tx_fail(call->error, TX_ERROR_HOST, "only a host can answer '%.*s', and none does",
                   TX_QUOTE(question));
}

bool tx_give_reply(tx_call *call, tx_answer answer, tx_reply *reply, tx_str question)
{
    tx_str text;
    if (!tx_finish_text(call, reply->text, &text))
        return false;
    if (answer != TX_FOUND)
        return tx_fail(call->error, TX_ERROR_HOST,
                       reply->message[0] ? N_("the host failed to answer '%.*s': %s")
                                         : N_("the host failed to answer '%.*s'"),
                       TX_QUOTE(question), reply->message);
    return tx_check_utf8(text, "the host's answer", call->error) && tx_give_text(call, text);
}

static bool ask_by_parts(tx_call *call, tx_str body, tx_reply *reply, tx_answer *answer)
{
    tx_special parts = tx_parse_special(body);
    char *name = tx_scratch(call, (uint64_t)parts.name.length + 2, 1);
    if (!name || !tx_end_with_nul(call, &parts.index) || !tx_end_with_nul(call, &parts.member))
        return false;
    size_t length = 0;
    for (; length < parts.name.length; length++)
        name[length] = (char)(parts.is_prefix ? tx_ascii_lower(parts.name.data[length])
                                              : parts.name.data[length]);
    name[length] = parts.is_prefix ? ':' : '\0';
    name[length + 1] = '\0';
    tx_enter_host(call);
    *answer = call->host->parsed_special(call->host->user, name,
                                         parts.has_index ? parts.index.data : NULL,
                                         parts.has_member ? parts.member.data : NULL, reply);
    tx_leave_host(call);
    return true;
}

static bool ask_callback(tx_call *call, tx_str body, const char *if_missing)
{
    if (!tx_mend_for_host(call, &body) || !tx_end_with_nul(call, &body))
        return false;
    tx_builder text = tx_start_text(call);
    tx_reply reply = {.text = &text};
    tx_answer answer = TX_NOT_FOUND;
    if (call->host->parsed_special && !ask_by_parts(call, body, &reply, &answer))
        return false;
    if (call->host->special && answer == TX_NOT_FOUND) {
        text.length = 0;
        tx_enter_host(call);
        answer = call->host->special(call->host->user, body.data, body.length, &reply);
        tx_leave_host(call);
    }
    if (answer != TX_NOT_FOUND || text.status != TX_OK)
        return tx_give_reply(call, answer, &reply, body);
    if (!if_missing)
        return tx_fail(call->error, TX_ERROR_HOST, "the host has no answer for '%.*s'",
                       TX_QUOTE(body));
    return if_missing[0] ? tx_give_text(call, tx_str_of(if_missing)) : tx_give_nothing(call);
}

static bool ask_host(tx_call *call, const char *if_missing)
{
    tx_str body = tx_subject(call);
    if (!call->host->special && !call->host->parsed_special) {
        tx_fail_without_host(call, body);
        return tx_hint(call->error,
                       "a state can stand in for the host: put \"%.*s\" in its specials",
                       TX_QUOTE(body));
    }
    if (!ask_callback(call, body, if_missing))
        return false;
    if (tx_is_game_special(body))
        call->result.traits |= TX_IS_GAME_TEXT;
    return true;
}

bool tx_ask_or_fail(tx_call *call)
{
    return ask_host(call, NULL);
}

bool tx_ask_or_nothing(tx_call *call)
{
    return ask_host(call, "");
}

bool tx_ask_or_zero(tx_call *call)
{
    return ask_host(call, "0");
}
