/* The REPL's language, through a pipe. */
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "support/check.h"
#include "support/command.h"

#define NETWORK_LINE \
    "20|2025-03-01T20:15:07.1230000+01:00|40000001|Boss|9A01|Cleave|10AA0001|Alpha Tank|4.700|100.00|95.00|0.00|0.80|0123456789abcdef\n"
#define PARSED_LINE \
    "[20:15:07.123] StartsCasting 14:40000001:Boss:9A01:Cleave:10AA0001:Alpha Tank:4.700:100.00:95.00:0.00:0.80\n"
#define FIXTURE "tests/cases/state-v1.json"

static const command_result *script(const char *lines)
{
    return run_trigex_on(lines, SIZE_MAX, NULL);
}

static void a_line_is_a_formula_unless_quoted_or_one_placeholder(void **state)
{
    (void)state;
    assert_prints(script(":set x = 1+2\n${x}\n${x} * 2\n\"${x} * 2\"\n${x}${x}\n\"say \"hi\"\"\n"),
                  "1+2\n5\n1+2 * 2\n24\nsay \"hi\"\n");
    assert_fails(script(":set v:side in\ngo ${v:side}\n"), 1, "put it in double quotes");
}

static void let_binds_and_equals_compares(void **state)
{
    (void)state;
    assert_prints(script("let θ = 0.8\nθ = 1\nθ\nlet θ=vec(θ, 2)\nθ * 2\n"), "0\n0.8\n1.6, 4\n");
    assert_prints(script(":me XY=3,4\nlet p = ${_me.XY}\np.r\n"), "5\n");
    assert_prints(script("let e = 1\n:unset e\ne > 2\n"), "1\n");
    assert_fails(script("x = 3\n"), 1, "let x = 3");
}

static void ans_is_the_last_result(void **state)
{
    (void)state;
    assert_prints(
        script("1/3\nans * 3\nvec(ans, 2)\nans.y\n${s:2.5}\nans * 2\n\"SE\"\nans\n"),
        "0.333333333333333\n0.999999999999999\n0.999999999999999, 2\n2\n2.5\n5\nSE\nSE\n");
    assert_fails(script("5\n\"SE\"\nans + 1\n"), 1, "line 3: error");
}

static void every_store_can_be_set_and_unset(void **state)
{
    (void)state;
    assert_prints(script(":set reg:mode = safe\n${reg:mode}\n"), "safe\n");
    assert_prints(
        script(":set 1 7CD2\n:set v:a=\" x \"\n:set pvar:a = 5\n:set env:X0 = 100\n"
               ":set _since = 3\n:set l:o = MT, \"S,T\"\n:set d:j = MT=PLD, H1 = WHM\n"
               ":set pt:g = a, b | c\n"
               "\"$1${v:a}${pv:a} ${env:x0} ${_since} ${l:o[2]} ${d:j[H1]} ${pt:g[1][2]}\"\n"
               ":unset l:o\n${el:o}\n"),
        "7CD2 x 5 100 3 S,T WHM c\n0\n");
}

static void entities_can_be_set_up(void **state)
{
    (void)state;
    assert_prints(script(":me X=25 Y=30\nIsPointInRay(19, 28, π/2, 5, ${_me.x}, ${_me.y})\n"),
                  "1\n");
    assert_prints(script(":entity Big Boss XY=100, 95 Heading=(π / 2)\n"
                         ":entity 10ff0002 Name=\"Y'shtola R\", Job=WHM Statuses=0x32:9.5:2,51\n"
                         ":me TargetID=\"Big Boss\"\n"
                         ":party Y'shtola R, Me\n"
                         "${_tgt.XY, H}\n${_party[1].ID, Job, StatusStack(50), StatusCount}\n"
                         ":remove Big Boss\n${_tgt.Exist}\n"),
                  "100, 95, 1.5708\n10FF0002, WHM, 2, 2\n0\n");
}

