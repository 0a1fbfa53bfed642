/* The entries that hold an expression: a plain one, let, :explain and :bytecode. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/typing.h"
#include "base/utf8.h"
#include "base/value.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/outcome.h"
#include "cli/repl/repl.h"
#include "cli/sweep.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "trigex/assign.h"

typedef struct expression {
    tx_mode mode;
    const char *source; /* without a template's quotes */
} expression;

/* Makes the text the last expression, unless it is empty, and gives the last expression. The
 * caller has made sure that there is one. */
static expression take_expression(repl *shell, const char *text)
{
    if (*text) {
        free(shell->last_expression);
        shell->last_expression = must_have(strdup(text));
    }
    text = shell->last_expression;
    bool is_quoted = *text == '"';
    size_t length = strlen(text + is_quoted);
    length -= is_quoted && length > 0 && text[length] == '"';
    free(shell->last_source);
    shell->last_source = must_have(strndup(text + is_quoted, length));
    return (expression){is_template(text) ? TX_TEMPLATE : TX_FORMULA, shell->last_source};
}

/* ---- Showing a result ---- */

static bool is_entity_heading(const char *source)
{
    const char *dot = strrchr(source, '.');
    return is_template(source) && starts_with(source, "${_") && !strstr(source, "aura[") && dot &&
           (strcasecmp(dot, ".heading}") == 0 || strcasecmp(dot, ".h}") == 0);
}

/* Prints a result. Only a terminal gets remarks such as "(true)", so that a script's output can
 * be parsed. */
static void show(const repl *shell, const outcome *out)
{
    if (shell->prints_json) {
        json_write_line(stdout, outcome_to_json(out));
        return;
    }
    terminal_style(stdout, STYLE_VALUE);
    print_result(stdout, &out->result);
    terminal_style(stdout, STYLE_PLAIN);
    if (is_terminal(stdout) && out->result.type == TX_TEXT && out->result.length == 0)
        terminal_styled(stdout, STYLE_FAINT, _("(empty)"));
    else if (is_terminal(stdout))
        print_gloss(&out->result, out->meaning);
    putchar('\n');
}

/* ---- Evaluating ---- */

/* Adds a hint for the two mistakes that the prompt's own rules invite: `a = 1` without `let`,
 * and a template without its quotes. */
static void add_hint(repl *shell, outcome *out)
{
    const char *source = out->source;
    size_t name_length = strcspn(source, "=<>!$(" BLANKS);
    const char *equals = after_blanks(source + name_length);
    bool is_assignment =
        name_length > 0 && equals[0] == '=' && equals[1] != '=' && out->error.start < name_length;
    const char *hint = out->error.hint;
    tx_result text;
    bool may_be_text = strstr(hint, "use a template") ||
                       (!*hint && strstr(source, "${") && out->error.code != TX_ERROR_MATH);
    if (is_assignment)
        tx_set_hint(&out->error, "to bind a name, write: let %.150s", source);
    else if (may_be_text &&
             workspace_evaluate(&shell->space, TX_TEMPLATE, source, TX_STRLEN, &text, NULL))
        tx_set_hint(&out->error, "for a text template, put it in double quotes");
}

/* Returns false. */
static bool report_failure(const repl *shell, const outcome *out)
{
    if (shell->prints_json)
        json_write_line(stdout, outcome_to_json(out));
    report_error(shell->place, &out->error, out->source, strlen(out->source));
    return false;
}

/* Evaluates, and reports all but a successful result. */
static bool evaluate(repl *shell, const expression *typed, bool explain, outcome *out)
{
    outcome_evaluate(out, &shell->space, typed->mode, typed->source, explain);
    const tx_meaning *of_name = tx_map_get(&shell->meanings, tx_str_of(typed->source));
    if (of_name && typed->mode == TX_FORMULA &&
        tx_find_name(shell->space.engine, typed->source, NULL) >= 0)
        out->meaning = *of_name;
    else if (is_entity_heading(typed->source))
        out->meaning = TX_MEANS_HEADING;
    if (!shell->prints_json)
        outcome_report_steps(out, &shell->space, shell->place);
    if (out->succeeded)
        return true;
    if (typed->mode == TX_FORMULA)
        add_hint(shell, out);
    return report_failure(shell, out);
}

