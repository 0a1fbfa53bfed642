/* .NET regexes on the build's own service, and on a host's. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/text_fixture.h"

static text_fixture *open_with_pcre2(void)
{
    if (!TX_HAVE_PCRE2)
        skip();
    return fixture_open(NULL);
}

static void describe_capture(void *user, const tx_item *item)
{
    char *text = user;
    size_t used = strlen(text);
    snprintf(text + used, 512 - used, "%s%s=%s", used ? " " : "", item->name, item->text);
}

/* The captures, "no", or "!" and the status. */
static const char *search(text_fixture *f, const char *pattern, const char *subject)
{
    static char text[512];
    bool matched = false;
    tx_regex *regex = tx_regex_new(f->engine, pattern, TX_STRLEN, &f->error);
    bool ran =
        regex && tx_regex_match(regex, subject, TX_STRLEN, f->state, &matched, &f->error) == TX_OK;
    tx_regex_free(regex);
    text[0] = '\0';
    if (!ran)
        snprintf(text, sizeof text, "!%s", tx_status_name(f->error.code));
    else if (matched)
        tx_state_visit(f->state, TX_CAPTURES, describe_capture, text);
    return ran && !matched ? "no" : text;
}

static const char *repeated(const char *piece, size_t times, const char *tail)
{
    static char text[1 << 20];
    char *end = text;
    while (times-- > 0)
        end = stpcpy(end, piece);
    stpcpy(end, tail);
    return text;
}

static void patterns_mean_what_they_do_in_dotnet(void **unused)
{
    (void)unused;
    static const char *const cases[][3] = {
        {"(?<a>x)(y)", "xy", "0=xy 1=y 2=x a=x"},
        {"(?<a>x)(?<a>y)(?<a>z)?", "xy", "0=xy 1=y a=y"},
        {"(?:(?<a>x)|(?<a>y))+", "yx", "0=yx 1=x a=x"},
        {"(?'名字很长很长很长很长很长很长很长'.)(b)?", "北",
         "0=北 1= 2=北 名字很长很长很长很长很长很长很长=北"},
        {"(?<3>a)(b)(?<n>c)(?<m>d)", "abcd", "0=abcd 1=b 2=c n=c 3=a 4=d m=d"},
        {"(?<5>a)", "a", "0=a 5=a"},
        {"(?n)(a)(?<x>b)(?-n:(c))", "abc", "0=abc 1=c 2=b x=b"},
        {"(?x) a + # (no group)\n [ ](?#nor (this)", "aa ", "0=aa "},
        {"(?-s+i)a(?-i:b)", "AB Ab", "0=Ab"},
        {"[\\w-']+", "Y'shtola-x!", "0=Y'shtola-x"},
        {"\\w+\\W\\d\\s", "e\u0301北‿-１\u3000", "0=e\u0301北‿-１\u3000"},
        {"[]a-]+[^]]", "a]-b", "0=a]-b"},
        {"[[:alpha:]]", "a[", "0=["},
        {"[a-z-[aeiou-[u]]]+", "about", "0=b"},
        {"\\u0041\\x42\\103\\cI\\v\\.\\ [\\b\\1]?", "ABC\t\v. ", "0=ABC\t\v. "},
        {"\\uD83D\\uDE00[\\u0000-\\uFFFF]+", "😀😀", "0=😀😀"},
        {"\\p{IsHiragana}+[\\P{IsBasicLatin}]\\P{IsPrivateUse}\\p{Lu}", "aひら北xY", "0=ひら北xY"},
        {"(?<a>x)(y)\\1\\2\\k<a>", "xyyxx", "0=xyyxx 1=y 2=x a=x"},
        {"(?:(?<a>x)|(?<a>y))\\k'a'", "yy", "0=yy 1=y a=y"},
        {"(?<a>x)?(?(a)y|z)(?(b)b|c)", "zb", "0=zb 1= a="},
        {"^*a{,2}b{2}?\\b$", "a{,2}bb", "0=a{,2}bb"},
        {"(?<=a)(?>b+)(?!c)", "abbc abb", "0=bb"},
        {"\\b\\d\\b", "①1", "0=1"},
        {"e\\B.", "e\u0301", "0=e\u0301"},
        {"(ab|a)[^a]+?b", "abba", "0=abb 1=a"},
        {"(c|d)|(ab|(a))[^a]+?b", "abba", "0=abb 1= 2=a 3=a"},
        {"(a)?(?:x|(?(1)b|c))", "ab", "0=ab 1=a"},
        {"", "a", "0="},
        {"b", "a", "no"},
    };
    text_fixture *f = open_with_pcre2();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(search(f, cases[i][0], cases[i][1]), cases[i][2]);
    assert_string_equal(search(f, repeated("\\bno\\b|", 500, "\\bgo"), "ago go"), "0=go");
    fixture_close(f);
}

