/* A timeline's run through a log, and the states that it keeps for reruns. */
#include "simulation/timeline.h"

#include <math.h>

#include "base/utf8.h"

/* A state is kept after about this many bytes, so a rerun plays at most that much before its pull.
 * The bytes of a host are passed on in pieces, since a state can only be kept between two. */
enum { BYTES_BETWEEN_STATES = 256 << 10, LARGEST_PIECE = 64 << 10 };

tx_str tx_timeline_key(tx_timeline *t, tx_str start, const char *const *texts, size_t count)
{
    tx_arena_reset(&t->scratch);
    tx_builder key = tx_builder_in(&t->scratch, SIZE_MAX / 2);
    tx_add(&key, start);
    for (size_t i = 0; i < count; i++) {
        tx_add(&key, tx_str_given(texts[i], TX_STRLEN));
        tx_add_char(&key, '\0');
    }
    tx_timeline_check(t, key.status);
    return tx_builder_finish(&key);
}

const char *tx_timeline_text(tx_timeline *t, tx_arena *arena, const char *text)
{
    const char *copy = text ? tx_arena_copy(arena, text, strlen(text) + 1) : NULL;
    return !text || tx_timeline_has(t, copy) ? copy : "";
}

/* ---- Hearing reports ---- */

static bool is_shown(const tx_timeline *t, const tx_report *report)
{
    return t->plan.pull == 0 || t->plan.pull == report->pull;
}

void tx_timeline_count_firing(tx_timeline *t, const tx_report *report)
{
    if (!is_shown(t, report))
        return;
    size_t *count = tx_map_put(&t->fire_counts, TX_ADDRESS_KEY(report->trigger));
    if (tx_timeline_has(t, count))
        t->summary.triggers_fired += ++*count == 1;
    t->summary.firings++;
}

/* With "all", the notes that a firing causes come from the members, who each give the same. The
 * rest, which are on a pack or a line, come from the lead. */
static bool is_new_note(tx_timeline *t, const tx_report *report, const char *player)
{
    if (!t->is_for_all)
        return true;
    if (!player || !report->firing)
        return !player && !report->firing;
    const tx_part *part = strcmp(report->kind, "log-line") == 0 ? NULL : report->part;
    size_t count = tx_map_count(&t->notes);
    tx_timeline_has(
        t, tx_map_put(&t->notes, tx_timeline_key(t, TX_ADDRESS_KEY(part), &report->kind, 1)));
    return tx_map_count(&t->notes) > count;
}

/* What stopped a watched trigger in an earlier pull is of no interest. */
static void hear_pull(tx_timeline *t, const tx_report *report)
{
    tx_simulator *lead = t->lead;
    if (strcmp(report->kind, "end") == 0) {
        tx_report end = *report;
        end.text = tx_outcome_of(tx_world_pull(lead->world));
        tx_add_row(t, &end);
        t->summary.is_over |= t->plan.pull != 0;
    } else if (t->plan.pull != 0) {
        lead->traces = t->traces;
        tx_sim_watch_afresh(lead);
    }
}

void tx_timeline_hear(tx_timeline *t, const tx_report *heard, const char *player)
{
    bool is_moment = heard->type == TX_REPORT_TICK || heard->type == TX_REPORT_FLOOR;
    bool is_of_log = heard->type == TX_REPORT_PULL || is_moment;
    if (heard->type == TX_REPORT_NOTE
            ? !is_new_note(t, heard, player)
            : !is_shown(t, heard) || (t->is_for_all && is_of_log == (player != NULL)))
        return;
    tx_report report = *heard;
    report.player = player;
    if (report.type == TX_REPORT_PULL)
        hear_pull(t, &report);
    else if (report.type != TX_REPORT_NOTE && !is_moment)
        tx_add_row(t, &report);
    if (report.type == TX_REPORT_EFFECT)
        tx_count_effect(t, &report);
    if (t->report)
        t->report(t->user, &report);
}

/* A host may also use the simulator between two runs, and then gets its reports as ever. */
static void hear_lead(void *user, const tx_report *report)
{
    tx_timeline *t = user;
    if (t->busy)
        tx_timeline_hear(t, report, NULL);
    else if (t->report)
        t->report(t->user, report);
}

static void count_leads_firing(void *user, const tx_report *report)
{
    tx_timeline *t = user;
    if (t->busy && !t->is_for_all)
        tx_timeline_count_firing(t, report);
}

/* ---- Kept states ---- */

