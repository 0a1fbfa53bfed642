/* Sets up a workspace from what people type, on the command line or at the prompt. Functions that
 * take `char *` cut the text up. */
#ifndef TRIGEX_CLI_SETUP_H
#define TRIGEX_CLI_SETUP_H

#include "cli/options.h"
#include "cli/status.h"
#include "cli/workspace.h"

/* A value is named as a placeholder names it: x, v:phase, l:order, _since. */
typedef struct target {
    tx_store store;
    const char *name;
} target;

bool read_target(char *body, target *out, problem *why);

/* The text is a list as "a, b", a dict as "a=1, b=2" or a table as "a, b | c, d". */
bool set_value(tx_state *state, target where, char *text, problem *why);

uint32_t entity_id(const tx_entity *entity);

/* A key is a name, or an ID of eight hex digits. NULL if there is no such entity. */
tx_entity *find_entity(const tx_state *state, const char *key);

/* Applies words such as "X=25 Job=PLD" to an entity, which is made if it is missing. Without a key,
 * it is the player. Returns NULL on failure, and then nothing has changed. */
tx_entity *edit_entity(workspace *space, const char *key, bool is_player, char *assignments,
                       problem *why);

/* Applies --paste, --state and the NAME=VALUE operands from `first_assignment` on. Returns an
 * exit status, having reported any failure. Free the workspace either way. */
int open_workspace(workspace *space, const invocation *call, size_t first_assignment);

/* If the error lies in a name whose NAME=VALUE was no formula, and so set only the capture, says
 * so in its hint. */
void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error);

#endif
