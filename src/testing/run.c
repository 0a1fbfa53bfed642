/* Playing one run of a test, judging it, and counting it among the others. */
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/typing.h"
#include "fight/world.h"
#include "simulation/simulator.h"
#include "testing/test.h"

enum { PLAYER_LINE = 2, ZONE_LINE = 1, LONGEST_WAIT_SECONDS = 24 * 60 * 60 };

static const char *keep_text(tx_test *test, tx_arena *arena, tx_str text)
{
    const char *copy = tx_with_plain_spaces(arena, text).data;
    test->pass.is_out_of_memory |= !copy;
    return copy ? copy : "";
}

/* ---- What the simulator reports ---- */

static const char *source_at(const tx_test *test, size_t line)
{
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i].line == line)
            return test->steps[i].source;
    return "";
}

/* Only a run's first failure is kept. `report` is what a trigger gave, and may be NULL. */
static void fail_run(tx_test *test, const char *kind, size_t line, const tx_error *why,
                     const tx_report *report)
{
    tx_test_failure *failure = &test->pass.failure;
    if (failure->kind)
        return;
    *failure = (tx_test_failure){kind,
                                 line,
                                 source_at(test, line),
                                 keep_text(test, &test->scratch, tx_str_of(why->message)),
                                 .expected = "",
                                 .came = "",
                                 keep_text(test, &test->scratch, tx_str_of(why->hint)),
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

static void add_call_out(tx_test *test, tx_test_call_outs *list, tx_test_call_out call_out)
{
    tx_test_call_out *items =
        tx_arena_grow(&test->scratch, list->items, &list->capacity, list->count + 1, sizeof *items);
    call_out.text = tx_str_of(keep_text(test, &test->scratch, call_out.text));
    test->pass.is_out_of_memory |= !items;
    if (items) {
        list->items = items;
        items[list->count++] = call_out;
    }
}

tx_str tx_said_in(const tx_report *report)
{
    bool has_words = report->verb && !report->is_drawing &&
                     (strcmp(report->verb, "says") == 0 || strcmp(report->verb, "shows") == 0 ||
                      strcmp(report->verb, "box") == 0);
    return has_words ? tx_trim(tx_str_of(report->words)) : TX_STR("");
}

void tx_hear_test(void *user, const tx_report *report)
{
    tx_test *test = user;
    tx_test_pass *pass = &test->pass;
    tx_str said = tx_said_in(report);
    if (said.length > 0) {
        double clock = tx_world_time(tx_simulator_world(test->simulator));
        add_call_out(test, &pass->came, (tx_test_call_out){said, .report = *report, clock});
    } else if (report->type == TX_REPORT_EFFECT && report->error) {
        tx_error why;
        tx_set_error(&why, report->error->code, "a trigger fails: %s", report->error->message);
        memcpy(why.hint, report->error->hint, sizeof why.hint);
        fail_run(test, "trigger", report->log_line ? report->log_line : pass->acting_line, &why,
                 report);
    } else if (report->type == TX_REPORT_NOTE && !pass->doubt &&
               strcmp(report->kind, "log-line") == 0) {
        char doubt[sizeof test->error.hint];
        snprintf(doubt, sizeof doubt, N_("on line %u, %s"), (unsigned)report->log_line,
                 report->text);
        pass->doubt =
            keep_text(test, &test->scratch, tx_str_of(report->log_line ? doubt : report->text));
    }
    if (pass->report)
        pass->report(pass->user, report);
}

/* ---- The clock ---- */

static void tick(tx_test *test)
{
    if (test->pass.ticks)
        tx_sim_report(test->simulator, (tx_report){.type = TX_REPORT_TICK});
}

/* For a host that watches, stops at each moment up to `time` at which something is due. */
static bool tick_until(tx_test *test, double time)
{
    tx_simulator *sim = test->simulator;
    for (double due; test->pass.ticks && (due = ceil(tx_simulator_next_due(sim))) <= time &&
                     due > tx_simulator_time(sim);
         tick(test))
        if (tx_simulator_run_until(sim, due, &test->error) != TX_OK)
            return false;
    return true;
}

/* ---- The steps ---- */

bool tx_compile_step(tx_test *test, tx_test_step *step)
{
    bool is_formula = step->verb == TX_TEST_HOLDS || step->verb == TX_TEST_WAIT;
    if (step->program ? tx_program_is_current(step->program)
                      : step->verb == TX_TEST_PACK || step->verb == TX_TEST_VARY ||
                            (!is_formula && !tx_str_has(step->text, '$') &&
                             !strstr(step->text.data, "¤") && !strstr(step->text.data, "⏎")))
        return true;
    tx_program_free(step->program);
    step->program = tx_vm_compile(test->vm, is_formula ? TX_FORMULA : TX_TEMPLATE, step->text.data,
                                  step->text.length, &test->error);
    return step->program != NULL;
}

/* The text ends in a NUL, and lasts until the VM's next run. */
static bool expand(tx_test *test, const tx_test_step *step, tx_str *text)
{
    tx_result result = {.text = step->text.data, .length = step->text.length};
    bool ok = !step->program || tx_run(test->vm, step->program, &result, &test->error) == TX_OK;
    *text = (tx_str){result.text, result.length};
    return ok;
}

static bool choose_player(tx_test *test, const char *player)
{
    return tx_world_set_player(tx_simulator_world(test->simulator), player, &test->error) == TX_OK;
}

/* `name` is as in "pd:raid[mode]". */
static bool set_key(tx_test *test, tx_store store, tx_str name, const char *value)
{
    size_t colon = strcspn(name.data, ":"), open = strcspn(name.data, "[");
    if (colon >= open || open + 1 >= name.length)
        return tx_fail(&test->error, TX_ERROR_SYNTAX, "expected NAME = VALUE");
    tx_str dict = tx_trim(tx_str_slice(name, colon + 1, open));
    tx_str key = tx_trim(tx_str_slice(name, open + 1, name.length - 1));
    return tx_dict_set(test->state, store, keep_text(test, &test->scratch, dict),
                       keep_text(test, &test->scratch, key), value, TX_STRLEN,
                       &test->error) == TX_OK;
}

/* As after a state file, the settings that a new dict lacks get their defaults. */
static bool refill_forms(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    if (!tx_sim_begin(sim, &test->error))
        return false;
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        pack->has_defaults = false;
        tx_fill_forms(sim, pack);
    }
    return tx_sim_end(sim, &test->error) == TX_OK;
}

/* Without a name, the value is a whole line for tx_assign_line(). */
static bool assign(tx_test *test, const tx_test_step *step, const char *name, const char *value)
{
    tx_test_reader reader = name ? step->reader : TX_READ_BY_ALL;
    if (reader == TX_READ_IN_DICT)
        return set_key(test, step->store, tx_str_of(name), value);
    if (reader == TX_READ_AS_PLAYER) {
        bool ok = choose_player(test, value);
        tx_update_seats(test->simulator);
        return ok;
    }
    if (reader == TX_READ_BY_TEST) {
        tx_builder both = tx_builder_in(&test->scratch, SIZE_MAX);
        tx_add(&both, tx_str_of(name));
        tx_add_char(&both, '=');
        tx_add(&both, tx_str_of(value));
        const char *argument = tx_builder_finish(&both).data;
        return both.status == TX_OK
                   ? tx_assign_argument(test->own_engine, test->vm, argument, &test->error) == TX_OK
                   : tx_fail_memory(&test->error);
    }
    tx_vm_set_state(test->vm, test->state);
    tx_status status = name ? tx_assign(test->vm, name, value, &test->error)
                            : tx_assign_line(test->vm, value, &test->error);
    tx_vm_set_state(test->vm, test->names);
    return status == TX_OK && (step->store != TX_PERSISTENT_DICTS || refill_forms(test));
}

static bool skip(tx_test *test, tx_test_step *step)
{
    (void)test;
    (void)step;
    return true;
}

/* The test's own names and the player have had their values since the run began. */
static bool vary(tx_test *test, tx_test_step *step)
{
    const tx_sweep_value *chosen = test->pass.row[step->axis];
    return step->reader == TX_READ_BY_TEST || step->reader == TX_READ_AS_PLAYER ||
           assign(test, step, chosen->name, chosen->value);
}

static bool set(tx_test *test, tx_test_step *step)
{
    tx_str line, name, value;
    if (!expand(test, step, &line))
        return false;
    if (step->reader == TX_READ_BY_ALL || !tx_split_setting(line, &name, &value))
        return assign(test, step, NULL, keep_text(test, &test->scratch, line));
    return assign(test, step, keep_text(test, &test->scratch, name),
                  keep_text(test, &test->scratch, tx_unquoted(value)));
}

static bool give_seats(tx_test *test, tx_test_step *step)
{
    tx_str players;
    if (!expand(test, step, &players) ||
        tx_simulator_set_seats(test->simulator, players.data, &test->error) != TX_OK)
        return false;
    tx_update_seats(test->simulator);
    return true;
}

static bool wait_seconds(tx_test *test, tx_test_step *step)
{
    double seconds;
    if (tx_run_number(test->vm, step->program, &seconds, &test->error) != TX_OK)
        return false;
    if (seconds < 0 || seconds > LONGEST_WAIT_SECONDS)
        return tx_fail(&test->error, TX_ERROR_VALUE, "a wait must be from 0 to %d seconds",
                       LONGEST_WAIT_SECONDS);
    double end = tx_simulator_time(test->simulator) + round(seconds * 1000);
    return tick_until(test, end) &&
           tx_simulator_run_until(test->simulator, end, &test->error) == TX_OK;
}

static bool send_message(tx_test *test, tx_test_step *step)
{
    tx_str text;
    test->pass.acting_line = step->line;
    return expand(test, step, &text) &&
           tx_simulator_send(test->simulator, text.data, text.length, false, &test->error) == TX_OK;
}

static bool fire(tx_test *test, tx_test_step *step)
{
    tx_str name;
    test->pass.acting_line = step->line;
    if (!expand(test, step, &name))
        return false;
    if (!step->trigger || step->program)
        step->trigger = tx_simulator_find(test->simulator, TX_PART_TRIGGER, name.data, NULL, NULL,
                                          &test->error);
    return step->trigger &&
           tx_simulator_fire(test->simulator, step->trigger, &test->error) == TX_OK;
}

/* An expectation may fail for what the pack has left in a variable, which only fails the run. An
 * unknown name is the test's own fault. */
static bool fail_to_expect(tx_test *test, const char *kind, const tx_test_step *step)
{
    if (test->error.code == TX_ERROR_MEMORY || test->error.code == TX_ERROR_NAME)
        return false;
    fail_run(test, kind, step->line, &test->error, NULL);
    return true;
}

static bool expect_call_out(tx_test *test, tx_test_step *step)
{
    tx_str text;
    if (!expand(test, step, &text))
        return fail_to_expect(test, "says", step);
    add_call_out(test, &test->pass.expected, (tx_test_call_out){tx_trim(text), .line = step->line});
    return true;
}

static void keep_pasted(void *user, const tx_finding *finding)
{
    if (finding->kind == TX_FINDING_PASTED && finding->text[0])
        tx_set_hint(user, "with its values, it is %s", finding->text);
    else if (finding->kind == TX_FINDING_PASTED)
        tx_set_hint(user, "with its values, it is blank");
}

static bool expect_to_hold(tx_test *test, tx_test_step *step)
{
    double number;
    if (tx_run_number(test->vm, step->program, &number, &test->error) != TX_OK)
        return fail_to_expect(test, "holds", step);
    if (number == 0 && !test->pass.failure.kind) {
        tx_error why;
        tx_result unwanted;
        tx_set_error(&why, TX_ERROR_VALUE, "expected this to hold, but it is 0");
        if (tx_str_has(step->text, '$'))
            tx_explain(test->vm, step->program, keep_pasted, &why, &unwanted, NULL);
        fail_run(test, "holds", step->line, &why, NULL);
    }
    return true;
}

/* ---- Log lines ---- */

void tx_join_late_positions(tx_test *test)
{
    enum { MEMORY_LINE = 261, POSITION_LINE = 271 };
    int64_t reached = -1;
    for (size_t i = 0; i < test->step_count; i++) {
        tx_test_step *step = &test->steps[i];
        step->reached_ms = reached = step->local_ms > reached ? step->local_ms : reached;
    }
    int64_t earliest = INT64_MAX; /* of the positions further on in this block of log lines */
    for (size_t i = test->step_count; i-- > 0;) {
        tx_test_step *step = &test->steps[i];
        earliest = step->local_ms < 0 ? INT64_MAX : earliest;
        step->joins_next = step->reached_ms >= earliest;
        if ((step->type == MEMORY_LINE || step->type == POSITION_LINE) && step->local_ms >= 0 &&
            step->local_ms < earliest)
            earliest = step->local_ms;
    }
}

static void refuse_log_line(void *user, size_t line_number, const char *message)
{
    tx_test *test = user;
    if (test->pass.bad_line)
        return;
    test->pass.bad_line = line_number;
    tx_set_error(&test->error, TX_ERROR_SYNTAX, "%s", message);
}

/* The first log line comes at once, whatever its time. */
static bool play_log_line(tx_test *test, const tx_line *line)
{
    tx_simulator *sim = test->simulator;
    if (!test->pass.has_had_line)
        sim->origin = NAN;
    test->pass.has_had_line = true;
    bool ok = tick_until(test, tx_line_time(line) - sim->origin) &&
              tx_simulator_play(sim, line, &test->error) == TX_OK;
    tick(test);
    return ok;
}

static bool take_log_line(tx_test *test, tx_test_step *step)
{
    tx_str text;
    if (!expand(test, step, &text) || !tx_log_add_line(test->log, step->line, text, &test->error))
        return false;
    if (step->joins_next)
        return true;
    tx_log_flush(test->log);
    for (const tx_line *line; (line = tx_log_next(test->log)) && !test->pass.bad_line;)
        if (!play_log_line(test, line))
            return false;
    if (!test->pass.bad_line)
        return true;
    if (test->pass.bad_line == step->line && !tx_hint_full_width(&test->error, text))
        tx_show_pasted(&test->error, text, (tx_span){0});
    return false;
}

/* ---- A whole run ---- */

bool tx_take_step(tx_test *test, tx_test_step *step)
{
    static bool (*const takers[])(tx_test * test,
                                  tx_test_step * step) = {[TX_TEST_PACK] = skip,
                                                          [TX_TEST_VARY] = vary,
                                                          [TX_TEST_SET] = set,
                                                          [TX_TEST_SEATS] = give_seats,
                                                          [TX_TEST_WAIT] = wait_seconds,
                                                          [TX_TEST_SEND] = send_message,
                                                          [TX_TEST_FIRE] = fire,
                                                          [TX_TEST_SAYS] = expect_call_out,
                                                          [TX_TEST_HOLDS] = expect_to_hold,
                                                          [TX_TEST_LOG] = take_log_line};

    bool ok = tx_compile_step(test, step) && takers[step->verb](test, step);
    if (test->pass.is_out_of_memory)
        return tx_fail_memory(&test->error);
    if (ok && step->verb != TX_TEST_LOG && step->verb != TX_TEST_SAYS)
        tick(test);
    while (test->pass.bad_line && step->line > test->pass.bad_line)
        step--;
    test->pass.bad_line = 0;
    return ok || tx_blame_step(test, step);
}

static bool has_line(const tx_test *test, int64_t type)
{
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i].type == type)
            return true;
    return false;
}

