/* trigex eval, text and help, and what all commands share: options and exit statuses. */
#include "support/check.h"
#include "support/command.h"
#include "support/pseudo_terminal.h"
#include "trigex/trigex.h"

#define STATE "tests/cases/state-v1.json"

static void results_are_printed_as_templates_print_them(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "roundir(θ, -4)", "θ=0.8"), "2\n");
    assert_prints(run_trigex("eval", "1/3"), "0.333333333333333\n");
    assert_prints(run_trigex("eval", "boss + vec(0.5, 1)", "boss=vec(100,95)"), "100.5, 96\n");
    assert_prints(run_trigex("text", "${f:pick(${n:roundir(${θ}, 4)}): N, W, S, E}", "θ=1.5"),
                  "E\n");
    assert_prints(run_trigex("text", ""), "\n");
}

static void an_expression_may_start_with_a_minus(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "-2^2"), "-4\n");
    assert_prints(run_trigex("eval", "--3"), "3\n");
    assert_prints(run_trigex("eval", "--abs(2)"), "2\n");
    assert_prints(run_trigex("eval", "-h", "h=3"), "-3\n");
    assert_prints(run_trigex("text", "--", "--json"), "--json\n");
}

static void an_assignment_sets_the_capture_and_perhaps_the_name(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "vec(x^2, ${x}^2)", "x=-3"), "9, -9\n");
    assert_prints(run_trigex("eval", "b", "a=2", "b=a*π/π+1"), "3\n");
    assert_prints(run_trigex("eval", "$1 + 1", "1=5"), "6\n");
    assert_prints(run_trigex("eval", "d(${p}, 0, 0)", "p=3, 4"), "5\n");
    assert_prints(run_trigex("text", "${a}", "a=b=c"), "b=c\n");
    assert_prints(run_trigex("eval", "x ?? 7", "x="), "7\n");
    assert_prints(run_trigex("eval", "x ?? 7", "x=1", "x=word"), "7\n");
    assert_prints(run_trigex("text", "${chat}", "chat=${n:1+1}"), "${n:1+1}\n");
    assert_fails(run_trigex("eval", "x + 1", "x=1/0"), 1, "x=1/0 set only the capture");
}

static void assignments_are_laid_over_the_state(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "θ + ${x}", "--state", STATE), "104.3\n");
    const char *joined = "--state=" STATE;
    assert_prints(run_trigex("eval", "θ + ${x}", "θ=1", joined), "104.5\n");
    assert_prints(run_trigex("--state", STATE, "text", "${_me}", "--paste"), "Alpha Tank\n");
}

static void json_has_the_value_or_the_error(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "--json", "1/3"), "{\"value\":0.3333333333333333}\n");
    assert_prints(run_trigex("eval", "vec(1, 0.1)", "--json"), "{\"value\":[1,0.1]}\n");
    assert_prints(run_trigex("text", "--json", "北\"\x1b\x7f\xC2\x9B"),
                  "{\"value\":\"北\\\"\\u001B\\u007F\\u009B\"}\n");

    const command_result *run = run_trigex("eval", "--json", "1 + distanse(0, 0)");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "\"start\":4,\"end\":12,\"code\":\"unknown-name\",\"hint\":");
}

static void a_fault_is_shown_in_its_place(void **state)
{
    (void)state;
    const command_result *run = run_trigex("text", "目标距离 ${n: distanse(0, 0, 3, 4)}");
    assert_fails(run, 1,
                 "  | 目标距离 ${n: distanse(0, 0, 3, 4)}\n"
                 "  |               ^^^^^^^^\n"
                 "  = did you mean 'distance'?\n");
    assert_string_equal(run->out, "");
    assert_fails(run_trigex("eval", "2 * ${x}", "x=(3"), 1, "after pasting:\n  | 2 * (3\n");
    assert_fails(run_trigex("eval", "1 + \xFF"), 1, "  | 1 + \\xff\n  |     ^^^^\n");
}

static void wrong_usage_is_status_two(void **state)
{
    (void)state;
    assert_fails(run_trigex("evaluate"), 2, "unknown command 'evaluate'");
    assert_fails(run_trigex("eval"), 2, "eval needs EXPR");
    assert_fails(run_trigex("eval", "1", "--jsno"), 2, "unknown option '--jsno'");
    assert_fails(run_trigex("--jsno"), 2, "unknown option '--jsno'");
    assert_fails(run_trigex("eval", "1", "--state"), 2, "--state needs a value");
    assert_fails(run_trigex("eval", "1", "--json=1"), 2, "--json takes no value");
    assert_fails(run_trigex("eval", "1", "+", "2"), 2, "expected NAME=VALUE, not '+'");
    assert_fails(run_trigex("batch", "file"), 2, "unexpected argument 'file'");
    assert_fails(run_trigex("eval", "1", "--state", "no/such.json"), 2,
                 "no/such.json: cannot read");
    assert_fails(run_trigex("eval", "1", "--state", "tests"), 2, "tests: cannot read");
}

