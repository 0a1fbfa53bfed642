#include "cli/names.h"

#include <stdlib.h>
#include <string.h>

#include "cli/status.h"

bare_name *names_find(const name_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i].name, name) == 0)
            return &names->items[i];
    return NULL;
}

static bare_name *append(name_list *names, const char *name)
{
    names->items = must_have(realloc(names->items, (names->count + 1) * sizeof(bare_name)));
    names->items[names->count] = (bare_name){.name = must_have(strdup(name))};
    return &names->items[names->count++];
}

void names_set(name_list *names, const char *name, tx_result value)
{
    bare_name *item = names_find(names, name);
    (item ? item : append(names, name))->value = value;
}

void names_remove(name_list *names, const char *name)
{
    bare_name *item = names_find(names, name);
    if (!item)
        return;
    free(item->name);
    names->count--;
    memmove(item, item + 1, (size_t)(names->items + names->count - item) * sizeof *item);
}

name_list names_copy(const name_list *names)
{
    name_list copy = {0};
    for (size_t i = 0; i < names->count; i++) {
        bare_name *item = append(&copy, names->items[i].name);
        item->value = names->items[i].value;
        item->meaning = names->items[i].meaning;
    }
    return copy;
}

void names_free(name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i].name);
    free(names->items);
    *names = (name_list){0};
}

bool names_alike(const name_list *a, const name_list *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const bare_name *twin = names_find(b, a->items[i].name);
        if (!twin || twin->value.type != a->items[i].value.type)
            return false;
    }
    return true;
}
