#include <stdlib.h>

#include "base/number.h"
#include "builtins/format/number_format.h"

/* ---- Standard formats ---- */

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

tx_digits tx_digits_of_real(double number, int significant)
{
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

/* ---- Custom formats: pictures made of 0 # . , % ‰ E0 and literal text ---- */

/* Past this a picture's counts stop growing. No text limit lets as much be printed. */
enum { LARGEST_SHIFT = 1 << 29, MOST_EXPONENT_DIGITS = 10 };

typedef enum piece_kind {
    LITERAL,
    ZERO,
    OPTIONAL_DIGIT,
    POINT,
    COMMA,
    PERCENT,
    PER_MILLE,
    EXPONENT,
    SECTION_END
} piece_kind;

typedef struct piece {
    piece_kind kind;
    tx_str text;
} piece;

static piece take(tx_str *format, piece_kind kind, size_t length)
{
    piece taken = {kind, tx_str_slice(*format, 0, length)};
    *format = tx_str_from(*format, length);
    return taken;
}

static piece take_quoted(tx_str *format)
{
    char quote = take(format, LITERAL, 1).text.data[0];
    return (piece){LITERAL, tx_take_until(format, quote)};
}

static piece take_exponent(tx_str *format)
{
    bool has_sign = format->length > 1 && (format->data[1] == '+' || format->data[1] == '-');
    size_t first_zero = has_sign ? 2 : 1, end = first_zero;
    while (end < format->length && format->data[end] == '0')
        end++;
    return end > first_zero ? take(format, EXPONENT, end) : take(format, LITERAL, 1);
}

static piece next_piece(tx_str *format)
{
    static const piece_kind kinds[] = {ZERO, OPTIONAL_DIGIT, POINT, COMMA, PERCENT, SECTION_END};
    if (format->length == 0)
        return take(format, SECTION_END, 0);
    char c = format->data[0];
    size_t mark = tx_str_find_char(TX_STR("0#.,%;"), c);
    if (mark != TX_NOWHERE)
        return take(format, kinds[mark], 1);
    if (c == '\'' || c == '"')
        return take_quoted(format);
    if (c == 'e' || c == 'E')
        return take_exponent(format);
    if (tx_str_starts(*format, TX_STR("‰")))
        return take(format, PER_MILLE, TX_STR("‰").length);
    if (c == '\\')
        take(format, LITERAL, 1);
    return take(format, LITERAL, format->length > 0);
}

/* The sections are for positive numbers, negative ones and zero. The first stands in for one that
 * is missing or empty. */
static tx_str find_section(tx_str format, int index)
{
    tx_str rest = format;
    while (index > 0 && rest.length > 0)
        index -= next_piece(&rest).kind == SECTION_END;
    return rest.length == 0 || rest.data[0] == ';' ? format : rest;
}

typedef struct picture {
    int whole_places, decimal_places; /* the placeholders on either side of the point */
    int least_whole, least_decimals;  /* how many of them print even a zero */
    int shift;                        /* the power of ten that the number is multiplied by */
    bool is_grouped, is_scientific;
} picture;

static int bounded(int shift)
{
    return abs(shift) < LARGEST_SHIFT ? shift : shift < 0 ? -LARGEST_SHIFT : LARGEST_SHIFT;
}

/* Commas between digits ask for grouping, and each one just before the point divides by 1000. */
static picture read_picture(tx_str section)
{
    picture p = {0};
    bool past_point = false;
    int commas = 0;
    for (piece_kind kind; (kind = next_piece(&section).kind) != SECTION_END;) {
        bool is_digit = kind == ZERO || kind == OPTIONAL_DIGIT;
        if (is_digit && past_point) {
            p.decimal_places++;
            p.least_decimals = kind == ZERO ? p.decimal_places : p.least_decimals;
        } else if (is_digit) {
            p.whole_places++;
            p.least_whole += kind == ZERO || p.least_whole > 0;
            p.is_grouped |= commas > 0;
            commas = 0;
        }
        past_point |= kind == POINT;
        commas = bounded(commas + (kind == COMMA && !past_point && p.whole_places > 0));
        p.shift = bounded(p.shift + (kind == PERCENT ? 2 : kind == PER_MILLE ? 3 : 0));
        p.is_scientific |= kind == EXPONENT;
    }
    p.shift = bounded(p.shift - 3 * commas);
    return p;
}

static tx_digits fit_to(const picture *p, tx_digits number)
{
    if (number.count > 0)
        number.scale += p->shift;
    return tx_round_digits(number,
                           (p->is_scientific ? p->whole_places : number.scale) + p->decimal_places);
}

typedef struct printer {
    tx_builder *out;
    picture picture;
    tx_digits number;
    int whole_digits; /* how many of the number's stand before the point */
    int place;        /* of the next digit: 1 is the units, 0 the tenths */
    int placeholder;  /* the place of the next placeholder */
    bool has_point;
} printer;

static void print_digit(printer *p)
{
    int index = p->whole_digits - p->place;
    bool is_shown = p->place > 0 ? index >= 0 || p->place <= p->picture.least_whole
                                 : index < p->number.count || -p->place < p->picture.least_decimals;
    if (is_shown)
        tx_add_char(p->out, tx_digit_at(&p->number, index));
    if (is_shown && p->picture.is_grouped && p->place > 1 && p->place % 3 == 1)
        tx_add_char(p->out, ',');
    p->place--;
}

/* Digits that the picture has no room for come at its first placeholder. */
static void print_surplus(printer *p)
{
    while (p->place > p->placeholder && p->out->status == TX_OK)
        print_digit(p);
}

static void print_point(printer *p)
{
    print_surplus(p);
    bool has_decimals = p->picture.least_decimals > 0 ||
                        (p->picture.decimal_places > 0 && p->number.count > p->whole_digits);
    if (has_decimals && !p->has_point)
        tx_add_char(p->out, '.');
    p->has_point = true;
}

static void print_exponent(printer *p, tx_str text)
{
    int exponent = p->number.count > 0 ? p->number.scale - p->whole_digits : 0;
    size_t zeros = text.length - 1 - (text.data[1] != '0');
    tx_add_char(p->out, text.data[0]);
    if (exponent < 0 || text.data[1] == '+')
        tx_add_char(p->out, exponent < 0 ? '-' : '+');
    tx_add_padded(p->out, abs(exponent),
                  zeros < MOST_EXPONENT_DIGITS ? (int)zeros : MOST_EXPONENT_DIGITS);
    p->picture.is_scientific = false; /* any further one is literal */
}

static void print_section(printer *p, tx_str section)
{
    p->whole_digits = p->picture.is_scientific ? p->picture.whole_places : p->number.scale;
    p->placeholder = p->picture.whole_places;
    p->place = p->whole_digits > p->placeholder ? p->whole_digits : p->placeholder;
    for (piece next; (next = next_piece(&section)).kind != SECTION_END;) {
        if (next.kind == ZERO || next.kind == OPTIONAL_DIGIT) {
            print_surplus(p);
            print_digit(p);
            p->placeholder--;
        } else if (next.kind == POINT) {
            print_point(p);
        } else if (next.kind == EXPONENT && p->picture.is_scientific) {
            print_exponent(p, next.text);
        } else if (next.kind != COMMA) {
            tx_add(p->out, next.text);
        }
    }
}

void tx_add_custom(tx_builder *out, tx_digits number, tx_str format)
{
    enum { POSITIVE, NEGATIVE, NOUGHT };
    tx_str section = find_section(format, number.negative ? NEGATIVE : POSITIVE);
    printer p = {.out = out, .picture = read_picture(section)};
    p.number = fit_to(&p.picture, number);
    if (p.number.count == 0) {
        section = find_section(format, NOUGHT);
        p.picture = read_picture(section);
    }
    if (p.number.negative && section.data == format.data)
        tx_add_char(out, '-');
    print_section(&p, section);
}
