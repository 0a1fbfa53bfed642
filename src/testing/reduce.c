/* Finding the lines of a log that matter to some of its call-outs.
 *
 * All lines are played once, and each thing that a trigger does leaves a *trace*: what it was, when
 * it came, and which values were read for it. Then lines are left out, many at a time at first.
 * They stay out if all the wanted call-outs still come, and no trace is new. So a position is kept
 * whenever it was read, even if a missing one would by chance give the same call-out. */
#include "base/sort.h"
#include "fight/line.h"
#include "simulation/simulator.h"
#include "testing/test.h"
#include "vm/vm.h"

/* It is the key of a map, and so has no padding. */
typedef struct trace {
    const tx_part *part;
    uint32_t text, values; /* as hashes */
    uint32_t time[2];
} trace;

typedef struct reducer {
    tx_test *test;
    const tx_test_plan *plan;
    const char *player;
    size_t pull_line;
    tx_map traces; /* with whether each is a wanted call-out */
    bool is_first_pass, has_failed;
    size_t wanted, found; /* call-outs */

    /* The hash of the values that have been pasted since the last report, and for whom. */
    uint32_t values, firing;
    const tx_entry *entry;

    /* Each of these has room for all steps. */
    tx_test_step *kept;
    size_t kept_count;
    uint64_t *keys;
} reducer;

/* ---- Traces ---- */

static void follow_firing(reducer *r)
{
    const tx_simulator *sim = r->test->simulator;
    uint32_t firing = sim->firing ? sim->firing->serial : 0;
    r->values = firing == r->firing && sim->running == r->entry ? r->values : 0;
    r->firing = firing;
    r->entry = sim->running;
}

static void note_pasted(void *user, tx_str value)
{
    reducer *r = user;
    follow_firing(r);
    r->values = r->values * 31 + tx_hash(value);
}

static bool is_wanted(const tx_test_plan *plan, const tx_report *report)
{
    return tx_said_in(report).length > 0 && (!plan->pull || report->pull == plan->pull) &&
           (!plan->trigger || report->trigger == plan->trigger ||
            report->origin == plan->trigger) &&
           (!plan->log_line || report->log_line == plan->log_line);
}

/* A condition that fails leads to nothing, so it may as well fail for another reason. */
static bool leaves_trace(const tx_report *report)
{
    return report->type == TX_REPORT_EFFECT || report->type == TX_REPORT_CHANGE ||
           (report->type == TX_REPORT_CONDITION && strcmp(report->kind, "true") == 0);
}

static void check_trace(void *user, const tx_report *report)
{
    reducer *r = user;
    tx_test_pass *pass = &r->test->pass;
    follow_firing(r);
    trace left = {report->part, tx_hash(tx_str_given(report->text, TX_STRLEN)), r->values, {0}};
    memcpy(left.time, &(double){tx_world_time(r->test->simulator->world)}, sizeof left.time);
    r->values = 0;
    if (!leaves_trace(report))
        return;
    bool *wanted = r->is_first_pass ? tx_map_put(&r->traces, TX_KEY(left))
                                    : tx_map_get(&r->traces, TX_KEY(left));
    pass->is_out_of_memory |= !wanted && r->is_first_pass;
    pass->is_stopped |= !wanted;
    if (wanted && r->is_first_pass)
        *wanted |= is_wanted(r->plan, report);
    r->found += wanted && *wanted;
}

static bool play_steps(reducer *r)
{
    r->found = 0;
    tx_join_late_positions(r->test);
    r->has_failed =
        !tx_begin_pass(r->test, (tx_test_pass){.report = check_trace, .user = r}, r->player) ||
        !tx_finish_pass(r->test);
    return !r->has_failed && !r->test->pass.is_stopped;
}

static void count_wanted(void *user, const tx_report *report)
{
    reducer *r = user;
    r->found += is_wanted(r->plan, report);
}

bool tx_count_wanted(tx_test *test, const tx_test_plan *plan, const char *player, size_t *count)
{
    reducer r = {.plan = plan};
    tx_join_late_positions(test);
    bool ok = tx_begin_pass(test, (tx_test_pass){.report = count_wanted, .user = &r}, player) &&
              tx_finish_pass(test);
    test->pass.report = NULL;
    *count = r.found;
    return ok;
}

/* ---- Leaving lines out ----
 *
 * Steps that have the same key are left out together, as are runs of neighbouring keys. */

typedef uint64_t key_fn(const reducer *r, const tx_test_step *step);

static uint64_t by_type(const reducer *r, const tx_test_step *step)
{
    (void)r;
    return (uint64_t)(step->type + 1);
}

