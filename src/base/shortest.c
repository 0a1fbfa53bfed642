#include "base/shortest.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

/* As "%.*g" in the C locale, but it turns to an exponent only where people do. */
static size_t format_rounded(double number, int significant, char text[TX_NUMBER_SIZE])
{
    char scientific[TX_NUMBER_SIZE], digits[TX_NUMBER_SIZE];
    snprintf(scientific, sizeof scientific, "%.*e", significant - 1, number);
    const char *mark = strrchr(scientific, 'e');
    int count = 0, exponent = (int)strtol(mark + 1, NULL, 10);
    for (const char *c = scientific; c < mark; c++)
        if (tx_is_digit(*c))
            digits[count++] = *c;
    while (count > 1 && digits[count - 1] == '0')
        count--;

    bool is_plain = exponent >= -9 && exponent <= 17;
    int point = is_plain ? exponent + 1 : 1; /* how many digits stand before it */
    size_t length = 0;
    if (number < 0)
        text[length++] = '-';
    for (int i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
        if (i == point)
            text[length++] = '.';
        text[length++] = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    snprintf(text + length, TX_NUMBER_SIZE - length, "%s", is_plain ? "" : mark);
    return strlen(text);
}

static size_t format_shortest(double number, bool is_float, char text[TX_NUMBER_SIZE])
{
    number = isfinite(number) ? number : 0;
    for (int digits = is_float ? FLT_DIG : DBL_DIG;; digits++) {
        size_t length = format_rounded(number, digits, text);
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
