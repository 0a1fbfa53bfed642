/* From reports to a timeline's rows: who gets the same, and what differs from an earlier run.
 *
 * A report becomes a *pending* row, with at most one player. Once every player has come as far, the
 * pending rows are sorted, those that differ only in their player are joined, and they are *ready*
 * for the host. */
#include <math.h>

#include "base/sort.h"
#include "simulation/timeline.h"

void tx_clear_rows(tx_rows *rows)
{
    tx_arena_reset(&rows->arena);
    rows->count = 0;
}

void tx_free_rows(tx_rows *rows)
{
    tx_arena_free(&rows->arena);
    tx_free(&rows->arena.allocator, rows->items, rows->capacity * sizeof *rows->items);
}

/* Adds a copy of the row, with copies of its texts. NULL when out of memory. */
static tx_row *append(tx_timeline *t, tx_rows *rows, const tx_row *from)
{
    if (!tx_timeline_has(t,
                         TX_PUSH(&t->allocator, rows->items, rows->count, rows->capacity, *from)))
        return NULL;
    tx_row *row = &rows->items[rows->count - 1];
    const char **texts[] = {
        &row->trigger,      &row->report.kind,   &row->report.name,          &row->report.text,
        &row->report.event, &row->report.folder, &row->report.origin_folder, &row->report.player,
        &row->report.words};
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        *texts[i] = tx_timeline_text(t, &rows->arena, *texts[i]);
    if (from->report.error) {
        row->report.error = tx_arena_copy(&rows->arena, from->report.error, sizeof(tx_error));
        tx_timeline_has(t, row->report.error);
    }
    return row;
}

/* ---- Comparing with an earlier run ---- */

static tx_str key_of_effect(tx_timeline *t, const tx_report *effect)
{
    bool is_error = strcmp(effect->kind, "error") == 0;
    const char *texts[] = {effect->kind, effect->name, is_error ? NULL : effect->text,
                           effect->player};
    return tx_timeline_key(t, TX_KEY(effect->time), texts, TX_COUNT(texts));
}

/* Returns whether such an effect was still expected, and counts it off. */
static bool count_off(tx_timeline *t, const tx_report *effect)
{
    size_t *count = tx_map_get(&t->expectation.unmatched, key_of_effect(t, effect));
    if (!count || *count == 0)
        return false;
    --*count;
    return true;
}

