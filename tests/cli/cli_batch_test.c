#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "support/check.h"
#include "support/command.h"

static const command_result *batch(const char *requests)
{
    return run_trigex_on(requests, SIZE_MAX, "batch");
}

static void each_request_gets_its_value(void **state)
{
    (void)state;
    assert_prints(
        batch("{\"id\":1,\"mode\":\"numeric\",\"expr\":\"0.30000000000000004\",\"other\":[]}\n"
              "{\"id\":2,\"mode\":\"text\",\"expr\":\"0.1+0.2\"}\n"
              "{\"expr\":\"vec(2^70, -0)\"}"),
        "{\"id\":1,\"value\":0.30000000000000004}\n"
        "{\"id\":2,\"value\":\"0.1+0.2\"}\n"
        "{\"id\":null,\"value\":[1.1805916207174113e+21,0]}\n");
}

static void ids_come_back_as_given(void **state)
{
    (void)state;
    static const char *const ids[] = {"\"北\"",
                                      "1.10",
                                      "1e3",
                                      "123456789012345678901234567890",
                                      "-7",
                                      "null",
                                      "[1,{\"a\":true}]",
                                      "9007199254740993"};
    for (size_t i = 0; i < COUNT(ids); i++) {
        char *request = format_text("{\"expr\": \"1\", \"x\": {\"id\": 0}, \"id\": %s }", ids[i]);
        char *reply = format_text("{\"id\":%s,\"value\":1}\n", ids[i]);
        assert_prints(batch(request), reply);
        free(request);
        free(reply);
    }
}

static void nothing_carries_over(void **state)
{
    (void)state;
    assert_prints(batch("{\"expr\":\"e\",\"state\":{\"names\":{\"e\":5}}}\n"
                        "{\"expr\":\"e\"}\n"
                        "{\"expr\":\"e\",\"state\":{\"names\":{\"a\":1,\"e\":[1,2]}}}\n"
                        "{\"expr\":\"e\",\"state\":{\"names\":{\"e\":[3,4],\"a\":1}}}\n"
                        "{\"expr\":\"e\",\"state\":{\"names\":{\"e\":6}}}\n"
                        "{\"expr\":\"${v:a} ?? 0\",\"state\":{\"scalars\":{\"a\":7}}}\n"
                        "{\"expr\":\"${v:a} ?? 0\"}\n"),
                  "{\"id\":null,\"value\":5}\n{\"id\":null,\"value\":2.71828182845905}\n"
                  "{\"id\":null,\"value\":[1,2]}\n{\"id\":null,\"value\":[3,4]}\n"
                  "{\"id\":null,\"value\":6}\n{\"id\":null,\"value\":7}\n"
                  "{\"id\":null,\"value\":0}\n");
}

static void many_sets_of_names_take_turns(void **state)
{
    (void)state;
    assert_prints(run_shell("for i in $(seq 30) $(seq 30); do printf "
                            "'{\"expr\":\"n7 ?? 0\",\"state\":{\"names\":{\"n%%s\":5}}}\\n' $i; "
                            "done | trigex batch | grep -n ':5}'"),
                  "7:{\"id\":null,\"value\":5}\n37:{\"id\":null,\"value\":5}\n");
}

/* Each request must be answered as if it were the only one, whatever names came before it. */
static void earlier_names_cannot_be_seen(void **state)
{
    (void)state;
    static const char *const formulas[] = {"a",           "1 ? 2 : a", "0 * a",      "a ?? 7",
                                           "a == a + 0",  "a == 5",    "len(a)",     "hex2dec(a)",
                                           "2a + e",      "a.x",       "a b ?? 1",   "b + θ",
                                           "${v:p} ?? 7", "aa",        "1 / (b - 2)"};
    static const char *const names[] = {"", "\"a\":5", "\"b\":2", "\"a\":[1,2],\"θ\":3",
                                        "\"ab\":4,\"e\":1,\"θ\":[1,2]"};
    const char *file = scratch_file("names.json", "{\"names\":{\"θ\":9}}", SIZE_MAX);
    text_buffer requests = {0}, replies = {0};
    for (size_t i = 0; i < COUNT(formulas) * COUNT(names); i++) {
        size_t start = requests.length;
        append(&requests,
               "{\"expr\":\"%s\",\"state\":{\"scalars\":{\"p\":\"a\"},\"names\":{%s}}}\n",
               formulas[i / COUNT(names)], names[i % COUNT(names)]);
        append(&replies, "%s",
               run_trigex_on(requests.data + start, SIZE_MAX, "batch", "--state", file)->out);
    }
    assert_prints(run_trigex_on(requests.data, SIZE_MAX, "batch", "--state", file), replies.data);
    free(requests.data);
    free(replies.data);
}

