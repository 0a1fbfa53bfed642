#include "builtins/format/number_format.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

static tx_digits without_trailing_zeros(tx_digits number)
{
    while (number.count > 0 && number.digits[number.count - 1] == '0')
        number.count--;
    return number.count > 0 ? number : (tx_digits){.count = 0};
}

tx_digits tx_digits_of_integer(uint64_t magnitude, bool negative)
{
    tx_digits number = {.negative = negative};
    for (uint64_t rest = magnitude; rest > 0; rest /= 10)
        number.count++;
    number.scale = number.count;
    for (int i = number.count; i-- > 0; magnitude /= 10)
        number.digits[i] = (char)('0' + magnitude % 10);
    return without_trailing_zeros(number);
}

/* Only the digits and the exponent are taken, since the point follows the locale. */
static tx_digits many_digits_of(double real, int significant)
{
    char text[2 * TX_MOST_DIGITS];
    snprintf(text, sizeof text, "%.*e", significant - 1, real);
    tx_digits number = {.negative = real < 0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (tx_is_digit(*at))
            number.digits[number.count++] = *at;
    number.scale = (int)strtol(at + 1, NULL, 10) + 1;
    return without_trailing_zeros(number);
}

tx_digits tx_digits_of_real(double number, int significant)
{
    if (significant > TX_DOUBLE_DIGITS)
        return many_digits_of(number, significant);
    tx_decimal decimal = tx_decimal_of(number, significant);
    tx_digits digits = tx_digits_of_integer(decimal.digits, decimal.negative);
    digits.scale += digits.count > 0 ? decimal.exponent : 0;
    return digits;
}

tx_digits tx_round_digits(tx_digits number, int kept)
{
    if (kept >= number.count)
        return number;
    bool rounds_up = tx_digit_at(&number, kept) >= '5';
    number.count = kept > 0 ? kept : 0;
    if (!rounds_up)
        return without_trailing_zeros(number);
    while (number.count > 0 && number.digits[number.count - 1] == '9')
        number.count--;
    if (number.count == 0) {
        number.digits[number.count++] = '0';
        number.scale++;
    }
    number.digits[number.count - 1]++;
    return number;
}

void tx_add_padded(tx_builder *out, int64_t magnitude, int width)
{
    char digits[TX_NUMBER_SIZE];
    size_t length = tx_format_integer(magnitude, digits);
    for (int i = (int)length; i < width; i++)
        tx_add_char(out, '0');
    tx_add(out, (tx_str){digits, length});
}

void tx_add_fixed(tx_builder *out, tx_digits number, int decimals, bool grouped)
{
    number = tx_round_digits(number, number.scale + decimals);
    if (number.negative)
        tx_add_char(out, '-');
    for (int place = number.scale > 0 ? number.scale : 1; place > -decimals; place--) {
        if (place == 0)
            tx_add_char(out, '.');
        tx_add_char(out, tx_digit_at(&number, number.scale - place));
        if (grouped && place > 1 && place % 3 == 1)
            tx_add_char(out, ',');
    }
}

static void add_with_exponent(tx_builder *out, tx_digits number, int decimals, char e, int width)
{
    int exponent = number.count > 0 ? number.scale - 1 : 0;
    number.scale = 1;
    tx_add_fixed(out, number, decimals, false);
    tx_add_char(out, e);
    tx_add_char(out, exponent < 0 ? '-' : '+');
    tx_add_padded(out, abs(exponent), width);
}

void tx_add_scientific(tx_builder *out, tx_digits number, int decimals, char e)
{
    add_with_exponent(out, tx_round_digits(number, decimals + 1), decimals, e, 3);
}

void tx_add_general(tx_builder *out, tx_digits number, int precision, char e)
{
    number = tx_round_digits(number, precision);
    if (number.scale > precision || number.scale < -3)
        add_with_exponent(out, number, number.count - 1, e, 2);
    else
        tx_add_fixed(out, number, number.count > number.scale ? number.count - number.scale : 0,
                     false);
}
