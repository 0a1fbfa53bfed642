/* Playing a log to every member of the party, however often the party changes.
 *
 * The lead plays as no one in particular, so its variables hold only what is true for everybody.
 * Someone who joins gets a copy of its run, and someone who leaves is dropped, so that there are
 * never more than nine runs. The lead plays each line first, and the members reuse its work: they
 * copy what the line did to its world, and skip the regexes that did not match. Mostly that is all
 * of them, and the members are then not shown the line at all.
 *
 * A log lists the party only after the zone's line and the players' own, and packs set themselves
 * up on those. So the copy is taken from before the lead-in, which mostly begins with the zone's
 * line, and the new member then plays those lines as themselves. */
#include <stdio.h>

#include "base/utf8.h"
#include "simulation/timeline.h"

/* A lead-in starts afresh after this many bytes of log, which is over a thousand lines. */
enum { LONGEST_LEAD_IN = 320 << 10 };

/* ---- The lead-in ---- */

static void start_lead_in(tx_timeline *t)
{
    tx_party_run *party = &t->party;
    tx_settle_rows(t, t->lead->now);
    tx_arena_reset(&party->arena);
    party->line_count = party->bytes = 0;
    party->has_served = false;
    t->lead->leads_party = true;
    if (party->before)
        tx_timeline_check(t, tx_simulator_restore(party->before, t->lead, NULL));
    else
        tx_timeline_has(t, (party->before = tx_simulator_copy(t->lead, NULL, NULL)) != NULL);
}

static void keep_line(tx_timeline *t, const tx_line *line)
{
    tx_party_run *party = &t->party;
    const tx_line *kept = tx_keep_line(&party->arena, line);
    tx_timeline_has(
        t, kept && TX_PUSH(&t->allocator, party->lines, party->line_count, party->capacity, kept));
    party->bytes += line->network.length;
}

static void catch_up(tx_timeline *t, tx_simulator *sim)
{
    sim->shared->line_may_match = true;
    for (size_t i = 0; i < t->party.line_count; i++)
        tx_timeline_check(t, tx_simulator_play(sim, t->party.lines[i], NULL));
    tx_timeline_check(t, tx_simulator_run_until(sim, t->lead->now, NULL));
    t->party.has_served = true;
}

/* ---- Joining and leaving ---- */

static void hear_member(void *user, const tx_report *report)
{
    tx_member *member = user;
    if (!member->is_silent)
        tx_timeline_hear(member->timeline, report, member->name);
}

static void count_members_firing(void *user, const tx_report *report)
{
    tx_member *member = user;
    if (!member->is_silent)
        tx_timeline_count_firing(member->timeline, report);
}

/* The first party of a log is taken to have been together from its start, as an excerpt may list it
 * late. Those who join later were elsewhere during their lead-in, so nothing of that is shown. */
static void join(tx_timeline *t, const tx_entity *entity)
{
    tx_party_run *party = &t->party;
    tx_member *member = party->members;
    while (member->sim)
        member++;
    tx_simulator *spare = member->spare;
    if (spare)
        tx_timeline_check(t, tx_simulator_restore(spare, party->before, NULL));
    *member = (tx_member){t, spare ? spare : tx_simulator_copy(party->before, hear_member, member),
                          .id = tx_entity_id(entity), .is_silent = party->is_known};
    if (!tx_timeline_has(t, member->sim))
        return;
    party->count++;
    char id[sizeof "10FF0001"];
    snprintf(id, sizeof id, "%08X", (unsigned)member->id);
    tx_copy_cut(member->name, sizeof member->name,
                entity->name.length > 0 ? tx_value_text(&entity->name) : tx_str_of(id));
    member->sim->lead = t->lead;
    member->sim->count_firing = count_members_firing;
    tx_timeline_check(t, tx_world_set_player(member->sim->world, id, NULL));
    catch_up(t, member->sim);
    member->is_silent = false;
}

static void dismiss(tx_party_run *party, tx_member *member)
{
    party->count--;
    member->spare = member->sim;
    member->sim = NULL;
}

