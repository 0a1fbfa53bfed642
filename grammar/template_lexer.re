/* The lexemes of a template: what opens and closes a placeholder, and the text between. */
#include "syntax/template.h"

tx_template_lexeme tx_scan_template(const char **cursor, const char *limit)
{
    const char *at = *cursor;
#define FOUND(lexeme) return *cursor = at, (lexeme)
    /*!re2c
        re2c:api = custom;
        re2c:api:style = free-form;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYPEEK = "at < limit ? (unsigned char)*at : 0";
        re2c:define:YYLESSTHAN = "at >= limit";
        re2c:define:YYSKIP = "++at;";

        mark = "\xFF"; // TX_LITERAL_MARK

        $                { FOUND(TX_TEMPLATE_END); }
        "${"             { FOUND(TX_TEMPLATE_OPEN); }
        "$" [0-9]        { FOUND(TX_TEMPLATE_NUMBERED); }
        "}"              { FOUND(TX_TEMPLATE_CLOSE); }
        mark [^]         { FOUND(TX_TEMPLATE_TEXT); }
        [^$}\xFF]+       { FOUND(TX_TEMPLATE_TEXT); }
        *                { FOUND(TX_TEMPLATE_TEXT); }
    */
#undef FOUND
}
