/* The prefixes of placeholders: the v of ${v:name}. */
#ifndef TX_BUILTINS_PREFIXES_H
#define TX_BUILTINS_PREFIXES_H

#include "builtins/call.h"

typedef enum tx_prefix_form {
    TX_PREFIX_VALUE,      /* the rest names a value in the store */
    TX_PREFIX_COLLECTION, /* the rest is name[index] or name.method(args) */
    TX_PREFIX_TEMPORARY,  /* likewise, with the content in place of the name */
    TX_PREFIX_EXISTS,
    TX_PREFIX_NUMBER,
    TX_PREFIX_TEXT,
    TX_PREFIX_CHOICE,
    TX_PREFIX_FUNCTION,
    TX_PREFIX_HOST
} tx_prefix_form;

typedef struct tx_prefix {
    tx_topic topic;
    tx_prefix_form form;
    tx_store store;          /* for a temporary collection, the ordinary store of its kind */
    const tx_method *method; /* what a host prefix runs, or a table look-up in place of an index */
} tx_prefix;

/* From 0; NULL past the last. */
const tx_prefix *tx_prefix_at(size_t index);

/* In any letter case. A '!' before the prefix of a variable sets *is_required. */
const tx_prefix *tx_find_prefix(tx_str name, bool *is_required);

#endif
