/* Runs tests/simulation/cases.jsonl, whose README gives the form. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/pack_cases.h"
#include "trigex/state_file.h"

#define CASES "tests/simulation/cases.jsonl"

static void collect_effect(void *effects, const tx_report *report)
{
    if (report->type == TX_REPORT_EFFECT)
        json_array_append_new(effects,
                              json_pack("{sI ss ss ss* ss*}", "t", (json_int_t)report->time,
                                        "trigger", report->trigger->name, "kind", report->kind,
                                        "name", report->name, "text", report->text));
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

/* The order of a dict's keys counts, so variables are compared as text. */
static bool has_same_variables(const json_t *expected, const json_t *actual)
{
    static const char *const kinds[] = {"scalars", "lists", "dicts", "tables"};
    bool same = true;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        json_t *wanted = json_object_get(expected, kinds[i]), *value;
        const json_t *found = json_object_get(actual, kinds[i]);
        const char *name;
        same &= json_object_size(wanted) == json_object_size(found);
        json_object_foreach (wanted, name, value) {
            char *a = json_dumps(value, JSON_ENCODE_ANY);
            char *b = json_dumps(json_object_get(found, name), JSON_ENCODE_ANY);
            same &= b && strcmp(a, b) == 0;
            free(a);
            free(b);
        }
    }
    return same;
}

static bool ends_as_expected(const json_t *expected, tx_simulator *simulator)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_int_equal(tx_simulator_write_state(simulator, NULL, 0, write_to, stream, NULL), TX_OK);
    fclose(stream);
    json_t *actual = json_loads(text, 0, NULL);
    bool same = has_same_variables(expected, actual) &&
                has_same_variables(json_object_get(expected, "persistent"),
                                   json_object_get(actual, "persistent"));
    json_decref(actual);
    free(text);
    return same;
}

static void take_arguments(tx_simulator *simulator, const json_t *arguments)
{
    for (size_t i = 0; i < json_array_size(arguments); i += 2) {
        const char *value = json_string_value(json_array_get(arguments, i + 1));
        bool is_player = strcmp(json_string_value(json_array_get(arguments, i)), "--me") == 0;
        assert_int_equal(is_player ? tx_world_set_player(tx_simulator_world(simulator), value, NULL)
                                   : tx_simulator_set_seats(simulator, value, NULL),
                         TX_OK);
    }
}

/* The second run is traced and watches a trigger, and the third goes through copies. None of that
 * may change what happens. */
static bool gives_the_expected(const pack_case *s)
{
    tx_engine *engine = tx_engine_new(NULL);
    const json_t *expected = json_object_get(s->object, "expect");
    bool holds = true;
    for (int round = 1; round <= 3; round++) {
        bool is_second = round == 2;
        json_t *effects = json_array();
        tx_pack *pack = tx_pack_read(engine, s->pack, strlen(s->pack), NULL, NULL, NULL);
        tx_state *state = tx_state_new(engine);
        simulation run = {.simulator =
                              tx_simulator_new(engine, state, NULL, collect_effect, effects)};
        assert_int_equal(tx_simulator_add_pack(run.simulator, pack, NULL), TX_OK);
        take_arguments(run.simulator, json_object_get(s->object, "args"));
        tx_simulator_set_option(run.simulator, TX_SIMULATOR_TRACE, is_second);
        tx_simulator_set_option(run.simulator, TX_SIMULATOR_EVERY_REGEX, is_second);
        for (const tx_part *part = tx_pack_root(pack); is_second && part; part = part->first_child)
            tx_simulator_watch(run.simulator, part);
        const char *log = s->log;
        while (round == 3 && *log)
            log = feed_to_copy(run.simulator, log, collect_effect, effects);
        assert_int_equal(play_lines(&run, log, strlen(log)), TX_OK);
        holds &= json_equal(json_object_get(expected, "effects"), effects) &&
                 ends_as_expected(json_object_get(expected, "state"), run.simulator);
        tx_simulator_free(run.simulator);
        tx_state_free(state);
        tx_pack_free(pack);
        json_decref(effects);
    }
    tx_engine_free(engine);
    return holds;
}

static void every_case_gives_its_effects_and_variables(void **state)
{
    (void)state;
    assert_true(for_each_case(CASES, 1, gives_the_expected) > 500);
}

static void play_alone(simulation *run, const char *log)
{
    play_lines(run, log, strlen(log));
}

static void play_on_copies(simulation *run, const char *log)
{
    while (*log)
        log = feed_to_copy(run->simulator, log, record_report, run);
    play_alone(run, "");
}

static bool survives_alone(const pack_case *s)
{
    return survives_each_refusal(s, 1, play_alone);
}

static bool survives_with_copies(const pack_case *s)
{
    return survives_each_refusal(s, 1, play_on_copies);
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    for_each_case(CASES, 5, survives_alone);
    for_each_case(CASES, 13, survives_with_copies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gives_its_effects_and_variables),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests_name("simulation cases", tests, NULL, NULL);
}
