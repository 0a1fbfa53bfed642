/* Game text in variables.
 *
 * A variable can hold both a pack's own `${v:a}`, which is expanded when it is read, and a
 * stranger's, which is not. In the *marked form* of a text, TX_GAME_MARK stands before each `$`,
 * brace or `¤` that came from the game. The setters take that form. They store the plain text,
 * which is all that searches and comparisons see, and keep the marked form in the same buffer:
 *
 *     costs $5 NUL costs <mark>$5 NUL
 *
 * Such a value has the trait TX_HAS_MARKED_FORM, and its `number` is the length of that form. */
#ifndef TX_STATE_GAME_TEXT_H
#define TX_STATE_GAME_TEXT_H

#include "base/builder.h"
#include "state/stored_text.h"

/* The length of the mark that the text starts with, or 0. It counts only before what it protects.
 */
size_t tx_game_mark_length(tx_str text);

bool tx_has_game_mark(tx_str text);

/* Whether a special name, given as a placeholder's body, may hold what a stranger wrote. An action
 * can give chat to a fired trigger as its zone, or show it in an overlay. */
bool tx_is_game_special(tx_str body);

/* Adds text that is all the game's, with `mark` before each character that a template would obey.
 */
void tx_add_marked(tx_builder *builder, tx_str text, tx_str mark);

/* Adds a marked form, with `mark` in place of each of its marks. */
void tx_add_remarked(tx_builder *builder, tx_str marked, tx_str mark);

static inline tx_str tx_marked_form(const tx_value *value)
{
    return value->traits & TX_HAS_MARKED_FORM
               ? (tx_str){value->data + value->length + 1, (size_t)value->number}
               : tx_value_text(value);
}

/* Turns a value whose text is a marked form into one that has both forms, in the arena. Any other
 * value stays as it is. False when out of memory. */
bool tx_separate_marks(tx_arena *arena, tx_value *value);

/* As tx_store_text(), for a value that may have a marked form. */
bool tx_store_both_forms(const tx_allocator *allocator, tx_value *stored, const tx_value *value,
                         tx_error *error);

#endif
