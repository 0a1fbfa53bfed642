/* Finding room in each region of a chart for its label. */
#ifndef TRIGEX_CLI_PLOT_CAPTIONS_H
#define TRIGEX_CLI_PLOT_CAPTIONS_H

#include "cli/plot/chart.h"

/* Gives each connected part of a region a caption, at the point that is farthest from its edges,
 * from the entities and from the waymarks. */
void place_captions(chart *picture);

#endif
