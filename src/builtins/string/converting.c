/* The string functions that convert characters and numbers. */
#include <math.h>

#include "builtins/call.h"
#include "builtins/units.h"
#include "syntax/arguments.h"

/* ---- Character by character ---- */

enum { UPPER, LOWER, FULL_WIDTH, HALF_WIDTH, WHITE_BOX };

/* The game's font has boxed letters and numbers in the private use area. */
enum { BLACK_A = 0xE071, BLACK_ZERO = 0xE08F, LARGEST_BLACK_NUMBER = 31, WHITE_ZERO = 0xE0E0 };
enum { TO_FULL_WIDTH = U'！' - '!', FULL_WIDTH_SPACE = 0x3000 };

static bool is_between(uint32_t code_point, uint32_t first, uint32_t last)
{
    return code_point >= first && code_point <= last;
}

static uint32_t mapped(const tx_call *call, uint32_t c)
{
    switch (call->method->variant) {
    case UPPER:
        return tx_map_case(call->services, c, TX_TO_UPPER);
    case LOWER:
        return tx_map_case(call->services, c, TX_TO_LOWER);
    case FULL_WIDTH:
        return c == ' ' ? FULL_WIDTH_SPACE : is_between(c, '!', '~') ? c + TO_FULL_WIDTH : c;
    case HALF_WIDTH:
        return c == FULL_WIDTH_SPACE ? ' ' : is_between(c, U'！', U'～') ? c - TO_FULL_WIDTH : c;
    default:
        return is_between(c, '0', '9') ? WHITE_ZERO + (c - '0') : c;
    }
}

static bool map_characters(tx_call *call)
{
    tx_str text = tx_subject(call);
    tx_builder out = tx_start_text(call);
    for (size_t at = 0; at < text.length && out.status == TX_OK;) {
        bool is_ascii = (unsigned char)text.data[at] < 0x80;
        uint32_t c = mapped(call, is_ascii ? (uint32_t)text.data[at++] : tx_utf8_next(text, &at));
        if (c < 0x80)
            tx_add_char(&out, (char)c);
        else
            tx_add_code_point(&out, c);
    }
    return tx_give_built(call, &out);
}

static bool read_combine(tx_call *call, bool *combine)
{
    tx_str word = tx_trim(tx_arg_or(call, 0, TX_STR("false")));
    if (tx_read_truth(word, combine))
        return true;
    double number;
    if (!call->hooks->evaluate(call, word, &number))
        return false;
    *combine = fabs(number) >= 1e-9;
    return true;
}

static bool to_black_boxes(tx_call *call)
{
    tx_str text = tx_subject(call);
    bool combine;
    if (!read_combine(call, &combine))
        return false;
    tx_builder out = tx_start_text(call);
    for (size_t at = 0; at < text.length && out.status == TX_OK;) {
        char c = tx_ascii_lower(text.data[at++]);
        if (c >= 'a' && c <= 'z') {
            tx_add_code_point(&out, BLACK_A + (uint32_t)(c - 'a'));
        } else if (tx_is_digit(c)) {
            int number = c - '0';
            if (combine && number > 0 && at < text.length && tx_is_digit(text.data[at]) &&
                10 * number + (text.data[at] - '0') <= LARGEST_BLACK_NUMBER)
                number = 10 * number + (text.data[at++] - '0');
            tx_add_code_point(&out, BLACK_ZERO + (uint32_t)number);
        } else {
            tx_add_char(&out, c);
        }
    }
    return tx_give_built(call, &out);
}

static bool convert_chinese(tx_call *call)
{
    tx_str text = tx_subject(call);
    if (!tx_mend_for_host(call, &text))
        return false;
    tx_builder out = tx_start_text(call);
    tx_reply reply = {.text = &out};
    tx_enter_host(call);
    tx_answer answer = call->services->convert_chinese(
        call->services->user, text.data, text.length, (tx_conversion)call->method->variant, &reply);
    tx_leave_host(call);
    if (answer == TX_NOT_FOUND && call->may_leave_chinese) {
        call->has_left_chinese = true;
        tx_add(&out, text);
        answer = TX_FOUND;
    }
    tx_str name = tx_first_name(call->method->topic.names);
    return answer == TX_NOT_FOUND && out.status == TX_OK
               ? tx_fail_without_host(call, name)
               : tx_give_reply(call, answer, &reply, name);
}

