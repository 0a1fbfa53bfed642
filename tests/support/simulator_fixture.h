/* One simulation at a time, on an engine whose allocations are counted. */
#ifndef TRIGEX_TESTS_SIMULATOR_FIXTURE_H
#define TRIGEX_TESTS_SIMULATOR_FIXTURE_H

#include "support/check.h"
#include "support/heap.h"
#include "support/simulation.h"

extern heap memory;
extern simulation run;

/* For cmocka. The second fails the test if it has leaked. */
int set_up_run(void **state);
int tear_down_run(void **state);

/* Closes any run that is open, and starts one of this pack with the options that `run` has. */
void open_run(const char *pack);
void close_run(void);

/* Plays the lines in a new run of the pack, and gives its reports. */
const char *reports_of(const char *pack, const char *log);

#endif