static bool bind_meaning(repl *shell, const char *name, tx_result value, tx_meaning meaning,
                         tx_error *error)
{
    if (!workspace_bind(&shell->space, name, value, error))
        return false;
    *(tx_meaning *)must_have(tx_map_put(&shell->meanings, tx_str_of(name))) = meaning;
    return true;
}

static void set_answer(repl *shell, const tx_result *result, tx_meaning meaning)
{
    tx_result value;
    free(shell->text_answer);
    shell->text_answer = result->type == TX_TEXT ? must_have(strdup(result->text)) : NULL;
    if (as_value(result, &value))
        bind_meaning(shell, ANSWER_NAME, value, meaning, NULL);
    else
        tx_unbind(shell->space.engine, ANSWER_NAME);
}

static bool answer(repl *shell, const char *text, bool explain)
{
    bool is_repeat = !*text; /* then `ans + 1` must not count twice */
    expression typed = take_expression(shell, text);
    outcome out;
    if (evaluate(shell, &typed, explain, &out)) {
        show(shell, &out);
        if (!explain && !shell->prints_json)
            mark_extras(&shell->space, typed.mode, typed.source, &shell->mentioned);
        if (!is_repeat)
            set_answer(shell, &out.result, out.meaning);
    }
    json_decref(out.findings);
    return out.succeeded;
}

static tx_result text_result(const char *text)
{
    return (tx_result){TX_TEXT, 0, 0, text, strlen(text)};
}

bool run_expression(repl *shell, const char *text)
{
    if (!shell->text_answer || strcmp(text, ANSWER_NAME) != 0)
        return answer(shell, text, false);
    const tx_meaning *meaning = tx_map_get(&shell->meanings, TX_STR(ANSWER_NAME));
    show(shell, &(outcome){.succeeded = true,
                           .result = text_result(shell->text_answer),
                           .meaning = meaning ? *meaning : TX_MEANS_TEXT});
    return true;
}

bool run_explain(repl *shell, char *rest)
{
    return answer(shell, rest, true);
}

static bool bind(repl *shell, const char *name, outcome *out)
{
    tx_result value;
    tx_error error;
    if (!as_value(&out->result, &value))
        return repl_fail(
            shell, "a bare name holds a number or a vector; for text, write let v:%s = ...", name);
    if (!bind_meaning(shell, name, value, out->meaning, &error))
        return repl_fail(shell, "%s", error.message);
    if (is_terminal(stdout) && !shell->prints_json) {
        out->result = value;
        terminal_puts(stdout, name);
        fputs(" = ", stdout);
        show(shell, out);
    }
    return true;
}

/* A result has been expanded already, so a placeholder that is still in it came from game text,
 * such as chat. The marks keep it from being expanded when the variable is read. */
static char *marked_as_game_text(tx_str text)
{
    char *marked = must_have(calloc(text.length + 1, sizeof TX_GAME_MARK)), *end = marked;
    for (size_t at = 0, next = 0; at < text.length; at = next) {
        const char *mark = tx_is_template_mark(tx_utf8_next(text, &next)) ? TX_GAME_MARK : "";
        end += sprintf(end, "%s%.*s", mark, (int)(next - at), text.data + at);
    }
    return marked;
}

/* `let v:side = ...` and its like store the result as text, as a trigger's action does. */
static bool store(repl *shell, const char *name, tx_result result)
{
    tx_error error;
    tx_target where;
    char *text = result_text(&result), *marked = marked_as_game_text(tx_str_of(text));
    bool is_set = tx_find_target(shell->space.engine, name, &where, &error) == TX_OK &&
                  tx_assign(shell->space.vm, name, where.store >= TX_SCALARS ? marked : text,
                            &error) == TX_OK;
    free(marked);
    if (is_set && is_terminal(stdout) && !shell->prints_json)
        print_aside(stdout, "stored: %s", text);
    free(text);
    return is_set || repl_fail(shell, "%s", error.message);
}

