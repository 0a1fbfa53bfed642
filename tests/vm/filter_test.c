/* Compiled entity filters against their definition. */
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "support/plugin.h"

static void set_number(tx_entity *entity, const char *property, double number)
{
    assert_int_equal(tx_entity_set_number(entity, tx_property(property), number, NULL), TX_OK);
}

static void add_entities(const plugin *host)
{
    static const char *const names[] = {"Ann B", "", "pi", "7", "A-B", "1 2", "Tank"};
    static const double places[] = {-5, 100.00004, 0, 1234.56789, 7, -0.00001, 95.5};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        tx_entity *entity =
            tx_entity_add(host->state, i % 2 ? 0x10000001 + i : 0x4000E00A + i, NULL);
        tx_entity_set_text(entity, tx_property("Name"), names[i], TX_STRLEN, NULL);
        tx_entity_set_text(entity, tx_property("JobID"), i % 3 ? "white mage" : "PLD", TX_STRLEN,
                           NULL);
        tx_entity_set_effects(entity, &(tx_effect){(uint16_t)i, 1, 2.5F}, 1, NULL);
        set_number(entity, "X", places[i]);
        set_number(entity, "Y", places[(i + 3) % COUNT(places)]);
        set_number(entity, "BNpcID", i);
        set_number(entity, "InParty", i % 2);
    }
}

#define PICK(random, array) (array)[tx_random_below(random, COUNT(array))]

static void compiled_filters_select_what_pasted_ones_do(void **state)
{
    static const char *const terms[] = {"X",
                                        "Y",
                                        "-X",
                                        "BNpcID",
                                        "Name",
                                        "ID",
                                        "Role",
                                        "JobID",
                                        "XY",
                                        "X(2)",
                                        "0",
                                        "1",
                                        "2",
                                        "7",
                                        "100",
                                        "95.5",
                                        "1234.568",
                                        "1.2.3",
                                        "1E",
                                        "2E1",
                                        "-5",
                                        "10000002",
                                        "4000E00C",
                                        "0x2",
                                        "Tank",
                                        "Ann B",
                                        "pi",
                                        "d(X, Y, 100, 7)",
                                        "hex2dec(ID)",
                                        "HasStatus(2)",
                                        "HasStatus(0x4)",
                                        "HasStatus(2A)",
                                        "DistanceTo(7, -5)",
                                        "DistanceTo(95.5, max(0, 1))"};
    static const char *const operators[] = {"=", "==", ">", "<", "&&", "||",
                                            "+", "-",  "/", "^", "??"};
    static const char *const prechecks[] = {
        "BNpcID = 2 && ",     "X = 1234.568 && ",   "X <= 100 && ",    "Y > 7 && ",
        "Name == Ann B && ",  "Name == 12 && ",     "Name == pi && ",  "ID == 10000002 && ",
        "ID == 4000E00C && ", "Role == Healer && ", "BNpcID = 99 && ", "BNpcID = 99 || ",
        "Name == Z && "};
    plugin *host = *state;
    add_entities(host);
    uint64_t random = 1;
    size_t selections = 0;
    for (int round = 0; round < 3000; round++) {
        char source[256], compiled[OUTCOME_SIZE];
        const char *comparison = operators[tx_random_below(&random, 4)],
                   *second = PICK(&random, operators);
        const char *left = PICK(&random, terms), *middle = round % 2 ? PICK(&random, terms) : NULL;
        for (int variant = 0; variant < 4; variant++) {
            const char *first = round % 3 ? "" : PICK(&random, prechecks);
            const char *last = round % 7 ? "" : " && BNpcID = 99";
            snprintf(source, sizeof source, "${%s[%s%s%s%s%s%s%s].ID}",
                     round % 5 ? "_entity" : "_party", first, left, middle ? second : "",
                     middle ? middle : "", comparison, PICK(&random, terms), last);
            const tx_program *program = plugin_compile(host, TX_TEMPLATE, source);
            tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, false);
            snprintf(compiled, sizeof compiled, "%s", plugin_run(host, program));
            tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, true);
            if (strcmp(compiled, plugin_run(host, program)) != 0)
                fail_msg("%s: compiled %s, pasted %s", source, compiled, host->outcome);
            selections += strlen(compiled) == 8 && compiled[0] != '!';
        }
    }
    assert_in_range(selections, 1000, 11000);
}

