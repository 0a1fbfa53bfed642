#include "builtins/units.h"

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, FIRST_PAIRED = 0x10000 };

static uint16_t high_half(uint32_t code_point)
{
    return (uint16_t)(HIGH_SURROGATE + ((code_point - FIRST_PAIRED) >> 10));
}

static uint16_t low_half(uint32_t code_point)
{
    return (uint16_t)(LOW_SURROGATE + (code_point & 0x3FF));
}

bool tx_split_pairs(tx_call *call, tx_str *text)
{
    size_t pairs = 0;
    for (size_t i = 0; i < text->length; i++)
        pairs += (unsigned char)text->data[i] >= 0xF0;
    if (pairs == 0)
        return true;
    char *split = tx_scratch(call, (uint64_t)text->length + 2 * pairs, 1), *end = split;
    if (!split)
        return false;
    for (size_t at = 0; at < text->length;) {
        if ((unsigned char)text->data[at] < 0xF0) {
            *end++ = text->data[at++];
            continue;
        }
        uint32_t code_point = tx_utf8_next(*text, &at);
        if (code_point >= FIRST_PAIRED) {
            end += tx_utf8_encode(high_half(code_point), end);
            code_point = low_half(code_point);
        }
        end += tx_utf8_encode(code_point, end);
    }
    *text = (tx_str){split, (size_t)(end - split)};
    return true;
}

/* Whether a high surrogate and then a low one start at this offset. */
static bool is_pair_at(tx_str text, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)text.data + at;
    return text.length - at >= 6 && bytes[0] == 0xED && bytes[1] >> 4 == 0xA && bytes[3] == 0xED &&
           bytes[4] >> 4 == 0xB;
}

bool tx_join_pairs(tx_call *call, tx_str *text)
{
    if (!tx_str_has(*text, '\xED'))
        return true;
    char *joined = tx_scratch(call, text->length, 1), *end = joined;
    if (!joined)
        return false;
    for (size_t at = 0; at < text->length;) {
        if (!is_pair_at(*text, at)) {
            *end++ = text->data[at++];
            continue;
        }
        uint32_t high = tx_utf8_next(*text, &at), low = tx_utf8_next(*text, &at);
        end += tx_utf8_encode(tx_join_surrogates(high, low), end);
    }
    *text = (tx_str){joined, (size_t)(end - joined)};
    return true;
}

bool tx_comparable_texts(tx_call *call, tx_str *subject, tx_str *sought)
{
    *subject = tx_subject(call);
    *sought = tx_arg(call, 0);
    if (!((call->subject.traits | call->args[0].traits) & TX_HAS_SURROGATE))
        return true;
    return tx_split_pairs(call, subject) && tx_split_pairs(call, sought);
}

size_t tx_skip_units(tx_str text, size_t at, size_t count)
{
    for (; count > 0 && at < text.length; count--)
        do
            at++;
        while (at < text.length && (text.data[at] & 0xC0) == 0x80);
    return at;
}

uint16_t *tx_units_of(tx_call *call, tx_str text, size_t *count)
{
    uint16_t *units = tx_scratch(call, text.length, sizeof *units);
    *count = 0;
    for (size_t at = 0; units && at < text.length;) {
        uint32_t code_point = tx_utf8_next(text, &at);
        if (code_point >= FIRST_PAIRED) {
            units[(*count)++] = high_half(code_point);
            code_point = low_half(code_point);
        }
        units[(*count)++] = (uint16_t)code_point;
    }
    return units;
}

bool tx_unit_arg(tx_call *call, size_t index, bool strict, uint32_t *unit)
{
    tx_str text = tx_arg(call, index);
    if (tx_utf16_length(text) == 1) {
        size_t at = 0;
        *unit = tx_utf8_next(text, &at);
        return true;
    }
    int32_t code;
    if (!(strict ? tx_read_strict_int(text, &code) : tx_read_int(text, &code)))
        return tx_needs(call, "one character or its code", text);
    *unit = code == '\n' || code == '\r' ? U'⏎' : (uint16_t)code;
    return true;
}
