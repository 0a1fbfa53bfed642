/* What the command calls each tx_store: in messages, in state files and at the prompt. */
#ifndef TRIGEX_CLI_STORES_H
#define TRIGEX_CLI_STORES_H

#include "trigex/trigex.h"

typedef enum store_shape { SHAPE_TEXT, SHAPE_LIST, SHAPE_DICT, SHAPE_TABLE } store_shape;

typedef struct store_info {
    const char *noun;   /* "persistent list" */
    const char *prefix; /* what stands before a name in a placeholder: "pl:" */
    const char *key;    /* in a state file: "lists" */
    bool is_persistent; /* the key is inside "persistent" */
    store_shape shape;
} store_info;

enum { STORE_COUNT = TX_PERSISTENT_TABLES + 1 };

/* Indexed by tx_store. */
extern const store_info stores[STORE_COUNT];

/* The store that a placeholder's body such as "pl:order" or "_since" reads. *name gets what
 * follows the prefix. Any other body without a colon is a capture. False for any other prefix. */
bool store_of_body(const char *body, tx_store *store, const char **name);

#endif
