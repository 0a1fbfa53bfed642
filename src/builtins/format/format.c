/* The string function `format`: text is read as a .NET type, and printed with a format string. */
#include <math.h>

#include "base/utf8.h"
#include "builtins/call.h"
#include "builtins/format/number_format.h"

typedef enum type_kind { REAL, DECIMAL, SIGNED, UNSIGNED, TEXT, CHARACTER, BOOLEAN } type_kind;

typedef struct dotnet_type {
    const char *name;
    type_kind kind;
    int bits;
    int precision; /* the digits that G prints */
} dotnet_type;

static const dotnet_type types[] = {
    {"System.Double", REAL, 64, TX_DOUBLE_DIGITS},
    {"System.Single", REAL, 32, TX_FLOAT_DIGITS},
    {"System.Int64", SIGNED, 64, 19},
    {"System.Int32", SIGNED, 32, 10},
    {"System.Int16", SIGNED, 16, 5},
    {"System.SByte", SIGNED, 8, 3},
    {"System.UInt64", UNSIGNED, 64, 20},
    {"System.UInt32", UNSIGNED, 32, 10},
    {"System.UInt16", UNSIGNED, 16, 5},
    {"System.Byte", UNSIGNED, 8, 3},
    {"System.Decimal", DECIMAL, 96, 29},
    {"System.String", TEXT, 0, 0},
    {"System.Char", CHARACTER, 0, 0},
    {"System.Boolean", BOOLEAN, 0, 0},
};

typedef struct typed_number {
    const dotnet_type *type;
    double real;
    uint64_t magnitude; /* of an integer */
    bool negative;
    tx_digits digits; /* of a decimal, which also remembers how many decimals were written */
    int decimals;
} typed_number;

/* A letter with up to two digits, such as N0. Any other format is a custom one. */
typedef struct standard_format {
    char letter; /* in lower case; 0 for a custom format */
    bool is_upper;
    int precision; /* -1 if none is written */
} standard_format;

/* ---- Reading ---- */

static bool find_type(tx_call *call, const dotnet_type **type)
{
    tx_str name = tx_arg(call, 0);
    for (*type = types; *type < types + TX_COUNT(types); ++*type)
        if (tx_str_is(name, (*type)->name))
            return true;
    if (tx_str_equal(name, TX_STR("System.DateTime")))
        return tx_fail(call->error, TX_ERROR_UNSUPPORTED,
                       "format does not support the type System.DateTime");
    return tx_needs(call, "the full name of a .NET type, such as System.Double", name);
}

/* Commas may stand anywhere after the first digit of the whole part. */
static bool drop_group_commas(tx_call *call, tx_str *text)
{
    char *plain = tx_scratch(call, text->length, 1);
    if (!plain)
        return false;
    size_t length = 0;
    bool is_whole_part = true;
    for (size_t i = 0; i < text->length; i++) {
        char c = text->data[i];
        is_whole_part &= c != '.' && tx_ascii_lower(c) != 'e';
        if (c != ',' || !is_whole_part || length == 0 || !tx_is_digit(plain[length - 1]))
            plain[length++] = c;
    }
    *text = (tx_str){plain, length};
    return true;
}

static bool read_real(tx_call *call, typed_number *number)
{
    tx_str text = tx_subject(call);
    number->real = call->subject.number;
    if (!(call->subject.traits & TX_IS_NUMBER)) {
        if (!drop_group_commas(call, &text))
            return false;
        if (!tx_read_any_float(text, &number->real))
            return tx_needs(call, "a number", tx_subject(call));
        if (!isfinite(number->real))
            return true;
    }
    if (number->type->bits == 32)
        number->real = (float)number->real;
    return isfinite(number->real) || tx_needs(call, "a number that fits its type", text);
}

