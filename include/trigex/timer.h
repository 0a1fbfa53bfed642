/* Timers driven by the caller's frame time, in seconds. A negative, infinite or NaN frame time
 * counts as none. A timer is due from TX_TOLERANCE before its time, so ten frames of 0.1 make a
 * second despite rounding. */
#ifndef TRIGEX_TIMER_H
#define TRIGEX_TIMER_H

#include "vec2.h"

#ifdef __cplusplus
extern "C" {
#endif

/* {duration, 0} is ready at once. */
typedef struct tx_cooldown {
    double duration, remaining;
} tx_cooldown;

TX_API void tx_cooldown_advance(tx_cooldown *cooldown, double seconds);
TX_API bool tx_cooldown_is_ready(tx_cooldown cooldown);

/* Starts the wait again if it is over, and returns whether it was. */
TX_API bool tx_cooldown_use(tx_cooldown *cooldown);

/* Cuts frames of any length into steps of one length. Start from {interval, 0}. */
typedef struct tx_fixed_step {
    double interval;
    double pending; /* time that has passed and is not yet a whole step */
} tx_fixed_step;

/* Returns the number of steps now due. Steps beyond max_steps are dropped, so that one long
 * stall cannot cause the next. An interval that is not positive is never due. */
TX_API unsigned tx_fixed_step_advance(tx_fixed_step *timer, double seconds, unsigned max_steps);

#ifdef __cplusplus
}
#endif

#endif
