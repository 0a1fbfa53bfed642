/* Tests for packs in the library: reading them, running them, and making one from a log. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"
#include "support/heap.h"
#include "trigex/pack_test.h"

#define PACK(triggers) \
    "<TriggernometryExport><ExportedFolder Name='F' Enabled='true'><Triggers>" triggers \
    "</Triggers></ExportedFolder></TriggernometryExport>"
#define TRIGGER(name, regex, actions) \
    "<Trigger Enabled='true' Name='" name "' RegularExpression='" regex "'><Actions>" actions \
    "</Actions></Trigger>"
#define SAY(text) "<Action OrderNumber='1' ActionType='UseTTS' UseTTSTextExpression='" text "'/>"
#define SAY_AFTER(ms, text) \
    "<Action OrderNumber='1' ActionType='UseTTS' ExecutionDelayExpression='" ms \
    "' UseTTSTextExpression='" text "'/>"
#define ECHOER TRIGGER("Echo", "^say (?&lt;what&gt;.*)", SAY("${what}"))
#define SIDE \
    TRIGGER("Side", " 14:(?&lt;id&gt;4.{7}):", SAY("${if: ${_entity[${id}].X} > 100 ? E : W}"))
#define CAST "[20:00:10.000] StartsCasting 14:40000001:Boss:9A01:Swing:40000001:Boss:4.70:"

/* The triggers that most tests here use. */
static const char usual[] =
    PACK(ECHOER SIDE TRIGGER("Late", "^late$", SAY_AFTER("300000", "at last")) TRIGGER(
        "Broken", "^break$", SAY("${n:1/${v:zero}}")) TRIGGER("Peek", "^peek$", SAY("x is ${x}")));

/* Plays all runs, and tells how it went: "2 passed", the first failure, or the test's own fault. */
static const char *verdict_with(tx_engine *engine, const char *xml, const char *text, size_t length)
{
    static char verdict[1024];
    tx_error error;
    tx_pack *pack = tx_pack_read(engine, xml, strlen(xml), NULL, NULL, &error);
    tx_test *test = pack ? tx_test_read(engine, text, length, &error) : NULL;
    bool ok = test && tx_test_add_pack(test, pack, &error) == TX_OK;
    const tx_test_summary *summary = ok ? tx_test_summarize(test) : NULL;
    for (size_t i = 0; ok && i < summary->run_count; i++)
        ok = tx_test_play(test, i, NULL, NULL, &error) != NULL;
    const tx_test_failure *failure = ok && summary->failed ? &summary->groups->failure : NULL;
    if (!ok)
        snprintf(verdict, sizeof verdict, "fault at %zu: %s; %s", error.start, error.message,
                 error.hint);
    else if (failure)
        snprintf(verdict, sizeof verdict, "%zu failed, %s at %zu: %s; %s", summary->failed,
                 failure->kind, failure->line, failure->message, failure->hint);
    else
        snprintf(verdict, sizeof verdict, "%zu passed", summary->passed);
    tx_test_free(test);
    tx_pack_free(pack);
    return verdict;
}

static const char *verdict_of(const char *xml, const char *text)
{
    tx_engine *engine = tx_engine_new(NULL);
    const char *verdict = verdict_with(engine, xml, text, strlen(text));
    tx_engine_free(engine);
    return verdict;
}