static void a_request_is_laid_over_the_state_file(void **state)
{
    (void)state;
    assert_prints(run_trigex_on("{\"expr\":\"θ + ${x}\",\"state\":{\"names\":{\"θ\":1}}}\n"
                                "{\"expr\":\"θ\"}\n",
                                SIZE_MAX, "batch", "--paste", "--state",
                                "tests/cases/state-v1.json"),
                  "{\"id\":null,\"value\":104.5}\n{\"id\":null,\"value\":0.8}\n");
}

static void a_malformed_line_is_answered_and_the_run_goes_on(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"nonsense", "{\"id\":null,\"error\":{\"message\":\"line 1, byte 8: invalid JSON"},
        {"[1]", "must be a JSON object"},
        {"{\"id\":3}", "{\"id\":3,\"error\":{\"message\":\"expr: expected a string\""},
        {"{\"id\":3,\"expr\":\"1\",\"mode\":\"Text\"}", "mode: expected"},
        {"{\"id\":3,\"expr\":\"\xFF\"}", "{\"id\":3,\"error\":"},
        {"{\"id\":3,\"expr\":\"\\ud800\"}", "{\"id\":3,\"error\":"},
        {"{\"id\":3,\"expr\":\"1\"", "{\"id\":3,\"error\":"},
        {"{\"expr\":\"1\",\"state\":{\"scalar\":{}}}", "state: scalar: unknown key"},
        {"{\"expr\":\"1\",\"state\":{\"names\":{\"a+b\":1}}}", "state: names: "},
        {"{\"expr\":\"π+f(1)\"}", "\"start\":3,\"end\":4"},
    };
    for (size_t i = 0; i < COUNT(lines); i++) {
        char *requests = format_text("%s\n{\"id\":9,\"expr\":\"2\"}\n", lines[i][0]);
        const command_result *run = batch(requests);
        assert_int_equal(run->status, 0);
        assert_contains(run->out, lines[i][1]);
        assert_string_equal(strchr(run->out, '\n'), "\n{\"id\":9,\"value\":2}\n");
        free(requests);
    }
}

static void a_nul_does_not_cut_a_line_short(void **state)
{
    (void)state;
    static const char raw[] = "{\"expr\":\"1\"}\0junk\n\0\n";
    const command_result *run = run_trigex_on(raw, sizeof raw - 1, "batch");
    assert_lacks(run->out, "\"value\"");
    assert_contains(run->out, "line 2");
    assert_prints(batch("{\"mode\":\"text\",\"expr\":\"a\\u0000b\"}"),
                  "{\"id\":null,\"value\":\"a\\u0000b\"}\n");
}

static void windows_files_and_blank_lines_are_read(void **state)
{
    (void)state;
    assert_prints(
        batch("\xEF\xBB\xBF{\"id\":1,\"expr\":\"1\"}\r\n \r\n{\"id\":2,\"expr\":\"2\"}\r\n"),
        "{\"id\":1,\"value\":1}\n{\"id\":2,\"value\":2}\n");
}

static void a_line_past_the_limit_is_refused_by_name(void **state)
{
    (void)state;
    const command_result *run =
        run_shell("{ head -c 17000000 /dev/zero; echo; echo '{\"expr\":\"2\"}'; } | trigex batch");
    assert_contains(run->out, "line 1 is past the limit of 16 MiB");
    assert_string_equal(strchr(run->out, '\n'), "\n{\"id\":null,\"value\":2}\n");
}

static void too_many_values_are_refused_but_not_as_many_marks_in_a_string(void **state)
{
    (void)state;
    const command_result *run = run_shell(
        "ones() { yes 1, | head -n 3200000 | tr -d '\\n'; }; "
        "{ printf '{\"id\":7,\"expr\":\"1\",\"state\":{\"lists\":{\"a\":['; ones; echo '1]}}}'; "
        "printf '%%s' '{\"id\":8,\"expr\":\"2\",\"note\":\"\\\"'; ones; echo '\"}'; } | trigex batch");
    assert_contains(run->out, "{\"id\":7,\"error\":{\"message\":\"too many values");
    assert_string_equal(strchr(run->out, '\n'), "\n{\"id\":8,\"value\":2}\n");
}

