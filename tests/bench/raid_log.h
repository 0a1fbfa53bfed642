#ifndef TRIGEX_BENCH_RAID_LOG_H
#define TRIGEX_BENCH_RAID_LOG_H

#include <stdio.h>

/* A temporary file of about that size, whose lines have the types and lengths of a raid's. */
FILE *generate_log(long bytes);

/* The same as so many duties of one pull each, in which all but the log's writer are new. */
FILE *generate_duties(long bytes, size_t duties);

#endif
