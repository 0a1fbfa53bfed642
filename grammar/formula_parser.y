/* The grammar of a formula. A token's value is its index, and each rule adds one node to the tree.
 * The tokens that the text only implies come from src/syntax/tokens.c. */

%name tx_lemon
%token_prefix TX_T_
%token_type {uint32_t}
%default_type {uint32_t}
%extra_context {tx_parser *parser}

%include {
#include "syntax/parser.h"

#define NDEBUG
#define tx_lemon_ENGINEALWAYSONSTACK
#define YYNOERRORRECOVERY

/* A chain such as 2^2^2... needs a stack as long as itself. Lemon grows it with the C library's
 * allocator, in a function whose parser is `p`; these send that to the arena instead. */
#include <stdlib.h>
#define malloc(size) tx_grow_parser_stack(p->parser, NULL, size)
#define realloc(stack, size) tx_grow_parser_stack(p->parser, stack, size)
#define free(stack) ((void)(stack))
}
%stack_size 0
%stack_overflow { tx_parser_out_of_memory(parser); }
%syntax_error { tx_parser_reject(parser, TOKEN); }

/* Loosest first. Every operator has a level of its own, even two spellings of one comparison. */
%right QUESTION COLON.
%left OR.
%left XOR.
%left AND.
%left BIT_OR.
%left BIT_XOR.
%left BIT_AND.
%left NOT_NEAR.
%left NEAR.
%left UNEQUAL.
%left UNEQUAL_SIGN.
%left EQUAL.
%left SAME_TEXT.
%left AT_MOST.
%left AT_MOST_SIGN.
%left LESS.
%left AT_LEAST.
%left AT_LEAST_SIGN.
%left GREATER.
%right OR_ELSE.
%left SHIFT_RIGHT.
%left SHIFT_LEFT.
%left PLUS.
%left MINUS.
%left TIMES DEGREES.
%left FLOOR_DIVIDE.
%left DIVIDE.
%left MODULO.
%left REMAINDER.
%right POWER.
%left TIGHT.
%right BIT_NOT NOT ROOT.
%left MEMBER.

formula ::= expr.

expr ::= WORD|HOLE|NOTHING(T).      { tx_add_leaf(parser, T); }
expr ::= OPEN(L) expr CLOSE(R).     { tx_add_brackets(parser, L, R); }
expr ::= expr MEMBER(T).            { tx_add_node(parser, TX_NODE_MEMBER, T, 1, T); }
expr ::= BIT_NOT|NOT|ROOT(T) expr.  { tx_add_node(parser, TX_NODE_PREFIX, T, 1, T); }

/* A function's '(' is implied by the function. */
expr ::= FUNCTION(F) args(N) CLOSE(R).       { tx_add_node(parser, TX_NODE_CALL, F, N, R); }
expr ::= FUNCTION(F) args(N) COMMA CLOSE(R). { tx_add_node(parser, TX_NODE_CALL, F, N, R); }
args(N) ::= expr.                { N = 1; }
args(N) ::= args(M) COMMA expr.  { N = M + 1; }

/* A sign covers all that is tighter than both binary minus and the operator before it. */
expr ::= SIGN(T) expr. [MINUS]                            { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_TIMES(T) expr. [TIMES]                { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_FLOOR_DIVIDE(T) expr. [FLOOR_DIVIDE]  { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_DIVIDE(T) expr. [DIVIDE]              { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_MODULO(T) expr. [MODULO]              { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_REMAINDER(T) expr. [REMAINDER]        { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_POWER(T) expr. [POWER]                { tx_add_sign(parser, T); }
expr ::= SIGN_AFTER_PREFIX(T) expr. [ROOT]                { tx_add_sign(parser, T); }

expr ::= expr TIGHT(T) expr.          { tx_add_binary(parser, T); }
expr ::= expr POWER(T) expr.          { tx_add_binary(parser, T); }
expr ::= expr REMAINDER(T) expr.      { tx_add_binary(parser, T); }
expr ::= expr MODULO(T) expr.         { tx_add_binary(parser, T); }
expr ::= expr DIVIDE(T) expr.         { tx_add_binary(parser, T); }
expr ::= expr FLOOR_DIVIDE(T) expr.   { tx_add_binary(parser, T); }
expr ::= expr TIMES|DEGREES(T) expr.  { tx_add_binary(parser, T); }
expr ::= expr MINUS(T) expr.          { tx_add_binary(parser, T); }
expr ::= expr PLUS(T) expr.           { tx_add_binary(parser, T); }
expr ::= expr SHIFT_LEFT(T) expr.     { tx_add_binary(parser, T); }
expr ::= expr SHIFT_RIGHT(T) expr.    { tx_add_binary(parser, T); }
expr ::= expr OR_ELSE(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr GREATER(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr AT_LEAST_SIGN(T) expr.  { tx_add_binary(parser, T); }
expr ::= expr AT_LEAST(T) expr.       { tx_add_binary(parser, T); }
expr ::= expr LESS(T) expr.           { tx_add_binary(parser, T); }
expr ::= expr AT_MOST_SIGN(T) expr.   { tx_add_binary(parser, T); }
expr ::= expr AT_MOST(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr SAME_TEXT(T) expr.      { tx_add_binary(parser, T); }
expr ::= expr EQUAL(T) expr.          { tx_add_binary(parser, T); }
expr ::= expr UNEQUAL_SIGN(T) expr.   { tx_add_binary(parser, T); }
expr ::= expr UNEQUAL(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr NEAR(T) expr.           { tx_add_binary(parser, T); }
expr ::= expr NOT_NEAR(T) expr.       { tx_add_binary(parser, T); }
expr ::= expr BIT_AND(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr BIT_XOR(T) expr.        { tx_add_binary(parser, T); }
expr ::= expr BIT_OR(T) expr.         { tx_add_binary(parser, T); }
expr ::= expr AND(T) expr.            { tx_add_binary(parser, T); }
expr ::= expr XOR(T) expr.            { tx_add_binary(parser, T); }
expr ::= expr OR(T) expr.             { tx_add_binary(parser, T); }

expr ::= expr QUESTION(T) expr COLON expr.  { tx_add_node(parser, TX_NODE_CHOICE, T, 3, T); }

%code {
tx_token_kind tx_sign_after(tx_token_kind kind)
{
#define AFTER(name) case TX_T_##name: case TX_T_SIGN_AFTER_##name: return TX_T_SIGN_AFTER_##name;
    switch (kind) {
    AFTER(TIMES) AFTER(FLOOR_DIVIDE) AFTER(DIVIDE) AFTER(MODULO) AFTER(REMAINDER) AFTER(POWER)
    case TX_T_ROOT: case TX_T_NOT: case TX_T_BIT_NOT: case TX_T_SIGN_AFTER_PREFIX:
        return TX_T_SIGN_AFTER_PREFIX;
    default:
        return TX_T_SIGN;
    }
}

TX_FLATTEN void tx_drive_parser(tx_parser *parser, const tx_token *tokens, size_t count)
{
    yyParser engine;
    tx_lemonInit(&engine, parser);
    for (uint32_t i = 0; i < count && !parser->failed; i++) {
        tx_token_kind kind = tokens[i].kind;
        tx_lemon(&engine, kind, i);
        i += kind == TX_T_FUNCTION;
    }
}
}
