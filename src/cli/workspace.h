/* All that a command evaluates with: an engine, a VM, a state and the bare names.
 *
 * An engine cannot forget a name, so a change in which names there are replaces the engine and
 * the VM. Bind and load first, and compile after; or free the programs in between. */
#ifndef TRIGEX_CLI_WORKSPACE_H
#define TRIGEX_CLI_WORKSPACE_H

#include <stdio.h>

#include "cli/save.h"
#include "state/state_file.h"
#include "trigex/trigex.h"

/* ---- Bare names and their values, which an engine and a VM hold but cannot list ---- */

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

/* ---- The workspace ---- */

typedef struct workspace {
    tx_engine *engine;
    tx_vm *vm;
    tx_state *state;
    name_list names;
    bool always_paste;
} workspace;

void workspace_init(workspace *space, bool always_paste);
void workspace_free(workspace *space);

/* These two change nothing if a name cannot be bound. They copy the names. */
bool workspace_set_names(workspace *space, const name_list *names, tx_error *error);
bool workspace_bind(workspace *space, const char *name, tx_result value, tx_error *error);

void workspace_unbind(workspace *space, const char *name);

/* Frees the present state and takes this one. */
void workspace_set_state(workspace *space, tx_state *state);

/* Compiles and runs once. A text result lasts until the next run or change of names. */
bool workspace_evaluate(workspace *space, tx_mode mode, const char *source, size_t length,
                        tx_result *result, tx_error *error);

/* The vector that "100, 95" or a vector's formula stands for. */
bool workspace_evaluate_point(workspace *space, const char *text, tx_result *point);

/* A number as ${n:} prints it, a vector as "x, y" and text as it is. The caller frees it. */
char *result_text(const tx_result *result);

/* The same on a stream, with no line feed. */
void print_result(FILE *stream, const tx_result *result);

/* ---- State files ----
 *
 * A load replaces the workspace's state and names; one that fails changes nothing. A save replaces
 * only another state file. */

extern const file_kind state_file_kind;

bool state_file_load(workspace *space, const char *path, problem *why);
bool state_file_add(workspace *space, const char *path, problem *why);
bool state_file_save(const workspace *space, const char *path, problem *why);

/* The steps of loading, for those who need them apart. */

/* The file's JSON, not yet checked. NULL on failure. */
json_t *state_file_parse(const char *path, problem *why);
bool state_load_json(workspace *space, json_t *root, problem *why);

/* Adds to a state and a list. On failure they hold a part. */
bool state_from_json(json_t *root, tx_state *state, name_list *names, problem *why);

#endif
