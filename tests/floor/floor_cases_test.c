/* The drawing cases: through the command, on copies of a simulator, and short of memory. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"
#include "support/pack_cases.h"
#include "trigex/floor.h"
#include "trigex/heading.h"

#define CASES "tests/floor/cases.jsonl"

/* Whether `found` has all that is wanted. Headings that differ by a whole turn are the same. */
static bool agrees(const char *key, json_t *wanted, json_t *found)
{
    if (json_is_number(wanted)) {
        double gap = json_number_value(found) - json_number_value(wanted);
        return json_is_number(found) &&
               fabs(strcmp(key, "heading") == 0 ? tx_heading_wrap(gap) : gap) < 0.002;
    }
    bool same = json_is_string(wanted) ? json_equal(wanted, found)
                                       : json_array_size(wanted) == json_array_size(found);
    json_t *item;
    for (size_t i = 0; i < json_array_size(wanted); i++)
        same &= agrees(key, json_array_get(wanted, i), json_array_get(found, i));
    json_object_foreach (wanted, key, item)
        same &= agrees(key, item, json_object_get(found, key));
    return same;
}

static bool prints_the_expected(const pack_case *s)
{
    const char *pack = scratch_file("pack.xml", s->pack, SIZE_MAX);
    const char *out = run_trigex_on(s->log, SIZE_MAX, "simulate", "-", pack, "--json")->out;
    const char *at = json_string_value(json_object_get(s->object, "at"));
    json_t *expected = json_object_get(s->object, "expect");
    size_t errors = 0, matched = 0, printed = 0;
    for (; (out = strstr(out, "\"kind\":\"error\"")); out++)
        errors++;
    out = run_trigex_on(s->log, SIZE_MAX, "simulate", "-", pack, "--json", "--floor", at)->out;
    for (; *out; out = strchr(out, '\n') + 1, printed++) {
        json_t *found = json_loads(out, JSON_DISABLE_EOF_CHECK, NULL);
        size_t i = 0;
        while (i < json_array_size(expected) && !agrees("", json_array_get(expected, i), found))
            i++;
        matched += json_array_remove(expected, i) == 0;
        json_decref(found);
    }
    return errors == (size_t)json_integer_value(json_object_get(s->object, "errors")) &&
           matched == printed && json_array_size(expected) == 0;
}

static void every_case_gives_its_floor(void **state)
{
    (void)state;
    assert_true(for_each_case(CASES, 1, prints_the_expected) >= 90);
}

static void record_drawing(void *stream, const tx_drawing *d)
{
    fprintf(stream, "%s %s %g %g %g %g %g %zu %zu\n", d->kind, d->name, d->x, d->y, d->heading,
            d->radius + d->ahead, d->end_time, d->outline_count, d->inside_count);
}

static void ignore_finding(void *user, const tx_pack_finding *finding)
{
    (void)user, (void)finding;
}

/* These two record the floor after each line. The first checks the pack as well. */
static void play_alone(simulation *run, const char *log)
{
    for (; *log; log = strchr(log, '\n') + 1) {
        tx_simulator_feed(run->simulator, log, strcspn(log, "\n"), NULL);
        tx_simulator_floor(run->simulator, record_drawing, run->stream);
    }
    tx_check(run->engine, &run->pack, 1, ignore_finding, NULL, NULL);
}

static void play_on_copies(simulation *run, const char *log)
{
    while (*log) {
        log = feed_to_copy(run->simulator, log, record_report, run);
        tx_simulator_floor(run->simulator, record_drawing, run->stream);
    }
}

static bool is_the_same_on_copies(const pack_case *s)
{
    tx_engine *engine = tx_engine_new(NULL);
    simulation runs[2] = {{.engine = engine}, {.engine = engine}};
    for (size_t i = 0; i < 2; i++) {
        assert_true(open_simulation(&runs[i], s->pack, strlen(s->pack)));
        (i == 0 ? play_alone : play_on_copies)(&runs[i], s->log);
        fflush(runs[i].stream);
    }
    bool same = strcmp(runs[0].text, runs[1].text) == 0;
    close_simulation(&runs[0]);
    close_simulation(&runs[1]);
    tx_engine_free(engine);
    return same;
}

static void a_copy_has_the_same_floor(void **state)
{
    (void)state;
    for_each_case(CASES, 1, is_the_same_on_copies);
}

static bool survives_alone(const pack_case *s)
{
    return survives_each_refusal(s, 1, play_alone);
}

static bool survives_on_copies(const pack_case *s)
{
    return survives_each_refusal(s, 7, play_on_copies);
}

static void no_refusal_of_memory_leaks_or_crashes(void **state)
{
    (void)state;
    for_each_case(CASES, 1, survives_alone);
    for_each_case(CASES, 5, survives_on_copies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gives_its_floor),
        cmocka_unit_test(a_copy_has_the_same_floor),
        cmocka_unit_test(no_refusal_of_memory_leaks_or_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
