/* The entries that hold an expression: a plain one, let, :explain and :bytecode. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/outcome.h"
#include "cli/repl/repl.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "trigex/heading.h"

typedef struct expression {
    tx_mode mode;
    char *source; /* without a template's quotes */
} expression;

static expression read_expression(const char *text)
{
    bool is_quoted = *text == '"';
    char *source = must_have(strdup(text + is_quoted));
    size_t length = strlen(source);
    if (is_quoted && length > 0 && source[length - 1] == '"')
        source[length - 1] = '\0';
    return (expression){is_template(text) ? TX_TEMPLATE : TX_FORMULA, source};
}

/* Text such as "103.5" or "103.5, 91.25" serves as a number or a vector. */
static bool as_value(const tx_result *result, tx_result *value)
{
    *value = *result;
    if (result->type != TX_TEXT)
        return true;
    const char *comma = strchr(result->text, ',');
    *value = (tx_result){.type = comma ? TX_VECTOR : TX_NUMBER};
    if (!comma)
        return tx_parse_number(result->text, result->length, &value->x);
    const char *second = after_blanks(comma + 1);
    return tx_parse_number(result->text, (size_t)(comma - result->text), &value->x) &&
           tx_parse_number(second, strlen(second), &value->y);
}

/* ---- Showing a result ---- */

static bool is_entity_heading(const char *source)
{
    const char *dot = strrchr(source, '.');
    return is_template(source) && starts_with(source, "${_") && !strstr(source, "aura[") && dot &&
           (strcasecmp(dot, ".heading}") == 0 || strcasecmp(dot, ".h}") == 0);
}

static void print_gloss(const outcome *out)
{
    static const char *const points[] = {"N", "NW", "W", "SW", "S", "SE", "E", "NE"};
    tx_result value;
    double sector = 0;
    if (!as_value(&out->result, &value) || value.type != TX_NUMBER)
        return;
    terminal_style(stdout, STYLE_FAINT);
    if (out->meaning == TX_MEANS_TRUTH)
        fputs(fabs(value.x) < TX_TOLERANCE ? "  (false)" : "  (true)", stdout);
    else if (out->meaning == TX_MEANS_HEADING && tx_heading_round(value.x, 8, 0, &sector))
        printf("  (%g°, %s)", round(value.x / TX_PI * 1800) / 10 + 0.0,
               points[(size_t)lround(sector + 8) % COUNT_OF(points)]);
    terminal_style(stdout, STYLE_PLAIN);
}

/* A script's reader gets the bare result. */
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
        terminal_styled(stdout, STYLE_FAINT, "(empty)");
    else if (is_terminal(stdout))
        print_gloss(out);
    putchar('\n');
}

/* ---- Evaluating ---- */

/* The two slips that the prompt's own rules invite. */
static void add_hint(repl *shell, outcome *out, tx_mode mode)
{
    const char *source = out->source;
    size_t name_length = strcspn(source, "=<>!$(" BLANKS);
    const char *equals = after_blanks(source + name_length);
    bool is_assignment =
        name_length > 0 && equals[0] == '=' && equals[1] != '=' && out->error.start < name_length;
    char *hint = out->error.hint;
    tx_result text;
    if (mode == TX_TEMPLATE)
        return;
    if (is_assignment) {
        snprintf(hint, sizeof out->error.hint, "to bind a name, write: let %.150s", source);
    } else if (!*hint && strstr(source, "${") && out->error.code != TX_ERROR_MATH) {
        if (workspace_evaluate(&shell->space, TX_TEMPLATE, source, TX_STRLEN, &text, NULL))
            snprintf(hint, sizeof out->error.hint, "for a text template, put it in double quotes");
    }
}

void repl_remember(repl *shell, const char *text)
{
    char *copy = must_have(strdup(text));
    free(shell->last_expression);
    shell->last_expression = copy;
}