static void drop_kept_state(tx_kept_state *kept)
{
    tx_simulator_free(kept->sim);
    tx_log_free(kept->log);
    *kept = (tx_kept_state){0};
}

static void drop_kept_states(tx_timeline *t)
{
    while (t->kept_count > 0)
        drop_kept_state(&t->kept[--t->kept_count]);
}

/* A pull shows only in its first line, when the state from before it is gone. So the state is kept
 * every so often, each time in place of the last one that had seen as many pulls begin. Large
 * variables make that rarer, so that copying them never costs more than reading the log. */
static void keep_state(tx_timeline *t)
{
    tx_simulator *lead = t->lead;
    if (!t->plan.keeps_states || t->is_for_all || t->summary.is_provisional || t->summary.is_over ||
        t->summary.position - t->last_kept <
            (double)tx_larger(BYTES_BETWEEN_STATES, lead->state->variable_bytes))
        return;
    size_t pulls = lead->world->pull.number;
    while (t->kept_count <= pulls)
        if (!tx_timeline_has(t, TX_PUSH(&t->allocator, t->kept, t->kept_count, t->kept_capacity,
                                        (tx_kept_state){0})))
            return;
    tx_kept_state *kept = &t->kept[pulls];
    t->last_kept = t->summary.position;
    if (kept->generation == lead->shared->generation && kept->position >= t->last_kept)
        return;
    drop_kept_state(kept);
    *kept = (tx_kept_state){tx_simulator_copy(lead, NULL, NULL), tx_log_copy(t->log), t->last_kept,
                            t->lines, lead->shared->generation};
    if (!tx_timeline_has(t, kept->sim) || !tx_timeline_has(t, kept->log))
        drop_kept_state(kept);
}

/* The latest state from before the chosen pull that this run may use; NULL if there is none. */
static const tx_kept_state *find_kept_state(tx_timeline *t, const char *player)
{
    if (strcmp(player, t->kept_player) != 0 || t->kept_any_zone != t->lead->any_zone)
        drop_kept_states(t);
    tx_copy_cut(t->kept_player, sizeof t->kept_player, tx_str_of(player));
    t->kept_any_zone = t->lead->any_zone;
    for (size_t n = tx_smaller(t->plan.pull, t->kept_count); n-- > 0;) {
        const tx_kept_state *kept = &t->kept[n];
        if (kept->sim && (t->plan.stop_time == 0 || kept->sim->now <= t->plan.stop_time) &&
            (t->plan.allows_provisional || kept->generation == t->lead->shared->generation))
            return kept;
    }
    return NULL;
}

/* ---- Making, starting and freeing ---- */

tx_timeline *tx_timeline_new(tx_simulator *sim)
{
    tx_timeline *t = sim && !sim->count_firing ? tx_alloc(&sim->allocator, sizeof *t) : NULL;
    if (!t)
        return NULL;
    const tx_allocator *allocator = &sim->allocator;
    *t = (tx_timeline){.lead = sim,
                       .report = sim->report,
                       .user = sim->user,
                       .allocator = *allocator,
                       .start = tx_simulator_copy(sim, NULL, NULL),
                       .summary.is_over = true,
                       .known_players = tx_map_of(allocator, 0),
                       .expectation.unmatched = tx_map_of(allocator, sizeof(size_t)),
                       .fire_counts = tx_map_of(allocator, sizeof(size_t)),
                       .notes = tx_map_of(allocator, 0),
                       .not_run_places = tx_map_of(allocator, sizeof(size_t))};
    tx_arena *arenas[] = {&t->arena,         &t->scratch,     &t->party.arena,
                          &t->pending.arena, &t->ready.arena, &t->expectation.expected.arena};
    for (size_t i = 0; i < TX_COUNT(arenas); i++)
        tx_arena_init(arenas[i], allocator, NULL, 0);
    sim->report = hear_lead;
    sim->count_firing = count_leads_firing;
    sim->user = t;
    if (t->start)
        return t;
    tx_timeline_free(t);
    return NULL;
}

static void forget_run(tx_timeline *t)
{
    tx_disband(t);
    tx_log_free(t->log);
    t->log = NULL;
    tx_clear_rows(&t->pending);
    tx_clear_rows(&t->ready);
    tx_clear_rows(&t->expectation.expected);
    t->expectation.is_on = t->expectation.is_sorted = false;
    t->expectation.next = 0;
    tx_map_free(&t->expectation.unmatched);
    tx_map_free(&t->fire_counts);
    tx_map_free(&t->notes);
    tx_map_free(&t->not_run_places);
    size_t of_log = offsetof(tx_timeline_summary, position);
    memset((char *)&t->summary + of_log, 0, sizeof t->summary - of_log);
    t->lines = 0;
    t->has_stand_in = false;
    t->next_tick = 0;
}

