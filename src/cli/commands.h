/* The commands that main.c lists. */
#ifndef TRIGEX_CLI_COMMANDS_H
#define TRIGEX_CLI_COMMANDS_H

#include "cli/options.h"

extern const command repl_command, eval_command, text_command, batch_command, plot_command,
    check_command, replay_command, help_command;

#endif
