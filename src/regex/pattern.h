/* .NET regexes: their tokens, escapes and groups, and what is worked out from those. */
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

/* ---- translate.c: the pattern in PCRE2's dialect ---- */

typedef struct tx_pcre2_pattern {
    tx_str text;
    size_t largest_count; /* the greatest n of any {n} or {n,m} */
} tx_pcre2_pattern;

/* The error's span is in the pattern. */
bool tx_translate_regex(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                        tx_pcre2_pattern *translation, tx_error *error);

/* The part of the pattern that gave the byte at this offset of its translation. */
tx_span tx_regex_source_of(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                           size_t offset);

/* ---- regex_service.c ---- */

/* Fills in the regex functions that this build brings: PCRE2's, or ones that refuse. None reads
 * `user`, which is the host's. */
void tx_use_own_regexes(tx_services *services);

/* ---- literals.c: the plain text that a match needs ---- */

/* As a literal's first byte, it stands for the start of the subject. No UTF-8 has it. */
#define TX_SUBJECT_START '\xFF'

/* The subject holds at least one of these literals. */
typedef struct tx_literals {
    const tx_str *items;
    size_t count;
    struct tx_literals *earlier; /* another requirement, from further left in the pattern */
} tx_literals;

/* Finds the requirements of a valid .NET pattern whose literals all have at least `shortest` bytes.
 * What is not understood requires nothing, so a subject that matches always meets them. Sets
 * *needed to the last, or to NULL if there is none. False when out of memory. */
bool tx_find_literals(tx_arena *arena, tx_str pattern, size_t shortest, tx_literals **needed);

#endif
