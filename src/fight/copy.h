/* Copying a world, so that a run can be taken up again from there. */
#ifndef TX_FIGHT_COPY_H
#define TX_FIGHT_COPY_H

#include "fight/world.h"

/* Makes a world and its state the same as another world and its state. Its warnings still go where
 * they went. After a failure it has only some of the entities and variables. */
bool tx_assign_world(tx_world *to, const tx_world *from, tx_error *error);

/* Makes the change that `lead` has just made for the same line, if that was a simple one. Returns
 * false, having changed nothing, if the world must read the line for itself. */
bool tx_copy_simple_change(tx_world *world, const tx_world *lead);

#endif
