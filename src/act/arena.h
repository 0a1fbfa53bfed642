/* The game as a log has shown it so far: entities, the player, the party, statuses and the zone.
 * It is kept in a tx_state, so that expressions read it and a state file can hold it. */
#ifndef TX_ACT_ARENA_H
#define TX_ACT_ARENA_H

#include <trigex/trigex.h>

#include "act/line.h"

typedef struct act_arena act_arena;

/* `viewer` is the name or hex ID of the player that ${_me} is; NULL is whoever wrote the log. It
 * and the state must outlast the arena. Returns NULL when out of memory. */
act_arena *act_arena_new(tx_state *state, const char *viewer);
void act_arena_free(act_arena *arena);

/* Returns NULL, or what is wrong with the line. Its sound fields are used either way. */
const char *act_arena_apply(act_arena *arena, const act_line *line);

/* Brings the state's status timers and cast times to a Unix time. Call it before reading them. */
void act_arena_settle(act_arena *arena, int64_t unix_ms);

/* Whether the log has had the player that `viewer` names. */
bool act_arena_found_viewer(const act_arena *arena);

/* Answers the special names that a log can: the time, waymarks and markers. */
tx_answer act_arena_answer(const act_arena *arena, act_text body, tx_reply *reply);

#endif
