#include "base/value.h"

#include "base/utf8.h"

static const uint16_t ascii_traits[128] = {
    [','] = TX_HAS_COMMA,           ['"'] = TX_HAS_QUOTE,
    ['\''] = TX_HAS_QUOTE,          ['?'] = TX_HAS_CHOICE_MARK,
    [':'] = TX_HAS_CHOICE_MARK,     ['['] = TX_HAS_SQUARE_BRACKET,
    [']'] = TX_HAS_SQUARE_BRACKET,  ['('] = TX_HAS_PARENTHESIS,
    [')'] = TX_HAS_PARENTHESIS,     ['.'] = TX_HAS_DOT,
    ['_'] = TX_HAS_ESCAPE,          ['$'] = TX_HAS_TEMPLATE_MARK,
    ['{'] = TX_HAS_TEMPLATE_MARK,   ['}'] = TX_HAS_TEMPLATE_MARK,
    ['\r'] = TX_HAS_RAW_LINE_BREAK, ['\n'] = TX_HAS_RAW_LINE_BREAK,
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
    return (code_point < 0x80 ? ascii_traits[code_point] : wide_traits(code_point)) &
           TX_HAS_TEMPLATE_MARK;
}

static bool may_have_wide_traits(unsigned char first_byte)
{
    return first_byte == 0xC2 || first_byte == 0xE2 || first_byte == 0xED || first_byte == 0xEF;
}

uint32_t tx_traits_of(tx_str text)
{
    uint32_t traits = 0;
    for (size_t at = 0; at < text.length;) {
        unsigned char byte = (unsigned char)text.data[at];
        if (may_have_wide_traits(byte)) {
            traits |= wide_traits(tx_utf8_next(text, &at));
        } else {
            traits |= byte < 0x80 ? ascii_traits[byte] : 0U;
            at++;
        }
    }
    return tx_trim_start(text).length == 0 ? traits | TX_IS_BLANK : traits;
}
