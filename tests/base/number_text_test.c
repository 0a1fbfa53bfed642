/* Reading and printing numbers, against the C library. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bytecode/machine.h"
#include "support/plugin.h"
#include "support/random.h"

static void check_reading(const char *text)
{
    double expected = strtod(text, NULL), number = 0;
    bool was_read = tx_parse_number(text, TX_STRLEN, &number);
    if (was_read != (isfinite(expected) != 0) ||
        (was_read && (number != expected || !signbit(number) != !signbit(expected))))
        fail_msg("%.100s: got %a, expected %a", text, number, expected);
}

static double random_double(uint64_t *seed)
{
    uint64_t bits = random_next(seed);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isfinite(number) ? number : 1;
}

static void hard_numbers_are_read_as_strtod_does(void **state)
{
    (void)state;
    static const char *const texts[] = {"0",
                                        "-0",
                                        "+1",
                                        ".5",
                                        "5.",
                                        "1.e1",
                                        "1E+3",
                                        "-4.79E-05",
                                        "000.100",
                                        "1e22",
                                        "1e23",
                                        "9007199254740993",
                                        "9007199254740993.000000000000000000000001",
                                        "18446744073709551616",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.2250738585072011e-308",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1e-400",
                                        "1e400",
                                        "0e999999999999",
                                        "1e99999999999999999999",
                                        "1e-99999999999999999999",
                                        "1e4294967297"};
    for (size_t i = 0; i < COUNT(texts); i++)
        check_reading(texts[i]);
    char *long_texts[] = {repeated("9007199254740993.", "0", 5000, "1"),
                          repeated("0.", "0", 5000, "123e5001"), repeated("1", "0", 5000, "e-5000"),
                          repeated("", "9", 400, "")};
    for (size_t i = 0; i < COUNT(long_texts); i++) {
        check_reading(long_texts[i]);
        free(long_texts[i]);
    }
}

static void random_numbers_are_read_as_strtod_does(void **state)
{
    (void)state;
    uint64_t seed = 1;
    char text[1024];
    for (int i = 0; i < 30000; i++) {
        int digits = (int)random_below(&seed, 22);
        double any = random_double(&seed);
        snprintf(text, sizeof text, "%.*e", digits, any);
        check_reading(text);
        snprintf(text, sizeof text, "%.*f", digits, random_between(&seed, -1000, 1000));
        check_reading(text);
        if (i % 20 == 0) { /* halfway between two doubles, where long double can hold that */
            snprintf(text, sizeof text, "%.800Le", ((long double)any + nextafter(any, 0)) / 2);
            check_reading(text);
        }
    }
}

static void other_text_is_not_a_number(void **state)
{
    (void)state;
    static const char *const texts[] = {"",    "-",   ".",   "e1",  "1e",  "1e+", "1.2.3", "--1",
                                        "1,5", "0x1", "1 2", "inf", "nan", "1f",  "１"};
    double number;
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_false(tx_parse_number(texts[i], TX_STRLEN, &number));
    assert_false(tx_parse_number("1\0", 2, &number));
    assert_true(tx_parse_number("125x", 2, &number));
    assert_near(number, 12, 0);
}

static const char *printed(double number)
{
    static char text[TX_NUMBER_SIZE];
    size_t length = tx_format_number(number, text);
    assert_int_equal(length, strlen(text));
    assert_true(length < TX_NUMBER_SIZE);
    return text;
}

