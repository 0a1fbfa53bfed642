/* The simulator's stand-ins for what a player has set up around a pack: seats, saved settings, the
 * configuration file, and the plugins that answer for the game. No script is ever run. */
#ifndef TX_SIMULATION_INSTALLED_H
#define TX_SIMULATION_INSTALLED_H

#include "base/map.h"
#include "pack/configuration.h"
#include "trigex/simulate.h"

struct tx_loaded_pack;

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
    bool is_preset; /* the state had myIdx before the first pack could set it */
    bool has_had_packs;
    uint32_t claimant, claimed_seat;
    tx_roster roster; /* as last looked at */

    uint32_t count, ids[TX_PARTY_SIZE]; /* the latest seating */
    char listing[TX_PARTY_SIZE * 64];   /* the same in words: "MT Alma Reed, ST ..." */
    uint32_t stored_ids[TX_PARTY_SIZE], stored_player;
} tx_seats;

/* The recent echo lines with one text. They pair oldest first, so the paired ones expire first. */
typedef struct tx_echo_count {
    int64_t unpaired; /* positive if packs made them, and negative if they are the log's */
    int64_t paired;
} tx_echo_count;

typedef struct tx_echoes {
    tx_map counts;      /* by text */
    tx_map recent;      /* how many of those lines there are, by a time and a text, oldest first */
    int32_t utc_offset; /* of the log's last line */
} tx_echoes;

/* ---- installed.c ---- */

/* Takes in the packs that are new, before they see an event. */
void tx_install_packs(tx_simulator *sim);

/* Queues the triggers that a configuration file names for start-up. */
void tx_fire_startup_triggers(tx_simulator *sim, const tx_configuration *configuration);

/* Looks at a line once the world has applied it. False if the line is to make no events. */
bool tx_admit_line(tx_simulator *sim, const tx_line *line);

/* Notes the callbacks that a script would have registered, from its expanded text. */
bool tx_register_callbacks(tx_simulator *sim, tx_str text);

/* Answers ecallback:, _const and _pluginversion. False for what it does not know. */
bool tx_answer_installed(const tx_simulator *sim, const char *name, const char *index,
                         tx_reply *reply);

/* ---- settings.c ---- */

/* Gives the notes on a pack's settings forms, and the first time their defaults. */
void tx_fill_forms(tx_simulator *sim, struct tx_loaded_pack *pack);

/* ---- substitutions.c ---- */

/* These two are for the current firing. Texts and numbers get theirs through tx_sim_compile(). */
bool tx_substitute(tx_simulator *sim, tx_substitution_scope scope, tx_str *text);
void tx_substitute_captures(tx_simulator *sim);

/* Compiles text of a pack, which has to work in Triggernometry unless additions are allowed. */
tx_program *tx_sim_compile(tx_simulator *sim, tx_mode mode, tx_str source);

/* ---- echoes.c ---- */

/* Adds the events of a chat line, if that is what the current firing's callback asks for. */
bool tx_make_echo(tx_simulator *sim, tx_str name, tx_str command);

/* Takes an echo line of the log. False if a pack has just made the same line. */
bool tx_hear_echo(tx_simulator *sim, tx_str text);

/* ---- seats.c ---- */

/* Stores the variables for the party as it is now, unless they have been stored for it. */
void tx_update_seats(tx_simulator *sim);

/* Follows a line of that type, and the text of an echo. They are for tx_admit_line(). */
void tx_follow_seats(tx_simulator *sim, unsigned line_type);
bool tx_hear_claim(tx_simulator *sim, tx_str echo);

/* Gives the note that lists the latest seating, or says why there has been none. */
void tx_note_seats(tx_simulator *sim);

#endif
