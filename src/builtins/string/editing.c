/* The string functions that cut text or build it. */
#include "builtins/call.h"
#include "builtins/slices.h"
#include "builtins/units.h"
#include "syntax/arguments.h"

/* ---- Measuring text, and taking a part of it ---- */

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

static const tx_method cutting_rows[] = {
    {{"length", "", "The length in UTF-16 units, in which most emoji count as 2.",
      "${f:length:北 side}", "6"},
     .run = length},
    {{"pick", "i, sep=\",\"",
      "One of the comma-separated choices in the text, counted from 0; -1 is the last. Nothing if there is no such choice.",
      "${f:pick(1): N, W, S, E}", "W"},
     TX_RUN(pick, 1, 2),
     .prepare = split_for_pick,
     .prepared_args = TX_ARG(1)},
    {{"substring", "start, count",
      "The part from start, which counts from 0 or back from the end. Without a count, all the rest. Out of range is an error.",
      "${f:substring(2, 2):10FF0001}", "FF"},
     TX_RUN(substring, 1, 2)},
    {{"slice", "slices", "The units that the slices select, counting from 0.",
      "${f:slice(\"-1, 0:2\"):abcde}", "eab"},
     TX_RUN(slice, 0, 1)},
    {{"trim", "c...",
      "Strips the listed characters, or else blanks, from both ends. A longer c is a character's code.",
      "${f:trim(0, 45):00-70-}", "7"},
     TX_RUN(trim, 0, TX_ANY_COUNT),
     .variant = LEFT | RIGHT},
    {{"trimleft", "c...", "Strips the listed characters, or else blanks, from the start.",
      "${f:trimleft(0):00B0}", "B0"},
     TX_RUN(trim, 0, TX_ANY_COUNT),
     .variant = LEFT},
    {{"trimright", "c...", "Strips the listed characters, or else blanks, from the end.",
      "${f:trimright(0):00B0}", "00B"},
     TX_RUN(trim, 0, TX_ANY_COUNT),
     .variant = RIGHT},
};

const tx_method_table tx_cutting_functions = {cutting_rows, TX_COUNT(cutting_rows)};

/* ---- Making text longer. None allocates more than the text limit allows ---- */

enum { PAD_LEFT, PAD_RIGHT };
enum { SCANNED_PER_CHARGED_BYTE = 4, CHARGE_PER_LOOPED_MATCH = 4 };

/* Repeats the builder's last `period` bytes until `extra` more are there. It must have room. */
static void continue_pattern(tx_builder *out, size_t period, size_t extra)
{
    const char *pattern = out->data + out->length - period;
    for (size_t known = period; extra > 0; known *= 2) {
        size_t step = known < extra ? known : extra;
        tx_add(out, (tx_str){pattern, step});
        extra -= step;
    }
}

static bool pad(tx_call *call)
{
    uint32_t unit;
    int32_t wanted;
    if (!tx_unit_arg(call, 0, true, &unit))
        return false;
    if (!tx_read_strict_int(tx_arg(call, 1), &wanted) || wanted < 0)
        return tx_needs(call, "a length of 0 or more", tx_arg(call, 1));
    tx_str text = tx_subject(call);
    size_t length = tx_utf16_length(text);
    if ((size_t)wanted <= length)
        return tx_give_text(call, text);

    char bytes[TX_UTF8_MAX];
    tx_str filler = {bytes, tx_utf8_encode(unit, bytes)};
    uint64_t padding = (uint64_t)((size_t)wanted - length) * filler.length;
    tx_builder out;
    if (!tx_start_text_of(call, padding + text.length, &out))
        return false;
    bool is_left = call->method->variant == PAD_LEFT;
    tx_add(&out, is_left ? TX_STR("") : text);
    tx_add(&out, filler);
    continue_pattern(&out, filler.length, (size_t)padding - filler.length);
    tx_add(&out, is_left ? text : TX_STR(""));
    return tx_give_built(call, &out);
}

static bool reverse_units(tx_call *call, tx_str *text)
{
    if (!tx_split_pairs(call, text))
        return false;
    char *reversed = tx_scratch(call, text->length, 1);
    if (!reversed)
        return false;
    tx_utf8_reverse(reversed, *text);
    text->data = reversed;
    return true;
}

