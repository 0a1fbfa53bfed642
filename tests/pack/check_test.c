/* trigex check: what it finds in a pack, and what it leaves alone. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "trigex/pack.h"

#define PACK(folder, triggers) \
    "<TriggernometryExport><ExportedFolder Name='F' " folder "><Triggers>" triggers \
    "</Triggers></ExportedFolder></TriggernometryExport>"
#define TRIGGER(attributes, body) "<Trigger Name='T' " attributes ">" body "</Trigger>"
#define ID(last_two) "7a000000-0000-4000-8000-0000000000" last_two
#define ACTIONS(actions) "<Actions>" actions "</Actions>"
#define ACTION(type, attributes) "<Action ActionType='" type "' " attributes "/>"
#define SAY(text) ACTION("UseTTS", "UseTTSTextExpression='" text "'")
#define COMPUTE(formula) \
    ACTION("Variable", "VariableOp='SetNumeric' VariableName='n' VariableExpression='" formula "'")
#define IN_TRIGGER(body) PACK("", TRIGGER("RegularExpression='(?&lt;id>.)(.)'", body))
#define DOING(actions) IN_TRIGGER(ACTIONS(actions))
#define COMPARING(attributes) \
    IN_TRIGGER("<Condition Enabled='true'><ConditionSingle " attributes "/></Condition>")

typedef struct example {
    const char *pack;
    const char *findings; /* "severity code attribute bytes-at-fault;" for each */
} example;

static void describe(void *stream, const tx_pack_finding *found)
{
    static const char letters[] = "EWN";
    const tx_finding *finding = found->finding;
    const tx_attribute *attribute = found->attribute;
    fprintf(stream, "%c %s %s %.*s;", letters[finding->kind], finding->code,
            attribute ? attribute->name : found->part->element,
            (int)(finding->end - finding->start),
            attribute ? attribute->value + finding->start : "");
}

static char *report_on(const char *xml, tx_pack_finding_fn *write)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    tx_engine *engine = tx_engine_new(NULL);
    tx_pack *pack = tx_pack_read(engine, xml, TX_STRLEN, NULL, NULL, NULL);
    assert_non_null(pack);
    assert_int_equal(tx_check(engine, &pack, 1, write, stream, NULL), TX_OK);
    tx_pack_free(pack);
    tx_engine_free(engine);
    fclose(stream);
    return text;
}

static void write_hint(void *stream, const tx_pack_finding *found)
{
    fprintf(stream, "%s;", found->finding->detail);
}

static void assert_hints(const char *xml, const char *hints)
{
    char *found = report_on(xml, write_hint);
    assert_string_equal(found, hints);
    free(found);
}

static void check_examples(const example *examples, size_t count)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        char *found = report_on(examples[i].pack, describe);
        if (strcmp(found, examples[i].findings) != 0) {
            print_error("%s\n  gives    %s\n  expected %s\n", examples[i].pack, found,
                        examples[i].findings);
            wrong++;
        }
        free(found);
    }
    assert_int_equal(wrong, 0);
}
#define CHECK_EXAMPLES(examples) check_examples(examples, sizeof(examples) / sizeof *(examples))

