#include "state/collection.h"

#include "state/letter_case.h"

/* The slot that holds the key, or the free one where it belongs. */
static uint32_t *slot_for(const tx_collection *dict, tx_str key)
{
    const tx_key_index *index = &dict->index;
    for (size_t at = tx_hash_ignoring_case(index->services, key);; at++) {
        uint32_t *slot = &index->slots[at & (index->size - 1)];
        if (*slot == 0 ||
            tx_equal_ignoring_case(index->services, tx_value_text(&dict->keys[*slot - 1]), key))
            return slot;
    }
}

size_t tx_find_key(const tx_collection *dict, tx_str key)
{
    uint32_t found = dict->count == 0 ? 0 : *slot_for(dict, key);
    return found == 0 ? TX_NOWHERE : found - 1;
}

size_t tx_key_index_size(size_t count)
{
    size_t size = 8;
    while (size < 2 * count)
        size *= 2;
    return size;
}

void tx_index_key(tx_collection *dict, size_t position)
{
    *slot_for(dict, tx_value_text(&dict->keys[position])) = (uint32_t)position + 1;
}
