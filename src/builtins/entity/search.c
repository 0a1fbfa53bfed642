/* Finding the entity that ${_me}, ${_tgt}, ${_entity[key]} or ${_party[key]} means. */
#include "builtins/call.h"
#include "state/entity.h"
#include "state/party.h"

enum { LOWEST_ID = 0x10000000, MOST_HOST_ENTITIES = 1 << 20 };

/* Sets *entity to the one that the host filled, or to NULL. */
static bool take_answer(tx_call *call, tx_answer answer, const tx_entity *filled,
                        const tx_entity **entity)
{
    *entity = answer == TX_FOUND ? filled : NULL;
    if (filled->ran_out_of_memory)
        return tx_fail_memory(call->error);
    return answer == TX_FOUND || answer == TX_NOT_FOUND ||
           tx_fail(call->error, TX_ERROR_HOST, "the host failed to look up an entity");
}

static bool next_from_host(tx_call *call, tx_entity_cursor *cursor, const tx_entity **entity)
{
    *entity = NULL;
    if (!call->host->entity_at)
        return true;
    if (cursor->host_index == MOST_HOST_ENTITIES)
        return tx_fail(call->error, TX_ERROR_HOST, "the host's list of entities does not end");
    if (!cursor->blank && !(cursor->blank = tx_blank_entity(call->arena)))
        return tx_fail_memory(call->error);
    tx_wipe_entity(cursor->blank);
    tx_enter_host(call);
    tx_answer answer = call->host->entity_at(call->host->user, cursor->host_index++, cursor->blank);
    tx_leave_host(call);
    return take_answer(call, answer, cursor->blank, entity);
}

static bool is_wanted(const tx_entity_cursor *cursor, const tx_entity *entity)
{
    return !cursor->party_only || entity->numbers[TX_P_IN_PARTY] != 0;
}

bool tx_next_entity(tx_call *call, tx_entity_cursor *cursor, const tx_entity **entity)
{
    while (!cursor->past_state) {
        if (!tx_charge_scan(call, TX_SCAN_PER_ENTITY))
            return false;
        *entity = cursor->last = tx_entity_after(call->state, cursor->last);
        cursor->past_state = !*entity;
        if (*entity && is_wanted(cursor, *entity))
            return true;
    }
    /* An entity that the state has too is skipped: the state's copy was the candidate. */
    do {
        if (!next_from_host(call, cursor, entity))
            return false;
    } while (*entity &&
             (!is_wanted(cursor, *entity) ||
              tx_entity_find(tx_state_with_entities(call->state), tx_entity_id(*entity))));
    return true;
}

/* A host that can only list its entities is searched. */
static bool ask_host_by_id(tx_call *call, uint32_t id, const tx_entity **found)
{
    if (!call->host->entity_by_id) {
        tx_entity_cursor cursor = {0};
        while (next_from_host(call, &cursor, found))
            if (!*found || tx_entity_id(*found) == id)
                return true;
        return false;
    }
    tx_entity *blank = tx_blank_entity(call->arena);
    if (!blank)
        return tx_fail_memory(call->error);
    tx_enter_host(call);
    tx_answer answer = call->host->entity_by_id(call->host->user, id, blank);
    tx_leave_host(call);
    if (tx_entity_id(blank) == 0)
        blank->numbers[TX_P_ID] = id;
    return take_answer(call, answer, blank, found);
}

bool tx_find_entity_by_id(tx_call *call, uint32_t id, const tx_entity **found)
{
    *found = tx_entity_find(tx_state_with_entities(call->state), id);
    return *found || id == 0 || ask_host_by_id(call, id, found);
}

static bool comes_before(const tx_party_rule *rule, const tx_entity *a, const tx_entity *b)
{
    size_t rank = tx_job_rank(rule, a->numbers[TX_P_JOB_ID]),
           other = tx_job_rank(rule, b->numbers[TX_P_JOB_ID]);
    return rule->sorts && (rank != other ? rank < other : tx_entity_id(a) > tx_entity_id(b));
}

