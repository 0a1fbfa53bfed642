/* Messages in Chinese: the catalogue, the library's functions and the command. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "command_catalogue.h"
#include "support/command.h"
#include "support/plugin.h"

static const char *in_chinese(const char *message)
{
    static char text[2048];
    assert_true(tx_translate(TX_CHINESE, message, text, sizeof text) < sizeof text);
    return text;
}

static void any_chinese_tag_gives_chinese(void **state)
{
    (void)state;
    static const char *const chinese[] = {"zh", "ZH-cn", "zh-Hant", "zh_CN.UTF-8", "zh:en"};
    static const char *const others[] = {NULL, "", "C", "en_US:zh_CN", "zha", "ja-JP"};
    for (size_t i = 0; i < COUNT(chinese); i++)
        assert_int_equal(tx_language_of(chinese[i]), TX_CHINESE);
    for (size_t i = 0; i < COUNT(others); i++)
        assert_int_equal(tx_language_of(others[i]), TX_ENGLISH);
}

static void phrases_are_translated_and_quotes_are_not(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"there is no list 'list'", "不存在列表“list”"},
        {"too few arguments for 'd': 1 given", "“d”的参数太少：给了 1 个"},
        {"list: too many arguments for 'd': 9 given", "list: “d”的参数太多：给了 9 个"},
        {"invalid regex 'a: (': a '(' is not closed", "正则表达式“a: (”有误：有一个“(”没有闭合"},
        {"in Triggernometry, write: out of memory", "在 Triggernometry 里请写成：out of memory"},
        {"put the angle in brackets: x%(90°)", "请给角度加上括号：x%(90°)"},
        {"its condition was false: ${n:1/0} (error: division by zero) NumericEqual 1",
         "它的条件不成立：${n:1/0}（错误：除以零）NumericEqual 1"},
        {"it has many groups", "it has many groups"},
        {"a host's own words: 100%", "a host's own words: 100%"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT(pairs); i++)
        assert_string_equal(in_chinese(pairs[i][0]), pairs[i][1]);
}

static void a_short_buffer_gets_whole_characters(void **state)
{
    (void)state;
    char text[8];
    assert_int_equal(tx_translate(TX_CHINESE, "out of memory", NULL, 0), strlen("内存不足"));
    assert_int_equal(tx_translate(TX_CHINESE, "out of memory", text, 6), strlen("内存不足"));
    assert_string_equal(text, "内");
    assert_int_equal(tx_translate(TX_ENGLISH, "out of memory", text, 4), strlen("out of memory"));
    assert_string_equal(text, "out");
    assert_int_equal(tx_translate(TX_CHINESE, NULL, text, sizeof text), 0);
    assert_string_equal(text, "");
}

static void an_error_keeps_its_code_and_place(void **state)
{
    plugin *host = *state;
    tx_error error;
    assert_null(tx_compile(host->engine, TX_FORMULA, "1 + distanse(1, 2)", TX_STRLEN, &error));
    tx_translate_error(TX_CHINESE, &error);
    tx_translate_error(TX_CHINESE, NULL);
    assert_string_equal(error.message, "未知的函数“distanse”");
    assert_string_equal(error.hint, "是不是想写“distance”？");
    assert_int_equal(error.code, TX_ERROR_NAME);
    assert_int_equal(error.start, 4);
}

/* Writes the format with 7 for each directive. */
static void fill(const char *format, char *text)
{
    while (*format) {
        size_t flags = *format == '%' ? strspn(format + 1, "0123456789$.*lz") : 0;
        bool is_directive =
            *format == '%' && format[1 + flags] && strchr("scduXfg", format[1 + flags]);
        *text++ = *(is_directive ? "7" : format);
        format += is_directive ? flags + 2 : 1;
    }
    *text = '\0';
}

/* A format that is too general would take the messages of another. */
static void each_entry_translates_its_own_message(void **state)
{
    (void)state;
    size_t count = 0;
    for (const tx_translation *row = tx_catalogue(TX_CHINESE); row->english; row++, count++) {
        char english[1024], chinese[1024];
        fill(row->english, english);
        fill(row->translation, chinese);
        if (!strstr(row->english, "%s%") && !strstr(row->english, "s%s"))
            assert_string_equal(in_chinese(english), chinese);
    }
    assert_true(count > 500);
}

/* The command hands its formats to printf(), which on Windows cannot reorder its arguments. */
static void the_commands_entries_keep_the_order_of_their_arguments(void **state)
{
    (void)state;
    for (const tx_translation *row = command_catalogue; row->english; row++)
        for (const char *at = row->translation; (at = strchr(at, '%')); at++)
            if (tx_is_digit(at[1]) && at[2] == '$')
                fail_msg("%s", row->translation);
}

static void every_builtin_has_chinese_help(void **state)
{
    (void)state;
    const tx_topic *topic;
    for (tx_topic_kind kind = 0; kind <= TX_TOPIC_SPECIAL_NAME; kind++)
        for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++)
            assert_contains(in_chinese(topic->help), "。");
}

#define WITHOUT_MESSAGES " | sed -E 's/\"(message|hint)\":\"([^\"\\\\]|\\\\.)*\"//g' | cksum"
#define ALL_CASES "cat tests/cases/*.jsonl | trigex batch "

static void only_the_messages_of_the_cases_change(void **state)
{
    (void)state;
    char *english = strdup(run_shell(ALL_CASES "--lang en" WITHOUT_MESSAGES)->out);
    assert_prints(run_shell(ALL_CASES "--lang zh" WITHOUT_MESSAGES), english);
    free(english);
}