static void sure_failures_are_errors(void **state)
{
    static const example examples[] = {
        {DOING(COMPUTE("2 * (3 + 4")), "E syntax VariableExpression (;"},
        {DOING(COMPUTE("distanse(0, 0, 3, 4)")), "E unknown-name VariableExpression distanse;"},
        {DOING(COMPUTE("sqrt(1, 2)")), "E argument-count VariableExpression sqrt(1, 2);"},
        {DOING(SAY("${vra:x}")), "E unknown-name UseTTSTextExpression vra;"},
        {DOING(SAY("${_ffxiplayer}")), "E unknown-name UseTTSTextExpression ${_ffxiplayer};"},
        {DOING(SAY("${?l: a, b.sise}")), "E unknown-name UseTTSTextExpression sise;"},
        {DOING(SAY("${id[0]}")), "E unknown-name UseTTSTextExpression ${id[0]};"},
        {DOING(SAY("${_me.Hedding}")), "E unknown-name UseTTSTextExpression Hedding;"},
        {PACK("", TRIGGER("RegularExpression='a)'", "")), "E regex RegularExpression );"},
        {DOING(COMPUTE("d(${id}, 100, 100)") SAY("${_since} ${_ffxivplayer} 2 * (")), ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void likely_mistakes_are_warnings(void **state)
{
    static const example examples[] = {
        {DOING(COMPUTE("2 * ${id} % 4")), "W precedence VariableExpression 2 * ${id} % 4;"},
        {DOING(COMPUTE("vec(1, 2).x")), "E trigex-only VariableExpression vec;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void captures_are_those_of_the_triggers_own_regex(void **state)
{
    static const example examples[] = {
        {DOING(SAY("${id} ${0} $1 ${2} ${02}")), ""},
        {DOING(SAY("${ID} $3")), "W missing-capture UseTTSTextExpression ${ID};"
                                 "W missing-capture UseTTSTextExpression $3;"},
        {PACK("", TRIGGER("RegularExpression='(?&lt;_a>.)'", ACTIONS(SAY("${_a}")))
                      TRIGGER("", ACTIONS(SAY("$1")))),
         "W missing-capture UseTTSTextExpression $1;"},
        {PACK("",
              TRIGGER("RegularExpression='\\p{IsOgham}(?&lt;x>.)'", ACTIONS(SAY("${x}$1${y}")))),
         "N unsupported RegularExpression \\p{IsOgham};W missing-capture UseTTSTextExpression ${y};"},
        {PACK("", TRIGGER("RegularExpression='[␀-a]'", "")), ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define FIRER(force) \
    TRIGGER("", ACTIONS(ACTION("Trigger", "TriggerId='" ID("0b") "' TriggerForce='" force "'")))
#define FIRED(body) TRIGGER("Id='" ID("0b") "' RegularExpression='(?&lt;x>.)'", body)
#define FIRING(force, text) PACK("", FIRER(force) FIRED(ACTIONS(SAY(text))))
#define TESTING_X FIRED("<Condition><ConditionSingle ExpressionL='${x}'/></Condition>")

static void a_trigger_fired_without_its_regex_has_no_captures(void **state)
{
    static const example examples[] = {
        {FIRING("regexp,active", "${x}"), "W skipped-regex TriggerForce regexp,active;"},
        {FIRING("true", "${x}"), "W skipped-regex TriggerForce true;"},
        {FIRING("active", "${x}"), ""},
        {FIRING("regexp", "hello"), ""},
        {PACK("", FIRER("regexp") TESTING_X), "W skipped-regex TriggerForce regexp;"},
        {PACK("", FIRER("regexp,conditions") TESTING_X), ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define WITH_ENV(definitions, actions) \
    PACK("RawEnvironmentVariables='" definitions "'", TRIGGER("", ACTIONS(actions)))

static void env_values_are_pasted(void **state)
{
    static const example examples[] = {
        {WITH_ENV("// c&#13;&#10;&#13;&#10; XY = \"1, 2\" = 3", COMPUTE("d(${env:xy}, 3, 4)")), ""},
        {WITH_ENV("f = sqr", COMPUTE("1 + ${env:f}(4)")),
         "E unknown-name VariableExpression ${env:f};"},
        {WITH_ENV("a = 1", COMPUTE("${env:a} + nope(4)")),
         "E unknown-name VariableExpression nope;"},
        {WITH_ENV("a = ${env:b}&#10;b = ${_nope}", SAY("x ${env:a}")),
         "E unknown-name UseTTSTextExpression ${env:a};"},
        {WITH_ENV("a = ${env:a}${env:a}", SAY("${env:a}")), ""},
        {WITH_ENV("\"a = 1 +&#10;2\"", COMPUTE("${env:a}")), ""},
        {WITH_ENV("R = x", SAY("${env:R}${env:L}, ${env:A}${env:B}${env:R}${env:C}${env:D}")), ""},
        {WITH_ENV("R = x", SAY("${env:R} ${env:L}")),
         "W missing-env UseTTSTextExpression ${env:L};"},
        {WITH_ENV("Привет = 1", SAY("${env:привет}")), ""},
        {WITH_ENV("b", SAY("${env:b}")), "W missing-env UseTTSTextExpression ${env:b};"},
        {WITH_ENV("//b = 1", SAY("${env:b}")), "W missing-env UseTTSTextExpression ${env:b};"},
        {"<TriggernometryExport><ExportedFolder RawEnvironmentVariables='a = 1&#10;b = 1 +'>"
         "<Folders><Folder RawEnvironmentVariables='b = 2&#10;c = 3'><Triggers>"
         "<Trigger RefirePeriodExpression='${env:a} + ${env:b}'/></Triggers></Folder></Folders>"
         "<Triggers><Trigger MutexToCapture='${env:c}'/></Triggers>"
         "</ExportedFolder></TriggernometryExport>",
         "W missing-env MutexToCapture ${env:c};"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define SET(name, more) ACTION("Variable", "VariableOp='SetString' VariableName='" name "' " more)

#define READING_A(regex) TRIGGER("RegularExpression='" regex "' Tag='${v:a}'", "")

static void variables_must_be_set_somewhere(void **state)
{
    static const example examples[] = {
        {DOING(SAY("${v:a} ${v:a}")), "W unset-variable UseTTSTextExpression ${v:a};"},
        {DOING(SAY("${v:a}") SET("a", "")), ""},
        {DOING(SAY("${v:a}") SET("a", "Enabled='False'")),
         "W unset-variable UseTTSTextExpression ${v:a};"},
        {DOING(SAY("${v:a}") ACTION("Variable", "VariableName='a'")),
         "W unset-variable UseTTSTextExpression ${v:a};"},
        {DOING(SAY("${l:a[1]}") SET("a", "")), "W unset-variable UseTTSTextExpression ${l:a[1]};"},
        {DOING(SAY("${pv:a}") SET("a", "VariablePersist='True'")), ""},
        {DOING(SAY("${pv:a}") SET("a", "")), "W unset-variable UseTTSTextExpression ${pv:a};"},
        {DOING(SAY("${pv:a}")), "W unset-persistent UseTTSTextExpression ${pv:a};"},
        {DOING(SAY("${v:a1_x} ${v:b${id}} ${v:a1}") SET("a${id}_x", "")),
         "W unset-variable UseTTSTextExpression ${v:a1};"},
        {DOING(SAY("${v:a}") ACTION("ExecuteScript", "ExecScriptExpression='Set(\"a\", 1);'")), ""},
        {DOING(SAY("${v:a}") ACTION("ListVariable", "ListVariableOp='PopFirst' "
                                                    "ListVariableTarget='a'")),
         ""},
        {DOING(SAY("${ev:a} ${v:a} ${EPL:b}")), ""},
        {DOING(SAY("${l:a[1]} ${v:b}")
                   ACTION("NamedCallback", "NamedCallbackParam='out: a, ${v:b}'")),
         "W unset-variable UseTTSTextExpression ${v:b};"},
        {PACK("", READING_A(" AAA:")), "W unset-shared Tag ${v:a};"},
        {PACK("", READING_A(" AAA:") TRIGGER(
                      "", ACTIONS(ACTION(
                              "LogMessage",
                              "LogProcess='true' LogMessageText='[20:15:07.123] x AAA:01'")))),
         "W unset-shared Tag ${v:a};"},
        {PACK("", READING_A(" AAA:") TRIGGER("", ACTIONS(SET("A", "")))),
         "W unset-variable Tag ${v:a};"},
        {PACK("",
              READING_A(" AAA:") READING_A("") TRIGGER(
                  "Enabled='true' RegularExpression=' 01:(.*)'",
                  ACTIONS(ACTION("LogMessage", "LogProcess='true' LogMessageText='x AAA:01:$1'")))),
         "W unset-variable Tag ${v:a};W unset-variable Tag ${v:a};"},
        {COMPARING("ConditionType='ListContains' ExpressionL='a'"),
         "W unset-variable ExpressionL a;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

/* "no()" fails as a formula and is fine as text; "${_no}" fails as either. */
static void an_action_is_read_by_its_type_and_operation(void **state)
{
    static const example examples[] = {
        {DOING(ACTION("LogMessage", "UseTTSTextExpression='${_no}' Description='${_no}'")), ""},
        {DOING(ACTION("FromTheFuture", "NewThing='${_no}' ExecutionDelayExpression='no()'")),
         "W unknown-action ActionType FromTheFuture;E unknown-name ExecutionDelayExpression no;"},
        {DOING("<Action SystemBeepFreqExpression='no()'/>"),
         "E unknown-name SystemBeepFreqExpression no;"},
        {DOING(SET("a", "VariableExpression='no()'")), ""},
        {DOING(ACTION("Variable", "VariableExpression='${_no}'")), ""},
        {DOING(ACTION("Variable", "VariableOp='UnsetRegex' VariableName='a)'")),
         "E regex VariableName );"},
        {DOING(ACTION("Variable", "VariableOp='UnsetRegex' VariableName='${_no})'")),
         "E unknown-name VariableName ${_no};"},
        {DOING(ACTION("ListVariable", "ListVariableOp='Push' ListVariableExpression='no()'")), ""},
        {DOING(ACTION("ListVariable", "ListVariableOp='Push' ListVariableExpression='no()' "
                                      "ListVariableExpressionType='Numeric'")),
         "E unknown-name ListVariableExpression no;"},
        {DOING(ACTION("DictVariable", "DictVariableOp='Filter' DictVariableValue='no()'")),
         "E unknown-name DictVariableValue no;"},
        {DOING(ACTION("TableVariable", "TableVariableOp='SlicesSetAll' TableVariableX='1:3'")), ""},
        {DOING(ACTION("TableVariable", "TableVariableOp='SortLine' "
                                       "TableVariableY='s-: no(), \"N: max(1, 2)\", n+: no()'")),
         "E unknown-name TableVariableY no;"},
        {DOING(ACTION("ListVariable", "ListVariableOp='SortByKeys' "
                                      "ListVariableExpression='n: 1, x: 2'")),
         "E syntax ListVariableExpression x: 2;"},
        {DOING(ACTION("KeyPress", "KeypressType='WindowMessageCombo' KeyPressCode='17, 65'")), ""},
        {DOING(ACTION("TextAura", "TextAuraTTLTickExpression='no()'")),
         "E unknown-name TextAuraTTLTickExpression no;"},
        {DOING(ACTION("Aura", "AuraOp='DeactivateAura' AuraXIniExpression='no()'")), ""},
        {DOING("<Action ActionType='Loop'><LoopActions>" SAY("${_no}") "</LoopActions></Action>"),
         "E unknown-name UseTTSTextExpression ${_no};"},
        {DOING("<Action><LoopActions>" SAY("${_no}") "</LoopActions></Action>"), ""},
        {PACK("ZoneFilterRegularExpression=')'", ""), ""},
        {PACK("ZoneFilterRegularExpression=')' ZoneFilterEnabled='True'", ""),
         "E regex ZoneFilterRegularExpression );"},
        {PACK("Enabled='false'", TRIGGER("Enabled='false' RefirePeriodExpression='no()'", "")),
         "E unknown-name RefirePeriodExpression no;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void a_condition_is_read_by_its_types(void **state)
{
    static const example examples[] = {
        {COMPARING("ConditionType='StringEqualCase' ExpressionL='no()'"), ""},
        {COMPARING("ConditionType='StringEqualCase' ExpressionTypeR='Numeric' ExpressionR='no()'"),
         "E unknown-name ExpressionR no;"},
        {COMPARING("ConditionType='NumericLess' ExpressionTypeL='String' ExpressionL='no()'"),
         "E unknown-name ExpressionL no;"},
        {COMPARING("ConditionType='NumericTrue' ExpressionL='1' ExpressionR='no()'"), ""},
        {COMPARING("ConditionType='RegexMatch' ExpressionR='a)'"), "E regex ExpressionR );"},
        {COMPARING("ConditionType='RegexMatch' ExpressionR='${id})'"), ""},
        {COMPARING("Enabled='false' ExpressionL='${_no}'"), ""},
        {IN_TRIGGER("<Condition Enabled='false'><ConditionGroup><ConditionSingle "
                    "ExpressionL='${_no}'/></ConditionGroup></Condition>"),
         ""},
        {COMPARING("Op='NumericLess' L='no()'"), "E unknown-name L no;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define SECTOR(count) "${n:roundvec(${id}, ${1}, " #count ")}"
#define SHORT_LIST(template) \
    { \
        DOING(SAY(template)), "W sector-index UseTTSTextExpression " template ";" \
    }
#define NUMBER(name, formula) \
    ACTION("Variable", \
           "VariableOp='SetNumeric' VariableName='" name "' VariableExpression='" formula "'")

static void sectors_need_an_item_each(void **state)
{
    static const example examples[] = {
        SHORT_LIST("${f:pick(" SECTOR(8) "): N, W, S, E}"),
        SHORT_LIST("${func:pick(roundir(${id}, -4) + 1, |): N|W|S|E}"),
        SHORT_LIST("${?l: N, W, S, E [" SECTOR(4) "]}"),
        SHORT_LIST("${?l: N, W, S [1 + " SECTOR(4) "]}"),
        {DOING(SAY("${f:pick(" SECTOR(-4) "): N, W, S, E} ${?l: N, W, S, E [" SECTOR(4) " + 1]}")),
         ""},
        {DOING(SAY("${f:pick(" SECTOR(8) "): ${id}} ${f:pick(" SECTOR(8) " // 2): N, W, S, E}")),
         ""},
        {DOING(SAY("${f:pick(" SECTOR(4) " - 2): a, b} ${f:pick(${n:roundir(${id}, 8, 1)}): a}")),
         ""},
        {DOING(NUMBER("d", "roundir(${id}, 8)") SAY("${f:pick(${v:d}): a, b}")),
         "W sector-index UseTTSTextExpression ${f:pick(${v:d}): a, b};"},
        {DOING(NUMBER("d", "roundir(${id}, 8)") NUMBER("d", "roundir(${id}, 2)")
                   SAY("${f:pick(${v:d}): a, b}")),
         ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define CAPTURING(regex, formula) \
    PACK("", TRIGGER("RegularExpression='" regex "'", ACTIONS(COMPUTE(formula))))
#define SIGN_MATTERS(formula) "W pasted-sign VariableExpression " formula ";"

static void a_sign_matters_only_where_there_can_be_one(void **state)
{
    static const example examples[] = {
        {CAPTURING("(?&lt;a>\\d+\\.?\\d*):([0-7])", "${a}^2 + $1 %% 4 + ${_idx} // 2"), ""},
        {CAPTURING("(?&lt;a>-?\\d+)", "${a}^2"), SIGN_MATTERS("${a}^2")},
        {CAPTURING("(?&lt;a>[-0-9]+)", "${a}^2"), SIGN_MATTERS("${a}^2")},
        {CAPTURING("(?&lt;a>[^:]*)", "${a}^2"), SIGN_MATTERS("${a}^2")},
        {CAPTURING("(?&lt;a>\\d):|(?&lt;a>.+)", "${a}^2"), SIGN_MATTERS("${a}^2")},
        {DOING(COMPUTE("${_me.Distance}^2 + ${n:d(${id}, 1, 2) * 2}^2 + ${f:length:${id}} %% 2")),
         ""},
        {DOING(COMPUTE("${_me.X}^2")), SIGN_MATTERS("${_me.X}^2")},
        {DOING(COMPUTE("${n:abs(${id}) - 1}^2")), SIGN_MATTERS("${n:abs(${id}) - 1}^2")},
        {DOING(NUMBER("a", "round(abs(${id}))") NUMBER("a", "(${id}) %% 8")
                   ACTION("Variable", "VariableOp='Increment' VariableName='a'")
                       ACTION("ListVariable", "ListVariableOp='Push' ListVariableName='b'")
                           COMPUTE("${v:a}^2 + ${l:b.size} %% 2")),
         ""},
        {DOING(NUMBER("a", "1") NUMBER("a", "${id}") COMPUTE("${v:a}^2")),
         SIGN_MATTERS("${v:a}^2")},
        {DOING(COMPUTE("${v:n}^2")), SIGN_MATTERS("${v:n}^2")},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void braces_need_their_dollar(void **state)
{
    static const example examples[] = {
        {DOING(SAY("{id} $ {v:a}")),
         "W missing-dollar UseTTSTextExpression {id};W missing-dollar UseTTSTextExpression {v:a};"},
        {DOING(SAY("{0} {other} {\"id\": 1} {")
                   ACTION("ExecuteScript", "ExecScriptExpression='$\"{id}\"'")),
         ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void an_id_must_name_something(void **state)
{
    static const example examples[] = {
        {PACK("Id='" ID("F1") "'",
              TRIGGER("Id='" ID("a1") "'",
                      ACTIONS(ACTION("Trigger", "TriggerId='" ID("A1") "'")
                                  ACTION("Folder", "FolderId='" ID("f1") "'")
                                      ACTION("Trigger",
                                             "TriggerOp='CancelAllTrigger' TriggerId='gone'")))),
         ""},
        {PACK(
             "Id='" ID("f1") "'",
             TRIGGER("Id='" ID("a1") "'",
                     ACTIONS(ACTION("Trigger", "TriggerOp='CancelTrigger' TriggerId='" ID("f1") "'")
                                 ACTION("Folder", "FolderId='" ID("a1") "'")))),
         "W missing-target TriggerId " ID("f1") ";W missing-target FolderId " ID("a1") ";"},
        {DOING(ACTION("Trigger", "")), "W missing-target Action ;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void nothing_unknown_is_passed_over(void **state)
{
    static const example examples[] = {
        {DOING(ACTION("ListVariable", "ListVariableOp='Shuffle'")),
         "W unknown-action ListVariableOp Shuffle;"},
        {DOING("<ActionPlaySpeech/><ActionLoop><LoopActions/></ActionLoop>"),
         "W unknown-action ActionPlaySpeech ;"},
        {IN_TRIGGER("<Action/><Conditions/><Conditions><Condition ExpressionL='('/></Conditions>"),
         "E syntax ExpressionL (;W unknown-element Action ;"},
        {PACK("", TRIGGER("Source='Network' Sequential='yes'", "")),
         "W unknown-setting Source Network;W unknown-setting Sequential yes;"},
        {COMPARING("ConditionType='Equal'"), "W unknown-setting ConditionType Equal;"},
        {DOING(
             ACTION("UseTTS",
                    "UseTTSTextExpression='${_party[${_me.ID}],name} ${_party[${_me.ID}].name}'")),
         "E syntax UseTTSTextExpression ,name;"},
        {DOING(ACTION(
             "UseTTS",
             "UseTtsTextExpression='a' ExecutionDelayExpresion='5' LogProcessACT='true' Colour='red'")),
         "W unknown-attribute UseTtsTextExpression a;W unknown-attribute ExecutionDelayExpresion 5;W empty-speech Action ;"},
        {PACK("FFXIVZoneFilterRegularExpression='9'",
              TRIGGER("Sequental='true' Tab='1' DebugLevel='Info'", "")),
         "W unknown-attribute FFXIVZoneFilterRegularExpression 9;W unknown-attribute Sequental true;W unknown-attribute Tab 1;"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
    assert_hints(DOING(ACTION("UseTts", "") ACTION("Trigger", "TriggerOp='CancelTriger'")),
                 "did you mean 'UseTTS'?;did you mean 'CancelTrigger'?;");
}

static void a_regex_must_fit_its_source(void **state)
{
    static const char *const cases[][3] = {
        /* The pattern, and the codes on parsed and on network lines. */
        {"^.{15}\\S+ 1[56]:4.{7}:[^:]*:9A01:", NULL, "wrong-source"},
        {"^(?<time>.{14}) StartsCasting (?<type>14):(?:[^:]*:){2}9A01", NULL, "wrong-source"},
        {"^2[12]\\|(?>[^|]*\\|){3}9A01\\|", "wrong-source", NULL},
        {"^(20|261)[|].*", "wrong-source", NULL},
        {"^.{15}14:[^:]*:", "dead-regex", "wrong-source"},
        {"meet at 20:30", NULL, NULL},
        {"\\] 15:.{8}:", "dead-regex", "wrong-source"},
        {"14:9A0(?<side>[12]):", "dead-regex", "wrong-source"},
        {"14:3A21", "dead-regex", "wrong-source"},
        {"14:(3A22|4A23)", "dead-regex", "wrong-source"},
        {"14:4000", NULL, "wrong-source"},
        {" 21:.{8}:40000010:", "dead-regex", "dead-regex"},
        {" 21:.{8}:400000(10|0F):", NULL, "dead-regex"},
        {" 14:40000010:", NULL, "wrong-source"},
        {"14:9A01:|14:[^:]*:[^:]*:9A01:", NULL, NULL},
        {"Warden (?:starts using|readies) Pendulum", NULL, NULL},
        {"Warden starts using (Pendulum|Chime)", "dead-regex", "dead-regex"},
        {"1[AE]:.{8}:Warden (gains|loses) the effect of Haste", "dead-regex", "dead-regex"},
        {"Warden gains the effect of Haste", NULL, NULL},
        {" 00:0038:go", "dead-regex", "wrong-source"},
        {" 00:282b::", "dead-regex", "wrong-source"},
        {"(?i) 00:282b::", NULL, "wrong-source"},
        {"2b:Warden readies Chime", "dead-regex", NULL},
        {"2B::Warden readies Chime", NULL, NULL},
        {"^.{15}\\S+ 0D:", "dead-regex", "wrong-source"},
        {"1B:.{8}:[^:]*:(....:){6}", "dead-regex", "wrong-source"},
        {"1B:.{8}:[^:]*:(....:){3}", NULL, "wrong-source"},
        {"^.{15}\\S+ 26:E01:", "dead-regex", "wrong-source"},
        {"^.{15}\\S+ 21:.{8}:40000003", NULL, "wrong-source"},
        {"^.{15}\\S+ AAA:203:", NULL, NULL},
        {"^.{15}\\S+ 00:0038::meet at 20:30", NULL, "wrong-source"},
        {"^.{15}\\S+ 14：4", "full-width", "wrong-source"},
        {"go （?<side>.)", "full-width", "full-width"},
        {"^20|[^|]*|9A01", "matches-all", "matches-all"},
        {"left|right|", "matches-all", "matches-all"},
        {"^$|(?=a)|b", NULL, NULL},
        {"((((((((((((((((((a{0}){999999}[", NULL, NULL},
    };
    (void)state;
    size_t wrong = 0;
    for (size_t i = 0; i < 2 * (sizeof cases / sizeof *cases); i++) {
        tx_error why;
        const char *code = tx_check_regex(cases[i / 2][0], TX_STRLEN, i % 2, &why);
        const char *expected = cases[i / 2][1 + i % 2];
        if (strcmp(code ? code : "", expected ? expected : "") != 0) {
            print_error("%s gives %s on source %zu\n", cases[i / 2][0], code ? code : "nothing",
                        i % 2);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);

    static const example examples[] = {
        {PACK("", TRIGGER("RegularExpression='^20\\|'", "")),
         "W wrong-source RegularExpression ^20\\|;"},
        {PACK("", TRIGGER("RegularExpression='^20\\|' Source='Endpoint'", "")), ""},
    };
    CHECK_EXAMPLES(examples);
}

#define GUID ID("01")
#define SEND(text) ACTION("LogMessage", "LogProcess='true' LogMessageText='" text "'")
#define AWAIT(regex, actions) TRIGGER("RegularExpression='" regex "'", ACTIONS(actions))

static void a_file_that_was_written_by_hand_must_be_sound(void **state)
{
    static const example examples[] = {
        {PACK("Id='f'", TRIGGER("Id='{" GUID "}'", "") TRIGGER("Id='" GUID "'", "")),
         "E import Id f;W duplicate-id Id " GUID ";"},
        {DOING("<Action OrderNumber='two' Enabled='false'/><Action OrderNumber=' -2'/>"),
         "E import OrderNumber two;"},
        {DOING(ACTION("UseTTS", "Text='hello'")), "W empty-speech Action ;"},
        {PACK("", AWAIT("go", SEND("safe:N")) AWAIT("^saef:(.)", "")),
         "W unsent-message RegularExpression saef;"},
        {PACK("", AWAIT("^safe:", SEND("safe:N")) AWAIT("^saef:(.)", "")), ""},
        {PACK("", AWAIT("^side1", SEND("side${_idx}"))), ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

static void what_is_meant_is_not_reported(void **state)
{
    static const example examples[] = {
        {DOING(SAY("move ¤{id}")), ""},
        {WITH_ENV("near = 1 + ${env:r}${env:half}&#10;r = 2", COMPUTE("${env:near}")), ""},
        {WITH_ENV("near = ${env:half}", SAY("${env:near}")),
         "W missing-env UseTTSTextExpression ${env:near};"},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
    assert_hints(DOING(SAY("${f:indexof( ):${id}}")), "a space needs quotes: indexof(\" \");");
}

static void what_the_game_lacks_is_rewritten(void **state)
{
    (void)state;
    assert_hints(WITH_ENV("a = 1", SAY("${env:a}: ${n: rad2deg(2π)}")),
                 "in Triggernometry, write: ${env:a}: ${n: radtodeg(2 * π)};");
    char *hint = report_on(DOING(COMPUTE("vec(${id}, 2)")), write_hint);
    assert_non_null(strstr(hint, "vector"));
    free(hint);
}

static void hints_count_letters_and_not_bytes(void **state)
{
    (void)state;
    assert_hints(
        PACK("", TRIGGER("RegularExpression='(?&lt;目标一>.)'", ACTIONS(SAY("${目标二}")))),
        "did you mean '目标一'?;");
    assert_hints(WITH_ENV("场地中心 = 1", SAY("${env:场地中间}")), "did you mean '场地中心'?;");
    assert_hints(DOING(SAY("${3}")), "it has 2 groups;");
    assert_hints(DOING(SAY("${v:id}")), "the regex has a group of that name, which ${id} reads;");
    assert_hints(DOING(SAY("${v:a.size}")
                           ACTION("ListVariable", "ListVariableOp='Push' ListVariableName='a'")),
                 "a list of that name is set, which ${l:a.size} reads;");
}

#define SUBSTITUTING(scope, from, to, actions) \
    "<Configuration><Root RawEnvironmentVariables='r = REACH'><Triggers>" TRIGGER( \
        "RegularExpression='(.)'", ACTIONS(actions)) "</Triggers></Root><Substitutions>" \
                                                     "<Substitution Scope='" scope \
                                                     "' SearchFor='" from "' ReplaceWith='" to \
                                                     "'/>" \
                                                     "</Substitutions></Configuration>"
#define IN_NUMBERS(from, to, actions) SUBSTITUTING("NumericExpression", from, to, actions)
#define IN_TEXTS(from, to, actions) SUBSTITUTING("StringExpression", from, to, actions)

static void the_text_is_judged_with_its_substitutions_made(void **state)
{
    static const example examples[] = {
        {IN_NUMBERS("REACH", "30", COMPUTE("REACH * 2 + ${env:r} + $1")), ""},
        {IN_TEXTS("REACH", "30", COMPUTE("REACH * 2")), "E unknown-name VariableExpression REACH;"},
        {IN_NUMBERS("REACH", "30", COMPUTE("REACH + ${n:REACH}")),
         "E unknown-name VariableExpression REACH;"},
        {IN_NUMBERS("1", "(", COMPUTE("$1 + ${1}")), ""},
        {IN_NUMBERS("abs", "abz", COMPUTE("$1 + abs(2)")),
         "E unknown-name VariableExpression  + abs(2);"},
        {IN_TEXTS("n", "m", COMPUTE("1") SAY("${v:m}")), ""},
        {IN_TEXTS("Size", "Omen",
                  ACTION("NamedCallback",
                         "NamedCallbackName='PictoACT' NamedCallbackParam='Size: Circle'")),
         ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
    assert_hints(IN_NUMBERS("2", "0", COMPUTE("1 / 2")),
                 "with the substitutions made, it reads: 1 / 0;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_is_judged_with_its_substitutions_made),
        cmocka_unit_test(sure_failures_are_errors),
        cmocka_unit_test(likely_mistakes_are_warnings),
        cmocka_unit_test(captures_are_those_of_the_triggers_own_regex),
        cmocka_unit_test(a_trigger_fired_without_its_regex_has_no_captures),
        cmocka_unit_test(hints_count_letters_and_not_bytes),
        cmocka_unit_test(sectors_need_an_item_each),
        cmocka_unit_test(a_sign_matters_only_where_there_can_be_one),
        cmocka_unit_test(braces_need_their_dollar),
        cmocka_unit_test(an_id_must_name_something),
        cmocka_unit_test(nothing_unknown_is_passed_over),
        cmocka_unit_test(a_regex_must_fit_its_source),
        cmocka_unit_test(what_the_game_lacks_is_rewritten),
        cmocka_unit_test(a_file_that_was_written_by_hand_must_be_sound),
        cmocka_unit_test(what_is_meant_is_not_reported),
        cmocka_unit_test(env_values_are_pasted),
        cmocka_unit_test(variables_must_be_set_somewhere),
        cmocka_unit_test(an_action_is_read_by_its_type_and_operation),
        cmocka_unit_test(a_condition_is_read_by_its_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
