/* What comes of a run: the call-outs that it gives, whether it passes, and which runs fail alike.
 */
#include <stdio.h>

#include "base/error.h"
#include "testing/test.h"

static const char *keep_text(tx_test *test, tx_arena *arena, const char *text)
{
    return tx_keep_plain(test, arena, tx_str_of(text)).data;
}

/* ---- What the simulator reports ---- */

static const char *source_at(const tx_test *test, size_t line)
{
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i].line == line)
            return test->steps[i].source;
    return "";
}

void tx_fail_run(tx_test *test, const char *kind, size_t line, const tx_error *why,
                 const tx_report *report)
{
    tx_test_failure *failure = &test->pass.failure;
    if (failure->kind)
        return;
    *failure = (tx_test_failure){kind,
                                 line,
                                 source_at(test, line),
                                 keep_text(test, &test->scratch, why->message),
                                 .expected = "",
                                 .came = "",
                                 keep_text(test, &test->scratch, why->hint),
                                 report ? report->time : tx_simulator_time(test->simulator)};
    if (report && report->origin != report->trigger && !report->error) {
        failure->trigger = report->origin;
        failure->pack = report->origin_pack;
        failure->pack_line = report->origin->line;
    } else if (report) {
        failure->trigger = report->trigger;
        failure->pack = report->pack;
        failure->pack_line = report->attribute ? report->attribute->line : report->part->line;
    }
}

void tx_add_call_out(tx_test *test, tx_test_call_outs *list, tx_test_call_out call_out)
{
    call_out.text = tx_keep_plain(test, &test->scratch, call_out.text);
    if (!TX_PUSH(&test->scratch, list->items, list->count, list->capacity, call_out))
        test->pass.is_out_of_memory = true;
}

tx_str tx_said_in(const tx_report *report)
{
    bool has_words = report->verb && !report->is_drawing &&
                     tx_is_named("says shows box", tx_str_of(report->verb), true);
    return has_words ? tx_trim(tx_str_of(report->words)) : TX_STR("");
}

/* A pack that is missing is noted only once, before the first run, and holds for them all. It is a
 * likelier cause than a guess about the whole log, but less so than a fault in one line. */
static void hear_note(tx_test *test, const tx_report *note)
{
    tx_str kind = tx_str_of(note->kind);
    if (!test->lack && tx_is_named("missing-repository missing-pack", kind, true))
        test->lack = keep_text(test, &test->arena, note->text);
    bool is_about_line = note->log_line && !note->firing;
    if (test->pass.doubt || !tx_str_is(kind, "log-line") || (test->lack && !is_about_line))
        return;
    char placed[sizeof test->error.hint];
    snprintf(placed, sizeof placed, N_("on line %u, %s"), (unsigned)note->log_line, note->text);
    test->pass.doubt = keep_text(test, &test->scratch, is_about_line ? placed : note->text);
}

void tx_hear_test(void *user, const tx_report *report)
{
    tx_test *test = user;
    tx_test_pass *pass = &test->pass;
    tx_str said = tx_said_in(report);
    if (said.length > 0 && pass->came.count < pass->most_call_outs) {
        double clock = tx_world_time(tx_simulator_world(test->simulator));
        tx_add_call_out(test, &pass->came, (tx_test_call_out){said, .report = *report, clock});
    } else if (report->type == TX_REPORT_EFFECT && report->error) {
        tx_error why;
        tx_set_error(&why, report->error->code, "a trigger fails: %s", report->error->message);
        memcpy(why.hint, report->error->hint, sizeof why.hint);
        tx_fail_run(test, "trigger", report->log_line ? report->log_line : pass->acting_line, &why,
                    report);
    } else if (report->type == TX_REPORT_NOTE) {
        hear_note(test, report);
    }
    if (pass->report)
        pass->report(pass->user, report);
}

/* ---- Judging ---- */

static void fail_call_out(tx_test *test, size_t line, tx_str expected, const tx_test_call_out *came)
{
    tx_error why;
    if (!came)
        tx_set_error(&why, TX_ERROR_VALUE, "expected '%.*s', but no call-out came",
                     TX_QUOTE(expected));
    else if (expected.length == 0)
        tx_set_error(&why, TX_ERROR_VALUE, "expected no more call-outs, but '%.*s' came",
                     TX_QUOTE(came->text));
    else
        tx_set_error(&why, TX_ERROR_VALUE, "expected '%.*s', but '%.*s' came", TX_QUOTE(expected),
                     TX_QUOTE(came->text));
    tx_fail_run(test, "says", line, &why, came ? &came->report : NULL);
    test->pass.failure.expected = expected.data;
    test->pass.failure.came = came ? came->text.data : "";
}

/* A call-out too many is put down to the last `says`, or to a blank one that stands just before the
 * `says` which it fails to match. */
