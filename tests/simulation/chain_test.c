/* What a host does to a run, and how one trigger leads to another. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/simulator_fixture.h"
#include "trigex/timeline.h"

#define FOLDER(name, attributes, triggers) \
    "<Folder Name='" name "' " attributes "><Triggers>" triggers "</Triggers></Folder>"
#define FOLDERS(folders) \
    "<TriggernometryExport><ExportedFolder Name='Raid' Enabled='true'><Folders>" folders \
    "</Folders></ExportedFolder></TriggernometryExport>"
#define PACK(triggers) FOLDERS(FOLDER("P1", "Enabled='true'", triggers))
#define TRIGGER(name, attributes, actions) \
    "<Trigger Name='" name "' " attributes "><Actions>" actions "</Actions></Trigger>"
#define ON(name, regex, actions) \
    TRIGGER(name, "Enabled='true' RegularExpression='" regex "'", actions)
#define SAY(text) "<Action ActionType='UseTTS' UseTTSTextExpression='" text "'/>"
#define SEND(text) "<Action ActionType='LogMessage' LogProcess='true' LogMessageText='" text "'/>"
#define CALL(name) "<Action ActionType='NamedCallback' NamedCallbackName='" name "'/>"
#define WAIT(ms) "<Action ActionType='Placeholder' ExecutionDelayExpression='" ms "'/>"
#define ECHO(text) "[20:00:00.000] ChatLog 00:0038::" text "\n"
#define ID "00000000-0000-4000-8000-00000000000a"

static tx_status last_status;
static size_t answers;

static int set_up(void **state)
{
    answers = 0;
    return set_up_run(state);
}

static const tx_part *find(tx_part_kind kind, const char *name)
{
    return tx_simulator_find(run.simulator, kind, name, NULL, NULL, NULL);
}

static void open_heard_run(const char *pack, tx_report_fn *report)
{
    open_run(pack);
    tx_simulator_free(run.simulator);
    assert_non_null(run.simulator = tx_simulator_new(run.engine, run.state, NULL, report, &run));
    assert_int_equal(tx_simulator_add_pack(run.simulator, run.pack, NULL), TX_OK);
}

static const char *heard(void)
{
    fflush(run.stream);
    return run.text;
}

static tx_status send(const char *text)
{
    return tx_simulator_send(run.simulator, text, TX_STRLEN, false, NULL);
}

static const char twins[] = FOLDERS(
    FOLDER("P1", "Enabled='true'", ON("Test", "x", "") ON("In/Out", "x", "")) FOLDER(
        "P2", "Enabled='false' ZoneFilterEnabled='true' ZoneFilterRegularExpression='Far'",
        TRIGGER("Test", "Enabled='false' Id='" ID "'",
                WAIT("90000") SAY("${_me.Name} ${_me.Job} ${_incombat} ${v:x}") SEND("next")))
        FOLDER("P3", "Enabled='true' ZoneFilterEnabled='true' ZoneFilterRegularExpression='Far'",
               ON("Next", "^next", SAY("Then")) ON("Spy", "10FF|Combat", SAY("Seen"))));

static void a_part_is_found_by_name_path_or_id(void **state)
{
    (void)state;
    open_heard_run(twins, record_report);
    const tx_part *second = find(TX_PART_TRIGGER, "{00000000-0000-4000-8000-00000000000A}");
    assert_string_equal(second->parent->name, "P2");
    assert_ptr_equal(find(TX_PART_TRIGGER, "p2/test"), second);
    assert_ptr_equal(find(TX_PART_TRIGGER, " Raid\\P2 / Test"), second);
    assert_ptr_equal(find(TX_PART_FOLDER, "Raid/P2"), second->parent);
    assert_string_equal(find(TX_PART_TRIGGER, "P1/In/Out")->name, "In/Out");
    assert_string_equal(find(TX_PART_TRIGGER, "out")->name, "In/Out");
    assert_null(find(TX_PART_TRIGGER, "Test"));
    assert_null(find(TX_PART_TRIGGER, "2/Test"));
    assert_null(find(TX_PART_TRIGGER, NULL));
    tx_error error;
    assert_null(tx_simulator_find(run.simulator, TX_PART_FOLDER, "Raud", NULL, NULL, &error));
    assert_contains(error.hint, "Raid");
}

static void act_on_callback(void *user, const tx_report *report)
{
    record_report(user, report);
    if (strcmp(report->kind, "callback") != 0)
        return;
    tx_simulator *simulator = run.simulator;
    assert_int_equal(tx_set(run.state, TX_SCALARS, "x", "set", 3, NULL), TX_OK);
    assert_int_equal(tx_simulator_enable(simulator, find(TX_PART_TRIGGER, "Off"), true, NULL), 0);
    assert_int_equal(tx_simulator_enable(simulator, find(TX_PART_FOLDER, "P2"), false, NULL), 0);
    assert_int_equal(send("note"), TX_OK);
    assert_int_equal(tx_simulator_fire(simulator, find(TX_PART_TRIGGER, "Muted"), NULL), TX_OK);
}

static void a_callback_acts_as_a_trigger_would(void **state)
{
    (void)state;
    open_heard_run(
        FOLDERS(FOLDER("P1", "Enabled='true'",
                       ON("Ask", "^go", CALL("plugin") SAY("x is ${v:x}")) TRIGGER(
                           "Off", "Enabled='false' RegularExpression='^note'", SAY("Woken")))
                    FOLDER("P2", "Enabled='true'", ON("Muted", "^note", SAY("(${_event})")))),
        act_on_callback);
    assert_int_equal(send("go"), TX_OK);
    assert_contains(heard(), "0 Ask tts x is set\n0 Off tts Woken\n0 Muted tts ()\n");
    assert_lacks(heard(), "(note)");
    assert_int_equal(send("\xFF"), TX_ERROR_ENCODING);
    assert_int_equal(tx_simulator_fire(run.simulator, find(TX_PART_FOLDER, "P2"), NULL),
                     TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_enable(run.simulator, NULL, true, NULL), TX_ERROR_USAGE);
}

static void answer_twice(void *user, const tx_report *report)
{
    (void)user, (void)report;
    for (int i = 0; i < 2; i++)
        answers += (last_status = send("go")) == TX_OK;
}

static void a_callback_that_sends_for_ever_is_refused(void **state)
{
    (void)state;
    open_heard_run(PACK(ON("Ask", "^go", CALL("plugin"))), answer_twice);
    for (size_t round = 1; round <= 2; round++) {
        assert_int_equal(send("go"), TX_OK);
        assert_int_equal(last_status, TX_ERROR_LIMIT);
        assert_int_equal(answers, round * 10000);
    }
}

static void a_run_goes_on_until_it_is_idle(void **state)
{
    (void)state;
    open_heard_run(
        PACK(ON("Once", "^once", WAIT("5000") SAY("${_me.Name} ${_incombat} ${_entity[D4].X}"))
                 ON("Ever", "^ever", WAIT("7000") SEND("ever"))),
        record_report);
    assert_int_equal(tx_simulator_stand_in(run.simulator, -1, false, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_stand_in(run.simulator, 1e12, false, NULL), TX_OK);
    assert_int_equal(send("once"), TX_OK);
    assert_int_equal(tx_simulator_run_until_idle(run.simulator, NULL), TX_OK);
    assert_string_equal(heard(), "5000 Once tts MT 0 100\n");
    assert_int_equal(send("ever"), TX_OK);
    assert_int_equal(tx_simulator_run_until_idle(run.simulator, NULL), TX_OK);
    assert_true(tx_simulator_time(run.simulator) == 5000 + 171 * 7000);
}

static void a_timeline_fires_without_a_log(void **state)
{
    (void)state;
    open_heard_run(twins, record_report);
    tx_timeline *timeline = tx_timeline_new(run.simulator);
    tx_timeline_plan plan = {.fire = find(TX_PART_TRIGGER, ID), .pull = 1};
    assert_int_equal(tx_timeline_start(timeline, &plan, NULL), TX_ERROR_USAGE);
    plan.pull = 0;
    for (int round = 0; round < 2; round++) {
        size_t count;
        assert_int_equal(tx_timeline_start(timeline, &plan, NULL), TX_OK);
        assert_int_equal(tx_timeline_feed(timeline, "", 0, NULL), TX_OK);
        const tx_row *rows = tx_timeline_take_rows(timeline, &count);
        assert_int_equal(count, 3);
        assert_string_equal(rows[0].report.text, "MT WAR 1 ");
        assert_string_equal(rows[2].report.text, "Then");
    }
    tx_timeline_free(timeline);
}

static void a_timeline_fires_at_a_moment_of_a_pull(void **state)
{
    (void)state;
    static const char log[] = ECHO("before") "[20:00:01.000] 260 104:1:1:1:1\n"
                                             "[20:00:02.000] ChatLog 00:0038::early\n"
                                             "[20:00:09.000] ChatLog 00:0038::late\n";
    open_heard_run(
        PACK(ON("Echo", "::(.*)", SAY("${1}")) ON("Try", "^x", WAIT("9000") SAY("Tried"))),
        record_report);
    tx_timeline *timeline = tx_timeline_new(run.simulator);
    tx_timeline_plan plan = {.fire = find(TX_PART_TRIGGER, "Try"), .pull = 1, .fire_time = 5000};
    assert_int_equal(tx_timeline_start(timeline, &plan, NULL), TX_OK);
    assert_int_equal(tx_timeline_feed(timeline, log, sizeof log - 1, NULL), TX_OK);
    assert_int_equal(tx_timeline_feed(timeline, "", 0, NULL), TX_OK);
    size_t count;
    const tx_row *rows = tx_timeline_take_rows(timeline, &count);
    assert_string_equal(rows[0].report.text, "early");
    assert_string_equal(rows[count - 1].report.text, "Tried");
    assert_true(rows[count - 1].report.time == 14000);
    assert_int_equal(tx_timeline_summarize(timeline)->call_outs, 2);
    tx_timeline_free(timeline);
}

static void the_command_fires_a_trigger(void **state)
{
    (void)state;
    const char *pack = scratch_file("twins.xml", twins, SIZE_MAX);
    assert_contains(run_trigex("simulate", "v:x=5", pack, "--fire", "P2/Test", "--me", "h2")->out,
                    "1:30.0  Test                          says    H2 SCH 1 5\n");
    const char *all = run_trigex("simulate", pack, "--fire", ID, "--me", "all")->out;
    assert_contains(all, "D3 BRD 1   → D3\n");
    assert_contains(all, "Then  → everyone\n");
    assert_lacks(all, "Seen");
    const char *after = run_trigex("simulate", "examples/fight.log", pack, "--fire", ID)->out;
    assert_contains(after, "Alpha Tank PLD 0");
    assert_lacks(after, "Then");
    assert_fails(run_trigex("simulate", pack, "--fire", "Test"), 2, ID "  Raid / P2 / Test");
    assert_fails(run_trigex("simulate", pack, "--fire", "Nest"), 2, "no trigger is named 'Nest'");
    assert_fails(run_trigex("simulate", pack, "--fire", ID, "--me", "Bob"), 2, "takes a seat");
    assert_fails(run_trigex("simulate", pack, "--fire", ID, "--pull", "1"), 2, "whole log");
}

static const char *simulate(const char *log, const char *pack, const char *option,
                            const char *value)
{
    return run_trigex("simulate", scratch_file("chain.log", log, SIZE_MAX),
                      scratch_file("chain.xml", pack, SIZE_MAX), option, value)
        ->out;
}

#define SEND_IF(text, left) \
    "<Action ActionType='LogMessage' LogProcess='true' LogMessageText='" text "'>" \
    "<Condition Enabled='true'><ConditionSingle Enabled='true' ExpressionL='" left \
    "' ExpressionR='2' ConditionType='StringEqualCase'/></Condition></Action>"
#define FIRE(id) \
    "<Action ActionType='Trigger' TriggerOp='FireTrigger' TriggerForce='true' TriggerId='" id "'/>"

static const char links[] =
    PACK(ON("Start", "::go", SEND_IF("other", "unrelated") SEND_IF("step:${_me.X}", "${v:phase}"))
             ON("Middle", "^step:(.*)", FIRE(ID))
                 TRIGGER("Called", "Enabled='true' Id='" ID "'", SEND("safe:N") SEND("step:again"))
                     ON("Hear", "^safe:(.)", SAY("$1")) ON("Stranger", "::go", SEND("stop:${v:x}"))
                         ON("Broken", "::go", SEND("safe:${n: 1 +}")));

static void why_follows_the_chain_to_what_stopped_it(void **state)
{
    (void)state;
    const char *why = simulate(ECHO("go"), links, "--why", "Hear");
    assert_contains(why, "'Hear' waits for 'Called', which did not fire\n");
    assert_contains(why, "'Called' waits for 'Middle', which did not fire\n");
    assert_contains(why, "'Middle' waits for 'Start', which fired\n");
    assert_contains(why, "the condition of action 2 (LogMessage) was false: ${v:phase}");
    assert_contains(why, "'Hear' waits for 'Broken', which fired\n");
    assert_contains(why, "it failed: ");
    assert_contains(why, "the message that it waits for never came\n");
    assert_lacks(why, "unrelated");
    assert_lacks(why, "Stranger");
    assert_lacks(simulate(ECHO("go"), links, "--why", "Start"), "waits for");
}

static void a_removed_pack_is_no_longer_a_sender(void **state)
{
    (void)state;
    static const char other[] = PACK(ON("Far", "^far", SEND("say:late")));
    open_heard_run(
        PACK(ON("Relay", "^say:(.+)", WAIT("100") SAY("$1")) ON("Late", "^say:late", "")),
        record_report);
    tx_pack *pack = tx_pack_read(run.engine, other, sizeof other - 1, NULL, NULL, NULL);
    const tx_part *late = find(TX_PART_TRIGGER, "Late");
    assert_int_equal(tx_simulator_add_pack(run.simulator, pack, NULL), TX_OK);
    assert_int_equal(send("far"), TX_OK);
    assert_int_equal(tx_simulator_watch(run.simulator, late), TX_OK);
    assert_int_equal(tx_simulator_replace_pack(run.simulator, pack, NULL, NULL), TX_OK);
    tx_pack_free(pack);
    assert_int_equal(tx_simulator_run_until_idle(run.simulator, NULL), TX_OK);
    assert_int_equal(tx_simulator_why(run.simulator, late, record_report, &run), TX_OK);
    assert_contains(heard(), "100 Relay tts late\n");
    assert_lacks(heard(), "waits for");
}

/* It answers a refusal or a note, which come while the library goes through the packs. */
static void try_to_remove_pack(void *user, const tx_report *report)
{
    (void)user;
    if (report->type == TX_REPORT_REFUSAL || strcmp(report->kind, "missing-lines") == 0)
        answers += tx_simulator_replace_pack(run.simulator, run.pack, NULL, NULL) == TX_ERROR_BUSY;
}