static void check_verdicts(const char *const (*cases)[2], size_t count)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *verdict = verdict_of(usual, cases[i][0]);
        if (strncmp(verdict, cases[i][1], strlen(cases[i][1])) != 0) {
            print_error("%s\n  gave: %s\n   not: %s\n", cases[i][0], verdict, cases[i][1]);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void runs_pass_and_fail_by_the_rules(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"vary n = 1..3\nvary m = 1..n\nsend say ${n}${m}\nsays  ${n:n * 10 + m} ", "6 passed"},
        {"set n = 3\nvary m = 1..n\nholds m <= n", "3 passed"},
        {"vary n = 1, in, (3, 4)\nsend say ${n}\nsays ${n}", "3 passed"},
        {"vary n = 1, 2\nholds ${ev:old} = 0\nset v:old = 1", "2 passed"},
        {"set pd:cfg = a=1, b=2\nvary pd:cfg[b] = 3, 4\nset pd:cfg[c] = ${pd:cfg[b]}\n"
         "holds ${pd:cfg[a]} + ${pd:cfg[c]} = 4",
         "1 failed, holds at 4"},
        {"vary x = 1\nsend peek\nsays x is 1", "1 failed"},
        {"vary _me = party\nholds ${_me.X} = 100 && ${_me.InParty}", "8 passed"},
        {"vary _me = party\nholds ${_me.IsT}", "6 failed, holds at 2: expected this to hold, but "
                                               "it is 0; with its values, it is 0"},
        {"holds ${_me.ID} == 10FF0001\nset _me = H2\nholds ${_me.ID} == 10FF0004", "1 passed"},
        {"vary _me = party\n[20:00:00.000] ChangePrimaryPlayer 02:10000001:Al\n"
         "[20:00:00.000] AddCombatant 03:10000001:Al:13\n"
         "[20:00:00.000] AddCombatant 03:10000002:Bo:18\n"
         "[20:00:00.000] PartyList 0B:2:10000001:10000002\nholds ${_entity[MT].Exist} = 0",
         "2 passed"},
        {"vary s = 1, 2\n[20:00:0${s}.000] ChangePrimaryPlayer 02:10000001:Al\n"
         "holds ${_entity[ST].Exist} = 0",
         "2 passed"},
        {"send late\nsays at last", "1 passed"},
        {"send late\nwait 299\nsend say a\nwait 1\nsend say b\nsays a\nsays at last\nsays b",
         "1 passed"},
        {"send late\nwait 299\n" CAST "110:100\nsays E\nsays at last", "1 passed"},
        {"send say a\nholds 1", "1 passed"},
        {"send say a\nsays", "1 failed, says at 2: expected no more call-outs, but 'a' came"},
        {"holds ${v:none}", "1 failed, holds at 1: expected this to hold, but it is 0; with its "
                            "values, it is blank"},
        {"says ${_ffxivlanguage}",
         "1 failed, says at 1: expected 'EN', but no call-out came; the "},
        {"says a", "1 failed, says at 1: expected 'a', but no call-out came"},
        {"send say a\nsend say b\nsays b\nsays a", "1 failed, says at 3: expected 'b', but 'a'"},
        {"send say a\nsend say b\nsays\nsays b", "1 failed, says at 3: expected no more"},
        {"set v:zero = 0\nsend break\nholds 1", "1 failed, trigger at 2: "},
        {"set v:zero = 0\nfire broken", "1 failed, trigger at 2: "},
        {"set v:zero = 0\nholds 1 / ${v:zero}", "1 failed, holds at 2: "},
        {CAST "east:100\nsays E", "1 failed, says at 2: expected 'E', but 'W' came; on line 1, "
                                  "field 9 is 'east', not a number"},
        /* A position that the log gives late holds for the line before it. */
        {CAST "90:100\n[20:00:10.000] 271 10F:40000001:0:00:00:110:100:0\nsays E", "1 passed"},
        {CAST "90:100\n[20:00:10.001] 271 10F:40000001:0:00:00:110:100:0\nsays W", "1 passed"},
    };
    check_verdicts(cases, sizeof cases / sizeof *cases);
}

static void a_dict_that_is_set_keeps_the_defaults_that_it_lacks(void **state)
{
    (void)state;
    static const char pack[] =
        PACK(TRIGGER("Form", "^form$",
                     "<Action ActionType='ExecuteScript' ExecScriptExpression='"
                     "new ConfigInfo(\"\", \"1\", \"\", \"cfg\"); "
                     "new OptionTxt(\"\", \"a\", \"1\"); new OptionTxt(\"\", \"b\", \"2\");'/>"));
    assert_string_equal(verdict_of(pack, "vary n = 5, 6\nholds ${pd:cfg[a]} = 1\n"
                                         "set pd:cfg = a=${n}\n"
                                         "holds ${pd:cfg[a]} = n\nholds ${pd:cfg[b]} = 2"),
                        "2 passed");
}