static bool is_member(const tx_party_run *party, uint32_t id)
{
    for (size_t i = 0; i < TX_PARTY_SIZE; i++)
        if (party->members[i].sim && party->members[i].id == id)
            return true;
    return false;
}

/* Follows the party as the lead now knows it. Without one, the log's writer is alone. A member who
 * is in another zone has no entity yet, and joins when they come. Returns whether anyone left. */
static bool follow_party(tx_timeline *t)
{
    tx_party_run *party = &t->party;
    const tx_world *world = t->lead->world;
    uint32_t writer = world->writer ? world->writer : tx_player(t->start->state);
    const uint32_t *ids = world->party_count > 0 ? world->members : &writer;
    size_t count = world->party_count > 0 ? world->party_count : 1;
    bool has_shrunk = false;
    for (tx_member *member = party->members; member < party->members + TX_PARTY_SIZE; member++) {
        if (!member->sim || tx_is_listed(ids, count, member->id))
            continue;
        if (!has_shrunk)
            tx_run_party_until(t, t->lead->now);
        dismiss(party, member);
        has_shrunk = true;
    }
    for (size_t i = 0; i < count && !t->out_of_memory; i++) {
        const tx_entity *entity =
            is_member(party, ids[i]) ? NULL : tx_entity_as_stored(world->state, ids[i]);
        if (!entity)
            continue;
        tx_run_party_until(t, t->lead->now);
        join(t, entity);
    }
    party->is_known |= world->party_count > 0;
    return has_shrunk;
}

/* ---- Playing ---- */

/* Until the party is known, a member may yet join who has rows for the lead-in. */
static void settle_if_known(tx_timeline *t)
{
    if (t->party.is_known)
        tx_settle_rows(t, t->lead->now);
}

void tx_run_party_until(tx_timeline *t, double time)
{
    for (size_t i = 0; i < TX_PARTY_SIZE; i++)
        if (t->party.members[i].sim)
            tx_timeline_check(t, tx_simulator_run_until(t->party.members[i].sim, time, NULL));
    settle_if_known(t);
}

/* A lead-in also ends once it has served and someone leaves. So no line is caught up on by more
 * than about one party, and the time that a log takes stays in proportion to its length. */
void tx_play_to_party(tx_timeline *t, const tx_line *line)
{
    enum { ZONE_LINE = 1 };
    tx_party_run *party = &t->party;
    if (!party->before ||
        (line->type == ZONE_LINE && (party->is_known || t->lead->world->has_zone_line)))
        start_lead_in(t);
    t->lead->shared->line_may_match = false;
    tx_timeline_check(t, tx_simulator_play(t->lead, line, NULL));
    if (t->out_of_memory)
        return;
    bool may_have_changed = party->line_count == 0 || !t->lead->world->simple.is_all;
    bool has_shrunk = may_have_changed && follow_party(t);
    for (size_t i = 0; i < TX_PARTY_SIZE; i++)
        if (party->members[i].sim)
            tx_timeline_check(t, tx_simulator_play(party->members[i].sim, line, NULL));
    settle_if_known(t);
    keep_line(t, line);
    unsigned changes = tx_world_changes(t->lead->world);
    if ((has_shrunk && party->has_served) || party->bytes > LONGEST_LEAD_IN ||
        (changes & TX_PULL_ENDED && !(changes & TX_ZONE_ENTERED)))
        start_lead_in(t);
}

void tx_disband(tx_timeline *t)
{
    tx_party_run *party = &t->party;
    for (size_t i = 0; i < TX_PARTY_SIZE; i++) {
        tx_simulator_free(party->members[i].sim);
        tx_simulator_free(party->members[i].spare);
    }
    t->lead->leads_party = false;
    tx_simulator_free(party->before);
    tx_arena_free(&party->arena);
    tx_free(&t->allocator, party->lines, party->capacity * sizeof(tx_line *));
    *party = (tx_party_run){.arena = party->arena};
}
