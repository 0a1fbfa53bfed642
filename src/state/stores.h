/* What each tx_store holds, and what it is called. */
#ifndef TX_STATE_STORES_H
#define TX_STATE_STORES_H

#include "base/str.h"

enum { TX_STORE_COUNT = TX_PERSISTENT_TABLES + 1 };

typedef enum tx_store_kind { TX_LIST, TX_DICT, TX_TABLE, TX_SINGLE_VALUE } tx_store_kind;

typedef struct tx_store_info {
    const char *noun;   /* for messages: "persistent list" */
    const char *prefix; /* what stands before a name in a placeholder: "pl:" */
    const char *key;    /* in a state file: "lists" */
    bool is_persistent; /* so the key is inside "persistent" */
    tx_store_kind kind;
} tx_store_info;

/* Indexed by tx_store. */
extern const tx_store_info tx_stores[TX_STORE_COUNT];

static inline bool tx_holds_collections(tx_store store)
{
    return tx_stores[store].kind != TX_SINGLE_VALUE;
}

/* The store of the variables of that kind. */
tx_store tx_variable_store(tx_store_kind kind, bool is_persistent);

#endif
