/* Sets up a workspace from what people type, on the command line or at the prompt. Functions that
 * take `char *` cut the text up. */
#ifndef TRIGEX_CLI_SETUP_H
#define TRIGEX_CLI_SETUP_H

#include "cli/options.h"
#include "cli/words.h"
#include "cli/workspace.h"

/* ---- Slips of an input method ---- */

/* False if the text has a full-width form of one of these characters; the message names it. */
bool lacks_full_width(const char *text, const char *forms, problem *why);

/* Says on standard error if a list has only full-width commas. `place` may be NULL. */
void note_full_width_comma(const char *place, const char *items);

/* ---- Entities ---- */

uint32_t entity_id(const tx_entity *entity);

/* A key is a name, or an ID of eight hex digits. NULL if there is no such entity. */
tx_entity *find_entity(const tx_state *state, const char *key);

/* Applies words such as "X=25" and "Job=PLD" to an entity, which is made if it is missing. Without
 * a key, it is the player. Returns NULL on failure, and then nothing has changed. */
tx_entity *edit_entity(workspace *space, const char *key, bool is_player, word_list assignments,
                       problem *why);

void copy_entities(tx_state *to, const tx_state *from);
void copy_player_and_party(tx_state *to, const tx_state *from);

/* ---- Values ---- */

/* A value is named as a placeholder names it: x, v:phase, l:order, _since, _me.X. */
typedef struct target {
    tx_store store;
    const char *name;
    bool is_entity; /* then the name is the whole of "_me.X", and the store has no meaning */
} target;

bool read_target(const workspace *space, char *body, target *out, problem *why);

/* The text is a list as "a, b", a dict as "a=1, b=2" or a table as "a, b | c, d". A single value is
 * stored as it is. */
bool set_value(workspace *space, target where, char *text, problem *why);

/* ---- The command line ---- */

/* Cuts the name off NAME=VALUE and leaves the value. NULL if the word is no assignment. */
char *take_assigned_name(char **word);

/* Sets the value. If a bare name is given a formula, it is bound too. */
bool assign(workspace *space, target where, char *text, problem *why);

/* Applies --paste, --state and the NAME=VALUE operands from `first_assignment` on. Returns an
 * exit status, having reported any failure. Free the workspace either way. */
int open_workspace(workspace *space, const invocation *call, size_t first_assignment);

/* If the error lies in a name whose NAME=VALUE was no formula, and so set only the capture, says
 * so in its hint. */
void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error);

#endif
