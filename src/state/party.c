#include "state/party.h"

#include "base/number.h"
#include "syntax/arguments.h"

static const uint8_t default_jobs[] = {19, 1,  21, 3,  32, 37, 24, 6,  28, 33, 40, 20, 2,  22, 4,
                                       30, 29, 34, 39, 23, 5,  31, 38, 25, 7,  27, 26, 35, 36};

size_t tx_job_rank(const tx_party_rule *rule, double id)
{
    size_t rank = 0;
    while (rank < rule->job_count && rule->jobs[rank] != id)
        rank++;
    return rank;
}

/* As in Triggernometry, a repeat and what is no number are passed over. */
static void read_jobs(tx_str list, tx_party_rule *rule)
{
    tx_splitter fields = tx_split(list, TX_STR(","));
    for (tx_field field; tx_next_field(&fields, &field);) {
        int32_t id;
        if (!field.quoted && tx_read_int(field.text, &id) && id >= 0 && id <= UINT8_MAX &&
            tx_job_rank(rule, id) == rule->job_count)
            rule->jobs[rule->job_count++] = (uint8_t)id;
    }
}

void tx_find_party_rule(const tx_state *state, tx_party_rule *rule)
{
    const tx_str name = TX_STR(TX_PARTY_SETTING);
    const tx_value *value =
        tx_state_value(state, TX_SPECIALS, name, tx_name_hash(TX_SPECIALS, name));
    tx_str setting = value ? tx_value_text(value) : TX_STR(""), mode;
    tx_next_name(&setting, &mode);
    rule->puts_player_first = !tx_str_equal(mode, TX_STR("CustomFull"));
    rule->sorts = !tx_str_equal(mode, TX_STR("Legacy"));
    rule->job_count = 0;
    if (tx_str_starts(mode, TX_STR("Custom")) || !rule->sorts)
        read_jobs(setting, rule);
    if (rule->job_count == 0) {
        memcpy(rule->jobs, default_jobs, sizeof default_jobs);
        rule->job_count = sizeof default_jobs;
    }
}