static void a_failed_write_is_status_two(void **state)
{
    (void)state;
    assert_fails(run_shell("trigex eval 1 >/dev/full"), 2, "cannot write to standard output");
    assert_fails(run_shell("trigex --help >/dev/full"), 2, "cannot write to standard output");
    assert_fails(run_shell("echo 1 | trigex >/dev/full"), 2, "cannot write to standard output");
    assert_fails(run_shell("echo {} | trigex batch >/dev/full"), 2, "cannot write to standard");
}

static void explain_shows_pasting_brackets_and_steps(void **state)
{
    (void)state;
    const command_result *run = run_trigex("eval", "--explain", "1 + ${x} * 3", "x=2");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "pasted   1 + 2 * 3\n");
    assert_contains(run->out, "read as  ");
    assert_contains(run->out, "(2 * 3)");
    assert_contains(run->out, "→ 6\n");
    assert_contains(run->out, "\n7\n");
    assert_lacks(run->out, "warning");
}

static void explain_names_each_trap_that_changed_the_result(void **state)
{
    (void)state;
    static const char *const traps[][3] = {
        {"${x}^2", "x=-3", "pasted-sign"},    {"2*x%4", "x=7", "precedence"},
        {"x%90°", "x=2", "degrees"},          {"${x}==1", "x=1.0", "text-equality"},
        {"0${v:none}+x", "x=1", "not-found"},
    };
    for (size_t i = 0; i < sizeof traps / sizeof *traps; i++) {
        assert_contains(run_trigex("eval", "--explain", "--json", traps[i][0], traps[i][1])->out,
                        traps[i][2]);
        assert_contains(run_trigex("eval", "--explain", traps[i][0], traps[i][1])->out, "^\n");
    }
    assert_lacks(run_trigex("eval", "--explain", "${x}^2", "x=3")->out, "warning");
}

static void only_a_terminal_hears_of_misses_and_gets_escapes(void **state)
{
    (void)state;
    const char *const words[] = {"text", "${v:side}${x}", "x=\x1b[2J", NULL};
    assert_prints(run_trigex_with("", 0, words), "\x1b[2J\n");

    pty *terminal = pty_start(words, (const char *[]){"NO_COLOR=1", NULL});
    assert_int_equal(pty_finish(terminal), 0);
    assert_string_equal(terminal->seen, "note: found nothing for variable 'side'\n"
                                        "  | ${v:side}${x}\n"
                                        "  | ^^^^^^^^^\n"
                                        "\\x1b[2J\n");
}

static void help_knows_commands_builtins_and_groups(void **state)
{
    (void)state;
    assert_prints(run_trigex("--version"), "trigex " TX_VERSION "\n");
    assert_contains(run_trigex("--help")->out, "  replay ");
    assert_contains(run_trigex("help")->out, "  batch ");
    assert_contains(run_trigex("help", "plot")->out, "--radius R");
    assert_contains(run_trigex("eval", "-h")->out, "usage: trigex eval EXPR");
    assert_contains(run_trigex("help", "RADTODIR")->out, "roundir(");
    assert_contains(run_trigex("help", "${f:pick")->out, "${f:pick(");
    assert_contains(run_trigex("help", "_me.DistanceTo")->out, "${_me.DistanceTo(");
    assert_contains(run_trigex("help", "v:")->out, "${v:");
    assert_contains(run_trigex("help", "constants")->out, "semitone");
    assert_contains(run_trigex("help", "PointIn")->out, "IsPointInCone");
    assert_fails(run_trigex("help", "roundirr"), 2, "did you mean 'roundir'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_printed_as_templates_print_them),
        cmocka_unit_test(an_expression_may_start_with_a_minus),
        cmocka_unit_test(an_assignment_sets_the_capture_and_perhaps_the_name),
        cmocka_unit_test(assignments_are_laid_over_the_state),
        cmocka_unit_test(json_has_the_value_or_the_error),
        cmocka_unit_test(a_fault_is_shown_in_its_place),
        cmocka_unit_test(wrong_usage_is_status_two),
        cmocka_unit_test(a_failed_write_is_status_two),
        cmocka_unit_test(explain_shows_pasting_brackets_and_steps),
        cmocka_unit_test(explain_names_each_trap_that_changed_the_result),
        cmocka_unit_test(only_a_terminal_hears_of_misses_and_gets_escapes),
        cmocka_unit_test(help_knows_commands_builtins_and_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