static void no_report_can_remove_the_pack_that_it_is_about(void **state)
{
    (void)state;
    static const char log[] = ECHO("go");
    open_heard_run(PACK(ON("Cast", "^.{15}\\S+ 14:", "")), try_to_remove_pack);
    const tx_part *cast = find(TX_PART_TRIGGER, "Cast");
    assert_int_equal(tx_simulator_watch(run.simulator, cast), TX_OK);
    assert_int_equal(tx_simulator_why(run.simulator, cast, try_to_remove_pack, NULL), TX_OK);
    assert_int_equal(answers, 1);
    tx_timeline *timeline = tx_timeline_new(run.simulator);
    assert_int_equal(tx_timeline_start(timeline, NULL, NULL), TX_OK);
    assert_int_equal(tx_timeline_feed(timeline, log, sizeof log - 1, NULL), TX_OK);
    assert_int_equal(tx_timeline_feed(timeline, "", 0, NULL), TX_OK);
    tx_timeline_free(timeline);
    assert_int_equal(answers, 2);
}

static void a_copy_goes_on_from_the_line_that_was_last_fed(void **state)
{
    (void)state;
    static const char first[] = "00|2025-03-01T19:59:58.0000000+00:00|0038||start|01";
    open_heard_run(PACK(ON("Hear", "::go", SAY("${_timestamp}"))), record_report);
    assert_int_equal(tx_simulator_feed(run.simulator, first, TX_STRLEN, NULL), TX_OK);
    tx_simulator *copy = tx_simulator_copy(run.simulator, record_report, &run);
    assert_int_equal(tx_simulator_feed(copy, ECHO("go"), TX_STRLEN, NULL), TX_OK);
    tx_simulator_free(copy);
    assert_string_equal(heard(), "2000 Hear tts 1740859200\n");
}