#define CONFIGURATION(attributes, triggers, rest) \
    "<Configuration " attributes "><Root Name='R' Enabled='true'><Triggers>" triggers \
    "</Triggers></Root>" rest "</Configuration>"

static void start_up_triggers_fire_in_each_run(void **state)
{
    (void)state;
    static const char pack[] = CONFIGURATION(
        "StartupTriggerId='1'",
        "<Trigger Id='1'><Actions>" SAY("hello ${v:who}") "</Actions></Trigger>" SIDE, "");
    assert_string_equal(verdict_of(pack, "vary v:who = a, b\nsays hello ${v:who}"), "2 passed");
    assert_string_equal(verdict_of(pack, "set v:who = a\n" CAST "110:100\nsays hello a\nsays E"),
                        "1 passed");
    assert_contains(verdict_of(pack, "says"), "expected no more call-outs, but 'hello' came");
}

static void a_failure_names_a_missing_repository(void **state)
{
    (void)state;
    static const char pack[] = CONFIGURATION(
        "", ECHOER, "<RepositoryRoot><Repository Name='Raids' Address='a'/></RepositoryRoot>");
    assert_contains(verdict_of(pack, "says a"), "came; the repository 'Raids' is left out");
    assert_contains(verdict_of(pack, "send say ${_ffxivlanguage}\nsays a"), "; the repository");
    assert_contains(verdict_of(pack, CAST "east:100\nsays a"), "; on line 1, field 9");
    assert_contains(verdict_of(pack, "fire Cleave"), "; the repository 'Raids' is left out");
}

static void a_runaway_speaker_takes_little_memory(void **state)
{
    (void)state;
    static const char pack[] = PACK(TRIGGER(
        "T", "^go$",
        "<Action ActionType='Loop' LoopDelayExpression='10' LoopIncrExpression='1'>"
        "<LoopCondition Enabled='true'><ConditionSingle Enabled='true' ExpressionL='1' "
        "ExpressionR='1'/></LoopCondition><LoopActions>" SAY("${_i}") "</LoopActions></Action>"));
    heap memory = {0};
    tx_engine *engine = heap_engine(&memory, NULL);
    assert_contains(verdict_with(engine, pack, "send go\nwait 60\nsays 0", TX_STRLEN),
                    "expected no more call-outs, but '1' came");
    assert_in_range(memory.peak, 0, 4 << 20);
    tx_engine_free(engine);
}

static void a_faulty_test_gets_its_line_and_a_hint(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "fault at 0: the test expects nothing and fires nothing; add a line"},
        {"send say a", "fault at 0: the test expects nothing"},
        {"\nsay a", "fault at 2: a line of a test cannot start with 'say'; did you mean 'says'?"},
        {"> says a", "fault at 1: a line of a test cannot start with '>'; take out what a forum"},
        {"<?xml", "fault at 1: a line of a test cannot start with '<?xml'; this looks like a pack"},
        {"Boss:4.70", "fault at 1: a line of a test cannot start with 'Boss:4.70'; it must be"},
        {"says \xB1\xB1", "fault at 1: the line is not valid UTF-8; save the test as UTF-8"},
        {"holds", "fault at 1: something must follow 'holds'"},
        {"vary n\nholds 1", "fault at 1: expected NAME = VALUE; as in"},
        {"set q:n = 1\nholds 1", "fault at 1: 'q:n' has none of the prefixes"},
        {"vary a = 1, 2\nvary n = 1..\nvary b = 1\nholds 1", "fault at 2: '1..' is not a range"},
        {"vary n = 1\nvary n = 2\nholds 1", "fault at 2: 'n' is varied twice"},
        {"vary spot = 1\nholds spott", "fault at 2: "},
        {"vary spot = 1\nsays ${spto}", "fault at 2: "},
        {"vary _me = MT, T9\nholds 1", "fault at 1: no player has the name or ID 'T9'; unless"},
        {"fire Ecko", "fault at 1: no trigger is named 'Ecko'; did you mean 'Echo'?"},
        {"wait -1\nholds 1", "fault at 1: a wait must be from 0 to 86400 seconds"},
        {"seats MT\nholds 1", "fault at 1: the seats must be 4 or 8"},
        {"holds 1\n[20:00] oops", "fault at 2: a parsed line must start like"},
        {"vary a = 1..1000\nvary b = 1..101\nholds 1",
         "fault at 2: the test is past the limit of 100000 runs; each combination"},
    };
    check_verdicts(cases, sizeof cases / sizeof *cases);
}

