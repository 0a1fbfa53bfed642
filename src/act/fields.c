/* Reads the fields of log lines into entities. */
#include "act/actors.h"

/* Lines 37 to 39 bring fresh HP at least this often while it changes. */
enum { HP_TICK_MS = 3500 };

/* In a line without a hash, the last field may be what is left of one, or a remark in its place. */
static bool refuse_field(act_arena *arena, const act_line *line, size_t index, const char *wanted)
{
    if (line->has_hash || index + 1 < line->count)
        act_complain(arena, "field %zu is '%.*s', not %s", index, ACT_QUOTE(act_field(line, index)),
                     wanted);
    return false;
}

bool act_hex_field(act_arena *arena, const act_line *line, size_t index, uint32_t *value)
{
    act_text text = act_field(line, index);
    if (act_read_hex(text, value))
        return true;
    text = act_trim(text);
    if (text.length == 0 || act_read_hex(text, value))
        return text.length > 0;
    return refuse_field(arena, line, index, "a hex number");
}

/* Older plugins wrote numbers in the user's locale, with a decimal comma. */
static bool read_local_number(act_text text, double *value)
{
    char digits[64];
    if (text.length > sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.length);
    char *comma = memchr(digits, ',', text.length);
    if (comma)
        *comma = '.';
    return tx_parse_number(digits, text.length, value);
}

/* Half of a log's numbers are HP and MP, which need none of the care that fractions do. */
static bool read_count(act_text text, double *value)
{
    enum { MOST_DIGITS = 9 };
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!act_is_digit(text.bytes[i]))
            return false;
        count = count * 10 + (uint32_t)(text.bytes[i] - '0');
    }
    *value = count;
    return text.length <= MOST_DIGITS;
}

bool act_number_field(act_arena *arena, const act_line *line, size_t index, double *value)
{
    act_text text = act_field(line, index);
    if (text.length > 0 &&
        (read_count(text, value) || tx_parse_number(text.bytes, text.length, value)))
        return true;
    text = act_trim(text);
    if (text.length == 0 || act_is(text, "NaN"))
        return false;
    if (read_local_number(text, value))
        return true;
    return refuse_field(arena, line, index, "a number");
}

void act_copy_field(act_arena *arena, const act_actor *actor, act_property property,
                    act_format format, const act_line *line, size_t index)
{
    act_text text = act_field(line, index);
    uint32_t bits;
    double number;
    switch (format) {
    case ACT_DECIMAL:
        if (act_number_field(arena, line, index, &number))
            act_set(arena, actor, property, number);
        break;
    case ACT_HEX:
        if (act_hex_field(arena, line, index, &bits))
            act_set(arena, actor, property, bits);
        break;
    case ACT_FLAG:
        if (act_is_nocase(text, "true") || act_is_nocase(text, "false"))
            act_set(arena, actor, property, act_is_nocase(text, "true"));
        else if (act_hex_field(arena, line, index, &bits))
            act_set(arena, actor, property, bits != 0);
        break;
    case ACT_TEXT:
        act_set_text(arena, actor, property, text);
        break;
    }
}

bool act_takes_lagging_hp(const act_arena *arena, const act_actor *actor)
{
    return actor->fresh_hp_ms < arena->now_ms - HP_TICK_MS;
}
