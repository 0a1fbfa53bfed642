/* tx_compile_for_game(): what Triggernometry refuses is an error, and the hint has text that works.
 */
#include <string.h>

#include "support/plugin.h"
#include "support/simulation.h"

static plugin *with_values(void **state)
{
    plugin *host = *state;
    plugin_bind(host, "x", 3);
    plugin_set(host, TX_CAPTURES, "h", "-4.79E-05");
    plugin_set(host, TX_CAPTURES, "k", "4");
    plugin_set(host, TX_CAPTURES, "digit", "e");
    plugin_set(host, TX_SCALARS, "turn", "2π");
    assert_non_null(tx_entity_add(host->state, 1, NULL));
    return host;
}

static tx_status run_for_game(plugin *host, const char *source, double *number)
{
    tx_program *program =
        tx_compile_for_game(host->engine, TX_FORMULA, source, TX_STRLEN, &host->error);
    tx_status status =
        program ? tx_run_number(host->vm, program, number, &host->error) : host->error.code;
    tx_program_free(program);
    return status;
}

static void each_refusal_has_text_that_works(void **state)
{
    static const char *const rows[][2] = {
        {"IsPointInCircle(0, 0, 9, ${k}, 2)", "d(0, 0, ${n:${k}}, 2) <= 9"},
        {"1 ? 2 : ceil(${k})", "1 ? 2 : ceiling(${n:${k}})"},
        {"2π", "2 * π"},
        {"PI + 0XFF", "pi + 0xFF"},
        {"√4π", "√4(π)"},
        {"2*1e-3", "2*0.001"},
        {"max（1，2）", "max(1,2)"},
        {"2\t* 3", "2 * 3"},
        {"sin(${h}) + cos(${h})", "sin(${n:${h}}) + cos(${n:${h}})"},
        {"-${h}", "-${n:${h}}"},
        {"${h} == ${k}", "${n:${h}} == ${k}"},
        {"${n:${h} ?? 1}", "${n:${n:${h}} ?? 1}"},
        {"${v:turn} + 1", "2 * π + 1"},
        {"${_entity[IsPointInCircle(0, 0, 9, X, Y)].Exist}",
         "${_entity[d(0, 0, X, Y) <= 9].Exist}"},
    };
    plugin *host = with_values(state);
    for (size_t i = 0; i < COUNT(rows); i++) {
        double number;
        tx_program *lenient = tx_compile(host->engine, TX_FORMULA, rows[i][0], TX_STRLEN, NULL);
        assert_int_equal(tx_run_number(host->vm, lenient, &number, NULL), TX_OK);
        tx_program_free(lenient);
        tx_status status = run_for_game(host, rows[i][0], &number);
        const char *advice = strstr(host->error.hint, rows[i][1]);
        if (status != TX_ERROR_NOT_IN_GAME || !advice)
            fail_msg("%s: %s (%s)", rows[i][0], host->error.message, host->error.hint);
        assert_int_equal(run_for_game(host, rows[i][1], &number), TX_OK);
    }
}

static void a_number_before_pi_gets_both_readings(void **state)
{
    plugin *host = with_values(state);
    double number;
    assert_int_equal(run_for_game(host, "3/4pi", &number), TX_ERROR_NOT_IN_GAME);
    assert_string_equal(host->error.hint,
                        "write 3/4*pi, as Triggernometry 1.1 read it, or else 3/(4 * pi)");
}

static void a_constant_is_no_hex_digit(void **state)
{
    plugin *host = with_values(state);
    double number;
    assert_int_equal(run_for_game(host, "hex2dec(e)", &number), TX_ERROR_NOT_IN_GAME);
    assert_int_equal(run_for_game(host, "hex2dec(${digit})", &number), TX_ERROR_NOT_IN_GAME);
}

static void a_filter_fails_on_a_name_that_the_game_cannot_paste(void **state)
{
    plugin *host = with_values(state);
    double number;
    tx_entity_set_text(tx_entity_find(host->state, 1), tx_property("Name"), "1E+20", 5, NULL);
    assert_int_equal(run_for_game(host, "${_entity[Name == Boss].Exist}", &number),
                     TX_ERROR_NOT_IN_GAME);
}

static void what_the_game_accepts_runs(void **state)
{
    static const struct {
        const char *source;
        double value;
    } rows[] = {{"${h}", -4.79E-05},    {" -1e-3 ", -0.001},    {"${k} ?? 2π", 4},
                {"${k} ? 1 : 2π", 1},   {"x == x", 1},          {"x ?? 5", 5},
                {"2π == 2π", 1},        {"1e3 + 0x1E-5", 1025}, {"hex2dec(E)", 14},
                {"你，好 == 你，好", 1}};
    plugin *host = with_values(state);
    for (size_t i = 0; i < COUNT(rows); i++) {
        double number = 0;
        if (run_for_game(host, rows[i].source, &number) != TX_OK || number != rows[i].value)
            fail_msg("%s: %s", rows[i].source, host->error.message);
    }
}

static void a_pack_is_held_to_the_game_unless_additions_are_allowed(void **state)
{
    static const char pack[] =
        "<TriggernometryExport><ExportedTrigger Enabled='true' Name='T' RegularExpression='face (.*)'>"
        "<Actions><Action OrderNumber='1' ActionType='UseTTS' UseTTSTextExpression='${n:round(cos($1))} ahead'/>"
        "<Action OrderNumber='2' ActionType='UseTTS' UseTTSTextExpression='north'>"
        "<Condition Enabled='true' Grouping='And'><ConditionSingle Enabled='true' ExpressionL='0' "
        "ExpressionTypeL='Numeric' ExpressionR='3/4pi' ExpressionTypeR='Numeric' ConditionType='NumericLess'/>"
        "</Condition></Action></Actions></ExportedTrigger></TriggernometryExport>";
    static const char line[] = "[20:15:07.123] ChatLog 00:0038::face -4.79E-05\n";
    for (int allows = 0; allows < 2; allows++) {
        simulation run = {.engine = ((plugin *)*state)->engine};
        assert_true(open_simulation(&run, pack, strlen(pack)));
        if (allows)
            tx_simulator_set_option(run.simulator, TX_SIMULATOR_ALLOW_ADDITIONS, true);
        assert_int_equal(play_lines(&run, line, strlen(line)), TX_OK);
        assert_int_equal(strstr(run.text, "tts 1 ahead") != NULL, allows);
        assert_int_equal(strstr(run.text, "tts north") != NULL, allows);
        assert_int_equal(strstr(run.text, "error") != NULL, !allows);
        assert_int_equal(strstr(run.text, "failed-condition") != NULL, !allows);
        close_simulation(&run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(each_refusal_has_text_that_works),
        plugin_test(a_number_before_pi_gets_both_readings),
        plugin_test(a_constant_is_no_hex_digit),
        plugin_test(a_filter_fails_on_a_name_that_the_game_cannot_paste),
        plugin_test(what_the_game_accepts_runs),
        plugin_test(a_pack_is_held_to_the_game_unless_additions_are_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
