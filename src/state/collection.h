/* A list, dict or table as templates read it, whether it is stored or was written in place. */
#ifndef TX_STATE_COLLECTION_H
#define TX_STATE_COLLECTION_H

#include "base/value.h"

typedef enum tx_collection_kind { TX_LIST, TX_DICT, TX_TABLE } tx_collection_kind;

/* All zero is an empty one of any kind. Its values always have text. */
typedef struct tx_collection {
    tx_value *items; /* a table's cells go row by row */
    size_t count;
    size_t width;   /* of a table */
    tx_value *keys; /* of a dict: keys[i] belongs to items[i] */
} tx_collection;

#endif
