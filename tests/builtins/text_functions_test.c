/* The string functions. Cases with no outside source are model-labelled; the formats agree with
 * Mono. */
#include <string.h>

#include "support/command.h"
#include "support/text_fixture.h"

static const text_case cutting[] = {
    {"${f:length:a😀北}", "4"},
    {"${f:substring(1, 2):a😀北}", "😀"},
    {"${f:substring(-1):a😀北}", "北"},
    {"${f:substring(0, 2):a😀}", "a\uFFFD"},
    {"${f:substring(0, 1):😀}${f:substring(1):😀}", "😀"},
    {"${f:ord:${f:substring(1):😀}}", "56832"},
    {"${f:ord:${f:slice(0):😀}${f:slice(1):😀}}", "128512"},
    {"[${f:substring(3):abc}]", "[]"},
    {"${f:substring(1e0, 2.0):abc}", "bc"},
    {"${f:substring(4):abc}", "!value: substring(4) is out of range for 'abc', whose length is 3"},
    {"${f:substring(1, -1):abc}", "!value: substring(1, -1) is out of range"},
    {"${f:substring(2147483647, 2147483647):abc}", "!value"},
    {"${f:substring(1.5):abc}", "!value: substring needs a whole number as its start, not '1.5'"},
    {"${f:slice:abc}|${f:slice(1:):abc}|${f:slice(::-1):ab北}|${f:slice(7):abc}", "abc|bc|北ba|"},
    {"${f:slice(\"9, 0, , 9, -1\"):abc}", "aabcc"},
    {"${f:slice(9:-9:-2):abcde}|${f:slice(-9:9:2147483647):abc}|${f:slice(2:1):abc}", "eca|a|"},
    {"${f:slice(::-2147483648):abc}", "c"},
    {"${f:slice(::-1):😀}", "\uFFFD\uFFFD"},
    {"${f:slice(::0):abc}", "!value: slice needs a slice such as 2, 1:3 or ::-1, not '::0'"},
    {"${f:slice(1:2:3:4):abc}", "!value"},
    {"${f:slice(1.0):abc}", "!value"},
    {"[${f:slice(x):}]", "[]"},
    {"${f:pick(-1):a, \"b,c\"}|${f:pick(2):a,b}|${f:pick(-3):a,b}|${f:pick(0): }", "b,c|||"},
    {"${f:pick(1, ->):a-b->__LP__c__RP__}", "(c)"},
    {"${f:pick(0, \"\"):a}", "!value: pick needs a separator"},
    {"${f:pick(x):a}", "!value: pick needs a whole number as its index, not 'x'"},
    {"[${f:trim: a⏎}|${f:trimleft:\u3000a }|${f:trimright: a }]", "[a|a | a]"},
    {"${f:trim(北, 10):北⏎😀北}|${f:trimright(56832):a😀}", "😀|a\uFFFD"},
    {"${f:trim(ab):a}", "!value: trim needs one character or its code, not 'ab'"},
};

static const text_case searching[] = {
    {"${f:indexof(b):😀北b} ${f:i(x):abc} ${f:indexof(\"\"):abc}", "3 -1 0"},
    {"${f:lastindexof(aa):😀aaa} ${f:lastindexof(abcd):abc} ${f:lastindexof(\"\"):abc}", "3 -1 2"},
    {"${f:indicesof(aab):aaabaab} ${f:indicesof(abab, -, ::-1):abababab}", "1,4 4-2-0"},
    {"${f:indicesof(\"\"):ab} ${f:indicesof(a, \"\", \"0, 0, 1\"):ab}", "0,1,2 00"},
    {"${f:contain(${f:slice(1):😀}):a😀} ${f:indexof(${f:slice(1):😀}):a😀}", "1 2"},
    {"${f:compare(A):a} ${f:compare(A, false):a} ${f:compare(b, FALSE):A}", "0 -1 -1"},
    {"${f:compare(f):é} ${f:compare(e):é} ${f:compare(1):_} ${f:compare(a):ab}", "-1 1 -1 1"},
    {"${f:compare(co-op):coop} ${f:compare(cop):co-op}", "-1 -1"},
    {"${f:compare(a, 1):a}", "!value: compare needs true or false, not '1'"},
    {"${f:versioncompare(1.2.0):1.2} ${f:versioncompare(1.2.3.4):1.2.3.4}", "-1 0"},
    {"${f:versioncompare(1):1.2}", "!value: versioncompare needs a version"},
    {"${f:versioncompare(1.2):1.2.3.4.5}", "!value"},
    {"${f:versioncompare(1.2):1.-2}", "!value"},
};

