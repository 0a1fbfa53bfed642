/* State files on disk. A load replaces the workspace's state and names; one that fails changes
 * nothing. A save replaces only another state file. */
#ifndef TRIGEX_CLI_STATE_FILE_H
#define TRIGEX_CLI_STATE_FILE_H

#include "cli/files.h"
#include "cli/workspace.h"
#include "state/state_file.h"

extern const file_kind state_file_kind;

bool state_file_load(workspace *space, const char *path, problem *why);
bool state_file_save(const workspace *space, const char *path, problem *why);

/* The steps of loading, for those who need them apart. */

/* The file's JSON, not yet checked. NULL on failure. */
json_t *state_file_parse(const char *path, problem *why);
bool state_load_json(workspace *space, json_t *root, problem *why);

/* Adds to a state and a list. On failure they hold a part. */
bool state_from_json(json_t *root, tx_state *state, name_list *names, problem *why);

#endif
