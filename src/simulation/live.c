/* What a host needs when it runs beside the game: catching up, a clock of its own, and an end to
 * what a finished pull has left on the screen.
 *
 * The actions that still wait after a wipe are not cancelled, since packs count on them to reset
 * variables and to switch triggers back on. They only lose their call-outs. */
#include <math.h>

#include "fight/line.h"
#include "simulation/simulator.h"

/* Ends what is on show. The firings of lines before `next_line` are outdated from now on. */
static void clear(tx_simulator *sim, uint32_t next_line)
{
    tx_end_auras(sim, NULL);
    tx_floor_drop_shapes(&sim->floor, NULL);
    if (sim->is_live) {
        tx_floor_drop_waiting(&sim->floor, NULL);
        sim->live.first_current = next_line;
    }
}

tx_status tx_simulator_clear(tx_simulator *sim, bool cancels)
{
    if (!tx_sim_begin(sim, NULL))
        return TX_ERROR_BUSY;
    clear(sim, sim->live.last + 1);
    if (cancels) {
        tx_drop_waiting(sim, NULL);
        tx_floor_drop_waiting(&sim->floor, NULL);
    }
    return tx_sim_end(sim, NULL);
}

/* What began on entering the zone, or from no line at all, belongs to no one pull. */
bool tx_is_outdated(const tx_simulator *sim)
{
    uint32_t line = sim->firing->log_line;
    return line < sim->live.first_current && line != sim->live.zone && line != 0;
}

/* Packs unset the seat on entering their zone, in order to ask for it again. The same party may go
 * from one duty to the next, and no change of seating would then bring the variables back. */
static void notice_lost_seat(tx_simulator *sim)
{
    if (sim->seats.stored_player && !tx_size(sim->state, TX_SCALARS, "myIdx", NULL, NULL)) {
        sim->seats.stored_player = 0;
        sim->seats.roster = (tx_roster){0};
    }
}

void tx_apply_live(tx_simulator *sim, const tx_line *line)
{
    tx_line present;
    memcpy(&present, line, tx_line_size(line));
    present.local_ms = (int64_t)fmin(sim->origin + sim->now, 0x1p53) + line->offset_ms;
    tx_sim_ok(sim, tx_world_apply(sim->world, &present, &sim->error));
    notice_lost_seat(sim);
    sim->live.last = (uint32_t)line->number;
    if (tx_world_changes(sim->world) & TX_ZONE_ENTERED)
        sim->live.zone = sim->live.last;
    if (tx_world_changes(sim->world) & TX_ARENA_CLEARED)
        clear(sim, sim->live.last);
}

tx_status tx_simulator_observe(tx_simulator *sim, const tx_line *line, tx_error *error)
{
    if (!line)
        return tx_fail_status(error, TX_ERROR_USAGE, "there is no line to play");
    if (!tx_sim_begin(sim, error))
        return TX_ERROR_BUSY;
    if (sim->is_live) {
        sim->origin = isnan(sim->origin) ? tx_line_time(line) - sim->now : sim->origin;
        tx_apply_live(sim, line);
    } else {
        double time = tx_world_time(sim->world);
        tx_sim_ok(sim, tx_world_apply(sim->world, line, &sim->error));
        tx_world_set_time(sim->world, time);
    }
    tx_follow_seats(sim, line->type);
    return tx_sim_end(sim, error);
}
