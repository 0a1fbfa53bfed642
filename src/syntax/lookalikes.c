#include "syntax/lookalikes.h"

#include "base/utf8.h"

static char ascii_form(uint32_t code_point)
{
    switch (code_point) {
    case '\t':
    case 0xA0:
    case 0x202F:
    case 0x3000:
        return ' ';
    case U'（':
        return '(';
    case U'）':
        return ')';
    case U'，':
        return ',';
    case U'−':
        return '-';
    case U'×':
        return '*';
    case U'÷':
        return '/';
    default:
        return '\0';
    }
}

tx_span tx_find_lookalike(tx_str text, size_t from)
{
    while (from < text.length) {
        size_t start = from;
        if (ascii_form(tx_utf8_next(text, &from)))
            return (tx_span){(uint32_t)start, (uint32_t)from};
    }
    return (tx_span){0, 0};
}

void tx_replace_lookalike(char *text, tx_span found)
{
    size_t at = found.start;
    char ascii = ascii_form(tx_utf8_next((tx_str){text, found.end}, &at));
    memset(text + found.start, ' ', found.end - found.start);
    text[found.start] = ascii;
}
