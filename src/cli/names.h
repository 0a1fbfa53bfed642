/* Bare names and their values, which an engine and a VM hold but cannot list. */
#ifndef TRIGEX_CLI_NAMES_H
#define TRIGEX_CLI_NAMES_H

#include "trigex/trigex.h"

typedef struct bare_name {
    char *name;
    tx_result value;    /* a number or a vector */
    tx_meaning meaning; /* what the formula that gave it stood for, if that is known */
    int slot;           /* set by the workspace that binds it */
} bare_name;

/* All zero is empty. */
typedef struct name_list {
    bare_name *items;
    size_t count;
} name_list;

bare_name *names_find(const name_list *names, const char *name);

/* Replaces the name's value, or adds the name at the end. */
void names_set(name_list *names, const char *name, tx_result value);
void names_remove(name_list *names, const char *name);
name_list names_copy(const name_list *names);
void names_free(name_list *names);

/* Whether both have the same names with the same types, so that one program serves both. */
bool names_alike(const name_list *a, const name_list *b);

#endif
