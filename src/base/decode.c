#include "base/decode.h"

#include "base/arena.h"
#include "base/utf8.h"

#define BYTE_ORDER_MARK TX_STR("\xEF\xBB\xBF")
#define INVALID_BYTE '\xFF'

/* How files begin, where '?' is any byte but 0. The first row that fits decides. */
static const struct signature {
    char bytes[5];
    uint8_t length;
    uint8_t unit; /* 0 for an archive */
    bool is_big_endian;
} signatures[] = {
    {"\xFF\xFE\0\0", 4, 4, false},
    {"\0\0\xFE\xFF", 4, 4, true},
    {"\xFF\xFE", 2, 2, false},
    {"\xFE\xFF", 2, 2, true},
    {"?\0?\0", 4, 2, false},
    {"\0?\0?", 4, 2, true},
    {"PK\3\4", 4, 0, false},
    {"\x1F\x8B", 2, 0, false},
    {"7z\xBC\xAF", 4, 0, false},
    {"Rar!", 4, 0, false},
    {"", 0, 1, false},
};

/* NULL if more bytes are needed to tell. A line that is typed into a pipe never has to wait. */
static const struct signature *find_signature(tx_str start, bool is_whole)
{
    for (const struct signature *row = signatures;; row++) {
        size_t same = 0;
        while (same < row->length && same < start.length &&
               (row->bytes[same] == '?' ? start.data[same] != '\0'
                                        : start.data[same] == row->bytes[same]))
            same++;
        if (same == row->length)
            return row;
        if (same == start.length && !is_whole && !tx_str_equal(start, TX_STR("\n")))
            return NULL;
    }
}

static bool reserve(tx_decoder *decoder, size_t extra, tx_error *error)
{
    if (decoder->start > 0) {
        decoder->end -= decoder->start;
        decoder->searched -= decoder->start;
        memmove(decoder->text, decoder->text + decoder->start, decoder->end);
        decoder->start = 0;
    }
    return TX_RESERVE(&decoder->allocator, decoder->text, decoder->capacity,
                      decoder->end + extra + 1) ||
           tx_fail_memory(error);
}

static uint32_t held_unit(const tx_decoder *decoder, size_t at)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < decoder->unit; i++)
        unit = unit << 8 | decoder->held[at + (decoder->is_big_endian ? i : decoder->unit - 1 - i)];
    return unit;
}

/* Writes out the characters that are complete among the held bytes of UTF-16 or UTF-32. */
static void release_held(tx_decoder *decoder)
{
    while (decoder->held_count >= decoder->unit) {
        uint32_t code_point = held_unit(decoder, 0);
        size_t used = decoder->unit;
        if (used == 2 && code_point >> 10 == 0xD800 >> 10) {
            if (decoder->held_count < 4)
                return;
            uint32_t paired = tx_join_surrogates(code_point, held_unit(decoder, 2));
            code_point = paired ? paired : code_point;
            used = paired ? 4 : 2;
        }
        if (tx_is_surrogate(code_point) || code_point > 0x10FFFF)
            decoder->text[decoder->end++] = INVALID_BYTE;
        else
            decoder->end += tx_utf8_encode(code_point, decoder->text + decoder->end);
        decoder->held_count -= used;
        memmove(decoder->held, decoder->held + used, decoder->held_count);
    }
}

static void add_bytes(tx_decoder *decoder, tx_str bytes)
{
    if (decoder->unit == 1) {
        memcpy(decoder->text + decoder->end, decoder->held, decoder->held_count);
        memcpy(decoder->text + decoder->end + decoder->held_count, bytes.data, bytes.length);
        decoder->end += decoder->held_count + bytes.length;
        decoder->held_count = 0;
        return;
    }
    release_held(decoder);
    for (size_t i = 0; i < bytes.length; i++) {
        decoder->held[decoder->held_count++] = (unsigned char)bytes.data[i];
        release_held(decoder);
    }
}

bool tx_decode(tx_decoder *decoder, const void *bytes, size_t length, tx_error *error)
{
    tx_str rest = length > 0 ? (tx_str){bytes, length} : TX_STR("");
    size_t most = length + sizeof decoder->held;
    if (!reserve(decoder, decoder->unit == 1 ? most : most + most / 2, error))
        return false;
    if (decoder->unit == 0) {
        for (; rest.length > 0 && decoder->held_count < 4; rest = tx_str_from(rest, 1))
            decoder->held[decoder->held_count++] = (unsigned char)rest.data[0];
        const struct signature *row =
            find_signature((tx_str){(char *)decoder->held, decoder->held_count}, length == 0);
        if (!row)
            return true;
        if (row->unit == 0)
            return tx_fail(error, TX_ERROR_ENCODING, "it is an archive; unpack it first");
        decoder->unit = row->unit;
        decoder->is_big_endian = row->is_big_endian;
    }
    add_bytes(decoder, rest);
    decoder->at_end = length == 0;
    if (decoder->at_end && decoder->held_count > 0) {
        decoder->text[decoder->end++] = INVALID_BYTE;
        decoder->held_count = 0;
    }
    return true;
}