static void a_reply_comes_before_the_next_request_is_sent(void **state)
{
    (void)state;
    assert_prints(run_shell("cd '%s' && mkfifo in out && { trigex batch <in >out & } && "
                            "exec 3>in 4<out && echo '{\"expr\":\"5\"}' >&3 && head -n 1 <&4",
                            scratch_path(".")),
                  "{\"id\":null,\"value\":5}\n");
}

static void programs_outlast_a_full_cache_and_modes_stay_apart(void **state)
{
    (void)state;
    assert_prints(run_shell("{ seq 5000; seq 5000; } | sed 's/.*/{\"id\":&,\"expr\":\"&+0\"}/' | "
                            "trigex batch | grep -c '^{\"id\":\\(.*\\),\"value\":\\1}$'"),
                  "10000\n");
    assert_prints(
        batch("{\"expr\":\"1+1\"}\n{\"expr\":\"1+1\",\"mode\":\"text\"}\n{\"expr\":\"1+1\"}"),
        "{\"id\":null,\"value\":2}\n{\"id\":null,\"value\":\"1+1\"}\n{\"id\":null,\"value\":2}\n");
}

static void objects_merge_with_the_file_and_arrays_replace(void **state)
{
    (void)state;
    const char *base = scratch_file(
        "base.json",
        "{\"dicts\":{\"d\":{\"a\":1,\"b\":2}},\"lists\":{\"l\":[1,2]},\"me\":\"10000001\",\"party\":[\"10000002\"],"
        "\"entities\":[{\"ID\":\"10000001\",\"Name\":\"A\"},{\"ID\":\"10000002\",\"Name\":\"B\"}]}",
        SIZE_MAX);
    static const char *const cases[][2] = {
        {"{\"dicts\":{\"d\":{\"b\":3,\"c\":4}}}", "1,3,4 1,2 A B"},
        {"{\"scalars\":{\"s\":7},\"dicts\":{\"d\":{\"b\":\"\\uFDD0$\\uFDD0{v:s\\uFDD0}\"}}}",
         "1,${v:s} 1,2 A B"},
        {"{\"dicts\":{\"d\":{}},\"lists\":{\"l\":[9]}}", "1,2 9 A B"},
        {"{\"me\":\"10000002\"}", "1,2 1,2 B B"},
        {"{\"party\":[]}", "1,2 1,2 A A"},
        {"{\"entities\":[{\"ID\":\"10000001\",\"Name\":\"C\"}]}", "1,2 1,2 C "},
        {"{\"entities\":[]}", "1,2 1,2  "},
    };
    const char *ask =
        "{\"mode\":\"text\",\"expr\":\"${d:d.joinvalues} ${l:l.join} ${_me} ${_party[1].Name}\"";
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *requests = format_text("%s,\"state\":%s}\n%s}\n", ask, cases[i][0], ask);
        char *replies =
            format_text("{\"id\":null,\"value\":\"%s\"}\n{\"id\":null,\"value\":\"1,2 1,2 A B\"}\n",
                        cases[i][1]);
        assert_prints(run_trigex_on(requests, SIZE_MAX, "batch", "--state", base), replies);
        free(replies);
        free(requests);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_request_gets_its_value),
        cmocka_unit_test(ids_come_back_as_given),
        cmocka_unit_test(nothing_carries_over),
        cmocka_unit_test(many_sets_of_names_take_turns),
        cmocka_unit_test(earlier_names_cannot_be_seen),
        cmocka_unit_test(a_request_is_laid_over_the_state_file),
        cmocka_unit_test(a_malformed_line_is_answered_and_the_run_goes_on),
        cmocka_unit_test(a_nul_does_not_cut_a_line_short),
        cmocka_unit_test(windows_files_and_blank_lines_are_read),
        cmocka_unit_test(a_line_past_the_limit_is_refused_by_name),
        cmocka_unit_test(too_many_values_are_refused_but_not_as_many_marks_in_a_string),
        cmocka_unit_test(a_reply_comes_before_the_next_request_is_sent),
        cmocka_unit_test(programs_outlast_a_full_cache_and_modes_stay_apart),
        cmocka_unit_test(objects_merge_with_the_file_and_arrays_replace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
