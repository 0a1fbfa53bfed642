/* Text that grows in an arena, up to a limit.
 *
 * A failure sticks: later additions do nothing, so a caller checks once, at the end. A loop that
 * could run long should also stop on it. */
#ifndef TX_BASE_BUILDER_H
#define TX_BASE_BUILDER_H

#include "base/arena.h"
#include "base/str.h"

typedef struct tx_builder {
    tx_arena *arena;
    char *data;
    size_t length, capacity, limit;
    tx_status status; /* TX_OK, TX_ERROR_MEMORY or TX_ERROR_LIMIT */
} tx_builder;

static inline tx_builder tx_builder_in(tx_arena *arena, size_t limit)
{
    return (tx_builder){.arena = arena, .limit = limit};
}

/* Makes room for `extra` more bytes and a NUL. */
bool tx_builder_reserve(tx_builder *builder, size_t extra);

static inline void tx_add(tx_builder *builder, tx_str text)
{
    if (text.length < builder->capacity - builder->length ||
        tx_builder_reserve(builder, text.length)) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): there is room, so there is data
        memcpy(builder->data + builder->length, text.data, text.length);
        builder->length += text.length;
    }
}

static inline void tx_add_char(tx_builder *builder, char c)
{
    tx_add(builder, (tx_str){&c, 1});
}

static inline void tx_add_string(tx_builder *builder, const char *string)
{
    tx_add(builder, tx_str_of(string));
}

/* tx_add() as a tx_text_fn, for the public calls that write through one. */
void tx_add_written(void *builder, const char *text, size_t length);

/* Adds the text with each `old`, which must not be empty, replaced. Returns how many there were. */
size_t tx_add_replacing(tx_builder *builder, tx_str text, tx_str old, tx_str replacement);

void tx_add_code_point(tx_builder *builder, uint32_t code_point);
void tx_add_integer(tx_builder *builder, int64_t integer);

/* Adds text with each CR LF, CR and LF as TX_LINE_BREAK. */
void tx_add_marking_line_breaks(tx_builder *builder, tx_str text);

/* Ends the text with a NUL and gives spare room back. After a failure the text is empty. */
tx_str tx_builder_finish(tx_builder *builder);

/* Copies a regex with U+2400 to U+241F replaced by the control characters that they stand for,
 * which XML cannot hold. False when out of memory. */
bool tx_restore_controls(tx_arena *arena, tx_str *pattern);

#endif
