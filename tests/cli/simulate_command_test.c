/* trigex simulate, as an author runs it. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"

#define LOG "examples/fight.log"
#define PACK "examples/pack.xml"
#define CAST(time) \
    "20|2025-03-01T20:" time ".0000000+01:00|40000001|Warden|9A01|Pendulum|40000001|Warden|4.70|" \
    "100.00|100.00|0.00|3.14|01\n"
#define COMBAT(time, flag) "260|2025-03-01T20:" time ".0000000+01:00|" flag "|" flag "|1|1|01\n"
#define DIRECTOR(time, code) \
    "33|2025-03-01T20:" time ".0000000+01:00|800303E7|" code "|0|0|0|0|01\n"

static const char *two_pulls(void)
{
    return scratch_file(
        "pulls.log",
        "01|2025-03-01T20:15:00.0000000+01:00|3E7|The Clock Tower|01\n"
        "02|2025-03-01T20:15:00.0000000+01:00|10FF0001|Alpha Tank|01\n" COMBAT("15:05", "1")
            CAST("15:07") CAST("15:17") DIRECTOR("15:30", "4000000F") COMBAT("15:31", "0")
                CAST("15:40") COMBAT("16:00", "1") CAST("16:03") DIRECTOR("17:10", "40000003"),
        SIZE_MAX);
}

static void pulls_are_listed_and_chosen(void **state)
{
    (void)state;
    assert_prints(run_trigex("simulate", two_pulls(), "--pulls"),
                  "  1  20:15:05   0:25.0  wipe        The Clock Tower\n"
                  "  2  20:16:00   1:10.0  victory     The Clock Tower\n");
    assert_contains(run_trigex("simulate", LOG, "--pulls", "--json")->out,
                    "\"outcome\":\"unfinished\"");
    assert_contains(run_trigex("simulate", two_pulls(), PACK)->out,
                    "(wipe)\n\nOutside a pull\n 20:15:40  Pendulum ");
    const char *second = run_trigex("simulate", two_pulls(), PACK, "--pull", "2")->out;
    assert_contains(second, "Pull 2 at 20:16:00, The Clock Tower\n   0:03.0  Pendulum ");
    assert_contains(second, "Swing 1,");
    assert_contains(second, "Triggers that fired: 2. Firings: 2. Call-outs: 2.");
    assert_lacks(second, "Pull 1");
    assert_fails(run_trigex("simulate", two_pulls(), PACK, "--pull", "3"), 2, "there is no pull 3");
}

static void each_player_hears_their_own_call_outs(void **state)
{
    (void)state;
    assert_contains(run_trigex("simulate", LOG, PACK, "--me", "Beta Healer")->out, "First bomb");
    const char *all = run_trigex("simulate", LOG, PACK, "--me", "all")->out;
    assert_contains(all, "First bomb  → Beta Healer\n");
    assert_contains(all, "Second bomb  → Alpha Tank\n");
    assert_contains(all, "go SE  → everyone\n");
    assert_contains(run_trigex("simulate", LOG, PACK, "--me", "all", "--json")->out,
                    "\"text\":\"First bomb\",\"player\":\"Beta Healer\"");
    assert_fails(run_trigex("simulate", two_pulls(), PACK, "--me", "all"), 0, "just 'Alpha Tank'");
}

static void plumbing_is_folded_unless_asked_for(void **state)
{
    (void)state;
    assert_lacks(run_trigex("simulate", LOG, PACK)->out, "bombs are out");
    assert_contains(run_trigex("simulate", LOG, PACK, "--all")->out, "Log: bombs are out");
    const char *trace = run_trigex("simulate", LOG, PACK, "--trace")->out;
    assert_contains(trace, "capture seconds = 12.00\n");
    assert_contains(trace, "(1) NumericEqual 1: true\n");
    assert_contains(trace, "set     d:bombs = 10FF0002=12.00, 10FF0001=20.00\n");
}

static void a_fault_is_an_effect_with_its_place(void **state)
{
    (void)state;
    const command_result *result = run_trigex("simulate", LOG, "examples/faulty.xml");
    assert_fails(result, 1, "examples/faulty.xml:33: error: unknown entity property 'Position'");
    assert_contains(result->out, "0:24.2  Pendulum");
    result = run_trigex("simulate", LOG, "examples/faulty.xml", "--json");
    assert_int_equal(result->status, 1);
    assert_contains(result->out, "\"file\":\"examples/faulty.xml\",\"line\":33,");
    assert_contains(result->out, "\"attribute\":\"VariableExpression\"");
}

static void a_fault_names_the_variable_that_was_missing(void **state)
{
    (void)state;
    const char *pack = scratch_file(
        "blank.xml",
        "<TriggernometryExport><ExportedTrigger Enabled='true' RegularExpression='up!'><Actions>"
        "<Action ActionType='UseTTS' UseTTSTextExpression='${f:pick(${v:side}): in, out}'/>"
        "</Actions></ExportedTrigger></TriggernometryExport>",
        SIZE_MAX);
    assert_fails(run_trigex("simulate", LOG, pack), 1, "= ${v:side} found nothing");
}

static void pasted_lines_need_a_zone(void **state)
{
    (void)state;
    static const char line[] = "[20:15:07.123] StartsCasting 14:40000001:Warden:9A01:Pendulum:"
                               "40000001:Warden:4.70:100.00:100.00:0.00:3.14";
    assert_fails(run_trigex_on(line, SIZE_MAX, "simulate", "-", PACK), 0, "give --zone ID");
    assert_fails(run_trigex_on(line, SIZE_MAX, "simulate", "-", PACK, "--zone", "Tower", "--json"),
                 0, "give --zone ID");
    assert_contains(run_trigex_on(line, SIZE_MAX, "simulate", "-", PACK, "--zone", "999")->out,
                    "Swing 1");
    assert_contains(run_trigex_on(line, SIZE_MAX, "simulate", "-", PACK, "--any-zone")->out,
                    "Swing 1");
}

static void why_finds_a_trigger_by_a_part_of_its_name(void **state)
{
    (void)state;
    assert_contains(
        run_trigex("simulate", LOG, PACK, "--why", "time b", "--me", "Gamma Melee")->out,
        "Time Bomb did not fire.\n  " PACK ":40: its condition was false");
    assert_contains(
        run_trigex("simulate", two_pulls(), PACK, "--why", "Pendulum", "--pull", "2")->out,
        "Pendulum fired once.");
    assert_fails(run_trigex("simulate", LOG, PACK, "--why", "Pendulun"), 2, "'Pendulum'?");
}

static void expect_shows_what_changed(void **state)
{
    (void)state;
    char *before = strdup(run_trigex("simulate", LOG, PACK, "--json")->out);
    assert_string_equal(run_trigex("simulate", LOG, PACK, "--json")->out, before);
    const char *file = scratch_file("expected.jsonl", before, SIZE_MAX);
    free(before);
    const command_result *result = run_trigex("simulate", LOG, PACK, "--expect", file);
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "every effect is as expected (9)");

    result = run_trigex("simulate", LOG, PACK, "--expect", file, "--me", "Beta Healer");
    assert_int_equal(result->status, 1);
    assert_contains(result->out, "+    14.200  Time Bomb                     says    First bomb\n");
    assert_contains(result->out,
                    "-    14.200  Time Bomb                     says    Second bomb\n");
    assert_lacks(result->out, "Discharge");
    assert_fails(run_trigex("simulate", LOG, PACK, "--expect", LOG), 2, LOG ":1: this is not");
}

#define GREETER(name) \
    "<TriggernometryExport><ExportedTrigger Enabled='true' Name='" name \
    "' RegularExpression='03:'>" \
    "<Actions><Action ActionType='UseTTS' UseTTSTextExpression='Hi'/>" \
    "<Action ActionType='UseTTS' UseTTSTextExpression='${n:1+}'/></Actions></ExportedTrigger>" \
    "</TriggernometryExport>"

static const char two_players[] = "02|2025-03-01T20:15:00.0000000+01:00|10FF0001|Ann|01\n"
                                  "03|2025-03-01T20:15:00.0000000+01:00|10FF0002|Bo|13|01\n"
                                  "11|2025-03-01T20:15:01.0000000+01:00|2|10FF0001|10FF0002|01\n";

/* Release 1 printed this file. The trigger has since been renamed, and fails as it did then. */
static void expect_passes_a_renamed_trigger_and_a_recorded_error(void **state)
{
    (void)state;
    const char *file = scratch_file(
        "release-1.jsonl",
        "{\"t\":0,\"trigger\":\"Old\",\"kind\":\"tts\",\"text\":\"Hi\",\"player\":\"Ann\",\"file\":\"p.xml\",\"line\":1,\"log_line\":2}\n"
        "{\"t\":0,\"trigger\":\"Old\",\"kind\":\"error\",\"player\":\"Ann\",\"file\":\"p.xml\",\"line\":1,\"log_line\":2,\"attribute\":\"UseTTSTextExpression\",\"message\":\"expected a number, a name or '(', but the formula ends\",\"start\":6,\"end\":6,\"code\":\"syntax\"}\n"
        "{\"t\":0,\"trigger\":\"Old\",\"kind\":\"tts\",\"text\":\"Hi\",\"player\":\"Bo\",\"file\":\"p.xml\",\"line\":1,\"log_line\":2}\n"
        "{\"t\":0,\"trigger\":\"Old\",\"kind\":\"error\",\"player\":\"Bo\",\"file\":\"p.xml\",\"line\":1,\"log_line\":2,\"attribute\":\"UseTTSTextExpression\",\"message\":\"expected a number, a name or '(', but the formula ends\",\"start\":6,\"end\":6,\"code\":\"syntax\"}\n",
        SIZE_MAX);
    const char *pack = scratch_file("renamed.xml", GREETER("New"), SIZE_MAX);
    const command_result *result = run_trigex_on(two_players, SIZE_MAX, "simulate", "-", pack,
                                                 "--me", "all", "--expect", file);
    assert_contains(result->out, "every effect is as expected (4)");
    assert_int_equal(result->status, 0);
}

