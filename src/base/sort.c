/* A heapsort, which needs no memory and has no slow case. */
#include "base/sort.h"

#include <string.h>

typedef struct array {
    char *items;
    size_t size;
    tx_compare_fn *compare;
    void *user;
} array;

static int compare_at(const array *a, size_t i, size_t j)
{
    return a->compare(a->user, a->items + i * a->size, a->items + j * a->size);
}

static void swap(const array *a, size_t i, size_t j)
{
    char *x = a->items + i * a->size, *y = a->items + j * a->size;
    size_t at = 0;
    for (char word[8]; at + sizeof word <= a->size; at += sizeof word) {
        memcpy(word, x + at, sizeof word);
        memcpy(x + at, y + at, sizeof word);
        memcpy(y + at, word, sizeof word);
    }
    for (; at < a->size; at++) {
        char byte = x[at];
        x[at] = y[at];
        y[at] = byte;
    }
}

static void sink(const array *a, size_t at, size_t count)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && compare_at(a, child, child + 1) < 0;
        if (compare_at(a, at, child) >= 0)
            return;
        swap(a, at, child);
    }
}

void tx_sort(void *items, size_t count, size_t size, tx_compare_fn *compare, void *user)
{
    array a = {items, size, compare, user};
    size_t sorted = 1;
    while (sorted < count && compare_at(&a, sorted - 1, sorted) <= 0)
        sorted++;
    if (sorted >= count)
        return;
    for (size_t at = count / 2; at-- > 0;)
        sink(&a, at, count);
    while (--count > 0) {
        swap(&a, 0, count);
        sink(&a, 0, count);
    }
}
