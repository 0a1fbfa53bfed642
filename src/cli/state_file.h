/* The state file, which docs/state-file.md describes. Saving and then loading loses nothing.
 * A load replaces the workspace's state and names; one that fails changes nothing. */
#ifndef TRIGEX_CLI_STATE_FILE_H
#define TRIGEX_CLI_STATE_FILE_H

#include <jansson.h>

#include "cli/problem.h"
#include "cli/workspace.h"

enum { STATE_FILE_VERSION = 1 };

bool state_file_load(workspace *space, const char *path, problem *why);
bool state_load_memory(workspace *space, const void *bytes, size_t length, problem *why);
bool state_load_json(workspace *space, json_t *root, problem *why);

bool state_file_save(const workspace *space, const char *path, problem *why);

/* The steps of loading and saving, for those who need them apart. */

/* The file's JSON, not yet checked. NULL on failure. */
json_t *state_file_parse(const char *path, problem *why);

/* Fills an empty state and an empty list. On failure they hold a part, and still need freeing. */
bool state_from_json(json_t *root, tx_state *state, name_list *names, problem *why);

json_t *state_to_json(const tx_state *state, const name_list *names);

/* The members that a state file would have for it. */
json_t *entity_to_json(const tx_entity *entity);

/* Sets one name of a store from the value that a state file would have for it. */
bool state_set_json(tx_state *state, tx_store store, const char *name, json_t *value, problem *why);

/* Reads 1 to 8 hex digits. */
bool parse_entity_id(const char *text, size_t length, uint32_t *id);

#endif
