/* tx_compare, with every ConditionType. */
#include <string.h>

#include "support/plugin.h"

/* "1", "0", or '!' and the status. A side that starts with '=' is a formula. */
static const char *compare(plugin *host, const char *name, const char *left, const char *right)
{
    const char *sources[] = {left, right};
    tx_program *sides[2] = {NULL, NULL};
    for (size_t i = 0; i < 2 && sources[i]; i++) {
        bool is_formula = sources[i][0] == '=';
        sides[i] = tx_compile(host->engine, is_formula ? TX_FORMULA : TX_TEMPLATE,
                              sources[i] + is_formula, TX_STRLEN, NULL);
        assert_non_null(sides[i]);
    }
    bool holds = true;
    tx_status status =
        tx_compare(host->vm, tx_comparison(name), sides[0], sides[1], &holds, &host->error);
    assert_false(status != TX_OK && holds);
    print_outcome(status, &(tx_result){.x = holds}, host->outcome);
    tx_program_free(sides[0]);
    tx_program_free(sides[1]);
    return host->outcome;
}

static void check(plugin *host, const char *name, const char *left, const char *right,
                  const char *expected)
{
    for (int pastes = 0; pastes < 2; pastes++) {
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, pastes);
        if (strcmp(compare(host, name, left, right), expected) != 0)
            fail_msg("%s of %s and %s: got %s", name, left, right, host->outcome);
    }
}

static void numbers_compare_with_a_tolerance(void **state)
{
    /* Each is compared with 1. */
    static const char *const lefts[] = {"0.4",       "=1/2",      "=1 - 2e-9", "=1 - 5e-10", "1.0",
                                        "1 + 5e-10", "=1 + 2e-9", "=$1 / 2",   "1.6"};
    static const char *const rows[][2] = {
        {"NumericEqual", "000111000"},       {"NumericNotEqual", "111000111"},
        {"NumericGreater", "000000111"},     {"NumericGreaterEqual", "000111111"},
        {"NumericLess", "111000000"},        {"NumericLessEqual", "111111000"},
        {"NumericApproxEqual", "011111110"}, {"NumericApproxNotEqual", "100000001"},
    };
    plugin_set(*state, TX_CAPTURES, "1", "3");
    for (size_t row = 0; row < COUNT(rows); row++) {
        const char *name = rows[row][0];
        assert_true(tx_comparison_is_numeric(tx_comparison(name)));
        for (size_t i = 0; i < COUNT(lefts); i++)
            check(*state, name, lefts[i], "=1", rows[row][1][i] == '1' ? "1" : "0");
        check(*state, name, "1/0", "1", "!math");
        check(*state, name, "1", "word", "!unknown-name");
        check(*state, name, "=vec(1, 1)", "1", "!type");
        check(*state, name, "1", NULL, "!usage");
    }
}

static void truth_looks_only_at_the_left_side(void **state)
{
    static const char *const lefts[] = {"", "5e-10", "=-2e-9", "2 > 1"};
    for (size_t i = 0; i < COUNT(lefts); i++) {
        check(*state, "NumericTrue", lefts[i], NULL, i < 2 ? "0" : "1");
        check(*state, "NumericFalse", lefts[i], "1/0", i < 2 ? "1" : "0");
    }
    check(*state, "NumericFalse", "1/0", NULL, "!math");
    assert_true(tx_comparison_is_numeric(tx_comparison("NumericFalse")));
}

static void text_comparisons_and_their_negations(void **state)
{
    plugin *host = *state;
    static const char *const rows[][5] = {
        {"StringEqualCase", "StringNotEqualCase", "${v:side}", "In", "1"},
        {"StringEqualCase", "StringNotEqualCase", "${v:side}", "in", "0"},
        {"StringEqualCase", "StringNotEqualCase", "1.0", "=1.0", "0"},
        {"StringEqualCase", "StringNotEqualCase", "=1/3", "0.333333333333333", "1"},
        {"StringEqualCase", "StringNotEqualCase", "a\r\nb", "a⏎b", "1"},
        {"StringEqualCase", "StringNotEqualCase", "=2^100", "", "!math"},
        {"StringEqualNocase", "StringNotEqualNocase", "${v:side}", "iN", "1"},
        {"StringEqualNocase", "StringNotEqualNocase", "in ", "in", "0"},
        {"StringEqualNocase", "StringNotEqualNocase", "a", "${!v:nosuch}", "!value"},
        {"ListContains", "ListDoesNotContain", "order", "MT", "1"},
        {"ListContains", "ListDoesNotContain", "order", "=1 + 1", "1"},
        {"ListContains", "ListDoesNotContain", "order", "mt", "0"},
        {"ListContains", "ListDoesNotContain", "nosuch", "", "0"},
#if TX_HAVE_UTF8PROC
        {"StringEqualNocase", "StringNotEqualNocase", "ÄΘ", "äθ", "1"},
#endif
#if TX_HAVE_PCRE2
        {"RegexMatch", "RegexNotMatch", "go ${v:side} now", "\\bI.", "1"},
        {"RegexMatch", "RegexNotMatch", "=6 * 7", "^2", "0"},
        {"RegexMatch", "RegexNotMatch", "a", "(", "!regex"},
#endif
    };
    plugin_set(host, TX_SCALARS, "side", "In");
    tx_list_push(host->state, TX_LISTS, "order", "MT", 2, NULL);
    tx_list_push(host->state, TX_LISTS, "order", "2", 1, NULL);
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *const *row = rows[i], *expected = row[4];
        assert_false(tx_comparison_is_numeric(tx_comparison(row[0])));
        check(host, row[0], row[2], row[3], expected);
        check(host, row[1], row[2], row[3],
              *expected == '!'   ? expected
              : *expected == '1' ? "0"
                                 : "1");
    }
}

static void an_unknown_comparison_is_refused(void **state)
{
    assert_int_equal(tx_comparison("Numeric"), -1);
    assert_int_equal(tx_comparison(""), -1);
    assert_false(tx_comparison_is_numeric(-1));
    check(*state, "Numeric", "1", "1", "!usage");
    check(*state, "NumericTrue", NULL, NULL, "!usage");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(numbers_compare_with_a_tolerance),
        plugin_test(truth_looks_only_at_the_left_side),
        plugin_test(text_comparisons_and_their_negations),
        plugin_test(an_unknown_comparison_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