static void a_test_runs_as_people_save_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\xEF\xBB\xBFvary n = 1, 2\r\nsend say ${n}\r\nsays ${n}\r\n\x1A", "2 passed"},
        {"＃ 注\nvary　n＝1，2\nset　v:a＝${n}\nholds ${v:a} = n", "2 passed"},
        {"\u200B  Send\u00A0say a b\nSAYS\u00A0a\u00A0b\u00A0", "1 passed"},
        {"[20:00:10.000]\u00A0StartsCasting\u00A014:40000001:B:9A01:S:0:B:4:110:100\nsays E",
         "1 passed"},
    };
    check_verdicts(cases, sizeof cases / sizeof *cases);
    static const char utf16[] = "\xFF\xFEh\0o\0l\0d\0s\0 \0001\0\r\0\n";
    tx_engine *engine = tx_engine_new(NULL);
    assert_string_equal(verdict_with(engine, usual, utf16, sizeof utf16), "1 passed");
    tx_engine_free(engine);
}

typedef struct watcher {
    tx_test *test;
    size_t ticks, call_out_line;
} watcher;

static void watch(void *user, const tx_report *report)
{
    watcher *w = user;
    w->ticks += report->type == TX_REPORT_TICK;
    w->call_out_line = report->verb && report->log_line ? report->log_line : w->call_out_line;
    tx_error error;
    assert_null(tx_test_play(w->test, 0, NULL, NULL, &error));
    assert_int_equal(error.code, TX_ERROR_BUSY);
}

static void a_host_can_group_and_reopen_runs(void **state)
{
    (void)state;
    static const char text[] = "pack \"sub\\a.xml\"\nvary x = 90, 110\nvary _me = party\n" CAST
                               "${x}:100\nsend late\nsays E\nsays at last";
    tx_engine *engine = tx_engine_new(NULL);
    tx_pack *pack = tx_pack_read(engine, usual, sizeof usual - 1, NULL, NULL, NULL);
    tx_test *test = tx_test_read(engine, text, sizeof text - 1, NULL);
    assert_string_equal(tx_test_wanted_pack(test, 0)->path, "sub/a.xml");
    assert_null(tx_test_wanted_pack(test, 1));
    assert_int_equal(tx_test_add_pack(test, pack, NULL), TX_OK);
    const tx_test_summary *summary = tx_test_summarize(test);
    static const char *const seats[] = {"MT", "ST", "H1", "H2", "D1", "D2", "D3", "D4"};
    for (size_t i = 0; i < 16; i++) {
        const tx_test_run *run = tx_test_play(test, i, NULL, NULL, NULL);
        assert_string_equal(run->seat, seats[i % 8]);
        assert_string_equal(run->label, i < 8 ? "x=90" : "x=110");
        assert_int_equal(run->failure != NULL, i < 8);
    }
    assert_null(tx_test_play(test, 16, NULL, NULL, NULL));
    assert_int_equal(tx_test_add_pack(test, pack, NULL), TX_ERROR_USAGE);

    watcher w = {.test = test};
    const tx_test_run *run = tx_test_play(test, 2, watch, &w, NULL);
    assert_string_equal(run->failure->expected, "E");
    assert_string_equal(run->failure->came, "W");
    assert_string_equal(run->failure->trigger->name, "Side");
    assert_true(w.ticks >= 3);
    assert_int_equal(w.call_out_line, 4);
    assert_int_equal(tx_player(tx_simulator_state(tx_test_simulator(test))), 0x10FF0003);
    assert_true(summary->passed == 8 && summary->failed == 8 && summary->group_count == 1);
    assert_int_equal(summary->groups->count, 8);
    assert_string_equal(summary->groups->shared, "x=90");
    tx_test_free(test);
    tx_pack_free(pack);
    tx_engine_free(engine);
}

