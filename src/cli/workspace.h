/* All that a command evaluates with: an engine with its bare names, a VM and a state. */
#ifndef TRIGEX_CLI_WORKSPACE_H
#define TRIGEX_CLI_WORKSPACE_H

#include "cli/options.h"
#include "cli/save.h"
#include "trigex/simulate.h"

typedef struct workspace {
    tx_engine *engine;
    tx_vm *vm;
    tx_state *state;
    tx_simulator *simulator; /* if one runs on the state, it decides what is saved */
    bool always_paste;
} workspace;

void workspace_init(workspace *space, bool always_paste);
void workspace_free(workspace *space);

/* Starts one with --paste, --state and the NAME=VALUE operands from `first_assignment` on. Returns
 * an exit status, having reported any failure. Free the workspace either way. */
int open_workspace(workspace *space, const invocation *call, size_t first_assignment);

/* Forgets all that the state holds, and the bare names. */
void workspace_clear(workspace *space);

/* ---- Bare names ---- */

/* The value of a name that is not bound. */
#define UNBOUND ((tx_result){.type = TX_TEXT})

/* A number, a vector or UNBOUND. */
tx_result workspace_value(const workspace *space, const char *name);

/* Takes any of those three, so it can put back what workspace_value() gave. */
bool workspace_bind(workspace *space, const char *name, tx_result value, tx_error *error);

/* A tx_bare_name_fn that adds to a map from names to tx_results. */
void collect_name(void *map, const tx_bare_name *name);

/* Binds each name of such a map. */
bool workspace_bind_all(workspace *space, const tx_map *names, tx_error *error);

/* ---- Evaluating ---- */

/* Compiles and runs once. A text result lasts until the next run. */
bool workspace_evaluate(workspace *space, tx_mode mode, const char *source, size_t length,
                        tx_result *result, tx_error *error);

/* A number as ${n:} prints it, a vector as "x, y" and text as it is. The caller frees it. */
char *result_text(const tx_result *result);

/* The same on a stream, with no line feed. */
void print_result(FILE *stream, const tx_result *result);

/* ---- State files ---- */

extern const file_kind state_file_kind;

/* Adds a file to the state and the names, which after a failure may hold a part of it. */
bool state_file_add(workspace *space, const char *path, problem *why);

/* Replaces the state and the names, or fails and changes nothing. */
bool state_file_load(workspace *space, const char *path, problem *why);

/* Replaces no file but another state file. */
bool state_file_save(const workspace *space, const char *path, problem *why);

#endif
