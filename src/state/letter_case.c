#include "state/letter_case.h"

#include "base/utf8.h"

static uint32_t ascii_upper(uint32_t code_point)
{
    return code_point >= 'a' && code_point <= 'z' ? code_point - ('a' - 'A') : code_point;
}

uint32_t tx_map_case(const tx_services *services, uint32_t code_point, tx_conversion conversion)
{
    if (code_point < 0x80)
        return conversion == TX_TO_UPPER ? ascii_upper(code_point)
                                         : (uint32_t)tx_ascii_lower((char)code_point);
    if (!services || tx_is_surrogate(code_point))
        return code_point;
    uint32_t mapped = services->map_case(services->user, code_point, conversion);
    return mapped > 0x10FFFF || tx_is_surrogate(mapped) ? code_point : mapped;
}

/* As in .NET, a letter beyond ASCII never equals one within it, though ı is I in upper case. */
static inline uint32_t next_folded(const tx_services *services, tx_str text, size_t *at)
{
    if ((unsigned char)text.data[*at] < 0x80)
        return ascii_upper((unsigned char)text.data[(*at)++]);
    uint32_t code_point = tx_utf8_next(text, at);
    uint32_t upper = tx_map_case(services, code_point, TX_TO_UPPER);
    return upper < 0x80 ? code_point : upper;
}

bool tx_equal_ignoring_case(const tx_services *services, tx_str a, tx_str b)
{
    if (tx_str_equal(a, b))
        return true;
    size_t in_a = 0, in_b = 0;
    while (in_a < a.length && in_b < b.length)
        if (next_folded(services, a, &in_a) != next_folded(services, b, &in_b))
            return false;
    return in_a == a.length && in_b == b.length;
}

uint32_t tx_hash_ignoring_case(const tx_services *services, tx_str text)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = 1;
    for (size_t at = 0; at < text.length;)
        hash = (hash ^ hash >> 32 ^ next_folded(services, text, &at)) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}
