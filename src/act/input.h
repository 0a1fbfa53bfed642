/* A stream of text in whatever encoding it was saved, delivered as UTF-8 a chunk at a time.
 * To read from memory, pass a FILE from fmemopen(). */
#ifndef TX_ACT_INPUT_H
#define TX_ACT_INPUT_H

#include <stdio.h>

#include "act/text.h"

#define ACT_BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct act_input act_input;

/* The file stays the caller's, and must not have been read from. NULL when out of memory. */
act_input *act_input_new(FILE *file);
void act_input_free(act_input *input);

/* The next chunk, which lasts until the next call and may end inside a character. It is whatever
 * has arrived, so a pipe is followed live. Empty at the end, and after a failure. Bytes that
 * could not be decoded come as 0xFF, which no UTF-8 has. */
act_text act_input_read(act_input *input);

/* Why reading stopped early, or NULL. */
const char *act_input_failure(const act_input *input);

/* How many of the file's own bytes have been read. */
uint64_t act_input_position(const act_input *input);

#endif
