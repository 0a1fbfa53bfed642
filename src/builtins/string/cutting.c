/* The string functions that measure text or take a part of it. */
#include "builtins/call.h"
#include "builtins/slices.h"
#include "builtins/units.h"

enum { LEFT = 1, RIGHT = 2 };

static bool length(tx_call *call)
{
    return tx_give_number(call, (double)tx_utf16_length(tx_subject(call)));
}

static bool substring(tx_call *call)
{
    tx_str text = tx_subject(call);
    int32_t start, count = 0;
    if (!tx_int_arg(call, 0, "a whole number as its start", &start) ||
        (call->count > 1 && !tx_int_arg(call, 1, "a whole number as its count", &count)))
        return false;
    int64_t units = (int64_t)tx_utf16_length(text), first = start < 0 ? start + units : start;
    int64_t end = call->count > 1 ? first + count : units;
    if (first < 0 || first > end || end > units)
        return tx_fail(call->error, TX_ERROR_VALUE,
                       "substring(%.*s%s%.*s) is out of range for '%.*s', whose length is %ld",
                       TX_QUOTE(tx_arg(call, 0)), call->count > 1 ? ", " : "",
                       TX_QUOTE(tx_arg_or(call, 1, TX_STR(""))), TX_QUOTE(text), (long)units);
    if ((size_t)units == text.length)
        return tx_give_text(call, tx_str_slice(text, (size_t)first, (size_t)end));
    if (!tx_split_pairs(call, &text))
        return false;
    size_t from = tx_skip_units(text, 0, (size_t)first);
    return tx_give_text(call,
                        tx_str_slice(text, from, tx_skip_units(text, from, (size_t)(end - first))));
}

static bool slice(tx_call *call)
{
    tx_str text = tx_subject(call);
    size_t count = tx_utf16_length(text), position;
    tx_positions positions;
    if (!tx_slices_arg(call, 0, count, 0, &positions))
        return false;
    tx_slice only = positions.first;
    if (count == text.length && positions.other_count == 0 && only.step == 1)
        return tx_give_text(call, (tx_str){text.data + only.start, only.count});

    tx_builder out;
    const uint16_t *units = tx_units_of(call, text, &count);
    if (!units || !tx_start_text_of(call, positions.count, &out))
        return false;
    while (out.status == TX_OK && tx_next_position(&positions, &position)) {
        if (units[position] < 0x80)
            tx_add_char(&out, (char)units[position]);
        else
            tx_add_code_point(&out, units[position]);
    }
    return tx_give_built(call, &out);
}

static bool split_for_pick(tx_call *call)
{
    tx_str separator;
    return tx_separator_arg(call, 1, &separator) &&
           tx_parse_list(call, tx_subject(call), separator);
}

static bool pick(tx_call *call)
{
    int32_t index;
    if (!tx_int_arg(call, 0, "a whole number as its index", &index))
        return false;
    const tx_collection *fields = call->collection;
    size_t position = index < 0 ? fields->count + (size_t)index : (size_t)index;
    return position < fields->count ? tx_give(call, &fields->items[position])
                                    : tx_give_nothing(call);
}

typedef struct unit_set {
    uint8_t bits[(UINT16_MAX + 1) / 8];
} unit_set;

static bool has_unit_at(const unit_set *set, tx_str text, size_t at)
{
    uint16_t unit = (uint16_t)tx_utf8_next(text, &at);
    return set->bits[unit / 8] >> unit % 8 & 1;
}

static bool trim_listed(tx_call *call, int sides)
{
    unit_set set = {{0}};
    for (size_t i = 0; i < call->count; i++) {
        uint32_t unit;
        if (!tx_unit_arg(call, i, false, &unit))
            return false;
        set.bits[unit / 8] |= (uint8_t)(1U << unit % 8);
    }
    tx_str text = tx_subject(call);
    if (!tx_split_pairs(call, &text))
        return false;
    while ((sides & LEFT) && text.length > 0 && has_unit_at(&set, text, 0))
        text = tx_str_from(text, tx_skip_units(text, 0, 1));
    while ((sides & RIGHT) && text.length > 0) {
        size_t last = tx_utf8_floor(text, text.length - 1);
        if (!has_unit_at(&set, text, last))
            break;
        text.length = last;
    }
    return tx_give_text(call, text);
}

static bool trim(tx_call *call)
{
    int sides = call->method->variant;
    if (call->count > 0)
        return trim_listed(call, sides);
    tx_str text = sides & LEFT ? tx_trim_start(tx_subject(call)) : tx_subject(call);
    return tx_give_text(call, sides & RIGHT ? tx_trim_end(text) : text);
}

static const tx_method rows[] = {
    {{"length", "", "The length in UTF-16 units, in which most emoji count as 2.",
      "${f:length:北 side}", "6"},
     .run = length},
    {{"pick", "i, sep=\",\"",
      "One of the comma-separated choices in the text, counted from 0; -1 is the last. Nothing if there is no such choice.",
      "${f:pick(1): N, W, S, E}", "W"},
     .run = pick,
     .min_args = 1,
     .max_args = 2,
     .prepare = split_for_pick,
     .prepared_args = TX_ARG(1)},
    {{"substring", "start, count",
      "The part from start, which counts from 0 or back from the end. Without a count, all the rest. Out of range is an error.",
      "${f:substring(2, 2):10FF0001}", "FF"},
     .run = substring,
     .min_args = 1,
     .max_args = 2},
    {{"slice", "slices", "The units that the slices select, counting from 0.",
      "${f:slice(\"-1, 0:2\"):abcde}", "eab"},
     .run = slice,
     .max_args = 1},
    {{"trim", "c...",
      "Strips the listed characters, or else blanks, from both ends. A longer c is a character's code.",
      "${f:trim(0, 45):00-70-}", "7"},
     .run = trim,
     .variant = LEFT | RIGHT,
     .max_args = TX_ANY_COUNT},
    {{"trimleft", "c...", "Strips the listed characters, or else blanks, from the start.",
      "${f:trimleft(0):00B0}", "B0"},
     .run = trim,
     .variant = LEFT,
     .max_args = TX_ANY_COUNT},
    {{"trimright", "c...", "Strips the listed characters, or else blanks, from the end.",
      "${f:trimright(0):00B0}", "00B"},
     .run = trim,
     .variant = RIGHT,
     .max_args = TX_ANY_COUNT},
};

const tx_method_table tx_cutting_functions = {rows, TX_COUNT(rows)};
