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
    assert_prints(run_trigex("eval", "--json", "1/3"), "{\"value\":0.333333333333333}\n");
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

static void an_unknown_name_is_traced_to_its_variable(void **state)
{
    (void)state;
    assert_contains(run_trigex("eval", "1 < radius", "v:radius=5")->err, "write ${v:radius}");
    assert_contains(run_trigex("eval", "${a} < radius", "a=1", "v:radius=5")->err,
                    "write ${v:radius}");
    assert_contains(run_trigex("eval", "1 < 半径", "l:半径=5")->err, "write ${l:半径[1]}");
    assert_contains(run_trigex("eval", "1 < radius", "v:other=5")->err, "give it a value");
    assert_contains(run_trigex("eval", "(2+3)*4)")->err, "is ignored");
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

static void an_assignment_means_what_set_and_me_mean(void **state)
{
    (void)state;
    assert_prints(run_trigex("eval", "${_me.x}", "_me.X=5^2"), "25\n");
    assert_prints(run_trigex("text", "${l:a[1]}", "l:a=7,8"), "7\n");
    assert_prints(run_trigex("text", "${v:a} ${pd:j[H1]} ${t:g[1][2]} ${env:X} ${_since} ${reg:k}",
                             "var:a=in", "pd:j=MT=PLD,H1=WHM", "t:g=a,b|c,d", "env:x=1", "_since=3",
                             "reg:k=v"),
                  "in WHM c 1 3 v\n");
    assert_prints(run_trigex("text", "${_me.Name, Job} ${_tgt.Name, XY, H}", "_me.Name=Alpha Tank",
                             "_me.Job=PLD", "_entity[St. Mark].XY=100,95", "_me.TargetID=St. Mark",
                             "_tgt.Heading=1"),
                  "Alpha Tank, PLD St. Mark, 100, 95, 1\n");
    assert_prints(
        run_trigex("text", "${_me} ${_me.X}", "--state", STATE, "_party[1].X=7", "_me=10FF0002"),
        "Beta Healer 7\n");
    assert_prints(run_trigex("eval", "_a + ${_a}", "_a=2"), "4\n");
}

static void an_assignment_that_nothing_would_read_is_refused(void **state)
{
    (void)state;
    static const char *const words[][2] = {
        {"q:a=1", "none of the prefixes"},
        {"l:a[1]=1", "the whole list"},
        {"_me.Speed=1", "not a property"},
        {"_me.Role=Tank", "not a property"},
        {"_me.X=far", "X: "},
        {"_tgt.X=1", "finds no entity"},
        {"_entity[X=1].Y=1", "finds no entity"},
        {"_job[PLD].Role=x", "built in"},
        {"v：a=1", "'：' is a full-width"},
    };
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        assert_fails(run_trigex("eval", "1", words[i][0]), 2, words[i][1]);
    assert_prints(run_trigex("text", "${l:a[2]} ${n:x}", "l:a=7，8", "x＝1"), "8 1\n");
}

static void a_slip_that_gives_no_error_is_still_pointed_out(void **state)
{
    (void)state;
    assert_fails(run_trigex("text", "go ${v:a"), 0, "'}'");
    assert_fails(run_trigex("text", "go ＄{v:a}"), 0, "'＄'");
    assert_fails(run_trigex("text", "${l:a[0]}", "l:a=7,8"), 0, "start at 1");
    assert_prints(run_trigex("text", "左，右：${v:none}。"), "左，右：。\n");
}

static void what_triggernometry_lacks_is_marked(void **state)
{
    (void)state;
    const char *const words[] = {"eval", "rad2deg(2π) + rad2deg(0)", NULL};
    assert_prints(run_trigex_with("", 0, words), "360\n");
    pty *terminal = pty_start(words, (const char *[]){"NO_COLOR=1", NULL});
    assert_int_equal(pty_finish(terminal), 0);
    assert_contains(terminal->seen, "360\nTriggernometry lacks '2π', 'rad2deg';");

    assert_contains(run_trigex("eval", "--explain", "2π")->out, "in the game, write: 2");
    assert_lacks(run_trigex("eval", "--explain", "2 * π")->out, "Triggernometry");
    assert_contains(run_trigex("help", "knockback")->out, "Only in trigex");
    assert_lacks(run_trigex("help", "sqrt")->out, "Triggernometry");
    assert_contains(run_trigex("help", "functions")->out, " knockback†");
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
        cmocka_unit_test(an_unknown_name_is_traced_to_its_variable),
        cmocka_unit_test(only_a_terminal_hears_of_misses_and_gets_escapes),
        cmocka_unit_test(help_knows_commands_builtins_and_groups),
        cmocka_unit_test(an_assignment_means_what_set_and_me_mean),
        cmocka_unit_test(an_assignment_that_nothing_would_read_is_refused),
        cmocka_unit_test(a_slip_that_gives_no_error_is_still_pointed_out),
        cmocka_unit_test(what_triggernometry_lacks_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