static void the_listing_sets_the_same_state_up_again(void **state)
{
    (void)state;
    const char *listing = scratch_path("listing");
    assert_prints(run_shell("printf ':unset v:lines\\n:list\\n' | trigex --state " FIXTURE
                            " >'%s' && "
                            "{ cat '%s'; echo :list; } | trigex | cmp - '%s'",
                            listing, listing, listing),
                  "");
    char *text = read_whole_file(listing, NULL);
    assert_contains(text, "let boss = vec(100, 95)\n");
    assert_contains(text, ":set t:grid = a, b, c | d, e, f\n");
    assert_contains(text, ":me 10FF0001 Name=\"Alpha Tank\" ");
    assert_contains(text, ":party 10FF0002, 10FF0001\n");
    free(text);
}

static void a_failed_line_changes_nothing(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "let θ = 1/0",
        "let a+b = 1",
        "let 2 = 1",
        "let ans = 1",
        "let θ = \"text\"",
        "let θ",
        "1/0",
        ":set q:x = 1",
        ":set l:order[1] = x",
        ":set x",
        ":unset nothing",
        ":me X=1 Y=oops",
        ":me X=1 Level=1.5",
        ":entity New X=1 Speed=2",
        ":entity Boss Job=XYZ",
        ":entity Boss X=1 Statuses=1:2:3:4",
        ":me Stranger X=",
        ":party Boss, Nobody",
        ":remove Nobody",
        ":load no/such.json",
        ":load Makefile",
        ":clear all",
        ":nonsense",
        ":e",
        ":plot --radius 0 x",
        ":bytecode 1 +* 2",
        ":save no/such/folder.json",
    };
    const command_result *run = run_trigex_on("7\n:list\nans\n", SIZE_MAX, "--state", FIXTURE);
    char *before = format_text("%s", run->out);
    for (size_t i = 0; i < COUNT(lines); i++) {
        char *text = format_text("7\n%s\n:list\nans\n", lines[i]);
        run = run_trigex_on(text, SIZE_MAX, "--state", FIXTURE);
        assert_fails(run, 1, "line 2: error: ");
        assert_string_equal(run->out, before);
        free(text);
    }
    free(before);
}

static void the_state_is_saved_and_loaded(void **state)
{
    (void)state;
    const char *path = scratch_path("my state.json");
    char *text = format_text("let a = 2\n:set v:b = 3\n1\n:save %s\n:clear\n${ev:b}\n"
                             ":load \"%s\"\n:list\n:quit\n99\n",
                             path, path);
    assert_prints(script(text), "1\n0\nlet a = 2\n:set v:b = 3\n");
    free(text);
    assert_prints(run_trigex("eval", "ans ?? a", "--state", path), "2\n");
}

static void scripts_are_read_as_people_save_them(void **state)
{
    (void)state;
    assert_prints(script("\xEF\xBB\xBF# first (\r\n\r\n  1 + 1  \r\n\t// caf\xE9\r\n\"a\"\r\n3"),
                  "2\na\n3\n");
    assert_prints(run_shell("printf 'π > 3\\r\\n' | iconv -f UTF-8 -t UTF-16 | trigex"), "1\n");
    assert_prints(script("# old Mac\r1\r\r2\r"), "1\n2\n");
    assert_fails(script("1\r2\r\n1/0"), 1, "line 3: ");
    assert_prints(script(""), "");
}

static void a_bad_line_has_its_number_and_the_rest_run(void **state)
{
    (void)state;
    static const char lines[] = "1\n\n1/0\n2\nsin(1\n3\n\"\xFF\"\n4\0+1\n${v:a\n5\n";
    const command_result *run = run_trigex_on(lines, sizeof lines - 1, NULL);
    assert_string_equal(run->out, "1\n2\n3\n5\n");
    assert_fails(run, 1, "line 3: error: ");
    assert_contains(run->err, "line 5: error: ");
    assert_contains(run->err, "line 7: error: invalid UTF-8");
    assert_contains(run->err, "line 8: error: a NUL byte");
    assert_contains(run->err, "line 9: error: ");
}

