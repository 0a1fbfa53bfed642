/* Numbers to and from text, the same in every locale. */
#ifndef TX_BASE_NUMBER_H
#define TX_BASE_NUMBER_H

#include "base/str.h"

enum { TX_DOUBLE_DIGITS = 15, TX_FLOAT_DIGITS = 7, TX_MOST_DECIMALS = 28 };

/* Triggernometry prints through .NET's decimal type, which ends here. */
#define TX_PRINTABLE_BELOW 0x1p96

/* ---- Reading ---- */

/* A sign, digits with a point and an exponent, filling the text. False if it overflows. */
bool tx_read_decimal(tx_str text, double *number);

/* The same, with ASCII white space allowed around it. */
bool tx_read_float_text(tx_str text, double *number);

/* The same, or one of the words NaN, Infinity and -Infinity. */
bool tx_read_any_float(tx_str text, double *number);

/* Float text whose value is whole and fits 32 bits: "02", "2.0", "1e1". */
bool tx_read_int(tx_str text, int32_t *integer);

/* A sign and digits only, with ASCII white space allowed around them. */
bool tx_read_strict_int64(tx_str text, int64_t *integer);
bool tx_read_strict_int(tx_str text, int32_t *integer);

/* One or more digits in base 2, 8 or 16 (1, 3 or 4 bits each) that fit 64 bits. */
bool tx_read_bits(tx_str digits, unsigned bits_per_digit, uint64_t *bits);

/* The word true or false, in any letter case. */
bool tx_read_truth(tx_str text, bool *truth);

/* ---- Writing ---- */

/* The value digits × 10^exponent. */
typedef struct tx_decimal {
    uint64_t digits;
    int exponent;
    bool negative;
} tx_decimal;

/* Rounds a finite number to 1 to 17 significant digits. */
tx_decimal tx_decimal_of(double number, int significant);

/* Rounds half away from zero to at most that many decimals. */
tx_decimal tx_decimal_round(tx_decimal decimal, int decimals);

/* The nearest double, which is what reading its text would give. */
double tx_decimal_value(tx_decimal decimal);

/* The number that is left after tx_format_number() and reading that text back. */
double tx_as_printed(double number);

/* Reads a number only if it is written just as tx_format_number() would: "1", but not "1.0". */
bool tx_read_printed(tx_str text, double *number);

/* Each writes a NUL and returns the length. Hex is upper case, padded with zeros to `width`. */
size_t tx_format_integer(int64_t integer, char text[TX_NUMBER_SIZE]);
size_t tx_format_hex(uint64_t bits, size_t width, char text[TX_NUMBER_SIZE]);

/* For files and JSON: the fewest digits that read back as the same double, as in 0.1, 2 or 1e+30.
 * The second is for a number that is a float, and gives 9.81 rather than 9.8100004196167. */
size_t tx_format_shortest(double number, char text[TX_NUMBER_SIZE]);
size_t tx_format_shortest_float(double number, char text[TX_NUMBER_SIZE]);

#endif