/* ---- Making a test ---- */

#define AT(type, seconds, fields) \
    type "|2025-03-01T20:00:" seconds ".0000000+01:00|" fields "|0123456789abcdef\n"
#define MEMBER(id, name, job) \
    AT("03", "00", id "|" name "|" job "|64|0000|49|Tonberry|0|0|1|1|1|1|||100|100|0|0")

/* clang-format off */
static const char private_log[] =
    AT("01", "00", "3E7|Tower")
    AT("02", "00", "1071ABCD|Nia Vell")
    MEMBER("1071ABCD", "Nia Vell", "18") MEMBER("1072ABCD", "Oro Dask", "13")
    MEMBER("1073ABCD", "云间月", "22") MEMBER("1074ABCD", "Pim Sool", "19")
    MEMBER("1075ABCD", "Rue Tann", "15")
    AT("11", "00", "4|1071ABCD|1072ABCD|1073ABCD|1074ABCD")
    AT("12", "00", "24|1|2|3|4000174ACCOUNT")
    AT("00", "01", "000D|Far Friend|my address is Elm Street")
    AT("260", "02", "1|1|1|1")
    AT("271", "03", "40000001|0|00|00|80|100|0")
    AT("271", "04", "40000001|0|00|00|90|100|0")
    AT("271", "04", "40000002|0|00|00|70|100|0")
    AT("00", "05", "000E|Far FriendTonberry|mark nia and 云间月, Rue TannTonberry ${v:a} $$1 $x ¤{")
    AT("261", "06", "Change|1072ABCD|Name|Oro Dask|CurrentWorldID|73|WorldName|Tonberry|Pet|Oro Dask's bird|Wide|000000001072ABCD")
    AT("268", "06", "1074ABCD|49|5|00|Pim Sool")
    AT("35", "07", "40000001|Boss|1072ABCD|Oro Dask|0|0|0054")
    AT("33", "09", "8003|4000000F")
    AT("35", "30", "40000002|Add|1073ABCD|云间月|0|0|0054")
    AT("25", "31", "1076ABCD|Pim Sool|40000002|Add")
    AT("00", "32", "0038||hook https://example.org/hunter2")
    AT("00", "33", "0018|Far Friend|the company meets at Elm Street")
    AT("00", "34", "0038||ready");
/* clang-format on */

static const char nosy[] = PACK(
    TRIGGER("Mark", " 00:000E:(?&lt;who&gt;[^:]*):mark (?&lt;what&gt;.*)", SAY("${who}: ${what}"))
        TRIGGER("Count", " 10C:", SAY("${_event}")) TRIGGER("Memory", " 105:", SAY("${_event}"))
            TRIGGER("Tether", " 23:(?&lt;id&gt;.{8}):[^:]*:(?&lt;to&gt;.{8})",
                    SAY("${if: ${_entity[${id}].X} > 100 ? E : W} ${_entity[${to}].Name}"
                        "${v:suffix}${pv:token}")));

