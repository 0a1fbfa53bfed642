/* The variables that some action sets, as far as reading a pack can tell. */
#ifndef TX_ACT_VARIABLES_H
#define TX_ACT_VARIABLES_H

#include <trigex/trigex.h>

#include "act/text.h"

typedef struct act_variables act_variables;

act_variables *act_variables_new(void);
void act_variables_free(act_variables *variables);

/* These two return false when out of memory. A name with placeholders, such as `mark${i}`, stands
 * for every name that starts and ends as it does. Code may set whatever it has in quotes. */
bool act_variables_add(act_variables *variables, tx_store store, act_text name);
bool act_variables_add_quoted(act_variables *variables, act_text code);

bool act_variables_may_have(const act_variables *variables, tx_store store, const char *name);

/* Writes what may have been meant: the name in another store, or a similar one. Else "". */
void act_variables_hint(act_variables *variables, tx_store store, const char *name, char *hint,
                        size_t size);

/* "variable", "persistent list"... */
const char *act_store_name(tx_store store);

#endif
