/* The simulator beyond its cases: the index, limits, notes, explanations and a live host. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/random.h"
#include "support/simulator_fixture.h"

#define FOLDER(attributes, triggers) \
    "<TriggernometryExport><ExportedFolder Name='F' Enabled='true' " attributes \
    "><Triggers>" triggers "</Triggers></ExportedFolder></TriggernometryExport>"
#define PACK(triggers) FOLDER("", triggers)
#define TRIGGER(name, attributes, actions) \
    "<Trigger Enabled='true' Name='" name "' " attributes "><Actions>" actions \
    "</Actions></Trigger>"
#define ON_GO(actions) PACK(TRIGGER("A", "RegularExpression='go' Sequential='true'", actions))
#define SAY(text) "<Action ActionType='UseTTS' UseTTSTextExpression='" text "'/>"
#define SEND(text) "<Action ActionType='LogMessage' LogProcess='true' LogMessageText='" text "'/>"
#define LOOP(attributes, actions) \
    "<Action ActionType='Loop' " attributes "><LoopActions>" actions "</LoopActions></Action>"
#define ECHO(second, text) "00|2025-03-01T20:15:" second ".0000000+01:00|0038||" text "|\n"
#define GO ECHO("00", "go")

/* ---- The index ---- */

static void write_pattern(FILE *out, uint64_t *seed, int depth)
{
    static const char *const atoms[] = {
        "abab", "ab:a",    "b:",   "a",     "b",      "A",     ":",   "ba",  "\\x61",     "\\|",
        "[ab]", "[a-b]",   "[^a]", "[:-b]", "[\\]a]", ".",     "\\w", "\\b", "^",         "$",
        "目标", "\\u76EE", "(?i)", "(?x) ", "(?m)",   "(?#b)", "\\1", "a{",  "(?&lt;=a)", "\\072"};
    static const char *const groups[] = {"(", "(?:", "(?=", "(?!", "(?i:", "(?&gt;", "(?&lt;n&gt;"};
    static const char *const counts[] = {"?",    "*",  "+",   "{2}", "{0,2}",
                                         "{1,}", "+?", "{0}", "{01}"};
    for (size_t left = 1 + random_below(seed, 4); left > 0; left--) {
        size_t roll = random_below(seed, 12);
        if (roll == 0 && depth < 3) {
            fputs(groups[random_below(seed, COUNT(groups))], out);
            write_pattern(out, seed, depth + 1);
            fputc(')', out);
        } else {
            fputs(atoms[random_below(seed, roll < 8 ? 8 : COUNT(atoms))], out);
        }
        roll = random_below(seed, 10);
        fputs(roll == 0               ? counts[random_below(seed, COUNT(counts))]
              : roll == 1 && left > 1 ? "|"
                                      : "",
              out);
    }
}

/* Messages are used as the events, since a pattern can then meet the very start of its subject. */
static char *random_pack(uint64_t *seed)
{
    static const char *const pieces[] = {"ab", "a", "b",    ":", "abab",
                                         "AB", "|", "目标", "]", "&#10;"};
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("<TriggernometryExport><ExportedFolder Enabled='true'><Triggers>", out);
    for (int i = 0; i < 200; i++) {
        fprintf(out, "<Trigger Enabled='true' Source='Endpoint' Name='%d' RegularExpression='", i);
        write_pattern(out, seed, 0);
        fputs("'/>", out);
    }
    fputs("<Trigger Enabled='true' Name='Sender' RegularExpression='go'><Actions>", out);
    for (int i = 0; i < 60; i++) {
        fputs("<Action ActionType='LogMessage' LogProcess='true' LogMessageTarget='Endpoint' "
              "LogMessageText='",
              out);
        for (size_t left = random_below(seed, 14); left > 0; left--)
            fputs(pieces[random_below(seed, COUNT(pieces))], out);
        fputs("'/>", out);
    }
    fputs("</Actions></Trigger></Triggers></ExportedFolder></TriggernometryExport>", out);
    fclose(out);
    return text;
}

static void the_index_changes_no_report(void **state)
{
    (void)state;
    run.traces = true;
    for (uint64_t round = 1; round <= 30; round++) {
        char *pack = random_pack(&(uint64_t){round});
        run.every_regex = false;
        char *indexed = strdup(reports_of(pack, GO));
        run.every_regex = true;
        assert_true(strlen(indexed) > 20000);
        if (strcmp(indexed, reports_of(pack, GO)) != 0)
            fail_msg("the reports differ for the seed %d", (int)round);
        free(indexed);
        free(pack);
    }
}