/* The test, or else the error's message. It lasts until the next call. */
static const char *make_with(tx_engine *engine, const char *xml, tx_test_plan plan)
{
    static char made[4096];
    tx_error error = {TX_ERROR_MEMORY, .message = "out of memory"};
    tx_pack *pack = tx_pack_read(engine, xml, strlen(xml), NULL, NULL, &error);
    tx_test_maker *maker = pack ? tx_test_maker_new(engine, &plan) : NULL;
    bool ok =
        maker && tx_test_maker_add_pack(maker, pack, "a.xml", &error) == TX_OK &&
        tx_test_maker_feed(maker, private_log, sizeof private_log - 1, &error) == TX_OK &&
        (tx_test_maker_has_enough(maker) || tx_test_maker_feed(maker, "", 0, &error) == TX_OK);
    const char *text = ok ? tx_test_maker_write(maker, &error) : NULL;
    snprintf(made, sizeof made, "%s", text ? text : error.message);
    tx_test_maker_free(maker);
    tx_pack_free(pack);
    return made;
}

static const char *make(const char *xml, tx_test_plan plan)
{
    tx_engine *engine = tx_engine_new(NULL);
    const char *made = make_with(engine, xml, plan);
    tx_engine_free(engine);
    return made;
}

static void a_made_test_passes_and_gives_nobody_away(void **state)
{
    (void)state;
    const char *made = make(nosy, (tx_test_plan){.pull = 1});
    assert_string_equal(verdict_of(nosy, made), "1 passed");
    static const char *const secrets[] = {"Nia", "nia",  "Oro",  "云间月",           "Pim",
                                          "Rue", "Far",  "ABCD", "Tonberry",         "ACCOUNT",
                                          "Elm", ":49:", ":73:", "0123456789abcdef", "Add"};
    for (size_t i = 0; i < sizeof secrets / sizeof *secrets; i++)
        assert_lacks(made, secrets[i]);
    assert_contains(made, "\nvary _me = H1\n");
    assert_contains(made, "\nsays Someone: H1 and D1, Player 9World ¤{v:a} ¤¤1 $x ?{\n");
    assert_true(tx_test_is_unedited(made, strlen(made)));
    assert_false(tx_test_is_unedited(made, strlen(made) - 1));
}

static void namesakes_get_different_names(void **state)
{
    (void)state;
    assert_contains(make(PACK(TRIGGER("T", " 19:.{8}:([^:]*)", SAY("$1"))), (tx_test_plan){0}),
                    "\nsays Player 9\n");
    assert_contains(
        make(PACK(TRIGGER("T", " 19:(.{8})", SAY("${if: 0x$1 = 0x${_me.ID} ? you : }"))),
             (tx_test_plan){.player = "1076ABCD"}),
        "\nsays you\n");
}

/* Without its position the boss would be in the west too, but that position was read. */
static void a_made_test_keeps_just_what_was_read(void **state)
{
    (void)state;
    assert_string_equal(
        strchr(make(nosy, (tx_test_plan){.log_line = 18, .player = "云间月"}), '\n'),
        "\npack a.xml\nvary _me = D1\n\n"
        "[20:00:04.000] 271 10F:40000001:0:00:00:90:100:0\n"
        "[20:00:07.000] Tether 23:40000001:Boss:10FF0001:MT:0:0:0054\n"
        "says W MT\n");
}

static void a_made_test_sets_variables_but_no_secrets(void **state)
{
    (void)state;
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *start = tx_state_new(engine);
    tx_set(start, TX_SCALARS, "suffix", " with Pim Sool", TX_STRLEN, NULL);
    tx_set(start, TX_SCALARS, "unread", "1", TX_STRLEN, NULL);
    tx_set(start, TX_PERSISTENT_SCALARS, "token", "hunter2", TX_STRLEN, NULL);
    const char *made = make_with(engine, nosy, (tx_test_plan){.log_line = 18, .state = start});
    assert_contains(made, "\nset v:suffix = \" with D2\"\n");
    assert_lacks(made, "unread");
    assert_lacks(made, "hunter2");
    tx_state_free(start);
    tx_engine_free(engine);

    static const char configuration[] =
        "<Configuration><Root Name='R' Enabled='true'><Triggers>" TRIGGER(
            "T", " 23:",
            SAY("key ${pv:key}!")) "</Triggers></Root><PersistentVariables><Scalar>"
                                   "<Item><Key><string>key</string></Key><Value><VariableScalar><Value>hunter2</Value></VariableScalar></Value>"
                                   "</Item></Scalar></PersistentVariables></Configuration>";
    assert_contains(make(configuration, (tx_test_plan){.pull = 1}), "\nsays key ${pv:key}!\n");
}

