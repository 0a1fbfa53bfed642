#include "regex/escapes.h"

#include "base/number.h"
#include "base/utf8.h"

/* Those of .NET's named blocks that the game's languages and symbols lie in. */
static const struct {
    const char *name;
    uint32_t first, last;
} blocks[] = {
    {"IsBasicLatin", 0x0000, 0x007F},
    {"IsLatin-1Supplement", 0x0080, 0x00FF},
    {"IsLatinExtended-A", 0x0100, 0x017F},
    {"IsLatinExtended-B", 0x0180, 0x024F},
    {"IsGreek", 0x0370, 0x03FF},
    {"IsGreekandCoptic", 0x0370, 0x03FF},
    {"IsCyrillic", 0x0400, 0x04FF},
    {"IsHangulJamo", 0x1100, 0x11FF},
    {"IsGeneralPunctuation", 0x2000, 0x206F},
    {"IsArrows", 0x2190, 0x21FF},
    {"IsEnclosedAlphanumerics", 0x2460, 0x24FF},
    {"IsGeometricShapes", 0x25A0, 0x25FF},
    {"IsMiscellaneousSymbols", 0x2600, 0x26FF},
    {"IsCJKSymbolsandPunctuation", 0x3000, 0x303F},
    {"IsHiragana", 0x3040, 0x309F},
    {"IsKatakana", 0x30A0, 0x30FF},
    {"IsBopomofo", 0x3100, 0x312F},
    {"IsHangulCompatibilityJamo", 0x3130, 0x318F},
    {"IsCJKUnifiedIdeographsExtensionA", 0x3400, 0x4DBF},
    {"IsCJKUnifiedIdeographs", 0x4E00, 0x9FFF},
    {"IsHangulSyllables", 0xAC00, 0xD7AF},
    {"IsPrivateUse", 0xE000, 0xF8FF},
    {"IsPrivateUseArea", 0xE000, 0xF8FF},
    {"IsCJKCompatibilityIdeographs", 0xF900, 0xFAFF},
    {"IsHalfwidthandFullwidthForms", 0xFF00, 0xFFEF},
};

static tx_escape escape(tx_escape_kind kind, size_t length)
{
    return (tx_escape){.kind = kind, .length = length};
}

static tx_escape character(uint32_t code_point, size_t length)
{
    return (tx_escape){.kind = TX_ESCAPE_CHARACTER, .length = length, .first = code_point};
}

static tx_escape read_hex(tx_str text, size_t digits)
{
    uint64_t bits;
    if (text.length < 2 + digits || !tx_read_bits(tx_str_slice(text, 2, 2 + digits), 4, &bits))
        return escape(TX_ESCAPE_INVALID, 2);
    return character((uint32_t)bits, 2 + digits);
}

/* Two escapes that spell a surrogate pair are one character. */
static tx_escape read_unit(tx_str text, bool in_class)
{
    tx_escape high = read_hex(text, 4);
    tx_str rest = tx_str_from(text, high.length);
    if (in_class || high.first >> 10 != 0xD800 >> 10 || !tx_str_starts(rest, TX_STR("\\u")))
        return high;
    tx_escape low = read_hex(rest, 4);
    if (low.first >> 10 != 0xDC00 >> 10)
        return high;
    return character(0x10000 + ((high.first & 0x3FF) << 10 | (low.first & 0x3FF)), 12);
}

static tx_escape read_octal(tx_str text)
{
    uint32_t value = 0;
    size_t end = 1;
    for (; end < text.length && end < 4 && text.data[end] >= '0' && text.data[end] <= '7'; end++)
        value = value * 8 + (uint32_t)(text.data[end] - '0');
    return end == 1 ? escape(TX_ESCAPE_INVALID, 2) : character(value & 0xFF, end);
}

