#include "fight/backlog.h"

#include "fight/line.h"

/* A line waits until the log is this much further on. The other two bound the memory and the
 * search for a late position's place, in a log whose time stands still. */
enum { LOOK_AHEAD_MS = 2000, MOST_WAITING_LINES = 2048, MOST_WAITING_BYTES = 1 << 20 };

void tx_backlog_free(tx_backlog *backlog, const tx_allocator *allocator)
{
    tx_free(allocator, backlog->lines, backlog->capacity * sizeof *backlog->lines);
    tx_free(allocator, backlog->text, backlog->text_capacity);
}

/* Waiting until half of the lines have been taken keeps the cost of moving the rest linear. */
static void drop_taken_lines(tx_backlog *backlog)
{
    size_t taken = backlog->next, left = backlog->count - taken;
    if (taken == 0 || taken < left)
        return;
    size_t start = left > 0 ? backlog->lines[taken].start : backlog->text_length;
    backlog->text_length -= start;
    memmove(backlog->text, backlog->text + start, backlog->text_length);
    for (size_t i = 0; i < left; i++) {
        backlog->lines[i] = backlog->lines[taken + i];
        backlog->lines[i].start -= start;
    }
    backlog->next = 0;
    backlog->count = left;
    backlog->released -= taken;
}

/* Where two logs were joined, no position of the second belongs to a line of the first. */
static void follow_time(tx_backlog *backlog, int64_t stamp_ms)
{
    backlog->clock_ms += backlog->has_time ? stamp_ms - backlog->stamp_ms : 0;
    backlog->stamp_ms = stamp_ms;
    backlog->has_time = true;
    if (backlog->clock_ms < backlog->reached_ms - TX_LONGEST_STEP_BACK_MS)
        backlog->clock_ms = backlog->reached_ms + LOOK_AHEAD_MS + 1;
    if (backlog->clock_ms > backlog->reached_ms)
        backlog->reached_ms = backlog->clock_ms;
}

/* Links the last line, which is a position, to the first waiting one that it holds for. */
static void link_late_position(tx_backlog *backlog)
{
    size_t last = backlog->count - 1, first = last;
    while (first > backlog->released && backlog->lines[first - 1].reached_ms >= backlog->clock_ms)
        first--;
    if (first == last)
        return;
    tx_waiting_line *line = &backlog->lines[first];
    uint16_t distance = (uint16_t)(last - first);
    if (line->to_first_late)
        line[line->to_last_late].to_next_late = (uint16_t)(distance - line->to_last_late);
    else
        line->to_first_late = distance;
    line->to_last_late = distance;
}

static bool has_waited_enough(const tx_backlog *backlog, size_t index)
{
    const tx_waiting_line *line = &backlog->lines[index];
    return backlog->reached_ms - line->reached_ms > LOOK_AHEAD_MS ||
           backlog->count - index > MOST_WAITING_LINES ||
           backlog->text_length - line->start > MOST_WAITING_BYTES;
}

bool tx_backlog_add(tx_backlog *backlog, const tx_allocator *allocator, tx_waiting_line line,
                    tx_str text)
{
    drop_taken_lines(backlog);
    if (!TX_RESERVE(allocator, backlog->lines, backlog->capacity, backlog->count + 1) ||
        !TX_RESERVE(allocator, backlog->text, backlog->text_capacity,
                    backlog->text_length + text.length + 1))
        return false;
    unsigned type;
    int64_t stamp_ms = backlog->stamp_ms;
    bool is_stamped = tx_peek_at_line(text, &type, &stamp_ms);
    if (is_stamped)
        follow_time(backlog, stamp_ms);
    line.start = backlog->text_length;
    line.length = (uint32_t)text.length;
    line.reached_ms = backlog->reached_ms;
    memcpy(backlog->text + line.start, text.data, text.length);
    backlog->text_length += text.length + 1;
    backlog->lines[backlog->count++] = line;
    if (is_stamped && (type == 261 || type == 271) && text.length <= TX_LONGEST_LATE_LINE)
        link_late_position(backlog);
    while (backlog->released < backlog->count && has_waited_enough(backlog, backlog->released))
        backlog->released++;
    return true;
}
