/* The string functions between hex and numbers. */
#include <math.h>

#include "builtins/call.h"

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
    if (!tx_read_float_text(tx_subject(call), &number) || fabs(number) >= rounds_to_infinity)
        return tx_needs(call, "a number that fits a 32-bit float", tx_subject(call));
    float narrowed = (float)number + 0.0F; /* .NET Framework reads -0 as 0 */
    uint32_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    return tx_give_hex(call, bits, 8);
}

static bool double_to_hex(tx_call *call)
{
    double number;
    if (!tx_read_float_text(tx_subject(call), &number))
        return tx_needs(call, "a number", tx_subject(call));
    number += 0.0;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return tx_give_hex(call, bits, 1);
}

static bool parse_damage(tx_call *call)
{
    tx_str digits = tx_trim(tx_subject(call));
    uint64_t word;
    if (digits.length > 8 || !tx_read_bits(digits, 4, &word))
        return tx_needs(call, "1 to 8 hex digits", digits);
    return tx_give_number(call, (double)((word & 0xFF) << 16 | word >> 16));
}

static const tx_method rows[] = {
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

const tx_method_table tx_number_functions = {rows, TX_COUNT(rows)};
