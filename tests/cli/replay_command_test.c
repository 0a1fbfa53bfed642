/* trigex replay as a command: its options, its output and the files that it accepts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/check.h"
#include "support/command.h"

#define LOG "examples/fight.log"
#define CASTS " 14:(?<id>4.{7}):[^:]*:[^:]*:(?<what>[^:]*):"
#define CHAT(time, text) "00|2025-03-" time "+01:00|" text "|\n"

static void matching_lines_print_their_time_and_text(void **state)
{
    (void)state;
    assert_prints(run_trigex("replay", LOG, "--on", CASTS, "${what} at ${_entity[${id}].XY}"),
                  "20:15:07.123 Pendulum at 100, 100\n20:15:18.000 Discharge at 88, 88\n"
                  "20:15:29.250 Pendulum at 100, 100\n");
    assert_prints(run_trigex("replay", LOG, "--on", CASTS, "--when", "${_me.Y} > 105", "${what}"),
                  "20:15:29.250 Pendulum\n");
    assert_prints(
        run_trigex("replay", LOG, "--network", "--on", "^25\\|.*\\|(.{16})$", "${f:length:$1}"),
        "20:15:40.000 16\n");
    assert_prints(run_trigex("replay", LOG, "--json", "--on", "Death", "a⏎b"),
                  "{\"line\":26,\"time\":\"20:15:40.000\","
                  "\"timestamp\":\"2025-03-01T20:15:40.0000000+01:00\",\"value\":\"a\\nb\"}\n");
}

static void another_player_can_be_me(void **state)
{
    (void)state;
    assert_prints(run_trigex("replay", LOG, "--me", "beta healer", "--on", "Death", "${_me.Job}"),
                  "20:15:40.000 WHM\n");
    assert_prints(run_trigex("replay", LOG, "--me", "10ff0003", "--on", "Death", "${_me}"),
                  "20:15:40.000 Gamma Melee\n");
    assert_fails(run_trigex("replay", LOG, "--me", "Nobody", "--on", "Death", "x"), 2,
                 "no player has the name or ID 'Nobody'");
}

static void a_state_file_supplies_variables(void **state)
{
    (void)state;
    const char *path = scratch_file("vars.json", "{\"scalars\": {\"a\": \"7\"}}", SIZE_MAX);
    assert_prints(run_trigex("replay", LOG, "--state", path, "--on", "Death", "${v:a}"),
                  "20:15:40.000 7\n");
}

static void the_world_is_saved_as_it_was_at_a_moment(void **state)
{
    static const char text[] = "${_zone}: ${_me.XY, StatusTimer(0xE01)}, ${_party[2].Job}, "
                               "${_entity[Spark].Exist}";
    static const char *const cases[][2] = {
        {"20:15:17", "The Clock Tower: 106, 100, 17, WHM, 1\n"},
        {"20:15:27.000", "The Clock Tower: 100, 112, 7, WHM, 0\n"},
        {"2025-03-01T19:15:26.5Z", "The Clock Tower: 106, 100, 7.5, WHM, 0\n"},
        {"20:16", "The Clock Tower: 100, 112, -1, WHM, 0\n"},
    };
    (void)state;
    const char *path = scratch_path("moment.json");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_prints(run_trigex("replay", LOG, "--at", cases[i][0], "--save-state", path), "");
        assert_prints(run_trigex("text", "--state", path, text), cases[i][1]);
    }
    assert_prints(
        run_trigex("replay", LOG, "--at", cases[0][0], "--save-state", path, "--on", "Death", "x"),
        "20:15:40.000 x\n");
    assert_prints(run_trigex("text", "--state", path, text), cases[0][1]);
}

static void a_time_of_day_may_lie_past_midnight(void **state)
{
    static const char log[] = "01|2025-03-01T23:59:00+01:00|1|Dusk|\n"
                              "01|2025-03-02T00:01:00+01:00|2|Night|\n"
                              "01|2025-03-02T06:00:00+01:00|3|Dawn|\n";
    (void)state;
    const char *path = scratch_path("night.json");
    assert_prints(run_trigex_on(log, SIZE_MAX, "replay", "-", "--at", "0:02", "--save-state", path),
                  "");
    assert_prints(run_trigex("text", "--state", path, "${_zone}"), "Night\n");
}

static void mistakes_are_refused_before_anything_is_written(void **state)
{
    (void)state;
    const char *path = scratch_path("never.json");
    assert_fails(run_trigex("replay", LOG, "--at", "20:14", "--save-state", path), 2,
                 "runs from 20:15:00.000 to 20:15:41.000");
    assert_fails(run_trigex("replay", LOG, "--at", "soon", "--save-state", path), 2, "not a time");
    assert_fails(run_trigex("replay", "examples/pack.xml", "--save-state", path), 2,
                 "no line is from an ACT network log");
    assert_int_not_equal(access(path, F_OK), 0);

    const char *log = scratch_file("own.log", CHAT("01T20:15:00", "a"), SIZE_MAX);
    assert_fails(run_trigex("replay", log, "--save-state", log), 2, "is being read");
    assert_fails(run_trigex("replay", LOG, "--at", "20:15", "--on", "a", "b"), 2, "--save-state");
    assert_fails(run_trigex("replay", LOG, "x"), 2, "--on REGEX");
    assert_fails(run_trigex("replay", LOG, "--on", "x"), 2, "TEMPLATE");
    assert_fails(run_trigex("replay", "-", "--on", "x", "y"), 0, "the log is empty");
    assert_fails(run_trigex("replay", "no-such.log", "--on", "x", "y"), 2, "No such file");
    assert_fails(run_trigex("replay", LOG, "--on", "(", "y"), 1, "--on: error:");
    assert_fails(run_trigex("replay", LOG, "--on", "x", "--when", "1 +", "y"), 1, "--when: error:");
}

static void a_failing_evaluation_names_its_line(void **state)
{
    static const char log[] = CHAT("01T20:15:00", "0") "oops\n" CHAT("01T20:15:01", "4");
    (void)state;
    const command_result *result =
        run_trigex_on(log, SIZE_MAX, "replay", "-", "--on", " 00:(.)", "${n: 8 / $1}");
    assert_fails(result, 1, "-:1: error:");
    assert_contains(result->err, "-:2: warning: not a log line");
    assert_string_equal(result->out, "20:15:01.000 2\n");
}

static void every_way_of_saving_gives_the_same_result(void **state)
{
    static const char *const filters[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "sed G",
        "(printf '\\357\\273\\277'; cat)",
        "iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t UTF-16BE",
        "sed 's/|[0-9a-f]*$//'",
        "sed 's/|[0-9a-f]*$/|/'",
        "sed -E 's/\\|(-?[0-9]+)\\./|\\1,/g'",
    };
    /* Long enough that lines and characters straddle the reader's chunks. */
    static const char log[] = "for i in $(seq 60); do sed 's/Alpha/🐦アルファ/' " LOG "; done";
    static const char replay[] = "trigex replay - --on . '${_me.Name, XY, HP, StatusTimer(0xE01)}'";
    (void)state;
    char *clean = strdup(run_shell("%s | %s", log, replay)->out);
    assert_contains(clean, "20:15:18.000 🐦アルファ Tank, 106, 100, 120000, 16\n");
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        const char *path = scratch_path("variant.log");
        assert_prints(run_shell("%s | %s >%s && %s <%s", log, filters[i], path, replay, path),
                      clean);
    }
    free(clean);
}