static void a_live_copy_still_speaks_after_a_clearing(void **state)
{
    (void)state;
    open_heard_run(PACK(ON("Hear", "::go", SAY("now"))), record_report);
    tx_simulator_set_option(run.simulator, TX_SIMULATOR_LIVE, true);
    for (int i = 0; i < 3; i++)
        assert_int_equal(tx_simulator_feed(run.simulator, ECHO("wait"), TX_STRLEN, NULL), TX_OK);
    assert_int_equal(tx_simulator_clear(run.simulator, false), TX_OK);
    tx_simulator *copy = tx_simulator_copy(run.simulator, record_report, &run);
    assert_int_equal(tx_simulator_feed(copy, ECHO("go"), TX_STRLEN, NULL), TX_OK);
    tx_simulator_free(copy);
    assert_string_equal(heard(), "0 Hear tts now\n");
}

static const char relays[] = PACK(
    TRIGGER("Cleave", "Enabled='true' RegularExpression='::go' Id='" ID "'",
            SEND("pass:say:Behind") SEND("side:N") SEND("name:Ann") SEND("beep:440")
                SEND("[20:00:00.000] X AAA:1:Imitated"))
        ON("Pass", "^pass:(?&lt;text>.+)", SEND("${text}")) ON("Voice", "^say:([^:]*)", SAY("$1"))
            ON("Beep", "^beep:([^:]*)", "<Action SystemBeepFreqExpression='${1} ?? 99'/>")
                ON("Side", "^side:(.)", SAY("$1")) ON("Name", "^name:(.+)", SAY("On $1"))
                    ON("Line", " AAA:1:(.+)", SAY("$1")));