static void a_made_test_has_only_the_keys_that_call_outs_need(void **state)
{
    (void)state;
    static const char pack[] = PACK(TRIGGER(
        "T", " 23:",
        SAY("${pd:cfg[a side]}${if: ${f:length:${pd:cfg[env]}} > 99 ? ! : }") "<Action ActionType='DiscordWebhook' DiscordWebhookMessage='${pd:cfg[pin]}'/>"));
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *start = tx_state_new(engine);
    tx_set_typed(start, TX_PERSISTENT_DICTS, "cfg",
                 "a side=in, pin=7391, friend=Far Away, token=1, env=PC Alice", TX_STRLEN, NULL);
    const char *made = make_with(engine, pack, (tx_test_plan){.pull = 1, .state = start});
    assert_contains(made, "\n\nset \"pd:cfg[a side]\" = \"in\"\n[");
    assert_lacks(made, "Alice");
    made = make_with(engine, PACK(TRIGGER("T", " 23:", SAY("${pd:cfg.size}"))),
                     (tx_test_plan){.pull = 1, .state = start});
    assert_contains(made, "\nset pd:cfg[pin] = \"\"\n");
    tx_state_free(start);
    tx_engine_free(engine);
}

static void a_made_test_has_only_the_values_that_are_read(void **state)
{
    (void)state;
    static const char pack[] = PACK(
        TRIGGER("T", " 23:", SAY("${ev:owner} ${l:friends.size} ${l:sides[2]} ${t:spots[2][1]}")));
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *start = tx_state_new(engine);
    tx_set_typed(start, TX_SCALARS, "owner", "Doe, \"Jane\"", TX_STRLEN, NULL);
    tx_set_typed(start, TX_LISTS, "friends", "Ann|Lee, 'Ray, Bob'", TX_STRLEN, NULL);
    tx_set_typed(start, TX_LISTS, "sides", "Cy, in, Di", TX_STRLEN, NULL);
    tx_set_typed(start, TX_TABLES, "spots", "Ed, north | Flo, 'a|b'", TX_STRLEN, NULL);
    const char *made = make_with(engine, pack, (tx_test_plan){.pull = 1, .state = start});
    assert_contains(made, "\nset v:owner = \"\"\n"
                          "set l:friends = \"\", \"\"\n"
                          "set l:sides = \"\", in, \"\"\n"
                          "set t:spots = \"\", north | \"\", \"\"\n");
    assert_contains(made, "\nsays 1 2 in north\n");
    tx_state_free(start);
    tx_engine_free(engine);
}

static void private_chat_stays_out_even_if_it_is_read_aloud(void **state)
{
    (void)state;
    const char *made =
        make(PACK(TRIGGER("T", " 00:00(0D|18|38):[^:]*:(.*)", SAY("$2"))), (tx_test_plan){0});
    assert_contains(made, "\n\n[20:00:34.000] ChatLog 00:0038::ready\nsays ready\n");
}

static void a_made_test_keeps_given_seats(void **state)
{
    (void)state;
    static const char seated[] = PACK(TRIGGER("T", " 23:", SAY("seat ${v:myIdx}")));
    const char *made =
        make(seated, (tx_test_plan){.pull = 1, .seats = "Pim Sool, Oro Dask, Nia Vell, 云间月"});
    assert_contains(made, "\nseats MT, H1, D1, D2\n");
    assert_contains(made, "\nsays seat 3\n");
}

#define BY_NAME(name) TRIGGER("T", " 23:.{8}:Boss:.{8}:(" name "):", SAY("to ${1}"))