/* ---- Limits ---- */

static void a_loop_does_not_run_through_a_gap_of_years(void **state)
{
    (void)state;
    const char *pack =
        ON_GO(LOOP("LoopDelayExpression='100'", "<Action ActionType='Placeholder'/>"));
    assert_string_equal(reports_of(pack, GO "00|2025-03-02T06:00:00.0000000+01:00|0038||x|\n"), "");
    assert_contains(reports_of(pack, GO "00|2035-03-01T20:15:00.0000000+01:00|0038||x|\n"),
                    "'A' was stopped: it did the work of 2000000 actions between two lines");
}

static void a_runaway_trigger_is_stopped_by_name(void **state)
{
    (void)state;
    static const char *const packs[] = {
        ON_GO(LOOP("", "<Action ActionType='Placeholder'/>")),
        ON_GO(LOOP("LoopDelayExpression='-5'", "<Action ActionType='Placeholder'/>")),
        ON_GO(SEND("go")),
        ON_GO(SEND("go") SEND("go")),
        ON_GO(SEND("${_event}${_event}")),
        PACK(TRIGGER("A", "RegularExpression='go' Id='1'",
                     "<Action ActionType='Trigger' TriggerId='1' TriggerForce='true' "
                     "ExecutionDelayExpression='1'/>"
                     "<Action ActionType='Trigger' TriggerId='1' TriggerForce='true'/>")),
        ON_GO(LOOP("", "<Action ActionType='ListVariable' ListVariableOp='SetAll' "
                       "ListVariableIndex='100000' ListVariableExpression='${_idx}'/>")),
    };
    for (size_t i = 0; i < COUNT(packs); i++) {
        const char *stop = strstr(reports_of(packs[i], GO ECHO("01", "go")), " A error ");
        assert_non_null(stop);
        assert_contains(stop, "the trigger 'A' was stopped");
        assert_null(strstr(stop + 1, " A error "));
    }
}

static void a_huge_variable_is_refused_and_the_run_goes_on(void **state)
{
    (void)state;
#define THEN_SAY(action) \
    PACK(TRIGGER("A", "RegularExpression='go'", "<Action " action "/>" SAY("on")))
    static const char *const packs[] = {
        THEN_SAY("ActionType='ListVariable' ListVariableOp='Set' ListVariableIndex='2000000000'"),
        THEN_SAY("ActionType='ListVariable' ListVariableOp='Insert' ListVariableIndex='1e10'"),
        THEN_SAY("ActionType='ListVariable' ListVariableOp='SetAll' ListVariableIndex='1e9'"),
        THEN_SAY("ActionType='TableVariable' TableVariableOp='Resize' TableVariableX='65536' "
                 "TableVariableY='65536'"),
        THEN_SAY("ActionType='Variable' VariableOp='SetNumeric' VariableExpression='10^30'"),
        THEN_SAY("ActionType='Variable' VariableOp='SetString' VariableName='a${f:chr:0}'"),
        THEN_SAY("ActionType='Variable' VariableOp='QueryJsonPath' VariableExpression='$..a'"),
        THEN_SAY("ActionType='KeyPress' KeypressType='WindowMessageCombo' KeyPressCode='1, x'"),
    };
    for (size_t i = 0; i < COUNT(packs); i++) {
        assert_contains(reports_of(packs[i], GO), "0 A error ");
        assert_contains(run.text, "0 A tts on\n");
        assert_true(memory.peak < 16 << 20);
    }
}

static void a_slow_regex_is_given_up(void **state)
{
    (void)state;
#define SLOW ECHO("00", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")
    tx_engine_set_limit((tx_engine *)run.engine, TX_LIMIT_REGEX_STEPS, 100000);
    static const char *const packs[] = {
        PACK(TRIGGER("A", "RegularExpression='(a+)+$'", SAY("x"))),
        PACK(TRIGGER("A", "RegularExpression='!'",
                     "<Action><Condition><ConditionSingle ConditionType='RegexMatch' "
                     "ExpressionL='${_event}' ExpressionR='(a+)+$'/></Condition></Action>")),
    };
    for (size_t i = 0; i < COUNT(packs); i++) {
        const char *text = reports_of(packs[i], SLOW SLOW SLOW SLOW SLOW);
        size_t errors = 0;
        for (; (text = strstr(text, "A error")); text++)
            errors++;
        assert_int_equal(errors, 3);
    }
}