static void prechecks_of_several_alternatives_reject_only_what_all_do(void **state)
{
    static const char *const tests[] = {"BNpcID = 2",   "BNpcID >= 5",   "X < 0",
                                        "Y > 7",        "Name == Ann B", "Name == 12",
                                        "Name == Z",    "Name == pi",    "Role == Tank",
                                        "HasStatus(3)", "!InParty",      "(X > 99 || Y < 0)"};
    plugin *host = *state;
    add_entities(host);
    uint64_t random = 1;
    for (int round = 0; round < 3000; round++) {
        char source[256], compiled[OUTCOME_SIZE];
        int length = sprintf(source, "${_entity[%s", PICK(&random, tests));
        for (int count = round % 10; count > 0; count--)
            length += sprintf(source + length, tx_random_below(&random, 3) ? "&&%s" : "||%s",
                              PICK(&random, tests));
        snprintf(source + length, sizeof source - (size_t)length, "].ID}");
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, false);
        snprintf(compiled, sizeof compiled, "%s", plugin_evaluate(host, TX_TEMPLATE, source));
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, true);
        if (strcmp(compiled, plugin_evaluate(host, TX_TEMPLATE, source)) != 0 || compiled[0] == '!')
            fail_msg("%s: compiled %s, pasted %s", source, compiled, host->outcome);
    }
}

static void an_unknown_name_fails_even_if_no_entity_passes_the_rest(void **state)
{
    static const char *const sources[] = {
        "${_entity[X = Tank && BNpcID = 99].ID}", "${_entity[Hight > 1 && BNpcID = 99].ID}",
        "${_entity[Name == A + 1 && Name == Z].ID}", "${_entity[IsTnak && BNpcID = 99].ID}"};
    plugin *host = *state;
    add_entities(host);
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_string_equal(plugin_evaluate(host, TX_TEMPLATE, sources[i]), "!unknown-name");
}

static void a_filter_is_compiled_once_for_all_pasted_numbers(void **state)
{
    plugin *host = *state;
    add_entities(host);
    const tx_program *program = plugin_compile(
        host, TX_TEMPLATE,
        "${_entity[BNpcID = ${n} && d(X, Y, ${n}, 0) >= 0].BNpcID}${_entity[HasStatus(${n})].BNpcID}");
    for (int n = 0; n <= 6; n++) {
        char digit = (char)('0' + n);
        plugin_set(host, TX_CAPTURES, "n", (char[]){digit, 0});
        size_t requests = host->memory.requests;
        assert_string_equal(plugin_run(host, program), ((char[]){digit, digit, 0}));
        assert_int_equal(tx_vm_paste_count(host->vm), 2);
        assert_true(n == 0 || host->memory.requests == requests);
    }
}

static double count_call(void *user, const double *args, size_t count)
{
    (void)count;
    ++*(int *)user;
    return args[0];
}

static void a_host_function_is_called_once_for_each_entity(void **state)
{
    plugin *host = *state;
    int calls = 0;
    add_entities(host);
    tx_bind_function(host->engine, "seen", 1, 1, count_call, &calls, NULL);
    assert_string_equal(plugin_evaluate(host, TX_TEMPLATE, "${_entity[seen(BNpcID) = 2].Name}"),
                        "pi");
    assert_string_equal(plugin_evaluate(host, TX_TEMPLATE, "${_entity[HasStatus(seen(3))].Name}"),
                        "7");
    assert_int_equal(calls, 3 + 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(compiled_filters_select_what_pasted_ones_do),
        plugin_test(prechecks_of_several_alternatives_reject_only_what_all_do),
        plugin_test(an_unknown_name_fails_even_if_no_entity_passes_the_rest),
        plugin_test(a_filter_is_compiled_once_for_all_pasted_numbers),
        plugin_test(a_host_function_is_called_once_for_each_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
