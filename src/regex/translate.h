/* Rewriting a .NET regex in PCRE2's dialect.
 *
 * Every capture becomes a plain parenthesis, so PCRE2 never sees a name, and its group i + 1 is
 * groups->parentheses[i]. What only PCRE2 would accept, such as (*VERB) or a++, is refused. */
#ifndef TX_REGEX_TRANSLATE_H
#define TX_REGEX_TRANSLATE_H

#include "base/builder.h"
#include "regex/pattern.h"
#include "trigex/trigex.h"

typedef struct tx_translation {
    tx_str text;
    size_t largest_count; /* the greatest n of any {n} or {n,m} */
} tx_translation;

/* The error's span is in the pattern. */
bool tx_translate_regex(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                        tx_translation *translation, tx_error *error);

/* The part of the pattern that gave the byte at this offset of its translation. */
tx_span tx_regex_source_of(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                           size_t offset);

/* Fills in the regex functions that this build brings: PCRE2's, or ones that refuse. None reads
 * `user`, which is the host's. */
void tx_use_own_regexes(tx_services *services);

#endif
