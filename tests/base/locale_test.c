/* The host's locale changes nothing. German writes 1,5, and in Turkish i and I are no pair.
 * tests/library.mk builds both into the build folder. */
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/plugin.h"
#include "support/samples.h"

enum { MOST_EXAMPLES = 1000 };

static void enter_locale(const char *name)
{
    char text[4096];
    const char *build = getenv("TRIGEX_BUILD");
    snprintf(text, sizeof text, "%s/locales", build ? build : "build");
    assert_int_equal(setenv("LOCPATH", text, 1), 0);
    if (!setlocale(LC_ALL, name))
        fail_msg("there is no locale %s in %s; `make test-locale` builds it", name, text);
    snprintf(text, sizeof text, "%.1f", 1.5);
    assert_string_equal(text, "1,5");
    assert_int_equal(toupper('i') == 'I', name[0] != 't');
}

static int leave_locale(void **state)
{
    (void)state;
    return setlocale(LC_ALL, "C") ? 0 : -1;
}

static double stopped_clock(void *user)
{
    (void)user;
    return 1700000003250;
}

static const tx_services services = {.now = stopped_clock};

static void samples_give_their_outcomes(void **state)
{
    enter_locale(*state);
    plugin *host = open_with_samples(&services);
    for (const sample *s = samples; s < samples + sample_count; s++)
        check_outcome(host, s->mode, s->source, s->outcome, __FILE__, __LINE__);

    /* Numbers that are too long or too far out for the library's own arithmetic. */
    assert_formula(host, "1.25000000000000000000001e-25", "0.000000000000000000000000125");
    assert_formula(host, "1.5e200 / 3", "5E+199");
    assert_template(host, "${f:format(System.Double, g):1.5e-300}", "1.5e-300");
    assert_template(host, "${f:utctime(ddd d MMMM):1700000000}", "Tue 14 November");
    assert_template(host, "${n: SIN(0) + If(1, 2, 3)} ${_me.ID} ${_me.id} ${D:side[lImIt]}",
                    "2 10FF0001 10FF0001 in");
    assert_template(host, "${f:compare(I):i} ${f:compare(z):ä}", "0 -1");
    plugin_close(host);
}

static size_t evaluate_examples(char (*outcomes)[OUTCOME_SIZE])
{
    plugin *host = open_with_samples(&services);
    size_t count = 0;
    for (tx_topic_kind kind = TX_TOPIC_FUNCTION; kind <= TX_TOPIC_SPECIAL_NAME; kind++) {
        const tx_topic *topic;
        for (size_t i = 0; (topic = tx_topic_at(kind, i)) != NULL; i++) {
            tx_mode mode = kind > TX_TOPIC_CONSTANT ? TX_TEMPLATE : TX_FORMULA;
            assert_true(count < MOST_EXAMPLES);
            memcpy(outcomes[count++], plugin_evaluate(host, mode, topic->example), OUTCOME_SIZE);
        }
    }
    plugin_close(host);
    return count;
}

static void examples_of_the_reference_give_the_same(void **state)
{
    static char plain[MOST_EXAMPLES][OUTCOME_SIZE], local[MOST_EXAMPLES][OUTCOME_SIZE];
    size_t count = evaluate_examples(plain);
    enter_locale(*state);
    assert_int_equal(evaluate_examples(local), count);
    assert_true(count > 200);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(local[i], plain[i]);
}

#define locale_test(test, name) \
    { \
#test " in " name, test, NULL, leave_locale, name \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        locale_test(samples_give_their_outcomes, "de_DE.UTF-8"),
        locale_test(samples_give_their_outcomes, "tr_TR.UTF-8"),
        locale_test(examples_of_the_reference_give_the_same, "de_DE.UTF-8"),
        locale_test(examples_of_the_reference_give_the_same, "tr_TR.UTF-8"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