/* The members stay until the next start, since the caller is going through the lead's copies. */
void tx_abandon_timeline_run(tx_simulator *sim)
{
    if (sim->count_firing != count_leads_firing)
        return;
    tx_timeline *t = sim->user;
    tx_clear_rows(&t->pending);
    if (!t->ready_were_taken)
        tx_clear_rows(&t->ready);
    sim->leads_party = false;
    t->summary.is_over = true;
}

void tx_timeline_free(tx_timeline *t)
{
    if (!t)
        return;
    t->lead->report = t->report;
    t->lead->count_firing = NULL;
    t->lead->reports_floor = false;
    t->lead->user = t->user;
    forget_run(t);
    drop_kept_states(t);
    tx_simulator_free(t->start);
    tx_free_rows(&t->pending);
    tx_free_rows(&t->ready);
    tx_free_rows(&t->expectation.expected);
    tx_map_free(&t->known_players);
    tx_arena_free(&t->arena);
    tx_arena_free(&t->scratch);
    tx_allocator allocator = t->allocator;
    tx_free(&allocator, t->pulls, t->pull_capacity * sizeof *t->pulls);
    tx_free(&allocator, t->players, t->player_capacity * sizeof *t->players);
    tx_free(&allocator, t->kept, t->kept_capacity * sizeof *t->kept);
    tx_free(&allocator, t->not_run, t->not_run_capacity * sizeof *t->not_run);
    tx_free(&allocator, t, sizeof *t);
}

static bool begin(tx_timeline *t, tx_error *error)
{
    if (t->busy || t->lead->shared->busy)
        return tx_fail(error, TX_ERROR_BUSY, "a report cannot use the timeline that gave it");
    t->lead->shared->pack_readers++;
    return t->busy = true;
}

/* A run that has lost something for want of memory cannot be trusted, and ends. */
static tx_status end(tx_timeline *t, tx_error *error)
{
    t->lead->shared->pack_readers--;
    t->busy = false;
    if (!t->out_of_memory)
        return TX_OK;
    t->summary.is_over = true;
    return tx_memory_status(error);
}

/* Puts the lead where the run begins. The notes on its packs are given again in each run. */
static tx_status rewind_lead(tx_timeline *t, const char *player, tx_error *error)
{
    tx_simulator *lead = t->lead;
    const tx_kept_state *kept = t->is_for_all ? NULL : find_kept_state(t, player);
    tx_status status = tx_simulator_restore(lead, kept ? kept->sim : t->start, error);
    if (status == TX_OK && !kept && player[0])
        status = tx_world_set_player(lead->world, t->is_for_all ? "(no one)" : player, error);
    for (tx_loaded_pack *pack = lead->packs; pack; pack = pack->next)
        pack->reviewed = false;
    lead->has_new_packs = true;
    if (kept) {
        t->summary.position = kept->position;
        t->summary.is_provisional = kept->generation != lead->shared->generation;
        t->lines = kept->lines;
    }
    t->last_kept = t->summary.position;
    t->log = kept ? tx_log_copy(kept->log) : tx_log_new(lead->engine, tx_sim_warn_of_line, lead);
    tx_timeline_has(t, t->log);
    return status;
}

static bool may_fire(const tx_timeline *t, tx_error *error)
{
    const tx_timeline_plan *plan = &t->plan;
    if (plan->fire && !tx_live_trigger_of(t->lead, plan->fire))
        return tx_fail(error, TX_ERROR_USAGE, "no loaded pack has that trigger or folder");
    return !plan->fire || plan->pull == 0 || plan->fire_time > 0 ||
           tx_fail(error, TX_ERROR_USAGE,
                   "a trigger is fired after the whole log, so the run cannot stop before");
}