/* Outside its quotes, a message may name code but may not have two English words in a row. */
static const char *english_left_in(const char *command)
{
    return run_shell("%s | grep -oE '\"(message|hint)\":\"([^\"\\\\]|\\\\.)*' | "
                     "LC_ALL=C sed 's/“.*”//' | grep -E '[a-z]{2} [a-z]{2}' | sort -u",
                     command)
        ->out;
}

static void no_message_of_the_cases_stays_half_english(void **state)
{
    (void)state;
    assert_contains(english_left_in(ALL_CASES "--lang en"), "division by zero");
    assert_string_equal(english_left_in(ALL_CASES "--lang zh"), "");
    assert_string_equal(english_left_in("trigex check --json --lang zh examples/faulty.xml"), "");
}

static void the_system_chooses_unless_the_flag_does(void **state)
{
    (void)state;
    static const char *const runs[][3] = {
        {"LANG=zh_CN.UTF-8", "", "除以零"},
        {"LANG=en_US LC_MESSAGES=zh_CN", "", "除以零"},
        {"LANG=en_US LANGUAGE=zh_CN:en", "", "除以零"},
        {"LANG=zh_CN LANGUAGE=zh_CN LC_ALL=C", "", "division by zero"},
        {"LANG=zh_CN", "--lang en", "division by zero"},
        {"LANG=en_US", "--lang=zh-CN", "除以零"},
    };
    for (size_t i = 0; i < COUNT(runs); i++)
        assert_fails(
            run_shell("env -i PATH=\"$PATH\" %s trigex %s eval 1/0", runs[i][0], runs[i][1]), 1,
            runs[i][2]);
    assert_fails(run_trigex("eval", "--jsno", "--lang", "zh"), 2, "未知的选项“--jsno”");
    assert_fails(run_trigex("text", "--lang", "zh"), 2, "text 需要 TEMPLATE");
    assert_fails(run_trigex("--lang", "en", "eval", "1", "--lang", "fr"), 2, "zh or en, not 'fr'");
    assert_prints(run_trigex("text", "--", "--lang"), "--lang\n");
}

static void help_finds_chinese_words_in_either_language(void **state)
{
    (void)state;
    assert_contains(run_trigex("help", "角度", "--lang", "zh")->out, "radtodeg - 把弧度换成角度");
    assert_contains(run_trigex("help", "角度", "--lang", "en")->out, "radtodeg - Radians as");
    assert_contains(run_trigex("help", "标点", "--lang", "en")->out, "_wm");
    assert_contains(run_trigex("help", "waymark", "--lang", "zh")->out, "_wm");
    const char *help = run_trigex("eval", "--help", "--lang", "zh")->out;
    assert_contains(help, "可以以负号开头。\nNAME=VALUE 把捕获组");
    assert_contains(help, "\n  trigex eval 'roundir(θ, -4)' θ=0.8\n");
}

static void a_users_text_that_reads_like_a_message_stays(void **state)
{
    (void)state;
    const command_result *result =
        run_trigex("text", "--lang", "zh", "--explain", "${a}", "a=out of memory");
    assert_prints(result, "步骤     ${a}  → out of memory\nout of memory\n");
}

static void the_timeline_stays_aligned_and_its_effects_the_same(void **state)
{
    (void)state;
#define SIMULATE "trigex simulate examples/fight.log examples/pack.xml "
    const char *out = run_shell(SIMULATE "--lang zh")->out;
    assert_contains(out, "  语音    Swing 1, get behind\n");
    assert_contains(out, "  悬浮窗  Spark NW, go SE\n");
    assert_contains(run_shell(SIMULATE "--json --lang en | " SIMULATE "--lang zh --expect -")->out,
                    "所有效果都符合预期");
    assert_contains(run_shell("echo '[20:15:07.123] ChatLog 00:0038::hi' | "
                              "trigex simulate - examples/pack.xml --lang zh --why Pendulum")
                        ->out,
                    "Pendulum 没有触发。\n  examples/pack.xml:");
}

static void the_guide_names_labels_that_the_pages_have(void **state)
{
    (void)state;
    assert_prints(run_shell("grep -oE '\\*\\*[^*]+\\*\\*' docs/guide.zh-CN.md | tr -d '*' | "
                            "while read -r label; do "
                            "grep -qxF \"msgstr \\\"$label\\\"\" src/messages/zh_CN.po "
                            "&& echo found || echo \"$label\"; done | sort -u"),
                  "found\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chinese_tag_gives_chinese),
        cmocka_unit_test(phrases_are_translated_and_quotes_are_not),
        cmocka_unit_test(a_short_buffer_gets_whole_characters),
        plugin_test(an_error_keeps_its_code_and_place),
        cmocka_unit_test(each_entry_translates_its_own_message),
        cmocka_unit_test(the_commands_entries_keep_the_order_of_their_arguments),
        cmocka_unit_test(every_builtin_has_chinese_help),
        cmocka_unit_test(only_the_messages_of_the_cases_change),
        cmocka_unit_test(no_message_of_the_cases_stays_half_english),
        cmocka_unit_test(the_system_chooses_unless_the_flag_does),
        cmocka_unit_test(help_finds_chinese_words_in_either_language),
        cmocka_unit_test(a_users_text_that_reads_like_a_message_stays),
        cmocka_unit_test(the_timeline_stays_aligned_and_its_effects_the_same),
        cmocka_unit_test(the_guide_names_labels_that_the_pages_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
