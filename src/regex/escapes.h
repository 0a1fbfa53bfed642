/* What a backslash means in a .NET regex. */
#ifndef TX_REGEX_ESCAPES_H
#define TX_REGEX_ESCAPES_H

#include "regex/pattern.h"

typedef enum tx_escape_kind {
    TX_ESCAPE_CHARACTER, /* \n \x41 \. */
    TX_ESCAPE_SET,       /* \d \p{Lu} */
    TX_ESCAPE_BLOCK,     /* \p{IsHiragana} */
    TX_ESCAPE_ANCHOR,    /* \b \z */
    TX_ESCAPE_REFERENCE, /* \1 \k<name> */
    TX_ESCAPE_INVALID,
    TX_ESCAPE_UNKNOWN_BLOCK
} tx_escape_kind;

typedef struct tx_escape {
    tx_escape_kind kind;
    size_t length;
    uint32_t first, last; /* a character is in first, and may be a lone surrogate */
    bool negated;         /* of a block */
    int group;            /* what a reference names, or -1 if there is no such group */
} tx_escape;

/* Reads the escape that the text starts with. */
tx_escape tx_read_escape(tx_str text, bool in_class, const tx_pattern_groups *groups);

#endif
