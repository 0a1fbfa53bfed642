/* Seats: which player is MT, ST, H1 and so on.
 *
 * In the game a pack asks for them on entering its zone, and keeps the answer in the variables
 * myIdx, party and pname. A log lists the party only after the zone's line, and an excerpt lacks
 * that line, so the simulator stores the variables unasked. It proposes an order by job, in which
 * the log's owner can claim another seat by typing "/e mt" or the like. */
#include <stdio.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "fight/world.h"
#include "simulation/simulator.h"
#include "state/game_text.h"
#include "state/jobs.h"
#include "state/letter_case.h"

enum { LIGHT_PARTY = 4 };

static const char *const seat_names[TX_PARTY_SIZE] = {"MT T1", "ST T2", "H1", "H2",
                                                      "D1",    "D2",    "D3", "D4"};

#define PHYSICAL_RANGED "BRD ARC MCH DNC"
#define CASTERS "BLM THM PCT RDM SMN ACN BLU"
static const char job_order[] = "WAR MRD PLD GLA DRK GNB WHM CNJ AST SGE SCH SAM MNK PGL DRG LNC "
                                "RPR NIN ROG VPR " PHYSICAL_RANGED " " CASTERS;

static bool has_seats(const tx_simulator *sim)
{
    return sim->shared->given_seats.count > 0 || (sim->seats.is_read && !sim->seats.is_preset);
}

static tx_str name_of(const tx_entity *entity)
{
    return tx_value_text(&entity->name);
}

/* ---- The proposal ---- */

static int place_of_job(const char *jobs, const tx_entity *entity)
{
    return tx_position_in(jobs,
                          tx_str_of(tx_job_of(entity->numbers[TX_P_JOB_ID])->names[TX_JOB_EN3]));
}

/* A job that is not listed has the place -1, which as unsigned is the last. */
static int by_job_and_name(void *state, const void *first, const void *second)
{
    const tx_entity *a = *(const tx_entity *const *)first, *b = *(const tx_entity *const *)second;
    unsigned left = (unsigned)place_of_job(job_order, a);
    unsigned right = (unsigned)place_of_job(job_order, b);
    if (left != right)
        return left < right ? -1 : 1;
    int order =
        tx_alphabetical_order(&((tx_state *)state)->services, name_of(a), name_of(b), false);
    return order ? order
                 : (tx_entity_id(a) > tx_entity_id(b)) - (tx_entity_id(a) < tx_entity_id(b));
}

static void change_places(const tx_entity **seated, size_t a, size_t b)
{
    const tx_entity *other = seated[a];
    seated[a] = seated[b];
    seated[b] = other;
}

static void propose(const tx_simulator *sim, const tx_entity **seated, size_t count)
{
    enum { D2 = 5, D3, D4 };
    tx_sort(seated, count, sizeof(tx_entity *), by_job_and_name, sim->state);
    if (count < TX_PARTY_SIZE)
        return;
    if (place_of_job(PHYSICAL_RANGED, seated[D2]) >= 0 && place_of_job(CASTERS, seated[D3]) >= 0 &&
        place_of_job(CASTERS, seated[D4]) >= 0)
        change_places(seated, D2, D3);
    const tx_seats *seats = &sim->seats;
    for (size_t i = 0; i < count && seats->claimant && seats->claimant == sim->world->writer; i++)
        if (tx_entity_id(seated[i]) == seats->claimant)
            change_places(seated, i, seats->claimed_seat);
}

/* ---- Who is there ---- */

static const tx_entity *find_player(const tx_state *state, tx_str wanted)
{
    const tx_registered *node = state->entities.first;
    while (node && !tx_goes_by((const tx_entity *)node, wanted))
        node = node->next;
    return (const tx_entity *)node;
}

/* Finds those who are to be seated, and returns their count. It is 0 if there can be no seating. */
static size_t find_members(const tx_simulator *sim, const tx_entity **members)
{
    const tx_given_seats *given = &sim->shared->given_seats;
    size_t count = given->count ? given->count : sim->world->party_count;
    if (count != LIGHT_PARTY && count != TX_PARTY_SIZE)
        return 0;
    for (size_t i = 0; i < count; i++) {
        members[i] = given->count ? find_player(sim->state, tx_str_of(given->players[i]))
                                  : tx_entity_as_stored(sim->state, sim->world->members[i]);
        if (!members[i] || (!given->count && members[i]->numbers[TX_P_JOB_ID] <= 0))
            return 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (members[earlier] == members[i])
                return 0;
    }
    return count;
}

