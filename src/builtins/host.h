/* Calling out to a host, and taking its answer. */
#ifndef TX_BUILTINS_HOST_H
#define TX_BUILTINS_HOST_H

#include "builtins/method.h"
#include "state/lookup.h"
#include "state/reply.h"

/* Around a callback, so that it cannot change the state that the run is reading. */
static inline void tx_enter_host(const tx_call *call)
{
    tx_state_lock((tx_state *)call->state);
}

static inline void tx_leave_host(const tx_call *call)
{
    tx_state_unlock((tx_state *)call->state);
}

/* Hosts and services get valid UTF-8, so lone surrogates are replaced in a copy. */
bool tx_mend_for_host(tx_call *call, tx_str *text);

/* Replaces the text with a copy that has a NUL after it. */
bool tx_end_with_nul(tx_call *call, tx_str *text);

/* Sets call->result to the reply's text, or fails as the reply or the answer says. */
bool tx_give_reply(tx_call *call, tx_answer answer, tx_reply *reply, tx_str question);

/* Always false. */
bool tx_fail_without_host(tx_call *call, tx_str question);

#endif