static tx_escape read_control(tx_str text)
{
    unsigned char letter = text.length > 2 ? (unsigned char)tx_ascii_lower(text.data[2]) : 0;
    bool is_valid = (letter >= '@' && letter <= '_') || (letter >= 'a' && letter <= 'z');
    return is_valid ? character(letter & 0x1FU, 3) : escape(TX_ESCAPE_INVALID, 2);
}

static tx_escape read_property(tx_str text)
{
    size_t close = tx_str_find_char(text, '}');
    if (close == TX_NOWHERE || close < 4 || text.data[2] != '{')
        return escape(TX_ESCAPE_INVALID, 2);
    tx_str name = tx_str_slice(text, 3, close);
    for (size_t i = 0; i < TX_COUNT(blocks); i++)
        if (tx_str_equal(name, tx_str_of(blocks[i].name)))
            return (tx_escape){TX_ESCAPE_BLOCK, close + 1,           blocks[i].first,
                               blocks[i].last,  text.data[1] == 'P', 0};
    if (tx_str_starts(name, TX_STR("Is")))
        return escape(TX_ESCAPE_UNKNOWN_BLOCK, close + 1);
    /* A general category, which PCRE2 checks further. Its scripts are not .NET's. */
    bool is_category = name.length <= 2 && tx_str_has(TX_STR("LMNPSZC"), name.data[0]);
    return escape(is_category ? TX_ESCAPE_SET : TX_ESCAPE_INVALID, close + 1);
}

static tx_escape reference(int group, size_t length)
{
    return (tx_escape){.kind = TX_ESCAPE_REFERENCE, .length = length, .group = group};
}

static tx_escape read_named_reference(tx_str text, const tx_pattern_groups *groups)
{
    if (text.length < 3 || (text.data[2] != '<' && text.data[2] != '\''))
        return escape(TX_ESCAPE_INVALID, 2);
    tx_str name = tx_leading_group_name(tx_str_from(text, 3));
    size_t close = 3 + name.length;
    if (close == text.length || text.data[close] != (text.data[2] == '<' ? '>' : '\''))
        return escape(TX_ESCAPE_INVALID, close);
    return reference(tx_group_number(groups, name), close + 1);
}

/* Several digits that name no group are octal. */
static tx_escape read_digits(tx_str text, bool in_class, const tx_pattern_groups *groups)
{
    if (in_class || text.data[1] == '0')
        return read_octal(text);
    tx_str digits = tx_leading_group_name(tx_str_from(text, 1));
    int group = tx_group_number(groups, digits);
    return group >= 0 || digits.length == 1 ? reference(group, 1 + digits.length)
                                            : read_octal(text);
}

tx_escape tx_read_escape(tx_str text, bool in_class, const tx_pattern_groups *groups)
{
    if (text.length < 2)
        return escape(TX_ESCAPE_INVALID, 1);
    char letter = text.data[1];
    if (!in_class && tx_str_has(TX_STR("bBAZzG"), letter))
        return escape(TX_ESCAPE_ANCHOR, 2);
    if (tx_str_has(TX_STR("dDwWsS"), letter))
        return escape(TX_ESCAPE_SET, 2);
    size_t control = tx_str_find_char(TX_STR("abtnvfre"), letter);
    if (control != TX_NOWHERE)
        return character((uint32_t) "\a\b\t\n\v\f\r\x1B"[control], 2);
    if (tx_is_digit(letter))
        return read_digits(text, in_class, groups);

    switch (letter) {
    case 'x':
        return read_hex(text, 2);
    case 'u':
        return read_unit(text, in_class);
    case 'c':
        return read_control(text);
    case 'p':
    case 'P':
        return read_property(text);
    case 'k':
        return in_class ? escape(TX_ESCAPE_INVALID, 2) : read_named_reference(text, groups);
    default: {
        size_t end = 1;
        uint32_t code_point = tx_utf8_next(text, &end);
        bool is_word = code_point < 0x80 && tx_leading_group_name(tx_str_slice(text, 1, 2)).length;
        return is_word ? escape(TX_ESCAPE_INVALID, end) : character(code_point, end);
    }
    }
}
