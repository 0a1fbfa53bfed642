#include "cli/stores.h"

#include <string.h>
#include <strings.h>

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

static bool is_for_host(const char *body)
{
    static const char *const starts[] = {
        "_", "reg:", "!reg:", "ereg:", "etext:", "eimage:", "ecallback:", "estorage:", "sfunc:"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(body, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

bool store_of_body(const char *body, tx_store *store, const char **name)
{
    size_t length = strcspn(body, ":");
    *store = is_for_host(body) ? TX_SPECIALS : TX_CAPTURES;
    *name = body;
    if (*store == TX_SPECIALS || !body[length])
        return true;

    *name = body + length + 1;
    const size_t suffix = strlen("var"); /* as in lvar: and pvar: */
    if (length >= suffix && strncasecmp(body + length - suffix, "var", suffix) == 0)
        length -= length == suffix || strncasecmp(body, "pvar", length) == 0 ? suffix - 1 : suffix;
    for (*store = 0; (int)*store < STORE_COUNT; ++*store)
        if (strlen(stores[*store].prefix) == length + 1 &&
            strncasecmp(stores[*store].prefix, body, length) == 0)
            return true;
    return false;
}
