/* simulate and check on packs as they are installed: with seats, settings and repositories. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"

#define LOG "tests/simulation/repository/fight.log"
#define CONFIGURATION "tests/simulation/repository/Triggernometry.config.xml"
#define CACHED "TriggernometryRepoBackups/ad1acf13234b17ccfbc5b76160c6ad2b.xml"

static void a_configuration_file_brings_its_repositories(void **state)
{
    (void)state;
    const command_result *run = run_trigex("simulate", LOG, CONFIGURATION);
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "Pull 1 at 20:15:05, The Clock Tower\n"
                              "   0:02.0  My reminder                   says    Use sprint\n"
                              "   0:02.0  Pendulum                      says    Pendulum, go to A\n"
                              "   0:12.0  Raidwide                      says    Raidwide\n"
                              "   0:17.0  Cogs                          says    Cogs, spread\n\n");
    assert_contains(run->err, CACHED ":25: note: 'Solver' never fires");
    assert_contains(run_trigex("simulate", LOG, CONFIGURATION, "--why", "Solver")->out,
                    "its repository lacks the permission AllowScriptExecution");
    assert_contains(run_trigex("check", CONFIGURATION)->out, "0 notes in 6 triggers");
}

static void a_missing_repository_gets_a_note(void **state)
{
    (void)state;
    size_t length;
    char *text = read_whole_file(CONFIGURATION, &length);
    const char *moved = scratch_file("moved.xml", text, length);
    const command_result *run = run_trigex("simulate", LOG, moved);
    assert_fails(run, 0,
                 "moved.xml:22: note: the repository 'Clock Tower' is left out, since " CACHED);
    assert_contains(run->out, "Use sprint\n\nTriggers that fired: 1.");
    assert_contains(run_trigex("check", moved)->out, "[missing-repository]");
    free(text);
}

static const char *seat_pack(void)
{
    return scratch_file(
        "seat.xml",
        "<TriggernometryExport><ExportedTrigger Enabled='true' Name='Tower'><Actions>"
        "<Action ActionType='UseTTS' UseTTSTextExpression='tower ${v:myIdx}'/>"
        "</Actions></ExportedTrigger></TriggernometryExport>",
        SIZE_MAX);
}

static void each_player_has_their_own_seat(void **state)
{
    (void)state;
    const command_result *run =
        run_trigex("simulate", seat_pack(), "--fire", "Tower", "--me", "all");
    assert_contains(run->out, "tower 1  → MT\n");
    assert_contains(run->out, "tower 8  → D4\n");
    run = run_trigex("simulate", seat_pack(), "--fire", "Tower", "--seats", "h1, 10FF0008 ,MT,ST");
    assert_contains(run->out, "tower 3\n");
    assert_string_equal(
        run->err, "trigex: note: the seats are 1 H1, 2 D4, 3 MT, 4 ST; --seats chooses others\n");
    assert_contains(run_trigex("simulate", seat_pack(), "--fire", "Tower", "v:myIdx=6")->out,
                    "tower 6\n");
}

static void a_note_says_why_there_are_no_seats(void **state)
{
    (void)state;
    assert_fails(run_trigex("simulate", LOG, seat_pack()), 0, "no party of 4 or 8");
    assert_fails(run_trigex("simulate", LOG, seat_pack(), "--seats", "Alma Reed,b,c,d"), 0,
                 "'b' of --seats is missing");
    assert_fails(
        run_trigex("simulate", seat_pack(), "--fire", "Tower", "--seats", "MT,10FF0001,H1,H2"), 0,
        "names one player twice");
    static const char *const wrong[] = {"",       "a,b,c",    "a,b,c,A",
                                        "a,b,,d", "a,b,c,d,", "1,2,3,4,5,6,7,8,9"};
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_fails(run_trigex("simulate", LOG, seat_pack(), "--seats", wrong[i]), 2,
                     "4 or 8 different");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_configuration_file_brings_its_repositories),
        cmocka_unit_test(a_missing_repository_gets_a_note),
        cmocka_unit_test(each_player_has_their_own_seat),
        cmocka_unit_test(a_note_says_why_there_are_no_seats),
    };
    return cmocka_run_group_tests_name("installed command", tests, NULL, NULL);
}