/* By default the player comes first, and then the others by job and by falling ID. */
static bool find_by_rule(tx_call *call, size_t place, const tx_entity **found)
{
    const tx_entity *order[TX_PARTY_SIZE + 1] = {0}, *member;
    uint32_t player = tx_player(tx_state_with_player(call->state));
    if (!tx_find_entity_by_id(call, player, &order[0]))
        return false;
    tx_party_rule rule;
    tx_find_party_rule(call->state, &rule);
    bool has_player = order[0] != NULL;
    size_t first = has_player && rule.puts_player_first, count = has_player;
    for (tx_entity_cursor cursor = {.party_only = true}; place > first;) {
        if (!tx_next_entity(call, &cursor, &member) ||
            !tx_charge_scan(call, TX_SCAN_PER_PARTY_MEMBER))
            return false;
        if (!member)
            break;
        if (has_player && tx_entity_id(member) == player)
            continue;
        size_t at = count;
        for (; at > first && comes_before(&rule, member, order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = member;
        count += count < place;
        if (at < place)
            cursor.blank = NULL; /* or the host would overwrite this member with the next */
    }
    *found = order[place - 1];
    return true;
}

static bool find_by_place(tx_call *call, size_t place, const tx_entity **found)
{
    uint32_t order[TX_PARTY_SIZE] = {0};
    return tx_party_order(tx_state_with_party(call->state), order) > 0
               ? tx_find_entity_by_id(call, order[place - 1], found)
               : find_by_rule(call, place, found);
}

size_t tx_party(const tx_state *state, const tx_entity *members[TX_PARTY_SIZE])
{
    /* Without a host to ask, the search neither allocates nor fails. */
    tx_call call = {.state = state, .host = &(tx_host){0}, .scan_left = UINT64_MAX};
    size_t last = 0;
    for (size_t place = 1; place <= TX_PARTY_SIZE; place++)
        if (find_by_place(&call, place, &members[place - 1]) && members[place - 1])
            last = place;
    return last;
}

/* Names may hold a parenthesis too, but only at the start or after a space. */
bool tx_is_filter(tx_str key)
{
    for (size_t i = 0; i < key.length; i++) {
        char c = key.data[i];
        if (c == '=' || c == '<' || c == '>' || c == '&' || c == '|' ||
            (c == '(' && i > 0 && key.data[i - 1] != ' '))
            return true;
    }
    return false;
}

static TX_FLATTEN bool next_named(tx_call *call, tx_str name, tx_entity_cursor *cursor,
                                  const tx_entity **found)
{
    while (tx_next_entity(call, cursor, found))
        if (!*found || tx_scan_equal(call, tx_value_text(&(*found)->name), name))
            return true;
    return false;
}

bool tx_next_match(tx_call *call, tx_str key, tx_entity_cursor *cursor, const tx_entity **found)
{
    uint64_t id;
    if (tx_read_bits(key, 4, &id) && id >= LOWEST_ID && id <= UINT32_MAX) {
        *found = NULL;
        if (!cursor->past_state && !tx_find_entity_by_id(call, (uint32_t)id, found))
            return false;
        cursor->past_state = true;
        if (*found && !is_wanted(cursor, *found) &&
            id != tx_player(tx_state_with_player(call->state)))
            *found = NULL;
        return true;
    }
    if (tx_is_filter(key))
        return call->hooks->filter(call, key, cursor, found);
    return next_named(call, key, cursor, found);
}

static bool find_by_key(tx_call *call, bool party_only, tx_str key, const tx_entity **found)
{
    int32_t place;
    if (party_only && tx_read_strict_int(key, &place) && place >= 1 && place <= TX_PARTY_SIZE)
        return find_by_place(call, (size_t)place, found);
    return tx_next_match(call, key, &(tx_entity_cursor){.party_only = party_only}, found);
}

static bool find(tx_call *call, tx_entity_source source, tx_str key, const tx_entity **found)
{
    if (source == TX_ENTITY_ANY || source == TX_ENTITY_PARTY)
        return find_by_key(call, source == TX_ENTITY_PARTY, key, found);
    if (!tx_find_entity_by_id(call, tx_player(tx_state_with_player(call->state)), found))
        return false;
    return source == TX_ENTITY_ME || !*found ||
           tx_find_entity_by_id(call, (uint32_t)(*found)->numbers[TX_P_TARGET_ID], found);
}

bool tx_find_entity(tx_call *call, tx_entity_source source, tx_str key, const tx_entity **found)
{
    if (!find(call, source, key, found))
        return false;
    if (!*found)
        call->missed = true;
    return true;
}
