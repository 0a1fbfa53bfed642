/* trigex sweep and :sweep. */
#include <stdint.h>

#include "support/check.h"
#include "support/command.h"
#include "support/pseudo_terminal.h"

#define STATE "tests/cases/state-v1.json"

static void directions_go_clockwise_from_the_north(void **state)
{
    (void)state;
    assert_prints(run_trigex("sweep", "roundir(${h}, 8)", "h=directions"),
                  "h   result\nN   0\nNE  7\nE   6\nSE  5\nS   4\nSW  3\nW   2\nNW  1\n");
    assert_prints(run_trigex("sweep", "h / π", "h=cardinals"),
                  "h  result\nN  1\nE  0.5\nS  0\nW  -0.5\n");
    assert_prints(run_trigex("sweep", "roundir(h, -4)", "h=intercardinals"),
                  "h   result\nNE  3\nSE  2\nSW  1\nNW  0\n");
}

static void ranges_and_lists_combine(void **state)
{
    (void)state;
    assert_prints(
        run_trigex("sweep", "--template", "${v:方向}${n}", "v:方向=左,右", "n=2..1"),
        "v:方向  n  result\n左      2  左2\n左      1  左1\n右      2  右2\n右      1  右1\n");
    assert_prints(run_trigex("sweep", "x", "x=-0.3..0.1:0.1"),
                  "x     result\n-0.3  -0.3\n-0.2  -0.2\n-0.1  -0.1\n0     0\n0.1   0.1\n");
    assert_prints(run_trigex("sweep", "d(${p}, 0, 0)", "p=3,4;6,8"),
                  "p    result\n3,4  5\n6,8  10\n");
    assert_prints(run_trigex("sweep", "p.y + ${l:a.size}", "p=vec(1,2),vec(3,4)", "l:a=7,8"),
                  "p         result\nvec(1,2)  4\nvec(3,4)  6\n");
    assert_prints(run_trigex("sweep", "r", "n=1,2", "i=1..n", "r=10*n+i"),
                  "n  i  result\n1  1  11\n2  1  21\n2  2  22\n");
}

static void each_member_is_the_player_and_no_row_sees_another(void **state)
{
    (void)state;
    assert_prints(
        run_trigex("sweep", "--template", "${_me.ID} ${_entity[X = 1].Name}", "--state", STATE,
                   "_me=party", "_me.X=1"),
        "_me          result\nBeta Healer  10FF0002 Beta Healer\nAlpha Tank   10FF0001 Alpha Tank\n");
    assert_fails(run_trigex("sweep", "${_me.X}", "--state", STATE, "me=party"), 2,
                 "write _me=party");
    assert_prints(run_trigex("sweep", "x", "x=1", "n=1,2", "x=x+n"), "n  result\n1  2\n2  3\n");
}

static void a_row_may_fail_alone(void **state)
{
    (void)state;
    const command_result *run = run_trigex("sweep", "1 / x", "x=0..1");
    assert_fails(run, 1, "  | 1 / x\n");
    assert_contains(run->out, "\n0  error: ");
    assert_contains(run->out, "\n1  1\n");
    run = run_trigex("sweep", "--json", "1 / x", "x=0..1");
    assert_contains(run->out, "{\"inputs\":{\"x\":\"0\"},\"error\":{");
    assert_contains(run->out, "\n{\"inputs\":{\"x\":\"1\"},\"value\":1}\n");
    assert_string_equal(run_trigex("sweep", "sqr(x)", "x=0..1")->out, "");
}

static void bad_values_are_refused_before_anything_is_printed(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"x=1..1e9", "y=1", "limit of 10000 rows"}, {"x=1..101", "y=1..100", "limit of 10000 rows"},
        {"x=1..5:0", "y=1", "not a range"},         {"x=a..b", "y=1", "not a range"},
        {"_me=party", "y=1", "no party"},           {"x", "y=1", "expected NAME=VALUES"},
        {"_me.X=1,far", "y=1", "_me.X=far: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const command_result *run = run_trigex("sweep", "1", cases[i][0], cases[i][1]);
        assert_fails(run, 2, cases[i][2]);
        assert_string_equal(run->out, "");
    }
}

static void the_prompt_keeps_its_state(void **state)
{
    (void)state;
    assert_prints(
        run_trigex_on("let n = 5\n:me X=1\n\"over a=${n:n}\"\n:sweep over n=1, 2 _me.X=n v:new=n\n"
                      ":sweep \"over a=${n}\" over n=7..7\n:list\n",
                      SIZE_MAX, NULL),
        "over a=5\nn  result\n1  over a=1\n2  over a=2\nn  result\n7  over a=7\n"
        "let n = 5\n:me 10000001 Name=Me X=1 Type=1 InParty=1\n");
    assert_fails(run_trigex_on(":sweep 1 + 1\n", SIZE_MAX, NULL), 1, "expected :sweep EXPR over");
}

static void the_prompt_glosses_rows_and_marks_an_extra_once(void **state)
{
    (void)state;
    pty *terminal = pty_start((const char *[]){NULL}, (const char *[]){"NO_COLOR=1", NULL});
    pty_expect(terminal, "> ");
    pty_type(terminal, ":sweep rad2deg(h) > 90 over h=cardinals\r");
    pty_expect(terminal, "N  1  (true)\nE  0  (false)\n");
    pty_expect(terminal, "\nTriggernometry lacks 'rad2deg'; :convert");
    pty_expect(terminal, "\n> ");
    pty_type(terminal, "rad2deg(π)\r");
    pty_expect(terminal, "\n180\n> ");
    pty_type(terminal, "\x04");
    assert_int_equal(pty_finish(terminal), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directions_go_clockwise_from_the_north),
        cmocka_unit_test(ranges_and_lists_combine),
        cmocka_unit_test(each_member_is_the_player_and_no_row_sees_another),
        cmocka_unit_test(a_row_may_fail_alone),
        cmocka_unit_test(bad_values_are_refused_before_anything_is_printed),
        cmocka_unit_test(the_prompt_keeps_its_state),
        cmocka_unit_test(the_prompt_glosses_rows_and_marks_an_extra_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