static void words_that_are_passed_on_are_their_senders(void **state)
{
    (void)state;
    const char *rows = simulate(ECHO("go"), relays, NULL, NULL);
    assert_contains(rows, "Cleave                        says    Behind\n");
    assert_contains(rows, "Cleave                        beeps   440");
    assert_contains(rows, "Side                          says    N\n");
    assert_contains(rows, "Name                          says    On Ann\n");
    assert_contains(rows, "Line                          says    Imitated\n");
    const char *json = simulate(ECHO("go"), relays, "--json", NULL);
    assert_contains(json, "\"trigger\":\"Voice\",\"kind\":\"tts\",\"text\":\"Behind\"");
    assert_contains(json, "\"folder\":\"Raid / P1\",\"id\":\"\",\"origin\":{\"trigger\":\"Cleave\","
                          "\"folder\":\"Raid / P1\",\"id\":\"" ID "\"}");
}

static const char needy[] = FOLDERS(
    FOLDER("P1", "Enabled='true'",
           ON("Chat", " 00:0038::never",
              "") ON("Cast", "^.{15}\\S+ 14:", "") ON("Hit", "^.{15}\\S+ 1[56]:", "")
               ON("Pose", "^.{15}\\S+ AAA:203:1", "") ON("Message", "^step 17:", "") TRIGGER(
                   "Extra", "Enabled='true' Source='FFXIVNetwork' RegularExpression='^263\\|'", ""))
        FOLDER("P2", "Enabled='true' ZoneFilterEnabled='true' ZoneFilterRegularExpression='Far'",
               ON("Tether", "^.{15}\\S+ 23:", "")));