static const text_case building[] = {
    {"${f:padleft(北, 5):😀}|${f:padright(0, 1):ab}|${f:padright(13, 2):a}", "北北北😀|ab|a\n"},
    {"${f:padleft(0, -1):a}", "!value: padleft needs a length of 0 or more, not '-1'"},
    {"${f:padleft(32.0, 3):a}", "!value"},
    {"${f:repeat(-2, \", \"):ab北}|${f:repeat(0):a}|${f:repeat(1, -):a}", "北ba, 北ba||a"},
    {"[${f:repeat(2147483647):}${f:repeat(-2147483648):}]", "[]"},
    {"${f:replace(aa, a):aaaaa} ${f:replace(aa, a, True):aaaaa} ${f:replace(a):banana}",
     "aaa a bnn"},
    {"${f:replace(\"\", a):b}", "!value: replace needs some text to look for"},
    {"${f:replace(a, ba, true):b}", "!value: replace would loop for ever, since 'ba' holds 'a'"},
    {"${f:dictreplace(a=b=c, b=__LP__):ab} ${f:dictreplace:ab}", "(( ab"},
    {"${f:dictreplace(=a):b}", "!value: dictreplace needs pairs such as old=new, not '=a'"},
    {"${f:args(a,, ' b'):} ${f:args:}", "(a)\n()\n( b) ()"},
};

static const text_case converting[] = {
    {"${f:tofullwidth:a ~北} ${f:tohalfwidth:ａ\u3000～北}", "ａ\u3000～北 a ~北"},
    {"${f:toblackchar:z10北}", "\uE08A\uE090\uE08F北"},
    {"${f:toblackchar(2 > 1):093132}", "\uE08F\uE098\uE0AE\uE092\uE091"},
    {"${f:toblackchar(1 +):1}", "!syntax"},
    {"${f:ord(-):a😀} ${f:chr(;):97; 128512} [${f:chr:}]", "97-128512 a😀 []"},
    {"${f:chr:55296}", "!value: chr needs the decimal code of a Unicode character, not '55296'"},
    {"${f:chr:1114112}", "!value"},
    {"${f:tosimpcn:龍}", "!host: only a host can answer 'tosimpcn', and none does"},
    {"${f:hex2dec: ffffffff } ${f:hex2dec:8000000000000000}", "4294967295 -9223372036854775808"},
    {"${f:hex2dec:0x1}", "!value: hex2dec needs up to 16 hex digits, not '0x1'"},
    {"${f:hex2float:7FC00000} ${f:hex2float:FF800000} ${f:hex2float:80000001}", "NaN -Infinity 0"},
    {"${f:hex2float:FF7FFFFF}", "-340282300000000000000000000000000000000"},
    {"${f:hex2float:x}", "!value"},
    {"${f:hex2double:x}", "!value"},
    {"${f:dec2hex:-1} ${f:dec2hex4:1e3} ${f:dec2hex2:4095}", "FFFFFFFFFFFFFFFF 03E8 FFF"},
    {"${f:dec2hex:1.5}", "!value: dec2hex needs a whole number of up to 64 bits, not '1.5'"},
    {"${f:dec2hex:9223372036854775808}", "!value"},
    {"${f:float2hex:-0} ${f:double2hex:-0}", "00000000 0"},
    {"${f:float2hex:1e39}", "!value"},
    {"${f:double2hex:a}", "!value"},
    {"${f:parsedmg:3E80000}", "1000"},
    {"${f:parsedmg:000000001}", "!value"},
};

#define FORMAT(type, format, text, expected) \
    { \
        "${f:format(System." type ", \"" format "\"):" text "}", expected \
    }

