/* Pieces of text, as the readers of packs and logs handle them. */
#ifndef TX_ACT_TEXT_H
#define TX_ACT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes that belong to someone else. They need not end in a NUL. */
typedef struct act_text {
    const char *bytes;
    size_t length;
} act_text;

/* The arguments for a "%.*s" in a message, which quotes no more than the start. */
#define ACT_QUOTE(text) (int)act_head(text, 80).length, (text).bytes

static inline act_text act_text_of(const char *string)
{
    return (act_text){string, strlen(string)};
}

static inline act_text act_slice(act_text text, size_t start, size_t end)
{
    return (act_text){text.bytes + start, end - start};
}

static inline act_text act_from(act_text text, size_t start)
{
    return act_slice(text, start, text.length);
}

static inline bool act_starts_with(act_text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool act_is(act_text text, const char *string)
{
    return text.length == strlen(string) && act_starts_with(text, string);
}

static inline bool act_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The offset of the first `needle`, or the text's length. */
size_t act_find(act_text text, const char *needle);
bool act_contains(act_text text, const char *needle);

bool act_is_nocase(act_text text, const char *ascii);
act_text act_trim(act_text text);

/* Whether a list such as "Set Push" has the word. */
bool act_in_list(const char *list, const char *word);

/* The start of the character that the byte at `offset` belongs to. */
size_t act_character_start(act_text text, size_t offset);

/* As many whole characters as fit in `most` bytes. */
act_text act_head(act_text text, size_t most);

/* How many bytes at the start are valid UTF-8. */
size_t act_valid_utf8(act_text text);

/* One to eight hex digits, after any leading zeros. */
bool act_read_hex(act_text text, uint32_t *value);

/* Takes the next field off `rest` as Triggernometry splits arguments: trimmed, and without the
 * quotes that may protect a separator. After the last field, rest->bytes is NULL. */
act_text act_take_field(act_text *rest, char separator);

/* ---- Growing text ---- */

/* Starts as zeros. Once it has failed to grow it stays as it is, so one check at the end will do.
 */
typedef struct act_buffer {
    char *bytes; /* NUL-terminated */
    size_t length, capacity;
    bool failed;
} act_buffer;

void act_append(act_buffer *buffer, act_text text);
void act_truncate(act_buffer *buffer, size_t length);
act_text act_buffer_text(const act_buffer *buffer);
void act_buffer_free(act_buffer *buffer);

/* Makes room for item number `count` in an array that doubles. Returns the array, or NULL with the
 * old one intact. */
void *act_grow(void *items, size_t count, size_t *capacity, size_t item_size);

/* ---- Spelling ---- */

typedef struct act_nearest {
    act_text typed;
    act_text best; /* empty until a candidate is near enough */
    size_t distance;
} act_nearest;

act_nearest act_nearest_to(act_text typed);
void act_consider(act_nearest *nearest, act_text candidate);

/* Writes "did you mean ...?" if a candidate was near enough, and otherwise nothing. */
void act_suggest(const act_nearest *nearest, char *hint, size_t size);

#endif
