/* The services that a host can replace, and host-filled structs of other releases' sizes. */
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
    tx_services services = {.size = sizeof services, .user = &now, .now = read_clock};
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
    plugin *host = plugin_open(&(tx_services){.size = sizeof(tx_services),
                                              .map_case = map_to_letter,
                                              .convert_chinese = tag_conversion,
                                              .utc_offset = nine_hours_ahead,
                                              .reserved = "ignored"});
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

/* The struct as a release would fill it that has `size` bytes of it. What is new there is not
 * zero, and what is missing there cannot be read without a sanitizer noticing. */
static void *resized(const void *present, size_t size)
{
    size_t present_size = *(const size_t *)present;
    void *copy = malloc(size);
    if (!copy)
        abort();
    memset(copy, 0xEE, size);
    memcpy(copy, present, size < present_size ? size : present_size);
    *(size_t *)copy = size;
    return copy;
}

static tx_answer answer_seven(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)user, (void)body, (void)length;
    tx_reply_text(reply, "7", 1);
    return TX_FOUND;
}

static tx_answer place_entity(void *user, uint32_t id, tx_entity *entity)
{
    (void)user;
    tx_entity_set_number(entity, tx_property("ID"), id, NULL);
    tx_entity_set_number(entity, tx_property("X"), 5, NULL);
    return TX_FOUND;
}

static void callbacks_may_be_of_an_older_or_a_later_size(void **state)
{
    plugin *host = *state;
    const tx_host present = {sizeof present, NULL, answer_seven, place_entity, NULL, NULL};
    const size_t sizes[] = {offsetof(tx_host, entity_by_id), sizeof present + 64};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        tx_host *given = resized(&present, sizes[i]);
        assert_int_equal(tx_vm_set_host(host->vm, given), TX_OK);
        free(given);
        assert_template(host, "${_since} ${_entity[40000001].x}", i ? "7 5" : "7 0");
    }
}

static void services_may_be_of_an_older_or_a_later_size(void **state)
{
    (void)state;
    const tx_services present = {
        .size = sizeof present, .map_case = map_to_letter, .convert_chinese = tag_conversion};
    const size_t sizes[] = {offsetof(tx_services, convert_chinese), sizeof present + 64};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        tx_services *given = resized(&present, sizes[i]);
        plugin *host = plugin_open(given);
        free(given);
        assert_template(host, "${f:toupper:é}", "上");
        plugin_evaluate(host, TX_TEMPLATE, "${f:tosimpcn:a}");
        assert_int_equal(strcmp(host->outcome, "简a") == 0, i == 1);
        plugin_close(host);
    }
}

static void a_config_may_be_of_an_older_or_a_later_size(void **state)
{
    (void)state;
    const size_t sizes[] = {sizeof(size_t), offsetof(tx_config, services), sizeof(tx_config) + 64};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        heap memory = {0};
        tx_config *given =
            resized(&(tx_config){sizeof(tx_config), heap_allocate, &memory, NULL}, sizes[i]);
        tx_engine *engine = tx_engine_new(given);
        free(given);
        assert_non_null(engine);
        assert_int_equal(memory.in_use > 0, i > 0);
        tx_engine_free(engine);
        assert_int_equal(memory.in_use, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_is_read_at_every_run),
        plugin_test(the_builds_own_clock_is_the_systems),
        cmocka_unit_test(a_host_may_replace_case_chinese_and_the_time_zone),
        plugin_test(a_build_does_what_its_libraries_allow),
        plugin_test(callbacks_may_be_of_an_older_or_a_later_size),
        cmocka_unit_test(services_may_be_of_an_older_or_a_later_size),
        cmocka_unit_test(a_config_may_be_of_an_older_or_a_later_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