static void open_brackets_join_lines(void **state)
{
    (void)state;
    const command_result *run = script("max(1,\n  # the larger\n  2)\nlet a = (\n3\n)\n"
                                       "\"(${n: a +\n1}\"\n:set x = (\n1/0\n");
    assert_string_equal(run->out, "2\n(4\n");
    assert_fails(run, 1, "line 10: error: ");
}

static void the_last_expression_can_be_looked_into(void **state)
{
    (void)state;
    assert_contains(script(":set x -3\n${x}^2\n:explain\n")->out, "pasted   -3^2\n");
    assert_contains(script(":explain 2*7%4\n")->out, "warning: ");
    assert_contains(script(":help roundir\n")->out, "roundir(");
    assert_contains(script("help\n")->out, ":bytecode [EXPR]");
    assert_contains(script(":help :set\n")->out, ":set l:order");
    assert_fails(script(":explain\n"), 1, ":explain needs an expression");

    char *listing = format_text("%s", script("let x = 1\n:bytecode x * 1234.5\n")->out);
    assert_contains(listing, "1234.5");
    assert_string_equal(script("let x = 0\nx * 1234.5\n:b\n")->out + strlen("0\n"), listing);
    free(listing);
}

static void json_gives_a_line_for_each_expression(void **state)
{
    (void)state;
    const command_result *run = run_trigex_on("x\n1/0\n", SIZE_MAX, "repl", "x=2", "--json");
    assert_fails(run, 1, "line 2");
    assert_contains(run->out, "{\"value\":2}\n{\"error\":{");
}

static void chat_that_is_stored_stays_text(void **state)
{
    (void)state;
    const char *lines =
        ":set v:secret = 42\n:set chat = \"${v:secret}\"\nlet v:a = ${chat}\n${chat}\nlet l:b = ans\n";
    char *text = format_text("%s\"${v:a} ${l:b[1]}\"\n", lines);
    assert_prints(script(text), "${v:secret}\n${v:secret} ${v:secret}\n");
    free(text);

    text = format_text("%s:list\n", lines);
    char *again = format_text("%s\"${v:a} ${l:b[1]}\"\n", strchr(script(text)->out, '\n'));
    assert_string_equal(script(again)->out, "${v:secret} ${v:secret}\n");
    free(again);
    free(text);
}

static void let_stores_a_result_and_set_the_text(void **state)
{
    (void)state;
    assert_prints(
        script(":set x = 2\nlet v:a = ${x} * 3\nlet ${c} = \"'${x}'\"\nlet l:p = vec(1, 2)\n"
               "\"SE\"\nlet v:t = ans\nlet _me.X = ${x} + 1\n:set x = 9\n"
               "\"${v:a} ${c} ${l:p[2]} ${v:t} ${_me.X}\"\n"),
        "SE\n6 '2' 2 SE 3\n");
    const command_result *run =
        script(":set v:a = ${n:${x}+1}\n:set x = 2\n${v:a}\n:set v:t = ans\n${v:t}\n");
    assert_string_equal(run->out, "3\nans\n");
    assert_fails(run, 0, "write: let v:a = ${n:${x}+1}\n");
    assert_contains(run->err, "write: let v:t = ans\n");
    assert_prints(script(":set v:a = \"${x}\"\n:list\n"), ":set v:a = \"${x}\"\n");
    assert_prints(script(":set _me.X = 25\n${_me.X}\n"), "25\n");
}

static void full_width_punctuation_is_read_or_named(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"：list", "'：'"},
        {"“go”", "'“'"},
        {":set v：a = 1", "'：'"},
    };
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_fails(script(lines[i][0]), 1, lines[i][1]);
    assert_string_equal(script("\"go ${v:a\"\n\"}\"\n")->out, "go ${v:a\n}\n");
    assert_fails(script("${v:a｝\n\"}\"\n"), 1, "'｝'");
    assert_prints(script(":set l:a＝1，2\nlet b ＝ 3\n:me A X＝4\n:entity B X=5\n:party B，A\n"
                         "\"${l:a[2]} ${n:b} ${_me.X} ${_party[1].X}\"\n:sweep n over n＝6，7\n"),
                  "2 3 4 5\nn  result\n6  6\n7  7\n");
    assert_prints(script(":set v:a = 左，右, 中"), "");
    assert_fails(script(":set l:a = 左，再右, 右"), 1, "both ',' and '，'");
    assert_fails(script(":party A，B, C"), 1, "both ',' and '，'");
}

