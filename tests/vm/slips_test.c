/* Errors, blanks and warnings name the slip that caused them. */
#include <stdio.h>
#include <string.h>

#include "support/plugin.h"

typedef struct slip {
    tx_mode mode;
    const char *source, *said;
} slip;

static plugin *with_variables(void **state)
{
    plugin *host = *state;
    plugin_bind(host, "θ", 1);
    plugin_bind_vector(host, "boss", 100, 92);
    plugin_set(host, TX_SCALARS, "a", "1");
    plugin_set(host, TX_SCALARS, "spread", "1");
    plugin_set(host, TX_CAPTURES, "wide", "１");
    tx_list_push(host->state, TX_LISTS, "X", "7", 1, NULL);
    tx_table_set(host->state, TX_TABLES, "T", 1, 1, "7", 1, NULL);
    return host;
}

static void assert_says(const slip *expected, const char *said)
{
    if (expected->said[0] ? !strstr(said, expected->said) : said[0] != '\0')
        fail_msg("%s: expected \"%s\" in \"%s\"", expected->source, expected->said, said);
}

static void errors_name_their_cause(void **state)
{
    static const slip slips[] = {
        {TX_FORMULA, "${θ} + 1", "write just θ in a formula, and ${n:θ} in text"},
        {TX_FORMULA, "radius * 2",
         "or write ${radius} for a capture or ${v:radius} for a variable"},
        {TX_TEMPLATE, "${foo}", "a variable is written ${v:foo}"},
        {TX_FORMULA, "Go left, then right", "for a call-out, use a template"},
        {TX_FORMULA, "Go ${v:a}", "for a call-out, use a template"},
        {TX_FORMULA, "去${v:a}号位", "for a call-out, use a template"},
        {TX_FORMULA, "d【θ, 1】", "'【' is not a bracket of formulas / type '('"},
        {TX_FORMULA, "boss.heading", "as in ${_tgt.Heading}, or write .θ"},
        {TX_FORMULA, "max[1, 2]", "'[' is not a bracket"},
        {TX_TEMPLATE, "${a}", "there is the variable 'a': write ${v:a}"},
        {TX_TEMPLATE, "${!v:X}", "there is the list 'X': write ${l:X[1]}"},
        {TX_FORMULA, "１ + 1", "'１' is a full-width character: type '1' instead"},
        {TX_FORMULA, "${wide} + 1", "'１'"},
        {TX_FORMULA, "1 ＜ 2", "type '<'"},
        {TX_FORMULA, "1。5 + 1", "type '.'"},
        {TX_FORMULA, "1 ? 2 ： 3", "type ':'"},
        {TX_FORMULA, "1 ？ 2 : 3", "type '?'"},
        {TX_FORMULA, "＄{v:a} + 1", "type '$'"},
        {TX_FORMULA, "${v:a｝ + 1", "missing its '}' / '｝'"},
        {TX_FORMULA, "2 * ${v:a + 1", "this '${' is missing its '}'"},
        {TX_FORMULA, "${a", "missing its '}'"},
        {TX_TEMPLATE, "${ and ${nosuch}", "unknown capture"},
        {TX_TEMPLATE, "${v：a}", "type ':'"},
        {TX_TEMPLATE, "${if: 1 ？ a : b}", "type '?'"},
        {TX_TEMPLATE, "${n: “1” + 1}", "type '\"'"},
        {TX_TEMPLATE, "${l:X【1】}", "type '['"},
        {TX_TEMPLATE, "${f:padleft(0，3):1}", "type ','"},
        {TX_TEMPLATE, "${_me。X}", "type '.'"},
        {TX_TEMPLATE, "${l:X.get(0)}", "start at 1"},
        {TX_TEMPLATE, "${f:match(a):(?&lt;n&gt;a)}", "copied from XML"},
    };
    plugin *host = with_variables(state);
    for (size_t i = 0; i < COUNT(slips); i++) {
        char said[600];
        assert_int_equal(plugin_evaluate(host, slips[i].mode, slips[i].source)[0], '!');
        snprintf(said, sizeof said, "%s / %s", host->error.message, host->error.hint);
        assert_says(&slips[i], said);
    }
}

