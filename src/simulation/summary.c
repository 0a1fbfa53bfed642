/* A timeline's summary: the log's pulls and players, and the counts of a run's effects. */
#include "floor/reader.h"
#include "simulation/timeline.h"

const char *tx_outcome_of(const tx_pull *pull)
{
    static const char *const outcomes[] = {[TX_PULL_RUNNING] = N_("unfinished"),
                                           [TX_PULL_WIPE] = N_("wipe"),
                                           [TX_PULL_VICTORY] = N_("victory"),
                                           [TX_PULL_LEFT] = N_("left"),
                                           [TX_PULL_UNSEALED] = N_("unsealed")};
    return outcomes[pull->outcome];
}

/* ---- Pulls and their players ---- */

static void add_to_logs_players(tx_timeline *t, tx_timeline_player player)
{
    if (tx_map_get(&t->known_players, TX_KEY(player.id)))
        return;
    tx_timeline_has(t, TX_PUSH(&t->allocator, t->players, t->summary.player_count,
                               t->player_capacity, player) &&
                           tx_map_put(&t->known_players, TX_KEY(player.id)));
    t->summary.players = t->players;
}

static bool is_present(const tx_world *world, const tx_entity *entity)
{
    uint32_t id = tx_entity_id(entity);
    return tx_is_listed(world->members, world->party_count, id) ||
           (world->party_count <= 1 && tx_is_player(id));
}

static bool has_player(const tx_timeline_pull *pull, uint32_t id)
{
    for (size_t i = 0; i < pull->player_count; i++)
        if (pull->players[i].id == id)
            return true;
    return false;
}

void tx_note_players(tx_timeline *t, tx_timeline_pull *pull)
{
    enum { MOST_PLAYERS = 512 }; /* more than the game shows at once */
    const tx_world *world = t->lead->world;
    tx_timeline_player *players = (tx_timeline_player *)pull->players;
    size_t capacity = pull->player_count;
    for (const tx_registered *node = world->state->entities.first;
         node && pull->player_count < MOST_PLAYERS; node = node->next) {
        const tx_entity *entity = (const tx_entity *)node;
        if (!is_present(world, entity) || has_player(pull, tx_entity_id(entity)))
            continue;
        tx_timeline_player player = {tx_timeline_text(t, &t->arena, entity->name.data),
                                     tx_entity_id(entity)};
        tx_timeline_has(t, TX_PUSH(&t->arena, players, pull->player_count, capacity, player));
        pull->players = players;
        add_to_logs_players(t, player);
    }
}

static void note_pull(tx_timeline *t, const tx_pull *pull, unsigned changes)
{
    tx_timeline_summary *summary = &t->summary;
    if (changes & TX_PULL_STARTED && pull->number > summary->pull_count) {
        if (!tx_timeline_has(t, TX_PUSH(&t->allocator, t->pulls, summary->pull_count,
                                        t->pull_capacity, (tx_timeline_pull){0})))
            return;
        summary->pulls = t->pulls;
    }
    if (summary->pull_count == 0)
        return;
    tx_timeline_pull *last = &t->pulls[summary->pull_count - 1];
    const char *zone = last->pull.zone;
    last->pull = *pull;
    last->pull.zone = changes & TX_PULL_STARTED ? tx_timeline_text(t, &t->arena, pull->zone) : zone;
    last->outcome = tx_outcome_of(pull);
    if (changes & TX_PULL_STARTED)
        last->time = pull->start - t->lead->origin;
    if (changes & (TX_PULL_STARTED | TX_PULL_ENDED))
        tx_note_players(t, last);
}

void tx_note_line(tx_timeline *t, const tx_line *line)
{
    tx_timeline_summary *summary = &t->summary;
    if (++t->lines <= summary->lines)
        return;
    if (summary->lines++ == 0) {
        summary->first_time = tx_line_time(line);
        summary->utc_offset = t->utc_offset;
    }
    summary->length = t->lead->now;
    if (line->type < TX_LINE_TYPES)
        t->has_type[line->type] = true;
    const tx_pull *pull = tx_world_pull(t->lead->world);
    if (pull)
        note_pull(t, pull, tx_world_changes(t->lead->world));
}

/* ---- Effects ---- */

static void count_not_run(tx_timeline *t, const char *kind, const char *name)
{
    const char *texts[] = {kind, name};
    size_t *place = tx_map_put(&t->not_run_places, tx_timeline_key(t, TX_STR(""), texts, 2));
    if (!tx_timeline_has(t, place) || t->out_of_memory)
        return;
    const char *key = tx_map_key(&t->not_run_places, place).data;
    if (*place == 0 && TX_PUSH(&t->allocator, t->not_run, t->summary.not_run_count,
                               t->not_run_capacity, (tx_not_run){key, key + strlen(key) + 1, 0}))
        *place = t->summary.not_run_count;
    t->summary.not_run = t->not_run;
    if (tx_timeline_has(t, *place > 0))
        t->not_run[*place - 1].count++;
}

void tx_count_effect(tx_timeline *t, const tx_report *report)
{
    tx_timeline_summary *summary = &t->summary;
    ++*(report->error  ? &summary->errors
        : report->verb ? &summary->call_outs
                       : &summary->other_effects);
    if (strcmp(report->kind, "script") == 0)
        count_not_run(t, report->kind, report->trigger->name);
    else if (strcmp(report->kind, "callback") == 0 &&
             !tx_find_callback(tx_str_of(report->name), NULL))
        count_not_run(t, report->kind, report->name);
}