static bool is_placeholder_name(const char *name)
{
    return strchr(name, ':') || starts_with(name, "${") || (*name == '_' && strpbrk(name, ".["));
}

bool run_let(repl *shell, char *rest)
{
    tx_str left, right;
    if (!tx_split_assignment(tx_str_of(rest), &left, &right) || *right.data == '=' ||
        !*after_blanks(right.data))
        return repl_fail(shell, "expected let NAME = FORMULA");
    rest[left.length] = '\0';
    const char *name = trim(rest);
    rest = trim(rest + (right.data - left.data));
    if (strcmp(name, ANSWER_NAME) == 0)
        return repl_fail(shell, "%s is the last result; choose another name", ANSWER_NAME);
    bool is_stored = is_placeholder_name(name);
    if (is_stored && shell->text_answer && strcmp(rest, ANSWER_NAME) == 0)
        return store(shell, name, text_result(shell->text_answer));

    expression typed = take_expression(shell, rest);
    outcome out;
    bool succeeded = evaluate(shell, &typed, false, &out) &&
                     (is_stored ? store(shell, name, out.result) : bind(shell, name, &out));
    if (succeeded && !shell->prints_json)
        mark_extras(&shell->space, typed.mode, typed.source, &shell->mentioned);
    json_decref(out.findings);
    return succeeded;
}

bool run_convert(repl *shell, char *rest)
{
    expression typed = take_expression(shell, rest);
    outcome out = {.source = typed.source};
    char *converted = convert_for_game(&shell->space, typed.mode, typed.source, &out.error);
    if (!converted)
        return report_failure(shell, &out);
    show(shell, &(outcome){.succeeded = true, .result = text_result(converted)});
    report_conversion(&shell->space, typed.mode, typed.source, shell->place);
    free(converted);
    return true;
}

/* The last "over" that is a word of its own, since a template may hold the word too. */
static char *find_over(char *text)
{
    char *found = NULL;
    for (char *at = text; (at = strstr(at, "over")); at++)
        if ((at == text || strchr(BLANKS, at[-1])) && after_word(at, "over") &&
            (strchr(at, '=') || strstr(at, "＝")))
            found = at;
    return found;
}

bool run_sweep(repl *shell, char *rest)
{
    char *over = find_over(rest);
    if (over)
        *over = '\0';
    if (!over || !(*trim(rest) || shell->last_expression))
        return repl_fail(shell, "expected :sweep EXPR over NAME=VALUES; :help sweep has examples");
    expression typed = take_expression(shell, rest);
    text_list given = {0};
    rest = over + strlen("over");
    for (const char *word; (word = take_word(&rest));)
        text_list_add(&given, word);
    sweep_request request = {typed.mode,       typed.source,       (const char *const *)given.items,
                             given.count,      shell->prints_json, shell->place,
                             &shell->mentioned};
    problem why;
    int status = sweep(&shell->space, &request, &why);
    if (status == STATUS_TROUBLE)
        repl_fail(shell, "%s", why.message);
    text_list_free(&given);
    return status == STATUS_OK;
}

static void print_line(void *stream, const char *line)
{
    terminal_puts(stream, line);
    fputc('\n', stream);
}

bool run_bytecode(repl *shell, char *rest)
{
    expression typed = take_expression(shell, rest);
    tx_error error;
    tx_program *program =
        tx_compile(shell->space.engine, typed.mode, typed.source, TX_STRLEN, &error);
    if (!program)
        return report_error(shell->place, &error, typed.source, strlen(typed.source)) == STATUS_OK;
    tx_disassemble(program, print_line, stdout);
    tx_program_free(program);
    return true;
}