static void a_slow_regex_in_an_action_is_given_up(void **state)
{
    (void)state;
#define LONG_NAME "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"
    tx_engine_set_limit((tx_engine *)run.engine, TX_LIMIT_REGEX_STEPS, 100000);
    open_run(
        ON_GO("<Action ActionType='Variable' VariableOp='UnsetRegex' VariableName='(a+)+$'/>" SAY(
            "done")));
    tx_set(run.state, TX_SCALARS, LONG_NAME, "1", 1, NULL);
    for (int i = 0; i < 4; i++) {
        if (i == 3)
            tx_unset(run.state, TX_SCALARS, LONG_NAME); /* the regex would now be quick */
        tx_simulator_feed(run.simulator, GO, TX_STRLEN, NULL);
    }
    assert_contains(run.text, "A error");
    assert_lacks(run.text, "done");
}

static void memory_does_not_grow_with_the_log(void **state)
{
    (void)state;
    open_run(
        PACK(TRIGGER("A", "RegularExpression='go (\\d+)' MutexToCapture='m$1'",
                     SAY("$1") SEND("then $1"))
                 TRIGGER("B", "RegularExpression='go 0$'",
                         LOOP("LoopDelayExpression='100'", "<Action ActionType='Placeholder'/>"))));
    size_t settled = 0;
    for (int i = 0; i < 20000; i++) {
        char line[96];
        snprintf(line, sizeof line, "[20:%02d:%02d.%d00] ChatLog 00:0038::go %d", i / 600,
                 i / 10 % 60, i % 10, i);
        assert_int_equal(tx_simulator_feed(run.simulator, line, TX_STRLEN, NULL), TX_OK);
        settled = i == 2000 ? memory.in_use : settled;
    }
    assert_contains(run.text, "1999900 A tts 19999\n");
    assert_true(memory.in_use < settled + 1024);
}

/* ---- What a firing knows ---- */

static void a_firing_answers_its_special_names(void **state)
{
    (void)state;
    assert_string_equal(
        reports_of(PACK(TRIGGER("A", "RegularExpression='go' Id='7'",
                                SAY("${_triggerpath} ${_triggerid} ${_responsecode}${_response}"))),
                   GO),
        "0 A tts F\\A 7 0\n");
    assert_string_equal(reports_of(ON_GO(SAY("${_event}")), ECHO("00", "go ${n:1+1}")),
                        "0 A tts [20:15:00.000] ChatLog 00:0038::go ${n:1+1}\n");
}

static void a_response_belongs_to_the_firing_that_asked(void **state)
{
    (void)state;
    assert_contains(
        reports_of(
            PACK(TRIGGER("A", "RegularExpression='go'",
                         "<Action ActionType='GenericJson' JsonFiringExpression='done'/>" SAY(
                             "${_responsecode}"))
                     TRIGGER("B", "RegularExpression='done'", SAY("${_responsecode}"))),
            GO),
        "0 A tts 200\n0 B tts 0\n");
}