/* A decimal keeps up to 29 digits exactly, and is written without an exponent. */
static bool read_decimal(tx_call *call, typed_number *number)
{
    tx_str text = tx_trim(tx_subject(call));
    if (!drop_group_commas(call, &text))
        return false;
    if (!tx_read_decimal(text, &number->real) || fabs(number->real) > TX_PRINTABLE_BELOW ||
        tx_str_has(text, 'e') || tx_str_has(text, 'E'))
        return tx_needs(call, "a number that fits its type", tx_subject(call));
    tx_digits *digits = &number->digits;
    bool is_fraction = false;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        is_fraction |= c == '.';
        if (!tx_is_digit(c))
            continue;
        number->decimals += is_fraction && number->decimals < TX_MOST_DECIMALS;
        bool is_leading_zero = c == '0' && digits->count == 0;
        digits->scale += is_leading_zero ? -is_fraction : !is_fraction;
        if (!is_leading_zero && digits->count < TX_MOST_DIGITS)
            digits->digits[digits->count++] = c;
    }
    int room = number->type->precision - (digits->scale > 0 ? digits->scale : 0);
    number->decimals = number->decimals < room ? number->decimals : room;
    digits->negative = number->real < 0;
    if (digits->count < TX_MOST_DIGITS) /* so that rounding always tidies the digits up */
        digits->digits[digits->count++] = '0';
    int kept = digits->scale + number->decimals;
    *digits = tx_round_digits(*digits, kept < digits->count ? kept : digits->count - 1);
    return true;
}

static uint64_t all_bits(const dotnet_type *type)
{
    return UINT64_MAX >> (64 - type->bits);
}

static bool read_integer(tx_call *call, typed_number *number)
{
    tx_str digits = tx_trim(tx_subject(call));
    number->negative = tx_str_starts(digits, TX_STR("-"));
    digits = tx_str_from(digits, number->negative || tx_str_starts(digits, TX_STR("+")));
    uint64_t most = all_bits(number->type);
    if (number->type->kind == SIGNED)
        most = most / 2 + number->negative;
    else if (number->negative)
        most = 0;

    bool fits = digits.length > 0;
    for (size_t i = 0; fits && i < digits.length; i++) {
        uint64_t digit = (uint64_t)(digits.data[i] - '0');
        fits = digit <= 9 && digit <= most && number->magnitude <= (most - digit) / 10;
        number->magnitude = number->magnitude * 10 + digit;
    }
    return fits || tx_needs(call, "a whole number that fits its type", tx_subject(call));
}

static standard_format read_standard(tx_str format)
{
    if (format.length == 0)
        return (standard_format){'g', true, -1};
    char letter = tx_ascii_lower(format.data[0]);
    standard_format standard = {letter, letter != format.data[0], format.length > 1 ? 0 : -1};
    if (letter < 'a' || letter > 'z' || format.length > 3)
        return (standard_format){0};
    for (size_t i = 1; i < format.length; i++) {
        if (!tx_is_digit(format.data[i]))
            return (standard_format){0};
        standard.precision = standard.precision * 10 + (format.data[i] - '0');
    }
    return standard;
}

/* ---- Printing ---- */

/* A real has two more digits to give if the format asks for more than usual. */
static tx_digits digits_of(const typed_number *number, int wanted)
{
    int usual = number->type->precision;
    if (number->type->kind == DECIMAL)
        return number->digits;
    if (number->type->kind != REAL)
        return tx_digits_of_integer(number->magnitude, number->negative);
    return tx_digits_of_real(number->real, wanted > usual ? usual + 2 : usual);
}

static void add_round_trip(tx_builder *out, const typed_number *number)
{
    int usual = number->type->precision;
    double reread = tx_decimal_value(tx_decimal_of(number->real, usual));
    bool is_enough = (number->type->bits == 32 ? (double)(float)reread : reread) == number->real;
    int precision = is_enough ? usual : usual + 2;
    tx_add_general(out, digits_of(number, precision), precision, 'E');
}

static void add_decimal_integer(tx_builder *out, const typed_number *number, int width)
{
    tx_digits digits = digits_of(number, 0);
    if (digits.negative)
        tx_add_char(out, '-');
    for (int i = digits.scale > 0 ? digits.scale : 1; i < width; i++)
        tx_add_char(out, '0');
    digits.negative = false;
    tx_add_fixed(out, digits, 0, false);
}