static void save_replaces_only_what_the_repl_loaded_or_wrote(void **state)
{
    (void)state;
    static const char *const texts[] = {"{\"scalars\": {\"a\": \"1\"}}", "{\"scalars\": {\"a\": "};
    for (size_t i = 0; i < COUNT(texts); i++) {
        const char *path = scratch_file("h.json", texts[i], SIZE_MAX);
        assert_fails(run_shell("printf '%%s\\n' ':load %s.typo' ':save %s' | trigex", path, path),
                     1, "will not be replaced");
        assert_prints(run_shell("cat '%s'", path), texts[i]);
    }
    const char *path = scratch_file("h.json", texts[0], SIZE_MAX);
    assert_prints(
        run_shell("printf '%%s\\n' ':set v:b 2' ':save %s' ':save %s' | trigex --state '%s'", path,
                  path, path),
        "");
    assert_prints(
        run_shell("printf '%%s\\n' ':load %s' ':set v:c 3' ':save %s' | trigex", path, path), "");
    assert_prints(run_trigex("text", "${v:a}${v:b}${v:c}", "--state", path), "123\n");
}

static void a_second_state_file_is_laid_over_the_first(void **state)
{
    (void)state;
    const char *first = scratch_file(
        "first.json",
        "{\"names\": {\"x\": 1, \"y\": 2}, \"scalars\": {\"a\": \"A\", \"b\": \"old\"}}", SIZE_MAX);
    const char *second = scratch_file(
        "second.json", "{\"names\": {\"y\": [3, 4]}, \"scalars\": {\"b\": \"B\"}}", SIZE_MAX);
    assert_prints(
        run_trigex("text", "${v:a}${v:b} ${n:x + y.r}", "--state", first, "--state", second),
        "AB 6\n");
}

static void save_replaces_only_a_state_file(void **state)
{
    (void)state;
    const char *pack = scratch_file("pack.xml", "<TriggernometryExport/>", SIZE_MAX);
    assert_fails(run_shell("echo ':save %s' | trigex", pack), 1, "will not be replaced");
    assert_prints(run_shell("cat '%s'", pack), "<TriggernometryExport/>");
    assert_fails(run_shell("{ seq 200000; echo ':save %s'; } | trigex | head -n 1",
                           scratch_path("late.json")),
                 0, ":save further on was not done");
}

static void convert_gives_the_games_form(void **state)
{
    (void)state;
    const command_result *run =
        script(":set h = -1\nlet h = -1\nlet r = 7\nr * rad2deg(h)\n:convert\n");
    char *converted = format_text("%s", strchr(run->out, '\n') + 1);
    assert_contains(converted, "${h}");
    assert_lacks(converted, "rad2deg");
    char *lines = format_text(":set h = π\n%s", converted);
    assert_prints(script(lines), "1260\n");
    free(lines);
    free(converted);
    assert_prints(script(":co \"go ${v:side}\"\n"), "go ${v:side}\n");
    assert_fails(script(":convert vec(1, 2)\n"), 1, "line 1: error");
}

static void commands_may_be_cut_short_while_they_are_unambiguous(void **state)
{
    (void)state;
    assert_prints(script(":entity A X=1\n:rem A\n:set a 1\n:lis\n:cl\n:lis\n"), ":set a = 1\n");
    const command_result *run = script(":set a 1\n:c\n${a}\n"); /* meant as :convert */
    assert_fails(run, 1, "ambiguous command ':c'");
    assert_string_equal(run->out, "1\n");
}

