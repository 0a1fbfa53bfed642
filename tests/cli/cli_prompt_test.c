/* The REPL on a terminal, and its completion. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/repl/repl.h"
#include "cli/workspace.h"
#include "support/check.h"
#include "support/command.h"
#include "support/pseudo_terminal.h"

#define CTRL_C "\x03"
#define CTRL_D "\x04"
#define BACKSPACE "\x7f"
#define UP "\x1b[A"
#define LEFT "\x1b[D"

static pty *open_prompt(const char *setting)
{
    pty *terminal = pty_start((const char *[]){NULL}, (const char *[]){setting, NULL});
    pty_expect(terminal, "> ");
    return terminal;
}

static pty *open_plain_prompt(void)
{
    return open_prompt("NO_COLOR=1");
}

/* Types the keys and Enter, then waits for that line of output and the next prompt. */
static void enter(pty *terminal, const char *keys, const char *output)
{
    char *line = format_text("\n%s\n> ", output);
    pty_type(terminal, keys);
    pty_type(terminal, "\r");
    pty_expect(terminal, line);
    free(line);
}

static void leave(pty *terminal)
{
    pty_type(terminal, CTRL_D);
    assert_int_equal(pty_finish(terminal), 0);
}

static void results_are_glossed(void **state)
{
    (void)state;
    pty *terminal = open_plain_prompt();
    enter(terminal, "let h = θ(0, 0, 1, 1)", "h = 0.785398163397448  (45°, SE)");
    enter(terminal, "h", "0.785398163397448  (45°, SE)");
    enter(terminal, "dir2rad(1, 4)", "-1.5707963267949  (-90°, W)");
    enter(terminal, "h > 0", "1  (true)");
    enter(terminal, "ans + 1", "2");
    enter(terminal, ":me Heading=3", ":me 10000001 Name=Me Heading=3 Type=1 InParty=1");
    enter(terminal, "${_me.Heading}", "3  (171.9°, N)");
    enter(terminal, "${v:side}", "(empty)");
    assert_contains(terminal->seen, "note: found nothing for variable 'side'");
    leave(terminal);
}

static void a_listing_shows_game_text_without_its_marks(void **state)
{
    (void)state;
#define REMARK "\n# that holds game text, whose placeholders are not expanded"
    pty *terminal = open_plain_prompt();
    enter(terminal, ":set chat = $5\rlet v:a = ${chat}", "stored: $5");
    enter(terminal, "let d:b = \"${chat}=1, c=${chat}\"", "stored: $5=1, c=$5");
    enter(terminal, ":list", ":set v:a = $5" REMARK "\n:set d:b = $5=1, c=$5" REMARK);
    leave(terminal);
}

static void editing_moves_by_whole_characters(void **state)
{
    (void)state;
    pty *terminal = open_plain_prompt();
    enter(terminal, "\"北东西" BACKSPACE LEFT "南\x05\"", "北南东");
    leave(terminal);
}

static void tab_completes_and_types_symbols(void **state)
{
    (void)state;
    pty *terminal = open_plain_prompt();
    enter(terminal, "let theta\t = sqrt\t4", "θ = 2");
    enter(terminal, "180deg\t / pi\t + theta\t", "3");
    enter(terminal, "θ + ispointinci\t0, 0, 1, 0, 0)",
          "3\nTriggernometry lacks 'IsPointInCircle'; :convert rewrites this for the game");
    pty_type(terminal, "IsPointInR\t");
    pty_expect(terminal, "IsPointInRay(");
    pty_expect(terminal, "IsPointInRect(");
    enter(terminal, "ay(0, 0, 0, 1, 0, 5)", "1  (true)");
    leave(terminal);
}

static void open_brackets_continue_and_ctrl_c_drops(void **state)
{
    (void)state;
    pty *terminal = open_plain_prompt();
    pty_type(terminal, "max(1,\r");
    pty_expect(terminal, "\n. ");
    enter(terminal, "5)", "5");

    pty_type(terminal, "min(1,\r");
    pty_expect(terminal, "\n. ");
    pty_type(terminal, "junk" LEFT CTRL_C);
    pty_expect(terminal, "^C\n> ");
    enter(terminal, "ans + 1", "6");

    pty_type(terminal, "(1\r\r");
    pty_expect(terminal, "error: ");
    pty_expect(terminal, "\n> ");
    leave(terminal);
}