static void a_long_name_keeps_to_its_column(void **state)
{
    (void)state;
    const char *pack =
        scratch_file("long.xml", GREETER("P2 一运二运三运四运五运六运七运八运"), SIZE_MAX);
    assert_contains(run_trigex_on(two_players, SIZE_MAX, "simulate", "-", pack)->out,
                    "  P2 一运二运三运四运五运六运…  says    Hi\n");
}

static void state_is_loaded_and_saved_at_a_moment(void **state)
{
    (void)state;
    const char *path = scratch_path("moment.json");
    assert_int_equal(
        run_trigex("simulate", LOG, PACK, "--at", "20:15:20", "--save-state", path)->status, 0);
    assert_prints(run_trigex("text", "${v:swings} ${d:bombs.size}", "--state", path), "1 2\n");
    assert_contains(
        run_trigex_on(CAST("16:00"), SIZE_MAX, "simulate", "-", PACK, "--state", path)->out,
        "Swing 2");
}

static void the_seed_and_scripts_are_accounted_for(void **state)
{
    (void)state;
    const char *pack = scratch_file(
        "dice.xml",
        "<TriggernometryExport><ExportedTrigger Enabled='true' Name='Dice' RegularExpression='up!'>"
        "<Actions><Action ActionType='UseTTS' UseTTSTextExpression='${n:random(0, 1000000)}&#x9b;'/>"
        "<Action ActionType='ExecuteScript' ExecScriptExpression='Roll();'/></Actions>"
        "</ExportedTrigger></TriggernometryExport>",
        SIZE_MAX);
    char *first = strdup(run_trigex("simulate", LOG, pack, PACK)->out);
    assert_contains(first, "1 × the script of 'Dice'");
    assert_contains(first, "Swing 2");
    assert_lacks(first, "\xC2\x9B");
    assert_string_equal(run_trigex("simulate", LOG, pack, PACK, "--seed", "0")->out, first);
    assert_string_not_equal(run_trigex("simulate", LOG, pack, PACK, "--seed", "1")->out, first);
    free(first);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    assert_fails(run_trigex("simulate", LOG), 2, "give a pack");
    assert_fails(run_trigex("simulate", PACK, LOG), 2, "give the log first");
    assert_fails(
        run_trigex("simulate", LOG, scratch_file("cut.xml", "<TriggernometryExport>", SIZE_MAX)), 1,
        "cut.xml:1: the file ends");
    assert_fails(run_trigex("simulate", LOG, PACK, "--pull", "0"), 2, "a number from 1");
    assert_fails(run_trigex("simulate", LOG, PACK, "--seed", "x"), 2, "--seed needs");
    assert_fails(run_trigex("simulate", LOG, PACK, "--me", "all", "--trace"), 2, "one player");
    assert_fails(run_trigex_on(CAST("16:00"), SIZE_MAX, "simulate", "-", PACK, "--me", "all"), 2,
                 "names no party and no player");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pulls_are_listed_and_chosen),
        cmocka_unit_test(each_player_hears_their_own_call_outs),
        cmocka_unit_test(plumbing_is_folded_unless_asked_for),
        cmocka_unit_test(a_fault_is_an_effect_with_its_place),
        cmocka_unit_test(a_fault_names_the_variable_that_was_missing),
        cmocka_unit_test(pasted_lines_need_a_zone),
        cmocka_unit_test(why_finds_a_trigger_by_a_part_of_its_name),
        cmocka_unit_test(expect_shows_what_changed),
        cmocka_unit_test(expect_passes_a_renamed_trigger_and_a_recorded_error),
        cmocka_unit_test(a_long_name_keeps_to_its_column),
        cmocka_unit_test(state_is_loaded_and_saved_at_a_moment),
        cmocka_unit_test(the_seed_and_scripts_are_accounted_for),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests_name("simulate command", tests, NULL, NULL);
}
