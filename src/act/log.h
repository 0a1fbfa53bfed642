/* Streams the lines of an ACT network log. */
#ifndef TX_ACT_LOG_H
#define TX_ACT_LOG_H

#include "act/input.h"
#include "act/line.h"

typedef struct act_log_visitor {
    void *user;

    /* The line lasts for the call. Returns whether to go on. */
    bool (*line)(void *user, size_t number, const act_line *line);

    /* A line that is left out, or of which only a part is used. */
    void (*problem)(void *user, size_t number, const char *message);

    /* Called with the bytes read so far whenever the reader may have to wait. Returns whether to
     * go on. */
    bool (*progress)(void *user, uint64_t position);
} act_log_visitor;

/* Returns false, with the cause in `failure`, if the file could not be read. */
bool act_read_log(FILE *file, const act_log_visitor *visitor, char failure[ACT_PROBLEM_SIZE]);

#endif
