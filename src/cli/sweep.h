/* One expression for many inputs, as a table: `trigex sweep` and `:sweep`. */
#ifndef TRIGEX_CLI_SWEEP_H
#define TRIGEX_CLI_SWEEP_H

#include "base/map.h"
#include "cli/diagnostic.h"
#include "cli/workspace.h"

#define SWEEP_VALUES \
    N_("  h=directions      the eight headings; also cardinals and intercardinals\n" \
       "  _me=party         each party member as the player\n" \
       "  n=1..8            a range; t=0..10:2.5 has a step\n" \
       "  side=in,out       a list; use ; between values that hold commas\n" \
       "  r=2*n             one value, which may depend on the names before it\n")

typedef struct sweep_request {
    tx_mode mode;
    const char *source;
    const char *const *assignments; /* each NAME=VALUES; the first varies slowest */
    size_t count;
    bool as_json;
    const char *place; /* for diagnostics; may be NULL */
    tx_map *mentioned; /* as for mark_extras() */
} sweep_request;

/* Prints the table and leaves the workspace as it was. Returns an exit status. With STATUS_TROUBLE
 * nothing has been printed, and `why` has the reason. */
int sweep(workspace *space, const sweep_request *request, problem *why);

#endif