static void history_lasts_between_runs(void **state)
{
    (void)state;
    pty *terminal = open_plain_prompt();
    enter(terminal, "\"北 ${n:6 *\r7}\"", "北 42");
    leave(terminal);
    assert_int_equal(access(scratch_path("home/.local/state/trigex/history"), R_OK), 0);

    terminal = open_plain_prompt();
    enter(terminal, UP, "北 42");
    leave(terminal);

    char *setting = format_text("XDG_STATE_HOME=%s", scratch_path("xdg"));
    terminal = open_prompt(setting);
    pty_type(terminal, ":quit\r");
    assert_int_equal(pty_finish(terminal), 0);
    assert_prints(run_shell("tail -n +2 '%s'", scratch_path("xdg/trigex/history")), ":quit\n");
    free(setting);
}

static void colour_needs_a_willing_terminal(void **state)
{
    (void)state;
    static const char *const settings[] = {"NO_COLOR=", "NO_COLOR=1", "TERM=dumb"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        pty *terminal = open_prompt(settings[i]);
        pty_type(terminal, "1/0\r7\r:plot x\r:quit\r");
        assert_int_equal(pty_finish(terminal), 0);
        if (i == 0) {
            assert_contains(terminal->seen, "\x1b[1;31merror");
            assert_contains(terminal->seen, "\x1b[32m7\x1b[0m");
            assert_contains(terminal->seen, "▀");
        } else {
            assert_lacks(terminal->seen, "\x1b[");
        }
    }
}

static void completion_depends_on_the_place(void **state)
{
    (void)state;
    /* The line, and the line as each choice would leave it. */
    static const char *const cases[][2] = {
        {"1+roundv", "1+roundvec("},
        {"2*√bos", "2*√boss"},
        {"boss.theta", "boss.θ"},
        {"thet", "θ"},
        {"${v:ph", "${v:phase"},
        {"${!pvar: ph", "${!pvar: phase"},
        {"${el:or", "${el:order"},
        {"${l:order.randj", "${l:order.randjoin"},
        {"${d:side.joink", "${d:side.joinkeys"},
        {"${t:grid.hj", "${t:grid.hjoin"},
        {"${nume", "${numeric:"},
        {"${名", "${名前"},
        {"\"${v:phase} ${f:padl", "\"${v:phase} ${f:padleft"},
        {"${f:pick(${n:roundv", "${f:pick(${n:roundvec("},
        {"${_me.X, headi", "${_me.X, Heading"},
        {"${_entity[Beta H", "${_entity[Beta Healer"},
        {"${_entity[${_me.TargetID}].localtow", "${_entity[${_me.TargetID}].LocalToWorld"},
        {":exp", ":explain "},
        {":explain roundv", ":explain roundvec("},
        {":help roundv", ":help roundvec"},
        {":unset pl:", ":unset pl:order"},
        {":entity Bo", ":entity Boss"},
        {":me X=1 headi", ":me X=1 Heading="},
        {":load tests/cases/state-v", ":load tests/cases/state-v1.json"},
        {"\"plain roundv", ""},
    };
    workspace space;
    problem why;
    workspace_init(&space, false);
    assert_true(state_file_load(&space, "tests/cases/state-v1.json", &why));
    for (size_t i = 0; i < COUNT(cases); i++) {
        completion found = complete(&space, cases[i][0]);
        char lines[512] = "";
        for (size_t k = 0; k < found.choices.count; k++)
            snprintf(lines + strlen(lines), sizeof lines - strlen(lines), "%.*s%s",
                     (int)found.start, cases[i][0], found.choices.items[k]);
        assert_string_equal(lines, cases[i][1]);
        text_list_free(&found.choices);
    }
    workspace_free(&space);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_glossed),
        cmocka_unit_test(a_listing_shows_game_text_without_its_marks),
        cmocka_unit_test(editing_moves_by_whole_characters),
        cmocka_unit_test(tab_completes_and_types_symbols),
        cmocka_unit_test(open_brackets_continue_and_ctrl_c_drops),
        cmocka_unit_test(history_lasts_between_runs),
        cmocka_unit_test(colour_needs_a_willing_terminal),
        cmocka_unit_test(completion_depends_on_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
