#include "support/simulator_fixture.h"

#include <string.h>

heap memory;
simulation run;

int set_up_run(void **state)
{
    (void)state;
    memory = (heap){0};
    run = (simulation){.engine = heap_engine(&memory, NULL)};
    return 0;
}

int tear_down_run(void **state)
{
    (void)state;
    close_run();
    tx_engine_free((tx_engine *)run.engine);
    return memory.in_use != 0 || memory.misuses != 0;
}

void open_run(const char *pack)
{
    close_run();
    assert_true(open_simulation(&run, pack, strlen(pack)));
}

void close_run(void)
{
    if (run.stream)
        close_simulation(&run);
    run = (simulation){run.engine, .traces = run.traces, .every_regex = run.every_regex};
}

const char *reports_of(const char *pack, const char *log)
{
    open_run(pack);
    assert_int_equal(play_lines(&run, log, strlen(log)), TX_OK);
    return run.text;
}
