/* The lines of a log file that have been read but not yet handed out.
 *
 * Triggers read positions from the game's memory, and the log can lag behind that:
 *
 *     35|20:00:10.000|...a tether from the statue
 *     271|20:00:10.000|...the statue is placed in the west
 *
 * A trigger on the tether already finds the statue in the west. So each line waits here until the
 * log is two seconds further on. When a position line (261 or 271) arrives meanwhile, it is linked
 * to the first waiting line that is stamped at or after it, as one of that line's late positions.
 */
#ifndef TX_FIGHT_BACKLOG_H
#define TX_FIGHT_BACKLOG_H

#include "base/error.h"

/* A position line that is longer than this is only used at its own place. */
enum { TX_LONGEST_LATE_LINE = 2048 };

typedef struct tx_waiting_line {
    size_t number;
    size_t start; /* of its text, in the backlog's */
    uint32_t length;
    bool was_ended;   /* false if the file stopped within it */
    bool is_joined;   /* the next line began before this one had ended */
    bool is_whole;    /* it came by itself, so it cannot have been cut off */
    bool is_too_long; /* its text was dropped */

    /* The latest time that the log has reached with this line. It runs on where logs were joined.
     */
    int64_t reached_ms;

    /* How many places further on its first and last late position are, and, if it is a late
     * position, the next one of the same line. 0 stands for none. */
    uint16_t to_first_late, to_last_late, to_next_late;
} tx_waiting_line;

typedef struct tx_backlog {
    tx_waiting_line *lines; /* those from `next` to `count` are waiting */
    size_t next, count, capacity;
    size_t released; /* the lines before this one need not wait any longer */
    char *text;
    size_t text_length, text_capacity;

    bool has_time;
    int64_t stamp_ms;             /* the last line's time, on the writer's clock */
    int64_t clock_ms, reached_ms; /* the same on the scale of reached_ms, and its maximum so far */
} tx_backlog;

void tx_backlog_free(tx_backlog *backlog, const tx_allocator *allocator);

/* Adds a line with a copy of its text. `line` need only have its number and flags. Earlier results
 * of tx_backlog_take() end here. False when out of memory. */
bool tx_backlog_add(tx_backlog *backlog, const tx_allocator *allocator, tx_waiting_line line,
                    tx_str text);

/* The next line that has waited long enough, or NULL. */
static inline const tx_waiting_line *tx_backlog_take(tx_backlog *backlog)
{
    return backlog->next < backlog->released ? &backlog->lines[backlog->next++] : NULL;
}

/* The caller may change the text and the byte after it. */
static inline tx_str tx_backlog_text(const tx_backlog *backlog, const tx_waiting_line *line)
{
    return (tx_str){backlog->text + line->start, line->length};
}

#endif