static void operations_set_the_names_that_triggernometry_sets(void **state)
{
    (void)state;
#define LIST(op, more) "<Action ActionType='ListVariable' ListVariableOp='" op "' " more "/>"
#define DICT(op, more) "<Action ActionType='DictVariable' DictVariableOp='" op "' " more "/>"
#define TABLE(op, more) "<Action ActionType='TableVariable' TableVariableOp='" op "' " more "/>"
    static const char *const cases[][2] = {
        {ON_GO(LIST("Build", "ListVariableTarget='l' ListVariableExpression=',a,b'") LIST(
             "Set",
             "ListVariableName='l' ListVariableIndex='-1' ListVariableExpression='${_this}${_idx}'")
                   SAY("${l:l[2]} ${_idx}")),
         "0 A tts b-1 0\n"},
        {ON_GO(TABLE("Build", "TableVariableTarget='t' TableVariableExpression=',;a,b;c,d'") TABLE(
             "Set",
             "TableVariableName='t' TableVariableX='-1' TableVariableY='-2' TableVariableExpression='${_this}${_col}${_row}${_row[1]}'")
                   SAY("${t:t[2][1]} ${_col}")),
         "0 A tts b-1-2a 0\n"},
        {ON_GO(DICT("Build", "DictVariableTarget='d' DictVariableValue='=,a=1,b=2'") DICT(
             "SetAll",
             "DictVariableName='d' DictVariableKey='${_key}' DictVariableValue='${_val}${_idx}'")
                   SAY("${d:d[b]}")),
         "0 A tts 20\n"},
        {ON_GO(LIST("SortByKeys", "ListVariableExpression='n:1+'") SAY("no item, no fault")),
         "0 A tts no item, no fault\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(reports_of(cases[i][0], GO), cases[i][1]);
}

static void the_word_false_undoes_the_other_force_flags(void **state)
{
    (void)state;
#define FORCING(flags) \
    PACK(TRIGGER("A", "RegularExpression='go'", \
                 "<Action ActionType='Trigger' TriggerId='2' TriggerForce='" flags "'/>") \
             TRIGGER("B", "Id='2'", SAY("fired")))
    assert_string_equal(reports_of(FORCING("regexp,false"), GO), "");
    assert_string_equal(reports_of(FORCING("true,false"), GO), "0 B tts fired\n");
}

static void entities_are_copied_with_the_default_members(void **state)
{
    (void)state;
    assert_contains(
        reports_of(ON_GO("<Action ActionType='DictVariable' DictVariableOp='GetEntity' "
                         "DictVariableName='d' DictVariableValue='10FF0001'/>"
                         "<Action ActionType='TableVariable' TableVariableOp='GetAllEntities' "
                         "TableVariableName='t'/>" SAY(
                             "${d:d[Job]} ${d:d.ekey(XY)} ${t:t.hjoin(\" \", /, 1:9)} "
                             "${tdl:t[JobEN][10FF0001]}")),
                   "03|2025-03-01T20:15:00.0000000+01:00|10FF0001|Alpha Tank|13|64|0000|49|W|0|0|9|"
                   "9|9|9|||100.00|94.00|0.00|0.00|05b2\n" GO),
        "PLD 0 id name x y z h bnpcid address/10FF0001 Alpha Tank 100 94 0 0 0 1099796774913 Paladin");
}

#define GET_ENTITY(filter) \
    ON_GO("<Action ActionType='DictVariable' DictVariableOp='GetEntity' DictVariableName='d' " \
          "DictVariableKey='ID' DictVariableValue='" filter "'/>" SAY("got ${d:d[ID]}"))

static void copying_entities_refuses_what_the_game_does(void **state)
{
    (void)state;
    const char *log =
        "03|2025-03-01T20:15:00.0000000+01:00|10FF0001|Alpha Tank|13|64|0000|49|W|0|0|9|"
        "9|9|9|||100.00|94.00|0.00|0.00|05b2\n" GO;
    const char *refusal = "Triggernometry rejects the spelling '2π'";
    assert_contains(reports_of(GET_ENTITY("X > 2*π"), log), "got 10FF0001");
    assert_contains(reports_of(GET_ENTITY("X > 2π"), log), refusal);
    assert_contains(
        reports_of(ON_GO("<Action ActionType='TableVariable' TableVariableOp='GetAllEntities' "
                         "TableVariableName='t' TableVariableY='X > 2π'/>"),
                   log),
        refusal);
}

static void the_configuration_brings_its_variables(void **state)
{
    (void)state;
    assert_string_equal(
        reports_of(
            "<Configuration><Root Enabled='true'><Triggers>" TRIGGER(
                "A", "RegularExpression='go'",
                SAY("${pv:side}")) "</Triggers></Root><PersistentVariables><Scalar><Item><Key>"
                                   "<string>side</string></Key><Value><VariableScalar><Value>"
                                   "left</Value></VariableScalar></Value></Item></Scalar>"
                                   "</PersistentVariables></Configuration>",
            GO),
        "0 A tts left\n");
}

#define MEMBER(id, name, job) \
    "03|2025-03-01T20:15:00.0000000+01:00|" id "|" name "|" job \
    "|64|0000|49|World|0|0|1|1|1|1|||100|100|0|0|\n"
#define CONFIGURED(settings, actions) \
    "<Configuration " settings \
    "><Root Enabled='true'><Triggers>" TRIGGER("A", "RegularExpression='go' Sequential='true'", \
                                               actions) "</Triggers></Root></Configuration>"
#define PARTY_UNDER(settings) \
    CONFIGURED(settings, SAY("${_party[1].Job} ${_party[2].Job} ${_party[3].Job}"))
#define LIST_UNDER(settings) \
    CONFIGURED(settings, "<Action ActionType='ListVariable' ListVariableOp='Build' " \
                         "ListVariableExpression=',Ann,Ben,Cat' ListVariableTarget='l'/>" \
                         "<Action ActionType='ListVariable' ListVariableOp='SortFfxivPartyAsc' " \
                         "ListVariableName='l'/>" SAY("${l:l.join()}"))

static void the_configuration_orders_the_party(void **state)
{
    (void)state;
    /* clang-format off */
    static const char log[] =
        "02|2025-03-01T20:15:00.0000000+01:00|10000001|Ann|\n"
        MEMBER("10000001", "Ann", "16") MEMBER("10000002", "Ben", "18") MEMBER("10000003", "Cat", "13")
        "11|2025-03-01T20:15:00.0000000+01:00|3|10000001|10000002|10000003|\n" GO;
    /* clang-format on */
    static const char *const rows[][2] = {
        {PARTY_UNDER(""), "0 A tts DRG PLD WHM\n"},
        {PARTY_UNDER("FfxivCustomPartyOrder='24, x, 24, 19'"), "0 A tts DRG WHM PLD\n"},
        {PARTY_UNDER("FfxivPartyOrdering='CustomFull'"), "0 A tts PLD WHM DRG\n"},
        {PARTY_UNDER("FfxivPartyOrdering='CustomFull' FfxivCustomPartyOrder='24,22,19'"),
         "0 A tts WHM DRG PLD\n"},
        {PARTY_UNDER("FfxivPartyOrdering='Legacy' FfxivCustomPartyOrder='19, 24'"),
         "0 A tts DRG WHM PLD\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(reports_of(rows[i][0], log), rows[i][1]);

    assert_string_equal(reports_of(LIST_UNDER(""), log), "0 A tts Ann,Cat,Ben\n");
    assert_string_equal(reports_of(LIST_UNDER("FfxivPartyOrdering='CustomFull'"), log),
                        "0 A tts Cat,Ben,Ann\n");
    assert_string_equal(
        reports_of(LIST_UNDER("FfxivPartyOrdering='Legacy' FfxivCustomPartyOrder='24,22'"), log),
        "0 A tts Ben,Ann,Cat\n");
}

/* ---- Notes ---- */

#define SAY_IF(left) \
    "<Action ActionType='UseTTS' UseTTSTextExpression='x'><Condition Enabled='true'>" \
    "<ConditionSingle ConditionType='NumericGreater' ExpressionL='" left "' ExpressionR='0'/>" \
    "</Condition></Action>"
#define FAILED "0 A failed-condition this condition failed to evaluate, so it is false "

static void a_condition_that_fails_gets_one_note(void **state)
{
    (void)state;
    assert_string_equal(reports_of(ON_GO(SAY_IF("${_screenwidth}")), GO ECHO("01", "go")),
                        FAILED "the host has no answer for '_screenwidth'\n");
    assert_contains(reports_of(ON_GO(SAY_IF("${!pd:prefs.get(towers, 1)}")), GO), "'prefs'");
    assert_contains(reports_of(ON_GO(SAY_IF("(1")), GO), FAILED);
}

static void chinese_that_cannot_be_converted_is_still_spoken(void **state)
{
    (void)state;
    assert_string_equal(
        reports_of(ON_GO(SAY("${f:totradcn:远离}") SAY("next")), GO ECHO("01", "go")),
        "0 A unconverted this text was not converted between simplified and traditional Chinese, "
        "as only Windows has the tables\n0 A tts 远离\n0 A tts next\n1000 A tts 远离\n1000 A tts next\n");
}

static void what_cannot_be_simulated_gets_a_note(void **state)
{
    (void)state;
#define WAITER TRIGGER("A", "RegularExpression='^.{15}\\S+ AAA:1B:'", SAY("x"))
    assert_contains(reports_of(PACK(WAITER), GO), "missing-pack this pack waits for AAA:");
    assert_string_equal(
        reports_of(PACK(WAITER TRIGGER("B", "RegularExpression=' 1B:(.*)'", SEND("_T AAA:1B:$1"))),
                   GO),
        "");
    assert_string_equal(reports_of(PACK(TRIGGER("A", "RegularExpression=':9AAA:'", "")), GO), "");
    assert_contains(reports_of(PACK(TRIGGER("A", "RegularExpression='\\S+ 101B:'", "")), GO),
                    "unsupported this pack waits for lines");
    assert_contains(reports_of(ON_GO("<ActionPlaySpeech/>"), GO),
                    "unsupported this pack's actions");
    assert_contains(reports_of(ON_GO("<Action ActionType='Dance'/>"), GO), "0 unknown ");
    assert_contains(reports_of(PACK(TRIGGER("A", "Source='Network'", "")), GO),
                    "0 A unknown trigex does not know Source=\"Network\"");
    assert_contains(reports_of(PACK(TRIGGER("A", "RegularExpression='a('", "")), GO),
                    "0 A regex this regex will match nothing");
    assert_contains(reports_of(ON_GO(""), "02|2025-03-01T20:15:00.0000000+01:00|zz|Alpha|0123\n"),
                    "0 log-line ");
}

/* ---- Why ---- */

static const char *why(const char *pack, const char *log)
{
    open_run(pack);
    const tx_part *trigger = tx_pack_root(run.pack)->first_child;
    assert_int_equal(tx_simulator_why(run.simulator, trigger, record_report, &run), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_watch(run.simulator, trigger), TX_OK);
    assert_int_equal(play_lines(&run, log, strlen(log)), TX_OK);
    assert_int_equal(tx_simulator_why(run.simulator, trigger, record_report, &run), TX_OK);
    return run.text;
}

static void a_watched_trigger_says_what_stopped_it(void **state)
{
    (void)state;
#define GOER TRIGGER("A", "RegularExpression='go'", "")
#define IF(left) \
    "<Condition Enabled='true'><ConditionSingle Enabled='true' ConditionType='StringEqualCase' " \
    "ExpressionL='" left "' ExpressionR='2'/></Condition>"
    static const char *const cases[][2] = {
        {PACK("<Trigger Name='A' RegularExpression='go'/>"), "disabled it was disabled [20:15:00"},
        {PACK("<Trigger Name='A' RegularExpression='stop'/>"), "disabled it or its folder is"},
        {FOLDER("ZoneFilterEnabled='true' ZoneFilterRegularExpression='Tower'", GOER),
         "filter the folder 'F' is for zones that match 'Tower', and the zone was ''"},
        {FOLDER("FFXIVZoneFilterEnabled='true' FfxivZoneFilterRegularExpression='^9$'", GOER),
         "zone IDs that match '^9$', and the ID was 0"},
        {FOLDER("EventFilterEnabled='true' EventFilterRegularExpression='x'", GOER),
         "only for lines that match 'x'"},
        {FOLDER("FFXIVJobFilterEnabled='true' FFXIVJobFilter='1'", GOER), "player was not known"},
        {PACK(TRIGGER("A", "RegularExpression=' 00:0038::(g|h)one'", "")),
         "fits ' 00:0038::(g|h)o' but not then 'ne' [20:15:00.000] ChatLog 00:0038::go\n"},
        {PACK(TRIGGER("A", "RegularExpression='^.{15}\\S+ 14:'", "")), "or came near"},
        {PACK(TRIGGER("A", "RegularExpression='zz|yy'", "")), "or came near"},
        {PACK(TRIGGER("A", "RegularExpression='('", "")), "its regex is invalid"},
        {PACK(TRIGGER("A", "", "")), "it has no regex"},
        {PACK(TRIGGER("A", "Source='None'", "")), "it has no source"},
        {PACK(TRIGGER(
             "A", "RegularExpression='go' PeriodRefire='Deny' RefirePeriodExpression='5000'", "")),
         "refire it had fired 1000 ms before, and may not refire for 5000 ms"},
        {PACK("<Trigger Enabled='true' Name='A' RegularExpression='go'>" IF("${n:3}") "</Trigger>"),
         "condition its condition was false: ${n:3} (\"3\") StringEqualCase \"2\""},
        {ON_GO("<Action ActionType='UseTTS'>" IF("${no}") "</Action>"),
         "the condition of action 1 (UseTTS) was false: ${no} (error: "},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(why(cases[i][0], GO ECHO("01", "go")), cases[i][1]);
    assert_string_equal(why(PACK(GOER), GO), "");
    assert_int_equal(tx_simulator_fire_count(run.simulator, tx_pack_root(run.pack)->first_child),
                     1);
    assert_int_equal(tx_simulator_watch(run.simulator, tx_pack_root(run.pack)), TX_ERROR_USAGE);
}

static void a_trace_shows_captures_and_changes(void **state)
{
    (void)state;
    run.traces = true;
    assert_string_equal(
        reports_of(PACK(TRIGGER("A", "RegularExpression='g(?&lt;x>.)$'",
                                "<Action ActionType='TableVariable' TableVariableOp='Build' "
                                "TableVariableTarget='t' TableVariableExpression=',;a,${x};c'/>"
                                "<Action ActionType='TableVariable' TableVariableOp='UnsetAll'/>")),
                   GO),
        "0 A [20:15:00.000] ChatLog 00:0038::go\n0 A x o\n0 A t:t a, o | c, \n0 A t:t\n");
}

/* ---- A live host ---- */

static void look_around(void *user, const tx_report *report)
{
    tx_simulator *simulator = run.simulator;
    tx_program *program = tx_compile(run.engine, TX_FORMULA, "${_sincems} + $1", TX_STRLEN, NULL);
    assert_int_equal(tx_run_number(tx_simulator_vm(simulator), program, user, NULL), TX_OK);
    tx_program_free(program);
    assert_int_equal(tx_simulator_run_until(simulator, 1e6, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_simulator_feed(simulator, GO, TX_STRLEN, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_simulator_add_pack(simulator, run.pack, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_simulator_watch(simulator, report->trigger), TX_ERROR_BUSY);
}

static void a_host_moves_the_clock_and_looks_into_a_firing(void **state)
{
    (void)state;
    double seen = 0;
    open_run(PACK(TRIGGER("A", "RegularExpression='go (\\d)'",
                          "<Action ActionType='UseTTS' ExecutionDelayExpression='1500'/>")));
    tx_simulator_free(run.simulator);
    tx_simulator *live = run.simulator =
        tx_simulator_new(run.engine, run.state, NULL, look_around, &seen);
    assert_int_equal(tx_simulator_add_pack(live, NULL, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_add_pack(live, run.pack, NULL), TX_OK);
    assert_int_equal(tx_simulator_play(live, NULL, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_run_until(live, NAN, NULL), TX_ERROR_USAGE);
    assert_int_not_equal(tx_simulator_feed(live, "go 7", TX_STRLEN, NULL), TX_OK);
    assert_true(tx_simulator_next_due(live) == -1);

    tx_simulator_feed(live, "[20:15:00.000] ChatLog 00:0038::go 7", TX_STRLEN, NULL);
    assert_true(tx_simulator_next_due(live) == 1500);
    tx_simulator_run_until(live, 1499, NULL);
    assert_true(seen == 0);
    tx_simulator_run_until(live, 2000, NULL);
    assert_true(seen == 1507);
    tx_simulator_run_until(live, 5, NULL);
    assert_true(tx_simulator_time(live) == 2000);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_run, tear_down_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_index_changes_no_report),
        TEST(a_runaway_trigger_is_stopped_by_name),
        TEST(a_loop_does_not_run_through_a_gap_of_years),
        TEST(a_huge_variable_is_refused_and_the_run_goes_on),
        TEST(a_slow_regex_is_given_up),
        TEST(a_slow_regex_in_an_action_is_given_up),
        TEST(memory_does_not_grow_with_the_log),
        TEST(a_firing_answers_its_special_names),
        TEST(a_response_belongs_to_the_firing_that_asked),
        TEST(operations_set_the_names_that_triggernometry_sets),
        TEST(the_word_false_undoes_the_other_force_flags),
        TEST(entities_are_copied_with_the_default_members),
        TEST(copying_entities_refuses_what_the_game_does),
        TEST(the_configuration_brings_its_variables),
        TEST(the_configuration_orders_the_party),
        TEST(a_condition_that_fails_gets_one_note),
        TEST(chinese_that_cannot_be_converted_is_still_spoken),
        TEST(what_cannot_be_simulated_gets_a_note),
        TEST(a_watched_trigger_says_what_stopped_it),
        TEST(a_trace_shows_captures_and_changes),
        TEST(a_host_moves_the_clock_and_looks_into_a_firing),
    };
    return cmocka_run_group_tests_name("simulator", tests, NULL, NULL);
}
