/* Copying a whole state, so that a run can be taken up again from there. */
#ifndef TX_STATE_COPY_H
#define TX_STATE_COPY_H

#include "state/state.h"

/* Makes `to` hold what `from` holds: every store, the entities, the player, the party order and the
 * times. It keeps its own base and limits, and its entities have no trackers. After a failure it
 * holds only a part. */
bool tx_assign_state(tx_state *to, const tx_state *from, tx_error *error);

/* Adds a copy of an entity to a state, or overwrites the one that has its ID. */
bool tx_add_entity_copy(tx_state *to, const tx_entity *from, tx_error *error);

#endif
