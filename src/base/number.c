#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

/* A double holds these powers of ten exactly, so one multiplication or division by one of them
 * rounds correctly. */
enum { LARGEST_EXACT_POWER = 22 };
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_exact_power(int64_t exponent)
{
    return exponent >= -LARGEST_EXACT_POWER && exponent <= LARGEST_EXACT_POWER;
}

static double scale_exactly(double number, int64_t exponent)
{
    return exponent > 0 ? number * powers_of_ten[exponent] : number / powers_of_ten[-exponent];
}

/* ---- Reading ---- */

/* Hands the digits to strtod without their point, which is all that the locale could change. */
static double read_long_decimal(tx_str mantissa, int64_t exponent)
{
    enum { DECIDING_DIGITS = 780 };
    char text[DECIDING_DIGITS + 2 + TX_NUMBER_SIZE] = "0";
    size_t length = 0;
    for (size_t i = 0; i < mantissa.length; i++) {
        char c = mantissa.data[i];
        if (c == '.' || (c == '0' && length == 0))
            continue;
        if (length <= DECIDING_DIGITS) {
            text[length++] = c;
            continue;
        }
        exponent++;
        if (c != '0')
            text[DECIDING_DIGITS] = '1'; /* what is dropped can only break a tie */
    }
    length += length == 0;
    text[length] = 'e';
    tx_format_integer(exponent, text + length + 1);
    return strtod(text, NULL);
}

static size_t sign_length(tx_str text)
{
    return text.length > 0 && (text.data[0] == '-' || text.data[0] == '+');
}

static bool read_exponent(tx_str text, int64_t *exponent)
{
    if (tx_ascii_lower(text.data[0]) != 'e')
        return false;
    text = tx_str_from(text, 1);
    size_t at = sign_length(text);
    if (at == text.length)
        return false;
    int64_t magnitude = 0;
    for (; at < text.length && tx_is_digit(text.data[at]); at++)
        if (magnitude < INT32_MAX)
            magnitude = magnitude * 10 + (text.data[at] - '0');
    *exponent += text.data[0] == '-' ? -magnitude : magnitude;
    return at == text.length;
}

static inline size_t read_digits(tx_str text, size_t at, uint64_t *digits)
{
    for (; at < text.length && tx_is_digit(text.data[at]); at++)
        *digits = *digits * 10 + (uint64_t)(text.data[at] - '0');
    return at;
}

