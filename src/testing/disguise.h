/* Making a log's lines safe to publish. All lines are learned from first, since a chat line may
 * name a player before any line gives that name an ID. */
#ifndef TX_TESTING_DISGUISE_H
#define TX_TESTING_DISGUISE_H

#include "base/builder.h"
#include "base/map.h"
#include "fight/line.h"

typedef enum tx_naming {
    TX_SEAT_NAMES, /* H1, Player 9 */
    TX_FULL_NAMES  /* First Healer, Player J: for regexes that take only what a name can be */
} tx_naming;

typedef struct tx_disguise {
    tx_naming naming;
    tx_map players; /* from an ID to the player's number, from 1; 0 until one is needed */
    tx_map words;   /* names, worlds and IDs, with their ASCII letters in lower case */
    uint32_t last_number;
    uint8_t is_start[1 << 13]; /* a bit for each pair of bytes that some word starts with */
    bool is_out_of_memory;
} tx_disguise;

void tx_start_disguise(tx_disguise *disguise, tx_arena *arena);

/* Whether the text has an address, a path, a long run of letters and digits, or a word for a
 * secret. */
bool tx_looks_secret(tx_str text);

/* Whether the line must be left out even if a trigger uses it: it is about the account or the
 * computer, or is chat that was private or looks secret. */
bool tx_is_private_line(const tx_line *line);

void tx_learn_players(tx_disguise *disguise, const tx_line *line);

/* Names a player for a seat, from 0. Others become "Player 9" and so on. */
void tx_give_seat(tx_disguise *disguise, uint32_t id, size_t seat);

void tx_add_alias(tx_disguise *disguise, uint32_t id, tx_builder *out);

/* Adds the network form of the line, without its hash. */
void tx_add_disguised_line(tx_disguise *disguise, const tx_line *line, tx_builder *out);

/* In text that a player has typed, half of a name and a world are replaced too. */
void tx_add_disguised_text(tx_disguise *disguise, tx_str text, bool was_typed, tx_builder *out);

#endif
