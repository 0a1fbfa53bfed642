/* The table of the REPL's commands, and those that need only a few lines. */
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "cli/options.h"
#include "cli/repl/repl.h"
#include "cli/sweep.h"
#include "cli/terminal.h"
#include "cli/topics.h"
#include "cli/words.h"

static bool use_file(repl *shell, char *rest, bool (*use)(repl *, const char *, problem *))
{
    char *path = expand_home(unquote(rest));
    problem why = {N_("expected the name of a file")};
    bool is_named = *path && strcmp(path, "-") != 0;
    bool succeeded = (is_named && use(shell, path, &why)) ||
                     repl_fail(shell, "%s%s%s", path, *path ? ": " : "", why.message);
    if (succeeded)
        note_own_file(shell, path);
    free(path);
    return succeeded;
}

void note_own_file(repl *shell, const char *path)
{
    size_t size = (shell->own_file_count + 1) * sizeof(file_facts);
    shell->own_files = must_have(realloc(shell->own_files, size));
    shell->own_file_count += facts_of_path(path, &shell->own_files[shell->own_file_count]);
}

/* Whether the file holds something that the REPL has not seen. One that was edited since does. */
static bool is_foreign_file(const repl *shell, const char *path)
{
    file_facts now;
    if (!facts_of_path(path, &now) || !now.is_regular || now.size == 0)
        return false;
    for (size_t i = 0; i < shell->own_file_count; i++) {
        file_facts then = shell->own_files[i];
        if (then.device == now.device && then.serial == now.serial && then.size == now.size &&
            then.modified == now.modified)
            return false;
    }
    return true;
}

static bool save(repl *shell, const char *path, problem *why)
{
    if (is_foreign_file(shell, path))
        return fail_with(why, "the REPL has not loaded or written what it holds, so it will not be "
                              "replaced; choose another name, or delete it");
    tx_result answer = workspace_value(&shell->space, ANSWER_NAME); /* it is not to be saved */
    tx_unbind(shell->space.engine, ANSWER_NAME);
    bool saved = state_file_save(&shell->space, path, why);
    workspace_bind(&shell->space, ANSWER_NAME, answer, NULL);
    if (saved && is_terminal(stdout))
        print_aside(stdout, "saved");
    return saved;
}

static void forget_results(repl *shell)
{
    free(shell->text_answer);
    shell->text_answer = NULL;
    tx_map_free(&shell->meanings);
}

static bool load(repl *shell, const char *path, problem *why)
{
    bool loaded = state_file_load(&shell->space, path, why);
    if (loaded)
        forget_results(shell);
    if (loaded && is_terminal(stdout))
        print_aside(stdout, "loaded; :list shows it");
    return loaded;
}

static bool run_save(repl *shell, char *rest)
{
    return use_file(shell, rest, save);
}

static bool run_load(repl *shell, char *rest)
{
    return use_file(shell, rest, load);
}

static bool run_clear(repl *shell, char *rest)
{
    (void)rest;
    forget_results(shell);
    workspace_clear(&shell->space);
    return true;
}

static bool run_quit(repl *shell, char *rest)
{
    (void)rest;
    shell->wants_to_leave = true;
    return true;
}

static bool run_plot(repl *shell, char *rest)
{
    return plot_at_prompt(&shell->space, &shell->plot, rest, &shell->last_expression,
                          shell->place) == STATUS_OK;
}

/* ---- :help ---- */

static void print_command_row(const repl_command_row *row)
{
    terminal_styled(stdout, STYLE_STRONG, row->name);
    printf(" %-*s %s\n", 33 - (int)strlen(row->name), row->operands, _(row->summary));
}

static void print_introduction(void)
{
    puts(_("A line is a formula, unless it is in double quotes or is one whole placeholder:\n"
           "then it is a text template. Tab completes names, and turns theta, pi, deg and\n"
           "sqrt into θ, π, ° and √.\n\n"
           "  roundir(0.8, -4)                   a formula; ans is the last result\n"
           "  let θ = 0.8                        binds a name (= alone compares)\n"
           "  let v:range = d(0, 0, 3, 4)        stores a result in a variable\n"
           "  \"go ${v:side}\"                     a template\n"
           "  [20:15:07.123] StartsCasting ...   a pasted log line fills the captures\n"));
    for (const repl_command_row *row = repl_commands; row->name; row++) {
        fputs("  ", stdout);
        print_command_row(row);
    }
    print_topic_groups(stdout,
                       _("\n:help NAME describes a command or a builtin, or lists one of these:"));
}

