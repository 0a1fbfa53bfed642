/* A trigger's regex, as an export spells it. */
#ifndef TX_ACT_REGEX_H
#define TX_ACT_REGEX_H

#include <trigex/trigex.h>

#include "act/text.h"

/* As tx_regex_new(), but U+2400 to U+241F stand for the control characters that XML cannot hold. */
tx_regex *act_trigger_regex(const tx_engine *engine, act_text pattern, tx_error *error);

/* Whether ${name} is one of the groups, by name or by number. NULL has none. */
bool act_regex_has_group(const tx_regex *regex, const char *name);

#endif
