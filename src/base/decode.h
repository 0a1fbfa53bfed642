/* Turns the bytes of a file into UTF-8. Every kind of file comes through here.
 *
 * A file may be UTF-8, UTF-16 or UTF-32. The last two need a byte order mark, but for UTF-16 that
 * starts with ASCII. The result is not checked: it may hold NULs and invalid bytes, and what is
 * invalid in another encoding comes out as 0xFF, which no UTF-8 has. */
#ifndef TX_BASE_DECODE_H
#define TX_BASE_DECODE_H

#include "base/error.h"

enum { TX_LINE_LIMIT = 16 << 20, TX_FILE_LIMIT = 256 << 20 };

typedef struct tx_decoder {
    tx_allocator allocator;
    size_t line_number;  /* of the line that was last taken, from 1 */
    bool line_was_ended; /* false if the file stopped within that line */
    bool at_end;
    char code_page[32]; /* the one that tx_decode_file() followed, or "" */

    size_t unit; /* bytes in a code unit; 0 until the encoding is known */
    bool is_big_endian;
    unsigned char held[4]; /* the start of the file or of a character, which needs more bytes */
    size_t held_count;

    char *text; /* from `start` to `end` is yet to be taken; up to `searched` has no line feed */
    size_t start, searched, end, capacity;
    size_t without_cr; /* how many bytes from `start` on are known to have no carriage return */
    bool has_line_feeds, is_skipping;
} tx_decoder;

static inline tx_decoder tx_decoder_of(const tx_allocator *allocator)
{
    return (tx_decoder){.allocator = *allocator};
}

void tx_decoder_free(tx_decoder *decoder);

/* Adds the next bytes, cut anywhere; a length of 0 ends the file. Fails on an archive. */
bool tx_decode(tx_decoder *decoder, const void *bytes, size_t length, tx_error *error);

typedef enum tx_line_status {
    TX_LINE_TAKEN,
    TX_LINE_TOO_LONG, /* a line past TX_LINE_LIMIT has been skipped, and reading can go on */
    TX_LINE_NONE      /* more bytes are needed, or the file is over if at_end is set */
} tx_line_status;

/* Takes a line, without its byte order mark or its ending: LF, CR LF or, in a file that has had no
 * LF, a lone CR. It ends in a NUL, the caller may change it, and it lasts until tx_decode(). */
tx_line_status tx_take_line(tx_decoder *decoder, tx_str *line);

/* Fails past TX_FILE_LIMIT. */
bool tx_check_file_size(size_t length, tx_error *error);

/* A host's converter from a code page such as "GB2312" to UTF-8, for which there is room for three
 * times `length` bytes. It writes 0xFF for what is invalid. Returns the length of the UTF-8, or
 * SIZE_MAX if it does not know the code page. */
typedef size_t tx_code_page_fn(void *user, const char *name, const char *bytes, size_t length,
                               char *utf8);

/* Decodes a whole file of up to TX_FILE_LIMIT bytes with a new decoder, which owns the text. If an
 * XML declaration names a code page, `convert` is asked; it may be NULL. */
bool tx_decode_file(tx_decoder *decoder, tx_str bytes, tx_code_page_fn *convert, void *user,
                    tx_str *text, tx_error *error);

#endif
