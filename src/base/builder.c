#include "base/builder.h"

#include "base/number.h"
#include "base/utf8.h"

static bool give_up(tx_builder *builder, tx_status status)
{
    builder->status = status;
    builder->capacity = builder->length;
    return false;
}

bool tx_builder_reserve(tx_builder *builder, size_t extra)
{
    if (builder->status != TX_OK)
        return false;
    if (extra < builder->capacity - builder->length)
        return true;
    if (extra > builder->limit - builder->length)
        return give_up(builder, TX_ERROR_LIMIT);

    size_t wanted = tx_larger(builder->length + extra, tx_larger(builder->capacity * 2, 64));
    /* The capacity never passes the limit, so tx_add() has one thing to check. */
    wanted = tx_smaller(wanted, builder->limit);
    char *data = tx_arena_resize(builder->arena, builder->data, builder->capacity, wanted + 1);
    if (!data)
        return give_up(builder, TX_ERROR_MEMORY);
    builder->data = data;
    builder->capacity = wanted + 1;
    return true;
}

void tx_add_written(void *builder, const char *text, size_t length)
{
    tx_add(builder, (tx_str){text, length});
}

size_t tx_add_replacing(tx_builder *builder, tx_str text, tx_str old, tx_str replacement)
{
    size_t count = 0;
    tx_str before = text;
    for (; builder->status == TX_OK && tx_str_cut(text, old, &before, &text); count++) {
        tx_add(builder, before);
        tx_add(builder, replacement);
    }
    tx_add(builder, before);
    return count;
}

void tx_add_code_point(tx_builder *builder, uint32_t code_point)
{
    char bytes[TX_UTF8_MAX];
    tx_add(builder, (tx_str){bytes, tx_utf8_encode(code_point, bytes)});
}

void tx_add_integer(tx_builder *builder, int64_t integer)
{
    char digits[TX_NUMBER_SIZE];
    tx_add(builder, (tx_str){digits, tx_format_integer(integer, digits)});
}

void tx_add_marking_line_breaks(tx_builder *builder, tx_str text)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] != '\r' && text.data[at] != '\n')
            continue;
        tx_add(builder, tx_str_slice(text, copied, at));
        tx_add(builder, TX_STR(TX_LINE_BREAK));
        if (tx_str_starts(tx_str_from(text, at), TX_STR("\r\n")))
            at++;
        copied = at + 1;
    }
    tx_add(builder, tx_str_from(text, copied));
}

tx_str tx_builder_finish(tx_builder *builder)
{
    if (builder->status != TX_OK || !builder->data)
        return TX_STR("");
    builder->data[builder->length] = '\0';
    tx_arena_resize(builder->arena, builder->data, builder->capacity, builder->length + 1);
    builder->capacity = builder->length + 1;
    return (tx_str){builder->data, builder->length};
}

bool tx_restore_controls(tx_arena *arena, tx_str *pattern)
{
    const tx_str lead = TX_STR("\xE2\x90"); /* how U+2400 to U+243F start in UTF-8 */
    if (!tx_str_contains(*pattern, lead))
        return true;
    tx_builder plain = tx_builder_in(arena, pattern->length);
    for (size_t at = 0; at < pattern->length; at++) {
        bool is_picture = at + 2 < pattern->length &&
                          tx_str_starts(tx_str_from(*pattern, at), lead) &&
                          (pattern->data[at + 2] & 0xE0) == 0x80;
        at += is_picture ? 2 : 0;
        tx_add_char(&plain, (char)(is_picture ? pattern->data[at] & 0x1F : pattern->data[at]));
    }
    *pattern = tx_builder_finish(&plain);
    return plain.status == TX_OK;
}