static tx_roster roster_of(const tx_simulator *sim, const tx_entity **members, size_t count)
{
    tx_roster roster = {(uint32_t)count, .player = tx_player(sim->state),
                        .owner = sim->world->writer};
    for (size_t i = 0; i < count; i++) {
        roster.ids[i] = tx_entity_id(members[i]);
        roster.jobs[i] = (uint32_t)members[i]->numbers[TX_P_JOB_ID];
        roster.name_hashes[i] = tx_hash(name_of(members[i]));
    }
    return roster;
}

/* ---- The variables ---- */

static void store_number(tx_simulator *sim, const char *name, size_t number)
{
    char digit = (char)('0' + number);
    tx_sim_ok(sim, tx_set(sim->state, TX_SCALARS, name, &digit, 1, NULL));
}

static void store_member(tx_simulator *sim, const tx_entity *member)
{
    char id[sizeof "10FF0001"];
    snprintf(id, sizeof id, "%08X", (unsigned)tx_entity_id(member));
    tx_builder marked = tx_sim_start_text(sim);
    tx_str name;
    tx_add_marked(&marked, name_of(member), TX_STR(TX_GAME_MARK));
    tx_sim_finish_text(sim, &marked, &name);
    tx_sim_ok(sim, tx_list_push(sim->state, TX_LISTS, "party", id, TX_STRLEN, NULL));
    tx_sim_ok(sim, tx_list_push(sim->state, TX_LISTS, "pname", name.data, name.length, NULL));
}

static void store_seating(tx_simulator *sim, const tx_entity **seated, size_t count, size_t seat)
{
    tx_sim_ok(sim, tx_set_empty(sim->state, TX_LISTS, "party", NULL));
    tx_sim_ok(sim, tx_set_empty(sim->state, TX_LISTS, "pname", NULL));
    for (size_t i = 0; i < count; i++)
        store_member(sim, seated[i]);
    store_number(sim, "myIdx", seat);
    if (count < TX_PARTY_SIZE)
        return;
    store_number(sim, "myIdx_isG1", seat % 2);
    store_number(sim, "myIdx_isTH", seat <= 4);
    store_number(sim, "myIdx_isTM", (seat - 1) % 4 < 2);
}

/* Returns whether it differs from the seating before. A party of four has numbers for seats. */
static bool remember_seating(tx_seats *seats, const tx_entity **seated, size_t count)
{
    uint32_t ids[TX_PARTY_SIZE] = {0};
    char *end = seats->listing;
    for (size_t i = 0; i < count; i++) {
        char number[] = {(char)('1' + i), '\0'}, name[sizeof seats->listing / TX_PARTY_SIZE - 8];
        tx_copy_cut(name, sizeof name, name_of(seated[i]));
        end += snprintf(end, sizeof seats->listing / TX_PARTY_SIZE, "%s%.2s %s", i ? ", " : "",
                        count == TX_PARTY_SIZE ? seat_names[i] : number, name);
        ids[i] = tx_entity_id(seated[i]);
    }
    bool differs = memcmp(seats->ids, ids, sizeof ids) != 0;
    memcpy(seats->ids, ids, sizeof ids);
    seats->count = (uint32_t)count;
    return differs;
}

/* Storing only after a change lets a pack's own changes to the variables last. A timeline gives the
 * note itself, at its end, so that a day's log does not get one for every party. */
static void seat_party(tx_simulator *sim, bool is_claim)
{
    tx_seats *seats = &sim->seats;
    const tx_entity *seated[TX_PARTY_SIZE];
    sim->world->has_new_identity = false;
    size_t count = find_members(sim, seated);
    tx_roster roster = roster_of(sim, seated, count);
    bool is_same = memcmp(&roster, &seats->roster, sizeof roster) == 0;
    seats->roster = roster;
    if (count == 0 || (is_same && !is_claim))
        return;
    if (sim->shared->given_seats.count == 0)
        propose(sim, seated, count);
    bool is_new = remember_seating(seats, seated, count);
    bool is_stored = !is_claim && seats->stored_player == roster.player &&
                     memcmp(seats->stored_ids, seats->ids, sizeof seats->ids) == 0;
    for (size_t i = 0; i < count && !is_stored; i++) {
        if (seats->ids[i] != roster.player)
            continue;
        store_seating(sim, seated, count, i + 1);
        memcpy(seats->stored_ids, seats->ids, sizeof seats->ids);
        seats->stored_player = roster.player;
    }
    if (is_new && !sim->count_firing)
        tx_note_seats(sim);
}

