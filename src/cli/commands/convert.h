/* What `trigex convert` and `:convert` share. */
#ifndef TRIGEX_CLI_COMMANDS_CONVERT_H
#define TRIGEX_CLI_COMMANDS_CONVERT_H

#include "cli/workspace.h"

/* Prints the expression in Triggernometry's own language, and returns an exit status. A bare name
 * becomes the capture of that name if that holds a number, and otherwise its value, with a note.
 * Diagnostics name `place`, which may be NULL. */
int print_converted(const workspace *space, tx_mode mode, const char *source, const char *place);

#endif
