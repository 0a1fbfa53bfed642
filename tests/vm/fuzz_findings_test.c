/* What the fuzzers and the property tests have found, cut down, each with its right answer. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "support/generate_trial.h"

/* Between a sample's expression and its values a, b...; x is -3, y is 0.75 and p is (4, -2). */
#define WITH "\x1F"

static trial shared;

static int set_up(void **unused)
{
    (void)unused;
    trial_open(&shared);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    trial_close(&shared);
    return 0;
}

/* The result as text, or "error: " and the bytes of the source at fault. */
static const char *outcome_of(tx_mode mode, const char *text)
{
    static char outcome[300];
    tx_error error;
    tx_result result;
    size_t length = trial_set_values(&shared, text, strlen(text), 0);
    tx_program *program = tx_compile(shared.engine, mode, text, length, &error);
    tx_vm *vm = trial_vm(&shared);
    bool failed = !program || tx_run(vm, program, &result, &error) != TX_OK;
    assert_true(!failed || (error.start <= error.end && error.end <= length));
    if (failed)
        snprintf(outcome, sizeof outcome, "error: %.*s", (int)(error.end - error.start),
                 text + error.start);
    else if (result.type == TX_TEXT)
        snprintf(outcome, sizeof outcome, "%s", result.text);
    else
        snprintf(outcome, sizeof outcome, result.type == TX_VECTOR ? "%.15g, %.15g" : "%.15g",
                 result.x, result.y);
    tx_vm_free(vm);
    tx_program_free(program);
    return outcome;
}

static void check(tx_mode mode, const char *text, const char *expected)
{
    assert_string_equal(outcome_of(mode, text), expected);
    if (!trial_paths_agree(&shared, mode, text, strlen(text)) ||
        !trial_columns_agree(&shared, text, strlen(text)))
        fail_msg("%s: %s", text, shared.difference);
}

static void a_lone_hole_may_hold_a_vector(void **unused)
{
    (void)unused;
    check(TX_FORMULA, "${v:a}" WITH "vec(1, 2)", "1, 2");
    check(TX_FORMULA, "${a}" WITH "p", "4, -2");
    check(TX_FORMULA, "2 * ${a}" WITH "p", "8, -4");
}

static void a_span_holds_the_whole_of_a_lookalike(void **unused)
{
    (void)unused;
    check(TX_FORMULA, "1+）", "error: ）");
    check(TX_FORMULA, "1 ×× 2", "error: ×");
    check(TX_TEMPLATE, "${n: 2（}", "error: （");
}

static void lookalikes_are_settled_when_compiling(void **unused)
{
    (void)unused;
    check(TX_TEMPLATE, "2×${n: 2×${v:a}}" WITH "3", "2×6");
    check(TX_TEMPLATE, "2×${n: 2×${v:a}}" WITH "${v:b" WITH "3", "2×${n: 2* 3");
}

static void a_line_break_is_no_space_in_a_captures_number(void **unused)
{
    (void)unused;
    check(TX_TEMPLATE, "<${ 40 }>", "<>");
    check(TX_TEMPLATE, "<${40\r}>", "error: ${40\r}");
    check(TX_TEMPLATE, "<${\n40}>", "error: ${\n40}");
}

static void a_line_break_in_a_captures_name_is_its_mark(void **unused)
{
    (void)unused;
    assert_int_equal(tx_set(shared.state, TX_CAPTURES, "m⏎n", "found", TX_STRLEN, NULL), TX_OK);
    check(TX_TEMPLATE, "${m\r\nn}", "found");
}

static void a_misspelt_function_is_refused_whatever_its_values(void **unused)
{
    (void)unused;
    check(TX_TEMPLATE, "${f:touper:${v:a}}" WITH "in", "error: touper");
    check(TX_TEMPLATE, "${f:touper:${v:a}}" WITH "${v:b" WITH "in", "error: touper");
}

static void a_pasted_regex_is_blamed_within_the_source(void **unused)
{
    (void)unused;
    check(TX_TEMPLATE, "- ${f:match(x):${a}} -" WITH "0123456789012345678901234567890123456789[",
          "error: ${f:match(x):${a}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_hole_may_hold_a_vector),
        cmocka_unit_test(a_span_holds_the_whole_of_a_lookalike),
        cmocka_unit_test(lookalikes_are_settled_when_compiling),
        cmocka_unit_test(a_line_break_is_no_space_in_a_captures_number),
        cmocka_unit_test(a_line_break_in_a_captures_name_is_its_mark),
        cmocka_unit_test(a_misspelt_function_is_refused_whatever_its_values),
        cmocka_unit_test(a_pasted_regex_is_blamed_within_the_source),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