/* The party comes as long before the first log line as the test waits, so that the time does not
 * jump. Without any log line it is in combat, as for `simulate --fire`. */
static bool bring_stand_ins(tx_test *test)
{
    double waited = 0, seconds;
    const tx_test_step *step = test->steps, *end = step + test->step_count;
    for (; step < end && step->verb != TX_TEST_LOG; step++)
        if (step->verb == TX_TEST_WAIT && tx_read_decimal(step->text, &seconds))
            waited += round(seconds * 1000);
    tx_line first = {.local_ms = TX_DEFAULT_DATE_MS};
    const tx_line *line =
        step < end && step->local_ms >= 0
            ? tx_log_read_line(test->log, step->text.data, step->text.length, NULL)
            : NULL;
    double time = fmax(tx_line_time(line ? line : &first) - fmax(waited, 0), 0);
    return tx_simulator_stand_in(test->simulator, time, step == end, &test->error) == TX_OK;
}

/* The packs are reviewed and indexed before the copy is taken, and so only once. */
static bool return_to_start(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    if (test->start)
        return tx_simulator_restore(sim, test->start, &test->error) == TX_OK;
    return tx_simulator_run_until(sim, 0, &test->error) == TX_OK &&
           ((test->start = tx_simulator_copy(sim, NULL, NULL)) || tx_fail_memory(&test->error));
}