static void a_type_of_line_that_the_log_lacks_is_noted(void **state)
{
    (void)state;
    static const char support[] =
        PACK(ON("203", "^(.{14}) \\S+ 111:(.+)", SEND("$1 _Pose AAA:203:$2"))
                 ON("204", "^(.{14}) \\S+ 112:(.+)", SEND("$1 _Other AAA:204:$2")));
    const command_result *result = run_trigex_on(ECHO("go"), SIZE_MAX, "simulate", "-",
                                                 scratch_file("needy.xml", needy, SIZE_MAX),
                                                 scratch_file("support.xml", support, SIZE_MAX));
    assert_fails(result, 0,
                 "altogether: 20 (0x14), 21 (0x15), 22 (0x16), 263 (0x107), 273 (0x111)\n");
    assert_lacks(result->err, "274");
}

static void a_fired_trigger_takes_its_captures_from_the_command(void **state)
{
    (void)state;
    const char *pack = scratch_file("links.xml", links, SIZE_MAX);
    assert_contains(run_trigex("simulate", pack, "--fire", "Hear")->err, "captures are missing");
    const command_result *given = run_trigex("simulate", pack, "--fire", "Hear", "1=West");
    assert_contains(given->out, "says    West\n");
    assert_string_equal(given->err, "");
}

static void the_whole_party_hears_standard_input(void **state)
{
    (void)state;
    assert_contains(
        run_shell("trigex simulate - examples/pack.xml --me all <examples/fight.log")->out,
        "First bomb  → Beta Healer\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_part_is_found_by_name_path_or_id),
        TEST(a_callback_acts_as_a_trigger_would),
        TEST(a_callback_that_sends_for_ever_is_refused),
        TEST(a_run_goes_on_until_it_is_idle),
        TEST(a_timeline_fires_without_a_log),
        TEST(a_timeline_fires_at_a_moment_of_a_pull),
        TEST(a_removed_pack_is_no_longer_a_sender),
        TEST(no_report_can_remove_the_pack_that_it_is_about),
        TEST(a_copy_goes_on_from_the_line_that_was_last_fed),
        TEST(a_live_copy_still_speaks_after_a_clearing),
        cmocka_unit_test(the_command_fires_a_trigger),
        cmocka_unit_test(a_fired_trigger_takes_its_captures_from_the_command),
        cmocka_unit_test(the_whole_party_hears_standard_input),
        cmocka_unit_test(why_follows_the_chain_to_what_stopped_it),
        cmocka_unit_test(words_that_are_passed_on_are_their_senders),
        cmocka_unit_test(a_type_of_line_that_the_log_lacks_is_noted),
    };
    return cmocka_run_group_tests_name("chain", tests, NULL, NULL);
}
