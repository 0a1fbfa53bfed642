/* What to write in place of an expression that Triggernometry refuses. */
#ifndef TX_INSPECT_FOR_GAME_H
#define TX_INSPECT_FOR_GAME_H

#include "base/arena.h"
#include "base/error.h"

/* A sentence with the converted text, in the arena. It gives both readings of 3/4pi, and is "" if
 * the source needs no converting. NULL, with the error filled, if it cannot be converted. */
const char *tx_game_advice(const tx_engine *engine, tx_mode mode, tx_str source, tx_arena *arena,
                           tx_error *error);

#endif
