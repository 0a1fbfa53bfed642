#include "simulation/index.h"

enum { KEY_LENGTH = 4, SHORTEST_LITERAL = 3, LONGEST_PATTERN = 1 << 14, MISSES_PER_MOVE = 16 };
enum { PIECE_LENGTH = 256, SLOT_BITS = 13, LAST_THREE_BYTES = 0xFFFFFF };

/* A key is four bytes in a number, the last one lowest; that of a shorter literal has only three.
 * Its slot is a hash of the last three. `filed` and `seen` are filters that are small enough to
 * stay in the cache, and a false positive from either only costs time. */
struct tx_key_tables {
    tx_posting *postings[1 << SLOT_BITS];
    uint32_t filed[1 << SLOT_BITS]; /* a bit for the first byte of each key that has a posting */
    uint8_t seen[1 << SLOT_BITS];   /* the low byte of the last search that met the three bytes */
};

/* A regex is filed under one of its requirements, with a posting for each of its literals. */
typedef struct filed_regex {
    uint32_t number;
    const tx_literals *needed;
    tx_posting *postings; /* as many as its largest requirement takes */
    size_t posting_count; /* those in use */
    size_t misses;        /* how often it was found for a text that did not meet its requirements */
    uint64_t last_search;
    struct filed_regex *next_found; /* in that search */
} filed_regex;

struct tx_posting {
    tx_posting *next, **link; /* `link` is the pointer to this one */
    filed_regex *regex;
    uint32_t bits; /* what it adds to its slot's `filed` */
    uint64_t last_search;
};

/* ---- Keys ---- */

/* Moves a key on by one byte. Setting the bit that tells ASCII's two cases apart makes keys ignore
 * case, as literals do. */
static uint32_t shifted(uint32_t key, char next)
{
    return key << 8 | ((unsigned char)next | 0x20U);
}

static uint32_t slot_of(uint32_t key)
{
    return (key << 8) * 0x9E3779B1U >> (32 - SLOT_BITS);
}

/* Which bit of its slot's `filed` stands for the key's first byte. */
static uint32_t first_byte_place(uint32_t key)
{
    return (key >> 24) % 32;
}

/* A key of three bytes may follow any byte. */
static uint32_t filed_bits(uint32_t key)
{
    return key <= LAST_THREE_BYTES ? UINT32_MAX : 1U << first_byte_place(key);
}

/* Successive turns give each of the literal's keys. */
static uint32_t key_of(tx_str literal, size_t turn)
{
    size_t length = literal.length < KEY_LENGTH ? literal.length : KEY_LENGTH;
    size_t start = turn % (literal.length - length + 1);
    uint32_t key = 0;
    for (size_t i = start; i < start + length; i++)
        key = shifted(key, literal.data[i]);
    return key;
}

/* ---- Filing ---- */

static void link_posting(tx_posting *posting, tx_posting **list)
{
    posting->next = *list;
    posting->link = list;
    if (posting->next)
        posting->next->link = &posting->next;
    *list = posting;
}

/* Leaves the bit in `filed`, for the next search that meets it to clear. */
static void unlink_posting(const tx_posting *posting)
{
    *posting->link = posting->next;
    if (posting->next)
        posting->next->link = posting->link;
}

static void file_under(struct tx_key_tables *tables, filed_regex *regex, const tx_literals *set)
{
    for (size_t i = 0; i < regex->posting_count; i++)
        unlink_posting(&regex->postings[i]);
    regex->posting_count = set->count;
    for (size_t i = 0; i < set->count; i++) {
        uint32_t key = key_of(set->items[i], regex->misses / MISSES_PER_MOVE);
        regex->postings[i] = (tx_posting){.regex = regex, .bits = filed_bits(key)};
        link_posting(&regex->postings[i], &tables->postings[slot_of(key)]);
        tables->filed[slot_of(key)] |= filed_bits(key);
    }
}

