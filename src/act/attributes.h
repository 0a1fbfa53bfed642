/* Which attributes of an export Triggernometry evaluates, how, and which variables it sets. */
#ifndef TX_ACT_ATTRIBUTES_H
#define TX_ACT_ATTRIBUTES_H

#include <trigex/trigex.h>

#include "act/pack.h"

typedef enum act_use {
    ACT_UNUSED,
    ACT_TEMPLATE,
    ACT_FORMULA,
    ACT_REGEX,          /* as it stands, unexpanded */
    ACT_REGEX_TEMPLATE, /* expanded, then a regex */
    ACT_LIST_NAME,      /* expanded, then the name of a list to read */
    ACT_SORT_KEYS,      /* "n+:formula, s-:template" */
    ACT_SCRIPT          /* expanded, then handed to code that may set any variable it names */
} act_use;

/* A trigger's own regex is not covered, as it comes before all else. */
act_use act_use_of(const act_element *element, const char *attribute);

/* The attribute that names the variable that an action sets, or NULL if it sets none. */
const char *act_variable_set_by(const act_element *action, tx_store *store);

#endif
