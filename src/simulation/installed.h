/* The simulator's stand-ins for what a player has set up around a pack: seats, saved settings, the
 * configuration file, and the plugins that answer for the game. No script is ever run. */
#ifndef TX_SIMULATION_INSTALLED_H
#define TX_SIMULATION_INSTALLED_H

#include "base/map.h"
#include "trigex/simulate.h"

/* The players of tx_simulator_set_seats(), which a simulator shares with its copies. */
typedef struct tx_given_seats {
    size_t count;
    char players[TX_PARTY_SIZE][128];
} tx_given_seats;

/* All that a seating is worked out from. It is compared as bytes, so it has no padding. */
typedef struct tx_roster {
    uint32_t count, ids[TX_PARTY_SIZE], jobs[TX_PARTY_SIZE], name_hashes[TX_PARTY_SIZE];
    uint32_t player, owner;
} tx_roster;

/* What a run knows of seats. These are plain values, which a copy takes as they are. */
typedef struct tx_seats {
    bool is_read;   /* a loaded pack reads myIdx */
    bool is_preset; /* the state had myIdx before the run */
    uint32_t claimant, claimed_seat;
    tx_roster roster; /* as last looked at */

    uint32_t count, ids[TX_PARTY_SIZE]; /* the latest seating */
    char listing[TX_PARTY_SIZE * 64];   /* the same in words: "MT Alma Reed, ST ..." */
    uint32_t stored_ids[TX_PARTY_SIZE], stored_player;
} tx_seats;

/* ---- installed.c ---- */

/* Takes in the packs that are new, before they see an event. */
void tx_install_packs(tx_simulator *sim);

/* Looks at a line once the world has applied it. False if the line is to make no events. */
bool tx_admit_line(tx_simulator *sim, const tx_line *line);

/* ---- seats.c ---- */

/* Stores the variables for the party as it is now, unless they have been stored for it. */
void tx_update_seats(tx_simulator *sim);

/* Follows a line of that type, and the text of an echo. They are for tx_admit_line(). */
void tx_follow_seats(tx_simulator *sim, unsigned line_type);
bool tx_hear_claim(tx_simulator *sim, tx_str echo);

/* Gives the note that lists the latest seating, or says why there has been none. */
void tx_note_seats(tx_simulator *sim);

#endif
