/* What the VM asks of a state. None of it changes the state or allocates. */
#ifndef TX_STATE_LOOKUP_H
#define TX_STATE_LOOKUP_H

#include "base/memory.h"
#include "state/collection.h"

/* The hash that a store files a name under, so that a program can work it out once. It does not
 * depend on the state. */
uint32_t tx_name_hash(tx_store store, tx_str name);

/* NULL if the name is not set, or if state is NULL. Captures are TX_IS_GAME_TEXT. */
const tx_value *tx_state_value(const tx_state *state, tx_store store, tx_str name, uint32_t hash);
const tx_collection *tx_state_collection(const tx_state *state, tx_store store, tx_str name,
                                         uint32_t hash);

/* Whether a capture's name holds ':', '[' or '.', so that it could hide another kind of body. */
bool tx_state_has_odd_captures(const tx_state *state);

/* Between these two, every change to the state is refused. They nest, and are safe across threads.
 */
void tx_state_lock(tx_state *state);
void tx_state_unlock(tx_state *state);

/* services has every default filled in. Both are copied. */
tx_state *tx_state_make(const tx_allocator *allocator, const tx_services *services);

#endif
