/* trigex check as a command: its output, its options and the files that it accepts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"

#define EXPORT(attributes) \
    "<TriggernometryExport><ExportedTrigger Name='T' " attributes "/></TriggernometryExport>"

static const command_result *check_text(const char *pack)
{
    return run_trigex_on(pack, SIZE_MAX, "check", "-");
}

static void a_finding_shows_its_place_and_the_bytes_at_fault(void **state)
{
    (void)state;
    const command_result *result = check_text(
        "<TriggernometryExport>\n<ExportedFolder Name='副本'><Folders><Folder Name='P1'>\n"
        "<Triggers><Trigger Name=\"it's\"\r\n\n  MutexToCapture='北 ${_ffxiplayer}'/>\n"
        "</Triggers></Folder></Folders></ExportedFolder></TriggernometryExport>");
    assert_int_equal(result->status, 1);
    assert_string_equal(result->out,
                        "-:5: error: unknown special name '_ffxiplayer' [unknown-name]\n"
                        "  | 北 ${_ffxiplayer}\n"
                        "  |    ^^^^^^^^^^^^^^\n"
                        "  = did you mean '_ffxivplayer'?\n"
                        "  = in 副本 / P1 / it's: MutexToCapture\n"
                        "1 error, 0 warnings, 0 notes in 1 trigger with 1 expression\n");
}

static void json_has_a_finding_per_line_and_no_summary(void **state)
{
    (void)state;
    assert_prints(
        run_trigex_on(EXPORT("MutexToCapture='a ${v:x}'"), SIZE_MAX, "check", "--json", "-"),
        "{\"file\":\"-\",\"line\":1,\"folder\":\"\",\"trigger\":\"T\","
        "\"attribute\":\"MutexToCapture\",\"severity\":\"warning\","
        "\"code\":\"unset-variable\",\"message\":\"the variable 'x' is read but never "
        "set\",\"hint\":\"\",\"start\":2,\"end\":8}\n");
}

static void warnings_are_turned_off_and_on_by_code(void **state)
{
    (void)state;
    const char *pack =
        scratch_file("w.xml", EXPORT("MutexToCapture='${v:x} ${y} ${pv:z}'"), SIZE_MAX);
    assert_contains(run_trigex("check", pack)->out, "0 errors, 2 warnings");
    assert_int_equal(run_trigex("check", pack)->status, 0);
    assert_contains(run_trigex("check", pack, "--warn", "all")->out, "[unset-persistent]");
    assert_lacks(run_trigex("check", pack, "--ignore", "unset-variable")->out, "[unset-variable]");
    assert_contains(run_trigex("check", pack, "--ignore=unset-variable,missing-capture")->out,
                    "0 warnings");
    assert_contains(run_trigex("check", pack, "--ignore", "all", "--warn", "missing-capture")->out,
                    "1 warning,");
    assert_fails(run_trigex("check", pack, "--ignore", "syntax"), 2,
                 "no warning has the code 'syntax'");
    assert_int_equal(run_trigex("check", "examples/pack.xml", "--ignore", "all")->status, 1);
}

static void one_pack_may_set_what_another_reads(void **state)
{
    static const char setter[] =
        "<TriggernometryExport><ExportedTrigger><Actions><Action ActionType='Variable' "
        "VariableOp='Increment' VariableName='x'/></Actions></ExportedTrigger>"
        "</TriggernometryExport>";
    (void)state;
    const char *reader = scratch_file("r.xml", EXPORT("MutexToCapture='${v:x}'"), SIZE_MAX);
    assert_prints(run_trigex("check", reader, scratch_file("s.xml", setter, SIZE_MAX)),
                  "0 errors, 0 warnings, 0 notes in 2 triggers with 2 expressions\n");
}

static void an_unreadable_file_does_not_stop_the_others(void **state)
{
    (void)state;
    const command_result *result = run_trigex("check", "no-such.xml", "examples/pack.xml");
    assert_fails(result, 2, "no-such.xml: No such file");
    assert_contains(result->out, "2 errors");
    assert_fails(run_trigex("check", "examples"), 2, "Is a directory");
}

static void every_way_of_saving_gives_the_same_findings(void **state)
{
    static const char *const filters[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "(printf '\\357\\273\\277'; cat)",
        "iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t UTF-16BE",
        "sed 's/utf-8/utf-16/'",
        "sed 's/utf-8/GB2312/' | iconv -f UTF-8 -t GB2312",
    };
    static const char pack[] = "sed 's/Clock Tower/钟楼/' examples/pack.xml";
    (void)state;
    char *clean = strdup(run_shell("%s | trigex check -", pack)->out);
    assert_contains(clean, "in 钟楼 / Pendulum");
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        assert_string_equal(run_shell("%s | %s | trigex check -", pack, filters[i])->out, clean);
    free(clean);
    assert_contains(check_text("\r\n\n  <?xml version='1.0'?>\n" EXPORT("Tag='${_no}'"))->out,
                    "-:4: error: unknown special name");
}

static void a_broken_file_names_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"\n", "the file is empty"},
        {"00|2025-03-01T20:15:05|0044||hello|", "does not start with XML"},
        {"<html/>", "the outermost element is html"},
        {"<TriggernometryExport>\n<ExportedTrigger Name='a", "ends before the export does"},
        {EXPORT("Tag='caf\xE9 au lait'"), "save the file as UTF-8"},
        {EXPORT("Tag='a < b'"), "a bare &, <"},
        {EXPORT("") "thanks!", "after the end of the export"},
        {"<!DOCTYPE a [<!ENTITY e SYSTEM 'other.xml'>]>" EXPORT(""),
         "may not declare XML entities"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const command_result *result = check_text(cases[i][0]);
        assert_int_equal(result->status, 1);
        assert_contains(result->out, cases[i][1]);
        assert_contains(result->out, "[xml]");
    }
    assert_contains(
        run_shell("(echo '<TriggernometryExport>'; yes '<Folder>' | head -2000) | trigex check -")
            ->out,
        "nested more than 1000 deep");
    assert_fails(run_trigex_on("PK\3\4", 4, "check", "-"), 2, "unpack it first");
}

static void control_characters_are_spelled_out(void **state)
{
    (void)state;
    const command_result *result = check_text(
        "<TriggernometryExport><ExportedTrigger Name='a&#x9B;2J&#10;' Tag='&#x9B;${_&#x9B;}'/>"
        "</TriggernometryExport>");
    assert_contains(result->out, "2J\\n: Tag");
    assert_lacks(result->out, "\xC2\x9B");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_shows_its_place_and_the_bytes_at_fault),
        cmocka_unit_test(json_has_a_finding_per_line_and_no_summary),
        cmocka_unit_test(warnings_are_turned_off_and_on_by_code),
        cmocka_unit_test(one_pack_may_set_what_another_reads),
        cmocka_unit_test(an_unreadable_file_does_not_stop_the_others),
        cmocka_unit_test(every_way_of_saving_gives_the_same_findings),
        cmocka_unit_test(a_broken_file_names_the_cause),
        cmocka_unit_test(control_characters_are_spelled_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