static void numbers_are_printed_without_an_exponent(void **state)
{
    (void)state;
    static const struct {
        double number;
        const char *text;
    } cases[] = {
        {-0.0, "0"},
        {0.1 + 0.2, "0.3"},
        {-2.0 / 3, "-0.666666666666667"},
        {0.9999999999999999, "1"},
        {1e20, "100000000000000000000"},
        {1234567890123456789.0, "1234567890123460000"},
        {1e-7, "0.0000001"},
        {1.26e-27, "0.0000000000000000000000000013"},
        {-1e-29, "0"},
        {DBL_MIN / 4, "0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(printed(cases[i].number), cases[i].text);
    assert_null(strpbrk(printed(nextafter(0x1p96, 0)), "eE"));
    assert_non_null(strpbrk(printed(0x1p96), "eE"));
    assert_true(isnan(strtod(printed(NAN), NULL)));
    assert_true(strtod(printed(-INFINITY), NULL) == -INFINITY);
}

/* An exact tie may go either way. */
static void check_digits(double number)
{
    char expected[64];
    snprintf(expected, sizeof expected, "%.30e", fabs(number));
    if (strncmp(expected + 16, "5000000000000000", 16) == 0)
        return;
    snprintf(expected, sizeof expected, "%.14e", number);
    if (strtod(printed(number), NULL) != strtod(expected, NULL))
        fail_msg("%a: got %s, expected %s", number, printed(number), expected);
}

static void random_numbers_get_the_digits_that_snprintf_gives(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        double scale = pow(10, random_between(&seed, -13, 30)), any = random_double(&seed);
        check_digits(i % 2 ? scale : -scale);
        check_digits(round(random_between(&seed, -200, 200) * 1000) / 1000);
        if (fabs(any) >= 1)
            check_digits(any);
    }
    for (int exponent = -13; exponent <= 308; exponent++) {
        check_digits(pow(10, exponent));
        check_digits(nextafter(pow(10, exponent), 0));
    }
}

/* printf sends an exact tie to the even side, so it is given the next number away from zero. */
static void check_rounding(double number)
{
    char text[64];
    snprintf(text, sizeof text, "%.40e", fabs(number));
    bool is_tie = strncmp(text + 16, "50000000000000000000000000", 26) == 0;
    snprintf(text, sizeof text, "%.15g", is_tie ? nextafter(number, 2 * number) : number);
    double expected = strtod(text, NULL);

    double actual = tx_apply(TX_OP_ROUND_15, (const double[TX_MOST_OPERANDS]){number});

    /* The links for AVX2 have a version of their own, which leaves hard numbers alone. */
    static tx_machine machine;
    const uint32_t code[] = {tx_head(TX_OP_ROUND_15, TX_OP_ROUND_15, true), TX_NO_REGISTER, 0};
    double linked = expected;
    if (tx_kernels_for(TX_SIMD_AVX2))
        tx_links_for(TX_SIMD_AVX2)[tx_link_at(code)](&machine, NULL, &linked, NULL, code, number);
    if (actual != expected || linked != expected)
        fail_msg("%a: got %a and %a, expected %a", number, actual, linked, expected);
}

static void check_rounding_around(double number)
{
    number = nextafter(nextafter(number, 0), 0);
    for (int step = 0; step < 5; step++, number = nextafter(number, INFINITY))
        check_rounding(step % 2 ? -number : number);
}

static void rounding_to_15_digits_is_strtod_of_printf(void **state)
{
    (void)state;
    uint64_t seed = 3;
    const char *samples = getenv("TRIGEX_SAMPLES");
    for (long left = samples ? strtol(samples, NULL, 10) : 20000; left > 0; left--) {
        char halfway[64];
        snprintf(halfway, sizeof halfway, "%.0f5e%d", random_between(&seed, 1e14, 1e15),
                 (int)random_below(&seed, 30) - 26);
        check_rounding_around(strtod(halfway, NULL));
        check_rounding(pow(10, random_between(&seed, -10, 17)));
        check_rounding((float)random_between(&seed, -200, 200)); /* these are often exact ties */
        check_rounding(random_double(&seed));
    }
    for (int exponent = -40; exponent <= 60; exponent++) {
        check_rounding_around(ldexp(1, exponent));
        check_rounding_around(pow(10, exponent));
        check_rounding_around(pow(10, exponent) * (1 - 5e-16));
    }
    check_rounding(0);
    check_rounding(DBL_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_numbers_are_read_as_strtod_does),
        cmocka_unit_test(random_numbers_are_read_as_strtod_does),
        cmocka_unit_test(other_text_is_not_a_number),
        cmocka_unit_test(numbers_are_printed_without_an_exponent),
        cmocka_unit_test(random_numbers_get_the_digits_that_snprintf_gives),
        cmocka_unit_test(rounding_to_15_digits_is_strtod_of_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
