/* A formula as a list of tokens, the implied ones included. */
#ifndef TX_SYNTAX_TOKENS_H
#define TX_SYNTAX_TOKENS_H

#include "base/arena.h"
#include "base/error.h"
#include "formula_parser.h"

/* One of the grammar's TX_T_ tokens, or one of these two. */
typedef uint8_t tx_token_kind;
enum { TX_T_END = 0, TX_T_SPACE = 255 };

enum tx_token_flag {
    TX_TOKEN_NEGATIVE = 1 << 0,    /* a sign that is a minus */
    TX_TOKEN_PASTED_SIGN = 1 << 1, /* a sign that stands for that of the hole after it */
    TX_TOKEN_RAW = 1 << 2,         /* the raw text that a function such as hex2dec takes */
    TX_TOKEN_PAIR = 1 << 3         /* a hole that is known to bring two numbers */
};

/* A word that has a placeholder in it is a TX_T_HOLE. Empty text, where it counts as 0, is
 * TX_T_NOTHING; where it counts as text it is an empty TX_T_WORD. */
typedef struct tx_token {
    tx_token_kind kind;
    uint8_t flags;
    uint32_t hole; /* a TX_T_HOLE's number, from 0 */
    tx_span span;
    tx_str text;          /* of a word, without its spaces */
    const void *function; /* what the finder made of a TX_T_FUNCTION */
} tx_token;

typedef struct tx_tokens {
    tx_token *at; /* the last is TX_T_END */
    size_t count, hole_count;
    tx_span ignored; /* from a surplus ')' to the end; empty if there is none */
    bool has_effects;
    bool may_join_tokens; /* a hole's value could change other tokens, as in 1e-${x} */
} tx_tokens;

typedef enum tx_call_style {
    TX_NOT_A_CALL,
    TX_CALL_WITH_FORMULAS,
    TX_CALL_WITH_TEXT_FIRST, /* raw text up to the first comma */
    TX_CALL_WITH_TEXT_ONLY   /* raw text, commas included */
} tx_call_style;

typedef struct tx_lexer_settings {
    /* Says what a word before '(' is. It sets *has_effects for a call that has some. */
    tx_call_style (*find_function)(const void *context, tx_str word, const void **function,
                                   bool *has_effects);
    const void *context;
    size_t nesting_limit, token_limit;
} tx_lexer_settings;

/* Reads that span of the source, and makes sure that the brackets of the tokens match. */
bool tx_tokenize(tx_str source, tx_span span, const tx_lexer_settings *settings, tx_arena *arena,
                 tx_tokens *tokens, tx_error *error);

/* Whether a formula would read the text as one word or none. *has_spaces tells if it drops any. */
bool tx_is_one_word(tx_str text, bool *has_spaces);

/* Copies text without the spaces that a formula drops, and returns the new length. */
size_t tx_drop_spaces(tx_str text, char *copy);

/* The innermost '(' that is still open before that token, or NULL. */
const tx_token *tx_enclosing_bracket(const tx_tokens *tokens, size_t at);

/* The length of the 2 in a word such as 2π. */
size_t tx_factor_length(tx_str word);

/* The kind that a sign has after a token of this kind. From grammar/formula_parser.y. */
tx_token_kind tx_sign_after(tx_token_kind kind);

static inline bool tx_is_sign(tx_token_kind kind)
{
    return tx_sign_after(kind) == kind;
}

/* Whether a token of this kind is the edge of a group: a bracket, a comma or the end. */
bool tx_opens_group(tx_token_kind kind);
bool tx_closes_group(tx_token_kind kind);

typedef struct tx_lexeme {
    tx_token_kind kind;
    const char *end;
} tx_lexeme;

/* From grammar/formula_lexer.re. A word may come in several pieces. */
tx_lexeme tx_scan_lexeme(const char *at, const char *limit);

#endif