/* The expected groups are Mono's. */
static void a_look_behind_is_matched_from_right_to_left(void **unused)
{
    (void)unused;
    static const char *const cases[][3] = {
        {"(?<=a+)b.", "b1 aab2", "0=b2"},
        {"(?<!a*)b", "b", "no"},
        {"^(?<m>.+)(?<!\\s+\\d+)$", "go  12", "no"},
        {"^(?<m>.+)(?<!\\s+\\d+)$", "go12", "0=go12 1=go12 m=go12"},
        {"(?<=(\\d+)(\\d+))x", "1234x", "0=x 1=1 2=234"},
        {"(?<=(?<n>\\w+?)-)(\\d)", "北方-1", "0=1 1=1 2=方 n=方"},
        {"(?<=^(?i)[a]+(?-i:b)|x)c", "AAbc", "0=c"},
        {"(?<=(?=ab)\\w+)c.", "xbc1 abc2", "0=c2"},
        {"(?<=\\1-(\\w+))!", "a-b! ab-ab!", "0=! 1=ab"},
        {"(?:.(?<=(.+)))+b", "aabc", "0=aab 1=aa"},
        {"(?<=(a+)$)\\n", "aa\n", "0=\n 1=aa"},
        {"(?m)(?<=^a+$\\n)b", "x\naa\nb", "0=b"},
        {"(x)?(?(?<=a.*)b|c)", "ab", "0=b 1="},
    };
    text_fixture *f = open_with_pcre2();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(search(f, cases[i][0], cases[i][1]), cases[i][2]);
    assert_string_equal(search(f, repeated("(?<=a+)", 250, "b"), "ab"), "0=b");
    assert_string_equal(search(f, repeated("(?<=a+)", 251, "b"), "ab"), "!unsupported");
    assert_string_equal(search(f, "(?<=a+\\p{Lx})", ""), "!regex");
    fixture_close(f);
}

static void faults_are_told_from_what_is_unsupported(void **unused)
{
    (void)unused;
    static const char *const invalid[] = {
        "(",        ")",        "[a",          "a\\",      "*a",       "a++",   "a*??",
        "(*FAIL)",  "(?P<a>b)", "(?R)",        "(?<0>a)",  "(?<1a>b)", "(?#",   "\\h",
        "\\K",      "\\8",      "\\81",        "\\1",      "\\k<a>",   "\\k",   "\\k<a",
        "\\xG",     "\\c1",     "\\p",         "\\p{Han}", "\\p{Lx}",  "[b-a]", "[a-\\d]",
        "[a-[b]c]", "a{3,2}",   "(?(a)b|c|d)",
    };
    static const char *const unsupported[] = {
        "(.)(?<!\\1.+)",         "(?<=(a+))\\1",    "(?<=(a+))(?(1)b)",
        "(?<=(?(a)a+))",         "(?<a>x)(?<-a>y)", "\\uD83D",
        "\\p{IsOgham}",          "a{70000}",        "(?<9999>a)",
        "(?<a>x)(?<a>y)(?(a)z)",
    };
    text_fixture *f = open_with_pcre2();
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        if (strcmp(search(f, invalid[i], ""), "!regex") != 0)
            fail_msg("%s is accepted", invalid[i]);
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++)
        assert_string_equal(search(f, unsupported[i], ""), "!unsupported");
    assert_string_equal(search(f, repeated("(", 100000, ""), ""), "!unsupported");
    assert_string_equal(search(f, repeated("[a-", 100000, ""), ""), "!unsupported");
    assert_string_equal(search(f, repeated("()", 100000, ""), ""), "!unsupported");
    assert_string_equal(search(f, repeated("\\w", 300000, ""), ""), "!unsupported");

    search(f, "(?<name>\\w+)\\q", "");
    assert_string_equal(f->error.message,
                        "invalid regex '(?<name>\\w+)\\q': '\\q' is not an escape that .NET knows");
    assert_int_equal(f->error.start, 12);
    search(f, "(?<name>\\w+)(?<=\\1a+)", "");
    assert_int_equal(f->error.start, 12);
    assert_string_equal(search(f, "\xFF", ""), "!encoding");
    assert_string_equal(search(f, "a", "\xFF"), "!encoding");
    assert_null(tx_regex_new(NULL, "a", 1, NULL));
    assert_null(tx_regex_new(f->engine, "a", 5 << 20, NULL));
    assert_int_equal(tx_regex_match(NULL, "a", 1, NULL, NULL, NULL), TX_ERROR_USAGE);
    fixture_close(f);
}

