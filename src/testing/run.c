/* Playing one run of a test: its start, its player, and all its steps. */
#include <math.h>

#include "base/number.h"
#include "fight/world.h"
#include "simulation/simulator.h"
#include "testing/test.h"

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

/* The packs are reviewed and indexed before the copy is taken, and so only once. Their start-up
 * triggers are held back for each run to fire. */
static bool return_to_start(tx_test *test)
{
    tx_simulator *sim = test->simulator;
    if (test->start)
        return tx_simulator_restore(sim, test->start, &test->error) == TX_OK;
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        pack->has_started = true;
    return tx_simulator_run_until(sim, 0, &test->error) == TX_OK &&
           ((!test->pass.is_out_of_memory && (test->start = tx_simulator_copy(sim, NULL, NULL))) ||
            tx_fail_memory(&test->error));
}

/* The step that has added the line looks for this, and fails. */
static void refuse_log_line(void *user, size_t line_number, const char *message)
{
    tx_test *test = user;
    if (test->pass.bad_line)
        return;
    test->pass.bad_line = line_number;
    tx_set_error(&test->error, TX_ERROR_SYNTAX, "%s", message);
}

bool tx_begin_pass(tx_test *test, tx_test_pass pass, const char *player)
{
    test->pass = (tx_test_pass){0};
    tx_simulator_set_option(test->simulator, TX_SIMULATOR_ANY_ZONE, !has_line(test, TX_ZONE_LINE));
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
           (!player ||
            tx_world_set_player(test->simulator->world, player, &test->error) == TX_OK) &&
           (has_line(test, TX_PLAYER_LINE) || bring_stand_ins(test));
}

bool tx_finish_pass(tx_test *test)
{
    for (size_t i = 0; i < test->step_count && !test->pass.is_stopped; i++)
        if (!tx_take_step(test, &test->steps[i]))
            return false;
    return (test->pass.is_stopped || tx_run_on(test)) &&
           (!test->pass.is_out_of_memory || tx_fail_memory(&test->error));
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
    for (const tx_test_step *step = test->steps; step < test->steps + test->step_count; step++)
        if (step->verb == TX_TEST_VARY && step->reader == TX_READ_BY_TEST &&
            !tx_give_varied(test, step))
            return tx_blame_step(test, step);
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

/* A step expects at most one call-out, so judging never looks further than one past their count. */
static bool play(tx_test *test, size_t index, tx_report_fn *report, void *user)
{
    if (index >= test->summary.run_count)
        return tx_fail(&test->error, TX_ERROR_USAGE, "the test has no such run");
    tx_test_pass pass = {&test->rows[index * test->axis_count], report, user, .ticks = report,
                         .most_call_outs = test->step_count + 1};
    const tx_test_step *player = step_that_varies_player(test);
    return tx_begin_pass(test, pass, player ? pass.row[player->axis]->value : NULL) &&
           give_own_names(test) && tx_finish_pass(test) && check_player(test) &&
           tx_judge_run(test, index, player);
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