void tx_decoder_free(tx_decoder *decoder)
{
    tx_free(&decoder->allocator, decoder->text, decoder->capacity);
}

/* Marks are dropped from every line, since files get joined with cat. */
static tx_str take_up_to(tx_decoder *decoder, size_t end)
{
    tx_str text = {decoder->text + decoder->start, end - decoder->start};
    decoder->text[end] = '\0';
    decoder->without_cr = 0;
    decoder->start = end + (end < decoder->end);
    if (decoder->searched < decoder->start)
        decoder->searched = decoder->start;
    while (tx_str_starts(text, BYTE_ORDER_MARK))
        text = tx_str_from(text, BYTE_ORDER_MARK.length);
    return text;
}

/* A CR that is the last byte so far may yet be followed by a LF, so it ends no line. */
static size_t find_line_end(tx_decoder *decoder)
{
    const char *text = decoder->text;
    const char *end = memchr(text + decoder->searched, '\n', decoder->end - decoder->searched);
    decoder->has_line_feeds |= end != NULL;
    if (!decoder->has_line_feeds) {
        size_t from = decoder->start + decoder->without_cr;
        end = memchr(text + from, '\r', decoder->end - from - 1);
        decoder->without_cr = decoder->end - decoder->start - 1;
    }
    decoder->searched = end && *end == '\n' ? (size_t)(end - text) : decoder->end;
    return end ? (size_t)(end - text) : decoder->end;
}

tx_line_status tx_take_line(tx_decoder *decoder, tx_str *line)
{
    bool is_empty = decoder->start == decoder->end;
    size_t end = is_empty ? decoder->end : find_line_end(decoder);
    if (end == decoder->end && !decoder->at_end) {
        if (end - decoder->start > TX_LINE_LIMIT + BYTE_ORDER_MARK.length + 1) {
            decoder->is_skipping = true;
            decoder->start = end;
            decoder->without_cr = 0;
        }
        return TX_LINE_NONE;
    }
    if (is_empty && !decoder->is_skipping)
        return TX_LINE_NONE;

    decoder->line_number++;
    decoder->line_was_ended = end < decoder->end;
    *line = take_up_to(decoder, end);
    if (tx_str_ends(*line, TX_STR("\r"))) {
        decoder->text[end - 1] = '\0';
        decoder->line_was_ended = true;
        line->length--;
    }
    bool is_too_long = decoder->is_skipping || line->length > TX_LINE_LIMIT;
    decoder->is_skipping = false;
    return is_too_long ? TX_LINE_TOO_LONG : TX_LINE_TAKEN;
}

/* A declaration that names a UTF counts for nothing: it is often left over from before the text
 * was pasted, and the bytes show which UTF it is. */
static tx_str declared_code_page(tx_str bytes)
{
    tx_str rest = tx_trim_start(bytes);
    size_t end = tx_str_starts(rest, TX_STR("<?xml")) ? tx_str_find(rest, TX_STR("?>")) : 0;
    rest = tx_str_slice(rest, 0, end == TX_NOWHERE ? 0 : end);
    size_t at = tx_str_find(rest, TX_STR("encoding"));
    if (at != TX_NOWHERE)
        at += tx_length_before(tx_str_from(rest, at), "\"'");
    if (at >= rest.length)
        return TX_STR("");
    tx_str name = {rest.data + at + 1, strcspn(rest.data + at + 1, "\"'?/")};
    return name.length >= 3 && tx_str_equal_nocase(tx_str_slice(name, 0, 3), TX_STR("utf"))
               ? TX_STR("")
               : name;
}

bool tx_check_file_size(size_t length, tx_error *error)
{
    return length <= TX_FILE_LIMIT ||
           tx_fail(error, TX_ERROR_LIMIT, "the file is past the limit of %d MiB",
                   TX_FILE_LIMIT >> 20);
}

bool tx_decode_file(tx_decoder *decoder, tx_str bytes, tx_code_page_fn *convert, void *user,
                    tx_str *text, tx_error *error)
{
    if (!tx_check_file_size(bytes.length, error))
        return false;
    tx_str name = declared_code_page(bytes);
    if (name.length == 0) {
        if (!tx_decode(decoder, bytes.data, bytes.length, error) ||
            !tx_decode(decoder, NULL, 0, error))
            return false;
    } else {
        if (!reserve(decoder, 3 * bytes.length, error))
            return false;
        size_t length = SIZE_MAX;
        if (convert && name.length < sizeof decoder->code_page) {
            memcpy(decoder->code_page, name.data, name.length);
            length = convert(user, decoder->code_page, bytes.data, bytes.length, decoder->text);
        }
        if (length == SIZE_MAX)
            return tx_fail(error, TX_ERROR_ENCODING,
                           "the encoding '%.*s' is not known here; save the file as UTF-8",
                           TX_QUOTE(name));
        decoder->end = length;
    }
    *text = take_up_to(decoder, decoder->end);
    return true;
}
