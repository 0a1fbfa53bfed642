/* What packs have drawn, for `trigex simulate --floor`. */
#ifndef TRIGEX_CLI_PLOT_FLOOR_H
#define TRIGEX_CLI_PLOT_FLOOR_H

#include "trigex/floor.h"

void print_floor_as_json(const tx_simulator *simulator);

/* Draws the floor with the entities, in a file or with NULL in the terminal. Returns an exit
 * status. */
int plot_floor(tx_simulator *simulator, const char *title, const char *path);

#endif
