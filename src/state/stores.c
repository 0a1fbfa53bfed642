#include "state/stores.h"

const tx_store_info tx_stores[TX_STORE_COUNT] = {
    [TX_CAPTURES] = {"capture", "", "captures", false, TX_SINGLE_VALUE},
    [TX_ENV] = {"env value", "env:", "env", false, TX_SINGLE_VALUE},
    [TX_SPECIALS] = {"special name", "", "specials", false, TX_SINGLE_VALUE},
    [TX_SCALARS] = {"variable", "v:", "scalars", false, TX_SINGLE_VALUE},
    [TX_LISTS] = {"list", "l:", "lists", false, TX_LIST},
    [TX_DICTS] = {"dict", "d:", "dicts", false, TX_DICT},
    [TX_TABLES] = {"table", "t:", "tables", false, TX_TABLE},
    [TX_PERSISTENT_SCALARS] = {"persistent variable", "pv:", "scalars", true, TX_SINGLE_VALUE},
    [TX_PERSISTENT_LISTS] = {"persistent list", "pl:", "lists", true, TX_LIST},
    [TX_PERSISTENT_DICTS] = {"persistent dict", "pd:", "dicts", true, TX_DICT},
    [TX_PERSISTENT_TABLES] = {"persistent table", "pt:", "tables", true, TX_TABLE},
};

tx_store tx_variable_store(tx_store_kind kind, bool is_persistent)
{
    tx_store store = TX_SCALARS;
    while (tx_stores[store].kind != kind || tx_stores[store].is_persistent != is_persistent)
        store++;
    return store;
}