static const text_case formatting[] = {
    FORMAT("Double", "0.00", "1.005", "1.01"),
    FORMAT("Double", "0.0", "-0.04", "0.0"),
    FORMAT("Double", "0.0", "99.95", "100.0"),
    FORMAT("Double", "00", "-7.5", "-08"),
    FORMAT("Double", "#.##", "0.5", ".5"),
    FORMAT("Double", ".0", "12", "12.0"),
    FORMAT("Double", "#,##0.##", "1,234,567.891", "1,234,567.89"),
    FORMAT("Double", "0,,.0'M'", "1250000", "1.3M"),
    FORMAT("Double", "0.0%", "0.1234", "12.3%"),
    FORMAT("Double", "0‰", "0.5", "500‰"),
    FORMAT("Double", "00.0E+00", "12345", "12.3E+03"),
    FORMAT("Double", "0e0 \\#e", "0.002", "2e-3 #e"),
    FORMAT("Double", "+0;minus 0;zero", "-3", "minus 3"),
    FORMAT("Double", "+0;minus 0;zero", "-0.1", "zero"),
    FORMAT("Double", "0;;zero", "-3", "-3"),
    FORMAT("Double", "", "1e15", "1E+15"),
    FORMAT("Double", "g", "0.00005", "5e-05"),
    FORMAT("Double", "g", "0.0001", "0.0001"),
    FORMAT("Double", "G3", "1234", "1.23E+03"),
    FORMAT("Double", "G17", "0.1", "0.10000000000000001"),
    FORMAT("Double", "R", "0.30000000000000004", "0.30000000000000004"),
    FORMAT("Double", "F", "0", "0.00"),
    FORMAT("Double", "N1", "-1234.56", "-1,234.6"),
    FORMAT("Double", "e", "1234.5", "1.234500e+003"),
    FORMAT("Double", "P0", "0.125", "13 %"),
    FORMAT("Double", "C", "-1234", "($1,234.00)"), /* ¤ before a digit is an escape */
    FORMAT("Single", "R", "0.1", "0.1"),
    FORMAT("Single", "G", "16777217", "1.677722E+07"),
    FORMAT("Int32", "D4", "-12", "-0012"),
    FORMAT("Int32", "X", "-1", "FFFFFFFF"),
    FORMAT("Byte", "x4", "+171", "00ab"),
    FORMAT("SByte", "G", "-128", "-128"),
    FORMAT("UInt64", "N0", "18446744073709551615", "18,446,744,073,709,551,615"),
    FORMAT("String", "0", "a", "a"),
    FORMAT("Byte", "G", "256", "!value: format needs a whole number that fits its type, not '256'"),
    FORMAT("UInt32", "G", "-1", "!value"),
    FORMAT("Int32", "G", "1.0", "!value"),
    FORMAT("Single", "G", "1e39", "!value"),
    FORMAT("Double", "0", "north", "!value: format needs a number, not 'north'"),
    FORMAT("Double", "X", "1", "!value: format needs a format that suits its type"),
    FORMAT("double", "0", "1", "!value: format needs the full name of a .NET type"),
    FORMAT("DateTime", "d", "1", "!unsupported"),
    {"${f:utctime:951868799}", "02/29/2000 23:59:59"},
    {"${f:utctime(r):-62135596800}", "Mon, 01 Jan 0001 00:00:00 GMT"},
    {"${f:utctime(o):253402300799}", "9999-12-31T23:59:59.0000000Z"},
    {"${f:utctime(dddd d MMMM yy g h:m:s tt z):-1}",
     "Wednesday 31 December 69 A.D. 11:59:59 PM +0"},
    {"${f:utctime(H'h'\\m ss.FF):0} ${f:utctime(%d):0} ${f:utctime(M月d日):0}", "0hm 00 1 1月1日"},
    {"${f:utctime(H):0}", "!value: utctime needs a .NET date format such as HH:mm:ss, not 'H'"},
    {"${f:utctime(HH'a):0}", "!value"},
    {"${f:utctime(HH\\):0}", "!value"},
    {"${f:utctime(HH%):0}", "!value"},
    {"${f:utctime(ffffffff):0}", "!value"},
    {"${f:utctime:253402300800}", "!value: utctime needs Unix time"},
};

static void check(const text_case *cases, size_t count)
{
    text_fixture *f = fixture_open(NULL);
    check_text_cases(f, cases, count);
    fixture_close(f);
    check_text_cases_without_memory(cases, count);
}

static void text_is_cut_by_units(void **unused)
{
    (void)unused;
    check(cutting, COUNT(cutting));
}

static void text_is_searched_and_compared(void **unused)
{
    (void)unused;
    check(searching, COUNT(searching));
}

static void text_is_built(void **unused)
{
    (void)unused;
    check(building, COUNT(building));
}

static void characters_and_numbers_are_converted(void **unused)
{
    (void)unused;
    check(converting, COUNT(converting));
}

static void numbers_and_dates_are_formatted(void **unused)
{
    (void)unused;
    check(formatting, COUNT(formatting));
}

static void case_follows_the_build(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_texts(f, {"${f:toupper:éßıθa} ${f:tolower:ÉİΘA} ${?d:É=1[é]}",
                     TX_HAVE_UTF8PROC ? "ÉßıΘA éİθa 1" : "éßıθA ÉİΘa "});
    fixture_close(f);
}

