/* What each tx_store holds, and what it is called. */
#ifndef TX_STATE_STORES_H
#define TX_STATE_STORES_H

#include "base/str.h"

enum { TX_STORE_COUNT = TX_PERSISTENT_TABLES + 1 };

/* Indexed by tx_store. */
extern const tx_store_info tx_stores[TX_STORE_COUNT];

static inline bool tx_holds_collections(tx_store store)
{
    return tx_stores[store].kind != TX_SINGLE_VALUE;
}

/* The store of the variables of that kind. */
tx_store tx_variable_store(tx_store_kind kind, bool is_persistent);

/* The special names that have an alias. Their rows in the reference use these too. */
#define TX_NAMES_OF_EORZEAN_TIME "_ffxivtime _ET"
#define TX_NAMES_OF_WAYMARK "_wm _waymark"
#define TX_NAMES_OF_MARKER "_tm2id _targetmarker2id"
#define TX_NAMES_OF_LOOP_COUNTER "_i _loopiterator"

/* The body of a placeholder that a host answers, such as `_wm[A].x` or `reg:name`. The parts are
 * trimmed, and an alias is replaced by the first name. */
typedef struct tx_special {
    tx_str name, index, member;
    bool is_prefix, has_index, has_member;
} tx_special;

tx_special tx_parse_special(tx_str body);

/* Whether two bodies ask the same thing, and a hash that is the same if they do. */
bool tx_same_special(tx_str a, tx_str b);
uint32_t tx_hash_special(tx_str body);

#endif
