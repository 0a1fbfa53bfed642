#include "state/stores.h"

#include "base/error.h"
#include "state/letter_case.h"
#include "syntax/access.h"

const tx_store_info tx_stores[TX_STORE_COUNT] = {
    [TX_CAPTURES] = {N_("capture"), "", "captures", false, TX_SINGLE_VALUE},
    [TX_ENV] = {N_("env value"), "env:", "env", false, TX_SINGLE_VALUE},
    [TX_SPECIALS] = {N_("special name"), "", "specials", false, TX_SINGLE_VALUE},
    [TX_SCALARS] = {N_("variable"), "v:", "scalars", false, TX_SINGLE_VALUE},
    [TX_LISTS] = {N_("list"), "l:", "lists", false, TX_LIST},
    [TX_DICTS] = {N_("dict"), "d:", "dicts", false, TX_DICT},
    [TX_TABLES] = {N_("table"), "t:", "tables", false, TX_TABLE},
    [TX_PERSISTENT_SCALARS] = {N_("persistent variable"), "pv:", "scalars", true, TX_SINGLE_VALUE},
    [TX_PERSISTENT_LISTS] = {N_("persistent list"), "pl:", "lists", true, TX_LIST},
    [TX_PERSISTENT_DICTS] = {N_("persistent dict"), "pd:", "dicts", true, TX_DICT},
    [TX_PERSISTENT_TABLES] = {N_("persistent table"), "pt:", "tables", true, TX_TABLE},
};

const tx_store_info *tx_describe_store(tx_store store)
{
    return (unsigned)store < TX_STORE_COUNT ? &tx_stores[store] : NULL;
}

tx_store tx_variable_store(tx_store_kind kind, bool is_persistent)
{
    tx_store store = TX_SCALARS;
    while (tx_stores[store].kind != kind || tx_stores[store].is_persistent != is_persistent)
        store++;
    return store;
}

static tx_str without_alias(tx_str name)
{
    const tx_str lists[] = {TX_STR(TX_NAMES_OF_EORZEAN_TIME), TX_STR(TX_NAMES_OF_WAYMARK),
                            TX_STR(TX_NAMES_OF_MARKER), TX_STR(TX_NAMES_OF_LOOP_COUNTER)};
    for (size_t i = 0; i < TX_COUNT(lists); i++) {
        size_t space = lists[i].length - name.length - 1;
        if (space < lists[i].length && lists[i].data[space] == ' ' && tx_str_ends(lists[i], name))
            return tx_str_slice(lists[i], 0, space);
    }
    return name;
}

static bool is_plain_name(tx_str body)
{
    size_t at = 0;
    while (at < body.length && body.data[at] >= 'A' && body.data[at] <= 'z' && body.data[at] != '[')
        at++;
    return at == body.length;
}

tx_special tx_parse_special(tx_str body)
{
    body = tx_trim(body);
    size_t colon = tx_str_starts(body, TX_STR("_")) ? TX_NOWHERE : tx_str_find_char(body, ':');
    if (colon != TX_NOWHERE)
        return (tx_special){tx_trim(tx_str_slice(body, 0, colon)),
                            tx_trim(tx_str_from(body, colon + 1)),
                            TX_STR(""),
                            true,
                            true,
                            false};
    tx_access access = tx_parse_access(body);
    return (tx_special){.name = without_alias(access.name),
                        .index = access.index_count > 0 ? access.indices[0] : TX_STR(""),
                        .member = access.has_member ? tx_trim(access.member) : TX_STR(""),
                        .has_index = access.index_count > 0,
                        .has_member = access.has_member};
}

bool tx_same_special(tx_str a, tx_str b)
{
    tx_special x = tx_parse_special(a), y = tx_parse_special(b);
    return x.is_prefix == y.is_prefix && x.has_index == y.has_index &&
           (x.is_prefix ? tx_str_equal_nocase(x.name, y.name) : tx_str_equal(x.name, y.name)) &&
           tx_str_equal(x.index, y.index) && tx_str_equal_nocase(x.member, y.member);
}

uint32_t tx_hash_special(tx_str body)
{
    if (is_plain_name(body))
        return tx_hash(without_alias(body));
    tx_special special = tx_parse_special(body);
    return (special.is_prefix ? 0 : tx_hash(special.name)) +
           (special.has_index ? 31 * tx_hash(special.index) : 0) +
           (special.has_member ? tx_hash_ignoring_case(NULL, special.member) : 0);
}