static inline uint64_t four_bytes(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Reads 4 to 8 bytes such as -103.52 as one word. A log's numbers vary in sign and length, so a
 * loop over their digits spends most of its time on wrong guesses; this has no jump that depends
 * on either. False if they are anything else, an exponent included. */
static inline bool read_short_decimal(tx_str text, double *number)
{
    const uint64_t ones = 0x0101010101010101U;
    /* The text goes to the high end of the word, with zero digits before it. */
    unsigned padding = 8 * (8 - (unsigned)text.length);
    uint64_t word =
        (four_bytes(text.data + text.length - 4) << 32 | four_bytes(text.data) << padding) ^
        ones * '0' << padding;
    uint64_t negative = text.data[0] == '-';
    word ^= negative * ('-' ^ '0') << padding;

    /* Of all that may be here, only the point has this bit. The digits before it move up over it.
     */
    uint64_t point = (word >> 4) & ones, has_point = point != 0;
    uint64_t before = point - has_point;
    word ^= point * ('.' ^ '0');
    if ((((word + ones * 6) | word) & ones * 0xF0) | (point & (point - 1)) | (word & point * 0xFF))
        return false;
    word = (word & before) << 8 | (word & ~before);
    uint64_t decimals = (7 - ((before & ones) * ones >> 56)) * has_point;

    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    word = (word * 10000 + (word >> 32)) & 0xFFFFFFFFU;
    static const double signs[] = {1, -1};
    *number = (double)(int64_t)word / (powers_of_ten[decimals] * signs[negative]);
    return true;
}

static TX_NOINLINE bool read_any_decimal(tx_str text, double *number)
{
    uint64_t digits = 0;
    size_t start = sign_length(text), point = read_digits(text, start, &digits), end = point;
    size_t decimals = 0;
    if (point < text.length && text.data[point] == '.') {
        end = read_digits(text, point + 1, &digits);
        decimals = end - point - 1;
    }
    size_t count = point - start + decimals;
    int64_t exponent = -(int64_t)decimals;
    if (count == 0 || (end < text.length && !read_exponent(tx_str_from(text, end), &exponent)))
        return false;

    double magnitude = count <= TX_DOUBLE_DIGITS && is_exact_power(exponent)
                           ? scale_exactly((double)(int64_t)digits, exponent)
                           : read_long_decimal(tx_str_slice(text, start, end), exponent);
    *number = text.data[0] == '-' ? -magnitude : magnitude;
    return magnitude < HUGE_VAL;
}

bool tx_read_decimal(tx_str text, double *number)
{
    uint64_t digits = 0;
    if (text.length - 1 < 3 && read_digits(text, 0, &digits) == text.length) {
        *number = (double)(int64_t)digits;
        return true;
    }
    return (text.length >= 4 && text.length <= 8 && read_short_decimal(text, number)) ||
           read_any_decimal(text, number);
}

bool tx_parse_number(const char *text, size_t length, double *number)
{
    return tx_read_decimal(tx_str_given(text, length), number);
}

static bool is_ascii_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static tx_str without_ascii_spaces(tx_str text)
{
    while (text.length > 0 && is_ascii_space(text.data[0]))
        text = tx_str_from(text, 1);
    while (text.length > 0 && is_ascii_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

bool tx_read_float_text(tx_str text, double *number)
{
    return tx_read_decimal(without_ascii_spaces(text), number);
}

bool tx_read_any_float(tx_str text, double *number)
{
    text = without_ascii_spaces(text);
    *number = tx_str_equal(text, TX_STR("NaN"))         ? NAN
              : tx_str_equal(text, TX_STR("Infinity"))  ? INFINITY
              : tx_str_equal(text, TX_STR("-Infinity")) ? -INFINITY
                                                        : 0;
    return !isfinite(*number) || tx_read_decimal(text, number);
}

bool tx_read_int(tx_str text, int32_t *integer)
{
    double number;
    if (!tx_read_float_text(text, &number) || number < INT32_MIN || number > INT32_MAX)
        return false;
    *integer = (int32_t)number;
    return *integer == number;
}

bool tx_read_strict_int64(tx_str text, int64_t *integer)
{
    text = without_ascii_spaces(text);
    size_t at = sign_length(text);
    if (at == text.length)
        return false;
    bool negative = text.data[0] == '-';
    uint64_t magnitude = 0, most = (uint64_t)INT64_MAX + negative;
    for (; at < text.length; at++) {
        uint64_t digit = (uint64_t)(text.data[at] - '0');
        if (digit > 9 || magnitude > (most - digit) / 10)
            return false;
        magnitude = magnitude * 10 + digit;
    }
    *integer = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool tx_read_strict_int(tx_str text, int32_t *integer)
{
    int64_t wide;
    if (!tx_read_strict_int64(text, &wide) || wide < INT32_MIN || wide > INT32_MAX)
        return false;
    *integer = (int32_t)wide;
    return true;
}

bool tx_read_bits(tx_str digits, unsigned bits_per_digit, uint64_t *bits)
{
    uint64_t value = 0, base = 1U << bits_per_digit, most = UINT64_MAX >> bits_per_digit;
    for (size_t i = 0; i < digits.length; i++) {
        uint64_t c = (unsigned char)digits.data[i];
        uint64_t digit = c - '0' <= 9 ? c - '0' : (unsigned char)((c | 0x20) - 'a') + 10U;
        if (digit >= base || value > most)
            return false;
        value = value * base + digit;
    }
    *bits = value;
    return digits.length > 0;
}

bool tx_read_truth(tx_str text, bool *truth)
{
    *truth = tx_str_equal_nocase(text, TX_STR("true"));
    return *truth || tx_str_equal_nocase(text, TX_STR("false"));
}

/* ---- Writing ---- */

static tx_decimal decimal_through_libc(double magnitude, int significant)
{
    char text[TX_NUMBER_SIZE];
    snprintf(text, sizeof text, "%.*e", significant - 1, magnitude);
    const char *mark = strrchr(text, 'e');
    tx_decimal decimal = {.exponent = (int)strtol(mark + 1, NULL, 10) - (significant - 1)};
    for (const char *c = text; c < mark; c++)
        if (tx_is_digit(*c)) /* skips the locale's point */
            decimal.digits = decimal.digits * 10 + (uint64_t)(*c - '0');
    return decimal;
}

/* floor(log10(magnitude)), or one less. */
static int estimate_exponent(double magnitude)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int binary = (int)(bits >> 52) - 1023;
    return (binary * 78913 + 400 * 262144) / 262144 - 400;
}

/* Scaling is off by at most half a unit in the last place, which matters only at a tie. */
static bool round_by_scaling(double magnitude, int significant, tx_decimal *decimal)
{
    int shift = significant - 1 - estimate_exponent(magnitude);
    if (!is_exact_power(shift) || !is_exact_power(shift - 1))
        return false;
    double scaled = scale_exactly(magnitude, shift);
    if (scaled >= powers_of_ten[significant])
        scaled = scale_exactly(magnitude, --shift);
    int64_t whole = (int64_t)scaled;
    double fraction = scaled - (double)whole;
    bool up = fraction > 0.5;
    if (fraction == 0.5)
        up = shift >= 0 ? fma(magnitude, powers_of_ten[shift], -scaled) >= 0
                        : fma(scaled, powers_of_ten[-shift], -magnitude) <= 0;
    *decimal = (tx_decimal){.digits = (uint64_t)whole + up, .exponent = -shift};
    return true;
}

tx_decimal tx_decimal_of(double number, int significant)
{
    tx_decimal decimal = {0};
    if (number != 0 &&
        (significant > TX_DOUBLE_DIGITS || !round_by_scaling(fabs(number), significant, &decimal)))
        decimal = decimal_through_libc(fabs(number), significant);
    decimal.negative = number < 0;
    return decimal;
}

tx_decimal tx_decimal_round(tx_decimal decimal, int decimals)
{
    int dropped = -decimals - decimal.exponent;
    if (dropped <= 0)
        return decimal;
    uint64_t unit = (uint64_t)powers_of_ten[dropped < 18 ? dropped : 18];
    decimal.digits = (decimal.digits + unit / 2) / unit;
    decimal.exponent = -decimals;
    decimal.negative = decimal.negative && decimal.digits > 0;
    return decimal;
}

double tx_decimal_value(tx_decimal decimal)
{
    double magnitude;
    if (is_exact_power(decimal.exponent)) {
        magnitude = scale_exactly((double)(int64_t)decimal.digits, decimal.exponent);
    } else {
        char digits[TX_NUMBER_SIZE];
        size_t length = tx_format_integer((int64_t)decimal.digits, digits);
        magnitude = read_long_decimal((tx_str){digits, length}, decimal.exponent);
    }
    return decimal.negative ? -magnitude : magnitude;
}

static bool is_short_integer(double number)
{
    return fabs(number) < 1e15 && number == (double)(int64_t)number;
}

static tx_decimal printed_decimal(double number)
{
    return tx_decimal_round(tx_decimal_of(number, TX_DOUBLE_DIGITS), TX_MOST_DECIMALS);
}

double tx_as_printed(double number)
{
    return is_short_integer(number) ? number + 0.0 : tx_decimal_value(printed_decimal(number));
}

/* Writes digits × 10^exponent in full. */
static size_t write_plain(tx_decimal decimal, char *text)
{
    int decimals = decimal.exponent < 0 ? -decimal.exponent : 0;
    int zeros = decimal.exponent + decimals, count = 1;
    for (uint64_t rest = decimal.digits; rest >= 10; rest /= 10)
        count++;
    count = count > decimals ? count : decimals + 1;

    size_t length = (size_t)decimal.negative + (size_t)(count + zeros) + (decimals > 0);
    char *at = text + length;
    *at = '\0';
    while (zeros-- > 0)
        *--at = '0';
    for (int place = 1; place <= count; place++, decimal.digits /= 10) {
        *--at = (char)('0' + decimal.digits % 10);
        if (place == decimals)
            *--at = '.';
    }
    if (decimal.negative)
        *--at = '-';
    return length;
}

size_t tx_format_integer(int64_t integer, char text[TX_NUMBER_SIZE])
{
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    return write_plain((tx_decimal){magnitude, 0, integer < 0}, text);
}

static tx_decimal without_trailing_zeros(tx_decimal decimal)
{
    if (decimal.digits == 0)
        return (tx_decimal){0};
    for (; decimal.digits % 10000 == 0; decimal.exponent += 4)
        decimal.digits /= 10000;
    for (; decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    return decimal;
}

static size_t write_with_exponent(tx_decimal decimal, char e, char *text)
{
    char digits[TX_NUMBER_SIZE];
    int decimals = (int)tx_format_integer((int64_t)decimal.digits, digits) - 1;
    int exponent = decimal.exponent + decimals;
    decimal.exponent = -decimals;
    size_t length = write_plain(decimal, text);
    return length +
           (size_t)snprintf(text + length, TX_NUMBER_SIZE - length, "%c%+03d", e, exponent);
}

size_t tx_format_number(double number, char text[TX_NUMBER_SIZE])
{
    if (is_short_integer(number))
        return tx_format_integer((int64_t)number, text);
    if (!isfinite(number)) {
        const char *name = isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
        return (size_t)snprintf(text, TX_NUMBER_SIZE, "%s", name);
    }
    tx_decimal decimal = without_trailing_zeros(printed_decimal(number));
    return fabs(number) < TX_PRINTABLE_BELOW ? write_plain(decimal, text)
                                             : write_with_exponent(decimal, 'E', text);
}

static size_t format_shortest(double number, bool is_float, char text[TX_NUMBER_SIZE])
{
    number = isfinite(number) ? number : 0;
    bool is_plain = number == 0 || (fabs(number) >= 1e-9 && fabs(number) < 1e18);
    for (int digits = is_float ? FLT_DIG : DBL_DIG;; digits++) {
        tx_decimal decimal = without_trailing_zeros(tx_decimal_of(number, digits));
        size_t length =
            is_plain ? write_plain(decimal, text) : write_with_exponent(decimal, 'e', text);
        double read;
        if (digits == DBL_DECIMAL_DIG ||
            (tx_read_decimal((tx_str){text, length}, &read) &&
             (is_float ? fabs(read) <= FLT_MAX && (float)read == number : read == number)))
            return length;
    }
}

size_t tx_format_shortest(double number, char text[TX_NUMBER_SIZE])
{
    return format_shortest(number, false, text);
}

size_t tx_format_shortest_float(double number, char text[TX_NUMBER_SIZE])
{
    return format_shortest(number, true, text);
}

size_t tx_format_hex(uint64_t bits, size_t width, char text[TX_NUMBER_SIZE])
{
    size_t length = 1;
    while (length < 16 && (length < width || bits >> (4 * length) != 0))
        length++;
    text[length] = '\0';
    for (size_t i = length; i-- > 0; bits >>= 4)
        text[i] = "0123456789ABCDEF"[bits & 15];
    return length;
}

bool tx_read_printed(tx_str text, double *number)
{
    char printed[TX_NUMBER_SIZE];
    return tx_read_decimal(text, number) &&
           tx_str_equal(text, (tx_str){printed, tx_format_number(*number, printed)});
}