void tx_update_seats(tx_simulator *sim)
{
    if (has_seats(sim))
        seat_party(sim, false);
}

/* Seats depend on the owner, the party and the player, and on names and jobs. */
void tx_follow_seats(tx_simulator *sim, unsigned type)
{
    enum { OWNER = 2, PARTY = 11 };
    if (sim->world->has_new_identity || sim->seats.roster.player != sim->state->player ||
        type == OWNER || type == PARTY)
        tx_update_seats(sim);
}

bool tx_hear_claim(tx_simulator *sim, tx_str echo)
{
    uint32_t seat = 0, owner = sim->world->writer;
    while (seat < TX_PARTY_SIZE && !tx_is_among(seat_names[seat], echo))
        seat++;
    if (seat == TX_PARTY_SIZE || !has_seats(sim))
        return true;
    if (sim->shared->given_seats.count > 0)
        return false;
    sim->seats.claimant = owner;
    sim->seats.claimed_seat = seat;
    seat_party(sim, true);
    return !sim->world->wanted_player[0] || (owner && owner == tx_player(sim->state));
}

/* ---- For the host ---- */

void tx_note_seats(tx_simulator *sim)
{
    const tx_given_seats *given = &sim->shared->given_seats;
    const tx_seats *seats = &sim->seats;
    size_t known = 0;
    while (known < given->count && find_player(sim->state, tx_str_of(given->players[known])))
        known++;
    char text[sizeof seats->listing + 128];
    const char *why = known == given->count && known > 0
                          ? N_("no seats were given out, since --seats names one player twice")
                          : N_("no seats were given out, since there was no party of 4 or 8 whose "
                               "jobs were all known; name the players with --seats");
    if (seats->count > 0)
        snprintf(text, sizeof text, N_("the seats are %s; --seats chooses others"), seats->listing);
    else if (known < given->count)
        snprintf(text, sizeof text, N_("no seats were given out, since '%s' of --seats is missing"),
                 given->players[known]);
    else
        tx_copy_cut(text, sizeof text, tx_str_of(why));
    if (has_seats(sim))
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_NOTE,
                                       .kind = seats->count > 0 ? "seats" : "no-seats",
                                       .text = text});
}

static bool add_given_player(tx_given_seats *given, tx_str player)
{
    if (given->count == TX_PARTY_SIZE || player.length - 1 >= sizeof given->players[0] - 1)
        return false;
    for (size_t i = 0; i < given->count; i++)
        if (tx_str_equal_nocase(tx_str_of(given->players[i]), player))
            return false;
    memcpy(given->players[given->count++], player.data, player.length);
    return true;
}

static bool read_given_seats(tx_str players, tx_given_seats *given, tx_error *error)
{
    bool ok = tx_utf8_fault(players) == TX_NOWHERE;
    for (bool has_more = true; ok && has_more;) {
        tx_str player;
        has_more = tx_str_cut(players, TX_STR(","), &player, &players);
        ok = add_given_player(given, tx_trim(player));
    }
    return (ok && (given->count == LIGHT_PARTY || given->count == TX_PARTY_SIZE)) ||
           tx_fail(error, TX_ERROR_USAGE,
                   "the seats must be 4 or 8 different names or IDs, with commas between");
}

tx_status tx_simulator_set_seats(tx_simulator *sim, const char *players, tx_error *error)
{
    tx_shared *shared = sim->shared;
    tx_given_seats given = {0};
    if (players && players[0] && !read_given_seats(tx_str_of(players), &given, error))
        return TX_ERROR_USAGE;
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    if (memcmp(&given, &shared->given_seats, sizeof given) != 0) {
        shared->given_seats = given;
        shared->generation++;
        for (tx_simulator *copy = shared->simulators; copy; copy = copy->next_copy) {
            copy->seats.roster = (tx_roster){0};
            copy->world->has_new_identity = true;
        }
    }
    return tx_sim_end(sim, error);
}

size_t tx_simulator_seats(const tx_simulator *sim, uint32_t ids[TX_PARTY_SIZE])
{
    memcpy(ids, sim->seats.ids, sizeof sim->seats.ids);
    return sim->seats.count;
}