static bool repeat(tx_call *call)
{
    int32_t times;
    tx_str text = tx_subject(call), joiner = tx_arg_or(call, 1, TX_STR(""));
    if (!tx_int_arg(call, 0, "a whole number of times", &times) ||
        (times < 0 && !reverse_units(call, &text)))
        return false;
    if (times >= -1 && times <= 1)
        return tx_give_text(call, times == 0 ? TX_STR("") : text);

    size_t period = text.length + joiner.length;
    uint64_t length = (uint64_t)(times < 0 ? -(int64_t)times : times) * period - joiner.length;
    tx_builder out;
    if (!tx_start_text_of(call, length, &out))
        return false;
    tx_add(&out, text);
    tx_add(&out, joiner);
    continue_pattern(&out, period, (size_t)length - period);
    return tx_give_built(call, &out);
}

/* One pass from left to right. Text without a match is not copied. */
static bool replace_all(tx_call *call, tx_str *text, tx_str old, tx_str replacement, size_t *count)
{
    tx_builder out = tx_start_text(call);
    *count = tx_str_contains(*text, old) ? tx_add_replacing(&out, *text, old, replacement) : 0;
    return *count == 0 || tx_finish_text(call, &out, text);
}

static bool replace(tx_call *call)
{
    tx_str text, old, replacement = tx_arg_or(call, 1, TX_STR(""));
    bool loops;
    if (!tx_comparable_texts(call, &text, &old) || !tx_bool_arg(call, 2, false, &loops))
        return false;
    if (old.length == 0)
        return tx_needs(call, "some text to look for", old);
    if (loops && tx_str_contains(replacement, old))
        return tx_fail(call->error, TX_ERROR_VALUE,
                       "replace would loop for ever, since '%.*s' holds '%.*s'",
                       TX_QUOTE(replacement), TX_QUOTE(old));
    size_t count;
    if (!replace_all(call, &text, old, replacement, &count))
        return false;
    while (loops && count > 0)
        if (!replace_all(call, &text, old, replacement, &count) ||
            !tx_charge(call, ((uint64_t)count + 1) * CHARGE_PER_LOOPED_MATCH))
            return false;
    return tx_give_text(call, text);
}

static bool replace_pairs(tx_call *call)
{
    tx_str text = tx_subject(call);
    for (size_t i = 0; i < call->count; i++) {
        tx_str pair = tx_arg(call, i);
        if (!tx_unescape_text(call, &pair))
            return false;
        tx_splitter sides = tx_split(pair, TX_STR("="));
        tx_field old, replacement;
        if (!tx_next_field(&sides, &old) || !tx_next_field(&sides, &replacement) ||
            old.text.length == 0)
            return tx_needs(call, "pairs such as old=new", pair);
        size_t count;
        if (!replace_all(call, &text, old.text, replacement.text, &count) ||
            !tx_charge(call, text.length / SCANNED_PER_CHARGED_BYTE))
            return false;
    }
    return tx_give_text(call, text);
}

static bool show_args(tx_call *call)
{
    tx_builder out = tx_start_text(call);
    tx_add_char(&out, '(');
    for (size_t i = 0; i < call->count; i++) {
        tx_add(&out, i > 0 ? TX_STR(")\n(") : TX_STR(""));
        tx_add(&out, tx_arg(call, i));
    }
    tx_add_char(&out, ')');
    return tx_give_built(call, &out);
}

static const tx_method building_rows[] = {
    {{"padleft", "c, n",
      "Pads the start with c up to a length of n. A longer c is a character's code.",
      "${f:padleft(0, 3):7}", "007"},
     TX_RUN(pad, 2, 2),
     .variant = PAD_LEFT},
    {{"padright", "c, n", "Pads the end with c up to a length of n.", "${f:padright(46, 5):go}",
      "go..."},
     TX_RUN(pad, 2, 2),
     .variant = PAD_RIGHT},
    {{"repeat", "n, joiner=\"\"", "n copies of the text. A negative n reverses it first.",
      "${f:repeat(3, -):in}", "in-in-in"},
     TX_RUN(repeat, 1, 2)},
    {{"replace", "old, new=\"\", loop=false",
      "Replaces every old with new. With loop, it goes on until no old is left.",
      "${f:replace(N, north):N or NW}", "north or northW"},
     TX_RUN(replace, 1, 3)},
    {{"dictreplace", "old=new, ...", "Makes each replacement in turn.",
      "${f:dictreplace(1=in, 2=out):1, 2, 1}", "in, out, in"},
     TX_RUN(replace_pairs, 0, TX_ANY_COUNT)},
    {{"args", "...",
      "Shows how the arguments were split: each in parentheses, on a line of its own.",
      "${f:args( \"a, b\" ):}", "(a, b)"},
     TX_RUN(show_args, 0, TX_ANY_COUNT)},
};

const tx_method_table tx_building_functions = {building_rows, TX_COUNT(building_rows)};