static void runaways_meet_the_step_limit(void **unused)
{
    (void)unused;
    text_fixture *f = open_with_pcre2();
    assert_string_equal(search(f, "(a+)+$", repeated("a", 40, "b")), "!limit");
    assert_non_null(strstr(f->error.message, "regex step limit"));
    /* These are quick from any one start, but not from all of them. */
    assert_string_equal(search(f, "\\w+\\d", repeated("a", 500000, "")), "!limit");
    assert_string_equal(search(f, "a*[bc]", repeated("a", 500000, "")), "!limit");
    assert_string_equal(search(f, "(a{9000})\\1[bc]", repeated("a", 500000, "")), "!limit");
    assert_string_equal(search(f, "(?<=[bc](a+)+)$", repeated("a", 40, "")), "!limit");
    assert_string_equal(search(f, "(?<=[bc]a*)", repeated("a", 500000, "")), "!limit");
    /* Long subjects are no fault in themselves. */
    assert_string_equal(search(f, "(\\w)\\1", repeated("ab", 100000, "cc")), "0=cc 1=c");
    assert_string_equal(search(f, "^(?=(?:a|bc)*$)", repeated("abc", 5000, "")), "0=");
    fixture_close(f);
}

static void groups_are_listed_and_replace_the_captures(void **unused)
{
    (void)unused;
    text_fixture *f = open_with_pcre2();
    tx_regex *regex = tx_regex_new(f->engine, "(?<id>\\w+):(.*)", TX_STRLEN, NULL);
    assert_int_equal(tx_regex_group_count(regex), 3);
    assert_string_equal(tx_regex_group_name(regex, 1), "1");
    assert_string_equal(tx_regex_group_name(regex, 2), "id");
    assert_null(tx_regex_group_name(regex, 3));

    bool matched = true;
    assert_ok(tx_set(f->state, TX_CAPTURES, "old", "1", 1, NULL));
    assert_ok(tx_regex_match(regex, "none", 4, f->state, &matched, NULL));
    assert_false(matched);
    assert_ok(tx_regex_match(regex, "a:b", 3, NULL, &matched, NULL));
    assert_true(matched);
    assert_texts(f, {"${old}", "1"});
    assert_ok(tx_regex_match(regex, "7CD2:${id}", TX_STRLEN, f->state, &matched, NULL));
    assert_texts(f, {"${id} $1 $2", "7CD2 ${id} 7CD2"}, {"${old}", "!unknown-name"});

    size_t warm = f->allocations;
    assert_ok(tx_regex_match(regex, "7CD3:out", TX_STRLEN, f->state, &matched, NULL));
    assert_int_equal(f->allocations, warm);
    tx_regex_free(regex);
    assert_string_not_equal(search(f, repeated("()", 99, "(a)"), "a"), "no");
    assert_texts(f, {"${100}", "a"});
    fixture_close(f);
}

static void templates_use_regexes(void **unused)
{
    (void)unused;
    static const text_case cases[] = {
        {"${f:match(aa):^a｛2｝$} ${f:ifmatch(b, yes, no):a}", "1 no"},
        {"${f:capture(xy, 1):(?<a>x)(y)}${f:capture(xy, a):(?<a>x)(y)}${f:capture(xy, 0):y}",
         "yxy"},
        {"[${f:capture(x, 5):(x)}${f:capture(x, b):(x)}${f:capture(x, -1):x}${f:capture(x, 0):y}]",
         "[]"},
        {"${f:match(${f:slice(0):😀}):^\\uFFFD$}", "1"},
        {"${f:match(b${f:repeat(9000):a}):b(?:a|c)*$}", "1"},
        {"${f:capture(12ab, 2):(?<=(\\d)+(?=(a+)).)b}", "a"},
        {"${f:match(a):(}", "!regex: invalid regex '(': a '(' is not closed"},
    };
    text_fixture *f = open_with_pcre2();
    check_text_cases(f, cases, sizeof cases / sizeof *cases);
    assert_texts(f, {"${f:capture(${f:repeat(40):a}b, 0):(a+)+$}", "!limit"});
    fixture_close(f);
    check_text_cases_without_memory(cases, sizeof cases / sizeof *cases);
}

