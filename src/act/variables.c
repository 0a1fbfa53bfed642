#include "act/variables.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { STORES = TX_PERSISTENT_TABLES + 1, LONGEST_QUOTED = 200 };

/* Hints compare every unset name with every set one, so a huge pack gets only the first few. */
enum { MOST_COMPARISONS = 200000 };

/* Each JSON object is a set: only its keys matter. */
struct act_variables {
    json_t *names[STORES];
    json_t *patterns[STORES]; /* "start$end" */
    json_t *quoted;
    size_t comparisons;
};

const char *act_store_name(tx_store store)
{
    static const char *const names[STORES] = {
        [TX_SCALARS] = "variable",
        [TX_LISTS] = "list",
        [TX_DICTS] = "dict",
        [TX_TABLES] = "table",
        [TX_PERSISTENT_SCALARS] = "persistent variable",
        [TX_PERSISTENT_LISTS] = "persistent list",
        [TX_PERSISTENT_DICTS] = "persistent dict",
        [TX_PERSISTENT_TABLES] = "persistent table",
    };
    return names[store];
}

act_variables *act_variables_new(void)
{
    return calloc(1, sizeof(act_variables));
}

void act_variables_free(act_variables *variables)
{
    if (!variables)
        return;
    for (size_t store = 0; store < STORES; store++) {
        json_decref(variables->names[store]);
        json_decref(variables->patterns[store]);
    }
    json_decref(variables->quoted);
    free(variables);
}

static bool add(json_t **set, act_text key)
{
    if (!*set)
        *set = json_object();
    return json_object_setn_new_nocheck(*set, key.bytes, key.length, json_null()) == 0;
}

bool act_variables_add(act_variables *variables, tx_store store, act_text name)
{
    name = act_trim(name);
    size_t first = act_find(name, "$"), after = name.length;
    if (first == name.length)
        return add(&variables->names[store], name);

    while (name.bytes[after - 1] != '}' && name.bytes[after - 1] != '$')
        after--;
    if (name.bytes[after - 1] == '$' && after < name.length)
        after++; /* the digit of $1 */
    act_buffer pattern = {0};
    act_append(&pattern, act_slice(name, 0, first + 1));
    act_append(&pattern, act_from(name, after));
    bool added = !pattern.failed && add(&variables->patterns[store], act_buffer_text(&pattern));
    act_buffer_free(&pattern);
    return added;
}

/* What lies between two strings is taken too, so that a stray quote cannot put this out of step. */
bool act_variables_add_quoted(act_variables *variables, act_text code)
{
    for (size_t at = act_find(code, "\""); at < code.length;) {
        code = act_from(code, at + 1);
        at = act_find(code, "\"");
        if (at < code.length && at <= LONGEST_QUOTED &&
            !add(&variables->quoted, act_slice(code, 0, at)))
            return false;
    }
    return true;
}

static bool fits(const char *pattern, act_text name)
{
    size_t start = strcspn(pattern, "$"), end = strlen(pattern + start + 1);
    return name.length >= start + end && memcmp(name.bytes, pattern, start) == 0 &&
           act_is(act_from(name, name.length - end), pattern + start + 1);
}

bool act_variables_may_have(const act_variables *variables, tx_store store, const char *name)
{
    if (json_object_get(variables->names[store], name) || json_object_get(variables->quoted, name))
        return true;
    json_t *patterns = variables->patterns[store];
    for (void *at = json_object_iter(patterns); at; at = json_object_iter_next(patterns, at)) {
        if (fits(json_object_iter_key(at), act_text_of(name)))
            return true;
    }
    return false;
}

void act_variables_hint(act_variables *variables, tx_store store, const char *name, char *hint,
                        size_t size)
{
    hint[0] = '\0';
    for (tx_store other = TX_SCALARS; other <= TX_PERSISTENT_TABLES; other++) {
        if (json_object_get(variables->names[other], name)) {
            snprintf(hint, size, "a %s of that name is set", act_store_name(other));
            return;
        }
    }
    json_t *names = variables->names[store];
    variables->comparisons += json_object_size(names);
    if (variables->comparisons > MOST_COMPARISONS)
        return;
    act_nearest nearest = act_nearest_to(act_text_of(name));
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        act_consider(&nearest, act_text_of(json_object_iter_key(at)));
    act_suggest(&nearest, hint, size);
}
