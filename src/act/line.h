/* One line of an ACT network log: type|time|fields...|hash. */
#ifndef TX_ACT_LINE_H
#define TX_ACT_LINE_H

#include "act/moment.h"

/* The longest lines that matter, status lists, have about 200. Further ones stay in the last. */
enum { ACT_MOST_FIELDS = 400, ACT_PROBLEM_SIZE = 200 };

typedef struct act_line {
    act_text raw;
    unsigned type;
    act_moment time;
    bool has_hash, is_cut_off;
    size_t count;                         /* of fields: type and time count, the hash does not */
    uint32_t starts[ACT_MOST_FIELDS + 1]; /* of each field, and of the one after the last */
} act_line;

/* Splits a line, which must last as long as the result. If it is no log line, says why. */
bool act_split_line(act_text raw, act_line *line, char problem[ACT_PROBLEM_SIZE]);

/* Field 0 is the type. One that the line lacks is empty. */
static inline act_text act_field(const act_line *line, size_t index)
{
    if (index >= line->count)
        return (act_text){"", 0};
    return act_slice(line->raw, line->starts[index], line->starts[index + 1] - 1);
}

/* Writes the form that most triggers see: "[20:15:07.123] ChangePrimaryPlayer 02:10AB0001:Name". */
void act_write_parsed(const act_line *line, act_buffer *parsed);

#endif
