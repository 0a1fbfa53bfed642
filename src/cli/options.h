/* Commands and their options. A command's row gives its parsing, its --help, its part of the man
 * page and its bash completion. */
#ifndef TRIGEX_CLI_OPTIONS_H
#define TRIGEX_CLI_OPTIONS_H

#include "cli/diagnostic.h"

typedef struct option {
    const char *name;  /* "--output" */
    const char *alias; /* "-o", or NULL */

    /* "FILE", or NULL if it takes none. Only an option whose value ends in dots, as "FILE..." does,
     * may be given with several values. Bash completes a FILE. */
    const char *value;
    const char *help;
} option;

/* Those that several commands have. open_workspace() reads the first two. */
extern const option state_option, paste_option, json_option, github_option;

/* Every command has it. main() takes it out of the words before they are parsed. */
extern const option language_option;

typedef struct invocation invocation;

typedef struct command {
    const char *name;
    const char *operands;       /* "EXPR [NAME=VALUE...]" */
    const char *summary;        /* a phrase for the list of commands */
    const char *details;        /* lines for --help, each ending in \n */
    const char *shared_details; /* any further lines, which other help has too */
    const char *examples;       /* lines too; they are not translated */
    size_t min_operands, max_operands;
    const option *const *options;       /* ends with NULL */
    int (*run)(const invocation *call); /* returns the exit status */
} command;

typedef struct given_option {
    const option *which;
    const char *value;
} given_option;

struct invocation {
    const command *which;
    const char **operands;
    size_t operand_count;
    given_option *options; /* in the order given, repeats included */
    size_t option_count;
};

bool option_given(const invocation *call, const option *which);

/* The first of the listed options that was given, or NULL. */
#define FIRST_GIVEN(call, ...) first_given(call, (const option *const[]){__VA_ARGS__, NULL})
const option *first_given(const invocation *call, const option *const *list);

/* The last value given, which is "" for an option that takes none; or else NULL. */
const char *option_value(const invocation *call, const option *which);

/* Fails if a new option would silently take the place of one of the `count` earlier ones. */
bool check_repeat(const given_option *earlier, size_t count, given_option added, problem *why);

/* NULL if there is none of that name. */
const command *find_command(const char *name);

/* Whether a word names the option, as "--state", "--state=FILE" or "-o" do. */
bool names_option(const char *word, const option *which);

/* The option of that command which a word names. */
const option *find_option(const command *which, const char *word);

/* Parses the words after the command's name and runs it, or answers --help.
 *
 * Options may stand anywhere before a "--". Since an expression may start with a minus, a word is
 * an operand unless it is one of the command's options or is spelled like a long one. */
int run_command(const command *which, char *const *words, size_t count);

/* "-o, --output". The caller frees it. */
char *option_names(const option *which);

void print_overview(FILE *stream);
void print_command_help(FILE *stream, const command *which);

/* Says what is wrong and how the command is used. Returns STATUS_TROUBLE. */
int usage_error(const invocation *call, const char *format, ...) TX_PRINTF(2);

/* ---- The commands ----
 *
 * Each describes itself, with its options, in its own file. */

extern const command repl_command, eval_command, text_command, convert_command, sweep_command,
    plot_command, batch_command, check_command, test_command, simulate_command, replay_command,
    help_command;

/* In the order of `trigex --help`. It ends with NULL. */
extern const command *const all_commands[];

#endif
