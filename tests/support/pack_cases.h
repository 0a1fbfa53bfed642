/* Going through a file of cases, each of which is a line of JSON with an id, a pack and a log. */
#ifndef TRIGEX_TESTS_PACK_CASES_H
#define TRIGEX_TESTS_PACK_CASES_H

#include <jansson.h>

#include "support/simulation.h"

typedef struct pack_case {
    json_t *object;
    const char *pack;
    char *log; /* each line ends in a line feed */
} pack_case;

/* Tries every `stride`th case, and fails the test unless all of those hold. Returns how many cases
 * the file has. */
size_t for_each_case(const char *path, size_t stride, bool (*holds)(const pack_case *));

/* Does the job again and again on a new simulator that has the case's pack, and refuses another of
 * its requests for memory each time: every `stride`th. False if one of those tries leaks. */
bool survives_each_refusal(const pack_case *given, size_t stride,
                           void (*job)(simulation *run, const char *log));

/* Plays the log's first line on a new copy of the simulator, which is then restored from that copy.
 * Returns the rest of the log. */
const char *feed_to_copy(tx_simulator *simulator, const char *log, tx_report_fn *report,
                         void *user);

#endif
