/* :regex and :line, which fill the captures as a trigger does. */
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "cli/outcome.h"
#include "cli/repl/repl.h"
#include "cli/terminal.h"
#include "trigex/fight.h"
#include "trigex/pack.h"

enum { FIRST_OWN_FIELD = 2, NAME_CELLS = 16 };

static void print_fields(const tx_line *line)
{
    for (size_t i = FIRST_OWN_FIELD; i < tx_line_field_count(line); i++) {
        size_t length = 0;
        const char *value = tx_line_field(line, i, &length), *name = tx_line_field_name(line, i);
        if (!*name)
            continue;
        terminal_printf(stdout, STYLE_FAINT, "%-*s ", NAME_CELLS, name);
        terminal_write(stdout, value, length);
        putchar('\n');
    }
}

static bool matches(repl *shell, const tx_regex *regex, const char *event, tx_error *error)
{
    bool matched = false;
    if (error->code == TX_OK &&
        tx_regex_match(regex, event, TX_STRLEN, shell->space.state, &matched, error) == TX_OK &&
        matched)
        tx_set(shell->space.state, TX_SPECIALS, "_event", event, TX_STRLEN, NULL);
    return matched;
}

/* Captures of an earlier line would give answers that look right, so they go. */
static bool report_mismatch(repl *shell, const char *pattern, const tx_line *line, tx_error *error)
{
    tx_error trouble = {0};
    tx_unset_all(shell->space.state, TX_CAPTURES);
    tx_unset(shell->space.state, TX_SPECIALS, "_event");
    if (line)
        tx_check_regex(pattern, TX_STRLEN, strstr(pattern, "\\|") != NULL, &trouble);
    diagnose((diagnostic){.place = shell->place, .hint = trouble.message}, "%s",
             error->code ? error->message
                         : N_("the regex does not match the line, so there are no captures"));
    if (line && is_terminal(stderr))
        print_aside(stderr, "%s", tx_line_parsed(line, NULL));
    return false;
}

static void print_groups(const repl *shell, const tx_regex *regex, bool is_network)
{
    if (is_network)
        print_aside(
            stdout,
            "it matches the network form, so the trigger's source must be FFXIV network events");
    else
        print_aside(stdout, "it matches");
    for (size_t group = 1; group < tx_regex_group_count(regex); group++) {
        tx_item capture;
        const char *name = tx_regex_group_name(regex, group);
        tx_get(shell->space.state, TX_CAPTURES, name, 1, 1, &capture);
        terminal_printf(stdout, STYLE_FAINT, "${%s} = ", name);
        terminal_styled(stdout, STYLE_VALUE, capture.text);
        putchar('\n');
    }
}

/* Most triggers see the parsed form, whichever one was pasted. Text that is no log line, such as an
 * event that another trigger sends, is matched as it stands. */
static bool fill_captures(repl *shell, const char *pattern, const tx_line *line)
{
    tx_regex *regex = compile_typed_regex(&shell->space, pattern, shell->place);
    if (!regex)
        return false;
    tx_error error = {0};
    bool is_parsed = matches(shell, regex, line ? tx_line_parsed(line, NULL) : shell->line, &error);
    bool is_network =
        !is_parsed && line && matches(shell, regex, tx_line_network(line, NULL), &error);
    if ((is_parsed || is_network) && shell->pattern && is_terminal(stdout) && !shell->prints_json)
        print_groups(shell, regex, is_network);
    tx_regex_free(regex);
    return is_parsed || is_network || report_mismatch(shell, pattern, line, &error);
}

static bool propose_regex(repl *shell, const tx_line *line)
{
    char pattern[TX_LINE_REGEX_SIZE];
    tx_line_regex(line, false, pattern, sizeof pattern);
    if (!shell->prints_json) {
        print_fields(line);
        terminal_styled(stdout, STYLE_FAINT, ":regex ");
        terminal_styled(stdout, STYLE_VALUE, pattern);
        putchar('\n');
    }
    return fill_captures(shell, pattern, line);
}

static bool match_line(repl *shell)
{
    tx_error error;
    tx_log *log = must_have(tx_log_new(shell->space.engine, NULL, NULL));
    const tx_line *line = tx_log_read_line(log, shell->line, TX_STRLEN, &error);
    bool succeeded =
        shell->pattern ? fill_captures(shell, shell->pattern, line)
        : line         ? propose_regex(shell, line)
                       : repl_fail(shell, "%s; to match other text, give a :regex", error.message);
    tx_log_free(log);
    return succeeded;
}

bool run_regex(repl *shell, char *rest)
{
    tx_regex *regex = compile_typed_regex(&shell->space, rest, shell->place);
    if (!regex)
        return false;
    tx_regex_free(regex);
    free(shell->pattern);
    shell->pattern = *rest ? must_have(strdup(rest)) : NULL;
    return !shell->pattern || !shell->line || match_line(shell);
}

bool run_line(repl *shell, char *rest)
{
    if (!*rest)
        return repl_fail(shell, "expected :line TEXT");
    free(shell->line);
    shell->line = must_have(strdup(rest));
    return match_line(shell);
}
