/* The lexemes of a formula. It reads bytes, so UTF-8 needs no decoding.
 *
 * Spaces count for nothing anywhere, even within an operator. Whatever is not an operator is a
 * piece of a word; src/syntax/tokens.c joins the pieces and adds what the text only implies. */
#include "syntax/tokens.h"

tx_lexeme tx_scan_lexeme(const char *at, const char *limit)
{
    const char *mark = at;
#define FOUND(kind) return (tx_lexeme){kind, at}
    /*!re2c
        re2c:api = custom;
        re2c:api:style = free-form;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYPEEK = "at < limit ? (unsigned char)*at : 0";
        re2c:define:YYLESSTHAN = "at >= limit";
        re2c:define:YYSKIP = "++at;";
        re2c:define:YYBACKUP = "mark = at;";
        re2c:define:YYRESTORE = "at = mark;";

        space = [ \r\n] | "⏎";
        gap = space*;

        $                    { FOUND(TX_T_END); }
        space+               { FOUND(TX_T_SPACE); }

        "√"                  { FOUND(TX_T_ROOT); }
        "!"                  { FOUND(TX_T_NOT); }
        "~"                  { FOUND(TX_T_BIT_NOT); }
        "^"                  { FOUND(TX_T_POWER); }
        "%"                  { FOUND(TX_T_REMAINDER); }
        "%" gap "%"          { FOUND(TX_T_MODULO); }
        "/"                  { FOUND(TX_T_DIVIDE); }
        "/" gap "/"          { FOUND(TX_T_FLOOR_DIVIDE); }
        "*"                  { FOUND(TX_T_TIMES); }
        "°"                  { FOUND(TX_T_DEGREES); }
        "-"                  { FOUND(TX_T_MINUS); }
        "+"                  { FOUND(TX_T_PLUS); }
        "<" gap "<"          { FOUND(TX_T_SHIFT_LEFT); }
        ">" gap ">"          { FOUND(TX_T_SHIFT_RIGHT); }
        "?" gap "?"          { FOUND(TX_T_OR_ELSE); }
        ">"                  { FOUND(TX_T_GREATER); }
        "≥"                  { FOUND(TX_T_AT_LEAST_SIGN); }
        ">" gap "="          { FOUND(TX_T_AT_LEAST); }
        "<"                  { FOUND(TX_T_LESS); }
        "≤"                  { FOUND(TX_T_AT_MOST_SIGN); }
        "<" gap "="          { FOUND(TX_T_AT_MOST); }
        "=" gap "="          { FOUND(TX_T_SAME_TEXT); }
        "="                  { FOUND(TX_T_EQUAL); }
        "≠"                  { FOUND(TX_T_UNEQUAL_SIGN); }
        "!" gap "="          { FOUND(TX_T_UNEQUAL); }
        "≈"                  { FOUND(TX_T_NEAR); }
        "!" gap "≈"          { FOUND(TX_T_NOT_NEAR); }
        "&"                  { FOUND(TX_T_BIT_AND); }
        "⊕"                  { FOUND(TX_T_BIT_XOR); }
        "|"                  { FOUND(TX_T_BIT_OR); }
        "&" gap "&"          { FOUND(TX_T_AND); }
        "^" gap "^"          { FOUND(TX_T_XOR); }
        "|" gap "|"          { FOUND(TX_T_OR); }
        "?"                  { FOUND(TX_T_QUESTION); }
        ":"                  { FOUND(TX_T_COLON); }
        "("                  { FOUND(TX_T_OPEN); }
        ")"                  { FOUND(TX_T_CLOSE); }
        ","                  { FOUND(TX_T_COMMA); }

        // No operator starts with a byte of this class.
        [0-9A-Za-z_.\x80-\xC1\xC3-\xE1\xE3-\xFF]+ { FOUND(TX_T_WORD); }
        *                    { FOUND(TX_T_WORD); }
    */
#undef FOUND
}
