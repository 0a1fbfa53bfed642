#include "simulation/index.h"

enum { KEY_LENGTH = 4, BUCKET_BITS = 14, LONGEST_PATTERN = 1 << 14, CROWDED = 64 };

typedef struct filed_regex {
    void *owner;
    const tx_literals *needed;
    uint64_t last_search;
} filed_regex;

struct tx_posting {
    tx_posting *next;
    filed_regex *regex;
    uint32_t key;
};

static uint32_t shifted(uint32_t key, char next)
{
    return key << 8 | (unsigned char)next;
}

static tx_posting **bucket_of(const tx_regex_index *index, uint32_t key)
{
    return &index->buckets[key * 0x9E3779B1U >> (32 - BUCKET_BITS)];
}

/* A guess at how often the key turns up in vain. What many regexes need, such as a line's type, is
 * common, and log lines are full of zeros and separators. */
static size_t cost_of_key(const tx_regex_index *index, uint32_t key)
{
    size_t cost = 0;
    for (const tx_posting *p = *bucket_of(index, key); p && cost < CROWDED; p = p->next)
        cost += p->key == key ? 2 : 0;
    for (uint32_t rest = key; rest; rest >>= 8)
        cost += memchr("0:| ", (int)(rest & 0xFF), 4) != NULL;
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

/* A tie goes to the rightmost, since a line's ID comes after its type. */
static const tx_literals *rarest(const tx_regex_index *index, const tx_literals *needed)
{
    const tx_literals *best = NULL;
    size_t least = SIZE_MAX;
    for (; needed; needed = needed->earlier) {
        size_t cost = 0;
        for (size_t i = 0; i < needed->count; i++) {
            size_t one = cost_of_key(index, best_key(index, needed->items[i]));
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
    tx_posting *posting = tx_arena_copy(arena, &(tx_posting){*list, regex, key}, sizeof *posting);
    if (posting)
        *list = posting;
    return posting != NULL;
}

bool tx_index_regex(tx_regex_index *index, tx_arena *arena, tx_str pattern, void *owner)
{
    if (!index->buckets)
        index->buckets = tx_arena_zeroed(arena, (size_t)1 << BUCKET_BITS, sizeof(tx_posting *));
    tx_literals *needed = NULL;
    filed_regex *regex = tx_arena_alloc(arena, sizeof *regex);
    if (!index->buckets || !regex ||
        (pattern.length <= LONGEST_PATTERN &&
         !tx_find_literals(arena, pattern, KEY_LENGTH, &needed)))
        return false;
    *regex = (filed_regex){owner, needed, 0};
    const tx_literals *chosen = rarest(index, needed);
    if (!chosen)
        return post(arena, &index->unfiled, regex, 0);
    for (size_t i = 0; i < chosen->count; i++) {
        uint32_t key = best_key(index, chosen->items[i]);
        if (!post(arena, bucket_of(index, key), regex, key))
            return false;
    }
    return true;
}

size_t tx_find_candidates(tx_regex_index *index, tx_str text, void **owners)
{
    size_t count = 0;
    for (const tx_posting *p = index->unfiled; p; p = p->next)
        owners[count++] = p->regex->owner;
    uint64_t search = ++index->searches;
    uint32_t key = shifted(0, TX_SUBJECT_START);
    for (size_t i = 0; index->buckets && i < text.length; i++) {
        key = shifted(key, text.data[i]);
        for (const tx_posting *p = *bucket_of(index, key); p; p = p->next) {
            if (p->key != key || p->regex->last_search == search)
                continue;
            p->regex->last_search = search;
            if (tx_meets_literals(p->regex->needed, text))
                owners[count++] = p->regex->owner;
        }
    }
    return count;
}
