/* The REPL, apart from where its lines come from. docs/repl.md describes what it understands. */
#ifndef TRIGEX_CLI_REPL_REPL_H
#define TRIGEX_CLI_REPL_REPL_H

#include "base/map.h"
#include "cli/input.h"
#include "cli/plot/plot.h"
#include "cli/workspace.h"

#define ANSWER_NAME "ans"

typedef struct repl {
    workspace space;
    bool prints_json;
    char *place;           /* "line 3" in a script; otherwise NULL */
    const char *entry;     /* that is running, as it was typed */
    char *last_expression; /* what :explain, :bytecode and :plot take when given none */
    char *last_source;     /* the same without a template's quotes, while it is being used */
    char *text_answer;     /* the last result, if it was text */
    tx_map meanings;       /* the tx_meaning of the formula that gave a bare name its value */
    plot_request plot;     /* the arena stays as the last :plot left it */
    tx_map mentioned;      /* what Triggernometry lacks, as far as that has been said */
    char *pattern, *line;  /* the last regex and log line, or NULL */
    file_facts *own_files; /* as they were when the REPL loaded or wrote them */
    size_t own_file_count;
    bool wants_to_leave;
} repl;

/* Runs one entry, which may have several lines. If it fails, it says why and changes nothing. */
bool repl_run(repl *shell, const char *entry, size_t length);

/* The prompt, in editor.c. Returns an exit status. */
int repl_run_editor(repl *shell);

/* ---- What Tab offers, in complete.c ---- */

/* Any of the choices may replace the end of the line, from `start` on. */
typedef struct completion {
    size_t start;
    text_list choices; /* sorted, without repeats; the caller frees them */
    size_t shared;     /* how many bytes they all share at their start, ignoring ASCII case */
} completion;

/* The line is what stands left of the cursor. */
completion complete(const workspace *space, const char *line);

/* ---- For the REPL's own files ---- */

/* Reports a failed entry, with any full-width punctuation in it as the hint. Returns false. */
bool repl_fail(const repl *shell, const char *format, ...) TX_PRINTF(2);

typedef struct repl_command_row {
    const char *name;     /* with its colon */
    const char *operands; /* "" if it takes none */
    const char *summary;
    bool (*run)(repl *shell, char *rest);
    const char *examples, *details; /* lines, or NULL; only the details are translated */
} repl_command_row;

/* It ends with a row without a name. */
extern const repl_command_row repl_commands[];

/* Records that the state holds this file's content, so that :save may replace it. */
void note_own_file(repl *shell, const char *path);

/* evaluate.c */
bool run_expression(repl *shell, const char *text);
bool run_let(repl *shell, char *rest);
bool run_explain(repl *shell, char *rest);
bool run_convert(repl *shell, char *rest);
bool run_sweep(repl *shell, char *rest);
bool run_bytecode(repl *shell, char *rest);

/* log_line.c */
bool run_regex(repl *shell, char *rest);
bool run_line(repl *shell, char *rest);

/* state.c */
bool run_set(repl *shell, char *rest);
bool run_unset(repl *shell, char *rest);
bool run_entity(repl *shell, char *rest);
bool run_me(repl *shell, char *rest);
bool run_party(repl *shell, char *rest);
bool run_remove(repl *shell, char *rest);
bool run_list(repl *shell, char *rest);

#endif
