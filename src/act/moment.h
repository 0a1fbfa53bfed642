/* Times, as a log writes them and as a user picks one. */
#ifndef TX_ACT_MOMENT_H
#define TX_ACT_MOMENT_H

#include "act/text.h"

enum { ACT_DAY_MS = 86400000, ACT_CLOCK_SIZE = sizeof "20:15:07.123" };

typedef struct act_moment {
    int64_t local_ms;  /* on the writer's clock: since 1970, or since midnight if it has no date */
    int32_t offset_ms; /* how far that clock is ahead of UTC */
    bool has_date, has_offset;
} act_moment;

/* Reads "2025-03-01T20:15:07.1230000+01:00". The date, the seconds, their fraction and the offset
 * may each be left out. */
bool act_read_moment(act_text text, act_moment *moment);

static inline int64_t act_unix_ms(act_moment moment)
{
    return moment.local_ms - moment.offset_ms;
}

/* The Unix time that a user means in a log that begins at `start`. A bare time of day is the first
 * one from the start on. */
int64_t act_resolve_moment(act_moment wanted, act_moment start);

/* Writes the time of day, as in "20:15:07.123". */
void act_write_clock(act_moment moment, char clock[ACT_CLOCK_SIZE]);

#endif
