#ifndef TRIGEX_BENCH_RAID_LOG_H
#define TRIGEX_BENCH_RAID_LOG_H

#include <stdio.h>

/* A temporary file of about that size, whose lines have the types and lengths of a raid's. */
FILE *generate_log(long bytes);

#endif