static void long_lines_are_read_up_to_the_limit(void **state)
{
    static const char line[] =
        "(printf '00|2025-03-01T20:15:00+01:00|'; head -c %d /dev/zero | tr '\\0' "
        "'|'; echo 'end|'; tail -2 " LOG ") | trigex replay - --on "
        "'::end$|Death' '${f:indexof(|):${_event}}'";
    (void)state;
    assert_prints(run_shell(line, 1000), "20:15:00.000 -1\n20:15:40.000 -1\n");
    const command_result *result = run_shell(line, 17 << 20);
    assert_fails(result, 0, "-:1: warning: the line is past the limit of 16 MiB");
    assert_string_equal(result->out, "20:15:40.000 -1\n");
}

static void control_characters_are_spelled_out(void **state)
{
    static const char log[] = CHAT("01T20:15:00", "\x1B[2J") "00|\x1B[2J|\n";
    (void)state;
    const command_result *result = run_trigex_on(log, SIZE_MAX, "replay", "-", "--on", "␛.*", "$0");
    assert_string_equal(result->out, "20:15:00.000 \\x1b[2J\n");
    assert_contains(result->err, "'\\x1b[2J' is not a time");
}

static void a_log_is_never_replaced(void **state)
{
    (void)state;
    const char *first = scratch_file("a.log", CHAT("01T20:15:00", "a"), SIZE_MAX);
    const char *second = scratch_file("b.log", CHAT("01T20:15:00", "b"), SIZE_MAX);
    assert_fails(run_trigex("replay", "--save-state", first, second), 2, "not a state file");
    assert_fails(run_trigex("replay", first, second, "--on", "a"), 2, "one log at a time");
    assert_fails(run_trigex("replay", first, second, "--on", "a", "x"), 2, "one log at a time");
    assert_fails(run_trigex("replay", first, "--on", "a", "go", "left"), 2, "in quotes");
    assert_prints(run_shell("cat '%s'", first), CHAT("01T20:15:00", "a"));
}

static void a_closed_pipe_that_prevents_a_save_is_told(void **state)
{
    (void)state;
    const char *path = scratch_path("piped.json");
    assert_contains(
        run_shell(
            "yes '00|2025-03-01T20:15:00|a|' | trigex replay - --on a x --save-state '%s' | head -n 1",
            path)
            ->err,
        "the state was not saved");
    assert_int_not_equal(access(path, F_OK), 0);
}