static void a_regex_and_a_line_fill_the_captures(void **state)
{
    (void)state;
    assert_prints(script(":regex 14:(?<sid>4.{7}):[^:]*:(9A0.):\n" NETWORK_LINE "\"${sid} $1\"\n"),
                  "40000001 9A01\n");
    assert_prints(script(":regex ^20\\|[^|]*\\|(?<sid>[^|]*)\n" PARSED_LINE "${sid}\n"),
                  "40000001\n");
    assert_prints(script(":regex Boss\n" NETWORK_LINE ":regex :(?<h>[^:]*)$\n${h}\n${_event}\n"),
                  "0.80\n" PARSED_LINE);
    assert_prints(script(":regex faces (?<h>.+)\n:line boss faces 0.8 (\n${h}\n"), "0.8 (\n");

    const command_result *run =
        script(":regex (?<id>9A01)\n" PARSED_LINE ":regex (?<id>9A02)\n${id}\n");
    assert_fails(run, 1, "line 3: error: the regex does not match");
    assert_string_equal(run->out, "");
    assert_fails(script(":regex (a\n"), 1, "line 1: error");
    assert_fails(script(":line hello\n"), 1, "give a :regex");
    assert_prints(script("10||0\n"), "1\n");
}

static void a_line_alone_gets_names_and_a_regex_that_matches_it(void **state)
{
    (void)state;
    char *report = format_text("%s", script(NETWORK_LINE)->out);
    assert_contains(report, "sid              40000001\n");
    assert_string_equal(script(PARSED_LINE)->out, report);
    char *lines = format_text("%s" PARSED_LINE "${sid}\n", strstr(report, ":regex "));
    assert_prints(script(lines), "40000001\n");
    assert_contains(script(PARSED_LINE "\"<${sid}>\"\n")->out, "\n<40000001>\n");
    free(lines);
    free(report);
}

static void every_command_that_takes_an_expression_remembers_it(void **state)
{
    (void)state;
    static const char *const entries[] = {":bytecode 6*7", ":convert 6*7", ":sweep 6*7 over n=1,2",
                                          ":plot 6*7", "let a = 6*7"};
    for (size_t i = 0; i < COUNT(entries); i++) {
        char *lines = format_text("1+1\n%s\n:explain\n", entries[i]);
        assert_contains(script(lines)->out, "step     6*7  → 42\n42\n");
        free(lines);
    }
}

static void help_is_no_option_of_a_plot(void **state)
{
    (void)state;
    assert_fails(script(":plot x --help\n"), 1, "unknown name 'help'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_a_formula_unless_quoted_or_one_placeholder),
        cmocka_unit_test(let_binds_and_equals_compares),
        cmocka_unit_test(ans_is_the_last_result),
        cmocka_unit_test(every_command_that_takes_an_expression_remembers_it),
        cmocka_unit_test(help_is_no_option_of_a_plot),
        cmocka_unit_test(every_store_can_be_set_and_unset),
        cmocka_unit_test(entities_can_be_set_up),
        cmocka_unit_test(the_listing_sets_the_same_state_up_again),
        cmocka_unit_test(a_failed_line_changes_nothing),
        cmocka_unit_test(the_state_is_saved_and_loaded),
        cmocka_unit_test(scripts_are_read_as_people_save_them),
        cmocka_unit_test(a_bad_line_has_its_number_and_the_rest_run),
        cmocka_unit_test(open_brackets_join_lines),
        cmocka_unit_test(the_last_expression_can_be_looked_into),
        cmocka_unit_test(json_gives_a_line_for_each_expression),
        cmocka_unit_test(chat_that_is_stored_stays_text),
        cmocka_unit_test(let_stores_a_result_and_set_the_text),
        cmocka_unit_test(full_width_punctuation_is_read_or_named),
        cmocka_unit_test(save_replaces_only_what_the_repl_loaded_or_wrote),
        cmocka_unit_test(a_second_state_file_is_laid_over_the_first),
        cmocka_unit_test(save_replaces_only_a_state_file),
        cmocka_unit_test(convert_gives_the_games_form),
        cmocka_unit_test(commands_may_be_cut_short_while_they_are_unambiguous),
        cmocka_unit_test(a_regex_and_a_line_fill_the_captures),
        cmocka_unit_test(a_line_alone_gets_names_and_a_regex_that_matches_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
