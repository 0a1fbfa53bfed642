/* The list of commands. Each describes itself, with its options, in its own file. */
#ifndef TRIGEX_CLI_COMMANDS_H
#define TRIGEX_CLI_COMMANDS_H

#include "cli/options.h"

/* In the order of `trigex --help`. */
#define EACH_COMMAND(X) \
    X(repl_command) \
    X(eval_command) \
    X(text_command) \
    X(convert_command) \
    X(sweep_command) \
    X(plot_command) \
    X(batch_command) \
    X(check_command) \
    X(simulate_command) \
    X(replay_command) \
    X(help_command)

#define DECLARE_COMMAND(name) extern const command name;
EACH_COMMAND(DECLARE_COMMAND)

#endif
