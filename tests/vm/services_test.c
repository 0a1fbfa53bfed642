/* The services that a host can replace. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/plugin.h"

static double read_clock(void *user)
{
    return *(const double *)user;
}

static double nine_hours_ahead(void *user, double unix_seconds)
{
    (void)user, (void)unix_seconds;
    return 9 * 3600;
}

static uint32_t map_to_letter(void *user, uint32_t code_point, tx_conversion conversion)
{
    (void)user;
    assert_true(code_point > 127);
    return conversion == TX_TO_UPPER ? U'上' : U'下';
}

static tx_answer tag_conversion(void *user, const char *text, size_t length,
                                tx_conversion conversion, tx_reply *reply)
{
    (void)user;
    tx_reply_text(reply, conversion == TX_TO_SIMPLIFIED ? "简" : "繁", TX_STRLEN);
    tx_reply_text(reply, text, length);
    return length > 0 ? TX_FOUND : TX_FAILED;
}

static void the_clock_is_read_at_every_run(void **state)
{
    (void)state;
    double now = 4200000 * 1000.0; /* an Eorzean day is 70 minutes, so this is midnight */
    tx_services services = {.user = &now, .now = read_clock};
    plugin *host = plugin_open(&services);
    memset(&services, 0, sizeof services);
    assert_formula(host, "nextETms(1:00)", "175000");

    plugin_compile(host, TX_FORMULA, "nextETms(120)");
    for (int second = 0; second < 3; second++, now += 1000) {
        double number;
        assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
        assert_near(number, 350000 - 1000 * second, 0);
    }
    plugin_close(host);
}

static void the_builds_own_clock_is_the_systems(void **state)
{
    double before = (double)time(NULL);
    double wait = strtod(plugin_evaluate(*state, TX_FORMULA, "nextETms(0)"), NULL) / 1000;
    double midnight = round((before + wait) / 4200) * 4200;
    assert_true(midnight - wait >= before - 1 && midnight - wait <= (double)time(NULL) + 2);
}

static void a_host_may_replace_case_chinese_and_the_time_zone(void **state)
{
    (void)state;
    plugin *host = plugin_open(&(tx_services){.map_case = map_to_letter,
                                              .convert_chinese = tag_conversion,
                                              .utc_offset = nine_hours_ahead});
    assert_template(host, "${f:toupper:aé} ${f:tolower:AÉ}", "A上 a下");
    assert_template(host, "${f:tosimpcn:a} ${f:totradcn:b}", "简a 繁b");
    assert_template(host, "${f:tosimpcn:}", "!host");
    assert_template(host, "${f:localtime(HH:mm):60} ${f:utctime(HH:mm):60}", "09:01 00:01");
    plugin_close(host);
}

/* `make test-minimal` takes the other side of each of these. */
static void a_build_does_what_its_libraries_allow(void **state)
{
    plugin *host = *state;
    assert_template(host, "${f:match(abc):^a.c}", TX_HAVE_PCRE2 ? "1" : "!unsupported");
    assert_template(host, "${f:toupper:aé}", TX_HAVE_UTF8PROC ? "AÉ" : "Aé");
    tx_regex *regex = tx_regex_new(host->engine, "a", 1, &host->error);
    assert_true(TX_HAVE_PCRE2 ? regex != NULL : !regex && host->error.code == TX_ERROR_UNSUPPORTED);
    tx_regex_free(regex);

    enum { ROWS = 300 };
    double angles[ROWS], results[ROWS];
    const double *inputs[] = {angles};
    for (int row = 0; row < ROWS; row++)
        angles[row] = row / 100.0;
    plugin_bind(host, "a", 0);
    plugin_compile(host, TX_FORMULA, "atan2(sin(a), cos(a)) + projd(0, 0, a, 1, 0)");
    for (tx_simd simd = TX_SIMD_PORTABLE; tx_vm_set_simd(host->vm, simd) == TX_OK; simd++) {
        assert_int_equal(
            tx_run_columns(host->vm, host->program, inputs, 1, ROWS, results, NULL, NULL, NULL),
            TX_OK);
        for (int row = 0; row < ROWS; row++)
            assert_near(results[row], angles[row] + sin(angles[row]), 1e-14);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_is_read_at_every_run),
        plugin_test(the_builds_own_clock_is_the_systems),
        cmocka_unit_test(a_host_may_replace_case_chinese_and_the_time_zone),
        plugin_test(a_build_does_what_its_libraries_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
