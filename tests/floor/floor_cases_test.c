/* The drawing cases: through the command, on copies of a simulator, and short of memory. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"
#include "support/heap.h"
#include "support/simulation.h"
#include "trigex/floor.h"
#include "trigex/heading.h"

typedef struct sample {
    const char *pack, *at;
    char *log;
    json_t *expected;
    size_t errors;
} sample;

static void for_each_case(size_t stride, bool (*holds)(const sample *))
{
    FILE *file = fopen("tests/floor/cases.jsonl", "r");
    assert_non_null(file);
    size_t count = 0, failures = 0, length, i;
    for (json_t *object, *line; (object = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        sample s = {json_string_value(json_object_get(object, "pack")),
                    json_string_value(json_object_get(object, "at")), NULL,
                    json_object_get(object, "expect"),
                    json_integer_value(json_object_get(object, "errors"))};
        FILE *log = open_memstream(&s.log, &length);
        json_array_foreach (json_object_get(object, "log"), i, line)
            fprintf(log, "%s\n", json_string_value(line));
        fclose(log);
        if (count++ % stride == 0 && !holds(&s)) {
            print_error("%s failed\n", json_string_value(json_object_get(object, "id")));
            failures++;
        }
        free(s.log);
        json_decref(object);
    }
    fclose(file);
    assert_true(count >= 90);
    assert_int_equal(failures, 0);
}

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

static bool prints_the_expected(const sample *s)
{
    const char *pack = scratch_file("pack.xml", s->pack, SIZE_MAX);
    const char *out = run_trigex_on(s->log, SIZE_MAX, "simulate", "-", pack, "--json")->out;
    size_t errors = 0, matched = 0, printed = 0;
    for (; (out = strstr(out, "\"kind\":\"error\"")); out++)
        errors++;
    out = run_trigex_on(s->log, SIZE_MAX, "simulate", "-", pack, "--json", "--floor", s->at)->out;
    for (; *out; out = strchr(out, '\n') + 1, printed++) {
        json_t *found = json_loads(out, JSON_DISABLE_EOF_CHECK, NULL);
        size_t i = 0;
        while (i < json_array_size(s->expected) &&
               !agrees("", json_array_get(s->expected, i), found))
            i++;
        matched += json_array_remove(s->expected, i) == 0;
        json_decref(found);
    }
    return errors == s->errors && matched == printed && json_array_size(s->expected) == 0;
}

static void every_case_gives_its_floor(void **state)
{
    (void)state;
    for_each_case(1, prints_the_expected);
}

static void record_drawing(void *stream, const tx_drawing *d)
{
    fprintf(stream, "%s %s %g %g %g %g %g %zu %zu\n", d->kind, d->name, d->x, d->y, d->heading,
            d->radius + d->ahead, d->end_time, d->outline_count, d->inside_count);
}

/* Records the floor after each line. With copies, each line is played on a new one, from which the
 * simulator is then restored. */
static void play(simulation *run, const char *log, bool uses_copies)
{
    for (size_t length; *log; log += length + 1) {
        tx_simulator *copy =
            uses_copies ? tx_simulator_copy(run->simulator, record_report, run) : NULL;
        length = strcspn(log, "\n");
        tx_simulator_feed(copy ? copy : run->simulator, log, length, NULL);
        if (copy)
            tx_simulator_restore(run->simulator, copy, NULL);
        tx_simulator_free(copy);
        tx_simulator_floor(run->simulator, record_drawing, run->stream);
    }
    fflush(run->stream);
}

static bool is_the_same_on_copies(const sample *s)
{
    tx_engine *engine = tx_engine_new(NULL);
    simulation runs[2] = {{.engine = engine}, {.engine = engine}};
    for (size_t i = 0; i < 2; i++) {
        assert_true(open_simulation(&runs[i], s->pack, strlen(s->pack)));
        play(&runs[i], s->log, i == 1);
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
    for_each_case(1, is_the_same_on_copies);
}

static void ignore_finding(void *user, const tx_pack_finding *finding)
{
    (void)user, (void)finding;
}

/* Refuses each request in turn, from the first after the simulator has been set up. */
static bool survives_each_refusal(const sample *s, bool uses_copies)
{
    for (size_t at = 1;; at += uses_copies ? 7 : 1) {
        heap memory = {0};
        simulation run = {.engine = heap_engine(&memory, NULL)};
        assert_true(open_simulation(&run, s->pack, strlen(s->pack)));
        memory.fail_at = memory.requests + at;
        play(&run, s->log, uses_copies);
        tx_check(run.engine, &run.pack, 1, ignore_finding, NULL, NULL);
        close_simulation(&run);
        tx_engine_free((tx_engine *)run.engine);
        if (memory.in_use != 0 || memory.misuses != 0 || memory.refusals == 0)
            return memory.in_use == 0 && memory.misuses == 0;
    }
}

static bool survives_alone(const sample *s)
{
    return survives_each_refusal(s, false);
}

static bool survives_on_copies(const sample *s)
{
    return survives_each_refusal(s, true);
}

static void no_refusal_of_memory_leaks_or_crashes(void **state)
{
    (void)state;
    for_each_case(1, survives_alone);
    for_each_case(5, survives_on_copies);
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