static void every_example_gives_its_result(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    for (int kind = TX_TOPIC_STRING_FUNCTION; kind <= TX_TOPIC_SPECIAL_NAME; kind++) {
        assert_non_null(tx_topic_at(kind, 0));
        const tx_topic *topic;
        for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++)
            if (TX_HAVE_PCRE2 || !strstr(topic->help, "match"))
                assert_texts(f, {topic->example, topic->result});
    }
    fixture_close(f);
}

static void huge_results_fail_before_they_are_allocated(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_texts(f, {"${f:repeat(2000000000):abc}", "!limit: too much text"},
                 {"${f:repeat(2000000000, -):}", "!limit"},
                 {"${f:padleft(0, 2147483647):}", "!limit"},
                 {"${f:slice(\"${f:repeat(9000):,}\"):${f:repeat(9000):a}}", "!limit"});
    assert_in_range(f->peak_bytes, 0, 4 << 20);
    fixture_close(f);
}

static void endless_work_meets_the_text_limit(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_ok(tx_engine_set_limit(f->engine, TX_LIMIT_TEXT, 1 << 20));
    tx_vm_free(f->vm);
    f->vm = tx_vm_new(f->engine, f->state);
    assert_texts(f, {"${f:replace(ab, bbaa, true):aabb}", "!limit"},
                 {"${f:replace(ab, ba, true):${f:repeat(9000):a}${f:repeat(9000):b}}", "!limit"},
                 {"${f:dictreplace(${f:repeat(40, \",\"):a=aa}):a}", "!limit"},
                 {"${f:dictreplace(${f:repeat(9000, \",\"):b=c}):${f:repeat(9000):a}}", "!limit"},
                 {"${f:indicesof(b, -, \"${f:repeat(9000):,}\"):${f:repeat(9000):a}}", "!limit"},
                 {"${f:ord(${f:repeat(9000):-}):${f:repeat(9000):a}}", "!limit"},
                 {"${f:lastindexof(${f:repeat(50000):a}b):${f:repeat(100000):a}}", "-1"});
    fixture_close(f);
}

static uint32_t map_to_nonsense(void *user, uint32_t code_point, tx_conversion conversion)
{
    (void)user;
    (void)conversion;
    return code_point == 0xE9 ? 0xD800 : 0x2605;
}

static tx_answer convert(void *user, const char *text, size_t length, tx_conversion conversion,
                         tx_reply *reply)
{
    (void)user;
    tx_reply_text(reply, conversion == TX_TO_SIMPLIFIED ? "简" : "繁", TX_STRLEN);
    tx_reply_text(reply, text, length);
    tx_reply_error(reply, "nothing to convert");
    return length > 0 ? TX_FOUND : TX_FAILED;
}

static double offset_from_user(void *user, double unix_seconds)
{
    return unix_seconds == 1 ? NAN : *(double *)user;
}

static void a_host_replaces_services(void **unused)
{
    (void)unused;
    double offset = -3.5 * 3600;
    text_fixture *f = fixture_open(&(tx_services){.user = &offset,
                                                  .map_case = map_to_nonsense,
                                                  .convert_chinese = convert,
                                                  .utc_offset = offset_from_user});
    assert_texts(
        f, {"${f:toupper:aéö}", "Aé★"},
        {"${f:tosimpcn:a} ${f:totradcn:${f:slice(0):😀}}", "简a 繁\uFFFD"},
        {"${f:tosimpcn:}", "!host: the host failed to answer 'tosimpcn': nothing to convert"},
        {"${f:localtime(d HH:mm K zz):0}", "31 20:30 -03:30 -03"}, {"${f:localtime:1}", "!host"},
        {"${f:match(a):a}", TX_HAVE_PCRE2 ? "1" : "!unsupported"});
    fixture_close(f);
}

static void local_time_follows_the_system(void **unused)
{
    (void)unused;
    assert_prints(run_shell("TZ=XXX-9 trigex text '${f:localtime(s):-3600}'"),
                  "1970-01-01T08:00:00\n");
    assert_prints(run_shell("TZ=XXX5 trigex text '${f:localtime(s):86400}'"),
                  "1970-01-01T19:00:00\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_cut_by_units),
        cmocka_unit_test(text_is_searched_and_compared),
        cmocka_unit_test(text_is_built),
        cmocka_unit_test(characters_and_numbers_are_converted),
        cmocka_unit_test(numbers_and_dates_are_formatted),
        cmocka_unit_test(case_follows_the_build),
        cmocka_unit_test(every_example_gives_its_result),
        cmocka_unit_test(huge_results_fail_before_they_are_allocated),
        cmocka_unit_test(endless_work_meets_the_text_limit),
        cmocka_unit_test(a_host_replaces_services),
        cmocka_unit_test(local_time_follows_the_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