static void keep_hint(void *hint, const tx_read *miss)
{
    snprintf(hint, OUTCOME_SIZE, "%s", miss->hint);
}

static void blanks_name_their_cause(void **state)
{
    static const slip slips[] = {
        {TX_TEMPLATE, "${var:X.size}", "there is the list 'X': write ${l:X.size}"},
        {TX_TEMPLATE, "${v:T[1][1]}", "write ${t:T[1][1]}"},
        {TX_TEMPLATE, "${pv:a}", "write ${v:a}"},
        {TX_TEMPLATE, "${l:X[${v:a} - 1]}", "start at 1"},
        {TX_TEMPLATE, "${t:T[1][0]}", "start at 1"},
        {TX_TEMPLATE, "${f:pick(1):北，南}", "type ','"},
        {TX_TEMPLATE, "${_entity[HP＞0].Name}", "type '>'"},
        {TX_TEMPLATE, "${v:ａ}", "type 'a'"},
        {TX_TEMPLATE, "${v:sprad}", "did you mean 'spread'?"},
        {TX_TEMPLATE, "${l:X[2]}", ""},
        {TX_TEMPLATE, "${v:none}", ""},
    };
    plugin *host = with_variables(state);
    for (size_t i = 0; i < COUNT(slips); i++) {
        char hint[OUTCOME_SIZE];
        assert_string_equal(plugin_evaluate(host, slips[i].mode, slips[i].source), "");
        assert_int_equal(tx_vm_misses(host->vm, keep_hint, hint), 1);
        assert_says(&slips[i], hint);
    }
}

static void note_finding(void *user, const tx_finding *finding)
{
    snprintf(user, 600, "%s %zu: %s / %s", finding->code, finding->start, finding->text,
             finding->detail);
}

static void lint_warns_of_slips_that_are_no_error(void **state)
{
    static const slip slips[] = {
        {TX_TEMPLATE, "${f:pick(1):北，南，东，西}", "full-width 15: '，' separates nothing"},
        {TX_TEMPLATE, "${?l: 北、南 [2]}", "'、' separates nothing"},
        {TX_TEMPLATE, "${_entity[HP＞0].Name}", "type '>'"},
        {TX_TEMPLATE, "go ${v:a｝", "type '}'"},
        {TX_TEMPLATE, "${v:b} ${v:a${v:c}", "unclosed 7"},
        {TX_TEMPLATE, "＄{v:a}", "full-width 0: '＄{' starts no placeholder"},
        {TX_FORMULA, "${x} ＞ ${y}", "full-width 0: '＞' is read as text"},
        {TX_FORMULA, "2 + １０ * ${x}", "type '1'"},
        {TX_TEMPLATE, "${if: ${x}＝1 ? in : out}", "type '='"},
        {TX_FORMULA, "${v:甲：乙} + (${x}！ == 好！) + (好！ == ${x}！) + len(${x}！)", ""},
        {TX_TEMPLATE, "${l:X[0]}", "index-zero 6"},
        {TX_TEMPLATE, "${n:1 ＋ 1} ${v:a}", "type '+'"},
        {TX_TEMPLATE,
         "去北，快！${f:pick(1):北，快,南} ${f:pick(1, ，):北，南} ${_entity[塔（北）].X} ${trl:T[a][0]} ${f:match(a):a｛2｝}",
         ""},
    };
    const plugin *host = *state;
    for (size_t i = 0; i < COUNT(slips); i++) {
        char said[600] = "";
        tx_lint(host->engine, slips[i].mode, slips[i].source, TX_STRLEN, note_finding, NULL, said);
        assert_says(&slips[i], said);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(errors_name_their_cause),
        plugin_test(blanks_name_their_cause),
        plugin_test(lint_warns_of_slips_that_are_no_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
