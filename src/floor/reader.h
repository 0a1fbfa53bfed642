/* Reading the text of a callback that draws, such as this of PictoACT:
 *
 *     Omen: Fan90
 *     Pos: 100, 100 polar 5, π/2
 *     Scale: 30
 *     ---
 *     Action: Remove
 *
 * The simulator and the checker use the same reader. The simulator gives it a floor and the text
 * with its placeholders pasted. The checker gives it no floor, and the text with its placeholders
 * masked; whatever a placeholder might mend then passes.
 *
 * A function here that returns false has filled reader->error, with a span in reader->text. */
#ifndef TX_FLOOR_READER_H
#define TX_FLOOR_READER_H

#include "base/suggest.h"
#include "fight/world.h"
#include "floor/floor.h"

enum { TX_LONGEST_DRAWING = 64 << 10, TX_MOST_KEYS = 100 };

/* Sums and products of a few numbers up to this stay finite. */
#define TX_LARGEST_DRAWN 1e30

typedef struct tx_reader {
    const tx_engine *engine;
    tx_vm *vm;
    tx_arena *scratch;
    bool allows_additions; /* formulas may use what only trigex accepts */
    tx_floor *floor;
    tx_provenance from;
    tx_str text;

    /* Hears of each faulty block. With a floor the span is in the attribute's value. Without one it
     * is in the text, and an error whose code is TX_OK is a doubt about a key. */
    void (*complain)(void *user, const tx_error *error);
    void *user;

    /* What the call does, for a timeline, and how many instances were gone through to do it. */
    const char *verb, *latest_verb;
    tx_builder words;
    uint64_t work;

    /* The rest is the reader's own. If `written`, the attribute's masked value, has as many lines
     * as the text, then the two `rest`s start at the same line of each. */
    tx_error error;
    tx_str written, text_rest, written_rest;
    bool has_same_lines;
} tx_reader;

typedef struct tx_callback {
    const char *name;
    bool (*read)(tx_reader *reader);
    bool is_banner;
} tx_callback;

/* ---- reader.c ---- */

/* NULL if no callback that draws has that name; `nearest`, unless NULL, then considers them all. */
const tx_callback *tx_find_callback(tx_str name, tx_suggestion *nearest);
void tx_read_callback(tx_reader *reader, const tx_callback *callback);

/* Copies a template with each outermost placeholder's body overwritten by letters, so that it holds
 * no syntax of a block and every offset stays. */
bool tx_mask_placeholders(const tx_engine *engine, tx_arena *arena, tx_str *text, tx_error *error);

/* Whether the checker has met a placeholder in this part of the text. */
bool tx_is_masked(const tx_reader *reader, tx_str part);

/* Gives reader->error the span of a part of the text, and returns false. */
bool tx_fault_at(tx_reader *reader, tx_str part);

/* The same, after filling the error from a code and a format. */
#define tx_fail_at(reader, part, ...) \
    (tx_set_error(&(reader)->error, __VA_ARGS__), tx_fault_at(reader, part))

/* Passes reader->error on to whoever listens. */
void tx_pass_fault_on(tx_reader *reader);

/* The lines of the attribute that a part of the text came from, or else its whole value. */
tx_span tx_span_as_written(tx_reader *reader, tx_str part);

/* Takes the next line off `rest`, whose data becomes NULL after the last. */
bool tx_next_line(tx_str *rest, tx_str *line);

/* The place of a word in a table whose rows are lists such as "Time t"; `count` if it has none. */
size_t tx_find_word(const tx_reader *reader, const char *const *table, size_t count, tx_str word);
bool tx_has_word_at(tx_str text, size_t at, tx_str word);

/* The `key: value` lines of a block. */
typedef struct tx_keys {
    tx_str block;
    bool is_open; /* a placeholder stands in place of a key */
    size_t count;
    struct tx_key {
        tx_str name, value;
    } items[TX_MOST_KEYS];
} tx_keys;

/* `known` has a row for each thing that a key may give, as for tx_find_word(). */
bool tx_read_keys(tx_reader *reader, tx_str block, const char *const *known, size_t known_count,
                  tx_keys *keys);

/* The value of the first of these names that the block has. NULL if it has none of them, which for
 * the second function is a fault, unless a placeholder may add the key. */
const tx_str *tx_key_value(const tx_reader *reader, const tx_keys *keys, const char *names);
bool tx_require(tx_reader *reader, const tx_keys *keys, const char *names);

/* Takes the next item off a list whose commas in parentheses do not split, as tx_next_line(). */
bool tx_next_in_list(tx_str *rest, tx_str *item);

/* Each of these leaves its result as it is if the value is NULL. */
bool tx_read_formula(tx_reader *reader, const tx_str *value, double *number);
bool tx_read_point(tx_reader *reader, const tx_str *value, tx_spot *point);

/* Whether a value has a comma or a word that only a point can have. */
bool tx_looks_like_point(tx_str value);

/* Refuses a list with fewer or more items than that. */
bool tx_count_items(tx_reader *reader, tx_str list, size_t least, size_t most);
bool tx_read_numbers(tx_reader *reader, tx_str list, size_t least, size_t most, double *numbers);

/* ---- pictoact.c and marks.c ---- */

bool tx_read_pictoact(tx_reader *reader);
bool tx_read_advwm(tx_reader *reader);
bool tx_read_place(tx_reader *reader);
bool tx_read_mark(tx_reader *reader);

extern const char *const tx_waymark_letters[TX_WAYMARKS];

typedef struct tx_marker_name {
    char text[sizeof "triangle"];
} tx_marker_name;

tx_marker_name tx_name_of_marker(int marker);

/* ---- words.c ---- */

typedef enum tx_deed { TX_DRAWS, TX_CHANGES, TX_ERASES, TX_PLACES, TX_MARKS } tx_deed;

/* Adds a line to what the call does. */
void tx_say(tx_reader *reader, tx_deed deed, const char *format, ...) TX_PRINTF(3);
void tx_describe_block(tx_reader *reader, tx_block *block, tx_str selector);

#endif