static bool to_codes(tx_call *call)
{
    tx_str text = tx_subject(call);
    if (!tx_join_pairs(call, &text))
        return false;
    tx_builder out = tx_start_text(call);
    for (size_t at = 0; at < text.length && out.status == TX_OK;) {
        tx_add(&out, at > 0 ? tx_arg_or(call, 0, TX_STR(",")) : TX_STR(""));
        tx_add_integer(&out, tx_utf8_next(text, &at));
    }
    return tx_give_built(call, &out);
}

static bool from_codes(tx_call *call)
{
    tx_str text = tx_subject(call), separator;
    if (!tx_separator_arg(call, 0, &separator) || !tx_unescape_text(call, &text))
        return false;
    tx_builder out = tx_start_text(call);
    tx_splitter codes = tx_split(text, separator);
    for (tx_field field; out.status == TX_OK && tx_next_field(&codes, &field);) {
        int32_t code;
        if (!tx_read_strict_int(field.text, &code) || code < 0 || code > 0x10FFFF ||
            tx_is_surrogate((uint32_t)code))
            return tx_needs(call, "the decimal code of a Unicode character", field.text);
        tx_add_code_point(&out, (uint32_t)code);
    }
    return tx_give_built(call, &out);
}

static const tx_method character_rows[] = {
    {{"toupper", "", "The text in upper case.", "${f:toupper:go nw}", "GO NW"},
     .run = map_characters,
     .variant = UPPER},
    {{"tolower", "", "The text in lower case.", "${f:tolower:7CD2}", "7cd2"},
     .run = map_characters,
     .variant = LOWER},
    {{"tofullwidth", "", "ASCII characters become their full-width forms.", "${f:tofullwidth:D1}",
      "Ｄ１"},
     .run = map_characters,
     .variant = FULL_WIDTH},
    {{"tohalfwidth", "", "Full-width forms become ASCII.", "${f:tohalfwidth:Ｄ１}", "D1"},
     .run = map_characters,
     .variant = HALF_WIDTH},
    {{"toblackchar toxivchar", "combine=false",
      "Letters and digits become the game's black boxed glyphs. With combine, 10 to 31 are one glyph each.",
      "${f:ord:${f:toblackchar(true):A12}}", "57457,57499"},
     TX_RUN(to_black_boxes, 0, 1)},
    {{"towhitechar", "", "Digits become the game's white boxed glyphs.",
      "${f:ord:${f:towhitechar:1}}", "57569"},
     .run = map_characters,
     .variant = WHITE_BOX},
    {{"tosimpcn", "",
      "The text in simplified Chinese. Only a host can convert it, so the example is escaped with ¤ and not run.",
      "¤{f:tosimpcn:龍騎}", "${f:tosimpcn:龍騎}"},
     .run = convert_chinese,
     .variant = TX_TO_SIMPLIFIED},
    {{"totradcn", "",
      "The text in traditional Chinese. Only a host can convert it, so the example is escaped with ¤ and not run.",
      "¤{f:totradcn:龙骑}", "${f:totradcn:龙骑}"},
     .run = convert_chinese,
     .variant = TX_TO_TRADITIONAL},
    {{"ord", "sep=\",\"", "The code of each character, in decimal.", "${f:ord:A北}", "65,21271"},
     TX_RUN(to_codes, 0, 1)},
    {{"chr", "sep=\",\"", "The characters that have these decimal codes.", "${f:chr:65, 21271}",
      "A北"},
     TX_RUN(from_codes, 0, 1)},
};

const tx_method_table tx_character_functions = {character_rows, TX_COUNT(character_rows)};

/* ---- Between hex and numbers ---- */

static bool read_subject_bits(tx_call *call, uint64_t *bits)
{
    return tx_read_hex(tx_subject(call), bits) ||
           tx_needs(call, "up to 16 hex digits", tx_subject(call));
}

static bool hex_to_integer(tx_call *call)
{
    uint64_t bits;
    return read_subject_bits(call, &bits) && tx_give_integer(call, (int64_t)bits);
}