tx_status tx_timeline_start(tx_timeline *t, const tx_timeline_plan *plan, tx_error *error)
{
    if (!begin(t, error))
        return TX_ERROR_BUSY;
    forget_run(t);
    t->out_of_memory = false;
    t->plan = plan ? *plan : (tx_timeline_plan){0};
    const char *player = t->plan.player ? t->plan.player : "";
    t->plan.player = NULL;
    t->lead->reports_floor = t->plan.tick > 0;
    t->is_for_all = strcmp(player, "all") == 0;
    tx_status status = may_fire(t, error) ? rewind_lead(t, player, error) : TX_ERROR_USAGE;
    t->summary.is_over = status != TX_OK;
    tx_status of_memory = end(t, error);
    return status != TX_OK ? status : of_memory;
}

const tx_timeline_summary *tx_timeline_summarize(const tx_timeline *t)
{
    return &t->summary;
}

size_t tx_timeline_fire_count(const tx_timeline *t, const tx_part *trigger)
{
    const size_t *count = tx_map_get(&t->fire_counts, TX_ADDRESS_KEY(trigger));
    return count ? *count : 0;
}

/* ---- Playing ---- */

static void note_missing_zone(tx_timeline *t)
{
    const tx_simulator *lead = t->lead;
    for (const tx_loaded_pack *pack = lead->packs; pack && !lead->any_zone; pack = pack->next) {
        for (size_t i = 0; i < pack->model->folder_count; i++) {
            const tx_folder *folder = pack->model->folders[i];
            t->summary.lacks_zone |= folder->filters_zone && !tx_world_zone(lead->world)[0];
            t->summary.lacks_zone_id |= folder->filters_zone_id && !tx_world_zone_id(lead->world);
        }
    }
}

static void conclude(tx_timeline *t)
{
    t->lead->leads_party = false;
    tx_settle_rows(t, INFINITY);
    note_missing_zone(t);
    if (!t->has_stand_in || t->lead->shared->given_seats.count > 0) /* its names are its seats */
        tx_note_seats(t->lead);
    if (t->is_for_all && !t->party.is_known)
        t->summary.lone_player = t->party.members[0].name;
    t->summary.is_over = true;
}

static bool is_past_stop(const tx_timeline *t, double time)
{
    return !t->plan.fire && t->plan.stop_time > 0 && time > t->plan.stop_time;
}

static void run_until(tx_timeline *t, double time)
{
    bool stops = is_past_stop(t, time);
    time = stops ? t->plan.stop_time : time;
    tx_timeline_check(t, tx_simulator_run_until(t->lead, time, NULL));
    if (t->is_for_all)
        tx_run_party_until(t, time);
    else
        tx_settle_rows(t, t->lead->now);
    if (stops)
        conclude(t);
}

/* The pulls before the chosen one are not traced, which would cost time and show nothing. */
static void play_alone(tx_timeline *t, const tx_line *line)
{
    tx_simulator *lead = t->lead;
    t->traces = lead->traces;
    lead->traces = t->traces && lead->last_pull >= t->plan.pull;
    tx_timeline_check(t, tx_simulator_play(lead, line, NULL));
    lead->traces = t->traces;
    tx_settle_rows(t, lead->now);
}

static void play(tx_timeline *t, const tx_line *line)
{
    tx_simulator *lead = t->lead;
    if (is_past_stop(t, tx_line_time(line) - lead->origin)) {
        run_until(t, INFINITY);
        return;
    }
    t->utc_offset = tx_line_utc_offset(line);
    t->traces = lead->traces;
    (t->is_for_all ? tx_play_to_party : play_alone)(t, line);
    tx_note_line(t, line);
    if (t->plan.tick > 0 && lead->now >= t->next_tick && lead->last_pull >= t->plan.pull) {
        t->next_tick = lead->now + t->plan.tick;
        tx_sim_report(lead, (tx_report){.type = TX_REPORT_TICK});
        tx_sim_report_floor(lead, true);
    }
    if (t->summary.is_over)
        conclude(t);
}

static bool goes_on(const tx_timeline *t)
{
    return !t->summary.is_over && !t->out_of_memory;
}

static void play_stand_in(tx_timeline *t)
{
    tx_line line;
    t->has_stand_in = t->lead->any_zone = true;
    for (size_t i = 0; goes_on(t) && tx_read_stand_in_line(i, TX_DEFAULT_DATE_MS, true, &line); i++)
        play(t, &line);
}

/* `sim` is NULL for a free place in the party. */
static void fire_on(tx_timeline *t, tx_simulator *sim)
{
    if (!sim)
        return;
    tx_timeline_check(t, tx_simulator_fire(sim, t->plan.fire, NULL));
    tx_timeline_check(t, t->plan.stop_time > 0
                             ? tx_simulator_run_until(sim, sim->now + t->plan.stop_time, NULL)
                             : tx_simulator_run_until_idle(sim, NULL));
}

