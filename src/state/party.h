/* How Triggernometry sorts a party that has no explicit order. */
#ifndef TX_STATE_PARTY_H
#define TX_STATE_PARTY_H

#include "state/state.h"

/* The special name that holds the user's setting: a mode, a space, and job IDs between commas. */
#define TX_PARTY_SETTING "_ffxivpartyorder"

typedef struct tx_party_rule {
    bool puts_player_first, sorts;
    size_t job_count;
    uint8_t jobs[UINT8_MAX + 1];
} tx_party_rule;

/* Triggernometry's default, unless the state has the setting. The state may be NULL. */
void tx_find_party_rule(const tx_state *state, tx_party_rule *rule);

/* The job's place. Jobs that the rule does not list are all tied for the last one. */
size_t tx_job_rank(const tx_party_rule *rule, double id);

#endif