/* Evaluates, and reports all but a successful result. */
static bool evaluate(repl *shell, const expression *typed, bool explain, outcome *out)
{
    outcome_evaluate(out, &shell->space, typed->mode, typed->source, explain);
    const bare_name *alone = names_find(&shell->space.names, typed->source);
    if (alone && typed->mode == TX_FORMULA)
        out->meaning = alone->meaning;
    else if (is_entity_heading(typed->source))
        out->meaning = TX_MEANS_HEADING;
    if (!shell->prints_json)
        outcome_report_steps(out, &shell->space, shell->place);
    if (out->succeeded)
        return true;
    add_hint(shell, out, typed->mode);
    if (shell->prints_json)
        json_write_line(stdout, outcome_to_json(out));
    report_error(shell->place, &out->error, out->source, out->length);
    return false;
}

static bool bind_meaning(repl *shell, const char *name, tx_result value, tx_meaning meaning,
                         tx_error *error)
{
    if (!workspace_bind(&shell->space, name, value, error))
        return false;
    names_find(&shell->space.names, name)->meaning = meaning;
    return true;
}

static void set_answer(repl *shell, const tx_result *result, tx_meaning meaning)
{
    tx_result value;
    tx_error ignored;
    free(shell->text_answer);
    shell->answer_meaning = meaning;
    shell->text_answer = result->type == TX_TEXT ? must_have(strdup(result->text)) : NULL;
    if (as_value(result, &value))
        bind_meaning(shell, ANSWER_NAME, value, meaning, &ignored);
    else
        workspace_unbind(&shell->space, ANSWER_NAME);
}

static bool answer(repl *shell, const char *text, bool explain)
{
    bool is_repeat = text == shell->last_expression; /* then `ans + 1` must not count twice */
    expression typed = read_expression(text);
    repl_remember(shell, text);
    outcome out;
    if (evaluate(shell, &typed, explain, &out)) {
        show(shell, &out);
        if (!is_repeat)
            set_answer(shell, &out.result, out.meaning);
    }
    outcome_free(&out);
    free(typed.source);
    return out.succeeded;
}

bool run_expression(repl *shell, const char *text)
{
    if (!shell->text_answer || strcmp(text, ANSWER_NAME) != 0)
        return answer(shell, text, false);
    tx_result result = {TX_TEXT, 0, 0, shell->text_answer, strlen(shell->text_answer)};
    show(shell, &(outcome){.source = text,
                           .succeeded = true,
                           .result = result,
                           .meaning = shell->answer_meaning});
    return true;
}

bool run_explain(repl *shell, char *rest)
{
    const char *text = *rest ? rest : shell->last_expression;
    return text ? answer(shell, text, true) : repl_fail(shell, ":explain needs an expression");
}

static bool bind(repl *shell, const char *name, outcome *out)
{
    tx_result value;
    tx_error error;
    if (!as_value(&out->result, &value))
        return repl_fail(shell, "a name holds a number or a vector; for text, write :set %s TEXT",
                         name);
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

bool run_let(repl *shell, char *rest)
{
    char *equals = strchr(rest, '=');
    if (!equals || equals == rest || equals[1] == '=' || !*after_blanks(equals + 1))
        return repl_fail(shell, "expected let NAME = FORMULA");
    *equals = '\0';
    const char *name = trim(rest);
    if (strcmp(name, ANSWER_NAME) == 0)
        return repl_fail(shell, ANSWER_NAME " is the last result; choose another name");

    expression typed = read_expression(trim(equals + 1));
    repl_remember(shell, trim(equals + 1));
    outcome out;
    bool bound = evaluate(shell, &typed, false, &out) && bind(shell, name, &out);
    outcome_free(&out);
    free(typed.source);
    return bound;
}

static void print_line(void *stream, const char *line)
{
    terminal_puts(stream, line);
    fputc('\n', stream);
}

bool run_bytecode(repl *shell, char *rest)
{
    const char *text = *rest ? rest : shell->last_expression;
    if (!text)
        return repl_fail(shell, ":bytecode needs an expression");
    expression typed = read_expression(text);
    tx_error error;
    tx_program *program =
        tx_compile(shell->space.engine, typed.mode, typed.source, TX_STRLEN, &error);
    bool compiled = program != NULL;
    if (compiled)
        tx_disassemble(program, print_line, stdout);
    else
        report_error(shell->place, &error, typed.source, strlen(typed.source));
    tx_program_free(program);
    free(typed.source);
    return compiled;
}
