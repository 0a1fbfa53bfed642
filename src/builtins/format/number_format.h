/* .NET Framework's numeric format strings, in the invariant culture.
 *
 * They work on decimal digits: a double is first cut to 15, and only then rounded for the format,
 * half away from zero. That is why 1.005 prints as 1.01. */
#ifndef TX_BUILTINS_FORMAT_NUMBER_FORMAT_H
#define TX_BUILTINS_FORMAT_NUMBER_FORMAT_H

#include "base/builder.h"

enum { TX_MOST_PRECISION = 99, TX_MOST_DIGITS = 40 };

/* The number 0.digits × 10^scale. There are no zeros at either end, so zero has no digits. */
typedef struct tx_digits {
    char digits[TX_MOST_DIGITS];
    int count, scale;
    bool negative;
} tx_digits;

/* Of a finite number, with 1 to 17 significant digits. */
tx_digits tx_digits_of_real(double number, int significant);
tx_digits tx_digits_of_integer(uint64_t magnitude, bool negative);

/* Keeps that many digits. A number that becomes zero loses its sign. */
tx_digits tx_round_digits(tx_digits number, int kept);

static inline char tx_digit_at(const tx_digits *number, int index)
{
    return (char)(index >= 0 && index < number->count ? number->digits[index] : '0');
}

/* The standard formats F and N, E and G. `e` is the exponent's letter. */
void tx_add_fixed(tx_builder *out, tx_digits number, int decimals, bool grouped);
void tx_add_scientific(tx_builder *out, tx_digits number, int decimals, char e);
void tx_add_general(tx_builder *out, tx_digits number, int precision, char e);

void tx_add_padded(tx_builder *out, int64_t magnitude, int width);

/* A picture such as "#,##0.00;(0.0)". */
void tx_add_custom(tx_builder *out, tx_digits number, tx_str format);

#endif