static void add_hex(tx_builder *out, const typed_number *number, standard_format format)
{
    char digits[TX_NUMBER_SIZE];
    uint64_t bits = number->negative ? 0 - number->magnitude : number->magnitude;
    size_t length = tx_format_hex(bits & all_bits(number->type), 1, digits);
    for (int i = (int)length; i < format.precision; i++)
        tx_add_char(out, '0');
    for (size_t i = 0; i < length; i++)
        tx_add_char(out, (char)(format.is_upper ? digits[i] : tx_ascii_lower(digits[i])));
}

static void add_percent(tx_builder *out, tx_digits digits, int decimals)
{
    digits.scale += digits.count > 0 ? 2 : 0;
    tx_add_fixed(out, digits, decimals, true);
    tx_add(out, TX_STR(" %"));
}

static void add_currency(tx_builder *out, tx_digits digits, int decimals)
{
    digits = tx_round_digits(digits, digits.scale + decimals);
    bool is_debt = digits.negative;
    digits.negative = false;
    tx_add(out, is_debt ? TX_STR("(¤") : TX_STR("¤"));
    tx_add_fixed(out, digits, decimals, true);
    tx_add(out, is_debt ? TX_STR(")") : TX_STR(""));
}

static void add_standard(tx_builder *out, const typed_number *number, standard_format format)
{
    int decimals = format.precision >= 0 ? format.precision : format.letter == 'e' ? 6 : 2;
    int precision = format.precision > 0 ? format.precision : number->type->precision;
    char e = format.is_upper ? 'E' : 'e';
    switch (format.letter) {
    case 'c':
        add_currency(out, digits_of(number, 0), decimals);
        break;
    case 'd':
        add_decimal_integer(out, number, format.precision);
        break;
    case 'e':
        tx_add_scientific(out, digits_of(number, decimals + 1), decimals, e);
        break;
    case 'g':
        if (number->type->kind == DECIMAL && format.precision <= 0)
            tx_add_fixed(out, number->digits, number->decimals, false);
        else
            tx_add_general(out, digits_of(number, precision), precision, e);
        break;
    case 'p':
        add_percent(out, digits_of(number, 0), decimals);
        break;
    case 'r':
        add_round_trip(out, number);
        break;
    case 'x':
        add_hex(out, number, format);
        break;
    default:
        tx_add_fixed(out, digits_of(number, 0), decimals, format.letter == 'n');
        break;
    }
}

/* These types ignore the format. */
static bool format_text(tx_call *call, type_kind kind)
{
    tx_str text = tx_subject(call);
    if (kind == CHARACTER && tx_utf16_length(text) != 1)
        return tx_needs(call, "one character", text);
    if (kind != BOOLEAN)
        return tx_give_text(call, text);
    bool truth;
    return tx_read_truth(tx_trim(text), &truth)
               ? tx_give_text(call, tx_str_of(truth ? "True" : "False"))
               : tx_needs(call, "true or false", text);
}

static bool format_number(tx_call *call)
{
    typed_number number = {0};
    if (!find_type(call, &number.type))
        return false;
    type_kind kind = number.type->kind;
    if (kind >= TEXT)
        return format_text(call, kind);
    if (!(kind == REAL ? read_real : kind == DECIMAL ? read_decimal : read_integer)(call, &number))
        return false;
    if (!isfinite(number.real))
        return tx_give_real(call, number.real, TX_DOUBLE_DIGITS);

    standard_format standard = read_standard(tx_arg(call, 1));
    tx_builder out = tx_start_text(call);
    if (!standard.letter)
        tx_add_custom(&out, digits_of(&number, 0), tx_arg(call, 1));
    else if (strchr(kind == REAL      ? "cefgnpr"
                    : kind == DECIMAL ? "cefgnp"
                                      : "cdefgnpx",
                    standard.letter))
        add_standard(&out, &number, standard);
    else
        return tx_needs(call, "a format that suits its type, such as 0.00 or N0", tx_arg(call, 1));
    return tx_give_built(call, &out);
}

static const tx_method rows[] = {
    {{"format", "type, fmt",
      "Reads the text as a .NET type, such as System.Double or System.Int32, and prints it with a .NET format, such as 0.00, N0 or X4.",
      "${f:format(System.Double, 00:00):730}", "07:30"},
     TX_RUN(format_number, 2, 2)},
};

const tx_method_table tx_format_functions = {rows, TX_COUNT(rows)};
