/* Taking `name[index][index].member(args)` apart. Every part is a slice of the text. */
#ifndef TX_SYNTAX_ACCESS_H
#define TX_SYNTAX_ACCESS_H

#include "base/str.h"

typedef struct tx_access {
    tx_str name;        /* trimmed */
    tx_str indices[2];  /* trimmed */
    size_t index_count; /* may be more than are kept */
    bool has_member;
    tx_str member; /* all that follows the dot */
} tx_access;

/* Text with no member and no closed index is a bare name. */
tx_access tx_parse_access(tx_str text);

typedef struct tx_member {
    tx_str name; /* trimmed */
    tx_str args; /* between the parentheses; empty without them */
} tx_member;

/* False if a '(' is not closed by the last non-blank. */
bool tx_parse_member(tx_str text, tx_member *member);

/* Takes the next piece off "X, Y, DistanceTo(1, 2)", skipping blank ones. */
bool tx_next_member(tx_str *members, tx_str *piece);

#endif