bool tx_begin_pass(tx_test *test, tx_test_pass pass, const char *player)
{
    test->pass = (tx_test_pass){0};
    tx_simulator_set_option(test->simulator, TX_SIMULATOR_ANY_ZONE, !has_line(test, ZONE_LINE));
    if (!return_to_start(test))
        return false;
    tx_arena_reset(&test->scratch);
    test->pass = pass;
    tx_log_free(test->log);
    test->log = tx_log_new(test->own_engine, refuse_log_line, test);
    if (!test->log)
        return tx_fail_memory(&test->error);
    tx_state_clear(test->names);
    tx_vm_seed(test->vm, 0);
    return tx_simulator_set_seats(test->simulator, NULL, &test->error) == TX_OK &&
           (!player || choose_player(test, player)) &&
           (has_line(test, PLAYER_LINE) || bring_stand_ins(test));
}

bool tx_finish_pass(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    for (size_t i = 0; i < test->step_count && !test->pass.is_stopped; i++)
        if (!tx_take_step(test, &test->steps[i]))
            return false;
    if (test->pass.is_stopped)
        return true;
    bool ok = test->pass.ticks ? tick_until(test, tx_simulator_time(sim) + TX_LONGEST_RUN_ON)
                               : tx_simulator_run_until_idle(sim, &test->error) == TX_OK;
    return ok && (!test->pass.is_out_of_memory || tx_fail_memory(&test->error));
}

