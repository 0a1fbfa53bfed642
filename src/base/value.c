#include "base/value.h"

#include "base/memory.h"
#include "base/utf8.h"

/* Stands for the first byte of a character that wide_traits() has to look at. */
enum { MAY_HAVE_WIDE_TRAITS = 1 << 15 };

static const uint16_t byte_traits[256] = {
    [','] = TX_HAS_COMMA,           ['"'] = TX_HAS_QUOTE,
    ['\''] = TX_HAS_QUOTE,          ['?'] = TX_HAS_CHOICE_MARK,
    [':'] = TX_HAS_CHOICE_MARK,     ['['] = TX_HAS_SQUARE_BRACKET,
    [']'] = TX_HAS_SQUARE_BRACKET,  ['('] = TX_HAS_PARENTHESIS,
    [')'] = TX_HAS_PARENTHESIS,     ['.'] = TX_HAS_DOT,
    ['_'] = TX_HAS_ESCAPE,          ['$'] = TX_HAS_TEMPLATE_MARK,
    ['{'] = TX_HAS_TEMPLATE_MARK,   ['}'] = TX_HAS_TEMPLATE_MARK,
    ['\r'] = TX_HAS_RAW_LINE_BREAK, ['\n'] = TX_HAS_RAW_LINE_BREAK,
    [0xC2] = MAY_HAVE_WIDE_TRAITS,  [0xE2] = MAY_HAVE_WIDE_TRAITS,
    [0xED] = MAY_HAVE_WIDE_TRAITS,  [0xEF] = MAY_HAVE_WIDE_TRAITS,
};

static uint32_t wide_traits(uint32_t code_point)
{
    switch (code_point) {
    case U'¤':
    case U'＄':
        return TX_HAS_TEMPLATE_MARK;
    case U'｛':
    case U'｝':
        return TX_HAS_TEMPLATE_MARK | TX_HAS_ESCAPE;
    case U'⏎':
        return TX_HAS_LINE_BREAK;
    default:
        return tx_is_surrogate(code_point) ? TX_HAS_SURROGATE : 0;
    }
}

bool tx_is_template_mark(uint32_t code_point)
{
    return (code_point < 0x80 ? byte_traits[code_point] : wide_traits(code_point)) &
           TX_HAS_TEMPLATE_MARK;
}

static TX_NOINLINE uint32_t all_wide_traits(tx_str text)
{
    uint32_t traits = 0;
    for (size_t at = 0; at < text.length;) {
        if (byte_traits[(unsigned char)text.data[at]] == MAY_HAVE_WIDE_TRAITS)
            traits |= wide_traits(tx_utf8_next(text, &at));
        else
            at++;
    }
    return traits;
}

uint32_t tx_traits_of(tx_str text)
{
    uint32_t traits = 0;
    for (size_t at = 0; at < text.length; at++)
        traits |= byte_traits[(unsigned char)text.data[at]];
    if (traits & MAY_HAVE_WIDE_TRAITS)
        traits = (traits ^ MAY_HAVE_WIDE_TRAITS) | all_wide_traits(text);
    return tx_trim_start(text).length == 0 ? traits | TX_IS_BLANK : traits;
}