static bool hex_to_float(tx_call *call)
{
    uint64_t bits;
    if (!read_subject_bits(call, &bits))
        return false;
    uint32_t low_bits = (uint32_t)bits;
    float number;
    memcpy(&number, &low_bits, sizeof number);
    return tx_give_real(call, number, TX_FLOAT_DIGITS);
}

static bool hex_to_double(tx_call *call)
{
    uint64_t bits;
    if (!read_subject_bits(call, &bits))
        return false;
    double number;
    memcpy(&number, &bits, sizeof number);
    return tx_give_real(call, number, TX_DOUBLE_DIGITS);
}

static bool integer_to_hex(tx_call *call)
{
    int64_t integer;
    if (!tx_read_strict_int64(tx_subject(call), &integer)) {
        double number;
        if (!tx_read_float_text(tx_subject(call), &number) || fabs(number) >= 0x1p63 ||
            number != trunc(number))
            return tx_needs(call, "a whole number of up to 64 bits", tx_subject(call));
        integer = (int64_t)number;
    }
    return tx_give_hex(call, (uint64_t)integer, (size_t)call->method->variant);
}

static bool float_to_hex(tx_call *call)
{
    const double rounds_to_infinity = 0x1.ffffffp127;
    double number;
    if (!tx_read_any_float(tx_subject(call), &number) ||
        (isfinite(number) && fabs(number) >= rounds_to_infinity))
        return tx_needs(call, "a number that fits a 32-bit float", tx_subject(call));
    float narrowed = (float)number + 0.0F; /* .NET Framework reads -0 as 0 */
    uint32_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    /* .NET's NaN has its sign set. */
    return tx_give_hex(call, isnan(number) ? 0xFFC00000 : bits, 8);
}

static bool double_to_hex(tx_call *call)
{
    double number;
    if (!tx_read_any_float(tx_subject(call), &number))
        return tx_needs(call, "a number", tx_subject(call));
    number += 0.0;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return tx_give_hex(call, isnan(number) ? 0xFFF8000000000000 : bits, 1);
}

static bool parse_damage(tx_call *call)
{
    tx_str digits = tx_trim(tx_subject(call));
    uint64_t word;
    if (digits.length > 8 || !tx_read_bits(digits, 4, &word))
        return tx_needs(call, "1 to 8 hex digits", digits);
    return tx_give_number(call, (double)((word & 0xFF) << 16 | word >> 16));
}

static const tx_method number_rows[] = {
    {{"hex2dec", "", "The whole number that up to 16 hex digits spell; the top bit is its sign.",
      "${f:hex2dec:7CD2}", "31954"},
     .run = hex_to_integer},
    {{"hex2float", "", "Hex digits as the bits of a 32-bit float.", "${f:hex2float:42CF0000}",
      "103.5"},
     .run = hex_to_float},
    {{"hex2double", "", "Hex digits as the bits of a double.", "${f:hex2double:3FF8000000000000}",
      "1.5"},
     .run = hex_to_double},
    {{"dec2hex", "", "An integer in hex. A negative one has 16 digits.", "${f:dec2hex:31954}",
      "7CD2"},
     .run = integer_to_hex,
     .variant = 1},
    {{"dec2hex2", "", "An integer in hex, with at least 2 digits.", "${f:dec2hex2:10}", "0A"},
     .run = integer_to_hex,
     .variant = 2},
    {{"dec2hex4", "", "An integer in hex, with at least 4 digits.", "${f:dec2hex4:10}", "000A"},
     .run = integer_to_hex,
     .variant = 4},
    {{"dec2hex8", "", "An integer in hex, with at least 8 digits.", "${f:dec2hex8:10}", "0000000A"},
     .run = integer_to_hex,
     .variant = 8},
    {{"float2hex", "", "The bits of a 32-bit float, as 8 hex digits.", "${f:float2hex:103.5}",
      "42CF0000"},
     .run = float_to_hex},
    {{"double2hex", "", "The bits of a double, in hex.", "${f:double2hex:1.5}", "3FF8000000000000"},
     .run = double_to_hex},
    {{"parsedmg", "", "The damage in an effect word of a log line: AABBCCDD stands for 0xDDAABB.",
      "${f:parsedmg:423F400F}", "999999"},
     .run = parse_damage},
};

const tx_method_table tx_number_functions = {number_rows, TX_COUNT(number_rows)};
