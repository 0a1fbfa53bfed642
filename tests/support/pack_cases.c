#include "support/pack_cases.h"

#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/heap.h"

size_t for_each_case(const char *path, size_t stride, bool (*holds)(const pack_case *))
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t count = 0, failures = 0, length, i;
    for (json_t *object, *line; (object = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        pack_case each = {object, json_string_value(json_object_get(object, "pack")), NULL};
        FILE *log = open_memstream(&each.log, &length);
        json_array_foreach (json_object_get(object, "log"), i, line)
            fprintf(log, "%s\n", json_string_value(line));
        fclose(log);
        if (count++ % stride == 0 && !holds(&each)) {
            print_error("%s failed\n", json_string_value(json_object_get(object, "id")));
            failures++;
        }
        free(each.log);
        json_decref(object);
    }
    fclose(file);
    assert_int_equal(failures, 0);
    return count;
}

/* Reading the pack is another test's subject, so the count of requests starts after it. */
bool survives_each_refusal(const pack_case *given, size_t stride,
                           void (*job)(simulation *run, const char *log))
{
    for (size_t at = 1;; at += stride) {
        heap memory = {0};
        simulation run = {heap_engine(&memory, NULL), .traces = at % 2};
        run.pack = tx_pack_read(run.engine, given->pack, TX_STRLEN, NULL, NULL, NULL);
        assert_non_null(run.pack);
        run.stream = open_memstream(&run.text, &run.length);
        memory.fail_at = memory.requests + at;
        run.state = tx_state_new(run.engine);
        run.simulator = tx_simulator_new(run.engine, run.state, NULL, record_report, &run);
        if (run.simulator) {
            tx_simulator_set_option(run.simulator, TX_SIMULATOR_TRACE, run.traces);
            tx_simulator_add_pack(run.simulator, run.pack, NULL);
            job(&run, given->log);
        }
        close_simulation(&run);
        tx_engine_free((tx_engine *)run.engine);
        if (memory.in_use != 0 || memory.misuses != 0 || memory.refusals == 0)
            return memory.in_use == 0 && memory.misuses == 0;
    }
}

const char *feed_to_copy(tx_simulator *simulator, const char *log, tx_report_fn *report, void *user)
{
    size_t length = strcspn(log, "\n");
    tx_simulator *copy = tx_simulator_copy(simulator, report, user);
    if (copy) {
        tx_simulator_feed(copy, log, length, NULL);
        tx_simulator_restore(simulator, copy, NULL);
    }
    tx_simulator_free(copy);
    return log + length + 1;
}
