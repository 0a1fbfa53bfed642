/* How one trigger leads to another. */
#ifndef TX_SIMULATION_CHAIN_H
#define TX_SIMULATION_CHAIN_H

#include "simulation/simulator.h"

/* Whom to credit for an action of the current firing. An action is a *relay* if all its text is one
 * capture that takes any words, and another trigger sent those. The credit is then that one's. */
tx_origin tx_origin_of(const tx_simulator *sim, const tx_action *action);

/* The same for an event that the running action makes. A line that is imitated has no origin. */
tx_origin tx_origin_of_event(const tx_simulator *sim, const tx_event *event);

/* An action that fires a trigger, or sends what it may match. */
typedef struct tx_link {
    tx_live_trigger *sender;
    const tx_action *action;
} tx_link;

/* The leftmost text that the trigger's regex needs, which names the message or the type of line
 * that it waits for. NULL if there is none, or no memory. */
const tx_literals *tx_first_literals(tx_arena *arena, const tx_live_trigger *trigger);

/* Finds a pack's links to a trigger whose first literals are `needed`, and returns how many. */
size_t tx_find_senders(const tx_loaded_pack *pack, const tx_live_trigger *receiver,
                       const tx_literals *needed, tx_link *links, size_t room);

#endif
