/* Filling a tx_error.
 *
 * Inside the library, a function that can fail returns false or NULL and has filled the error,
 * which is never NULL. Whoever knows the place adds the span on the way out. */
#ifndef TX_BASE_ERROR_H
#define TX_BASE_ERROR_H

#include "base/memory.h"
#include "base/str.h"

typedef struct tx_span {
    uint32_t start, end;
} tx_span;

static inline tx_str tx_str_in(tx_str text, tx_span span)
{
    return tx_str_slice(text, span.start, span.end);
}

/* Where `part`, a slice of `text`, lies in it. */
static inline tx_span tx_span_of(tx_str part, tx_str text)
{
    uint32_t start = (uint32_t)(part.data - text.data);
    return (tx_span){start, start + (uint32_t)part.length};
}

/* Widens a span until it cuts no character of the text. */
tx_span tx_whole_characters(tx_str text, tx_span span);

#if defined(__MINGW32__)
#define TX_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define TX_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define TX_PRINTF(format_at)
#endif

/* Marks a message, or a phrase for a message's %s, so that it gets into the catalogue. The formats
 * of tx_fail() and the other calls that src/messages.mk lists need no mark. */
#define N_(text) text

/* The arguments for a "%.*s" that quotes users' text, cut short so that the rest of the message
 * still fits. No message may use %f or %g, which follow the locale. */
#define TX_QUOTE(text) tx_quoted_length(text), (text).data
int tx_quoted_length(tx_str text);

TX_COLD void tx_set_error(tx_error *error, tx_status code, const char *format, ...) TX_PRINTF(3);

/* tx_fail() fills an error afresh; tx_hint() and tx_at() add a hint or a span to one that is
 * filled. All return false, so a caller can `return` them. Like the API, they accept a NULL error.
 */
#define tx_fail(...) (tx_set_error(__VA_ARGS__), tx_false())
#define tx_hint(...) (tx_set_hint(__VA_ARGS__), tx_false())
TX_COLD void tx_set_hint(tx_error *error, const char *format, ...) TX_PRINTF(2);

static inline bool tx_false(void)
{
    return false;
}

static inline bool tx_at(tx_error *error, tx_span span)
{
    if (error) {
        error->start = span.start;
        error->end = span.end;
    }
    return false;
}

static inline tx_span tx_error_span(const tx_error *error)
{
    return (tx_span){(uint32_t)error->start, (uint32_t)error->end};
}

static inline bool tx_fail_memory(tx_error *error)
{
    return tx_fail(error, TX_ERROR_MEMORY, "out of memory");
}

/* tx_fail() and tx_fail_memory() for a function that returns a status. */
#define tx_fail_status(error, code, ...) (tx_set_error(error, code, __VA_ARGS__), (tx_status)(code))

static inline tx_status tx_memory_status(tx_error *error)
{
    tx_fail_memory(error);
    return TX_ERROR_MEMORY;
}

TX_COLD void tx_set_limit_error(tx_error *error, tx_limit limit, size_t value);

static inline bool tx_fail_limit(tx_error *error, tx_limit limit, size_t value)
{
    tx_set_limit_error(error, limit, value);
    return false;
}

/* Records the pasted text that failed, around the span at fault in it. */
void tx_show_pasted(tx_error *error, tx_str pasted, tx_span fault);

/* True for valid UTF-8. Otherwise fails with the offset; `what` is "the expression" or the like. */
bool tx_check_utf8(tx_str text, const char *what, tx_error *error);

#endif
