/* The tree of a template's placeholders, and the marker bytes that templates use.
 *
 * No marker is valid UTF-8, so none can come from outside. */
#ifndef TX_SYNTAX_TEMPLATE_H
#define TX_SYNTAX_TEMPLATE_H

#include "base/arena.h"
#include "base/error.h"

/* While a body is compiled, each placeholder in it is overwritten by a mark and filler. It then
 * reads as an opaque run of word characters, and every offset stays that of the source. */
#define TX_HOLE_MARK '\xFD'
#define TX_HOLE_FILLER '\xFE'

/* In pasted text, the character after this mark came from the game and is never syntax. */
#define TX_LITERAL_MARK '\xFF'

typedef struct tx_placeholder {
    tx_span span, body;
    uint32_t first; /* where its subtree starts: as in tree.h, children come before their parent */
    uint32_t child_count;
    uint32_t height; /* 1 if it has no children */
} tx_placeholder;

/* The last entry is the root: the whole source, as the body of the outermost placeholders. */
typedef struct tx_template {
    tx_placeholder *placeholders;
    size_t count;
} tx_template;

bool tx_parse_template(tx_str source, size_t nesting_limit, tx_arena *arena, tx_template *tree,
                       tx_error *error);

/* Finds the next placeholder that holds no other, at or after `from`. */
bool tx_find_innermost(tx_str text, size_t from, tx_span *span, tx_span *body);

/* Whether the text has a `${`, or a `$` and a digit. */
bool tx_has_placeholder(tx_str text);

typedef enum tx_template_lexeme {
    TX_TEMPLATE_END,
    TX_TEMPLATE_TEXT,
    TX_TEMPLATE_OPEN,
    TX_TEMPLATE_CLOSE,
    TX_TEMPLATE_NUMBERED
} tx_template_lexeme;

/* From grammar/template_lexer.re: moves past one lexeme. */
tx_template_lexeme tx_scan_template(const char **cursor, const char *limit);

#endif