/* A pack's test may take its values from a chat command, which firing does not give it. */
static void note_captures(tx_timeline *t)
{
    const tx_live_trigger *trigger = tx_live_trigger_of(t->lead, t->plan.fire);
    const tx_regex *regex =
        trigger && trigger->regex ? trigger->pack->fields[trigger->regex->index].regex : NULL;
    tx_item item;
    if (regex && tx_regex_group_count(regex) > 1 &&
        !tx_get(t->lead->state, TX_CAPTURES, tx_regex_group_name(regex, 1), 1, 1, &item))
        tx_sim_report(t->lead,
                      (tx_report){.type = TX_REPORT_NOTE,
                                  .pack = trigger->pack->number,
                                  .kind = "no-captures",
                                  .text = N_("a trigger that is fired has matched no line, so its "
                                             "captures are missing; give them as NAME=VALUE"),
                                  .trigger = t->plan.fire,
                                  .part = t->plan.fire});
}

static void fire(tx_timeline *t)
{
    if (t->lines == 0)
        play_stand_in(t);
    note_captures(t);
    t->lead->leads_party = false; /* so that it may be fired like the members */
    fire_on(t, t->lead);
    for (size_t i = 0; i < TX_PARTY_SIZE; i++)
        fire_on(t, t->party.members[i].sim);
}

static void finish(tx_timeline *t)
{
    bool any_zone = t->lead->any_zone;
    if (t->plan.fire)
        fire(t);
    else if (t->lines > 0 && !t->summary.is_over)
        tx_note_missing_lines(t);
    tx_note_players(t, &(tx_timeline_pull){0});
    conclude(t);
    t->lead->any_zone = any_zone;
}

static void take_line(tx_timeline *t, const tx_line *line)
{
    const tx_timeline_plan *plan = &t->plan;
    if (plan->fire && plan->fire_time > 0 &&
        tx_line_time(line) - t->lead->origin > plan->fire_time) {
        run_until(t, plan->fire_time);
        finish(t);
    } else {
        play(t, line);
    }
}

/* Returns false if the bytes are no text, such as those of an archive. */
static bool feed_piece(tx_timeline *t, const char *bytes, size_t length, tx_error *error)
{
    if (tx_log_feed(t->log, bytes, length, error) != TX_OK)
        return false;
    t->summary.position += (double)length;
    for (const tx_line *line; goes_on(t) && (line = tx_log_next(t->log));)
        take_line(t, line);
    if (goes_on(t) && length > 0)
        keep_state(t);
    return true;
}

tx_status tx_timeline_feed(tx_timeline *t, const void *bytes, size_t length, tx_error *error)
{
    tx_error own_error;
    error = error ? error : &own_error;
    if (!begin(t, error))
        return TX_ERROR_BUSY;
    bool ok = true;
    for (size_t done = 0; ok && goes_on(t) && done < length; done += LARGEST_PIECE)
        ok = feed_piece(t, (const char *)bytes + done, tx_smaller(length - done, LARGEST_PIECE),
                        error);
    if (length == 0 && goes_on(t) && (ok = feed_piece(t, "", 0, error)) && goes_on(t)) {
        if (!t->plan.fire)
            run_until(t, t->lead->now + TX_RUN_ON);
        finish(t);
    }
    t->summary.is_over |= !ok;
    tx_status status = end(t, error);
    return ok ? status : error->code;
}

tx_status tx_timeline_play(tx_timeline *t, const tx_line *line, tx_error *error)
{
    if (!line)
        return tx_simulator_play(t->lead, line, error); /* which refuses it */
    if (!begin(t, error))
        return TX_ERROR_BUSY;
    if (goes_on(t))
        take_line(t, line);
    return end(t, error);
}

tx_status tx_timeline_run_until(tx_timeline *t, double time, tx_error *error)
{
    if (!isfinite(time))
        return tx_simulator_run_until(t->lead, time, error); /* which refuses it */
    if (!begin(t, error))
        return TX_ERROR_BUSY;
    if (goes_on(t))
        run_until(t, time);
    return end(t, error);
}

tx_status tx_timeline_finish(tx_timeline *t, tx_error *error)
{
    if (!begin(t, error))
        return TX_ERROR_BUSY;
    if (goes_on(t))
        finish(t);
    return end(t, error);
}
