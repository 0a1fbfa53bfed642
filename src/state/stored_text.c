#include "state/stored_text.h"

enum { HEADER_SIZE = offsetof(tx_text_buffer, text), SMALLEST_BUFFER = 24 };

const tx_text_buffer tx_no_text = {0, ""};

bool tx_fail_too_long(tx_error *error)
{
    return tx_fail(error, TX_ERROR_LIMIT, "the text is too long to store: the limit is 1 GiB");
}

static void free_buffer(const tx_allocator *allocator, const tx_value *stored)
{
    uint32_t capacity = tx_stored_capacity(stored);
    if (capacity > 0)
        tx_free(allocator, (char *)stored->data - HEADER_SIZE, HEADER_SIZE + capacity);
}

bool tx_reserve_text(const tx_allocator *allocator, tx_value *stored, size_t length)
{
    uint32_t old_capacity = tx_stored_capacity(stored);
    if (length < old_capacity || length == 0)
        return true;
    /* A text that grew once is likely to grow again. */
    size_t size = HEADER_SIZE + length + 1 + old_capacity / 2;
    size = size < SMALLEST_BUFFER ? SMALLEST_BUFFER : size;
    char *buffer = tx_alloc(allocator, size);
    if (!buffer)
        return false;
    uint32_t capacity = (uint32_t)(size - HEADER_SIZE);
    memcpy(buffer, &capacity, sizeof capacity);
    memcpy(buffer + HEADER_SIZE, stored->data, stored->length + 1);
    free_buffer(allocator, stored);
    stored->data = buffer + HEADER_SIZE;
    return true;
}

void tx_release_text(const tx_allocator *allocator, tx_value *stored)
{
    free_buffer(allocator, stored);
    *stored = (tx_value)TX_NO_STORED_TEXT;
}
