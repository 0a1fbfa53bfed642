#include "state/game_text.h"

#include "base/utf8.h"

size_t tx_game_mark_length(tx_str text)
{
    const tx_str mark = TX_STR(TX_GAME_MARK);
    size_t next = mark.length;
    return text.length > next && tx_str_starts(text, mark) &&
                   tx_is_template_mark(tx_utf8_next(text, &next))
               ? mark.length
               : 0;
}

bool tx_has_game_mark(tx_str text)
{
    for (size_t at = 0; at < text.length; at++)
        if (text.data[at] == TX_GAME_MARK[0] && tx_game_mark_length(tx_str_from(text, at)))
            return true;
    return false;
}

bool tx_is_game_special(tx_str body)
{
    return tx_str_equal(body, TX_STR("_event")) || tx_str_equal(body, TX_STR("_zone")) ||
           tx_str_starts(body, TX_STR("_textaura"));
}

void tx_add_marked(tx_builder *builder, tx_str text, tx_str mark)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        size_t start = at;
        if (!tx_is_template_mark(tx_utf8_next(text, &at)))
            continue;
        tx_add(builder, tx_str_slice(text, copied, start));
        tx_add(builder, mark);
        copied = start;
    }
    tx_add(builder, tx_str_from(text, copied));
}

void tx_add_remarked(tx_builder *builder, tx_str marked, tx_str mark)
{
    size_t copied = 0;
    for (size_t at = 0; at < marked.length; at++) {
        size_t length = tx_game_mark_length(tx_str_from(marked, at));
        if (length == 0)
            continue;
        tx_add(builder, tx_str_slice(marked, copied, at));
        tx_add(builder, mark);
        copied = at + length;
    }
    tx_add(builder, tx_str_from(marked, copied));
}

/* Whether some character that a template would obey has no mark before it. */
static bool has_own_syntax(tx_str marked)
{
    for (size_t at = 0; at < marked.length;) {
        size_t mark = tx_game_mark_length(tx_str_from(marked, at));
        at += mark;
        if (tx_is_template_mark(tx_utf8_next(marked, &at)) && mark == 0)
            return true;
    }
    return false;
}

bool tx_separate_marks(tx_arena *arena, tx_value *value)
{
    tx_str marked = tx_value_text(value);
    if (!(value->traits & TX_HAS_TEMPLATE_MARK) || !tx_has_game_mark(marked))
        return true;
    tx_builder both = tx_builder_in(arena, SIZE_MAX / 4);
    tx_add_remarked(&both, marked, TX_STR(""));
    value->length = (uint32_t)both.length;
    tx_add_char(&both, '\0');
    tx_add(&both, marked);
    value->data = tx_builder_finish(&both).data;
    value->number = (double)marked.length;
    value->traits |= TX_HAS_MARKED_FORM | (has_own_syntax(marked) ? 0 : TX_IS_GAME_TEXT);
    return both.status == TX_OK;
}

bool tx_store_both_forms(const tx_allocator *allocator, tx_value *stored, const tx_value *value,
                         tx_error *error)
{
    tx_value both = *value;
    uint32_t length = value->length;
    if (value->traits & TX_HAS_MARKED_FORM)
        both.length += 1 + (uint32_t)value->number;
    if (!tx_store_text(allocator, stored, &both, error))
        return false;
    stored->length = length;
    return true;
}
