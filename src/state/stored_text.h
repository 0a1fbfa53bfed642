/* Values that own their text. It ends in a NUL, and its buffer is reused by the next text. */
#ifndef TX_STATE_STORED_TEXT_H
#define TX_STATE_STORED_TEXT_H

#include "base/error.h"
#include "base/value.h"

enum { TX_LONGEST_STORED_TEXT = 1 << 30 };

/* A stored value points at `text`. The capacity lies before it, so tx_value needs no field for it.
 */
typedef struct tx_text_buffer {
    uint32_t capacity; /* the NUL included; 0 for the shared empty text */
    char text[4];      /* as long as the capacity says */
} tx_text_buffer;

extern const tx_text_buffer tx_no_text;

/* The initialiser of a stored value. */
#define TX_NO_STORED_TEXT \
    { \
        tx_no_text.text, 0, TX_IS_BLANK, 0 \
    }

static inline uint32_t tx_stored_capacity(const tx_value *stored)
{
    uint32_t capacity;
    memcpy(&capacity, stored->data - offsetof(tx_text_buffer, text), sizeof capacity);
    return capacity;
}

TX_COLD bool tx_fail_too_long(tx_error *error);

static inline bool tx_is_ascii(tx_str text)
{
    char bits = 0;
    for (size_t i = 0; i < text.length; i++)
        bits = (char)(bits | text.data[i]);
    return (unsigned char)bits < 0x80;
}

/* Checks text from the host, and makes a value that borrows it. */
static TX_INLINE bool tx_accept_text(const char *text, size_t length, tx_value *value,
                                     tx_error *error)
{
    tx_str given = tx_str_given(text, length);
    if (given.length > TX_LONGEST_STORED_TEXT) {
        tx_fail_too_long(error);
        return false;
    }
    /* This is tx_value_of(), with a number spared both a call and the check of its encoding. */
    double number = 0;
    bool is_number = tx_read_decimal(given, &number);
    uint32_t traits = is_number ? TX_NUMBER_TRAITS : tx_traits_of(given);
    *value = (tx_value){given.data, (uint32_t)given.length, traits, number};
    return is_number || tx_is_ascii(given) || tx_check_utf8(given, "the value", error);
}

/* The status with which tx_accept_text() refused this text. */
static inline tx_status tx_why_refused(const char *text, size_t length)
{
    bool is_too_long = tx_str_given(text, length).length > TX_LONGEST_STORED_TEXT;
    return is_too_long ? TX_ERROR_LIMIT : TX_ERROR_ENCODING;
}

/* Makes room for a text of that length, and keeps the present one. False when out of memory. */
bool tx_reserve_text(const tx_allocator *allocator, tx_value *stored, size_t length);

/* As memmove, but most captures are so short that a call would cost more than the copy. */
static TX_INLINE void tx_move_bytes(char *to, const char *from, size_t length)
{
    if (length > 8) {
        memmove(to, from, length);
    } else if (length >= 4) {
        uint32_t head, tail;
        memcpy(&head, from, 4);
        memcpy(&tail, from + length - 4, 4);
        memcpy(to, &head, 4);
        memcpy(to + length - 4, &tail, 4);
    } else if (length > 0) {
        char first = from[0], middle = from[length / 2], last = from[length - 1];
        to[0] = first;
        to[length / 2] = middle;
        to[length - 1] = last;
    }
}

/* Copies a value into room that is there already. The texts may overlap. */
static TX_INLINE void tx_overwrite_text(tx_value *stored, const tx_value *value)
{
    if (stored->data != tx_no_text.text) {
        char *buffer = (char *)stored->data;
        tx_move_bytes(buffer, value->data, value->length);
        buffer[value->length] = '\0';
    }
    stored->length = value->length;
    stored->traits = value->traits;
    stored->number = value->number;
}

/* Text that needs more room cannot lie in the old buffer, so that may be given up first. */
static TX_INLINE bool tx_store_text(const tx_allocator *allocator, tx_value *stored,
                                    const tx_value *value, tx_error *error)
{
    if (value->length >= tx_stored_capacity(stored) &&
        !tx_reserve_text(allocator, stored, value->length))
        return tx_fail_memory(error);
    tx_overwrite_text(stored, value);
    return true;
}

/* Leaves the value empty. */
void tx_release_text(const tx_allocator *allocator, tx_value *stored);

#endif