/* The writer copies the answer while it still holds the pipe open. */
static void a_quiet_pipe_gets_its_answers(void **state)
{
    (void)state;
    const char *path = scratch_file("answer.txt", "", 0);
    assert_prints(
        run_shell("f='%s'; (echo '00|2025-03-01T20:15:00|a|'; for i in $(seq 300); do "
                  "[ -s \"$f\" ] && cp \"$f\" \"$f.early\" && break; sleep 0.1; done; true) | "
                  "trigex replay - --on a x >\"$f\"; cat \"$f.early\"",
                  path),
        "20:15:00.000 x\n");
}

static void silence_gets_a_reason(void **state)
{
    (void)state;
    assert_fails(run_trigex("replay", LOG, "--on", "nothing", "x"), 0, "matched none of the");
    assert_fails(run_trigex("replay", LOG, "--on", "^20\\|", "x"), 0, "--network");
    const command_result *result = run_trigex_on(CHAT("01T20:15:00", "a") CHAT("01T20:15:01", "a"),
                                                 SIZE_MAX, "replay", "-", "--on", "a", "${_me}");
    assert_string_equal(result->err, "-: warning: the log names no player, so ${_me} is no one\n"
                                     "  = say who it is with --me NAME, or --me and an ID\n");
}

static void a_slow_regex_is_given_up(void **state)
{
    (void)state;
    const command_result *result = run_shell(
        "yes \"00|2025-03-01T20:15:00|$(seq -s '|' 100)|X|\" | trigex replay - --on '.*:.*:.*:.*:.*:.*:.*:[XZ]{9}' x");
    assert_fails(result, 1, "gave up, as the regex is too slow");
}

static void special_names_are_found_in_any_spelling(void **state)
{
    (void)state;
    const char *path = scratch_file("specials.json",
                                    "{\"specials\": {\"_i\": 3, \"_const[Port]\": 80}}", SIZE_MAX);
    assert_prints(run_trigex("replay", LOG, "--state", path, "--on", "Death",
                             "${_loopiterator} ${_const[ Port ]} ${_since} ${_timestamp}"),
                  "20:15:40.000 3 80 0 1740856540\n");
}

static void pasted_lines_can_be_given_a_zone(void **state)
{
    (void)state;
    assert_prints(run_trigex_on("[20:15:07.123] ChatLog 00:0038::go", SIZE_MAX, "replay", "-",
                                "--zone", "999", "--zone", "Tower", "--on", "::(go)",
                                "$1 ${_zone} ${_ffxivzoneid}"),
                  "20:15:07.123 go Tower 999\n");
}

static void each_match_can_be_explained(void **state)
{
    (void)state;
    const command_result *result = run_trigex("replay", LOG, "--explain", "--on", CASTS, "--when",
                                              "${_me.Y} > 105", "${n: ${_me.Y} - 2}");
    assert_contains(result->out, "\nline     [20:15:18.000] StartsCasting 14:");
    assert_contains(result->out, "capture  what  → Discharge\n");
    assert_contains(result->out, "--when   false\n");
    assert_contains(result->out, "\n20:15:29.250 110\n");
    assert_contains(
        run_trigex("replay", LOG, "--explain", "--json", "--on", "Death", "${_me}")->out,
        "\"explain\":[{");
}

static void the_newest_log_can_be_asked_for(void **state)
{
    (void)state;
    scratch_file("Network_1.log", CHAT("01T20:15:00", "a"), SIZE_MAX);
    const command_result *result =
        run_shell("TRIGEX_LOG_FOLDER='%s' trigex replay newest --on a x", scratch_path(""));
    assert_string_equal(result->out, "20:15:00.000 x\n");
    assert_contains(result->err, "Network_1.log");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matching_lines_print_their_time_and_text),
        cmocka_unit_test(another_player_can_be_me),
        cmocka_unit_test(a_state_file_supplies_variables),
        cmocka_unit_test(the_world_is_saved_as_it_was_at_a_moment),
        cmocka_unit_test(a_time_of_day_may_lie_past_midnight),
        cmocka_unit_test(mistakes_are_refused_before_anything_is_written),
        cmocka_unit_test(a_failing_evaluation_names_its_line),
        cmocka_unit_test(every_way_of_saving_gives_the_same_result),
        cmocka_unit_test(long_lines_are_read_up_to_the_limit),
        cmocka_unit_test(control_characters_are_spelled_out),
        cmocka_unit_test(a_log_is_never_replaced),
        cmocka_unit_test(a_closed_pipe_that_prevents_a_save_is_told),
        cmocka_unit_test(a_quiet_pipe_gets_its_answers),
        cmocka_unit_test(silence_gets_a_reason),
        cmocka_unit_test(a_slow_regex_is_given_up),
        cmocka_unit_test(special_names_are_found_in_any_spelling),
        cmocka_unit_test(pasted_lines_can_be_given_a_zone),
        cmocka_unit_test(each_match_can_be_explained),
        cmocka_unit_test(the_newest_log_can_be_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
