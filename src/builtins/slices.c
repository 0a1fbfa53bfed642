#include "builtins/slices.h"

enum { START, STOP, STEP, MOST_PARTS };

typedef struct written_slice {
    int64_t parts[MOST_PARTS];
    bool has[MOST_PARTS];
    size_t count;
} written_slice;

static bool read_slice(tx_str text, written_slice *slice)
{
    *slice = (written_slice){.parts[STEP] = 1};
    for (bool more = true; more; slice->count++) {
        tx_str part;
        int32_t number;
        more = tx_str_cut(text, TX_STR(":"), &part, &text);
        part = tx_trim(part);
        if (slice->count == MOST_PARTS || (part.length > 0 && !tx_read_strict_int(part, &number)))
            return false;
        slice->has[slice->count] = part.length > 0;
        if (part.length > 0)
            slice->parts[slice->count] = number;
    }
    return slice->parts[STEP] != 0;
}

static int64_t offset_of(int64_t number, int64_t length, int base)
{
    return number >= 0 ? number - base : number + length;
}

static tx_slice select_from(const written_slice *slice, int64_t length, int base)
{
    int64_t start = offset_of(slice->parts[START], length, base);
    int64_t stop = offset_of(slice->parts[STOP], length, base), step = slice->parts[STEP];
    if (slice->count == 1 && slice->has[START])
        return start >= 0 && start < length ? (tx_slice){(int32_t)start, 1, 1} : (tx_slice){0};

    int64_t count;
    if (step > 0) {
        start = slice->has[START] && start > 0 ? start : 0;
        stop = slice->has[STOP] && stop < length ? stop : length;
        count = (stop - start + step - 1) / step;
    } else {
        start = slice->has[START] && start < length ? start : length - 1;
        stop = slice->has[STOP] && stop > -1 ? stop : -1;
        count = (start - stop - step - 1) / -step;
    }
    return count > 0 ? (tx_slice){(int32_t)start, (int32_t)step, (uint32_t)count} : (tx_slice){0};
}

bool tx_parse_slices(tx_call *call, tx_str text, size_t length, int base, tx_positions *positions)
{
    size_t commas = 0;
    for (size_t i = 0; i < text.length; i++)
        commas += text.data[i] == ',';
    tx_slice *others = tx_scratch(call, commas, sizeof *others);
    if (!others)
        return false;

    *positions = (tx_positions){.others = others};
    for (bool more = true; more;) {
        tx_str piece;
        written_slice written;
        more = tx_str_cut(text, TX_STR(","), &piece, &text);
        if (!read_slice(piece, &written))
            return tx_needs(call, "a slice such as 2, 1:3 or ::-1", tx_trim(piece));
        tx_slice slice = select_from(&written, (int64_t)length, base);
        if (positions->count == 0)
            positions->first = slice;
        else if (slice.count > 0)
            others[positions->other_count++] = slice;
        positions->count += slice.count;
    }
    tx_rewind(positions);
    return true;
}

bool tx_read_slices(tx_arena *arena, tx_str text, size_t length, tx_positions *positions,
                    tx_error *error)
{
    static const tx_method action = {.topic.names = "SlicesSetAll"};
    tx_call call = {.arena = arena, .text_left = SIZE_MAX, .error = error, .method = &action};
    return tx_parse_slices(&call, text, length, 1, positions);
}
