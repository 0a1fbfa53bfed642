/* .NET regexes: their tokens, escapes and groups, and what is worked out from those. */
#ifndef TX_REGEX_PATTERN_H
#define TX_REGEX_PATTERN_H

#include "base/arena.h"
#include "base/builder.h"
#include "base/error.h"

enum { TX_DEEPEST_GROUP = 100, TX_MOST_GROUPS = 2000, TX_MOST_LOOK_BEHINDS = 250 };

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

/* The inline options, in the order of their letters: imsnx. */
typedef enum tx_pattern_option {
    TX_PATTERN_IGNORE_CASE,
    TX_PATTERN_MULTILINE,
    TX_PATTERN_SINGLE_LINE,
    TX_PATTERN_EXPLICIT_CAPTURE,
    TX_PATTERN_IGNORE_SPACE
} tx_pattern_option;

/* Set `pattern` and leave the rest zero. */
typedef struct tx_pattern_scanner {
    tx_str pattern;
    size_t at;
    size_t depth, class_depth;
    bool at_class_start, after_condition, after_subtraction;
    uint8_t options[TX_DEEPEST_GROUP + 1]; /* for each open group, a bit for each option */
} tx_pattern_scanner;

/* Skips comments, and white space where the option x is on. */
tx_pattern_token tx_next_pattern_token(tx_pattern_scanner *scanner);

/* Whether the option is on after the last token. */
bool tx_has_option(const tx_pattern_scanner *scanner, tx_pattern_option option);

/* Writes the present state of i, m and s, as in `(?i-ms)`, in a way that .NET and PCRE2 both read.
 * The scanner itself sees to n and x. */
void tx_add_options(tx_builder *out, const tx_pattern_scanner *scanner, char closer);

/* Whether a token outside a class is a `|`, a `)` or the end. */
bool tx_ends_branch(const tx_pattern_token *token);

bool tx_opens_look_behind(const tx_pattern_token *token);

/* The name of a group, or the digits of its number, that the text starts with. */
tx_str tx_leading_group_name(tx_str text);

/* A capturing parenthesis. Those that share a name or a number are one group. */
typedef struct tx_parenthesis {
    tx_str name; /* empty if it has none, or only a number */
    int number;
    size_t look_behind; /* which outermost look-behind it stands in, counting from 1; or 0 */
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

/* Whether all the group's parentheses stand in that look-behind, or for 0 outside any. */
bool tx_group_lies_in(const tx_pattern_groups *groups, int number, size_t look_behind);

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

/* Reads the escape whose token the scanner has just given, and extends the token over all of it. */
tx_escape tx_finish_escape(tx_pattern_scanner *scanner, tx_str *token,
                           const tx_pattern_groups *groups);

/* ---- mirror.c: look-behinds of varying length ---- */

/* Reads the look-behind that the scanner has just opened, up to and including its `)`. Gives the
 * .NET pattern that matches the same text in the mirrored subject. The pattern must be valid. */
bool tx_mirror_look_behind(tx_arena *arena, tx_pattern_scanner *scanner,
                           const tx_pattern_groups *groups, size_t look_behind,
                           size_t first_parenthesis, tx_str *mirrored, tx_error *error);

/* ---- translate.c: the pattern in PCRE2's dialect ---- */

typedef struct tx_pcre2_pattern {
    /* Set by the caller, to take the look-behinds out. Each leaves a callout with its index in
     * `look_behinds`, and then an empty () for each of its capturing parentheses. */
    bool mirrors_look_behinds;
    tx_str text;
    size_t largest_count; /* the greatest n of any {n} or {n,m} */
    tx_str *look_behinds; /* mirrored */
    size_t look_behind_count;
} tx_pcre2_pattern;

/* The error's span is in the pattern. */
bool tx_translate_regex(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                        tx_pcre2_pattern *translation, tx_error *error);

/* The part of the pattern that gave the byte at this offset of its translation. */
tx_span tx_regex_source_of(tx_arena *arena, tx_str pattern, const tx_pattern_groups *groups,
                           const tx_pcre2_pattern *translation, size_t offset);

/* ---- regex_service.c ---- */

/* Fills in the regex functions that this build brings: PCRE2's, or ones that refuse. None reads
 * `user`, which is the host's. */
void tx_use_own_regexes(tx_services *services);

/* ---- literals.c: the plain text that a match needs ---- */

/* As a literal's first byte, it stands for the start of the subject. No UTF-8 has it. */
#define TX_SUBJECT_START '\xFF'

/* The subject holds at least one of these literals, with its ASCII letters in either case. */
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
