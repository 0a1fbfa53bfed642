/* Runs the cases in tests/cases. A line is a batch request with `expect`, or with "error": true.
 * Each runs compiled and pasted, and twice over, since the second run meets the VM's caches. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/workspace.h"
#include "support/check.h"

static bool is_close(double expected, double actual)
{
    return fabs(expected - actual) <= 1e-9 * fmax(1, fmax(fabs(expected), fabs(actual)));
}

/* The length of the number that the text starts with, and how many decimals it has. */
static size_t measure_number(const char *text, size_t *decimals)
{
    size_t whole = strspn(text, "0123456789");
    *decimals = whole > 0 && text[whole] == '.' ? strspn(text + whole + 1, "0123456789") : 0;
    return whole + (*decimals > 0 ? *decimals + 1 : 0);
}

static double number_in(const char *text, size_t length)
{
    double number = NAN;
    assert_true(tx_parse_number(text, length, &number));
    return number;
}

/* Unless a case is exact, a long fraction may differ in its last digits, as two sines can. */
static bool is_same_text(const char *expected, const char *actual)
{
    while (*expected || *actual) {
        size_t our_decimals, their_decimals;
        size_t ours = measure_number(actual, &our_decimals);
        size_t theirs = measure_number(expected, &their_decimals);
        if (ours == 0 || theirs == 0 || (our_decimals < 10 && their_decimals < 10)) {
            if (*expected++ != *actual++)
                return false;
            continue;
        }
        if (!is_close(number_in(expected, theirs), number_in(actual, ours)))
            return false;
        expected += theirs;
        actual += ours;
    }
    return true;
}

static bool is_expected(const json_t *request, const tx_result *result)
{
    const json_t *expected = json_object_get(request, "expect");
    if (json_is_true(json_object_get(request, "exact")))
        return result->type == TX_TEXT && strcmp(json_string_value(expected), result->text) == 0;
    if (json_is_string(expected))
        return result->type == TX_TEXT && is_same_text(json_string_value(expected), result->text);
    if (json_is_number(expected))
        return result->type == TX_NUMBER && is_close(json_number_value(expected), result->x);
    return result->type == TX_VECTOR &&
           is_close(json_number_value(json_array_get(expected, 0)), result->x) &&
           is_close(json_number_value(json_array_get(expected, 1)), result->y);
}

static bool holds(workspace *space, const json_t *request, const char *file, size_t line)
{
    const json_t *source = json_object_get(request, "expr");
    const json_t *expected = json_object_get(request, "expect");
    bool is_text = strcmp(json_string_value(json_object_get(request, "mode")), "text") == 0;
    tx_result result;
    tx_error error;
    bool succeeded =
        workspace_evaluate(space, is_text ? TX_TEMPLATE : TX_FORMULA, json_string_value(source),
                           json_string_length(source), &result, &error);
    if (expected ? succeeded && is_expected(request, &result) : !succeeded)
        return true;

    fprintf(stderr, "%s:%zu (%s): expected ", file, line,
            space->always_paste ? "pasted" : "compiled");
    if (expected)
        json_dumpf(expected, stderr, JSON_ENCODE_ANY);
    fputs(expected ? ", got " : "an error, got ", stderr);
    if (succeeded)
        print_result(stderr, &result);
    fprintf(stderr, "%s\n", succeeded ? "" : error.message);
    return false;
}

static void load_state(workspace *space, const json_t *request)
{
    json_t *given = json_object_get(request, "state");
    tx_map names = new_map(sizeof(tx_result));
    workspace_clear(space);
    if (given)
        assert_int_equal(tx_state_read_json(space->state, given, collect_name, &names, NULL),
                         TX_OK);
    assert_true(workspace_bind_all(space, &names, NULL));
    tx_map_free(&names);
}

static void run_file(void **state)
{
    const char *path = *state;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    workspace spaces[2];
    workspace_init(&spaces[0], false);
    workspace_init(&spaces[1], true);

    char *text = NULL;
    size_t capacity = 0, line = 0, failures = 0;
    while (getline(&text, &capacity, file) > 0) {
        json_t *request = json_loads(text, 0, NULL);
        assert_non_null(request);
        line++;
        for (workspace *space = spaces; space < spaces + 2; space++) {
            load_state(space, request);
            for (int run = 0; run < 2; run++)
                failures += !holds(space, request, path, line);
        }
        json_decref(request);
    }
    free(text);
    fclose(file);
    workspace_free(&spaces[0]);
    workspace_free(&spaces[1]);
    assert_true(line > 0);
    assert_int_equal(failures, 0);
}

#define CASES(file) \
    { \
        file, run_file, NULL, NULL, "tests/cases/" file ".jsonl" \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASES("numeric-rules"), CASES("numeric"),   CASES("splicing"),
        CASES("differences"),   CASES("templates"), CASES("templates-v2"),
        CASES("geometry"),      CASES("faults"),    CASES("rounding"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
