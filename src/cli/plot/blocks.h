/* A chart as text: coloured half-blocks, or plain symbols where there is no colour. */
#ifndef TRIGEX_CLI_PLOT_BLOCKS_H
#define TRIGEX_CLI_PLOT_BLOCKS_H

#include "cli/plot/chart.h"

/* Gives the field the size at which its chart fits the stream. */
void blocks_fit(FILE *stream, field *grid);

void blocks_print(FILE *stream, const chart *picture);

#endif
