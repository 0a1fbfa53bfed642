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
        {DOING(COMPUTE("vec(1, 2).x")), "W trigex-only VariableExpression vec;"},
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
        {PACK("", TRIGGER("RegularExpression='(?&lt;=a+)(?&lt;x>.)'", ACTIONS(SAY("${x}$1${y}")))),
         "N unsupported RegularExpression (?<=;W missing-capture UseTTSTextExpression ${y};"},
        {PACK("", TRIGGER("RegularExpression='[␀-a]'", "")), ""},
    };
    (void)state;
    CHECK_EXAMPLES(examples);
}

#define FIRER(force) \
    TRIGGER("", ACTIONS(ACTION("Trigger", "TriggerId='b' TriggerForce='" force "'")))
#define FIRED(body) TRIGGER("Id='b' RegularExpression='(?&lt;x>.)'", body)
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
         "E unknown-name ExecutionDelayExpression no;"},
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

static void hints_count_letters_and_not_bytes(void **state)
{
    (void)state;
    assert_hints(
        PACK("", TRIGGER("RegularExpression='(?&lt;目标一>.)'", ACTIONS(SAY("${目标二}")))),
        "did you mean '目标一'?;");
    assert_hints(WITH_ENV("场地中心 = 1", SAY("${env:场地中间}")), "did you mean '场地中心'?;");
    assert_hints(DOING(SAY("${3}")), "it has 2 groups;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sure_failures_are_errors),
        cmocka_unit_test(likely_mistakes_are_warnings),
        cmocka_unit_test(captures_are_those_of_the_triggers_own_regex),
        cmocka_unit_test(a_trigger_fired_without_its_regex_has_no_captures),
        cmocka_unit_test(hints_count_letters_and_not_bytes),
        cmocka_unit_test(env_values_are_pasted),
        cmocka_unit_test(variables_must_be_set_somewhere),
        cmocka_unit_test(an_action_is_read_by_its_type_and_operation),
        cmocka_unit_test(a_condition_is_read_by_its_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
