/* Finding the lines of a log that matter to some of its call-outs.
 *
 * All lines are played once, and each thing that a trigger does leaves a *trace*: what it was, when
 * it came, and which values were read for it. Then lines are left out, many at a time at first.
 * They stay out if all the wanted call-outs still come, and no trace is new. So a position is kept
 * whenever it was read, even if a missing one would by chance give the same call-out.
 *
 * A try takes as long as the lines that it leaves in, so those that leave out the most come first.
 */
#include "base/sort.h"
#include "base/typing.h"
#include "fight/line.h"
#include "simulation/simulator.h"
#include "state/entity.h"
#include "state/stores.h"
#include "testing/test.h"
#include "vm/vm.h"

/* It is the key of a map, and so has no padding. */
typedef struct trace {
    const tx_part *part;
    uint32_t text, values; /* as hashes */
    uint32_t time[2];
} trace;

enum { MOST_SAYS = 100000 };

typedef struct reducer {
    tx_test *test;
    const tx_test_goal *goal;
    tx_map traces; /* with whether each is a wanted call-out */
    tx_map causes; /* a set of the numbers of the lines that led to those */
    bool is_first_pass, has_failed;
    bool needs_name;      /* of the player, by which the finished test is to choose them */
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

static bool is_wanted(const reducer *r, const tx_report *report)
{
    const tx_test_goal *goal = r->goal;
    double time = tx_world_time(r->test->simulator->world);
    return tx_said_in(report).length > 0 && time >= goal->start && time < goal->end &&
           (!goal->trigger || report->trigger == goal->trigger ||
            report->origin == goal->trigger) &&
           (!goal->log_line || report->log_line == goal->log_line);
}

/* A condition that fails leads to nothing, so it may as well fail for another reason. Nor does it
 * matter what goes to a web address, a program or a file, which is where secrets are used. */
static bool leaves_trace(const tx_report *report)
{
    if (report->type == TX_REPORT_EFFECT)
        return report->verb || tx_is_named("log callback error", tx_str_of(report->kind), true);
    return report->type == TX_REPORT_CHANGE ||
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
    if (wanted && r->is_first_pass && is_wanted(r, report)) {
        *wanted = true;
        pass->is_out_of_memory |= !tx_map_put(&r->causes, TX_KEY(report->log_line));
    }
    r->found += wanted && *wanted;
}

static bool play_steps(reducer *r, tx_report_fn *report)
{
    tx_test *test = r->test;
    tx_test_pass pass = {.report = report, .user = r, .most_call_outs = MOST_SAYS};
    r->found = 0;
    tx_join_late_positions(test);
    r->has_failed = !tx_begin_pass(test, pass, r->goal->player) || !tx_finish_pass(test);
    test->pass.report = NULL;
    return !r->has_failed && !test->pass.is_stopped;
}

static void count_wanted(void *user, const tx_report *report)
{
    reducer *r = user;
    r->found += is_wanted(r, report);
}

bool tx_count_wanted(tx_test *test, const tx_test_goal *goal, size_t *count)
{
    reducer r = {test, .goal = goal};
    bool ok = play_steps(&r, count_wanted);
    *count = r.found;
    return ok;
}

/* ---- Leaving lines out ----
 *
 * An *order* gives each step a key. Steps with the same key are left out together, and so are those
 * with neighbouring keys. */

#define STAYS UINT64_MAX

typedef uint64_t order_fn(const reducer *r, size_t place);

static uint64_t by_type(const reducer *r, size_t place)
{
    return (uint64_t)(r->kept[place].type + 1);
}

/* The subject is the first field after the time that is as long as an ID. */
static uint64_t by_type_and_subject(const reducer *r, size_t place)
{
    uint32_t id = 0;
    for (tx_str rest = r->kept[place].text; rest.length > 0;) {
        tx_str field = tx_take_until(&rest, '|');
        if (field.length == 8 && tx_read_hex32(field, &id))
            break;
    }
    return by_type(r, place) << 32 | id;
}

static uint64_t by_place(const reducer *r, size_t place)
{
    (void)r;
    return place;
}

static uint64_t by_place_before_pull(const reducer *r, size_t place)
{
    return r->kept[place].line < r->goal->pull_line ? place : STAYS;
}

static uint64_t key_of(const reducer *r, order_fn *order, size_t place)
{
    return r->kept[place].is_needed ? STAYS : order(r, place);
}

static bool has_named_player(const tx_test *test)
{
    const tx_entity *player = tx_entity_find(test->state, tx_player(test->state));
    return tx_world_found_player(test->simulator->world) && player && player->name.length > 0;
}

/* Plays the test's steps. If they do as well as the last ones, it keeps them and returns true. */
static bool try_steps(reducer *r)
{
    tx_test *test = r->test;
    if (!play_steps(r, check_trace) || r->found != r->wanted ||
        (r->needs_name && !has_named_player(test)))
        return false;
    r->kept_count = test->step_count;
    memcpy(r->kept, test->steps, r->kept_count * sizeof *r->kept);
    return true;
}

static void return_to_kept(reducer *r)
{
    r->test->step_count = r->kept_count;
    memcpy(r->test->steps, r->kept, r->kept_count * sizeof *r->kept);
}

static void try_without(reducer *r, order_fn *order, uint64_t first, uint64_t last)
{
    tx_test *test = r->test;
    test->step_count = 0;
    for (size_t i = 0; i < r->kept_count; i++) {
        uint64_t key = key_of(r, order, i);
        if (key < first || key > last)
            test->steps[test->step_count++] = r->kept[i];
    }
    if (test->step_count < r->kept_count)
        try_steps(r);
}

static int compare_keys(void *user, const void *a, const void *b)
{
    (void)user;
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Tries to do without each run of about `size` steps in that order. It goes from the end, since a
 * later line may need an earlier one but not the reverse. */
static void thin_out(reducer *r, order_fn *order, size_t size)
{
    uint64_t *keys = r->keys;
    size_t count = 0;
    for (size_t i = 0; i < r->kept_count; i++)
        if ((keys[count] = key_of(r, order, i)) != STAYS)
            count++;
    tx_sort(keys, count, sizeof *keys, compare_keys, NULL);
    for (size_t end = count, start; end > size / 2 && !r->has_failed; end = start) {
        start = end > size ? end - size : 0;
        while (start > 0 && keys[start - 1] == keys[start])
            start--;
        try_without(r, order, keys[start], keys[end - 1]);
    }
}

/* Goes through the orders with ever shorter runs, until no single step can go. */
static void thin_out_by(reducer *r, order_fn *const *orders, size_t count)
{
    for (size_t size = r->kept_count, before = SIZE_MAX; size > 1 || r->kept_count < before;) {
        before = r->kept_count;
        size = (tx_smaller(size, before) + 1) / 2;
        for (size_t i = 0; i < count; i++)
            thin_out(r, orders[i], size);
    }
}

/* ---- Blanking values ----
 *
 * A pack may only ask whether a variable exists, count a list, or read one cell of a table. The
 * `set` must then stay, but the values that nothing reads may be private. */

/* The values in the line of one `set`. */
typedef struct setting {
    size_t place;
    tx_test_step original;
    struct set_value {
        tx_str text; /* within the original's line */
        bool is_blank;
    } * values;
    size_t count, capacity;
} setting;

static bool add_value(tx_arena *arena, setting *s, tx_str text)
{
    return TX_PUSH(arena, s->values, s->count, s->capacity, (struct set_value){text, false});
}

static bool add_items(tx_arena *arena, setting *s, tx_str row)
{
    tx_fields items = tx_fields_of(row, ",", false);
    for (tx_str item; tx_take_field(&items, &item);)
        if (!add_value(arena, s, item))
            return false;
    return true;
}

/* A dict has a `set` for each key, and so has a single value too. False when out of memory. */
static bool find_values(tx_arena *arena, setting *s, tx_str typed)
{
    tx_store_kind kind = tx_stores[s->original.store].kind;
    if (kind != TX_TABLE)
        return kind == TX_LIST ? add_items(arena, s, typed) : add_value(arena, s, typed);
    tx_fields rows = tx_fields_of(typed, "|", false);
    for (tx_str row; tx_take_field(&rows, &row);)
        if (!add_items(arena, s, row))
            return false;
    return true;
}

static bool run_out_of_memory(reducer *r)
{
    r->has_failed = true;
    return tx_fail_memory(&r->test->error);
}

static bool try_with_blanks(reducer *r, const setting *s)
{
    tx_builder line = tx_builder_in(&r->test->arena, SIZE_MAX);
    const char *copied = s->original.source;
    for (size_t i = 0; i < s->count; i++) {
        tx_str value = s->values[i].text;
        tx_add(&line, (tx_str){copied, (size_t)(value.data - copied)});
        tx_add(&line, s->values[i].is_blank ? TX_STR("\"\"") : value);
        copied = value.data + value.length;
    }
    tx_str source = tx_builder_finish(&line);
    if (line.status != TX_OK)
        return run_out_of_memory(r);
    return_to_kept(r);
    tx_test_step *step = &r->test->steps[s->place];
    step->source = source.data;
    step->text = tx_str_from(source, (size_t)(s->original.text.data - s->original.source));
    return try_steps(r);
}

/* Blanks the values from `first` to before `end`, or else what it can of each half. Every try takes
 * a copy of the line, so halving also stops when `bytes` has no room for two more. */
// NOLINTNEXTLINE(misc-no-recursion): `bytes` bounds the depth
static void blank_range(reducer *r, setting *s, size_t first, size_t end, size_t bytes)
{
    for (size_t i = first; i < end; i++)
        s->values[i].is_blank = true;
    if (r->has_failed || try_with_blanks(r, s))
        return;
    for (size_t i = first; i < end; i++)
        s->values[i].is_blank = false;
    size_t middle = first + (end - first) / 2;
    if (middle > first && bytes / 2 >= s->original.text.length) {
        blank_range(r, s, first, middle, bytes / 2);
        blank_range(r, s, middle, end, bytes / 2);
    }
}

static void blank_unread_values(reducer *r, size_t place)
{
    enum { MOST_BYTES_COPIED = 4 << 20 };
    setting s = {place, .original = r->kept[place]};
    tx_str name, typed;
    if (s.original.verb != TX_TEST_SET || !tx_split_setting(s.original.text, &name, &typed) ||
        typed.length == 0)
        return;
    if (find_values(&r->test->arena, &s, typed))
        blank_range(r, &s, 0, s.count, MOST_BYTES_COPIED);
    else
        run_out_of_memory(r);
}

/* ---- The whole ---- */

/* Where a line of the pull and one of an earlier pull give the same, the earlier should go. So the
 * last order, which tries single lines of the pull, waits until the others can do no more. */
static bool reduce(reducer *r)
{
    static order_fn *const orders[] = {by_place_before_pull, by_type, by_type_and_subject,
                                       by_place};
    tx_test *test = r->test;
    if (!play_steps(r, check_trace) || r->found == 0)
        return !r->has_failed;
    r->is_first_pass = false;
    r->needs_name = r->goal->player && has_named_player(test);
    r->wanted = r->found;
    for (; r->kept_count < test->step_count; r->kept_count++) {
        uint32_t line = (uint32_t)test->steps[r->kept_count].line;
        r->kept[r->kept_count] = test->steps[r->kept_count];
        r->kept[r->kept_count].is_needed = line > 0 && tx_map_get(&r->causes, TX_KEY(line));
    }
    thin_out_by(r, orders, TX_COUNT(orders) - 1);
    thin_out_by(r, orders + TX_COUNT(orders) - 1, 1);
    for (size_t i = 0; i < r->kept_count && !r->has_failed; i++)
        blank_unread_values(r, i);
    return_to_kept(r);
    return !r->has_failed && play_steps(r, check_trace);
}

bool tx_reduce_test(tx_test *test, const tx_test_goal *goal, size_t *count)
{
    reducer r = {test,
                 goal,
                 tx_map_of(&test->allocator, sizeof(bool)),
                 tx_map_of(&test->allocator, 0),
                 .is_first_pass = true,
                 .kept = tx_arena_array(&test->arena, test->step_count + 1, sizeof *r.kept),
                 .keys = tx_arena_array(&test->arena, test->step_count + 1, sizeof *r.keys)};
    tx_vm *vm = test->simulator->vm;
    tx_simulator_set_option(test->simulator, TX_SIMULATOR_TRACE, true);
    tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, true);
    vm->on_paste = note_pasted;
    vm->paste_user = &r;
    bool ok = r.kept && r.keys ? reduce(&r) : tx_fail_memory(&test->error);
    vm->on_paste = NULL;
    tx_map_free(&r.traces);
    tx_map_free(&r.causes);
    *count = r.wanted;
    return ok;
}
