/* The persistent variables and the constants in Triggernometry's configuration file. Unlike the
 * rest of a pack, they are the text of elements. */
#ifndef TX_PACK_SAVED_H
#define TX_PACK_SAVED_H

#include "base/builder.h"
#include "pack/model.h"

/* Starts as zeros, but for the pack. */
typedef struct tx_saved_reader {
    tx_pack *pack;
    size_t capacity;
    tx_saved_item item; /* as far as the open elements have told it */
    tx_builder text;
    bool is_leaf, is_in_collection;
} tx_saved_reader;

/* For each element inside <PersistentVariables> or <Constants>, and those two. The text between the
 * calls goes to `text`. False when out of memory. */
bool tx_open_saved(tx_saved_reader *reader, tx_str element);
bool tx_close_saved(tx_saved_reader *reader, tx_str element);

/* Sets them in a state. An export has none. */
tx_status tx_pack_seed(const tx_pack *pack, tx_state *state, tx_error *error);

#endif