static bool run_help(repl *shell, char *rest)
{
    if (!*rest || strcmp(rest, "let") == 0 || strcmp(rest, ANSWER_NAME) == 0) {
        print_introduction();
        return true;
    }
    for (const repl_command_row *row = repl_commands; row->name; row++) {
        if (strcmp(rest + (*rest == ':'), row->name + 1) == 0) {
            print_command_row(row);
            printf("%s%s", row->examples ? row->examples : "", row->details ? _(row->details) : "");
            return true;
        }
    }
    problem why;
    return print_topic_help(stdout, rest, &why) || repl_fail(shell, "%s", why.message);
}

const repl_command_row repl_commands[] = {
    {":set", "NAME = VALUE", N_("sets a capture or a variable"), run_set,
     .details =
         N_("  :set x = 103.5               the capture ${x}\n"
            "  :set v:side = in             a variable; likewise env:NAME and _since\n"
            "  :set l:order = MT, ST        a list\n"
            "  :set d:job = MT=PLD, H1=WHM  a dict\n"
            "  :set t:grid = a, b | c, d    a table, row by row\n"
            "  pv:, pl:, pd: and pt: are persistent. Quotes protect blanks and separators.\n"
            "  The text is stored as it is typed. To store a result, write let v:NAME = EXPR.\n")},
    {":unset", "NAME", N_("forgets a name, capture or variable"), .run = run_unset},
    {":me", "[KEY] PROPERTY=VALUE...", N_("makes or changes the player"), run_me,
     "  :me X=25 Y=30 Heading=π/2 Job=PLD\n",
     .details =
         N_("  With a name or an ID first, that entity becomes the player. See :help entity.\n")},
    {":entity", "KEY PROPERTY=VALUE...", N_("makes or changes an entity"), run_entity,
     "  :entity Boss XY=100,95 Heading=π\n"
     "  :entity 10FF0002 Name=\"Beta Healer\" TargetID=Boss Statuses=0x32:9.5:1\n",
     .details =
         N_("  KEY is a name or a hex ID. Numbers are formulas. A status is ID:TIMER:STACK.\n"
            "  With no property it shows the entity, and with no key, all of them.\n")},
    {":party", "KEY, KEY...", N_("sets the party and its order"), .run = run_party},
    {":remove", "KEY", N_("removes an entity"), .run = run_remove},
    {":regex", "[PATTERN]", N_("sets the regex for log lines"), run_regex,
     "  :regex ^.{15}\\S+ 14:(?<sid>4.{7}):[^:]*:9A01:\n",
     .details = N_("  Its groups become the captures. Without PATTERN, it forgets the regex.\n")},
    {":line", "TEXT", N_("fills the captures from a log line"), run_line,
     .details =
         N_("  A parsed or network line can be pasted without :line. If there is no regex,\n"
            "  its fields are named and a regex is proposed, whose groups become the captures.\n")},
    {":list", "", N_("shows all names, values and entities"), .run = run_list},
    {":clear", "", N_("forgets them all"), .run = run_clear},
    {":save", "FILE", N_("writes them to a state file"), .run = run_save},
    {":load", "FILE", N_("replaces them with a state file's"), .run = run_load},
    {":explain", "[EXPR]", N_("shows each step, and any traps"), run_explain,
     .details = N_("  Without EXPR, it takes the last expression, as the commands below it do.\n")},
    {":plot", "[EXPR] [OPTION...]", N_("draws a formula of x and y"), run_plot,
     "  :plot roundvec(x - 100, y - 100, 8)\n"
     "  :plot --centre 0,0 --radius 30 --square -o arena.png\n",
     .details = N_("  The options are those of 'trigex plot'. The arena and its waymarks stay.\n")},
    {":sweep", "[EXPR] over NAME=VALUES...", N_("tabulates it for many inputs"), run_sweep,
     "  :sweep roundir(h, -4) over h=directions\n"
     "  :sweep \"${_me.Job} goes ${v:side}\" over _me=party v:side=in,out\n",
     .details = SWEEP_VALUES},
    {":convert", "[EXPR]", N_("rewrites it for Triggernometry"), run_convert,
     .details =
         N_("  A bare name becomes its value, or the capture of that name if the two agree.\n")},
    {":bytecode", "[EXPR]", N_("shows the compiled program"), .run = run_bytecode},
    {":help", "[NAME]", N_("describes a command or a builtin"), .run = run_help},
    {":quit", "", N_("leaves, as Ctrl-D does"), .run = run_quit},
    {0},
};
