#include "act/replay.h"

#include <math.h>

#include "act/arena.h"

/* Triggernometry takes anything smaller for false. */
#define LEAST_TRUTH 1e-9

typedef struct run {
    const act_replay *replay;
    act_replay_totals *totals;
    act_arena *arena;
    act_buffer parsed;
    act_text event; /* what the regex saw */
    bool snapshot_is_due;
    int64_t snapshot_ms;
} run;

static tx_answer answer_special(void *user, const char *body, size_t length, tx_reply *reply)
{
    const run *r = user;
    act_text name = {body, length};
    if (!act_is(name, "_event"))
        return act_arena_answer(r->arena, name, reply);
    tx_reply_text(reply, r->event.bytes, r->event.length);
    return TX_FOUND;
}

static void on_problem(void *user, size_t number, const char *message)
{
    const run *r = user;
    r->totals->bad_lines++;
    if (r->replay->bad_line)
        r->replay->bad_line(r->replay->user, number, message);
}

static bool on_progress(void *user, uint64_t position)
{
    const act_replay *replay = ((const run *)user)->replay;
    return !replay->progress || replay->progress(replay->user, position);
}

/* Returns whether the line gives text. If a stage fails, fills in both the stage and the error. */
static bool evaluate(run *r, tx_result *result, act_stage *stage, tx_error *error)
{
    const act_replay *replay = r->replay;
    bool matched = false;
    double truth = 1;
    *stage = ACT_STAGE_REGEX;
    if (tx_regex_match(replay->regex, r->event.bytes, r->event.length, replay->state, &matched,
                       error) != TX_OK ||
        !matched)
        return false;
    act_arena_settle(r->arena, act_unix_ms(r->totals->last));
    *stage = ACT_STAGE_WHEN;
    if ((replay->when && tx_run_number(replay->vm, replay->when, &truth, error) != TX_OK) ||
        fabs(truth) < LEAST_TRUTH)
        return false;
    *stage = ACT_STAGE_TEMPLATE;
    return tx_run(replay->vm, replay->text, result, error) == TX_OK;
}

static bool try_trigger(run *r, size_t number, const act_line *line)
{
    const act_replay *replay = r->replay;
    if (!replay->network)
        act_write_parsed(line, &r->parsed);
    if (r->parsed.failed)
        return false;
    r->event = replay->network ? line->raw : act_buffer_text(&r->parsed);

    tx_result result;
    act_stage stage;
    tx_error error; /* too large to clear for every line */
    error.code = TX_OK;
    if (evaluate(r, &result, &stage, &error)) {
        r->totals->matches++;
        return !replay->match ||
               replay->match(replay->user, number, line, (act_text){result.text, result.length});
    }
    if (error.code != TX_OK) {
        r->totals->failures++;
        if (replay->failure)
            replay->failure(replay->user, number, stage, &error);
    }
    return true;
}

static void take_snapshot(run *r, int64_t unix_ms)
{
    r->snapshot_is_due = false;
    act_arena_settle(r->arena, unix_ms);
    if (r->replay->snapshot)
        r->replay->snapshot(r->replay->user);
}

static bool on_line(void *user, size_t number, const act_line *line)
{
    run *r = user;
    if (r->totals->lines++ == 0) {
        r->totals->first = line->time;
        if (r->replay->snapshot_at) {
            r->snapshot_ms = act_resolve_moment(*r->replay->snapshot_at, line->time);
            r->snapshot_is_due = r->snapshot_ms >= act_unix_ms(line->time);
        }
    }
    r->totals->last = line->time;
    if (r->snapshot_is_due && act_unix_ms(line->time) > r->snapshot_ms) {
        take_snapshot(r, r->snapshot_ms);
        if (!r->replay->regex)
            return false;
    }
    const char *problem = act_arena_apply(r->arena, line);
    if (problem)
        on_problem(r, number, problem);
    return !r->replay->regex || try_trigger(r, number, line);
}

/* A moment soon after the last line is as good as one within the log. */
static void finish(run *r)
{
    enum { SOON_MS = 60 * 60 * 1000 };
    int64_t end_ms = act_unix_ms(r->totals->last);
    if (!r->replay->snapshot_at)
        take_snapshot(r, end_ms);
    else if (r->snapshot_is_due && r->snapshot_ms - end_ms <= SOON_MS)
        take_snapshot(r, r->snapshot_ms);
}

bool act_replay_log(const act_replay *replay, FILE *file, act_replay_totals *totals,
                    char failure[ACT_PROBLEM_SIZE])
{
    *totals = (act_replay_totals){0};
    run r = {
        .replay = replay, .totals = totals, .arena = act_arena_new(replay->state, replay->viewer)};
    act_log_visitor visitor = {&r, on_line, on_problem, on_progress};
    tx_host host = {.size = sizeof host, .user = &r, .special = answer_special};
    tx_vm_set_host(replay->vm, &host);
    bool succeeded = r.arena && act_read_log(file, &visitor, failure) && !r.parsed.failed;
    tx_vm_set_host(replay->vm, NULL);
    if (!r.arena || r.parsed.failed)
        snprintf(failure, ACT_PROBLEM_SIZE, "out of memory");

    if (succeeded && totals->lines > 0)
        finish(&r);
    totals->found_viewer = r.arena && act_arena_found_viewer(r.arena);
    act_arena_free(r.arena);
    act_buffer_free(&r.parsed);
    return succeeded;
}
