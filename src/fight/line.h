/* One line of an ACT log, split into fields: type|time|fields...|hash. */
#ifndef TX_FIGHT_LINE_H
#define TX_FIGHT_LINE_H

#include "base/arena.h"
#include "base/error.h"
#include "trigex/fight.h"

/* The lines with the most fields, status lists, have about 200. Past this limit, the last field
 * holds the rest of the line. */
enum { TX_MOST_FIELDS = 400 };

/* One form of a line is never longer than the other by this many bytes. */
enum { TX_FORM_MARGIN = 80 };

/* Lines are often stamped a little out of order. A longer step back means that logs were joined. */
enum { TX_LONGEST_STEP_BACK_MS = 60 * 1000 };

/* The date of parsed lines that no network line precedes: 1 January 2000. */
#define TX_DEFAULT_DATE_MS INT64_C(946684800000)

struct tx_line {
    tx_log *log;                /* that read it, and knows its late positions */
    const tx_line *const *late; /* those of a copy, which has no log; NULL follows the last */
    size_t number;
    unsigned type;
    int64_t local_ms;                      /* since 1970, on the writer's clock */
    int32_t offset_ms;                     /* how far that clock is ahead of UTC */
    bool has_hash, is_cut_off, was_pasted; /* a pasted line came in the parsed form */
    bool is_stand_in;                      /* it is from no log, and no trigger sees it */

    tx_str network, parsed; /* the second is empty until someone asks for it */
    char *spare;            /* room for the form that the line did not come in */

    size_t count;                        /* of fields: type and time count, the hash does not */
    uint32_t starts[TX_MOST_FIELDS + 1]; /* of each field, and of the one after the last */
};

/* Reads a text of either form, which ends in a NUL and lasts as long as the line. The line must
 * have its spare room, and the time of the line before it. */
bool tx_split_line(tx_line *line, tx_str text, tx_error *error);

/* Reads only the type and the time of a text, and returns false if it has none. `local_ms` comes in
 * as the time of the line before, from which a parsed line takes its date. */
bool tx_peek_at_line(tx_str text, unsigned *type, int64_t *local_ms);

/* Where a second network line begins within the text of a first, or TX_NOWHERE. */
size_t tx_find_joined_line(tx_str text);

/* Goes through the position lines that come later in the file than `line` but already hold for it
 * (see backlog.h). `cursor` starts as 0. Each lasts until the next call; NULL follows the last. */
const tx_line *tx_next_late_position(const tx_line *line, size_t *cursor);

/* The bytes of a line up to the last of its `starts` that is in use. A kept line has no more. */
static inline size_t tx_line_size(const tx_line *line)
{
    return offsetof(tx_line, starts) + (line->count + 1) * sizeof *line->starts;
}

/* A copy of a line and its late positions that lasts as long as the arena. NULL without memory. */
const tx_line *tx_keep_line(tx_arena *arena, const tx_line *line);

/* Adds one whole line of UTF-8 that tx_log_next() is to give with this number. Unlike
 * tx_log_read_line(), this lets it have late positions. */
bool tx_log_add_line(tx_log *log, size_t number, tx_str text, tx_error *error);

/* A log that would go on as this one does. It has no present line. NULL when out of memory. */
tx_log *tx_log_copy(const tx_log *log);

/* Field 0 is the type. One that the line lacks is empty. */
static inline tx_str tx_field(const tx_line *line, size_t index)
{
    if (index >= line->count)
        return TX_STR("");
    return tx_str_slice(line->network, line->starts[index], line->starts[index + 1] - 1);
}

static inline bool tx_field_is(const tx_line *line, size_t index, const char *text)
{
    return tx_str_is(tx_field(line, index), text);
}

static inline int64_t tx_line_ms(const tx_line *line)
{
    return line->local_ms - line->offset_ms;
}

/* What the parsed form calls a type, such as "StartsCasting"; NULL if it uses the number. */
const char *tx_line_type_name(unsigned type);

/* One to eight hex digits, after any leading zeros. */
bool tx_read_hex32(tx_str text, uint32_t *value);

#endif
