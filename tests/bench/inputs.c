/* The rows that every contestant is given. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "support/random.h"

static const struct range {
    double low, high;
    int decimals;  /* as log lines have them */
    double period; /* of the smooth inputs, in rows */
} ranges[INPUT_COUNT] = {
    {80, 120, 2, 1901}, {80, 120, 2, 2707}, {-M_PI, M_PI, 4, 3511}, {0, 30, 2, 4909}};

/* As a host would allocate it: with no care for cache lines. */
static double *new_column(size_t rows)
{
    return must(malloc(rows * sizeof(double)));
}

/* The last digit is never 0 or 5: the peers break exact ties in other ways than trigex. */
static log_text to_log_text(double number, int decimals)
{
    log_text out;
    out.length = (unsigned char)snprintf(out.text, sizeof out.text, "%.*f", decimals, number);
    char *last = &out.text[out.length - 1];
    if (*last == '0' || *last == '5')
        ++*last;
    return out;
}

static table new_table(size_t rows, bool smooth)
{
    table data = {.rows = rows, .results = new_column(rows)};
    uint64_t seed = 1;
    for (int input = 0; input < INPUT_COUNT; input++) {
        const struct range *range = &ranges[input];
        double *numbers = new_column(rows);
        log_text *texts = must(calloc(rows, sizeof *texts));
        for (size_t row = 0; row < rows; row++) {
            double part =
                smooth ? 0.5 + 0.499 * sin(1 + input + 2 * M_PI * (double)row / range->period)
                       : random_between(&seed, 0, 1);
            numbers[row] = range->low + part * (range->high - range->low);
            texts[row] = to_log_text(numbers[row], range->decimals);
        }
        data.numbers[input] = numbers;
        data.texts[input] = texts;
    }
    return data;
}

table random_table(size_t rows)
{
    return new_table(rows, false);
}

table smooth_table(size_t rows)
{
    return new_table(rows, true);
}

void free_table(table *data)
{
    for (int input = 0; input < INPUT_COUNT; input++) {
        free((void *)data->numbers[input]);
        free((void *)data->texts[input]);
    }
    free(data->results);
}