static void a_match_without_memory_keeps_the_old_captures(void **unused)
{
    (void)unused;
    for (size_t allowed = 0, has_failed = true; has_failed; allowed++) {
        text_fixture *f = open_with_pcre2();
        assert_ok(tx_set(f->state, TX_CAPTURES, "a", "old", 3, NULL));
        f->fail_from = f->allocations + allowed;
        const char *found = search(f, "(?<a>x+)(y)", repeated("x", 30, "y"));
        has_failed = f->allocations > f->fail_from;
        f->fail_from = SIZE_MAX;
        assert_true(found[0] == '0' || (has_failed && strcmp(found, "!memory") == 0));
        assert_texts(f, {"${f:length:${a}}", found[0] == '0' ? "30" : "3"});
        fixture_close(f);
    }
}

static void *match_both_ways(void *regex)
{
    static const char long_subject[8000] = "ab";
    bool quick = false, metered = false;
    tx_regex_match(regex, "ab", 2, NULL, &quick, NULL);
    tx_regex_match(regex, long_subject, sizeof long_subject, NULL, &metered, NULL);
    return quick && metered ? regex : NULL;
}

static void threads_share_a_new_regex(void **unused)
{
    (void)unused;
    if (!TX_HAVE_PCRE2)
        skip();
    tx_engine *engine = tx_engine_new(NULL);
    for (int round = 0; round < 50; round++) {
        tx_regex *regex = tx_regex_new(engine, "(a+)b", TX_STRLEN, NULL);
        pthread_t threads[4];
        for (int i = 0; i < 4; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, match_both_ways, regex), 0);
        for (int i = 0; i < 4; i++) {
            void *result;
            pthread_join(threads[i], &result);
            assert_ptr_equal(result, regex);
        }
        tx_regex_free(regex);
    }
    tx_engine_free(engine);
}

/* A careless service: group 1 ends inside a character, and group 2 beyond the subject. */

static void *host_compile(void *user, const char *pattern, size_t length, tx_reply *reply)
{
    tx_reply_error(reply, "too short");
    return length > 1 && pattern[0] == '(' ? user : NULL;
}

static void host_free(void *user, void *regex)
{
    assert_ptr_equal(user, regex);
    ++*(int *)user;
}

static int host_group(void *user, void *regex, const char *name)
{
    assert_ptr_equal(user, regex);
    return strcmp(name, "n") == 0 ? 2 : -1;
}

static tx_answer host_match(void *user, void *regex, const char *subject, size_t length,
                            size_t steps, size_t first, tx_group *groups, size_t count)
{
    assert_ptr_equal(user, regex);
    const tx_group found[] = {{0, length}, {0, 2}, {0, length + 1}};
    for (size_t i = 0; i < count && first + i < 3; i++)
        groups[i] = found[first + i];
    return subject[0] == 'a' && steps > 0 ? TX_FOUND : TX_FAILED;
}

static void a_host_brings_its_own_regexes(void **unused)
{
    (void)unused;
    int freed = 0;
    text_fixture *f = fixture_open(&(tx_services){.size = sizeof(tx_services),
                                                  .user = &freed,
                                                  .regex_compile = host_compile,
                                                  .regex_free = host_free,
                                                  .regex_group = host_group,
                                                  .regex_match = host_match});
    assert_string_equal(search(f, "(?<n>x)(y)", "a北"), "0=a北 1=a 2= n=");
    assert_string_equal(search(f, "()", "b"), "!limit");
    assert_string_equal(search(f, "(", "a"), "!regex");
    assert_string_equal(f->error.message, "invalid regex '(': too short");
    assert_int_equal(freed, 2);
    assert_texts(f, {"${f:capture(abc, 1):()}[${f:capture(abc, n):()}]", "ab[]"});
    fixture_close(f);
}

static void a_build_without_pcre2_says_so(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_string_equal(search(f, "a", "a"), TX_HAVE_PCRE2 ? "0=a" : "!unsupported");
    fixture_close(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_mean_what_they_do_in_dotnet),
        cmocka_unit_test(a_look_behind_is_matched_from_right_to_left),
        cmocka_unit_test(faults_are_told_from_what_is_unsupported),
        cmocka_unit_test(runaways_meet_the_step_limit),
        cmocka_unit_test(groups_are_listed_and_replace_the_captures),
        cmocka_unit_test(templates_use_regexes),
        cmocka_unit_test(a_match_without_memory_keeps_the_old_captures),
        cmocka_unit_test(threads_share_a_new_regex),
        cmocka_unit_test(a_host_brings_its_own_regexes),
        cmocka_unit_test(a_build_without_pcre2_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
