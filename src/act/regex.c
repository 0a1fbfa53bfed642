#include "act/regex.h"

#include <stdlib.h>

#define PICTURES "\xE2\x90" /* U+2400 to U+243F start with these bytes */

tx_regex *act_trigger_regex(const tx_engine *engine, act_text pattern, tx_error *error)
{
    if (!act_contains(pattern, PICTURES))
        return tx_regex_new(engine, pattern.bytes, pattern.length, error);

    act_buffer plain = {0};
    for (size_t at = 0; at < pattern.length; at++) {
        char c = pattern.bytes[at];
        if (at + 2 < pattern.length && act_starts_with(act_from(pattern, at), PICTURES) &&
            ((unsigned char)pattern.bytes[at + 2] & 0xE0) == 0x80) {
            at += 2;
            c = (char)(pattern.bytes[at] & 0x1F);
        }
        act_append(&plain, (act_text){&c, 1});
    }
    tx_regex *regex = NULL;
    if (plain.failed)
        *error = (tx_error){.code = TX_ERROR_MEMORY, .message = "out of memory"};
    else
        regex = tx_regex_new(engine, plain.bytes, plain.length, error);
    if (!regex) {
        error->start = 0; /* the offsets were those of the shorter text */
        error->end = pattern.length;
    }
    act_buffer_free(&plain);
    return regex;
}

bool act_regex_has_group(const tx_regex *regex, const char *name)
{
    size_t count = regex ? tx_regex_group_count(regex) : 0;
    for (size_t group = 0; group < count; group++) {
        if (strcmp(tx_regex_group_name(regex, group), name) == 0)
            return true;
    }
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    return end > name && !*end && number < count;
}