tx_status tx_timeline_expect(tx_timeline *t, double time, const char *trigger, const char *kind,
                             const char *name, const char *text, const char *player)
{
    tx_expectation *expectation = &t->expectation;
    if (t->summary.is_over || expectation->is_sorted || !isfinite(time))
        return TX_ERROR_USAGE;
    expectation->is_on = true;
    if (!kind)
        return TX_OK;
    tx_row row = {.report = {.time = time + 0.0,
                             .kind = kind,
                             .name = name,
                             .text = text,
                             .verb = tx_verb_of(kind, text),
                             .words = tx_verb_of(kind, text) ? text : NULL,
                             .player = player && player[0] ? player : NULL},
                  .trigger = trigger ? trigger : "",
                  .change = TX_ROW_REMOVED,
                  .index = (uint32_t)expectation->expected.count};
    size_t *count = tx_map_put(&expectation->unmatched, key_of_effect(t, &row.report));
    if (tx_timeline_has(t, count) && append(t, &expectation->expected, &row))
        ++*count;
    return t->out_of_memory ? TX_ERROR_MEMORY : TX_OK;
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_time(void *unused, const void *left, const void *right)
{
    (void)unused;
    const tx_row *a = left, *b = right;
    int order = compare_numbers(a->report.time, b->report.time);
    return order ? order : compare_numbers(a->index, b->index);
}

static void make_ready(tx_timeline *t, const tx_row *alike, size_t count);

static void report_removed(tx_timeline *t, double before)
{
    tx_expectation *expectation = &t->expectation;
    tx_rows *expected = &expectation->expected;
    if (!expectation->is_sorted && expected->count > 0)
        tx_sort(expected->items, expected->count, sizeof *expected->items, by_time, NULL);
    expectation->is_sorted = true;
    for (; expectation->next < expected->count; expectation->next++) {
        tx_row *row = &expected->items[expectation->next];
        if (row->report.time >= before)
            return;
        if (count_off(t, &row->report)) {
            t->summary.differences++;
            row->clock = t->lead->origin + row->report.time + t->utc_offset;
            make_ready(t, row, 1);
        }
    }
}

/* ---- Pending rows ---- */

void tx_add_row(tx_timeline *t, const tx_report *report)
{
    const tx_timeline_summary *summary = &t->summary;
    const tx_part *credited = report->origin ? report->origin : report->trigger;
    tx_row row = {.report = *report,
                  .clock = t->lead->origin + report->time + t->utc_offset,
                  .trigger = credited ? credited->name : "",
                  .index =
                      (uint32_t)(summary->call_outs + summary->errors + summary->other_effects)};
    row.report.text = report->error ? report->error->message : report->text;
    row.report.context = NULL;
    if (report->type == TX_REPORT_EFFECT && t->expectation.is_on && !count_off(t, report)) {
        row.change = TX_ROW_ADDED;
        t->summary.differences++;
    }
    append(t, &t->pending, &row);
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static double line_in_pack(const tx_report *report)
{
    return (double)(report->attribute ? report->attribute->line
                    : report->part    ? report->part->line
                                      : 0);
}

/* Rows that differ only in their player compare as equal. */
static int compare_contents(const tx_row *left, const tx_row *right)
{
    const tx_report *a = &left->report, *b = &right->report;
    int order = compare_numbers(a->time, b->time);
    order = order ? order : compare_numbers(line_in_pack(a), line_in_pack(b));
    order = order ? order : compare_texts(left->trigger, right->trigger);
    order = order ? order : compare_numbers(a->type, b->type);
    order = order ? order : compare_texts(a->kind, b->kind);
    order = order ? order : compare_texts(a->name, b->name);
    order = order ? order : compare_texts(a->text, b->text);
    return order ? order : compare_numbers(left->change, right->change);
}

static int by_contents(void *unused, const void *left, const void *right)
{
    int order = compare_contents(left, right);
    return order ? order : by_time(unused, left, right);
}

/* ---- Ready rows ---- */

static void forget_taken(tx_timeline *t)
{
    if (t->ready_were_taken)
        tx_clear_rows(&t->ready);
    t->ready_were_taken = false;
}

/* Joins rows that differ only in their player. One who gets it twice is named once. */
static void make_ready(tx_timeline *t, const tx_row *alike, size_t count)
{
    forget_taken(t);
    tx_row *row = append(t, &t->ready, alike);
    if (!row || !row->report.player)
        return;
    row->report.player = NULL;
    const char **names = tx_arena_array(&t->ready.arena, count, sizeof *names);
    if (!tx_timeline_has(t, names))
        return;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < row->player_count && strcmp(names[place], alike[i].report.player) != 0)
            place++;
        if (place == row->player_count)
            names[row->player_count++] =
                tx_timeline_text(t, &t->ready.arena, alike[i].report.player);
    }
    row->players = names;
    row->is_for_everyone = row->change != TX_ROW_REMOVED && row->player_count == t->party.count;
}

void tx_settle_rows(tx_timeline *t, double time)
{
    tx_row *rows = t->pending.items;
    size_t count = t->pending.count;
    if (t->is_for_all && count > 1)
        tx_sort(rows, count, sizeof *rows, by_contents, NULL);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; rows[first].report.player && end < count &&
                              compare_contents(&rows[first], &rows[end]) == 0;)
            end++;
        report_removed(t, rows[first].report.time);
        make_ready(t, rows + first, end - first);
    }
    if (count > 0)
        tx_clear_rows(&t->pending);
    report_removed(t, time);
}

const tx_row *tx_timeline_take_rows(tx_timeline *t, size_t *count)
{
    forget_taken(t);
    *count = t->ready.count;
    t->ready_were_taken = *count > 0;
    return t->ready.items;
}
