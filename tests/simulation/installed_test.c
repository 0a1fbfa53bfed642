/* The stand-ins for an installed set-up, beyond what the cases can say. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/simulator_fixture.h"

#define CONFIGURATION(attributes, triggers, rest) \
    "<Configuration " attributes "><Root Id='F0'><Triggers>" triggers "</Triggers></Root>" rest \
    "</Configuration>"
#define TRIGGER(name, attributes, actions) \
    "<Trigger Name='" name "' Id='" name "' Sequential='true' " attributes "><Actions>" actions \
    "</Actions></Trigger>"
#define ON(name, regex, actions) \
    TRIGGER(name, "Enabled='true' RegularExpression='" regex "'", actions)
#define SAY(text) "<Action ActionType='UseTTS' UseTTSTextExpression='" text "'/>"
#define SCRIPT(text) "<Action ActionType='ExecuteScript' ExecScriptExpression='" text "'/>"
#define COMMAND(text) \
    "<Action ActionType='NamedCallback' NamedCallbackName='Command' NamedCallbackParam='" text "'/>"
#define FORM(options) SCRIPT("new ConfigInfo(\"\", \"1\", \"\", \"cfg\");" options)
#define REPLACE(scope, from, to) \
    "<Substitutions><Substitution Scope='" scope "' SearchFor='" from "' ReplaceWith='" to \
    "'/></Substitutions>"
#define REPOSITORY(attributes, states) \
    "<RepositoryRoot><Repositories><Repository Name='R' Address='a' " attributes ">" states \
    "</Repository></Repositories></RepositoryRoot>"
#define CONSTANT(name, value) \
    "<Item><Key><string>" name "</string></Key><Value><VariableScalar><Value>" value \
    "</Value></VariableScalar></Value></Item>"
#define ECHO(second, text) "00|2025-03-01T20:15:" second "0000+01:00|0038||" text "|\n"
#define GO ECHO("00.000", "go")

static const char *play(const char *log)
{
    assert_int_equal(play_lines(&run, log, strlen(log)), TX_OK);
    return run.text;
}

static void a_live_host_hears_of_each_new_seating(void **state)
{
    (void)state;
    uint32_t ids[TX_PARTY_SIZE];
    open_run(CONFIGURATION("", ON("A", "go", SAY("${v:myIdx}${v:myIdx_isTM}")), ""));
    assert_int_equal(tx_simulator_seats(run.simulator, ids), 0);
    assert_int_equal(tx_simulator_stand_in(run.simulator, 1740856500000, false, NULL), TX_OK);
    assert_contains(play(ECHO("00.000", " d3 ") GO), "seats the seats are MT D3, ST ST,");
    assert_contains(run.text, "A tts 70\n");
    assert_int_equal(tx_simulator_seats(run.simulator, ids), 8);
    assert_int_equal(ids[6], 0x10FF0001);
    assert_int_equal(tx_simulator_set_seats(run.simulator, "a", NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_set_seats(run.simulator, "D4,MT,H1,H2", NULL), TX_OK);
    assert_contains(play(GO), "A tts 20\n");
}

static void notes_name_the_settings(void **state)
{
    (void)state;
    assert_string_equal(
        reports_of(
            CONFIGURATION(
                "",
                TRIGGER("F", "",
                        FORM("new OptionTxt(\"\", \"a\", \"1\"); new OptionTxt(\"\", \"A\", \"2\");"
                             "new OptionChk(\"\", \"b\", b); new OptionChk(\"\", c);"))
                    TRIGGER("G", "", SCRIPT("new ConfigInfo(a, b, c, d)"))
                        ON("A", "go", SAY("${pd:cfg[a]} ${pd:cfg.size}")),
                ""),
            GO),
        "0 F settings the settings in pd:cfg are the author's defaults, where unset\n"
        "0 F unread-settings some defaults of pd:cfg could not be read: b, OptionChk\n"
        "0 G unread-settings the name of this settings form could not be read, so its settings are unset\n"
        "0 A tts 2 3\n");
}

static void a_form_that_has_run_is_a_callback(void **state)
{
    (void)state;
    assert_contains(
        reports_of(
            CONFIGURATION(
                "", ON("A", "go", SAY("${ecallback:CFG}") FORM("") SAY("${ecallback:CFG}!")), ""),
            GO),
        "tts 0\n0 A script new ConfigInfo(\"\", \"1\", \"\", \"cfg\");\n0 A tts 1!\n");
}

static tx_pack *read_repository(const char *xml)
{
    return tx_pack_read_repository(tx_pack_repository(run.pack, 0), xml, strlen(xml), NULL, NULL,
                                   NULL);
}

#define EXPORT \
    "<TriggernometryExport><ExportedFolder Id='B' Enabled='false'><Triggers>" TRIGGER( \
        "B", "RegularExpression='go'", \
        SAY("b")) ON("C", "go", \
                     SAY("c")) ON("D", "go", \
                                  SAY("d") "<Action ActionType='Loop'><LoopActions>" FORM( \
                                      "") "</LoopActions></Action>") \
        ON("E", "go", \
           SAY("e") "<Action ActionType='DiskFile' Enabled='false'/>") "</Triggers></ExportedFolder></TriggernometryExport>"

static void a_repository_has_the_players_flags_and_permissions(void **state)
{
    (void)state;
    open_run(CONFIGURATION(
        "StartupTriggerId='D'", "",
        REPOSITORY("NewBehavior='AlwaysEnable' AllowDiskOperations='false'",
                   "<FolderStates><RepositoryItem Id='E' Enabled='false'/></FolderStates>"
                   "<TriggerStates><RepositoryItem Id='c' Enabled='false'/>"
                   "<RepositoryItem Id='C' Enabled='true'/></TriggerStates>")));
    assert_string_equal(tx_pack_repository(run.pack, 0)->file,
                        "0cc175b9c0f1b6a831c399e269772661.xml");
    assert_null(tx_pack_repository(run.pack, 1));
    assert_null(tx_pack_read_repository(NULL, "", 0, NULL, NULL, NULL));
    assert_null(read_repository("<"));
    tx_pack *pack = read_repository(EXPORT);
    assert_int_equal(tx_simulator_add_pack(run.simulator, pack, NULL), TX_OK);
    assert_string_equal(play(GO), "0 not-allowed 'D' never fires, since its repository lacks the "
                                  "permission AllowScriptExecution\n0 B tts b\n0 E tts e\n");
    close_run();
    tx_pack_free(pack);
    open_run("<Configuration><RepositoryRoot Enabled='false'><Repository Enabled='true'>"
             "<RepositoryItem/></Repository></RepositoryRoot></Configuration>");
    assert_null(tx_pack_repository(run.pack, 0));
}

static void start_up_triggers_fire_once_before_the_first_line(void **state)
{
    (void)state;
#define TWO TRIGGER("A", "", SAY("a[${_event}]")) ON("B", "go", SAY("b[${_timestamp}]"))
    assert_string_equal(reports_of(CONFIGURATION("StartupTriggerId='A'", TWO, ""), GO),
                        "0 A tts a[]\n0 B tts b[1740856500]\n");
    assert_string_equal(
        reports_of(CONFIGURATION("StartupTriggerId='F0' StartupTriggerType='Folder'", TWO, ""),
                   ECHO("00.000", "no")),
        "0 A tts a[]\n0 B tts b[1740856500]\n");
    size_t length = run.length;
    assert_int_equal(tx_simulator_replace_pack(run.simulator, run.pack, run.pack, NULL), TX_OK);
    assert_int_equal(strlen(play("")), length);
}

static void constants_come_from_the_state_the_file_or_the_simulator(void **state)
{
    (void)state;
    static const char pack[] = CONFIGURATION(
        "",
        ON("A", "go",
           SAY("${_const[a]} ${_const[TelestoPort]} ${_const[TriggernometryVersionRevision]}")),
        "<Constants>" CONSTANT("a", "file") CONSTANT("TelestoPort", "1")
            CONSTANT("TriggernometryVersionRevision", "9") "</Constants>");
    assert_string_equal(reports_of(pack, GO), "0 A tts file 1 2\n");
    tx_set(run.state, TX_SPECIALS, "_const[a]", "state", TX_STRLEN, NULL);
    tx_set(run.state, TX_SPECIALS, "_pluginversion", "1.2.0.76", TX_STRLEN, NULL);
    assert_int_equal(tx_simulator_add_pack(run.simulator, run.pack, NULL), TX_OK);
    assert_contains(play(GO), "A tts state 1 76\n");
}

static void substitutions_reach_conditions_and_packs_that_have_run(void **state)
{
    (void)state;
    static const char added[] =
        CONFIGURATION("", "",
                      REPLACE("NumericExpression", "R", "6") REPLACE("StringExpression", "x", "y")
                          REPLACE("TextToSpeech", "", "z"));
    open_run(CONFIGURATION(
        "",
        ON("A", "go (.*)",
           "<Action ActionType='UseTTS' UseTTSTextExpression='x $1'><Condition Grouping='And'>"
           "<ConditionSingle ExpressionL='R / 2' ExpressionR='3' ConditionType='NumericEqual'/>"
           "<ConditionSingle ExpressionL='x' ExpressionR='y' ConditionType='StringEqualCase'/>"
           "</Condition></Action>"),
        ""));
    assert_lacks(play(ECHO("00.000", "go 1")), "tts");
    tx_pack *pack = tx_pack_read(run.engine, added, strlen(added), NULL, NULL, NULL);
    assert_int_equal(tx_simulator_add_pack(run.simulator, pack, NULL), TX_OK);
    assert_contains(play(ECHO("00.000", "go ${n:1}x")), "A tts y ${n:1}y\n");
    close_run();
    tx_pack_free(pack);
}

static void substitutions_reach_a_sort_key_that_has_run(void **state)
{
    (void)state;
#define ON_LIST(operation, text) \
    "<Action ActionType='ListVariable' ListVariableName='l' ListVariableTarget='l' " \
    "ListVariableOp='" operation "' ListVariableExpression='" text "'/>"
    static const char added[] = CONFIGURATION("", "", REPLACE("NumericExpression", "7", "-7"));
    open_run(CONFIGURATION("",
                           ON("A", "go",
                              ON_LIST("Build", ",2,1,3") ON_LIST("SortByKeys", "n+:7 * ${_this}")
                                  SAY("${l:l.join}")),
                           ""));
    assert_contains(play(GO), "A tts 1,2,3\n");
    tx_pack *pack = tx_pack_read(run.engine, added, strlen(added), NULL, NULL, NULL);
    assert_int_equal(tx_simulator_add_pack(run.simulator, pack, NULL), TX_OK);
    assert_contains(play(GO), "A tts 3,2,1\n");
    close_run();
    tx_pack_free(pack);
}

static void substitutions_cannot_swell_a_text_without_end(void **state)
{
    (void)state;
#define SWELL REPLACE("CaptureGroup", "g", "gggggggggggggggggggggggggggggggg")
    tx_engine_set_limit((tx_engine *)run.engine, TX_LIMIT_TEXT, 1000);
    assert_contains(reports_of(CONFIGURATION("", ON("A", "go", SAY("$0")), SWELL SWELL SWELL), GO),
                    "A error");
}

static void an_echo_is_a_whole_line_and_pairs_within_two_seconds(void **state)
{
    (void)state;
#define ECHOES(source) \
    CONFIGURATION("", \
                  ON("A", "go", COMMAND("/echo  a:b ") COMMAND("/e  ")) \
                      TRIGGER("B", "Enabled='true' RegularExpression='a:b' Source='" source "'", \
                              "<Action ActionType='LogMessage' LogMessageText='${_event}'/>"), \
                  "")
    assert_contains(reports_of(ECHOES("FFXIVNetwork"), GO),
                    " 00|2025-03-01T20:15:00.0000000+01:00|0038||a:b|0000000000000000\n");
    const char *reports = reports_of(ECHOES("Log"), GO ECHO("01.000", "go") ECHO("02.000", "a:b")
                                                        ECHO("03.001", "a:b") ECHO("05.001", "go")
                                                            ECHO("05.002", "go"));
    static const char *const times[] = {"00.000", "01.000", "03.001", "05.002"};
    for (size_t i = 0; i < COUNT(times); i++) {
        assert_non_null(reports = strstr(reports, "[20:15:"));
        assert_memory_equal(reports += strlen("[20:15:"), times[i], strlen(times[i]));
    }
    assert_lacks(reports, "[20:15:");
}

static bool ignore_bytes(void *user, const char *bytes, size_t length)
{
    (void)user, (void)bytes, (void)length;
    return true;
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    static const char pack[] = CONFIGURATION(
        "StartupTriggerId='A'",
        ON("A", "g(o)",
           FORM("new OptionChk(\"\", \"a\"); new OptionChk(a); RegisterNamedCallback(\"b\");")
               COMMAND("/e x") SAY("${v:myIdx} o")),
        REPOSITORY("AllowScriptExecution='true'",
                   "<TriggerStates><RepositoryItem Id='C'/></TriggerStates>")
            REPLACE("CaptureGroup StringExpression NumericExpression TextToSpeech", "o", "o"));
    size_t at = 0;
    do {
        memory.refusals = 0;
        memory.fail_at = memory.requests + ++at;
        tx_pack *repository = NULL;
        if (open_simulation(&run, pack, strlen(pack))) {
            tx_simulator_add_pack(run.simulator, repository = read_repository(EXPORT), NULL);
            tx_simulator_replace_pack(run.simulator, repository, NULL, NULL);
            tx_simulator_stand_in(run.simulator, 1740856500000, false, NULL);
            tx_simulator_feed(run.simulator, GO, strlen(GO) - 1, NULL);
            tx_simulator_free(tx_simulator_copy(run.simulator, NULL, NULL));
            tx_simulator_write_state(run.simulator, NULL, 0, ignore_bytes, NULL, NULL);
        }
        close_run();
        tx_pack_free(repository);
    } while (memory.refusals > 0);
    assert_true(at > 100);
}

#define test(name) cmocka_unit_test_setup_teardown(name, set_up_run, tear_down_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        test(a_live_host_hears_of_each_new_seating),
        test(notes_name_the_settings),
        test(a_form_that_has_run_is_a_callback),
        test(a_repository_has_the_players_flags_and_permissions),
        test(start_up_triggers_fire_once_before_the_first_line),
        test(constants_come_from_the_state_the_file_or_the_simulator),
        test(substitutions_reach_a_sort_key_that_has_run),
        test(substitutions_reach_conditions_and_packs_that_have_run),
        test(substitutions_cannot_swell_a_text_without_end),
        test(an_echo_is_a_whole_line_and_pairs_within_two_seconds),
        test(a_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests_name("installed", tests, NULL, NULL);
}
