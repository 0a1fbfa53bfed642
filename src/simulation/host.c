/* What a host may do as if it were a trigger: send a message, fire a trigger, or switch one.
 *
 * A report comes in the middle of a step, so a message or a firing only joins the queue. Nothing
 * here runs inside a report, and a callback that answers each report cannot fill the stack. */
#include "base/decode.h"
#include "simulation/simulator.h"

static tx_status refuse_part(tx_error *error)
{
    return tx_fail_status(error, TX_ERROR_USAGE, "no loaded pack has that trigger or folder");
}

/* The run that a call on `sim` is meant for. In a timeline for the whole party, the host knows only
 * the lead, and answers each member's reports for that member. NULL if it could mean any of them.
 */
static tx_simulator *run_meant(tx_simulator *sim, tx_error *error)
{
    for (tx_simulator *copy = sim->shared->simulators; copy; copy = copy->next_copy)
        if (copy->lead == sim && copy == sim->shared->busy)
            return copy;
    if (!sim->leads_party)
        return sim;
    tx_set_error(error, TX_ERROR_USAGE,
                 "while the whole party is played, a host can act only from a player's report");
    return NULL;
}

/* A trigger's own limits do not end a loop in which it is refused each time, so the host has one
 * too. Without memory the call that gave the report fails as well. */
static tx_status queue_from_report(tx_simulator *sim, const tx_event *event, tx_error *error)
{
    if (sim->host_tally.span != sim->period)
        sim->host_tally = (tx_tally){.span = sim->period};
    if (sim->host_tally.work == TX_MOST_WAITING)
        return tx_fail_status(error, TX_ERROR_LIMIT,
                              "a host may send or fire at most %d times for one line or second",
                              TX_MOST_WAITING);
    sim->host_tally.work++;
    return tx_queue_event(sim, NULL, event) ? TX_OK : tx_memory_status(error);
}

static tx_status queue(tx_simulator *sim, tx_event event, tx_error *error)
{
    event.zone = tx_str_of(tx_world_zone(sim->world));
    event.log_line = sim->firing ? sim->firing->log_line : 0;
    if (sim->shared->busy == sim && !sim->shared->is_listing)
        return queue_from_report(sim, &event, error);
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    tx_start_period(sim);
    tx_queue_event(sim, NULL, &event);
    return tx_sim_end(sim, error);
}

tx_status tx_simulator_send(tx_simulator *sim, const char *text, size_t length, bool is_network,
                            tx_error *error)
{
    tx_error own_error;
    error = error ? error : &own_error;
    if (!(sim = run_meant(sim, error)))
        return TX_ERROR_USAGE;
    tx_event event = {is_network ? TX_SOURCE_NETWORK : TX_SOURCE_LOG,
                      .text = tx_str_given(text, length)};
    if (event.text.length > TX_LINE_LIMIT)
        return tx_fail_status(error, TX_ERROR_LIMIT,
                              "a message may be no longer than a line of a log");
    return tx_check_utf8(event.text, "the message", error) ? queue(sim, event, error) : error->code;
}

tx_status tx_simulator_fire(tx_simulator *sim, const tx_part *trigger, tx_error *error)
{
    if (!(sim = run_meant(sim, error)))
        return TX_ERROR_USAGE;
    tx_event event = {.text = TX_STR(""),
                      .force = TX_FORCE_REGEX | TX_FORCE_PARENT | TX_FORCE_ACTIVE,
                      .target = tx_live_trigger_of(sim, trigger)};
    return event.target ? queue(sim, event, error) : refuse_part(error);
}

tx_status tx_simulator_enable(tx_simulator *sim, const tx_part *part, bool on, tx_error *error)
{
    if (!(sim = run_meant(sim, error)))
        return TX_ERROR_USAGE;
    tx_loaded_pack *pack = tx_pack_of(sim, part);
    if (!pack)
        return refuse_part(error);
    tx_switch_part(sim, pack, part, on);
    return TX_OK;
}
