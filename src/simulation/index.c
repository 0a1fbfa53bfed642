#include "simulation/index.h"

enum { KEY_LENGTH = 4, SHORTEST_LITERAL = 3, LONGEST_PATTERN = 1 << 14, CROWDED = 24 };
enum { BUCKET_BITS = 12, FILED_BITS = 17, SEEN_BITS = 13 };

/* Three tables, each indexed by some bits of a key's hash. The last two are filters that are small
 * enough to stay in the cache; a false positive from either only costs time. */
struct tx_key_tables {
    tx_posting *buckets[1 << BUCKET_BITS];
    uint8_t filed[(1 << FILED_BITS) / 8]; /* a bit for each key that has a regex */
    uint8_t seen[1 << SEEN_BITS];         /* the low byte of the last search that met the key */
};

typedef struct filed_regex {
    void *owner;
    const tx_literals *needed;
    uint64_t last_search;
} filed_regex;

struct tx_posting {
    tx_posting *next;
    filed_regex *regex;
    uint32_t key;
    uint64_t last_search;
};

static uint32_t shifted(uint32_t key, char next)
{
    return key << 8 | (unsigned char)next;
}

static uint32_t hash_of(uint32_t key, int bits)
{
    return key * 0x9E3779B1U >> (32 - bits);
}

static tx_posting **bucket_of(const tx_regex_index *index, uint32_t key)
{
    return &index->tables->buckets[hash_of(key, BUCKET_BITS)];
}

/* A guess at how often the key turns up in vain. What many regexes need, such as a line's type, is
 * common, and log lines are full of separators and above all of zeros. */
static size_t cost_of_key(const tx_regex_index *index, uint32_t key)
{
    size_t cost = 0;
    for (const tx_posting *p = *bucket_of(index, key); p && cost < CROWDED; p = p->next)
        cost += p->key == key;
    for (uint32_t rest = key; rest; rest >>= 8)
        cost += (rest & 0xFF) == '0' ? CROWDED / 2 : tx_str_has(TX_STR(":| "), (char)rest);
    return cost;
}

static uint32_t best_key(const tx_regex_index *index, tx_str literal)
{
    uint32_t key = 0, best = 0;
    for (size_t i = 0; i < literal.length; i++) {
        key = shifted(key, literal.data[i]);
        if (i < KEY_LENGTH || cost_of_key(index, key) < cost_of_key(index, best))
            best = key;
    }
    return best;
}

/* The requirement whose keys should turn up least often. A tie goes to the rightmost, since a
 * line's ID comes after its type. */
static const tx_literals *rarest(const tx_regex_index *index, const tx_literals *needed)
{
    const tx_literals *best = NULL;
    size_t least = SIZE_MAX;
    for (; needed; needed = needed->earlier) {
        size_t cost = 0;
        for (size_t i = 0; i < needed->count; i++) {
            tx_str literal = needed->items[i];
            size_t one = literal.length < KEY_LENGTH ? SIZE_MAX
                                                     : cost_of_key(index, best_key(index, literal));
            cost = one > cost ? one : cost;
        }
        if (cost < least) {
            best = needed;
            least = cost;
        }
    }
    return best;
}

static bool post(tx_arena *arena, tx_posting **list, filed_regex *regex, uint32_t key)
{
    tx_posting *posting =
        tx_arena_copy(arena, &(tx_posting){*list, regex, key, 0}, sizeof *posting);
    if (posting)
        *list = posting;
    return posting != NULL;
}

bool tx_index_regex(tx_regex_index *index, tx_arena *arena, tx_str pattern, void *owner)
{
    if (!index->tables)
        index->tables = tx_arena_zeroed(arena, 1, sizeof *index->tables);
    tx_literals *needed = NULL;
    filed_regex *regex = tx_arena_alloc(arena, sizeof *regex);
    if (!index->tables || !regex ||
        (pattern.length <= LONGEST_PATTERN &&
         !tx_find_literals(arena, pattern, SHORTEST_LITERAL, &needed)))
        return false;
    *regex = (filed_regex){owner, needed, 0};
    const tx_literals *chosen = rarest(index, needed);
    if (!chosen)
        return post(arena, &index->unfiled, regex, 0);
    for (size_t i = 0; i < chosen->count; i++) {
        uint32_t key = best_key(index, chosen->items[i]);
        uint32_t bit = hash_of(key, FILED_BITS);
        index->tables->filed[bit / 8] |= (uint8_t)(1U << bit % 8);
        if (!post(arena, bucket_of(index, key), regex, key))
            return false;
    }
    return true;
}

/* ---- Searching ---- */

/* For most literals the keys that were seen tell enough, without another look at the text. */
static bool might_hold(const tx_regex_index *index, tx_str text, tx_str literal)
{
    if (literal.data[0] == TX_SUBJECT_START)
        return tx_str_starts(text, tx_str_from(literal, 1));
    if (literal.length < KEY_LENGTH)
        return tx_str_find(text, literal) != TX_NOWHERE;
    uint32_t key = 0;
    for (size_t i = 0; i < literal.length; i++) {
        key = shifted(key, literal.data[i]);
        if (i + 1 >= KEY_LENGTH &&
            index->tables->seen[hash_of(key, SEEN_BITS)] != (uint8_t)index->searches)
            return false;
    }
    return true;
}

static bool might_match(const tx_regex_index *index, const filed_regex *regex, tx_str text)
{
    for (const tx_literals *set = regex->needed; set; set = set->earlier) {
        size_t i = 0;
        while (i < set->count && !might_hold(index, text, set->items[i]))
            i++;
        if (i == set->count)
            return false;
    }
    return true;
}

static size_t add_filed_under(const tx_regex_index *index, uint32_t key, void **found, size_t count)
{
    for (tx_posting *p = *bucket_of(index, key); p; p = p->next) {
        if (p->key != key)
            continue;
        if (p->last_search == index->searches) /* the text has had this key before */
            break;
        if (p->regex->last_search != index->searches)
            found[count++] = p->regex;
        p->last_search = p->regex->last_search = index->searches;
    }
    return count;
}

size_t tx_find_candidates(tx_regex_index *index, tx_str text, void **owners)
{
    struct tx_key_tables *tables = index->tables;
    if (!tables)
        return 0;
    uint8_t stamp = (uint8_t)++index->searches;
    size_t found = 0, count = 0; /* `owners` holds the regexes at first */
    uint32_t key = shifted(0, TX_SUBJECT_START);
    for (size_t i = 0; i < text.length; i++) {
        key = shifted(key, text.data[i]);
        uint32_t bit = hash_of(key, FILED_BITS);
        tables->seen[hash_of(key, SEEN_BITS)] = stamp;
        if (tables->filed[bit / 8] >> bit % 8 & 1)
            found = add_filed_under(index, key, owners, found);
    }
    for (const tx_posting *p = index->unfiled; p; p = p->next)
        owners[found++] = p->regex;
    for (size_t i = 0; i < found; i++) {
        const filed_regex *regex = owners[i];
        if (might_match(index, regex, text))
            owners[count++] = regex->owner;
    }
    return count;
}
