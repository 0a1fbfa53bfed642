#include "cli/stores.h"

const store_info stores[STORE_COUNT] = {
    [TX_CAPTURES] = {"capture", "", "captures", false, SHAPE_TEXT},
    [TX_ENV] = {"env value", "env:", "env", false, SHAPE_TEXT},
    [TX_SPECIALS] = {"special name", "", "specials", false, SHAPE_TEXT},
    [TX_SCALARS] = {"variable", "v:", "scalars", false, SHAPE_TEXT},
    [TX_LISTS] = {"list", "l:", "lists", false, SHAPE_LIST},
    [TX_DICTS] = {"dict", "d:", "dicts", false, SHAPE_DICT},
    [TX_TABLES] = {"table", "t:", "tables", false, SHAPE_TABLE},
    [TX_PERSISTENT_SCALARS] = {"persistent variable", "pv:", "scalars", true, SHAPE_TEXT},
    [TX_PERSISTENT_LISTS] = {"persistent list", "pl:", "lists", true, SHAPE_LIST},
    [TX_PERSISTENT_DICTS] = {"persistent dict", "pd:", "dicts", true, SHAPE_DICT},
    [TX_PERSISTENT_TABLES] = {"persistent table", "pt:", "tables", true, SHAPE_TABLE},
};
