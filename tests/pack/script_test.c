/* Reading settings forms and callbacks from the text of a script. */
#include <stdio.h>
#include <stdlib.h>

#include "pack/script.h"
#include "support/check.h"
#include "support/heap.h"

#define FORM "info = new ConfigInfo(\"Aid\", \"1.2\", \"Someone\", \"cfg\");"
#define SIDES \
    FORM \
        "sides = new BijectDictionary<string, string>((\"w\", \"West\"), (\"e\", \"East\"), (\"m\", Name(1, 2)));"

static const char *or_unread(const char *text)
{
    return text ? text : "?";
}

static void describe(FILE *out, const tx_script *script)
{
    if (script->is_form)
        fprintf(out, "%s %s:", or_unread(script->name), or_unread(script->version));
    for (size_t i = 0; i < script->option_count; i++)
        fprintf(out, " %s=%s", script->options[i].key, or_unread(script->options[i].value));
    for (size_t i = 0; i < script->callback_count; i++)
        fprintf(out, " %s()", script->callbacks[i]);
}

/* Each allocation is refused in turn, until the script is read. */
static void assert_reads(const char *text, const char *expected)
{
    for (size_t at = 1, is_read = false; !is_read; at++) {
        heap memory = {.fail_at = at};
        tx_arena arena;
        tx_arena_init(&arena, &(tx_allocator){heap_allocate, &memory}, NULL, 0);
        tx_script script;
        if ((is_read = tx_read_script(&arena, tx_str_of(text), &script))) {
            char *found;
            size_t length;
            FILE *out = open_memstream(&found, &length);
            describe(out, &script);
            fclose(out);
            assert_string_equal(found, expected);
            free(found);
        }
        tx_arena_free(&arena);
        assert_int_equal(memory.in_use, 0);
    }
}

static void a_form_has_a_name_and_a_version(void **state)
{
    (void)state;
    assert_reads("Run(new OptionChk(\"A\", \"a\"));", "");
    assert_reads(FORM "new ConfigInfo(\"\", \"2\", \"\", \"later\")", "cfg 1.2:");
    assert_reads("new Forms.ConfigInfo(Title(1, 2), null, $\"{a}\", @\"a\"\"\\b\")", "a\"\\b :");
    assert_reads("new ConfigInfo(\"\", Version, \"\", \"a\" + \"b\")", "? ?:");
    assert_reads("new ConfigInfo(\"\", \"1\\n\", \"\", configName: \"a\")", "? ?:");
    assert_reads("new ConfigInfo(\"\", \"1\", \"\", \"cut", "? 1:");
}

static void comments_and_strings_are_no_code(void **state)
{
    (void)state;
    assert_reads(FORM
                 "// new OptionChk(\"\", \"a\")\r\n/* new OptionChk(\"\", \"b\") */\n"
                 "#region Tank's \"part\n"
                 "c = '\"'; d = '\\''; e = @\"\\\"; f = @$\"two\nlines \"\" new OptionChk(\";\n"
                 "new OptionChk(\"Say \\\"hi\\\", (twice // \", \"\\\\\\\"\", true); /* new",
                 "cfg 1.2: \\\"=1");
}

static void options_have_defaults(void **state)
{
    (void)state;
    assert_reads(
        FORM "Add(new OptionChk(\"\", \" 塔 \", hint: \"x\"), new OptionChk(\"\", \"b\", false));"
             "new OptionChk(\"\", \"c\", !true); new OptionChk(\"\", null, true);"
             "new OptionTxt(\"\", \"d\"); new OptionTxt(\"\", \"e\", \" x \");"
             "new OptionTxt(\"\", \"f\", $\"{x}\"); new OptionTxt(\"\", key);"
             "new OptionSlider(\"\", \"g\", 1); new Option[2];",
        "cfg 1.2:  塔 =0 b=0 c=? d= e=x f=? OptionTxt=? g=?");
}

static void a_list_gives_the_named_or_counted_choice(void **state)
{
    (void)state;
    assert_reads(SIDES
                 "new OptionCbx(\"\", \"a\", sides, \"m\"); new OptionCbx(\"\", \"b\", sides, 1);"
                 "new OptionCbx(\"\", \"c\", sides, 3); new OptionCbx(\"\", \"d\", sides, -1);"
                 "new OptionCbx(\"\", \"e\", sides, \"E\"); new OptionCbx(\"\", \"f\", sides, n);"
                 "new OptionCbx(\"\", \"g\", other);",
                 "cfg 1.2: a=m b=e c=w d=w e=w f=? g=?");
    assert_reads(SIDES
                 "var 少 = sides.ShallowCopy(); 少.RemoveKey(\"w\"); if (sides == x) f(sides => 1);"
                 "new OptionCbx(\"\", \"a\", 少, 1); new OptionCbx(\"\", \"b\", sides);"
                 "少.RemoveKey(key); sides = Load();"
                 "new OptionCbx(\"\", \"c\", 少); new OptionCbx(\"\", \"d\", sides);",
                 "cfg 1.2: a=m b=w c=? d=?");
    assert_reads(FORM "a = new BijectDictionary<string, string>((key, \"\"), (\"x\", \"\"));"
                      "b = new BijectDictionary<string, string>(pairs);"
                      "new OptionCbx(\"\", \"a\", a); new OptionCbx(\"\", \"b\", b);",
                 "cfg 1.2: a=? b=?");
}

static void callbacks_are_named_by_literals(void **state)
{
    (void)state;
    assert_reads("Host.RegisterNamedCallback(\n\"Solve\", Run); RegisterNamedCallback(name, Run);"
                 "UnRegisterNamedCallback(\"No\");",
                 " Solve()");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_form_has_a_name_and_a_version),
        cmocka_unit_test(comments_and_strings_are_no_code),
        cmocka_unit_test(options_have_defaults),
        cmocka_unit_test(a_list_gives_the_named_or_counted_choice),
        cmocka_unit_test(callbacks_are_named_by_literals),
    };
    return cmocka_run_group_tests_name("script", tests, NULL, NULL);
}
