/* Sets up a workspace from the command line. */
#ifndef TRIGEX_CLI_SETUP_H
#define TRIGEX_CLI_SETUP_H

#include "cli/options.h"
#include "cli/words.h"
#include "cli/workspace.h"

/* Applies --paste, --state and the NAME=VALUE operands from `first_assignment` on. Returns an
 * exit status, having reported any failure. Free the workspace either way. */
int open_workspace(workspace *space, const invocation *call, size_t first_assignment);

/* If the error lies in a name whose NAME=VALUE was no formula, and so set only the capture, says
 * so in its hint. */
void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error);

#endif
