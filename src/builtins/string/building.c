/* The string functions that can make text longer. None allocates more than the text limit allows.
 */
#include "builtins/call.h"
#include "builtins/units.h"
#include "syntax/arguments.h"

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
    for (size_t at = 0, end; at < text->length; at = end) {
        end = tx_skip_units(*text, at, 1);
        memcpy(reversed + text->length - end, text->data + at, end - at);
    }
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
    tx_str rest = *text;
    *count = 0;
    for (size_t at; out.status == TX_OK && (at = tx_str_find(rest, old)) != TX_NOWHERE; ++*count) {
        tx_add(&out, tx_str_slice(rest, 0, at));
        tx_add(&out, replacement);
        rest = tx_str_from(rest, at + old.length);
    }
    if (*count == 0)
        return true;
    tx_add(&out, rest);
    return tx_finish_text(call, &out, text);
}

static bool replace(tx_call *call)
{
    tx_str text, old, replacement = tx_arg_or(call, 1, TX_STR(""));
    bool loops;
    if (!tx_comparable_texts(call, &text, &old) || !tx_bool_arg(call, 2, false, &loops))
        return false;
    if (old.length == 0)
        return tx_needs(call, "some text to look for", old);
    if (loops && tx_str_find(replacement, old) != TX_NOWHERE)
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
        if (!tx_unescape(call->arena, &pair))
            return tx_fail_memory(call->error);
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

static const tx_method rows[] = {
    {{"padleft", "c, n",
      "Pads the start with c up to a length of n. A longer c is a character's code.",
      "${f:padleft(0, 3):7}", "007"},
     .run = pad,
     .variant = PAD_LEFT,
     .min_args = 2,
     .max_args = 2},
    {{"padright", "c, n", "Pads the end with c up to a length of n.", "${f:padright(46, 5):go}",
      "go..."},
     .run = pad,
     .variant = PAD_RIGHT,
     .min_args = 2,
     .max_args = 2},
    {{"repeat", "n, joiner=\"\"", "n copies of the text. A negative n reverses it first.",
      "${f:repeat(3, -):in}", "in-in-in"},
     .run = repeat,
     .min_args = 1,
     .max_args = 2},
    {{"replace", "old, new=\"\", loop=false",
      "Replaces every old with new. With loop, it goes on until no old is left.",
      "${f:replace(N, north):N or NW}", "north or northW"},
     .run = replace,
     .min_args = 1,
     .max_args = 3},
    {{"dictreplace", "old=new, ...", "Makes each replacement in turn.",
      "${f:dictreplace(1=in, 2=out):1, 2, 1}", "in, out, in"},
     .run = replace_pairs,
     .max_args = TX_ANY_COUNT},
    {{"args", "...",
      "Shows how the arguments were split: each in parentheses, on a line of its own.",
      "${f:args( \"a, b\" ):}", "(a, b)"},
     .run = show_args,
     .max_args = TX_ANY_COUNT},
};

const tx_method_table tx_building_functions = {rows, TX_COUNT(rows)};