static void renaming_loses_no_call_out_in_silence(void **state)
{
    (void)state;
    assert_contains(make(PACK(BY_NAME("[A-Za-z]+ [A-Za-z]+")), (tx_test_plan){0}),
                    "\nsays to Main Tank\n");
    assert_contains(
        make(PACK(BY_NAME("[^:]+") TRIGGER("U", "Oro Dask:0", SAY("Oro!"))), (tx_test_plan){0}),
        "real name, ID or world: 1\n");
    assert_contains(make(PACK(BY_NAME("Oro Dask")), (tx_test_plan){0}),
                    "only with a player's real");
}

static void no_test_is_made_that_would_fail(void **state)
{
    (void)state;
    assert_contains(make(nosy, (tx_test_plan){.pull = 2}), "there is no call-out");
    assert_contains(make(nosy, (tx_test_plan){.player = "Nobody"}), "no player has the name");
    assert_contains(make(PACK(TRIGGER("A", " 23:", SAY("a")) TRIGGER("B", " 23:", SAY("${n:1/0}"))),
                         (tx_test_plan){0}),
                    "no test would pass: ");
}

/* ---- Memory ---- */

static const char *run_a_failing_test(tx_engine *engine)
{
    static const char text[] = "pack a.xml\nvary x = 90, 110\nvary _me = MT, H1\nset v:a = ${x}\n"
                               "set y = 1\n" CAST "${x}:100\nwait 1\nfire Late\nholds y\nsays E";
    return verdict_with(engine, usual, text, sizeof text - 1);
}

static const char *make_a_test(tx_engine *engine)
{
    return make_with(engine, PACK(TRIGGER("T", " 23:", SAY("${_me.Name}"))),
                     (tx_test_plan){.pull = 1});
}

static void check_starving(const char *(*job)(tx_engine *engine), size_t stride)
{
    heap memory = {0};
    tx_engine *engine = heap_engine(&memory, NULL);
    char *expected = strdup(job(engine));
    tx_engine_free(engine);
    for (size_t total = memory.requests, at = 2; at <= total; at += stride) {
        memory = (heap){.fail_at = at, .keeps_failing = at % 2};
        engine = heap_engine(&memory, NULL);
        const char *result = engine ? job(engine) : expected;
        if (strcmp(result, expected) != 0 && !strstr(result, "out of memory"))
            fail_msg("without request %zu: %s", at, result);
        tx_engine_free(engine);
        assert_true(memory.in_use == 0 && memory.misuses == 0);
    }
    free(expected);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    check_starving(run_a_failing_test, 1);
    check_starving(make_a_test, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_pass_and_fail_by_the_rules),
        cmocka_unit_test(a_dict_that_is_set_keeps_the_defaults_that_it_lacks),
        cmocka_unit_test(start_up_triggers_fire_in_each_run),
        cmocka_unit_test(a_failure_names_a_missing_repository),
        cmocka_unit_test(a_runaway_speaker_takes_little_memory),
        cmocka_unit_test(a_faulty_test_gets_its_line_and_a_hint),
        cmocka_unit_test(a_test_runs_as_people_save_it),
        cmocka_unit_test(a_host_can_group_and_reopen_runs),
        cmocka_unit_test(a_made_test_passes_and_gives_nobody_away),
        cmocka_unit_test(namesakes_get_different_names),
        cmocka_unit_test(a_made_test_keeps_just_what_was_read),
        cmocka_unit_test(a_made_test_sets_variables_but_no_secrets),
        cmocka_unit_test(a_made_test_has_only_the_keys_that_call_outs_need),
        cmocka_unit_test(a_made_test_has_only_the_values_that_are_read),
        cmocka_unit_test(private_chat_stays_out_even_if_it_is_read_aloud),
        cmocka_unit_test(a_made_test_keeps_given_seats),
        cmocka_unit_test(renaming_loses_no_call_out_in_silence),
        cmocka_unit_test(no_test_is_made_that_would_fail),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