bool tx_index_regex(tx_regex_index *index, tx_arena *arena, tx_str pattern, uint32_t number)
{
    tx_literals *needed = NULL;
    if (pattern.length <= LONGEST_PATTERN &&
        !tx_find_literals(arena, pattern, SHORTEST_LITERAL, &needed))
        return false;
    size_t most = 1;
    for (const tx_literals *set = needed; set; set = set->earlier)
        most = set->count > most ? set->count : most;
    if (!index->tables)
        index->tables = tx_arena_zeroed(arena, 1, sizeof *index->tables);
    filed_regex *regex = tx_arena_alloc(arena, sizeof *regex);
    tx_posting *postings = tx_arena_zeroed(arena, most, sizeof *postings);
    if (!index->tables || !regex || !postings)
        return false;

    *regex = (filed_regex){.number = number, .needed = needed, .postings = postings};
    if (needed) { /* the rightmost is a good first guess, since an ID comes after a line's type */
        file_under(index->tables, regex, needed);
    } else {
        *postings = (tx_posting){.next = index->unfiled, .regex = regex};
        index->unfiled = postings;
    }
    return true;
}

/* ---- Searching ---- */

/* Whether each three bytes in a row of the literal were seen in the text. */
static bool might_hold(const tx_regex_index *index, tx_str literal)
{
    uint32_t key = shifted(shifted(0, literal.data[0]), literal.data[1]);
    for (size_t i = 2; i < literal.length; i++) {
        key = shifted(key, literal.data[i]);
        if (index->tables->seen[slot_of(key)] != (uint8_t)index->searches)
            return false;
    }
    return true;
}

/* A requirement that the text surely fails, or NULL. */
static const tx_literals *unmet_requirement(const tx_regex_index *index, const filed_regex *regex)
{
    for (const tx_literals *set = regex->needed; set; set = set->earlier) {
        size_t i = 0;
        while (i < set->count && !might_hold(index, set->items[i]))
            i++;
        if (i == set->count)
            return set;
    }
    return NULL;
}

/* Adds to a list each regex that seems to be filed under the key and is not yet found. One whose
 * key only has the same hash is found too, so that it misses and moves away. */
static void add_filed_under(const tx_regex_index *index, uint32_t key, filed_regex **found)
{
    uint32_t slot = slot_of(key), bit = 1U << first_byte_place(key), filed = 0;
    for (tx_posting *p = index->tables->postings[slot]; p; p = p->next) {
        filed |= p->bits;
        if (!(p->bits & bit))
            continue;
        if (p->bits == bit && p->last_search == index->searches) /* the text repeats this key */
            return;
        if (p->regex->last_search != index->searches) {
            p->regex->next_found = *found;
            *found = p->regex;
        }
        p->last_search = p->regex->last_search = index->searches;
    }
    index->tables->filed[slot] = filed;
}

/* Notes the keys of a piece of the text as seen, and lists those that pass the filter. Returns how
 * many do. Every byte of a log goes through this loop, so it is kept free of branches and calls. */
static size_t scan(const tx_regex_index *index, tx_str piece, uint32_t *last_key, uint32_t *passed)
{
    struct tx_key_tables *tables = index->tables;
    uint8_t stamp = (uint8_t)index->searches;
    uint32_t key = *last_key;
    size_t count = 0;
    for (size_t i = 0; i < piece.length; i++) {
        key = shifted(key, piece.data[i]);
        tables->seen[slot_of(key)] = stamp;
        passed[count] = key;
        count += tables->filed[slot_of(key)] >> first_byte_place(key) & 1;
    }
    *last_key = key;
    return count;
}

/* Lists the regexes that are filed under some key of the text. */
static filed_regex *find_filed(const tx_regex_index *index, tx_str text)
{
    filed_regex *found = NULL;
    uint32_t key = shifted(0, TX_SUBJECT_START), passed[PIECE_LENGTH];
    for (size_t start = 0; start < text.length; start += PIECE_LENGTH) {
        size_t end = text.length - start < PIECE_LENGTH ? text.length : start + PIECE_LENGTH;
        size_t passed_count = scan(index, tx_str_slice(text, start, end), &key, passed);
        for (size_t i = 0; i < passed_count; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): scan() has written that many
            add_filed_under(index, passed[i], &found);
    }
    return found;
}

size_t tx_find_candidates(tx_regex_index *index, tx_str text, uint32_t *numbers)
{
    if (!index->tables)
        return 0;
    index->searches++;
    size_t count = 0;
    for (filed_regex *regex = find_filed(index, text); regex; regex = regex->next_found) {
        const tx_literals *unmet = unmet_requirement(index, regex);
        if (!unmet)
            numbers[count++] = regex->number;
        else if (++regex->misses % MISSES_PER_MOVE == 0)
            file_under(index->tables, regex, unmet);
    }
    for (const tx_posting *p = index->unfiled; p; p = p->next)
        numbers[count++] = p->regex->number;
    return count;
}