static const tx_test_step *step_that_varies_player(const tx_test *test)
{
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i].verb == TX_TEST_VARY && test->steps[i].reader == TX_READ_AS_PLAYER)
            return &test->steps[i];
    return NULL;
}

static bool give_own_names(tx_test *test)
{
    for (const tx_test_step *step = test->steps; step < test->steps + test->step_count; step++) {
        if (step->verb != TX_TEST_VARY || step->reader != TX_READ_BY_TEST)
            continue;
        const tx_sweep_value *chosen = test->pass.row[step->axis];
        if (!assign(test, step, chosen->name, chosen->value))
            return tx_blame_step(test, step);
    }
    return true;
}

/* A misspelled seat would otherwise make a run in which nobody is the player. */
static bool check_player(tx_test *test)
{
    const tx_world *world = tx_simulator_world(test->simulator);
    for (size_t i = test->step_count; !tx_world_found_player(world) && i-- > 0;) {
        if (test->steps[i].reader != TX_READ_AS_PLAYER)
            continue;
        tx_set_error(&test->error, TX_ERROR_NAME, "no player has the name or ID '%s'",
                     world->wanted_player);
        tx_set_hint(&test->error, "unless the test has a line 02, the players are MT, ST, H1, H2, "
                                  "D1, D2, D3 and D4");
        return tx_blame_step(test, &test->steps[i]);
    }
    return true;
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
    fail_run(test, "says", line, &why, came ? &came->report : NULL);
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
        tx_add(&label, tx_str_of(value->name));
        tx_add_char(&label, '=');
        tx_add(&label, tx_str_of(value->label));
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

static tx_test_group *add_group(tx_test *test, size_t index)
{
    tx_arena *arena = &test->arena;
    size_t count = test->summary.group_count;
    tx_test_group *groups =
        tx_arena_grow(arena, test->groups, &test->group_capacity, count + 1, sizeof *groups);
    if (!groups)
        return NULL;
    test->summary.groups = test->groups = groups;
    tx_test_group *group = &groups[count];
    *group = (tx_test_group){test->pass.failure, index, test->pass.run.seat, test->pass.run.label,
                             .shared = label_of(test, arena, 0)};
    const char **texts[] = {&group->failure.message, &group->failure.expected, &group->failure.came,
                            &group->failure.hint, &group->label};
    for (size_t i = 0; i < TX_COUNT(texts); i++)
        *texts[i] = keep_text(test, arena, tx_str_of(*texts[i]));
    test->summary.group_count += !test->pass.is_out_of_memory;
    return test->pass.is_out_of_memory ? NULL : group;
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

static bool play(tx_test *test, size_t index, tx_report_fn *report, void *user)
{
    if (index >= test->summary.run_count)
        return tx_fail(&test->error, TX_ERROR_USAGE, "the test has no such run");
    tx_test_pass pass = {&test->rows[index * test->axis_count], report, user, .ticks = report};
    const tx_test_step *player = step_that_varies_player(test);
    if (!tx_begin_pass(test, pass, player ? pass.row[player->axis]->value : NULL) ||
        !give_own_names(test) || !tx_finish_pass(test) || !check_player(test))
        return false;
    tx_test_failure *failure = &test->pass.failure;
    if (!failure->kind)
        compare_call_outs(test);
    if (failure->kind && !failure->hint[0] && test->pass.doubt)
        failure->hint = test->pass.doubt;
    describe_run(test, player);
    return count_run(test, index);
}

const tx_test_run *tx_test_play(tx_test *test, size_t index, tx_report_fn *report, void *user,
                                tx_error *error)
{
    if (test->is_playing) {
        tx_set_error(error, TX_ERROR_BUSY, "a report cannot use the simulator that gave it");
        return NULL;
    }
    test->is_playing = true;
    bool ok = play(test, index, report, user);
    test->is_playing = false;
    test->pass.report = NULL;
    if (!ok && error)
        *error = test->error;
    return ok ? &test->pass.run : NULL;
}