static void compare_call_outs(tx_test *test)
{
    const tx_test_call_outs *expected = &test->pass.expected, *came = &test->pass.came;
    size_t matched = 0;
    for (size_t i = 0; i < expected->count; i++) {
        const tx_test_call_out *wanted = &expected->items[i];
        const tx_test_call_out *next = matched < came->count ? &came->items[matched] : NULL;
        if (wanted->text.length == 0)
            continue;
        if (!next || !tx_str_equal(wanted->text, next->text)) {
            bool is_extra = next && matched + 1 < came->count && i > 0 &&
                            wanted[-1].text.length == 0 && tx_str_equal(wanted->text, next[1].text);
            wanted -= is_extra;
            fail_call_out(test, wanted->line, wanted->text, next);
            return;
        }
        matched++;
    }
    if (expected->count > 0 && matched < came->count)
        fail_call_out(test, expected->items[expected->count - 1].line, TX_STR(""),
                      &came->items[matched]);
}

/* ---- Counting ---- */

/* Lists the values that vary, but for those whose bit is set in `left_out`. */
static const char *label_of(tx_test *test, tx_arena *arena, uint64_t left_out)
{
    tx_builder label = tx_builder_in(arena, SIZE_MAX);
    for (size_t i = 0; i < test->axis_count; i++) {
        const tx_sweep_value *value = test->pass.row[i];
        if (!value->varies || left_out >> i & 1)
            continue;
        tx_add(&label, label.length > 0 ? TX_STR(" ") : TX_STR(""));
        tx_add_string(&label, value->name);
        tx_add_char(&label, '=');
        tx_add_string(&label, value->label);
    }
    const char *text = tx_builder_finish(&label).data;
    test->pass.is_out_of_memory |= label.status != TX_OK;
    return text;
}

static void describe_run(tx_test *test, const tx_test_step *player)
{
    tx_test_pass *pass = &test->pass;
    tx_sweep_value *values = tx_arena_array(&test->scratch, test->axis_count + 1, sizeof *values);
    pass->is_out_of_memory |= !values;
    for (size_t i = 0; values && i < test->axis_count; i++)
        values[i] = *pass->row[i];
    pass->run =
        (tx_test_run){values, test->axis_count, player ? pass->row[player->axis]->label : "",
                      label_of(test, &test->scratch, player ? UINT64_C(1) << player->axis : 0),
                      pass->failure.kind ? &pass->failure : NULL};
}

static bool add_group(tx_test *test, size_t index)
{
    tx_arena *arena = &test->arena;
    size_t count = test->summary.group_count;
    if (!TX_RESERVE(arena, test->groups, test->group_capacity, count + 1))
        return false;
    test->summary.groups = test->groups;
    tx_test_group *group = &test->groups[count];
    *group = (tx_test_group){test->pass.failure, index, test->pass.run.seat, test->pass.run.label,
                             .shared = label_of(test, arena, 0)};
    const char **texts[] = {&group->failure.message, &group->failure.expected, &group->failure.came,
                            &group->failure.hint, &group->label};
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        *texts[i] = keep_text(test, arena, *texts[i]);
    test->summary.group_count += !test->pass.is_out_of_memory;
    return !test->pass.is_out_of_memory;
}

/* Narrows what the group's runs have in common down to what this one has too. */
static void widen_group(tx_test *test, tx_test_group *group)
{
    uint64_t differing = group->differing;
    for (size_t i = 0; i < test->axis_count; i++)
        if (test->pass.row[i] != test->rows[group->first_run * test->axis_count + i])
            differing |= UINT64_C(1) << i;
    if (differing != group->differing)
        group->shared = label_of(test, &test->arena, differing);
    group->differing = differing;
    group->count++;
}

static bool is_alike(const tx_test_failure *a, const tx_test_failure *b)
{
    return a->line == b->line && a->trigger == b->trigger && strcmp(a->kind, b->kind) == 0;
}

static bool count_run(tx_test *test, size_t index)
{
    tx_test_summary *summary = &test->summary;
    tx_test_failure *failure = &test->pass.failure;
    while (failure->kind && failure->group < summary->group_count &&
           !is_alike(failure, &test->groups[failure->group].failure))
        failure->group++;
    if (test->pass.is_out_of_memory ||
        (failure->kind && failure->group == summary->group_count && !add_group(test, index)))
        return tx_fail_memory(&test->error);
    if (!test->is_counted[index]) {
        test->is_counted[index] = true;
        ++*(failure->kind ? &summary->failed : &summary->passed);
        if (failure->kind)
            widen_group(test, &test->groups[failure->group]);
    }
    return true;
}

bool tx_judge_run(tx_test *test, size_t index, const tx_test_step *player)
{
    tx_test_failure *failure = &test->pass.failure;
    const char *doubt = test->pass.doubt ? test->pass.doubt : test->lack;
    if (!failure->kind)
        compare_call_outs(test);
    if (failure->kind && !failure->hint[0] && doubt)
        failure->hint = doubt;
    describe_run(test, player);
    return count_run(test, index);
}