/* The subject is the first field after the time that is as long as an ID. */
static uint64_t by_type_and_subject(const reducer *r, const tx_test_step *step)
{
    tx_str rest = step->text;
    uint32_t id = 0;
    for (size_t bar; (bar = tx_str_find_char(rest, '|')) != TX_NOWHERE;
         rest = tx_str_from(rest, bar + 1))
        if (bar == 8 && tx_read_hex32(tx_str_slice(rest, 0, bar), &id))
            break;
    return by_type(r, step) << 32 | id;
}

static uint64_t by_place(const reducer *r, const tx_test_step *step)
{
    (void)r;
    return step->axis;
}

/* Where a line of the pull and one of an earlier pull give the same, the earlier should go. */
static uint64_t by_place_before_pull(const reducer *r, const tx_test_step *step)
{
    return step->line < r->pull_line ? step->axis + 1 : 0;
}

static bool can_do_without(reducer *r, key_fn *key_of, uint64_t first, uint64_t last)
{
    tx_test *test = r->test;
    test->step_count = 0;
    for (size_t i = 0; i < r->kept_count; i++) {
        uint64_t key = key_of(r, &r->kept[i]);
        if (key < first || key > last)
            test->steps[test->step_count++] = r->kept[i];
    }
    if (!play_steps(r) || r->found != r->wanted ||
        (r->player && !tx_world_found_player(test->simulator->world)))
        return false;
    r->kept_count = test->step_count;
    memcpy(r->kept, test->steps, r->kept_count * sizeof *r->kept);
    return true;
}

static int compare_keys(void *user, const void *a, const void *b)
{
    (void)user;
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* It goes from the end, since a later line may need an earlier one but not the reverse. */
static void thin_out(reducer *r, key_fn *key_of)
{
    uint64_t *keys = r->keys;
    for (size_t i = 0; i < r->kept_count; i++)
        keys[i] = key_of(r, &r->kept[i]);
    tx_sort(keys, r->kept_count, sizeof *keys, compare_keys, NULL);
    size_t count = 0;
    for (size_t i = 0; i < r->kept_count; i++)
        if (count == 0 || keys[count - 1] != keys[i])
            keys[count++] = keys[i];

    for (size_t size = count; size > 1;) {
        size = (tx_smaller(size, count) + 1) / 2;
        for (size_t end = count, start; end > 0 && !r->has_failed; end = start) {
            start = end > size ? end - size : 0;
            if (can_do_without(r, key_of, keys[start], keys[end - 1])) {
                memmove(keys + start, keys + end, (count - end) * sizeof *keys);
                count -= end - start;
            }
        }
    }
}

static bool reduce(reducer *r)
{
    static key_fn *const orders[] = {by_type, by_type_and_subject, by_place_before_pull, by_place};
    if (!play_steps(r))
        return false;
    r->is_first_pass = false;
    r->wanted = r->found;
    for (size_t before = SIZE_MAX; r->kept_count < before;) {
        before = r->kept_count;
        for (size_t i = 0; i < TX_COUNT(orders); i++)
            thin_out(r, orders[i]);
    }
    r->test->step_count = r->kept_count;
    memcpy(r->test->steps, r->kept, r->kept_count * sizeof *r->kept);
    return !r->has_failed && play_steps(r);
}

/* Each pass works on copies of the steps, so all are compiled first, and their programs are freed
 * here. A step's `axis`, which only a `vary` needs, holds its first place. */
bool tx_reduce_test(tx_test *test, const tx_test_plan *plan, const char *player, size_t pull_line)
{
    size_t count = test->step_count;
    tx_program **programs = tx_arena_zeroed(&test->arena, count + 1, sizeof(tx_program *));
    reducer r = {test,
                 plan,
                 player,
                 pull_line,
                 tx_map_of(&test->allocator, sizeof(bool)),
                 true,
                 .kept = tx_arena_array(&test->arena, count + 1, sizeof *r.kept),
                 count,
                 tx_arena_array(&test->arena, count + 1, sizeof *r.keys)};
    if (!programs || !r.kept || !r.keys)
        return tx_fail_memory(&test->error);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = tx_compile_step(test, &test->steps[i]);
        programs[i] = test->steps[i].program;
        test->steps[i].axis = i;
        r.kept[i] = test->steps[i];
    }
    tx_vm *vm = test->simulator->vm;
    tx_simulator_set_option(test->simulator, TX_SIMULATOR_TRACE, true);
    tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, true);
    vm->on_paste = note_pasted;
    vm->paste_user = &r;
    ok = ok && reduce(&r);
    vm->on_paste = NULL;
    test->pass.report = NULL;
    for (size_t i = 0; i < count; i++) {
        tx_program_free(programs[i]);
        test->steps[i].program = NULL;
    }
    tx_map_free(&r.traces);
    return ok;
}
