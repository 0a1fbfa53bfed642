/* Runs packs on a log through the library, and keeps the reports as text. */
#ifndef TRIGEX_TESTS_SIMULATION_H
#define TRIGEX_TESTS_SIMULATION_H

#include <stdio.h>

#include "trigex/simulate.h"

typedef struct simulation {
    const tx_engine *engine;
    bool traces, any_zone, every_regex;

    tx_pack *pack;
    tx_state *state;
    tx_simulator *simulator;
    FILE *stream;
    char *text; /* a line for each report so far: "1200 Cleave tts Get behind" */
    size_t length;
} simulation;

/* A tx_report_fn whose user is a simulation. */
void record_report(void *user, const tx_report *report);

/* Set the first four fields before. False if the pack cannot be read or memory runs out. Close the
 * simulation either way. */
bool open_simulation(simulation *run, const char *xml, size_t length);

/* Feeds the lines, passing over those that are no log lines, and runs on for a minute. */
tx_status play_lines(simulation *run, const char *log, size_t length);
void close_simulation(simulation *run);

#endif
