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
    assert_int_equal(run_trigex("check", "examples/faulty.xml", "--ignore", "all")->status, 1);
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
    const command_result *result = run_trigex("check", "no-such.xml", "examples/faulty.xml");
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
    static const char pack[] = "sed 's/Clock Tower/钟楼/' examples/faulty.xml";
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

static void a_declaration_that_does_not_fit_the_bytes_is_named(void **state)
{
    (void)state;
    assert_contains(check_text("<?xml version='1.0' encoding='gb2312'?>" EXPORT("Tag='北'"))->out,
                    "not in gb2312, as its XML declaration says");
    assert_contains(check_text("<?xml version='1.0' encoding='gbk'?>" EXPORT("Tag='北北'"))->out,
                    "[code-page]");
    assert_contains(check_text("<?xml version='1.0' encoding='gbk'?>" EXPORT("Tag='N'"))->out,
                    "0 warnings");
}

static void input_method_slips_are_named(void **state)
{
    static const char *const cases[][2] = {
        {EXPORT("Tag='${f:pick(1):北，南}'"), "'，'"},
        {EXPORT("Tag='${_entity[HP＞0].Name}'"), "'＞'"},
        {EXPORT("Tag='go ${v:a｝'"), "'｝'"},
        {EXPORT("Tag='go ${v:a'"), "[unclosed]"},
        {EXPORT("Tag='＄{v:a}'"), "'＄'"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *out = check_text(cases[i][0])->out;
        assert_contains(out, cases[i][1]);
        assert_contains(out, "0 errors, 1 warning,");
    }
}

#define FOLDER(name, triggers) "<Folder Name='" name "'><Triggers>" triggers "</Triggers></Folder>"
#define TAGGED(id, tag) "\n<Trigger Id='7a000000-0000-4000-8000-00000000000" id "' Tag='" tag "'/>"
#define FOLDERS(folders) \
    "<TriggernometryExport><ExportedFolder Name='All'><Folders>" folders \
    "</Folders></ExportedFolder></TriggernometryExport>"

static const char two_floors[] =
    FOLDERS(FOLDER("Floor 1", TAGGED("a", "${v:x}") TAGGED("b", "${_no}"))
                FOLDER("Floor 2", TAGGED("c", "${v:x}") TAGGED("d", "${v:x}")));

static void findings_of_one_cause_are_grouped(void **state)
{
    (void)state;
    const char *out = check_text(two_floors)->out;
    assert_contains(out, "= and 2 more like it, on lines 4, 5\n-:3: error");
    assert_contains(out, "1 error, 1 warning, 0 notes in 4 triggers with 4 expressions\n2 more of");
    assert_contains(run_trigex_on(two_floors, SIZE_MAX, "check", "--all", "-")->out, "3 warnings");
    assert_contains(run_trigex_on(two_floors, SIZE_MAX, "check", "--json", "-")->out, "\"line\":5");
}

static void a_folder_can_be_checked_alone(void **state)
{
    (void)state;
    const command_result *result =
        run_trigex_on(two_floors, SIZE_MAX, "check", "--folder", "floor 2", "-");
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "-:4: warning");
    assert_contains(result->out, "0 errors, 1 warning, 0 notes in 2 triggers");
    assert_fails(run_trigex_on(two_floors, SIZE_MAX, "check", "--folder", "Floor 3", "-"), 2,
                 "'Floor 3'");
}

/* The lines are as release 1 wrote them. */
static void a_baseline_keeps_what_a_run_leaves_out(void **state)
{
    static const char stored[] =
        "trigex check baseline 1\n"
        "[\"unset-variable\",\"7a000000-0000-4000-8000-00000000000a\",\"Tag\",\"${v:\\\"北\\\\\\tx/}\"]\n"
        "[\"unset-variable\",\"7a000000-0000-4000-8000-00000000000b\",\"Tag\",\"${v:y}\"]\n"
        "[\"syntax\",\"of another pack\",\"Tag\",\"(\"]\n";
    static const char text[] = FOLDERS(FOLDER("One", TAGGED("a", "${v:\"北\\&#9;x/}"))
                                           FOLDER("Two", TAGGED("b", "${v:y}")));
    static const char *const options[] = {"", "--folder two", "--ignore all"};
    (void)state;
    char *known = strdup(scratch_file("stored.txt", stored, SIZE_MAX));
    char *pack = strdup(scratch_file("p.xml", text, SIZE_MAX));
    assert_contains(run_trigex("check", pack, "--baseline", known)->out, "2 more in the baseline");
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        run_shell("trigex check %s %s --save-baseline %s", pack, options[i], known);
        assert_prints(run_shell("cat %s", known), stored);
    }
    run_shell("sed 's/v:y/_me/' %s | trigex check - --save-baseline %s", pack, known);
    assert_prints(run_shell("grep -c unset-variable %s", known), "1\n");
    free(known);
    free(pack);
}

static void a_baseline_hides_what_was_known(void **state)
{
    static const char later[] = "\n\n" FOLDERS(
        FOLDER("Floor 1 v2", TAGGED("b", "a ${_no} ${_no}") TAGGED("a", "${v:x} ${v:y}")));
    (void)state;
    char *known = strdup(scratch_file("known.txt", "", 0));
    char *pack = strdup(scratch_file("p.xml", two_floors, SIZE_MAX));
    assert_int_equal(run_trigex("check", pack, "--save-baseline", known)->status, 1);
    assert_prints(
        run_trigex("check", pack, "--baseline", known, "--save-baseline", known),
        "0 errors, 0 warnings, 0 notes in 4 triggers with 4 expressions\n4 more in the baseline\n");
    assert_contains(
        run_shell("sed 's/$/\\r/' %s | iconv -t UTF-16 | trigex check %s --baseline -", known, pack)
            ->out,
        "4 more in the baseline");
    assert_fails(run_trigex_on("<", 1, "check", "-", "--save-baseline", known), 2, "not saved");

    const char *out = run_trigex_on(later, SIZE_MAX, "check", "--baseline", known, "-")->out;
    assert_contains(out, "the variable 'y'");
    assert_contains(out, "1 error, 1 warning,");

    assert_fails(run_trigex("check", "--save-baseline", pack, "examples/faulty.xml"), 2,
                 "not a baseline");
    assert_fails(run_trigex("check", "--baseline", pack, pack), 2, "--save-baseline makes one");
    assert_fails(run_trigex("check", "--baseline", "no-such", pack), 2, "No such file");
    assert_contains(run_trigex("check", pack)->out, "4 triggers");
    free(known);
    free(pack);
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
        cmocka_unit_test(a_declaration_that_does_not_fit_the_bytes_is_named),
        cmocka_unit_test(input_method_slips_are_named),
        cmocka_unit_test(findings_of_one_cause_are_grouped),
        cmocka_unit_test(a_folder_can_be_checked_alone),
        cmocka_unit_test(a_baseline_keeps_what_a_run_leaves_out),
        cmocka_unit_test(a_baseline_hides_what_was_known),
        cmocka_unit_test(control_characters_are_spelled_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
