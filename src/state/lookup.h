/* What the rest of the library asks of a state. The look-ups neither change it nor allocate,
 * and go on to its bases for what it lacks. The state may be NULL. */
#ifndef TX_STATE_LOOKUP_H
#define TX_STATE_LOOKUP_H

#include "base/error.h"
#include "state/collection.h"

/* The hash that a store files a name under, so that a program can work it out once. It does not
 * depend on the state. */
uint32_t tx_name_hash(tx_store store, tx_str name);

/* NULL if the name is not set. Captures are TX_IS_GAME_TEXT. */
const tx_value *tx_state_value(const tx_state *state, tx_store store, tx_str name, uint32_t hash);
const tx_collection *tx_state_collection(const tx_state *state, tx_store store, tx_str name,
                                         uint32_t hash);

/* NaN if it is not set. */
double tx_state_time(const tx_state *state, tx_time which);

/* The item that a running action has reached; see tx_set_cursor(). */
typedef struct tx_cursor {
    bool is_set;
    tx_store store;
    tx_value name; /* a stored text */
    size_t column, row;
} tx_cursor;

/* NULL if there is none. */
const tx_cursor *tx_state_cursor(const tx_state *state);

/* The nearest state that has entities, a player, or a party order; NULL if none has. */
const tx_state *tx_state_with_entities(const tx_state *state);
const tx_state *tx_state_with_player(const tx_state *state);
const tx_state *tx_state_with_party(const tx_state *state);

/* Whether a capture's name holds ':', '[' or '.'. Captures are looked up first, so one named "v:x"
 * shadows the variable, and no compiled step can be trusted. */
bool tx_has_shadowing_captures(const tx_state *state);

/* Between these two, every change to the state or its bases is refused. They nest, and are safe
 * across threads. */
void tx_state_lock(tx_state *state);
void tx_state_unlock(tx_state *state);

typedef struct tx_capture_name {
    tx_str text;
    uint32_t hash;
    size_t group; /* the number of the regex group that it stands for */
} tx_capture_name;

/* Makes the groups of a match in valid UTF-8 the only captures, or fails and changes nothing. */
bool tx_replace_captures(tx_state *state, const tx_capture_name *names, size_t count,
                         tx_str subject, const tx_group *groups, tx_error *error);

/* services has every default filled in. Both are copied. */
tx_state *tx_state_make(const tx_allocator *allocator, const tx_services *services);

#endif
