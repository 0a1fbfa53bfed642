/* Reading a .NET regex: its tokens, its escapes, and how .NET numbers its groups. */
#ifndef TX_REGEX_PATTERN_H
#define TX_REGEX_PATTERN_H

#include "base/arena.h"
#include "base/error.h"

enum { TX_DEEPEST_GROUP = 100, TX_MOST_GROUPS = 2000 };

typedef enum tx_pattern_token_kind {
    TX_PATTERN_END,
    TX_PATTERN_CHARACTER,
    TX_PATTERN_ESCAPE,      /* a backslash and one character; what follows is the reader's */
    TX_PATTERN_QUANTIFIER,  /* * + ? {2,3} */
    TX_PATTERN_CLASS_OPEN,  /* [ [^ */
    TX_PATTERN_SUBTRACTION, /* the hyphen of [a-z-[aeiou]] */
    TX_PATTERN_CLASS_CLOSE,
    TX_PATTERN_CAPTURE,   /* ( (?<name> */
    TX_PATTERN_GROUP,     /* (?: (?= (?<! (?> (?i: or a ( that does not capture */
    TX_PATTERN_OPTIONS,   /* (?i) */
    TX_PATTERN_CONDITION, /* the (? of (?(test)yes|no) */
    TX_PATTERN_TEST,      /* the plain ( after that */
    TX_PATTERN_CLOSE,
    TX_PATTERN_BALANCE,  /* (?<a-b> */
    TX_PATTERN_TOO_DEEP, /* a ( past TX_DEEPEST_GROUP */
    TX_PATTERN_FAULT     /* a (? that .NET does not know */
} tx_pattern_token_kind;

typedef struct tx_pattern_token {
    tx_pattern_token_kind kind;
    tx_str text;
    tx_str name; /* of a capture, or the letters of options; else empty */
} tx_pattern_token;

/* Set `pattern` and leave the rest zero. */
typedef struct tx_pattern_scanner {
    tx_str pattern;
    size_t at;
    size_t depth, class_depth;
    bool at_class_start, after_condition, after_subtraction;
    uint8_t options[TX_DEEPEST_GROUP + 1]; /* those that change the tokens, by depth */
} tx_pattern_scanner;

/* Skips comments, and white space where the option x is on. */
tx_pattern_token tx_next_pattern_token(tx_pattern_scanner *scanner);

/* The name of a group, or the digits of its number, that the text starts with. */
tx_str tx_leading_group_name(tx_str text);

/* A capturing parenthesis. Those that share a name or a number are one group. */
typedef struct tx_parenthesis {
    tx_str name; /* empty if it has none, or only a number */
    int number;
} tx_parenthesis;

typedef struct tx_pattern_groups {
    tx_parenthesis *parentheses; /* from left to right */
    size_t count;
    int highest_number;
} tx_pattern_groups;

/* Fails for want of memory, or with TX_ERROR_UNSUPPORTED past TX_MOST_GROUPS. Whether the pattern
 * is valid is for the service to say. */
bool tx_find_groups(tx_arena *arena, tx_str pattern, tx_pattern_groups *groups, tx_error *error);

/* The number of the group that a name or digits stand for, or -1. */
int tx_group_number(const tx_pattern_groups *groups, tx_str name);

/* ---- Escapes ---- */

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
