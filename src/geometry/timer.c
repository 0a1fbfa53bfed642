#include "trigex/timer.h"

static double frame_time(double seconds)
{
    return isfinite(seconds) && seconds > 0 ? seconds : 0;
}

void tx_cooldown_advance(tx_cooldown *cooldown, double seconds)
{
    cooldown->remaining = fmax(0, cooldown->remaining - frame_time(seconds));
}

bool tx_cooldown_is_ready(tx_cooldown cooldown)
{
    return cooldown.remaining <= TX_TOLERANCE;
}

bool tx_cooldown_use(tx_cooldown *cooldown)
{
    if (!tx_cooldown_is_ready(*cooldown))
        return false;
    cooldown->remaining = cooldown->duration;
    return true;
}

unsigned tx_fixed_step_advance(tx_fixed_step *timer, double seconds, unsigned max_steps)
{
    if (!(timer->interval > 0))
        return 0;
    timer->pending += frame_time(seconds);
    double due = floor((timer->pending + TX_TOLERANCE) / timer->interval);
    if (!(due >= 1))
        return 0;
    timer->pending = fmax(0, timer->pending - due * timer->interval);
    return due < max_steps ? (unsigned)due : max_steps;
}
