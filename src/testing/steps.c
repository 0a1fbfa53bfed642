/* Carrying out the lines of a test, one at a time. */
#include <math.h>

#include "base/suggest.h"
#include "base/typing.h"
#include "fight/line.h"
#include "simulation/simulator.h"
#include "testing/test.h"

enum { LONGEST_WAIT_SECONDS = 24 * 60 * 60 };

static const char *keep_text(tx_test *test, tx_str text)
{
    return tx_keep_plain(test, &test->scratch, text).data;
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

/* A configuration file's start-up triggers fire when the first thing happens in a run. So they find
 * the variables that the test has set by then, as they would find those of a state file. */
static bool start_up(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    if (test->pass.has_started_up)
        return true;
    test->pass.has_started_up = true;
    if (!tx_sim_begin(sim, &test->error))
        return false;
    for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        tx_fire_startup_triggers(sim, &pack->model->configuration);
    return tx_sim_end(sim, &test->error) == TX_OK;
}

bool tx_run_on(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    return start_up(test) &&
           (test->pass.ticks ? tick_until(test, tx_simulator_time(sim) + TX_LONGEST_RUN_ON)
                             : tx_simulator_run_until_idle(sim, &test->error) == TX_OK);
}

/* ---- Formulas and templates ---- */

/* Compiles the step's text when it first runs, and again if the test's names have changed. */
static const tx_program *program_of(tx_test *test, const tx_test_step *step)
{
    bool is_formula = step->verb == TX_TEST_HOLDS || step->verb == TX_TEST_WAIT;
    tx_program **program = tx_map_put(&test->programs, TX_KEY(step->source));
    if (!program)
        return tx_fail_memory(&test->error), NULL;
    if (!*program || !tx_program_is_current(*program)) {
        tx_program_free(*program);
        *program = tx_vm_compile(test->vm, is_formula ? TX_FORMULA : TX_TEMPLATE, step->text.data,
                                 step->text.length, &test->error);
    }
    return *program;
}

/* The text ends in a NUL, and lasts until the VM's next run. */
static bool expand(tx_test *test, const tx_test_step *step, tx_str *text)
{
    tx_result result = {.text = step->text.data, .length = step->text.length};
    bool ok =
        step->is_plain || tx_run(test->vm, test->pass.program, &result, &test->error) == TX_OK;
    *text = (tx_str){result.text, result.length};
    return ok;
}

/* ---- Setting ---- */

/* `name` is as in "pd:raid[mode]". */
static bool set_key(tx_test *test, tx_store store, tx_str name, const char *value)
{
    size_t colon = strcspn(name.data, ":"), open = strcspn(name.data, "[");
    if (colon >= open || open + 1 >= name.length)
        return tx_fail(&test->error, TX_ERROR_SYNTAX, "expected NAME = VALUE");
    tx_str dict = tx_trim(tx_str_slice(name, colon + 1, open));
    tx_str key = tx_trim(tx_str_slice(name, open + 1, name.length - 1));
    return tx_dict_set(test->state, store, keep_text(test, dict), keep_text(test, key), value,
                       TX_STRLEN, &test->error) == TX_OK;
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
        bool ok = tx_world_set_player(test->simulator->world, value, &test->error) == TX_OK;
        tx_update_seats(test->simulator);
        return ok;
    }
    if (reader == TX_READ_BY_TEST) {
        tx_builder both = tx_builder_in(&test->scratch, SIZE_MAX);
        tx_add_string(&both, name);
        tx_add_char(&both, '=');
        tx_add_string(&both, value);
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

bool tx_give_varied(tx_test *test, const tx_test_step *step)
{
    const tx_sweep_value *chosen = test->pass.row[step->axis];
    return assign(test, step, chosen->name, chosen->value);
}

static bool set(tx_test *test, const tx_test_step *step)
{
    tx_str line, name, value;
    if (!expand(test, step, &line))
        return false;
    if (step->reader == TX_READ_BY_ALL || !tx_split_setting(line, &name, &value))
        return assign(test, step, NULL, keep_text(test, line));
    return assign(test, step, keep_text(test, name), keep_text(test, tx_unquoted(value)));
}

static bool give_seats(tx_test *test, const tx_test_step *step)
{
    tx_str players;
    if (!expand(test, step, &players) ||
        tx_simulator_set_seats(test->simulator, players.data, &test->error) != TX_OK)
        return false;
    tx_update_seats(test->simulator);
    return true;
}

/* ---- Acting and expecting ---- */

static bool wait_seconds(tx_test *test)
{
    double seconds;
    if (tx_run_number(test->vm, test->pass.program, &seconds, &test->error) != TX_OK)
        return false;
    if (seconds < 0 || seconds > LONGEST_WAIT_SECONDS)
        return tx_fail(&test->error, TX_ERROR_VALUE, "a wait must be from 0 to %d seconds",
                       LONGEST_WAIT_SECONDS);
    double end = tx_simulator_time(test->simulator) + round(seconds * 1000);
    return tick_until(test, end) &&
           tx_simulator_run_until(test->simulator, end, &test->error) == TX_OK;
}

static bool send_message(tx_test *test, const tx_test_step *step)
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
    if (!step->trigger || !step->is_plain)
        step->trigger = tx_simulator_find(test->simulator, TX_PART_TRIGGER, name.data, NULL, NULL,
                                          &test->error);
    if (!step->trigger && test->lack && !test->error.hint[0])
        tx_set_hint(&test->error, "%s", test->lack);
    return step->trigger &&
           tx_simulator_fire(test->simulator, step->trigger, &test->error) == TX_OK;
}

/* An expectation may fail for what the pack has left in a variable, which only fails the run. An
 * unknown name is the test's own fault. */
static bool fail_to_expect(tx_test *test, const char *kind, const tx_test_step *step)
{
    if (test->error.code == TX_ERROR_MEMORY || test->error.code == TX_ERROR_NAME)
        return false;
    tx_fail_run(test, kind, step->line, &test->error, NULL);
    return true;
}

static bool expect_call_out(tx_test *test, const tx_test_step *step)
{
    tx_str text;
    if (!expand(test, step, &text))
        return fail_to_expect(test, "says", step);
    tx_add_call_out(test, &test->pass.expected,
                    (tx_test_call_out){tx_trim(text), .line = step->line});
    return true;
}

static void keep_pasted(void *user, const tx_finding *finding)
{
    if (finding->kind == TX_FINDING_PASTED && finding->text[0])
        tx_set_hint(user, "with its values, it is %s", finding->text);
    else if (finding->kind == TX_FINDING_PASTED)
        tx_set_hint(user, "with its values, it is blank");
}

static bool expect_to_hold(tx_test *test, const tx_test_step *step)
{
    double number;
    if (tx_run_number(test->vm, test->pass.program, &number, &test->error) != TX_OK)
        return fail_to_expect(test, "holds", step);
    if (number == 0 && !test->pass.failure.kind) {
        tx_error why;
        tx_result unwanted;
        tx_set_error(&why, TX_ERROR_VALUE, "expected this to hold, but it is 0");
        if (tx_str_has(step->text, '$'))
            tx_explain(test->vm, test->pass.program, keep_pasted, &why, &unwanted, NULL);
        tx_fail_run(test, "holds", step->line, &why, NULL);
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

/* The first log line comes at once, whatever its time. */
static bool play_log_line(tx_test *test, const tx_line *line)
{
    tx_simulator *sim = test->simulator;
    if (!test->pass.has_had_line)
        sim->origin = tx_line_time(line) - tx_simulator_time(sim);
    test->pass.has_had_line = true;
    bool ok = start_up(test) && tick_until(test, tx_line_time(line) - sim->origin) &&
              tx_simulator_play(sim, line, &test->error) == TX_OK;
    tick(test);
    return ok;
}

static bool take_log_line(tx_test *test, const tx_test_step *step)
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

/* ---- Any step ---- */

static bool carry_out(tx_test *test, tx_test_step *step)
{
    switch (step->verb) {
    case TX_TEST_PACK:
        return true;
    case TX_TEST_VARY: /* the test's own names and the player are given as the run begins */
        return step->reader == TX_READ_BY_TEST || step->reader == TX_READ_AS_PLAYER ||
               tx_give_varied(test, step);
    case TX_TEST_SET:
        return set(test, step);
    case TX_TEST_SEATS:
        return give_seats(test, step);
    case TX_TEST_WAIT:
        return start_up(test) && wait_seconds(test);
    case TX_TEST_SEND:
        return start_up(test) && send_message(test, step);
    case TX_TEST_FIRE:
        return start_up(test) && fire(test, step);
    case TX_TEST_SAYS:
        return expect_call_out(test, step);
    case TX_TEST_HOLDS:
        return start_up(test) && expect_to_hold(test, step);
    default:
        return take_log_line(test, step);
    }
}

bool tx_take_step(tx_test *test, tx_test_step *step)
{
    bool ok =
        (step->is_plain || (test->pass.program = program_of(test, step))) && carry_out(test, step);
    if (test->pass.is_out_of_memory)
        return tx_fail_memory(&test->error);
    if (ok && step->verb != TX_TEST_LOG && step->verb != TX_TEST_SAYS)
        tick(test);
    while (test->pass.bad_line && step->line > test->pass.bad_line)
        step--;
    test->pass.bad_line = 0;
    return ok || tx_blame_step(test, step);
}
